"""The emulated dealer's own idea of which hand wins."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

_SHAPES = {(1, 1, 1, 1, 1): 0, (2, 1, 1, 1): 1, (2, 2, 1): 2, (3, 1, 1): 3, (3, 2): 6, (4, 1): 7, (5,): 7}
"""The kind of hand that each pattern of equal ranks makes. A higher kind wins."""
_STRAIGHT = 4
_FLUSH = 5
_STRAIGHT_FLUSH = 8
_ACE_TO_FIVE = [12, 3, 2, 1, 0]
_ACE_COUNTED_LOW = [3, 2, 1, 0, -1]


def _five(cards: Sequence[str]) -> tuple[int, ...]:
    counts = Counter("23456789TJQKA".index(card[0]) for card in cards)
    ranks = sorted(counts, key=lambda rank: (counts[rank], rank), reverse=True)
    if ranks == _ACE_TO_FIVE:
        ranks = _ACE_COUNTED_LOW
    straight = len(ranks) == 5 and ranks[0] - ranks[4] == 4
    flush = len({card[1] for card in cards}) == 1

    kinds = [_SHAPES[tuple(sorted(counts.values(), reverse=True))]]
    if straight:
        kinds.append(_STRAIGHT)
    if flush:
        kinds.append(_FLUSH)
    if straight and flush:
        kinds.append(_STRAIGHT_FLUSH)
    return (max(kinds), *ranks)


def strength(cards: Sequence[str]) -> tuple[int, ...]:
    """The kind of the best five cards, then their ranks in the order in which they count."""
    return max(map(_five, combinations(cards, 5)))
