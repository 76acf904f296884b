"""Reads the cards in any picture, with no set-up."""

from dataclasses import dataclass

import cv2
import numpy as np

from rig.pixels import Array, Image
from rig.vision import contract
from rig.vision.corners import UnknownSize
from rig.vision.grouping import physical_cards
from rig.vision.indices import NAMED, Index, Recognizer, distinct

LARGEST_LEVEL, SMALLEST_LEVEL = 2700, 64
"""The longer side, in pixels, at which the picture is searched. Each level is half the last."""
_BEST_SPAN = 12.0
"""In pixels: the size of index at which the surface map is consulted."""
_OFF_FACE, _SURE_FACE, _SURE_BACK, _EDGED = 0.4, 0.6, 0.7, 0.2
"""Probabilities in the finder's surface map. The last is the mean for a card's edge round a back."""
_LEAST_BACK_CELLS = 40
"""The smallest back, in cells of the surface map."""
_BACK_FILL, _FACE_FILL = 0.6, 0.7
"""How much of its rectangle a patch must fill."""
_DISC_FILL = 0.75
_USUAL_FACE, _LEAST_FACE = 40, 8
"""A card's area, in square spans."""
_FACE_SIZES = (0.6, 1.8)
"""The area of a face with no index, over that of the cards that were read."""
_PRESENT, _SURELY_PRESENT = 0.5, 0.9
"""The presence above which an index is kept, and above which it counts as a card even if it cannot be named."""


@dataclass(frozen=True)
class FoundCard:
    """One face-up card."""

    card: str
    confidence: float
    rank_confidence: float
    at: tuple[int, int]
    corners: tuple[Index, ...]


@dataclass(frozen=True)
class PictureReading:
    sightings: list[FoundCard]
    """Every card with an index, however doubtful."""
    blanks: list[tuple[int, int]]
    """Card faces with no index in view."""
    backs: list[tuple[int, int]]

    @property
    def cards(self) -> list[FoundCard]:
        return [sighting for sighting in self.sightings if sighting.confidence >= NAMED]

    @property
    def ranks_only(self) -> list[FoundCard]:
        """The cards whose rank is sure and whose suit is not. They also count as unsure."""
        return [sighting for sighting in self.sightings if sighting.confidence < NAMED <= sighting.rank_confidence]

    @property
    def unsure(self) -> int:
        return len(self.sightings) - len(self.cards) + len(self.blanks)


@dataclass(frozen=True)
class _Patch:
    """A connected part of a surface map, in the picture's pixels."""

    outline: Array
    area: float
    fill: float
    """The share of its smallest rectangle that it covers."""

    @property
    def centre(self) -> tuple[int, int]:
        x, y = cv2.minAreaRect(self.outline)[0]
        return round(x), round(y)

    @property
    def is_disc(self) -> bool:
        """Whether it is a disc, such as a coin or a chip. A card fills at most 0.64 of the circle round it."""
        radius = cv2.minEnclosingCircle(self.outline)[1]
        return bool(cv2.contourArea(cv2.convexHull(self.outline)) > _DISC_FILL * np.pi * radius**2)

    def holds(self, point: Array | tuple[int, int], slack: float = 0) -> bool:
        return cv2.pointPolygonTest(self.outline, (float(point[0]), float(point[1])), True) >= -slack

    def holds_any(self, indices: list[Index]) -> bool:
        return any(self.holds(index.at, index.span) for index in indices)


class _Surfaces:
    """The finder's surface maps, one for each level."""

    def __init__(self) -> None:
        self.levels: dict[float, Array] = {}

    def nearest(self, span: float) -> tuple[Array, float]:
        """Returns the map that shows cards with this span best, and its cells to a pixel."""
        scale = min(self.levels, key=lambda scale: abs(np.log(scale * span / _BEST_SPAN)))
        return self.levels[scale], scale / contract.SURFACE_STRIDE

    def along(self, start: Array, end: Array, span: float) -> Array:
        """Returns the probability of each kind of surface, at points along a line."""
        surface, cells = self.nearest(span)
        line = np.linspace(start, end, max(3, round(np.hypot(*(end - start)) * cells * 1.5))) * cells
        x, y = np.clip(line.astype(int), 0, np.array(surface.shape[:0:-1]) - 1).T
        return np.asarray(surface[:, y, x])

    def crossing(self, start: Array, end: Array, span: float) -> float:
        """Returns the share of a line that is off a card's face. The ends, near the card's edges, are left out."""
        margin = (end - start) * min(0.25, span / np.hypot(*(end - start)))
        return float((self.along(start + margin, end - margin, span)[contract.FACE] < _OFF_FACE).mean())


def _patches(mask: Image, cells: float) -> list[_Patch]:
    """Takes a mask and its cells to a pixel, and returns the patches that are not slivers."""
    outlines = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    patches = []
    for outline in outlines:
        short, long = sorted(cv2.minAreaRect(outline)[1])
        if short < 2 or long >= 5 * short:
            continue
        area = cv2.contourArea(outline)
        in_pixels = ((outline + 0.5) / cells).astype(np.float32)
        patches.append(_Patch(in_pixels, area / cells**2, area / (short * long)))
    return patches


