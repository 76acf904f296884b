"""USB cameras: found by a name that survives a replug, and set up with every setting read back."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from rig.devices.line import Report
from rig.errors import RigError
from rig.schema.bench import CameraSettings

BACKEND = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)
STABLE_PATHS = (Path("/dev/v4l/by-id"), Path("/dev/v4l/by-path"))
_PROPERTIES = {
    "exposure": cv2.CAP_PROP_EXPOSURE,
    "focus": cv2.CAP_PROP_FOCUS,
    "white_balance": cv2.CAP_PROP_WB_TEMPERATURE,
    "gain": cv2.CAP_PROP_GAIN,
    "brightness": cv2.CAP_PROP_BRIGHTNESS,
    "contrast": cv2.CAP_PROP_CONTRAST,
    "zoom": cv2.CAP_PROP_ZOOM,
}
_MANUAL_EXPOSURE = 0
if BACKEND == cv2.CAP_V4L2:
    _MANUAL_EXPOSURE = 1
# A manual value is ignored while its automatic control is on. For each: that control, and its value for off.
_MANUAL = {
    "exposure": (cv2.CAP_PROP_AUTO_EXPOSURE, _MANUAL_EXPOSURE),
    "focus": (cv2.CAP_PROP_AUTOFOCUS, 0),
    "white_balance": (cv2.CAP_PROP_AUTO_WB, 0),
}
_UNKNOWN = -1
"""What OpenCV gives for a property that the camera does not have."""
_ROUNDING = 0.5
"""A camera keeps its controls as whole numbers."""
_MJPG = cv2.VideoWriter.fourcc(*"MJPG")
"""Uncompressed video from two cameras exhausts a USB bus."""
DEFAULT_SIZE = (1920, 1080)


@dataclass(frozen=True)
class UsbCamera:
    index: int
    name: str
    source: str
    """What to put in a bench file."""


def list_cameras() -> list[UsbCamera]:
    """Returns each camera with its stable path as its source, or its name where it has no such path."""
    stable: dict[str | None, str] = {}
    for folder in STABLE_PATHS:
        for link in sorted(folder.glob("*")):
            stable.setdefault(str(link.resolve()), str(link))
    found = sorted(enumerate_cameras(BACKEND), key=lambda camera: camera.index)
    return [UsbCamera(camera.index, camera.name, stable.get(camera.path, f"usb:{camera.name}")) for camera in found]


def _device(source: str) -> int | str:
    """Returns what OpenCV opens. It is looked up each time, since the number changes when a camera is plugged in again."""
    name = source.removeprefix("usb:")
    if not source.startswith("usb:"):
        return str(Path(source).resolve())
    if name.isdecimal():
        return int(name)
    cameras = list_cameras()
    named = [camera for camera in cameras if name.casefold() in camera.name.casefold()]
    if len(named) != 1:
        listed = "; ".join(f"{camera.name} ({camera.source})" for camera in cameras) or "none"
        raise RigError(f"{len(named) or 'no'} cameras have {name!r} in their name. Attached: {listed}")
    return named[0].index


def open_usb(settings: CameraSettings, report: Report) -> cv2.VideoCapture:
    """Returns the capture, opened or not, and reports each setting that the camera did not take.

    Raises RigError if the source's name fits no camera, or several.
    """
    capture = cv2.VideoCapture(_device(settings.source), BACKEND)
    if capture.isOpened():
        _apply(settings, capture)
        for complaint in _read_back(settings, capture):
            report(complaint)
    return capture


def _apply(settings: CameraSettings, capture: cv2.VideoCapture) -> None:
    width, height = settings.size or DEFAULT_SIZE
    capture.set(cv2.CAP_PROP_FOURCC, _MJPG)
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, width)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, height)
    # Some cameras reset their controls when the stream starts.
    capture.grab()
    for name, value in settings.controls.items():
        if name in _MANUAL:
            capture.set(*_MANUAL[name])
        capture.set(_PROPERTIES[name], value)


def _read_back(settings: CameraSettings, capture: cv2.VideoCapture) -> Iterator[str]:
    if int(capture.get(cv2.CAP_PROP_FOURCC)) != _MJPG:
        yield "the camera does not send MJPG, so it may be slow, and need a USB bus to itself"
    width = round(capture.get(cv2.CAP_PROP_FRAME_WIDTH))
    height = round(capture.get(cv2.CAP_PROP_FRAME_HEIGHT))
    if settings.size and settings.size != (width, height):
        yield f"the camera was asked for {settings.size[0]} by {settings.size[1]}, and gives {width} by {height}"
    for name, wanted in settings.controls.items():
        actual = capture.get(_PROPERTIES[name])
        if _is_automatic(name, capture):
            yield f"the camera ignored {name} = {wanted:g}: it is automatic"
        elif abs(actual - wanted) > _ROUNDING:
            yield f"the camera ignored {name} = {wanted:g}: it is {actual:g}"


def _is_automatic(name: str, capture: cv2.VideoCapture) -> bool:
    if name not in _MANUAL:
        return False
    control, off = _MANUAL[name]
    return capture.get(control) not in (off, _UNKNOWN)
