"""Poker Hand History files. Their p1 is the big blind, and they have no field for a cube.

pokerkit's own replay mends a history as it goes, with checks and folds that nobody made, so it cannot judge one.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from pokerkit import HandHistory

from rig.errors import InputError
from rig.schema.cards import parse_card
from rig.schema.money import parse_bet, show
from rig.table.rules import holdem
from rig.table.rules.holdem import BOARD_SIZES, Betting, Illegal, spelt
from rig.table.schema.profile import MOST_CHIPS, SEATS, other
from rig.table.schema.record import Challenge, HandRecord

_ANSWERS = {True: "accepted", False: "rejected", None: "unknown"}
_ACTIONS = {"f": "fold", "cc": "call", "cbr": "raise"}


def _actions(hand: HandRecord, players: Mapping[int, str]) -> Iterator[str]:
    for seat, player in players.items():
        yield f"d dh {player} {spelt(hand.hole.get(seat, ())) or '????'}"
    if hand.moves is None or len(hand.board) < BOARD_SIZES[max((move.street for move in hand.moves), default=0)]:
        return
    street = 0

    def deal(last: int) -> Iterator[str]:
        return (f"d db {spelt(hand.board[BOARD_SIZES[n] : BOARD_SIZES[n + 1]])}" for n in range(street, last))

    for move in hand.moves:
        yield from deal(move.street)
        street = move.street
        yield f"{players[move.seat]} " + {"fold": "f", "raise": f"cbr {move.to}"}.get(move.action, "cc")
    folded = any(move.action == "fold" for move in hand.moves)
    if not folded and len(hand.board) == 5 and hand.hole:
        for seat in sorted(players, key=lambda seat: seat not in hand.hole):
            yield f"{players[seat]} sm {spelt(hand.hole.get(seat, ()))}".strip()
        yield from deal(3)


def dumps(hands: Iterable[HandRecord], table: str) -> str:
    """A hand needs its stacks, blinds and button to be written. If its betting is not known, it stops after the deal."""
    histories = []
    for hand in hands:
        if not (hand.opening and all(hand.opening.values()) and hand.blinds and hand.button):
            continue
        order = [other(hand.button), hand.button]
        players = dict(zip(order, ("p1", "p2"), strict=True))
        extra = {
            "_format": 1,
            "_game": hand.game,
            "_clock": hand.clock,
            "_wager": hand.wager and show(hand.wager),
            "_challenges": [{"player": players[c.seat], "answer": _ANSWERS[c.accepted]} for c in hand.challenges]
            or None,
            "_cube": hand.increases,
            "_prize": hand.prize and show(hand.prize),
        }
        histories.append(
            HandHistory(
                variant="NT",
                antes=[0, 0],
                blinds_or_straddles=list(hand.blinds),
                min_bet=hand.blinds[1],
                starting_stacks=[hand.opening[seat] for seat in order],
                actions=list(_actions(hand, players)),
                hand=hand.round,
                seats=order,
                # pokerkit does not escape what it writes.
                venue="".join(c if c.isprintable() else " " for c in table).replace("'", "’"),
                finishing_stacks=[hand.closing[seat] for seat in order] if hand.closing else None,
                user_defined_fields=extra,
            )
        )
    return str(HandHistory.dumps_all(histories)) + "\n"


@dataclass(frozen=True)
class History:
    """An imported hand: what the file states, and its actions as (seat, action, amount)."""

    stated: HandRecord
    actions: tuple[tuple[int, str, int], ...]


def _whole(value: object, name: str) -> int:
    if isinstance(value, bool) or not isinstance(value, int | Decimal) or not 0 <= value <= MOST_CHIPS or value % 1:
        raise InputError(f"{name}: {value!r:.30} is not a whole number of chips, up to {MOST_CHIPS:,}")
    return int(value)


def _two(values: object, name: str) -> list[int]:
    if not isinstance(values, list) or len(values) != len(SEATS):
        raise InputError(f"{name}: expected two players' worth; only heads-up hands are read")
    return [_whole(value, name) for value in values]


def _cards(text: str) -> tuple[str, ...]:
    return tuple(parse_card(card) for card in re.findall("10.|..?", text) if "?" not in card)


def _history(number: int, fields: dict[str, Any]) -> History:
    if fields.get("_format", 1) != 1:
        raise InputError(f"_format {fields['_format']!r:.20} is not one that this version reads")
    if fields.get("variant") != "NT":
        raise InputError(f"variant: {fields.get('variant')!r:.20} is not no-limit Texas hold'em, 'NT'")
    if any(_two(fields.get("antes"), "antes")):
        raise InputError("antes: this game has none")
    small, big = _two(fields.get("blinds_or_straddles"), "blinds_or_straddles")
    stacks = _two(fields.get("starting_stacks"), "starting_stacks")
    if not 0 < small <= big or not all(stacks):
        raise InputError("expected a small blind, then a big one, and chips in both starting_stacks")
    order = fields["seats"] if fields.get("seats") in ([1, 2], [2, 1]) else [1 + number % 2, 2 - number % 2]
    seats, hole, board, actions = dict(zip(("p1", "p2"), order, strict=True)), {}, list[str](), []
    if not isinstance(fields.get("actions"), list):
        raise InputError("actions: missing, or not a list")
    for action in fields["actions"]:
        match str(action).partition("#")[0].split():
            case ["d", "dh", player, cards] | [player, "sm", cards] if player in seats:
                if cards != "-" and len(known := _cards(cards)) == 2:
                    hole[seats[player]] = known
            case ["d", "db", cards]:
                board += _cards(cards)
            case [player, "sm"] if player in seats:
                actions.append((seats[player], "muck", 0))
            case [player, "f" | "cc" as word] if player in seats:
                actions.append((seats[player], _ACTIONS[word], 0))
            case [player, "cbr", to] if player in seats and re.fullmatch(r"[0-9]{1,9}(\.0*)?", to):
                actions.append((seats[player], "raise", int(Decimal(to))))
            case []:
                pass
            case _:
                raise InputError(f"actions: {action!r:.40} is not an action of heads-up hold'em in whole chips")
    answers = {word: accepted for accepted, word in _ANSWERS.items()}
    try:
        challenges = [
            Challenge(seat=seats[c["player"]], accepted=answers[c["answer"]]) for c in fields.get("_challenges", [])
        ]
        stated = HandRecord(
            round=number,
            game=fields.get("_game", 1),
            clock=fields.get("_clock"),
            button=order[1],
            blinds=(small, big),
            opening=dict(zip(order, stacks, strict=True)),
            closing=dict(zip(order, _two(fields["finishing_stacks"], "finishing_stacks"), strict=True))
            if "finishing_stacks" in fields
            else None,
            hole=hole,
            board=tuple(board),
            wager=parse_bet(fields["_wager"]) if "_wager" in fields else None,
            challenges=tuple(challenges),
            increases=fields.get("_cube"),
            prize=fields.get("_prize"),
        )
    except InputError:
        raise
    except (KeyError, TypeError, ValueError):
        raise InputError("_game, _clock, _challenges, _cube or _prize is not as the rig writes it") from None
    return History(stated, tuple(actions))


def histories(data: dict[str, Any]) -> list[History]:
    """`data` is a parsed .phh file, which is one hand, or a .phhs file, which is a table for each."""
    several = bool(data) and all(isinstance(fields, dict) for fields in data.values())
    found = []
    for number, fields in enumerate(data.values() if several else [data], 1):
        try:
            found.append(_history(number, fields))
        except InputError as error:
            raise InputError(f"hand {number}: {error}") from None
    return found


def play(history: History) -> tuple[HandRecord, list[str]]:
    """The hand as the rules settle it, and where the file departs from them."""
    hand, mucked = history.stated, None
    assert hand.opening and hand.button and hand.blinds
    cards = [*hand.board, *(card for held in hand.hole.values() for card in held)]
    faults = [f"{card} is dealt twice" for card in dict.fromkeys(cards) if cards.count(card) > 1]
    faults += [f"a board of {len(hand.board)} cards"] * (len(hand.board) > 5)
    faults += ["a challenge from the small blind" for challenge in hand.challenges if challenge.seat == hand.button]
    betting = Betting(hand.opening, hand.button, hand.blinds)
    for seat, action, to in history.actions:
        if action == "muck":
            mucked = mucked or seat
            continue
        try:
            betting.act(seat, action, to)
        except Illegal as error:
            faults.append(
                f"{holdem.STREETS[betting.street]}: seat {seat} {action} {to or ''}".strip() + f", but {error}"
            )
            break
    shown = len(hand.hole) == len(SEATS) and len(hand.board) == 5 and not betting.folded
    if faults or betting.actor or not (shown or betting.folded or mucked):
        return hand.model_copy(update={"closing": None}), faults
    winners = (other(loser),) if (loser := betting.folded or mucked) else holdem.showdown(hand.hole, hand.board)
    closing = holdem.settled(hand.opening, betting.matched, winners)
    if hand.closing not in (None, closing):
        faults.append(f"seat 1 should finish with {closing[1]:,} and seat 2 with {closing[2]:,}")
    best = {seat: holdem.best_hand(hand.hole[seat], hand.board) for seat in SEATS if shown}
    update = {
        "moves": tuple(betting.moves),
        "winners": winners,
        "pot": 2 * betting.matched,
        "closing": closing,
        "best": best,
    }
    return hand.model_copy(update=update), faults


def ending(hand: HandRecord) -> str:
    if any(challenge.accepted is False for challenge in hand.challenges):
        return "forfeit"
    return "showdown" if hand.best else "fold" if hand.winners else "unfinished"
