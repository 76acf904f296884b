"""Finds cards' indices and names them. The only module that knows the two card networks."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from rig.pixels import Array, Image
from rig.schema.cards import JOKER, UNREAD
from rig.vision import close_up, contract, text, weights

CANDIDATE = 0.08
"""The finder's score from which the reader is asked. It is low because the reader can say no."""
NAMED = 0.95
"""The probability from which a rank or a suit is acted on."""
CERTAIN = 0.995
"""If the looks before and after the correction agree so surely, more looks change nothing."""
_PLAIN, _WELL_PLACED = 0.999, 0.1
"""One look is enough at an index that it names so surely, and whose keypoints it moves by less than this, in spans."""
MOST_CANDIDATES = 500
_LEAST_FOUND_SPAN, _LEAST_READ_SPAN = 3, 2
"""In pixels: of a candidate as the finder sees it, and of an index as the reader has corrected it."""
_READER_VETO, _FINDER_INSISTS = 0.97, 0.4
"""A candidate is dropped if the reader is so sure that it is no rank, unless the finder's score is above this."""
_SAME_CANDIDATE, _SAME_GLYPH = 0.45, 0.3
"""In spans: how close the keypoints of two candidates, and any glyphs of two readings, must be to count as one."""
_WEAK_DOUBT = 0.6
"""A corner that is less sure than this of its own reading does not weaken a surer one."""
_SURELY_PRESENT, _DOUBTFUL = 0.9, (0.5, 0.99)
"""An index that is surely there, and is named with a probability in this range, gets a second look."""
_WORTH_A_CLOSE_UP, _NOT_RULED_OUT = 0.25, 0.01
"""The presence from which a spread index gets one, and the probability that the first look must have left to its card."""
# Small turns and shifts of the two keypoints, in spans. A sound reading survives all of them.
_NUDGES = np.array([[[0.05, -0.05], [-0.03, 0.06]], [[-0.05, 0.04], [0.03, -0.04]]])
_HALF_A_DIGIT = 0.35
"""In spans, of an index whose suit stands beside its rank."""
_LARGE_SPAN, _UPRIGHT, _RANK_BOX = 28, 0.95, 0.8
"""In pixels, as a cosine, and in spans."""
_PLAINLY_FOUND, _LEGIBLE_SPAN, _TEN_BOX = 0.6, 16, (1.4, 0.95)
"""The finder's score, in pixels, and as a width and a height in spans."""
_SURE_OCR = 0.93
_OCR_ERRS, _SURE_OCR_ERRS = 0.2, 0.03
"""The share of their weight that other ranks keep once general OCR has read one."""
_SIX_AND_NINE = [contract.RANK_CLASSES.index("6"), contract.RANK_CLASSES.index("9")]
_SELDOM_TURNED = 0.25
"""Up to this probability, the other of a 6 and a 9 is only the same glyph, seen from its other end."""
_LIGHTER = np.sqrt(np.arange(256) * 255).astype(np.uint8)
TouchUp = Callable[[Image], Image]


