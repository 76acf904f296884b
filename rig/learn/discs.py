"""Finds chips by their shape, where their amounts cannot be read."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from rig.cabinet.buttons import CHIP
from rig.learn import boxes
from rig.learn.captions import Caption
from rig.learn.targets import Target
from rig.pixels import Image
from rig.schema.regions import overlap
from rig.vision.lamps import crop

_CHIP_RADII = (0.018, 0.07)
"""As shares of the screen's shorter side."""
_LEAST_CHIPS, _RIM_SHARE = 3, 0.85
_OTHER_COLOUR = 30
"""In grey levels."""


def _has_a_rim(screen: Image, disc: Sequence[float]) -> bool:
    """Whether it differs from the table all round, as the rounded end of a button does not."""
    x, y, radius = disc
    turns = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    rings = []
    for reach in (0.6, 0.85, 1.25):
        rows = np.clip(y + reach * radius * np.sin(turns), 0, screen.shape[0] - 1).astype(int)
        columns = np.clip(x + reach * radius * np.cos(turns), 0, screen.shape[1] - 1).astype(int)
        rings.append(screen[rows, columns].astype(int))
    *inside, outside = rings
    return bool((np.abs(np.array(inside) - outside).max(axis=(0, 2)) > _OTHER_COLOUR).mean() > _RIM_SHARE)


def _look_like_chips(row: Sequence[Sequence[float]], screen: Image, captions: Sequence[Caption]) -> bool:
    """Chips differ in colour and bear no words, unlike a row of round buttons."""
    squares = [boxes.between(x - 0.7 * r, y - 0.7 * r, x + 0.7 * r, y + 0.7 * r) for x, y, r in row]
    if any(caption.is_wordy and overlap(square, caption.box) for caption in captions for square in squares):
        return False
    colours = [crop(screen, boxes.clipped(square, screen.shape[1::-1])).mean(axis=(0, 1)) for square in squares]
    return bool(np.ptp(colours, axis=0).max() > _OTHER_COLOUR)


def discs(screen: Image, captions: Sequence[Caption]) -> list[Target]:
    """Returns the first of a row or a column of chips whose amounts could not be read."""
    least, most = (round(share * min(screen.shape[:2])) for share in _CHIP_RADII)
    rimmed: list[list[float]] = []
    # A red chip on green felt is no lighter or darker, so each colour is searched by itself.
    for plane in cv2.split(screen):
        circles = cv2.HoughCircles(
            plane, cv2.HOUGH_GRADIENT_ALT, 1.5, 2 * least, param1=150, param2=0.7, minRadius=least, maxRadius=most
        )
        if circles is not None:
            rimmed += [disc for disc in circles[0].tolist() if _has_a_rim(screen, disc)]

    # A chip's inlay is a disc too.
    found: list[list[float]] = []
    for disc in sorted(rimmed, key=lambda disc: -disc[2]):
        if all(math.dist(disc[:2], one[:2]) > least for one in found):
            found.append(disc)

    def are_neighbours(one: Sequence[float], other: Sequence[float]) -> bool:
        apart = sorted(np.abs(np.subtract(one[:2], other[:2])))
        return bool(abs(one[2] - other[2]) < 0.35 * one[2] and apart[0] < one[2] and apart[1] < 5 * one[2])

    rows = [row for row in boxes.clusters(found, are_neighbours) if len(row) >= _LEAST_CHIPS]
    rows = [row for row in rows if _look_like_chips(row, screen, captions)]
    firsts = [min(row, key=lambda disc: disc[0] + disc[1]) for row in rows]
    return [
        Target(f"chip at {x // most:.0f},{y // most:.0f}", box=boxes.between(x - r, y - r, x + r, y + r), named=CHIP)
        for x, y, r in firsts
    ]
