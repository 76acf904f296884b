"""Machines with unusual, legal habits pass through the optics and the networks."""

import pytest

from hil_tests.cabinet import sound_machines as machines
from hil_tests.clear_view import DELUXE, SD, script, verdicts
from rig.cabinet.programme import Programme
from rig.demo import profile_of, run_demo
from rig.devices.clock import VirtualClock
from rig.emulator.machine import Emulator
from rig.run.options import RunOptions

WIN, PUSH = "TS 9D QH KC / stand", "TS 9D 9H KC / stand"
WIN_FROM_CHIPS = {"deck": "TS 9D QH KC", "actions": "stand", "bet": "0.50"}
EACH_SPLIT_HAND_BUSTS = ("8S 7D 8H KC 6D TC QH / split hit stand", "9S 7C 9H KC QH 6D TC / split stand hit")
HABITS = {
    "a slow count-up with Deal lit": (machines.CountsUpSlowly, WIN, PUSH),
    "no win shown on a push": (machines.ShowsNoWinOnAPush, PUSH, WIN),
    "the stake taken at the chip": (machines.TakesStakeAtChip, WIN_FROM_CHIPS, WIN_FROM_CHIPS),
    "sorted hands": (machines.SortsHands, "9S 9D 5H KC 2D 4C / hit hit stand"),
    "a bust split hand cleared away": (machines.ClearsBustSplitHand, *EACH_SPLIT_HAND_BUSTS),
}


def played(folder, game, logic, *rounds):
    clock = VirtualClock()
    emulator = Emulator(game, clock, seed=9)
    emulator.cabinet.game = logic(game, 9)
    options = RunOptions("demo", profile_of(emulator))
    return run_demo(emulator, clock, options, Programme(script(*rounds)), folder)[0]


@pytest.mark.parametrize("habit", HABITS)
def test_a_legal_habit_passes(tmp_path, habit):
    logic, *rounds = HABITS[habit]
    result = played(tmp_path, SD, logic, *rounds)
    assert (result.verdict, verdicts(result)) == ("pass", ["pass"] * len(rounds))


@pytest.mark.parametrize("lines", [machines.ODDS_THEN_DECKS, machines.ODDS_AFTER_A_SPLIT], ids=lambda lines: lines[-1])
def test_a_true_help_page_passes(tmp_path, lines):
    result = played(tmp_path, DELUXE, machines.with_help(*lines), "TS 9D QH KC / stand help")
    assert (result.verdict, result.advisories) == ("pass", ())
    assert result.help_pages
