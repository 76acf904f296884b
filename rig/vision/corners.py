"""Tells which indices can be one card's where its size is not known, from their places and the surface between them."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from rig.pixels import Array
from rig.vision.indices import Index

Crossing = Callable[[Array, Array, float], float]
"""The share of the line between two points that is not on one card's face, for indices of this span."""
_USUAL_LENGTH, _USUAL_ASPECT = 5.5, 0.68
"""From an index to the one diagonally opposite: spans along the card, and across for each one along."""
_PARALLEL = 0.7
"""The least cosine between two indices of one card."""
_MOST_SPAN_RATIO = 1.9
"""Between the larger and the smaller of two indices of one card."""
_FURTHEST = 26
"""In spans, between two indices of one card."""
_ACROSS_TOP, _ALONG_CARD = (1.2, 16), (0.5, 18)
"""In spans: between the two top corners, and from a top corner down to a bottom one."""
_ASPECTS = (0.05, 2.2)
"""The least and the most across for each one along, between indices that are diagonally opposite."""
_MOST_LENGTH_ERROR = 1.25
"""The logarithm of a card's length over the usual length."""
_SOME_SUPPORT, _FAIR_FIT = 0.03, 1.2
"""Indices that read differently may be one card, given more support than this and a smaller misfit than this."""
_CLOSE_FIT, _SURE = 0.3, 0.9
"""With no support, they need a smaller misfit than this, and one reading that is less sure than this."""
_DISAGREEMENT_PENALTY = 2
"""Added to the misfit of indices that read differently, so that those that agree are joined first."""
_DEEPEST = 2.5
"""How far a large index may lie from the one in its card's corner, in its own spans."""
_FOURTH_CORNER_SLACK, _STRAY_REACH = 0.25, 1.2
"""In diagonals of a card: how far a stray index may lie from the missing corner, or else from the card's middle."""
_ONE_MIDDLE = 0.06
"""In diagonals: how far apart the middles of a card's two diagonals may lie."""


def _sidedness(index: Index) -> float:
    """Returns 1 where the card lies to the index's right, and -1 where it lies to its left."""
    return float(index.places[0] - index.places[1])


def _misfit_as_top_corners(a: Index, b: Index, along: float, across: float, crossed: float) -> float | None:
    """Returns the misfit of two indices as a card's top corners, which are level and face each other, or None."""
    least, most = _ACROSS_TOP
    if not (least < abs(across) < most and abs(along) < abs(across)):
        return None
    opposed = (_sidedness(a) - _sidedness(b)) / 2 * np.sign(across)
    face_each_other = opposed > 0.5 and crossed < 0.3
    on_one_wide_face = opposed > -0.2 and crossed == 0 and abs(across) > 2.5
    if face_each_other or on_one_wide_face:
        return float(0.8 + crossed - 0.3 * opposed)
    return None


def _misfit_as_opposite_ends(a: Index, b: Index, along: float, across: float, crossed: float) -> float | None:
    """Returns the misfit of an index and an inverted one at the far end of its card, or None."""
    if not _ALONG_CARD[0] < along < _ALONG_CARD[1]:
        return None
    length_error = float(abs(np.log(along / _USUAL_LENGTH)))
    if crossed == 0 and abs(across) < 4 * along:
        return 0.3 * length_error
    side = _sidedness(a) + _sidedness(b)
    aspect = across / along
    if side <= -1:
        aspect = -aspect
    on_one_side = abs(side) < 1 and abs(aspect) < 0.6
    if on_one_side:
        return 0.9 + length_error + crossed
    if _ASPECTS[0] < aspect < _ASPECTS[1] and length_error < _MOST_LENGTH_ERROR:
        return float(length_error + abs(aspect - _USUAL_ASPECT) + crossed)
    return None


