"""Finds the hands on a screen that has no profile."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations

import cv2
import numpy as np

from rig.cabinet.primer import Hand
from rig.learn import boxes
from rig.pixels import Image, brightest
from rig.schema.cards import BACK, JOKER, has_rank
from rig.schema.regions import Arrangement, Box, CardRow, Control, Region, Screen
from rig.schema.wrapping import SHORTEST_LINE, is_in_next_line
from rig.vision import contract
from rig.vision.indices import Index, Recognizer
from rig.vision.outlines import OFF_PAPER
from rig.vision.picture import read_cards
from rig.vision.placing import LEAST_SPAN, MOST_CENTRAL_SPAN, Placed
from rig.vision.zones import Survey

LOWEST_CARD = 24
_BEST_SPAN = 13
"""In pixels: the size of index at which the surface map shows a card's edges best."""
_UPRIGHT, _ON_CARD = 0.9, 0.45
_CARD_SHAPES, _USUAL_SHAPE = (0.6, 0.84), 5 / 7
"""A card's width over its height."""
_WITH_BORDER = (1.0, 1.14)
_LIKE_SPAN = 0.25
_MOST_CORNER_SPAN = 0.3
"""As a share of a card's height."""
_RECTANGLE = 0.93
"""The share of its rectangle that a card with rounded corners fills."""
_NEXT_CARD = (1.55, 0.45)
"""How far the next card of a hand may lie, in card widths across and in card heights down."""


def card_size(screen: Image, recognizer: Recognizer) -> tuple[int, int] | None:
    """Returns the width and height of a card, or None if the screen shows none that can be measured."""
    upright = []
    for card in read_cards(screen, recognizer).cards:
        if tops := [index for index in card.corners if index.down[1] > _UPRIGHT]:
            upright.append(min(tops, key=lambda index: float(index.at[0])))
    if not upright:
        return None
    # A card in an icon or a logo is unlike the rest.
    upright = max(([other for other in upright if _are_alike(index, other)] for index in upright), key=len)
    rough = _size_by_outline(screen, upright, recognizer)
    papers = [size for index in upright if (size := _paper_size(screen, index))]
    if not papers:
        return rough
    # The paper of a card that nothing covers has its exact shape, but leaves out any border that is printed on it.
    width, height = max(papers, key=lambda size: size[0] * size[1])
    with_border = 1.0
    if rough:
        with_border = float(np.clip(rough[1] / height, *_WITH_BORDER))
    return round(width * with_border), round(height * with_border)


def _are_alike(one: Index, other: Index) -> bool:
    return one.central == other.central and abs(one.span - other.span) < _LIKE_SPAN * one.span


def _paper_size(screen: Image, index: Index) -> tuple[int, int] | None:
    """Returns the size of the patch of one colour round an index, if that is a rectangle of a card's shape."""
    x, y = index.at.round().astype(int)
    reach, near = round(index.span / LEAST_SPAN), round(0.6 * index.span)
    left, top = max(x - reach, 0), max(y - reach, 0)
    area = screen[top : y + reach, left : x + reach]
    beside = np.s_[max(y - top - near, 0) : y - top + near, max(x - left - near, 0) : x - left + near]
    paper = np.median(area[beside], axis=(0, 1)).astype(np.uint8)
    alike = brightest(cv2.absdiff(area, np.full_like(area, paper))) < OFF_PAPER
    labels = cv2.connectedComponents(alike.astype(np.uint8), connectivity=4)[1]
    own = np.bincount(labels[beside][alike[beside]], minlength=1).argmax()
    points = cv2.findNonZero((labels == own).astype(np.uint8))
    _, _, across, down = cv2.boundingRect(points)
    width, height = sorted(cv2.minAreaRect(points)[1])
    is_enclosed = across < area.shape[1] and down < area.shape[0] and across < down
    is_rectangle = cv2.contourArea(cv2.convexHull(points)) > _RECTANGLE * width * height
    most_span = _MOST_CORNER_SPAN
    if index.central:
        most_span = MOST_CENTRAL_SPAN
    is_card_sized = height > max(LOWEST_CARD, index.span / most_span)
    if is_enclosed and is_rectangle and is_card_sized and _CARD_SHAPES[0] < width / height < _CARD_SHAPES[1]:
        return round(width), round(height)
    return None


