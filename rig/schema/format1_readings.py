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


def migrate_reading(stored: Any) -> Any:
    """Takes a stored reading of either format, and returns it with `rows`, `texts` and `lamps`.

    Raises ValueError for a format-1 reading with a part that is missing or of the wrong type.
    """
    if not isinstance(stored, dict) or "dealer" not in stored:
        return stored
    try:
        return _named_regions(dict(stored))
    except KeyError as error:
        raise ValueError(f"a reading of format 1 has no {error}") from error
    except (TypeError, AttributeError) as error:
        raise ValueError(f"a reading of format 1 is damaged: {error}") from error


def _named_regions(reading: dict[str, Any]) -> dict[str, Any]:
    rows = {}
    texts = {f"meters.{name}": meter for name, meter in reading.pop("meters").items()}
    lamps = {f"options.{name}": lamp for name, lamp in reading.pop("options").items()}
    for stored in (reading.pop("dealer"), *reading.pop("hands")):
        hand = dict(stored)
        name = _row_name(hand.pop("zone"))
        for part in ("total", "label"):
            if text := hand.pop(part, None):
                texts[f"{name}.{part}"] = text
        if (marked := hand.pop("marked", None)) is not None:
            lamps[f"{name}.marker"] = _lamp(marked)
        rows[name] = hand
    if banner := reading.pop("banner", None):
        texts["banner"] = banner
    if reading.pop("attract", False):
        lamps["attract"] = _lamp(True)
    return reading | {"rows": rows, "texts": texts, "lamps": lamps}


def _row_name(zone: int) -> str:
    if zone < 0:
        return "dealer"
    return f"hands[{zone + 1}]"


def _lamp(lit: bool) -> dict[str, Any]:
    """Format 1 kept a marker or an attract sign only where it was sure, and without a score."""
    return {"lit": lit, "confidence": 1.0}
