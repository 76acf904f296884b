"""The cabinet's SAS port. A pty carries no wake-up bit, so a message is known by its first byte."""

from rig.devices.clock import Clock, WallClock
from rig.devices.sas import BUSY, GENERAL_POLL, METERS, crc
from rig.emulator.cabinet import Cabinet

LONGEST_SILENCE = 5.0
"""A machine that hears no poll for so many seconds takes its link for broken."""
_METER_NAMES = {command: name for name, command in METERS.items()}


class SasPort:
    """Answers the general poll and the four meter polls.

    After start-up, a power cut or a silence, it ignores its own address until it has seen a poll to another address
    or to zero. `clock` times the silence. It is the wall clock by default, as for every serial deadline.
    """

    def __init__(self, cabinet: Cabinet, address: int = 1, clock: Clock | None = None) -> None:
        self._cabinet = cabinet
        self._address = address
        self._clock = clock or WallClock()
        self._heard_at = self._clock.now()
        self._synchronised = False
        self._poll = b""
        """What has come of a poll so far."""
        self._unacknowledged: dict[bytes, bytes] = {}
        """The last poll and its reply, until a different poll acknowledges it."""

    def receive(self, data: bytes) -> bytes:
        """Takes what the host sent, or no bytes while the line is idle, and returns the replies."""
        meters, busy = self._cabinet.meters()
        if meters is None or self._clock.now() - self._heard_at >= LONGEST_SILENCE:
            self._synchronised = False
            self._poll = b""
        if meters is None or not data:
            return b""
        self._heard_at = self._clock.now()
        replies = b""
        for byte in data:
            self._poll += bytes([byte])
            if self._poll[0] & GENERAL_POLL or len(self._poll) == 2:
                replies += self._answer(self._poll, meters, busy)
                self._poll = b""
        return replies

    def _answer(self, poll: bytes, meters: dict[str, int], busy: bool) -> bytes:
        if poll[0] & ~GENERAL_POLL != self._address:
            self._synchronised = True
            self._unacknowledged = {}
            return b""
        if not self._synchronised:
            return b""
        if poll in self._unacknowledged:
            # The same poll again asks for a resend.
            return self._unacknowledged[poll]
        if poll[0] & GENERAL_POLL:
            reply = bytes([self._cabinet.next_event()])
        elif poll[1] not in _METER_NAMES:
            return b""
        elif busy:
            return bytes([self._address, BUSY])
        else:
            count = meters[_METER_NAMES[poll[1]]]
            body = poll + bytes.fromhex(f"{count % 10**8:08}")
            reply = body + crc(body)
        self._unacknowledged = {poll: reply}
        return reply
