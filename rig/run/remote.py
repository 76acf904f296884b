"""Lets another program follow and steer a run: orders on standard input, news as JSON lines on standard output."""

import _thread
import base64
import json
import signal
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import Protocol

import cv2
from pydantic import BaseModel

from rig.devices.frames import Camera, Frame

PICTURE_GAP, PICTURE_WIDTH = 0.25, 960
_TELLING = threading.Lock()


class Standing(Protocol):
    """What an auditor has concluded so far."""

    @property
    def rounds(self) -> Sequence[BaseModel]: ...

    @property
    def findings(self) -> Sequence[BaseModel]: ...

    @property
    def coverage(self) -> Mapping[str, int]: ...


def _interrupt() -> None:
    """A real signal, where there are any, since only that ends a wait for a frame."""
    if sys.platform == "win32":
        _thread.interrupt_main()
    else:
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)


def _orders() -> Iterator[bytes]:
    # Unbuffered: a thread that waits in a buffered read keeps the interpreter from ending.
    with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as orders:
        yield from takewhile(lambda order: order in (b"pause", b"resume"), map(bytes.strip, orders))
    # That was "stop", or the other program has gone, and nobody could stop the run any more.
    _interrupt()


def tether() -> None:
    """The run stops, as at Ctrl-C, when the program that started it closes its input or dies."""
    threading.Thread(target=list, args=(_orders(),), daemon=True).start()


class Remote:
    def __init__(self, beside: "Remote | None" = None) -> None:
        """`beside` is the cabinet's, where this is for the table on the same bench. Its news is marked as the table's."""
        self._beside, self._paused = beside, False
        self._told = (0, 0)
        self._shown_at = 0.0
        if not beside:
            threading.Thread(target=self._obey, daemon=True).start()

    @property
    def paused(self) -> bool:
        return self._beside.paused if self._beside else self._paused

    def _obey(self) -> None:
        for order in _orders():
            self._paused = order == b"pause"

    def tell(self, **news: object) -> None:
        if self._beside:
            news["camera" if "picture" in news else "station"] = "table"
        with suppress(OSError), _TELLING:
            print(json.dumps(news), flush=True)

    def heard(self, event: BaseModel | None, standing: Standing) -> None:
        rounds, findings = standing.rounds[self._told[0] :], standing.findings[self._told[1] :]
        self._told = len(standing.rounds), len(standing.findings)
        self.tell(
            event=event and event.model_dump(mode="json"),
            rounds=[round.model_dump(mode="json") for round in rounds],
            findings=[finding.model_dump(mode="json") for finding in findings],
            coverage=dict(standing.coverage),
        )

    def show(self, frame: Frame) -> None:
        if time.monotonic() - self._shown_at >= PICTURE_GAP:
            self._shown_at, scale = time.monotonic(), min(1.0, PICTURE_WIDTH / frame.image.shape[1])
            jpeg = cv2.imencode(
                ".jpg", cv2.resize(frame.image, None, fx=scale, fy=scale), [cv2.IMWRITE_JPEG_QUALITY, 80]
            )
            self.tell(picture=base64.b64encode(jpeg[1].tobytes()).decode(), size=frame.image.shape[1::-1])


class Shown:
    """A camera whose frames also go to the other program."""

    def __init__(self, camera: Camera, remote: Remote) -> None:
        self._camera, self._remote = camera, remote

    def frame(self) -> Frame:
        frame = self._camera.frame()
        self._remote.show(frame)
        return frame

    def close(self) -> None:
        self._camera.close()
