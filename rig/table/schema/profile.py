"""The table profile: zones, chips and house settings. docs/poker.md is its manual."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import combinations
from typing import Annotated, Any, Literal, get_args

from pydantic import Field, StrictBool, model_validator

from rig.errors import InputError
from rig.schema.base import Model
from rig.schema.money import Bet
from rig.schema.regions import Box, Colour, Side

GAME = "heads-up"
SEATS = (1, 2)
MOST_CHIPS = 10**9
ChipColour = Literal["white", "red", "green", "blue", "black", "purple", "yellow", "orange"]
Chips = Annotated[int, Field(ge=1, le=MOST_CHIPS)]
Key = Literal[
    "wager", "game", "blinds", "next", "look", "fold", "call", "raise", "muck",
    "challenge", "accept", "reject", "stay", "leave", "0", "1", "2", "3", "4", "5", "6", "7", "8", "9",
]  # fmt: skip
KEYS: tuple[Key, ...] = get_args(Key)


def other(seat: int) -> int:
    return 3 - seat


def part(zone: str) -> str:
    """
    >>> part("seat1.bet"), part("board"), part("vacant2.cards")
    ('bet', 'board', 'cards')
    """
    return zone.rpartition(".")[2]


class HouseRules(Model):
    """What the rule text leaves to the house, and its two figures."""

    wager_limit: Bet = Decimal("1000.00")
    level_minutes: int = Field(default=15, ge=1, le=600)
    blinds: tuple[Chips, Chips] = (10, 20)
    chips: Chips | None = None
    """What each player starts with. Without it, any equal number will do."""
    clock_tolerance: float = Field(default=30.0, ge=0, le=300)

    @model_validator(mode="after")
    def _small_blind_first(self) -> "HouseRules":
        if self.blinds[0] >= self.blinds[1]:
            raise InputError("blinds: give the small blind, then a larger big blind")
        return self


class Surface(Model):
    size: tuple[Side, Side]
    card: tuple[Side, Side]
    chip: Side
    """A chip's diameter."""

    @property
    def animated(self) -> tuple[Box, ...]:
        return ()


class Denomination(Model):
    value: Bet
    sample: Colour | None = None

    @model_validator(mode="before")
    @classmethod
    def _bare_value(cls, value: Any) -> Any:
        if isinstance(value, dict | Denomination):
            return value
        return {"value": value}


class Seat(Model):
    cards: Box
    bet: Box
    stack: Box
    wager: Box | None = None
    cube: Box | None = None
    button: Box | None = None


class TableTiming(Model):
    still: float = Field(default=0.6, ge=0.05, le=10)
    lag: float = Field(default=5.0, ge=0, le=60)
    """How long after the event an entry may be keyed."""
    step: float = Field(default=120.0, ge=1, le=3600)
    """How long a scripted step may take."""


class TableProfile(Model):
    format: Literal[1] = 1
    name: str
    designated: StrictBool = False
    """The operator attests that the licensee has designated this table."""
    laid_flat: tuple[Literal["bet", "pot", "stack", "wager"], ...] = ()
    """Where the house spreads its chips. Elsewhere one chip may hide others, so nothing is counted."""
    table: Surface
    board: Box
    pot: Box
    cube: Box | None = None
    vacant: tuple[Box, ...] = Field(default=(), max_length=8)
    seats: tuple[Seat, Seat]
    chips: dict[str, Denomination] = Field(min_length=1, max_length=16)
    wager_chips: dict[str, Denomination] = Field(default={}, max_length=16)
    rules: HouseRules = HouseRules()
    timing: TableTiming = TableTiming()
    buttons: dict[Key, Annotated[int, Field(ge=0, le=255)]] = {}

    @property
    def screen(self) -> Surface:
        """To the camera's aim, and to the report's outlines, a table is a screen."""
        return self.table

    def boxes(self) -> Iterator[tuple[str, Box]]:
        yield from (("board", self.board), ("pot", self.pot))
        if self.cube:
            yield "cube", self.cube
        for number, seat in enumerate(self.seats, 1):
            yield from ((f"seat{number}.{name}", box) for name, box in seat if box)
        yield from ((f"vacant{number}.cards", box) for number, box in enumerate(self.vacant, 1))

    def denominations(self, zone: str) -> dict[str, Denomination]:
        """Tournament chips and money are separate ledgers."""
        if part(zone) == "wager":
            return self.wager_chips
        return self.chips

    @model_validator(mode="after")
    def _fits_together(self) -> "TableProfile":
        width, height = self.table.size
        card = self.table.card
        for name, (x, y, w, h) in self.boxes():
            if x + w > width or y + h > height:
                raise InputError(f"{name}: the box [left, top, width, height] runs off the {width} by {height} table")
        for (name, a), (second, b) in combinations(self.boxes(), 2):
            if all(a[n] < b[n] + b[n + 2] and b[n] < a[n] + a[n + 2] for n in (0, 1)):
                raise InputError(f"{name} and {second} overlap, so a chip or a card could count twice")
        if not 24 <= card[0] < card[1] or width * height > 2000 * card[0] * card[1]:
            raise InputError("table.card: give an upright card's width and height, the width at least 24")
        if not 0.3 < self.table.chip / card[0] < 1.2:
            raise InputError("table.chip: give a chip's diameter, which is about 0.6 of a card's width")
        for heading, chips in (("chips", self.chips), ("wager_chips", self.wager_chips)):
            for name, chip in chips.items():
                if name not in get_args(ChipColour) and not chip.sample:
                    raise InputError(
                        f"{heading}.{name}: needs a `sample`, or one of the names {', '.join(get_args(ChipColour))}"
                    )
                if heading == "chips" and chip.value % 1:
                    raise InputError(f"chips.{name}: a tournament chip's value is a whole number")
        if "wager" in self.laid_flat and not self.wager_chips:
            raise InputError("laid_flat has `wager`, but there are no [wager_chips] to count it in")
        return self
