"""Decks with the usual index: a rank and a suit close together, in one, two or four corners."""

import cv2
import numpy as np

from rig.pixels import Array, Image
from rig.training.synth.artwork import Artwork
from rig.training.synth.cards.design import Design
from rig.training.synth.cards.face import Face, Glyph, PrintedIndex, Sheet
from rig.training.synth.paint import Rng, chance, fit, pick, stamp, trim, weighted

_SIDES = [(x, y) for x in (0.0, 1.0) for y in (0.0, 1.0)]
_SIX = [*_SIDES, (0.0, 0.5), (1.0, 0.5)]
_EIGHT = [*_SIDES, *((x, y) for x in (0.0, 1.0) for y in (1 / 3, 2 / 3))]
PIP_PLACES = {
    "2": [(0.5, 0.0), (0.5, 1.0)],
    "3": [(0.5, 0.0), (0.5, 0.5), (0.5, 1.0)],
    "4": _SIDES,
    "5": [*_SIDES, (0.5, 0.5)],
    "6": _SIX,
    "7": [*_SIX, (0.5, 0.25)],
    "8": [*_SIX, (0.5, 0.25), (0.5, 0.75)],
    "9": [*_EIGHT, (0.5, 0.5)],
    "T": [*_EIGHT, (0.5, 1 / 6), (0.5, 5 / 6)],
}
_LAYOUTS_ON_PAPER = {"below": 0.95, "beside": 0.04, "above": 0.01}
_LAYOUTS_ON_SCREEN = {"below": 0.75, "beside": 0.21, "above": 0.04}
_BODIES_ON_PAPER = {"pips": 0.96, "emblem": 0.03, "large index": 0.01}
_BODIES_ON_SCREEN = {"pips": 0.42, "emblem": 0.28, "cabinet": 0.14, "large index": 0.16}
_LEAST_ROOM = 8
"""In pixels: with less between the indices, a card has no room for pips."""


