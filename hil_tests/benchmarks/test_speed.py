"""`make speed`. All times are CPU time on one thread, and each ratio is taken within this one run."""

import json
import random
import subprocess
import sys
import time
from itertools import cycle
from statistics import mean

import cv2
import numpy as np
import pytest

from hil_tests.benchmarks.baseline import Baseline
from hil_tests.clear_view import DELUXE, SD
from hil_tests.films import RATE, Counted, played
from rig.cabinet.programme import Programme
from rig.demo import profile_of, run_demo
from rig.devices.clock import VirtualClock
from rig.emulator.machine import Emulator
from rig.emulator.optics import Optics
from rig.emulator.state import View
from rig.record.folder import decode
from rig.run.options import RunOptions
from rig.schema.cards import DECK
from rig.schema.regions import card_rows
from rig.vision.screen import ScreenReader
from rig.vision.screen_image import ScreenImage
from rig.vision.zones import Survey

pytestmark = pytest.mark.benchmark(timer=time.process_time)
SCREENS, LOOP_ROUNDS = 24, 100


@pytest.fixture(scope="module")
def baseline(tmp_path_factory):
    return Baseline(tmp_path_factory.mktemp("baseline"))


@pytest.fixture
def tell(benchmark, capsys):
    def note(**figures):
        benchmark.extra_info |= figures
        with capsys.disabled():
            print(f"\n{benchmark.name}: " + ", ".join(f"{name} {value:.4g}" for name, value in figures.items()))

    return note


def screens(skin, crowded):
    """Those at which the machine waits in ordinary play; or split hands, with 15 cards on the table."""
    clock, rng = VirtualClock(), random.Random(1)
    emulator = Emulator(SD, clock, seed=1, skin=skin)
    emulator.cabinet.game = Counted(SD, 1)
    views = list(dict.fromkeys(view for view in played(emulator, clock, 16, rng) if view.lit and view.hands))[:SCREENS]
    if crowded:
        hands = [[tuple(rng.sample(DECK, 5)) for _ in range(3)] for _ in views]
        views = [
            View(a, (b, c), "20", ("19", "21"), ("lose", "win"), banner="win", bet=50, win=100, credit=9950)
            for a, b, c in hands
        ]
    reader = ScreenReader(profile_of(emulator), "auto")
    frames = [decode(emulator.optics.jpeg(emulator.screen.draw(view), 0)) for view in views]
    for t in (1, 2):
        for view in views:
            reader.read(decode(emulator.optics.jpeg(emulator.screen.draw(view), t)))
    readings = [reader.read(frame) for frame in frames]
    for view, reading in zip(views, readings, strict=True):
        assert [tuple(card.card for card in hand.cards) for hand in reading.rows.values()][1:] == list(view.hands)
    return reader, list(zip(frames, readings, strict=True))


def against(benchmark, tell, ours, theirs, samples):
    """Turn about, so that a computer whose speed drifts slows both alike."""
    queue, times = cycle(samples), []

    def their_turn():
        sample, began = next(queue), time.process_time()
        theirs(*sample)
        times.append(time.process_time() - began)
        return sample, {}

    benchmark.pedantic(ours, setup=their_turn, rounds=len(samples), warmup_rounds=2)
    ratio = mean(times[2:]) / benchmark.stats["mean"]
    tell(ms=benchmark.stats["mean"] * 1000, baseline_ms=mean(times[2:]) * 1000, times_faster=ratio)
    return ratio


@pytest.mark.parametrize("crowded", [False, True], ids=["play", "crowded"])
@pytest.mark.parametrize("skin", ["classic", "neon"])
def test_cards(benchmark, tell, baseline, skin, crowded):
    reader, samples = screens(skin, crowded)
    profile = reader.profile

    def ours(frame, reading):
        survey = Survey(
            reader.recognizer, ScreenImage(frame, np.array(reading.corners), profile.screen.size).screen, profile
        )
        return [survey.within(zone) for zone in card_rows(profile).values()]

    assert against(benchmark, tell, ours, lambda frame, _: baseline.cards(frame), samples) >= (1 if crowded else 4)


@pytest.mark.parametrize("crowded", [False, True], ids=["play", "crowded"])
@pytest.mark.parametrize("skin", ["classic", "neon"])
@pytest.mark.parametrize("reuse", [False, True], ids=["afresh", "reusing"])
def test_screen(benchmark, tell, baseline, reuse, skin, crowded):
    """With reuse, OCR has seen each screen on two earlier frames, as it has for most frames of a long run."""
    reader, samples = screens(skin, crowded)
    reader.reuse = reuse
    ours, theirs = lambda frame, _: reader.read(frame), lambda frame, seen: baseline.screen(frame, seen, reader.profile)
    assert against(benchmark, tell, ours, theirs, samples) >= (1 if crowded else 5)


@pytest.mark.benchmark(timer=time.perf_counter)
def test_stream(benchmark, tell, tmp_path):
    """Motion JPEG, as a webcam sends it. Decoding is counted."""
    clock, frames = VirtualClock(), 0
    emulator = Emulator(SD, clock, seed=1)
    emulator.cabinet.game = Counted(SD, 1)
    emulator.optics = Optics(emulator.screen.skin.size, 1, (1920, 1080))
    command = f"ffmpeg -loglevel error -f mjpeg -r {RATE} -i - -c copy"
    with subprocess.Popen([*command.split(), tmp_path / "stream.avi"], stdin=subprocess.PIPE) as recorder:
        for _ in played(emulator, clock, 10, random.Random(1), pace=0.5):
            recorder.stdin.write(emulator.jpeg())
            frames += 1
    (tmp_path / "profile.toml").write_text(emulator.profile_text())
    (tmp_path / "bench.toml").write_text('profile = "profile.toml"\ncamera.source = "usb:0"\n')
    follow = [
        sys.executable,
        "-m",
        "hil_tests.benchmarks.stream",
        *(tmp_path / n for n in ("stream.avi", "bench.toml", "run")),
    ]
    took = {}

    def watched():
        subprocess.run(follow, check=True, capture_output=True)
        took.update(json.loads((tmp_path / "run.json").read_text()))

    benchmark.pedantic(watched, rounds=1)
    tell(frames_a_second=frames / took["seconds"], megabytes=took["megabytes"])
    assert json.loads((tmp_path / "run/result.json").read_text())["rounds"]["passed"] >= 9
    assert frames / took["seconds"] >= 30 and took["megabytes"] < 500


def test_loop(benchmark, tell, tmp_path):
    """Each game on its own skin. The first rounds, which work out the strategy, are left out."""
    cv2.setNumThreads(1)
    seconds = []

    def play():
        for game in (SD, DELUXE):
            clock, at = VirtualClock(), {}
            emulator = Emulator(game, clock, seed=1)
            setup = RunOptions(
                "demo",
                profile_of(emulator),
                progress=lambda a, at=at: at.setdefault(len(a.rounds), time.process_time()),
            )
            result, _ = run_demo(emulator, clock, setup, Programme(rounds=LOOP_ROUNDS + 20), tmp_path / game)
            assert result.rounds.passed == LOOP_ROUNDS + 20
            seconds.append(at[LOOP_ROUNDS + 20] - at[20])

    benchmark.pedantic(play, rounds=1)
    tell(rounds_an_hour=(rate := 3600 * LOOP_ROUNDS / mean(seconds)))
    assert rate >= 5000
