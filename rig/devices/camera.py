"""Sources of frames: a USB camera, a network stream, a video file, the screen."""

import re
import threading
from functools import partial
from pathlib import Path

import cv2
import mss
import numpy as np

from rig.devices.clock import Clock
from rig.devices.frames import Camera, EndOfVideo, FilmCutShort, Frame
from rig.devices.lens import Straightened
from rig.devices.line import Report
from rig.devices.usb import open_usb
from rig.devices.watchdog import Watchdog
from rig.errors import InputError, RigError
from rig.schema.bench import CameraSettings

FRAME_WAIT = 10.0
CAPTURE_RATE = 20
VIDEO_RATE = 10
"""A film is thinned to this many frames a second."""
HEADER_SLACK_SECONDS = 2.0
HEADER_SLACK_SHARE = 0.02
"""A whole film may fall short of its header by the larger of these, as when its sound outlasts its picture."""


class LiveCamera:
    """A thread drains the driver's queue, which would otherwise serve frames from before a press."""

    def __init__(self, settings: CameraSettings, clock: Clock, report: Report) -> None:
        self._name, self._clock = public_name(settings.source), clock
        if "://" in settings.source:
            wait = int(FRAME_WAIT * 1000)
            limits = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, wait, cv2.CAP_PROP_READ_TIMEOUT_MSEC, wait]
            self._capture = cv2.VideoCapture(settings.source, cv2.CAP_FFMPEG, limits)
        else:
            self._capture = open_usb(settings, report)
        if not self._capture.isOpened():
            raise RigError(f"cannot open the camera {self._name}")
        self._newest: Frame | None = None
        self._running = True
        self._arrived = threading.Condition()
        self._thread = threading.Thread(target=self._drain, daemon=True)
        self._thread.start()

    def _drain(self) -> None:
        while self._running:
            got, image = self._capture.read()
            with self._arrived:
                self._newest = Frame(image, self._clock.now()) if got else None
                self._running &= got
                self._arrived.notify_all()
        self._capture.release()

    def frame(self) -> Frame:
        with self._arrived:
            self._newest = None
            self._arrived.wait_for(lambda: self._newest or not self._running, FRAME_WAIT)
            if self._newest is None:
                cause = f"sent no frame for {FRAME_WAIT:.0f} s" if self._running else "stopped sending frames"
                raise RigError(f"the camera {self._name} {cause}")
            return self._newest

    def close(self) -> None:
        self._running = False
        self._thread.join(FRAME_WAIT)


def _minutes(seconds: float) -> str:
    return f"{round(seconds) // 60}:{round(seconds) % 60:02}"


class VideoFile:
    """Frames carry the film's own time."""

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise InputError(f"{path}: no such file")
        self._capture = cv2.VideoCapture(str(path.absolute()))
        # A phone stores a portrait film on its side, with a note to turn it.
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        if not self._capture.isOpened() or not self._capture.grab():
            raise InputError(f"{path}: not a video that can be decoded")
        self._due = 0.0
        self._reached = 0.0
        self._frames_read = 1

        self._frames_promised = self._capture.get(cv2.CAP_PROP_FRAME_COUNT)
        self._rate = self._capture.get(cv2.CAP_PROP_FPS)
        self._length: float | None = None
        """In seconds, by the header. A film that was recorded as a stream has none."""
        if self._frames_promised > 0 and self._rate > 0:
            self._length = self._frames_promised / self._rate

    def frame(self) -> Frame:
        """Raises EndOfVideo after the last frame, or FilmCutShort if the header promised more."""
        while self._capture.grab():
            t = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            self._frames_read += 1
            self._reached = max(self._reached, t)
            if t >= self._due - 1e-3:
                got, image = self._capture.retrieve()
                if got:
                    self._due = t + 1 / VIDEO_RATE
                    return Frame(image, t)
        if self._is_cut_short():
            raise FilmCutShort(f"the film is cut short or damaged, so {self.unwatched()}")
        raise EndOfVideo

    def _is_cut_short(self) -> bool:
        """Where the frame rate varies, a header's count or its length may be off, so both must fall short."""
        if self._length is None:
            return False
        slack = max(HEADER_SLACK_SECONDS, HEADER_SLACK_SHARE * self._length)
        short_of_time = self._length - self._reached > slack
        short_of_frames = (self._frames_promised - self._frames_read) / self._rate > slack
        return short_of_time and short_of_frames

    def unwatched(self) -> str:
        """Says which part of the film has not been read."""
        if self._length is None or self._length < self._reached:
            return f"all after {_minutes(self._reached)} was not watched"
        return f"{_minutes(self._reached)} to {_minutes(self._length)} was not watched"

    def close(self) -> None:
        self._capture.release()


class ScreenCapture:
    def __init__(self, region: tuple[int, int, int, int] | None, display: str | None, clock: Clock) -> None:
        self._clock, self._due = clock, 0.0
        try:
            self._screen = mss.MSS(display=display) if display else mss.MSS()
            keys = ("left", "top", "width", "height")
            self._area = dict(zip(keys, region, strict=True)) if region else self._screen.monitors[1]
        except Exception as error:  # each of mss's back ends has its own errors
            raise RigError(f"cannot capture the screen {display or ''}: {error}") from error

    @property
    def area(self) -> tuple[int, int, int, int]:
        """Left, top, width and height of what is captured, in the units in which the pointer moves."""
        return self._area["left"], self._area["top"], self._area["width"], self._area["height"]

    def frame(self) -> Frame:
        self._clock.sleep(self._due - self._clock.now())
        t = self._clock.now()
        self._due = t + 1 / CAPTURE_RATE
        try:
            shot = np.asarray(self._screen.grab(self._area))
        except Exception as error:
            raise RigError(f"cannot capture {self._area} of the screen: {error}") from error
        return Frame(cv2.cvtColor(shot, cv2.COLOR_BGRA2BGR), t, lossless=True)

    def close(self) -> None:
        self._screen.close()


def public_name(source: str) -> str:
    """Without the password that a stream's address may hold."""
    return re.sub(r"//.*@", "//", source).partition("?")[0]


def is_film(source: str) -> bool:
    return not (source == "screen" or "://" in source or re.fullmatch(r"usb:.+|/dev/.+", source))


def _source(settings: CameraSettings, clock: Clock, report: Report, report_gap: Report) -> Camera:
    source = settings.source
    if source == "screen":
        return ScreenCapture(settings.region, settings.display, clock)
    if not is_film(source):
        connect = partial(LiveCamera, settings, clock, report)
        return Watchdog(connect, clock, settings.freeze, settings.reconnect, report_gap)
    return open_film(source)


def open_film(source: str) -> VideoFile:
    if not Path(source).is_file():
        raise InputError(f'camera.source {source!r} is not "screen", "usb:NAME", a device, a URL or a file that exists')
    return VideoFile(Path(source))


def open_camera(
    settings: CameraSettings, clock: Clock, report: Report = lambda text: None, report_gap: Report | None = None
) -> Camera:
    return through_lens(_source(settings, clock, report, report_gap or report), settings)


def through_lens(camera: Camera, settings: CameraSettings) -> Camera:
    """The camera with its lens's distortion taken out, where that was measured."""
    if settings.lens:
        return Straightened(camera, settings.lens)
    return camera
