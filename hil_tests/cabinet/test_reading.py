"""The shipped networks, on artwork that they were not trained on."""

import io
import json

import cv2
import numpy as np
import pytest

from hil_tests.benchmarks import pictures
from hil_tests.benchmarks.decks import tally
from hil_tests.clear_view import SD
from hil_tests.held_out import DESIGNS, ODD_DESIGN, deck_folder
from rig.demo import profile_of
from rig.devices.clock import VirtualClock
from rig.emulator.machine import Emulator
from rig.emulator.optics import Optics
from rig.emulator.state import View
from rig.games.blackjack.files import load_profile
from rig.record.folder import decode
from rig.schema.cards import DECK
from rig.training import teach
from rig.training.synth.decks import on_white
from rig.vision import geometry
from rig.vision.indices import Recognizer
from rig.vision.taught import Taught


@pytest.fixture(scope="module")
def deck():
    return DESIGNS["kde-standard"]()


def table(deck, *placed, size=(900, 600)):
    """Each card is (name, x, y, degrees)."""
    scene = np.full((size[1], size[0], 3), (60, 105, 30), np.float32)
    for name, x, y, degrees in placed:
        card = deck[name]
        middle = np.array(card.shape[1::-1]) / 2
        matrix = cv2.getRotationMatrix2D(tuple(middle), degrees, 190 / card.shape[0])
        matrix[:, 2] += np.array([x, y]) - middle
        laid = cv2.warpAffine(card, matrix, size).astype(np.float32)
        scene += (laid[..., :3] * 0.92 - scene) * laid[..., 3:] / 255
    return cv2.GaussianBlur(scene.astype(np.uint8), (0, 0), 0.7)


def test_cards_are_counted_and_not_their_corners(rig, deck):
    placed = [("8H", 110, 140, 0), ("8H", 270, 140, 4), ("QS", 500, 150, 70), ("back", 740, 150, 10)]
    placed += [
        ("3C", 130, 450, 0),
        ("3C", 165, 420, 0),
        ("TD", 200, 390, 0),
        ("9D", 520, 430, 160),
        ("6S", 750, 430, 200),
    ]
    cv2.imwrite("table.png", table(deck, *placed))
    (line,) = rig("read", "table.png", "--json", "--annotate", "--out", "drawn").lines
    assert sorted(seen["card"] for seen in line["cards"]) == sorted(name for name, *_ in placed if name != "back")
    assert (line["unsure"], line["face_down"]) == (0, 1)
    assert cv2.imread("drawn/table.jpg") is not None


def test_a_card_with_both_indices_hidden_is_unsure(rig, deck):
    blank = deck["KD"].copy()
    blank[6:90, 6:36] = blank[-90:-6, -36:-6] = 255
    cv2.imwrite("table.png", table(deck | {"blank": blank}, ("5S", 200, 300, 0), ("blank", 500, 300, 10)))
    (line,) = rig("read", "table.png", "--json").lines
    assert ([seen["card"] for seen in line["cards"]], line["unsure"]) == (["5S"], 1)


def test_a_large_grey_photo_gives_places_in_its_own_pixels(rig, deck):
    small = table(deck, ("KC", 300, 300, 0))
    cv2.imwrite("large.jpg", cv2.cvtColor(cv2.resize(small, (6000, 4000)), cv2.COLOR_BGR2GRAY))
    ((seen,),) = (line["cards"] for line in rig("read", "large.jpg", "--json").lines)
    assert seen["card"] == "KC"
    assert np.abs(np.abs(np.array(seen["at"]) * 0.15 - 300) - [58, 72]).max() < 15


