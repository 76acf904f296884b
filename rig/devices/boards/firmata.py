"""An Arduino that runs StandardFirmata 2.5 or later."""

import re
from typing import Annotated

from pydantic import Field, validate_call

from rig.devices.line import Line
from rig.errors import RigError

REPLY_WAIT = 0.5
BOOT_TRIES = 16
"""Opening the port resets the board, and the sketch then blinks its version for some seconds."""
OLDEST_VERSION = (2, 5)
SET_MODE = 0xF4
SET_VALUE = 0xF5
VERSION = 0xF9
SYSEX = 0xF0
END_SYSEX = 0xF7
ASK_STATE = 0x6D
STATE = 0x6E
OUTPUT = 1
_VERSION_REPLY = re.compile(rb"\xf9([\0-\x7f]{2})")
Pins = Annotated[tuple[Annotated[int, Field(ge=2, le=127)], ...], Field(min_length=1)]


class Firmata:
    @validate_call
    def __init__(self, port: str, baud: int = 57600, pins: Pins = tuple(range(2, 13))) -> None:
        self.channels = len(pins)
        self._pins = pins
        self._outputs: set[int] = set()
        self._line = Line("the Firmata board", port, baud)
        try:
            self._await_boot()
        except RigError:
            self.close()
            raise

    def _await_boot(self) -> None:
        for _ in range(BOOT_TRIES):
            if match := self._line.ask(bytes([VERSION]), REPLY_WAIT, _VERSION_REPLY.search):
                major, minor = match[1]
                if (major, minor) < OLDEST_VERSION:
                    raise RigError(f"{self._line.name} has version {major}.{minor}; 2.5 is needed")
                return
        raise RigError(f"{self._line.name} did not report its version; is StandardFirmata on it?")

    def switch(self, channel: int, on: bool) -> None:
        pin = self._pins[channel]
        request = b""
        if pin not in self._outputs:
            # Setting the mode drives the pin low, so it is done once, and the level follows in the same write.
            request += bytes([SET_MODE, pin, OUTPUT])
            self._outputs.add(pin)
        request += bytes([SET_VALUE, pin, on, SYSEX, ASK_STATE, pin, END_SYSEX])
        answer = re.compile(re.escape(bytes([SYSEX, STATE, pin])) + rb"([\0-\x7f]*)\xf7")
        match = self._line.ask(request, REPLY_WAIT, answer.search)
        if not match or match[1] != bytes([OUTPUT, on]):
            raise RigError(f"{self._line.name} does not confirm the level of pin {pin}; it may have reset")

    def close(self) -> None:
        self._line.close()
