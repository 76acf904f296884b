"""Whether random illegal changes to one round of a sound journal are caught. None may pass, and 90% must fail."""

import argparse
import sys

from hil_tests.benchmarks.harness import header, row
from hil_tests.journals.changes import CHANGED_ROUND, KINDS, changed_journal
from hil_tests.journals.events import result_of
from hil_tests.journals.oracle import objection
from hil_tests.journals.screens import describe
from hil_tests.journals.trials import complaints, print_grouped, run_all, try_until_illegal

MUST_FAIL = 0.9


def show(kind, seed):
    """Prints that change's machine and screens, and what the oracle and the auditor make of them."""
    changed = changed_journal(kind, seed)
    print(changed.machine.profile.rules, changed.machine.habits, describe(changed.journal), sep="\n")
    print(f"Change: {changed.name}, in round {CHANGED_ROUND}")
    print(f"Oracle: {objection(changed.journal) or 'legal'}")
    result = result_of(changed.journal)
    print(f"Auditor: {result.verdict}, {result.reason}")
    for number, reason in complaints(result):
        print(f"  round {number}: {reason}")


def where(trial):
    return f"--show {trial.kind} {trial.seed}"


def print_row(name, trials):
    illegal = [trial.outcome for trial in trials if not trial.legal]
    legal = [trial.outcome for trial in trials if trial.legal]
    counts = [illegal.count(outcome) for outcome in ("fail", "elsewhere", "inconclusive", "missed")]
    row(name, len(illegal), *counts, len(legal), legal.count("fail"))


def measure(numbers, processes):
    """Prints how the trials of those numbers fare. Returns whether the target is met."""
    trials = [trial for tries in run_all(try_until_illegal, numbers, processes) for trial in tries]
    header(
        "Change", "Illegal", "Failed", "Failed in another round", "Inconclusive", "Missed", "Legal", "Legal, and failed"
    )
    for kind in KINDS:
        print_row(kind, [trial for trial in trials if trial.kind == kind])
    print_row("All", trials)

    illegal = [trial for trial in trials if not trial.legal]
    missed = [trial for trial in illegal if trial.outcome == "missed"]
    doubted = [trial for trial in illegal if trial.outcome == "inconclusive"]
    accused = [trial for trial in trials if trial.legal and trial.outcome == "fail"]
    print_grouped("Illegal, and inconclusive:", [(trial.reason, where(trial)) for trial in doubted])
    print_grouped("Legal, and failed:", [(trial.name, where(trial)) for trial in accused])
    print_grouped("Illegal, and missed:", [(trial.name, where(trial)) for trial in missed], examples=20)
    share = sum(trial.outcome == "fail" for trial in illegal) / len(illegal)
    print(f"\n{share:.1%} of the illegal changes failed, and {len(missed)} were missed.")
    return share >= MUST_FAIL and not missed


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="the first trial's number; the others count on from it")
    parser.add_argument("--changes", type=int, default=10_000, help="how many illegal ones to try")
    parser.add_argument("--processes", type=int, default=2)
    parser.add_argument("--show", nargs=2, metavar=("KIND", "SEED"), help=f"print one change: {', '.join(KINDS)}")
    options = parser.parse_args()
    if options.show:
        show(options.show[0], int(options.show[1]))
    elif not measure(range(options.seed, options.seed + options.changes), options.processes):
        sys.exit(1)
