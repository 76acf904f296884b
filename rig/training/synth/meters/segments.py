"""Seven-segment digits of random proportions."""

from dataclasses import dataclass

import cv2
import numpy as np

from rig.pixels import Array, Image
from rig.training.synth.fonts import BASELINE, DIGIT_HEIGHT, LINE_HEIGHT
from rig.training.synth.meters.lettering import Lettering, Technology
from rig.training.synth.paint import Rng, chance, log_uniform, pick, weighted

# The segments run clockwise from the top, a to f, and g is the middle one.
_FORMS = {
    "0": ("abcdef",), "1": ("bc",), "2": ("abged",), "3": ("abgcd",), "4": ("fgbc",), "5": ("afgcd",),
    "6": ("afgedc", "afgedc", "fgedc"), "7": ("abc", "abc", "fabc"), "8": ("abcdefg",),
    "9": ("abfgcd", "abfgcd", "abfgc"), "-": ("g",), " ": ("",),
}  # fmt: skip
_FRACTION_BITS = 4
_MARGIN = 30


@dataclass(frozen=True)
class Design:
    """In pixels, for a digit of `DIGIT_HEIGHT`."""

    width: float
    weight: float
    joint: float
    """The gap where two segments meet. Below zero, they run together."""
    pitch: float
    pointed: bool
    point: float
    """The decimal point's diameter."""
    point_has_a_cell: bool

    @classmethod
    def random(cls, rng: Rng) -> "Design":
        width, weight = rng.uniform(20, 32), rng.uniform(2.2, 7.5)
        point = max(weight * log_uniform(rng, 0.5, 1.35), 2.6)
        joint = weighted(rng, {rng.uniform(0.5, 2.2): 4, -weight / 2: 1})
        # Between close digits, the point is tucked in and all but touches them.
        pitch = width + point + weighted(rng, {rng.uniform(2, 13): 3, rng.uniform(0.5, 3): 2})
        return cls(width, weight, joint, pitch, chance(rng, 0.75), point, chance(rng, 0.25))

    def _bar(self, start: Array, end: Array) -> Array:
        along = (end - start) / np.linalg.norm(end - start)
        across = along[::-1] * self.weight / 2
        start, end = start + along * self.joint, end - along * self.joint
        shoulder = along * self.weight / 2
        if not self.pointed:
            start, end, shoulder = start + shoulder / 2, end - shoulder / 2, shoulder / 4
        near, far = start + shoulder, end - shoulder
        return np.array([start, near + across, far + across, end, far - across, near - across])

    def bars(self) -> dict[str, Array]:
        left, right = self.weight / 2, self.width - self.weight / 2
        top, bottom = BASELINE - DIGIT_HEIGHT + self.weight / 2, BASELINE - self.weight / 2
        middle = (top + bottom) / 2
        ends = {
            "a": [(left, top), (right, top)],
            "b": [(right, top), (right, middle)],
            "c": [(right, middle), (right, bottom)],
            "d": [(left, bottom), (right, bottom)],
            "e": [(left, middle), (left, bottom)],
            "f": [(left, top), (left, middle)],
            "g": [(left, middle), (right, middle)],
        }
        return {name: self._bar(*np.array(pair)) for name, pair in ends.items()}


def _fill(mask: Image, outline: Array) -> None:
    corners = np.round(outline * 2**_FRACTION_BITS).astype(np.int32)
    cv2.fillConvexPoly(mask, corners, 255, cv2.LINE_AA, _FRACTION_BITS)


def _separator(mask: Image, x: float, design: Design, comma: bool) -> None:
    radius = design.point / 2
    angles = np.arange(8) * np.pi / 4 + np.pi / 8
    centre = np.array([x, BASELINE - radius + 1])
    _fill(mask, centre + radius * np.column_stack([np.cos(angles), np.sin(angles)]))
    if comma:
        _fill(mask, centre + radius * np.array([(-0.6, 0), (1, 0), (-1.2, 3.6)]))


def segmented(rng: Rng, text: str) -> Lettering:
    """Takes digits, separators and a minus. Cells that are not in use may stand before them."""
    design = Design.random(rng)
    bars = design.bars()
    forms = {character: pick(rng, shapes) for character, shapes in _FORMS.items()}
    idle_cells = weighted(rng, {0: 6, 1: 2, 2: 1, 3: 0.5})
    if not text:
        idle_cells = int(rng.integers(2, 6))
    cells = " " * idle_cells + text
    lit = np.zeros((LINE_HEIGHT, int(len(cells) * design.pitch) + 2 * _MARGIN), np.uint8)
    unlit = np.zeros_like(lit)
    gap = design.pitch - design.width
    spans, x = [], float(_MARGIN)
    for character in cells:
        if character in ".,":
            if design.point_has_a_cell:
                x += design.point * 1.5
                centre = x - (gap + design.point * 1.5) / 2
            else:
                centre = x - gap / 2
            _separator(lit, centre, design, comma=character == ",")
            spans.append((int(centre - design.point), int(centre + design.point)))
            continue
        for name, bar in bars.items():
            placed = bar + np.array([x, 0])
            _fill(unlit, placed)
            if name in forms[character]:
                _fill(lit, placed)
        spans.append((int(x), int(x + design.width)))
        x += design.pitch
        if not design.point_has_a_cell:
            _separator(unlit, x - gap / 2, design, comma=False)
    if idle_cells and text:
        # The box takes in the idle cells too.
        spans[idle_cells] = spans[0][0], spans[idle_cells][1]
    technology = weighted(rng, {Technology.LAMPS: 4, Technology.LCD: 4, Technology.SCREEN: 2})
    return Lettering(lit, spans[idle_cells:], technology, cv2.subtract(unlit, lit))
