"""The cards of a calibrated screen, where a card's size is known."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise, product

import cv2
import numpy as np

from rig.pixels import Array, Image, brightest, row_bands
from rig.schema.cards import BACK, UNREAD
from rig.schema.reading import CardReading
from rig.schema.regions import CardRow, ScreenLayout, card_rows
from rig.vision import contract
from rig.vision.indices import Index, Recognizer
from rig.vision.motion import halved
from rig.vision.outlines import DIRECTIONS, card_centres, holds
from rig.vision.taught import Taught, cut_strip

FINDER_CARD_HEIGHT = 88
"""Scaled to this, both standard and jumbo indices are of a size that the finder knows."""

FAINTEST_EDGE = 20
"""In grey levels."""
CONTEXT = 5
"""The cells of bare table that the finder is given around the cards."""
SPAN_RANGE = (0.055, 0.55)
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
MOST_TABLE_UNREAD, MOST_TABLE_NAMED = 0.12, 0.4
"""The share of a card's place that may look like bare table."""
SURE_BACK, SURE_FACE, ON_CARD = 0.5, 0.6, 0.45
"""Probabilities in the finder's surface map."""
LEAST_BACK, LEAST_BACK_BEYOND, LEAST_FACE = 0.08, 0.04, 0.045
"""The smallest patches that count, as shares of a card: a back, its part beyond the faces, and an unnamed face."""
GAP_PITCHES = 1.6
"""A step of more than this many pitches has passed over a card."""
SAME_PLACE_ALONG, SAME_PLACE = 0.1, 0.15
"""Cards that are closer than this, in card widths along the row and in any direction, lie in one place."""
STRIP_START, STRIP_END, STRIP_BREADTH = 0.12, 0.3, 0.6
"""The strip after a row, in cards: from the last card's edge, into the next card's place, and across the row."""
OFF_COLOUR, MOST_OFF_COLOUR = 50, 0.3
"""Table is clear if less than this share of it differs from the rest by so many grey levels."""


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

    @property
    def top_left(self) -> Array:
        return np.asarray(self.centre - self.size / 2)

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


def _inset(index: Index, card: Array) -> Array:
    """Returns how far an index lies from its card's side and top."""
    if index.layout == "beside":
        return np.asarray(np.minimum(index.span * np.array([1.1, 0.7]), card * [0.35, 0.3]))
    return np.asarray(np.minimum(index.span * np.array([0.6, 1.15]), card * [0.2, 0.3]))


def _place(index: Index, card: Array) -> Placed:
    """Returns where the card lies, to within about a tenth of its width, from one of its indices."""
    down = index.down
    if abs(down).max() >= SQUARE:
        down = np.round(down)
    right = np.array([down[1], -down[0]])
    centre = index.at
    if index.corner != "centre":
        across, along = card / 2 - _inset(index, card)
        if index.corner == "right":
            across = -across
        centre = centre + right * across + down * along
    return Placed(centre, np.abs(right) * card[0] + np.abs(down) * card[1], *index.named(), index)


def _same_card(ours: Placed, theirs: Placed, width: float) -> float | None:
    """Returns how badly two indices fit as different corners of one card, or None if they cannot be."""
    assert ours.index
    assert theirs.index
    facing = float(ours.index.down @ theirs.index.down)
    if abs(facing) < PARALLEL:
        return None
    if facing > 0 and np.hypot(*(ours.index.at - theirs.index.at)) < NEAREST_TOP_CORNERS * width:
        return None
    if ours.index.best[0] == theirs.index.best[0]:
        reach, penalty = REACH_SAME_NAME, 0.0
    elif all("?" in (a, b) or a == b for a, b in zip(ours.card, theirs.card, strict=False)):
        reach, penalty = REACH_COMPATIBLE, OTHER_NAME_PENALTY
    else:
        reach, penalty = REACH_OTHER_NAME, OTHER_NAME_PENALTY
    apart = float(np.hypot(*(ours.centre - theirs.centre))) / width
    if apart >= reach:
        return None
    return apart + penalty


