"""When a fault in the play is a failure, and when the player, the wiring or the reader may explain it."""

from dataclasses import replace

import pytest

from hil_tests.clear_view import (
    DELUXE,
    GAMES,
    SD,
    Bench,
    classic_profile,
    classic_settings,
    clauses,
    picture_of,
    reread,
    verdicts,
)
from rig.emulator import faults
from rig.emulator.game import Game
from rig.games.blackjack.profile import Profile
from rig.schema.cards import BACK

WIN, LOSS = "TS 9D QH KC / stand", "TD KS 8C QD / stand"
ONE_HIT = "7S 9D 5H KC 8D / hit stand"
DOUBLED_WIN = "6S 9D 5H KC TD / double"
SPLIT = "8S 7D 8H KC TD 5C / split stand stand"
played_and_watched = pytest.mark.parametrize("how", [Bench.play, Bench.watch_person])


# Decisions


@pytest.mark.parametrize(
    ("fault", "round"),
    [
        ("stands-on-14", "7S 9D 5H KC 2D / hit"),
        ("low-hand-stands", "5S 9D 3H KC /"),
        ("low-hand-hits", "5S 9D 3H KC TD / stand"),
        ("second-hand-stands", "8S 7D 8H KC TD 5C / split stand"),
    ],
)
def test_a_decision_that_was_taken_passes_only_in_a_watch_where_a_quick_press_explains_it(tmp_path, fault, round):
    assert verdicts(Bench(tmp_path / "played", fault=fault).play(LOSS, round, LOSS)) == ["pass", "fail", "pass"]
    assert verdicts(Bench(tmp_path / "watched", fault=fault).watch_person(LOSS, round, LOSS)) == ["pass"] * 3


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(
    ("fault", "round"),
    [
        ("stand-withheld", ONE_HIT),
        ("hit-withheld", "7S 9D 5H KC / stand"),
        ("rank-changes", ONE_HIT),
        ("suit-changes", ONE_HIT),
        ("split-hands-trade", SPLIT),
        ("hole-card-face-up", WIN),
        ("hole-card-never-turned", WIN),
        ("doubled-card-unshown", DOUBLED_WIN),
        ("surrender-unrefunded", "TS KD 6H 9C / surrender"),
        ("split-win-unannounced", SPLIT),
        ("soft-total-low", "AS 9D 8H 9C / stand"),
        ("soft-13-called-bust", "AS 9D 2H KC / stand"),
    ],
)
def test_a_watch_fails_what_no_choice_of_the_players_explains(tmp_path, fault, round, game):
    result = Bench(tmp_path, game, fault=fault).watch_person(round)
    assert (verdicts(result), clauses(result)) == (["fail"], {faults.find(fault, game).clause})


def test_a_bet_that_rises_with_the_deal_is_inconclusive_in_a_watch_since_the_player_may_have_raised_it(tmp_path):
    result = Bench(tmp_path, fault="bet-raised-at-deal").watch_person(WIN, LOSS)
    assert (result.verdict, verdicts(result)) == ("inconclusive", ["inconclusive", "pass"])


@played_and_watched
def test_an_ace_counted_as_eleven_to_bust_a_hand_of_13_fails(tmp_path, how):
    class BustsEarly(Game):
        def ends_after_hit(self):
            return True

        def result(self, hand):
            return "bust"

    assert verdicts(how(Bench(tmp_path, logic=BustsEarly), "AS 6D 2H KC TD / hit")) == ["fail"]


# Insurance


@pytest.mark.parametrize(
    ("fault", "round"),
    [
        ("insurance-withheld", "TS AD 9H 7C / stand"),
        ("insurance-only-to-lose", "TS AD 9H KC /"),
        ("natural-not-insurable", "AS AD KH 7C /"),
    ],
)
def test_insurance_that_is_not_offered_fails_in_a_watch(tmp_path, fault, round):
    result = Bench(tmp_path, DELUXE, fault=fault).watch_person(LOSS, round, LOSS)
    assert (verdicts(result), clauses(result)) == (["pass", "fail", "pass"], {"deluxe.insurance"})


@played_and_watched
def test_insurance_is_not_missed_where_the_offer_has_no_lamp(tmp_path, how):
    settings = classic_settings(DELUXE)
    for option in ("insure", "decline"):
        del settings["options"][option], settings["buttons"][option]
    bench = Bench(tmp_path, DELUXE, fault="insurance-withheld", profile=Profile.model_validate(settings))
    result = how(bench, LOSS, "TS AD 9H 7C / stand", "8S AH QH KC /")
    assert (result.verdict, result.coverage["deluxe.insurance"]) == ("pass", 0)


