"""Where each card lies, from its indices, when a profile gives a card's size."""

import math
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from rig.pixels import Array
from rig.schema.cards import UNREAD
from rig.schema.reading import CardReading
from rig.vision.grouping import PhysicalCard, physical_cards
from rig.vision.indices import Index

FINDER_CARD_HEIGHT = 88
"""Scaled to this, both standard and jumbo indices are of a size that the finder knows."""
LEAST_SPAN, MOST_SPAN, MOST_CENTRAL_SPAN = 0.055, 0.55, 0.8
"""An index's distance from rank to suit, as a share of the card's height."""
SQUARE = 0.95
"""The cosine above which a card is taken to lie square to the screen."""
PARALLEL = 0.8
"""The least cosine between two indices of one card."""
NEAREST_TOP_CORNERS = 0.45
"""How close the two upper indices of one card can be, in card widths."""
REACH_SAME_NAME, REACH_COMPATIBLE, REACH_OTHER_NAME = 0.4, 0.22, 0.1
"""How far apart two indices may put their card's centre, in card widths, by how well their readings agree."""
OTHER_NAME_PENALTY = 0.15
"""Added to the misfit of indices that read differently, so that those that agree are joined first."""
LONE_INDEX_SCORE, LONE_INDEX_GUESS = 0.25, 0.15
"""A lone index that was not named is a card if the finder's score and the reader's best guess are above these."""
LIKE_SPAN = 1.15
"""The corner indices of one design differ in span by less than this factor."""
MIDDLE = 0.36
"""How far the middle of a card reaches from its centre, as a share of its width and of its height."""


@dataclass(frozen=True)
class Placed:
    """A physical card."""

    centre: Array
    size: Array
    card: str = UNREAD
    confidence: float = 0.0
    index: Index | None = None
    whole: bool = False
    """Its place is that of the whole card, and not of a patch of it."""
    corners: int = 0
    """How many of its indices show, and say the same."""
    by_paper: bool = False
    """It was placed by the outline of its paper."""

    @property
    def top_left(self) -> Array:
        return np.asarray(self.centre - self.size / 2)

    @property
    def sideways(self) -> bool:
        return bool(self.size[0] > self.size[1])

    def reading(self, picture: str = "") -> CardReading:
        x, y, width, height = (round(float(v)) for v in (*self.top_left, *self.size))
        nearest = {}
        if self.index and "?" in self.card:
            nearest = self.index.nearest()
        return CardReading(
            card=self.card,
            confidence=round(self.confidence, 4),
            box=(x, y, width, height),
            nearest=nearest,
            picture=picture,
        )


def _axes(index: Index) -> Array:
    """Returns the unit vectors across and down the index's card."""
    down = index.down
    if abs(down).max() >= SQUARE:
        down = np.round(down)
    return np.array([[down[1], -down[0]], down])


def _inset(index: Index, card: Array) -> Array:
    """Returns how far an index lies from its card's side and top."""
    if index.suit_beside:
        return np.asarray(np.minimum(index.span * np.array([1.1, 0.7]), card * [0.35, 0.3]))
    return np.asarray(np.minimum(index.span * np.array([0.6, 1.15]), card * [0.2, 0.3]))


def _centre(index: Index, card: Array) -> Array:
    """Returns the centre of the index's card, to within about a tenth of its width."""
    central = {"centre": index.at, "centre rank": index.points[0], "centre suit": index.points[1]}
    if index.place in central:
        return np.asarray(central[index.place])
    inward = card / 2 - _inset(index, card)
    if index.place == "right":
        inward[0] = -inward[0]
    return np.asarray(index.at + inward @ _axes(index))


class _KnownSize:
    """The geometry of cards of one size: two indices are one card's if they put it in one place."""

    def __init__(self, card: Array) -> None:
        self._card = card
        self._centres: dict[Index, Array] = {}

    def centre(self, index: Index) -> Array:
        if index not in self._centres:
            self._centres[index] = _centre(index, self._card)
        return self._centres[index]

    def offset(self, corner: Index, point: Array) -> float:
        """Returns how far a point lies from the centre of the corner's card, where its edge is at 0.5."""
        return float(np.abs(_axes(corner) @ (point - self.centre(corner)) / self._card).max())

    def _misfit(self, a: Index, b: Index, width: float) -> float | None:
        apart = math.dist(self.centre(a), self.centre(b)) / width
        if apart >= REACH_SAME_NAME:
            return None
        facing = float(a.down @ b.down)
        if abs(facing) < PARALLEL or (facing > 0 and math.dist(a.at, b.at) < NEAREST_TOP_CORNERS * width):
            return None
        if a.best[0] == b.best[0]:
            return apart
        reach = REACH_OTHER_NAME
        if all("?" in pair or pair[0] == pair[1] for pair in zip(a.named()[0], b.named()[0], strict=False)):
            reach = REACH_COMPATIBLE
        if apart >= reach:
            return None
        return apart + OTHER_NAME_PENALTY

    def link(self, a: Index, b: Index) -> float | None:
        return self._misfit(a, b, self._card[0])

    def may_join(self, ours: list[Index], theirs: list[Index]) -> bool:
        return all(self._misfit(a, b, self._card[0] * 1.5) is not None for a, b in product(ours, theirs))

    def completes(self, corners: list[Index], strays: list[Index]) -> bool:
        return False

    def depth(self, corner: Index, inner: Index) -> float | None:
        offset = self.offset(corner, inner.at)
        if offset > MIDDLE:
            return None
        return offset


