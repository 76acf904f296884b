"""Scripts: TOML, a CSV test matrix, or the name of a built-in suite."""

import difflib
import re
from importlib import resources
from pathlib import Path

from pydantic import ValidationError

from rig.errors import InputError
from rig.files import sheets, toml
from rig.files.text import read_text
from rig.games.blackjack.script import Script, ScriptedRound
from rig.games.blackjack.settings import NO_TEXT

SUITES = ("conformance", "scenarios", "full")
_HEADINGS = {
    "name": ("name", "test", "testname", "case", "testcase", "title"),
    "bet": ("bet", "stake", "wager", "betamount"),
    "deck": ("deck", "cards", "stackeddeck"),
    "actions": ("actions", "action", "steps", "play"),
    "strategy": ("strategy",),
    "credits": ("credits", "credit"),
    "repeat": ("repeat", "repeats", "times"),
}


def _heading(cell: str) -> str:
    return sheets.heading(cell, _HEADINGS)


def _table(path: Path, text: str) -> list[sheets.Row]:
    known, rows = sheets.from_headings(path, text, _HEADINGS)
    if not known:
        raise InputError(f"{path}: no heading row; name the columns {', '.join(_HEADINGS)}")
    return rows


def _round(place: str, columns: list[str], cells: list[str]) -> ScriptedRound:
    extra = [cell for cell in cells[len(columns) :] if cell]
    pairs = list(zip(columns, cells, strict=False))
    stray = [cell for column, cell in pairs[max(n for n, name in enumerate(columns) if name) :] if cell and not column]
    if extra or stray:
        raise InputError(
            f"{place}: more cells than headings, at {(extra or stray)[0]!r}; put quotes round a value that has the separator in it"
        )
    values = {column: cell for column, cell in pairs if column in _HEADINGS and cell.upper() not in ("", "-", "N/A")}
    if set(values) <= {"name"}:
        raise InputError(
            f"{place}: {' '.join(cells).strip()!r} has no bet, deck, actions or strategy; begin a remark with #"
        )
    if "repeat" in values:
        values["repeat"] = re.sub(r"[.,]0{1,2}$", "", values["repeat"])
    try:
        return ScriptedRound.model_validate(values)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        raise InputError(f"{place}, column {error['loc'][0]}: {toml.cause(ScriptedRound, error)}") from None


def _is_round(columns: list[str], cells: list[str]) -> bool:
    """Not an empty row, a remark, or the sum of the columns."""
    if not any(cells) or re.match(r"#(?!\d)", cells[0]):
        return False
    first = next(cell for cell in cells if cell)
    plays = any(cell for column, cell in zip(columns, cells, strict=False) if column in ("deck", "actions", "strategy"))
    summed = re.fullmatch(r"(grand |sub)?(total|sum)s?:?", first.casefold())
    return plays or not summed


def _matrix(path: Path) -> Script:
    (line, headings), *rows = _table(path, read_text(path))
    columns = list(map(_heading, headings))
    for heading, column in zip(headings, columns, strict=True):
        # Matrices have columns for people too, but a misspelt one must not drop out unnoticed.
        if column not in _HEADINGS and (
            close := difflib.get_close_matches(column, set(_HEADINGS) - set(columns), 1, 0.66)
        ):
            raise InputError(f"{path}, line {line}: unknown column {heading!r}; did you mean {close[0]}?")
        if column in _HEADINGS and columns.count(column) > 1:
            raise InputError(f"{path}, line {line}: two columns both mean {column}")
    rounds = [
        _round(f"{path}, line {number}", columns, cells)
        for number, cells in rows
        if _is_round(columns, cells) and cells != headings
    ]
    if not rounds:
        raise InputError(f"{path}: no rounds below the headings")
    return toml.validate(Script, {"name": path.stem, "round": rounds}, path, "")


def load_script(path: Path) -> Script:
    if path.suffix.lower() in (".csv", ".tsv"):
        return _matrix(path)
    return toml.load(Script, path)


def load_suite(name: str, game: str) -> Script:
    if name not in SUITES:
        raise InputError(f"unknown suite {name!r}; the suites are {', '.join(SUITES)}")
    if game == NO_TEXT:
        raise InputError(f'a suite tests the clauses of a text, and base = "{NO_TEXT}" has none; give --script instead')
    parts = [name]
    if name == "full":
        parts = ["conformance", "scenarios"]
    rounds: list[ScriptedRound] = []
    for part in parts:
        with resources.as_file(resources.files("rig.games.blackjack") / f"suites/{game}.{part}.toml") as path:
            rounds += load_script(path).round
    return Script(name=name, round=tuple(rounds))
