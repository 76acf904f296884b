"""The two readers of amounts, and the reader of messages, on pictures that are drawn here."""

import json
from pathlib import Path

import cv2
import numpy as np
import pytest

from hil_tests.cabinet.displays import (
    behind_glass,
    curved,
    dot_matrix,
    glowing,
    on_a_plate,
    segments,
    slanted,
    typeset,
    with_sparks,
)
from rig.vision.meters import MeterReader
from rig.vision.reuse import Reuse
from rig.vision.second_reader import opinion_of
from rig.vision.text import read_message

FIRST_MODELS = Path(__file__).parents[1] / "format1/models"
DISPLAYS = {
    "unlit segments": ("0163", glowing(segments("0163", (60, 70, 255), (60, 60, 60), (18, 18, 22)))),
    "a dark LCD": ("49.07", behind_glass(segments("49.07", (10, 11, 10), (34, 37, 35), (34, 37, 35)))),
    "a faint point": ("00542.8", segments("00542.8", (20, 100, 10), (25, 200, 20), (25, 210, 20))),
    "a dot matrix with bloom": ("5,130", dot_matrix("5,130")),
    "outlined digits": ("9975", typeset("9975 CREDITS", "red", "#0000a0", 40, outline="yellow")),
    "curved glass": ("1,204.50", curved(typeset("1,204.50"))),
    "slant": ("386.25", slanted(typeset("386.25"))),
    "small type": ("$1,095", typeset("Bet: $1,095", size=12, margin=3)),
    "a loose box": ("77.50", typeset("77.50", margin=34)),
    "a tight rounded plate": ("18", on_a_plate(typeset("18", ground="black", margin=6))),
    "a round badge": ("7", on_a_plate(typeset("7", "black", "white", margin=14), roundness=0.5)),
    "sparks beside it": ("21", with_sparks(typeset("21", margin=16))),
    "a heading's colon": ("$100.00", typeset("Player $100.00:")),
    "a hole card's question mark": ("6", typeset("6 + ?")),
}


@pytest.fixture(scope="module")
def reader():
    return MeterReader()


@pytest.mark.parametrize("text", ["-$25.00", "-25", "50¢", "1.234,50", "12K", "(5.00)", "+5", "S19", "7/17", "3,50€"])
def test_sign_digits_separators_and_unit_are_read_as_shown(reader, text):
    assert reader.read(typeset(text)).text == text


@pytest.mark.parametrize("shown", ["Balance: -$25.00", "-$25.00 USD", "WIN  -$25.00"])
def test_words_are_left_out(reader, shown):
    assert reader.read(typeset(shown)).text == "-$25.00"


@pytest.mark.parametrize("shown", ["50%", "12:30", "5x", "3½", "2B", "¥500", "BET 5 WIN 10", "1.2.3", "5-"])
def test_what_cannot_be_represented_is_refused_and_never_trimmed(reader, shown):
    assert reader.read(typeset(shown)).text is None


@pytest.mark.parametrize(("text", "picture"), DISPLAYS.values(), ids=DISPLAYS)
def test_each_kind_of_display_is_read(reader, text, picture):
    assert reader.read(picture).text == text


