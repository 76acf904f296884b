"""What a game draws over its cards."""

import cv2
import numpy as np

from rig.pixels import Image
from rig.training.synth.artwork import Artwork
from rig.training.synth.paint import Rng, chance, colour, fit, flat, mix, pick, rounded, stamp, trim

_WORDS = (
    "HELD",
    "HOLD",
    "WIN",
    "BUST",
    "You win!",
    "BLACKJACK",
    "PUSH",
    "Dealer wins",
    "GAME OVER",
    "Fold",
    "$12.50",
    "21",
    "17",
)
_OPAQUE = 0.7
"""A ribbon that is denser than this hides what lies under it."""


def dimmed(rng: Rng, picture: Image) -> Image:
    """The ways in which a screen greys out a losing hand."""
    height, width = picture.shape[:2]
    veil = flat(width, height, pick(rng, [colour(rng, 0, 30), colour(rng, 60, 170)]))
    if chance(rng, 0.6):
        keep = rng.uniform(0.35, 0.7)
        return cv2.addWeighted(picture, keep, veil, 1 - keep, 0)
    return mix(picture, veil, np.indices((height, width)).sum(axis=0) % 2)


def shaded(rng: Rng, picture: Image) -> Image:
    """A card with a gloss, or darker towards its foot."""
    gain = np.linspace(rng.uniform(0.9, 1.15), rng.uniform(0.65, 0.95), len(picture), dtype=np.float32)
    return np.clip(picture * gain[:, None, None], 0, 255).astype(np.uint8)


def ribbon(rng: Rng, art: Artwork, canvas: Image, detail: float) -> Image:
    """Lays a banner, a name plate or a badge over the scene. Returns the mask of what it hides."""
    size = len(canvas)
    words = trim(pick(rng, pick(rng, art.families)).line(pick(rng, _WORDS))[0])
    height = detail * rng.uniform(0.6, 1.8)
    words = fit(words, words.shape[1] * height / words.shape[0], height)
    plate_width = pick(rng, [2 * size, words.shape[1] + height * rng.uniform(0.6, 3)])
    plate = rounded(int(plate_width), int(height * rng.uniform(1.3, 2.6)), int(height * rng.uniform(0, 1)))
    gold, red = np.array([40, 200, 245]), np.array([30, 30, 200])
    dark, light = colour(rng, 0, 70), colour(rng, 215)
    ground, ink = pick(rng, [(dark, light), (dark, gold), (red, light), (gold, dark), (light, red)])
    density = pick(rng, [1, 1, rng.uniform(0.3, 0.9), 0])
    x, y = rng.uniform(0.15, 0.85, 2) * size
    stamp(canvas, (plate * density).astype(np.uint8), x, y, ground)
    stamp(canvas, words, x, y, ink)
    hidden = np.zeros_like(canvas)
    if density > _OPAQUE:
        stamp(hidden, plate, x, y, np.full(3, 255))
    stamp(hidden, np.full_like(words, 255), x, y, np.full(3, 255))
    return np.asarray(hidden[..., 0] > 127)
