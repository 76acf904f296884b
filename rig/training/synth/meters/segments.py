"""Seven-segment digits of random proportions."""

from dataclasses import dataclass
from enum import Enum, auto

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


class Ends(Enum):
    POINTED = auto()
    BLUNT = auto()
    MITRED = auto()
    """The outer segments meet as the sides of a picture frame do."""


def any_forms(rng: Rng) -> dict[str, str]:
    """Returns the segments that one display lights for each character."""
    return {character: pick(rng, shapes) for character, shapes in _FORMS.items()}


@dataclass(frozen=True)
class Design:
    """In pixels, for a digit of `DIGIT_HEIGHT`."""

    width: float
    weight: float
    joint: float
    """The gap where two segments meet. Below zero, they run together."""
    pitch: float
    ends: Ends
    point: float
    """The decimal point's diameter."""
    point_has_a_cell: bool
    corner: float
    """How much of the outer corners of a mitred digit is cut off."""

    @classmethod
    def random(cls, rng: Rng) -> "Design":
        width, weight = rng.uniform(19, 32), log_uniform(rng, 2, 7.5)
        point = max(weight * log_uniform(rng, 0.5, 1.35), 2.6)
        joint = weighted(rng, {rng.uniform(0.5, 2.2): 4, -weight / 2: 1})
        # Between close digits, the point is tucked in and all but touches them.
        pitch = width + point + weighted(rng, {rng.uniform(2, 13): 3, rng.uniform(0.5, 3): 2})
        ends = weighted(rng, {Ends.POINTED: 5, Ends.BLUNT: 1.5, Ends.MITRED: 3.5})
        if joint < 0:
            ends = Ends.POINTED
        corner = pick(rng, [0, rng.uniform(2, 2 + weight)])
        return cls(width, weight, joint, pitch, ends, point, chance(rng, 0.2), corner)

    def _bar(self, start: Array, end: Array) -> Array:
        along = (end - start) / np.linalg.norm(end - start)
        across = along[::-1] * self.weight / 2
        start, end = start + along * self.joint, end - along * self.joint
        shoulder = along * self.weight / 2
        if self.ends is Ends.BLUNT:
            start, end, shoulder = start + shoulder / 2, end - shoulder / 2, shoulder / 4
        near, far = start + shoulder, end - shoulder
        outwards = (start + end) / 2 - [self.width / 2, BASELINE - DIGIT_HEIGHT / 2]
        if self.ends is Ends.MITRED and abs(outwards @ across) > 1:
            across = across * np.sign(outwards @ across)
            outer = [self._mitre(start, -shoulder) + across, self._mitre(end, shoulder) + across]
            return np.array([start, *outer, end, far - across, near - across])
        return np.array([start, near + across, far + across, end, far - across, near - across])

    def _mitre(self, tip: Array, onwards: Array) -> Array:
        """Where a segment's outer edge ends: past its tip at a square corner, and level with it at the waist."""
        if abs(tip[1] - (BASELINE - DIGIT_HEIGHT / 2)) < DIGIT_HEIGHT / 4:
            return tip
        return np.asarray(tip + onwards * max(1 - self.corner / self.weight * 1.5, -0.8))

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
    forms = any_forms(rng)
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
    technology = weighted(rng, {Technology.LAMPS: 3.5, Technology.LCD: 4, Technology.SCREEN: 2.5})
    return Lettering(lit, spans[idle_cells:], technology, cv2.subtract(unlit, lit))
