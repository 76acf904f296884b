"""The CPU time of `rig --help` here and in an older checkout, taking turns. startup OLDER [TURNS]"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from hil_tests.benchmarks.harness import header, row

HERE = Path(__file__).parents[2]
AIM = 0.25


def cpu_seconds(checkout, cache):
    # `-m` takes the package from the working folder. Both sides keep their bytecode in `cache`, since a checkout
    # may be read-only.
    environment = os.environ | {"PYTHONPYCACHEPREFIX": cache, "OMP_NUM_THREADS": "1", "ORT_DISABLE_TELEMETRY": "1"}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    command = [sys.executable, "-m", "rig", "--help"]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=checkout, env=environment, stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(older, turns):
    times = {older: [], HERE: []}
    with tempfile.TemporaryDirectory() as cache:
        for checkout in times:
            cpu_seconds(checkout, cache)  # compiles, and is not counted
        for _ in range(turns):
            for checkout, taken in times.items():
                taken.append(cpu_seconds(checkout, cache))
    return statistics.median(times[older]), statistics.median(times[HERE])


if __name__ == "__main__":
    if len(sys.argv) < 2 or not Path(sys.argv[1], "rig/__main__.py").is_file():
        sys.exit("give a folder that holds an older checkout, as made by: git worktree add FOLDER COMMIT")
    then, now = measure(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 11)
    header("Older, ms", "This checkout, ms", "Share", "Aim")
    row(round(then * 1000), round(now * 1000), f"{now / then:.0%}", f"{AIM:.0%}")
    sys.exit(now / then > AIM)
