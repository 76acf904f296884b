"""Backdrops that fool a finder: photographs, print, calendars, paytables, and cards far too close to the lens."""

import string

import cv2
import numpy as np

from rig.pixels import Array, Image
from rig.training.synth.artwork import Artwork
from rig.training.synth.fonts import DIGIT_HEIGHT, Font
from rig.training.synth.paint import (
    Rng,
    chance,
    clouds,
    colour,
    fit,
    flat,
    log_uniform,
    mix,
    pick,
    rounded,
    stamp,
    trim,
    weighted,
)
from rig.vision import contract

_PAYTABLE = (*map(str, (*range(1, 11), 2, 4, 6, 8, 12, 20, 25, 50, 250, 4000)), "4 OF A", "JACKS", "3:2", "A", "2-4")
_KINDS = {"court": 22, "pips": 14, "page": 16, "calendar": 14, "paytable": 9, "grain": 11, "photo": 14}


def _view(rng: Rng, source: Image, size: int, zoom: float) -> Image:
    centre = rng.uniform(0.15, 0.85, 2) * source.shape[1::-1]
    matrix: Array = cv2.getRotationMatrix2D(tuple(centre), pick(rng, [0.0, rng.uniform(0, 360)]), zoom)
    matrix[:, 2] += size / 2 - centre
    return cv2.warpAffine(source, matrix, (size, size), borderMode=cv2.BORDER_REFLECT)


def _page(rng: Rng, art: Artwork, size: int, span: float) -> Image:
    """Prose or figures."""
    paper, inks = colour(rng, 200), [colour(rng, 0, 70)] * 5 + [np.array([40, 30, 200])]
    if chance(rng, 0.25):
        paper, inks = colour(rng, 0, 110), [colour(rng, 190)]
    page = flat(size, size, paper)
    font, height = pick(rng, pick(rng, art.families)), span * log_uniform(rng, 0.3, 1.3)
    letters = pick(rng, [string.ascii_lowercase + "   AJKQT.,", string.ascii_uppercase + "    ", "0123456789    $"])
    lines = [trim(font.line("".join(rng.choice(list(letters), 22)))[0]) for _ in range(4)]
    for y in np.arange(0, size, height * rng.uniform(1.4, 2.6)):
        line = pick(rng, lines)
        line = fit(line, line.shape[1] * height / DIGIT_HEIGHT, line.shape[0] * height / DIGIT_HEIGHT)
        stamp(page, line, rng.uniform(0.2, 0.8) * size, y, pick(rng, inks))
    return _view(rng, page, size, 1)


def _set(font: Font, text: str, height: float) -> Image:
    line = trim(font.line(text)[0])
    return fit(line, line.shape[1] * height / DIGIT_HEIGHT, line.shape[0] * height / DIGIT_HEIGHT)


def _calendar(rng: Rng, art: Artwork, size: int, span: float) -> Image:
    """Numbered cells, some with a dot, a square or a dash that marks the day."""
    paper, ink = pick(rng, [(colour(rng, 235), colour(rng, 0, 50))] * 3 + [(colour(rng, 0, 50), colour(rng, 200))])
    page, red = flat(size, size, paper), np.array([30, 30, 220])
    font, height = pick(rng, pick(rng, art.families)), span * log_uniform(rng, 0.6, 1.3)
    cell = height * np.array([rng.uniform(2.6, 8), rng.uniform(2.8, 5.5)])
    side = height * rng.uniform(0.45, 0.95)
    mark = fit(rounded(40, 40, pick(rng, [20, 20, 20, 4])), side, side * pick(rng, [1, 1, 1, 1, 0.3]))
    number_at = pick(rng, [np.full(2, height), np.array([cell[0] / 2, height])])
    mark_at = number_at + height * pick(rng, [np.array([0, rng.uniform(1.1, 1.6)])] * 3 + [np.array([1.3, 0])])
    rule, day = (paper * 0.7 + ink * 0.3).tolist(), int(rng.integers(1, 32))
    for y in np.arange(-rng.uniform(0, cell[1]), size, cell[1]):
        for x in np.arange(-cell[0] / 3, size, cell[0]):
            corner, day = np.array([x, y]), day % pick(rng, [10, 31]) + 1
            cv2.rectangle(page, corner.astype(int).tolist(), (corner + cell).astype(int).tolist(), rule, 1)
            stamp(page, _set(font, str(day), height), x + number_at[0], y + number_at[1], pick(rng, [ink, ink, red]))
            if chance(rng, 0.5):
                stamp(page, mark, x + mark_at[0], y + mark_at[1], pick(rng, [ink, red, red, colour(rng)]))
    return _view(rng, page, size, 1)


