"""Machines with no lamps, which start a round in their own ways. The player finds its way from what it sees."""

import json
from dataclasses import replace
from decimal import Decimal
from functools import partial

import numpy as np
import pytest

from hil_tests.clear_view import DELUXE, Bench, classic_settings, clauses, place_of, text, verdicts
from rig.emulator.game import Game
from rig.emulator.state import Phase
from rig.games.blackjack.profile import Profile
from rig.games.blackjack.settings import ACTIONS

PLAYS = {action: action for action in ACTIONS if action != "even_money"}
CHIPS = {"chip_10": {"text": "10", "changes_bet": "0.10"}, "chip_50": {"text": "50", "changes_bet": "0.50"}}


class NewHandThenChips(Game):
    """The bet returns to 0, and each chip leaves the credits as it is laid."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.memory.bet = 0

    def lit(self):
        if self.memory.phase is not Phase.IDLE:
            return super().lit()
        if self.memory.hands:
            return {"new_round"}
        return {"chip", *CHIPS} | ({"deal"} if self.memory.bet else set())

    def new_round(self):
        memory = self.memory
        memory.hands, memory.dealer, memory.banner, memory.bet, memory.win = [], [], "", 0, 0

    def lay(self, cents):
        if self.affordable(cents):
            self.memory.bet += cents
            self.take(cents)

    def chip_10(self):
        self.lay(10)

    def chip_50(self):
        self.lay(50)

    chip = chip_50

    def take_bet(self):
        pass


class ClearsItself(NewHandThenChips):
    def finish(self):
        super().finish()
        self.show(2.5)
        self.new_round()


class PlaceBetThenDeal(NewHandThenChips):
    """The amount is a slider's default, which no meter shows until it is placed."""

    def lit(self):
        if self.memory.phase is Phase.IDLE and not self.memory.hands:
            return {"deal" if self.memory.bet else "place_bet"}
        return super().lit()

    def place_bet(self):
        self.lay(50)


class DealClearsTheTableFirst(NewHandThenChips):
    def lit(self):
        return {button.replace("new_round", "deal") for button in super().lit()}

    def deal(self):
        if self.memory.hands:
            self.new_round()
        else:
            super().deal()


class PaysOnClearing(NewHandThenChips):
    owed = 0

    def pay(self, cents):
        super().pay(cents)
        self.memory.credit -= cents
        self.owed = cents

    def new_round(self):
        super().new_round()
        self.memory.credit += self.owed
        self.owed = 0


class HoleCardStaysDownAfterABust(NewHandThenChips):
    def play_dealer(self):
        if any(self.result(hand) != "bust" for hand in self.memory.hands):
            super().play_dealer()


BY_CHIPS = {"new_round": "New hand", "deal": "Deal", **CHIPS}
MACHINES = {
    "new hand, chips and deal": (NewHandThenChips, BY_CHIPS),
    "one chip": (NewHandThenChips, {"new_round": "New hand", "chip": [5, 5], "deal": "Deal"}),
    "fixed places": (NewHandThenChips, {"new_round": [4, 4], "chip": [5, 5], "deal": [6, 6]}),
    "clears itself": (ClearsItself, {"deal": "Deal", **CHIPS}),
    "place bet, then deal": (PlaceBetThenDeal, {"new_round": "New hand", "place_bet": "Place bet", "deal": "Deal"}),
    "deal clears the table first": (DealClearsTheTableFirst, {"deal": "Deal", **CHIPS}),
    "pays on clearing": (PaysOnClearing, BY_CHIPS),
    "hole card stays down": (HoleCardStaysDownAfterABust, BY_CHIPS),
}


def bench(folder, logic, buttons, changes=None, **more):
    rules = {"base": "blackjack", "natural_pays": "6:5"}
    settings = classic_settings(DELUXE) | {"rules": rules, "options": {}, "buttons": PLAYS | buttons}
    profile = Profile.model_validate(settings | (changes or {}))
    return Bench(folder, DELUXE, logic=logic, profile=profile, seed=2, **more)


def presses(folder):
    events = map(json.loads, (folder / "journal.jsonl").read_text().splitlines())
    return [event["button"] for event in events if event["event"] == "press"]


@pytest.mark.parametrize(("logic", "buttons"), MACHINES.values(), ids=MACHINES)
def test_a_sound_machine_passes(tmp_path, logic, buttons):
    assert verdicts(bench(tmp_path, logic, buttons).play(rounds=20)) == ["pass"] * 20


@pytest.mark.parametrize(("logic", "buttons"), MACHINES.values(), ids=MACHINES)
def test_a_short_pay_is_caught(tmp_path, logic, buttons):
    class ShortPay(logic):
        def payout(self, hand):
            return super().payout(hand) - 5 * (hand.result == "win")

    result = bench(tmp_path, ShortPay, buttons).play("TS 9D QH KC / stand", "TD KS 8C QD / stand")
    assert (verdicts(result), clauses(result)) == (["fail", "pass"], {"bj.payout"})