@dataclass(frozen=True, eq=False)
class Index:
    """A rank and its suit, as printed on a card. `ranks`, `suits` and `places` are probabilities over their classes."""

    points: Array
    """The centres of the rank and of the suit."""
    score: float
    """The finder's."""
    ranks: Array
    suits: Array
    bearing: float
    """One of `contract.BEARINGS`."""
    places: Array

    @cached_property
    def at(self) -> Array:
        return np.asarray(self.points.mean(axis=0))

    @cached_property
    def span(self) -> float:
        """The distance from the rank to the suit, in pixels. Sizes round an index are given in spans."""
        return float(np.hypot(*(self.points[1] - self.points[0])))

    @cached_property
    def down(self) -> Array:
        """The unit vector from the top of the glyphs to their foot."""
        x, y = (self.points[1] - self.points[0]) / self.span
        cos, sin = math.cos(math.radians(self.bearing)), math.sin(math.radians(self.bearing))
        return np.array([x * cos - y * sin, y * cos + x * sin])

    @property
    def right(self) -> Array:
        return np.array([self.down[1], -self.down[0]])

    @property
    def upside_down(self) -> bool:
        return bool(self.down[1] <= -0.5)

    @property
    def suit_beside(self) -> bool:
        return self.bearing in (90, 270)

    @cached_property
    def place(self) -> str:
        return contract.PLACES[int(self.places.argmax())]

    @property
    def central(self) -> bool:
        """Whether it spreads over its card's middle, where most lie in a corner."""
        return self.place not in ("left", "right")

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

    @property
    def rank_probability(self) -> float:
        return float(self.ranks[: contract.JOKER].max())

    def lies_at(self, points: Array) -> bool:
        """Whether a pair of keypoints marks this same rank and suit."""
        return bool(np.linalg.norm(points - self.points, axis=1).max() < _SAME_GLYPH * self.span)

    def named(self, threshold: float = NAMED) -> tuple[str, float]:
        """Returns as much of the card as is sure: `TD`, `T?` or `??`."""
        card, confidence = self.best
        if confidence >= threshold:
            return card, confidence
        if self.rank_probability >= threshold:
            return card[0] + "?", self.rank_probability
        return UNREAD, 0.0

    def nearest(self) -> dict[str, float]:
        """Returns the three likeliest cards, with their probabilities."""
        joint = np.outer(self.ranks[: contract.JOKER], self.suits[:-1])
        top = [divmod(int(flat), 4) for flat in np.argsort(-joint, axis=None)[:3]]
        return {contract.RANK_CLASSES[r] + contract.SUIT_CLASSES[s]: round(float(joint[r, s]), 3) for r, s in top}

    def support(self, other: "Index") -> float:
        """Returns how far the less sure of two readings allows the surer one's card, from 0 to 1."""
        if self.best[0] == other.best[0]:
            return 1.0
        doubter, surer = sorted((self, other), key=lambda index: index.best[1])
        rank, suit = surer.ranks[:-1].argmax(), surer.suits[:-1].argmax()
        return float((doubter.ranks[rank] + doubter.ranks[-1] / 3) * (doubter.suits[suit] + doubter.suits[-1] / 3))

    @property
    def reads_either_way(self) -> bool:
        """A 6 over a diamond is also a 9 under one, seen from the other end."""
        return self.best[0] in ("6D", "9D")

    def turned(self) -> "Index":
        """Returns the reading from the other end, for an index that reads either way."""
        ranks = self.ranks.copy()
        ranks[_SIX_AND_NINE] = ranks[_SIX_AND_NINE[::-1]]
        return replace(self, ranks=ranks, bearing=(self.bearing + 180) % 360)

    def righted(self) -> "Index":
        """Returns the upright reading of an index in the middle of a card. Only screens have such cards."""
        if self.place in ("centre", "centre rank") and self.reads_either_way and self.down[1] <= -0.1:
            return self.turned()
        return self

    def granted(self) -> "Index":
        """Returns the reading if it is known that an index is here. Doubt that its suit is in view remains."""
        ranks = np.append(self.ranks[:-1] / self.presence, 0)
        suits = self.suits[:-1] / max(self.presence, self.suits[:-1].sum())
        return replace(self, ranks=ranks, suits=np.append(suits, max(1 - suits.sum(), 0)))

    def fused(self, other: "Index") -> "Index":
        """Returns this index with another corner of the same card as a second opinion."""
        return replace(self, ranks=_both(self.ranks, other.ranks), suits=_both(self.suits, other.suits))


def _both(ours: Array, theirs: Array) -> Array:
    """Takes two corners' probabilities, of which the last is for "none", and returns their joint opinion."""
    # Either corner may be half covered or no index at all, so each has a floor under its veto.
    votes = [side[:-1] + (side[-1] + 0.1 * (1 - side[:-1].max()) + 1e-4) / len(side) for side in (ours, theirs)]
    # They share a design, so their errors go together: the product is damped.
    joint = (votes[0] * votes[1]) ** 0.85
    none = ours[-1] * theirs[-1]
    fused = np.append(joint / joint.sum() * (1 - none), none)
    surer, doubter = ours, theirs
    if theirs[:-1].max() > ours[:-1].max():
        surer, doubter = theirs, ours
    if surer[:-1].max() > fused[:-1].max() and doubter[:-1].max() < _WEAK_DOUBT:
        return surer
    return fused


