"""rig read and evaluate."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import cv2
import typer

from rig.cli.common import Json, Models, Out, console, print_json, print_table, progress_bar
from rig.errors import InputError
from rig.files.labels import Labelled, load_labelled
from rig.files.pictures import read_picture
from rig.record.folder import claim_folder
from rig.report import annotate as annotating
from rig.training import scorecard
from rig.vision.indices import Recognizer
from rig.vision.picture import read_cards
from rig.vision.pieces import Piece, PieceFinder, count_chips


def _described(piece: Piece) -> dict[str, object]:
    facts: dict[str, dict[str, object]] = {
        "chip": {"colour": piece.colour, "sample": piece.sample},
        "cube": {"face": piece.face},
    }
    x, y, radius = piece.circle.round().astype(int).tolist()
    return {"kind": piece.kind, "at": [x, y], "diameter": 2 * radius, **facts.get(piece.kind, {})}


def read(
    images: Annotated[list[str], typer.Argument(metavar="IMAGE...")],
    annotate: Annotated[
        bool, typer.Option("--annotate", help="Also draw what was seen, into the --out folder.")
    ] = False,
    out: Out = None,
    models: Models = None,
    as_json: Json = False,
) -> None:
    """Read the cards and chips in any picture, with no set-up."""
    recognizer, finder = Recognizer(models), PieceFinder(models)
    folder = claim_folder(out, "read") if annotate or out else None
    failed = False
    for number, name in enumerate(images, 1):
        try:
            image = read_picture(Path(name))
        except InputError as error:
            console(stderr=True).print(f"error: {error}")
            if as_json:
                print_json({"image": name, "error": str(error)})
            failed = True
            continue
        reading = read_cards(image, recognizer)
        pieces = finder.anywhere(image)
        chips, uncounted = count_chips(pieces)
        if as_json:
            cards = [
                {"card": seen.card, "confidence": round(seen.confidence, 4), "at": seen.at} for seen in reading.cards
            ]
            print_json(
                {
                    "image": name,
                    "cards": cards,
                    "unsure": reading.unsure,
                    "face_down": len(reading.backs),
                    "chips": chips,
                    "chips_unknown": uncounted,
                    "pieces": [_described(piece) for piece in pieces],
                }
            )
        else:
            others = [
                f"{count} {what}"
                for count, what in (
                    (reading.unsure, "unsure"),
                    (len(reading.backs), "face down"),
                    *((count, colour) for colour, count in chips.items()),
                    (uncounted, "uncounted"),
                )
                if count
            ]
            console().print(
                f"{name}: " + ", ".join([" ".join(seen.card for seen in reading.cards) or "no cards named", *others])
            )
        if folder:
            path = folder / f"{Path(name).stem}.jpg"
            path = path.with_stem(f"{path.stem}-{number}") if path.exists() else path
            path.write_bytes(cv2.imencode(".jpg", annotating.sightings(image, reading, pieces))[1].tobytes())
            console(stderr=True).print(f"drawn: {path}")
    raise typer.Exit(2 if failed else 0)


def evaluate(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Pictures with labels.jsonl, or in YOLO's format.")],
    out: Out = None,
    models: Models = None,
    as_json: Json = False,
) -> None:
    """Score the card recognizer on a labelled folder."""
    pictures, recognizer = load_labelled(folder), Recognizer(models)
    out = claim_folder(out, "evaluate")
    with progress_bar("pictures", len(pictures)) as advance:

        def counted() -> Iterator[Labelled]:
            for done, labelled in enumerate(pictures, 1):
                yield labelled
                advance(done, "")

        figures = scorecard.evaluate(counted(), recognizer, out)
    if as_json:
        return print_json(figures | {"folder": str(out)})
    columns = ["pictures", "cards", "right", "wrong", "abstained"]
    rows = [*figures["groups"].items(), ("all", figures)]
    print_table(
        ["", *columns, "named"], [[name, *(row[c] for c in columns), f"{row['coverage']:.1%}"] for name, row in rows]
    )
    console().print(f"Report: {out / 'report.html'}")
