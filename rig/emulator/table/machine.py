"""The whole emulated table as time passes: its keys, its dealer's keypad and the camera above it."""

import threading
import tomllib
from collections import deque
from collections.abc import Sequence
from importlib import resources

import cv2
import numpy as np

from rig.devices.clock import Clock
from rig.devices.frames import Frame
from rig.devices.responder import Pulse, Responder
from rig.emulator.optics import Optics
from rig.emulator.table import faults
from rig.emulator.table.game import Felt, Game
from rig.emulator.table.picture import Picture
from rig.pixels import Image
from rig.table.keypad import KeypadDevice
from rig.table.schema.events import Entry
from rig.table.schema.profile import KEYS, TableProfile

FRAME_RATE = 2
"""In virtual time. A table changes slowly, and every frame costs the demo its rendering."""
REACH, LINGER, REST = 0.9, 2.4, 1.4
"""Seconds for which the arm is out, now and then stays out, and is away before its next job."""
LINGER_EVERY = 9
"""The arm stays out on one job in so many."""


def profile_text() -> str:
    return resources.files("rig.emulator").joinpath("profiles/table.toml").read_text("utf-8")


def table_profile() -> TableProfile:
    return TableProfile.model_validate(tomllib.loads(profile_text()))


def _touched(before: Felt, after: Felt) -> str | None:
    """The zone that the dealer reaches for to make this change, if anything has changed."""
    if after.cube != before.cube:
        return after.cube[0]
    lying = (*before.cards, *before.amounts)
    for zone, held in (*after.cards, *after.amounts):
        if (zone, held) not in lying:
            return zone
    return None


class Table:
    """The `Switches` that an actuator's channels are wired to."""

    channels = len(KEYS)

    def __init__(self, game: Game, clock: Clock) -> None:
        self.game = game
        self._clock = clock
        self._lock = threading.Lock()
        self._timeline: deque[tuple[float, Felt, str | None]] = deque([(0.0, game.felt(), None)])
        self._entries: list[Entry] = []
        self._number = self._jobs = 0
        self._free = 0.0

    def pulse(self, pulses: Sequence[Pulse]) -> None:
        with self._lock:
            for pulse in sorted(pulses, key=lambda pulse: pulse.delay):
                key = KEYS[pulse.channel]
                if key.isdigit():
                    self._number = (self._number * 10 + int(key)) % 10**9
                    continue
                self._free = max(self._free, self._clock.now() + pulse.delay)
                self.game.press(key, self._number, self._free)
                self._number = 0
                self._schedule()

    def _schedule(self) -> None:
        for moment in self.game.moments:
            before = self._timeline[-1][1]
            rest = 0.0
            if zone := _touched(before, moment.felt):
                self._jobs += 1
                self._timeline.append((self._free, before, zone))
                if self._jobs % LINGER_EVERY == 0:
                    self._free += LINGER
                else:
                    self._free += REACH
                rest = REST
                self._timeline.append((self._free, moment.felt, None))
            self._entries += [entry.model_copy(update={"t": self._free}) for entry in moment.entries]
            self._free += rest + moment.pause
        self.game.moments.clear()

    def hold(self, channel: int, held: bool) -> None:
        """A table has no line to hold."""

    def cancel(self) -> None:
        """A key has acted by the time that it could be cancelled."""

    def stack(self, deck: Sequence[str]) -> None:
        """Seat 1's cards, seat 2's, then the board."""
        with self._lock:
            self.game.stacked = list(deck)

    def view(self) -> tuple[Felt, str | None]:
        """What lies on the felt, and the zone that the dealer's arm is over."""
        with self._lock:
            while len(self._timeline) > 1 and self._timeline[1][0] <= self._clock.now():
                self._timeline.popleft()
            return self._timeline[0][1:]

    def entries(self, first: int = 0) -> list[Entry]:
        """What the dealer has keyed so far, from this one on."""
        with self._lock:
            return [entry for entry in self._entries[first:] if entry.t <= self._clock.now()]


class TableEmulator:
    """Also a `Camera`, for a rig in the same process."""

    def __init__(self, clock: Clock, seed: int = 0, fault: str | None = None) -> None:
        self._clock = clock
        layout = table_profile()
        logic = Game
        if fault:
            logic = faults.find(fault).logic
        self.table = Table(logic(seed), clock)
        self.responder = Responder(self.table, "vlt-rig emulated table")
        self.stack = self.table.stack
        self._keypad = KeypadDevice(clock)
        self.picture = Picture(layout, seed)
        self.optics = Optics(layout.table.size, seed)
        self._felt: tuple[Felt, Image] | None = None
        self._drawn: tuple[tuple[Felt, str | None], Image] | None = None

    def keypad(self, data: bytes) -> bytes:
        """The keypad's serial line."""
        for entry in self.table.entries(len(self._keypad.entries)):
            self._keypad.enter(entry)
        return self._keypad.receive(data)

    def jpeg(self) -> bytes:
        view = self.table.view()
        felt, arm = view
        if self._felt is None or self._felt[0] != felt:
            self._felt = felt, self.picture.draw(felt)
        if self._drawn is None or self._drawn[0] != view:
            image = self._felt[1]
            if arm:
                image = self.picture.with_arm(image, arm)
            self._drawn = view, image
        return self.optics.jpeg(self._drawn[1], self._clock.now())

    def frame(self) -> Frame:
        self._clock.sleep(1 / FRAME_RATE)
        jpeg = self.jpeg()
        image = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
        return Frame(np.asarray(image), self._clock.now(), jpeg=jpeg)

    def close(self) -> None:
        self.responder.release_all()
