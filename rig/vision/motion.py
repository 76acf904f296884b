"""Whether a screen has changed, and whether something is in front of it."""

from collections import deque
from collections.abc import Iterable

import cv2
import numpy as np

from rig.pixels import Image, brightest
from rig.schema.regions import Box, Layout

_SHRINK = 4
REGION_CHANGE, REGION_PIXELS = 22, 2
"""The regions have changed if this many pixels of a thumbnail differ by more than this many grey levels."""
SCENE_CHANGE, OBSTRUCTION_CHANGE = 28, 40
"""In grey levels: for a pixel to count towards `share_changed`, and towards something in front of the screen."""
LEAST_OBSTRUCTION = 0.002
"""As a share of the screen."""
_REGION_MARGIN, _BESIDE_MARGIN = 18, 34
"""In pixels round each region: what may change along with it, and what an obstruction must reach into."""
_KEEP_EVERY = 8
"""Of the screens that `Clarity` learns from, it keeps this many at first, and then one in this many."""
_SETTLED_AFTER, _MEDIAN_EVERY = 128, 64
"""The median is slow, so after this many screens it is taken only once in this many."""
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
    """Returns the difference in each pixel, after allowing for a change of exposure."""
    gain = float(np.clip(np.median((before[::6, ::6] + 8.0) / (after[::6, ::6] + 8.0)), 0.75, 1.33))
    return brightest(cv2.absdiff(before, cv2.convertScaleAbs(after, alpha=gain)))


def changes(before: Image, after: Image, unsteady: bool) -> Image:
    """Takes two thumbnails, and returns the mask of where they differ."""
    apart = difference(before, after)
    if unsteady:
        # A camera in the hand is followed only to half a pixel, and blurs as it moves: every edge shimmers.
        edges = brightest(cv2.morphologyEx(before, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)))
        apart = cv2.addWeighted(apart, 1, edges, -0.2, 0)
    return np.asarray(apart > REGION_CHANGE)


def share_changed(before: Image, after: Image) -> float:
    """Takes two thumbnails, and returns the share of their pixels that differ."""
    return float(np.mean(difference(before, after) > SCENE_CHANGE))


def digits_changed(before: Image, after: Image) -> bool:
    """Takes two crops of one meter, and returns whether they differ."""
    apart = brightest(cv2.absdiff(thumbnail(before), thumbnail(after)))
    return bool(np.count_nonzero(apart > DIGIT_CHANGE) >= DIGIT_PIXELS)


def strokes_changed(before: Image, after: Image) -> bool:
    """Takes two crops from a screen capture, which has no noise, and sees a change in even the smallest type."""
    return bool(np.count_nonzero(brightest(cv2.absdiff(before, after)) > DIGIT_CHANGE) >= DIGIT_PIXELS)


class Motion:
    """Looks only at the boxes that it is given, so that decoration elsewhere may move."""

    def __init__(self, profile: Layout, boxes: Iterable[Box]) -> None:
        self._watched = _mask(profile, boxes)

    def changed(self, before: Image, after: Image, unsteady: bool = False) -> bool:
        """Takes two thumbnails, and returns whether any region differs. Pass `unsteady` for a camera that moves."""
        return self.touched_by(changes(before, after, unsteady))

    def touched_by(self, changed: Image) -> bool:
        """Takes a thumbnail's `changes`, and returns whether any of them lies in a region."""
        return bool(np.count_nonzero(changed & self._watched) >= REGION_PIXELS)

    def swept_by(self, changed: Image, largest_speck: float) -> bool:
        """As `touched_by`, but only a change that is longer than so many pixels of the screen counts."""
        patches = cv2.connectedComponentsWithStats((changed & self._watched).astype(np.uint8))[2][1:]
        lengths = patches[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]] * _SHRINK
        return bool((lengths > largest_speck).any())


class Clarity:
    """Learns the parts of the screen that never change. A patch that differs there is a hand or glare."""

    def __init__(self, profile: Layout, controls: Iterable[Box] = ()) -> None:
        """`controls` are the boxes in which buttons come and go."""
        boxes = [box for _, box in profile.boxes()]
        moving = _mask(profile, [*profile.screen.animated, *controls])
        self._fixed = ~(_mask(profile, boxes, _REGION_MARGIN) | moving)[::2, ::2]
        self._beside = _mask(profile, boxes, _BESIDE_MARGIN)[::2, ::2]
        self._history: deque[Image] = deque(maxlen=61)
        self._usual: Image | None = None
        self._seen = 0

    def _learn(self, small: Image) -> None:
        self._seen += 1
        if self._seen > _KEEP_EVERY and self._seen % _KEEP_EVERY != 0:
            return
        self._history.append(small)
        if self._seen < _SETTLED_AFTER or self._seen % _MEDIAN_EVERY == 0:
            self._usual = np.median(self._history, axis=0).astype(np.uint8)

    def obscured(self, screen: Image, learn: bool) -> bool:
        """Whether something is in front of the screen. Pass `learn` only for a screen that shows the game."""
        small = cv2.blur(thumbnail(screen), (3, 3))[::2, ::2].copy()
        if learn:
            self._learn(small)
        if self._usual is None:
            return False
        odd = ((difference(self._usual, small) > OBSTRUCTION_CHANGE) & self._fixed).astype(np.uint8)
        _, patches, stats, _ = cv2.connectedComponentsWithStats(odd)
        touching = np.unique(patches[self._beside & (patches > 0)]).astype(int)
        return bool((stats[touching, cv2.CC_STAT_AREA] > LEAST_OBSTRUCTION * odd.size).any())
