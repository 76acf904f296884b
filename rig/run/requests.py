"""What a user asks of a command. Each field is the option of the same name."""

from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Literal

from rig.errors import InputError


@dataclass(frozen=True, kw_only=True)
class RunRequest:
    bench_file: Path
    out: Path | None = None
    script: Path | None = None
    suite: str | None = None
    rounds: int | None = None
    cover: int | None = None
    strategy: Literal["basic", "stand"] = "basic"
    bet: Decimal | None = None
    minutes: float | None = None
    max_staked: Decimal | None = None
    table_script: Path | None = None
    resume: bool = False
    build: str = ""
    disk_budget: int | None = None


@dataclass(frozen=True, kw_only=True)
class WatchRequest:
    bench_file: Path
    out: Path | None = None
    video: Path | None = None
    rounds: int | None = None
    log: Path | None = None
    log_start: str | None = None
    build: str = ""


@dataclass(frozen=True, kw_only=True)
class ReplayRequest:
    run: Path
    out: Path | None = None
    profile: Path | None = None
    models: Path | None = None
    log: Path | None = None
    log_start: str | None = None


def refuse(what: str, **options: object) -> None:
    """Raises InputError if any of these options was given, saying that it does not apply to `what`."""
    for name, value in options.items():
        if value:
            raise InputError(f"--{name.replace('_', '-')} does not apply to {what}")


def refuse_fields(what: str, request: object, names: Collection[str]) -> None:
    """The same, for those of these names that are fields of the request."""
    refuse(what, **{name: getattr(request, name, None) for name in sorted(names)})
