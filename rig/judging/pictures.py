"""Measures how far apart two pictures of a card's index are."""

from typing import NamedTuple

import numpy as np

from rig.pixels import Array
from rig.schema.fingerprint import Fingerprint


class Distance(NamedTuple):
    """In levels of ink, of which there are 15."""

    rank: float
    suit: float
    colour: float


def _shape_distance(ours: Array, theirs: Array) -> float:
    """Returns the root mean square of the difference that is left when the camera's share is taken out.

    A camera may shift a glyph by part of a cell, change its contrast, and wash it out more on one side.
    """
    glyph = (ours + theirs) / 2
    down, across = np.indices(glyph.shape)
    shifts = np.gradient(glyph)
    lighting = [np.ones_like(glyph), glyph, glyph * down, glyph * across]
    effects = np.stack([*shifts, *lighting], axis=-1).reshape(glyph.size, -1)
    difference = (ours - theirs).ravel()
    explained = effects @ np.linalg.lstsq(effects, difference, rcond=None)[0]
    return float(np.sqrt(np.mean((difference - explained) ** 2)))


def _rank_distance(ours: Array, theirs: Array) -> float:
    """A large pip beside a rank can draw its keypoint aside, so it is also tried a whole cell to the left and right."""
    return min(
        _shape_distance(ours, theirs),
        _shape_distance(ours[:, 1:], theirs[:, :-1]),
        _shape_distance(ours[:, :-1], theirs[:, 1:]),
    )


def distance(a: str, b: str) -> Distance:
    """Takes two `CardReading.picture`s, neither of them empty."""
    ours, theirs = Fingerprint.from_text(a), Fingerprint.from_text(b)
    return Distance(
        rank=_rank_distance(ours.rank, theirs.rank),
        suit=_shape_distance(ours.suit, theirs.suit),
        colour=float(np.abs(ours.colour - theirs.colour).max()),
    )