def _softmax(logits: Array) -> Array:
    raised = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=-1, keepdims=True))


def _agreement(before: Array, after: Array) -> Array:
    """Takes the logits of two looks, and returns for each index the probability that both give its likeliest class."""
    return np.asarray((_softmax(before) * _softmax(after)).max(axis=1))


def _read_upright(ranks: Array, bearings: Array) -> Array:
    """Takes the reading of an index that is known to be upright. A 6 over a diamond also passes for a turned 9."""
    turned = bearings[contract.BEARINGS.index(180)]
    other, likelier = sorted(_SIX_AND_NINE, key=ranks.__getitem__)
    if ranks.argmax() != likelier or max(turned, ranks[other]) > _SELDOM_TURNED:
        return ranks
    upright = ranks.copy()
    upright[[other, likelier]] = 0, ranks[other] + ranks[likelier]
    return upright


def _suppress(points: Array, scores: Array) -> list[int]:
    """Returns the rows that are left by non-maximum suppression, the best first."""
    spans = np.hypot(*(points[:, 1] - points[:, 0]).T)
    alive = spans > _LEAST_FOUND_SPAN
    kept: list[int] = []
    for row in np.argsort(-scores):
        if alive[row] and len(kept) < MOST_CANDIDATES:
            kept.append(int(row))
            alive &= np.linalg.norm(points - points[row], axis=2).max(axis=1) > _SAME_CANDIDATE * spans[row]
    return kept


def _assurance(index: Index) -> float:
    assurance = index.best[1] + 0.3 * index.presence + 0.3 * index.score
    # Some screens print a card's lower rank upright, and then a 9 looks like a turned 6.
    if index.place == "centre suit" and index.upside_down:
        return assurance - 0.5
    return assurance


def distinct(indices: list[Index]) -> list[Index]:
    """Returns one reading for each place: the most assured of those that share a glyph."""
    ranked = sorted(indices, key=_assurance, reverse=True)
    points = np.array([index.points for index in ranked]).reshape(-1, 2, 2)
    spans = np.array([index.span for index in ranked])
    kept: list[int] = []
    for n in range(len(ranked)):
        gaps = np.linalg.norm(points[kept][:, None] - points[n][:, None], axis=3).min(axis=(1, 2))
        if (gaps > _SAME_GLYPH * np.maximum(spans[kept], spans[n])).all():
            kept.append(n)
    return [ranked[n] for n in kept]


def find(finder: weights.Net, image: Image, scale: float) -> tuple[Array, Array, Array]:
    """Returns keypoint pairs in the image's own pixels, their scores, and the surface map at `scale`."""
    height, width = image.shape[:2]
    size = max(8, round(width * scale)), max(8, round(height * scale))
    below, beside = (-side % contract.FINDER_MULTIPLE for side in size[::-1])
    padded = cv2.copyMakeBorder(contract.resize(image, size), 0, below, 0, beside, cv2.BORDER_REPLICATE)
    cells, surface = (output[0] for output in finder(padded[None]))
    rows, columns = np.nonzero(cells[0] > CANDIDATE)
    scores = cells[0, rows, columns]
    origins = np.column_stack([columns, rows]) * contract.FINDER_STRIDE
    points = cells[1:, rows, columns].T.reshape(-1, 2, 2) + origins[:, None]
    kept = _suppress(points, scores)
    down, across = (math.ceil(side / contract.SURFACE_STRIDE) for side in size[::-1])
    return points[kept] * [width / size[0], height / size[1]] - 0.5, scores[kept], surface[:, :down, :across]


def _sharpened(crop: Image, amount: float = 0.8) -> Image:
    """Returns the crop without the softening that straightening a frame causes."""
    return cv2.addWeighted(crop, 1 + amount, cv2.GaussianBlur(crop, (0, 0), 1.3), -amount, 0)


def _thinned(crop: Image) -> Image:
    """Returns the crop with thinner strokes. Blur spreads dark ink, enough to close the bowl of a bold five."""
    return cv2.LUT(_sharpened(crop, 2.8), _LIGHTER)


