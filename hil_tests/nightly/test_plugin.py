"""The plugin as a lab meets it: pytest in a folder of its own."""

import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from hil_tests.programs import serving

SOUND = "def test_round(cabinet):\n    cabinet.play()\n"


@pytest.fixture
def lab(tmp_path):
    def run(files, *options):
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        command = [sys.executable, "-m", "pytest", "--junitxml=junit.xml", "--rig-seed=1", *map(str, options)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        junit = tmp_path / "junit.xml"
        done.cases = {c.get("name"): c for c in ElementTree.parse(junit).iter("testcase")} if junit.exists() else {}
        tags = {name: [part.tag for part in case if part.tag != "properties"] for name, case in done.cases.items()}
        done.outcomes = {name: " ".join(found) or "passed" for name, found in tags.items()}
        return done

    return run


TESTS = """
import pytest
from rig.testing import MachineFault, RigError

WIN, LOSS = dict(deck="TS 9D QH KC", actions="stand"), dict(deck="TS 9D 8H KC", actions="stand")

def test_sound(cabinet):
    assert cabinet.play(bet=1, **LOSS).returned == 0

def test_own_assertion(cabinet):
    assert cabinet.play(**LOSS).returned > 0

def test_fault(cabinet):
    cabinet.play(**WIN)

def test_expected_fault(cabinet):
    with pytest.raises(MachineFault) as fault:
        cabinet.play(**WIN)
    assert fault.value.findings[0].clause == "sd.4"

@pytest.mark.xfail
def test_known_fault(cabinet):
    cabinet.play(**WIN)

@pytest.mark.xfail
def test_bad_card(cabinet):
    cabinet.play(deck="TS 1X")

def test_nothing_played(cabinet):
    pass

def test_no_bench_needed():
    raise RigError("not the plugin's business")
"""


def test_faults_fail_with_their_evidence_and_all_else_that_goes_wrong_is_an_error(lab):
    matrix = "name;bet;deck;actions\nloss;0,50;TS 9D 8H KC;stand\nwin;0,50;TS 9D QH KC;stand\n"
    done = lab({"test_lab.py": TESTS, "pay.rig.csv": matrix}, "--rig-bench=emulator", "--rig-fault=short-pay")
    assert done.outcomes == {
        **dict.fromkeys(("loss", "test_sound", "test_expected_fault"), "passed"),
        **dict.fromkeys(("win", "test_own_assertion", "test_fault", "test_no_bench_needed"), "failure"),
        **dict.fromkeys(("test_bad_card", "test_nothing_played"), "error"),
        "test_known_fault": "skipped",
    }
    assert "4 failed, 3 passed, 1 xfailed, 2 errors" in done.stdout
    case = done.cases["test_fault"]
    assert "sd.4: bet 0.50, 20 beats 19, expected 1.00, shown 0.95" in case.find("failure").get("message")
    evidence = [Path(p.get("value")) for p in case.iter("property") if p.get("name") == "evidence"]
    assert [path.name for path in evidence if path.is_file()] == ["report.html", "finding-0001.jpg"]
    assert f"[[ATTACHMENT|{evidence[1]}]]" in case.find("failure").text


def test_a_fault_at_the_table_fails(lab):
    match = '[[hand]]\nseat1 = "AS KD"\nseat2 = "AH QC"\nboard = "AD 9C 7H 4S 2D"\nactions = "raise:60 call"\n'
    done = lab({"kicker.rig.toml": match}, "--rig-bench=emulator", "--rig-fault=pot-to-loser")
    assert done.outcomes == {"match": "failure"}


@pytest.mark.parametrize(
    "options", [(), ("--rig-bench=missing.toml",), ("--rig-bench=",), ("--rig-bench=emulator:craps",)]
)
def test_a_missing_bench_is_never_green(lab, options):
    ini = "[pytest]\nrig_bench = emulator\n" if options else ""
    done = lab({"test_lab.py": SOUND, "pytest.ini": ini}, *options)
    assert (done.returncode, done.outcomes) in ((1, {"test_round": "error"}), (4, {}))


def test_a_broken_script_is_a_collection_error_that_names_the_cell(lab):
    done = lab({"bad.rig.csv": "bet,actions\n0.50,jump\n"}, "--rig-bench=emulator")
    assert done.returncode == 2 and "line 2, column actions" in done.stdout


def test_a_bench_file_is_played_to_its_spend_limit_and_a_dead_one_is_an_error(lab, tmp_path):
    files = {"test_lab.py": 'def test_a(cabinet):\n    cabinet.play(strategy="stand")\n\ntest_b = test_a\n'}
    with serving("emulate", "--seed", 1, "--out", tmp_path / "bench") as (_, emulator):
        bench = Path(emulator["bench"])
        bench.write_text(bench.read_text().replace('spend_limit = "none"', 'spend_limit = "1.25"'))
        done = lab(files, "--rig-bench", bench)
    assert done.outcomes == {"test_a": "passed", "test_b": "error"}
    assert "spend limit of 1.25" in done.cases["test_b"].find("error").text
    done = lab(files, "--rig-bench", bench)
    assert done.outcomes == {"test_a": "error", "test_b": "error"}
    assert "cannot open the camera" in done.stdout


def test_the_plugin_costs_other_projects_nothing():
    check = "import sys, rig.testing.plugin; assert not {'cv2', 'numpy', 'pydantic'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)


POKER_TEST = """
from decimal import Decimal

def test_three_kings(cabinet):
    round = cabinet.play(deck="KS KD 4C 7H 9S KH 3D 5S", actions="hold1 hold2 draw")
    assert round.returned == Decimal("3.75")
"""


def test_the_cabinet_may_play_draw_poker(lab):
    done = lab({"test_poker.py": POKER_TEST}, "--rig-bench=emulator:draw-poker")
    assert done.outcomes == {"test_three_kings": "passed"}, done.stdout
