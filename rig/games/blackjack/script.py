"""Scripted games: named rounds, and the steps that are taken in them."""

import re
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, PlainSerializer, model_validator

from rig.errors import InputError
from rig.games.blackjack.settings import ACTIONS, Action
from rig.schema.base import Model
from rig.schema.cards import Cards, words
from rig.schema.limits import MOST_ROUNDS
from rig.schema.money import Bet

OUTAGES = {"power-cut": "power", "disconnect": "link", "door": "door"}
"""Each interruption, and the button whose channel is held to cause it."""
PAGES = ("help", "recall")
Strategy = Literal["basic", "coverage", "stand"]


@dataclass(frozen=True)
class Step:
    text: str
    action: Action | None = None
    unlit: bool = False
    """`!double`: press it although it is not lit."""
    together: Action | None = None
    """`hit+stand@20`: a second button, `delay` after the first."""
    outage: str | None = None
    """`power-cut` alone; `stand>power-cut` during the pay; `stand>disconnect@50` after `delay`."""
    delay: float | None = None
    page: str | None = None


def parse_action(word: str) -> Action:
    name = word.lower().replace("-", "_")
    if name not in ACTIONS:
        raise InputError(f"{word[:30]!r} is not an action; the actions are {', '.join(ACTIONS)}")
    return name


def parse_step(word: str) -> Step:
    text = word.lower()
    if text in OUTAGES:
        return Step(text, outage=OUTAGES[text])
    if text in PAGES:
        return Step(text, page=text)
    if text.startswith("!"):
        return Step(text, parse_action(text[1:]), unlit=True)
    match = re.fullmatch(r"([\w-]+)([+>])([\w-]+)(?:@(\d{1,4})(?:ms)?)?", text)
    if not match:
        return Step(text, parse_action(text))
    first, delay = parse_action(match[1]), None if match[4] is None else int(match[4]) / 1000
    if match[2] == "+":
        if parse_action(match[3]) == first:
            raise InputError(f"{word!r} needs two different buttons")
        return Step(text, first, together=parse_action(match[3]), delay=delay or 0.0)
    if match[3] not in OUTAGES:
        raise InputError(f"{match[3]!r} is not an interruption; they are {', '.join(OUTAGES)}")
    return Step(text, first, outage=OUTAGES[match[3]], delay=delay)


Steps = Annotated[
    tuple[Step, ...],
    BeforeValidator(lambda value: tuple(map(parse_step, words(value)))),
    PlainSerializer(lambda steps: [step.text for step in steps]),
]


class ScriptedRound(Model):
    name: str = Field(default="", max_length=200)
    bet: Bet | None = None
    deck: Cards = ()
    actions: Steps = Field(default=(), max_length=100)
    strategy: Annotated[Strategy | None, BeforeValidator(lambda v: v.lower() if isinstance(v, str) else v)] = None
    credits: Bet | None = None
    repeat: int = Field(default=1, ge=1, le=MOST_ROUNDS)


class Script(Model):
    format: Literal[1] = 1
    name: str = ""
    round: tuple[ScriptedRound, ...] = Field(min_length=1)

    @property
    def length(self) -> int:
        return sum(entry.repeat for entry in self.round)

    @model_validator(mode="after")
    def _bounded(self) -> "Script":
        if self.length > MOST_ROUNDS:
            raise InputError(f"{self.length:,} rounds; the limit is {MOST_ROUNDS:,}")
        return self