def _seconded(image: Image, index: Index) -> Index:
    """Shows a large rank that is in doubt to general OCR, and takes weight from every rank but the one that it reads."""
    is_large = index.central and index.span >= _LARGE_SPAN and index.down[1] > _UPRIGHT
    if not is_large or index.rank_probability >= NAMED:
        return index
    page = close_up.set_together(image, index.points, index.down)
    if page is None:
        side = round(_RANK_BOX * index.span)
        glyph = cv2.getRectSubPix(image, (side, side), (float(index.points[0][0]), float(index.points[0][1])))
    else:
        glyph = page[close_up.RANK_AREA]
    symbols = [(symbol, score) for symbol, score in text.symbols_of(text.columns_of(glyph)) if symbol.strip()]
    read = "".join(symbol for symbol, _ in symbols).replace("10", "T")
    if read not in contract.RANK_CLASSES[: contract.JOKER]:
        return index
    shares = np.full(len(index.ranks), _OCR_ERRS)
    # With the card's edge beside it, OCR is sure of a 5 where there is a J.
    if page is not None and min(score for _, score in symbols) >= _SURE_OCR:
        shares[:] = _SURE_OCR_ERRS
    shares[contract.RANK_CLASSES.index(read)] = 1
    ranks = index.ranks * shares
    return replace(index, ranks=ranks / ranks.sum())


def _seconded_as_a_ten(image: Image, index: Index) -> Index:
    """A wide 10 that is set flush with its suit leans, and the reader doubts that it is a rank. OCR does not."""
    is_plain = index.score > _PLAINLY_FOUND and index.span >= _LEGIBLE_SPAN and index.down[1] > _UPRIGHT
    if not is_plain or index.best[0][0] != "T" or not _DOUBTFUL[0] < index.rank_probability < NAMED:
        return index
    width, height = (round(share * index.span) for share in _TEN_BOX)
    glyphs = cv2.getRectSubPix(image, (width, height), index.points[0].tolist())
    digits = [(symbol, score) for symbol, score in text.symbols_of(text.columns_of(glyphs)) if symbol.isalnum()]
    if [symbol for symbol, score in digits if score >= _SURE_OCR] != ["1", "0"]:
        return index
    ranks = index.ranks * _SURE_OCR_ERRS
    ten = contract.RANK_CLASSES.index("T")
    ranks[ten] = index.ranks[ten]
    return replace(index, ranks=ranks / ranks.sum())


