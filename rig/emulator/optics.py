"""Turns a screen into what a webcam in front of it would send."""

import cv2
import numpy as np

from rig.pixels import Array, Image, row_bands

FRAME = (1280, 800)
JPEG_QUALITY = 80
_NOISE_BIAS = 32
"""Keeps the noise unsigned, which OpenCV adds far faster."""
_ROOM, _BEZEL, _SKIN = (34, 30, 36), (14, 13, 13), (70, 88, 122)


class Optics:
    """Perspective, blur, moiré, vignetting, glare, exposure drift, noise and JPEG, all from a seed.

    `cover`, `glare` and `nudge` stage the mishaps of a real bench.
    """

    def __init__(self, screen_size: tuple[int, int], seed: int, frame: tuple[int, int] = FRAME) -> None:
        self._size = frame
        rng = self._rng = np.random.default_rng([seed % 2**32, 7])
        self._screen = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * np.array(screen_size, float)
        scale = min(np.array(frame) / screen_size) * rng.uniform(0.82, 0.88)
        self.corners = (self._screen - self._screen[2] / 2) * scale + np.array(frame) / 2 + rng.uniform(-28, 28, (4, 2))
        self._blur = rng.uniform(0.6, 1.0)
        self._drift = rng.uniform(0, 2 * np.pi)
        y, x = np.indices(frame[::-1], np.float32) / frame[0]
        bands = np.sin(rng.uniform(150, 330) * (x * rng.uniform(0.4, 1) + y + 0.25 * x * y))
        gain = (1 - 0.5 * ((x - 0.5) ** 2 + (y - 0.3) ** 2)) * (0.965 + 0.035 * bands)
        self._gain = np.rint(gain[..., None] * rng.uniform(0.93, 1, 3) * 255).astype(np.uint8)
        spot = (x - rng.uniform(0.15, 0.85)) ** 2 + 2 * (y - rng.uniform(0.1, 0.5)) ** 2
        veil = rng.uniform(18, 40) * np.exp(-spot / 0.015) + 5
        self._veil = cv2.merge([veil.astype(np.uint8)] * 3)
        self._noise = (rng.normal(0, 3, (frame[1] + 64, frame[0], 3)).astype(np.int8) + _NOISE_BIAS).astype(np.uint8)
        self._patches: list[tuple[Array, float, tuple[int, int, int]]] = []
        self._focused: tuple[Image, Image] | None = None

    def cover(self, at: tuple[float, float], radius: float) -> None:
        """A hand in front of this point of the screen."""
        self._patches = [(np.array(at), radius, _SKIN)]
        self._focused = None

    def glare(self, at: tuple[float, float], radius: float) -> None:
        self._patches = [(np.array(at), radius, (255, 255, 255))]
        self._focused = None

    def clear(self) -> None:
        self._patches = []
        self._focused = None

    def nudge(self, x: float, y: float) -> None:
        self.corners = self.corners + np.array([x, y])
        self._focused = None

    def _draw(self, screen: Image, scene: Image, part: Array) -> None:
        """Redraws the frame inside the box around these points of it."""
        (x0, y0), (x1, y1) = np.clip([part.min(axis=0) - 8, part.max(axis=0) + 9], 0, self._size).astype(int)
        if x0 == x1 or y0 == y1:
            return
        # The blur needs what lies just outside.
        origin = np.array([x0 - 2, y0 - 2])
        size = (x1 - x0 + 4, y1 - y0 + 4)
        sharp = cv2.rectangle(np.empty((*size[::-1], 3), np.uint8), (0, 0), size, _ROOM, -1)
        bezel = (self.corners - self.corners.mean(axis=0)) * 1.07 + self.corners.mean(axis=0)
        cv2.fillConvexPoly(sharp, bezel.astype(np.int32) - origin, _BEZEL)
        shift = np.array([[1, 0, -origin[0]], [0, 1, -origin[1]], [0, 0, 1]])
        cv2.warpPerspective(screen, shift @ self._matrix(), size, sharp, borderMode=cv2.BORDER_TRANSPARENT)
        box = np.s_[y0:y1, x0:x1]
        blurred = cv2.GaussianBlur(sharp, (5, 5), self._blur)[2:-2, 2:-2]
        scene[box] = cv2.add(cv2.multiply(blurred, self._gain[box], scale=1 / 255), self._veil[box])

    def _matrix(self) -> Array:
        return cv2.getPerspectiveTransform(self._screen.astype(np.float32), self.corners.astype(np.float32))

    def focus(self, screen: Image) -> Image:
        scene: Image = np.empty((*self._size[::-1], 3), np.uint8)
        self._draw(screen, scene, np.array([(0, 0), self._size]))
        for at, radius, colour in self._patches:
            centre = cv2.perspectiveTransform(at.reshape(1, 1, 2).astype(float), self._matrix()).ravel()
            y, x = np.indices(self._size[::-1], np.float32)
            alpha = np.clip((1.25 - np.hypot(x - centre[0], y - centre[1]) / radius) * 4, 0, 1).astype(np.float32)
            scene = cv2.blendLinear(np.full_like(scene, colour), scene, alpha, 1 - alpha)
        return scene

    def _refocus(self, screen: Image) -> Image:
        """Most of a screen is as it was in the last frame."""
        if self._focused is None or (self._patches and self._focused[0] is not screen):
            return self.focus(screen)
        before, scene = self._focused
        if before is not screen:
            changed = cv2.absdiff(before, screen).reshape(len(screen), -1)
            for band in row_bands(changed.max(axis=1), 16):
                top, bottom = band[0], band[-1] + 1
                left, right = np.flatnonzero(changed[top:bottom].max(axis=0))[[0, -1]] // 3
                box = np.array([[(left, top), (right, top), (right, bottom), (left, bottom)]], float)
                self._draw(screen, scene, cv2.perspectiveTransform(box, self._matrix())[0])
        return scene

    def jpeg(self, screen: Image, t: float) -> bytes:
        self._focused = screen, self._refocus(screen)
        row = int(self._rng.integers(64))
        exposure = 1 + 0.08 * np.sin(t / 7 + self._drift)
        noise = self._noise[row : row + self._size[1]]
        frame = cv2.addWeighted(self._focused[1], exposure, noise, 1, -_NOISE_BIAS)
        return cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()
