"""The four tests of ARSD 48:02:08:02, and two more that need few games.

Games are rows and card positions are columns; a card is its place in `DECK`.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy import special

Games = NDArray[np.int64]
CONFIDENCE = 0.99
FEWEST_GAMES = 260
"""Five of each card are then expected in each position, as chi-squared needs."""
FEWEST_FOR_DEPENDENCE = 30


@dataclass(frozen=True)
class Test:
    name: str
    positions: tuple[int, ...]
    """Counted from 1."""
    statistic: float
    p: float

    def __str__(self) -> str:
        if not self.positions:
            return self.name
        positions = " and ".join(map(str, self.positions))
        return f"{self.name} at position {positions}"


def _normal(name: str, positions: tuple[int, ...], z: float) -> Test:
    return Test(name, positions, float(z), math.erfc(abs(z) / math.sqrt(2)))


def _ordinals(games: Games) -> NDArray[np.float64]:
    """By rank, then suit, scaled to the mean and spread of a fair deck."""
    return np.asarray((games % 13 * 4 + games // 13 - 25.5) / math.sqrt((52**2 - 1) / 12))


def regulation_tests(games: Games, decks: int) -> Iterator[Test]:
    count, positions = games.shape
    values = _ordinals(games)
    for place in range(positions):
        chi_squared = float(((np.bincount(games[:, place], minlength=52) - count / 52) ** 2).sum() / (count / 52))
        yield Test("chi-squared", (place + 1,), chi_squared, float(special.chdtrc(51, chi_squared)))
        # Half the deck is high, so in a fair deal each game changes side with even chances.
        changes = np.count_nonzero(np.diff(values[:, place] > 0))
        yield _normal("runs", (place + 1,), (2 * changes - (count - 1)) / math.sqrt(count - 1))
        yield _normal(
            "serial correlation", (place + 1,), float(values[1:, place] @ values[:-1, place]) / math.sqrt(count - 1)
        )
    # Cards dealt without replacement correlate at -1/51; a null of zero would fail a fair deck.
    others = 52 * decks - 1
    fourth = float((_ordinals(np.arange(52)) ** 4).mean())
    variance = (others + 1 - fourth) / others - 1 / others**2
    products = values.T @ values / count
    for a, b in combinations(range(positions), 2):
        yield _normal("correlation", (a + 1, b + 1), (products[a, b] + 1 / others) * math.sqrt(count / variance))


def repeats(games: Games, decks: int) -> Test:
    """Games that open as an earlier one did, against the birthday expectation: a short period."""
    width = min(games.shape[1], 8)
    repeated = len(games) - len(np.unique(games[:, :width], axis=0))
    if decks == 1:
        openings = math.perm(52, width)
    else:
        openings = 52**width
    expected = len(games) * (len(games) - 1) / 2 / openings
    p = 1.0
    if repeated:
        p = float(special.pdtrc(repeated - 1, expected))
    return Test("repeated deals", (), repeated, p)


def dependence(games: Games, name: str, amounts: Sequence[float]) -> Iterator[Test]:
    """Whether the value of a card goes with something that it must not, such as the bet."""
    order = np.unique(amounts, return_inverse=True)[1].astype(float)
    points = np.where(games % 13 == 0, 11, np.minimum(games % 13 + 1, 10))
    for place in range(games.shape[1]):
        if len(games) >= FEWEST_FOR_DEPENDENCE and order.std() and points[:, place].std():
            z = np.corrcoef(order, points[:, place])[0, 1] * math.sqrt(len(games) - 1)
            yield _normal(f"dependence on the {name}", (place + 1,), z)


def shuffle_tests(games: Games, decks: int) -> list[Test]:
    """As many of the tests as there are games for."""
    if len(games) < 2:
        return []
    tests: list[Test] = []
    if len(games) >= FEWEST_GAMES:
        tests += regulation_tests(games, decks)
    tests.append(repeats(games, decks))
    return tests


def family_p(tests: Sequence[Test]) -> float:
    """Bonferroni: at most this chance that a fair machine does as badly on any of the tests."""
    return min(1.0, min((test.p for test in tests), default=1.0) * max(len(tests), 1))
