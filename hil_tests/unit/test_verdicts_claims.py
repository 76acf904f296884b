"""A cabinet's run claims only what was done, and spends no more than it may."""

from decimal import Decimal
from xml.etree import ElementTree

import pytest

from hil_tests.clear_view import DELUXE, GAMES, SD, Bench, classic_settings, clauses, text, verdicts
from rig.emulator import faults
from rig.emulator.game import Game
from rig.games.blackjack.profile import Profile

WIN, LOSS, NATURAL = "TS 9D QH KC / stand", "TD KS 8C QD / stand", "AS 9D KH 8C"
DOUBLE = {"name": "doubled win", "deck": "6S 9D 5H KC TD", "actions": "double"}


def clause(result, name):
    return next(clause for clause in result.clauses if clause.clause == name)


# A script entry that was not played


class HidesItsFault(faults.find("double-cent-short", SD).logic):
    """Still pays a double short, and no longer offers one, which South Dakota allows."""

    def doubling_hand(self):
        return False


def test_an_entry_whose_action_was_not_lit_is_not_tested_and_fits_in_no_allowance(tmp_path):
    result = Bench(tmp_path, logic=HidesItsFault, inconclusive_limit=1.0).play(WIN, DOUBLE, LOSS)
    assert (result.exit_code, verdicts(result)) == (3, ["pass", "inconclusive", "pass"])
    assert "not tested" in result.round_list[1].reasons[0]
    assert clause(result, "sd.7-double").status != "passed"
    cases = ElementTree.parse(tmp_path / "junit.xml").iter("testcase")
    passed = [case.get("name") for case in cases if {part.tag for part in case}.isdisjoint({"skipped", "error"})]
    assert not [name for name in passed if "doubled win" in name or "sd.7-double" in name]


def test_an_entry_whose_round_ended_before_its_actions_is_not_tested(tmp_path):
    result = Bench(tmp_path, inconclusive_limit=1.0).play(WIN, "AS 9D KH 8C / double")
    assert (result.exit_code, verdicts(result)) == (3, ["pass", "inconclusive"])


def test_a_fault_is_not_called_fixed_by_an_entry_that_was_not_tested(rig, tmp_path):
    Bench(tmp_path / "faulty", fault="double-cent-short").play(WIN, DOUBLE)
    Bench(tmp_path / "hidden", logic=HidesItsFault).play(WIN, DOUBLE)
    Bench(tmp_path / "mended").play(WIN, DOUBLE)
    hidden = rig("compare", "faulty", "hidden", "--json")
    assert (hidden.code, hidden.json["fixed"]) == (3, [])
    assert [change["case"] for change in hidden.json["not_retested"]] == ["doubled win"]
    assert [change["case"] for change in rig("compare", "faulty", "mended", "--json").json["fixed"]] == ["doubled win"]


# What a clause says


@pytest.mark.parametrize(
    ("game", "name", "offered", "taken"),
    [
        (SD, "sd.7-split", "8S 7D 8H KC / stand", "8S 7D 8H KC TD 5C / split stand stand"),
        (SD, "sd.7-double", "6S 9D 5H KC TD / hit", "6S 9D 5H KC TD / double"),
        (SD, "sd.7-surrender", "TS KD 6H 9C / stand", "TS KD 6H 9C / surrender"),
        (DELUXE, "deluxe.insurance", "TS AD 9H 7C / decline stand", "TS AD 9H KC / insure"),
    ],
)
def test_an_option_is_passed_for_being_taken_and_not_for_being_lit(tmp_path, game, name, offered, taken):
    assert clause(Bench(tmp_path / "offered", game).play(offered), name).status == "not-exercised"
    assert clause(Bench(tmp_path / "taken", game).play(taken), name).status == "passed"


def test_a_shoe_of_one_deck_is_not_vouched_for_as_eight(tmp_path):
    bench = Bench(tmp_path, DELUXE)
    bench.cabinet.game.decks = 1
    shoe = clause(bench.play(rounds=10), "deluxe.shoe")
    assert "eight" not in shoe.title.lower() and "8" not in shoe.title
    assert "fewer decks" in shoe.note


@pytest.mark.parametrize(("game", "name"), [(SD, "sd.3-frozen"), (DELUXE, "deluxe.deal")])
def test_the_order_of_the_deck_is_passed_only_with_a_stacked_deck(tmp_path, game, name):
    assert clause(Bench(tmp_path / "played", game).play(rounds=10), name).status == "not-observable"
    assert clause(Bench(tmp_path / "watched", game).watch_person(WIN, LOSS), name).status == "not-observable"
    assert clause(Bench(tmp_path / "stacked", game).play(WIN), name).status == "passed"


@pytest.mark.parametrize(("game", "payouts"), [(SD, "sd.4"), (DELUXE, "deluxe.payout")])
def test_payouts_are_not_passed_in_a_run_with_short_pays_under_another_clause(tmp_path, game, payouts):
    result = Bench(tmp_path, game, fault="natural-short").play(WIN, NATURAL, WIN, NATURAL, LOSS)
    (natural,) = clauses(result)
    assert natural != payouts
    assert clause(result, payouts).status == "inconclusive"
    assert natural in clause(result, payouts).note


# The spend limit


class AlwaysLoses(Game):
    def new_deck(self):
        self.stacked = ["TD", "KS", "8C", "QD"]
        return super().new_deck()


class RaisesTheBet(AlwaysLoses):
    def deal(self):
        self.memory.bet = 100
        super().deal()

    def finish(self):
        super().finish()
        self.memory.bet = 50


class TakesMoreThanItShows(AlwaysLoses):
    def take_bet(self):
        self.take(3 * self.memory.bet)


def unread(*meters):
    def distort(reading, view):
        return reading.model_copy(update={"texts": reading.texts | {f"meters.{name}": text(None) for name in meters}})

    return distort


def spent(bench, limit):
    """Plays up to 30 rounds under the limit, and returns the cents that the machine took."""
    memory = bench.cabinet.game.memory
    before = memory.credit
    result = bench.play(rounds=30, most_staked=Decimal(limit))
    assert "spend limit" in result.ended
    return before - memory.credit


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("meters", [["bet"], ["bet", "credit"]], ids=" and ".join)
def test_the_spend_limit_holds_with_the_bet_meter_unread(tmp_path, meters, game):
    assert spent(Bench(tmp_path, game, logic=AlwaysLoses, distort=unread(*meters)), 5) <= 500


def test_with_the_bet_meter_unread_the_rig_plays_while_the_largest_bet_fits_the_limit(tmp_path):
    assert 0 < spent(Bench(tmp_path, logic=AlwaysLoses, distort=unread("bet")), 12) <= 1200


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("logic", [RaisesTheBet, TakesMoreThanItShows])
def test_the_spend_limit_holds_on_a_machine_that_takes_more_than_was_set(tmp_path, logic, game):
    assert 0 < spent(Bench(tmp_path, game, logic=logic), 5) <= 500


def test_the_spend_limit_holds_where_the_profile_gives_too_low_a_fixed_bet(tmp_path):
    settings = classic_settings() | {"habits": {"fixed_bet": "0.05"}}
    del settings["meters"]["bet"]
    assert 0 < spent(Bench(tmp_path, logic=AlwaysLoses, profile=Profile.model_validate(settings)), 5) <= 500
