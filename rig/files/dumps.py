"""A manufacturer's deck dump: one game a line, the top of the deck first."""

import re
from array import array
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rig.errors import InputError
from rig.files.text import MEGABYTE, read_text
from rig.schema.cards import DECK, parse_card

LARGEST = 200 * MEGABYTE
MOST_POSITIONS = 52
_MOST_HEADING_LINES = 20
_MOST_DIGITS = 6
_CELL = re.compile(r"[^\s,;|\"']+")
_CARD = re.compile(r"(10|[2-9ATJQK])[CDHS]")

Row = tuple[int, list[str]]
"""A line's number, and its cells."""


class _Spellings(dict[str, int]):
    """Each card's number, by how it was written. A dump has millions of cards, and few spellings."""

    def __init__(self, numeric: bool) -> None:
        self._numeric = numeric

    def __missing__(self, word: str) -> int:
        if self._numeric:
            self[word] = int(word[:_MOST_DIGITS])
        else:
            self[word] = DECK.index(parse_card(word))
        return self[word]


def _rows(path: Path) -> list[Row]:
    rows = []
    for number, line in enumerate(read_text(path, LARGEST).split("\n"), 1):
        cells = _CELL.findall(line)
        if cells and not line.startswith("# "):
            rows.append((number, cells))
    return rows


def _begin_with_game_numbers(rows: list[Row]) -> bool:
    """Whether the first of a row's numbers is no card: it takes more values than a deck has cards."""
    first_cells = {cells[0] for _, cells in rows[-len(DECK) - 1 :]}
    return len(first_cells) > len(DECK)


def _parse_games(path: Path, rows: list[Row], numeric: bool) -> NDArray[np.int64]:
    """`numeric` says that the cards are written as numbers."""
    numbered = numeric and _begin_with_game_numbers(rows)
    spellings = _Spellings(numeric)
    places = array("q")
    width = 0
    for count, (number, cells) in enumerate(rows):
        if numbered or (not numeric and cells[0].isdecimal()):
            cells = cells[1:]
        try:
            game = [spellings[cell] for cell in cells]
        except ValueError as error:
            has_a_card = any(_CARD.fullmatch(cell.upper()) for cell in cells)
            if not width and count < _MOST_HEADING_LINES and not has_a_card:
                continue
            if numeric:
                raise InputError(f"{path}, line {number}: expected only numbers") from None
            raise InputError(f"{path}, line {number}: {error}") from None
        if width and len(game) != width:
            raise InputError(f"{path}, line {number}: {len(game)} cards, where the games before have {width}")
        width = len(game)
        places.extend(game)
    if not width:
        raise InputError(f"{path}: no games; expected one a line, as in 8S 6D 8H TC")
    return np.array(places).reshape(-1, width)


def read_dump(path: Path) -> NDArray[np.int64]:
    """Returns a row for each game, with each card's place in `DECK`. Raises InputError, naming the line.

    The file has cards, or numbers from 0 to 51 or from 1 to 52. Titles, headings and a game number are passed over.
    """
    rows = _rows(path)
    numeric = bool(rows) and all(cell.isdecimal() for cell in rows[-1][1])
    games = _parse_games(path, rows, numeric)[:, :MOST_POSITIONS]
    counts_from_one = numeric and games.min() >= 1 and games.max() == len(DECK)
    if counts_from_one:
        games -= 1
    if games.min() < 0 or games.max() >= len(DECK):
        raise InputError(
            f"{path}: the card numbers run from {games.min()} to {games.max()}; expected 0 to 51, or 1 to 52"
        )
    return games
