"""Kinds of screen card, and things that pass for a card or a chip, with no set-up."""

import pytest

from hil_tests.benchmarks.decks import tally
from hil_tests.cabinet import card_art
from hil_tests.clear_view import SD
from hil_tests.held_out import DESIGNS, deck_folder
from rig.demo import profile_of
from rig.devices.clock import VirtualClock
from rig.emulator.machine import Emulator
from rig.vision.indices import Recognizer
from rig.vision.picture import read_cards
from rig.vision.pieces import PieceFinder, count_chips

HAND = ["KD", "5S", "TC", "8H", "AS"]
UNREAD_DESIGNS = {card_art.suit_above_large_rank, card_art.corner_rank_and_central_suit, card_art.pixel_art}
"""The shipped networks do not read these in full. The model card says so, and the `screen_cards` benchmark measures them."""
READ_IN_FULL = [design for design in card_art.DESIGNS if design not in UNREAD_DESIGNS]


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer()


@pytest.fixture(scope="module")
def finder():
    return PieceFinder()


def names(sightings):
    return [sighting.card for sighting in sightings]


@pytest.mark.parametrize("design", READ_IN_FULL, ids=lambda design: design.__name__)
def test_each_card_of_a_design_is_named_once(recognizer, design):
    reading = read_cards(card_art.hand(design, HAND), recognizer)
    assert (names(reading.cards), reading.unsure) == (HAND, 0)


@pytest.mark.parametrize("design", ["plastic", "tango"])
def test_a_half_covered_lower_corner_does_not_swallow_the_next_cards_index(tmp_path, design):
    emulator = Emulator(SD, VirtualClock(), skin="classic", card_folder=deck_folder(DESIGNS[design], tmp_path / design))
    counts = tally(emulator, profile_of(emulator), 300, seed="close hands")
    assert counts["right"] >= counts["cards"] - 1 and not counts["wrong"]


@pytest.mark.parametrize(
    "picture",
    [
        card_art.paytable(),
        card_art.icons(),
        card_art.coins(),
        card_art.chips("#f0f0ea", "#2040b0"),
    ],
    ids=["paytable", "icons", "coins", "white chips"],
)
def test_what_is_no_card_is_not_counted_as_one(recognizer, picture):
    reading = read_cards(picture, recognizer)
    assert (reading.cards, reading.unsure, reading.backs) == ([], 0, [])


@pytest.mark.parametrize("draw", [card_art.calendar, card_art.coins], ids=lambda draw: draw.__name__)
def test_what_is_no_piece_is_not_counted_as_one(finder, draw):
    assert finder.anywhere(draw()) == []


@pytest.mark.parametrize(("body", "colour"), [("#0c8c80", "green"), ("#18803c", "green"), ("#2058b8", "blue")])
def test_teal_is_green_and_blue_is_blue(finder, body, colour):
    assert count_chips(finder.anywhere(card_art.chips(body))) == ({colour: 5}, 0)


def test_a_betting_circle_is_no_chip(finder):
    assert count_chips(finder.anywhere(card_art.betting_circles())) == ({"red": 2}, 0)
