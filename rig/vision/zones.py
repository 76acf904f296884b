"""The cards of a calibrated screen, where a card's size is known."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from rig.pixels import Array, Image, brightest, row_bands
from rig.schema.cards import BACK, UNREAD
from rig.schema.regions import CardRow, Digits, ScreenLayout, Words, card_rows
from rig.vision import contract
from rig.vision.indices import Index, Recognizer, distinct
from rig.vision.motion import halved
from rig.vision.outlines import (
    DIRECTIONS,
    WHOLE_FACE,
    card_centres,
    centre_of_paper,
    centres_of_papers,
    colour_of_paper,
    holds,
    is_cloth,
)
from rig.vision.papers import one_to_a_paper
from rig.vision.placing import FINDER_CARD_HEIGHT, Placed, place_cards
from rig.vision.rows import in_order
from rig.vision.taught import Taught, cut_strip

LARGE_INDEX_ZOOM, SMALL_INDEX_ZOOM = 0.42, 1.45
"""The scales of further searches, over the first: for an index that spreads over the whole card, and for a tiny one."""
FAINTEST_EDGE = 20
"""In grey levels."""
CONTEXT = 5
"""The cells of bare table that the finder is given around the cards."""
MOST_TABLE_UNREAD, MOST_TABLE_NAMED = 0.12, 0.4
"""The share of a card's place that may look like bare table."""
PLAIN_INDEX = 0.7
"""The finder's score from which a named index is believed whatever lies round it."""
LIKELY_INDEX = 0.15
"""The finder's score times the reader's belief, from which an index alone on paper of a card's size is taken to be one."""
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
STRIP_START, STRIP_END, STRIP_BREADTH = 0.12, 0.3, 0.6
"""The strip after a row, in cards: from the last card's edge, into the next card's place, and across the row."""
OFF_COLOUR, MOST_OFF_COLOUR = 50, 0.3
"""Table is clear if less than this share of it differs from the rest by so many grey levels."""


Patch = tuple[Array, Array]
"""A top left corner, and a size."""
Window = tuple[int, int, int, int]
"""Left, top, right and bottom, in cells of the surface map."""


def _middle(patch: Patch) -> Array:
    corner, size = patch
    return np.asarray(corner + size / 2)


def _holds(patch: Patch, point: Array) -> bool:
    corner, size = patch
    return bool(((corner <= point) & (point <= corner + size)).all())