def _card_sized(index: Index, card: Array) -> bool:
    most = MOST_SPAN
    if index.central:
        most = MOST_CENTRAL_SPAN
    return bool(LEAST_SPAN < index.span / card[1] < most)


def _with_true_sides(indices: list[Index], geometry: _KnownSize) -> list[Index]:
    """The next card's edge can make a left index look like a right one, so a right one needs company on its card."""
    places = [index.place for index in indices]
    if places.count("left") <= places.count("right"):
        return indices
    corrected = []
    for index in indices:
        namesakes = (other for other in indices if other is not index and other.named()[0] == index.named()[0])
        if index.place == "right" and all(geometry.link(index, other) is None for other in namesakes):
            index = replace(index, places=index.places[[1, 0, *range(2, len(index.places))]])
        corrected.append(index)
    return corrected


def _with_true_lower_corners(indices: list[Index]) -> list[Index]:
    """A lower corner that the next card half covers can look like an index in the middle of a card."""
    corners = [index for index in indices if not index.central]
    if len(corners) <= len(indices) / 2:
        return indices
    largest = LIKE_SPAN * max(corner.span for corner in corners)
    corrected = []
    for index in indices:
        corner_sized = index.central and index.span < largest
        if corner_sized and index.reads_either_way and not index.upside_down:
            index = index.turned()
        if corner_sized and index.upside_down:
            index = replace(index, places=corners[0].places)
        corrected.append(index)
    return corrected


def _stands_alone(index: Index, name: str) -> bool:
    """Whether a single index shows that a card is there."""
    if "?" not in name:
        return True
    # The lower corners of covered cards are often cut in half.
    if index.upside_down or index.score <= LONE_INDEX_SCORE:
        return False
    return name != UNREAD or max(index.nearest().values()) > LONE_INDEX_GUESS


def _is_court_picture(card: PhysicalCard, others: list[PhysicalCard], geometry: _KnownSize) -> bool:
    """Whether a lone index lies in the middle of a surer card that nothing covers.

    In a close hand the next card's index lies there too, so one that is named and upright is believed.
    """
    named_and_upright = "?" not in card.reading.named()[0] and card.reading.down[1] > SQUARE
    if len(card.corners) > 1 or named_and_upright:
        return False
    for other in others:
        surer = other.reading.best[1] > card.reading.best[1]
        if surer and other.uncovered and geometry.offset(other.corners[0], card.reading.at) < MIDDLE:
            return True
    return False


def _name(card: PhysicalCard) -> tuple[str, float]:
    ranks = {corner.named()[0][0] for corner in card.corners} - {"?"}
    if len(ranks) > 1:
        return UNREAD, 0.0
    return card.reading.named()


def place_cards(indices: list[Index], size: Array) -> list[Placed]:
    """Takes indices and a card's size, and returns the physical cards."""
    geometry = _KnownSize(size)
    indices = [index for index in indices if _card_sized(index, size)]
    indices = _with_true_sides(_with_true_lower_corners(indices), geometry)
    upright_first = sorted(indices, key=lambda index: -index.down[1])
    cards = physical_cards(upright_first, geometry)
    placed = []
    for card in cards:
        name, confidence = _name(card)
        lone = len(card.corners) == 1
        if (lone and not _stands_alone(card.reading, name)) or _is_court_picture(card, cards, geometry):
            continue
        first = card.corners[0]
        extent = size @ np.abs(_axes(first))
        agreeing = sum(corner.best[0] == card.reading.best[0] for corner in card.corners)
        placed.append(
            Placed(geometry.centre(first), extent, name, confidence, card.reading, whole=True, corners=agreeing)
        )
    return placed
