"""A small picture of a card's index, and the text in which `CardReading.picture` stores it."""

from dataclasses import dataclass

import numpy as np

from rig.pixels import Array

CELLS = 8
"""Each glyph is a square of this many cells a side."""
FULL_INK = 15
"""Each value is stored as one hexadecimal digit."""
LENGTH = 2 * CELLS**2 + 3


@dataclass(frozen=True)
class Fingerprint:
    """The ink in each cell of the rank and of the suit, from 0 for paper to `FULL_INK`."""

    rank: Array
    suit: Array
    colour: Array
    """How much blue, green and red the suit's ink takes from the paper, on the same scale."""

    def to_text(self) -> str:
        values = np.concatenate([self.rank.ravel(), self.suit.ravel(), self.colour])
        return "".join(f"{value:x}" for value in values.round().astype(int).tolist())

    @classmethod
    def from_text(cls, text: str) -> "Fingerprint":
        """Takes `LENGTH` hexadecimal digits."""
        values = np.array([int(digit, 16) for digit in text], float)
        rank, suit = values[:-3].reshape(2, CELLS, CELLS)
        return cls(rank, suit, values[-3:])
