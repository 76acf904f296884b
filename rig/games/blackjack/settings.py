"""The settings of a blackjack game. docs/rules.md explains each one."""

from functools import cache
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, StrictBool, model_validator

from rig.errors import InputError
from rig.schema.base import Model
from rig.schema.cards import RANKS, words
from rig.schema.money import CENT, Cap, Odds, Unit

Game = Literal["sd-blackjack", "surrender-deluxe"]
Action = Literal["hit", "stand", "double", "split", "surrender", "insure", "decline", "even_money"]
ACTIONS: tuple[Action, ...] = ("hit", "stand", "double", "split", "surrender", "insure", "decline", "even_money")

BUILT_IN: dict[str, dict[str, Any]] = {
    "sd-blackjack": {
        "decks": 1,
        "natural_pays": "1:1",
        "insurance": False,
        "double": "9-11",
        "double_soft": False,
        "double_cap": "2.00",
        "split_cap": "2.00",
        "double_after_split": False,
        "split_aces": "play",
        "max_bet": "2.00",
        "options_required": False,
    },
    "surrender-deluxe": {
        "decks": 8,
        "natural_pays": "6:5",
        "insurance": True,
        "double": "any",
        "double_soft": True,
        "double_cap": None,
        "split_cap": None,
        "double_after_split": True,
        "split_aces": "one-card",
        "max_bet": None,
        "options_required": True,
    },
}

# The settings on which each rule text speaks. The others are this project's assumptions.
IN_TEXT = {
    "sd-blackjack": {
        *("decks", "shuffle", "hole_card", "insurance", "even_money", "double", "double_cap"),
        *("split_cap", "surrender", "surrender_returns", "max_bet", "options_required"),
    },
    "surrender-deluxe": {
        *("decks", "hole_card", "natural_pays", "win_pays", "dealer_hits_soft_17", "insurance"),
        *("insurance_pays", "split", "split_21_is_natural", "surrender", "surrender_returns"),
        *("surrender_against_ace", "options_required"),
    },
}


def _ranks(value: object) -> tuple[str, ...]:
    ranks = tuple(word.upper().replace("10", "T") for word in words(value))
    if any(len(rank) != 1 or rank not in RANKS for rank in ranks):
        raise InputError(f'expected ranks of {RANKS} with spaces between, as in "7 7 7"')
    return ranks


class Bonus(Model):
    """A declared hand that wins at its own odds as soon as it is made, whatever the dealer holds."""

    name: str
    pays: Odds
    ranks: Annotated[tuple[str, ...], BeforeValidator(_ranks)] = ()
    cards: int | None = Field(default=None, ge=3, le=21)
    suited: StrictBool = False
    after_split: StrictBool = False

    @model_validator(mode="after")
    def _one_kind(self) -> "Bonus":
        if (len(self.ranks) >= 3) == (self.cards is not None):
            raise InputError("a bonus needs either three or more `ranks`, or a number of `cards`")
        return self


class Rules(Model):
    format: Literal[1] = 1
    base: Game
    decks: int = Field(ge=1, le=12, strict=True)
    shuffle: Literal["every-round", "shoe"] = "every-round"
    deal_order: Literal["player-first", "dealer-first", "player-pair", "dealer-pair"] = "player-first"
    hole_card: Literal["peek", "late-peek", "no-peek", "none"] = "peek"
    natural_takes: Literal["all-stakes", "first-bet"] = "all-stakes"
    natural_pays: Odds
    win_pays: Odds = "1:1"
    dealer_hits_soft_17: StrictBool = False
    dealer_always_draws: StrictBool = False
    insurance: StrictBool
    insurance_on_natural: StrictBool = True
    insurance_pays: Odds = "2:1"
    even_money: StrictBool = False
    double: Literal["any", "9-11", "10-11", "none"]
    double_soft: StrictBool
    double_cap: Cap
    double_after_split: StrictBool
    split: Literal["rank", "value", "none"] = "rank"
    split_hands: int = Field(default=2, ge=2, le=4, strict=True)
    split_cap: Cap
    split_deal: Literal["in-turn", "at-once"] = "in-turn"
    split_aces: Literal["play", "one-card"]
    resplit_aces: StrictBool = False
    split_21_is_natural: StrictBool = False
    stand_on_21: StrictBool = True
    surrender: StrictBool = True
    surrender_against_ace: StrictBool = True
    surrender_returns: Odds = "1:2"
    max_bet: Cap
    rounding: Literal["down", "nearest", "up"] = "down"
    rounding_unit: Unit = CENT
    win_meter: Literal["returned", "net"] = "returned"
    options_required: StrictBool
    bonus: tuple[Bonus, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _inherit(cls, settings: Any) -> Any:
        if not isinstance(settings, dict):
            return settings
        if not isinstance(settings.get("base"), str) or settings["base"] not in BUILT_IN:
            raise InputError('`base` must be "sd-blackjack" or "surrender-deluxe"')
        return BUILT_IN[settings["base"]] | settings

    @classmethod
    def built_in(cls, game: str, **changes: object) -> "Rules":
        return cls.model_validate({"base": game, **changes})

    def source(self, setting: str) -> Literal["text", "assumed", "profile"]:
        """Where a setting's value comes from."""
        if getattr(self, setting) != getattr(_unchanged(self.base), setting):
            return "profile"
        if setting in IN_TEXT[self.base]:
            return "text"
        return "assumed"


@cache
def _unchanged(game: str) -> Rules:
    return Rules.built_in(game)
