"""What lies under and over the cards: tables, screens, print and clutter."""

import cv2
import numpy as np

from rig.pixels import Image
from rig.training.synth import lookalikes
from rig.training.synth.artwork import Artwork
from rig.training.synth.discs import DISC
from rig.training.synth.paint import (
    Rng,
    chance,
    clouds,
    colour,
    fit,
    flat,
    log_uniform,
    mix,
    pick,
    rounded,
    stamp,
    trim,
    weighted,
)
from rig.training.synth.pieces.chips import ChipSet

PHRASES = [
    "BLACKJACK PAYS 3 TO 2",
    "Dealer must draw to 16",
    "INSURANCE 2:1",
    "BET 10",
    "WIN $4.50",
    "CREDIT 8975",
    "JACKPOT",
    "Call 40",
    "Fold",
    "Pot: 1,260",
    "ALL IN",
    "Jacks or Better",
    "HOLD",
    "DEAL",
    "Ace",
    "King",
    "Queen",
    "21",
    "17",
    "10",
    "A",
    "K",
    "Q",
    "J",
    "5",
    "8",
    "9",
    "6",
]
_PROPS = {"text": 36, "round thing": 22, "figure": 7, "suit sign": 5, "lines": 30}
_FELTS = [(60, 110, 20), (40, 70, 15), (110, 50, 20), (30, 25, 110), (20, 20, 20), (110, 150, 80)]


def ground(rng: Rng, size: int, on_screen: bool) -> Image:
    felt = np.array(pick(rng, _FELTS)) + colour(rng, -15, 30)
    wood = np.array([0.4, 0.65, 1.0]) * rng.uniform(50, 230) + colour(rng, -10, 15)
    grey = rng.uniform(10, 240) + colour(rng, -10, 15)
    bases, most_textures = [felt, wood, wood, grey, colour(rng)], 3
    if on_screen:
        bases, most_textures = [felt, felt, colour(rng), grey], 1
    base = pick(rng, bases)
    grain = clouds(rng, size, size, 3, 3) * rng.uniform(0, 0.4)
    for _ in range(int(rng.integers(most_textures + 1))):
        across, down = (int(log_uniform(rng, 3, size / 1.5)) for _ in range(2))
        grain += clouds(rng, size, size, across, down) * log_uniform(rng, 0.03, 0.4)
    other = base * rng.uniform(0.1, 0.6) + colour(rng, 0, 25)
    return mix(flat(size, size, base), flat(size, size, other), grain + 0.3)


def _turn(rng: Rng, mask: Image) -> Image:
    side = int(np.hypot(*mask.shape)) + 1
    matrix = cv2.getRotationMatrix2D((mask.shape[1] / 2, mask.shape[0] / 2), rng.uniform(0, 360), 1)
    matrix[:, 2] += (side - np.array(mask.shape[::-1])) / 2
    return cv2.warpAffine(mask, matrix, (side, side))


def print_text(rng: Rng, art: Artwork, canvas: Image, span: float, upright: bool) -> None:
    """A few lines of text, now and then on a plate or a page."""
    font, height = pick(rng, pick(rng, art.families)), span * log_uniform(rng, 0.4, 1.6)
    lines = [font.line(pick(rng, PHRASES))[0][8:76] for _ in range(pick(rng, [1, 1, 2, 4]))]
    width = max(line.shape[1] for line in lines)
    block = trim(np.vstack([np.pad(line, ((0, 0), (0, width - line.shape[1]))) for line in lines]))
    block = fit(block, block.shape[1] * height / 48, block.shape[0] * height / 48)
    if not upright:
        block = _turn(rng, block)
    x, y = rng.uniform(0, canvas.shape[0], 2)
    ink = pick(rng, [colour(rng, 180), colour(rng)])
    if chance(rng, 0.4):
        plate = rounded(block.shape[1] + int(height), block.shape[0] + int(height / 2), int(height / 2))
        dark_ink = pick(rng, [colour(rng, 0, 50), np.array([30, 30, 200])])
        ground, ink = pick(rng, [(colour(rng, 215), dark_ink), (colour(rng, 0, 90), colour(rng, 180))])
        stamp(canvas, plate, x, y, ground)
    stamp(canvas, block, x, y, ink)


def _round_thing(rng: Rng, art: Artwork, canvas: Image, span: float) -> None:
    """A chip, a coin, a betting circle or an icon, at about the size of an index or of a card."""
    if chance(rng, 0.35):
        picture, outline = ChipSet(rng, art).face(pick(rng, ["white", "white", None])), DISC
    else:
        picture, outline = lookalikes.any_lookalike(rng, art)
    side = span * log_uniform(rng, 1.5, 9)
    x, y = rng.uniform(0, len(canvas), 2)
    stamp(canvas, fit(outline, side, side), x, y, fit(picture, side, side))


def _lines(rng: Rng, canvas: Image) -> None:
    points = (rng.uniform(-0.3, 1.3, (int(rng.integers(2, 5)), 2)) * len(canvas)).astype(np.int32)
    if len(points) == 4:
        cv2.fillConvexPoly(canvas, points, colour(rng).tolist(), cv2.LINE_AA)
    else:
        cv2.polylines(canvas, [points], False, colour(rng).tolist(), int(rng.integers(1, 5)), cv2.LINE_AA)


def backdrop(rng: Rng, art: Artwork, canvas: Image, span: float, on_screen: bool) -> Image:
    """Returns a square of ground with print and props on it."""
    size = len(canvas)
    for _ in range(int(rng.integers(0, 7))):
        kind, (x, y) = weighted(rng, _PROPS), rng.uniform(0, size, 2)
        if kind == "text":
            print_text(rng, art, canvas, span, upright=on_screen)
        elif kind == "round thing":
            _round_thing(rng, art, canvas, span)
        elif kind == "figure":
            figure = fit(pick(rng, art.jokers), *rng.uniform(0.2, 0.8, 2) * size)
            stamp(canvas, 255 - figure.min(axis=2), x, y, figure[..., rng.permutation(3)].copy())
        elif kind == "suit sign":
            sign = pick(rng, list(pick(rng, art.pips).values()))
            stamp(canvas, fit(sign, *[span * rng.uniform(0.5, 3)] * 2), x, y, colour(rng))
        else:
            _lines(rng, canvas)
    return canvas


def finger(rng: Rng, canvas: Image, span: float) -> Image:
    """Lay a finger or some other object over the scene. Returns the mask of what it hides."""
    size = canvas.shape[0]
    mask = np.zeros((size, size), np.uint8)
    tip, angle = rng.uniform(0, size, 2), rng.uniform(0, 2 * np.pi)
    root = tip + np.array([np.cos(angle), np.sin(angle)]) * size * pick(rng, [0.05, 1, 1])
    width = max(2, int(span * rng.uniform(0.8, 3)))
    cv2.line(mask, tip.astype(int).tolist(), root.astype(int).tolist(), 255, width, cv2.LINE_AA)
    skin = np.array([0.58, 0.72, 1.0]) * rng.uniform(80, 245)
    ink = pick(rng, [skin, skin, colour(rng), colour(rng, 235)])
    shading = cv2.blur(mask, (width, width)) / np.float32(255)
    canvas[:] = mix(canvas, mix(flat(size, size, ink * 0.7), flat(size, size, ink), shading), mask / np.float32(255))
    return mask > 127
