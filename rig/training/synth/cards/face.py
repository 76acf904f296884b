"""A printed card, and the labels of its indices."""

import math
from dataclasses import dataclass

import numpy as np

from rig.pixels import Array, Image
from rig.training.synth.paint import flat, stamp

FOREIGN = "?"
"""The rank of an index whose letter is none of A, J, Q and K."""
_TURNED = {"6": "9", "9": "6"}


@dataclass(frozen=True)
class PrintedIndex:
    card: str
    bearing: float | None
    """Where the suit lies from the rank, as in `contract.BEARINGS`. A user's own labels do not give it."""
    place: str | None
    """One of `contract.PLACES`."""
    centres: Array
    """Rank, then suit."""
    sizes: Array
    """Width and height of the rank, then of the suit."""

    def as_turned(self) -> "PrintedIndex":
        """Returns what a 6 or a 9 looks like from the card's other end. Other ranks look like nothing else."""
        if self.card[0] not in _TURNED or self.bearing is None:
            return self
        card = _TURNED[self.card[0]] + self.card[1]
        return PrintedIndex(card, (self.bearing + 180) % 360, self.place, self.centres, self.sizes)


@dataclass(frozen=True)
class Face:
    picture: Image
    indices: list[PrintedIndex]
    face_up: bool = True


@dataclass(frozen=True)
class Glyph:
    """A rank or a pip, ready to print on the upper end of a card."""

    mask: Image
    at: Array
    ink: Array


class Sheet:
    """One card while it is being printed."""

    def __init__(self, width: int, height: int, paper: Array) -> None:
        self.picture = flat(width, height, paper)
        self.size = np.array([width, height], float)

    def print(self, glyph: Glyph, turned: bool = False) -> Array:
        """Prints the glyph, or its twin at the card's other end. Returns its centre."""
        if turned:
            x, y = self.size - glyph.at
            return stamp(self.picture, glyph.mask[::-1, ::-1], x, y, glyph.ink)
        return stamp(self.picture, glyph.mask, glyph.at[0], glyph.at[1], glyph.ink)

    def print_index(self, card: str, rank: Glyph, suit: Glyph, place: str, turned: bool = False) -> PrintedIndex:
        centres = np.array([self.print(rank, turned), self.print(suit, turned)])
        return index_of(card, rank, suit, place, centres)


def index_of(card: str, rank: Glyph, suit: Glyph, place: str, centres: Array) -> PrintedIndex:
    """Takes the glyphs as they lie from each other with the rank upright, and their centres as printed."""
    across, down = suit.at - rank.at
    bearing = math.degrees(math.atan2(across, down)) % 360
    sizes = np.array([rank.mask.shape[::-1], suit.mask.shape[::-1]], float)
    index = PrintedIndex(card, bearing, place, centres, sizes)
    # In the middle of a card, a 9 under a diamond is a 6 over one, upside down. `Index.righted` sorts them out.
    if place in ("centre", "centre rank") and card[1] == "D" and down < -0.2 * abs(across):
        return index.as_turned()
    return index
