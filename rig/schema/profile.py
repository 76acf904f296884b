"""The machine profile: layout, buttons, wording, rules and habits. docs/profiles.md is its manual."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Annotated, Any, Literal, Protocol

from pydantic import Field, StrictBool, model_validator

from rig.errors import InputError
from rig.games.blackjack.settings import ACTIONS, Rules
from rig.schema.base import Model
from rig.schema.money import Amount, Bet, Unit

Side = Annotated[int, Field(ge=4, le=8192)]
Offset = Annotated[int, Field(ge=0, le=8192)]
Box = tuple[Offset, Offset, Side, Side]
"""Left, top, width and height, in the pixels of `screen.size`."""
Colour = Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")]
Seconds = Annotated[float, Field(ge=0, le=600)]

Claim = Literal[
    "win", "lose", "push", "natural", "bust", "dealer_bust", "dealer_natural",
    "surrender", "insurance", "even_money", "bonus", "neutral",
]  # fmt: skip
Option = Literal["hit", "stand", "double", "split", "surrender", "insure", "decline", "even_money", "deal", "bet"]
PLACEHOLDERS = ("player", "dealer", "number")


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


class Zone(Model):
    box: Box
    direction: Literal["right", "left", "down", "up"] = "right"
    pitch: Side | None = None
    total: Box | None = None
    label: Box | None = None
    marker: Lamp | None = None
    when: Literal["always", "unsplit", "split"] = "always"


class Meter(Model):
    box: Box
    unit: Unit = Decimal(1)
    blank_is_zero: StrictBool = False
    keeps_last: StrictBool = False
    """For a "last win" meter, which a round that pays nothing leaves as it was."""


class Meters(Model):
    credit: Meter
    bet: Meter | None = None
    win: Meter | None = None


class Button(Model):
    channel: int = Field(ge=0, le=255, strict=True)
    click: tuple[Offset, Offset] | None = None
    changes_bet: Amount | None = None

    @model_validator(mode="before")
    @classmethod
    def _bare_channel(cls, value: Any) -> Any:
        return {"channel": value} if isinstance(value, int) else value


class Timing(Model):
    press: float = Field(default=0.08, ge=0.005, le=2)
    gap: Seconds = 0.1
    respond: Seconds = 3.0
    still: float = Field(default=0.3, ge=0.02, le=60)
    timeout: float = Field(default=30.0, ge=1, le=600)
    second_look: Seconds = 2.0
    outage: Seconds = 2.0
    boot: Seconds = 180.0


class Habits(Model):
    fixed_bet: Bet | None = None
    stakes_taken: Literal["at-once", "at-end"] = "at-once"
    start_up: tuple[str, ...] = ()
    wake: tuple[str, ...] | None = None
    help_pages: int = Field(default=1, ge=1, le=30)
    recall_games: int = Field(default=5, ge=1, le=100)


class Accounting(Model):
    """How the machine's SAS meters count."""

    unit: Unit = Decimal("0.01")
    credit_unit: Unit | None = None
    push: Literal["in-and-out", "neither", "no-game"] = "in-and-out"
    double: Literal["stake", "game"] = "stake"
    split: Literal["stake", "game"] = "stake"
    rolls_over_at: int = Field(default=10**8, ge=1000, le=10**8)


class Profile(Model):
    format: Literal[1] = 1
    name: str
    rules: Rules
    screen: Screen
    dealer: Zone
    hands: tuple[Zone, ...] = Field(min_length=1, max_length=8)
    meters: Meters
    banner: Box | None = None
    attract: Lamp | None = None
    options: dict[Option, Lamp] = {}
    phrases: dict[Claim, tuple[str, ...]] = {}
    help_terms: dict[str, tuple[str, ...]] = {}
    buttons: dict[str, Button] = {}
    habits: Habits = Habits()
    timing: Timing = Timing()
    sas: Accounting = Accounting()
    taught: str | None = None

    def boxes(self) -> Iterator[tuple[str, Box]]:
        """Every region that is read, under the name by which findings point at it."""
        zones = {"dealer": self.dealer} | {f"hands[{n}]": zone for n, zone in enumerate(self.hands, 1)}
        for name, zone in zones.items():
            yield name, zone.box
            parts = {"total": zone.total, "label": zone.label, "marker": zone.marker and zone.marker.box}
            yield from ((f"{name}.{part}", box) for part, box in parts.items() if box)
        yield from ((f"meters.{name}", meter.box) for name, meter in self.meters if meter)
        yield from ((f"options.{name}", lamp.box) for name, lamp in self.options.items())
        if self.banner:
            yield "banner", self.banner
        if self.attract:
            yield "attract", self.attract.box

    @model_validator(mode="before")
    @classmethod
    def _states_natural_pay(cls, settings: Any) -> Any:
        rules = settings.get("rules") if isinstance(settings, dict) else None
        if isinstance(rules, dict) and rules.get("base") == "sd-blackjack" and "natural_pays" not in rules:
            raise InputError("rules.natural_pays is missing: South Dakota's text leaves it to each machine")
        return settings

    @model_validator(mode="after")
    def _fits_together(self) -> "Profile":
        width, height = self.screen.size
        for name, (x, y, w, h) in self.boxes():
            if x + w > width or y + h > height:
                raise InputError(f"{name}: the box [left, top, width, height] runs off the {width} by {height} screen")
        if self.screen.card[1] < 24 or width * height > 2000 * self.screen.card[0] * self.screen.card[1]:
            raise InputError("screen.card: too small to read; give a whole card's width and height")
        if self.meters.bet is None and self.habits.fixed_bet is None:
            raise InputError("the bet is unknown: give meters.bet or habits.fixed_bet")
        if set(self.options) & set(ACTIONS) and not {"hit", "stand"} & set(self.options):
            raise InputError("options: `hit` or `stand` is needed, to tell when the machine is waiting")
        for habit, names in (("start_up", self.habits.start_up), ("wake", self.habits.wake or ())):
            for name in (name for name in names if name not in self.buttons):
                raise InputError(f"habits.{habit}: {name!r} is not in [buttons]")
        if {"deal", "cash_out"} & set(self.habits.wake or ()):
            raise InputError("habits.wake: it is pressed blind, so it cannot be `deal` or `cash_out`")
        for claim, phrases in self.phrases.items():
            for phrase in phrases:
                if set(re.findall(r"\{(.*?)\}", phrase)) - set(PLACEHOLDERS) or not re.search(r"\w", phrase):
                    raise InputError(
                        f"phrases.{claim}: {phrase!r} needs words, and only {{player}}, {{dealer}} or {{number}}"
                    )
        return self
