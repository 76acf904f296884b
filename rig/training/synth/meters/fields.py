"""A meter as the reader gets it: in a loose or a tight box, behind glass, and through anything from a capture to a phone."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from rig.pixels import Array, Image
from rig.training.synth import degrade
from rig.training.synth.fonts import BASELINE, DIGIT_HEIGHT, Font
from rig.training.synth.meters import captions, surroundings, typefaces
from rig.training.synth.meters.captions import UNKNOWN, Caption
from rig.training.synth.meters.colours import Masks, paint
from rig.training.synth.meters.lettering import Lettering, Technology
from rig.training.synth.meters.segments import segmented
from rig.training.synth.paint import Rng, chance, clouds, colour, fit, log_uniform, pick, weighted

Families = Sequence[Sequence[Font]]
WIDEST = 6.5
"""A field's width over its height. A longer line gets a taller box."""
_DRAWN_HEIGHT = 34
"""Of a digit, in pixels, before the camera."""
_LEAST_EXPLAINED = 0.55
_ROOMY = 0.2
"""The share of boxes that are much wider than their amount."""


@dataclass(frozen=True)
class Field:
    picture: Image
    text: str
    """In the meter reader's alphabet."""


@dataclass(frozen=True)
class Box:
    """The part of a line's masks that the field shows."""

    left: float
    top: float
    right: float
    bottom: float


def _typeset(rng: Rng, families: Families) -> tuple[Caption, Lettering]:
    while True:
        font, fallback = (pick(rng, pick(rng, families)) for _ in range(2))
        caption = captions.any_caption(rng)
        if font.is_segmented or fallback.is_segmented or not typefaces.can_show(font, fallback, caption.text):
            continue
        style = weighted(rng, {typefaces.smooth: 74, typefaces.pixelated: 14, typefaces.dotted: 12})
        if not caption.text:
            style = typefaces.smooth
        return caption, style(rng, font, fallback, caption.text)


def _in_a_segment_font(rng: Rng, font: Font) -> tuple[Caption, Lettering]:
    """Such a font has no letters to speak of, and its comma is a point."""
    caption = captions.spelt(captions.segment_caption(rng).text.replace(",", "."))
    mask, spans = font.line(caption.text, pick(rng, [0, rng.uniform(0, 6)]))
    technology = weighted(rng, {Technology.SCREEN: 4, Technology.LAMPS: 1, Technology.LCD: 1})
    return caption, Lettering(mask, spans, technology)


def _line(rng: Rng, families: Families) -> tuple[Caption, Lettering]:
    kind = weighted(rng, {"typeset": 64, "segments": 24, "segment font": 7, "blocks": 5})
    if kind == "typeset":
        return _typeset(rng, families)
    segment_fonts = [family for family in families if family[0].is_segmented]
    if kind == "segment font" and segment_fonts:
        return _in_a_segment_font(rng, pick(rng, pick(rng, segment_fonts)))
    caption = captions.segment_caption(rng)
    if kind == "blocks" and caption.text:
        return caption, typefaces.in_blocks(rng, caption.text)
    return caption, segmented(rng, caption.text)


def _margin(rng: Rng, loosest: float) -> float:
    tight, usual, loose = rng.uniform(-0.03, 0.1), rng.uniform(0.08, 0.3), rng.uniform(0.3, loosest)
    return DIGIT_HEIGHT * weighted(rng, {tight: 3, usual: 5, loose: 1.5})


def _box(rng: Rng, lettering: Lettering) -> Box:
    spans = lettering.spans or [(20, lettering.lit.shape[1] - 20)]
    left = min(start for start, _ in spans) - max(_margin(rng, 1.6), 0)
    right = max(end for _, end in spans) + max(_margin(rng, 1.6), 0)
    top, bottom = BASELINE - DIGIT_HEIGHT - _margin(rng, 1.0), BASELINE + 2 + _margin(rng, 1.0)
    if chance(rng, _ROOMY):
        # A meter has room for its longest amount, and a short one stands at either end or in the middle.
        room = max(WIDEST * (bottom - top) - (right - left), 0) * rng.uniform(0.4, 1)
        before = room * pick(rng, [0, 1, rng.random()])
        left, right = left - before, right + room - before
    return Box(left, top, right, bottom)


