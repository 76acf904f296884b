"""One hand of heads-up no-limit hold'em, on pokerkit. Seats are 1 and 2."""

import warnings
from collections.abc import Iterable, Mapping, Sequence

from pokerkit import Automation, Hand, Mode, NoLimitTexasHoldem, StandardHighHand

from rig.table.schema.profile import SEATS, other
from rig.table.schema.record import BestHand, Move

STREETS = ("pre-flop", "flop", "turn", "river")
BOARD_SIZES = (0, 3, 4, 5)
_NAMES = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king", "ace")
_RANK_NAMES = dict(zip("23456789TJQKA", _NAMES, strict=True))
_AUTOMATIC = (Automation.ANTE_POSTING, Automation.BET_COLLECTION, Automation.BLIND_OR_STRADDLE_POSTING)


class Illegal(ValueError):
    def __init__(self, kind: str, expected: str) -> None:
        super().__init__(f"expected {expected}")
        self.kind, self.expected = kind, expected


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
    order = list(_RANK_NAMES) if set(ranks) != set("A2345") else list("A2345")
    cards.sort(key=lambda card: (ranks.count(card[0]), order.index(card[0]), card[1]), reverse=True)
    one = [_RANK_NAMES[card[0]] for card in cards]
    many = [name + ("es" if name == "six" else "s") for name in one]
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
    return {seat: opening[seat] + matched * ((seat in winners) - (other(seat) in winners)) for seat in SEATS}


class Betting:
    """The cards play no part in it, so pokerkit is dealt unknown ones."""

    def __init__(self, stacks: Mapping[int, int], button: int, blinds: tuple[int, int]) -> None:
        self.opening, self._seats = dict(stacks), (other(button), button)
        # pokerkit lets nobody fold for free in a tournament; the rules do.
        self._state = NoLimitTexasHoldem.create_state(
            _AUTOMATIC, True, 0, blinds, blinds[1], [stacks[seat] for seat in self._seats], 2, mode=Mode.CASH_GAME
        )
        self.bets = {button: min(blinds[0], stacks[button]), other(button): min(blinds[1], stacks[other(button)])}
        """On this street."""
        self.staked = dict(self.bets)
        self.street = 0
        self.folded: int | None = None
        self.moves: list[Move] = []
        for _ in SEATS:
            self._state.deal_hole("????")

    @property
    def actor(self) -> int | None:
        """None once the betting is over."""
        index = self._state.actor_index
        return None if index is None else self._seats[index]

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
        """`action` is fold, check, call, bet, raise or all-in. Nothing changes if it is `Illegal`."""
        if self.actor != seat:
            raise Illegal("turn", f"seat {self.actor} to act") if self.actor else Illegal("over", "no more betting")
        if action == "all-in":
            to = self.all_in(seat)
            covered = to <= max(self.bets.values()) or self.staked[other(seat)] == self.opening[other(seat)]
            action = "call" if covered else "raise"
        if action == "fold":
            with warnings.catch_warnings(action="ignore"):
                self._state.fold()
            self.folded, to = seat, self.bets[seat]
        elif action in ("check", "call"):
            if action == "check" and self.owed(seat):
                raise Illegal("check", f"a call of {self.owed(seat)}, a raise or a fold")
            action, to = "call" if self.owed(seat) else "check", self.bets[seat] + self.owed(seat)
            self._state.check_or_call()
        else:
            action, legal = "raise", self._raise(seat, to)
        self.staked[seat] += to - self.bets[seat]
        self.bets[seat] = to
        self.moves.append(
            Move(
                seat=seat, action=action, to=legal if action == "raise" else to * (action == "call"), street=self.street
            )
        )
        if self._state.can_burn_card("??") and not self.folded and all(self._state.stacks):
            self.street, self.bets = self.street + 1, dict.fromkeys(SEATS, 0)
            self._state.burn_card("??")
            self._state.deal_board("??" * (BOARD_SIZES[self.street] - BOARD_SIZES[self.street - 1]))

    def _raise(self, seat: int, to: int) -> int:
        least = self.least_raise
        if least is None:
            raise Illegal("closed", "a call or a fold, since the betting is not open to a raise")
        if to > self.all_in(seat):
            raise Illegal("stack", f"at most the player's {self.all_in(seat)} chips")
        # A bet that puts the other player all in is as large as a bet can be.
        if to < least and not max(self.bets.values()) < self.all_in(other(seat)) <= to:
            raise Illegal("size", f"a {'raise to' if any(self.bets.values()) else 'bet of'} at least {least}")
        self._state.complete_bet_or_raise_to(max(to, least))
        return max(to, least)