def _corners(indices: list[Index], card: Array) -> list[Placed]:
    """Returns the card that each index implies.

    The next card's edge can make a left index look like a right one, so a right one needs company on its card.
    """
    corners = [_place(index, card) for index in indices]
    sides = [index.corner for index in indices]
    for n, index in enumerate(indices):
        if index.corner == "right" and sides.count("left") > sides.count("right"):
            others = (other for other in corners if other is not corners[n] and other.card == corners[n].card)
            if all(_same_card(corners[n], other, card[0]) is None for other in others):
                corners[n] = _place(replace(index, corners=index.corners[[1, 0, 2]]), card)
    return corners


def _uprightness(corner: Placed) -> float:
    assert corner.index
    return float(corner.index.down[1])


def _by_card(corners: list[Placed], card: Array) -> list[list[Placed]]:
    """Returns the corners of each physical card. The pairs that fit best are joined first."""
    centres = np.array([corner.centre for corner in corners]).reshape(-1, 2)
    near = np.linalg.norm(centres[:, None] - centres, axis=2) < card[0] / 2
    fits = [
        (misfit, a, b)
        for a, b in np.argwhere(np.triu(near, 1)).tolist()
        if (misfit := _same_card(corners[a], corners[b], card[0])) is not None
    ]
    members = {n: [n] for n in range(len(corners))}
    for _, a, b in sorted(fits):
        ours, theirs = members[a], members[b]
        if ours is theirs:
            continue
        if all(_same_card(corners[x], corners[y], card[0] * 1.5) is not None for x, y in product(ours, theirs)):
            ours += theirs
            members |= dict.fromkeys(theirs, ours)
    groups = {tuple(sorted(numbers)) for numbers in members.values()}
    return [[corners[n] for n in numbers] for numbers in groups]


def _stands_alone(index: Index, name: str) -> bool:
    """Whether a single index shows that a card is there."""
    if "?" not in name:
        return True
    # The lower corners of covered cards are often cut in half.
    if index.upside_down or index.score <= LONE_INDEX_SCORE:
        return False
    return name != UNREAD or max(index.nearest().values()) > LONE_INDEX_GUESS


def group(indices: list[Index], card: Array) -> list[Placed]:
    """Takes indices and a card's size, and returns the physical cards. Two copies of a card stay two."""
    least, most = SPAN_RANGE
    corners = _corners([index for index in indices if least < index.span / card[1] < most], card)
    corners.sort(key=_uprightness, reverse=True)
    cards = []
    for seen in _by_card(corners, card):
        index = reduce(Index.fused, [corner.index for corner in seen if corner.index])
        name, confidence = index.named()
        ranks = {corner.card[0] for corner in seen} - {"?"}
        if len(ranks) > 1:
            name, confidence = UNREAD, 0.0
        if len(seen) > 1 or _stands_alone(index, name):
            cards.append(Placed(seen[0].centre, seen[0].size, name, confidence, index, whole=True))
    return cards


