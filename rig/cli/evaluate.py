"""rig evaluate."""

from pathlib import Path
from typing import Annotated, Any

import typer

from rig.cli.common import Json, Models, Out, console, counting, print_json, print_table
from rig.training import scorecard

_CARD_COUNTS = ("pictures", "cards", "right", "wrong", "abstained")
_AMOUNT_COUNTS = ("amounts", "right", "wrong", "abstained")


def _print_figures(figures: dict[str, Any], counts: tuple[str, ...], share: str) -> None:
    rows: list[list[object]] = []
    for name, group in (*figures["groups"].items(), ("all", figures)):
        rows.append([name, *(group[count] for count in counts), f"{group['coverage']:.1%}"])
    print_table(["", *counts, share], rows)


def evaluate(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Pictures with labels.jsonl, or in YOLO's format.")],
    out: Out = None,
    models: Models = None,
    as_json: Json = False,
) -> None:
    """Score the reading of cards and amounts on a labelled folder."""
    figures, out = scorecard.evaluate(scorecard.Request(folder, out, models), counting)
    if as_json:
        print_json(figures | {"folder": str(out)})
        return
    if figures["pictures"]:
        _print_figures(figures, _CARD_COUNTS, "named")
    if "meters" in figures:
        _print_figures(figures["meters"], _AMOUNT_COUNTS, "read")
    console().print(f"Report: {out / 'report.html'}")
