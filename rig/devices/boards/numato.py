"""Numato's USB relay modules, which have a command prompt."""

import re
from typing import Annotated

from pydantic import Field, validate_call

from rig.devices.line import Line
from rig.errors import RigError

REPLY_WAIT = 0.5
_NAMES = "0123456789ABCDEFGHIJKLMNOPQRSTUV"


class Numato:
    @validate_call
    def __init__(self, port: str, baud: int = 19200, channels: Annotated[int, Field(ge=1, le=32)] = 8) -> None:
        self.channels = channels
        self._line = Line("the Numato relay", port, baud)
        try:
            self._say("")  # ends whatever an earlier program left half typed
        except RigError:
            self.close()
            raise

    def _say(self, command: str) -> bytes:
        """Returns what the board prints between its echo of the command and the next prompt."""
        pattern = re.compile(re.escape(command.encode()) + rb"\s*(\w*)\s*>")
        if not (match := self._line.ask(f"{command}\r".encode(), REPLY_WAIT, pattern.search)):
            raise RigError(f"{self._line.name} gave no prompt after {command!r}")
        return match[1]

    def switch(self, channel: int, on: bool) -> None:
        relay = _NAMES[channel]
        if on:
            self._say(f"relay on {relay}")
            return
        self._say(f"relay off {relay}")
        if self._say(f"relay read {relay}") != b"off":
            raise RigError(f"{self._line.name} does not confirm that channel {channel} is off; check `channels`")

    def close(self) -> None:
        self._line.close()
