"""Whether an option or a marker is on."""

import math
import re
from functools import cache
from operator import mul

import numpy as np

from rig.pixels import Array, Image
from rig.schema.reading import LampReading
from rig.schema.regions import Box, Lamp
from rig.vision.text import read_line

NEAR = 0.36
"""A colour counts as lit or unlit within this share of the distance between the two."""


def crop(screen: Image, box: Box) -> Image:
    x, y, width, height = box
    return screen[y : y + height, x : x + width]


@cache
def _bgr(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour[1:])[::-1])


def sample(field: Image, way: str) -> Array:
    step = min(3, max(1, min(field.shape[:2]) // 4)) if way == "median" else 1
    pixels = field[::step, ::step].reshape(-1, 3)
    if way != "median":
        order = np.argsort(pixels.sum(axis=1, dtype=int))
        few = max(3, len(order) // 100)
        pixels = pixels[order[:few] if way == "darkest" else order[-few:]]
    return np.asarray(np.sort(pixels, axis=0, kind="stable")[len(pixels) // 2], float)


def read_lamp(field: Image, lamp: Lamp) -> LampReading:
    if lamp.lit and lamp.unlit:
        seen, lit, unlit = sample(field, lamp.sample).tolist(), _bgr(lamp.lit), _bgr(lamp.unlit)
        # Exposure may scale a colour somewhat; glare and skin move it off both references.
        misses = []
        for colour in (lit, unlit):
            gain = min(max(sum(map(mul, seen, colour)) / max(sum(map(mul, colour, colour)), 1), 0.8), 1.15)
            misses.append(math.dist(seen, [gain * part for part in colour]) / math.dist(lit, unlit))
        sure = min(misses) < NEAR and max(misses) > 2 * min(misses)
        return LampReading(
            lit=misses[0] < misses[1] if sure else None, confidence=round(1 - min(misses) / sum(misses), 3)
        )
    line = read_line(field)
    wanted, shown = (re.sub(r"\W", "", text or "").casefold() for text in (lamp.text, line.text))
    return LampReading(lit=None if line.text is None else wanted in shown, confidence=line.confidence)
