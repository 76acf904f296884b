"""Reads a run's journal, of any station and any format."""

import json
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from rig.errors import InputError
from rig.record.folder import JOURNAL
from rig.record.migration import Line, Migration
from rig.schema.journal import JOURNAL_FORMAT, NO_END, End, Start, Stations

T = TypeVar("T")
RawProfile = dict[str, Any]


def _lines(path: Path) -> Iterator[tuple[int, Line]]:
    """Each line of a journal with its number, in the present format."""
    migration = Migration()
    with path.open("rb") as journal:
        for number, text in enumerate(journal, 1):
            if not text.strip():
                continue
            try:
                line = json.loads(text)
            except (ValueError, RecursionError):
                # A crash can cut the last line short; all before it stands.
                if number > 1 and not text.endswith(b"\n"):
                    return
                raise InputError(f"{path}, line {number}: not a journal event (invalid JSON)") from None
            if not isinstance(line, dict):
                raise InputError(f"{path}, line {number}: not a journal event (not a JSON object)")
            if line.get("format", JOURNAL_FORMAT) not in (1, JOURNAL_FORMAT):
                raise InputError(f"{path}: format {line['format']} is newer than this version reads")
            yield number, migration.upgrade(line)


def _parse(path: Path, number: int, value: object, kind: TypeAdapter[T]) -> T:
    try:
        return kind.validate_python(value)
    except ValidationError as error:
        raise InputError(f"{path}, line {number}: not a journal event ({error.errors()[0]['msg']})") from None


def read_first_event(folder: Path) -> Start[RawProfile] | Stations:
    """Returns the event that says what kind of run this is. A start's profile is left as it was stored."""
    path = folder / JOURNAL
    if not path.is_file():
        raise InputError(f"{folder}: not a run folder; it has no {JOURNAL}")
    number, line = next(_lines(path), (1, {}))
    if line.get("event") == "start":
        return _parse(path, number, line, TypeAdapter(Start[RawProfile]))
    if line.get("event") == "stations":
        return _parse(path, number, line, TypeAdapter(Stations))
    raise InputError(f"{path}: does not begin with a start event")


def read_station_start(
    folder: Path, kind: str, profile_type: Callable[[Mapping[str, Any]], type[T] | None]
) -> Start[T]:
    """Returns the start with its profile parsed. Raises InputError unless the run is of this one station."""
    first = read_first_event(folder)
    if isinstance(first, Start) and (model := profile_type(first.profile)):
        profile = _parse(folder / JOURNAL, 1, first.profile, TypeAdapter(model))
        return Start(**(dict(first) | {"profile": profile}))
    raise InputError(f"{folder}: not a run of a {kind} alone")


def read_events(folder: Path, kinds: TypeAdapter[T]) -> Iterator[T]:
    """Yields each event after the first. Raises InputError at a line that is not one of `kinds`."""
    path = folder / JOURNAL
    for number, line in islice(_lines(path), 1, None):
        yield _parse(path, number, line, kinds)


def read_end(folder: Path) -> End:
    """Returns how the run in this folder ended."""
    path = folder / JOURNAL
    for number, line in deque(_lines(path), maxlen=1):
        if line.get("event") == "end":
            return _parse(path, number, line, TypeAdapter(End))
    return NO_END


def station_folders(folder: Path) -> list[Path]:
    """Returns the folder of each station's own journal. For a run of one station, that is the run's folder."""
    first = read_first_event(folder)
    if isinstance(first, Stations):
        return [folder / name for name in first.folders]
    return [folder]
