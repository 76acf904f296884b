"""Lays chips, stacks, buttons and cubes among cards and things that pass for them."""

import numpy as np

from rig.pixels import Array, Image
from rig.training.synth import backdrop, degrade, lookalikes
from rig.training.synth.artwork import Artwork
from rig.training.synth.cards.corner_design import CornerDesign
from rig.training.synth.decks import RANKS, SUITS
from rig.training.synth.discs import DISC, Cutout
from rig.training.synth.paint import Rng, chance, log_uniform, pick, weighted
from rig.training.synth.pieces import grounds, markers
from rig.training.synth.pieces.chips import ChipSet
from rig.training.synth.pieces.tabletop import UNLABELLED, Laid, Tabletop
from rig.vision import piece_contract as contract

TILE = 128
_COLOURS = [*contract.COLOURS, "white", "white", "white", "yellow", "red", "green", "green", "blue", "black", None]
_GROUPS = {"spread": 15, "heap": 35, "apart": 37, "stacks": 13}
_LARGEST_STAKE = 0.42
"""A chip's radius over that of its betting circle, where the circle is of the size that is looked for."""


def card_stock(rng: Rng, art: Artwork, designs: int) -> list[Cutout]:
    """Printing a card costs more than the rest of a scene, so a batch of scenes shares these."""
    stock = []
    for _ in range(designs):
        design = CornerDesign(rng, art, 20, on_screen=False)
        faces = [design.face(pick(rng, RANKS) + pick(rng, SUITS)) for _ in range(3)] + [design.back()]
        stock += [(face.picture, design.outline) for face in faces]
    return stock


def _anywhere(rng: Rng, top: Tabletop, margin: float = 0) -> Array:
    return rng.uniform(margin, 1 - margin, 2) * len(top.image)


def _pile_up(rng: Rng, top: Tabletop, face: Image, at: Array) -> Array:
    """Lays all of a stack but its top chip, and returns that one's place."""
    # A stack counts as one only where its side, or its untidiness, shows.
    tidiest = 0.01
    if np.hypot(*top.rise) < 0.05 * top.radius:
        tidiest = 0.07
    sloppiness = top.radius * rng.uniform(tidiest, 0.12)
    for _ in range(int(rng.integers(3, 12))):
        top.lay((face, DISC), at + rng.normal(0, sloppiness, 2), 2 * top.radius, 1)
        at = at + top.rise
    return at


def _lay_group(rng: Rng, top: Tabletop, mould: ChipSet, faces: list[tuple[str | None, Image]], at: Array) -> None:
    group, heading, mixed = weighted(rng, _GROUPS), rng.uniform(0, 7), chance(rng, 0.6)
    spread = rng.uniform(0.65, 1.7)
    # In radii: the least gap to another piece, and the range of a step. Then the spread of a turn, in radians.
    gap, steps, wander = {
        "spread": (0.6, (spread, spread), 0.12),
        "heap": (0.6, (0.8, 2.2), 1.3),
        "apart": (1.7, (2, 2.3), 1.3),
        "stacks": (1.7, (2, 2.3), 1.3),
    }[group]
    name, face = pick(rng, faces)
    for _ in range(pick(rng, [1, 1, 2, 3, 4, 5, 7])):
        if mixed:
            name, face = pick(rng, faces)
        if top.has_room(at, gap):
            piece = Laid(contract.CHIP, np.array([*at, top.radius]), UNLABELLED)
            if name:
                piece.colour = contract.COLOURS.index(name)
            if group == "stacks":
                piece.kind, piece.circle[:2] = contract.STACK, _pile_up(rng, top, face, at)
            top.put(piece, (face, DISC), 2 * top.radius, 1, mould.body)
        heading += rng.normal(0, wander)
        at = at + top.slant @ [np.cos(heading), np.sin(heading)] * top.radius * rng.uniform(*steps)


def _lay_chips(rng: Rng, art: Artwork, top: Tabletop) -> None:
    mould = ChipSet(rng, art)
    faces = [(name, mould.face(name)) for name in (pick(rng, _COLOURS) for _ in range(4))]
    starts = [_anywhere(rng, top, 0.05) for _ in range(int(rng.integers(1, 5)))]
    if chance(rng, 0.25):
        off_centre = rng.normal(0, 0.25, 2) * top.radius
        top.lay(lookalikes.betting_circle(rng, art), starts[0] + off_centre, top.radius * rng.uniform(2.8, 7), 0)
    for start in starts:
        _lay_group(rng, top, mould, faces, start)


