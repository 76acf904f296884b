"""Has the rig learn browser games that others wrote, and then play each. zoo_learning START NAME=REPOSITORY...

START is as for the zoo benchmark. The game is started afresh for the run. Findings are listed, to be checked against
each game's source.
"""

import argparse
import contextlib
import io
import json
import sys
import time
from pathlib import Path

from hil_tests.benchmarks import zoo, zoo_benches
from hil_tests.benchmarks.harness import header, row
from hil_tests.programs import running
from rig.cli.main import main as rig

ROUNDS, LEAST_JUDGED, MOST_MINUTES = 30, 0.9, 10
BLACKJACK, POKER = 'base = "blackjack"\nnatural_pays = "3:2"\n', 'base = "draw-poker"\n'


@contextlib.contextmanager
def bench_for(name, repository, seed, options):
    folder = options.out / name
    with running(sys.executable, options.start, name, repository, "--seed", seed) as game:
        display = game.stdout.readline().strip().removeprefix("DISPLAY=")
        with zoo_benches.captured(folder, "machine.toml", display) as bench:
            yield bench


def learn(name, repository, options):
    """Returns what `rig learn` printed as JSON, and the minutes that it took."""
    folder = options.out / name
    folder.mkdir(parents=True)
    rules = folder / "rules.toml"
    rules.write_text(POKER if name.startswith("vp-") else BLACKJACK)
    with bench_for(name, repository, options.seed, options) as bench, contextlib.redirect_stdout(io.StringIO()) as said:
        began = time.monotonic()
        arguments = [bench, "--rules", rules, "--minutes", options.minutes, "--out", folder / "learning", "--json"]
        rig(["learn", *map(str, arguments)])
        minutes = (time.monotonic() - began) / 60
    return json.loads(said.getvalue() or '{"proved": false, "questions": []}'), minutes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("start", type=Path)
    parser.add_argument("games", nargs="+", metavar="NAME=REPOSITORY")
    parser.add_argument("--out", type=Path, default=Path("runs/zoo-learning"))
    parser.add_argument("--minutes", type=float, default=MOST_MINUTES)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    options = parser.parse_args()

    met, remarks = True, []
    header("Game", "Minutes to learn", "Proved", "Passed", "Failed", "Inconclusive")
    for name, _, repository in (game.partition("=") for game in options.games):
        learnt, minutes = learn(name, repository, options)
        remarks += [f"{name} asks: {question['text']}" for question in learnt["questions"]]
        rounds = {"passed": 0, "failed": 0, "inconclusive": 0}
        if learnt["proved"]:
            with bench_for(name, repository, options.seed + 1, options) as bench:
                result = zoo.run("run", bench, "--rounds", options.rounds, out=options.out / name / "run")
            rounds = result["rounds"]
            unpassed = [one for one in result["round_list"] if one["verdict"] != "pass"]
            remarks += [
                f"{name}, round {one['round']}, {one['verdict']}: {'; '.join(one['reasons'])}" for one in unpassed
            ]
            if result["rig_error"]:
                remarks.append(f"{name} stopped: {result['rig_error']}")
        row(name, f"{minutes:.1f}", learnt["proved"], rounds["passed"], rounds["failed"], rounds["inconclusive"])
        met &= minutes < MOST_MINUTES and rounds["passed"] + rounds["failed"] >= LEAST_JUDGED * options.rounds
    print(*remarks, sep="\n")
    sys.exit(not met)


if __name__ == "__main__":
    main()
