"""A strategy chart as a picture."""

from collections.abc import Mapping

from rig.games.blackjack.settings import Action
from rig.report.plots import figure, png

LETTERS = {"hit": "H", "stand": "S", "double": "D", "split": "P", "surrender": "R"}
_FILLS = {"hit": "#f4f4f0", "stand": "#f6d365", "double": "#8fd19e", "split": "#8ec5f2", "surrender": "#f2a3a3"}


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
