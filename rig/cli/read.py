"""rig read."""

from collections.abc import Iterable
from typing import Annotated

import typer

from rig.cli.common import Json, Models, Out, console, print_json
from rig.errors import InputError
from rig.report.pictures import ReadMeter, ReadPicture, ReadRequest, UnopenedPicture, read_meters, read_pictures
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
        "ranks_only": [
            {"card": seen.card[0] + "?", "confidence": round(seen.rank_confidence, 4), "at": seen.at}
            for seen in reading.ranks_only
        ],
        "face_down": len(reading.backs),
        "chips": chips,
        "chips_unknown": uncounted,
        "pieces": [_piece_as_json(piece) for piece in picture.pieces],
    }


def _as_line(picture: ReadPicture) -> str:
    reading = picture.reading
    chips, uncounted = count_chips(picture.pieces)
    counts = [("face down", len(reading.backs)), *chips.items(), ("uncounted", uncounted)]
    parts = [" ".join(seen.card for seen in reading.cards) or "no cards named"]
    ranks = " ".join(seen.card[0] + "?" for seen in reading.ranks_only)
    if ranks:
        parts.append(f"{reading.unsure} unsure ({ranks})")
    elif reading.unsure:
        parts.append(f"{reading.unsure} unsure")
    parts += [f"{count} {what}" for what, count in counts if count]
    return f"{picture.image}: {', '.join(parts)}"


def _print_picture(picture: ReadPicture, as_json: bool) -> None:
    if as_json:
        print_json(_as_json(picture))
    else:
        console().print(_as_line(picture))
    if picture.drawing:
        console(stderr=True).print(f"drawn: {picture.drawing}")


def _print_meter(meter: ReadMeter, as_json: bool) -> None:
    reading = meter.reading
    if as_json:
        print_json({"image": meter.image, "text": reading.text or None, "confidence": reading.confidence})
    elif reading.text is None:
        console().print(f"{meter.image}: unread")
    else:
        console().print(f"{meter.image}: {reading.text or 'no amount'}")


def read(
    images: Annotated[list[str], typer.Argument(metavar="IMAGE...")],
    annotate: Annotated[
        bool, typer.Option("--annotate", help="Also draw what was seen, into the --out folder.")
    ] = False,
    meter: Annotated[bool, typer.Option("--meter", help="Each picture is the crop of one amount: read that.")] = False,
    out: Out = None,
    models: Models = None,
    as_json: Json = False,
) -> None:
    """Read the cards and chips in any picture, or an amount, with no set-up."""
    request = ReadRequest(images=images, models=models, draw=annotate or out is not None, out=out)
    if meter and request.draw:
        raise InputError("--meter draws nothing, so it takes neither --annotate nor --out")
    answers: Iterable[ReadPicture | ReadMeter | UnopenedPicture] = read_pictures(request)
    if meter:
        answers = read_meters(request)
    failed = False
    for answer in answers:
        if isinstance(answer, ReadPicture):
            _print_picture(answer, as_json)
        elif isinstance(answer, ReadMeter):
            _print_meter(answer, as_json)
        else:
            console(stderr=True).print(f"error: {answer.error}")
            if as_json:
                print_json({"image": answer.image, "error": answer.error})
            failed = True
    if failed:
        raise typer.Exit(2)
