import cv2
import numpy as np
import pytest

from hil_tests.table.clear_table import BOXES, PROFILE, readings
from rig.devices.clock import VirtualClock
from rig.emulator.table import picture
from rig.emulator.table.game import Felt
from rig.emulator.table.machine import TableEmulator
from rig.record.folder import decode
from rig.table.schema.profile import Denomination
from rig.table.vision.zones import TableReader

CARDS = (("board", ("AS", "TD", "7H", "6C", "9C")), ("seat1.cards", ("back", "back")), ("seat2.cards", ("QH", "JS")))
AMOUNTS = (("pot", 1380), ("seat1.stack", 2990), ("seat2.bet", 10), ("seat1.wager", 680))


def seen(emulator, table, profile=PROFILE):
    reader = TableReader(profile, "auto")
    return reader.read(reader.rectify(decode(emulator.optics.jpeg(table, 0))), BOXES)


def gist(reading):
    return [card.card for card in reading.cards], reading.model_dump(exclude={"cards", "face_confidence"})


@pytest.mark.parametrize("seed", range(12))
def test_every_zone_is_read_on_each_cloth_with_each_face_as_pips_and_as_a_numeral(seed):
    emulator, felt = (
        TableEmulator(VirtualClock(), seed),
        Felt(CARDS, AMOUNTS, ("seat2.cube", 1 + seed // 2), "seat1.button"),
    )
    zones = seen(emulator, emulator.picture.draw(felt))
    assert {name: gist(zone) for name, zone in zones.items()} == {
        name: gist(zone) for name, zone in readings(felt).items()
    }


@pytest.mark.parametrize("seed", range(6))
def test_a_resting_arm_covers_the_zones_under_it(seed):
    emulator = TableEmulator(VirtualClock(), seed)
    zones = seen(emulator, emulator.picture.with_arm(emulator.picture.draw(Felt(CARDS, AMOUNTS)), "board"))
    assert {name for name, zone in zones.items() if zone.covered} == {"pot", "board"}


def test_a_cuff_over_part_of_an_index_never_makes_another_card():
    emulator = TableEmulator(VirtualClock(), 724770)
    board, (x, y, *_) = ("TH", "QC", "3H", "TD", "AH"), BOXES["board"]
    table, covered = emulator.picture.draw(Felt((("board", board),))), 0
    for reach in range(20, 62, 3):
        cuff = np.array([(0, y - 40), (x + 60, y - 40), (x + 60, y + reach - 15), (x, y + reach), (0, y + 70)])
        zone = seen(emulator, cv2.fillPoly(table.copy(), [cuff], (240, 228, 225)))["board"]
        covered += zone.covered
        assert zone.covered or tuple(card.card for card in zone.cards) == board
    assert 0 < covered < 14


def test_a_profile_can_sample_colours_that_have_no_plain_name(monkeypatch):
    monkeypatch.setitem(picture.CLAY, "red", (190, 140, 240))
    monkeypatch.setitem(picture.CLAY, "black", (40, 70, 115))
    emulator = TableEmulator(VirtualClock(), 0)
    chips = {"pink": Denomination(value=50, sample="#f08cbe"), "brown": Denomination(value=100, sample="#734628")}
    profile = PROFILE.model_copy(update={"chips": chips | {"purple": Denomination(value=500)}})
    pot = seen(emulator, emulator.picture.draw(Felt(amounts=(("pot", 750),))), profile)["pot"]
    assert (pot.chips, pot.unknown) == ({"brown": 2, "pink": 1, "purple": 1}, 0)


def test_rig_read_counts_chips_by_colour_and_finds_none_among_cards(rig):
    emulator = TableEmulator(VirtualClock(), 4)
    for name, felt in (("chips.jpg", Felt(CARDS, AMOUNTS, button="seat1.button")), ("cards.jpg", Felt(CARDS))):
        cv2.imwrite(name, decode(emulator.optics.jpeg(emulator.picture.draw(felt), 0)))
    chips, cards = rig("read", "chips.jpg", "cards.jpg", "--json").lines
    assert chips["chips"] == {
        "white": 8,
        "red": 2,
        "green": 3,
        "blue": 1,
        "black": 7,
        "purple": 7,
        "yellow": 1,
        "orange": 1,
    }
    assert (chips["chips_unknown"], cards["chips"], cards["chips_unknown"], len(cards["cards"])) == (0, {}, 0, 7)


def test_a_stack_is_unknown_and_not_one_chip(rig):
    table, rng = np.full((400, 600, 3), (60, 110, 30), np.uint8), np.random.default_rng(0)
    for height in range(8):
        face, mask = picture.turned(picture.chip("red", 5, 256), rng.uniform(0, 60), 4)
        picture.lay(
            table,
            (face if height == 7 else (face * 0.7).astype(np.uint8), mask),
            200 + rng.normal(0, 1),
            220 - 3 * height,
            2,
        )
    picture.lay(table, picture.turned(picture.chip("blue", 5, 256), 0, 4), 400, 200, 3)
    cv2.imwrite("stack.png", cv2.GaussianBlur(table, (3, 3), 0))
    read = rig("read", "stack.png", "--json").json
    assert (read["chips"], read["chips_unknown"]) == ({"blue": 1}, 1)


@pytest.mark.parametrize("seed", [1, 2, 3, 4, 7919])
def test_backs_that_overlap_are_counted(seed):
    counts = {"seat1.cards": 3, "seat2.cards": 2, "vacant1.cards": 2}
    emulator = TableEmulator(VirtualClock(), seed)
    zones = seen(emulator, emulator.picture.draw(Felt(tuple((zone, ("back",) * n) for zone, n in counts.items()))))
    assert {zone: zones[zone].backs for zone in counts} == counts


@pytest.mark.parametrize(("name", "clause"), [("third-hand", "hupc.2"), ("three-cards", "hupc.4-play")])
def test_too_many_backs_are_caught_through_pixels(rig, name, clause):
    ran = rig("demo", "--game", "heads-up", "--fault", name, "--seed", 7919, "--json")
    assert (ran.code, [finding["clause"] for finding in ran.json["findings"]]) == (1, [clause])
