"""A plan's jobs as `rig` commands, with what is wrong in them found before any is started."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rig.errors import InputError
from rig.files import toml
from rig.games.blackjack.scripts import SUITES
from rig.record.history import JOBS, is_fleet, runs_in
from rig.schema.fleet import MOST_JOBS, FleetPlan, Job
from rig.stations import check_script_file, load_stations


@dataclass(frozen=True)
class Task:
    name: str
    arguments: tuple[str, ...]
    bench: str | None = None
    script: tuple[str, bytes] | None = None
    """Its name and its bytes. It travels with the task, so that every host plays the same one."""


def _beside(plan: Path, name: str) -> Path:
    return (plan.parent / Path(name).expanduser()).absolute()


def _script(path: Path) -> tuple[str, bytes]:
    check_script_file(path)
    return path.name, path.read_bytes()


def _replays(job: Job, archive: Path, options: list[str]) -> Iterator[Task]:
    runs = [inner for run in runs_in(archive) for inner in (runs_in(run / JOBS) if is_fleet(run) else [run])]
    for run in runs:
        parts = [part for part in run.relative_to(archive).parts if part != JOBS]
        yield Task(re.sub(r"[^\w.-]", "_", ".".join([job.name, *parts])), ("replay", str(run), *options))


def _tasks(path: Path, plan: FleetPlan, job: Job, build: str, benches_here: bool) -> Iterator[Task]:
    given = job.model_dump(mode="json", exclude_none=True, exclude={"name", "bench", "emulator", "replay", "script"})
    given |= {key: _beside(path, given[key]) for key in ("profile", "models") if key in given}
    options = [f"--{key.replace('_', '-')}={value}" for key, value in given.items()]
    if job.suite and (job.script or job.suite not in SUITES):
        raise InputError(f"give a script, or one of the suites {', '.join(SUITES)}")
    script = _script(_beside(path, job.script)) if job.script else None
    if job.replay:
        yield from _replays(job, _beside(path, job.replay), options)
    elif job.bench:
        # Another host's path is passed on as it was written: that host may run another system.
        file = str(_beside(path, plan.benches[job.bench])) if benches_here else plan.benches[job.bench]
        if benches_here:
            load_stations(Path(file))
        yield Task(job.name, ("run", file, *options, f"--build={build}"), job.bench, script)
    else:
        yield Task(job.name, ("demo", f"--game={job.emulator}", *options, f"--build={build}"), None, script)


def load_plan(path: Path, build: str, benches_here: bool) -> tuple[FleetPlan, list[Task]]:
    plan, tasks = toml.load(FleetPlan, path), list[Task]()
    for job in plan.job:
        try:
            tasks += _tasks(path, plan, job, build, benches_here)
        except InputError as error:
            raise InputError(f"{path}: job {job.name}: {error}") from None
    if len(tasks) > MOST_JOBS:
        raise InputError(f"{path}: {len(tasks):,} jobs, with each replayed run as one; the limit is {MOST_JOBS:,}")
    if len({task.name.casefold() for task in tasks}) < len(tasks):
        raise InputError(f"{path}: a replayed run's name, JOB.FOLDER, is that of another job")
    return plan, tasks
