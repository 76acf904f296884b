"""What a run that was cut short had done, so that it can go on in the same folder."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rig.errors import InputError
from rig.record.folder import JOURNAL, has_reports
from rig.record.journal import read_events, read_station_start
from rig.run.station import Station
from rig.schema.journal import End, Ending, Plan, Pruned, Start, frames_of
from rig.vision.releases import is_upgrade

NO_CREDITS = "the credits ran out"
LEFT_ALONE = (Ending.FINISHED, Ending.LIMIT)
"""The endings after which the same command has nothing more to do."""


@dataclass(frozen=True)
class Earlier:
    folder: Path
    start: Start[Any]
    t: float
    """The time of its last event."""
    plan: Plan | None
    """The last plan that gave its place in the programme."""
    complete: bool
    lost: tuple[str, ...]
    """Frames that are journalled and did not reach the disk, as after a power cut."""

    def check(self, now: Start[Any]) -> None:
        """Raises InputError unless the run would go on with the same profile, script, models and build.

        The networks of a later release may take over from those of an earlier one.
        """
        began = self.start
        upgraded = {
            name: digest for name, digest in now.models.items() if is_upgrade(name, began.models.get(name), digest)
        }
        compared = {
            "profile": (began.profile, now.profile),
            "script": (began.sources.get("script"), now.sources.get("script")),
            "taught deck": (began.sources.get("taught"), now.sources.get("taught")),
            "set of models": (began.models | upgraded, now.models),
            "command": (began.command, now.command),
            "build": (began.build, now.build),
        }
        for name, (before, after) in compared.items():
            if before != after:
                raise InputError(
                    f"{self.folder}: cannot be resumed, since it was begun with another {name}; give a new folder"
                )


def _on_disk(frame: Path) -> bool:
    return frame.is_file() and frame.stat().st_size > 0


def read_earlier(station: Station[Any, Any, Any], folder: Path) -> Earlier | None:
    """Returns None where nothing was begun. Raises InputError if the run there is another station's."""
    if not (folder / JOURNAL).is_file():
        return None
    start = read_station_start(folder, station.kind, station.profile_type)
    t = 0.0
    plan = last = None
    lost: set[str] = set()
    for event in read_events(folder, station.events):
        t = max(t, event.t)
        last = event
        if isinstance(event, Plan) and event.step is not None:
            plan = event
        elif isinstance(event, Pruned):
            lost -= set(event.frames)
        lost.update(name for name in frames_of(event) if not _on_disk(folder / name))
    complete = isinstance(last, End) and last.ending in LEFT_ALONE and has_reports(folder)
    return Earlier(folder, start, t, plan, complete, tuple(sorted(lost)))
