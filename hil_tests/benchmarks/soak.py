"""The sound emulator, in one process, shared among both games on both skins: soak [ROUNDS [PART...]]

Its four parts, 1 to 4, may be given to separate processes.
"""

import ctypes
import sys
import time
from itertools import product

import cv2
import psutil
from playwright.sync_api import sync_playwright

from hil_tests.benchmarks.harness import header, row, troubles
from hil_tests.clear_view import GAMES
from hil_tests.console.browser import launch
from rig.cabinet.programme import Programme
from rig.demo import profile_of, run_demo
from rig.devices.clock import VirtualClock
from rig.emulator.machine import Emulator
from rig.emulator.skins import SKINS
from rig.record.folder import claim_folder
from rig.run.options import RunOptions

BUDGET = 300 * 10**6


def megabytes_in_use():
    """glibc keeps freed memory for later, some 80 MB after a run's report. That is given back first."""
    ctypes.CDLL(None).malloc_trim(0)
    return psutil.Process().memory_info().rss / 1e6


def leg(game, skin, seed, rounds, folder, memory):
    """Notes the process's memory after each round."""
    clock, before = VirtualClock(), len(memory)
    emulator = Emulator(game, clock, seed=seed, skin=skin)

    def progress(auditor):
        if len(auditor.rounds) > len(memory) - before:
            memory.append(megabytes_in_use())
            if len(memory) % 250 == 0:
                unjudged = sum(round.verdict != "pass" for round in auditor.rounds)
                print(
                    f"round {len(memory)}: {memory[-1]:.0f} MB, {time.process_time():.0f} s, {unjudged} not passed",
                    file=sys.stderr,
                    flush=True,
                )

    setup = RunOptions("demo", profile_of(emulator), BUDGET, progress=progress)
    return run_demo(emulator, clock, setup, Programme(rounds=rounds, vary_bet=True, seed=seed), folder)[0]


def seconds_to_open(report):
    with sync_playwright() as playwright:
        page = launch(playwright).new_page()
        began = time.perf_counter()
        page.goto(report.as_uri())
        page.screenshot()
        return time.perf_counter() - began


if __name__ == "__main__":
    cv2.setNumThreads(1)
    total, *parts = list(map(int, sys.argv[1:])) or [10_000]
    legs = [(part, *leg) for part, leg in enumerate(product(SKINS, GAMES), 1) if part in (parts or [part])]
    memory, failed, inconclusive = [], 0, 0
    header("Game", "Skin", "Passed", "Failed", "Inconclusive", "Rounds an hour", "Folder, MB", "")
    root = claim_folder(None, "soak").absolute()
    for part, skin, game in legs:
        began, folder = time.process_time(), root / f"{game}-{skin}"
        result = leg(game, skin, 2000 + part, total // 4, folder, memory)
        counts, size = result.rounds, sum(path.stat().st_size for path in folder.rglob("*")) // 10**6
        rate = round(counts.played * 3600 / (time.process_time() - began))
        notes = result.rig_error or troubles(result.model_dump())
        row(game, skin, counts.passed, counts.failed, counts.inconclusive, rate, size, notes)
        failed += len(result.findings) + (counts.played != total // 4)
        inconclusive += counts.inconclusive
        del result
    # The last rounds of a part are judged after its emulator is closed.
    early, late = memory[total // 10 - 1], memory[-3]
    print(f"\n{early:.0f} MB at round {total // 10}, and {late:.0f} MB at the end. The runs are in {root}")
    print(f"The slowest report opened in {max(map(seconds_to_open, root.glob('*/report.html'))):.1f} s")
    sys.exit(failed > 0 or inconclusive > len(memory) / 1000 or late > 1.1 * early)
