"""Text and shapes as masks. The typefaces come inside Pillow and OpenCV, so none need installing."""

from collections.abc import Callable
from functools import lru_cache, partial

import cv2
import numpy as np
from PIL import Image as Picture
from PIL import ImageDraw, ImageFont

from rig.pixels import Image

Colour = tuple[int, int, int]
"""Blue, green, red."""
Box = tuple[int, int, int, int]
_BARS = ["012345", "12", "01346", "01236", "1256", "02356", "023456", "012", "0123456", "012356"]
"""The lit bars of each digit. Bars 0 to 5 go clockwise from the top."""
_MIDDLE_BAR = 6


def _grotesque(text: str) -> Image:
    canvas = Picture.new("L", (70 * len(text) + 20, 110))
    ImageDraw.Draw(canvas).text((10, 80), text, 255, ImageFont.load_default(84), anchor="ls", stroke_width=1)
    return np.array(canvas)


def _opencv(face: str, weight: int, text: str) -> Image:
    canvas = np.zeros((110, 80 * len(text) + 20), np.uint8)
    return cv2.putText(canvas, text, (10, 80), (255,), cv2.FontFace(face), 85, weight)[1]


def _pixels(text: str) -> Image:
    coarse = cv2.resize(_opencv("sans", 500, text), None, fx=0.2, fy=0.2, interpolation=cv2.INTER_AREA)
    return np.kron((coarse > 127).astype(np.uint8), np.full((5, 5), 255, np.uint8))


def _segments(text: str) -> Image:
    canvas = np.zeros((110, 52 * len(text) + 20), np.uint8)
    joints = np.array([(0, 22), (30, 22), (30, 50), (30, 78), (0, 78), (0, 50)])
    for place, digit in enumerate(text):
        for bar in map(int, _BARS[int(digit)]):
            ends = [bar, (bar + 1) % len(joints)]
            if bar == _MIDDLE_BAR:
                ends = [5, 2]
            a, b = joints[ends] + [12 + 52 * place, 0]
            inset = np.sign(b - a) * 5
            cv2.line(canvas, (a + inset).tolist(), (b - inset).tolist(), 255, 7, cv2.LINE_AA)
    return canvas


TYPEFACES: dict[str, Callable[[str], Image]] = {
    "grotesque": _grotesque,
    "rounded": partial(_opencv, "sans", 500),
    "light": partial(_opencv, "sans", 380),
    "heavy": partial(_opencv, "sans", 720),
    "italic": partial(_opencv, "italic", 500),
    "pixels": _pixels,
    "segments": _segments,
}


@lru_cache(maxsize=1024)
def text_mask(text: str, typeface: str, height: int, widest: int = 10_000) -> Image:
    """Capitals are `height` pixels tall, and centred between the mask's top and bottom."""
    mask = TYPEFACES[typeface](text)[:100]
    left, _, width, _ = cv2.boundingRect(mask)
    mask = mask[:, left : left + max(width, 1)]
    scale = height / 62
    size = (max(1, min(widest, round(width * scale))), round(100 * scale))
    return cv2.resize(mask, size, interpolation=cv2.INTER_AREA)


@lru_cache(maxsize=64)
def plate_mask(width: int, height: int, radius: int) -> Image:
    canvas = Picture.new("L", (width * 3, height * 3))
    ImageDraw.Draw(canvas).rounded_rectangle((0, 0, width * 3 - 1, height * 3 - 1), radius * 3, 255)
    return cv2.resize(np.array(canvas), (width, height), interpolation=cv2.INTER_AREA)


def paste(canvas: Image, mask: Image, x: int, y: int, paint: Colour | Image) -> None:
    """Paint through a mask whose top left corner is at (x, y)."""
    left, top = max(-x, 0), max(-y, 0)
    under = canvas[y + top : max(y + mask.shape[0], 0), x + left : max(x + mask.shape[1], 0)]
    if under.size:
        window = np.s_[top : top + under.shape[0], left : left + under.shape[1]]
        if isinstance(paint, tuple):
            over = cv2.rectangle(under.copy(), (0, 0), under.shape[1::-1], paint, -1)
        else:
            over = paint[window]
        alpha = mask[window].astype(np.float32) / 255
        under[:] = cv2.blendLinear(over, under, alpha, 1 - alpha)


def centre(canvas: Image, mask: Image, x: float, y: float, paint: Colour) -> None:
    paste(canvas, mask, round(x - mask.shape[1] / 2), round(y - mask.shape[0] / 2), paint)


def plate(canvas: Image, box: Box, fill: Colour, radius: int = 8) -> None:
    paste(canvas, plate_mask(box[2], box[3], radius), box[0], box[1], fill)


def write(canvas: Image, text: str, typeface: str, height: int, box: Box, ink: Colour) -> None:
    if text:
        x, y, width, tall = box
        centre(canvas, text_mask(text, typeface, height, width - 16), x + width / 2, y + tall / 2, ink)
