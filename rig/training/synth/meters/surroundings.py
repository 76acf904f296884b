"""What a meter's box takes in besides its amount. Pictures are float BGR, and `ink` is the lettering's mask."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from rig.pixels import Array
from rig.training.synth.fonts import BASELINE, DIGIT_HEIGHT, Font
from rig.training.synth.meters import captions
from rig.training.synth.paint import Rng, chance, clouds, colour, fit, log_uniform, pick, rounded, weighted


@dataclass(frozen=True)
class Extent:
    """Of the lettering, in the picture's pixels."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def of(cls, ink: Array) -> "Extent":
        x, y, width, height = cv2.boundingRect((ink > 0.2).astype(np.uint8))
        if not width:
            return cls(10, 10, ink.shape[1] - 10, ink.shape[0] - 10)
        return cls(x, y, x + width, y + height)

    @property
    def height(self) -> int:
        return max(self.bottom - self.top, 1)


def add_neighbours(rng: Rng, lit: Array, families: Sequence[Sequence[Font]]) -> None:
    """A loose box takes in the edge of another line, or all of a small label."""
    rows = np.nonzero(lit.max(axis=1) > 0.3)[0]
    font = pick(rng, pick(rng, families))
    if not len(rows) or font.is_segmented:
        return
    words, _ = font.line(captions.any_label(rng))
    scale = rng.uniform(0.2, 0.5)
    words = fit(words[BASELINE - DIGIT_HEIGHT - 2 : BASELINE + 2], words.shape[1] * scale, 52 * scale)
    gap = rng.uniform(3, 9)
    top = pick(rng, [rows[0] - gap - len(words), rows[-1] + gap])
    place = np.array([[1, 0, rng.uniform(-0.3, 0.5) * lit.shape[1]], [0, 1, top]])
    np.maximum(lit, cv2.warpAffine(words, place, lit.shape[::-1]) / np.float32(255), out=lit)


def _paint_over(picture: Array, ink: Array, alpha: Array) -> None:
    picture += (ink.astype(np.float32) - picture) * alpha[..., None]


def _add_frame(rng: Rng, picture: Array, lettering: Extent) -> None:
    weight = int(rng.integers(1, 6))
    left, top, right, bottom = (weight + rng.integers(2, 16, 4)).tolist()
    # A side that is no longer than the digits would look like a 1.
    corners = (lettering.left - left, lettering.top - top - 3), (lettering.right + right, lettering.bottom + bottom + 3)
    cv2.rectangle(picture, *corners, pick(rng, [colour(rng), colour(rng, 0, 50)]).tolist(), weight)


def _add_rim(rng: Rng, picture: Array, lettering: Extent) -> None:
    """The box reaches just past the meter's window on some of its sides."""
    height, width = picture.shape[:2]
    room = np.array([lettering.top, height - lettering.bottom, lettering.left, width - lettering.right])
    top, bottom, left, right = np.clip(rng.integers(-3, 6, 4), 0, np.maximum(room - 2, 0)).tolist()
    outside = np.ones((height, width), bool)
    outside[top : height - bottom, left : width - right] = False
    picture[outside] = pick(rng, [colour(rng), colour(rng, 150), colour(rng, 0, 50)])


def _add_plate(rng: Rng, picture: Array, lettering: Extent, ink: Array) -> None:
    """The lettering's ground becomes a rounded plate, a pill or a round badge, on a ground of another colour."""
    height, width = ink.shape
    above, below = (lettering.height * log_uniform(rng, 0.08, 0.6) * rng.uniform(0.8, 1.2, 2)).astype(int) + 1
    tall = lettering.height + above + below
    radius = round(tall * pick(rng, [0.5, rng.uniform(0.1, 0.45), rng.uniform(0.1, 0.45)]))
    beside = radius // 2 + 2 + int(lettering.height * rng.uniform(0, 0.7))
    left, right = lettering.left - beside, lettering.right + beside
    if chance(rng, 0.4):
        # The box was drawn round the plate, and takes in little more than its corners.
        left, right = min(left, int(rng.integers(-3, 5))), max(right, width - int(rng.integers(-3, 5)))
    place = np.array([[1, 0, left], [0, 1, lettering.top - above]], np.float32)
    plate = cv2.warpAffine(rounded(max(right - left, 4), tall, radius), place, (width, height)) / np.float32(255)
    plate = np.maximum(plate, ink)
    _paint_over(picture, pick(rng, [colour(rng), colour(rng, 0, 110), colour(rng, 170)]), 1 - plate)
    if chance(rng, 0.5):
        side = pick(rng, [3, 3, 5, 7])
        _paint_over(picture, colour(rng), cv2.dilate(plate, np.ones((side, side), np.uint8)) - plate)


