"""Cuts a scene into training samples: one tile for the finder, and crops for the reader."""

from collections.abc import Iterator

import cv2
import numpy as np

from rig.pixels import Array, Image
from rig.training.synth.cards.face import FOREIGN, PrintedIndex
from rig.training.synth.paint import Rng, chance, log_uniform, pick
from rig.training.synth.scene import Label, Scene
from rig.vision import contract

IGNORE, NO_SURFACE = -1, 255
"""For a class, and for a surface, that is not labelled."""
ANY_RANK = -2
"""For a letter that is none of the ranks."""
NO_INDEX: list[float] = [contract.NO_RANK, contract.NO_SUIT, IGNORE, IGNORE, 0, 0, 0, 0]
"""The targets of a crop that shows no index."""
MOST_INDICES = 24
_LARGEST_FOUND = contract.FINDER_SPAN[1] * 1.3
"""In a tile's pixels. A larger index is left to the next level of the search."""
LEGIBLE, HIDDEN = 0.8, 0.45
"""Between these visible shares a glyph is neither required to be read nor required to be refused."""


def _span(points: Array) -> float:
    return float(np.hypot(*(points[1] - points[0])))


def tile(scene: Scene, size: int) -> dict[str, Array]:
    scale = size / len(scene.image)
    points = np.full((MOST_INDICES, 4), np.nan, np.float32)
    shown = [label for label in scene.labels if label.visible[0] > 0.6 and label.visible.sum() > 0.9]
    found = [label for label in shown if _span(label.centres) * scale < _LARGEST_FOUND]
    for row, label in zip(points, found, strict=False):
        row[:] = (label.centres.ravel() + 0.5) * scale
    cells = (size // contract.SURFACE_STRIDE,) * 2
    return {
        "tiles": contract.resize(scene.image, (size, size)),
        "points": points,
        "surfaces": cv2.resize(scene.surface, cells, interpolation=cv2.INTER_NEAREST_EXACT),
    }


def _class(value: int, visible: float, none: int) -> int:
    if visible >= LEGIBLE:
        return value
    if visible < HIDDEN:
        return none
    return IGNORE


def _card_classes(label: Label) -> list[int]:
    card, (rank_shown, suit_shown) = label.index.card, label.visible
    if card == "joker":
        return [_class(contract.JOKER, min(rank_shown, suit_shown), IGNORE), contract.NO_SUIT]
    rank = ANY_RANK
    if card[0] != FOREIGN:
        rank = contract.RANK_CLASSES.index(card[0])
    suit = contract.SUIT_CLASSES.index(card[1])
    return [_class(rank, rank_shown, contract.NO_RANK), _class(suit, suit_shown, contract.NO_SUIT)]


def _layout_classes(index: PrintedIndex) -> list[int]:
    if index.bearing is None or index.place is None:
        return [IGNORE, IGNORE]
    nearest = np.cos(np.radians(np.array(contract.BEARINGS) - index.bearing)).argmax()
    return [int(nearest), contract.PLACES.index(index.place)]


def _positive(rng: Rng, scene: Scene, label: Label) -> tuple[Image, list[float]]:
    rank, suit = label.centres + rng.normal(0, _span(label.centres) * pick(rng, [0.03, 0.06, 0.11]), (2, 2))
    axes = contract.crop_matrix(rank, suit)[:, :2]
    error = np.linalg.solve(axes, (label.centres - [rank, suit]).T).T / contract.CROP_SPAN
    targets = [*_card_classes(label), *_layout_classes(label.index), *error.ravel()]
    return contract.cut_index(scene.image, rank, suit), targets


def _decoy(rng: Rng, scene: Scene, blobs: Array) -> Array:
    """Two points that a finder might take for an index."""
    angle = rng.uniform(0, 2 * np.pi)
    step = np.array([np.cos(angle), np.sin(angle)]) * scene.span * log_uniform(rng, 0.6, 2.2)
    kind = rng.random()
    if scene.labels and kind < 0.35:
        rank, suit = pick(rng, scene.labels).centres
        other = pick(rng, scene.labels).centres
        pairs = [(suit, rank), (suit, rank), (suit, 2 * suit - rank), (rank, other[1]), (suit, other[0])]
        return np.array(pick(rng, [*pairs, (rank, rank + step), (suit - step, suit)]))
    if len(blobs) > 2 and kind < 0.9:
        first = blobs[rng.integers(len(blobs))]
        nearest = np.argsort(np.hypot(*(blobs - first).T))[1:4]
        return np.array([first, blobs[rng.choice(nearest)]])
    start = rng.uniform(0, len(scene.image), 2)
    return np.array([start, start + step])


def _blobs(scene: Scene) -> Array:
    """Centres of glyph-sized spots: pips, letters, the eyes of court cards."""
    shrink = min(1.0, 6 / scene.span)
    grey = cv2.resize(scene.image[..., 1], None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    level = grey.astype(np.float32)
    spots = np.abs(cv2.GaussianBlur(level, (0, 0), 1.6) - cv2.GaussianBlur(level, (0, 0), 3.5))
    y, x = np.nonzero((spots == cv2.dilate(spots, np.ones((5, 5), np.uint8))) & (spots > spots.max() / 3))
    return np.asarray((np.column_stack([x, y]) + 0.5) / shrink - 0.5)


def owners(scene: Scene, points: Array) -> list[int]:
    """Returns the number of the card under each point, or 0."""
    x, y = np.clip(points.round(), 0, len(scene.owner) - 1).astype(int).T
    return list(scene.owner[y, x])


def _may_be_an_index(scene: Scene, points: Array) -> bool:
    """Whether two points are near a true index, or are a rank and any other spot on its own card."""
    for label in scene.labels:
        rank_gap, suit_gap = np.hypot(*(label.centres - points).T) / _span(label.centres)
        if max(rank_gap, suit_gap) < 0.6:
            return True
        on_rank = rank_gap < 0.4 and _span(points) > 1.4 * _span(label.centres)
        if on_rank and len(set(owners(scene, points))) == 1:
            return True
    return False


def crops(rng: Rng, scene: Scene) -> Iterator[tuple[Image, list[float]]]:
    """Yields each crop with its rank, suit, bearing and place classes and its two keypoint errors."""
    for label in scene.labels:
        if label.visible.min() >= LEGIBLE or (label.visible.max() >= LEGIBLE and chance(rng, 0.3)):
            yield _positive(rng, scene, label)
    blobs = _blobs(scene)
    for _ in range(2):
        points = _decoy(rng, scene, blobs) + rng.normal(0, scene.span * 0.05, (2, 2))
        if 0.4 < _span(points) / scene.span < 3.5 and not _may_be_an_index(scene, points):
            yield contract.cut_index(scene.image, *points), NO_INDEX
