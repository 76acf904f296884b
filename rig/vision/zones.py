"""The cards of a calibrated screen, where a card's size is known."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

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

FAINTEST_EDGE, CONTEXT = 20, 5
"""In grey levels; and the cells of bare table that the finder is given around the cards."""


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
        nearest = self.index.nearest() if self.index and "?" in self.card else {}
        return CardReading(
            card=self.card,
            confidence=round(self.confidence, 4),
            box=(x, y, width, height),
            nearest=nearest,
            picture=picture,
        )


def _place(index: Index, card: Array) -> Placed:
    """Where the card lies, to within about a tenth of its width, from one of its indices."""
    down = index.down if abs(index.down).max() < 0.95 else np.round(index.down)
    right = np.array([down[1], -down[0]])
    centre = index.at
    if index.corner != "centre":
        beside = index.layout == "beside"
        inset = np.minimum(
            index.span * np.array([1.1, 0.7] if beside else [0.6, 1.15]), card * [0.35 if beside else 0.2, 0.3]
        )
        side = 1 if index.corner == "left" else -1
        centre = centre + right * side * (card[0] / 2 - inset[0]) + down * (card[1] / 2 - inset[1])
    return Placed(centre, np.abs(right) * card[0] + np.abs(down) * card[1], *index.named(), index)


def _same_card(ours: Placed, theirs: Placed, width: float) -> float | None:
    """How badly two indices fit as different corners of one card; None if they cannot be."""
    assert ours.index
    assert theirs.index
    facing = float(ours.index.down @ theirs.index.down)
    apart = float(np.hypot(*(ours.centre - theirs.centre))) / width
    if abs(facing) < 0.8 or (facing > 0 and np.hypot(*(ours.index.at - theirs.index.at)) < 0.45 * width):
        return None
    alike = all("?" in (a, b) or a == b for a, b in zip(ours.card, theirs.card, strict=False))
    likeliest = ours.index.best[0] == theirs.index.best[0]
    return apart + 0.15 * (not likeliest) if apart < (0.4 if likeliest else 0.22 if alike else 0.1) else None


def _corners(indices: list[Index], card: Array) -> list[Placed]:
    """The next card's edge can make a left index look like a right one. A true one has company on its card."""
    corners = [_place(index, card) for index in indices]
    sides = [index.corner for index in indices]
    for n, index in enumerate(indices):
        if index.corner == "right" and sides.count("left") > sides.count("right"):
            others = (other for other in corners if other is not corners[n] and other.card == corners[n].card)
            if all(_same_card(corners[n], other, card[0]) is None for other in others):
                corners[n] = _place(replace(index, corners=index.corners[[1, 0, 2]]), card)
    return corners


def group(indices: list[Index], card: Array) -> list[Placed]:
    """Corners into cards. Two copies of a card lie in different places, so they stay two."""
    corners = _corners([index for index in indices if 0.055 < index.span / card[1] < 0.55], card)
    corners.sort(key=lambda corner: -corner.index.down[1] if corner.index else 0)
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
        if ours is not theirs and all(
            _same_card(corners[x], corners[y], card[0] * 1.5) is not None for x in ours for y in theirs
        ):
            ours += theirs
            members |= dict.fromkeys(theirs, ours)
    cards = []
    for numbers in {tuple(sorted(numbers)) for numbers in members.values()}:
        seen = [index for n in numbers if (index := corners[n].index)]
        index = seen[0]
        for other in seen[1:]:
            index = index.fused(other)
        name, confidence = index.named()
        ranks = {corners[n].card[0] for n in numbers} - {"?"}
        if len(ranks) > 1:
            name, confidence = UNREAD, 0.0
        # The lower corners of covered cards are often cut in half; alone, only a whole one counts.
        upright = index.down[1] > -0.5
        if (
            "?" not in name
            or len(seen) > 1
            or (upright and index.score > 0.25 and (name != UNREAD or max(index.nearest().values()) > 0.15))
        ):
            first = corners[numbers[0]]
            cards.append(Placed(first.centre, first.size, name, confidence, index, whole=True))
    return cards


