"""The page that compares runs."""

import math
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from rig.judging.compare import Comparison
from rig.report.pages import TEMPLATES
from rig.report.plots import figure, png

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LABELS_SHOWN = 14
LABEL_LENGTH = 24


def _plot_series(axes: "Axes", title: str, colour: str, values: Sequence[float | None], scale: int = 1) -> None:
    """A run with no value leaves a gap in the line."""
    points = [math.nan] * len(values)
    for place, value in enumerate(values):
        if value is not None:
            points[place] = value * scale
    axes.plot(points, "o-", color=colour, markersize=4, clip_on=False)
    axes.set_ylabel(title)
    axes.grid(axis="y", color="#dde2e8")
    axes.spines[["top", "right"]].set_visible(False)


def trend_plot(comparison: Comparison) -> bytes:
    trend = comparison.trend
    drawing = figure(10, 5.6)
    passed, inconclusive, response = drawing.subplots(3, sharex=True)
    _plot_series(passed, "passed, %", "#17703a", [run.pass_rate for run in trend], scale=100)
    _plot_series(inconclusive, "inconclusive, %", "#8a5a00", [run.inconclusive_rate for run in trend], scale=100)
    _plot_series(response, "response, s", "#1558b0", [run.response for run in trend])
    passed.set_ylim(top=100)
    inconclusive.set_ylim(bottom=0)
    response.set_ylim(bottom=0)

    # Counted back from the last run, which is always labelled.
    places = range(len(trend) - 1, -1, -math.ceil(len(trend) / LABELS_SHOWN))
    labels = [trend[place].run[-LABEL_LENGTH:] for place in places]
    response.set_xticks(places, labels, rotation=25, ha="right", parse_math=False)
    return png(drawing)


def write_comparison(folder: Path, comparison: Comparison) -> None:
    """Writes the page, its plot and `comparison.json`."""

    def link(path: str) -> str:
        with suppress(ValueError):  # on Windows, another drive has no relative path
            return quote(Path(os.path.relpath(path, folder)).as_posix())
        return Path(path).absolute().as_uri()

    (folder / "comparison.json").write_text(comparison.model_dump_json(indent=1), "utf-8")
    (folder / "trend.png").write_bytes(trend_plot(comparison))
    page = TEMPLATES.get_template("comparison.html").render(comparison=comparison, link=link)
    (folder / "report.html").write_text(page, "utf-8")
