"""Lights a line's masks as a screen, a row of lamps or an LCD would. Pictures are float BGR, from 0 to 255."""

from dataclasses import dataclass

import cv2
import numpy as np

from rig.pixels import Array
from rig.training.synth.meters.lettering import Technology
from rig.training.synth.paint import Rng, chance, clouds, colour, log_uniform, pick, weighted

_LUMA = np.array([0.114, 0.587, 0.299])
_LEAST_CONTRAST = 70
"""In grey levels. JPEG keeps little of an edge that differs in colour alone."""
_LAMP_COLOURS = ((20, 20, 255), (10, 60, 255), (0, 130, 255), (0, 190, 255), (40, 255, 40), (230, 255, 60))
_LAMP_COLOURS_OF_LATE = ((255, 120, 40), (240, 240, 240))
_CABINET_INKS = ((0, 0, 255), (0, 0, 190), (0, 255, 255), (255, 255, 255), (0, 200, 255))


@dataclass(frozen=True)
class Masks:
    """From 0 to 1, at the size of the field."""

    lit: Array
    unlit: Array
    outline: Array
    """The lit part, grown by the width of an outline."""
    digit_height: float


def _over(under: Array, ink: Array, alpha: Array) -> Array:
    return np.asarray(under + (ink.astype(np.float32) - under) * alpha[..., None])


def _blurred(mask: Array, sigma: float) -> Array:
    return np.asarray(cv2.GaussianBlur(mask, (0, 0), max(sigma, 0.3)))


def _shaded(rng: Rng, masks: Masks, base: Array, depth: float) -> Array:
    """A ground of this colour, uneven by about this share."""
    height, width = masks.lit.shape
    unevenness = clouds(rng, width, height, pick(rng, [2, 3, 8]), pick(rng, [2, 2, 5]))
    return np.asarray(base.astype(np.float32) * (1 + depth * unevenness)[..., None])


def _against(rng: Rng, ground: Array, ink: Array) -> Array:
    """The ink, lightened or darkened until it stands out from the ground."""
    ground_level, level = float(ground @ _LUMA), float(ink @ _LUMA)
    if abs(level - ground_level) >= _LEAST_CONTRAST:
        return ink
    contrast = _LEAST_CONTRAST * rng.uniform(1, 1.7)
    if ground_level < 135:
        return np.asarray(ink + (255 - ink) * min((ground_level + contrast - level) / (256 - level), 1))
    return np.asarray(ink * (ground_level - contrast) / max(level, 1))


def _gradient(rng: Rng, masks: Masks, ink: Array, ground: Array) -> Array:
    """One colour, two that blend from top to bottom, or one after another, as a label and its amount may have."""
    if chance(rng, 0.75):
        return ink
    other = _against(rng, ground, np.clip(ink + rng.normal(0, 70, 3), 0, 255))
    if (other @ _LUMA > ground @ _LUMA) != (ink @ _LUMA > ground @ _LUMA):
        return ink
    height, width = masks.lit.shape
    downwards = np.clip(np.linspace(-0.4, 1.4, height), 0, 1)[:, None, None]
    along = (np.arange(width) > rng.uniform(0.2, 0.8) * width)[None, :, None]
    ramp = pick(rng, [downwards, downwards, along])
    return np.asarray(ink + (other - ink) * ramp)


def _textured(rng: Rng, picture: Array) -> Array:
    """Felt, brushed metal or artwork behind the lettering."""
    height, width = picture.shape[:2]
    grain = log_uniform(rng, 1.5, 14)
    pattern = clouds(rng, width, height, round(width / grain / pick(rng, [1, 1, 8])), round(height / grain))
    return np.asarray(picture + pattern[..., None] * (colour(rng, 0.5, 1) * rng.uniform(3, 14)).astype(np.float32))


def _cabinet(rng: Rng, masks: Masks) -> Array:
    """Red in a yellow rim, on blue, as most video poker is lettered; or the same in other pure colours."""
    order = pick(rng, [[0, 1, 2]] * 3 + [rng.permutation(3)])
    ground = np.array([rng.uniform(110, 255), rng.uniform(0, 40), rng.uniform(0, 30)])[order]
    rim = np.array([rng.uniform(0, 90), rng.uniform(170, 255), rng.uniform(215, 255)])[order]
    fill = np.array([rng.uniform(0, 40), rng.uniform(0, 45), rng.uniform(140, 255)])[order]
    picture = _shaded(rng, masks, ground, pick(rng, [0, 0.05]))
    outer = pick(rng, [masks.outline, np.clip(_blurred(masks.lit, 0.8) * 2.5, 0, 1)])
    if chance(rng, 0.3):
        picture = _over(picture, colour(rng, 0, 30), np.roll(outer, (2, 1), (0, 1)))
    inner = pick(rng, [masks.lit, np.clip(_blurred(masks.lit, 0.8) * 2.5 - 1.5, 0, 1)])
    return _over(_over(picture, _against(rng, ground, rim), outer), fill, inner)