def _windows(mask: Image) -> Iterator[tuple[int, int, int, int]]:
    """Left, top, right and bottom, around each band of the mask. None overlaps another."""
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
        boxes = np.array([zone.box for zone in self._zones])
        self._origin = np.maximum(boxes[:, :2].min(axis=0) - 8, 0)
        (x0, y0), (x1, y1) = self._origin, (boxes[:, :2] + boxes[:, 2:]).max(axis=0) + 8
        scale = FINDER_CARD_HEIGHT / self._card[1]
        self._cell = contract.SURFACE_STRIDE / scale
        points, scores, self._surface = self._search(recognizer, screen[y0:y1, x0:x1], scale)
        if taught:
            self.cards = [
                Placed(
                    centre, self._card, *taught.name(cut_strip(screen, centre - self._card / 2, profile)), whole=True
                )
                for centre in self.outlined()
            ]
        else:
            points = points + self._origin
            inside = np.array([any(holds(zone, pair[0]) for zone in self._zones) for pair in points], bool)
            cards = group(recognizer.read_straightened(screen, points[inside], scores[inside]), self._card)
            # A detail of a court picture can pass for an index, but its card would lie on bare table.
            self.cards = [card for card in cards if self._on_table(card) < (0.12 if card.card == UNREAD else 0.4)]
            self.cards += self._backs(self._surface[contract.BACK] > 0.5)
        self.cards += self._unexplained(self._surface[contract.FACE] > 0.6)

    def _search(self, recognizer: Recognizer, area: Image, scale: float) -> tuple[Array, Array, Array]:
        """Cloth with no edge in it holds no card, so the finder is shown only the rest."""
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
        """The cards' centres, found with no help from their indices."""
        # A card's true edge runs down the middle of the band that the map calls edge.
        inner = self._surface[contract.FACE] + self._surface[contract.BACK] + self._surface[contract.EDGE] / 2
        on_card = cv2.resize(inner, None, fx=self._cell, fy=self._cell) > 0.45
        gap = max((zone.pitch or 0) - self._card[0] for zone in self._zones)
        bridge = np.ones((round(max(2 * self._cell, gap + 3 * self._cell)) | 1,) * 2, np.uint8)
        closed = cv2.morphologyEx(on_card.astype(np.uint8), cv2.MORPH_CLOSE, bridge, borderValue=0)
        return list(card_centres(closed, self._origin, self._zones, self._card))

    def _on_table(self, card: Placed) -> float:
        ends = (card.centre + np.outer([-0.45, 0.45], card.size) - self._origin) / self._cell
        (x0, y0), (x1, y1) = np.maximum(ends.round(), 0).astype(int)
        table = self._surface[contract.TABLE, y0:y1, x0:x1]
        return float((table > 0.5).mean()) if table.size else 1.0

    def _blobs(self, mask: Image, least: float) -> list[tuple[Array, Array]]:
        """The top left and size of each patch of at least this share of a card."""
        stats = cv2.connectedComponentsWithStats(mask.astype(np.uint8), connectivity=4)[2][1:]
        large = stats[stats[:, 4] * self._cell**2 >= least * self._card.prod()]
        return [(row[:2] * self._cell + self._origin, row[2:4] * self._cell) for row in large]

    def _uncovered(self, mask: Image, slack: float) -> Image:
        left = mask.astype(np.uint8)
        for card in self.cards:
            margin = slack * self._card[0]
            ends = (np.array([card.top_left - margin, card.top_left + card.size + margin]) - self._origin) / self._cell
            start, end = ends.round().astype(int).tolist()
            cv2.rectangle(left, start, end, 0, -1)
        return left

    def _backs(self, mask: Image) -> list[Placed]:
        """A court picture can pass for a back, but only a real one reaches out beyond the faces."""
        beyond = [corner + size / 2 for corner, size in self._blobs(self._uncovered(mask, 0.03), 0.04)]
        return [
            Placed(corner + size / 2, size, BACK, 1.0)
            for corner, size in self._blobs(mask, 0.08)
            if any(((corner <= point) & (point <= corner + size)).all() for point in beyond)
        ]

    def _unexplained(self, mask: Image) -> list[Placed]:
        """Card face that no index accounts for: a card is there, and cannot be named."""
        left = cv2.morphologyEx(self._uncovered(mask, 0.1), cv2.MORPH_OPEN, np.ones((2, 2), np.uint8))
        return [Placed(corner + size / 2, size) for corner, size in self._blobs(left, 0.045)]

    def within(self, zone: CardRow) -> list[Placed]:
        """In the order in which they were dealt, with an unread card in each gap."""
        way = np.array(DIRECTIONS[zone.direction])
        cards = sorted(
            (card for card in self.cards if holds(zone, card.centre)), key=lambda card: float(card.centre @ way)
        )
        steps = [float((b.top_left - a.top_left) @ way) if a.whole and b.whole else None for a, b in pairwise(cards)]
        pitch = zone.pitch or min((step for step in steps if step and step > 0.15 * self._card[0]), default=np.inf)
        hand = cards[:1]
        for step, (before, card) in zip(steps, pairwise(cards), strict=True):
            if step is not None and step > 1.6 * pitch:
                hand.append(Placed((before.centre + card.centre) / 2, self._card))
            elif (
                step is not None
                and step < 0.1 * self._card[0]
                and np.abs(card.centre - before.centre).max() < 0.15 * self._card[0]
            ):
                # Two readings of one place: one of them is wrong.
                hand[-1] = Placed(before.centre, self._card)
                continue
            hand.append(card)
        return hand

    def clear_after(self, zone: CardRow, hand: list[Placed]) -> bool:
        """Whether the strip that one more card would cover looks like the rest of the zone's table."""
        if not hand:
            return True
        way, last = np.array(DIRECTIONS[zone.direction]), hand[-1]
        depth = max(float(zone.pitch or 0) - float(np.abs(way) @ self._card), 0) + 0.3 * self._card[0]
        strip = np.where(way != 0, depth - 0.12 * self._card[0], self._card * 0.6)
        centre = last.centre + way * (last.size / 2 + 0.12 * self._card[0] + strip / 2)
        (x0, y0), (x1, y1) = np.maximum([centre - strip / 2, centre + strip / 2], 0).astype(int)
        patch = self._screen[y0:y1:2, x0:x1:2].reshape(-1, 3)
        x, y, width, height = zone.box
        rim = self._screen[y : y + height : 3, x : x + width : 3]
        table = np.median(np.concatenate([rim[0], rim[-1], rim[:, 0], rim[:, -1]]), axis=0)
        return bool(len(patch)) and bool((np.abs(patch - table).max(axis=1) > 50).mean() < 0.3)
