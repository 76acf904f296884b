"""The course of one round: its decisions, what happened between them, and its end."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise, product

from rig.audit.notes import Unjudgeable
from rig.audit.still import Seat, Still
from rig.audit.tracker import Item, Round
from rig.games.blackjack import hands
from rig.games.blackjack.hands import Choices
from rig.games.blackjack.settings import ACTIONS
from rig.schema.cards import BACK, UNREAD, has_rank
from rig.schema.journal import Glimpse, Hold, Press, Trouble


@dataclass(frozen=True)
class Move:
    """From one decision to the next, or to the end."""

    before: Still
    after: Still
    between: tuple[Item, ...]

    @property
    def presses(self) -> list[Press]:
        return [item for item in self.between if isinstance(item, Press) and item.button in ACTIONS]

    @property
    def button(self) -> str | None:
        """The one action that was pressed, though perhaps twice, if the machine missed it."""
        buttons = {button for press in self.presses for button in (press.button, press.together) if button}
        return buttons.pop() if len(buttons) == 1 else None

    @property
    def outage(self) -> str | None:
        return next((item.button for item in self.between if isinstance(item, Hold)), None)

    @property
    def splits(self) -> int:
        return len(self.after.hands) - len(self.before.hands)

    @property
    def draws(self) -> int:
        """Cards that the player asked for: those after each hand's second."""
        before, after = (
            sum(max(len(hand.cards) - 2, 0) for hand in still.hands) for still in (self.before, self.after)
        )
        return after - before

    @property
    def drawn_to(self) -> list[int]:
        pairs = zip(self.before.hands, self.after.hands, strict=False)
        return [] if self.splits else [n for n, (a, b) in enumerate(pairs) if len(b.cards) > max(len(a.cards), 2)]

    @property
    def continues(self) -> bool:
        """Whether the later table is the earlier one, with cards added."""
        before, after = (
            [[card[0] for card in hand.cards] for hand in still.hands] for still in (self.before, self.after)
        )
        up = self.before.up
        if self.splits < 0 or (up and up[0] not in [card[0] for card in self.after.dealer.cards[:2]]):
            return False
        if self.splits:
            return not Counter(rank for hand in before for rank in hand) - Counter(
                rank for hand in after for rank in hand
            )
        return all(later[: len(earlier)] == earlier for earlier, later in zip(before, after, strict=True))

    @property
    def active(self) -> list[int]:
        """The hands that the earlier screen may have been asking about."""
        seats = self.before.hands
        marked = [n for n, seat in enumerate(seats) if seat.marked]
        if len(seats) == 1 or len(marked) == 1:
            return marked or [0]
        if self.button and self.drawn_to:
            return self.drawn_to
        return [n for n, seat in enumerate(seats) if len(seat.cards) >= 2] or [0]

    @property
    def action(self) -> str | None:
        """The press, if the screen shows that the machine acted on it."""
        button = self.button
        if button in ("hit", "double"):
            return button if self.draws and not self.splits else None
        if button == "split":
            return button if self.splits else None
        if button in self.before.unlit:
            return button if self.after.phase != "decision" else None
        return button


