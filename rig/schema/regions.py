"""The named regions of a flat picture that the rig reads."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Literal, Protocol

from pydantic import Field, StrictBool, model_validator

from rig.errors import InputError
from rig.schema.base import Model
from rig.schema.money import Unit

Side = Annotated[int, Field(ge=4, le=8192)]
Offset = Annotated[int, Field(ge=0, le=8192)]
Box = tuple[Offset, Offset, Side, Side]
"""Left, top, width and height, in the pixels of `screen.size`."""
Colour = Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")]
Seconds = Annotated[float, Field(ge=0, le=600)]
Direction = Literal["right", "left", "down", "up"]

METERS, OPTIONS = "meters.", "options."
"""How the names of the meters and of the options' lamps begin."""
CREDIT, BANNER, ATTRACT = "meters.credit", "banner", "attract"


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

    @model_validator(mode="after")
    def _one_way(self) -> "Lamp":
        by_colour = bool(self.lit and self.unlit)
        by_text = self.text is not None
        if by_colour == by_text:
            raise InputError("give either both `lit` and `unlit` colours, or the `text` that shows when it is on")
        if self.lit and self.lit.lower() == (self.unlit or "").lower():
            raise InputError("`lit` and `unlit` are the same colour")
        return self


class Meter(Model):
    box: Box
    unit: Unit = Decimal(1)
    blank_is_zero: StrictBool = False
    keeps_last: StrictBool = False
    """For a "last win" meter, which a round that pays nothing leaves as it was."""


@dataclass(frozen=True)
class CardRow:
    """A place where cards are laid one after another."""

    box: Box
    direction: Direction = "right"
    pitch: int | None = None
    """The distance from one card to the next."""


@dataclass(frozen=True)
class Digits:
    box: Box
    row: str | None = None
    """The row that it belongs to. It is read only while that row is in use."""


@dataclass(frozen=True)
class Words:
    box: Box
    row: str | None = None


@dataclass(frozen=True)
class LampRegion:
    lamp: Lamp
    row: str | None = None

    @property
    def box(self) -> Box:
        return self.lamp.box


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

    def arrangements(self) -> tuple[Arrangement, ...]:
        """The alternative ways in which rows share the screen, the usual one first.

        A row that is named here is in use only while it holds cards and its arrangement is the one that fits them.
        Any other row is always in use, even when it is empty.
        """


def card_rows(layout: ScreenLayout) -> dict[str, CardRow]:
    return {name: region for name, region in layout.regions().items() if isinstance(region, CardRow)}
