"""Tasks on a Dask cluster. Dask runs a lost worker's task again; a claim kept by the scheduler prevents that."""

import io
import time
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

from distributed import Client, Future, Security, get_client, get_worker

from rig.errors import RigError
from rig.fleet.child import POLL, broken_job, run_task, stopped_job
from rig.fleet.tasks import Task
from rig.record.folder import REPORTS
from rig.record.visit import read_result
from rig.schema.fleet import JobResult

MOST_SENT = 200 * 10**6
"""Bytes of one job's folder. Past that only the reports and the findings' frames come back."""
CONNECT_WAIT = 15
STOP_WAIT = 60
"""Seconds that running jobs get to report, once the fleet is stopped."""

Worker = dict[str, Any]
"""What the scheduler knows of a worker."""


@dataclass(frozen=True)
class Tls:
    authority: Path
    certificate: Path
    key: Path | None


def resource(bench: str) -> str:
    return f"bench-{bench}"


def _reports_and_evidence(folder: Path) -> list[Path]:
    names = list(REPORTS)
    if (folder / "result.json").is_file():
        for finding in read_result(folder).findings:
            names.append(finding.frame)
            names += [exhibit.frame for exhibit in finding.exhibits]
    return [folder / name for name in dict.fromkeys(names) if (folder / name).is_file()]


def _packed(folder: Path) -> tuple[bytes, bool]:
    """Returns a zip archive, and whether it has the whole folder."""
    files = [path for path in folder.rglob("*") if path.is_file()]
    whole = sum(path.stat().st_size for path in files) <= MOST_SENT
    if not whole:
        files = _reports_and_evidence(folder)
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packing:
        for path in files:
            if not whole and archive.tell() >= MOST_SENT:
                break
            packing.write(path, path.relative_to(folder))
    return archive.getvalue(), whole


def on_worker(task: Task, fleet: str) -> tuple[JobResult, bytes | None]:
    """Claims the task and runs it. Returns its result, and its folder as a zip archive if it left one."""
    client = get_client()
    worker = get_worker()
    if client.get_metadata([fleet, "stop"], False):
        return stopped_job(task), None
    if client.get_metadata([fleet, "claims", task.name], None):
        return broken_job(task, "its worker was lost, and the job was not run again"), None
    client.set_metadata([fleet, "claims", task.name], worker.address)

    def stopped() -> bool:
        """Also when `rig fleet` has gone, which cancels the task, or when the worker is closing."""
        state = worker.state.tasks.get(f"{fleet}-{task.name}")
        if state is None or state.state == "cancelled" or worker.status.name not in ("running", "paused"):
            return True
        return bool(client.get_metadata([fleet, "stop"], False))

    folder = Path("runs", fleet, task.name).absolute()
    result = run_task(task, folder, stopped)
    if not folder.is_dir():
        return result, None
    archive, whole = _packed(folder)
    if not whole:
        result = result.model_copy(update={"kept_at": str(folder)})
    return result, archive