@pytest.mark.parametrize(("credit", "verdict"), [(74, "pass"), (75, "fail")])
@pytest.mark.parametrize("round", ["TS AD 9H 7C / stand", "TS AD 9H KC /"])
def test_insurance_is_missed_only_where_the_credits_cover_it(tmp_path, round, credit, verdict):
    bench = Bench(tmp_path, DELUXE, fault="insurance-withheld")
    bench.cabinet.game.memory.credit = credit + 50
    assert verdicts(bench.watch_person(LOSS, round)) == ["pass", verdict]


@played_and_watched
def test_a_setting_excuses_insurance_that_is_withheld_from_a_natural(tmp_path, how):
    profile = classic_profile(DELUXE, insurance_on_natural=False)
    bench = Bench(tmp_path, DELUXE, fault="natural-not-insurable", profile=profile)
    assert verdicts(how(bench, LOSS, "AS AD KH 7C /")) == ["pass", "pass"]


# Presses


class DoubleHits(Game):
    def double(self):
        self.hit()


class DeclineInsures(Game):
    def decline(self):
        self.insure()


class InsureDeclines(Game):
    def insure(self):
        self.decline()


class SurrenderStands(Game):
    def surrender(self):
        self.stand()


crossed = pytest.mark.parametrize(
    ("logic", "button", "round", "clause"),
    [
        (DoubleHits, "double", "6S 9D 4H KC TD / double", "deluxe.double"),
        (DeclineInsures, "decline", "TS AD 9H 7C / decline stand", "deluxe.insurance"),
        (InsureDeclines, "insure", "TS AD 9H KC / insure", "deluxe.insurance"),
        (SurrenderStands, "surrender", "TS KD 6H 9C / surrender", "deluxe.surrender"),
    ],
    ids=["double", "decline", "insure", "surrender"],
)


@crossed
def test_a_button_that_has_only_ever_done_anothers_work_may_be_the_wiring(tmp_path, logic, button, round, clause):
    result = Bench(tmp_path, DELUXE, logic=logic, inconclusive_limit=1.0).play(LOSS, round, LOSS)
    assert (result.verdict, verdicts(result)) == ("inconclusive", ["pass", "inconclusive", "pass"])
    assert f"{button} was pressed" in result.reason and "wiring" in result.reason
    assert result.coverage[clause] == 0


def test_the_wiring_is_said_to_fit_a_button_that_was_lit(tmp_path):
    result = Bench(tmp_path, DELUXE, logic=InsureDeclines).play("TS AD 9H KC / insure")
    assert "the screens fit a press of decline" in result.round_list[0].reasons[0]


@crossed
def test_a_button_that_has_worked_in_the_run_is_not_the_wiring(tmp_path, logic, button, round, clause):
    class WorksOnce(Game):
        def press(self, pressed):
            if pressed == button and self.memory.past:
                getattr(logic, button)(self)
            else:
                super().press(pressed)

    result = Bench(tmp_path, DELUXE, logic=WorksOnce).play(round, round, LOSS)
    assert (verdicts(result), clauses(result)) == (["pass", "fail", "pass"], {clause})


