"""The player's side of a round of blackjack, one legal move at a time.

Where sound machines differ, a move has several results, and the screens decide between them.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from enum import IntEnum, auto

from rig.games.blackjack import hands
from rig.games.blackjack.hands import PLAYS, SIDE_BETS, Choices, Spot
from rig.games.blackjack.settings import Action, Rules

ANSWERS: tuple[Action, ...] = (*SIDE_BETS, "decline")


class Stage(IntEnum):
    DEALT = auto()
    INSURANCE = auto()
    """The machine waits for the player to take or refuse insurance or even money."""
    NEXT_HAND = auto()
    """The machine is about to deal to a split hand, or to turn to the next hand."""
    CARD_DUE = auto()
    """The player has asked for a card."""
    DECISION = auto()
    OVER = auto()
    """The player has no more to decide."""


@dataclass(frozen=True)
class Hand:
    cards: tuple[str, ...]
    doubled: bool = False
    finished: bool = False

    @property
    def bust(self) -> bool:
        return hands.hard_total(self.cards) > 21


@dataclass(frozen=True)
class Position:
    stage: Stage
    hands: tuple[Hand, ...]
    active: int = 0
    insured: bool = False
    even_money: bool = False
    surrendered: bool = False
    actions: tuple[Action, ...] = field(default=(), compare=False)
    drawn: tuple[str, ...] = field(default=(), compare=False)
    """The player's cards after the first two, in the order in which they came."""

    @property
    def hand(self) -> Hand:
        return self.hands[self.active]

    @property
    def waiting(self) -> bool:
        return self.stage in (Stage.INSURANCE, Stage.DECISION)

    @property
    def choices(self) -> Choices:
        doubled = frozenset(place for place, hand in enumerate(self.hands) if hand.doubled)
        return Choices(doubled, self.surrendered, self.insured, self.even_money)

    def with_hand(self, hand: Hand, stage: Stage) -> "Position":
        """With this in place of the active hand."""
        return replace(self, stage=stage, hands=(*self.hands[: self.active], hand, *self.hands[self.active + 1 :]))


NextCards = Callable[[Position], Iterable[str]]
"""The cards that the active hand may be given next."""


