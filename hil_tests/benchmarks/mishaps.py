"""Sound matches with spoilt evidence, which must never fail. No pixels. mishaps [MATCHES [FIRST_SEED]]"""

import argparse
import random
import sys
from collections import Counter

from hil_tests.benchmarks.harness import header, row
from hil_tests.table.clear_table import PROFILE, STACKED, by_camera, judged, played
from hil_tests.table.mishaps import MISHAPS
from rig.table.play.improvise import improvise

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("matches", type=int, nargs="?", default=30)
    parser.add_argument("first_seed", type=int, nargs="?", default=1000)
    arguments = parser.parse_args()
    seeds, failed = range(arguments.first_seed, arguments.first_seed + arguments.matches), 0
    journals = {seed: played(improvise(PROFILE, seed, 16), seed=seed) for seed in seeds}
    header("Mishap", "Hands judged", "Passed", "Failed")
    for mishap in MISHAPS:
        counts = Counter()
        for seed, journal in journals.items():
            events = mishap(journal, random.Random(seed))
            for evidence in (events, by_camera(events)):
                for profile in (PROFILE, STACKED):
                    result = judged(evidence, profile)
                    counts.update(result.rounds.model_dump())
                    for finding in result.findings:
                        print(seed, len(evidence), profile.laid_flat, finding.round, finding.summary, file=sys.stderr)
        failed += counts["failed"]
        row(mishap.__name__.replace("_", " "), counts["played"], counts["passed"], counts["failed"])
    sys.exit(failed > 0)
