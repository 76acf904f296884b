"""Whole machines, learnt through the optics and the serial protocol. The benchmarks try many more."""

import tomllib
from dataclasses import replace
from decimal import Decimal

import pytest

from hil_tests import learning
from hil_tests.clear_view import SD, script
from rig.cabinet.programme import Programme
from rig.devices.clock import VirtualClock
from rig.emulator.machine import Emulator
from rig.emulator.random_machine.machine import RandomMachine
from rig.emulator.skins import CLASSIC, SKINS
from rig.emulator.state import Memory
from rig.files import writer
from rig.games.blackjack.primer import BlackjackPrimer
from rig.games.blackjack.settings import Rules
from rig.learn import boxes
from rig.learn.gatherer import Gatherer
from rig.learn.limits import Limits
from rig.learn.questions import Operator

FINNISH = {"deal": "JAA", "hit": "OTA", "stand": "RIITTAA"}


def learn(folder, limits, operator=None, **machine):
    clock = VirtualClock()
    emulator = Emulator(SD, clock, seed=3, **machine)
    with learning.facing(emulator, clock) as bench:
        return learning.learn(bench, SD, folder, limits, operator), emulator.cabinet.game.memory


def test_a_machine_that_always_pays_short_is_learnt_within_a_limit_and_fails(rig, tmp_path, monkeypatch):
    monkeypatch.setattr("rig.learn.gatherer.MOST_ROUNDS", 10)
    learnt, memory = learn(tmp_path / "learning", Limits(seconds=600, most_staked=Decimal(11)), fault="short-pay")
    assert (learnt.learning.proved, learnt.unchecked) == (True, [])
    assert Decimal(8) <= learnt.learning.staked == Decimal(memory.coin_in - Memory.coin_in) / 100 <= 11

    settings = tomllib.loads(learnt.profile.read_text())
    settings["phrases"].pop("push", None)
    assert settings.pop("plain_words")
    writer.write(learnt.profile, writer.render(learnt.profile, "", settings))
    rounds = script({"deck": "TS 9D QH KC", "actions": "stand"}, {"deck": "TS 9D 9H KC", "actions": "stand"})
    result = learning.play(SD, learnt.profile, tmp_path / "run", Programme(script=rounds), fault="short-pay")
    assert [round.verdict for round in result.round_list] == ["fail", "inconclusive"]

    again = rig("learn", tmp_path / "run", "--profile", learnt.profile, "--json")
    assert (again.code, again.json["rounds"]["failed"], again.json["rounds"]["passed"]) == (1, 1, 1)
    assert tomllib.loads(learnt.profile.read_text())["phrases"]["push"] == ["PUSH"]
    assert learnt.profile.read_text().startswith("# Learnt by")


@pytest.mark.long
def test_a_button_that_shows_nothing_is_learnt_by_the_deal_that_it_allows(tmp_path):
    habits = RandomMachine.drawn(3000).habits
    assert (habits.places_bet, habits.lamps, habits.buttons_vanish) == (True, False, False)
    clock = VirtualClock()
    emulator = Emulator(SD, clock, seed=3, skin="random:3000")
    with learning.facing(emulator, clock) as bench:
        gatherer = Gatherer(bench, BlackjackPrimer(Rules.built_in(SD)), Limits(seconds=600), Operator())
        gatherer.gather_after_a_stall()
    named = [trial.target.named for trial in gatherer.recording.openings[-1]]
    assert named == ["new_round", "chip", "place_bet", "deal"]


@pytest.fixture
def foreign(monkeypatch):
    """A skin whose buttons stay in view, with words that the rig does not know."""
    options = {name: (FINNISH.get(name, "MUU"), box) for name, (_, box) in CLASSIC.options.items()}
    monkeypatch.setitem(SKINS, "foreign", replace(CLASSIC, options=options))
    return "foreign"


def test_unknown_words_that_stay_in_view_are_asked_about_and_not_pressed(tmp_path, foreign):
    learnt, memory = learn(tmp_path, Limits(seconds=600), skin=foreign)
    (question,) = learnt.learning.questions
    assert (question.setting, learnt.profile, memory.coin_in) == ("buttons.deal", None, Memory.coin_in)
    assert "JAA" in [choice.text for choice in question.choices]


@pytest.mark.long
def test_what_the_operator_points_at_is_pressed(tmp_path, foreign):
    asked = []

    class Helpful(Operator):
        def ask(self, question):
            asked.append(question.setting)
            words = FINNISH.get(question.setting.removeprefix("buttons."))
            return next((boxes.middle(choice.box) for choice in question.choices if choice.text == words), None)

    _, memory = learn(tmp_path, Limits(seconds=600, most_staked=Decimal(3)), Helpful(), skin=foreign)
    assert (asked[0], asked.count("buttons.deal"), asked.count("buttons.stand")) == ("buttons.deal", 1, 1)
    assert memory.games - Memory.games >= 3
