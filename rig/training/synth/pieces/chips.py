"""Made-up chips with edge spots. A mould is a plan of parts, and each colour of chip paints that plan."""

import numpy as np

from rig.pixels import Array, Image
from rig.training.synth.artwork import Artwork
from rig.training.synth.discs import ANGLE, DIE_PIPS, MIDDLE, RADIUS, REACH, SHADES, SIDE, shade, suit_sign, words
from rig.training.synth.paint import Rng, chance, clouds, colour, fit, pick, stamp, weighted

BODY, SPOT, ACCENT, INLAY, INK, ORNAMENT, MOULD, TINT = range(8)
_SPOT_COUNTS = {3: 1, 4: 2, 6: 7, 8: 4, 12: 1}
_LEGENDS = ("1", "5", "10", "25", "50", "100", "500", "1000", "$1", "$5", "$25", "$100", "$5000", "POKER", "CLUB")
_SPOTS_ON_WHITE = {"blue": 4, "black": 2, "red": 1, "green": 1, "purple": 1, "yellow": 1}
_GOLD = np.array([70, 170, 210])
_LEAST_BODY = 0.6
"""Of the rim. With more spot than body, nobody could tell a blue chip from a white one."""


def _sectors(count: int, phase: float = 0) -> tuple[Array, Array]:
    """Returns each pixel's place across and along the nearest of `count` spokes."""
    pitch = 2 * np.pi / count
    turn = (ANGLE + pitch * (0.5 + phase)) % pitch - pitch / 2
    return REACH * np.sin(turn), REACH * np.cos(turn)


def _engrave(plan: Image, mask: Image, part: int, x: float = MIDDLE, y: float = MIDDLE) -> None:
    layer = np.zeros((SIDE, SIDE, 3), np.uint8)
    stamp(layer, mask, x, y, np.full(3, 255))
    plan[layer[..., 0] > 110] = part


def _edge_spots(rng: Rng, plan: Image, count: int) -> None:
    across, along = _sectors(count)
    half_width, depth = min(np.pi / count * rng.uniform(0.22, 0.52), 0.32), rng.uniform(0.12, 0.32)
    style = weighted(rng, {"wedge": 8, "round": 8, "plain": 39, "striped": 34, "flanked": 11})
    off_axis = np.abs(across) / half_width
    if style == "wedge":
        off_axis = off_axis / np.maximum((along - 1 + depth) / depth * 1.3, 1e-3)
    elif style == "round":
        off_axis = np.hypot(off_axis / 1.1, (1 - along) / depth)
    spot = (off_axis < 1) & (along > 1 - depth)
    plan[spot] = SPOT
    if style == "striped":
        low, high = pick(rng, [(-1, 0.33), (-1, 0.25), (0.22, 0.58)])
        plan[spot & (off_axis > low) & (off_axis < high)] = pick(rng, [BODY, ACCENT])
    elif style == "flanked":
        plan[spot & (off_axis > 0.5)] = ACCENT


def _between_spots(rng: Rng, art: Artwork, plan: Image, count: int) -> None:
    across, along = _sectors(count, 0.5)
    along, size = along - rng.uniform(0.76, 0.84), rng.uniform(0.07, 0.115)
    part = pick(rng, [SPOT, SPOT, SPOT, MOULD, ACCENT])
    style = weighted(rng, {"solid dice": 25, "hollow dice": 17, "suits": 20, "bars": 13, "bare": 25})
    square = np.maximum(np.abs(across), np.abs(along))
    pips = np.zeros(plan.shape, bool)
    for x, y in pick(rng, DIE_PIPS):
        pips |= np.hypot(across - x * size / 2, along - y * size / 2) < size / 4.5
    if style == "solid dice":
        plan[(square < size) & ~pips] = part
    elif style == "hollow dice":
        plan[((square < size) & (square > size * 0.72)) | pips] = part
    elif style == "suits":
        signs, side = list(pick(rng, art.pips).values()), size * 2 * RADIUS
        for n in range(count):
            turn = 2 * np.pi * (n + 0.5) / count
            x, y = np.array([np.cos(turn), np.sin(turn)]) * RADIUS * 0.8 + MIDDLE
            _engrave(plan, fit(signs[n % 4], side, side), part, x, y)
    elif style == "bars":
        plan[(np.abs(across) < size / 2) & (np.abs(along) < size * rng.uniform(0.5, 2.5))] = part


