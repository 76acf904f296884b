"""The named regions of a flat picture that the rig reads."""

from collections.abc import Iterator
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
        if (self.text is None) != bool(self.lit and self.unlit):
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
