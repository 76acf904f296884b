"""Finds every legal way in which the player's hands can have gone from each screen to the next."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, permutations

from rig.cabinet.round import Scene
from rig.cabinet.still import Phase
from rig.games.blackjack import hands
from rig.games.blackjack.hands import PLAYS
from rig.games.blackjack.position import ANSWERS, Hand, Position, Stage, Table
from rig.games.blackjack.presses import Attempt
from rig.games.blackjack.settings import Action
from rig.games.blackjack.sightings import is_sorted
from rig.games.blackjack.view import View
from rig.judging.cards import missing
from rig.schema.cards import UNREAD

CLEARED_UNSEEN = UNREAD
"""A card of a split hand that went bust and was cleared away between two screens. It counts ten, the most that it can."""


@dataclass(frozen=True)
class Leg:
    """One screen that the game must come to, and how the player got there."""

    scene: Scene[View]
    attempts: tuple[Attempt, ...]
    """The rig's presses since the screen before."""
    unseen_choices: bool
    """A person was playing, and may have made any legal choice."""
    last: bool
    """It shows the finished table."""


@dataclass(frozen=True)
class Route:
    """One way through the screens so far."""

    position: Position
    shown: tuple[Position, ...] = ()
    """The position on each screen."""
    pending: tuple[Attempt, ...] = ()
    """Presses that the machine has yet to answer."""
    lit: frozenset[str] = frozenset()
    unlit: frozenset[str] = frozenset()
    """The lamps, if this very position was on a screen."""

    def moved(self, position: Position, pending: tuple[Attempt, ...]) -> "Route":
        return Route(position, self.shown, pending)


@dataclass(frozen=True)
class DeadEnd:
    """No legal game comes to this leg's screen."""

    leg_index: int
    nearest: Route
    """The way that came closest."""


def _is_shown_as(hand: Hand, faces: Sequence[str]) -> bool:
    return len(faces) == len(hand.cards) and not missing(hand.cards, faces)


def placing(position: Position, view: View) -> tuple[int, ...] | None:
    """Which hand of the position each hand on the screen is, or None if the screen shows other cards.

    A split hand that is bust may have been cleared away.
    """
    count = len(position.hands)
    for places in combinations(range(count), len(view.hands)):
        cleared = [hand for place, hand in enumerate(position.hands) if place not in places]
        if cleared and not (count > 1 and all(hand.bust for hand in cleared)):
            continue
        shown = zip(view.hands, (position.hands[place] for place in places), strict=True)
        if all(_is_shown_as(hand, seat.faces) for seat, hand in shown):
            return places
    return None


def openings(view: View) -> list[Position]:
    """The player's first two cards, as they may have been, given the first screen that has them."""
    first = view.hands[0].faces
    if len(view.hands) == 1 and (len(first) == 2 or not is_sorted(first)):
        pairs = [first[:2]]
    else:
        pairs = list(dict.fromkeys(permutations(view.player_cards, 2)))
    return [Position(Stage.DEALT, (Hand(tuple(pair)),)) for pair in pairs]


class Search:
    def __init__(self, table: Table, asks_unseen: bool) -> None:
        """`asks_unseen` says that the profile has no lamp by which an offer of insurance would show."""
        self._table = table
        self._asks_unseen = asks_unseen

    def run(self, legs: Sequence[Leg]) -> list[Route] | DeadEnd:
        """Every route through all the legs, or the place where the last of them ends."""
        routes = [Route(position) for position in openings(legs[0].scene.view)]
        for number, leg in enumerate(legs):
            reached = [reachable for route in routes for reachable in self._reachable(route, leg)]
            routes = list(dict.fromkeys(_arrived(route, leg) for route in reached if self._shows(route, leg)))
            if not routes:
                return DeadEnd(number, max(reached, key=lambda route: _closeness(route, leg.scene.view)))
        return routes

    def _reachable(self, start: Route, leg: Leg) -> Iterator[Route]:
        """Every route that legal moves lead to, with no cards but those that the leg's screen shows."""
        start = replace(start, pending=start.pending + leg.attempts)
        queue = [start]
        seen = {(start.position, start.pending)}
        for route in queue:
            yield route
            for later in self._moves(route, leg):
                if (later.position, later.pending) not in seen:
                    seen.add((later.position, later.pending))
                    queue.append(later)

    def _moves(self, route: Route, leg: Leg) -> Iterator[Route]:
        table = self._table
        position = route.position
        view = leg.scene.view
        for later in table.machine_moves(position, lambda position: _next_cards(position, view)):
            yield route.moved(later, route.pending)
        if route.pending:
            attempt, rest = route.pending[0], route.pending[1:]
            for later in self._after(route, attempt.action):
                yield route.moved(later, rest)
            if attempt.may_be_lost:
                yield replace(route, pending=rest)
        elif leg.unseen_choices and _may_come_to(route, view):
            actions = PLAYS
            if position.stage is Stage.INSURANCE:
                actions = ANSWERS
            for action in actions:
                if action == "split" and not _may_have_split(route, view):
                    continue
                if action not in route.unlit or action == "decline":
                    yield from (route.moved(later, ()) for later in self._after(route, action))

    def _after(self, route: Route, action: Action) -> Iterator[Position]:
        """An option that was wrongly lit is a finding already, so the game may go on through it."""
        if action in route.lit or self._table.is_legal(route.position, action):
            yield from self._table.after(route.position, action)

    def _shows(self, route: Route, leg: Leg) -> bool:
        view = leg.scene.view
        stage = route.position.stage
        if view.phase is Phase.DECISION:
            asking = self._asks_unseen or not view.still.unlit >= _known_answers(view)
            fits = not route.pending and (stage is Stage.DECISION or (stage is Stage.INSURANCE and asking))
        elif view.phase is Phase.IDLE or leg.last:
            fits = not route.pending and stage is Stage.OVER
        else:
            fits = True
        return fits and placing(route.position, view) is not None


