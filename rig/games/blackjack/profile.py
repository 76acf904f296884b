"""A blackjack machine's profile: layout, buttons, wording, rules and habits. docs/profiles.md is its manual."""

import re
from collections.abc import Iterator
from typing import Any, Literal

from pydantic import Field, model_validator

from rig.cabinet.profile import Accounting, Button, Habits, Meters, Timing
from rig.errors import InputError
from rig.games.blackjack.settings import ACTIONS, Rules
from rig.schema.base import Model
from rig.schema.regions import Box, Lamp, Screen, Side

Claim = Literal[
    "win", "lose", "push", "natural", "bust", "dealer_bust", "dealer_natural",
    "surrender", "insurance", "even_money", "bonus", "neutral",
]  # fmt: skip
Option = Literal["hit", "stand", "double", "split", "surrender", "insure", "decline", "even_money", "deal", "bet"]
PLACEHOLDERS = ("player", "dealer", "number")


class Zone(Model):
    box: Box
    direction: Literal["right", "left", "down", "up"] = "right"
    pitch: Side | None = None
    total: Box | None = None
    label: Box | None = None
    marker: Lamp | None = None
    when: Literal["always", "unsplit", "split"] = "always"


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
