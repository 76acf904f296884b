"""Groups indices into physical cards by geometry, where a card's size is not known."""

from collections.abc import Callable
from functools import reduce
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
_FOURTH_CORNER_SLACK, _STRAY_REACH = 0.25, 1.2
"""In diagonals of a card: how far a stray index may lie from the missing corner, or else from the card's middle."""


def _sidedness(index: Index) -> float:
    """Returns 1 where the card lies to the index's right, and -1 where it lies to its left."""
    return float(index.corners[0] - index.corners[1])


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


def _support(a: Index, b: Index) -> float:
    """Returns how far the less sure reading allows the other's card."""
    sure, other = a, b
    if b.best[1] > a.best[1]:
        sure, other = b, a
    rank, suit = sure.ranks[:-1].argmax(), sure.suits[:-1].argmax()
    if sure.best[0] == other.best[0]:
        return 1.0
    return float((other.ranks[rank] + other.ranks[-1] / 3) * (other.suits[suit] + other.suits[-1] / 3))


def _may_share(members: list[Index], costs: list[float | None]) -> bool:
    """Whether these indices can be one card's: at most two each way up, with at least half of the new pairs linked."""
    upright = [index for index in members if index.down @ members[0].down > 0]
    if len(upright) > 2 or len(members) - len(upright) > 2:
        return False
    return costs.count(None) <= len(costs) / 2


def _exclude_each_other(a: Index, b: Index, crossing: Crossing) -> bool:
    """Whether two indices are the same way up, and yet cannot be the top corners of one card."""
    return bool(a.down @ b.down > 0) and _misfit(a, b, crossing) is None


def _completes(card: list[Index], stray: Index, crossing: Crossing) -> bool:
    """Whether a stray index is a further corner of this card.

    Seen at a steep slant, a card's corners point askew, but they still lie as a parallelogram's do.
    """
    places = [index.at for index in card]
    if not 2 <= len(card) <= 3 or stray.best[0] not in [index.best[0] for index in card]:
        return False
    diagonal = max(np.hypot(*(a - b)) for a, b in combinations(places, 2))
    if len(card) == 3:
        for opposite in places:
            fourth_corner = np.sum(places, axis=0) - 2 * opposite
            if np.hypot(*(fourth_corner - stray.at)) < _FOURTH_CORNER_SLACK * diagonal:
                return True
    middle, span = np.mean(places, axis=0), float(np.mean([index.span for index in card]))
    return bool(np.hypot(*(stray.at - middle)) < _STRAY_REACH * diagonal and crossing(stray.at, middle, span) == 0)


def _link(a: Index, b: Index, crossing: Crossing) -> float | None:
    """Returns the cost of taking two indices for one card, by their places and their readings, or None."""
    if np.hypot(*(a.at - b.at)) > _FURTHEST * a.span:
        return None
    misfit = _misfit(a, b, crossing)
    if misfit is None:
        return None
    support = _support(a, b)
    if support == 1:
        return misfit
    if support > _SOME_SUPPORT and misfit < _FAIR_FIT:
        return misfit + _DISAGREEMENT_PENALTY
    # Corners that read differently are one card only if nothing lies between them.
    if misfit < _CLOSE_FIT and min(a.best[1], b.best[1]) < _SURE and crossing(a.at, b.at, a.span) == 0:
        return misfit + _DISAGREEMENT_PENALTY
    return None


def _by_card(indices: list[Index], crossing: Crossing) -> list[tuple[int, ...]]:
    """Returns the numbers of each physical card's indices. The cheapest links are joined first."""
    costs: dict[tuple[int, int], float] = {}
    for (i, a), (j, b) in combinations(enumerate(indices), 2):
        if (cost := _link(a, b, crossing)) is not None:
            costs[i, j] = cost
    cards = {n: [n] for n in range(len(indices))}
    for i, j in sorted(costs, key=costs.__getitem__):
        ours, theirs = cards[i], cards[j]
        if ours is theirs:
            continue
        pairs = list(product(ours, theirs))
        if any(_exclude_each_other(indices[x], indices[y], crossing) for x, y in pairs):
            continue
        links = [costs.get((min(pair), max(pair))) for pair in pairs]
        if _may_share([indices[n] for n in ours + theirs], links):
            ours += theirs
            cards |= dict.fromkeys(theirs, ours)
    return sorted({tuple(sorted(numbers)) for numbers in cards.values()})


def physical_cards(indices: list[Index], crossing: Crossing) -> list[tuple[Index, list[Index]]]:
    """Returns each card's reading from all its corners, and those corners, the surest first."""
    groups = _by_card(indices, crossing)
    corners = [sorted((indices[n] for n in numbers), key=lambda index: -index.best[1]) for numbers in groups]
    for stray in [seen for seen in corners if len(seen) == 1]:
        if card := next((card for card in corners if _completes(card, stray[0], crossing)), None):
            card.append(stray.pop())
    return [(reduce(Index.fused, seen), seen) for seen in corners if seen]
