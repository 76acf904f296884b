"""What users stored in format 1 must open in every later version. Never make `hil_tests/format1` anew."""

import json
import shutil
from decimal import Decimal
from pathlib import Path

from rig.audit.auditor import audit
from rig.files import toml
from rig.files.scripts import load_script
from rig.files.settings import load_profile, load_rules, load_stations
from rig.files.wear import load_wear
from rig.fleet.tasks import load_plan
from rig.record.folder import read_journal
from rig.record.notes import read_notes
from rig.record.visit import read_result, read_visit
from rig.table.files.logs import load_log
from rig.table.files.matches import load_match
from rig.training.recipe import Recipe
from rig.vision.taught import load_taught

STORED = Path(__file__).parents[1] / "format1"
RUN = STORED / "run"
FOUND = [(1, "sd.4", "1.00", "0.95")]


def found(result):
    return [(f["round"], f["clause"], f["expected"], f["observed"]) for f in result["findings"]]


def test_the_run_is_intact_and_opens_whole(rig):
    assert rig("verify", RUN, "--digest", "b633b4854d6b8dd841d8d0b84fa4fd72").code == 0
    assert found(read_result(RUN).model_dump()) == found(audit(*read_journal(RUN)).model_dump()) == FOUND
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
