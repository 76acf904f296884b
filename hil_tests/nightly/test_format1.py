"""What users stored in format 1 must open in every later version. Never make `hil_tests/format1` anew."""

import json
import shutil
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from hil_tests.programs import serving
from rig.console.app import make_app
from rig.files import toml
from rig.files.wear import load_wear
from rig.fleet.tasks import load_plan
from rig.games.blackjack.files import load_profile, load_rules
from rig.games.blackjack.scripts import load_script
from rig.record.notes import read_notes
from rig.record.visit import read_result, read_visit
from rig.stations import load_stations
from rig.table.files.logs import load_log
from rig.table.files.matches import load_match
from rig.training.recipe import Recipe
from rig.vision.taught import load_taught

STORED = Path(__file__).parents[1] / "format1"
RUN = STORED / "run"
FOUND = [(1, "sd.4", "1.00", "0.95")]


@dataclass(frozen=True)
class StoredRun:
    folder: Path
    digest: str
    verdicts: dict[int, str]
    findings: list[tuple[int, str]]
    """The round and the clause of each."""


RUNS = {
    "cabinet": StoredRun(RUN, "b633b4854d6b8dd841d8d0b84fa4fd72", {1: "fail", 2: "pass"}, [(1, "sd.4")]),
    # An all-in hand whose pot goes to the lower kicker.
    "table": StoredRun(STORED / "table-run", "9dd64f74ee711ae5bd039fb3904492ec", {1: "fail"}, [(1, "hupc.4-play")]),
    # A hand-held film that begins in mid-round. The first whole round is paid short.
    "watch": StoredRun(STORED / "watch-run", "be88bf824153ed00d7a5a9b088823a9d", {2: "fail", 3: "pass"}, [(2, "sd.4")]),
    # SAS polls, a split with a power cut, the help page, insurance, and a glimpse of a lamp that is wrongly lit.
    "deluxe": StoredRun(
        STORED / "deluxe-run", "d7f543243552cd4830c0e9b678bb41d1", {1: "pass", 2: "fail"}, [(2, "deluxe.split")]
    ),
    # Stopped just after the deal of the second of three rounds.
    "stopped": StoredRun(STORED / "stopped/run", "a528d099286cbc242d46a1ae034626cd", {1: "pass"}, []),
}
each_run = pytest.mark.parametrize("run", RUNS.values(), ids=RUNS)


def found(result):
    return [(f["round"], f["clause"], f["expected"], f["observed"]) for f in result["findings"]]


def result_in(folder):
    return json.loads((folder / "result.json").read_text("utf-8"))


def judgement(result):
    """The verdicts and the findings, in the form that `StoredRun` has them."""
    verdicts = {round["round"]: round["verdict"] for round in result["round_list"]}
    return verdicts, [(finding["round"], finding["clause"]) for finding in result["findings"]]


@each_run
def test_each_run_verifies_against_its_digest(rig, run):
    verified = rig("verify", run.folder, "--digest", run.digest, "--json")
    assert (verified.code, verified.json["intact"]) == (0, True)


@each_run
def test_each_run_replays_to_the_same_judgement_and_compares_with_its_replay(rig, tmp_path, run):
    again = rig("replay", run.folder, "--out", "again", "--json")
    assert judgement(result_in(tmp_path / "again")) == (run.verdicts, run.findings)
    assert again.json["rounds"] == result_in(run.folder)["rounds"]
    assert again.json["rig_error"] is None
    if run.findings:
        assert again.code == 1

    compared = rig("compare", run.folder, "again", "--json").json
    assert [change["clause"] for change in compared["still_failing"]] == [clause for _, clause in run.findings]
    assert compared["new"] == compared["fixed"] == []


@each_run
def test_each_run_opens_in_the_console(tmp_path, run):
    shutil.copytree(run.folder, tmp_path / "runs/old")
    with TestClient(make_app(tmp_path), "http://127.0.0.1:8021") as console:
        (listed,) = console.get("/api/home").json()["runs"]
        assert (listed["name"], listed["verdict"]) == ("old", result_in(run.folder)["verdict"])
        assert judgement(console.get("/api/runs/old").json()) == (run.verdicts, run.findings)
        assert len(console.get("/api/runs/old/rounds.csv").text.splitlines()) == 1 + len(run.verdicts)
        for number in run.verdicts:
            frames = console.get(f"/api/runs/old/rounds/{number}").json()
            assert any(frame["marks"] for frame in frames)
            last = frames[-1]
            assert console.get(f"/runs/old/{last['frame']}").content == (run.folder / last["frame"]).read_bytes()


