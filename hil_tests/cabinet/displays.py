"""Amounts as real displays show them, drawn apart from the training set's code."""

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

FONT = "/usr/share/fonts/truetype/dejavu/DejaVuSans-Bold.ttf"
SEGMENTS = dict(
    zip(
        "0123456789",
        ["abcdef", "bc", "abged", "abgcd", "fgbc", "afgcd", "afgedc", "abc", "abcdefg", "abfgcd"],
        strict=True,
    )
)
ENDS = {
    "a": (0, 0, 1, 0), "b": (1, 0, 1, 1), "c": (1, 1, 1, 2), "d": (0, 2, 1, 2),
    "e": (0, 1, 0, 2), "f": (0, 0, 0, 1), "g": (0, 1, 1, 1),
}  # fmt: skip


def typeset(text, ink="white", ground="#0b4420", size=28, margin=10, outline=None, align="left"):
    """Takes one line or several."""
    style = {"align": align, "stroke_width": 2 if outline else 0}
    font = ImageFont.truetype(FONT, size)
    left, top, right, bottom = ImageDraw.Draw(Image.new("L", (1, 1))).textbbox((0, 0), text, font, **style)
    picture = Image.new("RGB", (int(right - left) + 2 * margin, int(bottom - top) + 2 * margin), ground)
    ImageDraw.Draw(picture).text((margin - left, margin - top), text, ink, font, stroke_fill=outline, **style)
    return np.array(picture)[..., ::-1].copy()


def segments(text, lit, unlit, ground):
    """Takes digits and a point, and three colours."""
    picture = np.full((96, 56 * len(text.replace(".", "")) + 24, 3), ground, np.uint8)
    x = 20
    for character in text:
        if character == ".":
            cv2.circle(picture, (x - 14, 80), 4, lit, -1, cv2.LINE_AA)
            continue
        for name, ends in ENDS.items():
            start, end = (
                np.array([x + 30 * across - 3 * down, 14 + 33 * down]) for across, down in (ends[:2], ends[2:])
            )
            inset = (end - start) * 0.15
            colour = lit if name in SEGMENTS[character] else unlit
            cv2.line(picture, (start + inset).astype(int), (end - inset).astype(int), colour, 5, cv2.LINE_AA)
        x += 56
    return picture


def glowing(picture):
    return cv2.add(picture, cv2.GaussianBlur(picture, (0, 0), 4))


def dot_matrix(text):
    cells = typeset(text, ground="black", size=17, margin=2)[..., 0] > 110
    dot = cv2.circle(np.zeros((7, 7), np.float32), (3, 3), 2, 1, -1)
    light = np.kron(np.where(cells, 1, 0.12), dot)[..., None]
    return glowing((light * [40, 190, 255]).astype(np.uint8))


def behind_glass(picture):
    """With the reflection of a window."""
    window = np.zeros_like(picture)
    window[:, picture.shape[1] // 3 : picture.shape[1] * 3 // 5] = (8, 14, 30)
    return cv2.add(picture, cv2.GaussianBlur(window, (0, 0), 3))


def on_a_plate(picture, roundness=0.3):
    """With its corners rounded off, on green felt."""
    height, width = picture.shape[:2]
    plate = Image.new("L", (width, height))
    ImageDraw.Draw(plate).rounded_rectangle((0, 0, width - 1, height - 1), min(width, height) * roundness, 255)
    return np.where(np.array(plate)[..., None], picture, np.uint8([60, 130, 20]))


def with_sparks(picture):
    height, width = picture.shape[:2]
    for place in ((5, 8), (width - 6, height // 2), (width // 2, height - 5)):
        cv2.circle(picture, place, 2, (80, 220, 255), -1, cv2.LINE_AA)
    return picture


def curved(picture):
    height, width = picture.shape[:2]
    y, x = np.indices((height, width), np.float32)
    bow = ((2 * x / width - 1) ** 2 - 0.5) * height * 0.1
    return cv2.remap(picture, x, y - bow, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def slanted(picture):
    height, width = picture.shape[:2]
    shear = np.array([[1, -0.22, 0.11 * height], [0.03, 1, -0.015 * width]])
    return cv2.warpAffine(picture, shear, (width, height), borderMode=cv2.BORDER_REPLICATE)