def _lay_markers(rng: Rng, art: Artwork, top: Tabletop) -> None:
    for kind in (contract.CUBE, contract.BUTTON, contract.CUBE):
        radius, at = top.radius * rng.uniform(0.95, 1.25), _anywhere(rng, top, 0.1)
        if not (chance(rng, 0.4) and top.has_room(at, 2.1)):
            continue
        piece = Laid(kind, np.array([*at, radius]))
        if kind == contract.BUTTON:
            top.put(piece, (markers.button(rng, art), DISC), 2 * radius, rng.uniform(1, 2))
        else:
            piece.face = int(rng.integers(contract.FACES))
            top.put(piece, markers.cube(rng, art, piece.face + 1), 1.8 * radius, rng.uniform(3, 9))


def _lay_staked_circle(rng: Rng, art: Artwork, top: Tabletop) -> None:
    """A betting circle of a chip's size. The chip on it is too small to be looked for, and passes for its inlay."""
    at, width = _anywhere(rng, top), 2 * top.radius * rng.uniform(0.85, 1.15)
    top.lay(lookalikes.betting_circle(rng, art), at, width, 0)
    stake = ChipSet(rng, art).face(pick(rng, _COLOURS)), DISC
    top.lay(stake, at + rng.normal(0, 0.05, 2) * width, width * rng.uniform(0.25, _LARGEST_STAKE), 0.4)


def _lay_lookalikes(rng: Rng, art: Artwork, top: Tabletop, count: int) -> None:
    for _ in range(count):
        if chance(rng, 0.2):
            _lay_staked_circle(rng, art, top)
        else:
            width, height = top.radius * rng.uniform(1.2, 3), pick(rng, [0, rng.uniform(0, 2)])
            top.lay(lookalikes.any_lookalike(rng, art), _anywhere(rng, top), width, height)


def _lay_rack(rng: Rng, top: Tabletop, zoom: float) -> None:
    rack = grounds.rack(rng)
    top.lay(rack, _anywhere(rng, top), rack[0].shape[1] * 2 * top.radius * zoom / grounds.RACK_ROW, 1)


def _set_for_play(rng: Rng, art: Artwork, stock: list[Cutout], top: Tabletop) -> None:
    if chance(rng, 0.04):
        _lay_rack(rng, top, 1)
    card_width = top.radius * rng.uniform(2.8, 3.8)
    for _ in range(pick(rng, [0, 0, 0, 1, 2])):
        top.lay(pick(rng, stock), _anywhere(rng, top), card_width, 0.2)
    _lay_lookalikes(rng, art, top, pick(rng, [0, 0, 1, 1]))
    if chance(rng, 0.9):
        _lay_chips(rng, art, top)
    _lay_markers(rng, art, top)


def _set_without_pieces(rng: Rng, art: Artwork, stock: list[Cutout], top: Tabletop) -> None:
    """A picture with no set-up is searched at every scale, so here things have any size."""
    if chance(rng, 0.25):
        _lay_rack(rng, top, log_uniform(rng, 0.4, 1.3))
    card_width = top.radius * log_uniform(rng, 1, 14)
    for _ in range(pick(rng, [0, 0, 1, 2, 3, 5])):
        top.lay(pick(rng, stock), _anywhere(rng, top), card_width, 0.2)
    _lay_lookalikes(rng, art, top, pick(rng, [0, 2, 4, 6]))


def compose(rng: Rng, art: Artwork, stock: list[Cutout]) -> tuple[Image, Tabletop]:
    """Returns a photograph which, scaled to `TILE`, has chips of a size that the spotter looks for; and its truth."""
    low, high = contract.SPOTTER_RADIUS
    size = round(TILE * pick(rng, [rng.uniform(0.85, 1.1), rng.uniform(1, 1.7)]))
    radius = log_uniform(rng, low, high * 0.95) * size / TILE
    top = Tabletop(rng, grounds.ground(rng, art, size, radius), radius)
    if chance(rng, 0.2):
        _set_without_pieces(rng, art, stock, top)
    else:
        _set_for_play(rng, art, stock, top)
    if chance(rng, 0.1):
        top.owner[backdrop.finger(rng, top.image, radius * 0.5)] = 0
    top.measure_cover()
    image = top.image
    if chance(rng, 0.3):
        image = degrade.mishap(rng, image, radius * 0.6)
    return degrade.camera(rng, image, radius * 0.7), top
