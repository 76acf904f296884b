"""Scripted games: named rounds, and the steps that are taken in them."""

import re
from typing import Annotated

from pydantic import BeforeValidator, Field, PlainSerializer

from rig.cabinet.script import PlannedRound, RoundList, Step
from rig.errors import InputError
from rig.games.blackjack.settings import ACTIONS, Action
from rig.schema.cards import words

OUTAGES = {"power-cut": "power", "disconnect": "link", "door": "door"}
"""Each interruption, and the button whose channel is held to cause it."""
PAGES = ("help", "recall")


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
    first = parse_action(match[1])
    delay = None
    if match[4] is not None:
        delay = int(match[4]) / 1000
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


class ScriptedRound(PlannedRound):
    actions: Steps = Field(default=(), max_length=100)


class Script(RoundList):
    round: tuple[ScriptedRound, ...] = Field(min_length=1)
