"""A scripted match: the cards of each hand, and what the players do."""

import re
from decimal import Decimal
from typing import Annotated, Literal, NamedTuple

from pydantic import BeforeValidator, Field, PlainSerializer, model_validator

from rig.errors import InputError
from rig.schema.base import Model
from rig.schema.cards import Cards, words
from rig.schema.money import Bet
from rig.table.schema.profile import Chips

MOST_HANDS = 10_000
PLAYS = ("challenge", "accept", "reject", "fold", "check", "call", "bet", "raise", "all-in", "muck", "leave")


class Play(NamedTuple):
    word: str
    to: int | None = None

    def __str__(self) -> str:
        if self.to is None:
            return self.word
        return f"{self.word}:{self.to}"


def parse_plays(value: object) -> tuple[Play, ...]:
    """
    >>> [str(play) for play in parse_plays("Raise 60, call bet:40 ALLIN")]
    ['raise:60', 'call', 'bet:40', 'all-in']
    """
    plays = []
    for item in words(re.sub(r"(?i)(bet|raise)[\s:]+(?:to\s+)?(?=\d)", r"\1:", " ".join(words(value)))):
        word, _, to = re.sub(r"^all_?in", "all-in", item.lower()).partition(":")
        if word not in PLAYS or (to and not (word in ("bet", "raise") and re.fullmatch(r"[0-9]{1,9}", to))):
            raise InputError(
                f"{item[:30]!r} is not an action; they are {', '.join(PLAYS)}, and an amount is written raise:60"
            )
        if to:
            plays.append(Play(word, int(to)))
        else:
            plays.append(Play(word))
    return tuple(plays)


def parse_time(value: object) -> float:
    """
    >>> [parse_time(text) for text in ("15:30", "1:02:03.5", "90", "0:07,25")]
    [930.0, 3723.5, 90.0, 7.25]
    """
    match = re.fullmatch(
        r"(?:(?:(\d{1,3}):)?(\d{1,4}):(?=[0-5]\d(?!\d)))?(\d{1,6}(?:[.,]\d{1,9})?)", str(value).strip(), re.ASCII
    )
    if not match:
        raise InputError(f"{str(value)[:30]!r} is not a time; write seconds, minutes:seconds or hours:minutes:seconds")
    return int(match[1] or 0) * 3600 + int(match[2] or 0) * 60 + float(match[3].replace(",", "."))


class ScriptedHand(Model):
    name: str = Field(default="", max_length=200)
    at: Annotated[float, BeforeValidator(parse_time)] = 0.0
    """Deal no sooner than this on the game's clock."""
    seat1: Cards = ()
    seat2: Cards = ()
    board: Cards = ()
    actions: Annotated[
        tuple[Play, ...], BeforeValidator(parse_plays), PlainSerializer(lambda plays: " ".join(map(str, plays)))
    ] = Field(default=(), max_length=200)

    @model_validator(mode="after")
    def _one_deck(self) -> "ScriptedHand":
        if {len(self.seat1), len(self.seat2)} - {0, 2} or len(self.board) > 5:
            raise InputError("a seat has two cards, and the board at most five")
        cards = self.seat1 + self.seat2 + self.board
        if twice := [card for card in cards if cards.count(card) > 1]:
            raise InputError(f"{twice[0]} is dealt twice")
        return self


class MatchScript(Model):
    format: Literal[1] = 1
    name: str = ""
    wager: Bet = Decimal("50.00")
    chips: Chips | None = None
    button: Literal[1, 2] = 1
    hand: tuple[ScriptedHand, ...] = Field(min_length=1, max_length=MOST_HANDS)
