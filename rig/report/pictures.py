"""Reads the cards and chips in loose pictures, and draws what was seen; or reads crops of amounts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2

from rig.errors import InputError
from rig.files.pictures import read_picture
from rig.record.folder import claim_folder
from rig.report.annotate import sightings
from rig.schema.reading import TextReading
from rig.vision.indices import Recognizer
from rig.vision.meters import MeterReader
from rig.vision.picture import PictureReading, read_cards
from rig.vision.pieces import Piece, PieceFinder


@dataclass(frozen=True, kw_only=True)
class ReadRequest:
    images: Sequence[str]
    models: Path | None
    draw: bool
    out: Path | None


@dataclass(frozen=True)
class ReadPicture:
    image: str
    reading: PictureReading
    pieces: list[Piece]
    drawing: Path | None


@dataclass(frozen=True)
class UnopenedPicture:
    image: str
    error: str


@dataclass(frozen=True)
class ReadMeter:
    image: str
    reading: TextReading


def read_meters(request: ReadRequest) -> Iterator[ReadMeter | UnopenedPicture]:
    """Yields the amount in each image, in order. Raises InputError if the models cannot be used."""
    reader = MeterReader(request.models)
    for name in request.images:
        try:
            field = read_picture(Path(name))
        except InputError as error:
            yield UnopenedPicture(name, str(error))
        else:
            yield ReadMeter(name, reader.read(field))


def read_pictures(request: ReadRequest) -> Iterator[ReadPicture | UnopenedPicture]:
    """Yields one answer for each image, in order. Raises InputError if the models or the folder cannot be used."""
    recognizer = Recognizer(request.models)
    finder = PieceFinder(request.models)
    folder = None
    if request.draw:
        folder = claim_folder(request.out, "read")
    for number, name in enumerate(request.images, 1):
        try:
            image = read_picture(Path(name))
        except InputError as error:
            yield UnopenedPicture(name, str(error))
            continue
        reading = read_cards(image, recognizer)
        pieces = finder.anywhere(image)
        drawing = None
        if folder:
            drawing = folder / f"{Path(name).stem}.jpg"
            if drawing.exists():
                drawing = drawing.with_stem(f"{drawing.stem}-{number}")
            drawing.write_bytes(cv2.imencode(".jpg", sightings(image, reading, pieces))[1].tobytes())
        yield ReadPicture(name, reading, pieces, drawing)
