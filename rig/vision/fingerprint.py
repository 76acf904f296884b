"""A small picture of a card's index, by which two screens can be compared without naming the card."""

import cv2
import numpy as np

from rig.pixels import Image
from rig.schema.reading import PICTURE_SIZE
from rig.vision import contract
from rig.vision.indices import Index

_GLYPHS = np.s_[9:45, 11:29]
"""The part of the reader's crop that holds the rank and the suit."""


def fingerprint(screen: Image, index: Index) -> str:
    """Returns the text for `CardReading.picture`: the ink in each cell, from 0 for paper to f for the darkest."""
    glyphs = contract.cut_index(screen, *index.points)[_GLYPHS].min(axis=2)
    cells = cv2.resize(glyphs, PICTURE_SIZE, interpolation=cv2.INTER_AREA).astype(float)
    ink = (cells.max() - cells) / max(np.ptp(cells), 1)
    return "".join(f"{level:x}" for level in (15 * ink).round().astype(int).flat)
