"""General OCR's opinion of an amount. It was trained on other pictures than the meter reader, and errs elsewhere."""

import re
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from rig.pixels import Array, Image
from rig.vision import ctc, text

FIGURES = "_0123456789./"
"""What the two readers are compared on. OCR does not tell a unit from a word."""
_ALIASES = {",": ".", "，": ".", "。": ".", **{chr(ord("０") + digit): str(digit) for digit in range(10)}}
_LOOKALIKES = dict.fromkeys("OoØøθΘ○〇", "0") | dict.fromkeys("Il|", "1") | dict.fromkeys("Ss", "5") | {"B": "8"}
"""With no other digit to go by, OCR takes a lone digit for the letter that it resembles."""
_MARK = re.compile(r"(-)[$€£ ]?\.?\d|\d ?([¢%]|[KM]$)")
_SURE_MARK = 0.9
_SQUEEZE = 0.8
"""Digits read as well this much narrower, and the time goes with the width."""


@dataclass(frozen=True)
class Opinion:
    columns: Array
    """Over `FIGURES`."""
    marks: frozenset[str] = frozenset()
    """The signs and units that it surely saw beside the digits."""

    @property
    def figures(self) -> str:
        return ctc.best_text(self.columns, FIGURES)

    def support(self, figures: str) -> float:
        """Returns the chance that OCR read these figures. It often misses a point, so it may have left those out."""
        chance = ctc.probability(self.columns, FIGURES, figures)
        if "." not in figures:
            return chance
        unseparated = ctc.probability(self.columns, FIGURES, figures.replace(".", ""))
        return chance + unseparated


NOTHING_SEEN = Opinion(np.eye(1, len(FIGURES)))


def figures_of(essence: str) -> str:
    return "".join(symbol for symbol in essence if symbol in FIGURES)


def _aliases(lone: bool) -> dict[str, str]:
    if lone:
        return _ALIASES | _LOOKALIKES
    return _ALIASES


@cache
def _figure_classes(lone: bool) -> tuple[list[int], list[str]]:
    """The few of OCR's thousands of classes that count, and their characters. The blank comes first."""
    _, alphabet = text.load()
    counted = {*FIGURES[1:], *_aliases(lone)}
    places = [0, *(place for place, symbol in enumerate(alphabet) if symbol in counted)]
    return places, [alphabet[place] for place in places]


def opinion_of(field: Image) -> Opinion:
    """Takes the crop of a field that is not blank. OCR was not trained on dim displays, so their contrast is raised."""
    stretched = np.asarray(cv2.normalize(field, np.empty_like(field), 0, 255, cv2.NORM_MINMAX))
    ink = text.inked(stretched)
    if ink is None:
        return NOTHING_SEEN
    columns = text.columns_of(ink, _SQUEEZE)
    # What it is unsure of is replaced, so that its neighbours do not come together.
    symbols = text.symbols_of(columns)
    sure = "".join(symbol if chance >= _SURE_MARK else "?" for symbol, chance in symbols)
    marks = {before or after for before, after in _MARK.findall(sure.replace("−", "-").strip())}
    lone = sum(symbol.isalnum() for symbol, _ in symbols) <= 1
    places, characters = _figure_classes(lone)
    return Opinion(ctc.merged(columns[:, places], characters, FIGURES, _aliases(lone)), frozenset(marks))
