"""Draws on frames: where a finding is, and what the reader saw."""

import textwrap
from collections.abc import Iterable

import cv2
import numpy as np

from rig.pixels import Image
from rig.schema.regions import Layout
from rig.schema.result import Exhibit
from rig.vision import geometry
from rig.vision.picture import PictureReading
from rig.vision.pieces import Piece

RED, WHITE, INK = (50, 40, 225), (255, 255, 255), (30, 24, 20)
GREEN, AMBER, BLUE = (60, 140, 20), (0, 130, 215), (190, 100, 20)


def label(image: Image, text: str, at: tuple[int, int], ground: tuple[int, int, int], scale: float) -> None:
    (width, height), below = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, scale, 1)
    x = int(np.clip(at[0], 0, max(0, image.shape[1] - width - 6)))
    y = int(np.clip(at[1], height + 3, image.shape[0] - below))
    cv2.rectangle(image, (x, y - height - 3), (x + width + 6, y + below), ground, -1)
    cv2.putText(image, text, (x + 3, y), cv2.FONT_HERSHEY_SIMPLEX, scale, WHITE, 1, cv2.LINE_AA)


def captioned(image: Image, lines: Iterable[str]) -> Image:
    scale = image.shape[1] / 1500
    rows = [row for line in lines for row in textwrap.wrap(line, 88)]
    pitch = round(40 * scale)
    strip = np.full((pitch * len(rows) + pitch // 2, image.shape[1], 3), INK, np.uint8)
    for number, row in enumerate(rows, 1):
        cv2.putText(strip, row, (pitch // 2, pitch * number), cv2.FONT_HERSHEY_SIMPLEX, scale, WHITE, 1, cv2.LINE_AA)
    return np.vstack([image, strip])


def outlined(frame: Image, exhibit: Exhibit, profile: Layout) -> Image:
    image, boxes = frame.copy(), dict(profile.boxes())
    to_frame = np.linalg.inv(geometry.homography(np.array(exhibit.corners), profile.screen.size))
    weight = max(2, frame.shape[1] // 400)
    for x, y, width, height in (boxes[name] for name in exhibit.regions if name in boxes):
        box = geometry.whole(width + 14, height + 14) + np.array([x - 7, y - 7])
        outline = cv2.perspectiveTransform(box[None], to_frame).round().astype(np.int32)
        cv2.polylines(image, list(outline), True, WHITE, weight + 2, cv2.LINE_AA)
        cv2.polylines(image, list(outline), True, RED, weight, cv2.LINE_AA)
    return image


def sightings(picture: Image, reading: PictureReading, pieces: Iterable[Piece] = ()) -> Image:
    """Green for a card that was named, amber for one that was not, blue for a back."""
    zoom = 1400 / max(picture.shape[:2])
    image = cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)
    for sighting in reading.sightings:
        named = sighting in reading.cards
        colour, text = (GREEN, sighting.card) if named else (AMBER, f"{sighting.card}? {sighting.confidence:.2f}")
        first = (sighting.corners[0].at * zoom).astype(int)
        for index in sighting.corners:
            centre = (index.at * zoom).astype(int).tolist()
            cv2.circle(image, centre, round(index.span * zoom), colour, 2, cv2.LINE_AA)
            cv2.line(image, first.tolist(), centre, colour, 1, cv2.LINE_AA)
        x, y = first - sighting.corners[0].down * (sighting.corners[0].span * zoom + 14)
        label(image, text, (int(x) - 12, int(y) + 6), colour, 0.55)
    for piece in pieces:
        x, y, radius = (piece.circle * zoom).round().astype(int).tolist()
        colour = AMBER if piece.kind == "stack" else GREEN
        cv2.circle(image, (x, y), radius, colour, 2, cv2.LINE_AA)
        label(image, piece.colour if piece.kind == "chip" else piece.kind, (x - radius, y - radius), colour, 0.45)
    for text, colour, places in (("?", AMBER, reading.blanks), ("back", BLUE, reading.backs)):
        for x, y in places:
            label(image, text, (round(x * zoom), round(y * zoom)), colour, 0.7)
    return image
