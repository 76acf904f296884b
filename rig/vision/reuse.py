"""Keeps slow readers from reading the same picture of a region again and again."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import cv2
import numpy as np

from rig.pixels import Image, brightest

T = TypeVar("T")

REMEMBERED = 32
"""Pictures of one region. A banner or a total comes back to the same few."""
NOISE = 22
"""The most that a pixel of an unchanged region differs by, in grey levels, once it is smoothed and at half size."""
MOST_SPECKS, LARGEST_SPECK = 16, 5
"""In pixels at half size. The letters of even the smallest word run together into a larger patch."""


@dataclass
class _Seen(Generic[T]):
    thumbnail: Image
    answer: T
    times: int = 1


def _thumbnail(field: Image) -> Image:
    """At full contrast, so that a change in a dim region counts as much as one in a bright region."""
    small = cv2.pyrDown(field)
    return cv2.normalize(small, small, 0, 255, cv2.NORM_MINMAX)


def _is_unchanged(earlier: Image, now: Image) -> bool:
    return earlier.shape == now.shape and cv2.norm(earlier, now, cv2.NORM_INF) <= NOISE


def _differs_only_by_specks(earlier: Image, now: Image) -> bool:
    if earlier.shape != now.shape:
        return False
    changed = brightest(cv2.absdiff(earlier, now)) > NOISE
    patches = cv2.connectedComponentsWithStats(changed.astype(np.uint8))[2][1:]
    sides = patches[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]]
    return len(patches) <= MOST_SPECKS and bool((sides <= LARGEST_SPECK).all())


class ReuseDespiteSpecks(Generic[T]):
    """Calls `search` on one region, unless it has on a picture that differs only by drifting particles.

    A speck may be a decimal point, so this suits the search for lines of text, and not the reading of them.
    """

    def __init__(self, search: Callable[[Image], T]) -> None:
        self._search = search
        self._seen: deque[_Seen[T]] = deque(maxlen=REMEMBERED)

    def __call__(self, field: Image) -> T:
        small = cv2.pyrDown(field)
        for seen in self._seen:
            if _differs_only_by_specks(seen.thumbnail, small):
                return seen.answer
        self._seen.appendleft(_Seen(small, self._search(field)))
        return self._seen[0].answer


class LastAnswer(Generic[T]):
    """A screen capture repeats its pixels exactly, and a reader would only repeat its answer."""

    def __init__(self) -> None:
        self._last: tuple[list[Image], T] | None = None

    def unless_changed(self, fields: Sequence[Image], read: Callable[[], T]) -> T:
        """Returns the last answer if these are the very pixels that it was read from. Otherwise it calls `read`."""
        if self._last and all(map(np.array_equal, self._last[0], fields)):
            return self._last[1]
        answer = read()
        self._last = [field.copy() for field in fields], answer
        return answer


class Reuse(Generic[T]):
    """Calls `read` on one region, unless `times` earlier calls gave one answer on the same picture.

    `gist` says which answers count as one, and gives None for an answer that is not worth keeping.
    """

    def __init__(
        self, read: Callable[[Image], T], gist: Callable[[T], object], times: int, remembered: int = REMEMBERED
    ) -> None:
        self._read = read
        self._gist = gist
        self._times = times
        self._seen: deque[_Seen[T]] = deque(maxlen=remembered)
        self._last: LastAnswer[T] = LastAnswer()

    def __call__(self, field: Image) -> T:
        return self._last.unless_changed([field], lambda: self._recall_or_read(field))

    def _recall_or_read(self, field: Image) -> T:
        thumbnail = _thumbnail(field)
        earlier = next((seen for seen in self._seen if _is_unchanged(seen.thumbnail, thumbnail)), None)
        if earlier and earlier.times >= self._times:
            return earlier.answer
        answer = self._read(field)
        if earlier and self._gist(earlier.answer) == self._gist(answer):
            earlier.times += 1
        elif self._gist(answer) is not None:
            self._seen.appendleft(_Seen(thumbnail, answer))
        return answer
