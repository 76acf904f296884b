"""Rank glyphs and pips drawn from random parameters.

Card makers cut their own narrow, square-shouldered lettering, which no text font resembles.
"""

import cv2
import numpy as np

from rig.pixels import Array, Image
from rig.training.synth.paint import Rng, pick, trim

Stroke = Array | list[tuple[float, float]]


def _arc(box: tuple[float, ...], start: float, end: float, squareness: float) -> Array:
    """Part of the superellipse in a box; degrees run clockwise from three o'clock."""
    left, top, right, bottom = box
    angle = np.radians(np.linspace(start, end, 40))
    unit = np.column_stack([np.cos(angle), np.sin(angle)])
    unit = np.sign(unit) * np.abs(unit) ** (2 / squareness)
    return np.asarray((unit + 1) / 2 * [right - left, bottom - top] + [left, top])


def _skeletons(rng: Rng) -> dict[str, list[Stroke]]:
    square, waist, cap = rng.uniform(2, 3.6), rng.uniform(0.38, 0.48), rng.uniform(0.4, 0.62)
    foot = pick(rng, [0.0, rng.uniform(0.12, 0.24), rng.uniform(0.12, 0.24)])

    def arc(top: float, bottom: float, start: float, end: float) -> Array:
        return _arc((0, top, 1, bottom), start, end, square)

    def serifs(*points: tuple[float, float]) -> list[Stroke]:
        return [[(x - foot, y), (x + foot, y)] for x, y in points]

    ring = np.vstack([arc(0, cap, 180, 360), arc(1 - cap, 1, 0, 180), [(0, cap / 2)]])
    hook = np.vstack([[(0, 0.72)], arc(0, cap, 180, rng.uniform(290, 345))])
    curve = _arc((0, 0, rng.uniform(1.3, 1.8), 1.4), 180, 270, 2)
    six = [arc(waist - 0.03, 1, 0, 360), pick(rng, [hook, hook, curve])]
    three: list[Stroke] = pick(
        rng,
        [
            [[(0.03, foot / 2), (0.03, 0), (0.95, 0), (0.4, waist)], arc(waist, 1, -100, 160)],
            [arc(0, waist + 0.04, 200, 455), arc(waist + 0.04, 1, -95, 160)],
        ],
    )
    tail: Stroke = pick(
        rng,
        [
            [(0.5, 0.72), (1.15, 1.06)],
            [(0.55, 0.85), (0.8, 1.1), (1.15, 1.12)],
            [(-0.2, 0.68), (0.3, 0.66), (0.6, 0.78), (0.85, 0.98), (1.2, 0.98)],
            [(0.05, 0.78), (0.4, 0.7), (0.75, 0.85), (1.15, 1.02)],
        ],
    )
    gap = rng.uniform(0.38, 0.55)
    flag: list[Stroke] = pick(rng, [[], [], [[(0, 0), (-0.2, 0.12)]], serifs((0, 0), (0, 1))])
    bar, stem = rng.uniform(0.64, 0.76), rng.uniform(0.7, 0.85)
    return {
        "A": [[(0, 1), (0.5, 0), (1, 1)], [(0.17, bar), (0.83, bar)], *serifs((0, 1), (1, 1))],
        "2": [np.vstack([arc(0, cap, 175, 385), [(0.1, 0.82), (0, 1), (1, 1), (1, 1 - foot / 2)]])],
        "3": three,
        "4": [[(stem, 1), (stem, 0), (-0.05, bar), (1.1, bar)], *serifs((stem, 1))],
        "5": [np.vstack([[(0.92, 0), (0.08, 0)], arc(waist - 0.06, 1, -145, 160)])],
        "6": list(six),
        "7": [[(0, foot), (0, 0), (1, 0), (0.6, 0.45), (rng.uniform(0.25, 0.45), 1)]],
        "8": [_arc((0.06, 0, 0.94, waist + 0.03), 0, 360, square), arc(waist + 0.03, 1, 0, 360)],
        "9": [1 - stroke for stroke in six],
        "T": [[(0, 0), (0, 1)], ring * [rng.uniform(0.65, 0.9), 1] + [gap, 0], *flag],
        "J": [np.vstack([[(0.85, 0)], arc(1 - cap, 1, 0, 185) * [0.85, 1]]), *serifs((0.85, 0))],
        "Q": [ring, tail],
        "K": [
            [(0.05, 0), (0.05, 1)],
            [(0.95, 0), (0.05, 0.62)],
            [(0.4, 0.4), (1, 1)],
            *serifs((0.05, 0), (0.05, 1), (0.9, 0), (0.95, 1)),
        ],
    }


