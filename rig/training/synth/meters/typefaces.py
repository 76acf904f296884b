"""Text in a typeface: smooth, in pixels, or on a matrix of dots."""

import re
from functools import cache

import cv2
import numpy as np

from rig.pixels import Image
from rig.training.synth.fonts import BASELINE, DIGIT_HEIGHT, GLYPH_ORIGIN, LINE_HEIGHT, Font, set_line
from rig.training.synth.meters.blocks import BlockDigits
from rig.training.synth.meters.lettering import Lettering, Technology
from rig.training.synth.paint import Rng, chance, fit, pick, weighted

Glyph = tuple[Image, float]
"""A mask and its advance."""
Grid = tuple[Image, list[tuple[int, int]], int]
"""A line at one pixel for each cell, the columns of each character, and the height of a digit in cells."""

_WORDS = re.compile(r"[A-Za-z]{2,}[.:]?")

# Five-by-seven glyphs, one base-32 character a row. Some have several common forms.
_FIVE_BY_SEVEN = {
    "0": ("EHHHHHE", "EHJLPHE", "VHHHHHV", "4AHHHA4"), "1": ("4C4444E", "4C44444", "4CK444V", "4444444"),
    "2": ("EH1248V", "EH1EGGV", "V11VGGV", "EH168GV", "ER36CVV", "U33EOVV"), "3": ("V2421HE", "EH161HE", "V11F11V", "U11E11U"),
    "4": ("26AIV22", "HHHV111", "IIIIV22", "359HV11"), "5": ("VGU11HE", "VGGU11U", "VGGV11V", "VVOU3RE", "VOUV3VU"),
    "6": ("68GUHHE", "EHGUHHE", "VGGVHHV", "EGGUHHE"), "7": ("V124888", "V112444", "V111111", "VH12444"),
    "8": ("EHHEHHE", "VHHVHHV"), "9": ("EHHF12C", "EHHF1HE", "VHHV11V", "EHHF11E"),
    "$": ("4FKE5U4",), "-": ("000V000", "000E000"), "+": ("044V440",), "/": ("01248G0", "11248GG"),
    ".": ("00000CC", "0000004"), ",": ("00000C48", "00000448", "0000048"), " ": ("0000000",),
}  # fmt: skip


def _glyphs(font: Font, fallback: Font, text: str) -> list[Glyph]:
    """As in a browser, a character that the font lacks comes from another."""
    glyphs = []
    for character in text:
        glyph = font.glyph(character)
        if not (character.isspace() or glyph[0].any()):
            glyph = fallback.glyph(character)
        glyphs.append(glyph)
    return glyphs


def can_show(font: Font, fallback: Font, text: str) -> bool:
    glyphs = _glyphs(font, fallback, text)
    return all(character.isspace() or mask.any() for character, (mask, _) in zip(text, glyphs, strict=True))


def _round_kernel(side: int) -> Image:
    return np.asarray(cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side)))


def _mark_zeros(rng: Rng, mask: Image, text: str, spans: list[tuple[int, int]]) -> None:
    """Strike each nought through, as terminals and some cabinets do."""
    weight, inset, drop = int(rng.integers(2, 7)), rng.uniform(0.08, 0.25), int(rng.integers(4, 11))
    for character, (left, right) in zip(text, spans, strict=True):
        if character == "0":
            margin = round((right - left) * inset)
            ends = (left + margin, BASELINE - drop), (right - margin, BASELINE - DIGIT_HEIGHT + drop)
            cv2.line(mask, *ends, 255, weight, cv2.LINE_AA)


def _shrunk(glyph: Glyph, scale: float, anchor: float) -> Glyph:
    """The glyph at a smaller size, with the row `anchor` still in its place."""
    mask, advance = glyph
    matrix = np.array([[scale, 0, GLYPH_ORIGIN * (1 - scale)], [0, scale, anchor * (1 - scale)]])
    return np.asarray(cv2.warpAffine(mask, matrix, mask.shape[::-1])), advance * scale


def _set_apart(rng: Rng, font: Font, text: str, glyphs: list[Glyph]) -> None:
    """Designers often set a label in another face or size than its amount, and a currency sign small."""
    scale, strength = rng.uniform(0.5, 1), pick(rng, [1, rng.uniform(0.55, 1)])
    anchor = pick(rng, [BASELINE, BASELINE, BASELINE - DIGIT_HEIGHT / 2])
    for words in _WORDS.finditer(text):
        for place in range(*words.span()):
            mask, advance = _shrunk(font.glyph(text[place]), scale, anchor)
            glyphs[place] = (mask * strength).astype(np.uint8), advance
    for place, character in enumerate(text):
        if character in "$€£¢":
            glyphs[place] = _shrunk(glyphs[place], max(scale, 0.6), pick(rng, [anchor, BASELINE - DIGIT_HEIGHT]))


def smooth(rng: Rng, font: Font, fallback: Font, text: str) -> Lettering:
    tracking = weighted(rng, {0.0: 4, rng.uniform(-3, 5): 5, rng.uniform(5, 14): 1})
    glyphs = _glyphs(font, fallback, text)
    if chance(rng, 0.2):
        _set_apart(rng, pick(rng, [font, fallback]), text, glyphs)
    mask, spans = set_line(glyphs, tracking)
    if chance(rng, 0.06):
        _mark_zeros(rng, mask, text, spans)
    if chance(rng, 0.18):
        mask = cv2.dilate(mask, _round_kernel(int(rng.integers(2, 5))))
    return Lettering(mask, spans)


