"""What a script says, whatever the game. Each game's folder reads its own actions into these."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, model_validator

from rig.errors import InputError
from rig.schema.base import Model
from rig.schema.cards import Cards
from rig.schema.limits import MOST_ROUNDS
from rig.schema.money import Bet

Strategy = Literal["basic", "coverage", "stand"]


@dataclass(frozen=True)
class Step:
    text: str
    action: str | None = None
    unlit: bool = False
    """`!double`: press it although it is not lit."""
    together: str | None = None
    """`hit+stand@20`: a second button, `delay` after the first."""
    outage: str | None = None
    """`power-cut` alone; `stand>power-cut` during the pay; `stand>disconnect@50` after `delay`."""
    delay: float | None = None
    page: str | None = None


def _lower_case(value: object) -> object:
    if isinstance(value, str):
        return value.lower()
    return value


class PlannedRound(Model):
    name: str = Field(default="", max_length=200)
    bet: Bet | None = None
    deck: Cards = ()
    actions: tuple[Step, ...] = ()
    strategy: Annotated[Strategy | None, BeforeValidator(_lower_case)] = None
    credits: Bet | None = None
    repeat: int = Field(default=1, ge=1, le=MOST_ROUNDS)


class RoundList(Model):
    format: Literal[1] = 1
    name: str = ""
    round: tuple[PlannedRound, ...]

    @property
    def length(self) -> int:
        return sum(entry.repeat for entry in self.round)

    @model_validator(mode="after")
    def _bounded(self) -> "RoundList":
        if self.length > MOST_ROUNDS:
            raise InputError(f"{self.length:,} rounds; the limit is {MOST_ROUNDS:,}")
        return self
