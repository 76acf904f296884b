"""What the auditor made of one hand, as stored in `result.json`."""

from pydantic import ConfigDict

from rig.schema.base import Model
from rig.schema.money import Amount
from rig.schema.result import Result, RoundDetail


class Fact(Model):
    what: str
    value: str
    source: str
    """`camera`, `keypad` or `log`, or two of them where they agree."""


class Move(Model):
    seat: int
    action: str
    """`fold`, `check`, `call` or `raise`; a first bet is a raise from nothing."""
    to: int = 0
    street: int = 0


class Challenge(Model):
    seat: int
    accepted: bool | None


class BestHand(Model):
    name: str
    cards: tuple[str, ...]


class HandRecord(RoundDetail):
    """Pairs and dictionaries go by seat. Whatever was not seen is absent."""

    model_config = ConfigDict(extra="forbid")

    game: int
    clock: float | None = None
    """Seconds since the game's first deal."""
    button: int | None = None
    blinds: tuple[int, int] | None = None
    opening: dict[int, int] | None = None
    closing: dict[int, int] | None = None
    hole: dict[int, tuple[str, ...]] = {}
    board: tuple[str, ...] = ()
    moves: tuple[Move, ...] | None = None
    """The whole betting, if it was legal and complete."""
    best: dict[int, BestHand] = {}
    pot: int | None = None
    winners: tuple[int, ...] = ()
    wager: Amount | None = None
    challenges: tuple[Challenge, ...] = ()
    increases: int | None = None
    prize: Amount | None = None
    facts: tuple[Fact, ...] = ()
    unchecked: tuple[str, ...] = ()
    frames: dict[str, str] = {}


def hands_of(result: Result) -> list[HandRecord]:
    """Returns the hands of a table's result, whether it comes from the auditor or from a file."""
    return [HandRecord.model_validate(hand.model_dump()) for hand in result.hands]