def test_the_rounded_end_of_a_frame_is_no_bracket(reader):
    picture = np.pad(typeset("$90", "#ffd860", "black", size=18, margin=5), ((0, 0), (0, 18), (0, 0)))
    height, width = picture.shape[:2]
    cv2.circle(picture, (width - 26, height // 2), 20, (96, 216, 255), 1, cv2.LINE_AA)
    picture[:, : width - 18] = typeset("$90", "#ffd860", "black", size=18, margin=5)
    assert reader.read(picture).text == "$90"
    assert reader.read(typeset("$90)")).text is None


def test_an_amount_is_read_in_a_tall_box_that_a_card_reaches_into(reader):
    picture = np.pad(typeset("399", "#d06020", "black", size=24, margin=5), ((55, 3), (30, 30), (0, 0)))
    picture[:14] = 240
    picture[:9, 10::12] = 0
    assert reader.read(picture).text == "399"


def test_a_covered_digit_is_refused(reader):
    picture = typeset("1480.25")
    cv2.ellipse(picture, (60, 20), (13, 30), 0, 0, 360, (250, 250, 250), -1)
    assert reader.read(picture).text is None


@pytest.mark.parametrize("shown", [" ", "CREDITS"])
def test_a_field_with_no_figure_is_blank(reader, shown):
    assert reader.read(typeset(shown)).text == ""


def test_a_cameras_noise_is_no_figure(reader):
    for seed in range(20):
        noise = np.random.default_rng(seed).normal(20, 3, (38, 160, 3)).astype(np.uint8)
        assert reader.read(noise).text == ""


@pytest.mark.parametrize(("shown", "digit"), [("O", "0"), ("S", "5"), ("SO", "")])
def test_the_second_reader_takes_only_a_lone_letter_for_a_digit(shown, digit):
    assert opinion_of(typeset(shown)).figures == digit


@pytest.mark.parametrize(("shown", "read"), [("$1,250.75", "1.250.75"), ("7/17", "7/17"), ("-25", None), ("50¢", None)])
def test_a_format_1_model_still_reads_and_no_longer_trims(shown, read):
    assert MeterReader(FIRST_MODELS).read(typeset(shown)).text == read


def test_the_command_gives_a_line_for_each_crop(rig):
    cv2.imwrite("a.png", typeset("-$25.00"))
    cv2.imwrite("b.png", typeset("12:30"))
    ran = rig("read", "--meter", "a.png", "b.png", "missing.png", "--json")
    assert ran.code == 2
    assert [(line["image"], line.get("text")) for line in ran.lines[:2]] == [("a.png", "-$25.00"), ("b.png", None)]
    assert ran.lines[0]["confidence"] > 0.97 and "error" in ran.lines[2]
    assert rig("read", "--meter", "a.png").out.strip() == "a.png: -$25.00"


def test_evaluate_scores_labelled_amounts(rig, tmp_path):
    (tmp_path / "mine").mkdir()
    crops = {"$1,250": "1.250", "50¢": "50", "12:30": "12.30", " ": None}
    for number, shown in enumerate(crops):
        cv2.imwrite(f"mine/{number}.png", typeset(shown))
    labels = [json.dumps({"image": f"{number}.png", "text": text}) for number, text in enumerate(crops.values())]
    (tmp_path / "mine/labels.jsonl").write_text("\n".join(labels))
    meters = rig("evaluate", "mine", "--json", "--out", "out").json["meters"]
    assert [meters[count] for count in ("amounts", "right", "wrong", "abstained")] == [4, 2, 1, 1]
    assert "Read as 50¢" in (tmp_path / "out/report.html").read_text("utf-8")


def test_evaluate_names_the_line_of_a_label_that_is_no_amount(rig, tmp_path):
    cv2.imwrite("a.png", typeset("5"))
    (tmp_path / "labels.jsonl").write_text('{"image": "a.png", "text": "5"}\n{"image": "a.png", "text": "five"}')
    ran = rig("evaluate", ".", "--out", "out")
    assert ran.code == 2 and "line 2" in ran.err and "'five'" in ran.err


@pytest.mark.parametrize(
    "text", ['[\n{"image": "a.png", "text": "5"}\n]', '# amounts\n{"image": "a.png", "text": "5"}']
)
def test_evaluate_says_what_a_line_of_labels_must_be(rig, tmp_path, text):
    (tmp_path / "labels.jsonl").write_text(text)
    assert "line 1: expected one entry on each line" in " ".join(rig("evaluate", ".", "--out", "out").err.split())


@pytest.mark.parametrize(
    "shown", ["Dealer busts!\nYou win $12.50", "Push", "Blackjack, you lucky thing\nPaid 3 to 2\nPlay again?"]
)
def test_a_message_is_read_line_by_line(shown):
    read = read_message(typeset(shown, align="center")).text
    assert read.replace(" ", "") == "".join(shown.split())


def test_only_an_unchanged_picture_is_not_read_again_and_only_after_two_readings():
    calls = []
    reuse = Reuse(lambda field: calls.append(field) or read_message(field), lambda reading: reading.text, times=2)
    noise = np.random.default_rng(0)

    def filmed(text):
        picture = typeset(text, size=16)
        return np.clip(picture + noise.normal(0, 3, picture.shape), 0, 255).astype(np.uint8)

    assert [reuse(filmed("WIN 30")).text for _ in range(4)] == ["WIN 30"] * 4
    assert len(calls) == 2
    assert reuse(filmed("WIN 80")).text == "WIN 80"
