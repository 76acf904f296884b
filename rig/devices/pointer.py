"""The bridge for desktop builds: each channel is a click at a fixed place."""

import os
import sys
import time
from collections.abc import Mapping, Sequence
from typing import Protocol

from rig.devices.responder import Pulse
from rig.errors import RigError

Place = tuple[int, int]
_HOVER = 0.02
"""Toolkits ignore a click that comes before they have seen the pointer enter the button."""


class Pointer(Protocol):
    def position(self) -> Place: ...

    def move(self, place: Place) -> None: ...

    def button(self, down: bool) -> None: ...


class X11Pointer:
    def __init__(self, display: str | None) -> None:
        from Xlib import X, error
        from Xlib.display import Display

        self._events = X
        try:
            self._display = Display(display)
        except (error.DisplayError, OSError) as cause:
            raise RigError(
                f"cannot open the X display {display or os.environ.get('DISPLAY', '')!r}: {cause}"
            ) from cause

    def position(self) -> Place:
        pointer = self._display.screen().root.query_pointer()
        return pointer.root_x, pointer.root_y

    def move(self, place: Place) -> None:
        self._display.xtest_fake_input(self._events.MotionNotify, x=place[0], y=place[1])
        self._display.sync()

    def button(self, down: bool) -> None:
        if down:
            self._display.xtest_fake_input(self._events.ButtonPress, self._events.Button1)
        else:
            self._display.xtest_fake_input(self._events.ButtonRelease, self._events.Button1)
        self._display.sync()


class DesktopPointer:
    """Windows and macOS."""

    def __init__(self) -> None:
        from pynput import mouse

        self._mouse = mouse.Controller()
        self._left = mouse.Button.left

    def position(self) -> Place:
        x, y = self._mouse.position
        return int(x), int(y)

    def move(self, place: Place) -> None:
        self._mouse.position = place

    def button(self, down: bool) -> None:
        if down:
            self._mouse.press(self._left)
        else:
            self._mouse.release(self._left)


def open_pointer(display: str | None) -> Pointer:
    if sys.platform in ("win32", "darwin"):
        return DesktopPointer()
    return X11Pointer(display)


class Clicks:
    def __init__(self, pointer: Pointer, places: Mapping[int, Place]) -> None:
        self._pointer = pointer
        self._places = places
        self.channels = max(places) + 1

    def pulse(self, pulses: Sequence[Pulse]) -> None:
        """One pointer cannot press two buttons at once, so a chord is clicked in order."""
        began = time.monotonic()
        home = self._pointer.position()
        for pulse in sorted(pulses, key=lambda pulse: pulse.delay):
            self._pointer.move(self._places[pulse.channel])
            time.sleep(max(_HOVER, began + pulse.delay - time.monotonic()))
            self._pointer.button(True)
            time.sleep(pulse.length)
            self._pointer.button(False)
        # Left on the button, the pointer would keep it highlighted.
        self._pointer.move(home)

    def hold(self, channel: int, held: bool) -> None:
        raise RigError("a pointer cannot hold a power, link or door line")

    def cancel(self) -> None:
        """A click is over before `pulse` returns."""
