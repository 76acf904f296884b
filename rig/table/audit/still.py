"""The table at rest: each zone as at least two distinct frames agree on it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import TypeVar

from rig.schema.cards import DECK, UNREAD
from rig.schema.result import Exhibit
from rig.table.schema.events import TableCard, TableLook, ZoneReading
from rig.table.schema.profile import SEATS, TableProfile, part

T = TypeVar("T")
FRAMES_NEEDED = 2


@dataclass(frozen=True)
class Seen:
    """None stands for what the frames do not settle."""

    cards: tuple[TableCard, ...] | None
    backs: int | None
    pieces: int | None
    """Chips and stacks in view; there may be more beneath them."""
    value: Decimal | None
    """What the chips are worth, where every one can be seen."""
    button: bool | None
    cube: bool | None
    face: int | None
    looks: tuple[TableLook, ...]


def _agreed(values: Iterable[T | None]) -> T | None:
    """A frame may abstain, but not dissent."""
    given = [value for value in values if value is not None]
    return given[0] if len(given) >= FRAMES_NEEDED and all(value == given[0] for value in given) else None


def _cards(readings: Sequence[ZoneReading]) -> tuple[TableCard, ...] | None:
    count = max(len(reading.cards) for reading in readings)
    full = [reading.cards for reading in readings if len(reading.cards) == count]
    if len(full) < FRAMES_NEEDED:
        return None
    fused = []
    for place in zip(*full, strict=True):
        named = sorted((card for card in place if card.card in DECK), key=lambda card: -card.confidence)
        sure = _agreed(card.card for card in named)
        fused.append(named[FRAMES_NEEDED - 1] if sure else TableCard(card=UNREAD, confidence=0, at=place[0].at))
    return tuple(fused)


def fuse(zone: str, looks: Sequence[TableLook], profile: TableProfile) -> Seen | None:
    looks = list({look.sha256: look for look in looks if zone in look.zones}.values())
    readings = [look.zones[zone] for look in looks]
    if len(readings) < FRAMES_NEEDED or any(reading.covered for reading in readings):
        return None
    chips, values = _agreed(None if r.unknown else r.chips for r in readings), profile.denominations(zone)
    counts = [sum(reading.chips.values()) + reading.unknown for reading in readings]
    countable = chips is not None and (not chips or part(zone) in profile.laid_flat) and set(chips) <= set(values)
    backs = [reading.backs for reading in readings]
    return Seen(
        cards=_cards(readings),
        backs=min(backs) if all(backs) or not any(backs) else None,
        pieces=sum(chips.values()) if chips is not None else min(counts) or None,
        value=sum((values[c].value * n for c, n in (chips or {}).items()), Decimal(0)) if countable else None,
        button=_agreed(reading.button for reading in readings),
        cube=_agreed(reading.cube for reading in readings),
        face=_agreed(reading.face for reading in readings),
        looks=tuple(looks),
    )


def has_gaps(zone: str, seen: Seen, profile: TableProfile) -> bool:
    """Whether one more frame might settle something."""
    unread = seen.cards is None or seen.backs is None or any(card.card == UNREAD for card in seen.cards)
    uncounted = seen.pieces is None or (seen.value is None and part(zone) in profile.laid_flat)
    return unread or uncounted or (part(zone) == "cube" and bool(seen.pieces or (seen.cube and not seen.face)))


@dataclass(frozen=True)
class Still:
    """A zone that is covered, moving or not in the profile is absent."""

    t: float
    zones: Mapping[str, Seen]
    look: TableLook

    def faces(self, zone: str) -> tuple[TableCard, ...] | None:
        return self.zones[zone].cards if zone in self.zones else None

    def named(self, zone: str) -> tuple[str, ...]:
        return tuple(card.card for card in self.faces(zone) or () if card.card != UNREAD)

    def backs(self, zone: str) -> int | None:
        return self.zones[zone].backs if zone in self.zones else None

    def held(self, zone: str) -> int | None:
        """Cards, either way up. By the board, those that are face down are burn cards."""
        faces, backs = self.faces(zone), 0 if zone == "board" else self.backs(zone)
        return None if faces is None or backs is None else len(faces) + backs

    def pieces(self, zone: str) -> int | None:
        return self.zones[zone].pieces if zone in self.zones else None

    def value(self, zone: str) -> Decimal | None:
        return self.zones[zone].value if zone in self.zones else None

    def money(self, name: str) -> dict[int, Decimal] | None:
        """By seat, if both are counted."""
        values = {seat: value for seat in SEATS if (value := self.value(f"seat{seat}.{name}")) is not None}
        return values if len(values) == len(SEATS) else None

    def chips(self, name: str) -> dict[int, int] | None:
        values = self.money(name)
        return {seat: int(value) for seat, value in values.items()} if values else None

    def both(self, name: str) -> list[int | None]:
        return [self.pieces(f"seat{seat}.{name}") for seat in SEATS]

    @property
    def holdings(self) -> dict[int, int] | None:
        """Each player's chips, while there is no pot."""
        stacks, bets = self.chips("stack"), self.chips("bet")
        return (
            {seat: stacks[seat] + bets[seat] for seat in SEATS} if stacks and bets and self.pieces("pot") == 0 else None
        )

    @property
    def contested(self) -> bool:
        return bool(self.pieces("pot")) or all(self.both("bet"))

    @property
    def no_wagers(self) -> bool:
        return self.both("wager") == [0, 0]

    @property
    def button(self) -> int | None:
        seats = [seat for seat in SEATS if (seen := self.zones.get(f"seat{seat}.button")) and seen.button]
        return seats[0] if len(seats) == 1 else None

    @property
    def cube(self) -> str | None:
        zones = [zone for zone, seen in self.zones.items() if part(zone) == "cube" and seen.cube]
        return zones[0] if len(zones) == 1 else None

    @property
    def face(self) -> int | None:
        return self.zones[self.cube].face if self.cube else None

    def exhibits(self, *zones: str) -> tuple[Exhibit, ...]:
        """This frame, then those in which the zones were read."""
        looks = [self.look, *(look for zone in zones if zone in self.zones for look in self.zones[zone].looks)]
        frames = {look.frame: look for look in looks}
        return tuple(Exhibit(frame=name, corners=look.corners, regions=zones) for name, look in frames.items())


def next_still(before: Still | None, looks: Sequence[TableLook], profile: TableProfile) -> Still:
    zones = dict(before.zones) if before else {}
    for zone in {zone for look in looks for zone in (*look.zones, *look.moving)}:
        zones.pop(zone, None)
        if zone not in looks[-1].moving and (seen := fuse(zone, looks, profile)):
            zones[zone] = seen
    return Still(looks[0].t, zones, looks[-1])


def seat_zones(name: str) -> tuple[str, ...]:
    return tuple(f"seat{seat}.{name}" for seat in SEATS)
