import random
from decimal import Decimal
from functools import cache

import pytest

from hil_tests.table import mishaps
from hil_tests.table.clear_table import PROFILE, STACKED, by_camera, judged, match, played, troubles
from hil_tests.table.mishaps import MISHAPS
from rig.emulator.table import faults
from rig.emulator.table.faults import FOLD, KICKER, REFUSED, TABLE_FAULTS, TAKEN, TIE
from rig.schema.journal import Pruned, Resume
from rig.table.audit.auditor import CLAUSES
from rig.table.play.improvise import improvise
from rig.table.schema.events import Entry, TableCard, ZoneReading
from rig.table.schema.profile import HouseRules


def clauses(result):
    return {finding.clause for finding in result.findings}


@cache
def sound(seed):
    return played(improvise(PROFILE, seed, 13), seed=seed)


def rekeyed(events, word, **changes):
    """The first entry with this word is changed or, with no changes, left out."""
    place = next(n for n, event in enumerate(events) if event.event == "entry" and event.word == word)
    return [*events[:place], *([events[place].model_copy(update=changes)] if changes else []), *events[place + 1 :]]


@pytest.mark.parametrize("fault", TABLE_FAULTS, ids=lambda fault: fault.name)
def test_a_fault_is_caught_under_its_clause_and_a_sound_table_passes_the_same_match(fault):
    events = played(fault.trigger, fault.logic)
    result = judged(events)
    assert (result.verdict, clauses(result)) == ("fail", {fault.clause})
    assert all(finding.exhibits for finding in result.findings)
    assert clauses(judged(by_camera(events))) == ({fault.clause} if fault.by_camera else set())
    assert judged(played(fault.trigger)).verdict == "pass"


def test_every_clause_that_can_be_seen_has_a_fault():
    assert {fault.clause for fault in TABLE_FAULTS} == set(CLAUSES) - {"hupc.1"}


@pytest.mark.parametrize("name", ["pot-to-loser", "tie-not-split", "duplicate-card", "wrong-cube-face"])
def test_the_camera_alone_catches_these_where_chips_cannot_be_counted(name):
    fault = faults.find(name)
    assert clauses(judged(by_camera(played(fault.trigger, fault.logic)), STACKED)) == {fault.clause}


@pytest.mark.parametrize("seed", range(8))
def test_a_made_up_match_reaches_everything_and_passes(seed):
    result = judged(played(improvise(PROFILE, seed), seed=seed))
    assert (result.verdict, troubles(result), result.advisories) == ("pass", [], ())
    assert all(result.coverage.values())
    assert result.cases["blind-increase"] and result.cases["challenge-accepted"] > 1 and result.cases["prize"] == 1


@pytest.mark.parametrize("mishap", MISHAPS, ids=lambda mishap: mishap.__name__)
def test_poor_evidence_never_fails_a_sound_game(mishap):
    for seed in range(3):
        events = mishap(sound(seed), random.Random(seed))
        assert events != sound(seed)
        for journal in (events, by_camera(events)):
            for profile in (PROFILE, STACKED):
                assert not judged(journal, profile).findings


@pytest.mark.parametrize(
    ("mishap", "seed"),
    [
        pytest.param(mishaps.missed_stills, 1005, id="a new game's stacks are no transfer"),
        pytest.param(mishaps.missed_stills, 1011, id="a push is no transfer"),
        pytest.param(mishaps.missed_stills, 2022, id="two hands run into one"),
        pytest.param(mishaps.missed_stills, 2031, id="the cube is turned unseen"),
        pytest.param(mishaps.missed_stills, 3000, id="the next count comes after a missed hand"),
        pytest.param(mishaps.missed_stills, 3024, id="a hand is played out between two counts"),
        pytest.param(mishaps.missed_stills, 4092, id="the next count comes after two missed hands"),
        pytest.param(mishaps.missed_stills, 4052, id="the cube moves in a missed hand"),
        pytest.param(mishaps.missed_stills, 4112, id="a missed hand's challenge is not this hand's first"),
        pytest.param(mishaps.missed_stills, 5022, id="the cube is found turned after a long wait"),
        pytest.param(mishaps.missed_stills, 5026, id="a new game's first hand is seen only at its end"),
        pytest.param(mishaps.missed_stills, 5122, id="the last picture comes before the cube is turned"),
        pytest.param(mishaps.forgotten_entries, 3015, id="a forgotten bet makes a raise look short"),
        pytest.param(mishaps.arms, 2033, id="an arm hides the start of a game"),
        pytest.param(mishaps.log_out_of_step, 2020, id="the log has another game's stacks"),
    ],
)
def test_a_missed_moment_is_not_taken_for_a_fault(mishap, seed):
    events = mishap(played(improvise(PROFILE, seed, 16), seed=seed), random.Random(seed))
    assert not judged(events).findings
    assert not judged(by_camera(events)).findings


