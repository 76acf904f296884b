"""Where cards lie, from the outline of each hand alone."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from rig.pixels import Array, Image
from rig.schema.regions import CardRow

DIRECTIONS = {"right": (1, 0), "left": (-1, 0), "down": (0, 1), "up": (0, -1)}


def holds(zone: CardRow, point: Array) -> bool:
    x, y, width, height = zone.box
    return bool(x <= point[0] < x + width and y <= point[1] < y + height)


def _end_cards(patch: Image, card: Array) -> tuple[Array, Array]:
    """The centres of the leftmost and the rightmost card of a patch."""
    columns = np.nonzero(patch.sum(axis=0) > 0.6 * card[1])[0]
    ends = []
    for x, inward in ((columns[0], 1), (columns[-1] + 1, -1)):
        rows = np.nonzero(patch[:, int(np.clip(x + inward * card[0] * 0.12, 0, patch.shape[1] - 1))])[0]
        ends.append(np.array([x + inward * card[0] / 2, (rows[0] + rows[-1] + 1) / 2 if len(rows) else 0]))
    return ends[0], ends[1]


def card_centres(on_card: Image, origin: Array, zones: Sequence[CardRow], card: Array) -> Iterator[Array]:
    """`on_card` is a mask at the screen's scale. A hand's length and its zone's pitch give its count."""
    count, labels, stats, _ = cv2.connectedComponentsWithStats(on_card.astype(np.uint8))
    turn = slice(None, None, -1 if zones[0].direction in ("down", "up") else 1)
    for label in range(1, count):
        patch = (labels == label).T if turn.step < 0 else labels == label
        if stats[label, cv2.CC_STAT_AREA] < 0.6 * card.prod() or patch.sum(axis=0).max() <= 0.6 * card[turn][1]:
            continue
        first, last = (end[turn] + origin for end in _end_cards(patch, card[turn]))
        zone = next((zone for zone in zones if holds(zone, first) or holds(zone, last)), None)
        if zone and zone.pitch:
            yield from np.linspace(first, last, max(0, round((last - first)[turn][0] / zone.pitch)) + 1)
