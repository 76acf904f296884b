"""A table's run is resumed, and keeps to a disk budget, as a cabinet's does."""

import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from hil_tests.clear_view import verdicts
from hil_tests.programs import running, serving
from hil_tests.table.clear_table import PROFILE, match
from rig.demo import table_job
from rig.devices.clock import VirtualClock
from rig.emulator.table.faults import FOLD, REFUSED
from rig.emulator.table.machine import TableEmulator
from rig.record.manifest import verify
from rig.record.visit import read_result
from rig.run.launch import run_job
from rig.run.options import RunOptions
from rig.schema.journal import Plan, frames_of
from rig.stations import read_journal
from rig.table.audit.auditor import audit
from rig.table.play.match import Match, match_for

BUDGET = 20_000_000


class Crash(BaseException):
    pass


class CrashingTable(TableEmulator):
    """The rig dies a few frames into the hand of this number."""

    def __init__(self, clock, hand):
        super().__init__(clock, seed=1)
        self.hands_left, self.frames_left = hand, 12
        self.stack = self.count_and_stack

    def count_and_stack(self, deck):
        self.hands_left -= 1
        self.table.stack(deck)

    def frame(self):
        if self.hands_left == 0:
            self.frames_left -= 1
            if self.frames_left == 0:
                raise Crash
        return super().frame()


def test_a_crashed_run_clears_the_table_and_plays_its_last_game_again(tmp_path):
    clock = VirtualClock()
    table = CrashingTable(clock, hand=4)
    # The refused challenge ends the first game.
    hands = [FOLD | {"name": "a"}, REFUSED | {"name": "b"}, FOLD | {"name": "c"}, FOLD | {"name": "d"}]
    job = table_job(table, clock, RunOptions("run", PROFILE), Match(match(*hands)))
    with pytest.raises(Crash):
        run_job(job, tmp_path, resume=True)
    before = (tmp_path / "journal.jsonl").read_bytes()

    result, _ = run_job(job, tmp_path, resume=True)
    assert [(hand.name, hand.verdict) for hand in result.round_list] == [(name, "pass") for name in "abccd"]
    assert (result.verdict, result.partial_rounds) == ("pass", 1)
    assert (tmp_path / "journal.jsonl").read_bytes().startswith(before)
    assert audit(*read_journal(tmp_path)) == result
    assert verify(tmp_path).intact


def test_improvised_play_goes_on_with_the_hands_that_are_left():
    improvised = match_for(PROFILE, None, hands=10, seed=1)
    rest = improvised.resumed(Plan(t=90, step=0), hands_judged=7)
    assert (rest.first, rest.length) == (0, 3)


def test_a_killed_rig_resumes_a_table_by_the_same_command(rig):
    Path("match.toml").write_text('[[hand]]\nname = "a fold"\nactions = "fold"\n')
    command = ("run", "bench/bench.toml", "--script", "match.toml", "--out", "run", "--resume")
    table = ("emulate", "--game", "heads-up", "--seed", 1, "--out", "bench")
    journal = Path("run/journal.jsonl")
    with serving(*table), running(sys.executable, "-m", "rig", *command, stderr=subprocess.DEVNULL) as first:
        deadline = time.monotonic() + 120
        while not journal.exists() or '"event":"plan"' not in journal.read_text():
            assert first.poll() is None and time.monotonic() < deadline
            time.sleep(0.05)
        first.send_signal(signal.SIGKILL)

    # A table that was switched off and on is clear. Playing a game out takes minutes of real time.
    shutil.rmtree("bench")
    with serving(*table):
        assert "another build" in rig(*command, "--build", "2").err
        resumed = rig(*command, "--json")
    assert (resumed.code, resumed.json["rounds"]) == (0, {"played": 1, "passed": 1, "failed": 0, "inconclusive": 0})
    assert any("resumed at" in trouble["text"] for trouble in resumed.json["troubles"])
    # A run that is complete is left alone, and needs no table.
    assert rig(*command, "--json").json["digest"] == resumed.json["digest"]


def size(paths):
    return sum(path.stat().st_size for path in paths if path.is_file())


def test_a_run_keeps_to_its_budget_and_its_replay_claims_no_pruned_hand(rig):
    options = ("--game", "heads-up", "--rounds", 8, "--seed", 1, "--disk-budget", "20 MB")
    assert rig("demo", *options, "--out", "run").code == 0
    run = Path("run")
    result = read_result(run)
    events = list(read_journal(run)[1])
    recorded = {name for event in events for name in frames_of(event)}
    pruned = {name for event in events if event.event == "pruned" for name in event.frames}
    on_disk = {f"frames/{path.name}" for path in (run / "frames").iterdir()}
    assert recorded - on_disk == pruned
    assert len(pruned) == result.pruned_frames > 20
    assert size(run.rglob("*")) <= BUDGET
    shown = {frame for hand in result.hands for frame in hand.model_dump()["frames"].values()}
    assert shown and shown <= on_disk
    assert verify(run).intact

    assert rig("replay", "run", "--out", "again").code == 3
    again = verdicts(read_result(Path("again")))
    assert (len(again), again[0], again[-1]) == (8, "inconclusive", "pass")
    assert "fail" not in again
