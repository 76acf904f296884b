"""What a run that was cut short had done, so that it can go on in the same folder."""

from dataclasses import dataclass, field
from pathlib import Path

from rig.errors import InputError
from rig.record.folder import JOURNAL, read_journal
from rig.record.manifest import digest_of
from rig.schema.journal import End, Ending, Plan, Start, frames_of

NO_CREDITS = "the credits ran out"


@dataclass
class Earlier:
    start: Start
    t: float = 0.0
    plan: Plan | None = None
    """The last round of the programme that was begun."""
    complete: bool = False
    lost: list[str] = field(default_factory=list)
    """Frames that are journalled and did not reach the disk, as after a power cut."""

    def check(self, now: Start, folder: Path) -> None:
        """One verdict must rest on one profile, one script and one set of models."""
        same = {
            "profile": self.start.profile == now.profile,
            "script": self.start.sources.get("script") == now.sources.get("script"),
            "taught deck": self.start.sources.get("taught") == now.sources.get("taught"),
            "set of models": self.start.models == now.models,
            "command": self.start.command == now.command,
            "build": self.start.build == now.build,
        }
        for name in (name for name, alike in same.items() if not alike):
            raise InputError(f"{folder}: cannot be resumed, since it was begun with another {name}; give a new folder")


def read_earlier(folder: Path) -> Earlier | None:
    """None where nothing was begun."""
    if not (folder / JOURNAL).is_file():
        return None
    start, events = read_journal(folder)
    earlier, lost = Earlier(start), set[str]()
    for event in events:
        earlier.t = max(earlier.t, event.t)
        earlier.plan = event if isinstance(event, Plan) and event.step is not None else earlier.plan
        earlier.complete = isinstance(event, End) and event.ending in (Ending.FINISHED, Ending.LIMIT)
        if event.event == "pruned":
            lost -= set(event.frames)
        else:
            lost |= {
                name for name in frames_of(event) if not (folder / name).is_file() or not (folder / name).stat().st_size
            }
    earlier.complete &= digest_of(folder) is not None and (folder / "report.html").is_file()
    earlier.lost = sorted(lost)
    return earlier
