"""Reviewers' notes, in a file of their own: they are added to, and never touch the evidence."""

import os
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from rig.errors import InputError
from rig.schema.base import Model

NOTES = "notes.jsonl"
LONGEST_NAME = 200
LONGEST_NOTE = 5000


class ReviewNote(Model):
    format: Literal[1] = 1
    round: int
    written: str
    reviewer: str
    text: str


def add_note(folder: Path, round: int, reviewer: str, text: str) -> None:
    if not (0 < len(reviewer.strip()) <= LONGEST_NAME and 0 < len(text.strip()) <= LONGEST_NOTE):
        raise InputError(f"a note needs a reviewer's name, and text of up to {LONGEST_NOTE:,} characters")
    now = datetime.now(UTC).isoformat(timespec="seconds")
    note = ReviewNote(round=round, written=now, reviewer=reviewer.strip(), text=text.strip())
    with (folder / NOTES).open("ab") as file:
        # On a line of its own, even after one that a crash cut short.
        if file.tell():
            file.write(b"\n")
        file.write(note.model_dump_json().encode())
        file.flush()
        os.fsync(file.fileno())


def read_notes(folder: Path) -> list[ReviewNote]:
    """Returns them in the order of writing, without any that a crash cut short."""
    path = folder / NOTES
    if not path.exists():
        return []
    notes = []
    for line in path.read_bytes().splitlines():
        with suppress(ValidationError):
            notes.append(ReviewNote.model_validate_json(line))
    return notes
