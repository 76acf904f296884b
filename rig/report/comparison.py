"""The page that compares runs."""

import math
import os
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from rig.judging.compare import Comparison
from rig.report.pages import TEMPLATES
from rig.report.plots import figure, png

LABELS_SHOWN = 14


def trend_plot(comparison: Comparison) -> bytes:
    drawing, trend = figure(10, 5.6), comparison.trend
    series = (
        ("passed, %", 100, "#17703a", [run.pass_rate for run in trend]),
        ("inconclusive, %", 100, "#8a5a00", [run.inconclusive_rate for run in trend]),
        ("response, s", 1, "#1558b0", [run.response for run in trend]),
    )
    for axes, (title, scale, colour, values) in zip(drawing.subplots(3, sharex=True), series, strict=True):
        points = [math.nan if value is None else value * scale for value in values]
        axes.plot(points, "o-", color=colour, markersize=4, clip_on=False)
        axes.set_ylabel(title)
        axes.set_ylim(**({"top": 100} if title.startswith("passed") else {"bottom": 0}))
        axes.grid(axis="y", color="#dde2e8")
        axes.spines[["top", "right"]].set_visible(False)
    places = range(len(trend) - 1, -1, -math.ceil(len(trend) / LABELS_SHOWN))
    axes.set_xticks(places, [trend[n].run[-24:] for n in places], rotation=25, ha="right", parse_math=False)
    return png(drawing)


def write_comparison(folder: Path, comparison: Comparison) -> None:
    def link(path: str) -> str:
        with suppress(ValueError):  # on Windows, another drive has no relative path
            return quote(Path(os.path.relpath(path, folder)).as_posix())
        return Path(path).absolute().as_uri()

    (folder / "comparison.json").write_text(comparison.model_dump_json(indent=1), "utf-8")
    (folder / "trend.png").write_bytes(trend_plot(comparison))
    page = TEMPLATES.get_template("comparison.html").render(comparison=comparison, link=link)
    (folder / "report.html").write_text(page, "utf-8")
