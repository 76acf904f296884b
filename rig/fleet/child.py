"""Runs one task as a process of its own, which stops and releases its buttons if its parent goes."""

import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from rig.errors import InputError
from rig.fleet.tasks import Task
from rig.record.manifest import digest_of
from rig.record.visit import read_result
from rig.schema.fleet import JobResult
from rig.schema.result import Verdict

POLL = 0.5
NOT_STARTED = "the fleet was stopped before this job ended"


def not_run(task: Task, reason: str) -> JobResult:
    """The result of a job that left none. Stopping the fleet is no fault of the rig's."""
    verdict: Verdict = "inconclusive" if reason == NOT_STARTED else "rig-error"
    return JobResult(name=task.name, bench=task.bench, verdict=verdict, reason=reason)


def _run(task: Task, folder: Path, stopped: Callable[[], bool]) -> tuple[int, str]:
    """The exit code, and the last thing that it said."""
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as said:
        command = [sys.executable, "-P", "-m", "rig", *task.arguments, f"--out={folder}", "--tethered"]
        if task.script:
            (script := Path(scratch, task.script[0])).write_bytes(task.script[1])
            command.append(f"--script={script}")
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=said, stderr=said, start_new_session=True
        ) as child:
            while child.returncode is None and not stopped():
                with suppress(subprocess.TimeoutExpired):
                    child.wait(POLL)
        said.seek(max(0, said.seek(0, 2) - 2000))
        lines = said.read().decode("utf-8", "replace").strip().splitlines()
        return child.returncode, lines[-1] if lines else ""


def run_task(task: Task, folder: Path, stopped: Callable[[], bool]) -> JobResult:
    began = time.monotonic()
    code, last_words = _run(task, folder, stopped)
    try:
        result = read_result(folder)
    except InputError:
        cause = last_words.removeprefix("rig error: ").removeprefix("error: ")
        if code in (2, 4):
            job = not_run(task, cause)
        elif stopped():
            job = not_run(task, NOT_STARTED)
        else:
            job = not_run(task, f"its process ended with status {code}, and left no result")
    else:
        job = JobResult(
            name=task.name,
            bench=task.bench,
            verdict=result.verdict,
            reason=result.reason,
            rounds=result.rounds,
            folder=folder.name,
            digest=digest_of(folder),
        )
    return job.model_copy(update={"host": socket.gethostname(), "seconds": round(time.monotonic() - began, 1)})
