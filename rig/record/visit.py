"""Reads a run's result, and keeps what a technician typed beside it."""

from pathlib import Path

from pydantic import ValidationError

from rig.errors import InputError
from rig.schema.result import Result
from rig.schema.visit import Visit

VISIT = "visit.json"


def read_visit(folder: Path) -> Visit:
    """Returns an empty visit if nothing was typed. Raises InputError if the file is damaged."""
    path = folder / VISIT
    if not path.exists():
        return Visit()
    try:
        return Visit.model_validate_json(path.read_bytes())
    except ValidationError:
        raise InputError(f"{path}: not a visit of format 1") from None


def write_visit(folder: Path, visit: Visit) -> None:
    unfinished = folder / f"{VISIT}.part"
    unfinished.write_text(visit.model_dump_json(indent=1), "utf-8")
    unfinished.replace(folder / VISIT)


def read_result(folder: Path) -> Result:
    """Raises InputError if the run has no result, or a damaged one."""
    path = folder / "result.json"
    if not path.is_file():
        raise InputError(f"{folder}: has no result.json; if the run was cut short, `rig replay` makes one")
    try:
        return Result.model_validate_json(path.read_bytes())
    except ValidationError:
        raise InputError(f"{path}: not a result of format 1") from None