def _cut_through_a_digit(rng: Rng, caption: Caption, lettering: Lettering, box: Box) -> tuple[list[str], Box]:
    symbols = list(caption.symbols)
    place = pick(rng, [0, len(symbols) - 1])
    if caption.text[place] not in "023456789":
        return symbols, box
    start, end = lettering.spans[place]
    symbols[place] = UNKNOWN
    width = min(end - start, DIGIT_HEIGHT * 0.65)
    if place == 0:
        return symbols, Box(end - width * rng.uniform(0.3, 0.6), box.top, box.right, box.bottom)
    return symbols, Box(box.left, box.top, start + width * rng.uniform(0.3, 0.6), box.bottom)


def _layers(rng: Rng, lettering: Lettering, hidden: tuple[int, int] | None) -> Image:
    """The lit part, the unlit part, the outline, and where something will hide a digit."""
    side = pick(rng, [3, 5, 5, 7, 7, 9])
    kernel = cv2.getStructuringElement(pick(rng, [cv2.MORPH_ELLIPSE, cv2.MORPH_RECT]), (side, side))
    lit, cover = lettering.lit, np.zeros_like(lettering.lit)
    unlit = lettering.unlit
    if unlit is None:
        unlit = np.zeros_like(lit)
    if hidden:
        start, end = max(hidden[0], hidden[1] - DIGIT_HEIGHT), hidden[1]
        axes = int((end - start) * 0.6) + 2, int(rng.uniform(32, 42))
        cv2.ellipse(cover, ((start + end) // 2, BASELINE - DIGIT_HEIGHT // 2), axes, 0, 0, 360, 255, -1)
    return np.asarray(cv2.merge([lit, unlit, cv2.dilate(lit, kernel), cover]))


def _posed(rng: Rng, layers: Image, box: Box, slanted: bool, wavy: bool) -> Array:
    """The box's part of the layers, stretched, slanted, tilted, and bowed as on a curved screen."""
    scale = _DRAWN_HEIGHT / DIGIT_HEIGHT
    across = scale * log_uniform(rng, 0.62, 1.35)
    lean = weighted(rng, {0.0: 6, rng.uniform(-0.06, 0.25): 3})
    if slanted:
        lean = rng.uniform(-0.02, 0.2)
    half_width = (box.right - box.left) * across / 2 + abs(lean) * _DRAWN_HEIGHT / 2
    tilt = np.clip(rng.normal(0, weighted(rng, {0.003: 3, 0.03: 1})), -8 / half_width, 8 / half_width)
    bow = weighted(rng, {0.0: 6, rng.uniform(-3.5, 3.5): 1})
    keystone = weighted(rng, {0.0: 5, rng.uniform(-0.13, 0.13): 1})
    slack = abs(tilt) * half_width + abs(bow) / 2 + abs(keystone) * _DRAWN_HEIGHT / 2
    half_height = max((box.bottom - box.top) * scale / 2 + slack * 0.8, half_width / WIDEST)

    x = np.arange(-half_width, half_width, dtype=np.float32)[None]
    y = np.arange(-half_height, half_height, dtype=np.float32)[:, None]
    outwards = x / half_width
    y = (y - tilt * x - bow * (outwards**2 - 0.5)) * (1 + keystone * outwards)
    columns = (x + lean * y) / across + (box.left + box.right) / 2
    rows = y / scale + (box.top + box.bottom) / 2
    if wavy:
        # No two typefaces shape a digit alike, and a gentle warp makes more of them.
        height, width = columns.shape
        columns = columns + clouds(rng, width, height, width // 14, 3) * rng.uniform(0.3, 1.1)
        rows = rows + clouds(rng, width, height, 2, 5) * rng.uniform(0.3, 1.3)
    soft = cv2.blur(layers, (2, 2))
    return cv2.remap(soft, columns.astype(np.float32), rows.astype(np.float32), cv2.INTER_LINEAR) / np.float32(255)


def _filmed(rng: Rng, picture: Image, technology: Technology) -> Image:
    least = 9.0
    if technology is not Technology.SCREEN:
        least = 14.0
    size = log_uniform(rng, least, _DRAWN_HEIGHT * 1.2)
    zoom = min(size / _DRAWN_HEIGHT, 1)
    picture = fit(picture, picture.shape[1] * zoom, picture.shape[0] * zoom)
    if size < 13 or chance(rng, 0.22):
        return picture
    detail = _DRAWN_HEIGHT * zoom * 0.55
    if technology is Technology.SCREEN:
        return degrade.camera(rng, degrade.display(rng, picture, detail), detail)
    if technology is Technology.LAMPS:
        return degrade.camera(rng, picture, detail)
    # A dim panel is filmed with the gain up, so that its digits are not lost in the noise.
    gain = 190 / max(float(picture.max()), 1)
    return np.asarray(
        cv2.convertScaleAbs(degrade.camera(rng, cv2.convertScaleAbs(picture, alpha=gain), detail), alpha=1 / gain)
    )


def _is_legible(picture: Image, lit: Array, outline: Array) -> bool:
    """Whether the lettering accounts for enough of the picture's detail. A label that nobody could read teaches guessing."""
    size = lit.shape[1] // 2, lit.shape[0] // 2
    small = [cv2.resize(layer, size, interpolation=cv2.INTER_AREA) for layer in (picture, cv2.merge([lit, outline]))]
    near_ink = cv2.dilate(small[1][..., 1], np.ones((3, 3), np.uint8)) > 0.1
    if not near_ink.any():
        return True
    seen, drawn = ((layer.astype(np.float32) - cv2.blur(layer, (7, 7)))[near_ink] for layer in small)
    explained = drawn @ np.linalg.lstsq(drawn, seen, rcond=None)[0]
    return bool((explained**2).sum() >= _LEAST_EXPLAINED * (seen**2).sum())


def any_field(rng: Rng, families: Families, damaged: float = 0.04) -> Field:
    """`damaged` is the share of fields in which a digit is cut through or hidden, and so must be read as unknown."""
    while True:
        if field := _try_field(rng, families, damaged):
            return field


def _try_field(rng: Rng, families: Families, damaged: float) -> Field | None:
    caption, lettering = _line(rng, families)
    symbols, box, hidden = list(caption.symbols), _box(rng, lettering), None
    digits = [place for place, symbol in enumerate(symbols) if symbol.isdigit()]
    if digits and chance(rng, damaged / 2):
        symbols, box = _cut_through_a_digit(rng, caption, lettering, box)
    elif digits and chance(rng, damaged / 2):
        place = pick(rng, digits)
        symbols[place], hidden = UNKNOWN, lettering.spans[place]

    slanted = lettering.technology is not Technology.SCREEN and chance(rng, 0.5)
    wavy = lettering.unlit is None and chance(rng, 0.25)
    lit, unlit, outline, cover = cv2.split(_posed(rng, _layers(rng, lettering, hidden), box, slanted, wavy))
    if chance(rng, 0.15):
        surroundings.add_neighbours(rng, lit, families)
    picture = paint(rng, Masks(lit, unlit, np.maximum(outline, lit), _DRAWN_HEIGHT), lettering.technology)
    surroundings.add_furniture(rng, picture, outline)
    if chance(rng, {Technology.SCREEN: 0.08, Technology.LAMPS: 0.25, Technology.LCD: 0.6}[lettering.technology]):
        picture = surroundings.with_reflections(rng, picture)
    if hidden:
        glare_or_finger = pick(rng, [colour(rng, 245), np.array([0.58, 0.72, 1.0]) * rng.uniform(150, 245)])
        alpha = np.clip(cv2.GaussianBlur(cover, (0, 0), rng.uniform(0.5, 2.5)) * 1.3, 0, 1)[..., None]
        picture = picture + (glare_or_finger - picture) * alpha
    filmed = _filmed(rng, np.clip(picture, 0, 255).astype(np.uint8), lettering.technology)
    if not _is_legible(filmed, lit * (1 - cover), np.maximum(outline, cover)):
        return None
    return Field(filmed, "".join(symbols))
