"""Matches the text of a message to a profile's phrases. Case, spaces, punctuation and slips of OCR do not count."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

LETTERS_FOR_A_SLIP = 5
"""A word may have one letter wrong, missing or extra for each so many that it has."""
_LOOKALIKES = {"o": "[o0]", "0": "[o0]", "i": "[i1l]", "l": "[i1l]", "1": "[i1l]"}
_BREAK, _GAP = "_", "#"
"""Between digits that were apart: by a separator that a figure may have, and by anything else."""
_LONG_FIGURES = ("amount", "number")
"""The placeholders that may have separators in them. Any other is a total."""
_TOTAL, _LONG_FIGURE = r"\d{1,2}", rf"\d+(?:{_BREAK}\d+)*"
_WORD = re.compile(r"[^\W\d_]+")
_SENTENCE_END = re.compile(r"(?<=[!?])\s*(?=[^\W\d_])|(?<=[.,;|])\s*(?=[^\W\d_])")
_MISREAD_EXCLAMATION = re.compile(r"(?<=[^\W\d_]{3})I(?=\s*(?:$|[-+$€£\d]))")
_SIGNS_BEFORE = re.compile(r"([-−+][$€£]?|[$€£]-?)?\.?$")
"""A dash with a space after it is punctuation, and no minus."""


@dataclass(frozen=True)
class Found:
    """One phrase in a text."""

    phrases: frozenset[str]
    """All those that are spelt this way."""
    figures: Mapping[str, str]
    """What stood in each placeholder, with its sign, separators and unit."""


def sentences(text: str) -> list[str]:
    """
    >>> sentences("Dealer busts! You win $1.50. Play again?"), sentences("PUSHI $5")
    (['Dealer busts!', 'You win $1.50.', 'Play again?'], ['PUSH! $5'])
    """
    text = _MISREAD_EXCLAMATION.sub("!", re.sub(r"[{}]", "", text))
    return [part.strip() for part in _SENTENCE_END.split(text) if re.search(r"\w", part)]


def _plain(text: str) -> str:
    """In lower case and without accents, which a speck can add to any letter."""
    return "".join(unicodedata.normalize("NFD", character)[0] for character in text.casefold())


@cache
def _pattern(phrase: str) -> re.Pattern[str]:
    """Over a squeezed text. A placeholder that recurs is named only the first time."""
    parts, named = [], set()
    for part in re.findall(r"\{\w+\}|[^\W_]", _plain(phrase)):
        if len(part) == 1:
            parts.append(_LOOKALIKES.get(part, part))
            continue
        name = part.strip("{}")
        digits = _TOTAL
        if name in _LONG_FIGURES:
            digits = _LONG_FIGURE
        if name not in named:
            digits = f"(?P<{name}>{digits})"
        named.add(name)
        parts.append(digits)
    return re.compile("".join(f"{part}[{_BREAK}{_GAP}]?" for part in parts))


def _squeezed(text: str) -> tuple[str, list[int]]:
    """Returns the letters and digits alone, with a break between digits that were apart, and where each one stood."""
    kept: list[tuple[str, int]] = []
    for place, character in enumerate(text):
        if character.isdigit() and kept and kept[-1][0].isdigit() and kept[-1][1] < place - 1:
            if re.fullmatch(r"\s*[.,']?\s*", text[kept[-1][1] + 1 : place]):
                kept.append((_BREAK, place - 1))
            else:
                kept.append((_GAP, place - 1))
        if character.isalnum():
            kept.append((character, place))
    return "".join(character for character, _ in kept), [place for _, place in kept]


@cache
def _vocabulary(phrases: frozenset[str]) -> list[str]:
    """Each word, and each run of words as OCR gives it when it loses the spaces."""
    words = set()
    for phrase in phrases:
        for stretch in re.split(r"\{\w+\}|\d+", _plain(phrase)):
            own = _WORD.findall(stretch)
            words |= {*own, "".join(own)}
    return sorted(words)


def _respelt(word: str, vocabulary: list[str]) -> str:
    """The known word that this is a slip for, if there is just one."""
    # An exclamation mark is often read as a letter.
    if word not in vocabulary and len(word) > 3 and word.endswith(("i", "l")) and word[:-1] in vocabulary:
        return word[:-1]
    near = process.extract(word, vocabulary, scorer=Levenshtein.distance, score_cutoff=2, limit=None)
    slips = [known for known, distance, _ in near if distance * LETTERS_FOR_A_SLIP <= len(known)]
    if word in vocabulary or len(slips) != 1:
        return word
    return slips[0]


def _figure(text: str, start: int, end: int) -> str:
    before = _SIGNS_BEFORE.search(text, 0, start)
    assert before
    unit = ""
    if text[end:].lstrip().startswith("¢"):
        unit = "¢"
    return before[0] + text[start:end] + unit


def _exact(text: str, phrases: frozenset[str]) -> list[Found] | None:
    squeezed, places = _squeezed(text)
    found, position = [], 0
    while position < len(squeezed):
        matches = [_pattern(phrase).match(squeezed, position) for phrase in sorted(phrases)]
        longest = max(filter(None, matches), key=lambda match: match.end(), default=None)
        if longest is None or longest.end() == position:
            return None
        alike = frozenset(phrase for phrase in phrases if _pattern(phrase) == longest.re)
        spans = {name: (places[longest.start(name)], places[longest.end(name) - 1] + 1) for name in longest.groupdict()}
        found.append(Found(alike, {name: _figure(text, *span) for name, span in spans.items()}))
        position = longest.end()
    return found


def find_phrases(text: str, phrases: Collection[str]) -> list[Found] | None:
    """Returns the phrases that make up the text, in order, or None if any of it is in no phrase.

    >>> [sorted(one.phrases) for one in find_phrases("DEALFR BUSTS - play again", ["Dealer busts", "Play again"])]
    [['Dealer busts'], ['Play again']]
    >>> find_phrases("You lose -$1,250.50", ["You lose {amount}"])[0].figures
    {'amount': '-$1,250.50'}
    """
    known, text = frozenset(phrases), _plain(text)
    if (found := _exact(text, known)) is not None:
        return found
    return _exact(_WORD.sub(lambda word: _respelt(word[0], _vocabulary(known)), text), known)
