"""Where cards lie, and how the camera sees them. A pose is a 3 by 3 matrix from a card's pixels to the scene's."""

import cv2
import numpy as np

from rig.pixels import Array
from rig.training.synth.cards.design import Design
from rig.training.synth.paint import Rng, pick, weighted

_ON_PAPER = {"single": 0.25, "fan": 0.4, "row": 0.35}
_ON_SCREEN = {"single": 0.2, "fan": 0.1, "row": 0.7}


def pose(pivot: Array, angle: float, to: Array) -> Array:
    """Returns the turn about `pivot` that also moves it `to` there."""
    cos, sin = np.cos(angle), np.sin(angle)
    turn = np.array([[cos, -sin], [sin, cos]])
    return np.vstack([np.column_stack([turn, to - turn @ pivot]), [0, 0, 1]])


def project(matrix: Array, points: Array) -> Array:
    return cv2.perspectiveTransform(points.reshape(-1, 1, 2).astype(float), matrix).reshape(-1, 2)


def _pitch(rng: Rng, design: Design, hard: bool) -> float:
    """Returns the step between overlapping cards. A tight one cuts into the index."""
    tightest = 0.95
    if hard:
        tightest = 0.8
    if design.least_pitch > design.width / 2:
        return design.width * rng.uniform(0.3, 1.1)
    return design.least_pitch * rng.uniform(tightest, 2)


def _fan(rng: Rng, design: Design, pitch: float, count: int) -> list[Array]:
    pivot = np.array([design.width * rng.uniform(0, 0.5), design.height * rng.uniform(0.8, 1.5)])
    step = min(pitch / max(pivot[1] - design.span * 1.5, 1), 0.5)
    return [pose(pivot, step * (place - count // 2 + rng.normal(0, 0.1)), pivot) for place in range(count)]


def _row(rng: Rng, design: Design, pitch: float, count: int) -> list[Array]:
    """A cascade in any direction, or cards side by side."""
    apart = (design.width * rng.uniform(1.0, 1.2), 0)
    shifts = [
        (pitch, 0),
        (pitch * 1.3, 0),
        (pitch, design.span * rng.uniform(-2, 2)),
        (rng.normal(0, 2), design.span * rng.uniform(2, 3.2)),
        apart,
    ]
    wobble = 1
    if design.on_screen:
        wobble = 0
        shifts += [apart, apart]
    shift, poses = np.array(pick(rng, shifts)), []
    for place in range(count):
        to = design.index_at + shift * (place - count // 2 + rng.normal(0, 0.08) * wobble)
        poses.append(pose(design.index_at, rng.normal(0, 0.05) * wobble, to))
    return poses


def hand(rng: Rng, design: Design, size: int, hard: bool) -> list[Array]:
    """Returns poses for a single card, a row or a fan, with indices near a view of this size."""
    angle, kinds = rng.uniform(0, 2 * np.pi), _ON_PAPER
    if design.on_screen:
        angle, kinds = pick(rng, [0.0] * 7 + [rng.normal(0, 0.15)] * 2 + [np.pi / 2]), _ON_SCREEN
    whole = pose(design.index_at, angle, rng.uniform(0.1, 0.9, 2) * size)
    kind, count = weighted(rng, kinds), int(rng.integers(2, 8))
    if kind == "fan":
        return [whole @ card for card in _fan(rng, design, _pitch(rng, design, hard), count)]
    if kind == "row":
        return [whole @ card for card in _row(rng, design, _pitch(rng, design, hard), count)]
    return [whole]


def view(rng: Rng, size: int, on_screen: bool) -> Array:
    """Returns the camera's slant, as a homography about the middle of the scene."""
    middle, axis = np.full(2, size / 2), rng.uniform(0, np.pi)
    if on_screen:
        squash = pick(rng, [1.0, rng.uniform(0.75, 1)])
    else:
        squash = pick(rng, [rng.uniform(0.85, 1), rng.uniform(0.85, 1), rng.uniform(0.42, 0.9)])
    slant = np.diag([squash**-0.4, squash**0.6, 1])
    slant[2, 1] = rng.uniform(-1, 1) * (1 - squash) * 0.2 / size
    return np.asarray(pose(np.zeros(2), axis, middle) @ slant @ pose(middle, -axis, np.zeros(2)))