@dataclass(frozen=True)
class Course:
    round: Round
    bet: Decimal
    moves: tuple[Move, ...]
    endings: tuple[Still, ...]
    """The finished table, each time that it was read before anything else was pressed."""
    final: Still
    glimpses: tuple[tuple[Glimpse, Move], ...]
    """Options seen lit on the way to a decision."""
    interrupted: str | None

    @property
    def hands(self) -> list[tuple[str, ...]]:
        return [hand.cards for hand in self.final.hands]

    @property
    def dealer(self) -> tuple[str, ...]:
        return self.final.dealer.faces

    @property
    def up(self) -> str:
        return next((move.before.up for move in self.moves if move.before.up), self.dealer[0])

    @property
    def first(self) -> Still:
        return self.moves[0].before if self.moves else self.final

    @property
    def corroborated(self) -> bool:
        """Every move has its one press in the journal."""
        return self.round.driven and all(move.button or not move.presses for move in self.moves)

    def pressed(self) -> Choices:
        actions = [move.action for move in self.moves]
        doubles = [
            move.after.hands[n].cards[:3] for move in self.moves if move.action == "double" for n in move.drawn_to
        ]
        doubled = set()
        for place, hand in enumerate(self.hands):
            same = [cards for cards in doubles if [card[0] for card in cards] == [card[0] for card in hand[:3]]]
            if same:
                doubles.remove(same[0])
                doubled.add(place)
        return Choices(frozenset(doubled), "surrender" in actions, "insure" in actions, "even_money" in actions)

    def possible(self) -> Iterator[Choices]:
        """All that the screens alone leave open, the plainest first."""

        def offered(option: str) -> list[bool]:
            return [False, True] if any(option not in move.before.unlit for move in self.moves) else [False]

        asked = [
            [card[0] for card in move.before.hands[n].cards]
            for move in self.moves
            for n in move.active
            if len(move.active) == 1
        ]
        three = [n for n, hand in enumerate(self.hands) if len(hand) == 3 and [card[0] for card in hand] not in asked]
        gave_up = offered("surrender") if [len(hand) for hand in self.hands] == [2] else [False]
        ace = self.up[0] == "A" or any(move.before.lit & {"insure", "even_money"} for move in self.moves)
        insured = offered("insure") if ace else [False]
        even = offered("even_money") if ace and len(self.hands) == 1 and hands.is_natural(self.hands[0]) else [False]
        for *doubles, surrendered, insurance, even_money in product(
            *(offered("double") for _ in three), gave_up, insured, even
        ):
            doubled = frozenset(n for n, doubling in zip(three, doubles, strict=True) if doubling)
            yield Choices(doubled, surrendered, insurance, even_money)


def _filled(seat: Seat, other: Seat) -> Seat:
    """A card that is faded or under glare now may have been read plainly in the same place before."""
    if seat.region != other.region or any(
        has_rank(a) and has_rank(b) and a[0] != b[0] for a, b in zip(seat.cards, other.cards, strict=False)
    ):
        return seat
    cards, confidences = list(seat.cards), list(seat.confidences)
    for n, (ours, theirs) in enumerate(zip(seat.cards, other.cards, strict=False)):
        if has_rank(theirs) and (ours == UNREAD or (ours[1] == "?" and ours != theirs)):
            cards[n], confidences[n] = theirs, other.confidences[n]
        elif has_rank(theirs) and has_rank(ours) and "?" not in theirs and ours != theirs:
            confidences[n] = 0.0
    return replace(seat, cards=tuple(cards), confidences=tuple(confidences))


def _carried(still: Still, neighbour: Still) -> Still:
    if len(still.hands) != len(neighbour.hands):
        return still
    # The hole card is not carried back to when it was face down.
    dealer = still.dealer if still.phase == "decision" and still.up else _filled(still.dealer, neighbour.dealer)
    return replace(still, dealer=dealer, hands=tuple(map(_filled, still.hands, neighbour.hands)))


def _fused(items: Sequence[Item]) -> list[Item]:
    fused = list(items)
    places = [n for n, item in enumerate(items) if isinstance(item, Still) and item.hands and item.phase != "busy"]
    for earlier, later in (*pairwise(places), *pairwise(reversed(places))):
        source, target = fused[earlier], fused[later]
        assert isinstance(source, Still) and isinstance(target, Still)
        if not any(isinstance(item, Hold) for item in items[min(earlier, later) : max(earlier, later)]):
            fused[later] = _carried(target, source)
    return fused


def moves_of(round: Round) -> tuple[list[Move], list[Item]]:
    """The moves, and the items from the first idle screen on."""
    items = _fused(round.items)
    end = next((n for n, item in enumerate(items) if isinstance(item, Still) and item.phase == "idle"), len(items))
    stops = [n for n, item in enumerate(items[: end + 1]) if isinstance(item, Still) and item.phase != "busy"]
    moves = []
    for a, b in pairwise(stops):
        before, after = items[a], items[b]
        assert isinstance(before, Still) and isinstance(after, Still)
        moves.append(Move(before, after, tuple(items[a + 1 : b])))
    return moves, items[end:]


