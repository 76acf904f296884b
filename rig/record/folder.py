"""Writes and reads a run folder."""

import hashlib
import json
import os
import tempfile
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import count, islice
from pathlib import Path
from typing import Annotated, TypeVar

import cv2
import numpy as np
from pydantic import Field, TypeAdapter, ValidationError

from rig.devices.frames import Frame
from rig.errors import InputError, RigError
from rig.pixels import Image
from rig.record.manifest import MANIFEST
from rig.record.migration import Line, Migration
from rig.schema.journal import JOURNAL_FORMAT, NO_END, End, Event, Plan, Pruned, Start, Stations, Timed
from rig.table.schema.events import TableEvent, TableStart

JOURNAL, TAUGHT = "journal.jsonl", "taught.json"
REPORTS = ("result.json", "junit.xml", "report.html", MANIFEST)
RESERVE, RESERVE_PER_FRAME = 2 * 2**20, 1024
_EVENT: TypeAdapter[Event] = TypeAdapter(Event)
_TABLE_EVENT: TypeAdapter[TableEvent] = TypeAdapter(TableEvent)
_FIRST: TypeAdapter[Timed] = TypeAdapter(Annotated[Event | TableStart | Stations, Field(discriminator="event")])
E = TypeVar("E")


def new_name(folder: Path, name: str, suffix: str = "") -> Path:
    stem = f"{datetime.now().astimezone():%Y%m%d-%H%M%S}-{name}"
    return next(path for n in count(1) if not (path := folder / (stem + f"-{n}" * (n > 1) + suffix)).exists())


def claim_folder(path: Path | None, name: str) -> Path:
    """An empty folder. Earlier evidence is never written over."""
    path = path or new_name(Path("runs"), name)
    try:
        path.mkdir(parents=True, exist_ok=True)
        if any(path.iterdir()):
            raise InputError(f"{path}: not empty; give a new folder, so that nothing is overwritten")
    except OSError as error:
        raise InputError(f"{path}: cannot be used as a folder ({error.strerror})") from error
    return path


class RunFolder:
    def __init__(self, path: Path, resume: bool = False) -> None:
        self.path = path
        try:
            (path / "frames").mkdir(exist_ok=resume)
            if resume:
                self._reopen()
            numbers = (int(frame.stem) for frame in (path / "frames").iterdir() if frame.stem.isdecimal())
            self._frames = count(max(numbers, default=0) + 1)
            self.size = sum(file.stat().st_size for file in path.rglob("*") if file.is_file())
            self._journal = (path / JOURNAL).open("ab" if resume else "xb", buffering=0)
            # Disk space that is given back at the end, so that a disk that filled up still gets its report.
            self._reserve = tempfile.TemporaryFile(buffering=0, dir=path)  # noqa: SIM115
            self._reserve.write(os.urandom(RESERVE))
        except OSError as error:
            raise RigError(f"cannot write to {path}: {error.strerror}") from error

    def _reopen(self) -> None:
        """The old reports go, or a second crash would leave them to speak for a longer journal."""
        for name in REPORTS:
            (self.path / name).unlink(missing_ok=True)
        with (self.path / JOURNAL).open("r+b") as journal:
            journal.truncate(sum(len(line) for line in journal if line.endswith(b"\n")))

    def skip_frames_to(self, name: str) -> None:
        """The journal may name frames that are gone, and a name must not be used twice."""
        self._frames = count(max(next(self._frames), int(Path(name).stem) + 1))

    def append(self, event: Timed) -> None:
        line = event.model_dump_json().encode() + b"\n"
        whole, self.size = self._journal.tell(), self.size + len(line)
        try:
            while line:
                line = line[self._journal.write(line) :]
            if isinstance(event, Plan | Pruned | End):
                os.fsync(self._journal.fileno())
        except OSError as error:
            # Half a line would spoil the next one too.
            with suppress(OSError):
                self._journal.truncate(self._journal.seek(whole))
            raise RigError(f"cannot write {self.path / JOURNAL}: {error.strerror}") from error

    def save_frame(self, frame: Frame) -> tuple[str, str]:
        """Returns the name in the folder, and the file's SHA-256."""
        suffix, quality = (".png", []) if frame.lossless else (".jpg", [cv2.IMWRITE_JPEG_QUALITY, 88])
        data = frame.jpeg or cv2.imencode(suffix, frame.image, quality)[1].tobytes()
        name = f"frames/{next(self._frames):06}{suffix}"
        self.write(name, data)
        with suppress(OSError):
            self._reserve.write(os.urandom(RESERVE_PER_FRAME))
        return name, hashlib.sha256(data).hexdigest()

    def write(self, name: str, data: bytes) -> None:
        try:
            self.size += (self.path / name).write_bytes(data)
        except OSError as error:
            with suppress(OSError):
                (self.path / name).unlink()
            raise RigError(f"cannot write {self.path / name}: {error.strerror}") from error

    def size_of(self, name: str) -> int:
        return (self.path / name).stat().st_size if (self.path / name).is_file() else 0

    def delete(self, name: str) -> None:
        self.size -= self.size_of(name)
        (self.path / name).unlink(missing_ok=True)

    def release_reserve(self) -> None:
        self._reserve.close()

    def close(self) -> None:
        self.release_reserve()
        self._journal.close()


def frame_bytes(folder: Path, name: str, sha256: str | None = None) -> bytes:
    path = folder / name
    if Path(name).parent != Path("frames") or not path.is_file():
        raise InputError(f"{folder}: the frame {name} is missing")
    data = path.read_bytes()
    if sha256 and hashlib.sha256(data).hexdigest() != sha256:
        raise InputError(f"{path}: changed since it was recorded")
    return data


def decode(data: bytes) -> Image:
    image = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR) if data else None
    if image is None:
        raise InputError("a recorded frame is not a picture")
    return image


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


def _parse(path: Path, number: int, line: Line, kinds: TypeAdapter[E]) -> E:
    try:
        return kinds.validate_python(line)
    except ValidationError as error:
        raise InputError(f"{path}, line {number}: not a journal event ({error.errors()[0]['msg']})") from None


def _events(path: Path, kinds: TypeAdapter[E]) -> Iterator[E]:
    for number, line in _lines(path):
        yield _parse(path, number, line, kinds)


def read_end(folder: Path) -> End:
    """How the run in this folder ended, at any station."""
    path = folder / JOURNAL
    for number, line in deque(_lines(path), maxlen=1):
        if line.get("event") == "end":
            return _parse(path, number, line, TypeAdapter(End))
    return NO_END


def read_start(folder: Path) -> Start | TableStart | Stations:
    """A journal's first event, which says what kind of run it is."""
    path = folder / JOURNAL
    if not path.is_file():
        raise InputError(f"{folder}: not a run folder; it has no {JOURNAL}")
    start = next(_events(path, _FIRST), None)
    if not isinstance(start, Start | TableStart | Stations):
        raise InputError(f"{path}: does not begin with a start event")
    return start


def read_journal(folder: Path) -> tuple[Start, Iterator[Event]]:
    if not isinstance(start := read_start(folder), Start):
        raise InputError(f"{folder}: not a run of a cabinet alone")
    return start, islice(_events(folder / JOURNAL, _EVENT), 1, None)


def read_table_journal(folder: Path) -> tuple[TableStart, Iterator[TableEvent]]:
    if not isinstance(start := read_start(folder), TableStart):
        raise InputError(f"{folder}: not a run of a table alone")
    return start, islice(_events(folder / JOURNAL, _TABLE_EVENT), 1, None)
