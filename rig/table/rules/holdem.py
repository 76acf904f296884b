"""One hand of heads-up no-limit hold'em, on pokerkit. Seats are 1 and 2."""

import warnings
from collections.abc import Iterable, Mapping, Sequence

from pokerkit import Automation, Hand, Mode, NoLimitTexasHoldem, StandardHighHand

from rig.table.schema.profile import SEATS, other
from rig.table.schema.record import BestHand, Move

STREETS = ("pre-flop", "flop", "turn", "river")
BOARD_SIZES = (0, 3, 4, 5)
HOLE_CARDS = 2
_NAMES = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king", "ace")
_RANK_NAMES = dict(zip("23456789TJQKA", _NAMES, strict=True))
_AUTOMATIC = (Automation.ANTE_POSTING, Automation.BET_COLLECTION, Automation.BLIND_OR_STRADDLE_POSTING)


class Illegal(ValueError):
    def __init__(self, kind: str, expected: str) -> None:
        super().__init__(f"expected {expected}")
        self.kind = kind
        self.expected = expected


def spelt(cards: Iterable[str]) -> str:
    """As pokerkit and PHH write cards."""
    return "".join(card[0] + card[1].lower() for card in cards)


def _strength(hole: Sequence[str], board: Sequence[str]) -> Hand:
    return StandardHighHand.from_game(spelt(hole), spelt(board))


def best_hand(hole: Sequence[str], board: Sequence[str]) -> BestHand:
    """
    >>> best_hand(["AS", "KD"], ["AH", "6C", "6D", "2S", "9H"])
    BestHand(name='two pair, aces and sixes, king kicker', cards=('AS', 'AH', '6D', '6C', 'KD'))
    """
    hand = _strength(hole, board)
    cards = [repr(card).upper() for card in hand.cards]
    ranks = [card[0] for card in cards]
    order = list(_RANK_NAMES)
    if set(ranks) == set("A2345"):
        order = list("A2345")
    cards.sort(key=lambda card: (ranks.count(card[0]), order.index(card[0]), card[1]), reverse=True)
    one = [_RANK_NAMES[card[0]] for card in cards]
    many = [f"{name}s".replace("sixs", "sixes") for name in one]
    label = hand.entry.label.value.lower()
    detail = {
        "one pair": f"{many[0]}, {one[2]} kicker",
        "two pair": f"{many[0]} and {many[2]}, {one[4]} kicker",
        "three of a kind": f"{many[0]}, {one[3]} kicker",
        "full house": f"{many[0]} full of {many[3]}",
        "four of a kind": f"{many[0]}, {one[4]} kicker",
        "high card": f"{one[0]}, {one[1]} kicker",
    }.get(label, f"{one[0]} high")
    return BestHand(name=f"{label}, {detail}", cards=tuple(cards))


def showdown(hole: Mapping[int, Sequence[str]], board: Sequence[str]) -> tuple[int, ...]:
    """The winning seat, or both."""
    hands = {seat: _strength(hole[seat], board) for seat in SEATS}
    return tuple(seat for seat in SEATS if not hands[seat] < hands[other(seat)])


def settled(opening: Mapping[int, int], matched: int, winners: Sequence[int]) -> dict[int, int]:
    """The stacks after a pot of twice `matched`. With two players there is no side pot, and no odd chip."""
    stacks = {seat: opening[seat] for seat in SEATS}
    if len(winners) == 1:
        stacks[winners[0]] += matched
        stacks[other(winners[0])] -= matched
    return stacks