def test_the_record_of_the_watch_is_made_again_with_what_was_typed(rig, tmp_path):
    shutil.copytree(RUNS["watch"].folder, tmp_path / "watch")
    assert rig("record", "watch", "--technician", "T-99").code == 0
    record = (tmp_path / "watch/record.html").read_text("utf-8")
    assert "SD-40117" in record and "T-99" in record
    assert rig("verify", "watch", "--digest", RUNS["watch"].digest).code == 0


def test_the_stopped_run_resumes_at_the_machine_as_it_was_left(rig, tmp_path):
    work = shutil.copytree(STORED / "stopped", tmp_path / "work")
    with serving("emulate", "--seed", 4, "--memory", work / "memory.json", "--out", tmp_path / "bench") as (
        _,
        emulator,
    ):
        shutil.copy(work / "profile.toml", tmp_path / "bench")
        options = ("--script", work / "script.toml", "--out", work / "run", "--resume", "--json")
        resumed = rig("run", emulator["bench"], *options)
    assert resumed.code == 0, resumed.err
    assert [(round["name"], round["verdict"]) for round in result_in(work / "run")["round_list"]] == [
        ("a win", "pass"),
        ("in play at the start", "pass"),
        ("stopped in mid-hand", "pass"),
        ("a push", "pass"),
    ]
    assert (work / "run/journal.jsonl").read_bytes().startswith((RUNS["stopped"].folder / "journal.jsonl").read_bytes())
    assert rig("verify", work / "run").code == 0


def test_the_run_is_intact_and_opens_whole(rig):
    assert rig("verify", RUN, "--digest", "b633b4854d6b8dd841d8d0b84fa4fd72").code == 0
    assert found(read_result(RUN).model_dump()) == FOUND
    assert (read_visit(RUN).serial, read_notes(RUN)[0].text) == ("A1", "Five cents short.")


def test_the_run_replays_and_compares_with_its_replay(rig):
    again = rig("replay", RUN, "--out", "again", "--json")
    assert (found(again.json), again.json["rounds"]) == (FOUND, json.loads((RUN / "result.json").read_text())["rounds"])
    assert [change["case"] for change in rig("compare", RUN, "again", "--json").json["still_failing"]] == ["short win"]


def test_the_run_replays_under_another_profile(rig, tmp_path):
    profile = shutil.copy(STORED / "profile.toml", tmp_path)
    with open(profile, "a") as rules:
        rules.write('win_pays = "9:10"\n')
    again = rig("replay", RUN, "--profile", profile, "--json")
    assert again.code == 0
    assert again.json["hashes"]["profile"] != read_result(RUN).hashes["profile"]


def test_the_bench_and_its_profiles_open():
    stations = load_stations(STORED / "bench.toml")
    (bench, profile), (table_bench, table) = stations.cabinet, stations.table
    assert (bench.actuator.spend_limit, bench.disk_budget, bench.sas.address) == (Decimal(250), 2 * 10**9, 2)
    assert (profile.rules.base, profile.buttons["door"].channel) == ("sd-blackjack", 21)
    assert (table_bench.keypad.port, len(table.seats)) == ("COM6", 2)
    assert load_wear(STORED / "bench.wear.json") == {0: 1200, 2: 950}
    assert {"TS", "9D"} <= set(load_taught(STORED / "taught.json", load_profile(STORED / "profile.toml")).names)


def test_the_other_files_open():
    assert load_rules(str(STORED / "rules.toml")).decks == 2
    assert load_script(STORED / "script.toml").round == load_script(STORED / "matrix.csv").round
    assert load_script(STORED / "script.toml").length == 7
    assert load_match(STORED / "match.toml").hand[1].at == 945
    assert len(load_log(STORED / "dealer-log.csv", 0)) == 8
    assert toml.load(Recipe, STORED / "recipe.toml").finder.steps == 200
    assert [task.arguments[0] for task in load_plan(STORED / "plan.toml", "", True)[1]] == ["run", "demo", "replay"]
