"""The fields of the amounts benchmark. They are drawn apart from the training set, and must stay as they are."""

import cv2
import numpy as np

from rig.pixels import Array, Image
from rig.training.synth import degrade
from rig.training.synth.fonts import BASELINE, DIGIT_HEIGHT, Font
from rig.training.synth.paint import Rng, clouds, colour, fit, flat, log_uniform, mix, pick, stamp
from rig.vision import contract

WIDTH = 144
_LUMA = np.array([0.114, 0.587, 0.299])
_BEFORE = [
    "CREDIT ",
    "CREDITS ",
    "BET ",
    "WIN ",
    "PAID ",
    "Stack: ",
    "Balance: ",
    "Bet: ",
    "Win: ",
    "SOFT ",
    "Total ",
    "Cash ",
    "WON ",
]
_AFTER = [" $", " €", " CR", " USD", "¢", " credits", "€"]


def _number(rng: Rng) -> str:
    kind = rng.random()
    if kind < 0.12:
        low = int(rng.integers(2, 12))
        return pick(rng, [f"{low}/{low + 10}", str(rng.integers(2, 31)), str(rng.integers(2, 31))])
    digits = pick(rng, [1, 1, 2, 2, 3, 3, 4, 4, 5, 6])
    whole = int(rng.integers(10**digits))
    point, group = pick(rng, [(".", ",")] * 3 + [(",", ".")])
    text = f"{whole:,}".replace(",", pick(rng, [group, group, "", ""]))
    if kind < 0.2:
        text = str(whole).zfill(int(rng.integers(3, 8)))
    if rng.random() < 0.55:
        text += point + pick(rng, [f"{rng.integers(100):02}"] * 3 + ["00", "50", "0", "5"])
    return text


def _typeset(rng: Rng, font: Font, number: str):
    segmented = "DSEG" in font.path.name
    if segmented:
        text = number.replace(",", ".").replace("/", "")
    else:
        before = pick(rng, _BEFORE) if rng.random() < 0.2 and len(number) < 8 else ""
        sign = pick(rng, ["$", "$", "$ ", "€", "£"]) if number and rng.random() < 0.35 else ""
        after = pick(rng, _AFTER) if number and not sign and rng.random() < 0.15 else ""
        text = before + sign + number + (after if len(before + after) < 11 else "")
    return text, font.line(text, rng.uniform(0 if segmented else -2, 5))


def _ink(rng: Rng, canvas: Image, mask: Image, light: bool) -> None:
    height, width = mask.shape
    inks = [colour(rng, 0, 70) for _ in range(2)]
    if light:
        inks = [colour(rng, 40) for _ in range(2)]
        inks = [ink * rng.uniform(205, 255) / ink.max() for ink in inks]
        # JPEG keeps little of an edge that differs from its ground in colour alone.
        least = float(canvas.mean(axis=(0, 1)) @ _LUMA) + 85
        inks = [ink + (255 - ink) * max(0, least - ink @ _LUMA) / max(1, 255 - ink @ _LUMA) for ink in inks]
    if rng.random() < 0.3:
        side = int(rng.integers(3, 6))
        rim = cv2.dilate(mask, np.ones((side, side), np.uint8))
        if rng.random() < 0.12:
            mask = cv2.subtract(rim, cv2.erode(mask, np.ones((2, 2), np.uint8)))
        else:
            shift = pick(rng, [0, 0, 1.5])
            stamp(canvas, rim, width / 2 + shift, height / 2 + shift, colour(rng, 0, 40) if light else colour(rng, 200))
    ramp = np.linspace(0, rng.random() < 0.3, height)[:, None] * np.ones(width)
    stamp(canvas, mask, width / 2, height / 2, mix(flat(width, height, inks[0]), flat(width, height, inks[1]), ramp))


def _ground(rng: Rng, width: int, height: int, light_ink: bool) -> Image:
    grounds = [colour(rng, 0, pick(rng, [40, 90, 125])) if light_ink else colour(rng, 150) for _ in range(2)]
    blend = clouds(rng, width, height, 3, 2) * rng.uniform(0, 0.4) + 0.3
    canvas = mix(flat(width, height, grounds[0]), flat(width, height, grounds[1]), blend)
    if rng.random() < 0.3:
        # A box drawn loosely takes in part of the meter's frame.
        x0, y0, x1, y1 = rng.integers(-6, 2, 4).tolist()
        cv2.rectangle(canvas, (x0, y0), (width - 1 - x1, height - 1 - y1), colour(rng).tolist(), 2)
    return canvas


def _restyled(rng: Rng, mask: Image) -> Image:
    """Heavier or lighter than the font's own weights, or shown on a dot matrix."""
    kind = rng.random()
    if kind < 0.2:
        side = int(rng.integers(2, 5))
        return cv2.dilate(mask, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side)))
    if kind < 0.26:
        pitch = int(rng.integers(4, 6))
        lamps = fit(mask, mask.shape[1] // pitch, mask.shape[0] // pitch)
        lamp = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (pitch, pitch))
        lamp[-1] = lamp[:, -1] = 0
        return np.kron(np.where(lamps > 70, 255, 0).astype(np.uint8), lamp)
    return mask


def field(rng, families):
    """A meter as the machine draws it, its digits and separators with a point for a comma, and its digits' size."""
    number = _number(rng)
    font = pick(rng, pick(rng, families))
    text, (mask, spans) = _typeset(rng, font, number)
    if "DSEG" not in font.path.name:
        mask = _restyled(rng, mask)
    start, end = (spans[0][0], max(span[1] for span in spans)) if text else (0, 60)
    height, width = 48, WIDTH * 3 // 2
    tall = height * rng.uniform(0.36, 0.8)
    across = min(tall / DIGIT_HEIGHT * log_uniform(rng, 0.75, 1.25), (width - 10) / max(end - start, 1))
    tall = min(tall, across * DIGIT_HEIGHT * 1.7)
    x = rng.uniform(4, max(5, width - 4 - (end - start) * across)) - start * across
    symbols = [c for c in text.replace(",", ".") if c in "0123456789./¢"]
    mask = fit(mask, mask.shape[1] * across, mask.shape[0] * tall / DIGIT_HEIGHT)
    slack = max(0.0, (height - tall * 1.2) / 2)
    y = height / 2 - (BASELINE - DIGIT_HEIGHT / 2) * tall / DIGIT_HEIGHT + rng.uniform(-slack, slack) * 0.8
    lean = pick(rng, [0.0, 0.0, rng.uniform(-0.15, 0.04)])
    tilt = rng.normal(0, 0.006)
    pose: Array = np.array([[1, lean, x - lean * mask.shape[0] / 2], [tilt, 1, y - tilt * mask.shape[1] / 3]])
    light = bool(rng.random() < 0.8)
    canvas = _ground(rng, width, height, light)
    _ink(rng, canvas, cv2.warpAffine(mask, pose, (width, height)), light)
    return canvas, "".join(symbols), min(tall, across * DIGIT_HEIGHT)


def sample(rng, families):
    """Through anything from a screen capture to a camera at the edge of legibility."""
    canvas, symbols, size = field(rng, families)
    zoom = min(1.0, log_uniform(rng, 13, 32) / size)
    canvas = fit(canvas, canvas.shape[1] * zoom, canvas.shape[0] * zoom)
    if rng.random() < 0.8:
        detail = size * zoom * 0.6
        canvas = degrade.camera(rng, degrade.display(rng, canvas, detail), detail)
    return contract.resize(canvas, (WIDTH, contract.METER_HEIGHT)), symbols
