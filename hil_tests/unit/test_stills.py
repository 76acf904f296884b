"""Readings of named regions: old ones, what frames agree on, and blackjack's view of that."""

from decimal import Decimal
from itertools import combinations

import pytest
from pydantic import ValidationError

from hil_tests.clear_view import classic_profile, classic_settings
from hil_tests.readings import CORNERS, picture_of, reading_of
from rig.cabinet.still import Phase, fuse, gaps
from rig.games.blackjack.profile import Profile
from rig.games.blackjack.view import view_of
from rig.judging.agreement import agreed_card, agreed_ranks, agreed_row, agreed_words, pictures_differ
from rig.schema.cards import DECK
from rig.schema.journal import Glimpse, Look
from rig.schema.reading import CardReading, Reading, RowReading

PROFILE = classic_profile()
METERS = {"meters.credit": "99.50", "meters.bet": "0.50", "meters.win": "0.00", "banner": ""}


def screen(rows, texts=None, lit=()):
    lamps = {f"options.{name}": name in lit for name in PROFILE.options}
    return reading_of({name: cards.split() for name, cards in rows.items()}, METERS | (texts or {}), lamps)


def still_of(*readings, profile=PROFILE):
    return fuse([Look(t=0, still=1, frame="", sha256="", reading=reading) for reading in readings], profile)


def format_1_reading():
    def card(name):
        return {"card": name, "confidence": 1.0, "box": [0, 0, 1, 1], "nearest": {}}

    def text(words):
        return {"text": words, "confidence": 1.0, "nearest": None}

    return {
        "corners": CORNERS,
        "obscured": True,
        "attract": True,
        "dealer": {
            "zone": -1,
            "cards": [card("6D")],
            "clear": False,
            "total": text("6"),
            "label": None,
            "marked": None,
        },
        "hands": [
            {"zone": 1, "cards": [card("8S")], "clear": True, "total": None, "label": text("WIN"), "marked": False},
            {"zone": 2, "cards": [card("8H")], "clear": True, "total": text(None), "label": None, "marked": True},
        ],
        "meters": {"credit": text("99.50")},
        "banner": text("PUSH"),
        "options": {"hit": {"lit": None, "confidence": 0.5}},
    }


def test_a_format_1_reading_opens_with_every_part_under_its_regions_name():
    reading = Reading.model_validate(format_1_reading())
    rows = [(name, row.cards[0].card, row.clear) for name, row in reading.rows.items()]
    assert rows == [("dealer", "6D", False), ("hands[2]", "8S", True), ("hands[3]", "8H", True)]
    assert {name: text.text for name, text in reading.texts.items()} == {
        "dealer.total": "6",
        "hands[2].label": "WIN",
        "hands[3].total": None,
        "meters.credit": "99.50",
        "banner": "PUSH",
    }
    lamps = {name: lamp.lit for name, lamp in reading.lamps.items()}
    assert lamps == {"hands[2].marker": False, "hands[3].marker": True, "options.hit": None, "attract": True}
    assert (reading.obscured, reading.attract) == (True, True)
    assert Reading.model_validate_json(reading.model_dump_json()) == reading


@pytest.mark.parametrize("damage", [{"hands": 3}, {"meters": []}, {"dealer": {}}, {"hands": [{"zone": "x"}]}])
def test_a_damaged_format_1_reading_is_refused(damage):
    with pytest.raises(ValidationError, match="format 1"):
        Reading.model_validate(format_1_reading() | damage)


def test_a_format_1_glimpse_has_its_hands_numbered():
    stored = {"t": 1, "frames": [], "corners": CORNERS, "lit": ["split"], "hands": [["8", "3"], ["8"]]}
    assert Glimpse.model_validate(stored).rows == {"hands[1]": ("8", "3"), "hands[2]": ("8",)}


def test_a_profile_is_stored_with_its_keys_in_the_order_that_its_hash_depends_on():
    assert " ".join(PROFILE.model_dump()) == (
        "format name rules screen dealer hands meters banner attract options phrases help_terms buttons habits timing "
        "sas taught"
    )


@pytest.mark.parametrize(
    ("names", "card"),
    [("TD TD", "TD"), ("TD", "??"), ("TD TH", "T?"), ("TD T? TD", "TD"), ("TD 9D TD", "??"), ("back ?? back", "back")],
)
def test_a_card_is_as_much_as_two_frames_agree_on(names, card):
    assert agreed_card(names.split()) == card


