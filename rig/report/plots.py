"""Plots of the randomness tests and of a strategy chart."""

import io
import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from rig.games.blackjack.settings import Action
from rig.judging.randomness import Games, Test
from rig.schema.cards import DECK

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LETTERS = {"hit": "H", "stand": "S", "double": "D", "split": "P", "surrender": "R"}
_FILLS = {"hit": "#f4f4f0", "stand": "#f6d365", "double": "#8fd19e", "split": "#8ec5f2", "surrender": "#f2a3a3"}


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


def strategy_plot(chart: Mapping[str, Mapping[int, Action]], title: str) -> bytes:
    drawing = figure(6, 10)
    axes = drawing.subplots()
    ups = list(next(iter(chart.values())))
    table = axes.table(
        [[LETTERS[plays[up]] for up in ups] for plays in chart.values()],
        [[_FILLS[plays[up]] for up in ups] for plays in chart.values()],
        cellLoc="center",
        rowLabels=list(chart),
        colLabels=["A" if up == 1 else str(up) for up in ups],
        loc="center",
    )
    table.set_fontsize(10)
    table.scale(1, 1.15)
    axes.set_title(
        f"{title}\n" + "   ".join(f"{letter} {name}" for name, letter in LETTERS.items()), fontsize=10, parse_math=False
    )
    axes.set_axis_off()
    return png(drawing)
