"""Turns the readings of a format-1 journal, which knew only blackjack's regions, into readings of named regions."""

from typing import Any


def migrate_glimpse(stored: Any) -> Any:
    """Takes a stored glimpse of either format, and returns it with `rows`.

    Format 1 did not say where each hand lay, so the rows are numbered by position.
    """
    if not isinstance(stored, dict) or not isinstance(stored.get("hands"), list | tuple):
        return stored
    glimpse = dict(stored)
    glimpse["rows"] = {f"hands[{number}]": ranks for number, ranks in enumerate(glimpse.pop("hands"), 1)}
    return glimpse
