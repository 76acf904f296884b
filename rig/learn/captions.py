"""Finds the words and the figures on a screen that has no profile."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from statistics import fmean

import cv2

from rig.learn import boxes
from rig.pixels import Image, brightest
from rig.schema.amounts import FIGURE, parse_shown
from rig.schema.regions import Box, holds
from rig.vision import text
from rig.vision.lamps import crop
from rig.vision.reuse import Reuse
from rig.vision.text import Symbol

_KEY_HINT = re.compile(r"[(\[]\s*(space|spacebar|enter|return|esc|up|down|left|right)\s*[)\]]")
SURE = 0.7
"""For the mean over a caption's characters."""
_HALF_A_LETTER = 0.3
"""In line heights, as are the next four."""
_WIDE_SPACE = 1.0
_LABEL_BESIDE, _LABEL_ABOVE = 7, 1.2
_PLATE_REACH = 1.5
_PLATE_EDGE, _EDGED_SHARE, _STRAIGHT_SHARE = 16, 0.75, 0.9
"""A plate has an edge of so many grey levels above and below this share of its figures, or of its words."""
_LETTERS_OF_A_WORD = 3
_LINES_REMEMBERED = 600


def words_of(caption: str) -> tuple[str, ...]:
    """Returns its words in lower case, without accents, figures, or the name of a key.

    >>> words_of("Séparer (S) $10"), words_of("Rebet x2 [Space]")
    (('separer',), ('rebet', 'x2'))
    """
    bare = unicodedata.normalize("NFKD", caption.replace("×", "x")).encode("ascii", "ignore").decode().casefold()
    bare = _KEY_HINT.sub("", bare).replace("'", "")
    return tuple(re.findall(r"[a-z]{2,}|(?<!\w)(?:x2|2x)(?!\w)", bare))


@dataclass(frozen=True)
class Figure:
    box: Box
    text: str
    value: Decimal
    label: tuple[str, ...]
    """The words before it, or beside or above it."""
    caption: Box

    @property
    def shows_money(self) -> bool:
        """Whether it has a currency or a fraction, unlike a count of credits."""
        return bool(re.search(r"[$€£¢]|[.,]\d\d?$", self.text))


@dataclass(frozen=True)
class Caption:
    """Words or figures that stand together on one line."""

    box: Box
    text: str
    figures: tuple[Figure, ...]
    plated: bool
    """It lies between two edges, as a button's words do."""

    @cached_property
    def words(self) -> tuple[str, ...]:
        return words_of(self.text)

    @cached_property
    def letters(self) -> str:
        """In any script."""
        return re.sub(r"[\W\d_]", "", self.text).casefold()

    @property
    def is_wordy(self) -> bool:
        return len(self.letters) >= _LETTERS_OF_A_WORD


def _span(line: Box, symbols: Sequence[Symbol]) -> Box:
    left, top, width, height = line
    margin = _HALF_A_LETTER * height
    start, end = max(symbols[0].x - margin, 0), min(symbols[-1].x + margin, width)
    return boxes.between(left + start, top, left + end, top + height)


def _figures(line: Box, run: Sequence[Symbol]) -> Iterator[Figure]:
    owners = [symbol for symbol in run for _ in symbol.text]
    whole = "".join(symbol.text for symbol in run)
    label_from = 0
    for match in FIGURE.finditer(whole):
        if shown := parse_shown(match[0]):
            label = words_of(whole[label_from : match.start()])
            box = _span(line, owners[match.start() : match.end()])
            yield Figure(box, match[0], shown.number, label, _span(line, run))
        label_from = match.end()


def _edges_round(screen: Image, box: Box) -> list[Image]:
    """Returns the masks of the level edges just above a caption, and just below. The screen's own edge needs none."""
    left, top, right, bottom = boxes.edges(box)
    reach, inset = round(_PLATE_REACH * box[3]), box[3] // 8
    masks = []
    for start, end in ((top - reach, top + inset), (bottom - inset, bottom + reach)):
        if start >= 0 and end <= len(screen):
            strip = cv2.blur(screen[start:end, left:right], (3, 1))
            masks.append(brightest(cv2.absdiff(strip[3:], strip[:-3])) > _PLATE_EDGE)
    return masks