def swallowing(times):
    class Swallows(PlaceBetThenDeal):
        """After its first round, it takes a bet and then resets its table."""

        swallowed = 0

        def place_bet(self):
            super().place_bet()
            if self.memory.past and self.swallowed < times:
                self.swallowed += 1
                self.new_round()

    return Swallows


def test_a_bet_that_the_machine_swallows_is_a_finding_and_play_goes_on(tmp_path):
    result = bench(tmp_path, swallowing(1), MACHINES["place bet, then deal"][1]).play(rounds=3)
    assert (sorted(verdicts(result)), result.rig_error) == (["fail", "pass", "pass"], None)


def test_a_machine_that_swallows_every_bet_is_given_only_two(tmp_path):
    result = bench(tmp_path, swallowing(99), MACHINES["place bet, then deal"][1]).play(rounds=3)
    assert "deal is not on the screen" in result.rig_error
    assert presses(tmp_path).count("place_bet") == 1 + 2


def test_chips_are_never_laid_past_the_bet(tmp_path):
    result = bench(tmp_path, NewHandThenChips, BY_CHIPS).play(rounds=2, bet=Decimal("0.90"))
    assert [round.bet for round in result.round_list] == [Decimal("0.90")] * 2
    assert presses(tmp_path)[:6] == ["chip_50", *["chip_10"] * 4, "deal"]


def test_with_no_bet_meter_the_chip_is_laid_once_a_round(tmp_path):
    changes = {"meters": {"credit": classic_settings()["meters"]["credit"]}, "habits": {"fixed_bet": "0.50"}}
    result = bench(tmp_path, *MACHINES["one chip"], changes).play(rounds=6)
    assert (verdicts(result), presses(tmp_path).count("chip")) == (["pass"] * 6, 6)


def test_a_bet_meter_that_is_blank_asks_for_a_chip(tmp_path):
    def blank_until_a_chip(reading, view):
        if view.bet:
            return reading
        return reading.model_copy(update={"texts": reading.texts | {"meters.bet": text("")}})

    machine = bench(tmp_path, NewHandThenChips, BY_CHIPS, distort=blank_until_a_chip)
    assert verdicts(machine.play(rounds=4)) == ["pass"] * 4


def test_a_chip_whose_effect_is_too_small_to_notice_is_not_laid_twice(tmp_path):
    machine = bench(tmp_path, NewHandThenChips, {"new_round": "New hand", "chip": [5, 5], "deal": [6, 6]})
    next_frame, bare_table = machine.eye.frame, np.zeros((640, 1024, 3), np.uint8)

    def frame():
        seen = next_frame()
        if machine.eye.view.hands:
            return seen
        machine.eye.views[id(bare_table)] = machine.eye.view
        return replace(seen, image=bare_table)

    machine.eye.frame = frame
    assert verdicts(machine.play(rounds=3)) == ["pass"] * 3
    assert presses(tmp_path).count("chip") == 3


def test_running_out_of_credits_ends_the_run_without_blaming_a_button(tmp_path):
    machine = bench(tmp_path, *MACHINES["one chip"])
    machine.cabinet.game.memory.credit = 120
    result = machine.play(*["TD KS 8C QD / stand"] * 4)
    assert verdicts(result) == ["pass"] * 2 and "credits ran out" in result.reason


def test_a_button_that_does_nothing_is_named_and_the_wiring_is_not_blamed(tmp_path):
    result = bench(tmp_path, NewHandThenChips, {"deal": [6, 6]}).play(rounds=1)
    assert result.verdict == "rig-error"
    assert "buttons.deal" in result.reason and "wir" not in result.reason


def test_a_result_with_no_known_button_on_it_says_so(tmp_path):
    result = bench(tmp_path, NewHandThenChips, {"deal": "Deal", **CHIPS}).play(rounds=2)
    assert "of [buttons] it shows none" in result.reason


def test_the_user_hears_within_a_few_rounds_why_rounds_go_unjudged(tmp_path):
    warnings = []

    def warn(words):
        warnings.append((machine.session.auditor.rounds[-1].round, words))

    machine = bench(tmp_path, NewHandThenChips, BY_CHIPS, {"phrases": {"bonus": ["JACKPOT"]}}, warn=warn)
    result = machine.play(rounds=10)
    ((round, words),) = warnings
    (obstacle,) = result.obstacles
    assert round == 3 and "not among the profile's phrases" in words and "`phrases`" in words
    assert str(tmp_path / "frames") in words and (tmp_path / obstacle.frame).is_file()
    assert obstacle.rounds == 10 and "Why rounds went unjudged" in (tmp_path / "report.html").read_text("utf-8")


def without_control(name, when):
    def distort(reading, view):
        if not when(view):
            return reading
        return reading.model_copy(update={"controls": {key: at for key, at in reading.controls.items() if key != name}})

    return distort


