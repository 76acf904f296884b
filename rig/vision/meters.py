"""Reads the digits of a meter or a total."""

from itertools import groupby
from pathlib import Path

import cv2
import numpy as np

from rig.pixels import Array, Image, brightest
from rig.schema.reading import TextReading
from rig.vision import contract, weights

SURE = 0.95
"""The chance that two views of a field must give its digits."""
CERTAIN = 0.998
"""If both give this much, no third view is taken."""
DISSENT = 0.3
"""A view that gives the digits less than this vetoes them."""
_INKED_ROW, _FEWEST_ROWS = 0.12, 0.2
"""A row holds digits if it has this share of the strongest row's strokes; they fill at least this share of a field."""
_FAINTEST_STROKE = 60
_MARGIN = 0.27
"""Above and below the digits, as a share of their height."""


def _probability(columns: Array, symbols: tuple[int, ...]) -> float:
    """Returns the chance of these symbols over every way of aligning them: the CTC forward sum."""
    path = np.zeros(2 * len(symbols) + 1, int)
    path[1::2] = symbols
    may_skip = (path[2:] != 0) & (path[2:] != path[:-2])
    chances = np.zeros(len(path))
    chances[0] = 1
    # A run of columns that are blank beyond doubt does no more than one of them.
    blank = columns[:, 0] > 1 - 1e-5
    for column in columns[np.append(True, ~(blank[1:] & blank[:-1]))][:, path]:
        before = chances.copy()
        chances[1:] += before[:-1]
        chances[2:] += before[:-2] * may_skip
        chances *= column
    return float(chances[-2:].sum())


def _likeliest(views: list[Array]) -> tuple[tuple[int, ...], list[float]]:
    """Returns the symbols, and their chance in each view, the least first."""
    guesses = {tuple(int(symbol) for symbol, _ in groupby(view.argmax(axis=1)) if symbol) for view in views}
    chances = {guess: sorted(_probability(view, guess) for view in views) for guess in sorted(guesses)}
    return max(chances.items(), key=lambda item: sum(item[1]))


def _close_up(field: Image) -> Image:
    """Returns the rows that hold digits, which in a loosely drawn box would get too few of the network's rows."""
    strokes = brightest(np.abs(cv2.Sobel(cv2.blur(field, (3, 3)), cv2.CV_16S, 1, 0))).astype(float)
    energy = (strokes**2).mean(axis=1)
    rows = np.nonzero(energy - energy.min() > _INKED_ROW * np.ptp(energy))[0]
    if len(rows) < _FEWEST_ROWS * len(field) or strokes.max() < _FAINTEST_STROKE:
        return field
    margin = round(_MARGIN * (rows[-1] + 1 - rows[0]))
    return field[max(rows[0] - margin, 0) : rows[-1] + 1 + margin]


class MeterReader:
    def __init__(self, models: Path | None = None) -> None:
        self._net = weights.load("meter", models)

    def _columns(self, field: Image, stretch: float) -> Array:
        """Returns each symbol's probability in each column, with the field's width stretched by this factor."""
        width = field.shape[1] * contract.METER_HEIGHT / field.shape[0] * stretch
        size = min(max(round(width), 16), 1024), contract.METER_HEIGHT
        return np.asarray(np.exp(self._net(contract.resize(field, size)[None])[0][0]))

    def read(self, field: Image) -> TextReading:
        """Takes the crop of a field, and returns its digits. It abstains unless views of different widths agree."""
        close = _close_up(field)
        # Where there is no close-up, the stretch keeps the first view apart from the third.
        stretch = 1.0
        if close is field:
            stretch = 1.1
        views = [self._columns(field, stretch), self._columns(close, 0.85)]
        best, chances = _likeliest(views)
        if chances[0] < CERTAIN:
            best, chances = _likeliest([*views, self._columns(close, 1)])
        text = "".join(contract.METER_ALPHABET[symbol] for symbol in best)
        # Two views must be sure, so the confidence is that of the second best.
        confidence = round(chances[-2], 4)
        if confidence < SURE or chances[0] < DISSENT or "?" in text:
            return TextReading(text=None, confidence=confidence, nearest=text)
        return TextReading(text=text, confidence=confidence)
