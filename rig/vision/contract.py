"""What the networks take and give. Training and inference both import it, so they cannot drift."""

import cv2
import numpy as np

from rig.pixels import Array, Image

# Finder: candidate indices, and a map of what covers each patch of the picture.
FINDER_MULTIPLE = 16
FINDER_SPAN = (8.0, 24.0)
"""Rank-to-suit distances, in pixels, that the finder is trained on."""
FINDER_STRIDE = 8
SURFACE_STRIDE = 4
TABLE, FACE, BACK, EDGE = range(4)

# Reader: one index, turned so that the suit is straight below the rank.
CROP_SIZE = (40, 56)
CROP_SPAN = 18.0
CROP_RANK = (19.5, 18.0)
RANK_CLASSES = (*"A23456789TJQK", "joker", "none")
SUIT_CLASSES = (*"CDHS", "none")
BEARINGS = (0, 90, 180, 270, *(22.5 * step for step in range(16) if step % 4))
"""Where the suit is printed, in degrees from the rank: 0 is below it, and 90 to its right."""
PLACES = ("left", "right", "centre", "centre suit", "centre rank")
"""Where the index lies on its card: in an upper corner, about the middle, or with one glyph in the middle.

A format-1 reader knows only the first three bearings and places.
"""
JOKER, NO_RANK, NO_SUIT = 13, 14, 4

# Meter reader: a CTC model over one line. Class 0 is the blank, and words are blanks.
METER_HEIGHT = 32
METER_MARGIN = 4
"""Columns that are added at each end of a field, so that a digit at its edge has room."""
METER_ALPHABET = "_0123456789./?,-+()$€£¢KMSH"
"""A question mark stands for a covered or cut-off digit, or for a sign that the alphabet lacks."""
FIRST_METER_ALPHABET = METER_ALPHABET[:14]
"""That of format-1 models, which give a point for a comma, and nothing for a sign or a unit."""


def crop_matrix(rank: Array, suit: Array) -> Array:
    """Returns the affine map from crop pixels to picture pixels."""
    down = (suit - rank) / CROP_SPAN
    right = np.array([down[1], -down[0]])
    origin = rank - right * CROP_RANK[0] - down * CROP_RANK[1]
    return np.column_stack([right, down, origin])


def cut_index(image: Image, rank: Array, suit: Array) -> Image:
    """Returns the reader's crop for the index with these glyph centres."""
    # Large indices are sampled finely and averaged down, or stipple and moiré would alias.
    fine = int(np.clip(np.ceil(np.hypot(*(suit - rank)) / CROP_SPAN - 0.15), 1, 6))
    matrix = crop_matrix(rank, suit)
    matrix[:, :2] /= fine
    matrix[:, 2] -= matrix[:, :2].sum(axis=1) * (fine - 1) / 2
    crop = cv2.warpAffine(
        image,
        matrix,
        (CROP_SIZE[0] * fine, CROP_SIZE[1] * fine),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    if fine == 1:
        return crop
    return cv2.resize(crop, CROP_SIZE, interpolation=cv2.INTER_AREA)


def resize(image: Image, size: tuple[int, int]) -> Image:
    """Returns the image at (width, height), scaled the way the networks saw it done in training."""
    if size[1] < image.shape[0]:
        return cv2.resize(image, size, interpolation=cv2.INTER_AREA)
    return cv2.resize(image, size, interpolation=cv2.INTER_LINEAR)


def meter_line(field: Image, width: int) -> Image:
    """Returns the meter reader's input: the field at this width, with its margins."""
    line = resize(field, (width, METER_HEIGHT))
    return cv2.copyMakeBorder(line, 0, 0, METER_MARGIN, METER_MARGIN, cv2.BORDER_REPLICATE)
