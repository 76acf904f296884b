"""CSV as spreadsheets save it: any separator, and perhaps a title above the headings."""

import csv
import io
import re
from collections.abc import Mapping
from pathlib import Path

from rig.errors import InputError

SEPARATORS = ",;\t|"
MOST_TITLE_LINES = 50

Row = tuple[int, list[str]]
"""A line's number, and its cells."""
Headings = Mapping[str, tuple[str, ...]]
"""Each column's name, and its spellings."""


def heading(cell: str, headings: Headings) -> str:
    """Returns the name of the column that the cell heads, or else the cell's bare word."""
    word = re.sub(r"\(.*?\)|[\W_]", "", cell.casefold())
    for name, spellings in headings.items():
        if word in spellings:
            return name
    return word


def _rows(path: Path, text: str, delimiter: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        return [(reader.line_num, [re.sub(r"\s+", " ", cell).strip() for cell in row]) for row in reader]
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}") from None


def from_headings(path: Path, text: str, headings: Headings) -> tuple[int, list[Row]]:
    """Returns how many known headings the best row has, and the rows from that one on.

    Each separator is tried. The best row has the most known headings, and of equals it is the highest.
    """
    best_score = (0, -MOST_TITLE_LINES)
    best_rows: list[Row] = []
    for separator in SEPARATORS:
        rows = _rows(path, text, separator)
        for place, (_, cells) in enumerate(rows[:MOST_TITLE_LINES]):
            known = {heading(cell, headings) for cell in cells} & set(headings)
            score = (len(known), -place)
            if score > best_score:
                best_score = score
                best_rows = rows[place:]
    return best_score[0], best_rows
