"""Small drawing and sampling helpers for the generators."""

import math
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import TypeVar

import cv2
import numpy as np

from rig.pixels import Array, Image

T = TypeVar("T")
Rng = np.random.Generator


def pick(rng: Rng, items: Sequence[T]) -> T:
    return items[int(rng.integers(len(items)))]


def chance(rng: Rng, probability: float) -> bool:
    return bool(rng.random() < probability)


def weighted(rng: Rng, weights: Mapping[T, float]) -> T:
    """One of the keys, each as often as its weight."""
    mark = rng.random() * sum(weights.values())
    for choice, reached in zip(weights, accumulate(weights.values()), strict=True):
        if mark < reached:
            return choice
    raise AssertionError("the weights must be positive")


def log_uniform(rng: Rng, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def colour(rng: Rng, low: float = 0, high: float = 255) -> Array:
    return rng.uniform(low, high, 3)


def trim(mask: Image) -> Image:
    x, y, width, height = cv2.boundingRect((mask > 40).astype(np.uint8))
    return mask[y : y + height, x : x + width] if width else mask


def fit(image: Image, width: float, height: float) -> Image:
    size = (max(1, round(width)), max(1, round(height)))
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA)


def stamp(canvas: Image, mask: Image, x: float, y: float, ink: Array) -> Array:
    """Paint `ink` (a colour or a picture) through `mask`, centred near (x, y). Returns the centre."""
    height, width = mask.shape
    left, top = round(x - width / 2), round(y - height / 2)
    x0, y0 = max(left, 0), max(top, 0)
    x1, y1 = min(left + width, canvas.shape[1]), min(top + height, canvas.shape[0])
    if x1 > x0 and y1 > y0:
        window = np.s_[y0 - top : y1 - top, x0 - left : x1 - left]
        alpha = mask[window].astype(np.float32) / 255
        paint = ink[window] if ink.ndim == 3 else flat(x1 - x0, y1 - y0, ink)
        canvas[y0:y1, x0:x1] = cv2.blendLinear(paint, canvas[y0:y1, x0:x1], alpha, 1 - alpha)
    return np.array([left + (width - 1) / 2, top + (height - 1) / 2])


def flat(width: int, height: int, ink: Array) -> Image:
    canvas = np.empty((height, width, 3), np.uint8)
    return cv2.rectangle(canvas, (0, 0), (width, height), ink.tolist(), -1)


def clouds(rng: Rng, width: int, height: int, across: int, down: int) -> Array:
    """Smooth noise of about unit spread, with this many features each way."""
    seeds = rng.standard_normal((max(down, 2), max(across, 2)), np.float32)
    return cv2.resize(seeds, (width, height), interpolation=cv2.INTER_CUBIC)


def mix(under: Image, over: Image, alpha: Array) -> Image:
    alpha = np.clip(alpha, 0, 1).astype(np.float32)
    return cv2.blendLinear(over, under, alpha, 1 - alpha)


def rounded(width: int, height: int, radius: int) -> Image:
    mask = np.zeros((height, width), np.uint8)
    radius = min(radius, (min(width, height) - 1) // 2)
    for x in (radius, width - 1 - radius):
        for y in (radius, height - 1 - radius):
            cv2.circle(mask, (x, y), radius, 255, -1, cv2.LINE_AA)
    mask[radius : height - radius] = 255
    mask[:, radius : width - radius] = 255
    return mask
