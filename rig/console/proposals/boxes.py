"""Arithmetic on boxes of left, top, width and height."""

from collections.abc import Callable, Iterable
from typing import TypeVar

import numpy as np

from rig.pixels import Array
from rig.schema.regions import Box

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
