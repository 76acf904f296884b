"""Decks whose rank and suit are spread over the face, as poker clients and web games draw them."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from rig.pixels import Array
from rig.training.synth.artwork import Artwork
from rig.training.synth.cards.design import Design
from rig.training.synth.cards.face import Face, Glyph, PrintedIndex, Sheet, index_of
from rig.training.synth.paint import Rng, chance, pick, weighted

_MOST_SPAN = 3.9
"""In heights of the smaller glyph. Any further apart, and the reader's crop would not show them."""
LEFT, MIDDLE, RIGHT = 0.0, 0.5, 1.0
TOP, FOOT = 0.0, 1.0


@dataclass(frozen=True)
class Spot:
    """A glyph's height as a share of the card's, and how it is aligned within the margins, from 0 to 1."""

    height: float
    across: float
    down: float


@dataclass(frozen=True)
class Plan:
    rank: Spot
    suit: Spot
    place: str
    """One of `contract.PLACES`."""


def _stacked(rng: Rng) -> Plan:
    inward = rng.uniform(0, 0.25)
    rank_height, suit_height = rng.uniform(0.2, 0.4), rng.uniform(0.18, 0.42)
    if chance(rng, 0.2):
        return Plan(Spot(rank_height, MIDDLE, FOOT - inward), Spot(suit_height, MIDDLE, inward), "centre")
    return Plan(Spot(rank_height, MIDDLE, inward), Spot(suit_height, MIDDLE, FOOT - inward), "centre")


def _huddled(rng: Rng) -> Plan:
    """An index of ordinary proportions, alone in the middle of a bare face."""
    height, apart, down = rng.uniform(0.1, 0.26), rng.uniform(0.08, 0.3), rng.uniform(0.44, 0.56)
    suit_height = height * rng.uniform(0.7, 1.5)
    if chance(rng, 0.3):
        apart *= 1.5
        return Plan(
            Spot(height, MIDDLE - apart, down), Spot(min(suit_height, height * 1.1), MIDDLE + apart, down), "centre"
        )
    return Plan(Spot(height, MIDDLE, down - apart), Spot(suit_height, MIDDLE, down + apart), "centre")


def _side_by_side(rng: Rng) -> Plan:
    height = rng.uniform(0.15, 0.3)
    return Plan(Spot(height, LEFT, MIDDLE), Spot(height * rng.uniform(0.75, 1.15), RIGHT, MIDDLE), "centre")


def _rank_above_large_suit(rng: Rng) -> Plan:
    suit = Spot(rng.uniform(0.3, 0.48), pick(rng, [RIGHT, RIGHT, MIDDLE]), rng.uniform(0.88, 1))
    return Plan(Spot(rng.uniform(0.24, 0.44), LEFT, TOP), suit, "centre")


def _suit_above_large_rank(rng: Rng) -> Plan:
    rank = Spot(rng.uniform(0.34, 0.55), pick(rng, [RIGHT, rng.uniform(0.5, 1)]), rng.uniform(0.8, 1))
    return Plan(rank, Spot(rng.uniform(0.17, 0.32), pick(rng, [LEFT] * 5 + [RIGHT]), TOP), "centre")


def _suit_in_the_middle(rng: Rng) -> Plan:
    return Plan(Spot(rng.uniform(0.09, 0.24), LEFT, TOP), Spot(rng.uniform(0.16, 0.4), MIDDLE, MIDDLE), "centre suit")


def _suit_off_the_middle(rng: Rng) -> Plan:
    suit = Spot(rng.uniform(0.22, 0.42), rng.uniform(0, 0.6), rng.uniform(0.5, 0.85))
    return Plan(Spot(rng.uniform(0.12, 0.24), LEFT, TOP), suit, "centre suit")


def _rank_in_the_middle(rng: Rng) -> Plan:
    return Plan(Spot(rng.uniform(0.2, 0.42), MIDDLE, MIDDLE), Spot(rng.uniform(0.11, 0.22), LEFT, TOP), "centre rank")


_PLANS: dict[Callable[[Rng], Plan], float] = {
    _stacked: 0.14,
    _huddled: 0.16,
    _side_by_side: 0.07,
    _rank_above_large_suit: 0.19,
    _suit_above_large_rank: 0.24,
    _suit_in_the_middle: 0.22,
    _suit_off_the_middle: 0.1,
    _rank_in_the_middle: 0.09,
}


