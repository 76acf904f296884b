"""What every plot shares, and the plot of the randomness tests."""

import io
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from rig.judging.randomness import Games, Test
from rig.schema.cards import DECK

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def figure(width: float, height: float) -> "Figure":
    # Imported here: most runs draw no plot, and matplotlib is slow to load.
    from matplotlib.figure import Figure

    return Figure((width, height), dpi=110, layout="constrained")


def png(drawing: "Figure") -> bytes:
    buffer = io.BytesIO()
    drawing.savefig(buffer, format="png")
    return buffer.getvalue()


def randomness_plot(games: Games, tests: Sequence[Test], level: float) -> bytes:
    drawing = figure(11, 8.5)
    top, middle, bottom = drawing.subplots(3)
    for name in dict.fromkeys(test.name for test in tests):
        points = [
            (n, min(-math.log10(max(test.p, 1e-300)), 30)) for n, test in enumerate(tests, 1) if test.name == name
        ]
        top.scatter(*zip(*points, strict=True), s=22, label=name)
    top.axhline(-math.log10(level / len(tests)), color="#c62828", label="fails above this line")
    top.set(title=f"{len(tests)} test(s) of {len(games):,} games", xlabel="test", ylabel="-log10 p (cut at 30)")
    top.legend(fontsize=8, ncols=3)
    position = next(iter(min(tests, key=lambda test: test.p).positions), 1)
    cards = games[:, position - 1]
    middle.bar(DECK, np.bincount(cards, minlength=52), color="#5b7fa6")
    middle.axhline(len(games) / 52, color="black", linewidth=1)
    middle.set(title=f"Cards at position {position}; the line is a fair deck", ylabel="games")
    middle.tick_params(axis="x", labelsize=7, rotation=90)
    bottom.plot(range(1, len(cards[:200]) + 1), cards[:200] % 13, ".-", linewidth=0.5, color="#5b7fa6")
    bottom.set(
        title=f"Rank at position {position}, game by game", xlabel="game", yticks=range(13), yticklabels="A23456789TJQK"
    )
    return png(drawing)
