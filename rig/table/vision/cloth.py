"""Tells the cloth from what lies on it, and finds the arms that reach over it. It needs no empty table to learn from."""

from collections.abc import Iterable

import cv2
import numpy as np

from rig.pixels import Array, Image
from rig.schema.regions import Box
from rig.table.schema.profile import Surface


class Cloth:
    """The cloth is whatever colour most of the table has."""

    def __init__(self, table: Image, surface: Surface) -> None:
        self.surface = surface
        self._cell = max(1, surface.card[0] // 24) * 2
        small = cv2.resize(table[::2, ::2], None, fx=2 / self._cell, fy=2 / self._cell, interpolation=cv2.INTER_AREA)
        logs = np.log(small.astype(np.float32) + 24)
        logs -= np.median(logs[::3, ::3].reshape(-1, 3), axis=0)
        light = logs.mean(axis=2)
        # A shadow changes the cloth's brightness, and leaves its hue.
        tinted = np.abs(logs - light[..., None]).max(axis=2)
        self._marked = (tinted > 0.12) | (light > 0.45) | (light < -0.75)
        odd = ((tinted > 0.22) | (np.abs(light) > 0.75)).astype(np.uint8)
        solid = cv2.morphologyEx(odd, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
        patches = cv2.connectedComponents(solid)[1]
        rim = np.concatenate([patches[0], patches[-1], patches[:, 0], patches[:, -1]])
        self._intruding = np.isin(patches, rim[rim > 0]).astype(np.uint8)

    def _cells(self, outline: Array) -> Array:
        return np.asarray((outline / self._cell).round().astype(np.int32))

    def bare(self, outline: Array, share: float = 0.55) -> bool:
        """Whether more than this share of a patch is cloth, as the inside of a printed box is."""
        mask = cv2.fillPoly(np.zeros_like(self._intruding), [self._cells(outline)], 1)
        return bool(self._marked[mask > 0].sum() < (1 - share) * mask.sum())

    def covered(self, box: Box, footprints: Iterable[Array], least: float = 0.5) -> bool:
        """Whether something reaches in from beyond the picture's edge, other than the cards and chips read.

        `least` is the area that counts, in squares of a chip's width.
        """
        left = self._intruding.copy()
        for outline in footprints:
            cv2.fillConvexPoly(left, self._cells(outline), 0)
        x, y, width, height = (side // self._cell for side in box)
        cells = left[max(y, 0) : y + height, max(x, 0) : x + width].sum()
        return bool(cells * self._cell**2 > least * self.surface.chip**2)
