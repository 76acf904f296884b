"""500 rounds in real time on a bench that keeps failing; about 45 minutes. chaos [SEED [ROUNDS [FOLDER]]]"""

import sys
import tempfile
from pathlib import Path

from hil_tests.benchmarks.harness import troubles
from hil_tests.chaos import chaos_run
from hil_tests.uno import build

if __name__ == "__main__":
    seed, rounds = map(int, [*sys.argv[1:3], *[1, 500][len(sys.argv) - 1 :]])
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(sys.argv[3] if sys.argv[3:] else scratch)
        folder.mkdir(exist_ok=True)
        code, result, done, felt = chaos_run(build(Path(scratch, "firmware")), folder, rounds, seed, calm=12)
    print(f"Exit {code}: {result['rounds']}", dict(done), dict(felt), troubles(result), sep="\n")
    harm = felt["stray presses"] or felt["stuck buttons"] or felt["unknown rounds"] or result["findings"]
    sys.exit(bool(harm) or result["rounds"]["passed"] < 0.9 * rounds)
