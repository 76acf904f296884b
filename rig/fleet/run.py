"""Runs a plan of jobs, on this computer or on a cluster, and merges them into one report."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

from rig.devices.signals import uninterrupted
from rig.errors import InputError, RigError
from rig.fleet.child import broken_job, stopped_job
from rig.fleet.local import run_locally
from rig.fleet.tasks import Task, load_plan
from rig.record.folder import claim_folder
from rig.record.history import JOBS
from rig.report.fleet import write_fleet_reports
from rig.schema.fleet import FleetResult, JobResult

Runner = Callable[[Sequence[Task], Path, Callable[[JobResult], None]], None]
"""Takes the tasks, the folder for their runs, and what to call as each ends."""
_THIS_COMPUTER = ("127.0.0.1", "::1", "localhost")


@dataclass(frozen=True, kw_only=True)
class Scheduler:
    address: str
    wait: float
    """How long a job waits for a worker to join, in seconds."""
    authority: Path | None = None
    certificate: Path | None = None
    key: Path | None = None


@dataclass(frozen=True, kw_only=True)
class FleetRequest:
    plan_file: Path
    out: Path | None
    build: str
    workers: int | None
    scheduler: Scheduler | None
    """None for local processes."""
    progress: Callable[[JobResult, int, int], None]
    """Called as each job ends, with how many have ended and how many there are."""
    warn: Callable[[str], None]


def run_fleet(request: FleetRequest) -> tuple[FleetResult, Path]:
    """Returns the merged result and its folder. A job that was stopped, or never reached, is in it as inconclusive.

    Raises InputError if the plan or the scheduler's settings are wrong, and RigError if the scheduler cannot be reached.
    """
    plan, tasks = load_plan(request.plan_file, request.build, benches_here=request.scheduler is None)
    began = datetime.now(UTC).isoformat(timespec="seconds")
    ended: dict[str, JobResult] = {}

    def note(job: JobResult) -> None:
        ended[job.name] = job
        request.progress(job, len(ended), len(tasks))

    with _runner(request, tasks) as run:
        folder = claim_folder(request.out, "fleet")
        (folder / JOBS).mkdir()
        unfinished: Callable[[Task], JobResult] = stopped_job
        try:
            run(tasks, (folder / JOBS).absolute(), note)
        except KeyboardInterrupt:
            pass  # the jobs that have ended are still reported
        except RigError as error:
            unfinished = partial(broken_job, reason=str(error))
        with uninterrupted(then_obey=False):
            jobs = [ended.get(task.name) or unfinished(task) for task in tasks]
            name = plan.name or request.plan_file.stem
            return write_fleet_reports(folder, name, began, request.build, jobs), folder


@contextmanager
def _runner(request: FleetRequest, tasks: Sequence[Task]) -> Iterator[Runner]:
    scheduler = request.scheduler
    if scheduler is None:
        yield partial(run_locally, workers=request.workers or _spare_cores(tasks))
        return
    if not find_spec("distributed"):
        raise InputError("--scheduler needs Dask: pip install 'vlt-rig[fleet]'")
    from rig.fleet import cluster

    _check_security(scheduler, request.warn)
    tls = None
    if scheduler.authority and scheduler.certificate:
        tls = cluster.Tls(scheduler.authority, scheduler.certificate, scheduler.key)
    with cluster.connect(scheduler.address, tls) as client:
        yield lambda tasks, jobs, note: cluster.run_on_cluster(client, tasks, jobs, note, scheduler.wait)


def _spare_cores(tasks: Sequence[Task]) -> int:
    benches = {task.bench for task in tasks if task.bench is not None}
    return max(1, (os.cpu_count() or 1) - len(benches))


def _check_security(scheduler: Scheduler, warn: Callable[[str], None]) -> None:
    mismatch = "a tls:// address goes with --tls-ca and --tls-cert, and no other address does"
    if scheduler.address.startswith("tls://"):
        if not (scheduler.authority and scheduler.certificate):
            raise InputError(mismatch)
        return
    if scheduler.authority or scheduler.certificate or scheduler.key:
        raise InputError(mismatch)
    host_and_port = scheduler.address.rpartition("//")[2]
    if urlsplit(f"//{host_and_port}").hostname not in _THIS_COMPUTER:
        warn("without TLS, anyone who can reach the scheduler can run programs on the benches' hosts")