@crossed
def test_a_control_that_was_pressed_by_its_word_is_never_the_wiring(tmp_path, logic, button, round, clause):
    settings = classic_settings(DELUXE)
    left, top, width, height = box = settings["options"][button]["box"]
    settings["options"][button] = {"box": box, "text": button}
    middle = [left + width // 2, top + height // 2]
    settings["buttons"][button] = {"channel": settings["buttons"][button], "click": middle}
    result = Bench(tmp_path, DELUXE, logic=logic, profile=Profile.model_validate(settings)).play(LOSS, round, LOSS)
    assert (verdicts(result), clauses(result)) == (["pass", "fail", "pass"], {clause})


# Cards


class UnstackedSevens(Game):
    """Deals the cards of `ONE_HIT`, unknown to the rig."""

    def new_deck(self):
        self.stacked = self.stacked or ["7S", "9D", "5H", "KC", "8D"]
        return super().new_deck()


def after_the_hit(distort):
    def later(reading, view):
        if any(len(hand) == 3 for hand in view.hands):
            return distort(reading, view)
        return reading

    return later


@played_and_watched
@pytest.mark.parametrize(
    ("misread", "verdict"),
    [
        (reread("7S", card="4S"), "inconclusive"),
        (reread("7S", card="7C"), "inconclusive"),
        (reread("7S", card="7H", confidence=0.95), "pass"),
    ],
    ids=["rank", "suit", "a suit that does not matter, unsurely"],
)
def test_one_index_read_two_ways_is_a_misreading(tmp_path, misread, verdict, how):
    bench = Bench(tmp_path, logic=UnstackedSevens, distort=after_the_hit(misread))
    result = how(bench, LOSS, "/ hit stand", WIN)
    assert (verdicts(result), result.findings) == (["pass", verdict, "pass"], ())


def obscured(reading, view):
    return reading.model_copy(update={"obscured": True})


@pytest.mark.parametrize(
    ("distort", "verdict"),
    [
        (reread("4S"), "fail"),
        (reread("4S", confidence=0.9), "inconclusive"),
        (reread("4S", picture=picture_of("7S")), "inconclusive"),
        (reread("4S", picture=""), "inconclusive"),
        (after_the_hit(obscured), "inconclusive"),
    ],
    ids=["plainly", "unsurely", "with the same picture", "with no picture", "obscured"],
)
def test_a_card_that_changes_fails_only_if_both_were_plainly_seen(tmp_path, distort, verdict):
    bench = Bench(tmp_path, fault="rank-changes", distort=distort)
    assert verdicts(bench.watch_person(LOSS, ONE_HIT, WIN)) == ["pass", verdict, "pass"]


def test_a_card_that_changes_fails_without_its_picture_if_the_stacked_deck_is_otherwise_followed(tmp_path):
    result = Bench(tmp_path, fault="rank-changes", distort=reread("4S", picture="")).play(ONE_HIT, LOSS)
    assert (verdicts(result), clauses(result)) == (["fail", "pass"], {"sd.3-frozen"})


def test_a_spade_of_a_stacked_deck_that_becomes_a_club_fails_though_their_pictures_are_alike(tmp_path):
    class BecomesAClub(Game):
        def hit(self):
            self.hand.cards[0] = "7C"
            super().hit()

    result = Bench(tmp_path, logic=BecomesAClub, distort=reread("7C", picture=picture_of("7S"))).play(ONE_HIT, LOSS)
    assert (verdicts(result), clauses(result)) == (["fail", "pass"], {"sd.3-frozen"})


def test_a_hole_card_need_not_be_turned_for_a_hand_that_has_bust(tmp_path):
    assert Bench(tmp_path, fault="hole-card-never-turned").play("TS 9D 6H KC QD / hit").verdict == "pass"


@played_and_watched
def test_a_dealers_natural_that_is_never_turned_is_a_finding_on_the_hole_card(tmp_path, how):
    result = how(Bench(tmp_path, fault="hole-card-never-turned"), "6H TS 8C AD /")
    assert [(finding.clause, finding.expected) for finding in result.findings] == [
        ("sd.6-draw", "the hole card turned")
    ]


class DoubledCardStaysDown(Game):
    def view(self):
        view = super().view()
        if self.memory.hands and self.hand.doubled and len(self.hand.cards) == 3:
            return replace(view, hands=((*self.hand.cards[:2], BACK),))
        return view


@played_and_watched
@pytest.mark.parametrize("logic", [faults.find("doubled-card-unshown", SD).logic, DoubledCardStaysDown])
@pytest.mark.parametrize("card", ["TD", "8D", "2D"], ids=["win", "push", "loss"])
def test_a_doubled_card_that_is_never_shown_is_one_finding(tmp_path, card, logic, how):
    result = how(Bench(tmp_path, logic=logic), LOSS, f"6S 9D 5H KC {card} / double", LOSS)
    assert verdicts(result) == ["pass", "fail", "pass"]
    assert [(finding.clause, finding.expected) for finding in result.findings] == [("sd.7-double", "one more card")]


# The allowance. The Deluxe game has no clause on the shuffle, which so many like deals would fail in a watch.


@played_and_watched
def test_an_unread_round_fits_in_the_allowance(tmp_path, how):
    bench = Bench(tmp_path, DELUXE, distort=reread("8D", card="??", picture=""))
    result = how(bench, *[WIN, LOSS] * 12, ONE_HIT, *[WIN, LOSS] * 12, LOSS)
    assert (result.exit_code, result.rounds.passed, result.rounds.inconclusive) == (0, 49, 1)


@played_and_watched
def test_a_contradiction_once_in_50_rounds_does_not_fit_in_the_allowance(tmp_path, how):
    class LosesACard(Game):
        """A card leaves the finished hand while its total stays, so the reader may have missed it."""

        def view(self):
            view = super().view()
            if self.memory.revealed and view.hands == (("7S", "5H", "8D"),):
                return replace(view, hands=(("7S", "8D"),))
            return view

    result = how(Bench(tmp_path, DELUXE, logic=LosesACard), *[WIN, LOSS] * 12, ONE_HIT, *[WIN, LOSS] * 12, LOSS)
    assert (result.exit_code, result.rounds.passed, result.rounds.inconclusive) == (3, 49, 1)
