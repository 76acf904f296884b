"""Arithmetic on boxes of left, top, width and height."""

from collections.abc import Callable, Iterable
from typing import TypeVar

import numpy as np

from rig.pixels import Array
from rig.schema.regions import Box, Place

T = TypeVar("T")


def between(left: float, top: float, right: float, bottom: float) -> Box:
    return round(left), round(top), max(4, round(right) - round(left)), max(4, round(bottom) - round(top))


def edges(box: Box) -> tuple[int, int, int, int]:
    return box[0], box[1], box[0] + box[2], box[1] + box[3]


def around(boxes: Iterable[Box]) -> Box:
    sides = np.array([edges(box) for box in boxes])
    return between(*sides[:, :2].min(axis=0), *sides[:, 2:].max(axis=0))


def padded(box: Box, across: float, down: float) -> Box:
    left, top, right, bottom = edges(box)
    return between(left - across, top - down, right + across, bottom + down)


def moved(box: Box, by: Array) -> Box:
    return round(box[0] + by[0]), round(box[1] + by[1]), box[2], box[3]


def clipped(box: Box, size: tuple[int, int]) -> Box:
    left, top, right, bottom = edges(box)
    left, top = min(max(left, 0), size[0] - 4), min(max(top, 0), size[1] - 4)
    return between(left, top, min(right, size[0]), min(bottom, size[1]))


def within(box: Box, bounds: Box) -> Box:
    sides = np.array([edges(box), edges(bounds)])
    return between(*sides[:, :2].max(axis=0), *sides[:, 2:].min(axis=0))


def centre(box: Box) -> Array:
    return np.array([box[0] + box[2] / 2, box[1] + box[3] / 2])


def gaps(a: Box, b: Box) -> Array:
    """Across and down; negative where they overlap that way."""
    return np.asarray(np.abs(centre(a) - centre(b)) - (np.array(a[2:]) + b[2:]) / 2)


def clusters(items: Iterable[T], near: Callable[[T, T], bool]) -> list[list[T]]:
    """Items that are linked, directly or through others."""
    groups: list[list[T]] = []
    for item in items:
        linked = [any(near(item, other) for other in group) for group in groups]
        joined = [other for group, link in zip(groups, linked, strict=True) if link for other in group]
        groups = [*(group for group, link in zip(groups, linked, strict=True) if not link), [*joined, item]]
    return groups


def same_place(ours: Box, theirs: Box) -> bool:
    """Whether two lines of text, on different screens, stand in one place."""
    across, down = -gaps(ours, theirs)
    return bool(down > 0.55 * max(ours[3], theirs[3]) and across > 0.3 * min(ours[2], theirs[2]))


def middle(box: Box) -> Place:
    return box[0] + box[2] // 2, box[1] + box[3] // 2


def widened(box: Box, left: float, right: float, obstacles: Iterable[Box] = ()) -> Box:
    """Returns the box drawn out sideways by so much, or as far as an obstacle that is level with it."""
    start, top, end, bottom = edges(box)
    least, most = start - left, end + right
    for other in obstacles:
        across, down = gaps(box, other)
        if down >= -0.2 * min(box[3], other[3]) or across < -0.5 * min(box[2], other[2]):
            continue
        if centre(other)[0] < centre(box)[0]:
            least = max(least, min(other[0] + other[2], start))
        else:
            most = min(most, max(other[0], end))
    return between(least, top, most, bottom)
