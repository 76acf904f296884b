"""The catch table: every planted fault through the optics and the networks. faults [SEED...] [--only FAULT...]"""

import argparse
import sys

from hil_tests.benchmarks.harness import header, rig, row
from hil_tests.clear_view import GAMES
from rig.emulator.faults import FAULTS

NAMES = list(dict.fromkeys(fault.name for fault in FAULTS))


def is_caught(fault, seed):
    """Whether the demo exits 1 under the fault's clause and no other. Each fault gets a camera of its own."""
    own_seed = seed * 1000 + FAULTS.index(fault)
    code, result = rig("demo", "--game", fault.game, "--fault", fault.name, "--rounds", 1, "--seed", own_seed)
    found = {finding["clause"] for finding in result["findings"]}
    if code == 1 and found == {fault.clause}:
        return True
    print(f"missed {fault.name} in {fault.game}, --seed {own_seed}: exit {code}, {sorted(found)}", file=sys.stderr)
    return False


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", nargs="*", type=int, default=[1], metavar="SEED")
    parser.add_argument("--only", nargs="+", choices=NAMES, default=NAMES, metavar="FAULT")
    options = parser.parse_args()

    missed = 0
    header("Fault", "What goes wrong", *GAMES, "Caught")
    for name in options.only:
        faults = [fault for fault in FAULTS if fault.name == name]
        caught = [is_caught(fault, seed) for fault in faults for seed in options.seeds]
        missed += caught.count(False)
        clauses = dict.fromkeys(GAMES, "") | {fault.game: f"`{fault.clause}`" for fault in faults}
        row(f"`{name}`", faults[0].description, *clauses.values(), f"{caught.count(True)} of {len(caught)}")
    if missed:
        sys.exit(1)


if __name__ == "__main__":
    main()
