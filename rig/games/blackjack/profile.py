"""A blackjack machine's profile: layout, buttons, wording, rules and habits. docs/profiles.md is its manual."""

import re
from typing import Any, Literal

from pydantic import Field, SerializerFunctionWrapHandler, StrictBool, model_serializer, model_validator

from rig.cabinet.profile import CabinetProfile
from rig.errors import InputError
from rig.games.blackjack.settings import ACTIONS, Rules
from rig.schema.base import Model, without_unused
from rig.schema.regions import (
    Arrangement,
    Box,
    CardRow,
    Digits,
    Direction,
    Lamp,
    LampRegion,
    MovingBox,
    Region,
    Side,
    Words,
)

Claim = Literal[
    "win", "lose", "push", "natural", "bust", "dealer_bust", "dealer_natural",
    "surrender", "insurance", "even_money", "bonus", "neutral",
]  # fmt: skip
Option = Literal[
    "hit", "stand", "double", "split", "surrender", "insure", "decline", "even_money",
    "deal", "bet", "new_round", "place_bet",
]  # fmt: skip
PLACEHOLDERS = ("player", "dealer", "amount", "number")
DEALER = "dealer"
"""The name of the dealer's row. The player's are `hands[1]`, `hands[2]` and so on."""
_STORED_ORDER = (
    "format",
    "name",
    "rules",
    "screen",
    "dealer",
    "hands",
    "meters",
    "banner",
    "attract",
    "options",
    "phrases",
)


class Zone(Model):
    box: Box
    direction: Direction = "right"
    pitch: Side | None = None
    total: Box | None = None
    label: Box | None = None
    marker: Lamp | None = None
    when: Literal["always", "unsplit", "split"] = "always"
    moving_total: MovingBox | None = None
    moving_label: MovingBox | None = None
    splits_into: int | None = Field(default=None, ge=2, le=4, strict=True)
    """The most hands that splitting lays side by side in the box."""
    wraps: StrictBool = False

    def row_names(self, name: str) -> list[str]:
        """Takes the zone's name, such as `hands[1]`. The hands that are split off within it are `hands[1b]` and so on."""
        split_off = "bcd"[: (self.splits_into or 1) - 1]
        return [name, *(name.replace("]", f"{letter}]") for letter in split_off)]

    def regions(self, name: str, screen: tuple[int, int]) -> dict[str, Region]:
        """Returns the row of cards under `name`, and the parts that belong to it."""
        rows = self.row_names(name)
        regions: dict[str, Region] = {}
        for part, row in enumerate(rows):
            regions[row] = CardRow(self.box, self.direction, self.pitch, part, len(rows), wraps=self.wraps)
            if self.moving_total:
                regions[f"{row}.total"] = Digits(self._swept(self.moving_total, screen), row, moving=self.moving_total)
            if self.moving_label:
                regions[f"{row}.label"] = Words(self._swept(self.moving_label, screen), row, moving=self.moving_label)
        if self.total:
            regions[f"{name}.total"] = Digits(self.total, row=name)
        if self.label:
            regions[f"{name}.label"] = Words(self.label, row=name)
        if self.marker:
            regions[f"{name}.marker"] = LampRegion(self.marker, row=name)
        return regions

    def _swept(self, moving: MovingBox, screen: tuple[int, int]) -> Box:
        if box := moving.swept(self.box, screen):
            return box
        raise InputError(f"the moving box {list(moving.box)} is always off the screen; measure it from a card's middle")

    @model_validator(mode="after")
    def _is_complete(self) -> "Zone":
        if (self.total and self.moving_total) or (self.label and self.moving_label):
            raise InputError("give a total or a label either as a fixed box or as a moving one, not both")
        if self.splits_into and not self.pitch:
            raise InputError("`splits_into` needs `pitch`, by which the gap between two hands is known")
        if self.wraps and self.direction != "right":
            raise InputError("`wraps` is for a hand that grows to the right")
        return self

    @model_serializer(mode="wrap")
    def _as_stored(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return without_unused(serialize(self), "moving_total", "moving_label", "splits_into", "wraps")


class Profile(CabinetProfile):
    rules: Rules
    dealer: Zone
    hands: tuple[Zone, ...] = Field(min_length=1, max_length=8)
    options: dict[Option, Lamp] = {}  # type: ignore[assignment]
    phrases: dict[Claim, tuple[str, ...]] = {}
    plain_words: bool = False
    """A message that is in no phrase passes if it is plain English and true."""
    clears_itself: StrictBool = False
    """The next round cannot be started until the table is bare."""

    def hand_zones(self) -> dict[str, Zone]:
        """Returns the player's zones by the names of their rows."""
        return {f"hands[{number}]": zone for number, zone in enumerate(self.hands, 1)}

    def regions(self) -> dict[str, Region]:
        regions = self.dealer.regions(DEALER, self.screen.size)
        for name, zone in self.hand_zones().items():
            regions |= zone.regions(name, self.screen.size)
        return regions | super().regions()

    def arrangements(self) -> tuple[Arrangement, ...]:
        """Returns the player's rows before a split, and those after one."""
        rows = [(row, zone) for name, zone in self.hand_zones().items() for row in zone.row_names(name)]
        unsplit = tuple(row for row, zone in rows if zone.when != "split")
        split = tuple(row for row, zone in rows if zone.when != "unsplit")
        return unsplit, split

    @model_serializer(mode="wrap")
    def _in_stored_order(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """Runs are compared by a hash of the profile's JSON, so the order of its keys must not change."""
        settings = without_unused(serialize(self), "banner_line", "plain_words", "clears_itself")
        return {key: settings[key] for key in _STORED_ORDER if key in settings} | settings

    @model_validator(mode="before")
    @classmethod
    def _states_natural_pay(cls, settings: Any) -> Any:
        rules = settings.get("rules") if isinstance(settings, dict) else None
        if isinstance(rules, dict) and rules.get("base") == "sd-blackjack" and "natural_pays" not in rules:
            raise InputError("rules.natural_pays is missing: South Dakota's text leaves it to each machine")
        return settings

    @model_validator(mode="after")
    def _fits_together(self) -> "Profile":
        if self.dealer.splits_into:
            raise InputError("dealer.splits_into: only the player's hands can be split")
        if set(self.options) & set(ACTIONS) and not {"hit", "stand"} & set(self.options):
            raise InputError("options: `hit` or `stand` is needed, to tell when the machine is waiting")
        for claim, phrases in self.phrases.items():
            for phrase in phrases:
                if set(re.findall(r"\{(.*?)\}", phrase)) - set(PLACEHOLDERS) or not re.search(r"\w", phrase):
                    raise InputError(
                        f"phrases.{claim}: {phrase!r} needs words, and only {{player}}, {{dealer}}, {{amount}} or {{number}}"
                    )
        return self
