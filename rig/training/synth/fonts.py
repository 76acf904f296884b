"""Installed fonts as glyph masks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import cv2
import numpy as np
from fontTools.ttLib import TTFont
from PIL import Image as Picture
from PIL import ImageDraw, ImageFont

from rig.errors import InputError
from rig.pixels import Image

LINE_HEIGHT, BASELINE, DIGIT_HEIGHT = 84, 62, 48
GLYPH_ORIGIN = 16
"""How far into its mask a glyph begins."""


@dataclass(frozen=True)
class Font:
    path: Path

    @property
    def is_segmented(self) -> bool:
        return "DSEG" in self.path.name

    @cached_property
    def characters(self) -> frozenset[str]:
        with TTFont(self.path, lazy=True) as font:
            return frozenset(map(chr, font.getBestCmap() or {}))

    @cached_property
    def _face(self) -> ImageFont.FreeTypeFont:
        _, top, _, bottom = ImageFont.truetype(self.path, 100).getbbox("8")
        return ImageFont.truetype(self.path, round(100 * DIGIT_HEIGHT / max(bottom - top, 30)))

    def glyph(self, character: str) -> tuple[Image, float]:
        """A mask of one line's height, and the advance."""
        return _glyph(self, character)

    def line(self, text: str, tracking: float = 0) -> tuple[Image, list[tuple[int, int]]]:
        """The text as a mask, and the columns that each character's ink spans."""
        return set_line([self.glyph(character) for character in text], tracking)


def set_line(glyphs: Sequence[tuple[Image, float]], tracking: float) -> tuple[Image, list[tuple[int, int]]]:
    """Takes masks with their advances. Returns them side by side, and the columns that each one's ink spans."""
    width = sum(advance + max(tracking, 0) for _, advance in glyphs) + 140
    mask = np.zeros((LINE_HEIGHT, int(width)), np.uint8)
    spans, x = [], 0.0
    for glyph, advance in glyphs:
        window = mask[:, int(x) : int(x) + glyph.shape[1]]
        np.maximum(window, glyph[:, : window.shape[1]], out=window)
        left, _, ink, _ = cv2.boundingRect(glyph)
        spans.append((int(x) + left, int(x) + left + ink))
        if advance:
            x += max(advance + tracking, 0)
    return mask, spans


@cache
def _glyph(font: Font, character: str) -> tuple[Image, float]:
    if character not in font.characters:
        return np.zeros((LINE_HEIGHT, 1), np.uint8), 20.0
    advance = font._face.getlength(character)
    canvas = Picture.new("L", (int(advance) + 40, LINE_HEIGHT))
    ImageDraw.Draw(canvas).text((GLYPH_ORIGIN, BASELINE), character, 255, font._face, anchor="ls")
    return np.array(canvas), advance


def families(root: Path, patterns: list[str]) -> list[list[Font]]:
    """One list of faces for each glob, so that a family with many weights does not dominate."""
    found = []
    for pattern in patterns:
        paths = [path for path in sorted(root.glob(pattern)) if path.suffix in (".ttf", ".otf")]
        fonts = [font for font in map(Font, paths) if font.characters >= set("0123456789.AJQK")]
        if not fonts:
            raise InputError(f"no font matches {root / pattern}; `make artwork` installs the fonts")
        found.append(fonts)
    return found
