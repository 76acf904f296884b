"""Tasks as processes on this computer."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

from rig.fleet.child import POLL, run_task
from rig.fleet.tasks import Task
from rig.schema.fleet import JobResult


def run_locally(tasks: Sequence[Task], jobs: Path, done: Callable[[JobResult], None], workers: int) -> None:
    """Runs each task into a folder in `jobs`, and calls `done` as it ends.

    Each bench takes its tasks in turn. It needs none of the `workers`, since it mostly waits for the machine.
    """
    stop = threading.Event()
    telling = threading.Lock()
    benches: dict[str, list[Task]] = {}
    for task in tasks:
        if task.bench:
            benches.setdefault(task.bench, []).append(task)

    def in_turn(queue: Sequence[Task]) -> None:
        for task in queue:
            if stop.is_set():
                return
            result = run_task(task, jobs / task.name, stop.is_set)
            with telling:
                done(result)

    with ThreadPoolExecutor(max(len(benches), 1)) as at_benches, ThreadPoolExecutor(workers) as others:
        try:
            futures = [at_benches.submit(in_turn, queue) for queue in benches.values()]
            futures += [others.submit(in_turn, [task]) for task in tasks if not task.bench]
            while wait(futures, POLL).not_done:
                pass
        finally:
            stop.set()
    for future in futures:
        future.result()
