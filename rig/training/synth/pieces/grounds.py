"""What pieces lie on: felt, wood, rugs and clutter, and the dealer's rack beside them."""

import cv2
import numpy as np

from rig.pixels import Image
from rig.training.synth import backdrop
from rig.training.synth.artwork import Artwork
from rig.training.synth.clutter import clutter
from rig.training.synth.discs import SHADES, Cutout, shade
from rig.training.synth.paint import Rng, chance, clouds, colour, flat, log_uniform, mix, pick, rounded, weighted

_FELTS = {"green": 8, "blue": 4, "red": 2, "black": 2, "white": 4, "purple": 2, "yellow": 1, "orange": 1}
RACK_ROW = 40
"""In a rack's own pixels: a chip's diameter."""


def _turned(rng: Rng, image: Image) -> Image:
    size = len(image)
    turn = cv2.getRotationMatrix2D((size / 2, size / 2), rng.uniform(0, 180), 1)
    return cv2.warpAffine(image, turn, (size, size), borderMode=cv2.BORDER_REFLECT)


def _wood(rng: Rng, size: int) -> Image:
    blue = rng.uniform(0.35, 0.95)
    light = np.array([blue, blue + (1 - blue) * rng.uniform(0.4, 0.7), 1]) * rng.uniform(70, 250)
    wander = clouds(rng, size, size, 4, 3) * rng.uniform(0, 5)
    rings = np.linspace(0, rng.uniform(10, 90), size, dtype=np.float32) + wander
    grain = np.sin(rings) * rng.uniform(0, 0.2) + clouds(rng, size, size, size // 2, 6) * rng.uniform(0.02, 0.18)
    wood = mix(flat(size, size, light), flat(size, size, light * [0.4, 0.48, 0.58]), grain + 0.2)
    if chance(rng, 0.25):
        centre, axes = rng.integers(0, size, 2).tolist(), rng.integers(3, size // 8, 2).tolist()
        knot = cv2.ellipse(np.zeros((size, size), np.float32), centre, axes, 0, 0, 360, 0.7, -1)
        wood = mix(wood, flat(size, size, light * 0.35), cv2.blur(knot, (5, 5)))
    return _turned(rng, wood)


def _weave(rng: Rng, size: int, radius: float) -> Image:
    """A rug or a tablecloth. Ragged stripes look much like a row of chips."""
    knots = int(size / log_uniform(rng, 2, 8))
    across = np.arange(size, dtype=np.float32) + clouds(rng, size, size, knots, knots) * rng.uniform(0, 0.2) * radius
    undyed = np.array([0.7, 0.85, 1])
    inks = [pick(rng, [colour(rng, 0, 60), rng.uniform(120, 230) * undyed, colour(rng)]) for _ in range(3)]
    stripes = [inks[n % 2 * pick(rng, [1, 1, 2])] for n in range(size)]
    bands = np.repeat(stripes, (rng.uniform(0.3, 2.2, size) * radius).astype(int) + 1, axis=0)
    cloth: Image = np.take(bands.astype(np.uint8), np.abs(across).astype(int), axis=0)
    if chance(rng, 0.25):
        cloth = cv2.addWeighted(cloth, 0.5, cloth.transpose(1, 0, 2), 0.5, 0)
    pile = clouds(rng, size, size, size // 3, size // 3) * rng.uniform(0, 0.2) + 0.1
    return _turned(rng, mix(cloth, np.zeros_like(cloth), pile))


def _felt(rng: Rng, art: Artwork, size: int, radius: float) -> Image:
    cloth = shade(rng, weighted(rng, _FELTS))
    darkest = 0.55
    if cloth.min() >= 150:
        darkest = 0.75
    cloth *= rng.uniform(darkest, 1.1)
    nap = clouds(rng, size, size, size // 2, size // 2) * rng.uniform(0, 0.14) + clouds(rng, size, size, 4, 4) * 0.08
    felt = mix(flat(size, size, cloth), flat(size, size, cloth * 0.5), nap + pick(rng, [0.2, 0.2, 0]))
    for _ in range(pick(rng, [0, 0, 1, 2, 3])):
        ink, weight = pick(rng, [colour(rng, 190), shade(rng, "yellow")]).tolist(), int(rng.integers(1, 4))
        start, end = rng.integers(-size // 3, size * 4 // 3, (2, 2)).tolist()
        marking = pick(rng, ["circle", "box", "words"])
        if marking == "circle":
            cv2.circle(felt, start, int(radius * rng.uniform(0.8, 4)), ink, weight, cv2.LINE_AA)
        elif marking == "box":
            cv2.rectangle(felt, start, end, ink, weight, cv2.LINE_AA)
        else:
            backdrop.print_text(rng, art, felt, radius * 0.7, upright=False)
    return felt


def ground(rng: Rng, art: Artwork, size: int, radius: float) -> Image:
    """Takes a scene's side and a chip's radius, in pixels."""
    kind = weighted(rng, {"wood": 26, "clutter": 18, "weave": 8, "felt": 48})
    if kind == "wood":
        return _wood(rng, size)
    if kind == "clutter":
        return clutter(rng, art, size, radius * 0.7)[0]
    if kind == "weave":
        return _weave(rng, size, radius)
    return _felt(rng, art, size, radius)


def _chips_on_edge(rng: Rng, count: int) -> Image:
    """Returns a row of one colour, as the rack holds it: each chip shows its rim, with the spots at any turn."""
    body, spot = shade(rng, pick(rng, list(SHADES))), pick(rng, [shade(rng, "white")] * 3 + [colour(rng)])
    round_the_rim = np.arcsin(np.linspace(-0.98, 0.98, RACK_ROW))
    turns = rng.uniform(0, pick(rng, [0.6, 7, 7]), (count, 1))
    spotted = np.cos(round_the_rim * pick(rng, [4, 6, 6, 8]) + turns) > rng.uniform(0.2, 0.7)
    rims = np.where(spotted[..., None], spot, body) * (np.cos(round_the_rim) ** rng.uniform(0.2, 0.8))[:, None]
    row = np.repeat(rims, 4, axis=0)
    row[::4] *= rng.uniform(0.5, 0.9)
    return row.astype(np.uint8)


def rack(rng: Rng) -> Cutout:
    """The dealer's tray. Its chips stand on edge, and are not in play."""
    rows, wall, longest = int(rng.integers(2, 7)), int(rng.integers(2, 9)), int(rng.integers(20, 50))
    width, height = rows * (RACK_ROW + wall) + wall, 4 * longest + 2 * wall
    tray = flat(width, height, pick(rng, [colour(rng, 0, 40), rng.uniform(90, 200) + colour(rng, 0, 20)]))
    for left in range(wall, width - wall, RACK_ROW + wall):
        top = wall
        while chance(rng, 0.85) and height - wall - top >= 16:
            row = _chips_on_edge(rng, int(rng.integers(4, (height - wall - top) // 4 + 1)))
            tray[top : top + len(row), left : left + RACK_ROW] = row
            top += len(row) + pick(rng, [0, 2, 6])
    return tray, rounded(width, height, wall)
