"""Things that pass for a card, a back or a chip, and are none."""

import cv2
import numpy as np

from rig.training.synth.artwork import Artwork
from rig.training.synth.discs import ANGLE, DISC, MIDDLE, REACH, SIDE, Cutout, ring, shade, suit_sign, words
from rig.training.synth.paint import Rng, chance, clouds, colour, fit, flat, mix, pick, rounded, stamp, weighted

_METALS = ((1, 1, 1), (0.85, 0.93, 1), (0.45, 0.8, 1), (0.4, 0.55, 0.95))
_SPOT_WORDS = ("BET", "PLAY", "ANTE", "PLACE BET", "PAIR", "21+3", "INSURANCE")
_KEYS = (*"HOSXBPMiECN?+-", "ESC", "Enter", "Space", "OK")
"""No D and no digit, which are a dealer button's and a cube's."""
_KEY_WORDS = ("DEAL", "DRAW", "HOLD", "BET UP", "MAX BET", "HIT", "STAND", "MENU", "HELP", "SPEED", "CASH OUT")


def coin(rng: Rng, art: Artwork) -> Cutout:
    """A head and a legend in relief, lit from one side."""
    head = fit(pick(rng, art.large_courts)[: rng.integers(90, 200)], SIDE, SIDE)[..., 1] / np.float32(255)
    legend = (clouds(rng, SIDE, SIDE, 34, 34) > 0.2) * ring(0.78, 0.07)
    relief = cv2.GaussianBlur(head * (REACH < 0.68) + legend + ring(0.95, 0.04), (0, 0), rng.uniform(0.6, 2))
    lit = cv2.Sobel(relief.astype(np.float32), -1, 1, 0) * rng.uniform(0.1, 0.45)
    lit += clouds(rng, SIDE, SIDE, 4, 4) * rng.uniform(0.03, 0.2)
    metal = np.array(pick(rng, _METALS)) * rng.uniform(110, 225)
    return np.clip(metal * (1 + lit[..., None]), 0, 255).astype(np.uint8), DISC


def betting_circle(rng: Rng, art: Artwork) -> Cutout:
    """A ring or a disc printed on the felt, whole or dashed, with or without a word."""
    ink = pick(rng, [colour(rng, 200), shade(rng, "yellow"), colour(rng)])
    picture, rim = flat(SIDE, SIDE, ink), ring(0.94, rng.uniform(0.015, 0.06))
    if chance(rng, 0.25):
        rim = rim * (np.cos(ANGLE * int(rng.integers(14, 40))) > -0.3)
    if chance(rng, 0.4):
        rim = np.maximum(rim, ring(rng.uniform(0.6, 0.86), rng.uniform(0.01, 0.03)))
    word = np.zeros_like(picture)
    if chance(rng, 0.5):
        stamp(word, words(rng, art, pick(rng, _SPOT_WORDS), 76, 22), MIDDLE, MIDDLE, np.full(3, 255))
    lines = np.maximum(rim, word[..., 0] / 255)
    if chance(rng, 0.5):
        return picture, np.maximum(lines * 255, DISC * rng.uniform(0, 0.3)).astype(np.uint8)
    glowing = mix(picture, flat(SIDE, SIDE, colour(rng, 230)), (1 - REACH) * pick(rng, [0, rng.uniform(0.3, 1.3)]))
    return mix(glowing, flat(SIDE, SIDE, pick(rng, [colour(rng, 200), ink * 0.5])), lines), DISC


def icon(rng: Rng, art: Artwork) -> Cutout:
    """A key cap, a round button or a tile of a program, with a letter, a word or a sign on it."""
    ground = pick(rng, [colour(rng, 215), colour(rng), colour(rng, 0, 70), shade(rng, "yellow")])
    ink = colour(rng, 210)
    if ground.mean() > 130:
        ink = colour(rng, 0, 70)
    outline = rounded(SIDE, SIDE, pick(rng, [0, 10, 20, 30, 56]))
    picture = flat(SIDE, SIDE, ground)
    border = int(rng.integers(0, 12))
    inner = cv2.erode(outline, np.ones((2 * border + 1,) * 2, np.uint8), borderValue=0)
    picture[inner < 128] = pick(rng, [ink, ground * 0.5])
    kind = weighted(rng, {"letter": 55, "word": 15, "suit": 15, "bars": 15})
    if kind == "letter":
        mark = words(rng, art, pick(rng, _KEYS), 80, rng.uniform(35, 70))
    elif kind == "word":
        mark = words(rng, art, pick(rng, _KEY_WORDS), 88, rng.uniform(16, 34))
    elif kind == "suit":
        mark = suit_sign(rng, art, 60)
    else:
        bars = np.array([255, 0] * int(rng.integers(1, 3)) + [255], np.uint8)
        mark = np.tile(np.repeat(bars, 11)[:, None], 60)
    stamp(picture, mark, MIDDLE, MIDDLE, ink)
    return picture, outline


def lid(rng: Rng, art: Artwork) -> Cutout:
    """Something plain with rings in it, cut as a disc, a key, a suit sign or a rosette; or a round picture."""
    ground = pick(rng, [colour(rng), colour(rng, 200), colour(rng, 0, 60)])
    grain = pick(rng, [3, 8, 20])
    relief = clouds(rng, SIDE, SIDE, grain, grain) * rng.uniform(0, 0.4)
    face = mix(flat(SIDE, SIDE, ground), flat(SIDE, SIDE, ground * 0.4), relief + 0.1)
    for _ in range(int(rng.integers(0, 3))):
        face[np.abs(REACH - rng.uniform(0.2, 1)) < rng.uniform(0.02, 0.15)] = pick(rng, [ground * 0.6, colour(rng)])
    shape = weighted(rng, {"disc": 45, "key": 5, "picture": 12, "suit": 18, "rosette": 15})
    if shape == "rosette":
        # Petals that reach the middle are not edge spots.
        petals = np.cos(ANGLE * int(rng.integers(5, 14)) + REACH * pick(rng, [0, 0, 9]))
        face[(petals > rng.uniform(0, 0.8)) & (rng.uniform(0.1, 0.3) < REACH)] = colour(rng)
        return face, DISC * (0.9 + 0.1 * petals > REACH)
    if shape == "suit":
        return face, suit_sign(rng, art, SIDE)
    if shape == "picture":
        return fit(pick(rng, art.large_courts), SIDE, SIDE), DISC
    if shape == "key":
        return face, rounded(SIDE, SIDE, 14)
    return face, DISC


def any_lookalike(rng: Rng, art: Artwork) -> Cutout:
    return pick(rng, [coin, betting_circle, icon, lid])(rng, art)
