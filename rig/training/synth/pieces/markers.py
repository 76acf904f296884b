"""Made-up dealer buttons and challenge cubes."""

import cv2
import numpy as np

from rig.pixels import Array, Image
from rig.training.synth.artwork import Artwork
from rig.training.synth.discs import (
    DIE_PIPS,
    MIDDLE,
    RADIUS,
    REACH,
    SHADES,
    SIDE,
    Cutout,
    X,
    Y,
    shade,
    suit_sign,
    words,
)
from rig.training.synth.paint import Rng, chance, colour, flat, mix, pick, rounded, stamp, weighted

_BUTTON_WORDS = {"DEALER": 5, "D": 2, "BUTTON": 1, "Dealer": 1}
_LUMA = np.array([0.11, 0.59, 0.3])


def button(rng: Rng, art: Artwork) -> Image:
    ground, ink = colour(rng, 0, 90), colour(rng, 200)
    if chance(rng, 0.8):
        ground = shade(rng, weighted(rng, {"white": 6, "yellow": 1}))
        ink = pick(rng, [colour(rng, 0, 50)] * 4 + [shade(rng, "red"), shade(rng, "blue")])
    face, text = flat(SIDE, SIDE, ground), weighted(rng, _BUTTON_WORDS)
    height = RADIUS * rng.uniform(0.3, 0.6)
    if text == "D":
        height = RADIUS * rng.uniform(0.8, 1.2)
    stamp(face, words(rng, art, text, RADIUS * rng.uniform(1.35, 1.7), height), MIDDLE, MIDDLE, ink)
    if chance(rng, 0.45):
        face[np.abs(REACH - rng.uniform(0.86, 0.98)) < rng.uniform(0.012, 0.04)] = ink
    if text != "D" and chance(rng, 0.25):
        for y in (-0.55, 0.55):
            stamp(face, suit_sign(rng, art, 16), MIDDLE, MIDDLE + y * RADIUS, ink)
    return face


def _draw_pips(rng: Rng, face: Image, number: int, ink: Array) -> None:
    pitch, size = RADIUS * rng.uniform(0.44, 0.58), RADIUS * rng.uniform(0.13, 0.21)
    if number == 1:
        size *= rng.uniform(1, 1.7)
    mirror = pick(rng, [1, -1])
    for x, y in DIE_PIPS[number - 1]:
        centre = round(MIDDLE + x * pitch * mirror), round(MIDDLE + y * pitch)
        cv2.circle(face, centre, round(size), ink.tolist(), -1, cv2.LINE_AA)


def _draw_numeral(rng: Rng, art: Artwork, face: Image, number: int, ink: Array) -> None:
    height = RADIUS * rng.uniform(0.95, 1.5)
    stamp(face, words(rng, art, str(number), RADIUS * 1.3, height), MIDDLE, MIDDLE, ink)
    underlined = chance(rng, 0.05) or (number == 6 and chance(rng, 0.4))
    if underlined:
        stamp(face, np.full((5, 36), 255, np.uint8), MIDDLE, MIDDLE + height / 2 + 7, ink)


def cube(rng: Rng, art: Artwork, number: int) -> Cutout:
    """Returns the top face."""
    ground = shade(rng, pick(rng, ["white"] * 7 + list(SHADES)))
    ink = pick(rng, [colour(rng, 215), shade(rng, "yellow") * 0.3 + 175])
    if ground @ _LUMA > 135:
        ink = pick(rng, [colour(rng, 0, 50)] * 4 + [shade(rng, "red"), shade(rng, "blue") * 0.6])
    face = flat(SIDE, SIDE, ground)
    if chance(rng, 0.5):
        _draw_pips(rng, face, number, ink)
    else:
        _draw_numeral(rng, art, face, number, ink)
    bevel = np.clip((np.maximum(np.abs(X), np.abs(Y)) - 0.84) * rng.uniform(0, 2), 0, 1)
    return mix(face, flat(SIDE, SIDE, ground * 0.4), bevel), rounded(SIDE, SIDE, int(rng.integers(4, 34)))