def test_evaluate_scores_both_label_formats(rig, deck, tmp_path):
    for folder in ("lines", "yolo/images", "yolo/labels"):
        (tmp_path / folder).mkdir(parents=True)
    for path in ("lines/a.png", "yolo/images/a.png"):
        cv2.imwrite(path, table(deck, ("AS", 150, 300, 0), ("TH", 450, 300, 30), ("4D", 750, 300, 0)))
    (tmp_path / "lines/labels.jsonl").write_text(json.dumps({"image": "a.png", "cards": ["A?", "10h", "5D", "2C"]}))
    (tmp_path / "yolo/data.yaml").write_text("names: [As, 10h, 4d]")
    (tmp_path / "yolo/labels/a.txt").write_text("".join(f"{n} .5 .5 .1 .1\n" for n in (0, 0, 1, 2)))
    lines, yolo = (rig("evaluate", folder, "--json", "--out", f"{folder}-out").json for folder in ("lines", "yolo"))
    assert [lines[key] for key in ("cards", "right", "wrong", "abstained")] == [4, 2, 1, 1]
    assert [yolo[key] for key in ("cards", "right", "wrong")] == [3, 3, 0]
    assert {"report.html", "confusion.png", "curve.png", "miss-001.jpg"} <= {
        path.name for path in (tmp_path / "lines-out").iterdir()
    }


@pytest.mark.parametrize("design", ["ornamental", "pokerth"])
def test_the_cabinet_plays_with_a_third_party_deck(rig, tmp_path, design):
    ran = rig("demo", "--cards", deck_folder(DESIGNS[design], tmp_path / "deck"), "--rounds", 6, "--seed", 1, "--json")
    assert (ran.code, ran.json["rounds"]["passed"]) == (0, 6)


@pytest.mark.parametrize("skin", ["classic", "neon"])
def test_pictures_of_one_card_never_differ_and_those_of_two_ranks_or_colours_mostly_do(skin):
    pairs = pictures.pairs(pictures.pictures(Emulator(SD, VirtualClock(), skin=skin), screens=16, seed=0))
    assert sum(all(pair) for pair in pairs[pictures.SAME]) > 300
    assert pictures.share_different(pairs[pictures.SAME]) == 0
    assert pictures.share_different(pairs[pictures.RANK]) > 0.9
    assert pictures.share_different(pairs[pictures.COLOUR]) > 0.9
    assert pictures.share_different(pairs[pictures.SUIT]) > 0.1


def test_the_screen_is_found_to_within_two_pixels_and_not_where_there_is_none():
    emulator = Emulator(SD, VirtualClock())
    for seed in range(8):
        optics = Optics((1024, 640), seed)
        found = geometry.find_screen(decode(optics.jpeg(emulator.screen.draw(View()), seed)), (1024, 640))
        assert np.abs(found - optics.corners).max() < 2
    assert geometry.find_screen(np.full((720, 1280, 3), 90, np.uint8), (1024, 640)) is None


def test_teaching_makes_an_odd_deck_readable(rig, tmp_path, monkeypatch):
    emulator = Emulator(SD, VirtualClock(), seed=1, card_folder=deck_folder(ODD_DESIGN, tmp_path / "deck"))
    (tmp_path / "machine.toml").write_text(emulator.profile_text())
    (tmp_path / "frames").mkdir()
    for number, start in enumerate(range(0, 52, 18)):
        cards = (*DECK, *DECK)[start : start + 18]
        view = View(cards[:6], (cards[6:12], cards[12:]), totals=("", ""), results=("", ""))
        (tmp_path / f"frames/{number}.jpg").write_bytes(emulator.optics.jpeg(emulator.screen.draw(view), number))
    profile = profile_of(emulator)
    before = tally(emulator, profile, 100)

    # The test stands in for the user, by matching each pile's picture to the artwork.
    faces = {
        card: cv2.resize(on_white(face), profile.screen.card, interpolation=cv2.INTER_AREA)
        for card, face in ODD_DESIGN().items()
    }
    piles = teach.sort_into_piles(teach.screens(tmp_path / "frames", profile), profile, Taught(), Recognizer())
    soft = {
        card: cv2.GaussianBlur(np.pad(face[:, :40], ((4, 4), (4, 0), (0, 0)), "edge"), (0, 0), 0.9)
        for card, face in faces.items()
    }
    answers = [
        max(soft, key=lambda card: cv2.matchTemplate(soft[card], pile.strip.core, cv2.TM_CCOEFF_NORMED).max())
        for pile in piles
    ]
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(["not a card", *answers]) + "\n"))
    ran = rig("teach", "machine.toml", "frames")
    assert "52 of 52" in ran.out

    after = tally(emulator, load_profile(tmp_path / "machine.toml"), 100)
    print(before, after)
    assert before["right"] < 0.9 * before["cards"]
    assert after["right"] > 0.95 * after["cards"]
    assert after["wrong"] == 0