def test_each_fact_names_its_source():
    events = played(match(KICKER))
    both, alone, stacked = (
        result.hands[0] for result in (judged(events), judged(by_camera(events)), judged(events, STACKED))
    )
    sources = [{fact.what: fact.source for fact in hand.facts} for hand in (both, alone, stacked)]
    assert (sources[0]["board"], sources[0]["betting"], sources[0]["pot"]) == ("camera", "keypad", "camera and keypad")
    assert set(sources[1].values()) == {"camera"} and "turn order" in alone.unchecked[0]
    assert sources[2]["chips issued"] == "keypad"
    assert (
        (both.pot, both.winners, both.closing)
        == (alone.pot, alone.winners, alone.closing)
        == (120, (1,), {1: 1560, 2: 1440})
    )


def test_an_unrecorded_look_is_inconclusive():
    result = judged(by_camera(played(match(FOLD, TAKEN))))
    assert troubles(result) == [(2, "inconclusive", "nobody recorded whether a player had looked before the challenge")]
    assert {c.clause: c.status for c in result.clauses}["hupc.5"] == "inconclusive"


@pytest.mark.parametrize(
    ("word", "changes"),
    [
        ("raise", {"amount": Decimal(30)}),
        ("award", {"seat": 2}),
        ("award", {"amount": Decimal(12)}),
        ("wager", {"amount": Decimal(5000)}),
        ("check", {}),
    ],
)
def test_a_slip_on_the_keypad_is_not_held_against_the_game(word, changes):
    assert judged(rekeyed(played(match(KICKER)), word, **changes)).verdict == "inconclusive"


def test_undo_takes_back_an_entry():
    events = played(match(KICKER))
    place, entry = next((n, e) for n, e in enumerate(events) if e.event == "entry" and e.word == "raise")
    slip = [Entry(t=entry.t, word="fold", seat=1), Entry(t=entry.t, word="undo")]
    assert judged([*events[:place], *slip, *events[place:]]).verdict == "pass"
    assert judged([*events[:place], slip[0], *events[place:]]).verdict != "pass"


def test_an_undo_that_both_the_keypad_and_the_log_give_takes_back_one_entry():
    events = played(match(KICKER))
    place, entry = next((n, e) for n, e in enumerate(events) if e.event == "entry" and e.word == "raise")
    slip = [
        Entry(t=entry.t, source=source, **fields)
        for fields in ({"word": "fold", "seat": 1}, {"word": "undo"})
        for source in ("keypad", "log")
    ]
    assert judged([*events[: place + 1], *slip, *events[place + 1 :]]).verdict == "pass"


def test_undo_takes_back_a_late_entry_and_not_the_next_hands_blind():
    events = played(match(KICKER, TAKEN))
    place = [n for n, e in enumerate(events) if e.event == "entry" and e.word == "blind"][3] + 1
    t = events[place - 1].t
    slip = [Entry(t=t, word="award", seat=2, amount=Decimal(40)), Entry(t=t, word="undo")]
    assert judged([*events[:place], *slip, *events[place:]]).verdict == "pass"


def test_a_log_that_repeats_the_keypad_counts_once():
    events = []
    for event in played(match(KICKER, TAKEN)):
        events += [event, event.model_copy(update={"source": "log"})] if event.event == "entry" else [event]
    assert judged(events).verdict == "pass"


def test_a_dealers_count_that_is_short_fails():
    events = played(match(KICKER))
    counts = [Entry(t=events[-1].t, word="count", seat=seat, amount=chips) for seat, chips in ((1, 1560), (2, 1340))]
    result = judged([*events[:-1], *counts, events[-1]], STACKED)
    assert [(f.clause, f.expected) for f in result.findings] == [("hupc.4-play", "3,000")]


