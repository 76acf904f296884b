"""Poker Hand History files. Their p1 is the big blind, and they have no field for a cube.

pokerkit's own replay mends a history as it goes, with checks and folds that nobody made, so it cannot judge one.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from pokerkit import HandHistory

from rig.errors import InputError
from rig.schema.cards import UNREAD, parse_card
from rig.schema.money import parse_bet, show
from rig.table.rules import holdem
from rig.table.rules.holdem import BOARD_SIZES, STREETS, Betting, Illegal, spelt
from rig.table.rules.replay import Replay, Step, named
from rig.table.schema.profile import MOST_CHIPS, SEATS, other
from rig.table.schema.record import Challenge, HandRecord, Move

_ANSWERS = {True: "accepted", False: "rejected", None: "unknown"}
_ACTIONS = {"f": "fold", "cc": "call"}
_PLAYERS = ("p1", "p2")


def _written_move(move: Move) -> str:
    if move.action == "fold":
        return "f"
    if move.action == "raise":
        return f"cbr {move.to}"
    return "cc"


def _written_streets(board: Sequence[str], dealt: int, last: int) -> Iterator[str]:
    """The deals that follow street number `dealt`, up to street number `last`."""
    for street in range(dealt, last):
        yield f"d db {spelt(board[BOARD_SIZES[street] : BOARD_SIZES[street + 1]])}"


def _actions(hand: HandRecord, players: Mapping[int, str]) -> Iterator[str]:
    for seat, player in players.items():
        yield f"d dh {player} {spelt(hand.hole.get(seat, ())) or '????'}"
    if hand.moves is None or len(hand.board) < BOARD_SIZES[max((move.street for move in hand.moves), default=0)]:
        return
    street = 0
    for move in hand.moves:
        yield from _written_streets(hand.board, street, move.street)
        street = move.street
        yield f"{players[move.seat]} {_written_move(move)}"
    folded = any(move.action == "fold" for move in hand.moves)
    if not folded and len(hand.board) == BOARD_SIZES[-1] and hand.hole:
        for seat in sorted(players, key=lambda seat: seat not in hand.hole):
            yield f"{players[seat]} sm {spelt(hand.hole.get(seat, ()))}".strip()
        yield from _written_streets(hand.board, street, len(STREETS) - 1)


def _extra_fields(hand: HandRecord, players: Mapping[int, str]) -> dict[str, object]:
    challenges = [{"player": players[c.seat], "answer": _ANSWERS[c.accepted]} for c in hand.challenges]
    return {
        "_format": 1,
        "_game": hand.game,
        "_clock": hand.clock,
        "_wager": hand.wager and show(hand.wager),
        "_challenges": challenges or None,
        "_cube": hand.increases,
        "_prize": hand.prize and show(hand.prize),
    }


def dumps(hands: Iterable[HandRecord], table: str) -> str:
    """Return the text of a .phhs file.

    A hand needs its stacks, blinds and button to be written. If its betting is not known, it stops after the deal.
    """
    # pokerkit does not escape what it writes.
    venue = "".join(c if c.isprintable() else " " for c in table).replace("'", "’")
    histories = []
    for hand in hands:
        if not (hand.opening and all(hand.opening.values()) and hand.blinds and hand.button):
            continue
        order = [other(hand.button), hand.button]
        players = dict(zip(order, _PLAYERS, strict=True))
        finishing = None
        if hand.closing:
            finishing = [hand.closing[seat] for seat in order]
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
                venue=venue,
                finishing_stacks=finishing,
                user_defined_fields=_extra_fields(hand, players),
            )
        )
    return str(HandHistory.dumps_all(histories)) + "\n"


@dataclass(frozen=True)
class History:
    """An imported hand."""

    stated: HandRecord
    """What the file states, apart from its actions."""
    min_bet: int
    steps: tuple[Step, ...]

    @property
    def actions(self) -> list[tuple[int, str, int]]:
        """What the players did, as (seat, action, amount)."""
        return [(step.seat, step.word, step.to) for step in self.steps if step.word not in ("hole", "board")]


def _whole(value: object, name: str) -> int:
    if isinstance(value, bool) or not isinstance(value, int | Decimal) or not 0 <= value <= MOST_CHIPS or value % 1:
        raise InputError(f"{name}: {value!r:.30} is not a whole number of chips, up to {MOST_CHIPS:,}")
    return int(value)


def _two(values: object, name: str) -> list[int]:
    if not isinstance(values, list) or len(values) != len(SEATS):
        raise InputError(f"{name}: expected two players' worth; only heads-up hands are read")
    return [_whole(value, name) for value in values]


def _cards(text: str) -> tuple[str, ...]:
    cards = []
    for card in re.findall("10.|..?", text):
        if "?" in card:
            cards.append(UNREAD)
        else:
            cards.append(parse_card(card))
    return tuple(cards)


def _steps(actions: object, seats: Mapping[str, int]) -> Iterator[Step]:
    if not isinstance(actions, list):
        raise InputError("actions: missing, or not a list")
    for action in actions:
        match str(action).partition("#")[0].split():
            case ["d", "dh", player, cards] if player in seats:
                yield Step("hole", seats[player], cards=_cards(cards))
            case ["d", "db", cards]:
                yield Step("board", cards=_cards(cards))
            case [player, "sm", "-"] if player in seats:
                yield Step("show", seats[player])
            case [player, "sm", cards] if player in seats:
                yield Step("show", seats[player], cards=_cards(cards))
            case [player, "sm"] if player in seats:
                yield Step("muck", seats[player])
            case [player, "f" | "cc" as word] if player in seats:
                yield Step(_ACTIONS[word], seats[player])
            case [player, "cbr", to] if player in seats and re.fullmatch(r"[0-9]{1,9}(\.0*)?", to):
                yield Step("raise", seats[player], int(Decimal(to)))
            case []:
                pass
            case _:
                raise InputError(f"actions: {action!r:.40} is not an action of heads-up hold'em in whole chips")


def _stated(number: int, fields: dict[str, Any], seats: Mapping[str, int]) -> HandRecord:
    small, big = _two(fields.get("blinds_or_straddles"), "blinds_or_straddles")
    stacks = _two(fields.get("starting_stacks"), "starting_stacks")
    if not 0 < small <= big or not all(stacks):
        raise InputError("expected a small blind, then a big one, and chips in both starting_stacks")
    closing = wager = None
    if "finishing_stacks" in fields:
        closing = dict(zip(seats.values(), _two(fields["finishing_stacks"], "finishing_stacks"), strict=True))
    answers = {word: accepted for accepted, word in _ANSWERS.items()}
    try:
        if "_wager" in fields:
            wager = parse_bet(fields["_wager"])
        challenges = [
            Challenge(seat=seats[c["player"]], accepted=answers[c["answer"]]) for c in fields.get("_challenges", [])
        ]
        return HandRecord(
            round=number,
            game=fields.get("_game", 1),
            clock=fields.get("_clock"),
            button=seats["p2"],
            blinds=(small, big),
            opening=dict(zip(seats.values(), stacks, strict=True)),
            closing=closing,
            wager=wager,
            challenges=tuple(challenges),
            increases=fields.get("_cube"),
            prize=fields.get("_prize"),
        )
    except InputError:
        raise
    except (KeyError, TypeError, ValueError):
        raise InputError("_game, _clock, _challenges, _cube or _prize is not as the rig writes it") from None


def _history(number: int, fields: dict[str, Any]) -> History:
    if fields.get("_format", 1) != 1:
        raise InputError(f"_format {fields['_format']!r:.20} is not one that this version reads")
    if fields.get("variant") != "NT":
        raise InputError(f"variant: {fields.get('variant')!r:.20} is not no-limit Texas hold'em, 'NT'")
    if any(_two(fields.get("antes"), "antes")):
        raise InputError("antes: this game has none")
    # Where the file names no seats, the button starts at seat 1 and alternates.
    order = [1 + number % 2, 2 - number % 2]
    if fields.get("seats") in ([1, 2], [2, 1]):
        order = fields["seats"]
    seats = dict(zip(_PLAYERS, order, strict=True))
    stated = _stated(number, fields, seats)
    min_bet = _whole(fields.get("min_bet", 0), "min_bet")
    return History(stated, min_bet, tuple(_steps(fields.get("actions"), seats)))


def histories(data: dict[str, Any]) -> list[History]:
    """Return the hands of a parsed .phh file, which is one hand, or .phhs file. Raises InputError."""
    tables = [data]
    if data and all(isinstance(fields, dict) for fields in data.values()):
        tables = list(data.values())
    found = []
    for number, fields in enumerate(tables, 1):
        try:
            found.append(_history(number, fields))
        except InputError as error:
            raise InputError(f"hand {number}: {error}") from None
    return found


def play(history: History) -> tuple[HandRecord, list[str]]:
    """Return the hand as the rules settle it, and where the file departs from them. Play stops at an illegal step."""
    stated = history.stated
    assert stated.opening and stated.button and stated.blinds
    betting = Betting(stated.opening, stated.button, stated.blinds, history.min_bet)
    replay = Replay(betting)
    faults = []
    if any(challenge.seat == stated.button for challenge in stated.challenges):
        faults.append("a challenge from the small blind")
    for step in history.steps:
        try:
            replay.take(step)
        except Illegal as error:
            faults.append(f"{STREETS[betting.street]}: {step}, but {error}")
            break
    faults += [f"{card} is dealt twice" for card in replay.duplicates]

    hand = stated.model_copy(update={"hole": replay.whole_hands, "board": named(replay.board), "closing": None})
    if faults or not (winners := replay.winners()):
        return hand, faults
    closing = holdem.settled(stated.opening, betting.matched, winners)
    if stated.closing not in (None, closing):
        faults.append(f"seat 1 should finish with {closing[1]:,} and seat 2 with {closing[2]:,}")
    best = {}
    if replay.at_showdown:
        best = {seat: holdem.best_hand(hand.hole[seat], hand.board) for seat in SEATS}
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
    if hand.best:
        return "showdown"
    if hand.winners:
        return "fold"
    return "unfinished"
