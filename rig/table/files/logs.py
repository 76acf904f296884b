"""A dealer's typed log: CSV with headings, or plain lines such as `12:03 seat 1 raises to 60`."""

import difflib
import re
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

from pydantic import ValidationError

from rig.errors import InputError
from rig.files import sheets, toml
from rig.files.text import MEGABYTE, read_text
from rig.schema.money import parse_amount
from rig.table.schema.events import WORDS, Entry
from rig.table.schema.script import parse_time

LARGEST = 4 * MEGABYTE
_HEADINGS = {
    "time": ("time", "t", "at", "clock"),
    "seat": ("seat", "player"),
    "action": ("action", "event", "entry"),
    "amount": ("amount", "chips", "to"),
}
_LINE = re.compile(
    r"(?P<time>\S+)\s+(?:(?P<seat>(?:seat\s*)?\d+)\s+)?(?P<action>all in|\S+)(?:\s+to\b)?(?:\s+(?P<amount>.+))?",
    re.IGNORECASE,
)


def _word(text: str) -> str:
    word = re.sub(r"all[\s_]?in", "all-in", text.casefold())
    for spelling in (word, word.removesuffix("s"), word + "s"):
        if spelling in WORDS:
            return spelling
    if close := difflib.get_close_matches(word, WORDS, 1):
        advice = f"did you mean `{close[0]}`?"
    else:
        advice = f"they are {', '.join(WORDS)}"
    raise InputError(f"{text[:30]!r} is not an entry; {advice}")


def _amount(text: str) -> Decimal | None:
    if not text:
        return None
    # Neither chips nor cents come in thousandths, so here 1,500 can only be thousands.
    grouped = re.fullmatch(r"\$?\s*[1-9]\d{0,2}([,.'’ ]\d{3})+", text)
    if grouped:
        text = re.sub(r"\D", "", text)
    return parse_amount(text)


def _entry(cells: dict[str, str], start: float) -> Entry:
    seat = re.fullmatch(r"(?i)(?:(?:seat\s*)?0*([12])(?:[.,]0+)?)?", cells.get("seat", ""))
    if not seat:
        raise InputError(f"{cells['seat'][:20]!r} is not a seat; they are 1 and 2")
    t = parse_time(cells.get("time", "")) - start
    fields = {"t": t, "source": "log", "seat": int(seat[1] or 0), "word": _word(cells.get("action", ""))}
    try:
        return Entry.model_validate(fields | {"amount": _amount(cells.get("amount", ""))})
    except ValidationError as invalid:
        raise InputError(toml.cause(Entry, invalid.errors()[0])) from None


def _lines(path: Path, text: str) -> Iterator[tuple[int, dict[str, str]]]:
    known, rows = sheets.from_headings(path, text, _HEADINGS)
    if known < 2:
        for number, line in enumerate(text.split("\n"), 1):
            if line := line.partition("#")[0].strip():
                if not (match := _LINE.fullmatch(line)):
                    raise InputError(
                        f"{path}, line {number}: expected a time, a seat, an entry and its amount, as in `12:03 1 raise 60`"
                    )
                yield number, match.groupdict("")
        return
    columns = [sheets.heading(cell, _HEADINGS) for cell in rows[0][1]]
    for name in _HEADINGS:
        if columns.count(name) != 1:
            raise InputError(
                f"{path}, line {rows[0][0]}: expected one `{name}` column; the columns are {', '.join(_HEADINGS)}"
            )
    for number, cells in rows[1:]:
        named = {name: cell for name, cell in zip(columns, cells, strict=False) if name in _HEADINGS}
        if any(cells[len(columns) :]):
            raise InputError(
                f"{path}, line {number}: more cells than headings; put quotes round an amount that has a comma"
            )
        if any(named.values()) and not cells[0].startswith("#") and cells != rows[0][1]:
            yield number, named


def load_log(path: Path, start: float = 0.0) -> list[Entry]:
    """`start` is the log's time at the first frame."""
    text = read_text(path, LARGEST)
    entries = list[Entry]()
    if (stated := re.search(r"(?im)^\W*format\W+(\d+)", text[:500])) and stated[1] != "1":
        raise InputError(f"{path}: format {stated[1]} is not one that this version reads; it reads format 1")
    for number, cells in _lines(path, text):
        try:
            entry = _entry(cells, start)
            if entries and entry.t < entries[-1].t:
                raise InputError(f"{cells['time']} is earlier than the line before")
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
        entries.append(entry)
    if not entries:
        raise InputError(f"{path}: has no entries")
    return entries
