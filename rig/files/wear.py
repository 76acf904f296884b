"""How often each relay of a bench has closed, kept beside the bench file."""

from collections import Counter
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from rig.errors import InputError
from rig.files.text import read_text
from rig.schema.base import Model

LIFE = 100_000
"""What makers give for a small relay under load."""


class Wear(Model):
    format: Literal[1] = 1
    operations: dict[int, int] = {}


def wear_file(bench: Path) -> Path:
    return bench.with_suffix(".wear.json")


def load_wear(path: Path) -> Counter[int]:
    """Returns the operations of each channel, and none if there is no file yet. Raises InputError if it is damaged."""
    if not path.exists():
        return Counter()
    try:
        return Counter(Wear.model_validate_json(read_text(path)).operations)
    except ValidationError:
        raise InputError(f"{path}: not a count of relay operations; move it away to count from zero") from None


def add_wear(path: Path, operations: Counter[int]) -> None:
    total = load_wear(path) + operations
    wear = Wear(operations=dict(sorted(total.items())))
    unfinished = path.with_suffix(".part")
    unfinished.write_text(wear.model_dump_json(indent=1))
    unfinished.replace(path)