class Recognizer:
    def __init__(self, models: Path | None = None) -> None:
        self._finder, self._reader = weights.load("finder", models), weights.load("reader", models)

    def find(self, image: Image, scale: float) -> tuple[Array, Array, Array]:
        return find(self._finder, image, scale)

    def _ask(self, image: Image, points: Array, touch_up: TouchUp = np.asarray) -> list[Array]:
        """Returns logits for each index's rank, suit, bearing and place, and then the shifts of its keypoints."""
        return self._reader(np.stack([touch_up(contract.cut_index(image, *pair)) for pair in points]))

    def read(self, image: Image, points: Array, scores: Array, touch_up: TouchUp = np.asarray) -> list[Index]:
        """Takes the finder's candidates, and returns those that the reader accepts.

        The reader corrects each one's keypoints, and reads it again there unless it was plain at the first look.
        """
        if not len(points):
            return []
        *heads, shifts = self._ask(image, points)
        real = (_softmax(heads[0])[:, contract.NO_RANK] < _READER_VETO) | (scores > _FINDER_INSISTS)
        points, scores, shifts = points[real], scores[real], shifts[real].reshape(-1, 2, 2)
        heads = [logits[real] for logits in heads]
        down = points[:, 1] - points[:, 0]
        axes = np.stack([down[:, ::-1] * [1, -1], down], axis=1)
        points = points + shifts @ axes
        sureness = _softmax(heads[0])[:, :-1].max(axis=1) * _softmax(heads[1])[:, :-1].max(axis=1)
        again = (sureness < _PLAIN) | (np.abs(shifts).max(axis=(1, 2)) > _WELL_PLACED)
        if again.any():
            first_look = [logits[again] for logits in heads]
            closer = self._look_again(image, points[again], axes[again], first_look, touch_up)
            for logits, better in zip(heads, closer, strict=True):
                logits[again] = better
        ranks, suits, bearings, places = map(_softmax, heads)
        found = [
            Index(points[n], float(scores[n]), ranks[n], suits[n], contract.BEARINGS[bearings[n].argmax()], places[n])
            for n in range(len(points))
        ]
        return [self._closer(image, index.righted()) for index in found if index.span > _LEAST_READ_SPAN]

    def _closer(self, image: Image, index: Index) -> Index:
        """Returns a doubtful index that spreads over its card, read again with its glyphs enlarged and set together."""
        if not index.central or index.best[1] >= _DOUBTFUL[1] or index.presence < _WORTH_A_CLOSE_UP:
            return index
        page = close_up.set_together(image, index.points, index.down)
        if page is None:
            return index
        looks = close_up.POINTS + np.array([np.zeros((2, 2)), *_NUDGES]) * close_up.SPAN
        rank_logits, suit_logits, bearing_logits = (logits.mean(axis=0) for logits in self._ask(page, looks)[:3])
        upright = _read_upright(_softmax(rank_logits[:-1]), _softmax(bearing_logits))
        # The page is no card, so only the first look can say whether an index is there at all.
        ranks = np.append(upright * index.presence, 1 - index.presence)
        suits = np.append(_softmax(suit_logits[:-1]), 0)
        closer = replace(index, ranks=ranks, suits=suits)
        allowed = index.ranks[ranks.argmax()] * index.suits[suits.argmax()] > _NOT_RULED_OUT
        if allowed and closer.best[1] > index.best[1]:
            return closer
        return index

    def _look_again(
        self, image: Image, points: Array, axes: Array, first_look: list[Array], touch_up: TouchUp
    ) -> list[Array]:
        """Returns the logits at corrected keypoints, from three angles where they leave any doubt."""
        heads = self._ask(image, points, touch_up)[:4]
        doubtful = _agreement(first_look[0], heads[0]) * _agreement(first_look[1], heads[1]) < CERTAIN
        if doubtful.any():
            looks = (points[doubtful, None] + _NUDGES @ axes[doubtful, None]).reshape(-1, 2, 2)
            for logits, more in zip(heads, self._ask(image, looks, touch_up), strict=False):
                nudged = more.reshape(-1, len(_NUDGES), more.shape[1]).sum(axis=1)
                logits[doubtful] = (logits[doubtful] + nudged) / (1 + len(_NUDGES))
        return heads

    def read_straightened(self, image: Image, points: Array, scores: Array) -> list[Index]:
        """As `read`, for a straightened screen, with one index for each place."""
        found = distinct(self.read(image, points, scores, _sharpened))
        # The confirming look corrects the keypoints again, and may so bring two readings onto one index.
        return distinct([_seconded_as_a_ten(image, self._confirmed(image, index)) for index in found])

    def _confirmed(self, image: Image, index: Index) -> Index:
        """Gives a doubtful index another look, with thinner strokes. That may confirm it, but not rename it."""
        if index.presence <= _SURELY_PRESENT or not _DOUBTFUL[0] < index.best[1] < _DOUBTFUL[1]:
            return index
        index = self._surer(index, image, index.points, _thinned)
        if index.suit_beside and index.best[0][0] == "T":
            # A 10 is wide, and its keypoint may have fallen on the digit next to the suit.
            rank, suit = index.points
            index = self._surer(index, image, np.array([rank + _HALF_A_DIGIT * (rank - suit), suit]), _sharpened)
        return _seconded(image, index)

    def _surer(self, index: Index, image: Image, points: Array, touch_up: TouchUp) -> Index:
        """Returns the index or a new reading at these keypoints, whichever gives the same card more surely."""
        again = self.read(image, points[None], np.array([index.score]), touch_up)
        confirming = [other for other in again if other.best[0] == index.best[0]]
        return max([index, *confirming], key=lambda reading: reading.best[1])