class CornerDesign(Design):
    """A deck whose rank and suit are about `span` pixels apart."""

    def __init__(self, rng: Rng, art: Artwork, span: float, on_screen: bool) -> None:
        super().__init__(rng, art, on_screen)
        self.span = span
        layouts, bodies = _LAYOUTS_ON_PAPER, _BODIES_ON_PAPER
        if on_screen:
            layouts, bodies = _LAYOUTS_ON_SCREEN, _BODIES_ON_SCREEN
        self._layout = weighted(rng, layouts)
        self._body = weighted(rng, bodies)
        self._choose_index()
        self._choose_card()
        self._choose_ornament()

    def _choose_index(self) -> None:
        rng, lettering = self.rng, self.lettering
        # Sizes are in heights of the rank until that is known.
        pip, gap = rng.uniform(0.5, 0.95), rng.uniform(0.04, 0.32)
        if self.on_screen:
            pip = weighted(rng, {rng.uniform(0.55, 1.15): 0.88, rng.uniform(0.8, 1.6): 0.12})
        extent = (1 + pip) / 2
        if self._layout == "beside":
            extent = (lettering.rank_aspect * 1.1 + pip * lettering.pip_aspect) / 2
            if chance(rng, 0.3):
                gap += rng.uniform(0, 0.9)
        elif self.on_screen and chance(rng, 0.15):
            gap += rng.uniform(0, 0.5)
        self._rank_height = self.span / (extent + gap)
        self._pip_height = self._rank_height * pip
        self._gap = self._rank_height * gap
        self._margin = self._rank_height * rng.uniform(0.1, 0.55, 2)
        pip_width = self._pip_height * lettering.pip_aspect
        self._column = max(self._rank_height * lettering.rank_aspect * max(1.0, lettering.ten_width * 0.85), pip_width)
        self.least_pitch = self._margin[0] + self._column
        if self._layout == "beside":
            self.least_pitch += self._gap + pip_width
        self.index_at = self._margin + self.span / 2

    def _choose_card(self) -> None:
        rng = self.rng
        self._jumbo = self._body in ("cabinet", "large index") or chance(rng, 0.15 + 0.35 * self.on_screen)
        ranks_tall = rng.uniform(6.5, 11.5)
        if self._jumbo:
            ranks_tall = rng.uniform(3.2, 6.5)
        if self.on_screen and self._body == "emblem" and chance(rng, 0.3):
            ranks_tall = rng.uniform(2.4, 3.4)
        aspect = rng.uniform(0.62, 0.78)
        if self.on_screen and chance(rng, 0.15):
            aspect = rng.uniform(0.78, 0.95)
        self._cut_to(max(self._rank_height * ranks_tall, self.span * 2.5), aspect)
        one_way_body = self._body in ("cabinet", "large index")
        tall = self.height > self._rank_height * 4.4
        self._two_way = tall and not one_way_body and chance(rng, 0.97 - 0.25 * self.on_screen)
        self._corners: tuple[str, ...] = ("left",)
        if self.least_pitch < 0.3 * self.width and not one_way_body:
            self._corners = weighted(rng, {("left",): 8, ("left", "right"): 3, ("right",): 1})
        elif self._body == "pips":
            self._body = "emblem"

    def _choose_ornament(self) -> None:
        rng = self.rng
        self._inset = self.least_pitch + self._rank_height * rng.uniform(0.03, 0.4)
        self._room = self.width - 2 * self._inset
        self._framed = chance(rng, 0.6)
        self._panelled = self._jumbo and self._body == "pips" and chance(rng, 0.2)
        self._body_pip = rng.uniform(0.14, 0.21)
        self._court_pip = pick(rng, [0, rng.uniform(1, 1.9)])
        self._emblem_size = rng.uniform(0.6, 0.98)
        self._busts = chance(rng, 0.5)

    def _print_bust(self, sheet: Sheet, card: str, size: Array, at: Array) -> None:
        bust = fit(self.courts[card][: self.rng.integers(80, 130)], *size)
        if self.lettering.pixel_rows:
            coarse = fit(bust, *size * self.lettering.pixel_rows / self._rank_height)
            bust = cv2.resize(coarse, bust.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT)
        stamp(sheet.picture, np.where(bust.min(axis=2) < 235, 255, 0).astype(np.uint8), at[0], at[1], bust)

    def _print_emblem(self, sheet: Sheet, card: str) -> None:
        """One large pip, or a court's head, in the middle or the lower corner."""
        side = min(self.width - self._inset * 0.8, self.height * 0.48) * self._emblem_size
        at = sheet.size - side * np.array([0.6, 0.65])
        if self._two_way:
            side, at = min(side, self._room * 1.3), sheet.size / 2
        if side <= 4:
            return
        if card[0] in "JQK" and self._busts:
            self._print_bust(sheet, card, np.array([side, side]), at)
        else:
            sheet.print(self.pip(card, side, at))

    def _print_cabinet_art(self, sheet: Sheet, card: str) -> None:
        """As on a video poker machine: a large pip below the index, and a court's head beside it."""
        index_foot = self._margin[1] + self.span * 1.9
        side = min(self.height - index_foot, self.width * 0.75) * self._emblem_size
        if side > 4:
            sheet.print(self.pip(card, side, np.array([self.width / 2, self.height * 0.96 - side * 0.55])))
        size = np.array([self.width * 0.94 - self._inset, self.height * 0.88 - side * 1.05])
        if card[0] in "JQK" and size.min() > 4:
            self._print_bust(sheet, card, size, np.array([self._inset, self.height * 0.05]) + size / 2)

    def _print_large_index(self, sheet: Sheet, name: str) -> list[PrintedIndex]:
        """The index again, as large as fits beside the small one. Some decks repeat only the rank."""
        widest = max(self.lettering.rank_aspect * self.lettering.ten_width, self.lettering.pip_aspect)
        height = min((self.width * 0.97 - self.least_pitch) / widest, self.height * 0.4) * self._emblem_size**0.5
        if height < self._rank_height * 1.1:
            return []
        x = (self.least_pitch + self.width * 0.97) / 2
        if self._busts and self._framed:
            sheet.print(self.rank(name, height, np.array([x, self.height * 0.92 - height / 2])))
            return []
        rank = self.rank(name, height, np.array([x, self.height * 0.5 - height * 0.6]))
        pip = self.pip(name, height * (0.8 + self._body_pip), np.array([x, self.height * 0.5 + height * 0.62]))
        return [sheet.print_index(name, rank, pip, "centre")]

    def _print_court(self, sheet: Sheet, card: str) -> None:
        x, y = round(self._inset), round(self._margin[1] + self._rank_height * 0.35)
        sheet.picture[y:-y, x:-x] = fit(self.courts[card], self.width - 2 * x, self.height - 2 * y)
        if self._framed:
            ink = pick(self.rng, [(30, 30, 30), (170, 90, 40)])
            cv2.rectangle(sheet.picture, (x, y), (self.width - x, self.height - y), ink, 1)
        if side := min(self._rank_height * self._court_pip, self._room * 0.4):
            # The English pattern has a large pip in the frame's corner, hard by the index.
            pip = self.pip(card, side, np.array([x, y]) + side * 0.58 * np.array([self.lettering.pip_aspect, 1]))
            clearing = Glyph(np.full_like(pip.mask, 255), pip.at, self.palette.papers[card[1]])
            for turned in (False, True):
                sheet.print(clearing, turned)
                sheet.print(pip, turned)

    def _print_pips(self, sheet: Sheet, card: str) -> None:
        side = min(self.height * self._body_pip, self._room * 0.42)
        pip = self.pip(card, side, np.zeros(2))
        first = np.array([self._inset + pip.mask.shape[1] / 2, self.height * 0.1 + side / 2])
        for place in PIP_PLACES[card[0]]:
            mask = pip.mask
            if place[1] > 0.5:
                mask = mask[::-1]
            sheet.print(Glyph(mask, first + np.array(place) * (sheet.size - 2 * first), pip.ink))

    def _print_body(self, sheet: Sheet, card: str) -> None:
        if self._body == "cabinet":
            self._print_cabinet_art(sheet, card)
            return
        if self._body == "emblem" or self._room < _LEAST_ROOM:
            self._print_emblem(sheet, card)
            return
        if self._panelled:
            near = np.array([self._inset, self.height * 0.25])
            corners = np.array([near, sheet.size - near]).astype(int).tolist()
            cv2.rectangle(sheet.picture, corners[0], corners[1], self.palette.pips[card[1]].tolist(), 1)
        if card[0] in "JQK":
            self._print_court(sheet, card)
        elif card[0] == "A":
            sheet.print(self.pip(card, self._room * self.rng.uniform(0.3, 0.95), sheet.size / 2))
        else:
            self._print_pips(sheet, card)

    def _index_places(self, rank: Image, pip: Image, corner: str) -> Array:
        """Returns the centres of the rank and of the suit."""
        (rank_height, rank_width), (pip_height, pip_width) = rank.shape, pip.shape
        if self._layout == "beside":
            size = np.array([rank_width + self._gap + pip_width, max(rank_height, pip_height)])
            places = np.array([[rank_width / 2, size[1] / 2], [size[0] - pip_width / 2, size[1] / 2]])
        else:
            size = np.array([max(self._column, rank_width), rank_height + self._gap + pip_height])
            places = np.array([[size[0] / 2, rank_height / 2], [size[0] / 2, size[1] - pip_height / 2]])
        if self._layout == "above":
            places[:, 1] = size[1] - places[:, 1]
        if corner == "right":
            places[:, 0] += self.width - 2 * self._margin[0] - size[0]
        return np.asarray(places + self._margin)

    def _ends(self) -> tuple[bool, ...]:
        """Returns, for each end of the card that has an index, whether it is turned."""
        if self._two_way:
            return False, True
        return (False,)

    def face(self, card: str) -> Face:
        name, suit = self.lettering.name(card), card[1]
        sheet = Sheet(self.width, self.height, self.palette.papers[suit])
        indices = []
        if self._body == "large index":
            indices += self._print_large_index(sheet, name)
        else:
            self._print_body(sheet, card)
        rank = self.lettering.rank(name[0], self._rank_height)
        pip = self.lettering.pip(suit, self._pip_height)
        for corner in self._corners:
            rank_at, pip_at = self._index_places(rank, pip, corner)
            glyphs = Glyph(rank, rank_at, self.palette.ranks[suit]), Glyph(pip, pip_at, self.palette.pips[suit])
            indices += [sheet.print_index(name, *glyphs, corner, turned) for turned in self._ends()]
        return Face(sheet.picture, indices)

    def joker(self) -> Face:
        """The word runs down the edge; its J and its K stand in for the rank and the suit."""
        sheet = Sheet(self.width, self.height, self.palette.papers["S"])
        figure = fit(pick(self.rng, self.art.jokers), self.width * 0.55, self.height * 0.65)
        stamp(sheet.picture, np.full(figure.shape[:2], 255, np.uint8), self.width / 2, self.height / 2, figure)
        pitch, ink = self.span / 2, self.palette.pips[pick(self.rng, "SH")]
        size = np.array([self.rng.uniform(0.55, 1.0), 0.85]) * pitch
        letters = [
            Glyph(fit(trim(self.lettering.font.glyph(letter)[0]), *size), self._margin + pitch * at, ink)
            for letter, at in zip("JOKER", np.array([(0.5, row + 0.5) for row in range(5)]), strict=True)
        ]
        indices = []
        for turned in self._ends():
            for letter in (letters[1], *letters[3:]):
                sheet.print(letter, turned)
            indices.append(sheet.print_index("joker", letters[0], letters[2], "left", turned))
        return Face(sheet.picture, indices)
