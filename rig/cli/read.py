"""rig read."""

from typing import Annotated

import typer

from rig.cli.common import Json, Models, Out, console, print_json
from rig.report.pictures import ReadPicture, ReadRequest, UnopenedPicture, read_pictures
from rig.vision.pieces import Piece, count_chips


def _piece_as_json(piece: Piece) -> dict[str, object]:
    x, y, radius = piece.circle.round().astype(int).tolist()
    facts: dict[str, object] = {"kind": piece.kind, "at": [x, y], "diameter": 2 * radius}
    if piece.kind == "chip":
        facts["colour"] = piece.colour
        facts["sample"] = piece.sample
    elif piece.kind == "cube":
        facts["face"] = piece.face
    return facts


def _as_json(picture: ReadPicture) -> dict[str, object]:
    reading = picture.reading
    chips, uncounted = count_chips(picture.pieces)
    return {
        "image": picture.image,
        "cards": [
            {"card": seen.card, "confidence": round(seen.confidence, 4), "at": seen.at} for seen in reading.cards
        ],
        "unsure": reading.unsure,
        "face_down": len(reading.backs),
        "chips": chips,
        "chips_unknown": uncounted,
        "pieces": [_piece_as_json(piece) for piece in picture.pieces],
    }


def _as_line(picture: ReadPicture) -> str:
    reading = picture.reading
    chips, uncounted = count_chips(picture.pieces)
    counts = [("unsure", reading.unsure), ("face down", len(reading.backs)), *chips.items(), ("uncounted", uncounted)]
    parts = [" ".join(seen.card for seen in reading.cards) or "no cards named"]
    parts += [f"{count} {what}" for what, count in counts if count]
    return f"{picture.image}: {', '.join(parts)}"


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
    request = ReadRequest(images=images, models=models, draw=annotate or out is not None, out=out)
    failed = False
    for picture in read_pictures(request):
        if isinstance(picture, UnopenedPicture):
            console(stderr=True).print(f"error: {picture.error}")
            if as_json:
                print_json({"image": picture.image, "error": picture.error})
            failed = True
            continue
        if as_json:
            print_json(_as_json(picture))
        else:
            console().print(_as_line(picture))
        if picture.drawing:
            console(stderr=True).print(f"drawn: {picture.drawing}")
    if failed:
        raise typer.Exit(2)
