"""Exact expectations of every blackjack hand against one up card, by enumeration.

A hand is a count of each value, ace first. Where the dealer peeks, figures are joint with "the
dealer has no natural": the hole card can then be thought of as drawn last, so that the player's
own draws need no conditioning.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from operator import mul

import numpy as np
from numpy.typing import NDArray

from rig.games.blackjack.settings import Rules
from rig.schema.money import ratio

Floats = NDArray[np.float64]
Counts = tuple[int, ...]
BUST, NATURAL = 5, 6
"""The dealer's results are 17 to 21, then these."""
_VALUES = np.arange(1, 11)


def counts(*values: int) -> Counts:
    return tuple(values.count(value) for value in range(1, 11))


def _with(hand: Counts, value: int) -> Counts:
    return (*hand[: value - 1], hand[value - 1] + 1, *hand[value:])


def _hard(hand: Counts) -> int:
    return sum(map(mul, hand, range(1, 11)))


def _best(hand: Counts) -> int:
    hard = _hard(hand)
    if hand[0] and hard <= 11:
        return hard + 10
    return hard


def _dealer_result(hand: Counts) -> int:
    """The place of a finished hand among the dealer's results."""
    if sum(hand) == 2 and _best(hand) == 21:
        return NATURAL
    return min(_best(hand) - 17, BUST)


@dataclass(frozen=True)
class Hands:
    """Every hand that is not bust, in order of hard total."""

    place: dict[Counts, int]
    cards: NDArray[np.int64]
    hard: NDArray[np.int64]
    best: NDArray[np.int64]
    after: NDArray[np.int64]
    """Where each value leads; -1 is bust."""


@cache
def all_hands() -> Hands:
    found = {counts()}
    frontier = {counts()}
    while frontier:
        frontier = {_with(hand, v) for hand in frontier for v in range(1, min(11, 22 - _hard(hand)))}
        found |= frontier
    listed = sorted(found, key=lambda hand: (_hard(hand), hand))
    place = {hand: i for i, hand in enumerate(listed)}
    after = [[place.get(_with(hand, v), -1) for v in range(1, 11)] for hand in listed]
    cards = np.array(listed)
    return Hands(place, cards, cards @ _VALUES, np.array([_best(hand) for hand in listed]), np.array(after))


@cache
def _dealer_draws(up: int, hits_soft_17: bool) -> tuple[NDArray[np.int64], Floats]:
    """Each set of cards that the dealer can end with, and its number of orders under its result."""
    ended: Counter[Counts] = Counter()
    going = Counter({counts(up): 1})
    while going:
        drawing = going
        going = Counter()
        for hand, orders in drawing.items():
            for value in range(1, 11):
                grown = _with(hand, value)
                soft_17 = _best(grown) == 17 and _hard(grown) != 17
                if _best(grown) < 17 or (hits_soft_17 and soft_17):
                    going[grown] += orders
                else:
                    ended[grown] += orders
    results = np.zeros((len(ended), 7))
    for row, (hand, orders) in zip(results, ended.items(), strict=True):
        row[_dealer_result(hand)] = orders
    return np.array(list(ended)) - counts(up), results


def dealer_results(shoes: NDArray[np.int64], up: int, hits_soft_17: bool) -> Floats:
    """For each shoe, the chances of 17 to 21, a bust and a natural."""
    draws, results = _dealer_draws(up, hits_soft_17)
    steps = np.arange(draws.sum(axis=1).max())
    # A draw's chance is a product of falling factorials; in logarithms that is one matrix product.
    left = np.column_stack([shoes, shoes.sum(axis=1)])[:, :, None] - steps
    logs = np.where(left > 0, np.log(np.maximum(left, 1)), -50.0)
    logs[:, -1] *= -1
    taken = np.column_stack([draws, draws.sum(axis=1)])[:, :, None] > steps
    return np.asarray(np.exp(logs.reshape(len(shoes), -1) @ taken.reshape(len(draws), -1).T) @ results)


def shoe(rules: Rules, *without: int) -> NDArray[np.int64]:
    return np.asarray(np.array([4] * 9 + [16]) * rules.decks - counts(*without))


def signs(best: NDArray[np.int64]) -> NDArray[np.int64]:
    """1, 0 or -1 for each total against each of the dealer's results."""
    against = np.sign(best[:, None] - np.array([17, 18, 19, 20, 21, 0, 22]))
    return np.where(best[:, None] > 21, -1, against)


class Table:
    """The value of standing, hitting and doubling on every hand. `pair` is the other split card."""

    def __init__(self, rules: Rules, up: int, pair: int | None = None) -> None:
        hands = all_hands()
        gone = [up]
        if pair:
            gone.append(pair)
        left = shoe(rules, *gone) - hands.cards
        needed = (left >= 0).all(axis=1)
        if pair:
            needed &= hands.cards[:, pair - 1] > 0
        left = np.maximum(left, 0)
        self.draw: Floats = left / left.sum(axis=1, keepdims=True)
        self.dealer = np.zeros((len(left), 7))
        self.dealer[needed] = dealer_results(left[needed], up, rules.dealer_hits_soft_17)
        self.natural = self.dealer[:, NATURAL].copy()
        self.unpeeked = rules.peek_under(ace=up == 1) in ("no-peek", "none")
        self.plays_into_natural = self.unpeeked and rules.natural_takes == "all-stakes"
        if not self.plays_into_natural:
            self.dealer[:, NATURAL] = 0
        self.reach: Floats = self.dealer.sum(axis=1)
        """The chance that the hand is played out at all."""
        against = signs(hands.best)
        payoffs = np.where(against > 0, float(ratio(rules.win_pays)), against)
        self.stand: Floats = (self.dealer * payoffs).sum(axis=1)
        if pair and rules.split_21_is_natural:
            blackjack = hands.place[counts(1, 10)]
            self.stand[blackjack] = self.dealer[blackjack, :NATURAL].sum() * float(ratio(rules.natural_pays))
        # A bust forfeits the stake in every deal in which the hand was played.
        self._busts = self.draw * (hands.after < 0)
        completes = {1: 10, 10: 1}.get(up)
        if completes and not self.plays_into_natural:
            holes = left[:, [completes - 1]] - (completes == _VALUES)
            self._busts *= 1 - holes / (left.sum(axis=1, keepdims=True) - 1)
        self.bust: Floats = self._busts.sum(axis=1)
        self.double: Floats = 2 * self._after_a_card(self.stand, slice(None))
        self.hit: Floats = np.full(len(left), -np.inf)
        self.best = self.stand.copy()
        for hard in range(20, -1, -1):
            rows = slice(*np.searchsorted(hands.hard, [hard, hard + 1]))
            self.hit[rows] = self._after_a_card(self.best, rows)
            self.best[rows] = np.maximum(self.stand[rows], self.hit[rows])

    def _after_a_card(self, values: Floats, rows: slice) -> Floats:
        after = all_hands().after[rows]
        return np.asarray((self.draw[rows] * np.where(after < 0, 0, values[after])).sum(axis=1) - self.bust[rows])
