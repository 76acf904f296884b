"""Paytables as machines draw them, through general OCR."""

from decimal import Decimal

import numpy as np
import pytest

from rig.emulator.draw_poker.design import Design
from rig.emulator.draw_poker.game import PokerGame
from rig.emulator.draw_poker.screen import PokerScreen
from rig.emulator.lettering import paste, text_mask
from rig.games.draw_poker.displayed import rows_in
from rig.vision.grids import _without_overlaps, read_grid
from rig.vision.lamps import crop
from rig.vision.meters import MeterReader


def pays_in(picture):
    return [(str(hand), pays) for hand, pays in rows_in(read_grid(picture, MeterReader().read).text, (), Decimal(1))]


@pytest.mark.parametrize("design", [Design(), Design(columns=1)], ids=["five columns", "one column"])
def test_every_pay_is_read(design):
    view = PokerGame(design, 0).view()
    rows = pays_in(crop(PokerScreen(design).draw(view), design.paytable))
    assert [pays for _, pays in rows] == [pays for _, pays in view.paytable]
    assert (rows[0][0], rows[-1][0]) == ("royal flush", "jacks or better")


def test_a_pay_may_follow_its_name_in_one_line():
    picture = np.full((130, 420, 3), 30, np.uint8)
    for number, line in enumerate(["Royal Flush: 800", "Full House - 9x", "Two Pair $2"]):
        paste(picture, text_mask(line, "grotesque", 18), 12, 12 + 38 * number, (255, 255, 255))
    assert pays_in(picture) == [("royal flush", (800,)), ("full house", (9,)), ("two pair", (2,))]


def test_two_pieces_of_a_line_that_share_a_letter_are_read_as_one():
    assert _without_overlaps([(140, 11, 30, 20), (0, 10, 150, 20), (0, 28, 90, 20)]) == [
        (0, 10, 170, 21),
        (0, 28, 90, 20),
    ]
