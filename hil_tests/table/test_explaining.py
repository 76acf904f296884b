"""A table passes only if a legal game accounts for what the camera saw, whatever was keyed."""

import pytest

from hil_tests.table.clear_table import PROFILE, STACKED, by_camera, judged, match, played
from hil_tests.table.tampering import TAMPERINGS, cube_turned, tampered, wager_shaved, wager_taken
from rig.emulator.table import faults
from rig.emulator.table.faults import FOLD, KICKER, TABLE_FAULTS, TAKEN
from rig.emulator.table.game import Game
from rig.table.audit.auditor import audit
from rig.table.schema.events import TableStart

FLOP_FOLD = {"actions": "call check bet:40 fold"}
AFTER_THE_HAND = 11
"""The step of FLOP_FOLD at which the cards are cleared."""


def clauses(result):
    return {finding.clause for finding in result.findings}


def status(result, clause):
    return next(each.status for each in result.clauses if each.clause == clause)


def with_any_allowance(events):
    """The result of a run that may have any number of unread hands."""
    start = TableStart(
        t=0, version="", began="", command="", profile=PROFILE, corners="full", models={}, inconclusive_limit=1
    )
    return audit(start, events)


def with_backs(events, count):
    """`count` takes a frame, and gives the backs that are read at seat 1 wherever it has some."""

    def changed(look):
        zone = look.zones["seat1.cards"]
        if not zone.backs:
            return look
        return look.model_copy(
            update={"zones": look.zones | {"seat1.cards": zone.model_copy(update={"backs": count(look)})}}
        )

    return [changed(event) if event.event == "table-reading" else event for event in events]


@pytest.mark.parametrize("word", ["muck", "fold"])
@pytest.mark.parametrize("cards_taken", [False, True])
@pytest.mark.parametrize("profile", [PROFILE, STACKED], ids=["flat", "stacked"])
def test_no_entry_takes_the_pot_from_the_better_of_two_tabled_hands(word, cards_taken, profile):
    class Conceded(Game):
        def winners(self):
            self.key(word, 1)
            if cards_taken:
                self.hole[1] = []
                self.show()
            return [2]

    result = judged(played(match(KICKER), Conceded), profile)
    assert (result.verdict, clauses(result)) == ("fail", {"hupc.4-play"})


@pytest.mark.parametrize("fault", [fault for fault in TABLE_FAULTS if fault.by_camera], ids=lambda fault: fault.name)
def test_what_the_camera_proves_stands_when_the_dealer_keys_a_sound_game(fault):
    entries = [event for event in played(fault.trigger) if event.event == "entry"]
    *seen, end = by_camera(played(fault.trigger, fault.logic))
    events = sorted([*seen, *entries], key=lambda event: event.t)
    assert fault.clause in clauses(judged([*events, end]))


@pytest.mark.parametrize("change", TAMPERINGS, ids=lambda change: change.__name__)
@pytest.mark.parametrize("step", [1, 4, 8, AFTER_THE_HAND])
def test_a_change_that_no_move_explains_fits_in_no_allowance(change, step):
    events = played(match(FOLD, TAKEN, FLOP_FOLD, KICKER), tampered(change, 3, step))
    assert with_any_allowance(events).verdict != "pass"
    assert with_any_allowance(by_camera(events)).verdict != "pass"


def test_the_same_match_passes_untouched():
    events = played(match(FOLD, TAKEN, FLOP_FOLD, KICKER))
    assert with_any_allowance(events).verdict == with_any_allowance(by_camera(events)).verdict == "pass"


@pytest.mark.parametrize(("change", "clause"), [(wager_taken, "hupc.3"), (cube_turned, "hupc.6")])
def test_these_fail_once_although_no_chip_can_be_counted(change, clause):
    events = played(match(FOLD, TAKEN, FLOP_FOLD, KICKER, FOLD), tampered(change, 3, AFTER_THE_HAND))
    for journal in (events, by_camera(events)):
        assert [finding.clause for finding in judged(journal, STACKED).findings] == [clause]


def test_a_low_wager_may_be_a_hidden_chip_until_it_is_as_low_after_chips_were_added():
    logic = tampered(wager_shaved, 2, AFTER_THE_HAND)
    result = judged(played(match(FOLD, FLOP_FOLD, FOLD), logic))
    assert (result.verdict, status(result, "hupc.3")) == ("inconclusive", "inconclusive")
    assert clauses(judged(played(match(FOLD, FLOP_FOLD, FOLD, TAKEN), logic))) == {"hupc.3"}


def test_three_backs_fail_only_if_they_are_plain():
    events = played(match(FLOP_FOLD))
    assert clauses(judged(with_backs(events, lambda look: 3))) == {"hupc.4-play"}
    in_one_frame_of_two = with_backs(events, lambda look: 3 if look.frame.endswith("a") else 2)
    assert judged(in_one_frame_of_two).verdict == "inconclusive"
    flop = next(e.still for e in events if e.event == "table-reading" and e.zones["board"].cards)
    in_one_still = with_backs(events, lambda look: 3 if look.still == flop else 2)
    assert judged(in_one_still).verdict == "inconclusive"


def test_blinds_of_no_level_are_not_passed_and_fail_when_the_count_recurs():
    fault = faults.find("blinds-added")
    once = fault.trigger.model_copy(update={"hand": fault.trigger.hand[:3]})
    result = with_any_allowance(by_camera(played(once, fault.logic)))
    assert [hand.blinds for hand in result.hands] == [(10, 20), (20, 40), None]
    assert (result.verdict, status(result, "hupc.4-blinds")) == ("inconclusive", "inconclusive")
    assert clauses(judged(by_camera(played(fault.trigger, fault.logic)))) == {"hupc.4-blinds"}


def test_a_clause_claims_only_what_was_shown():
    result = judged(by_camera(played(match(KICKER, FOLD))))
    assert [status(result, clause) for clause in ("hupc.4-blinds", "hupc.5", "hupc.6", "hupc.7")] == [
        "not-exercised"
    ] * 4
    play = next(clause for clause in result.clauses if clause.clause == "hupc.4-play")
    assert (play.status, play.note) == ("passed", "Turn order and bet sizes were not checked: they need entries.")
