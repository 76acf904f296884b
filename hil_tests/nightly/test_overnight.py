"""What a night holds: attract screens, an empty purse, a filling disk, a crash."""

import json
import signal
import subprocess
import sys
import time
from decimal import Decimal

import pytest

from hil_tests.clear_view import PICTURE, SD, Bench, classic_settings, clauses, script, verdicts
from hil_tests.films import ShortOnce
from hil_tests.programs import running, serving
from rig.cabinet.programme import Programme
from rig.demo import profile_of, run_demo
from rig.devices.clock import VirtualClock
from rig.devices.responder import Pulse
from rig.emulator.game import WIRING
from rig.emulator.machine import Emulator
from rig.errors import InputError
from rig.games.blackjack.profile import Profile
from rig.record.manifest import verify
from rig.run.options import RunOptions
from rig.schema.bench import parse_size
from rig.schema.reading import LampReading
from rig.stations import CABINET, read_journal
from rig.vision.screen import ScreenReader

WIN = "TS 9D QH KC / stand"


def presses(folder, button):
    return sum(event.event == "press" and event.button == button for event in read_journal(folder)[1])


def size(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def test_an_attract_screen_is_ended_and_its_sample_round_is_not_judged(tmp_path):
    clock = VirtualClock()
    emulator = Emulator(SD, clock, seed=1, fault="short-pay", attract=20)
    profile = profile_of(emulator)
    profile = profile.model_copy(update={"timing": profile.timing.model_copy(update={"timeout": 5})})
    programme = Programme(script=script("TS 9D 9H KC / stand", WIN))
    result, _ = run_demo(emulator, clock, RunOptions("demo", profile), programme, tmp_path)
    assert verdicts(result) == ["pass", "fail"]
    assert "stand was pressed to wake" in result.troubles[0].text


def test_an_attract_screen_that_comes_during_a_pause_is_ended_too(tmp_path):
    bench = Bench(tmp_path, attract=20)
    until = []

    def paused():
        until.extend([bench.clock.now() + 60] * (bench.session.auditor.begun() == 2 and not until))
        return bool(until) and bench.clock.now() < until[0]

    result = bench.play(rounds=5, paused=paused)
    assert verdicts(result) == ["pass"] * 5
    assert [trouble.device for trouble in result.troubles] == ["machine", "operator", "machine"]


def test_a_deal_that_only_woke_the_machine_is_pressed_again(tmp_path):
    bench = Bench(tmp_path, attract=20)

    def slow_to_reconnect(pulses):
        if bench.session.auditor.begun() == 1 and WIRING[pulses[0].channel] == "deal" and bench.clock.now() < 100:
            bench.clock.sleep(100)
            bench.session.trouble("actuator", "lost, and reconnected")
        bench.cabinet.pulse(pulses)

    bench.actuator.press = slow_to_reconnect
    result = bench.play(WIN, WIN, WIN)
    assert verdicts(result) == ["pass"] * 3
    assert bench.cabinet.game.memory.credit == 10_000 + 3 * 50


def test_a_profile_may_forbid_waking(tmp_path):
    profile = Profile.model_validate(classic_settings() | {"habits": {"wake": []}})
    result = Bench(tmp_path, attract=20, profile=profile).play(rounds=1)
    assert (result.verdict, presses(tmp_path, "stand")) == ("rig-error", 0)
    with pytest.raises(ValueError, match="pressed blind"):
        Profile.model_validate(classic_settings() | {"habits": {"wake": ["deal"]}})


def test_the_sign_of_an_attract_screen_is_read_and_keeps_a_watch_from_judging_it(tmp_path):
    settings = classic_settings() | {"attract": {"box": [316, 201, 392, 46], "text": "player wins"}}
    profile, clock = Profile.model_validate(settings), VirtualClock()
    emulator, reader = Emulator(SD, clock, attract=20), ScreenReader(profile, "auto")
    seen = []
    for _ in range(2):
        seen.append(reader.read(emulator.frame().image).attract)
        clock.sleep(2)
    assert seen == [False, True]

    def signed(reading, view):
        return reading.model_copy(
            update={"lamps": reading.lamps | {"attract": LampReading(lit=view.credit == 77700, confidence=1)}}
        )

    bench = Bench(tmp_path, attract=20, profile=profile, distort=signed)
    assert bench.watch(lambda: None, 25).round_list == ()


def without_coins():
    settings = classic_settings()
    del settings["buttons"]["add_credit"]
    return Profile.model_validate(settings)


@pytest.mark.parametrize(
    ("wait", "played", "ended"), [(0, 2, "the credits ran out after 2 of 4 rounds"), (600, 4, "the script was played")]
)
def test_a_run_out_of_credits_waits_for_more_if_it_may(tmp_path, wait, played, ended):
    bench = Bench(tmp_path, profile=without_coins(), credit_wait=wait)
    bench.cabinet.game.memory.credit = 100

    def attendant():
        if bench.clock.now() > 120 and bench.cabinet.game.memory.credit < 100:
            bench.cabinet.pulse([Pulse(WIRING.index("add_credit"), 0, 0.1)])

    bench.eye.on_frame = attendant
    result = bench.play(*["TS 9D 8H KC / stand"] * 2, WIN, WIN)
    assert (verdicts(result), result.ended) == (["pass"] * played, ended)
    assert "the credits ran out" in result.troubles[0].text


def with_heavy_frames(folder, **settings):
    bench = Bench(folder, disk_budget=10_000_000, **settings)
    bench.eye.picture = PICTURE + bytes(60_000)
    return bench


def test_a_run_stays_within_its_budget_and_keeps_the_frames_of_findings(tmp_path):
    bench, peak = with_heavy_frames(tmp_path, logic=ShortOnce), []
    bench.cabinet.game.from_round = 3
    bench.eye.on_frame = lambda: peak.append(bench.session.folder.size)
    result = bench.play(rounds=80)
    assert (result.rounds.played, result.rounds.failed) == (80, 1)
    assert max(*peak, size(tmp_path)) <= 10_000_000
    on_disk = {f"frames/{path.name}" for path in (tmp_path / "frames").iterdir()}
    events = list(read_journal(tmp_path)[1])
    pruned = {name for event in events if event.event == "pruned" for name in event.frames}
    assert {event.frame for event in events if event.event == "reading"} - on_disk == pruned
    assert len(pruned) == result.pruned_frames > 100
    failed = result.findings[0]
    assert {failed.frame, *(exhibit.frame for exhibit in failed.exhibits)} <= on_disk
    kept = [round.round for round in result.round_list if round.frame]
    assert {failed.round - 1, failed.round, failed.round + 1, 80} <= set(kept)
    assert all(result.round_list[number - 1].frame in on_disk for number in kept)
    assert verify(tmp_path).intact


def test_a_budget_that_the_findings_fill_ends_the_run_with_all_of_them(tmp_path):
    result = with_heavy_frames(tmp_path, fault="short-pay").play(*[WIN] * 80)
    assert (result.verdict, result.pruned_frames) == ("fail", 0)
    assert "disk budget of 10 MB" in result.rig_error
    assert size(tmp_path) <= 10_000_000


@pytest.mark.long
def test_a_replay_calls_pruned_rounds_inconclusive(rig, tmp_path):
    first = rig("demo", "--rounds", 20, "--seed", 5, "--disk-budget", "10 MB", "--out", "run", "--json")
    assert (first.code, size(tmp_path / "run") <= 10_000_000) == (0, True)
    for source, out in (("run", "again"), ("again", "thrice")):
        assert rig("replay", source, "--out", out).code == 3
        before, after = (
            json.loads((tmp_path / name / "result.json").read_text())["round_list"] for name in ("run", out)
        )
        assert [r["verdict"] for r in after] == ["pass" if r["frame"] else "inconclusive" for r in before]
        assert "pruned" in after[0]["reasons"][0]


@pytest.mark.parametrize(("typed", "meant"), [("2GB", 2e9), ("500 mb", 5e8), ("1,5 G", 1.5e9), ("1 GiB", 2**30)])
def test_a_size_reads_as_people_type_it(typed, meant):
    assert parse_size(typed) == meant


@pytest.mark.parametrize("typed", [500, "1,500 MB", "2 MB", "lots", "-1 GB"])
def test_a_size_that_is_unclear_or_too_small_is_refused(typed):
    with pytest.raises(InputError):
        parse_size(typed)


class Crash(BaseException):
    pass


@pytest.mark.parametrize("frames", range(10, 135, 7))
def test_a_run_resumes_wherever_it_crashed_and_blames_only_the_real_fault(tmp_path, frames):
    bench, left = Bench(tmp_path, fault="push-not-returned"), iter(range(frames, -1, -1))
    decks = (
        "TS 9D 9H KC / stand",
        "2S 9D 3H KC 5D TC / hit hit stand",
        "8S 6D 8H TC 3C TS 9D 2C / split hit stand",
        WIN,
        WIN,
    )
    rounds = [
        {"name": str(n), "deck": deck.split("/")[0], "actions": deck.split("/")[1]} for n, deck in enumerate(decks)
    ]

    def crash():
        if next(left, None) == 0:
            raise Crash

    bench.eye.on_frame = crash
    with pytest.raises(Crash):
        bench.play(*rounds)
    bench.session.folder.close()
    with (tmp_path / "journal.jsonl").open("ab") as journal:
        journal.write(b'{"t": 1, "ev')
    bench.open()
    result = bench.play(*rounds)
    assert [(r.name, r.verdict) for r in result.round_list if r.name.isdigit()] == [
        ("0", "fail"),
        *((n, "pass") for n in "1234"),
    ]
    assert (clauses(result), result.rounds.inconclusive, result.rig_error) == ({"sd.6-push"}, 0, None)
    assert CABINET.audit(*read_journal(tmp_path)) == result
    assert verify(tmp_path).intact


def test_the_spend_limit_holds_across_a_resumption_and_lost_frames_are_journalled(tmp_path):
    bench = Bench(tmp_path)
    bench.play(rounds=3, strategy="stand")
    (tmp_path / "frames/000003.jpg").write_bytes(b"")
    bench.open()
    result = bench.play(rounds=50, strategy="stand", most_staked=Decimal(5))
    assert "spend limit" in result.ended
    assert result.rounds.passed > 3 and sum(round.staked for round in result.round_list) <= 5
    assert result.pruned_frames == 1


def test_a_killed_rig_resumes_by_the_same_command(rig, tmp_path):
    with serving("emulate", "--seed", 4, "--out", tmp_path / "bench") as (_, emulator):
        command = ("run", emulator["bench"], "--rounds", 4, "--out", tmp_path / "run", "--resume")
        journal, deadline = tmp_path / "run/journal.jsonl", time.monotonic() + 120
        with running(sys.executable, "-m", "rig", *command, stderr=subprocess.DEVNULL) as first:
            while not journal.exists() or journal.read_text().count('"button":"deal"') < 2:
                assert first.poll() is None and time.monotonic() < deadline
                time.sleep(0.05)
            first.send_signal(signal.SIGKILL)
        assert "another build" in rig(*command, "--build", "2").err
        resumed = rig(*command, "--json")
        assert (resumed.code, resumed.json["rounds"]["passed"]) == (0, 4)
        assert any("resumed at" in trouble["text"] for trouble in resumed.json["troubles"])
    # A run that is complete is left alone, and needs no machine.
    assert rig(*command, "--json").json["digest"] == resumed.json["digest"]
    assert rig("replay", "run", "--json").json["rounds"] == resumed.json["rounds"]