def test_a_card_that_was_not_read_surely_accuses_nobody():
    def shaky(reading):
        cards = tuple(TableCard(card=card.card, confidence=0.96, at=card.at, corners=1) for card in reading.cards)
        return reading.model_copy(update={"cards": cards})

    for fault in map(faults.find, ("pot-to-loser", "duplicate-card", "board-card-changed")):
        events = [
            e.model_copy(update={"zones": {z: shaky(r) for z, r in e.zones.items()}})
            if e.event == "table-reading"
            else e
            for e in played(fault.trigger, fault.logic)
        ]
        assert judged(events).verdict == "inconclusive", fault.name


def test_one_frame_read_twice_is_not_two_frames():
    fault = faults.find("duplicate-card")
    events = [
        e.model_copy(update={"sha256": str(e.still)}) if e.event == "table-reading" else e
        for e in played(fault.trigger, fault.logic)
    ]
    assert judged(events).verdict == "inconclusive"


def test_a_seventh_increase_is_an_advisory():
    result = judged(played(match(FOLD, *[TAKEN] * 7, REFUSED)))
    assert (result.verdict, [a.clause for a in result.advisories]) == ("pass", ["hupc.6"])
    assert result.hands[-1].prize == Decimal("800.00")


def test_a_muck_a_split_and_a_second_game_after_the_winner_leaves():
    mucked = KICKER | {"actions": "call check check check check check check check muck"}
    result = judged(played(match(mucked, TIE, {"actions": "challenge reject leave"}, KICKER)))
    assert result.verdict == "pass"
    assert [(hand.game, hand.winners, len(hand.hole)) for hand in result.hands] == [
        (1, (1,), 1),
        (1, (1, 2), 2),
        (1, (), 0),
        (2, (1,), 2),
    ]


def test_a_house_setting_fails_as_profile_and_the_text_as_rule():
    events = played(match(FOLD))
    for rules in (HouseRules(blinds=(25, 50)), HouseRules(chips=1000), HouseRules(wager_limit="25.00")):
        assert [f.kind for f in judged(events, PROFILE.model_copy(update={"rules": rules})).findings] == ["profile"]
    late = faults.find("blinds-late")
    assert [f.kind for f in judged(played(late.trigger, late.logic)).findings] == ["rule"]


def test_an_empty_table_is_not_a_pass():
    events = played(match(FOLD))
    result = judged([*events[:2], events[-1]])
    assert (result.verdict, result.rounds.played) == ("inconclusive", 0)


def relaid(events, change):
    return [
        e.model_copy(update={"zones": e.zones | change(e.zones)}) if e.event == "table-reading" else e for e in events
    ]


def test_burn_cards_beside_the_board_are_no_part_of_it():
    events = relaid(
        played(match(KICKER, FOLD)), lambda zones: {"board": zones["board"].model_copy(update={"backs": 1})}
    )
    assert judged(events).verdict == "pass"


@pytest.mark.parametrize(("tossed", "verdict"), [(True, "inconclusive"), (False, "fail")])
def test_a_sixth_board_card_fails_unless_it_may_be_a_players_own(tossed, verdict):
    def change(zones):
        if not zones["seat1.cards"].cards:
            return {}
        extra = zones["seat1.cards"].cards if tossed else (TableCard(card="3C", confidence=1, at=(900, 318)),)
        return {"board": ZoneReading(cards=zones["board"].cards + extra)} | (
            {"seat1.cards": ZoneReading()} if tossed else {}
        )

    assert judged(relaid(played(match(KICKER)), change)).verdict == verdict


def test_a_resumed_run_leaves_out_the_hand_that_was_cut_short_and_assumes_nothing_of_the_break():
    first = played(match(KICKER, TAKEN, KICKER))
    cut = max(n for n, event in enumerate(first) if event.event == "entry" and event.word == "raise")
    resume = Resume(
        t=first[cut].t + 1, version="", began="", command="", corners="full", models={}, inconclusive_limit=0
    )
    later = [event.model_copy(update={"t": event.t + resume.t}) for event in played(match(FOLD, KICKER))]
    result = judged([*first[:cut], resume, *later])
    assert (result.verdict, result.rounds.played, result.partial_rounds) == ("pass", 4, 1)


def test_a_pruned_frame_is_not_referred_to():
    events = played(match(KICKER, FOLD, FOLD))
    gone = tuple(judged(events).hands[0].frames.values())
    result = judged([*events[:-1], Pruned(t=events[-1].t, frames=gone), events[-1]])
    assert (result.hands[0].frames, result.round_list[0].frame, result.verdict) == ({}, None, "pass")
    assert result.pruned_frames == len(gone) and result.hands[1].frames
