"""The recipe file: what the synthetic sets are made from, and how long each network trains."""

from pathlib import Path
from typing import Literal

from pydantic import Field, PositiveFloat, PositiveInt

from rig.schema.base import Model


class Sources(Model):
    font_folder: Path = Path("/usr/share/fonts")
    deck_folder: Path = Path("/usr/share/aisleriot/cards")
    photo_folder: Path = Path("/usr/share/backgrounds")
    photos: list[str] = []
    fonts: list[str] = Field(min_length=1)
    pip_fonts: list[str]
    meter_fonts: list[str]
    display_fonts: list[str] = []
    held_out_fonts: list[str] = []
    decks: list[str] = Field(min_length=1)
    lettered_decks: list[str] = Field(min_length=1)


class Schedule(Model):
    steps: PositiveInt
    batch: PositiveInt
    plain_steps: int = Field(default=0, ge=0)
    """Taken before the hard scenes are made, and join the set."""
    learning_rate: PositiveFloat = 0.01
    start_share: float = Field(default=0.0, ge=0, lt=1)
    """When it goes on from a model, the share of that model's weights that the result keeps."""


class Recipe(Model):
    format: Literal[1] = 1
    seed: int = Field(default=0, ge=0)
    scenes: PositiveInt
    hard_scenes: PositiveInt
    meters: PositiveInt
    tabletops: PositiveInt = 22_000
    hard_tabletops: PositiveInt = 26_000
    tile: int = Field(default=160, ge=64, le=640, multiple_of=16)
    own_pictures: list[Path] = []
    own_weight: int = Field(default=5, ge=1, le=1000)
    sources: Sources
    finder: Schedule
    reader: Schedule
    meter: Schedule
    spotter: Schedule = Schedule(steps=8300, plain_steps=5000, batch=16)
    sorter: Schedule = Schedule(steps=11_000, batch=96)
