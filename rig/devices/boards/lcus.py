"""LCUS relay boards, on a CH340. They acknowledge nothing, and only some can be asked for their state."""

import re
import time
from typing import Annotated

from pydantic import Field, validate_call

from rig.devices.line import Line
from rig.errors import RigError

GAP = 0.02
"""Between commands: the board has no buffer to speak of."""
REPLY_WAIT = 0.3
_ASK = b"\xff"
_SWITCH = 0xA0


class Lcus:
    @validate_call
    def __init__(self, port: str, baud: int = 9600, channels: Annotated[int, Field(ge=1, le=32)] = 8) -> None:
        self.channels = channels
        self._line = Line("the LCUS relay", port, baud)
        try:
            self._reports_its_state = self._states() is not None
        except RigError:
            self.close()
            raise

    def _parse(self, reply: bytes) -> list[bool] | None:
        """Returns each relay's state, which some boards give as bytes and some as text, or None until all have come."""
        if len(reply) >= self.channels and set(reply) <= {0, 1}:
            return [bool(state) for state in reply]
        states = re.findall(rb"CH\d+: ?(ON|OFF)", reply)
        if len(states) < self.channels:
            return None
        return [state == b"ON" for state in states]

    def _states(self) -> list[bool] | None:
        return self._line.ask(_ASK, REPLY_WAIT, self._parse)

    def _send(self, channel: int, on: bool) -> None:
        command = [_SWITCH, channel + 1, on]
        self._line.send(bytes([*command, sum(command) % 256]))
        time.sleep(GAP)

    def switch(self, channel: int, on: bool) -> None:
        self._send(channel, on)
        if on:
            return
        # A lost "on" shows on the screen. A lost "off" is a stuck button.
        self._send(channel, False)
        if not self._reports_its_state:
            return
        states = self._states()
        if states is None or states[channel]:
            raise RigError(f"{self._line.name} does not confirm that channel {channel} is off")

    def close(self) -> None:
        self._line.close()