def test_a_button_with_words_and_a_place_is_pressed_there_while_its_words_are_out_of_view(tmp_path):
    buttons = {"deal": {"text": "Deal", "click": [6, 6]}}
    lamps = {"options": {"deal": classic_settings()["options"]["deal"]}}
    machine = bench(tmp_path, Game, buttons, lamps, distort=without_control("deal", lambda view: view.hands))
    assert verdicts(machine.play(rounds=4)) == ["pass"] * 4


def without_total(when):
    def distort(reading, view):
        if not when(view):
            return reading
        return reading.model_copy(update={"texts": reading.texts | {"hands[1].total": text("")}})

    return distort


def slow_to_hit(folder, seconds, distortion):
    """Takes how long the machine takes to answer Hit, and makes a distortion for that time."""
    machine = bench(folder, Game, {"deal": "Deal"})
    touch, next_frame, waiting = machine.touch, machine.eye.frame, []

    def slow_touch(place, length):
        if place == place_of("hit", machine.profile):
            waiting.append((machine.clock.now() + seconds, place))
            machine.observer.distrust_stillness()
        else:
            touch(place, length)

    def frame():
        if waiting and machine.clock.now() > waiting[0][0]:
            touch(waiting.pop(0)[1], 0.1)
        return next_frame()

    machine.actuator.touch, machine.eye.frame = slow_touch, frame
    machine.eye.distort = distortion(lambda view: waiting)
    return machine


@pytest.mark.parametrize("distortion", [partial(without_control, "hit"), without_total], ids=["button", "total"])
def test_something_that_only_goes_out_at_a_press_is_not_yet_its_answer(tmp_path, distortion):
    result = slow_to_hit(tmp_path, 2, distortion).play("3S TD 3H KC KD 2C")
    assert (verdicts(result), presses(tmp_path)) == (["pass"], ["deal", "hit", "hit", "stand"])


def test_a_highlight_that_fades_before_the_answer_comes_brings_no_second_press(tmp_path):
    began = []

    def for_a_second(waiting):
        def highlighted(view):
            if not waiting(view):
                began.clear()
                return False
            began.append(machine.clock.now())
            return began[-1] < began[0] + 1

        return without_control("hit", highlighted)

    machine = slow_to_hit(tmp_path, 2.5, for_a_second)
    machine.eye.on_frame = machine.observer.distrust_stillness
    assert verdicts(machine.play("3S TD 3H KC KD 2C")) == ["pass"]
    assert presses(tmp_path) == ["deal", "hit", "hit", "stand"]


def test_a_stand_whose_words_are_never_read_is_pressed_at_its_place(tmp_path):
    buttons = {"deal": "Deal", "stand": {"text": "Stand", "click": [7, 7]}}
    machine = bench(tmp_path, Game, buttons, distort=without_control("stand", lambda view: True))
    assert (verdicts(machine.play("TS 9D QH KC")), presses(tmp_path)) == (["pass"], ["deal", "stand"])


def test_a_word_in_place_of_a_naturals_total_is_no_reason_for_doubt(tmp_path):
    def word_for_21(reading, view):
        texts = {name: text(None) for name, shown in reading.texts.items() if shown.text == "21"}
        return reading.model_copy(update={"texts": reading.texts | texts})

    machine = bench(tmp_path, Game, {"deal": "Deal"}, distort=word_for_21)
    assert verdicts(machine.play("AS 9D KH 8C", "5S 9D 6H 9C KD / hit")) == ["pass", "inconclusive"]


class DoublesOnlyOnTenOrEleven(NewHandThenChips):
    def doubling_hand(self):
        return super().doubling_hand() and self.points in (10, 11)


def test_an_option_with_no_lamp_that_the_machine_ignores_is_pressed_once_and_played_round(tmp_path):
    machine = bench(tmp_path, DoublesOnlyOnTenOrEleven, BY_CHIPS | {"double": [7, 7]})
    result = machine.play("5S 5D 4H KC TD 9C", "6S 5D 5H KC TD 9C")
    assert verdicts(result) == ["pass"] * 2
    assert [round.actions for round in result.round_list] == [("hit", "stand"), ("double",)]
    assert presses(tmp_path).count("double") == 2


def test_split_hands_that_are_dealt_to_slowly_under_their_buttons_are_waited_for(tmp_path):
    class DealsToBothHands(Game):
        def split(self):
            super().split()
            self.show(1.5)
            self.give(1)

        def second_card(self):
            if len(self.hand.cards) == 1:
                super().second_card()

    def buttons_stay(reading, view):
        if len(view.hands) < 2 or view.banner:
            return reading
        return reading.model_copy(update={"controls": {name: place_of(name, machine.profile) for name in PLAYS}})

    machine = bench(tmp_path, DealsToBothHands, {"deal": "Deal"}, distort=buttons_stay)
    result = machine.play("8S 7D 8H KC TD JC")
    assert (verdicts(result), presses(tmp_path)) == (["pass"], ["deal", "split", "stand", "stand"])
