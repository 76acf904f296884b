"""The cards of a calibrated screen, where a card's size is known."""

from collections.abc import Iterator
from itertools import pairwise

import cv2
import numpy as np

from rig.pixels import Array, Image, brightest, row_bands
from rig.schema.cards import BACK, UNREAD
from rig.schema.regions import CardRow, Digits, ScreenLayout, Words, card_rows
from rig.vision import contract
from rig.vision.indices import Index, Recognizer, distinct
from rig.vision.motion import halved
from rig.vision.outlines import DIRECTIONS, card_centres, holds
from rig.vision.placing import FINDER_CARD_HEIGHT, Placed, place_cards
from rig.vision.taught import Taught, cut_strip

LARGE_INDEX_ZOOM = 0.42
"""The scale of a second search, over the first. It finds a rank and a suit that spread over the whole card."""
FAINTEST_EDGE = 20
"""In grey levels."""
CONTEXT = 5
"""The cells of bare table that the finder is given around the cards."""
MOST_TABLE_UNREAD, MOST_TABLE_NAMED = 0.12, 0.4
"""The share of a card's place that may look like bare table."""
SURE_BACK, SURE_FACE, ON_CARD = 0.5, 0.6, 0.45
"""Probabilities in the finder's surface map."""
LEAST_BACK, LEAST_BACK_BEYOND, LEAST_FACE = 0.08, 0.04, 0.045
"""The smallest patches that count, as shares of a card: a back, its part beyond the faces, and an unnamed face."""
LEAST_BACK_SIDE = 0.7
"""However it is overlapped, a back shows this share of a card's width, or else of its height."""
WIDEST_RIBBON = 0.35
"""As a share of a card's height. A back that a banner cuts in two is still one card."""
TALLEST_STRIP = 0.5
"""As a share of a card's height: of a box of text in which nothing is taken for an unread card."""
ON_PITCH = (0.8, 1.2)
"""The steps, in pitches, of a hand that has no room for another card between two of its own."""
GAP_PITCHES = 1.6
"""A step of more than this many pitches has passed over a card."""
BETWEEN_HANDS = 1.25
"""Where hands share a box, a step of more than this many pitches leads to the next hand."""
SAME_PLACE_ALONG, SAME_PLACE = 0.1, 0.15
"""Cards that are closer than this, in card widths along the row and in any direction, lie in one place."""
STRIP_START, STRIP_END, STRIP_BREADTH = 0.12, 0.3, 0.6
"""The strip after a row, in cards: from the last card's edge, into the next card's place, and across the row."""
OFF_COLOUR, MOST_OFF_COLOUR = 50, 0.3
"""Table is clear if less than this share of it differs from the rest by so many grey levels."""


Patch = tuple[Array, Array]
"""A top left corner, and a size."""


def _middle(patch: Patch) -> Array:
    corner, size = patch
    return np.asarray(corner + size / 2)


def _holds(patch: Patch, point: Array) -> bool:
    corner, size = patch
    return bool(((corner <= point) & (point <= corner + size)).all())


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


def _on_pitch(cards: list[Placed], way: Array, pitch: float) -> list[Placed]:
    """Returns a row without the unread lone indices that lie between cards at their usual pitch."""
    doubted = [card for card in cards[1:-1] if card.card == UNREAD and card.corners == 1]
    if len(doubted) != 1:
        return cards
    others = [card for card in cards if card is not doubted[0]]
    steps = [_step(before, card, way) for before, card in pairwise(others)]
    if all(step and ON_PITCH[0] < step / pitch < ON_PITCH[1] for step in steps):
        return others
    return cards


def _own_part(cards: list[Placed], way: Array, zone: CardRow) -> list[Placed]:
    """Takes all the cards in a box that several rows share, and returns those of this one."""
    assert zone.pitch
    parts = [cards[:1]]
    for before, card in pairwise(cards):
        if (_step(before, card, way) or 0) > BETWEEN_HANDS * zone.pitch and len(parts) < zone.parts:
            parts.append([])
        parts[-1].append(card)
    if zone.part >= len(parts):
        return []
    return parts[zone.part]


