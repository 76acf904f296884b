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
SMOOTH_DESIGNS = [design for design in card_art.DESIGNS if design is not card_art.pixel_art]


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer()


@pytest.fixture(scope="module")
def finder():
    return PieceFinder()


def names(sightings):
    return [sighting.card for sighting in sightings]


@pytest.mark.parametrize("design", SMOOTH_DESIGNS, ids=lambda design: design.__name__)
def test_each_card_of_a_design_is_named_once(recognizer, design):
    reading = read_cards(card_art.hand(design, HAND), recognizer)
    assert (names(reading.cards), reading.unsure) == (HAND, 0)


def test_pixel_art_is_named_but_for_a_few_ranks_and_never_wrongly(recognizer):
    """Its bold 5 is as like a 6, and is left unsure. The `screen_cards` benchmark gives the share that is named."""
    cards = [rank + "CDHS"[place % 4] for place, rank in enumerate("A23456789TJQK")]
    reading = read_cards(card_art.hand(card_art.pixel_art, cards), recognizer)
    assert set(names(reading.cards)) <= set(cards)
    assert reading.unsure == len(cards) - len(reading.cards) <= 2


@pytest.mark.parametrize("letter", ["В", "Д"])
def test_a_court_in_another_alphabet_is_never_named_as_a_number(recognizer, letter):
    reading = read_cards(card_art.hand(card_art.four_indices, ["9C", f"{letter}H", f"{letter}S"]), recognizer)
    assert names(reading.cards) == ["9C"]


@pytest.mark.parametrize("design", ["plastic", "tango"])
def test_a_half_covered_lower_corner_does_not_swallow_the_next_cards_index(tmp_path, design):
    emulator = Emulator(SD, VirtualClock(), skin="classic", card_folder=deck_folder(DESIGNS[design], tmp_path / design))
    counts = tally(emulator, profile_of(emulator), 300, seed="close hands")
    assert counts["right"] >= counts["cards"] - 1 and not counts["wrong"]


@pytest.mark.parametrize(
    "picture",
    [
        card_art.calendar(),
        card_art.paytable(),
        card_art.icons(),
        card_art.coins(),
        card_art.chips("#f0f0ea", "#2040b0"),
    ],
    ids=["calendar", "paytable", "icons", "coins", "white chips"],
)
def test_what_is_no_card_is_not_counted_as_one(recognizer, picture):
    reading = read_cards(picture, recognizer)
    assert (reading.cards, reading.unsure, reading.backs) == ([], 0, [])


@pytest.mark.parametrize("draw", [card_art.calendar, card_art.coins, card_art.icons], ids=lambda draw: draw.__name__)
def test_what_is_no_piece_is_not_counted_as_one(finder, draw):
    assert finder.anywhere(draw()) == []


@pytest.mark.parametrize(("body", "colour"), [("#0c8c80", "green"), ("#18803c", "green"), ("#2058b8", "blue")])
def test_teal_is_green_and_blue_is_blue(finder, body, colour):
    assert count_chips(finder.anywhere(card_art.chips(body))) == ({colour: 5}, 0)


def test_a_betting_circle_is_no_chip(finder):
    assert count_chips(finder.anywhere(card_art.betting_circles())) == ({"red": 2}, 0)


def test_the_dealers_rack_is_not_counted(finder):
    assert count_chips(finder.anywhere(card_art.rack())) == ({"black": 1}, 0)
