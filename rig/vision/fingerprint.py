"""Takes a small picture of a card's index, by which two screens can be compared without naming the card."""

import cv2
import numpy as np

from rig.pixels import Array, Image
from rig.schema.cards import UNREAD
from rig.schema.fingerprint import CELLS, FULL_INK, Fingerprint
from rig.vision import contract
from rig.vision.indices import Index

_RANK, _SUIT = np.s_[10:26, 15:25], np.s_[28:44, 15:25]
"""The middles of the glyphs in the reader's crop. They are narrow, to leave out the edge of an overlapping card."""
_SAMPLED = 16
"""How many of a glyph's darkest pixels are taken for its ink, and of its lightest for the paper."""
FAINTEST_INK = 0.35
"""The share of the paper's light that the ink must take. Fainter print is under glare, or fading."""
FAINTEST_SUIT = 0.9
"""As a share of the rank's ink. A solid pip prints darker than a rank's strokes, unless glare lies on it."""
MOST_TILT = np.sin(np.radians(6))
"""A screen draws its cards square, so an index that leans further was probably placed badly by the finder."""


def _absorbed(glyph: Image) -> Array:
    """Returns how much blue, green and red the ink takes away, as shares of the paper's light."""
    pixels = glyph.reshape(-1, 3)
    pixels = pixels[np.argsort(pixels.min(axis=1), kind="stable")]
    ink, paper = pixels[:_SAMPLED].mean(axis=0), pixels[-_SAMPLED:].mean(axis=0)
    return np.asarray(np.maximum(paper - ink, 0) / max(paper.max(), 1))


def _cells(glyph: Image) -> Array:
    cells = cv2.resize(glyph.min(axis=2).astype(np.float32), (CELLS, CELLS), interpolation=cv2.INTER_AREA)
    return np.asarray(FULL_INK * (cells.max() - cells) / max(np.ptp(cells), 1))


def fingerprint(screen: Image, index: Index) -> str:
    """Returns the text for `CardReading.picture`, which is empty for an index that is not plainly in view."""
    # The lower index of a covered card is often cut in half.
    if index.upside_down:
        return ""
    if index.named()[0] == UNREAD or np.abs(index.down).min() > MOST_TILT:
        return ""
    crop = contract.cut_index(screen, *index.points)
    rank, suit = crop[_RANK], crop[_SUIT]
    colour = _absorbed(suit)
    rank_ink, suit_ink = _absorbed(rank).max(), colour.max()
    if min(rank_ink, suit_ink) < FAINTEST_INK or suit_ink < FAINTEST_SUIT * rank_ink:
        return ""
    return Fingerprint(_cells(rank), _cells(suit), FULL_INK * colour / suit_ink).to_text()
