"""The rig, the AVR image and the emulated cabinet together, in real time."""

import json
import signal
import sys
from contextlib import contextmanager

import pytest

from hil_tests.chaos import chaos_run
from hil_tests.clear_view import SD
from hil_tests.programs import running
from hil_tests.uno import BUTTONS, eventually, uno, write_bench
from rig.devices.clock import WallClock
from rig.emulator.machine import Emulator
from rig.emulator.stream import serve_stream

SCRIPT = """name,bet,deck,actions
split,0.75,8S 6D 8H TC 3C TS 9D 2C,split hit stand
power cut,0.75,5S 9D 6H KC TD,power-cut double
two buttons,0.50,TS 9D 4H KC 5D,hit+stand@20
"""


@contextmanager
def wired(built, folder):
    emulator = Emulator(SD, WallClock(), seed=4)
    with uno(built) as device, serve_stream(emulator) as url:
        device.wire_to(emulator.cabinet)
        yield device, write_bench(folder, emulator, url, device.port, f'stacker.url = "{url}/deck"')


def test_the_rig_plays_and_passes_a_game_through_the_firmware(rig, built, tmp_path):
    (tmp_path / "script.csv").write_text(SCRIPT)
    with wired(built, tmp_path) as (device, bench):
        ran = rig("run", bench, "--script", "script.csv", "--json")
        assert (ran.code, ran.json["rounds"]["passed"]) == (0, 3)
        assert (len(device.closings(BUTTONS.index("deal"))), device.closed) == (3, set())
        assert 0 < ran.json["response"]["median"] <= ran.json["response"]["slowest"]

        checks = {check["name"]: check for check in rig("doctor", bench, "--json").json["checks"]}
        assert "vlt-rig Uno" in checks["actuator"]["finding"]
        assert "from press to picture" in checks["latency"]["finding"]
        assert len(device.closings(BUTTONS.index("deal"))) == 3


@pytest.mark.parametrize("button", ["stand", "power"])
def test_after_a_kill_in_mid_press_the_firmware_lets_go_and_the_journal_opens(rig, built, tmp_path, button):
    (tmp_path / "script.csv").write_text("deck,actions,repeat\nTS 9D QH KC,stand,1\nTS 9D 9H KC,power-cut stand,1\n")
    channel = BUTTONS.index(button)
    with wired(built, tmp_path) as (device, bench):
        profile = tmp_path / "profile.toml"
        profile.write_text(profile.read_text().replace("outage = 0.5", "outage = 1\npress = 0.6"))
        with running(sys.executable, "-m", "rig", "run", bench, "--script", "script.csv", "--out", "run") as process:
            eventually(lambda: len(device.closings(0)) == 2 and channel in device.closed, 120)
            assert "in use" in rig("run", bench).err
            process.send_signal(signal.SIGKILL)
        eventually(lambda: not device.closed)
        # The host may have spoken until it was killed, at most the outage and a look after the hold began.
        assert device.lengths(channel)[-1] <= {"stand": 0.602, "power": 1 + 3 + 2}[button]
        assert rig("doctor", bench, "--no-press").code == 0
    again = rig("replay", "run", "--out", "again", "--json")
    rounds = json.loads((tmp_path / "again/result.json").read_text())["round_list"]
    assert (again.code, rounds[0]["verdict"], again.json["findings"]) == (4, "pass", [])


@pytest.mark.long
def test_a_short_chaos_run_does_no_harm(built, tmp_path):
    code, result, done, felt = chaos_run(built, tmp_path, rounds=8, seed=1, calm=1.5)
    assert {"actuator reset", "actuator unplugged", "stream restarted", "frames frozen", "bytes dropped"} <= set(done)
    assert (result["findings"], felt["stray presses"], felt["stuck buttons"], felt["unknown rounds"]) == ([], 0, 0, 0)
    assert code in (0, 3) and result["rounds"]["passed"] >= 7
    assert {trouble["device"] for trouble in result["troubles"]} >= {"camera", "actuator"}
