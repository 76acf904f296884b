"""What every plot shares, and the plot of the randomness tests."""

import io
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from rig.judging.randomness import Games, Test
from rig.schema.cards import DECK, RANKS

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

SMALLEST_P = 1e-30
GAMES_TRACED = 200


def figure(width: float, height: float) -> "Figure":
    # Imported here: most runs draw no plot, and matplotlib is slow to load.
    from matplotlib.figure import Figure

    return Figure((width, height), dpi=110, layout="constrained")


def png(drawing: "Figure") -> bytes:
    buffer = io.BytesIO()
    drawing.savefig(buffer, format="png")
    return buffer.getvalue()


def _plot_p_values(axes: "Axes", tests: Sequence[Test], games: int, level: float) -> None:
    for name in dict.fromkeys(test.name for test in tests):
        numbers = [number for number, test in enumerate(tests, 1) if test.name == name]
        heights = [-math.log10(max(test.p, SMALLEST_P)) for test in tests if test.name == name]
        axes.scatter(numbers, heights, s=22, label=name)
    axes.axhline(-math.log10(level / len(tests)), color="#c62828", label="fails above this line")
    axes.set(title=f"{len(tests)} test(s) of {games:,} games", xlabel="test", ylabel="-log10 p (cut at 30)")
    axes.legend(fontsize=8, ncols=3)


def _plot_counts(axes: "Axes", cards: Games, position: int) -> None:
    axes.bar(DECK, np.bincount(cards, minlength=len(DECK)), color="#5b7fa6")
    axes.axhline(len(cards) / len(DECK), color="black", linewidth=1)
    axes.set(title=f"Cards at position {position}; the line is a fair deck", ylabel="games")
    axes.tick_params(axis="x", labelsize=7, rotation=90)


def _plot_ranks(axes: "Axes", cards: Games, position: int) -> None:
    ranks = cards[:GAMES_TRACED] % len(RANKS)
    axes.plot(range(1, len(ranks) + 1), ranks, ".-", linewidth=0.5, color="#5b7fa6")
    title = f"Rank at position {position}, game by game"
    axes.set(title=title, xlabel="game", yticks=range(len(RANKS)), yticklabels=RANKS)


def randomness_plot(games: Games, tests: Sequence[Test], level: float) -> bytes:
    """Returns a PNG of every test's p-value, and of the cards at the position that tested worst."""
    worst = min(tests, key=lambda test: test.p)
    position = 1
    if worst.positions:
        position = worst.positions[0]
    cards = games[:, position - 1]

    drawing = figure(11, 8.5)
    top, middle, bottom = drawing.subplots(3)
    _plot_p_values(top, tests, len(games), level)
    _plot_counts(middle, cards, position)
    _plot_ranks(bottom, cards, position)
    return png(drawing)
