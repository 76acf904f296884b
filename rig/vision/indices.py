"""Finds corner indices and names them. The only module that knows the two card networks."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from rig.pixels import Array, Image
from rig.schema.cards import JOKER, UNREAD
from rig.vision import contract, weights

CANDIDATE = 0.08
"""The finder's score from which the reader is asked. It is low because the reader can say no."""
NAMED = 0.95
"""The probability from which a rank or a suit is acted on."""
CERTAIN = 0.995
"""If the looks before and after the correction agree so surely, more looks change nothing."""
MOST_CANDIDATES = 500
# Small turns and shifts of the two keypoints, in spans. A sound reading survives all of them.
_NUDGES = np.array([[[0.05, -0.05], [-0.03, 0.06]], [[-0.05, 0.04], [0.03, -0.04]]])
_LIGHTER = np.sqrt(np.arange(256) * 255).astype(np.uint8)
TouchUp = Callable[[Image], Image]


@dataclass(frozen=True)
class Index:
    points: Array
    """The centres of the rank and of the suit."""
    score: float
    ranks: Array
    suits: Array
    layout: str
    corners: Array

    @cached_property
    def at(self) -> Array:
        return np.asarray(self.points.mean(axis=0))

    @cached_property
    def span(self) -> float:
        return float(np.hypot(*(self.points[1] - self.points[0])))

    @cached_property
    def down(self) -> Array:
        """The unit vector from the top of the glyphs to their foot."""
        x, y = (self.points[1] - self.points[0]) / self.span
        return np.array({"below": (x, y), "beside": (-y, x), "above": (-x, -y)}[self.layout])

    @property
    def right(self) -> Array:
        return np.array([self.down[1], -self.down[0]])

    @property
    def upside_down(self) -> bool:
        return bool(self.down[1] <= -0.5)

    @property
    def corner(self) -> str:
        return contract.CORNER_CLASSES[int(self.corners.argmax())]

    @property
    def presence(self) -> float:
        """The probability that there is a rank here at all."""
        return float(1 - self.ranks[contract.NO_RANK])

    @cached_property
    def best(self) -> tuple[str, float]:
        """The likeliest card, and its probability."""
        rank, suit = int(self.ranks[:-1].argmax()), int(self.suits[:-1].argmax())
        if rank == contract.JOKER:
            return JOKER, float(self.ranks[rank])
        return contract.RANK_CLASSES[rank] + contract.SUIT_CLASSES[suit], float(self.ranks[rank] * self.suits[suit])

    def named(self, threshold: float = NAMED) -> tuple[str, float]:
        """As much of the card as is sure: `TD`, `T?` or `??`."""
        card, confidence = self.best
        if confidence >= threshold:
            return card, confidence
        rank = float(self.ranks[: contract.JOKER].max())
        return (card[0] + "?", rank) if rank >= threshold else (UNREAD, 0.0)

    def nearest(self) -> dict[str, float]:
        joint = np.outer(self.ranks[: contract.JOKER], self.suits[:-1])
        top = [divmod(int(flat), 4) for flat in np.argsort(-joint, axis=None)[:3]]
        return {contract.RANK_CLASSES[r] + contract.SUIT_CLASSES[s]: round(float(joint[r, s]), 3) for r, s in top}

    def fused(self, other: "Index") -> "Index":
        """With a second corner of the same card as a second opinion."""

        def both(ours: Array, theirs: Array) -> Array:
            # Either corner may be half covered or no index at all, so each has a floor under its veto.
            votes = [side[:-1] + (side[-1] + 0.1 * (1 - side[:-1].max()) + 1e-4) / len(side) for side in (ours, theirs)]
            # They share a design, so their errors go together: the product is damped.
            joint = (votes[0] * votes[1]) ** 0.85
            none = ours[-1] * theirs[-1]
            fused = np.append(joint / joint.sum() * (1 - none), none)
            surer = max(ours, theirs, key=lambda side: side[:-1].max())
            doubter = theirs if surer is ours else ours
            return surer if surer[:-1].max() > fused[:-1].max() and doubter[:-1].max() < 0.6 else fused

        return replace(self, ranks=both(self.ranks, other.ranks), suits=both(self.suits, other.suits))


def _softmax(logits: Array) -> Array:
    raised = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=-1, keepdims=True))


def _suppress(points: Array, scores: Array) -> list[int]:
    spans = np.hypot(*(points[:, 1] - points[:, 0]).T)
    alive = spans > 3
    kept: list[int] = []
    for row in np.argsort(-scores):
        if alive[row] and len(kept) < MOST_CANDIDATES:
            kept.append(int(row))
            alive &= np.linalg.norm(points - points[row], axis=2).max(axis=1) > 0.45 * spans[row]
    return kept


