"""The settings of a blackjack game. docs/rules.md explains each one."""

from functools import cache
from typing import Annotated, Any, Literal

from pydantic import (
    BeforeValidator,
    Field,
    SerializerFunctionWrapHandler,
    StrictBool,
    model_serializer,
    model_validator,
)

from rig.errors import InputError
from rig.schema.base import Model
from rig.schema.cards import RANKS, words
from rig.schema.money import CENT, Cap, Odds, Unit

Game = Literal["sd-blackjack", "surrender-deluxe", "blackjack"]
NO_TEXT = "blackjack"
"""The base for a game that claims no rule text."""
HoleCard = Literal["peek", "ace-peek", "late-peek", "no-peek", "none"]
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
    NO_TEXT: {
        "decks": 6,
        "insurance": True,
        "double": "any",
        "double_soft": True,
        "double_cap": None,
        "split": "value",
        "split_cap": None,
        "double_after_split": True,
        "split_aces": "one-card",
        "max_bet": None,
        "options_required": False,
    },
}
USUAL_NATURAL_PAY = "3:2"
"""For `--rules blackjack`. A file must say what its game pays."""

# With no text, these are open until a profile declares them. Each has the value that allows the most.
WIDEST: dict[str, Any] = {
    "decks": 12,
    "shuffle": "shoe",
    "deal_order": "player-first",
    "hole_card": "no-peek",
    "dealer_hits_soft_17": False,
    "dealer_always_draws": True,
    "stand_on_21": False,
    "insurance": True,
    "insurance_on_natural": True,
    "even_money": True,
    "double": "any",
    "double_soft": True,
    "double_after_split": True,
    "double_after_hit": True,
    "split": "value",
    "split_hands": 4,
    "split_deal": "in-turn",
    "split_aces": "play",
    "resplit_aces": True,
    "surrender": True,
    "surrender_against_ace": True,
    "win_meter": "returned",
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
    NO_TEXT: {"win_pays", "insurance_pays", "surrender_returns"},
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
    hole_card: HoleCard = "peek"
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
    double_after_hit: StrictBool = False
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
    open: tuple[str, ...] = ()
    """The settings that were not declared. Their values serve only the strategy and the mathematics."""

    @model_validator(mode="before")
    @classmethod
    def _inherit(cls, settings: Any) -> Any:
        if not isinstance(settings, dict):
            return settings
        if not isinstance(settings.get("base"), str) or settings["base"] not in BUILT_IN:
            raise InputError('`base` must be "sd-blackjack", "surrender-deluxe" or "blackjack"')
        inherited = BUILT_IN[settings["base"]]
        if settings["base"] == NO_TEXT:
            if "natural_pays" not in settings:
                raise InputError('`natural_pays` is missing: say what this game pays for a natural, as in "3:2"')
            inherited = inherited | {"open": [setting for setting in WIDEST if setting not in settings]}
        return inherited | settings

    @model_validator(mode="after")
    def _only_procedure_is_open(self) -> "Rules":
        if self.open and (self.has_text or not set(self.open) <= set(WIDEST)):
            raise InputError('`open`: only procedure can be open, and only under base = "blackjack"')
        return self

    @model_serializer(mode="wrap")
    def _as_stored(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """Runs are compared by a hash of this, so a setting that format 1 lacked is left out where it says nothing."""
        settings: dict[str, Any] = serialize(self)
        if self.has_text:
            settings.pop("open", None)
            if not self.double_after_hit:
                settings.pop("double_after_hit", None)
        return settings

    @classmethod
    def built_in(cls, game: str, **changes: object) -> "Rules":
        if game == NO_TEXT:
            changes.setdefault("natural_pays", USUAL_NATURAL_PAY)
        return cls.model_validate({"base": game, **changes})

    @property
    def has_text(self) -> bool:
        return self.base != NO_TEXT

    @property
    def natural_may_wait(self) -> bool:
        """Whether the player may be left to stand on a natural. Both texts have it end the round."""
        return not (self.has_text or self.stand_on_21)

    def widest(self) -> "Rules":
        """Returns the rules to judge by, in which each open setting allows the most."""
        return self.model_copy(update={setting: WIDEST[setting] for setting in self.open})

    def peek_under(self, ace: bool) -> HoleCard:
        """Returns what becomes of the hole card under an ace, or under another card."""
        if self.hole_card != "ace-peek":
            return self.hole_card
        if ace:
            return "peek"
        return "no-peek"

    def source(self, setting: str) -> Literal["text", "assumed", "profile", "open"]:
        """Where a setting's value comes from."""
        if setting in self.open:
            return "open"
        declared = not self.has_text and setting in (*WIDEST, "natural_pays")
        if declared or getattr(self, setting) != getattr(_unchanged(self.base), setting):
            return "profile"
        if setting in IN_TEXT[self.base]:
            return "text"
        return "assumed"


@cache
def _unchanged(game: str) -> Rules:
    return Rules.built_in(game)