def _misfit(a: Index, b: Index, crossing: Crossing) -> float | None:
    """Returns how badly two indices fit as corners of one card, or None if they cannot be."""
    facing, span = float(a.down @ b.down), (a.span + b.span) / 2
    if abs(facing) < _PARALLEL or max(a.span, b.span) > _MOST_SPAN_RATIO * min(a.span, b.span):
        return None
    down = a.down + np.sign(facing) * b.down
    down /= np.hypot(*down)
    along, across = np.array([down, [down[1], -down[0]]]) @ (b.at - a.at) / span
    if facing > 0:
        inward = down * span * 0.6
        return _misfit_as_top_corners(a, b, along, across, crossing(a.at + inward, b.at + inward, span))
    return _misfit_as_opposite_ends(a, b, along, across, crossing(a.at, b.at, span))


def _are_diagonals_of_one_card(ours: list[Index], theirs: list[Index]) -> bool:
    """Whether two pairs of corners name one card, lie the same way and have one middle."""
    apart = math.dist(ours[0].at + ours[1].at, theirs[0].at + theirs[1].at) / 2
    one_middle = apart < _ONE_MIDDLE * math.dist(ours[0].at, ours[1].at)
    return bool(one_middle and ours[0].best[0] == theirs[0].best[0] and abs(ours[0].down @ theirs[0].down) > _PARALLEL)


@dataclass(frozen=True)
class UnknownSize:
    """The geometry of cards in any picture."""

    crossing: Crossing

    def link(self, a: Index, b: Index) -> float | None:
        if math.dist(a.at, b.at) > _FURTHEST * a.span:
            return None
        support = a.support(b)
        doubtful = min(a.best[1], b.best[1]) < _SURE
        if support <= _SOME_SUPPORT and not doubtful:
            return None
        misfit = _misfit(a, b, self.crossing)
        if misfit is None or support == 1:
            return misfit
        if support > _SOME_SUPPORT and misfit < _FAIR_FIT:
            return misfit + _DISAGREEMENT_PENALTY
        # Corners that read differently are one card only if nothing lies between them.
        if misfit < _CLOSE_FIT and doubtful and self.crossing(a.at, b.at, a.span) == 0:
            return misfit + _DISAGREEMENT_PENALTY
        return None

    def may_join(self, ours: list[Index], theirs: list[Index]) -> bool:
        """A card has at most two corners each way up, and at least half of the new pairs must be linked."""
        members = ours + theirs
        upright = sum(index.down @ members[0].down > 0 for index in members)
        if max(upright, len(members) - upright) > 2:
            return False
        pairs = list(product(ours, theirs))
        if any(a.down @ b.down > 0 and _misfit(a, b, self.crossing) is None for a, b in pairs):
            return False
        return sum(self.link(a, b) is None for a, b in pairs) <= len(pairs) / 2

    def completes(self, corners: list[Index], strays: list[Index]) -> bool:
        if len(strays) == 1:
            return self._is_further_corner(corners, strays[0])
        return len(corners) == len(strays) == 2 and _are_diagonals_of_one_card(corners, strays)

    def _is_further_corner(self, corners: list[Index], stray: Index) -> bool:
        """Seen at a steep slant, a card's corners point askew, but they still lie as a parallelogram's do."""
        places = [index.at for index in corners]
        if not 2 <= len(corners) <= 3 or stray.best[0] not in [index.best[0] for index in corners]:
            return False
        diagonal = max(math.dist(a, b) for a, b in combinations(places, 2))
        if len(corners) == 3:
            for opposite in places:
                fourth_corner = np.sum(places, axis=0) - 2 * opposite
                if math.dist(fourth_corner, stray.at) < _FOURTH_CORNER_SLACK * diagonal:
                    return True
        middle, span = np.mean(places, axis=0), float(np.mean([index.span for index in corners]))
        return math.dist(stray.at, middle) < _STRAY_REACH * diagonal and self.crossing(stray.at, middle, span) == 0

    def depth(self, corner: Index, inner: Index) -> float | None:
        way = (inner.at - corner.at) / inner.span
        inward = way @ corner.right * _sidedness(corner) >= 0 and way @ corner.down > -0.3
        distance = float(np.hypot(*way))
        if inward and distance < _DEEPEST and self.crossing(corner.at, inner.at, corner.span) == 0:
            return distance
        return None
