"""Where cards lie, from the outline of each row alone."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from rig.pixels import Array, Image
from rig.schema.regions import CardRow

DIRECTIONS = {"right": (1, 0), "left": (-1, 0), "down": (0, 1), "up": (0, -1)}
MOST_OF_A_CARD = 0.6
"""A patch counts only with this share of a card's area and of its height."""


def holds(zone: CardRow, point: Array) -> bool:
    """Whether a point lies in a row's box."""
    x, y, width, height = zone.box
    return bool(x <= point[0] < x + width and y <= point[1] < y + height)


def _end_cards(patch: Image, card: Array) -> tuple[Array, Array]:
    """Returns the centres of the leftmost and the rightmost card of a patch."""
    columns = np.nonzero(patch.sum(axis=0) > MOST_OF_A_CARD * card[1])[0]
    ends = []
    for x, inward in ((columns[0], 1), (columns[-1] + 1, -1)):
        rows = np.nonzero(patch[:, int(np.clip(x + inward * card[0] * 0.12, 0, patch.shape[1] - 1))])[0]
        middle = 0.0
        if len(rows):
            middle = (rows[0] + rows[-1] + 1) / 2
        ends.append(np.array([x + inward * card[0] / 2, middle]))
    return ends[0], ends[1]


def card_centres(on_card: Image, origin: Array, zones: Sequence[CardRow], card: Array) -> Iterator[Array]:
    """Takes a mask at the screen's scale, and yields each card's centre. A row's length and pitch give its count."""
    count, labels, stats, _ = cv2.connectedComponentsWithStats(on_card.astype(np.uint8))
    axes = [0, 1]
    if zones[0].direction in ("down", "up"):
        # A column of cards is measured as a row.
        labels, axes = labels.T, [1, 0]
    size = card[axes]
    for label in range(1, count):
        if stats[label, cv2.CC_STAT_AREA] < MOST_OF_A_CARD * card.prod():
            continue
        patch = labels == label
        if patch.sum(axis=0).max() <= MOST_OF_A_CARD * size[1]:
            continue
        first, last = (end[axes] + origin for end in _end_cards(patch, size))
        zone = next((zone for zone in zones if holds(zone, first) or holds(zone, last)), None)
        if zone and zone.pitch:
            yield from np.linspace(first, last, max(0, round((last - first)[axes[0]] / zone.pitch)) + 1)
