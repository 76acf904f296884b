"""Finds past runs, and reads a fleet's result."""

from pathlib import Path

from pydantic import ValidationError

from rig.errors import InputError
from rig.record.folder import JOURNAL
from rig.schema.fleet import FleetResult

JOBS = "jobs"
"""The folder, in a fleet's, that holds its jobs' runs."""
MOST_RUNS = 2000


def is_fleet(folder: Path) -> bool:
    return (folder / JOBS).is_dir() and not (folder / JOURNAL).exists()


def is_run(folder: Path) -> bool:
    return (folder / JOURNAL).is_file() or (folder / "result.json").is_file() or is_fleet(folder)


def runs_in(folder: Path) -> list[Path]:
    """Returns the folder itself if it is a run, or else the runs directly inside it. Raises InputError if none."""
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    if is_run(folder):
        return [folder]
    runs = sorted(path for path in folder.iterdir() if is_run(path))
    if not runs:
        raise InputError(f"{folder}: holds no run")
    if len(runs) > MOST_RUNS:
        raise InputError(f"{folder}: holds more than {MOST_RUNS:,} runs")
    return runs


def read_fleet_result(folder: Path) -> FleetResult:
    path = folder / "result.json"
    try:
        return FleetResult.model_validate_json(path.read_bytes())
    except FileNotFoundError:
        raise InputError(f"{folder}: has no result.json; the fleet is still running, or was cut short") from None
    except ValidationError:
        raise InputError(f"{path}: not a fleet's result of format 1") from None
