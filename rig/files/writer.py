"""Writes settings as TOML that a person can read and edit. A file that exists keeps its comments."""

import shutil
from collections.abc import Mapping
from decimal import Decimal
from itertools import count
from pathlib import Path
from typing import Any

import tomlkit

from rig.files.toml import read_source

_TABLES = {
    "rules": "Settings that are not here keep their defaults.",
    "screen": "The straightened screen and one whole card, as [width, height]. Art may move in the `animated` boxes.",
    "dealer": "A zone holds the whole of the longest hand. `pitch` is the distance from one card to the next.",
    "hand": "The five cards. `pitch` is the distance from one to the next, and `held` is the first one's sign.",
    "hands": "The player's hands, in the order in which they are played.",
    "meters": "`unit` is what one on the meter is worth.",
    "options": "Each option's box, and its colours when lit and unlit.",
    "phrases": "The machine's words for each outcome. Only words that are here can fail a round.",
    "buttons": "How each is pressed: by its channel, at a place to click, or wherever its text stands in its box.",
    "habits": "Ways of this machine that its screen does not show.",
    "timing": "In seconds. The screen is read once it has rested for `still`, or in a watch for `still_watched`.",
    "camera": '`corners` is "auto", "full", or four points clockwise from the top left.',
    "actuator": "What presses the buttons.",
    "sas": "The machine's accounting meters, over SAS.",
    "stacker": "Tells a development build what to deal.",
    "table": "The straightened picture and one card, as [width, height], and a chip's diameter.",
    "seats": "Seat 1, then seat 2.",
    "chips": "What a tournament chip of each colour is worth.",
    "wager_chips": "The money chips in which wagers are made.",
    "keypad": "The dealer's keypad.",
}
_LINES = {
    "paytable": "a box round each panel",
    "banner": "the line that names the outcome",
    "clears_itself": "the rig waits for a bare table, unless a lamp or a button offers the deal",
    "plain_words": "a message that is not in [phrases] passes if it is plain English and true",
    "profile": "paths count from this file's folder",
}


def _item(value: Any, depth: int, key: str) -> Any:
    if isinstance(value, Mapping):
        table: Any = tomlkit.inline_table()
        if depth == 0 or key == "camera":
            table = tomlkit.table()
        for name, inner in value.items():
            table[name] = _item(inner, depth + 1, name)
        return table
    if isinstance(value, Decimal):
        return float(value)
    if not isinstance(value, list | tuple):
        return value
    if depth == 0 and value and isinstance(value[0], Mapping):
        tables = tomlkit.aot()
        for entry in value:
            tables.append(_item(entry, depth, key))
        return tables
    return [_item(entry, depth + 1, "") for entry in value]


def _explain(document: tomlkit.TOMLDocument, key: str) -> None:
    item: Any = document.item(key)
    if isinstance(item, tomlkit.items.AoT):
        item = item[0]
    if isinstance(item, tomlkit.items.Table):
        note = _TABLES.get(key)
    else:
        note = _LINES.get(key)
    if note:
        item.comment(note)


def _update(table: Any, settings: Mapping[str, Any], depth: int) -> None:
    """Changes only what differs, so that the file's own comments and order stay."""
    for key in [key for key in table if key not in settings]:
        del table[key]
    for key, value in settings.items():
        present = table.get(key)
        if isinstance(value, Mapping) and isinstance(present, Mapping):
            _update(present, value, depth + 1)
        elif isinstance(present, tomlkit.items.AoT) and value:
            del present[len(value) :]
            for entry, wanted in zip(present, value, strict=False):
                _update(entry, wanted, depth + 1)
            for wanted in value[len(present) :]:
                present.append(_item(wanted, depth, key))
        elif present != _item(value, depth, key):
            table[key] = _item(value, depth, key)


def render(path: Path | None, heading: str, settings: Mapping[str, Any], rule_notes: Mapping[str, str] = {}) -> str:
    """Returns the file's text with these settings, or a new text under `heading` if there is no file.

    Each new part gets a comment, and each new rule the one that `rule_notes` has for it.
    """
    text = "".join(f"# {line}\n" for line in heading.splitlines())
    if path and path.exists():
        text = read_source(path)
    document = tomlkit.parse(text)
    new_parts = [key for key in settings if key not in document]
    new_rules = [key for key in settings.get("rules", {}) if key not in document.get("rules", {})]
    _update(document, settings, 0)
    for key in new_parts:
        _explain(document, key)
    rules: Any = document.get("rules")
    for key in new_rules:
        if isinstance(rules, tomlkit.items.Table) and key in rule_notes:
            rule: Any = rules.item(key)
            rule.comment(rule_notes[key])
    return tomlkit.dumps(document)


def set_aside(path: Path) -> Path | None:
    """Copies a file that is about to be replaced to a name that is free, and returns that. Returns None for no file."""
    if not path.exists():
        return None
    names = (path.with_name(f"{path.stem}.before-{number}{path.suffix}") for number in count(1))
    return Path(shutil.copyfile(path, next(name for name in names if not name.exists())))


def write(path: Path, text: str) -> None:
    unfinished = path.with_suffix(".part")
    unfinished.write_text(text, "utf-8")
    unfinished.replace(path)