def _windows(mask: Image) -> Iterator[tuple[int, int, int, int]]:
    """Yields left, top, right and bottom, around each band of the mask. None overlaps another."""
    for band in row_bands(mask.max(axis=1), 2 * CONTEXT + 4):
        columns = np.flatnonzero(mask[band[0] : band[-1] + 1].any(axis=0))
        # On the network's own grid, so that it sees what it would in the whole area.
        left, top = (max(int(start) - CONTEXT, 0) // 4 * 4 for start in (columns[0], band[0]))
        yield left, top, int(columns[-1]) + 1 + CONTEXT, int(band[-1]) + 1 + CONTEXT


def _step(before: Placed, after: Placed, way: Array) -> float | None:
    """Returns the distance along a row from one card to the next, or None if either is only a patch."""
    if before.whole and after.whole:
        return float((after.top_left - before.top_left) @ way)
    return None


class Survey:
    """One pass of the networks over every card zone of a rectified screen."""

    def __init__(
        self, recognizer: Recognizer, screen: Image, profile: ScreenLayout, taught: Taught | None = None
    ) -> None:
        self._screen, self._card = screen, np.array(profile.screen.card, float)
        self._zones = tuple(card_rows(profile).values())
        boxes = np.array([zone.box for zone in self._zones])
        self._origin = np.maximum(boxes[:, :2].min(axis=0) - 8, 0)
        (x0, y0), (x1, y1) = self._origin, (boxes[:, :2] + boxes[:, 2:]).max(axis=0) + 8
        scale = FINDER_CARD_HEIGHT / self._card[1]
        self._cell = contract.SURFACE_STRIDE / scale
        points, scores, self._surface = self._search(recognizer, screen[y0:y1, x0:x1], scale)
        if taught:
            self.cards = [self._by_sample(centre, taught, profile) for centre in self.outlined()]
        else:
            self.cards = self._by_index(recognizer, points + self._origin, scores)
            self.cards += self._backs(self._surface[contract.BACK] > SURE_BACK)
        self.cards += self._unexplained(self._surface[contract.FACE] > SURE_FACE)

    def _by_sample(self, centre: Array, taught: Taught, profile: ScreenLayout) -> Placed:
        """Returns the card at this centre, named from the taught samples."""
        name, confidence = taught.name(cut_strip(self._screen, centre - self._card / 2, profile))
        return Placed(centre, self._card, name, confidence, whole=True)

    def _by_index(self, recognizer: Recognizer, points: Array, scores: Array) -> list[Placed]:
        """Takes the finder's candidates in the screen's pixels, and returns the face-up cards in the rows."""
        inside = np.array([any(holds(zone, pair[0]) for zone in self._zones) for pair in points], bool)
        indices = recognizer.read_straightened(self._screen, points[inside], scores[inside])
        return [card for card in group(indices, self._card) if not self._is_phantom(card)]

    def _search(self, recognizer: Recognizer, area: Image, scale: float) -> tuple[Array, Array, Array]:
        """Returns keypoints, scores and the surface map. Cloth with no edge in it is not shown to the finder."""
        cells = np.ceil(np.array(area.shape[1::-1]) / self._cell).astype(int)
        surface = np.zeros((4, *cells[::-1]), np.float32)
        surface[contract.TABLE] = 1
        small = cv2.resize(cv2.blur(halved(area), (3, 3)), cells.tolist())
        edges = brightest(cv2.morphologyEx(small, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))) > FAINTEST_EDGE
        zones = np.zeros(edges.shape, np.uint8)
        for x, y, width, height in (zone.box for zone in self._zones):
            ends = (np.array([(x, y), (x + width, y + height)]) - self._origin) / self._cell
            start, end = ends.round().astype(int).tolist()
            cv2.rectangle(zones, start, end, 1, -1)
        points, scores = [np.zeros((0, 2, 2))], [np.zeros(0)]
        for left, top, right, bottom in _windows(zones & edges):
            x0, y0, x1, y1 = (round(side * self._cell) for side in (left, top, right, bottom))
            pairs, sureness, found = recognizer.find(area[y0:y1, x0:x1], scale)
            window = surface[:, top : top + found.shape[1], left : left + found.shape[2]]
            window[:] = found[:, : window.shape[1], : window.shape[2]]
            points.append(pairs + np.array([x0, y0]))
            scores.append(sureness)
        return np.concatenate(points), np.concatenate(scores), surface

    def outlined(self) -> list[Array]:
        """Returns the cards' centres, found with no help from their indices."""
        # A card's true edge runs down the middle of the band that the map calls edge.
        inner = self._surface[contract.FACE] + self._surface[contract.BACK] + self._surface[contract.EDGE] / 2
        on_card = cv2.resize(inner, None, fx=self._cell, fy=self._cell) > ON_CARD
        gap = max((zone.pitch or 0) - self._card[0] for zone in self._zones)
        bridge = np.ones((round(max(2 * self._cell, gap + 3 * self._cell)) | 1,) * 2, np.uint8)
        closed = cv2.morphologyEx(on_card.astype(np.uint8), cv2.MORPH_CLOSE, bridge, borderValue=0)
        return list(card_centres(closed, self._origin, self._zones, self._card))

    def _is_phantom(self, card: Placed) -> bool:
        """Whether a card would lie on bare table, as it does when a detail of a court picture passes for an index."""
        if card.card == UNREAD:
            return self._on_table(card) >= MOST_TABLE_UNREAD
        return self._on_table(card) >= MOST_TABLE_NAMED

    def _on_table(self, card: Placed) -> float:
        """Returns the share of a card's place that looks like bare table."""
        ends = (card.centre + np.outer([-0.45, 0.45], card.size) - self._origin) / self._cell
        (x0, y0), (x1, y1) = np.maximum(ends.round(), 0).astype(int)
        table = self._surface[contract.TABLE, y0:y1, x0:x1]
        if not table.size:
            return 1.0
        return float((table > 0.5).mean())

    def _blobs(self, mask: Image, least: float) -> list[tuple[Array, Array]]:
        """Returns the top left and size of each patch of at least this share of a card."""
        stats = cv2.connectedComponentsWithStats(mask.astype(np.uint8), connectivity=4)[2][1:]
        large = stats[stats[:, cv2.CC_STAT_AREA] * self._cell**2 >= least * self._card.prod()]
        return [(row[:2] * self._cell + self._origin, row[2:4] * self._cell) for row in large]

    def _uncovered(self, mask: Image, slack: float) -> Image:
        """Returns the mask without the cards found so far, each widened by `slack` card widths."""
        left = mask.astype(np.uint8)
        for card in self.cards:
            margin = slack * self._card[0]
            ends = (np.array([card.top_left - margin, card.top_left + card.size + margin]) - self._origin) / self._cell
            start, end = ends.round().astype(int).tolist()
            cv2.rectangle(left, start, end, 0, -1)
        return left

    def _backs(self, mask: Image) -> list[Placed]:
        """Returns the cards that lie face down. Unlike a court picture, a back reaches out beyond the faces."""
        beyond = [corner + size / 2 for corner, size in self._blobs(self._uncovered(mask, 0.03), LEAST_BACK_BEYOND)]
        return [
            Placed(corner + size / 2, size, BACK, 1.0)
            for corner, size in self._blobs(mask, LEAST_BACK)
            if any(((corner <= point) & (point <= corner + size)).all() for point in beyond)
        ]

    def _unexplained(self, mask: Image) -> list[Placed]:
        """Returns an unread card for each patch of card face that no index accounts for."""
        left = cv2.morphologyEx(self._uncovered(mask, 0.1), cv2.MORPH_OPEN, np.ones((2, 2), np.uint8))
        return [Placed(corner + size / 2, size) for corner, size in self._blobs(left, LEAST_FACE)]

    def within(self, zone: CardRow) -> list[Placed]:
        """Returns a row's cards in the order in which they were laid, with an unread card in each gap."""
        way, width = np.array(DIRECTIONS[zone.direction]), self._card[0]
        cards = [card for card in self.cards if holds(zone, card.centre)]
        cards.sort(key=lambda card: float(card.centre @ way))
        steps = [_step(before, card, way) for before, card in pairwise(cards)]
        pitch = zone.pitch or min((step for step in steps if step and step > SAME_PLACE * width), default=np.inf)
        row = cards[:1]
        for step, (before, card) in zip(steps, pairwise(cards), strict=True):
            if step is None:
                row.append(card)
            elif step > GAP_PITCHES * pitch:
                row += [Placed((before.centre + card.centre) / 2, self._card), card]
            elif step < SAME_PLACE_ALONG * width and np.abs(card.centre - before.centre).max() < SAME_PLACE * width:
                # Two readings of one place: one of them is wrong.
                row[-1] = Placed(before.centre, self._card)
            else:
                row.append(card)
        return row

    def clear_after(self, zone: CardRow, row: list[Placed]) -> bool:
        """Whether the strip that one more card would cover looks like the rest of the zone's table."""
        if not row:
            return True
        way, last = np.array(DIRECTIONS[zone.direction]), row[-1]
        gap = max(float(zone.pitch or 0) - float(np.abs(way) @ self._card), 0)
        start, end = STRIP_START * self._card[0], gap + STRIP_END * self._card[0]
        strip = np.where(way != 0, end - start, self._card * STRIP_BREADTH)
        centre = last.centre + way * (last.size / 2 + start + strip / 2)
        (x0, y0), (x1, y1) = np.maximum([centre - strip / 2, centre + strip / 2], 0).astype(int)
        patch = self._screen[y0:y1:2, x0:x1:2].reshape(-1, 3)
        if not len(patch):
            return False
        off_colour = np.abs(patch - self._table_colour(zone)).max(axis=1) > OFF_COLOUR
        return bool(off_colour.mean() < MOST_OFF_COLOUR)

    def _table_colour(self, zone: CardRow) -> Array:
        """Returns the median colour round the rim of a row's box."""
        x, y, width, height = zone.box
        area = self._screen[y : y + height : 3, x : x + width : 3]
        return np.asarray(np.median(np.concatenate([area[0], area[-1], area[:, 0], area[:, -1]]), axis=0))
