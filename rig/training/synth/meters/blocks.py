"""Stout digits of random proportions on a coarse grid, as dot-matrix displays and old cabinets draw them."""

from dataclasses import dataclass

import cv2
import numpy as np

from rig.pixels import Image
from rig.training.synth.meters.segments import any_forms
from rig.training.synth.paint import Rng, chance, pick

# The corners that a rounded design cuts off, by compass point.
_ROUND_CORNERS = {
    "0": "nw ne sw se", "2": "nw ne", "3": "nw ne sw se", "5": "sw se", "6": "nw ne sw se", "8": "nw ne sw se",
    "9": "nw ne sw se",
}  # fmt: skip


@dataclass(frozen=True)
class BlockDigits:
    """Sizes are in cells."""

    rows: int
    columns: int
    stem: int
    """The width of an upright stroke."""
    bar: int
    """The height of a level one."""
    chamfer: int
    hooked: bool
    """Whether the open ends of 2, 3 and 5 turn inwards."""
    serifs: int
    """A 1 has a flag from one, and a foot too from two."""
    slanting_seven: bool
    forms: dict[str, str]

    @classmethod
    def random(cls, rng: Rng) -> "BlockDigits":
        rows = int(rng.integers(7, 21))
        bar = int(rng.integers(1, (rows - 2) // 4 + 1))
        stem = max(pick(rng, [bar, bar, bar + 1, 2]), rows // 9)
        columns = max(round(rows * rng.uniform(0.35, 0.85)), 2 * stem + 1, 4)
        chamfer = min(pick(rng, [0, 1, 1, 2]), stem, bar + 1)
        hooked = rows >= 5 * bar + 4 and chance(rng, 0.5)
        return cls(rows, columns, stem, bar, chamfer, hooked, int(rng.integers(3)), chance(rng, 0.6), any_forms(rng))

    def _from_bars(self, character: str) -> Image:
        cells = np.zeros((self.rows, self.columns), np.uint8)
        waist = (self.rows - self.bar) // 2
        upper, lower = slice(waist + self.bar), slice(waist, None)
        left, right = slice(self.stem), slice(-self.stem, None)
        across = slice(None)
        middle = slice(waist, waist + self.bar), slice(self.stem * (character == "3"), None)
        bars = {"a": (slice(self.bar), across), "d": (slice(-self.bar, None), across), "g": middle}
        bars |= {"f": (upper, left), "b": (upper, right), "e": (lower, left), "c": (lower, right)}
        for name in self.forms[character]:
            cells[bars[name]] = 255
        if self.hooked and character in "23":
            cells[: self.bar + 1, left] = 255
        if self.hooked and character in "35":
            cells[-self.bar - 1 :, left] = 255
        if self.chamfer and character == "8":
            cells[waist : waist + self.bar, [0, -1]] *= self.stem == 1
        return cells

    def _one(self) -> Image:
        reach = max(self.stem // 2, 1) * (self.serifs > 0)
        cells = np.zeros((self.rows, self.stem + reach * self.serifs), np.uint8)
        cells[:, reach : reach + self.stem] = 255
        cells[1 : 1 + self.bar, :reach] = 255
        if self.serifs == 2:
            cells[-self.bar :] = 255
        return cells

    def _seven(self) -> Image:
        cells = np.zeros((self.rows, self.columns), np.uint8)
        right, foot = self.columns - self.stem, (self.columns - self.stem) // 2
        stroke = np.array(
            [(right, 0), (right, self.rows // 4), (foot, self.rows * 2 // 3), (foot, self.rows)], np.int32
        )
        for shift in range(self.stem):
            cv2.polylines(cells, [stroke + np.array([shift, 0], np.int32)], False, 255)
        cells[: self.bar] = 255
        return cells

    def _separator(self, character: str) -> Image:
        """A comma's tail hangs below the line."""
        side = min(self.stem, self.bar + 1)
        cells = np.zeros((self.rows + 1, max(side, 2)), np.uint8)
        cells[self.rows - side : self.rows, -side:] = 255
        if character == ",":
            cells[self.rows, :-1] = 255
        return cells

    def glyph(self, character: str) -> Image:
        """Returns the cells of a digit, a separator or a minus, from the top of the digits down."""
        if character in ".,":
            return self._separator(character)
        if character == "1":
            return self._one()
        if character == "7" and self.slanting_seven:
            return self._seven()
        cells = self._from_bars(character)
        if character in "- ":
            return cells[:, : self.columns * 2 // 3]
        nicked = np.add.outer(np.arange(self.rows), np.arange(self.columns)) < self.chamfer
        corners = {"nw": nicked, "ne": nicked[:, ::-1], "sw": nicked[::-1], "se": nicked[::-1, ::-1]}
        for corner in _ROUND_CORNERS.get(character, "").split():
            cells[corners[corner]] = 0
        return cells
