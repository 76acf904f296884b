"""Groups indices into physical cards. Two copies of a card stay two, and a card with four indices is one."""

from dataclasses import dataclass, field
from functools import cached_property, reduce
from itertools import combinations
from typing import Protocol

from rig.vision.indices import Index

_PARALLEL = 0.9
"""The least cosine between a card's corner index and the large one on its face."""
_LARGER = 1.3
"""A large index has at least this many times the span of the one in the corner."""
_SOME_SUPPORT = 0.03
"""With less, two indices name different cards."""
_DISAGREEMENT_PENALTY = 2
_LEAST_HOST = 0.5
"""The half-covered lower corners of a close hand read as small and doubtful, and must not swallow a true index."""


class Geometry(Protocol):
    """What is known of the cards' shapes: their size, from a profile, or else the finder's surface map."""

    def link(self, a: Index, b: Index) -> float | None:
        """Returns how badly two indices fit as corners of one card, or None if they cannot be."""

    def may_join(self, ours: list[Index], theirs: list[Index]) -> bool:
        """Whether two linked sets of corners can all be one card's."""

    def completes(self, corners: list[Index], strays: list[Index]) -> bool:
        """Whether one or two indices that were not linked to this card are further corners of it."""

    def depth(self, corner: Index, inner: Index) -> float | None:
        """Returns how badly `inner` fits on the face of the corner's card, or None if it lies off it."""


@dataclass
class PhysicalCard:
    corners: list[Index]
    large: list[Index] = field(default_factory=list)
    """Indices on its face: a large copy of the corner's, or a picture that passed for one."""

    @cached_property
    def reading(self) -> Index:
        """The first corner, with the others as second opinions. A large index can only confirm them."""
        reading = reduce(Index.fused, self.corners)
        return reduce(Index.fused, [index for index in self.large if reading.support(index) > _SOME_SUPPORT], reading)

    @property
    def uncovered(self) -> bool:
        """Whether both its ends show, so that little can lie on its middle."""
        return any(a.down @ b.down < 0 for a, b in combinations(self.corners, 2))


def _host(inner: Index, indices: list[Index], geometry: Geometry) -> Index | None:
    """Returns the corner index on whose card this larger one lies, if any."""
    fits = []
    for corner in indices:
        if corner.best[1] < _LEAST_HOST:
            continue
        # A large index that is nearly the same both ways up, as a Q over a diamond is, may be read inverted.
        if corner.central or inner.span < _LARGER * corner.span or abs(corner.down @ inner.down) < _PARALLEL:
            continue
        depth = geometry.depth(corner, inner)
        if depth is None:
            continue
        if corner.support(inner) > _SOME_SUPPORT:
            fits.append((depth, corner))
        elif corner.down @ inner.down > 0 and "?" not in corner.named()[0]:
            fits.append((depth + _DISAGREEMENT_PENALTY, corner))
    if not fits:
        return None
    return min(fits, key=lambda fit: fit[0])[1]


def _joined(indices: list[Index], geometry: Geometry) -> list[list[Index]]:
    """Returns the corners of each card. The cheapest links are joined first."""
    links = [
        (misfit, a, b)
        for a, b in combinations(range(len(indices)), 2)
        if (misfit := geometry.link(indices[a], indices[b])) is not None
    ]
    members = {n: [n] for n in range(len(indices))}
    for _, a, b in sorted(links):
        ours, theirs = members[a], members[b]
        if ours is not theirs and geometry.may_join([indices[n] for n in ours], [indices[n] for n in theirs]):
            ours += theirs
            members |= dict.fromkeys(theirs, ours)
    groups = sorted({tuple(sorted(numbers)) for numbers in members.values()})
    return [[indices[n] for n in numbers] for numbers in groups]


def physical_cards(indices: list[Index], geometry: Geometry) -> list[PhysicalCard]:
    """Returns the cards that these indices belong to. Each card's corners keep the order that they were given in."""
    hosts = {index: host for index in indices if (host := _host(index, indices, geometry))}
    groups = _joined([index for index in indices if index not in hosts], geometry)
    for strays in sorted(groups, key=len):
        others = (corners for corners in groups if corners is not strays)
        if card := next((corners for corners in others if geometry.completes(corners, strays)), None):
            card += strays
            strays.clear()
    return [
        PhysicalCard(corners, [inner for inner, host in hosts.items() if host in corners])
        for corners in groups
        if corners
    ]