def _windows(mask: Image) -> Iterator[Window]:
    """Yields a window around each band of the mask. None overlaps another."""
    for band in row_bands(mask.max(axis=1), 2 * CONTEXT + 4):
        columns = np.flatnonzero(mask[band[0] : band[-1] + 1].any(axis=0))
        # On the network's own grid, so that it sees what it would in the whole area.
        left, top = (max(int(start) - CONTEXT, 0) // 4 * 4 for start in (columns[0], band[0]))
        yield left, top, int(columns[-1]) + 1 + CONTEXT, int(band[-1]) + 1 + CONTEXT


class Survey:
    """One pass of the networks over every card zone of a rectified screen."""

    def __init__(
        self, recognizer: Recognizer, screen: Image, profile: ScreenLayout, taught: Taught | None = None
    ) -> None:
        self._screen, self._card = screen, np.array(profile.screen.card, float)
        self._zones = tuple(card_rows(profile).values())
        regions = profile.regions().values()
        texts = [region.box for region in regions if isinstance(region, Digits | Words)]
        texts += [region.betting_box for region in regions if isinstance(region, Digits) and region.betting_box]
        self._strips_of_text = [box for box in texts if box[3] < TALLEST_STRIP * self._card[1]]
        boxes = np.array([zone.box for zone in self._zones])
        self._origin = np.maximum(boxes[:, :2].min(axis=0) - 8, 0)
        (x0, y0), (x1, y1) = self._origin, (boxes[:, :2] + boxes[:, 2:]).max(axis=0) + 8
        scale = FINDER_CARD_HEIGHT / self._card[1]
        self._cell = contract.SURFACE_STRIDE / scale
        area = screen[y0:y1, x0:x1]
        self._surface = np.zeros((4, *np.ceil(np.array(area.shape[:2]) / self._cell).astype(int)), np.float32)
        self._surface[contract.TABLE] = 1
        self._windows = self._windows_with_edges(area)
        points, scores, surfaces = self._search(recognizer, area, scale)
        for (left, top, _, _), found in zip(self._windows, surfaces, strict=True):
            part = self._surface[:, top : top + found.shape[1], left : left + found.shape[2]]
            part[:] = found[:, : part.shape[1], : part.shape[2]]
        if taught:
            self.cards = [self._by_sample(centre, taught, profile) for centre in self.outlined()]
            self.cards += self._unexplained()
            return
        self._indices = self._read(recognizer, points, scores)
        self._lay_out()
        if self._may_lack_a_face() or any(card.index and card.index.central for card in self.cards):
            self._search_again(recognizer, area, scale * LARGE_INDEX_ZOOM)
        if self._may_lack_a_face():
            self._search_again(recognizer, area, scale * SMALL_INDEX_ZOOM)
        if example := next((card for card in self.cards if card.by_paper and card.card != UNREAD), None):
            self._search_papers(recognizer, example)
        self._search_patches(recognizer)

    def _search_patches(self, recognizer: Recognizer) -> None:
        """Reads each bare patch of face that is as wide as a card, at the place where its neighbour has an index."""
        named = [card for card in self.cards if card.index and card.card != UNREAD]
        points, scores = [], []
        for patch in self.cards:
            is_bare = not patch.whole and patch.card == UNREAD and WHOLE_FACE[0] < patch.size[0] / self._card[0]
            level = [card for card in named if abs(card.centre[1] - patch.centre[1]) < self._card[1] / 2]
            if is_bare and level:
                neighbour = level[np.argmin([abs(card.centre[0] - patch.centre[0]) for card in level])]
                assert neighbour.index
                points.append(neighbour.index.points + np.array([patch.centre[0] - neighbour.centre[0], 0]))
                scores.append(neighbour.index.score)
        if points and (found := recognizer.read_straightened(self._screen, np.array(points), np.array(scores))):
            self._indices = distinct(self._indices + found)
            self._lay_out()

    def _search_papers(self, recognizer: Recognizer, example: Placed) -> None:
        """Reads each paper like the example's that no card accounts for, at the place where that has its index.

        The finder can miss a small index on a bare face, and take the face for table.
        """
        assert example.index
        colour = colour_of_paper(self._screen, example.centre, self._card)
        papers = [
            centre for zone in self._zones for centre in centres_of_papers(self._screen, zone, self._card, colour)
        ]
        bare = [centre for centre in papers if self._is_vacant(centre)]
        if not bare:
            return
        points = np.array([example.index.points - example.centre + centre for centre in bare])
        found = recognizer.read_straightened(self._screen, points, np.full(len(bare), example.index.score))
        self._indices = distinct(self._indices + found)
        self._lay_out()
        for centre in bare:
            if self._is_vacant(centre):
                self.cards.append(Placed(centre, self._card))

    def _is_vacant(self, centre: Array) -> bool:
        return not any(_holds((centre - self._card / 2, self._card), card.centre) for card in self.cards)

    def _search_again(self, recognizer: Recognizer, area: Image, scale: float) -> None:
        points, scores, _ = self._search(recognizer, area, scale)
        named = [index for index in self._indices if "?" not in index.named()[0]]
        new = np.array([not any(index.lies_at(pair + self._origin) for index in named) for pair in points], bool)
        if more := self._read(recognizer, points[new], scores[new]):
            self._indices = distinct(self._indices + more)
            self._lay_out()

    def _may_lack_a_face(self) -> bool:
        """Whether a search at another scale may find what this one has not."""
        faces = [card for card in self.cards if card.card != BACK]
        return not faces or any("?" in card.card for card in faces)

    def _by_sample(self, centre: Array, taught: Taught, profile: ScreenLayout) -> Placed:
        """Returns the card at this centre, named from the taught samples."""
        name, confidence = taught.name(cut_strip(self._screen, centre - self._card / 2, profile))
        return Placed(centre, self._card, name, confidence, whole=True)

    def _read(self, recognizer: Recognizer, points: Array, scores: Array) -> list[Index]:
        """Takes the finder's candidates, and returns the indices in the rows."""
        points = points + self._origin
        inside = np.array([any(holds(zone, pair[0]) for zone in self._zones) for pair in points], bool)
        return recognizer.read_straightened(self._screen, points[inside], scores[inside])

    def _lay_out(self) -> None:
        """Sets `cards`. Each kind is looked for only where the kinds before it leave room."""
        self.cards = list(self._believed(one_to_a_paper(self._screen, place_cards(self._indices, self._card))))
        self.cards += self._backs()
        self.cards += self._unexplained()

    def _windows_with_edges(self, area: Image) -> list[Window]:
        """Cloth with no edge in it is not shown to the finder."""
        small = cv2.resize(cv2.blur(halved(area), (3, 3)), self._surface.shape[:0:-1])
        edges = brightest(cv2.morphologyEx(small, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))) > FAINTEST_EDGE
        return list(_windows(self._in_zones() & edges))

    def _in_zones(self) -> Image:
        """Returns the mask of the rows' boxes, over the surface map."""
        zones = np.zeros(self._surface.shape[1:], np.uint8)
        for x, y, width, height in (zone.box for zone in self._zones):
            ends = (np.array([(x, y), (x + width, y + height)]) - self._origin) / self._cell
            start, end = ends.round().astype(int).tolist()
            cv2.rectangle(zones, start, end, 1, -1)
        return zones

    def _search(self, recognizer: Recognizer, area: Image, scale: float) -> tuple[Array, Array, list[Array]]:
        """Returns keypoints and their scores, and the surface map of each window."""
        points, scores, surfaces = [np.zeros((0, 2, 2))], [np.zeros(0)], []
        for window in self._windows:
            x0, y0, x1, y1 = (round(side * self._cell) for side in window)
            pairs, sureness, surface = recognizer.find(area[y0:y1, x0:x1], scale)
            points.append(pairs + np.array([x0, y0]))
            scores.append(sureness)
            surfaces.append(surface)
        return np.concatenate(points), np.concatenate(scores), surfaces

    def outlined(self) -> list[Array]:
        """Returns the cards' centres, found with no help from their indices."""
        # A card's true edge runs down the middle of the band that the map calls edge.
        inner = self._surface[contract.FACE] + self._surface[contract.BACK] + self._surface[contract.EDGE] / 2
        on_card = cv2.resize(inner, None, fx=self._cell, fy=self._cell) > ON_CARD
        gap = max((zone.pitch or 0) - self._card[0] for zone in self._zones)
        bridge = np.ones((round(max(2 * self._cell, gap + 3 * self._cell)) | 1,) * 2, np.uint8)
        closed = cv2.morphologyEx(on_card.astype(np.uint8), cv2.MORPH_CLOSE, bridge, borderValue=0)
        return list(card_centres(closed, self._origin, self._zones, self._card))

    def _on_its_paper(self, card: Placed, cards: list[Placed]) -> Placed | None:
        """Returns the card in the middle of the paper round its index, if that is one card's and holds no other."""
        assert card.index
        centre = centre_of_paper(self._screen, card.index.at, card.size)
        if centre is None:
            return None
        face = centre - card.size / 2, card.size
        if any(other is not card and other.index and _holds(face, other.index.at) for other in cards):
            return None
        if card.corners == 1 and card.index.score * card.index.presence > LIKELY_INDEX:
            # The reader cannot tell a small index on a bare face from print on a page, but the paper's size can.
            name, confidence = card.index.granted().named()
            card = replace(card, card=name, confidence=confidence)
        return replace(card, centre=centre, by_paper=True)

    def _believed(self, cards: list[Placed]) -> Iterator[Placed]:
        """An index that is not in a corner places its card only roughly, and a plain face may look like table."""
        is_central = [card.index.central for card in cards if card.index]
        most_are_central = 2 * sum(is_central) > len(is_central)
        for card in cards:
            phantom = self._is_phantom(card)
            # A rank with its suit beside it is as often in the middle as in a corner.
            off_corner = card.index is not None and (card.index.central or card.index.suit_beside)
            # One design has its indices in one place, whatever the reader makes of this one.
            off_corner |= card.corners == 1 and most_are_central
            named = card.card != UNREAD
            if (off_corner or (phantom and named)) and (on_paper := self._on_its_paper(card, cards)):
                yield on_paper
            elif not phantom:
                yield card

    def _is_phantom(self, card: Placed) -> bool:
        """Whether a card would lie on bare table, as it does when a detail of a court picture passes for an index."""
        if card.card == UNREAD or (card.sideways and card.corners == 1):
            return self._on_table(card) >= MOST_TABLE_UNREAD
        # A ribbon across a card, or a face with little on it, can look like table too.
        plain = "?" not in card.card and card.index is not None and card.index.score > PLAIN_INDEX
        return not plain and self._on_table(card) >= MOST_TABLE_NAMED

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
            if any(_holds(patch, point) for point in beyond) and not is_cloth(self._screen, *patch, self._card)
        ]

    def _card_long(self, patch: Patch) -> bool:
        return bool((patch[1] / self._card).max() >= LEAST_BACK_SIDE)

    def _unexplained(self) -> list[Placed]:
        """Returns an unread card for each patch of card face that no index accounts for."""
        mask = self._uncovered(self._in_zones() & (self._surface[contract.FACE] > SURE_FACE), 0.1)
        # A ribbon or a badge can look like a card's face. A real card reaches out beyond it.
        for x, y, width, height in self._strips_of_text:
            self._erase(mask, np.array([x, y]) - self._cell, np.array([x + width, y + height]) + self._cell)
        left = cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8))
        return [Placed(_middle(patch), patch[1]) for patch in self._blobs(left, LEAST_FACE)]

    def within(self, zone: CardRow) -> list[Placed]:
        """Returns a row's cards in the order in which they were laid, with an unread card in each gap."""
        return in_order(self.cards, zone, self._card)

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
        patch = self._screen[y0:y1:2, x0:x1:2]
        if not patch.size:
            return False
        off_colour = np.abs(patch - self._table_colour(zone)).max(axis=2) > OFF_COLOUR
        if way[1]:
            off_colour = off_colour.T
        # A ribbon may cross the strip, but a card would show on both sides of it.
        end = max(len(off_colour) // 5, 1)
        at_ends = max(off_colour[:end].mean(), off_colour[-end:].mean())
        return bool(min(off_colour.mean(), at_ends) < MOST_OFF_COLOUR)

    def _table_colour(self, zone: CardRow) -> Array:
        """Returns the median colour round the rim of a row's box."""
        x, y, width, height = zone.box
        area = self._screen[y : y + height : 3, x : x + width : 3]
        return np.asarray(np.median(np.concatenate([area[0], area[-1], area[:, 0], area[:, -1]]), axis=0))
