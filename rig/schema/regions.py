"""The named regions of a flat picture that the rig reads."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from statistics import fmean
from typing import Annotated, Any, Literal, Protocol

from pydantic import Field, SerializerFunctionWrapHandler, StrictBool, model_serializer, model_validator

from rig.errors import InputError
from rig.schema.base import Model, without_unused
from rig.schema.money import Unit

LEAST_SIDE = 4
Side = Annotated[int, Field(ge=LEAST_SIDE, le=8192)]
Shift = Annotated[int, Field(ge=-8192, le=8192)]
Offset = Annotated[int, Field(ge=0, le=8192)]
Box = tuple[Offset, Offset, Side, Side]
"""Left, top, width and height, in the pixels of `screen.size`."""
Place = tuple[int, int]
"""From the left and from the top, in pixels."""
Colour = Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")]
Seconds = Annotated[float, Field(ge=0, le=600)]
Direction = Literal["right", "left", "down", "up"]
Line = Literal["first", "last", "boldest"]

METERS, OPTIONS = "meters.", "options."
"""How the names of the meters and of the options' lamps begin."""
CREDIT, BANNER, ATTRACT = "meters.credit", "banner", "attract"
UNREAD_CELL = "?"


def holds(box: Box, place: Place) -> bool:
    left, top, width, height = box
    return left <= place[0] < left + width and top <= place[1] < top + height


def overlap(a: Box, b: Box) -> bool:
    return a[0] < b[0] + b[2] and b[0] < a[0] + a[2] and a[1] < b[1] + b[3] and b[1] < a[1] + a[3]


class Extent(Protocol):
    @property
    def size(self) -> tuple[int, int]: ...

    @property
    def animated(self) -> tuple[Box, ...]: ...


class Layout(Protocol):
    """What a cabinet's profile and a table's have in common: named boxes on a flat rectangle."""

    @property
    def screen(self) -> Extent: ...

    def boxes(self) -> Iterator[tuple[str, Box]]: ...


class Screen(Model):
    size: tuple[Side, Side]
    card: tuple[Side, Side]
    animated: tuple[Box, ...] = ()


class Lamp(Model):
    """Something that is on or off, told by its colour or by its words."""

    box: Box
    lit: Colour | None = None
    unlit: Colour | None = None
    sample: Literal["median", "darkest", "brightest"] = "median"
    text: str | None = Field(default=None, pattern=r"\w")
    among_art: StrictBool = False
    """Its text is searched for in the box, and whatever else is there counts for nothing."""

    @model_serializer(mode="wrap")
    def _as_stored(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return without_unused(serialize(self), "among_art")

    @model_validator(mode="after")
    def _one_way(self) -> "Lamp":
        by_colour = bool(self.lit and self.unlit)
        by_text = self.text is not None
        if by_colour == by_text:
            raise InputError("give either both `lit` and `unlit` colours, or the `text` that shows when it is on")
        if self.among_art and not by_text:
            raise InputError("`among_art` says how to look for a `text`, and there is none")
        if self.lit and self.lit.lower() == (self.unlit or "").lower():
            raise InputError("`lit` and `unlit` are the same colour")
        return self


class Meter(Model):
    box: Box
    unit: Unit = Decimal(1)
    blank_is_zero: StrictBool = False
    keeps_last: StrictBool = False
    """For a "last win" meter, which a round that pays nothing leaves as it was."""
    betting_box: Box | None = None
    """Where it is while no card is on the table, on a machine with a separate betting screen."""

    @model_serializer(mode="wrap")
    def _as_stored(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return without_unused(serialize(self), "betting_box")


class MovingBox(Model):
    """A box that keeps its place beside a hand, wherever the hand lies."""

    follows: Literal["first", "last", "middle"]
    """A card of the hand, or the point halfway between those two."""
    box: tuple[Shift, Shift, Side, Side]
    """Its left and top are measured from the middle of what it follows."""

    def beside(self, cards: Sequence[tuple[int, int, int, int]], screen: tuple[int, int]) -> Box | None:
        """Takes the boxes of the hand's cards. Returns None if there are none, or the place is off the screen."""
        if not cards:
            return None
        followed = {"first": [cards[0]], "last": [cards[-1]], "middle": [cards[0], cards[-1]]}[self.follows]
        x = round(fmean(left + width / 2 for left, _, width, _ in followed))
        y = round(fmean(top + height / 2 for _, top, _, height in followed))
        return self.swept((x, y, 0, 0), screen)

    def swept(self, zone: tuple[int, int, int, int], screen: tuple[int, int]) -> Box | None:
        """Returns all of the screen that it covers as its card goes about the zone, or None if that is nothing."""
        left, top = zone[0] + self.box[0], zone[1] + self.box[1]
        right, bottom = min(left + zone[2] + self.box[2], screen[0]), min(top + zone[3] + self.box[3], screen[1])
        left, top = max(left, 0), max(top, 0)
        if min(right - left, bottom - top) < LEAST_SIDE:
            return None
        return left, top, right - left, bottom - top


@dataclass(frozen=True)
class CardRow:
    """A place where cards are laid one after another."""

    box: Box
    direction: Direction = "right"
    pitch: int | None = None
    """The distance from one card to the next."""
    part: int = 0
    parts: int = 1
    """Rows that lie side by side in one box, with a gap between them, are its parts."""
    slots: int = 0
    """A row whose cards have fixed places, a pitch apart about the middle of its box, has so many."""
    wraps: bool = False
    """It may go on in a line below its box, and push down all that stands there."""


@dataclass(frozen=True)
class Digits:
    box: Box
    row: str | None = None
    """The row that it belongs to. It is read only while that row is in use."""
    betting_box: Box | None = None
    """Where it is instead while no row has a card."""
    moving: MovingBox | None = None
    """Where it stands from its row's cards. `box` then holds every place that it may come to."""


@dataclass(frozen=True)
class Words:
    box: Box
    row: str | None = None
    moving: MovingBox | None = None
    line: Line | None = None
    """The only line that counts: in a log, or among the print on a table."""
    is_grid: bool = False
    """Its text then has a line for each row and a tab between cells, and `UNREAD_CELL` for one that was not read."""


@dataclass(frozen=True)
class LampRegion:
    lamp: Lamp
    row: str | None = None

    @property
    def box(self) -> Box:
        return self.lamp.box


@dataclass(frozen=True)
class Control:
    """A button that is looked for within a box, by its words or by its picture as a data URL."""

    box: Box
    wordings: tuple[str, ...] = ()
    picture: str | None = None


Region = CardRow | Digits | Words | LampRegion
Arrangement = tuple[str, ...]
"""The names of rows that can be in use together."""


class ScreenLayout(Layout, Protocol):
    """All that the reader is told about a cabinet's screen."""

    @property
    def screen(self) -> Screen: ...

    @property
    def taught(self) -> str | None:
        """The path of a taught deck."""

    def regions(self) -> Mapping[str, Region]:
        """Every region by its name. One of them is `CREDIT`."""

    def controls(self) -> Mapping[str, Control]: ...

    def arrangements(self) -> tuple[Arrangement, ...]:
        """The alternative ways in which rows share the screen, the usual one first.

        A row that is named here is in use only while it holds cards and its arrangement is the one that fits them.
        Any other row is always in use, even when it is empty.
        """


def card_rows(layout: ScreenLayout) -> dict[str, CardRow]:
    return {name: region for name, region in layout.regions().items() if isinstance(region, CardRow)}