def distinct(indices: list[Index]) -> list[Index]:
    """One reading for each place: the most assured of those that share a glyph."""
    ranked = sorted(indices, key=lambda index: -(index.best[1] + 0.3 * index.presence + 0.3 * index.score))
    points, spans = np.array([i.points for i in ranked]).reshape(-1, 2, 2), np.array([i.span for i in ranked])
    kept: list[int] = []
    for n in range(len(ranked)):
        gaps = np.linalg.norm(points[kept][:, None] - points[n][:, None], axis=3).min(axis=(1, 2))
        if (gaps > 0.3 * np.maximum(spans[kept], spans[n])).all():
            kept.append(n)
    return [ranked[n] for n in kept]


def find(finder: weights.Net, image: Image, scale: float) -> tuple[Array, Array, Array]:
    """Keypoint pairs in the image's own pixels, their scores, and the surface map at `scale`."""
    height, width = image.shape[:2]
    size = max(8, round(width * scale)), max(8, round(height * scale))
    below, beside = (-side % contract.FINDER_MULTIPLE for side in size[::-1])
    padded = cv2.copyMakeBorder(contract.resize(image, size), 0, below, 0, beside, cv2.BORDER_REPLICATE)
    cells, surface = (output[0] for output in finder(padded[None]))
    rows, columns = np.nonzero(cells[0] > CANDIDATE)
    scores = cells[0, rows, columns]
    points = cells[1:, rows, columns].T.reshape(-1, 2, 2) + np.column_stack([columns, rows])[:, None] * 8
    kept = _suppress(points, scores)
    down, across = (-(-side // contract.SURFACE_STRIDE) for side in size[::-1])
    return points[kept] * [width / size[0], height / size[1]] - 0.5, scores[kept], surface[:, :down, :across]


def _sharpened(crop: Image, amount: float = 0.8) -> Image:
    """Straightening a frame softens it."""
    return cv2.addWeighted(crop, 1 + amount, cv2.GaussianBlur(crop, (0, 0), 1.3), -amount, 0)


def _thinned(crop: Image) -> Image:
    """Blur spreads dark ink, enough to close the bowl of a bold five. Lighter midtones open it again."""
    return cv2.LUT(_sharpened(crop, 2.8), _LIGHTER)


class Recognizer:
    def __init__(self, models: Path | None = None) -> None:
        self._finder, self._reader = weights.load("finder", models), weights.load("reader", models)

    def find(self, image: Image, scale: float) -> tuple[Array, Array, Array]:
        return find(self._finder, image, scale)

    def _ask(self, image: Image, points: Array, touch_up: TouchUp = np.asarray) -> list[Array]:
        return self._reader(np.stack([touch_up(contract.cut_index(image, *pair)) for pair in points]))

    def read(self, image: Image, points: Array, scores: Array, touch_up: TouchUp = np.asarray) -> list[Index]:
        """Let the reader correct each candidate's keypoints, then read it there; from three angles, if in any doubt."""
        if not len(points):
            return []
        *first, shifts = self._ask(image, points)
        real = (_softmax(first[0])[:, contract.NO_RANK] < 0.97) | (scores > 0.4)
        if not real.any():
            return []
        points, scores, shifts = points[real], scores[real], shifts[real].reshape(-1, 2, 2)
        down = points[:, 1] - points[:, 0]
        axes = np.stack([down[:, ::-1] * [1, -1], down], axis=1)
        points = points + shifts @ axes
        heads = self._ask(image, points, touch_up)[:4]
        both = [_softmax(before[real]) * _softmax(after) for before, after in zip(first[:2], heads, strict=False)]
        if (doubtful := both[0].max(axis=1) * both[1].max(axis=1) < CERTAIN).any():
            looks = (points[doubtful, None] + _NUDGES @ axes[doubtful, None]).reshape(-1, 2, 2)
            for logits, more in zip(heads, self._ask(image, looks, touch_up), strict=False):
                nudged = more.reshape(-1, len(_NUDGES), more.shape[1]).sum(axis=1)
                logits[doubtful] = (logits[doubtful] + nudged) / (1 + len(_NUDGES))
        ranks, suits, layouts, corners = map(_softmax, heads)
        found = [
            Index(
                points[n],
                float(scores[n]),
                ranks[n],
                suits[n],
                contract.LAYOUT_CLASSES[layouts[n].argmax()],
                corners[n],
            )
            for n in range(len(points))
        ]
        return [index for index in found if index.span > 2]

    def read_straightened(self, image: Image, points: Array, scores: Array) -> list[Index]:
        """One index for each place. A doubtful one gets a look with thinner strokes, which may confirm it but not rename it."""
        indices = distinct(self.read(image, points, scores, _sharpened))
        for n, index in enumerate(indices):
            if index.presence > 0.9 and 0.5 < index.best[1] < 0.99:
                again = self.read(image, index.points[None], np.array([index.score]), _thinned)
                indices[n] = max([index, *(i for i in again if i.best[0] == index.best[0])], key=lambda i: i.best[1])
        return indices