def _paytable(rng: Rng, art: Artwork, size: int, span: float) -> Image:
    """Columns of hands and pays on a machine's dark glass, with a suit sign here and there."""
    page = flat(size, size, pick(rng, [np.array([140, 10, 0]), np.array([0, 0, 130]), colour(rng, 0, 70)]))
    ink = pick(rng, [np.array([40, 240, 250]), colour(rng, 200)])
    font, height = pick(rng, pick(rng, art.families)), span * log_uniform(rng, 0.5, 1.2)
    column, pitch = height * rng.uniform(3, 7), height * rng.uniform(1.25, 2)
    for x in np.arange(rng.uniform(0, column), size + column, column):
        cv2.line(page, (int(x + column / 2), 0), (int(x + column / 2), size), ink.tolist(), 1)
        for y in np.arange(0, size, pitch):
            entry = _set(font, pick(rng, _PAYTABLE), height)
            if chance(rng, 0.04):
                entry = fit(pick(rng, art.pips)[pick(rng, "CDHS")], height, height)
            stamp(page, entry, x + column * 0.4 - entry.shape[1] / 2, y, ink)
    return _view(rng, page, size, 1)


def _body_pips(rng: Rng, art: Artwork, size: int, span: float) -> Image:
    """The middle of a number card, partly under the edge of another."""
    paper, suit = colour(rng, 225), pick(rng, "CDHS")
    canvas, side = flat(size, size, paper), span * log_uniform(rng, 0.5, 2.5)
    pip = fit(pick(rng, art.pips)[suit], side * rng.uniform(0.7, 1), side)
    ink = colour(rng, 0, 50)
    if suit in "DH":
        ink = np.array([40, 30, rng.uniform(170, 250)])
    for x in np.arange(0, size, side * rng.uniform(1.1, 2.2)):
        for y in np.arange(rng.uniform(0, side), size, side * rng.uniform(1.1, 1.8)):
            stamp(canvas, pick(rng, [pip, pip[::-1]]), x, y, ink)
    for _ in range(int(rng.integers(1, 4))):
        (x, y), lean, width = rng.uniform(0, size, 2), rng.normal(0, 0.3), side * rng.uniform(0.8, 3)
        strip = np.array(
            [
                (x - lean * y, 0),
                (x - lean * y + width, 0),
                (x + lean * (size - y) + width, size),
                (x + lean * (size - y), size),
            ]
        )
        cv2.fillPoly(canvas, [strip.astype(np.int32)], paper.tolist(), cv2.LINE_AA)
        cv2.polylines(
            canvas, [strip[[0, 3]].astype(np.int32)], False, (paper * rng.uniform(0.5, 0.9)).tolist(), 1, cv2.LINE_AA
        )
    return _view(rng, canvas, size, 1)


def _grain(rng: Rng, size: int) -> Image:
    """Carpet, stone and coarse wood."""
    across, down = (int(log_uniform(rng, size / 40, size / 3)) for _ in range(2))
    pattern = clouds(rng, size, size, across, down) + clouds(rng, size, size, down * 2, across * 2) * 0.5
    light = np.array([0.6, 0.8, 1.0]) ** rng.uniform(-0.3, 2) * rng.uniform(110, 255)
    grain = mix(
        flat(size, size, light),
        flat(size, size, colour(rng, 0, 70)),
        pattern * rng.uniform(0.3, 1) + rng.uniform(-0.2, 0.5),
    )
    return _view(rng, grain, size, 1)


def _photo(rng: Rng, art: Artwork, size: int) -> Image:
    view = _view(rng, pick(rng, art.photos), size, log_uniform(rng, 0.4, 1.5))
    return cv2.addWeighted(view, rng.uniform(1, 2), view, 0, -rng.uniform(0, 60))[..., rng.permutation(3)].copy()


def clutter(rng: Rng, art: Artwork, size: int, span: float) -> tuple[Image, int]:
    """Returns a backdrop, and `contract.FACE` if it is itself the face of a card, or else `contract.TABLE`."""
    kind = weighted(rng, _KINDS)
    if kind == "court":
        court = pick(rng, art.large_courts)
        return _view(rng, court, size, span * log_uniform(rng, 8, 60) / court.shape[0]), contract.FACE
    if kind == "pips":
        return _body_pips(rng, art, size, span), contract.FACE
    if kind == "photo" and art.photos:
        return _photo(rng, art, size), contract.TABLE
    printers = {"page": _page, "calendar": _calendar, "paytable": _paytable}
    if kind in printers:
        return printers[kind](rng, art, size, span), contract.TABLE
    return _grain(rng, size), contract.TABLE
