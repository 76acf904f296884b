"""What the rig would press on a screen that it has never seen."""

import cv2
import numpy as np
import pytest

from hil_tests.cabinet.test_controls import screen
from rig.games.blackjack.primer import BlackjackPrimer
from rig.games.blackjack.settings import Rules
from rig.learn import targets
from rig.learn.captions import CaptionFinder
from rig.learn.discs import discs

PRIMER = BlackjackPrimer(Rules.built_in("blackjack"))


def offered(captions):
    found = CaptionFinder().find(screen(captions), [])
    return [(target.text, target.named) for target in targets.on_screen(found, PRIMER)]


@pytest.mark.parametrize(
    "words",
    [
        *("Cash Out", "COLLECT", "Leave table", "Settings", "Reset game", "Max Bet", "All in", "How to play"),
        *("Auto play", "Start Over", "Play for real", "Take Win", "Log out", "Buy In", "Gamble", "Side Bet", "Close"),
    ],
)
def test_what_may_cash_out_leave_or_change_a_setting_is_never_offered(words):
    assert offered({(200, 300): "Deal", (480, 300): words}) == [("Deal", "deal")]


def test_buttons_are_named_by_their_words_and_chips_come_smallest_first():
    found = offered({(120, 80): "Twist", (320, 80): "Double ($10)", (560, 80): "Play again"} | chips("25", "5", "100"))
    assert set(found[:3]) == {("Twist", "hit"), ("Double ($10)", "double"), ("Play again", "new_round")}
    assert found[3:] == [("$5", "chip"), ("$25", "chip"), ("$100", "chip")]


@pytest.mark.parametrize(
    ("words", "named"),
    [("New Card", "hit"), ("Hit (Space)", "hit"), ("End turn", "stand"), ("New Table", None), ("Rebet x2", None)],
)
def test_each_word_of_a_button_counts(words, named):
    assert offered({(300, 200): words}) == [(words, named)]


def chips(*amounts, sign="$"):
    return {(260 + 110 * place, 280): sign + amount for place, amount in enumerate(amounts)}


def test_figures_beside_a_setting_are_no_chips():
    assert offered({(140, 280): "Decks"} | chips("10", "12", sign="")) == []
    assert offered({(300, 235): "Decks"} | chips("10", "12", sign="")) == []
    assert offered({(140, 280): "Add funds", (260, 280): "+$500"}) == []


def test_shares_of_the_credits_are_no_chips():
    assert offered(chips("5%", "10", "100%", sign="+")) == [("+10", "chip")]


def first_discs(*colours, inlay=0):
    picture = np.full((600, 800, 3), (46, 90, 13), np.uint8)
    cv2.circle(picture, (400, 150), 30, (255, 255, 255), -1, cv2.LINE_AA)
    for x, colour in zip((300, 380, 460), colours, strict=True):
        cv2.circle(picture, (x, 450), 30, colour, -1, cv2.LINE_AA)
        cv2.circle(picture, (x, 450), inlay, (250, 250, 250), -1, cv2.LINE_AA)
    return [target.place for target in discs(picture, [])]


def test_a_row_of_coloured_discs_gives_its_first_and_a_lone_disc_nothing():
    assert first_discs((240, 240, 240), (60, 60, 230), (230, 120, 60)) == [pytest.approx((300, 450), abs=4)]


def test_a_chips_inlay_does_not_hide_its_rim():
    # In the blue plane, only the inlay of the last two shows.
    assert first_discs((200, 90, 13), (46, 170, 200), (46, 180, 13), inlay=19) == [pytest.approx((300, 450), abs=4)]


def test_discs_of_one_colour_are_round_buttons_and_no_chips():
    assert first_discs(*[(240, 220, 200)] * 3) == []


def test_the_ends_of_rounded_buttons_are_no_chips():
    picture = np.full((600, 800, 3), (46, 90, 13), np.uint8)
    for x, colour in ((200, (240, 240, 240)), (330, (60, 60, 230)), (460, (230, 120, 60))):
        cv2.line(picture, (x, 450), (x + 50, 450), colour, 60, cv2.LINE_AA)
    assert discs(picture, []) == []


def test_meters_on_plates_are_no_chips():
    meters = {(40, 280): "BET", (130, 280): "$0.50", (240, 280): "WIN", (330, 280): "$1.00"}
    assert "chip" not in [named for _, named in offered(meters)]