def _screen(rng: Rng, masks: Masks) -> Array:
    if chance(rng, 0.06):
        return _cabinet(rng, masks)
    dark, vivid = (
        colour(rng, 0, pick(rng, [30, 80, 125])),
        rng.permutation([rng.uniform(120, 255), 0, rng.uniform(0, 90)]),
    )
    base = pick(rng, [dark, dark, dark, vivid, vivid, colour(rng, 160), colour(rng)])
    picture = _shaded(rng, masks, base, pick(rng, [0, 0.03, 0.08, 0.15]))
    if chance(rng, 0.12):
        picture = _textured(rng, picture)
    ink = pick(rng, [colour(rng, 190), colour(rng, 190), colour(rng), np.array(pick(rng, _CABINET_INKS), float)])
    picture = _over(picture, _against(rng, base, ink), masks.unlit * rng.uniform(0, 0.22))
    style = weighted(rng, {"plain": 52, "outlined": 24, "shadowed": 11, "glowing": 9, "hollow": 4})
    if style == "shadowed" or (style == "outlined" and chance(rng, 0.3)):
        offset = masks.digit_height * rng.uniform(0.03, 0.1)
        shift = np.array([[1, 0, offset * rng.uniform(-0.3, 1)], [0, 1, offset]])
        shadow = cv2.warpAffine(pick(rng, [masks.lit, masks.outline]), shift, masks.lit.shape[::-1])
        picture = _over(picture, colour(rng, 0, 60), _blurred(shadow, rng.uniform(0, offset)))
    if style == "glowing":
        halo = _blurred(masks.outline, masks.digit_height * rng.uniform(0.05, 0.2))
        picture = _over(picture, pick(rng, [ink, colour(rng)]), halo * rng.uniform(0.25, 0.6))
    if style == "hollow":
        return _over(picture, _against(rng, base, ink), np.clip(masks.outline - masks.lit, 0, 1))
    if style == "outlined":
        rim = pick(rng, [colour(rng, 0, 40), np.array([0.0, 240, 255]), colour(rng, 220), colour(rng)])
        fill = _against(rng, rim, ink)
        if abs((fill - base) @ _LUMA) < _LEAST_CONTRAST:
            rim = _against(rng, base, rim)
        outer, inner = masks.outline, masks.lit
        if chance(rng, 0.35):
            # A stroke that is centred on the letter's edge eats into it.
            outer, inner = (
                np.clip(_blurred(masks.lit, 0.8) * 2.5, 0, 1),
                cv2.erode(masks.lit, np.ones((3, 3), np.uint8)),
            )
            rim = _against(rng, base, rim)
        return _over(_over(picture, rim, outer), _gradient(rng, masks, fill, rim), inner)
    return _over(picture, _gradient(rng, masks, _against(rng, base, ink), base), masks.lit)


def _lamps(rng: Rng, masks: Masks) -> Array:
    """Light adds up, so a lamp that overexposes the camera spreads, and turns yellow or white in the middle."""
    height, width = masks.lit.shape
    lamp = np.array(pick(rng, _LAMP_COLOURS + _LAMP_COLOURS_OF_LATE), np.float32) + rng.uniform(0, 35, 3)
    glass = colour(rng, 0, 14) + rng.uniform(0, 45) * pick(rng, [np.ones(3), lamp / 255])
    picture = _shaded(rng, masks, glass, 0.2)
    unlit_colour = pick(rng, [np.full(3, rng.uniform(25, 110)), lamp * rng.uniform(0.05, 0.25)])
    if chance(rng, 0.75):
        picture += masks.unlit[..., None] * unlit_colour.astype(np.float32)
    exposure = weighted(rng, {rng.uniform(0.8, 1.3): 1, rng.uniform(1.3, 3): 1})
    light = masks.lit * np.clip(1 + rng.uniform(0, 0.16) * clouds(rng, width, height, 14, 3), 0.65, 2)
    light = _blurred(light, masks.digit_height * rng.uniform(0, 0.03))
    bloom = _blurred(light, masks.digit_height * rng.uniform(0.04, 0.25)) * rng.uniform(0, 0.7)
    burnt = np.clip(light * exposure - 1, 0, 1) * rng.uniform(30, 150)
    picture += (light * exposure + bloom * exposure**0.5)[..., None] * lamp.astype(np.float32) + burnt[..., None]
    return picture


def _lcd(rng: Rng, masks: Masks) -> Array:
    """It is as bright as the light that falls on it, which may be very little."""
    tint = pick(rng, [np.array([0.85, 1, 0.92]), np.ones(3), colour(rng, 0.1, 1)])
    panel = _shaded(rng, masks, tint / tint.max() * log_uniform(rng, 28, 230), rng.uniform(0, 0.22))
    darkness = masks.lit + masks.unlit * pick(rng, [0, 0, rng.uniform(0, 0.2)])
    if chance(rng, 0.3):
        # The segments lie above the reflector, and cast a shadow on it.
        shift = np.column_stack([np.eye(2), rng.normal(0, masks.digit_height * 0.035, 2)])
        shadow = _blurred(cv2.warpAffine(masks.lit, shift, masks.lit.shape[::-1]), masks.digit_height * 0.03)
        darkness = np.maximum(darkness, shadow * rng.uniform(0.1, 0.4))
    return np.asarray(panel * (1 - darkness * rng.uniform(0.4, 0.92))[..., None])


def paint(rng: Rng, masks: Masks, technology: Technology) -> Array:
    painter = {Technology.SCREEN: _screen, Technology.LAMPS: _lamps, Technology.LCD: _lcd}[technology]
    return np.asarray(np.clip(painter(rng, masks), 0, 255), np.float32)
