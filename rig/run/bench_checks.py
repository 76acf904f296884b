"""The result of checking a bench, and the checks that every station shares."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from rig.files.wear import LIFE, load_wear

Status = Literal["ok", "warning", "problem", "unchecked"]
MEGABYTE = 10**6
LEAST_FREE = 50 * MEGABYTE
ROUND_BYTES = MEGABYTE
WORN = 0.8
"""The share of a relay's life after which it should be replaced."""


@dataclass(frozen=True)
class Check:
    name: str
    status: Status
    finding: str
    advice: str = ""

    @classmethod
    def of(cls, name: str, sound: bool, finding: str, advice: str) -> "Check":
        """Returns a check that is ok, or else a warning with the advice."""
        if sound:
            return cls(name, "ok", finding)
        return cls(name, "warning", finding, advice)

    def __str__(self) -> str:
        if self.advice:
            return f"{self.name}: {self.finding}; {self.advice}"
        return f"{self.name}: {self.finding}"


def check_disk(folder: Path, rounds: int) -> Check:
    """Whether the disk has room for this many rounds. The folder need not exist yet."""
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    free = shutil.disk_usage(existing).free
    finding = f"{free // MEGABYTE:,} MB free, for about {max(0, free - LEAST_FREE) // ROUND_BYTES:,} rounds"
    advice = "make room, or give an --out folder on another disk"
    if free < LEAST_FREE:
        return Check("disk", "problem", finding, advice)
    return Check.of("disk", free >= LEAST_FREE + rounds * ROUND_BYTES, finding, advice)


def check_wear(path: Path) -> Check:
    channel, count = max(load_wear(path).items(), key=lambda item: item[1], default=(0, 0))
    finding = f"channel {channel} has closed {count:,} times, and a relay lasts about {LIFE:,}"
    return Check.of("relays", count < WORN * LIFE, finding, f"replace it, and take its line out of {path.name}")
