"""The ranks and the pips of a made-up deck, at any size."""

from functools import cache

import cv2
import numpy as np

from rig.pixels import Image
from rig.training.synth.artwork import Artwork, Glyphs
from rig.training.synth.cards import strokes
from rig.training.synth.cards.face import FOREIGN
from rig.training.synth.decks import RANKS
from rig.training.synth.fonts import Font
from rig.training.synth.paint import Rng, chance, fit, pick, trim, weighted

_FOREIGN_LETTERS = "BBBDDVRTCNHДДДВФЛ"
"""From the courts and aces of Russian, German, French, Dutch and Nordic decks."""
_ON_PAPER = {"stroked": 0.4, "lifted": 0.2, "typeset": 0.4}
_ON_SCREEN = {"stroked": 0.17, "lifted": 0.08, "typeset": 0.55, "display": 0.2}
_WEIGHTED_HEIGHT = 56
"""Glyphs are scaled to this before their strokes are thickened, so that all gain alike."""


@cache
def _typeset(font: Font, tracking: int) -> Glyphs:
    return {rank: trim(font.line(rank.replace("T", "10"), tracking)[0]) for rank in RANKS}


def _holes(mask: Image) -> int:
    paper = (np.pad(mask, 1) < 128).astype(np.uint8)
    areas = cv2.connectedComponentsWithStats(paper, connectivity=4)[2][1:, cv2.CC_STAT_AREA]
    return int((areas > 12).sum())


def _bolder(mask: Image, gain: int) -> Image:
    """Returns the glyph with strokes thicker by up to `gain` pixels, but with every bowl still open."""
    mask = fit(mask, mask.shape[1] * _WEIGHTED_HEIGHT / mask.shape[0], _WEIGHTED_HEIGHT)
    for width in range(gain, 1, -1):
        bold = cv2.dilate(np.pad(mask, width), np.ones((width, width + 1), np.uint8))
        if _holes(bold) == _holes(mask):
            return trim(bold)
    return mask


def _blocky(mask: Image, rows: int) -> Image:
    """Returns the glyph as pixel art of so many rows."""
    height, width = mask.shape
    coarse = fit(mask, max(5, width * rows / height), rows)
    solid = (coarse > 0.4 * coarse.max()).astype(np.uint8) * 255
    return np.asarray(cv2.resize(solid, (width, height), interpolation=cv2.INTER_NEAREST_EXACT))


def _hollow(mask: Image) -> Image:
    mask = np.pad(fit(mask, 56, 56), 1)
    return np.asarray(cv2.subtract(mask, cv2.erode(mask, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (13, 13)))))


class Lettering:
    def __init__(self, rng: Rng, art: Artwork, on_screen: bool) -> None:
        self._rng = rng
        self.font = pick(rng, pick(rng, art.families))
        self._letters = self._any_alphabet(art, on_screen)
        self.signs = pick(rng, art.pips)
        if chance(rng, 0.4):
            self.signs = strokes.pips(rng)
        if on_screen and chance(rng, 0.03):
            self.signs = self.signs | {suit: _hollow(self.signs[suit]) for suit in pick(rng, ["DH", "CDHS"])}
        self.rank_aspect = rng.uniform(0.45, 0.85)
        if on_screen:
            self.rank_aspect = rng.uniform(0.5, 0.98)
        self.ten_width = rng.uniform(1.1, 2)
        self.pip_aspect = rng.uniform(0.68, 1.08)
        self._weight = weighted(rng, {0: 0.75, 3: 0.15, 5: 0.1})
        self.pixel_rows = 0
        if on_screen and chance(rng, 0.1):
            self.pixel_rows = int(rng.integers(9, 15))
        self._foreign = chance(rng, 0.07)

    def _any_alphabet(self, art: Artwork, on_screen: bool) -> Glyphs:
        rng, sources = self._rng, _ON_PAPER
        if on_screen:
            sources = _ON_SCREEN
        source = weighted(rng, sources)
        if source == "display" and art.display_families:
            self.font = pick(rng, pick(rng, art.display_families))
        letters = _typeset(self.font, pick(rng, [-6, -3, 0]))
        if source == "stroked":
            letters = strokes.lettering(rng)
        elif source == "lifted":
            letters = letters | pick(rng, art.alphabets)
        if chance(rng, 0.25):
            letters = letters | {"Q": strokes.queen(rng)}
        if chance(rng, 0.25):
            letters = letters | {"J": strokes.jack(rng)}
        return letters

    def name(self, card: str) -> str:
        """Returns what this deck's index says of a card: a foreign deck has other letters for A, J and Q."""
        if self._foreign and card[0] in "AJQ":
            return FOREIGN + card[1]
        return card

    def _foreign_letter(self) -> Image:
        letter = pick(self._rng, _FOREIGN_LETTERS)
        if letter in self.font.characters and chance(self._rng, 0.5):
            return trim(self.font.glyph(letter)[0])
        return strokes.foreign_letter(self._rng)

    def rank(self, rank: str, height: float) -> Image:
        """Takes a rank or `FOREIGN`, and the height of a digit."""
        if rank == FOREIGN:
            glyph = self._foreign_letter()
            eight = glyph.shape
        else:
            glyph = self._letters[rank]
            eight = self._letters["8"].shape
        taller = np.clip(glyph.shape[0] / eight[0], 0.9, 1.25)
        wider = np.clip(glyph.shape[1] / eight[1], 0.6, 1.35)
        if rank == "T":
            wider = self.ten_width
        if self._weight:
            glyph = _bolder(glyph, self._weight)
        if self.pixel_rows:
            glyph = _blocky(glyph, self.pixel_rows)
        return fit(glyph, height * self.rank_aspect * wider, height * taller)

    def pip(self, suit: str, height: float) -> Image:
        sign, width = self.signs[suit], height * self.pip_aspect
        if suit == "D":
            width *= 0.9
        if self.pixel_rows:
            sign = _blocky(sign, self.pixel_rows + 1)
        return fit(sign, width, height)