@cache
def _hinted(font: Font, character: str, rows: int) -> Image:
    """The glyph snapped to a grid on which a digit has this many rows. It is as tall as a line."""
    mask, _ = font.glyph(character)
    x, y, width, height = cv2.boundingRect((mask > 100).astype(np.uint8))
    scale = rows / DIGIT_HEIGHT
    cells = np.zeros((round(LINE_HEIGHT * scale) + 2, max(round(width * scale), 1)), np.uint8)
    if not width:
        return np.zeros((len(cells), rows // 3), np.uint8)
    tall = max(round(height * scale), 1)
    bottom = round(BASELINE * scale) + round((y + height - BASELINE) * scale)
    if character.isdigit() and abs(height - DIGIT_HEIGHT) < 5:
        tall, bottom = rows, round(BASELINE * scale)
    small = fit(mask[y : y + height, x : x + width], cells.shape[1], tall)
    top = max(bottom - tall, 0)
    cells[top : top + tall] = np.where(small > 0.4 * small.max(), 255, 0)
    return cells


def _joined(glyphs: list[Image], gap: int, rows: int) -> Grid:
    margin = rows
    line = np.zeros((len(glyphs[0]), sum(glyph.shape[1] + gap for glyph in glyphs) + 2 * margin), np.uint8)
    spans, x = [], margin
    for glyph in glyphs:
        line[:, x : x + glyph.shape[1]] = glyph
        spans.append((x, x + glyph.shape[1]))
        x += glyph.shape[1] + gap
    return line, spans, rows


def _five_by_seven(rng: Rng, text: str) -> Grid:
    forms = {character: pick(rng, shapes) for character, shapes in _FIVE_BY_SEVEN.items()}
    doubled, bold, proportional = chance(rng, 0.3), chance(rng, 0.35), chance(rng, 0.5)
    glyphs = []
    for character in text:
        glyph = np.zeros((14, 5), np.uint8)
        for row, bits in enumerate(forms[character], round(BASELINE * 7 / DIGIT_HEIGHT) - 7):
            glyph[row] = [255 * int(bit) for bit in f"{int(bits, 32):05b}"]
        if glyph.any() and (proportional or character in ".,"):
            x, _, width, _ = cv2.boundingRect(glyph)
            glyph = glyph[:, x : x + width]
        if doubled:
            glyph = np.kron(glyph, np.ones((2, 2), np.uint8))
        if bold:
            glyph = np.pad(glyph, ((0, 0), (0, 1))) | np.pad(glyph, ((0, 0), (1, 0)))
        glyphs.append(glyph)
    if doubled:
        return _joined(glyphs, int(rng.integers(1, 3)), 14)
    return _joined(glyphs, 1, 7)


def _grid(rng: Rng, font: Font, fallback: Font, text: str) -> Grid:
    if set(text) <= set(_FIVE_BY_SEVEN) and chance(rng, 0.35):
        return _five_by_seven(rng, text)
    rows = int(rng.integers(8, 19))
    glyphs = []
    for character in text:
        source = font
        if not font.glyph(character)[0].any():
            source = fallback
        glyphs.append(_hinted(source, character, rows))
    return _joined(glyphs, pick(rng, [1, 1, 1 + rows // 12]), rows)


def _enlarged(grid: Grid, cell: Image) -> tuple[Image, list[tuple[int, int]]]:
    """Each cell of the grid drawn as this picture, at the size of a line."""
    cells, spans, rows = grid
    pitch = DIGIT_HEIGHT / rows
    mask = fit(np.kron(cells // 255, cell), cells.shape[1] * pitch, len(cells) * pitch)
    mask = np.pad(mask, ((0, LINE_HEIGHT), (0, 0)))[:LINE_HEIGHT]
    return mask, [(round(left * pitch), round(right * pitch)) for left, right in spans]


def _in_pixels(grid: Grid) -> Lettering:
    mask, spans = _enlarged(grid, np.full((8, 8), 255, np.uint8))
    return Lettering(mask, spans)


def _in_dots(rng: Rng, grid: Grid) -> Lettering:
    dot = np.zeros((64, 64), np.uint8)
    radius = int(rng.uniform(19, 34))
    if chance(rng, 0.7):
        cv2.circle(dot, (32, 32), radius, 255, -1)
    else:
        dot[: radius + 26, : radius + 26] = 255
    dot = fit(dot, 8, 8)
    cells, spans, rows = grid
    lit, columns = _enlarged(grid, dot)
    unlit, _ = _enlarged((~cells, spans, rows), dot)
    technology = weighted(rng, {Technology.LAMPS: 6, Technology.LCD: 1.5, Technology.SCREEN: 2.5})
    return Lettering(lit, columns, technology, unlit)


def pixelated(rng: Rng, font: Font, fallback: Font, text: str) -> Lettering:
    return _in_pixels(_grid(rng, font, fallback, text))


def dotted(rng: Rng, font: Font, fallback: Font, text: str) -> Lettering:
    return _in_dots(rng, _grid(rng, font, fallback, text))


def in_blocks(rng: Rng, text: str) -> Lettering:
    """Takes digits, separators and a minus."""
    design = BlockDigits.random(rng)
    above = round(BASELINE * design.rows / DIGIT_HEIGHT) - design.rows
    glyphs = [design.glyph(character) for character in text]
    glyphs = [np.pad(glyph, ((above, 2 * design.rows - len(glyph)), (0, 0))) for glyph in glyphs]
    grid = _joined(glyphs, pick(rng, [1, 1, 1 + design.rows // 12]), design.rows)
    if chance(rng, 0.25):
        return _in_pixels(grid)
    return _in_dots(rng, grid)
