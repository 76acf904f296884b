"""The dealer's keypad: both ends of the protocol's ENTRIES command."""

import secrets
import struct
import threading
from collections.abc import Iterator, Sequence
from decimal import Decimal

from pydantic import ValidationError

from rig.devices.actuator import Link
from rig.devices.clock import Clock
from rig.devices.line import Report
from rig.devices.protocol import Command, Message, Status
from rig.devices.responder import Pulse, Responder
from rig.errors import RigError
from rig.schema.bench import KeypadSettings
from rig.table.schema.events import WORDS, Entry, Gap, amount_scale

WANTED = struct.Struct("<I")
"""The number of the first entry that the host has not had."""
PAGE = struct.Struct("<HII")
"""A number chosen at power-up, the number of the first entry that follows, and how many there have been."""
ENTRY = struct.Struct("<BBII")
"""Word, seat, amount in chips or cents, and age in milliseconds."""
NO_AMOUNT = 0xFFFFFFFF
ENTRIES_A_PAGE = 4
REPLY_WAIT = 0.15
RETRY_EVERY = 10.0


def _unpacked(code: int, seat: int, amount: int, t: float) -> Entry:
    """Returns the entry that these fields of `ENTRY` stand for. Raises ValidationError if they mean nothing."""
    word = None
    if 0 < code <= len(WORDS):
        word = WORDS[code - 1]
    number = None
    if amount != NO_AMOUNT:
        number = Decimal(amount) / amount_scale(word)
    return Entry.model_validate({"t": t, "word": word, "seat": seat, "amount": number})


class _NoSwitches:
    channels = 0

    def pulse(self, pulses: Sequence[Pulse]) -> None:
        """With no channels, none is ever asked for."""

    def hold(self, channel: int, held: bool) -> None: ...

    def cancel(self) -> None: ...


class KeypadDevice(Responder):
    """The device's end. `enter` keys an entry, whose `t` is on this clock."""

    def __init__(self, clock: Clock, name: str = "vlt-rig keypad") -> None:
        super().__init__(_NoSwitches(), name)
        self._clock = clock
        self._boot = secrets.randbits(16)
        self._lock = threading.Lock()
        self.entries: list[Entry] = []

    def enter(self, entry: Entry) -> None:
        with self._lock:
            self.entries.append(entry)

    def _packed(self, entry: Entry) -> bytes:
        amount = NO_AMOUNT
        if entry.amount is not None:
            amount = int(entry.amount * amount_scale(entry.word))
        age = round(max(0.0, self._clock.now() - entry.t) * 1000)
        return ENTRY.pack(WORDS.index(entry.word) + 1, entry.seat, min(amount, NO_AMOUNT), min(age, NO_AMOUNT))

    def _act(self, message: Message) -> bytes:
        if message.command != Command.ENTRIES or not self._greeted:
            return super()._act(message)
        if len(message.data) != WANTED.size:
            return bytes([Status.BAD_ARGUMENT])
        with self._lock:
            first = min(WANTED.unpack(message.data)[0], len(self.entries))
            page = b"".join(map(self._packed, self.entries[first : first + ENTRIES_A_PAGE]))
            return bytes([Status.OK]) + PAGE.pack(self._boot, first, len(self.entries)) + page


class Keypad:
    """The host's end. It starts from now, and a keypad that falls silent leaves the camera to go on alone."""

    def __init__(self, settings: KeypadSettings, report: Report = lambda text: None) -> None:
        self._settings = settings
        self._report = report
        self._link: Link | None = None
        self._heard = self._tried = 0.0
        self._open(Link("the keypad", settings.port, settings.baud))

    def _open(self, link: Link) -> None:
        try:
            self._boot, _, self._next = PAGE.unpack_from(self._page(link, NO_AMOUNT))
        except RigError:
            link.close()
            raise
        self._link = link
        self.name = link.name
        link.reply_wait = REPLY_WAIT

    def _page(self, link: Link, wanted: int) -> bytes:
        page = link.command(Command.ENTRIES, WANTED.pack(wanted))
        if len(page) < PAGE.size or (len(page) - PAGE.size) % ENTRY.size:
            raise RigError(f"the keypad on {self._settings.port} sent a page of {len(page)} bytes")
        return page

    def _fetch(self, link: Link, now: float) -> Iterator[Entry | Gap]:
        while True:
            page = self._page(link, self._next)
            boot, first, total = PAGE.unpack_from(page)
            if (boot, first) != (self._boot, self._next):
                yield self._gap(now, "the keypad was reset, or lost entries")
                self._boot = boot
                self._next = total
                return
            rows = list(ENTRY.iter_unpack(page[PAGE.size :]))
            for code, seat, amount, age in rows:
                try:
                    yield _unpacked(code, seat, amount, now - age / 1000)
                except ValidationError:
                    yield self._gap(now, f"the keypad sent an entry that means nothing: word {code}, seat {seat}")
            self._next += len(rows)
            if not rows or self._next >= total:
                return

    def _gap(self, now: float, cause: str) -> Gap:
        self._report(cause)
        return Gap(t=now, since=self._heard, cause=cause)

    def poll(self, now: float) -> Iterator[Entry | Gap]:
        try:
            if self._link:
                yield from self._fetch(self._link, now)
            elif now - self._tried >= RETRY_EVERY:
                self._tried = self._heard = now
                self._open(Link("the keypad", self._settings.port, self._settings.baud, 2 * REPLY_WAIT))
                yield self._gap(now, "the keypad came back during this hand")
        except RigError as error:
            if self._link:
                self.close()
                self._tried = now
                yield self._gap(now, f"{error}; the camera goes on alone")
        self._heard = now

    def close(self) -> None:
        if self._link:
            self._link.close()
        self._link = None
