"""Finds buttons on a screen by their words or their pictures, wherever they stand."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np
from rapidfuzz.distance import Levenshtein

from rig.pixels import Image
from rig.schema.regions import Box, Control, Place
from rig.vision import text
from rig.vision.data_urls import from_data_url
from rig.vision.lamps import crop
from rig.vision.reuse import Reuse, ReuseDespiteSpecks

LETTERS_FOR_A_SLIP = 6
"""One letter may be misread for each so many. "Deal" must not match "Dealer", nor "Hit" match "Hint"."""
SAME_PICTURE = 0.85
"""The least correlation of a button with its picture."""
OTHER_COLOUR = 40
"""In grey levels, on average. Chips differ mostly by colour, which correlation hardly sees."""


class Caption(NamedTuple):
    words: str
    at: Place


def _letters(words: str) -> str:
    return re.sub(r"[\W\d_]", "", words).casefold()


def _digits(words: str) -> str:
    return re.sub(r"\D", "", words)


def misfit(wanted: str, shown: str) -> int | None:
    """Returns how far a caption is from a button's words, or None if it is not that button.

    >>> misfit("Double", "DOUBLE"), misfit("Double", "Double ($100)"), misfit("Deal", "Dealer"), misfit("$5", "$50")
    (0, 1, None, None)
    """
    if _digits(wanted) and _digits(wanted) != _digits(shown):
        return None
    slips = Levenshtein.distance(_letters(wanted), _letters(shown))
    if slips > len(_letters(wanted)) // LETTERS_FOR_A_SLIP:
        return None
    return slips + (_digits(wanted) != _digits(shown))


def _captions_in(line: Image) -> Iterator[tuple[str, int]]:
    """Yields each run of words in a line, and how far its middle is from the left."""
    for run in text.runs_of_words(line):
        yield "".join(symbol.text for symbol in run), round((run[0].x + run[-1].x) / 2)


def _by_words(words: str, captions: list[Caption]) -> Place | None:
    """Of two captions that fit as well, neither is taken: a press could land on the wrong one."""
    fits = sorted((apart, caption.at) for caption in captions if (apart := misfit(words, caption.words)) is not None)
    if not fits or (len(fits) > 1 and fits[0][0] == fits[1][0]):
        return None
    return fits[0][1]


def _by_picture(picture: Image, area: Image) -> Place | None:
    height, width = picture.shape[:2]
    if height > area.shape[0] or width > area.shape[1]:
        return None
    grey_area, grey_picture = (cv2.cvtColor(image, cv2.COLOR_BGR2GRAY) for image in (area, picture))
    scores = cv2.matchTemplate(grey_area, grey_picture, cv2.TM_CCOEFF_NORMED)
    peaks = (scores >= SAME_PICTURE) & (scores == cv2.dilate(scores, np.ones((height // 2 + 1, width // 2 + 1))))
    candidates = [(cv2.absdiff(crop(area, (x, y, width, height)), picture).mean(), x, y) for y, x in np.argwhere(peaks)]
    off_colour, x, y = min(candidates, default=(np.inf, 0, 0))
    if off_colour > OTHER_COLOUR:
        return None
    return int(x) + width // 2, int(y) + height // 2


class ControlFinder:
    """General OCR is slow, so an area or a line that looks as it did before is not read again."""

    def __init__(self, controls: Mapping[str, Control]) -> None:
        self._controls = controls
        self._pictures = {name: from_data_url(sought.picture) for name, sought in controls.items() if sought.picture}
        self._read_line = Reuse(lambda line: list(_captions_in(line)), gist=tuple, times=1, remembered=128)
        areas = {sought.box for sought in controls.values() if sought.wordings}
        self._read_area = {
            box: Reuse(partial(self._captions, ReuseDespiteSpecks(text.detect_lines)), gist=tuple, times=1)
            for box in areas
        }

    def _captions(self, detect_lines: Callable[[Image], list[Box]], area: Image) -> list[Caption]:
        captions = []
        for line in detect_lines(area):
            left, top, _, height = line
            captions += [
                Caption(words, (left + x, top + height // 2)) for words, x in self._read_line(crop(area, line))
            ]
        return captions

    def find(self, screen: Image, pushed: Callable[[Box], Box] = lambda box: box) -> dict[str, Place]:
        """Returns the middle of each button that is on the screen. `pushed` says where each box has gone."""
        captions = {box: read(crop(screen, pushed(box))) for box, read in self._read_area.items()}
        found = {}
        for name, sought in self._controls.items():
            box = pushed(sought.box)
            if sought.wordings:
                places = (_by_words(words, captions[sought.box]) for words in sought.wordings)
                place = next(filter(None, places), None)
            else:
                place = _by_picture(self._pictures[name], crop(screen, box))
            if place:
                found[name] = box[0] + place[0], box[1] + place[1]
        return found