def test_words_may_waver_in_punctuation_but_digits_may_not():
    first = screen({"dealer": ""}, {"banner": "You win!", "meters.win": "1.00"})
    still = still_of(first, screen({"dealer": ""}, {"banner": "YOU WIN", "meters.win": "100"}))
    assert (still.banner, still.win, still.credit) == ("You win!", None, Decimal("99.50"))
    assert gaps(still, PROFILE) == ["the win meter"]


def test_a_frame_that_saw_other_rows_has_a_say_only_in_those_that_are_always_there():
    usual = screen({"dealer": "6D back", "hands[2]": "8S 3C"}, {"hands[2].total": "11"})
    odd = screen({"dealer": "5D back", "hands[2]": "9S 3C", "hands[3]": "8H"}, {"hands[2].total": "12"})
    still = still_of(usual, odd, usual)
    assert {name: row.cards for name, row in still.rows.items()} == {"dealer": ("??", "back"), "hands[2]": ("8S", "3C")}
    assert still.texts["hands[2].total"] == "11"
    assert agreed_ranks([usual, odd]) == {}
    assert agreed_ranks([usual, usual]) == {"dealer": ("6", "b"), "hands[2]": ("8", "3")}


@pytest.mark.parametrize(
    ("dealer", "lit", "by_lamps", "without_lamps"),
    [
        ("6D back", ["hit"], Phase.DECISION, Phase.DECISION),
        ("6D back", [], Phase.BUSY, Phase.DECISION),
        ("6D TC 2C", ["deal"], Phase.IDLE, Phase.IDLE),
        ("6D TC back", [], Phase.BUSY, Phase.BUSY),
    ],
)
def test_the_phase_is_told_by_the_lamps_or_else_by_the_cards(dealer, lit, by_lamps, without_lamps):
    reading = screen({"dealer": dealer, "hands[1]": "8S 3C"}, lit=lit)
    for profile, phase in (
        (PROFILE, by_lamps),
        (Profile.model_validate(classic_settings() | {"options": {}}), without_lamps),
    ):
        assert view_of(still_of(reading, reading, profile=profile), profile).phase is phase


@pytest.mark.parametrize(
    ("rows", "phase"), [({"dealer": "6D TC 2C", "hands[1]": "8S 3C"}, Phase.BUSY), ({"dealer": ""}, Phase.IDLE)]
)
def test_a_table_that_clears_itself_is_busy_until_it_has(rows, phase):
    profile = Profile.model_validate(classic_settings() | {"options": {}, "clears_itself": True})
    assert view_of(still_of(screen(rows), screen(rows), profile=profile), profile).phase is phase


def test_a_view_gives_each_seat_its_own_parts():
    reading = screen({"dealer": "6D back", "hands[1]": "8S 3C"}, {"hands[1].total": "11"})
    view = view_of(still_of(reading, reading), PROFILE)
    assert [(seat.region, seat.total, seat.faces) for seat in view.seats] == [
        ("dealer", "", ("6D",)),
        ("hands[1]", "11", ("8S", "3C")),
    ]
    assert (view.up, view.dealer.pictures) == ("6D", (picture_of("6D"), ""))


def test_made_up_pictures_differ_for_any_two_cards_and_never_from_no_picture():
    assert all(pictures_differ(picture_of(a), picture_of(b)) for a, b in combinations(DECK, 2))
    assert not any(pictures_differ(picture_of("TD"), other) for other in (picture_of("TD"), ""))


@pytest.mark.parametrize(
    ("nearest", "card"), [({"JD": 0.92, "3D": 0.07}, "??"), ({"JD": 0.5, "2D": 0.4}, "2D"), ({"2H": 0.9}, "2D")]
)
def test_a_frame_that_all_but_names_another_rank_leaves_the_card_unread(nearest, card):
    named = RowReading(cards=(CardReading(card="2D", confidence=0.97, box=(0, 0, 9, 9)),))
    unsure = RowReading(cards=(CardReading(nearest=nearest, box=(0, 0, 9, 9)),))
    assert agreed_row([named, unsure, named]).cards == (card,)


def test_an_exclamation_mark_that_one_frame_takes_for_a_letter_is_no_disagreement():
    assert agreed_words(["DEALER BUSTS! $0.50", "DEALER BUSTSI $0.50"]) == "DEALER BUSTS! $0.50"
    assert agreed_words(["YOU WIN", "YOU WINS"]) is None