def lettering(rng: Rng) -> dict[str, Image]:
    """One random monoline alphabet of the thirteen ranks."""
    width, weight = rng.uniform(30, 46), int(rng.integers(6, 13))
    nib = cv2.getStructuringElement(
        pick(rng, [cv2.MORPH_RECT, cv2.MORPH_ELLIPSE]), (weight, weight - int(rng.integers(3)))
    )
    glyphs = {}
    for rank, strokes in _skeletons(rng).items():
        mask = np.zeros((110, 110), np.uint8)
        lines = [(np.array(stroke) * [width, 68] + 20).astype(np.int32) for stroke in strokes]
        cv2.polylines(mask, lines, False, 255)
        glyphs[rank] = trim(cv2.dilate(mask, nib))
    return glyphs


def queen(rng: Rng) -> Image:
    """The letter that makers vary most: its tail may be a stub, a bar, a swash, or inside the ring."""
    tails = [
        [(0.5, 0.8), (0.55, 1.15)],
        [(0.3, 0.95), (0.7, 1.02), (1.1, 1.02)],
        [(0.45, 0.68), (0.95, 1.0)],
        [(0.6, 0.75), (0.9, 1.1)],
        [(-0.15, 0.72), (0.35, 0.7), (0.7, 0.85), (1.15, 0.88)],
        [(0.1, 1.1), (0.45, 1.0), (0.8, 1.14), (1.05, 1.08)],
        [(0.25, 0.85), (0.4, 0.68), (0.6, 0.8), (0.7, 1.08), (0.95, 1.1)],
        [(-0.3, 0.74), (0.3, 0.68), (0.6, 0.8), (0.8, 0.99), (1.3, 1.0)],
        [(-0.25, 0.8), (0.4, 0.76), (0.75, 0.9), (1.1, 1.02), (1.3, 0.92)],
        [(-0.2, 0.66), (0.5, 0.7), (0.8, 0.92), (1.25, 0.94)],
    ]
    ring, weight = _arc((0, 0, 1, 1), 0, 360, rng.uniform(2, 4.5)), int(rng.integers(6, 13))
    tail = np.array(pick(rng, tails))
    mask, scale = np.zeros((120, 110), np.uint8), [rng.uniform(32, 52), 68]
    lines = [(stroke * scale + 20).astype(np.int32) for stroke in (ring, tail + rng.normal(0, 0.03, tail.shape))]
    cv2.polylines(mask, lines, False, 255)
    return trim(cv2.dilate(mask, np.ones((weight - int(rng.integers(5)), weight), np.uint8)))


def jack(rng: Rng) -> Image:
    """Its head may be bare, or have a bar to one side or both. Its hook may be a bowl or a mere flick."""
    reach, depth = rng.uniform(0.35, 1), rng.uniform(0.25, 0.6)
    hook = _arc((1 - reach, 1 - depth, 1, 1), 0, pick(rng, [100, 150, 185]), rng.uniform(2, 4))
    heads: list[Stroke] = [[(1, 0)], [(rng.uniform(0, 0.5), 0), (1, 0)], [(0.6, 0), (1.35, 0)]]
    mask, scale = np.zeros((110, 110), np.uint8), [rng.uniform(28, 46), 68]
    lines = [(np.array(stroke) * scale + 20).astype(np.int32) for stroke in ([(1, 0), *hook], pick(rng, heads))]
    cv2.polylines(mask, lines, False, 255)
    weight = int(rng.integers(6, 15))
    return trim(cv2.dilate(mask, np.ones((weight, weight), np.uint8)))


