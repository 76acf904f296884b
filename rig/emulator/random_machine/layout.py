"""Where everything stands on a random machine's screen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from random import Random

from rig.emulator.deck import CENTRAL_DESIGNS
from rig.emulator.lettering import Box
from rig.emulator.random_machine.art import Art
from rig.emulator.random_machine.habits import Bet, Controls, Habits, Messages, Totals, chance

MARGIN = 12
TOTAL = (76, 36)
"""The size of a total's plate."""
_TITLE, _METERS, _MESSAGE, _RIBBON, _UNDER_HAND = 34, 62, 84, 40, 42
_ACTION_ROW, _ACTION_COLUMN, _CHIP_COLUMN = 66, 156, 84
_CAPTION, _PLATE = 110, 170
"""Widths in a meter."""
_SHARED_PLACES = (("hit", "insure"), ("stand", "decline"), ("double", "deal"), ("split", "new_round"), ("surrender", "place_bet"))  # fmt: skip


def inset(box: Box, by: int) -> Box:
    left, top, width, height = box
    return left + by, top + by, width - 2 * by, height - 2 * by


def middle(box: Box) -> tuple[int, int]:
    left, top, width, height = box
    return left + width // 2, top + height // 2


def slots(box: Box, count: int, of: int | None = None) -> list[Box]:
    """Returns equal parts along a box's longer side. With `of`, they are as large as that many would be, and centred."""
    left, top, width, height = box
    of = of or count
    spare = (of - count) / 2
    if width > height:
        return [(left + round((spare + n) * width / of), top, width // of, height) for n in range(count)]
    return [(left, top + round((spare + n) * height / of), width, height // of) for n in range(count)]


class _Space:
    """The part of the screen that is still free."""

    def __init__(self, box: Box) -> None:
        self.left, self.top, self.width, self.height = box

    def cut(self, side: str, size: int) -> Box:
        """Returns a strip from the top, foot, left or right."""
        if side in ("top", "foot"):
            self.height -= size
            if side == "foot":
                return self.left, self.top + self.height, self.width, size
            self.top += size
            return self.left, self.top - size, self.width, size
        self.width -= size
        if side == "right":
            return self.left + self.width, self.top, size, self.height
        self.left += size
        return self.left - size, self.top, size, self.height


class Growth(Enum):
    RIGHTWARDS = auto()
    LEFTWARDS = auto()
    FROM_THE_MIDDLE = auto()


class Splits(Enum):
    OWN_PLACES = auto()
    SIDE_BY_SIDE = auto()
    """Both hands stay in the one row, so that each moves as the other grows."""


@dataclass(frozen=True)
class Seat:
    box: Box
    total: Box | None = None
    marker: Box | None = None


@dataclass(frozen=True)
class MeterPlace:
    caption: Box
    plate: Box


@dataclass(frozen=True)
class Layout:
    size: tuple[int, int]
    title: Box
    meters: Mapping[str, MeterPlace]
    betting_meters: Mapping[str, MeterPlace]
    """Those that move while the table is bare."""
    action_bar: Box
    actions: Mapping[str, Box]
    """Where each is, unless they move."""
    bet_buttons: Mapping[str, Box]
    message: Box
    dealer: Seat
    unsplit: Seat
    split: tuple[Seat, ...]
    splits: Splits
    growth: Growth
    pitch: int
    rise: int
    """How much higher each card lies than the one before."""

    @classmethod
    def drawn(cls, rng: Random, habits: Habits, art: Art) -> "Layout":
        size = rng.randint(1120, 1240), rng.randint(730, 770)
        space = _Space(inset((0, 0, *size), MARGIN))
        title = space.cut("top", _TITLE)
        meters = _meter_places(rng, space.cut(rng.choice(["top", "foot"]), _METERS), habits)
        action_bar = space.cut(*rng.choice([("foot", _ACTION_ROW), ("foot", _ACTION_ROW), ("right", _ACTION_COLUMN)]))
        chips = slots(space.cut(rng.choice(["left", "right"]), _CHIP_COLUMN), len(habits.bet_buttons), of=6)
        band = (space.height - _MESSAGE) // 2
        dealer, message, hands = space.cut("top", band), inset(space.cut("top", _MESSAGE), 2), space.cut("top", band)

        growth, pitch, rise = _spread(rng, habits, art)
        splits = Splits.OWN_PLACES
        if growth is Growth.FROM_THE_MIDDLE and not rise and habits.totals is not Totals.FOLLOWING:
            splits = Splits.SIDE_BY_SIDE
        marked = chance(rng, 0.6)
        unsplit = replace(_seat(hands, habits), marker=None)
        split = tuple(_seat(half, habits, marked) for half in slots(hands, 2))
        message = slots(message, 1, of=2)[0]
        if habits.messages is Messages.RIBBON:
            # It lies across the lower half of the player's cards, clear of their indices.
            message = hands[0], middle(unsplit.box)[1] + 4, hands[2], _RIBBON
        dealers_seat = _seat(dealer, habits)
        betting_meters = {}
        if habits.betting_screen:
            betting_meters = _meter_places(rng, _strip_through(dealers_seat.box, _METERS), habits)
        return cls(
            size=size,
            title=title,
            meters=meters,
            betting_meters=betting_meters,
            action_bar=action_bar,
            actions=_action_places(rng, action_bar, habits),
            bet_buttons={name: _square_in(slot) for name, slot in zip(habits.bet_buttons, chips, strict=True)},
            message=message,
            dealer=dealers_seat,
            unsplit=unsplit,
            split=split,
            splits=splits,
            growth=growth,
            pitch=pitch,
            rise=rise,
        )


def _strip_through(box: Box, height: int) -> Box:
    return box[0], middle(box)[1] - height // 2, box[2], height


def _square_in(box: Box) -> Box:
    (x, y), side = middle(box), min(box[2:]) - 10
    return x - side // 2, y - side // 2, side, side


def _meter_places(rng: Random, strip: Box, habits: Habits) -> dict[str, MeterPlace]:
    names = ["credit"]
    if habits.bet is not Bet.FIXED:
        names.append("bet")
    if habits.win_meter:
        names.append("win")
    rng.shuffle(names)
    places = {}
    for name, slot in zip(names, slots(strip, len(names)), strict=True):
        x, y = middle(slot)
        left = x - (_CAPTION + _PLATE) // 2
        places[name] = MeterPlace((left, y - 23, _CAPTION, 46), (left + _CAPTION, y - 23, _PLATE, 46))
    return places


def _action_places(rng: Random, bar: Box, habits: Habits) -> dict[str, Box]:
    groups: list[Sequence[str]] = [[action] for action in habits.actions]
    if habits.controls is Controls.WORDS:
        groups = list(_SHARED_PLACES)
    rng.shuffle(groups)
    places = zip(groups, slots(bar, len(groups), of=max(len(groups), 7)), strict=True)
    return {action: inset(slot, 6) for group, slot in places for action in group if action in habits.actions}


def _seat(band: Box, habits: Habits, marked: bool = False) -> Seat:
    space = _Space(band)
    under = space.cut("foot", _UNDER_HAND)
    box = inset((space.left, space.top, space.width, space.height), 2)
    x, y = middle(under)
    total = marker = None
    if habits.totals is Totals.FIXED:
        total = (x - TOTAL[0] // 2, y - TOTAL[1] // 2, *TOTAL)
    if marked:
        marker = (x + TOTAL[0], y - 10, 60, 20)
    return Seat(box, total, marker)


def _spread(rng: Random, habits: Habits, art: Art) -> tuple[Growth, int, int]:
    """Returns the way in which hands grow, their pitch and their rise."""
    width = art.card[0]
    side_by_side = art.card_design in CENTRAL_DESIGNS or chance(rng, 0.2)
    growths = [Growth.RIGHTWARDS, Growth.FROM_THE_MIDDLE]
    if side_by_side:
        if habits.totals is not Totals.FOLLOWING:
            growths.append(Growth.LEFTWARDS)
        return rng.choice(growths), width + rng.randint(2, 8), 0
    may_cascade = habits.totals is not Totals.FOLLOWING and habits.messages is not Messages.RIBBON
    rise = 0
    if may_cascade:
        rise = rng.choice([0, 7, -7])
    return rng.choice(growths), round(width * rng.uniform(0.42, 0.7)), rise