@dataclass(frozen=True)
class Table:
    """All that bears on the moves of one round, apart from the position."""

    rules: Rules
    bet: Decimal
    up: str
    dealer_natural: bool
    insurance_lit: bool
    """Insurance or even money was seen on offer, rightly or not."""
    marks_hands: bool
    """The screen marks the active hand, so split hands may be played in any order."""

    def spot(self, position: Position, credits: Decimal | None = None) -> Spot:
        return Spot(position.hand.cards, self.up, self.bet, len(position.hands), credits)

    def stakes(self, position: Position) -> tuple[Decimal, ...]:
        return hands.stakes(self.rules, self.bet, len(position.hands), position.choices)

    def is_legal(self, position: Position, action: Action) -> bool:
        if action in ANSWERS and position.stage is not Stage.INSURANCE:
            return False
        return position.waiting and not hands.bar(self.rules, self.spot(position), action)

    def machine_moves(self, position: Position, next_cards: NextCards) -> Iterator[Position]:
        """The positions that the rules let the machine bring about by itself."""
        if self._may_turn_up_natural(position):
            yield position.with_hand(replace(position.hand, finished=True), Stage.OVER)
        if position.stage is Stage.DEALT:
            if self.insurance_lit or hands.side_bets(self.rules, self.spot(position)):
                yield replace(position, stage=Stage.INSURANCE)
            yield from self._peek(position)
        elif position.stage is Stage.CARD_DUE:
            for card in next_cards(position):
                yield from self._give(position, card, Stage.DECISION)
        elif position.stage is Stage.NEXT_HAND:
            yield from self._next_hand(position, next_cards)

    def _may_turn_up_natural(self, position: Position) -> bool:
        """Where no rule says when the dealer looks, a natural may end a round at any time until more is staked."""
        in_play = position.stage in (Stage.DECISION, Stage.CARD_DUE)
        one_stake = len(position.hands) == 1 and not position.hand.doubled
        return self.dealer_natural and "hole_card" in self.rules.open and in_play and one_stake

    def after(self, position: Position, action: Action) -> Iterator[Position]:
        """The positions that an action of the player's leads to, whether or not it should have been on offer."""
        position = replace(position, actions=(*position.actions, action))
        if position.stage is Stage.INSURANCE:
            yield from self._answer(position, action)
        elif position.stage is Stage.DECISION and action in PLAYS:
            yield from self._play(position, action)

    def _answer(self, position: Position, action: Action) -> Iterator[Position]:
        answered = replace(position, insured=action == "insure", even_money=action == "even_money")
        for peeked in self._peek(answered):
            # To play on is to decline, and the play is then made unless a natural has ended the round.
            if action in PLAYS and peeked.stage is Stage.DECISION:
                yield from self._play(peeked, action)
            else:
                yield peeked

    def _peek(self, position: Position) -> Iterator[Position]:
        over = position.with_hand(replace(position.hand, finished=True), Stage.OVER)
        natural = hands.is_natural(position.hand.cards)
        if natural or position.even_money or self.dealer_natural:
            yield over
        if position.even_money or (natural and not self.rules.natural_may_wait):
            return
        peek = hands.peek(self.rules, self.up)
        peeks_now = peek == "peek" or (peek == "late-peek" and position.insured)
        if not (self.dealer_natural and peeks_now):
            yield replace(position, stage=Stage.DECISION)

    def _play(self, position: Position, action: Action) -> Iterator[Position]:
        hand = position.hand
        finished = replace(hand, finished=True)
        late_peek = self.rules.hole_card == "late-peek"
        first_play = len(position.hands) == 1 and len(hand.cards) == 2
        if self.dealer_natural and first_play and (late_peek or "hole_card" in self.rules.open):
            yield position.with_hand(finished, Stage.OVER)
            if late_peek:
                return
        if action == "stand":
            yield position.with_hand(finished, Stage.NEXT_HAND)
        elif action == "surrender":
            yield replace(position.with_hand(finished, Stage.OVER), surrendered=True)
        elif action == "split":
            yield from self._split(position)
        else:
            yield position.with_hand(replace(hand, doubled=action == "double"), Stage.CARD_DUE)

    def _split(self, position: Position) -> Iterator[Position]:
        """Either card may stay, and the other may be put in any place."""
        if len(position.hand.cards) != 2:
            return
        for stays, moves in dict.fromkeys((position.hand.cards, position.hand.cards[::-1])):
            kept = position.with_hand(Hand((stays,)), Stage.NEXT_HAND).hands
            for place in range(len(kept), -1, -1):
                split = (*kept[:place], Hand((moves,)), *kept[place:])
                yield replace(position, stage=Stage.NEXT_HAND, hands=split, active=0)

    def _next_hand(self, position: Position, next_cards: NextCards) -> Iterator[Position]:
        unfinished = [place for place, hand in enumerate(position.hands) if not hand.finished]
        if not unfinished:
            yield replace(position, stage=Stage.OVER, active=0)
            return
        may_be_next = unfinished[:1]
        if self.marks_hands:
            may_be_next = unfinished
        for place in may_be_next:
            if len(position.hands[place].cards) > 1:
                yield replace(position, stage=Stage.DECISION, active=place)
        # A split hand gets its second card when its turn comes, or as soon as the pair is split.
        for place in [place for place in unfinished if len(position.hands[place].cards) == 1][:1]:
            dealt_to = replace(position, active=place)
            for card in next_cards(dealt_to):
                for given in self._give(dealt_to, card, Stage.NEXT_HAND):
                    yield replace(given, active=0)

    def _give(self, position: Position, card: str, if_unfinished: Stage) -> Iterator[Position]:
        hand = replace(position.hand, cards=(*position.hand.cards, card))
        position = replace(position, drawn=(*position.drawn, card))
        must_stop = hand.bust or hand.doubled
        if must_stop or self._may_stand_by_itself(hand, split=len(position.hands) > 1):
            yield position.with_hand(replace(hand, finished=True), Stage.NEXT_HAND)
        if not must_stop:
            yield position.with_hand(hand, if_unfinished)

    def _may_stand_by_itself(self, hand: Hand, split: bool) -> bool:
        one_card = self.rules.split_aces == "one-card" or ("split_aces" in self.rules.open and len(hand.cards) == 2)
        split_ace = split and hand.cards[0][0] == "A" and one_card
        bonus = hands.bonus_for(self.rules, hand.cards, split) or hands.bonus_turns_on_suits(
            self.rules, hand.cards, split
        )
        return split_ace or hands.total(hand.cards) == 21 or bool(bonus)
