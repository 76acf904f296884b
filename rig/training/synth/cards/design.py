"""What every made-up deck has: lettering, colours, a size, and a back."""

from abc import ABC, abstractmethod
from dataclasses import replace

import cv2
import numpy as np

from rig.pixels import Array, Image
from rig.training.synth.artwork import Artwork
from rig.training.synth.cards.face import Face, Glyph
from rig.training.synth.cards.lettering import Lettering
from rig.training.synth.cards.palettes import any_palette
from rig.training.synth.paint import Rng, chance, colour, fit, flat, mix, pick, rounded, stamp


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

    _widest_border = 0.025
    """As a share of the card's width. Any wider, and it would run into the indices."""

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
        radius = round(self.width * self.rng.uniform(0.01, 0.12))
        self.outline = rounded(self.width, self.height, radius)
        self._border = np.zeros_like(self.outline)
        if self.palette.line_art or (self.on_screen and chance(self.rng, 0.25)):
            weight = max(1, round(self.width * self.rng.uniform(0.01, self._widest_border)))
            inside = rounded(self.width - 2 * weight, self.height - 2 * weight, max(radius - weight, 0))
            self._border = 255 - np.pad(inside, weight)

    def bordered(self, face: Face, suit: str) -> Face:
        """Returns the face with the deck's border, if it has one, in the ink of this suit."""
        if not self._border.any():
            return face
        picture = mix(face.picture, flat(self.width, self.height, self.palette.pips[suit]), self._border / 255)
        return replace(face, picture=picture)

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

    def _panelled_back(self) -> Face:
        """Returns a back that is the card's own paper, with a solid or a patterned panel on it."""
        picture = flat(self.width, self.height, self.palette.papers["S"])
        panel = pick(self.rng, [flat(self.width, self.height, self.palette.pips["S"]), self._lattice()])
        margin = max(1, round(self.width * self.rng.uniform(0.08, 0.2)))
        picture[margin:-margin, margin:-margin] = panel[margin:-margin, margin:-margin]
        return self.bordered(Face(picture, [], face_up=False), "S")

    def back(self) -> Face:
        rng = self.rng
        if self.palette.line_art:
            return self._panelled_back()
        if self.on_screen and chance(rng, 0.2):
            pattern = flat(self.width, self.height, rng.permutation([rng.uniform(90, 255), *rng.uniform(0, 70, 2)]))
        elif chance(rng, 0.45):
            pattern = fit(pick(rng, self.art.backs)[..., rng.permutation(3)], self.width, self.height)
        else:
            pattern = self._lattice()
        border = round(self.width * rng.uniform(0.02, 0.09))
        if border and chance(rng, 0.75):
            cv2.rectangle(pattern, (0, 0), (self.width, self.height), [rng.uniform(215, 255)] * 3, 2 * border)
        return Face(pattern, [], face_up=False)
