"""rig evaluate."""

from pathlib import Path
from typing import Annotated

import typer

from rig.cli.common import Json, Models, Out, console, counting, print_json, print_table
from rig.files.labels import load_labelled
from rig.record.folder import claim_folder
from rig.training import scorecard
from rig.vision.indices import Recognizer

_COUNTS = ("pictures", "cards", "right", "wrong", "abstained")


def evaluate(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Pictures with labels.jsonl, or in YOLO's format.")],
    out: Out = None,
    models: Models = None,
    as_json: Json = False,
) -> None:
    """Score the card recognizer on a labelled folder."""
    pictures = load_labelled(folder)
    recognizer = Recognizer(models)
    out = claim_folder(out, "evaluate")
    with counting("pictures", pictures) as counted:
        figures = scorecard.evaluate(counted, recognizer, out)
    if as_json:
        print_json(figures | {"folder": str(out)})
        return
    rows: list[list[object]] = []
    for name, group in (*figures["groups"].items(), ("all", figures)):
        rows.append([name, *(group[count] for count in _COUNTS), f"{group['coverage']:.1%}"])
    print_table(["", *_COUNTS, "named"], rows)
    console().print(f"Report: {out / 'report.html'}")