def _inlay(rng: Rng, plan: Image, reach: float) -> None:
    plan[reach - 0.02 > REACH] = pick(rng, [INLAY, INLAY, INLAY, TINT])
    for _ in range(int(rng.integers(0, 5))):
        band = np.abs(REACH - reach * rng.uniform(0.45, 0.95)) < rng.uniform(0.012, 0.09)
        beads = np.cos(ANGLE * int(rng.integers(4, 30))) > rng.uniform(-1.5, 0.5)
        speckle = clouds(rng, SIDE, SIDE, 36, 36) > pick(rng, [-9, 0])
        plan[band & beads & speckle] = pick(rng, [INK, ORNAMENT, BODY, TINT])


def _legend(rng: Rng, art: Artwork, reach: float) -> Image:
    height = reach * RADIUS * rng.uniform(0.5, 1)
    if chance(rng, 0.3):
        return suit_sign(rng, art, height)
    return words(rng, art, pick(rng, _LEGENDS), reach * RADIUS * 1.5, height)


def _centre(rng: Rng, art: Artwork, plan: Image, count: int) -> None:
    reach = rng.uniform(0.48, 0.68)
    if chance(rng, 0.7):
        dashes = np.cos(ANGLE * count * pick(rng, [1, 1, 2, 3]) + pick(rng, [0, np.pi])) > rng.uniform(-1.2, 0.3)
        plan[(np.abs(REACH - reach - 0.03) < rng.uniform(0.012, 0.035)) & dashes] = pick(rng, [SPOT, SPOT, ACCENT])
    plan[np.abs(REACH - reach + 0.04) < 0.012] = MOULD
    if chance(rng, 0.55):
        _inlay(rng, plan, reach)
        if chance(rng, 0.9):
            _engrave(plan, _legend(rng, art, reach), pick(rng, [INK, INK, BODY, ORNAMENT]))
    elif chance(rng, 0.25):
        _engrave(plan, _legend(rng, art, reach), pick(rng, [SPOT, ACCENT, MOULD]))


def _any_plan(rng: Rng, art: Artwork) -> Image:
    rim = (REACH > 0.62) & (REACH < 1)
    while True:
        plan, count = np.full((SIDE, SIDE), BODY, np.uint8), weighted(rng, _SPOT_COUNTS)
        _between_spots(rng, art, plan, count)
        _edge_spots(rng, plan, count)
        _centre(rng, art, plan, count)
        if np.isin(plan[rim], (BODY, MOULD)).mean() >= _LEAST_BODY:
            return plan


class ChipSet:
    """One mould, in any colour."""

    def __init__(self, rng: Rng, art: Artwork) -> None:
        self._rng, self._plan = rng, _any_plan(rng, art)
        self.body = (self._plan == BODY).astype(np.uint8) * 255
        """The mask of what has the chip's own colour."""
        silver = rng.uniform(110, 210) + colour(rng, 0, 25)
        self._inlay = pick(rng, [shade(rng, "white")] * 4 + [silver, silver, colour(rng, 0, 45)])
        self._white_spots = chance(rng, 0.8)

    def face(self, name: str | None) -> Image:
        """Takes a colour's name, or None for any colour at all."""
        rng = self._rng
        body = colour(rng, 50, 240)
        if name:
            body = shade(rng, name)
        spot = contrast = shade(rng, pick(rng, [other for other in SHADES if other not in (name, "white")]))
        if name == "white":
            spot = shade(rng, weighted(rng, _SPOTS_ON_WHITE))
        elif self._white_spots:
            spot = shade(rng, "white")
        ink = colour(rng, 0, 60)
        if self._inlay.mean() < rng.uniform(100, 170):
            ink = colour(rng, 200)
        accent = pick(rng, [contrast, body * 0.5, _GOLD])
        palette = np.array([body, spot, accent, self._inlay, ink, colour(rng), body * 0.78 + 6, body * 0.5 + 115])
        face: Image = np.take(palette.astype(np.uint8), self._plan, axis=0)
        if chance(rng, 0.25):
            foil = np.dstack([clouds(rng, SIDE, SIDE, 9, 9) for _ in range(3)]) * 22
            face = np.clip(face + foil * (self._plan == INLAY)[..., None], 0, 255).astype(np.uint8)
        return face
