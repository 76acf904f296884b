"""A frame and the place of the screen in it. Most frames are never read, so only what is asked for is straightened."""

from functools import cached_property

import cv2
import numpy as np

from rig.pixels import Array, Image
from rig.schema.regions import Box
from rig.vision import geometry
from rig.vision.lamps import crop
from rig.vision.motion import halved

_WARP_SHRINK = 0.6
"""A warp takes single samples, so a frame that must shrink to less than this is halved first."""


class ScreenImage:
    def __init__(self, frame: Image, corners: Array, size: tuple[int, int]) -> None:
        self._frame, self._corners, self._size = frame, corners, size
        self._straight = geometry.fills(frame, corners, size)
        self._to_screen = geometry.homography(corners, size)
        self._zoom = size[0] / float(np.hypot(*(corners[1] - corners[0])))

    def _warped(self, box: Box, shrink: int) -> Image:
        x, y, width, height = box
        source, step = self._frame, 1
        if self._zoom / shrink < _WARP_SHRINK:
            source, step = self._half, 2
        while self._zoom * step / shrink < _WARP_SHRINK:
            source = halved(source)
            step *= 2
        placed = np.array([[1, 0, -x], [0, 1, -y], [0, 0, 1]]) @ self._to_screen
        matrix = np.linalg.inv(_enlarging(shrink)) @ placed @ _enlarging(step)
        return cv2.warpPerspective(source, matrix, (width // shrink, height // shrink), borderMode=cv2.BORDER_REPLICATE)

    @cached_property
    def _half(self) -> Image:
        return halved(self._frame)

    @cached_property
    def screen(self) -> Image:
        return geometry.rectify(self._frame, self._corners, self._size)

    @cached_property
    def _small(self) -> Image:
        if self._straight:
            return self._half
        return self._warped((0, 0, *self._size), 2)

    @cached_property
    def thumbnail(self) -> Image:
        return halved(self._small)

    def rough(self, box: Box) -> Image:
        """Returns a box of the screen at half size, which will do for a plain colour."""
        x, y, width, height = (side // 2 for side in box)
        return crop(self._small, (x, y, width, height))

    def part(self, box: Box) -> Image:
        """Returns a box of the screen at full size."""
        if self._straight:
            return crop(self._frame, box)
        return self._warped(box, 1)


def _enlarging(times: int) -> Array:
    """Returns the map into a picture so many times larger. OpenCV counts pixels by their centres, which move."""
    offset = (times - 1) / 2
    return np.array([[times, 0, offset], [0, times, offset], [0, 0, 1]])