def _cleared(position: Position, view: View) -> list[Hand]:
    return [hand for hand in position.hands if hand.bust and missing(hand.cards, view.player_cards)]


def _may_come_to(route: Route, view: View) -> bool:
    """Whether the finished hands can all be on this screen, or cleared from it.

    Without this, the ways to play four split hands run into millions.
    """
    finished = [hand for hand in route.position.hands if hand.finished]
    gone = [hand for hand in finished if not any(_is_shown_as(hand, seat.faces) for seat in view.hands)]
    earlier = [hand for position in route.shown[-1:] for hand in position.hands]
    return all(hand.bust and any(not missing(before.cards, hand.cards) for before in earlier) for hand in gone)


def _may_have_split(route: Route, view: View) -> bool:
    """A hand is cleared away only after a decision on it, so some screen shows each split."""
    # Of the hands that earlier screens showed, one is being split, and only the others can have gone.
    others = max((len(position.hands) - 1 for position in route.shown), default=0)
    return len(route.position.hands) < len(view.hands) + min(len(_cleared(route.position, view)), others)


def _known_answers(view: View) -> set[str]:
    return {answer for answer in ANSWERS if f"options.{answer}" in view.still.lamps}


def _arrived(route: Route, leg: Leg) -> Route:
    view = leg.scene.view
    position = _with_suits(route.position, view)
    if view.phase is Phase.DECISION:
        return Route(position, (*route.shown, position), (), view.still.lit, view.still.unlit)
    return replace(route, position=position, shown=(*route.shown, position))


def _with_suits(position: Position, view: View) -> Position:
    """The position with each suit that this screen is the first to show."""
    if not any("?" in card for hand in position.hands for card in hand.cards):
        return position
    refined = list(position.hands)
    for seat, place in zip(view.hands, placing(position, view) or (), strict=True):
        hand = refined[place]
        fuller = missing(seat.faces, [card for card in hand.cards if "?" not in card])
        cards = []
        for card in hand.cards:
            better = None
            if "?" in card:
                better = next((face for face in fuller if face[0] == card[0]), None)
            if better:
                fuller.remove(better)
            cards.append(better or card)
        refined[place] = replace(hand, cards=tuple(cards))
    return replace(position, hands=tuple(refined))


def _next_cards(position: Position, view: View) -> list[str]:
    """The cards that the active hand may be given, if the game is to come to this screen."""
    held = position.hand.cards
    undealt = missing(view.player_cards, [card for hand in position.hands for card in hand.cards])
    cards = []
    for seat in view.hands:
        if not missing(held, seat.faces):
            rest = missing(seat.faces, held)
            # A machine that sorts a hand hides the order in which its cards came.
            if is_sorted(seat.faces):
                cards += rest
            else:
                cards += rest[:1]
    if len(held) == 1:
        # This card may make a pair, and be split off again.
        cards += [card for card in undealt if hands.value(card) == hands.value(held[0])]
    uncleared = len(position.hands) - len(_cleared(position, view))
    if len(position.hands) > 1 and uncleared > len(view.hands):
        cards.append(CLEARED_UNSEEN)
    return list(dict.fromkeys(cards))


def _closeness(route: Route, view: View) -> tuple[int, ...]:
    position = route.position
    cards = [card for hand in position.hands for card in hand.cards]
    strangers = len(missing(cards, view.player_cards))
    same_hands = len(position.hands) == len(view.hands)
    return -strangers, same_hands, len(cards), -len(route.pending), position.stage
