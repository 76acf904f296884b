"""Whether sound machines with random rules and habits pass, played and watched. No round may fail, and 99.9% must pass."""

import argparse
import sys
from functools import partial

from hil_tests.benchmarks.harness import header, row
from hil_tests.journals.players import sound_session
from hil_tests.journals.screens import describe
from hil_tests.journals.trials import print_grouped, run_all, try_sound_machine

MUST_PASS = 0.999


def show(seed, rounds, number):
    """Prints that machine, and its screens in a round and the rounds on either side."""
    session = sound_session(seed, rounds)
    print(session.machine.profile.rules, session.machine.habits, sep="\n")
    print(describe(session.journal, number - 1, number + 1))


def measure(seeds, rounds, processes, declared):
    """Prints how the machines of those seeds fare. Returns whether the target is met."""
    trials = run_all(partial(try_sound_machine, rounds=rounds, declared=declared), seeds, processes)
    header("Machines", "Runs", "Runs failed", "Runs inconclusive", "Rounds", "Rounds passed")
    for name, parity in (("Played", 0), ("Watched", 1)):
        some = [trial for trial in trials if trial.seed % 2 == parity]
        verdicts = [trial.verdict for trial in some]
        counts = sum(trial.rounds for trial in some), sum(trial.passed for trial in some)
        row(name, len(some), verdicts.count("fail"), verdicts.count("inconclusive"), *counts)
    cases = [(reason, f"--show {trial.seed} {number}") for trial in trials for number, reason in trial.complaints]
    print_grouped("What did not pass:", cases)
    share = sum(trial.passed for trial in trials) / sum(trial.rounds for trial in trials)
    print(f"\n{share:.3%} of the rounds passed.")
    return share >= MUST_PASS and all(trial.verdict in ("pass", "inconclusive") for trial in trials)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="the first machine's; the others count on from it")
    parser.add_argument("--machines", type=int, default=500)
    parser.add_argument("--rounds", type=int, default=200, help="for each machine")
    parser.add_argument("--processes", type=int, default=2)
    parser.add_argument("--undeclared", action="store_true", help="judge under no text, with the procedure open")
    parser.add_argument("--show", type=int, nargs=2, metavar=("SEED", "ROUND"), help="print a round's screens")
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.machines)
    if options.show:
        show(options.show[0], options.rounds, options.show[1])
    elif not measure(seeds, options.rounds, options.processes, not options.undeclared):
        sys.exit(1)