class _Dispatch:
    """Hands a fleet's tasks to the workers, and collects their results."""

    def __init__(self, client: Client, fleet: str, jobs: Path, patience: float) -> None:
        self._client = client
        self._fleet = fleet
        self._jobs = jobs
        self._patience = patience
        self.waiting: list[Task] = []
        self.running: dict[Task, Future] = {}
        self._served: dict[str | None, float] = {}
        """When a worker that could take each bench's tasks was last seen."""

    def _submit(self, task: Task, workers: Sequence[Worker]) -> Future | None:
        """Returns None if the task must wait."""
        key = f"{self._fleet}-{task.name}"
        if task.bench:
            # One at a time, so that a bench keeps the plan's order.
            if any(other.bench == task.bench for other in self.running):
                return None
            return self._client.submit(
                on_worker, task, self._fleet, key=key, resources={resource(task.bench): 1}, priority=1
            )
        # Each is held back until a thread is free, or it could keep a bench's next task waiting for hours.
        if len(self.running) >= sum(worker["nthreads"] for worker in workers):
            return None
        return self._client.submit(on_worker, task, self._fleet, key=key)

    def _collect(self, task: Task, future: Future) -> JobResult:
        try:
            result, archive = future.result(CONNECT_WAIT)
        except Exception as error:  # whatever went wrong on the other host
            return broken_job(task, f"its worker failed: {error!r}")
        if archive:
            with zipfile.ZipFile(io.BytesIO(archive)) as packed:
                packed.extractall(self._jobs / task.name)
        assert isinstance(result, JobResult)
        return result

    def _trouble(self, task: Task, claimed_by: str | None, workers: Sequence[Worker]) -> str | None:
        """Returns why the task will never end, if it will not."""
        if claimed_by and claimed_by not in (worker["address"] for worker in workers):
            return f"its worker was lost, and the job was not run again; look in runs/{self._fleet} on its host"
        if task.bench:
            wanted = f"with the resource {resource(task.bench)}"
            on_offer = sum(worker["resources"].get(resource(task.bench), 0) for worker in workers)
            if on_offer > 1 and not claimed_by:
                return f"the workers offer {resource(task.bench)} more than once, so it would not be exclusive"
        else:
            wanted = "at all"
            on_offer = len(workers)

        now = time.monotonic()
        if on_offer or task.bench not in self._served:
            self._served[task.bench] = now
        if now - self._served[task.bench] > self._patience:
            return f"no worker {wanted} came in {self._patience:g} s"
        return None

    def _give_up(self, task: Task) -> None:
        # Claimed for nobody, in case a worker turns up before the cancelling reaches the scheduler.
        self._client.set_metadata([self._fleet, "claims", task.name], "nobody")
        if task in self.running:
            self.running.pop(task).cancel()
        else:
            self.waiting.remove(task)

    def poll(self) -> Iterator[JobResult]:
        """Submits what can start, and yields the result of each task that has ended or never will."""
        # The claims first: a worker that has claimed is in any later list, unless it is lost.
        claims = self._client.get_metadata([self._fleet, "claims"], {})
        by_address = self._client.scheduler_info(-1)["workers"]
        workers = [about | {"address": address} for address, about in by_address.items()]
        for task in [*self.running, *self.waiting]:
            future = self.running.get(task)
            if future and future.done():
                yield self._collect(task, self.running.pop(task))
            elif trouble := self._trouble(task, claims.get(task.name), workers):
                self._give_up(task)
                yield broken_job(task, trouble)
            elif not future and (submitted := self._submit(task, workers)):
                self.waiting.remove(task)
                self.running[task] = submitted

    def stop(self) -> None:
        self.waiting.clear()
        self._client.set_metadata([self._fleet, "stop"], True)


def connect(address: str, tls: Tls | None) -> Client:
    """Raises RigError if the scheduler cannot be reached."""
    try:
        security = None
        if tls:
            security = Security(
                require_encryption=True,
                tls_ca_file=str(tls.authority),
                tls_client_cert=str(tls.certificate),
                tls_client_key=tls.key and str(tls.key),
            )
        return Client(address, timeout=CONNECT_WAIT, security=security, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise RigError(f"cannot reach the scheduler at {address}: {error}") from error


def run_on_cluster(
    client: Client, tasks: Sequence[Task], jobs: Path, done: Callable[[JobResult], None], patience: float
) -> None:
    """Runs each task, copies its folder into `jobs`, and calls `done`. Raises RigError if the scheduler is lost.

    `patience` is how long a task waits for a worker that could take it, in seconds.
    """
    fleet = f"{time.strftime('%Y%m%d-%H%M%S')}-fleet-{uuid4().hex[:8]}"
    dispatch = _Dispatch(client, fleet, jobs, patience)
    dispatch.waiting += [task for task in tasks if task.bench]
    dispatch.waiting += [task for task in tasks if not task.bench]

    def follow(until: float) -> None:
        while (dispatch.waiting or dispatch.running) and time.monotonic() < until:
            try:
                for result in dispatch.poll():
                    done(result)
            except (OSError, RuntimeError) as error:
                raise RigError(f"the scheduler was lost: {error}") from error
            time.sleep(POLL)

    try:
        follow(float("inf"))
    except KeyboardInterrupt:
        dispatch.stop()
        follow(time.monotonic() + STOP_WAIT)
        raise
