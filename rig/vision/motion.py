"""Whether a screen has changed, and whether something is in front of it."""

from collections import deque
from collections.abc import Iterable

import cv2
import numpy as np

from rig.pixels import Image, brightest
from rig.schema.regions import Box, Layout

_SHRINK = 4
DIGIT_CHANGE, DIGIT_PIXELS = 50, 3
"""A meter has changed if this many pixels of its thumbnail differ by more than this many grey levels."""


def halved(picture: Image) -> Image:
    height, width = (side // 2 for side in picture.shape[:2])
    return cv2.resize(picture[: height * 2, : width * 2], (width, height), interpolation=cv2.INTER_AREA)


def thumbnail(screen: Image) -> Image:
    return halved(halved(screen))


def _mask(profile: Layout, boxes: Iterable[Box], margin: int = 0) -> Image:
    mask = np.zeros([side // _SHRINK for side in profile.screen.size[::-1]], bool)
    for x, y, width, height in boxes:
        left, top = max(x - margin, 0) // _SHRINK, max(y - margin, 0) // _SHRINK
        mask[top : (y + height + margin) // _SHRINK + 1, left : (x + width + margin) // _SHRINK + 1] = True
    return mask


def difference(before: Image, after: Image) -> Image:
    """Per pixel, after allowing for a change of exposure."""
    gain = float(np.clip(np.median((before[::6, ::6] + 8.0) / (after[::6, ::6] + 8.0)), 0.75, 1.33))
    return brightest(cv2.absdiff(before, cv2.convertScaleAbs(after, alpha=gain)))


def share_changed(before: Image, after: Image) -> float:
    """Between two thumbnails."""
    return float(np.mean(difference(before, after) > 28))


def digits_changed(before: Image, after: Image) -> bool:
    """Takes two crops of one meter."""
    apart = brightest(cv2.absdiff(thumbnail(before), thumbnail(after)))
    return bool(np.count_nonzero(apart > DIGIT_CHANGE) >= DIGIT_PIXELS)


class Motion:
    """Looks only at the regions that are read, so that decoration elsewhere may move."""

    def __init__(self, profile: Layout) -> None:
        self._watched = _mask(profile, (box for _, box in profile.boxes()))

    def changed(self, before: Image, after: Image, unsteady: bool = False) -> bool:
        apart = difference(before, after)
        if unsteady:
            # A camera in the hand is followed only to half a pixel, and blurs as it moves: every edge shimmers.
            edges = brightest(cv2.morphologyEx(before, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)))
            apart = cv2.addWeighted(apart, 1, edges, -0.2, 0)
        return bool(np.count_nonzero((apart > 22) & self._watched) >= 2)


class Clarity:
    """Learns the parts of the screen that never change. A patch that differs there is a hand or glare."""

    def __init__(self, profile: Layout) -> None:
        boxes = [box for _, box in profile.boxes()]
        self._fixed = ~(_mask(profile, boxes, 18) | _mask(profile, profile.screen.animated))[::2, ::2]
        self._beside = _mask(profile, boxes, 34)[::2, ::2]
        self._history: deque[Image] = deque(maxlen=61)
        self._usual: Image | None = None
        self._seen = 0

    def _learn(self, small: Image) -> None:
        self._seen += 1
        if self._seen <= 8 or self._seen % 8 == 0:
            self._history.append(small)
        if self._seen <= 8 or self._seen % (8 if self._seen < 128 else 64) == 0:
            self._usual = np.median(self._history, axis=0).astype(np.uint8)

    def obscured(self, screen: Image, learn: bool) -> bool:
        """Only the game's own screen is to be learnt, and not an attract screen or a notice."""
        small = cv2.blur(thumbnail(screen), (3, 3))[::2, ::2].copy()
        if learn:
            self._learn(small)
        if self._usual is None:
            return False
        odd = ((difference(self._usual, small) > 40) & self._fixed).astype(np.uint8)
        _, patches, stats, _ = cv2.connectedComponentsWithStats(odd)
        touching = np.unique(patches[self._beside & (patches > 0)]).astype(int)
        return bool((stats[touching, cv2.CC_STAT_AREA] > 0.002 * odd.size).any())
