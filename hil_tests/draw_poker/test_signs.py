"""Machines whose HELD signs are missing or left from the round before, and whose page closes up over its banner."""

import tomllib
from dataclasses import replace

import pytest

from hil_tests.clear_view import clauses, verdicts
from hil_tests.draw_poker.clear_view import LOSS, NEW_HAND, PAT_STRAIGHT, THREE_KINGS, Bench
from rig.emulator.draw_poker.design import Buttons, Design
from rig.emulator.draw_poker.faults import find
from rig.emulator.draw_poker.game import PokerGame
from rig.emulator.draw_poker.profile import true_profile
from rig.schema.reading import TextReading

SAME_HOLD_AGAIN = "4S 8D QC 7H 9S 3H 5D KS TC 6D / hold3 draw"
NO_SIGNS = {"hand": tomllib.loads(true_profile(Design()))["hand"] | {"held": None}}


class LeavesItsSignsUp(PokerGame):
    """They are put right at the next press of a hold."""

    old = None

    def deal(self):
        self.old = self.view().held
        super().deal()

    def hold(self, place):
        self.old = None
        super().hold(place)

    def view(self):
        view = super().view()
        return view if self.old is None else replace(view, held=self.old)


@pytest.mark.parametrize("buttons", [Buttons.LAMPS, Buttons.SAME])
def test_signs_that_are_left_from_the_last_round_hold_nothing(tmp_path, buttons):
    bench = Bench(tmp_path, Design(buttons=buttons), logic=LeavesItsSignsUp)
    result = bench.play(THREE_KINGS, LOSS, SAME_HOLD_AGAIN, NEW_HAND, {"deck": "JS JD 4C 7H 9S 2H 3D 5S"})
    assert verdicts(result) == ["pass"] * 5
    assert result.round_list[-1].hands[0][:2] == ("JS", "JD")


def test_with_no_signs_the_presses_say_what_was_held(tmp_path):
    result = Bench(tmp_path, Design(buttons=Buttons.SAME), changes=NO_SIGNS).play(THREE_KINGS, PAT_STRAIGHT, NEW_HAND)
    assert verdicts(result) == ["pass"] * 3


def test_with_no_signs_a_card_that_should_have_stayed_is_no_pass_and_no_accusation(tmp_path):
    fault = find("held-card-replaced")
    result = Bench(tmp_path, logic=fault.logic, changes=NO_SIGNS).play(*fault.trigger)
    assert (clauses(result), result.verdict) == (set(), "inconclusive")


@pytest.mark.parametrize(("nearest", "verdict"), [("7", "pass"), ("FLUSH", "inconclusive")])
def test_cards_that_reach_into_an_empty_banner_do_not_put_a_loss_in_doubt(tmp_path, nearest, verdict):
    def unread(reading, view):
        banner = TextReading(text=None, confidence=0.2, nearest=nearest)
        return reading.model_copy(update={"texts": {**reading.texts, "banner": banner}})

    bench = Bench(tmp_path, changes={"banner": [300, 300, 400, 40]}, distort=unread)
    assert verdicts(bench.play(LOSS)) == [verdict]


class TurnsSlowly(PokerGame):
    """At the draw, its signs go out before the cards change. A card that is half turned cannot be read."""

    is_half_turned = False

    def turn_over(self, places):
        if len(places) < 5:
            cards = [
                "??" if place in places and self.is_half_turned else card
                for place, card in enumerate(self.memory.cards)
            ]
            self.show(1.5, held=frozenset(), cards=tuple(cards))
            for place in places:
                self.memory.cards[place] = self.memory.deck.pop(0)
        else:
            super().turn_over(places)


@pytest.mark.parametrize("is_half_turned", [False, True])
def test_a_draw_that_pauses_is_no_second_decision(tmp_path, monkeypatch, is_half_turned):
    monkeypatch.setattr(TurnsSlowly, "is_half_turned", is_half_turned)
    result = Bench(tmp_path, Design(buttons=Buttons.SAME), logic=TurnsSlowly).play(LOSS, THREE_KINGS)
    assert verdicts(result) == ["pass"] * 2


class IgnoresAHastyDeal(PokerGame):
    def press(self, button):
        if self.memory.revealed and self.clock.now() < self.drawn_at + 2:
            self.ignored += 1
            return
        super().press(button)
        self.drawn_at = self.clock.now()


def test_a_machine_that_ignored_a_deal_is_given_more_time_before_the_next(tmp_path):
    bench = Bench(tmp_path, logic=IgnoresAHastyDeal)
    game = bench.cabinet.game
    game.clock, game.ignored = bench.clock, 0
    assert (verdicts(bench.play(LOSS, LOSS, LOSS, LOSS)), game.ignored) == (["pass"] * 4, 1)


class AnswersLate(PokerGame):
    def hold(self, place):
        self.animation.append((1.0, replace(self.resting_view(), banner="GOOD LUCK")))
        super().hold(place)


def test_a_sign_that_comes_on_only_after_another_change_is_the_answer_to_its_press(tmp_path):
    assert verdicts(Bench(tmp_path, Design(buttons=Buttons.SAME), logic=AnswersLate).play(LOSS)) == ["pass"]