def _add_icon(rng: Rng, picture: Array, lettering: Extent) -> None:
    """A coin, a chip or a star, on either side of the amount."""
    radius = lettering.height * rng.uniform(0.3, 0.6)
    reach = radius + rng.uniform(4, 14)
    x = weighted(rng, {lettering.left - reach: 3, lettering.right + reach: 1})
    centre = np.array([x, (lettering.top + lettering.bottom) / 2])
    corners, notch = pick(rng, [(24, 1.0), (24, 1.0), (24, 1.0), (10, 0.45), (4, 1.0)])
    angles = np.arange(corners) * 2 * np.pi / corners
    outline = np.column_stack([np.sin(angles), -np.cos(angles)]) * np.resize([1, notch], corners)[:, None]
    base = colour(rng, 60)
    for ring in (1, rng.uniform(0.5, 0.85)):
        shade = pick(rng, [colour(rng, 60), base * rng.uniform(0.7, 1)])
        cv2.fillPoly(picture, [(centre + outline * radius * ring).astype(np.int32)], shade.tolist())


def _add_specks(rng: Rng, picture: Array, lettering: Extent) -> None:
    """Sparkles, confetti and dust, but never where a point or a minus could stand."""
    height, width = picture.shape[:2]
    for _ in range(int(rng.integers(1, 9))):
        x, y, radius = int(rng.integers(width)), int(rng.integers(height)), int(log_uniform(rng, 1, 5))
        along_the_line = lettering.left - lettering.height * 0.6 < x < lettering.right + radius
        if not (along_the_line and lettering.top - radius < y < lettering.bottom + 5 + radius):
            cv2.circle(picture, (x, y), radius, pick(rng, [colour(rng), colour(rng, 200)]).tolist(), -1)


def add_furniture(rng: Rng, picture: Array, ink: Array) -> None:
    """Part of the meter's frame or plate, and whatever else is drawn near it."""
    lettering = Extent.of(ink)
    housing = weighted(rng, {"none": 46, "frame": 17, "rim": 19, "plate": 18})
    if housing == "frame":
        _add_frame(rng, picture, lettering)
    elif housing == "rim":
        _add_rim(rng, picture, lettering)
    elif housing == "plate":
        _add_plate(rng, picture, lettering, ink)
    if ink.any() and chance(rng, 0.12):
        _add_icon(rng, picture, lettering)
    if chance(rng, 0.12):
        _add_specks(rng, picture, lettering)


def _clouded(rng: Rng, width: int, height: int) -> Array:
    pattern = clouds(rng, width, height, int(rng.integers(2, 12)), int(rng.integers(2, 5)))
    return np.asarray(np.clip((pattern - rng.uniform(0, 1.2)) * log_uniform(rng, 0.6, 8), 0, 1))


def _furnished(rng: Rng, width: int, height: int) -> Array:
    """A door, a person or a blind: a shape with edges, which may be striped."""
    shape = np.zeros((height, width), np.float32)
    x, y = rng.uniform(0, width), rng.uniform(0, height)
    outline = ((x, y), (height * rng.uniform(0.4, 2), height * rng.uniform(0.5, 3)), rng.normal(0, 15))
    if chance(rng, 0.5):
        cv2.ellipse(shape, outline, 1, -1)
    else:
        cv2.fillConvexPoly(shape, cv2.boxPoints(outline).astype(np.int32), 1)
    if chance(rng, 0.3):
        shape *= np.clip(0.7 + 0.25 * clouds(rng, width, height, 2, height // 3), 0, 1)
    return np.asarray(cv2.GaussianBlur(shape, (0, 0), log_uniform(rng, 0.5, 3)))


def with_reflections(rng: Rng, picture: Array) -> Array:
    """The room, in the glass. It adds light, with soft or hard edges."""
    height, width = picture.shape[:2]
    level = max(float(cv2.meanStdDev(picture)[1].max()), 8)
    for _ in range(int(rng.integers(1, 4))):
        patches = pick(rng, [_clouded, _furnished])(rng, width, height)
        tint = pick(rng, [np.ones(3), colour(rng, 0.2, 1)]) * min(level * log_uniform(rng, 0.5, 5), 90)
        picture = picture + patches[..., None] * tint.astype(np.float32) * (1 - picture / 300)
    return picture
