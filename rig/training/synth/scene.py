"""Lays cards on a table or a screen, and keeps track of what stays visible."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from rig.pixels import Array, Image
from rig.training.synth import backdrop, degrade, overlays, poses
from rig.training.synth.artwork import Artwork
from rig.training.synth.cards.corner_design import CornerDesign
from rig.training.synth.cards.design import Design
from rig.training.synth.cards.face import Face, PrintedIndex
from rig.training.synth.cards.spread_design import SpreadDesign
from rig.training.synth.clutter import clutter
from rig.training.synth.decks import RANKS, SUITS
from rig.training.synth.paint import Rng, chance, flat, log_uniform, mix, pick
from rig.vision import contract

_GRID = np.array([(x, y) for x in (-0.4, -0.13, 0.13, 0.4) for y in (-0.4, -0.13, 0.13, 0.4)])
_ON_SCREEN, _SPREAD = 0.5, 0.44
"""The share of scenes that are screens, and of those, the share with a `SpreadDesign`."""
_MOST_ZOOM = 2.2
"""Between a scene and its tile, either way."""


@dataclass(frozen=True)
class Label:
    index: PrintedIndex
    centres: Array
    visible: Array
    """The share of the rank, and of the suit, that is in view."""


@dataclass(frozen=True)
class Scene:
    image: Image
    labels: list[Label]
    surface: Image
    """`contract.TABLE`, `FACE`, `BACK` or `EDGE` for each pixel."""
    owner: Image
    """Which card shows at each pixel, counted from 1."""
    span: float


class _Table:
    def __init__(self, rng: Rng, image: Image, detail: float, ground: int, shadows: bool) -> None:
        self.image, self._ground = image, ground
        self.owner = np.zeros(image.shape[:2], np.uint8)
        self.veiled = np.zeros(image.shape[:2], bool)
        """Under a ribbon, where a card is still a card although its index cannot be seen."""
        self._placed: list[tuple[Face, Array]] = []
        self._shadow = 0.0
        if shadows:
            self._shadow = rng.uniform(0.08, 0.75)
        self._shadow_width = 3 + 2 * (detail >= 22)

    def lay(self, face: Face, picture: Image, outline: Image, matrix: Array) -> None:
        height, width = outline.shape
        quad = poses.project(matrix, np.array([(0, 0), (width, 0), (width, height), (0, height)]))
        x0, y0 = np.clip(quad.min(axis=0) - 3, 0, len(self.owner)).astype(int)
        x1, y1 = np.clip(quad.max(axis=0) + 4, 0, len(self.owner)).astype(int)
        if x1 - x0 < 2 or y1 - y0 < 2:
            return
        local = poses.pose(np.array([x0, y0]), 0, np.zeros(2)) @ matrix
        size, window = (x1 - x0, y1 - y0), np.s_[y0:y1, x0:x1]
        alpha = cv2.warpPerspective(outline, local, size).astype(np.float32) / 255
        card = cv2.warpPerspective(picture, local, size, borderMode=cv2.BORDER_REPLICATE)
        shade = 1 - np.minimum(cv2.blur(alpha, (self._shadow_width,) * 2) * 2, 1) * self._shadow
        under = cv2.multiply(self.image[window], cv2.merge([shade] * 3), dtype=cv2.CV_8U)
        self.image[window] = mix(under, card, alpha)
        self._placed.append((face, matrix))
        self.owner[window][alpha > 0.5] = len(self._placed)

    def in_view(self, outline: Image, matrix: Array) -> bool:
        height, width = outline.shape
        quad = poses.project(matrix, np.array([(0, 0), (width, 0), (width, height), (0, height)]))
        return bool((quad.max(axis=0) > 0).all() and (quad.min(axis=0) < len(self.owner)).all())

    def labels(self) -> Iterator[Label]:
        owner = np.pad(self.owner * ~self.veiled, 1)
        for number, (face, matrix) in enumerate(self._placed, 1):
            for index in face.indices:
                probes = poses.project(matrix, index.centres[:, None] + index.sizes[:, None] * _GRID)
                x, y = np.clip(probes.round() + 1, 0, len(owner) - 1).astype(int).T
                visible = (owner[y, x] == number).reshape(2, -1).mean(axis=1)
                if visible.any():
                    yield Label(index, poses.project(matrix, index.centres), visible)

    def surface(self, edge_width: int) -> Image:
        kinds = {True: contract.FACE, False: contract.BACK}
        surface = np.array([self._ground, *(kinds[face.face_up] for face, _ in self._placed)], np.uint8)[self.owner]
        kernel = np.ones((edge_width, edge_width), np.uint8)
        surface[cv2.morphologyEx(self.owner, cv2.MORPH_GRADIENT, kernel) > 0] = contract.EDGE
        return surface


def _any_design(rng: Rng, art: Artwork) -> tuple[Design, float]:
    """Returns a deck, and the size in pixels of the glyphs that must stay legible."""
    on_screen = chance(rng, _ON_SCREEN)
    if on_screen and chance(rng, _SPREAD):
        detail = log_uniform(rng, 7, 18)
        return SpreadDesign(rng, art, detail), detail
    span = log_uniform(rng, 7, 30)
    return CornerDesign(rng, art, span, on_screen), span


def _scene_size(rng: Rng, span: float, tile: int) -> int:
    """Returns a size which, scaled to the tile, gives indices of a span that the finder looks for."""
    low, high = contract.FINDER_SPAN
    most = min(high * 0.98, span * _MOST_ZOOM)
    least = min(max(low * 1.1, span / _MOST_ZOOM), most * 0.6)
    return round(tile * span / log_uniform(rng, max(least, low * 1.1), most))


def _cloth(rng: Rng, design: Design, size: int) -> Image:
    if design.palette.line_art:
        return flat(size, size, design.palette.papers["S"])
    return backdrop.ground(rng, size, design.on_screen)


def _any_face(rng: Rng, design: Design) -> Face:
    if chance(rng, 0.025) and (joker := design.joker()):
        return joker
    rank, suit = pick(rng, RANKS), pick(rng, SUITS)
    return design.bordered(design.face(rank + suit), suit)


def _deal(rng: Rng, table: _Table, design: Design, view: Array, hard: bool) -> None:
    """Lays one hand."""
    finish = None
    if design.on_screen:
        finish = pick(rng, [None] * 6 + [overlays.dimmed, overlays.dimmed, overlays.shaded])
    back, back_share = None, pick(rng, [0, 0, 0, 0, 0, 0.25, 0.25, 0.9])
    for pose in poses.hand(rng, design, len(table.image), hard):
        if not table.in_view(design.outline, view @ pose):
            continue
        if chance(rng, back_share):
            face = back = back or design.back()
        else:
            face = _any_face(rng, design)
        picture = face.picture
        if finish:
            picture = finish(rng, picture)
        table.lay(face, picture, design.outline, view @ pose)


def _photographed(rng: Rng, image: Image, detail: float, on_screen: bool, hard: bool) -> Image:
    if on_screen and chance(rng, 0.35):
        return image
    if on_screen:
        image = degrade.display(rng, image, detail)
    elif hard:
        image = degrade.mishap(rng, image, detail)
    return degrade.camera(rng, image, detail)


def compose(rng: Rng, art: Artwork, tile: int, hard: bool = False) -> Scene:
    """Returns a scene that, scaled to `tile` pixels, has indices of a size that the finder looks for."""
    design, detail = _any_design(rng, art)
    on_screen, size = design.on_screen, _scene_size(rng, design.span, tile)
    if hard and chance(rng, 0.8 - 0.45 * on_screen):
        ground, surface = clutter(rng, art, size, detail)
        hands = pick(rng, [0, 1, 1, 2])
    else:
        ground, surface = backdrop.backdrop(rng, art, _cloth(rng, design, size), detail, on_screen), contract.TABLE
        hands = pick(rng, [0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4])
    table = _Table(rng, ground, detail, surface, shadows=not design.palette.line_art)
    view = poses.view(rng, size, on_screen)
    if surface == contract.TABLE:
        for _ in range(hands):
            _deal(rng, table, design, view, hard)
    if on_screen and chance(rng, 0.25):
        table.veiled = overlays.ribbon(rng, art, table.image, detail)
    elif chance(rng, 0.2):
        table.owner[backdrop.finger(rng, table.image, detail)] = 0
    image = _photographed(rng, table.image, detail, on_screen, hard)
    edge_width = max(2, round(contract.SURFACE_STRIDE * 1.25 * size / tile))
    return Scene(image, list(table.labels()), table.surface(edge_width), table.owner, design.span)