def _possible_backs(surface: Array, cells: float, indices: list[Index]) -> list[_Patch]:
    """Returns one level's patches of back that have a card's shape, a card's edge round them, and no index."""
    backs = []
    for patch in _patches(surface[contract.BACK] > _SURE_BACK, cells):
        rim = np.zeros(surface.shape[1:], np.uint8)
        cv2.drawContours(rim, [(patch.outline * cells).astype(np.int32)], 0, 1, 5)
        edged = surface[contract.EDGE][rim > 0].mean() > _EDGED
        card_shaped = patch.area * cells**2 > _LEAST_BACK_CELLS and patch.fill > _BACK_FILL and not patch.is_disc
        if card_shaped and edged and not patch.holds_any(indices):
            backs.append(patch)
    return backs


def _backs(surfaces: _Surfaces, indices: list[Index]) -> list[tuple[int, int]]:
    """Returns the centres of the backs that two levels see."""
    seen = []
    for scale, surface in surfaces.levels.items():
        seen += [(scale, patch) for patch in _possible_backs(surface, scale / contract.SURFACE_STRIDE, indices)]
    backs: list[_Patch] = []
    for scale, patch in seen:
        centre = patch.centre
        at_other_levels = [other for level, other in seen if level != scale]
        confirmed = any(other.holds(centre) and other.area > patch.area / 2 for other in at_other_levels)
        if confirmed and not any(back.holds(centre) or patch.holds(back.centre) for back in backs):
            backs.append(patch)
    return [back.centre for back in backs]


def _blanks(surfaces: _Surfaces, sightings: list[FoundCard]) -> list[tuple[int, int]]:
    """Returns the centres of faces with no index. The cards that were read say how large a face is here."""
    indices = [index for sighting in sightings for index in sighting.corners]
    if not indices:
        return []
    span = float(np.median([index.span for index in indices]))
    surface, cells = surfaces.nearest(span)
    indexed_areas, bare = [], []
    for patch in _patches(surface[contract.FACE] > _SURE_FACE, cells):
        if patch.holds_any(indices):
            indexed_areas.append(patch.area)
        else:
            bare.append(patch)
    usual = float(np.median(indexed_areas or [_USUAL_FACE * span**2]))
    blanks = []
    for patch in bare:
        card_sized = _FACE_SIZES[0] < patch.area / usual < _FACE_SIZES[1] and patch.area > _LEAST_FACE * span**2
        if card_sized and patch.fill > _FACE_FILL:
            blanks.append(patch.centre)
    return blanks


def _credibility(corners: list[Index], surfaces: _Surfaces) -> float:
    """Returns how likely it is, from 0 to 1, that these indices are a card's.

    Print on a box or a felt can read as an index, but a real one lies on a card and convinces the finder.
    """
    on_card = max(
        float(1 - surfaces.along(index.points[0], index.points[1], index.span)[contract.TABLE].mean())
        for index in corners
    )
    score = 1 - float(np.prod([1 - index.score for index in corners]))
    return min(1.0, 0.55 + 1.5 * score) * min(1.0, 0.4 + 1.2 * on_card)


def read_cards(image: Image, recognizer: Recognizer) -> PictureReading:
    """Takes a picture of any size, and returns its cards from left to right."""
    side, surfaces = max(image.shape[:2]), _Surfaces()
    scale = min(2.0, LARGEST_LEVEL / side)
    indices: list[Index] = []
    while not surfaces.levels or side * scale >= SMALLEST_LEVEL:
        points, scores, surfaces.levels[scale] = recognizer.find(image, scale)
        indices += recognizer.read(image, points, scores)
        scale /= 2
    indices = [index for index in distinct(indices) if index.presence > _PRESENT]
    indices.sort(key=lambda index: -index.best[1])
    sightings = []
    for physical in physical_cards(indices, UnknownSize(surfaces.crossing)):
        fused, corners = physical.reading, physical.corners
        card, probability = fused.best
        credibility = _credibility(corners, surfaces)
        confidence = probability * credibility
        surely_a_card = credibility == 1 and fused.presence > _SURELY_PRESENT
        if confidence >= NAMED or surely_a_card:
            x, y = np.clip(corners[0].at.round(), 0, np.array(image.shape[1::-1]) - 1)
            rank_confidence = fused.rank_probability * credibility
            sightings.append(FoundCard(card, confidence, rank_confidence, (int(x), int(y)), tuple(corners)))
    sightings.sort(key=lambda sighting: sighting.at)
    named = [index for sighting in sightings if sighting.confidence >= NAMED for index in sighting.corners]
    return PictureReading(sightings, _blanks(surfaces, sightings), _backs(surfaces, named))
