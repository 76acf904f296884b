"""Cuts a table top into what the spotter and the sorter train on."""

from collections.abc import Iterator

import numpy as np

from rig.pixels import Array, Image
from rig.training.synth.paint import Rng, chance, log_uniform, pick
from rig.training.synth.pieces.scene import TILE
from rig.training.synth.pieces.tabletop import MOST_PIECES, UNLABELLED, Laid, Tabletop
from rig.vision import piece_contract as contract

Crop = tuple[Image, list[float]]
"""With its targets: kind, colour, face, the shift to the true circle, and the body's colour as it looks."""
SAME_PLACE = 0.42
"""In radii: a circle that is centred so near to a piece is no decoy."""
_LEAST_VISIBLE = {contract.CHIP: 0.33, contract.STACK: 0.6, contract.BUTTON: 0.6, contract.CUBE: 0.85}
_GLIMPSED, _MUST_BE_FOUND = 0.08, 0.28
"""Shares of a piece that are visible. Between the two, the spotter may find it or not."""
_LOOKS = {contract.CUBE: 3}
"""Crops of one piece, where it is not 1. A cube has six faces to learn."""
_NO_BODY = [float(UNLABELLED)] * 3
_WHITE, _BLACK = map(contract.COLOURS.index, ("white", "black"))


def circles(top: Tabletop) -> Array:
    """Returns the spotter's targets, padded with NaN: x, y and radius in the tile, and whether it must be found."""
    rows = np.full((MOST_PIECES, 4), np.nan, np.float32)
    for row, piece in zip(rows, (piece for piece in top.laid if piece.visible > _GLIMPSED), strict=False):
        row[:3] = (piece.circle + np.array([0.5, 0.5, 0])) * TILE / len(top.image)
        row[3] = piece.visible > _MUST_BE_FOUND
    return rows


def decoy(image: Image, circle: Array) -> Crop:
    return contract.cut_piece(image, circle), [contract.NONE, UNLABELLED, UNLABELLED, 0, 0, 0, *_NO_BODY]


def _colour_to_learn(piece: Laid, body: list[float], image: Image) -> int:
    """A colour that is burnt out, lost in the dark or filmed in grey is not one to learn."""
    grey = np.array_equal(image[..., 0], image[..., 2])
    burnt_out = min(body) > 0.88 and piece.colour != _WHITE
    in_the_dark = max(body) < 0.13 and piece.colour != _BLACK
    if grey or burnt_out or in_the_dark:
        return UNLABELLED
    return piece.colour


def _pieces(rng: Rng, image: Image, top: Tabletop) -> Iterator[Crop]:
    for number, piece in enumerate(top.laid, 1):
        if piece.visible < _LEAST_VISIBLE[piece.kind]:
            continue
        body, pixels = _NO_BODY, image[(top.owner == number) & top.body]
        if piece.kind in (contract.CHIP, contract.STACK) and len(pixels) > 5:
            body = (pixels.mean(axis=0) / 255).tolist()
        colour = _colour_to_learn(piece, body, image)
        for _ in range(_LOOKS.get(piece.kind, 1)):
            radius = piece.circle[2] * np.exp(rng.normal(0, 0.08))
            centre = piece.circle[:2] + rng.normal(0, 0.07, 2) * radius
            shift = [*((piece.circle[:2] - centre) / radius), np.log(piece.circle[2] / radius)]
            crop = contract.cut_piece(image, np.array([*centre, radius]))
            yield crop, [piece.kind, colour, piece.face, *shift, *body]


def _wrong_circle(rng: Rng, top: Tabletop) -> Array:
    """Returns a circle anywhere, between two pieces, round a piece's inlay, or round a whole heap."""
    if not top.laid or chance(rng, 0.3):
        return np.array([*rng.uniform(0, len(top.image), 2), top.radius * log_uniform(rng, 0.6, 1.5)])
    zoom, stray = pick(rng, [(1, 0.7), (1, 0.7), (rng.uniform(0.3, 0.62), 0.2), (rng.uniform(1.6, 2.8), 0.5)])
    x, y, radius = pick(rng, top.laid).circle
    return np.array([*rng.normal((x, y), stray * top.radius), radius * zoom])


def _is_piece(circle: Array, piece: Laid) -> bool:
    near = np.hypot(*(piece.circle - circle)[:2]) < SAME_PLACE * piece.circle[2]
    return bool(near and abs(np.log(piece.circle[2] / circle[2])) < 0.4)


def crops(rng: Rng, image: Image, top: Tabletop) -> list[Crop]:
    """Returns the sorter's samples: each piece, and up to two decoys."""
    wrong = [_wrong_circle(rng, top) for _ in range(2)]
    decoys = [decoy(image, circle) for circle in wrong if not any(_is_piece(circle, piece) for piece in top.laid)]
    return [*_pieces(rng, image, top), *decoys]
