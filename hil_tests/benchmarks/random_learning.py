"""Has the rig learn random machines, and then judge each afresh. random_learning WAY [FIRST [COUNT]] [--fault NAME]

A sound machine counts if its profile is proved, and then at least 18 of 20 rounds pass and none fails. With a fault,
which is there during the learning too, it counts if those rounds fail under the fault's clause.
"""

import argparse
import sys
import tempfile
from itertools import count, islice
from pathlib import Path

from hil_tests import learning
from hil_tests.benchmarks.harness import header, row
from hil_tests.clear_view import GAMES
from rig.cabinet.programme import Programme
from rig.emulator.draw_poker import faults as poker_faults
from rig.emulator.faults import find

ROUNDS, LEAST_PASSED, LEAST_SHARE = 20, 18, 0.9
FILMED_ROUNDS = 40


def learn(way, game, folder, machine):
    if way == "film":
        film = learning.film(game, folder / "learning.avi", FILMED_ROUNDS, **machine)
        return learning.learn_from_film(game, folder / "learning", film)
    channels = learning.channels_of(game) if way == "channels" else ()
    return learning.learn_by_playing(game, folder / "learning", channels, **machine)


def judge(way, game, profile, folder, machine):
    if way == "film":
        film = learning.film(game, folder / "later.avi", ROUNDS, **machine)
        return learning.watch(profile, film, folder / "run")
    return learning.play(game, profile, folder / "run", Programme(rounds=ROUNDS), **machine)


def try_machine(way, seed, fault, folder, is_poker):
    """Prints the machine's row, and returns whether it counts."""
    game = learning.POKER if is_poker else GAMES[seed % 2]
    machine = {"skin": f"random:{seed}", "seed": seed, "fault": fault}
    learnt = learn(way, game, folder, machine)
    if not learnt.learning.proved:
        row(seed, "no", "", "", "", " ".join(question.text for question in learnt.learning.questions))
        return False
    result = judge(way, game, learnt.profile, folder, machine | {"seed": seed + 1})
    rounds = result.rounds
    reasons = dict.fromkeys(reason for one in result.round_list for reason in one.reasons)
    row(
        seed,
        "yes",
        rounds.passed,
        rounds.failed,
        rounds.inconclusive,
        "; ".join([*reasons][:2]) + (result.rig_error or ""),
    )
    if fault:
        planted = poker_faults.find(fault) if is_poker else find(fault, game)
        return planted.clause in {finding.clause for finding in result.findings}
    return rounds.passed >= LEAST_PASSED and not rounds.failed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("way", choices=["touch", "channels", "film"])
    parser.add_argument("first", type=int, nargs="?", default=3000)
    parser.add_argument("count", type=int, nargs="?", default=20)
    parser.add_argument("--fault")
    parser.add_argument("--poker", action="store_true", help="draw poker, instead of blackjack")
    parser.add_argument("--out", type=Path, help="keep the profiles and the runs here")
    options = parser.parse_args()

    seeds = (
        seed for seed in count(options.first) if options.way != "channels" or options.poker or learning.is_wired(seed)
    )
    header("Machine", "Proved", "Passed", "Failed", "Inconclusive", "")
    counted = 0
    for seed in islice(seeds, options.count):
        with tempfile.TemporaryDirectory() as scratch:
            folder = (options.out or Path(scratch)) / f"{options.way}-{seed}"
            folder.mkdir(parents=True)
            counted += try_machine(options.way, seed, options.fault, folder, options.poker)
    print(f"{counted} of {options.count} count")
    sys.exit(counted < LEAST_SHARE * options.count)


if __name__ == "__main__":
    main()