def foreign_letter(rng: Rng) -> Image:
    """One letter that is no English rank, cut as narrow as card makers cut them."""
    square, waist, foot = rng.uniform(2, 4.5), rng.uniform(0.4, 0.5), pick(rng, [0.0, rng.uniform(0.1, 0.25)])
    shoulder, lean = rng.uniform(0.15, 0.3), rng.uniform(0, 0.25)

    def bowl(top: float, bottom: float, right: float) -> Array:
        return np.vstack([[(-foot, top)], _arc((0, top, right, bottom), -90, 90, square), [(-foot, bottom)]])

    stem = [(0.0, 0.0), (0.0, 1.0)]
    upper_bowl = np.maximum(bowl(0, waist, rng.uniform(0.85, 1)), [[-foot, 0]] + [[0, 0]] * 41)
    letter_b: list[Stroke] = [stem, upper_bowl, np.maximum(bowl(waist, 1, 1), [[0, 0]] * 41 + [[-foot, 0]])]
    cyrillic_de: list[Stroke] = [
        [(0.12, 0.88), (0.12 + lean, 0.6), (0.12 + lean + shoulder / 3, 0), (0.85, 0), (0.85, 0.88)],
        [(-0.05, 1.05), (-0.05, 0.88), (1.05, 0.88), (1.05, 1.05)],
    ]
    letters: list[list[Stroke]] = [
        *[letter_b, cyrillic_de] * 3,
        [stem, bowl(0, 1, 1)],
        [stem, upper_bowl, [(0.45, waist), (1, 1)]],
        [[(0, 0), (0.5, 1), (1, 0)]],
        [[(0, foot), (0, 0), (1, 0), (1, foot)], [(0.5, 0), (0.5, 1)]],
    ]
    mask, scale = np.zeros((120, 110), np.uint8), [rng.uniform(30, 46), 68]
    lines = [(np.array(stroke) * scale + 20).astype(np.int32) for stroke in pick(rng, letters)]
    cv2.polylines(mask, lines, False, 255)
    weight = int(rng.integers(6, 13))
    return trim(cv2.dilate(mask, np.ones((weight - int(rng.integers(5)), weight), np.uint8)))


def _fill(*polygons: Array) -> Image:
    mask = np.zeros((140, 140), np.uint8)
    for polygon in polygons:
        cv2.fillPoly(mask, [(polygon * 100 + [70, 20]).astype(np.int32)], 255, cv2.LINE_AA)
    return trim(mask)


def _mirrored(half: Array) -> Array:
    return np.vstack([half, half[::-1] * [-1, 1]])


def pips(rng: Rng) -> dict[str, Image]:
    """One random set of the four suit signs."""
    t = np.linspace(0, 1, 30)
    lobe, bulge = rng.uniform(0.22, 0.32), rng.uniform(-0.04, 0.07)
    flank = np.column_stack([0.5 * np.cos(t * np.pi / 2) ** 2 * 0.5 + 0.25 * (1 - t), lobe + (1 - lobe) * t])
    flank[:, 0] += (bulge + 0.04) * np.sin(np.pi * t**0.6)
    heart = _mirrored(np.vstack([_arc((0, 0, 0.5, 2 * lobe), 180, 360, 2), flank]))
    stalk = _mirrored(np.column_stack([0.02 + rng.uniform(0.08, 0.22) * t ** rng.uniform(1, 4), 0.5 + t / 2]))
    side = np.column_stack([0.5 * t, 0.5 * t ** rng.uniform(0.68, 1.02)])
    radius, low = rng.uniform(0.2, 0.26), rng.uniform(0.54, 0.62)
    centres = [(0, radius), (radius - 0.5, low), (0.5 - radius, low)]
    leaves = [_arc((x - radius, y - radius, x + radius, y + radius), 0, 360, 2) for x, y in centres]
    return {
        "C": _fill(*leaves, np.array(centres), stalk),
        "D": _fill(_mirrored(np.vstack([side, side[::-1] * [1, -1] + [0, 1]]))),
        "H": _fill(heart),
        "S": _fill((heart * [1, -1] + [0, 1]) * [1, rng.uniform(0.76, 0.88)], stalk),
    }
