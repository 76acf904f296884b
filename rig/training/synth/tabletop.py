"""Lays chips, stacks, buttons and cubes among cards on felt and wood, and cuts samples from the scene."""

from dataclasses import dataclass

import cv2
import numpy as np

from rig.pixels import Array, Image
from rig.training.synth import backdrop, degrade, pieces
from rig.training.synth.artwork import Artwork
from rig.training.synth.clutter import clutter
from rig.training.synth.decks import RANKS, SUITS
from rig.training.synth.faces import Design
from rig.training.synth.paint import Rng, clouds, colour, fit, flat, log_uniform, mix, pick
from rig.vision import piece_contract as contract

TILE, MOST_PIECES = 128, 24
UNLABELLED = -1
Cards = list[tuple[Image, Image]]
_WHITE, _BLACK = map(contract.COLOURS.index, ("white", "black"))
_COLOURS = [*contract.COLOURS, "white", "white", "white", "yellow", "red", "green", "blue", "black", None]


@dataclass
class Laid:
    kind: int
    circle: Array
    area: float
    colour: int = UNLABELLED
    face: int = UNLABELLED
    visible: float = 1.0


def _wood(rng: Rng, size: int) -> Image:
    light = np.array([rng.uniform(0.35, 0.95), 0, 1.0])
    light[1] = light[0] + (1 - light[0]) * rng.uniform(0.4, 0.7)
    light *= rng.uniform(70, 250)
    rings = np.linspace(0, rng.uniform(10, 90), size, dtype=np.float32) + clouds(rng, size, size, 4, 3) * rng.uniform(
        0, 5
    )
    grain = np.sin(rings) * rng.uniform(0, 0.2) + clouds(rng, size, size, size // 2, 6) * rng.uniform(0.02, 0.18)
    wood = mix(flat(size, size, light), flat(size, size, light * [0.4, 0.48, 0.58]), grain + 0.2)
    if rng.random() < 0.25:
        centre, axes = rng.integers(0, size, 2).tolist(), rng.integers(3, size // 8, 2).tolist()
        knot = cv2.ellipse(np.zeros((size, size), np.float32), centre, axes, 0, 0, 360, 0.7, -1)
        wood = mix(wood, flat(size, size, light * 0.35), cv2.blur(knot, (5, 5)))
    turn = cv2.getRotationMatrix2D((size / 2, size / 2), rng.uniform(0, 180), 1)
    return cv2.warpAffine(wood, turn, (size, size), borderMode=cv2.BORDER_REFLECT)


def _weave(rng: Rng, size: int, radius: float) -> Image:
    """A rug or a tablecloth. Ragged stripes look much like a row of chips."""
    across = (
        np.arange(size, dtype=np.float32)
        + clouds(rng, size, size, *[int(size / log_uniform(rng, 2, 8))] * 2) * rng.uniform(0, 0.2) * radius
    )
    inks = [
        pick(rng, [colour(rng, 0, 60), rng.uniform(120, 230) * np.array([0.7, 0.85, 1]), colour(rng)]) for _ in range(3)
    ]
    bands = np.repeat(
        [inks[n % 2 * pick(rng, [1, 1, 2])] for n in range(size)],
        (rng.uniform(0.3, 2.2, size) * radius).astype(int) + 1,
        axis=0,
    )
    cloth: Image = np.take(bands.astype(np.uint8), np.abs(across).astype(int), axis=0)
    cloth = cv2.addWeighted(cloth, 0.5, cloth.transpose(1, 0, 2), 0.5, 0) if rng.random() < 0.25 else cloth
    cloth = mix(cloth, np.zeros_like(cloth), clouds(rng, size, size, size // 3, size // 3) * rng.uniform(0, 0.2) + 0.1)
    turn = cv2.getRotationMatrix2D((size / 2, size / 2), rng.uniform(0, 180), 1)
    return cv2.warpAffine(cloth, turn, (size, size), borderMode=cv2.BORDER_REFLECT)


def _ground(rng: Rng, art: Artwork, size: int, radius: float) -> Image:
    kind = rng.random()
    if kind < 0.3:
        return _wood(rng, size)
    if kind < 0.48:
        return clutter(rng, art, size, radius * 0.7)[0]
    if kind < 0.56:
        return _weave(rng, size, radius)
    cloth = pieces.shade(rng, pick(rng, ["green"] * 4 + ["blue", "blue", "red", "black", "white", "white", "purple"]))
    cloth *= rng.uniform(0.55 if cloth.min() < 150 else 0.75, 1)
    nap = clouds(rng, size, size, size // 2, size // 2) * rng.uniform(0, 0.14) + clouds(rng, size, size, 4, 4) * 0.08
    felt = mix(flat(size, size, cloth), flat(size, size, cloth * 0.5), nap + 0.2)
    for _ in range(pick(rng, [0, 0, 1, 2, 3])):
        ink, weight = pick(rng, [colour(rng, 190), pieces.shade(rng, "yellow")]).tolist(), int(rng.integers(1, 4))
        start, end = rng.integers(-size // 3, size * 4 // 3, (2, 2)).tolist()
        if (shape := rng.random()) < 0.35:
            cv2.circle(felt, start, int(radius * rng.uniform(0.8, 4)), ink, weight, cv2.LINE_AA)
        elif shape < 0.65:
            cv2.rectangle(felt, start, end, ink, weight, cv2.LINE_AA)
        else:
            backdrop.print_text(rng, art, felt, radius * 0.7, upright=False)
    return felt


def card_stock(rng: Rng, art: Artwork, designs: int) -> Cards:
    """Printing a card costs more than the rest of a scene, so a batch of scenes shares these."""
    stock = []
    for _ in range(designs):
        design = Design(rng, art, 20, on_screen=False, hard=True)
        faces = [design.face(pick(rng, RANKS) + pick(rng, SUITS)) for _ in range(3)] + [design.back()]
        stock += [(face.picture, design.outline) for face in faces]
    return stock


class _Top:
    """A table top under one camera and one lamp."""

    def __init__(self, rng: Rng, image: Image, radius: float) -> None:
        self.rng, self.image, self.radius = rng, image, radius
        self.owner = np.zeros(image.shape[:2], np.uint8)
        self.body = np.zeros(image.shape[:2], bool)
        self.laid: list[Laid] = []
        tilt, axis = pick(rng, [rng.uniform(0, 0.3), rng.uniform(0.1, 0.55), rng.uniform(0.3, 1)]), rng.uniform(0, 7)
        up = np.array([np.cos(axis), np.sin(axis)])
        self.slant = (np.eye(2) - (1 - np.cos(tilt)) * np.outer(up, up)) / np.sqrt(np.cos(tilt))
        self.rise = up * np.sin(tilt) * 0.17 * radius
        """How far one chip's thickness shifts what lies on it."""
        self._cast, self._shadow = rng.normal(0, 0.07, 2) * radius, rng.uniform(0.05, 0.6)
        self._sheen = rng.uniform(0, 1) ** 2.5 * 0.3

    def lay(
        self,
        picture: Image,
        outline: Image,
        at: Array,
        width: float,
        height: float,
        number: int = 0,
        body: Image | None = None,
    ) -> None:
        """Something flat-topped, `height` chips thick, with its top's centre `at`."""
        rng, angle = self.rng, self.rng.uniform(0, 2 * np.pi)
        if outline.shape[1] > 1.6 * width:
            size = 1.3 * width, 1.3 * width * outline.shape[0] / outline.shape[1]
            picture, outline = fit(picture, *size), fit(outline, *size)
        turn = self.slant @ [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]
        drop, cast = -self.rise * height, self._cast * min(height, 4)
        reach = np.hypot(*outline.shape) / outline.shape[1] * width * 0.6 + np.abs(drop).max() + np.abs(cast).max() + 3
        (x0, y0), (x1, y1) = np.clip([at - reach, at + reach], 0, len(self.owner)).astype(int)
        if min(x1 - x0, y1 - y0) < 2:
            return
        window = np.s_[y0:y1, x0:x1]

        def warped(source: Image, shift: Array, border: int = cv2.BORDER_CONSTANT) -> Image:
            linear = turn * width / source.shape[1]
            origin = at + shift - (x0, y0) - linear @ (np.array(source.shape[1::-1]) - 1) / 2
            return cv2.warpAffine(source, np.column_stack([linear, origin]), (x1 - x0, y1 - y0), borderMode=border)

        soft = int(self.radius * 0.06 * (1 + min(height, 4))) * 2 + 3
        shadow = cv2.blur(warped(outline, drop + cast), (soft, soft)) * np.float32(self._shadow / 255)
        view = mix(self.image[window], np.zeros_like(self.image[window]), shadow)
        side = cv2.convertScaleAbs(picture, alpha=rng.uniform(0.55, 0.9))
        glare = self._sheen * rng.uniform(0.4, 1.2)
        top = cv2.convertScaleAbs(picture, alpha=rng.uniform(0.9, 1.05) - glare, beta=glare * 235)
        for depth in np.linspace(1, 0, min(5, int(np.hypot(*drop) / 1.5 + 1.7)))[::1] if np.hypot(*drop) > 0.5 else [0]:
            alpha = warped(outline, drop * depth) / np.float32(255)
            view = mix(view, warped(side if depth else top, drop * depth, cv2.BORDER_REPLICATE), alpha)
            self.owner[window][alpha > 0.5] = 0 if depth else number
        self.image[window] = view
        if body is not None:
            self.body[window][alpha > 0.5] = warped(body, np.zeros(2))[alpha > 0.5] > 200

    def put(
        self, piece: Laid, picture: Image, outline: Image, width: float, height: float, body: Image | None = None
    ) -> None:
        self.laid.append(piece)
        self.lay(picture, outline, piece.circle[:2], width, height, len(self.laid), body)

    def free(self, at: Array, gap: float) -> bool:
        return len(self.laid) < MOST_PIECES and all(
            np.hypot(*(at - p.circle[:2])) > gap * p.circle[2] for p in self.laid
        )


def _chips(rng: Rng, art: Artwork, top: _Top) -> None:
    mould, radius, size = pieces.ChipSet(rng, art), top.radius, len(top.image)
    body = (mould.plan == pieces.BODY).astype(np.uint8) * 255
    faces = [(name, mould.chip(name)[0]) for name in (pick(rng, _COLOURS) for _ in range(4))]
    for _ in range(int(rng.integers(1, 5))):
        at, heading, style = rng.uniform(0.05, 0.95, 2) * size, rng.uniform(0, 7), rng.random()
        (name, face), mixed, spread = pick(rng, faces), rng.random() < 0.6, rng.uniform(0.65, 1.7)
        for _ in range(pick(rng, [1, 1, 2, 3, 4, 5, 7])):
            name, face = pick(rng, faces) if mixed else (name, face)
            if top.free(at, 0.6 if style < 0.5 else 1.7):
                kind, place = contract.CHIP, at
                if style > 0.87:
                    # A stack counts as one only where its side, or its untidiness, shows.
                    sloppy = radius * rng.uniform(0.07 if np.hypot(*top.rise) < 0.05 * radius else 0.01, 0.12)
                    for _ in range(int(rng.integers(3, 12))):
                        top.lay(face, pieces.DISC, place + rng.normal(0, sloppy, 2), 2 * radius, 1)
                        kind, place = contract.STACK, place + top.rise
                number = contract.COLOURS.index(name) if name else UNLABELLED
                top.put(
                    Laid(kind, np.array([*place, radius]), np.pi * radius**2, number),
                    face,
                    pieces.DISC,
                    2 * radius,
                    1,
                    body,
                )
            heading += rng.normal(0, 0.12 if style < 0.15 else 1.3)
            step = spread if style < 0.15 else rng.uniform(0.8, 2.2) if style < 0.5 else rng.uniform(2, 2.3)
            at = at + top.slant @ [np.cos(heading), np.sin(heading)] * radius * step


def _others(rng: Rng, art: Artwork, top: _Top) -> None:
    for kind in (contract.CUBE, contract.BUTTON, contract.CUBE):
        radius = top.radius * rng.uniform(0.95, 1.25)
        at = rng.uniform(0.1, 0.9, 2) * len(top.image)
        if rng.random() > 0.4 or not top.free(at, 2.1):
            continue
        piece = Laid(kind, np.array([*at, radius]), np.pi * radius**2)
        if kind == contract.BUTTON:
            top.put(piece, pieces.button(rng, art), pieces.DISC, 2 * radius, rng.uniform(1, 2))
        else:
            piece.face = int(rng.integers(contract.FACES))
            top.put(piece, *pieces.cube(rng, art, piece.face + 1), 1.8 * radius, rng.uniform(3, 9))


def compose(rng: Rng, art: Artwork, stock: Cards) -> tuple[Image, _Top]:
    low, high = contract.SPOTTER_RADIUS
    seen = log_uniform(rng, low, high * 0.95)
    size = round(TILE * pick(rng, [rng.uniform(0.85, 1.1), rng.uniform(1, 1.7)]))
    radius = seen * size / TILE
    top, bare = _Top(rng, _ground(rng, art, size, radius), radius), rng.random() < 0.14
    width = radius * (log_uniform(rng, 1, 14) if bare else rng.uniform(2.8, 3.8))
    for _ in range(pick(rng, [1, 2, 3, 5] if bare else [0, 0, 0, 1, 2])):
        top.lay(*pick(rng, stock), rng.uniform(0, size, 2), width, 0.2)
    for _ in range(pick(rng, [0, 1, 3] if bare else [0, 0, 0, 1])):
        top.lay(*pieces.oddment(rng, art), rng.uniform(0, size, 2), radius * rng.uniform(1, 3), rng.uniform(0, 2))
    if not bare:
        if rng.random() < 0.9:
            _chips(rng, art, top)
        _others(rng, art, top)
    if rng.random() < 0.1:
        top.owner[backdrop.finger(rng, top.image, radius * 0.5)] = 0
    areas = np.bincount(top.owner.ravel(), minlength=len(top.laid) + 1)
    for piece, area in zip(top.laid, areas[1:], strict=True):
        piece.visible = area / piece.area
    image = degrade.mishap(rng, top.image, radius * 0.6) if rng.random() < 0.3 else top.image
    return degrade.camera(rng, image, radius * 0.7), top


def _crops(rng: Rng, image: Image, top: _Top) -> list[tuple[Image, list[float]]]:
    """Targets: kind, colour, face, the shift to the true circle, and the body's colour as it looks."""
    crops: list[tuple[Image, list[float]]] = []
    grey = np.array_equal(image[..., 0], image[..., 2])
    for number, piece in enumerate(top.laid, 1):
        if piece.visible < {contract.CHIP: 0.33, contract.CUBE: 0.85}.get(piece.kind, 0.6):
            continue
        body = image[(top.owner == number) & top.body] if piece.kind <= contract.STACK else image[:0, 0]
        looks = (body.mean(axis=0) / 255).tolist() if len(body) > 5 else [UNLABELLED] * 3
        # A colour that is burnt out, or lost in the dark, is not one to learn.
        lost = grey or (min(looks) > 0.88 and piece.colour != _WHITE) or (max(looks) < 0.13 and piece.colour != _BLACK)
        for _ in range(3 if piece.kind == contract.CUBE else 1):
            radius = piece.circle[2] * np.exp(rng.normal(0, 0.08))
            centre = piece.circle[:2] + rng.normal(0, 0.07, 2) * radius
            shift = [*((piece.circle[:2] - centre) / radius), np.log(piece.circle[2] / radius)]
            target = [piece.kind, UNLABELLED if lost else piece.colour, piece.face, *shift, *looks]
            crops.append((contract.cut_piece(image, np.array([*centre, radius])), target))
    # Decoys: anywhere, between two pieces, or a piece's inlay or a whole heap taken for one chip.
    circles = np.array([piece.circle for piece in top.laid]).reshape(-1, 3)
    for _ in range(2):
        circle = np.array([*rng.uniform(0, len(image), 2), top.radius * log_uniform(rng, 0.6, 1.5)])
        if len(circles) and rng.random() < 0.7:
            zoom = pick(rng, [1, 1, rng.uniform(0.3, 0.62), rng.uniform(1.6, 2.4)])
            circle = pick(rng, list(circles)) * [1, 1, zoom] + [
                *rng.normal(0, 0.7 if zoom >= 1 else 0.2, 2) * top.radius,
                0,
            ]
        near = np.hypot(*(circles[:, :2] - circle[:2]).T) < 0.42 * circles[:, 2]
        if not (near & (np.abs(np.log(circles[:, 2] / circle[2])) < 0.4)).any():
            crops.append(decoy(image, circle))
    return crops


def decoy(image: Image, circle: Array) -> tuple[Image, list[float]]:
    return contract.cut_piece(image, circle), [contract.NONE, UNLABELLED, UNLABELLED, 0, 0, 0, *[UNLABELLED] * 3]


def sample(rng: Rng, art: Artwork, stock: Cards) -> tuple[Image, Array, list[tuple[Image, list[float]]], Image]:
    """The spotter's tile, its circles with whether each must be found, the sorter's crops, and the scene."""
    image, top = compose(rng, art, stock)
    circles = np.full((MOST_PIECES, 4), np.nan, np.float32)
    scale = TILE / len(image)
    for row, piece in zip(circles, (piece for piece in top.laid if piece.visible > 0.08), strict=False):
        row[:] = *((piece.circle + np.array([0.5, 0.5, 0])) * scale), piece.visible > 0.28
    return fit(image, TILE, TILE), circles, _crops(rng, image, top), image
