"""Benches for a game on an X display: captured, seen through the emulator's optics, or filmed."""

import threading
import time
from contextlib import closing, contextmanager
from types import SimpleNamespace

import mss
import numpy as np

from hil_tests.programs import running
from rig.devices.pointer import X11Pointer
from rig.devices.ports import serve_port
from rig.devices.responder import Responder
from rig.emulator.optics import FRAME, Optics
from rig.emulator.stream import serve_stream

FILM_RATE = 10
CLICK_SECONDS = 0.04


def write_bench(folder, profile, camera, actuator):
    bench = folder / "bench.toml"
    actuator += ', spend_limit = "none"'
    bench.write_text(f"format = 1\nprofile = '{profile}'\ncamera = {{ {camera} }}\nactuator = {{ {actuator} }}\n")
    return bench


@contextmanager
def captured(folder, profile, display):
    yield write_bench(folder, profile, f'source = "screen", display = "{display}"', 'driver = "pointer"')


class Webcam:
    """Points the emulator's optics at a display."""

    def __init__(self, display):
        self._display = display
        self._own = threading.local()
        self._last = self._grab()
        height, width = self._last.shape[:2]
        frame = FRAME
        if height > width:
            frame = FRAME[::-1]
        self._optics = Optics((width, height), seed=1, frame=frame)

    def _grab(self):
        """A connection to the display serves only the thread that opened it."""
        if not hasattr(self._own, "screen"):
            self._own.screen = mss.MSS(display=self._display)
        screen = self._own.screen
        return np.ascontiguousarray(np.array(screen.grab(screen.monitors[0]))[..., :3])

    def jpeg(self):
        return self._optics.jpeg(self._grab(), time.monotonic())


@contextmanager
def through_optics(folder, profile, display):
    """The rig gets a camera's stream, and touches the screen by the serial protocol."""

    def touch(place):
        pointer.move(place)
        for down in (True, False):
            time.sleep(CLICK_SECONDS)
            pointer.button(down)

    no_switches = SimpleNamespace(channels=0, cancel=lambda: None)
    finger = Responder(no_switches, "finger", touch=touch)
    with (
        closing(X11Pointer(display)) as pointer,
        serve_port(finger.receive) as port,
        serve_stream(Webcam(display)) as url,
    ):
        yield write_bench(folder, profile, f'source = "{url}/stream.mjpg"', f'port = "{port}"')


@contextmanager
def filming(display, film):
    command = ["ffmpeg", "-v", "error", "-nostdin", "-f", "x11grab", "-draw_mouse", 0, "-framerate", FILM_RATE]
    command += ["-i", display, "-preset", "ultrafast", "-crf", 23, "-pix_fmt", "yuv420p", film]
    with running(*command):
        time.sleep(2)
        yield
        time.sleep(2)
