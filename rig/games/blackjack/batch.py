"""Plays rounds that are given as text, and answers in the JSON of `rig rules play`."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Any, TypeVar

from rig.errors import InputError
from rig.games.blackjack import engine
from rig.games.blackjack.script import parse_action
from rig.games.blackjack.settings import Action, Rules
from rig.schema.cards import parse_cards, words
from rig.schema.money import parse_bet, show

T = TypeVar("T")
_KEYS = ("bet", "deck", "actions")


def play_round(rules: Rules, entry: Mapping[str, Any]) -> dict[str, Any]:
    """Takes a `bet`, a `deck` and any `actions`, and returns the cards, the offers and the money.

    Raises InputError, naming the key, if the entry cannot be read or played.
    """
    for key in entry:
        if key not in _KEYS:
            raise InputError(f"unknown key {key!r}; the keys are {', '.join(_KEYS)}")
    played = engine.play(
        rules,
        bet=_parsed("bet", entry.get("bet"), parse_bet),
        deck=_parsed("deck", entry.get("deck"), parse_cards),
        actions=_parsed("actions", entry.get("actions") or "", _parse_actions),
    )
    return {
        "staked": show(played.settlement.staked),
        "returned": show(played.settlement.returned),
        "hands": played.hands,
        "dealer": played.dealer,
        "offered": played.offered,
    }


def play_lines(rules: Rules, lines: Iterable[str]) -> Iterator[dict[str, Any]]:
    """Yields an answer for each JSON line. That of a bad line is its `error` and `line`, so that they stay in step."""
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            entry = json.loads(line, parse_float=Decimal)
            if not isinstance(entry, dict):
                raise InputError("expected a JSON object with bet, deck and actions")
            yield play_round(rules, entry)
        except json.JSONDecodeError as error:
            yield {"error": f"not JSON ({error.msg})", "line": number}
        except (ValueError, RecursionError) as error:
            yield {"error": str(error), "line": number}


def _parse_actions(text: object) -> list[Action]:
    return [parse_action(word) for word in words(text)]


def _parsed(key: str, value: object, parse: Callable[[object], T]) -> T:
    if value is None:
        raise InputError(f"{key} is missing")
    try:
        return parse(value)
    except InputError as error:
        raise InputError(f"{key}: {error}") from None
