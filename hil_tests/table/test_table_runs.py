"""Through pixels, serial ports and the commands."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import cv2
import pytest
from pokerkit import HandHistory

from hil_tests.programs import serving
from hil_tests.table.clear_table import PROFILE, ClearTable, match
from rig.devices.clock import VirtualClock
from rig.devices.responder import Pulse
from rig.emulator.optics import FRAME
from rig.emulator.table import faults
from rig.emulator.table.faults import FOLD, KICKER
from rig.emulator.table.machine import FRAME_RATE, TableEmulator, profile_text
from rig.record.folder import decode
from rig.run.options import RunOptions
from rig.run.session import open_session
from rig.stations import TABLE
from rig.table.play.conductor import Conductor, Keys
from rig.table.play.match import Match
from rig.table.play.plan import Planner
from rig.table.schema.profile import KEYS
from rig.table.station import TableWiring, conduct


def result_in(folder):
    return json.loads(Path(folder, "result.json").read_text())


def assert_links_lead_somewhere(folder):
    page = Path(folder, "report.html").read_text()
    for link in re.findall(r'(?:src|href)="([^"]+)"', page):
        assert f'id="{link[1:]}"' in page if link.startswith("#") else Path(folder, link).is_file(), link
    return page


@pytest.mark.long
def test_the_demo_plays_a_whole_match(rig):
    ran = rig("demo", "--game", "heads-up", "--seed", 1, "--out", "run", "--json")
    assert (ran.code, ran.json["rounds"]["inconclusive"], ran.json["advisories"]) == (0, 0, [])
    assert all(ran.json["coverage"].values()) and ran.json["cases"]["blind-increase"] and ran.json["cases"]["prize"]
    page, hands = assert_links_lead_somewhere("run"), result_in("run")["hands"]
    assert all(best["name"] in page for hand in hands for best in hand["best"].values()) and "timeline.png" in page
    assert len(list(HandHistory.loads_all(Path("run/hands.phhs").read_text()))) == len(hands)
    assert ElementTree.parse("run/junit.xml").find("testsuite").get("failures") == "0"


@pytest.mark.parametrize("name", ["pot-to-loser", "duplicate-card", "wrong-cube-face"])
def test_a_fault_is_caught_with_the_keypad_disconnected(rig, name):
    ran = rig("demo", "--game", "heads-up", "--fault", name, "--no-keypad", "--seed", 2, "--out", "run", "--json")
    assert (ran.code, {finding["clause"] for finding in ran.json["findings"]}) == (1, {faults.find(name).clause})
    assert cv2.imread(f"run/{ran.json['findings'][0]['frame']}") is not None
    assert {"name": name, "game": "heads-up", "clause": faults.find(name).clause} in rig("faults", "--json").json


def film(fault):
    """Writes a film, its bench, and the log that a dealer typed by the wall clock."""
    view = ClearTable(faults.find(fault).logic)
    emulator, poll = TableEmulator(view.clock, 5), view.poll
    emulator.table, writer = view.table, cv2.VideoWriter("film.mp4", cv2.VideoWriter.fourcc(*"mp4v"), FRAME_RATE, FRAME)

    def filmed():
        poll()
        writer.write(decode(emulator.jpeg()))

    view.poll = filmed
    Conductor(PROFILE, view, view.clock, lambda event: None, print, Keys(view, view.table.stack)).run(
        faults.find(fault).trigger, 0
    )
    writer.release()
    Path("log.txt").write_text("".join(f"20:00:{entry.t:04.1f} {entry}\n" for entry in view.table.entries()))
    Path("table.toml").write_text(profile_text().replace("Emulated", "<script>alert(1)</script>"))
    Path("bench.toml").write_text('profile = "table.toml"\n[camera]\nsource = "usb:0"\ncorners = "auto"\n')


def test_a_film_passes_by_itself_and_fails_once_its_log_is_merged(rig):
    film("out-of-turn")
    assert rig("watch", "bench.toml", "--video", "film.mp4", "--out", "alone").code == 0
    assert "turn order" in Path("alone/record.html").read_text()
    log = ("--log", "log.txt", "--log-start", "20:00:00")
    assert (
        rig("replay", "alone", *log, "--out", "later").code
        == rig("watch", "bench.toml", "--video", "film.mp4", *log, "--out", "both").code
        == 1
    )
    summaries = [[finding["summary"] for finding in result_in(run)["findings"]] for run in ("later", "both")]
    assert summaries[0] == summaries[1] == ["flop, bets 0 and 0: expected seat 2 to act, saw seat 1 check (log)"]
    assert "<script>" not in assert_links_lead_somewhere("both")
    Path("alone/frames/000003.jpg").write_bytes(b"altered")
    assert "changed since it was recorded" in rig("replay", "alone").err


@pytest.mark.parametrize("misdeal", [False, True])
def test_a_dealer_is_prompted_and_each_step_is_confirmed_by_camera(tmp_path, misdeal):
    clock, script, prompts = VirtualClock(), match(KICKER | {"actions": "call check bet:40 fold"}), []
    emulator, planner = TableEmulator(clock, 3), Planner(script, PROFILE)
    steps = {step.prompt: step for step in (*planner.begin(), *planner.hand(script.hand[0], 0))}
    emulator.stack(["AS", "KD", "AH", "QC", "3D" if misdeal else "AD", "9C", "7H"])

    def dealer(prompt):
        prompts.append(prompt)
        step = steps[prompt]
        emulator.table.pulse([Pulse(KEYS.index(key), 0, 0.1) for key in (*str(step.number or ""), step.key)])

    session = open_session(TABLE, RunOptions("run", PROFILE, prompt=dealer), tmp_path, clock)
    result = session.run(lambda session: conduct(session, emulator, TableWiring(), Match(script)))
    assert "deal A♠ K♦ to seat 1, face down" in prompts
    if misdeal:
        assert prompts[-1] == "gather the bets, and deal the flop: A♦ 9♣ 7♥"
        assert result.verdict == "inconclusive" and "was not confirmed" in result.ended
    else:
        assert (result.verdict, prompts, result.advisories) == ("pass", list(steps), ())


@pytest.mark.long
def test_a_cabinet_and_a_table_share_one_run_and_one_report(rig):
    with (
        serving("emulate", "--seed", 1, "--out", "cabinet"),
        serving("emulate", "--game", "heads-up", "--fault", "unequal-wagers", "--seed", 1, "--out", "table"),
    ):
        cabinet, table = (
            Path(name, "bench.toml").read_text().replace('"profile.toml"', f'"{name}/profile.toml"')
            for name in ("cabinet", "table")
        )
        Path("bench.toml").write_text(cabinet + "\n[table]\n" + table.replace("\n[", "\n[table."))
        Path("match.toml").write_text(f'[[hand]]\nactions = "{FOLD["actions"]}"\n')
        checks = {
            (row["station"], row["name"]): row["status"]
            for row in rig("doctor", "bench.toml", "--no-press", "--json").json["checks"]
        }
        assert [checks["table", name] for name in ("models", "card size", "zones", "keypad")] == ["ok"] * 4
        ran = rig("run", "bench.toml", "--rounds", 2, "--table-script", "match.toml", "--out", "run", "--json")
    assert (ran.code, ran.json["rounds"]) == (1, {"played": 3, "passed": 2, "failed": 1, "inconclusive": 0})
    assert [(f["round"], f["clause"], f["frame"]) for f in ran.json["findings"]] == [
        (3, "hupc.3", "table/frames/finding-0001.jpg")
    ]
    assert "sd.4" in (page := assert_links_lead_somewhere("run")) and "Hand 3" in page
    assert rig("replay", "run", "--json").json["findings"] == ran.json["findings"]