class SpreadDesign(Design):
    """A deck whose smaller glyph is about `detail` pixels tall."""

    _widest_border = 0.07

    def __init__(self, rng: Rng, art: Artwork, detail: float) -> None:
        super().__init__(rng, art, on_screen=True)
        planner = weighted(rng, _PLANS)
        self._lay_out(planner(rng), detail)
        while self.span > _MOST_SPAN * detail or self._glyphs_touch("8S"):
            self._lay_out(planner(rng), detail)
        self._twin = weighted(rng, {"turned": 0.55, "upright": 0.2, "none": 0.25})
        if planner is _suit_off_the_middle:
            self._twin = "none"
        self._rings = self._plan.place == "centre suit" and chance(rng, 0.3)
        self._busts = self._plan.place == "centre" and chance(rng, 0.1)

    def _lay_out(self, plan: Plan, detail: float) -> None:
        self._plan = plan
        self._cut_to(detail / min(plan.rank.height, plan.suit.height), self.rng.uniform(0.62, 0.85))
        self._margin = self.width * self.rng.uniform(0.04, 0.14, 2)
        if plan.rank.down == plan.suit.down:
            self._margin[0] = self.width * self.rng.uniform(0.08, 0.27)
        rank, suit = self._glyphs("8S")
        self.span = float(np.hypot(*(suit.at - rank.at)))
        self.index_at = (rank.at + suit.at) / 2
        self.least_pitch = max(glyph.at[0] + glyph.mask.shape[1] * 0.7 for glyph in (rank, suit))

    def _placed(self, glyph: Glyph, spot: Spot) -> Glyph:
        size = np.array(glyph.mask.shape[::-1])
        slack = np.array([self.width, self.height]) - 2 * self._margin - size
        return Glyph(glyph.mask, self._margin + size / 2 + slack * [spot.across, spot.down], glyph.ink)

    def _glyphs(self, card: str) -> tuple[Glyph, Glyph]:
        plan, nowhere = self._plan, np.zeros(2)
        rank = self._placed(self.rank(card, plan.rank.height * self.height, nowhere), plan.rank)
        suit = self._placed(self.pip(card, plan.suit.height * self.height, nowhere), plan.suit)
        if plan.rank.down == plan.suit.down and card[0] == "T":
            # A line of text grows both ways from its middle.
            growth = np.array([rank.mask.shape[1] * (1 - 1 / self.lettering.ten_width) / 2, 0])
            return Glyph(rank.mask, rank.at - growth, rank.ink), Glyph(suit.mask, suit.at + growth, suit.ink)
        return rank, suit

    def _glyphs_touch(self, card: str) -> bool:
        rank, suit = self._glyphs(card)
        reach = (np.array(rank.mask.shape[::-1]) + suit.mask.shape[::-1]) / 2
        return bool((np.abs(rank.at - suit.at) < reach + 1).all())

    def _print_rings(self, sheet: Sheet, suit: Glyph) -> None:
        radius = min(self.width * 0.42, suit.mask.shape[0] * self.rng.uniform(0.8, 1.5))
        for _ in range(int(self.rng.integers(1, 5))):
            centre = (suit.at + self.rng.normal(0, 0.08, 2) * radius).astype(int).tolist()
            weight = max(1, round(self.width * 0.02))
            cv2.circle(sheet.picture, centre, int(radius), suit.ink.tolist(), weight, cv2.LINE_AA)

    def _print_twin(self, sheet: Sheet, glyph: Glyph) -> tuple[Glyph, Array]:
        """Prints a corner's glyph again in the opposite corner. Returns it, and its centre."""
        twin = Glyph(glyph.mask, sheet.size - glyph.at, glyph.ink)
        if self._twin == "turned":
            return twin, sheet.print(glyph, turned=True)
        return twin, sheet.print(twin)

    def _print_second_index(
        self, sheet: Sheet, first: PrintedIndex, card: str, rank: Glyph, suit: Glyph
    ) -> PrintedIndex:
        if first.place == "centre rank":
            twin, centre = self._print_twin(sheet, suit)
            return index_of(card, rank, twin, "centre rank", np.array([first.centres[0], centre]))
        twin, centre = self._print_twin(sheet, rank)
        centres = np.array([centre, first.centres[1]])
        if self._twin == "turned":
            return index_of(card, rank, suit, "centre suit", centres)
        # Nothing tells an upright 9 in this corner from a turned 6. `distinct` prefers the upper corner.
        return index_of(card, twin, suit, "centre suit", centres).as_turned()

    def face(self, card: str) -> Face:
        name = self.lettering.name(card)
        sheet = Sheet(self.width, self.height, self.palette.papers[card[1]])
        rank, suit = self._glyphs(name)
        if self._busts and card[0] in "JQK":
            watermark = cv2.resize(self.courts[card][:130], (self.width, self.height), interpolation=cv2.INTER_AREA)
            cv2.addWeighted(sheet.picture, 0.8, watermark, 0.2, 0, sheet.picture)
        if self._rings:
            self._print_rings(sheet, suit)
        indices = [sheet.print_index(name, rank, suit, self._plan.place)]
        if self._plan.place != "centre" and self._twin != "none":
            indices.append(self._print_second_index(sheet, indices[0], name, rank, suit))
        return Face(sheet.picture, indices)