def _size_by_outline(screen: Image, upright: Sequence[Index], recognizer: Recognizer) -> tuple[int, int] | None:
    """In each hand, the first card gives the height, and the last one, which is whole, the width."""
    scale = _BEST_SPAN / float(np.median([index.span for index in upright]))
    surface = recognizer.find(screen, scale)[2]
    cell = contract.SURFACE_STRIDE / scale
    inner = surface[contract.FACE] + surface[contract.BACK] + surface[contract.EDGE] / 2
    on_card = (cv2.resize(inner, None, fx=cell, fy=cell) > _ON_CARD).astype(np.uint8)
    bridge = np.ones((round(2 * cell) | 1,) * 2, np.uint8)
    count, labels, stats, _ = cv2.connectedComponentsWithStats(
        cv2.morphologyEx(on_card, cv2.MORPH_CLOSE, bridge, borderValue=0)
    )
    heights, widths = [], []
    for label in range(1, count):
        if held := sorted(float(i.at[0]) for i in upright if labels[int(i.at[1]), int(i.at[0])] == label):
            heights.append(int((labels[:, int(held[0])] == label).sum()))
            widths.append(stats[label, cv2.CC_STAT_WIDTH] - (held[-1] - held[0]))
    if not heights or (height := float(np.median(heights))) < LOWEST_CARD:
        return None
    likely = [width for width in widths if _CARD_SHAPES[0] < width / height < _CARD_SHAPES[1]]
    return round(float(np.median(likely or [height * _USUAL_SHAPE]))), round(height)


@dataclass(frozen=True)
class WholeScreen:
    """A layout with one row of cards, which may lie anywhere."""

    screen: Screen
    taught: str | None = None

    def regions(self) -> Mapping[str, Region]:
        return {"anywhere": CardRow((0, 0, *self.screen.size))}

    def boxes(self) -> Iterator[tuple[str, Box]]:
        return ((name, region.box) for name, region in self.regions().items())

    def controls(self) -> Mapping[str, Control]:
        return {}

    def arrangements(self) -> tuple[Arrangement, ...]:
        return ()


def find_hands(screen: Image, card: tuple[int, int], recognizer: Recognizer, has_jokers: bool) -> list[Hand]:
    """Returns each group of cards, from left to right. A stack of backs is a group too."""

    def adjoin(one: Placed, other: Placed) -> bool:
        return bool((np.abs(one.centre - other.centre) < np.array(card) * _NEXT_CARD).all())

    height, width = screen.shape[:2]
    found = Survey(recognizer, screen, WholeScreen(Screen(size=(width, height), card=card))).cards
    upright = [placed for placed in found if placed.whole and not placed.sideways]
    upright = [placed for placed in upright if has_jokers or placed.card != JOKER]
    hands = []
    for group in boxes.clusters([*upright, *(placed for placed in found if placed.card == BACK)], adjoin):
        if any(placed.card in (BACK, JOKER) or has_rank(placed.card) for placed in group):
            group.sort(key=lambda placed: float(placed.centre[0]))
            hands.append(Hand(tuple(placed.reading() for placed in group)))
    return sorted(_with_lines_joined(hands), key=lambda hand: hand.box[0])


def goes_on_in(line: Hand, other: Hand) -> bool:
    """Whether the other's first card lies where a page would put one more that this line has no room for."""
    cards = [card.box for card in line.cards]
    return len(cards) > 1 and is_in_next_line(other.cards[0].box, cards)


def _with_lines_joined(groups: list[Hand]) -> list[Hand]:
    """A full line and a shorter one just below it are one hand, unless they are the only two with faces."""
    for line, other in permutations(groups, 2):
        is_full = len(line.cards) >= max(SHORTEST_LINE, len(other.cards)) and not line.is_wrapped
        rest = [group for group in groups if group not in (line, other)]
        if is_full and goes_on_in(line, other) and any(group.faces for group in rest):
            return _with_lines_joined([*rest, Hand(line.cards + other.cards)])
    return groups