class Betting:
    """The cards play no part in it, so pokerkit is dealt unknown ones."""

    def __init__(self, stacks: Mapping[int, int], button: int, blinds: tuple[int, int], min_bet: int = 0) -> None:
        """The least bet is the big blind, unless `min_bet` is more."""
        self.opening = dict(stacks)
        self._blinds = blinds
        self._min_bet = max(min_bet, blinds[1])
        self._seats = (other(button), button)
        # pokerkit lets nobody fold for free in a tournament; the rules do.
        self._state = NoLimitTexasHoldem.create_state(
            _AUTOMATIC, True, 0, blinds, self._min_bet, [stacks[seat] for seat in self._seats], 2, mode=Mode.CASH_GAME
        )
        self.bets = {button: min(blinds[0], stacks[button]), other(button): min(blinds[1], stacks[other(button)])}
        """On this street."""
        self.posted = dict(self.bets)
        self.staked = dict(self.bets)
        self.street = 0
        self.folded: int | None = None
        self.moves: list[Move] = []
        for _ in SEATS:
            self._state.deal_hole("????")

    def restarted(self) -> "Betting":
        """The same hand, before anyone has acted."""
        return Betting(self.opening, self._seats[1], self._blinds, self._min_bet)

    @property
    def actor(self) -> int | None:
        """None once the betting is over."""
        index = self._state.actor_index
        if index is None:
            return None
        return self._seats[index]

    @property
    def matched(self) -> int:
        """Each player's share of the pot; an uncalled excess goes back."""
        return min(self.staked.values())

    def owed(self, seat: int) -> int:
        return min(max(self.bets.values()), self.all_in(seat)) - self.bets[seat]

    def all_in(self, seat: int) -> int:
        return self.opening[seat] - self.staked[seat] + self.bets[seat]

    @property
    def least_raise(self) -> int | None:
        """None where the player to act may not raise."""
        least: int | None = self._state.min_completion_betting_or_raising_to_amount
        return least

    def act(self, seat: int, action: str, to: int = 0) -> None:
        """`action` is fold, check, call, bet, raise or all-in. Raises `Illegal`, and then nothing changes."""
        if self.actor is None:
            raise Illegal("over", "no more betting")
        if self.actor != seat:
            raise Illegal("turn", f"seat {self.actor} to act")
        if action == "all-in":
            action = "raise"
            to = self.all_in(seat)
            rival_all_in = self.staked[other(seat)] == self.opening[other(seat)]
            if rival_all_in or to <= max(self.bets.values()):
                action = "call"

        if action == "fold":
            self._fold(seat)
        elif action in ("check", "call"):
            self._check_or_call(seat, action)
        else:
            self._raise(seat, to)
        if self._state.can_burn_card("??") and not self.folded and all(self._state.stacks):
            self._next_street()

    def _put_in(self, seat: int, to: int) -> None:
        self.staked[seat] += to - self.bets[seat]
        self.bets[seat] = to

    def _fold(self, seat: int) -> None:
        with warnings.catch_warnings(action="ignore"):
            self._state.fold()
        self.folded = seat
        self.moves.append(Move(seat=seat, action="fold", street=self.street))

    def _check_or_call(self, seat: int, action: str) -> None:
        owed = self.owed(seat)
        if action == "check" and owed:
            raise Illegal("check", f"a call of {owed}, a raise or a fold")
        self._state.check_or_call()
        if owed:
            self._put_in(seat, self.bets[seat] + owed)
            self.moves.append(Move(seat=seat, action="call", to=self.bets[seat], street=self.street))
        else:
            self.moves.append(Move(seat=seat, action="check", street=self.street))

    def _raise(self, seat: int, to: int) -> None:
        least = self.least_raise
        highest = max(self.bets.values())
        if least is None:
            raise Illegal("closed", "a call or a fold, since the betting is not open to a raise")
        if to > self.all_in(seat):
            raise Illegal("stack", f"at most the player's {self.all_in(seat)} chips")
        # A bet that puts the other player all in is as large as a bet can be.
        if to < least and not highest < self.all_in(other(seat)) <= to:
            if highest:
                raise Illegal("size", f"a raise to at least {least}")
            raise Illegal("size", f"a bet of at least {least}")
        # pokerkit and hand histories know no such short bet, so they get the least one, whose excess comes back.
        self._state.complete_bet_or_raise_to(max(to, least))
        self._put_in(seat, to)
        self.moves.append(Move(seat=seat, action="raise", to=max(to, least), street=self.street))

    def _next_street(self) -> None:
        self.street += 1
        self.bets = dict.fromkeys(SEATS, 0)
        self._state.burn_card("??")
        self._state.deal_board("??" * (BOARD_SIZES[self.street] - BOARD_SIZES[self.street - 1]))