def _is_plated(screen: Image, box: Box, is_wordy: bool) -> bool:
    """Words need a straight edge, which another line of words does not give. A figure may be on a round chip."""
    if is_wordy:
        return all(edges.mean(axis=1).max() >= _STRAIGHT_SHARE for edges in _edges_round(screen, box))
    return all(edges.any(axis=0).mean() >= _EDGED_SHARE for edges in _edges_round(screen, box))


def _label_near(caption: Caption, captions: Sequence[Caption]) -> tuple[str, ...]:
    near = []
    for other in captions:
        if other.figures or not other.words:
            continue
        across, down = boxes.gaps(other.box, caption.box) / max(other.box[3], caption.box[3])
        if down < -0.4 and across < _LABEL_BESIDE and other.box[0] < caption.box[0]:
            near.append((across / _LABEL_BESIDE, other.words))
        elif across < 0 and down < _LABEL_ABOVE and other.box[1] < caption.box[1]:
            near.append((down / _LABEL_ABOVE, other.words))
    return min(near, default=(0, ()))[1]


def _labelled(caption: Caption, captions: Sequence[Caption]) -> Caption:
    if len(caption.figures) != 1 or caption.figures[0].label:
        return caption
    label = caption.words or _label_near(caption, captions)
    return replace(caption, figures=(replace(caption.figures[0], label=label),))


def _follows_on(one: Caption, other: Caption) -> bool:
    across, down = boxes.gaps(one.box, other.box) / max(one.box[3], other.box[3])
    return bool(down < -0.5 and across < _WIDE_SPACE and (one.letters or other.letters))


def joined(captions: Sequence[Caption]) -> list[Caption]:
    """Returns them with each line whole. In a font with wide spaces, every word is found by itself."""
    lines = []
    for words in boxes.clusters(captions, _follows_on):
        words.sort(key=lambda word: word.box[0])
        figures = tuple(figure for word in words for figure in word.figures)
        box, whole = boxes.around(word.box for word in words), " ".join(word.text for word in words)
        lines.append(Caption(box, whole, figures, all(word.plated for word in words)))
    return lines


class CaptionFinder:
    """Most of a screen never changes, so a line that looks as it did before is not read again."""

    def __init__(self) -> None:
        self._read = Reuse(text.runs_of_words, gist=len, times=1, remembered=_LINES_REMEMBERED)

    def find(
        self, screen: Image, cards: Sequence[tuple[int, int, int, int]], within: Box | None = None
    ) -> list[Caption]:
        """Takes the boxes of the cards too. Only a ribbon's words are looked for on those."""
        captions = []
        left, top, _, _ = searched = within or (0, 0, screen.shape[1], screen.shape[0])
        for x, y, width, height in text.detect_lines(crop(screen, searched)):
            line = (left + x, top + y, width, height)
            for run in self._read(crop(screen, line)):
                box = _span(line, run)
                whole = "".join(symbol.text for symbol in run)
                is_wordy = sum(map(str.isalpha, whole)) >= _LETTERS_OF_A_WORD
                caption = Caption(box, whole, tuple(_figures(line, run)), _is_plated(screen, box, is_wordy))
                is_index = not is_wordy and any(holds(_inside(card), boxes.middle(box)) for card in cards)
                if fmean(symbol.chance for symbol in run) > SURE and not is_index:
                    captions.append(caption)
        return [_labelled(caption, captions) for caption in captions]


def _inside(card: tuple[int, int, int, int]) -> Box:
    """A total's badge may overlap a card's corner."""
    return boxes.padded(card, -0.03 * card[2], -0.03 * card[3])
