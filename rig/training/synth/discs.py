"""The square canvas on which chips, and whatever may pass for one, are drawn."""

import colorsys

import numpy as np

from rig.pixels import Array, Image
from rig.training.synth.artwork import Artwork
from rig.training.synth.paint import Rng, fit, pick, trim

SIDE = 112
RADIUS, MIDDLE = SIDE / 2 - 1, (SIDE - 1) / 2
Y, X = (np.indices((SIDE, SIDE), np.float32) - MIDDLE) / RADIUS
REACH, ANGLE = np.hypot(X, Y), np.arctan2(Y, X)
"""Each pixel's place round the middle. Its reach is 1 on the rim."""
DISC = (np.clip((1 - REACH) * RADIUS + 0.5, 0, 1) * 255).astype(np.uint8)
DIE_PIPS = (
    [(0, 0)],
    [(-1, -1), (1, 1)],
    [(-1, -1), (0, 0), (1, 1)],
    [(-1, -1), (1, 1), (-1, 1), (1, -1)],
    [(-1, -1), (1, 1), (-1, 1), (1, -1), (0, 0)],
    [(x, y) for x in (-1, 1) for y in (-1, 0, 1)],
)
# Hue in degrees, saturation and value. People call cream white, and teal green.
_WHITE, _CREAM = ((20, 70), (0, 0.14), (0.78, 1)), ((35, 56), (0.12, 0.27), (0.82, 1))
_GREEN, _TEAL = ((105, 165), (0.45, 1), (0.27, 0.8)), ((163, 185), (0.5, 1), (0.3, 0.75))
Span = tuple[float, float]
SHADES: dict[str, list[tuple[Span, Span, Span]]] = {
    "white": [_WHITE, _WHITE, _WHITE, _CREAM],
    "red": [((-17, 7), (0.6, 0.97), (0.45, 1))],
    "green": [_GREEN, _GREEN, _TEAL],
    "blue": [((200, 235), (0.5, 1), (0.36, 0.95))],
    "black": [((170, 290), (0, 0.38), (0.04, 0.24))],
    "purple": [((256, 305), (0.3, 0.85), (0.33, 0.8))],
    "yellow": [((39, 60), (0.4, 0.95), (0.72, 1))],
    "orange": [((16, 30), (0.68, 1), (0.82, 1))],
}
Cutout = tuple[Image, Image]
"""A picture and its outline."""


def shade(rng: Rng, name: str) -> Array:
    """Returns a colour that people call by this name."""
    hue, saturation, value = (rng.uniform(*span) for span in pick(rng, SHADES[name]))
    return np.array(colorsys.hsv_to_rgb(hue / 360 % 1, saturation, value * 255)[::-1])


def ring(reach: float, half_width: float) -> Array:
    """Returns each pixel's cover, from 0 to 1."""
    return np.asarray(np.clip((half_width - np.abs(REACH - reach)) * RADIUS + 0.5, 0, 1))


def words(rng: Rng, art: Artwork, text: str, width: float, height: float) -> Image:
    """Returns the mask of a text in any typeface, squeezed if it is wider than `width`."""
    mask = trim(pick(rng, pick(rng, art.families)).line(text)[0])
    return fit(mask, min(width, mask.shape[1] * height / mask.shape[0]), height)


def suit_sign(rng: Rng, art: Artwork, side: float) -> Image:
    return fit(pick(rng, art.pips)[pick(rng, "CDHS")], side, side)