def _endings(round: Round, rest: list[Item]) -> list[Still]:
    endings: list[Still] = []
    for item in rest:
        # After a pause, the table may be that of a round which someone else played.
        if isinstance(item, Press) or (isinstance(item, Trouble) and item.device == "operator"):
            break
        if isinstance(item, Still) and item.phase == "idle" and item.hands:
            endings.append(item)
    # Some machines clear the table before they offer the next deal.
    shown = [still for still in round.stills if still.hands]
    return endings or [still for still in shown[-1:] if still.phase == "busy" and BACK not in still.dealer.cards]


def _bet(round: Round, first: Still) -> Decimal:
    """As first shown: later the meter may count doubles and splits, or be cleared."""
    bet = first.bet or (round.before.bet if round.before and (round.driven or first.bet is not None) else None)
    if not bet:
        raise Unjudgeable("the bet meter was not read")
    return bet


def _check_presses(move: Move, dealer_natural: bool) -> None:
    if not move.button:
        if not move.presses and (move.draws or move.splits or move.after.phase == "idle"):
            raise Unjudgeable("the hand moved on with no press by the rig")
        return
    expected = (move.button in ("hit", "double"), move.button == "split")
    excused = move.button in move.before.unlit or move.outage or (dealer_natural and move.after.phase == "idle")
    overdealt = move.button == "double" and len(move.drawn_to) == 1
    if (move.draws, move.splits) != expected and not overdealt and not (excused and not move.draws and not move.splits):
        raise Unjudgeable(
            f"{move.button} was pressed, and the screen shows {move.draws} card(s) drawn and {move.splits} split(s)"
        )


def trace(round: Round) -> Course:
    moves, rest = moves_of(round)
    endings = _endings(round, rest)
    if not endings:
        raise Unjudgeable("the end of the round was not seen")
    earliest = endings[0]
    legible = [still for still in endings if all(seat.legible for seat in still.seats)]
    fullest = max(
        (len(still.dealer.faces) + sum(len(hand.cards) for hand in still.hands) for still in legible), default=0
    )
    endings = [
        s for s in legible if len(s.dealer.faces) + sum(len(hand.cards) for hand in s.hands) == fullest
    ] or endings
    final = endings[-1]
    if moves:
        moves[-1] = replace(moves[-1], after=final)
    for still in (*(move.before for move in moves), final):
        for seat in still.seats if still is final else still.hands:
            if not seat.legible:
                raise Unjudgeable(f"a card in {seat.region} was not read")
    if not final.dealer.faces or any(len(hand.faces) < 2 or BACK in hand.cards for hand in final.hands):
        raise Unjudgeable("the finished table lacks cards")
    if moves and [len(hand.cards) for hand in moves[0].before.hands] != [2]:
        raise Unjudgeable("the round was joined after its first decision")
    if not moves and [len(hand.cards) for hand in final.hands] != [2]:
        raise Unjudgeable("none of the round's decisions was seen")
    for move in moves:
        if not move.continues:
            raise Unjudgeable("the cards on one screen are not those of the screen before")
        if round.driven:
            _check_presses(move, hands.is_natural(final.dealer.faces))
    holds = [item.button for item in round.items if isinstance(item, Hold)]
    leads = [tuple(round.items[: next(n for n, item in enumerate(round.items) if isinstance(item, Still))])]
    leads += [move.between for move in moves]
    glimpses = [
        (item, move) for lead, move in zip(leads, moves, strict=False) for item in lead if isinstance(item, Glimpse)
    ]
    bet = _bet(round, moves[0].before if moves else earliest)
    return Course(round, bet, tuple(moves), tuple(endings), final, tuple(glimpses), holds[0] if holds else None)
