"""The cards in one zone of a table, at any angle and either way up."""

from collections.abc import Iterator

import cv2
import numpy as np

from rig.pixels import Array, Image
from rig.schema.cards import UNREAD
from rig.schema.regions import Box
from rig.table.schema.events import TableCard, ZoneReading
from rig.table.vision.cloth import Cloth
from rig.vision import contract
from rig.vision.indices import Recognizer
from rig.vision.placing import FINDER_CARD_HEIGHT, place_cards

SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])

# Measured on emulated backs. One gives a patch of up to 0.85 of a card's area and 1.09 of its width.
BACK_CORE = 0.9
"""The probability of a back that the edge of a card lying on another does not reach."""
WIDER_THAN_ONE = 1.15
LEAST_CORE_LENGTH = 0.7
LEAST_CORE_AREA = 0.1

MOST_CLOTH_IN_CARD = 0.55
MOST_CLOTH_IN_UNREAD_CARD = 0.2
"""The share of a card's middle that may look like cloth. An index that was not read needs plainer proof of a card."""
LIKELY_FACE = 0.6
LIKELY_BACK = 0.5
"""The probabilities above which a cell is taken for part of a card's face, or of its back."""
LEAST_FACE_AREA = 0.2
LEAST_BACK_AREA = 0.12
"""As shares of a card's area. A smaller patch is not counted as a card."""


def inside(box: Box, point: Array) -> bool:
    return bool(box[0] <= point[0] < box[0] + box[2] and box[1] <= point[1] < box[1] + box[3])


def _patches(mask: Image, cell: float, origin: Array) -> Iterator[tuple[Array, Array, float]]:
    """The middle, outline and area of each patch, in the table's pixels."""
    for cells in cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        outline = ((cells[:, 0] + 0.5) * cell + origin).astype(np.float32)
        yield np.array(cv2.minAreaRect(outline)[0]), outline, cv2.contourArea(outline)


def _backs_in(outline: Array, area: float, cores: list[tuple[Array, Array, float]], size: Array) -> int:
    """How many face-down cards make up a patch. `cores` are the zone's patches once card edges have parted them.

    Cards that overlap show little more area than one, so each strip as long as a card counts too.
    """
    by_area = max(1, round(area / size.prod() + 0.3))
    if min(cv2.minAreaRect(outline)[1]) < WIDER_THAN_ONE * size[0]:
        return by_area
    strips = 0
    for middle, core, core_area in cores:
        in_patch = cv2.pointPolygonTest(outline, tuple(middle), False) > 0
        long_enough = max(cv2.minAreaRect(core)[1]) > LEAST_CORE_LENGTH * size[1]
        if in_patch and long_enough and core_area > LEAST_CORE_AREA * size.prod():
            strips += 1
    return max(by_area, strips)


def _is_mere_print(card: str, middle: Array, back_probability: float, cloth: Cloth) -> bool:
    """Print on the cloth, or the pattern of a back, can pass for an index. `middle` outlines the card's middle."""
    if card != UNREAD:
        return cloth.bare(middle, MOST_CLOTH_IN_CARD)
    return cloth.bare(middle, MOST_CLOTH_IN_UNREAD_CARD) or back_probability > LIKELY_BACK


def _in_order(cards: list[TableCard], box: Box) -> list[TableCard]:
    """From left to right or, in a zone that is taller than it is wide, from top to bottom."""
    _, _, width, height = box
    if width >= height:
        return sorted(cards, key=lambda card: card.at)
    return sorted(cards, key=lambda card: card.at[::-1])


def read_cards(
    recognizer: Recognizer, crop: Image, origin: Array, box: Box, cloth: Cloth
) -> tuple[ZoneReading, list[Array]]:
    """`crop` holds the zone's `box`, from `origin` on. Also returns the outline of each card."""
    size = np.array(cloth.surface.card, float)
    scale = FINDER_CARD_HEIGHT / size[1]
    points, scores, surface = recognizer.find(crop, scale)
    cell = contract.SURFACE_STRIDE / scale
    indices = recognizer.read_straightened(crop, points, scores)
    unexplained = (surface[contract.FACE] > LIKELY_FACE).astype(np.uint8)
    cards = []
    footprints = []
    lone: list[Array] = []
    for placed in place_cards(indices, size):
        assert placed.index
        # From the card's centre to twice each of its corners.
        corners = SQUARE @ (np.array([placed.index.right, placed.index.down]) * size[:, None])
        column, row = np.clip(placed.centre / cell, 0, np.array(unexplained.shape[::-1]) - 1).astype(int)
        centre = placed.centre + origin
        outline = placed.centre + 0.62 * corners
        if _is_mere_print(placed.card, centre + 0.4 * corners, surface[contract.BACK, row, column], cloth):
            continue
        cv2.fillConvexPoly(unexplained, (outline / cell).round().astype(np.int32), 0)
        footprints.append(outline + origin)
        if inside(box, centre):
            at = round(centre[0]), round(centre[1])
            confidence = round(placed.confidence, 4)
            cards.append(TableCard(card=placed.card, confidence=confidence, at=at, corners=placed.corners))
            if placed.corners < 2:
                lone.append(placed.index.at + origin - size[0] / 2)
    for middle, outline, area in _patches(unexplained, cell, origin):
        if area > LEAST_FACE_AREA * size.prod() and inside(box, middle) and not cloth.bare(outline):
            cards.append(TableCard(card=UNREAD, confidence=0, at=(round(middle[0]), round(middle[1]))))
    backs = 0
    cores = list(_patches(surface[contract.BACK] > BACK_CORE, cell, origin))
    for middle, outline, area in _patches(surface[contract.BACK] > LIKELY_BACK, cell, origin):
        # A court picture can pass for a back, but not away from the cards that were read.
        apart = all(np.hypot(*(middle - card.at)) > 0.4 * size[0] for card in cards)
        if area > LEAST_BACK_AREA * size.prod() and inside(box, middle) and apart and not cloth.bare(outline):
            backs += _backs_in(outline, area, cores, size)
            footprints.append(middle + (cv2.convexHull(outline)[:, 0] - middle) * 1.4)
    # A cuff over half of a ten leaves a jack, so an index that an arm touches needs a second one to vouch for it.
    side = cloth.surface.card[0]
    if any(cloth.covered((round(x), round(y), side, side), footprints, 0.05) for x, y in lone):
        return ZoneReading(covered=True), footprints
    return ZoneReading(cards=tuple(_in_order(cards, box)), backs=backs), footprints
