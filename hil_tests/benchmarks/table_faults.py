"""The table's catch table: every planted fault through the optics and the networks."""

import argparse
import sys

from hil_tests.benchmarks.harness import header, rig, row, troubles
from rig.emulator.table.faults import TABLE_FAULTS


def caught(fault, seed, *options):
    """Whether the run fails under the fault's clause and no other. A miss is described on stderr."""
    command = ("demo", "--game", "heads-up", "--fault", fault.name, "--seed", seed, *options)
    code, result = rig(*command)
    if code == 1 and {finding["clause"] for finding in result["findings"]} == {fault.clause}:
        return True
    print("rig", *command, f"exits {code}: {troubles(result)}", file=sys.stderr, flush=True)
    return False


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--seeds", type=int, nargs="+", metavar="SEED", help="one run of each fault for each; default 1"
    )
    parser.add_argument("bare_seeds", type=int, nargs="*", metavar="SEED", help="the same as --seeds")
    arguments = parser.parse_args()
    seeds = arguments.seeds or arguments.bare_seeds or [1]

    runs = catches = 0
    header("Fault", "What goes wrong", "Clause", "With the keypad", "Camera alone")
    for place, fault in enumerate(TABLE_FAULTS):
        ways = [()]
        if fault.by_camera:
            ways.append(("--no-keypad",))
        cells = ["", ""]
        for column, options in enumerate(ways):
            count = sum(caught(fault, seed * 1000 + place, *options) for seed in seeds)
            cells[column] = f"{count} of {len(seeds)}"
            runs += len(seeds)
            catches += count
        row(f"`{fault.name}`", fault.description, f"`{fault.clause}`", *cells)
    print(f"\n{catches} of {runs} runs were caught")
    sys.exit(catches < runs)


if __name__ == "__main__":
    main()