class Survey:
    """One pass of the networks over every card zone of a rectified screen."""

    def __init__(
        self, recognizer: Recognizer, screen: Image, profile: ScreenLayout, taught: Taught | None = None
    ) -> None:
        self._screen, self._card = screen, np.array(profile.screen.card, float)
        self._zones = tuple(card_rows(profile).values())
        texts = [region.box for region in profile.regions().values() if isinstance(region, Digits | Words)]
        self._strips_of_text = [box for box in texts if box[3] < TALLEST_STRIP * self._card[1]]
        boxes = np.array([zone.box for zone in self._zones])
        self._origin = np.maximum(boxes[:, :2].min(axis=0) - 8, 0)
        (x0, y0), (x1, y1) = self._origin, (boxes[:, :2] + boxes[:, 2:]).max(axis=0) + 8
        scale = FINDER_CARD_HEIGHT / self._card[1]
        self._cell = contract.SURFACE_STRIDE / scale
        area = screen[y0:y1, x0:x1]
        points, scores, self._surface = self._search(recognizer, area, scale)
        if taught:
            self.cards = [self._by_sample(centre, taught, profile) for centre in self.outlined()]
            self.cards += self._unexplained()
            return
        indices = self._read(recognizer, points, scores)
        self._lay_out(indices)
        if any("?" in card.card for card in self.cards):
            points, scores, _ = recognizer.find(area, scale * LARGE_INDEX_ZOOM)
            if large := self._read(recognizer, points, scores):
                self._lay_out(distinct(indices + large))

    def _by_sample(self, centre: Array, taught: Taught, profile: ScreenLayout) -> Placed:
        """Returns the card at this centre, named from the taught samples."""
        name, confidence = taught.name(cut_strip(self._screen, centre - self._card / 2, profile))
        return Placed(centre, self._card, name, confidence, whole=True)

    def _read(self, recognizer: Recognizer, points: Array, scores: Array) -> list[Index]:
        """Takes the finder's candidates, and returns the indices in the rows."""
        points = points + self._origin
        inside = np.array([any(holds(zone, pair[0]) for zone in self._zones) for pair in points], bool)
        return recognizer.read_straightened(self._screen, points[inside], scores[inside])

    def _lay_out(self, indices: list[Index]) -> None:
        """Sets `cards`. Each kind is looked for only where the kinds before it leave room."""
        self.cards = [card for card in place_cards(indices, self._card) if not self._is_phantom(card)]
        self.cards += self._backs()
        self.cards += self._unexplained()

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
        if card.card == UNREAD or (card.sideways and card.corners == 1):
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

    def _blobs(self, mask: Image, least: float) -> list[Patch]:
        """Returns each patch of at least this share of a card."""
        stats = cv2.connectedComponentsWithStats(mask.astype(np.uint8), connectivity=4)[2][1:]
        large = stats[stats[:, cv2.CC_STAT_AREA] * self._cell**2 >= least * self._card.prod()]
        return [(row[:2] * self._cell + self._origin, row[2:4] * self._cell) for row in large]

    def _uncovered(self, mask: Image, slack: float) -> Image:
        """Returns the mask without the cards found so far, each widened by `slack` card widths."""
        left = mask.astype(np.uint8)
        for card in self.cards:
            margin = slack * self._card[0]
            self._erase(left, card.top_left - margin, card.top_left + card.size + margin)
        return left

    def _erase(self, mask: Image, top_left: Array, bottom_right: Array) -> None:
        """Takes a mask over the surface map, and two points of the screen."""
        start, end = ((np.array([top_left, bottom_right]) - self._origin) / self._cell).round().astype(int).tolist()
        cv2.rectangle(mask, start, end, 0, -1)

    def _backs(self) -> list[Placed]:
        """Returns the cards that lie face down.

        Unlike a court picture, a back reaches out beyond the faces. Unlike print on the felt, it is as long as a card.
        """
        ribbon = np.ones((round(WIDEST_RIBBON * self._card[1] / self._cell) | 1, 1), np.uint8)
        mask = (self._surface[contract.BACK] > SURE_BACK).astype(np.uint8)
        bridged = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, ribbon, borderValue=0)
        whole = [patch for patch in self._blobs(mask, LEAST_BACK) if self._card_long(patch)]
        cut = [patch for patch in self._blobs(bridged, LEAST_BACK) if self._card_long(patch)]
        patches = whole + [patch for patch in cut if not any(_holds(patch, _middle(other)) for other in whole)]
        beyond = [_middle(patch) for patch in self._blobs(self._uncovered(mask, 0.03), LEAST_BACK_BEYOND)]
        return [
            Placed(_middle(patch), patch[1], BACK, 1.0)
            for patch in patches
            if any(_holds(patch, point) for point in beyond)
        ]

    def _card_long(self, patch: Patch) -> bool:
        return bool((patch[1] / self._card).max() >= LEAST_BACK_SIDE)

    def _unexplained(self) -> list[Placed]:
        """Returns an unread card for each patch of card face that no index accounts for."""
        mask = self._uncovered(self._surface[contract.FACE] > SURE_FACE, 0.1)
        # A ribbon or a badge can look like a card's face. A real card reaches out beyond it.
        for x, y, width, height in self._strips_of_text:
            self._erase(mask, np.array([x, y]) - self._cell, np.array([x + width, y + height]) + self._cell)
        left = cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8))
        return [Placed(_middle(patch), patch[1]) for patch in self._blobs(left, LEAST_FACE)]

    def within(self, zone: CardRow) -> list[Placed]:
        """Returns a row's cards in the order in which they were laid, with an unread card in each gap."""
        way, width = np.array(DIRECTIONS[zone.direction]), self._card[0]
        cards = [card for card in self.cards if holds(zone, card.centre)]
        cards.sort(key=lambda card: float(card.centre @ way))
        if zone.parts > 1:
            cards = _own_part(cards, way, zone)
        if zone.pitch:
            cards = _on_pitch(cards, way, zone.pitch)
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
