"""What every made-up deck has: lettering, colours, a size, and a back."""

from abc import ABC, abstractmethod

import cv2
import numpy as np

from rig.pixels import Array, Image
from rig.training.synth.artwork import Artwork
from rig.training.synth.cards.face import Face, Glyph
from rig.training.synth.cards.lettering import Lettering
from rig.training.synth.cards.palettes import any_palette
from rig.training.synth.paint import Rng, chance, colour, fit, flat, pick, rounded, stamp


class Design(ABC):
    width: int
    height: int
    outline: Image
    span: float
    """From an index's rank to its suit, in pixels."""
    index_at: Array
    """About where the first index lies on the card."""
    least_pitch: float
    """How much of a card's width must stay in view for that index to show."""

    def __init__(self, rng: Rng, art: Artwork, on_screen: bool) -> None:
        self.rng, self.art, self.on_screen = rng, art, on_screen
        self.lettering = Lettering(rng, art, on_screen)
        self.palette = any_palette(rng, on_screen)
        self.courts = pick(rng, art.courts)

    @abstractmethod
    def face(self, card: str) -> Face:
        """Returns one card, face up."""

    def joker(self) -> Face | None:
        return None

    def _cut_to(self, height: float, aspect: float) -> None:
        self.height = round(height)
        self.width = round(height * aspect)
        self.outline = rounded(self.width, self.height, round(self.width * self.rng.uniform(0.01, 0.12)))

    def rank(self, card: str, height: float, at: Array) -> Glyph:
        return Glyph(self.lettering.rank(card[0], height), at, self.palette.ranks[card[1]])

    def pip(self, card: str, height: float, at: Array) -> Glyph:
        return Glyph(self.lettering.pip(card[1], height), at, self.palette.pips[card[1]])

    def _lattice(self) -> Image:
        rng = self.rng
        ground = pick(rng, [np.array([130, 50, 20]), np.array([30, 25, 160]), colour(rng, 0, 170)])
        pattern = flat(self.width, self.height, ground + colour(rng, 0, 40))
        line = pick(rng, [colour(rng, 190, 255), ground + 70]).tolist()
        pitch = max(3, int(self.width / rng.uniform(5, 24)))
        slant = self.height * pick(rng, [0.6, 1, 1, 0])
        for sign in pick(rng, [(1, -1), (1, -1), (1,), ()]):
            for x in range(-self.height, self.width + self.height, pitch):
                cv2.line(pattern, (x, 0), (int(x + sign * slant), self.height), line, 1, cv2.LINE_AA)
        if chance(rng, 0.5):
            emblem = pick(rng, [*self.lettering.signs.values(), self.lettering.rank("8", 40), rounded(40, 40, 20)])
            side = self.width * rng.uniform(0.25, 0.6)
            stamp(pattern, fit(emblem, side, side), self.width / 2, self.height / 2, colour(rng, 90))
        return pattern

    def back(self) -> Face:
        rng = self.rng
        if chance(rng, 0.45):
            pattern = fit(pick(rng, self.art.backs)[..., rng.permutation(3)], self.width, self.height)
        else:
            pattern = self._lattice()
        border = round(self.width * rng.uniform(0.02, 0.09))
        if border and chance(rng, 0.75):
            cv2.rectangle(pattern, (0, 0), (self.width, self.height), [rng.uniform(215, 255)] * 3, 2 * border)
        return Face(pattern, [], face_up=False)
