"""A table top under one camera and one lamp, which keeps track of what lies on it."""

from dataclasses import dataclass

import cv2
import numpy as np

from rig.pixels import Array, Image
from rig.training.synth.discs import Cutout
from rig.training.synth.paint import Rng, fit, mix, pick

MOST_PIECES = 24
UNLABELLED = -1
_THICKNESS = 0.17
"""A chip's, in radii."""


@dataclass
class Laid:
    """A piece that the networks should find. Its kind, colour and face are numbers of their classes."""

    kind: int
    circle: Array
    colour: int = UNLABELLED
    face: int = UNLABELLED
    visible: float = 1.0


class Tabletop:
    def __init__(self, rng: Rng, image: Image, radius: float) -> None:
        self._rng, self.image, self.radius = rng, image, radius
        self.laid: list[Laid] = []
        self.owner = np.zeros(image.shape[:2], np.uint8)
        """Which piece shows its top at each pixel, counted from 1."""
        self.body = np.zeros(image.shape[:2], bool)
        """Where a chip shows its own colour."""
        tilt, axis = pick(rng, [rng.uniform(0, 0.3), rng.uniform(0.1, 0.55), rng.uniform(0.3, 1)]), rng.uniform(0, 7)
        up = np.array([np.cos(axis), np.sin(axis)])
        self.slant = (np.eye(2) - (1 - np.cos(tilt)) * np.outer(up, up)) / np.sqrt(np.cos(tilt))
        self.rise = up * np.sin(tilt) * _THICKNESS * radius
        """How far one chip's thickness shifts what lies on it."""
        self._cast, self._shadow = rng.normal(0, 0.07, 2) * radius, rng.uniform(0.05, 0.6)
        self._sheen = rng.uniform(0, 1) ** 2.5 * 0.3

    def lay(
        self, cutout: Cutout, at: Array, width: float, height: float, number: int = 0, body: Image | None = None
    ) -> None:
        """Lays something flat-topped at any turn, `height` chips thick, with its top's centre `at`."""
        (picture, outline), rng = cutout, self._rng
        if outline.shape[1] > 1.6 * width:
            size = 1.3 * width, 1.3 * width * outline.shape[0] / outline.shape[1]
            picture, outline = fit(picture, *size), fit(outline, *size)
        angle = rng.uniform(0, 2 * np.pi)
        turn = self.slant @ [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]
        drop, cast = -self.rise * height, self._cast * min(height, 4)
        reach = np.hypot(*outline.shape) / outline.shape[1] * width * 0.6 + np.abs(drop).max() + np.abs(cast).max() + 3
        (x0, y0), (x1, y1) = np.clip([at - reach, at + reach], 0, len(self.owner)).astype(int)
        if min(x1 - x0, y1 - y0) < 2:
            return
        window = np.s_[y0:y1, x0:x1]

        def warped(source: Image, shift: Array | float = 0, border: int = cv2.BORDER_CONSTANT) -> Image:
            linear = turn * width / source.shape[1]
            origin = at + shift - (x0, y0) - linear @ (np.array(source.shape[1::-1]) - 1) / 2
            return cv2.warpAffine(source, np.column_stack([linear, origin]), (x1 - x0, y1 - y0), borderMode=border)

        def paint(source: Image, shift: Array | float, owner: int) -> Array:
            alpha = warped(outline, shift) / np.float32(255)
            self.image[window] = mix(self.image[window], warped(source, shift, cv2.BORDER_REPLICATE), alpha)
            self.owner[window][alpha > 0.5] = owner
            return np.asarray(alpha > 0.5)

        if height:
            soft = int(self.radius * 0.06 * (1 + min(height, 4))) * 2 + 3
            shadow = cv2.blur(warped(outline, drop + cast), (soft, soft)) * np.float32(self._shadow / 255)
            self.image[window] = mix(self.image[window], np.zeros_like(self.image[window]), shadow)
        side = cv2.convertScaleAbs(picture, alpha=rng.uniform(0.55, 0.9))
        for depth in np.linspace(1, 0, min(4, int(np.hypot(*drop) / 1.5 + 0.7)), endpoint=False):
            paint(side, drop * depth, 0)
        glare = self._sheen * rng.uniform(0.4, 1.2)
        top = paint(cv2.convertScaleAbs(picture, alpha=rng.uniform(0.9, 1.05) - glare, beta=glare * 235), 0, number)
        if body is not None:
            self.body[window][top] = warped(body)[top] > 200

    def put(self, piece: Laid, cutout: Cutout, width: float, height: float, body: Image | None = None) -> None:
        """As `lay`, for a piece."""
        self.laid.append(piece)
        self.lay(cutout, piece.circle[:2], width, height, len(self.laid), body)

    def has_room(self, at: Array, gap: float) -> bool:
        """Whether no piece's centre is within `gap` of its radii."""
        clear = all(np.hypot(*(at - piece.circle[:2])) > gap * piece.circle[2] for piece in self.laid)
        return clear and len(self.laid) < MOST_PIECES

    def measure_cover(self) -> None:
        """Sets how much of each piece is visible, once everything has been laid."""
        areas = np.bincount(self.owner.ravel(), minlength=len(self.laid) + 1)
        for piece, area in zip(self.laid, areas[1:], strict=True):
            piece.visible = area / (np.pi * piece.circle[2] ** 2)
