"""Stands between a live camera and the rig: drops frozen frames, and reopens a camera that is lost."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from rig.devices.clock import Clock
from rig.devices.frames import Camera, Frame
from rig.devices.line import RETRY_EVERY, Report
from rig.errors import RigError

STALL = 1.5
"""A longer wait for a frame is time in which the machine went unwatched."""


class Watchdog:
    def __init__(
        self, connect: Callable[[], Camera], clock: Clock, freeze: float, reconnect: float, report: Report
    ) -> None:
        self._connect = connect
        self._clock = clock
        self._freeze = freeze
        self._reconnect = reconnect
        self._report = report
        self._camera: Camera | None = connect()
        self._last: Frame | None = None

    def _is_frozen(self, frame: Frame) -> bool:
        """Sensor noise makes every real frame differ from the last, however still the screen."""
        if not self._freeze or self._last is None:
            return False
        return np.array_equal(frame.image, self._last.image)

    def _fresh(self) -> Frame:
        if self._camera is None:
            self._camera = self._connect()
        began = self._clock.now()
        while True:
            frame = self._camera.frame()
            if not self._is_frozen(frame):
                return frame
            if self._clock.now() - began >= self._freeze:
                raise RigError(
                    f"the camera's picture is frozen: it was the same, bit for bit, for {self._freeze:g} s "
                    "(for a source with no sensor noise, such as a capture card, set camera.freeze = 0)"
                )

    def _come_back(self, loss: RigError) -> Frame:
        """Reopens the camera until it gives a fresh frame. Raises RigError when the time for that is up."""
        self.close()
        lost_at = self._clock.now()
        latest = loss
        while self._clock.now() - lost_at < self._reconnect:
            self._clock.sleep(RETRY_EVERY)
            try:
                return self._fresh()
            except RigError as error:
                self.close()
                latest = error
        raise RigError(f"{loss}; it did not come back in {self._reconnect:g} s") from latest

    def frame(self) -> Frame:
        """Returns a fresh frame, marked if a gap came before it. Raises RigError if the camera is lost or changed."""
        began = self._clock.now()
        trouble = None
        try:
            frame = self._fresh()
        except RigError as error:
            trouble = str(error)
            frame = self._come_back(error)
        if self._last and frame.image.shape != self._last.image.shape:
            height, width = frame.image.shape[:2]
            raise RigError(f"the camera's picture changed size, to {width} by {height}; is it another camera?")
        waited = self._clock.now() - began
        if trouble is None and self._last and waited > STALL:
            trouble = "the camera stalled"
        if trouble is not None:
            self._report(f"{trouble}; fresh frames came after {waited:.1f} s")
            frame = replace(frame, after_gap=True)
        self._last = frame
        return frame

    def close(self) -> None:
        camera, self._camera = self._camera, None
        if camera:
            camera.close()
