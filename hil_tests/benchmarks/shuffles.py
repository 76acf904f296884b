"""How often `rig randomness` fails a fair shuffle, and how many games it needs to catch a flawed one."""

import sys

import numpy as np

from hil_tests import shuffles
from hil_tests.benchmarks.harness import header, row
from rig.judging.randomness import family_p, shuffle_tests

SIZES = (260, 500, 1000, 2000, 3000, 5000, 10_000, 20_000, 50_000)


def failures(shuffle, games, tries, positions=18):
    rng = np.random.default_rng(games)
    return sum(family_p(shuffle_tests(shuffle(rng, games)[:, :positions], 1)) < 0.01 for _ in range(tries))


if __name__ == "__main__":
    fair = {games: failures(shuffles.fair, games, 2000) for games in (260, 2000)}
    print(*(f"A fair shuffle, {games} games: {count} of 2000 tries fail." for games, count in fair.items()), sep="\n")
    header("Shuffle", "Games, 18 positions", "Games, 3 positions")
    for shuffle in (shuffles.naive_swap, shuffles.modulo_bias):
        row(
            shuffle.__name__,
            *(next((n for n in SIZES if failures(shuffle, n, 40, width) >= 38), "more") for width in (18, 3)),
        )
    sizes = (1001, 1005, 1010, 1020, 1050)
    row(
        "period of 1000",
        *(next(n for n in sizes if failures(shuffles.short_period, n, 40, width) >= 38) for width in (18, 3)),
    )
    sys.exit(max(fair.values()) > 30)
