"""Plays browser games that others wrote, each by its profile in zoo_profiles. zoo START NAME=REPOSITORY...

START is a program that takes a name, a repository and --seed, shows that game on an X display of its own, prints
DISPLAY=:N, and runs until it is stopped. Findings are listed, to be checked against each game's source.
"""

import argparse
import contextlib
import io
import json
import statistics
import sys
from pathlib import Path

from hil_tests.benchmarks import zoo_benches
from hil_tests.benchmarks.harness import header, row
from hil_tests.programs import running
from rig.cli.main import main as rig
from rig.games.blackjack.files import load_profile

PROFILES = Path(__file__).with_name("zoo_profiles")
LEAST_JUDGED, SLOWEST = 0.95, 0.5


def run(*arguments, out):
    with contextlib.redirect_stdout(io.StringIO()):
        rig([*map(str, arguments), "--out", str(out)])
    return json.loads((out / "result.json").read_text())


def _shown(reading):
    cards = {name: [card["card"] for card in cards["cards"]] for name, cards in reading["rows"].items()}
    texts = {name: text["text"] for name, text in reading["texts"].items()}
    return cards, texts, sorted(reading["controls"])


def reaction_times(folder, still):
    """Returns the seconds from the screen's coming to rest to each press, which is `still` before it was first read."""
    times, stills = [], {}
    for event in map(json.loads, (folder / "journal.jsonl").read_text().splitlines()):
        if event["event"] == "reading":
            stills.setdefault(event["still"], []).append(event)
        elif event["event"] == "press" and stills:
            looks = list(stills.values())
            first = next(
                frames for frames in looks if _shown(frames[-1]["reading"]) == _shown(looks[-1][-1]["reading"])
            )
            times.append(event["t"] - (first[1]["t"] - still))
            stills = {}
    return times


def play(name, repository, options):
    """Returns the result, and the median reaction time."""
    folder = options.out / name
    folder.mkdir(parents=True)
    profile = PROFILES / f"{name}.toml"
    bench_for = zoo_benches.through_optics if options.optics else zoo_benches.captured
    with contextlib.ExitStack() as stack:
        game = stack.enter_context(running(sys.executable, options.start, name, repository, "--seed", options.seed))
        display = game.stdout.readline().strip().removeprefix("DISPLAY=")
        bench = stack.enter_context(bench_for(folder, profile, display))
        if options.film:
            stack.enter_context(zoo_benches.filming(display, folder / "film.mkv"))
        result = run("run", bench, "--rounds", options.rounds, out=folder / "run")
    times = reaction_times(folder / "run", load_profile(profile).timing.still)
    if options.film:
        result = run("watch", bench, "--video", folder / "film.mkv", out=folder / "watch")
    return result, statistics.median(times or [float("inf")])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("start", type=Path)
    parser.add_argument("games", nargs="+", metavar="NAME=REPOSITORY")
    parser.add_argument("--out", type=Path, default=Path("runs/zoo"))
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    way = parser.add_mutually_exclusive_group()
    way.add_argument("--optics", action="store_true", help="see the game through the emulator's camera")
    way.add_argument("--film", action="store_true", help="judge a film of the play, with no presses")
    options = parser.parse_args()

    met, findings = True, []
    header("Game", "Passed", "Failed", "Inconclusive", "Median seconds to a press", "Ending")
    for name, _, repository in (game.partition("=") for game in options.games):
        result, seconds = play(name, repository, options)
        rounds = result["rounds"]
        row(name, rounds["passed"], rounds["failed"], rounds["inconclusive"], f"{seconds:.2f}", result["reason"])
        findings += [(name, one) for one in result["round_list"] if one["verdict"] != "pass"]
        met &= rounds["passed"] + rounds["failed"] >= LEAST_JUDGED * options.rounds and seconds < SLOWEST
    for name, one in findings:
        print(f"{name}, round {one['round']}, {one['verdict']}: {'; '.join(one['reasons'])}")
    sys.exit(not met)


if __name__ == "__main__":
    main()
