"""Screens whose hands, totals and messages do not keep to one place."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import ImageFont
from pydantic import ValidationError

from hil_tests.cabinet import card_art
from hil_tests.cabinet.displays import typeset
from rig.games.blackjack.profile import Profile
from rig.learn.cards import find_hands
from rig.schema.regions import CardRow
from rig.schema.wrapping import Reflowed, Wrap
from rig.vision import contract
from rig.vision.indices import Index, Recognizer
from rig.vision.outlines import centre_of_paper, is_cloth
from rig.vision.papers import one_to_a_paper
from rig.vision.placing import Placed, place_cards
from rig.vision.rows import in_order
from rig.vision.screen import ScreenReader

SIZE, CARD, PITCH, FELT = (900, 520), (80, 112), 88, (46, 90, 13)
TOTAL_AFTER_LAST = {"follows": "last", "box": [48, -20, 64, 40]}


def profile(hand=None, **changes):
    settings = {
        "name": "moving hands",
        "rules": {"base": "blackjack", "natural_pays": "3:2"},
        "screen": {"size": SIZE, "card": CARD},
        "dealer": {"box": [10, 10, 880, 140]},
        "hands": [{"box": [10, 250, 880, 200], "pitch": PITCH, **(hand or {})}],
        "meters": {"credit": {"box": [10, 470, 120, 40]}},
        "habits": {"fixed_bet": "5"},
    }
    return Profile.model_validate(settings | changes)


class Table:
    def __init__(self, ground=FELT, size=SIZE):
        self.picture = np.full((*size[::-1], 3), ground, np.uint8)

    def put(self, part, left, top):
        self.picture[top : top + part.shape[0], left : left + part.shape[1]] = part
        return self

    def cards(self, cards, left, top=270, design=card_art.four_colours):
        for place, card in enumerate(cards.split()):
            face = design(card, card_art.FONT).picture.resize(CARD, reducing_gap=2)
            self.put(np.array(face)[..., 2::-1], left + place * PITCH, top)
        return self

    def words(self, text, left, top, ground="#0d5a2e", size=22):
        return self.put(typeset(text, ground=ground, size=size, margin=6), left, top)

    def read(self, profile):
        reading = ScreenReader(profile, "full").read(self.picture)
        hands = {name: " ".join(card.card for card in row.cards) for name, row in reading.rows.items()}
        del hands["dealer"]
        return hands, {name: text.text for name, text in reading.texts.items()}


@pytest.mark.parametrize(("cards", "left", "top", "total"), [("KD 5S", 360, 270, "15"), ("KD 5S 4H", 316, 320, "19")])
def test_a_total_is_read_wherever_its_hand_has_gone(cards, left, top, total):
    table = Table().cards(cards, left, top).words(total, left + len(cards.split()) * PITCH + 8, top + 42)
    hands, texts = table.read(profile({"moving_total": TOTAL_AFTER_LAST}))
    assert (hands, texts["hands[1].total"]) == ({"hands[1]": cards}, total)


def test_hands_that_are_split_within_one_box_are_parted_at_the_gap():
    table = Table().cards("8S 3D 2C 5H", 60).cards("8H KC", 490).words("18", 420, 312).words("18", 674, 312)
    hands, texts = table.read(profile({"splits_into": 3, "moving_total": TOTAL_AFTER_LAST}))
    assert hands == {"hands[1]": "8S 3D 2C 5H", "hands[1b]": "8H KC"}
    assert (texts["hands[1].total"], texts["hands[1b].total"]) == ("18", "18")


def test_a_hand_that_goes_on_in_a_second_line_is_read_in_order():
    table = Table().cards("2D AC 3C", 300, top=200).cards("5H", 388, top=322)
    hands, _ = table.read(profile({"box": [10, 190, 880, 260]}))
    assert hands == {"hands[1]": "2D AC 3C 5H"}


def narrow_page():
    """Three cards fit in a line, and the lines are 120 px apart."""
    return profile(
        screen={"size": (900, 760), "card": CARD},
        dealer={"box": [10, 10, 880, 136], "wraps": True},
        hands=[
            {"box": [10, 180, 880, 136], "wraps": True, "moving_total": {"follows": "middle", "box": [-40, 62, 80, 40]}}
        ],
        banner=[300, 360, 300, 44],
        meters={"credit": {"box": [10, 360, 120, 40]}},
        buttons={"deal": {"text": "Deal", "box": [300, 410, 300, 300]}},
    )


@pytest.mark.parametrize(
    ("dealer", "player"),
    [
        ("2D AC 3C", "KD 5S 4H"),
        ("2D AC 3C / 5H", "KD 5S 4H"),
        ("KS 9C", "2H 5S 4H / 3D 5C"),
        ("2D AC 3C / 5H", "2H 5S 4H / 8D"),
        ("2D AC 3C / 2S 3H AS / 5H", "KD 9S"),
    ],
)
def test_a_hand_that_wraps_pushes_down_what_is_below_it_but_not_a_sidebar(dealer, player):
    page, top = Table(size=(900, 760)), 22
    for hand in (dealer, player):
        for line in hand.split("/"):
            page.cards(line, 450 - len(line.split()) * PITCH // 2, top)
            top += 120
        top += 50
    page.words("19", 428, top - 48).words("You win", 400, top + 4).words("Deal", 420, top + 60).words("95", 20, 364)
    reader = ScreenReader(narrow_page(), "full")
    reader.read(Table(size=(900, 760)).picture)
    reading = reader.read(page.picture)
    hands = [[card.card for card in row.cards] for row in reading.rows.values()]
    assert hands == [hand.replace("/", "").split() for hand in (dealer, player)]
    assert [reading.texts[name].text for name in ("hands[1].total", "banner", "meters.credit")] == [
        "19",
        "You win",
        "95",
    ]
    assert reading.controls["deal"][1] == pytest.approx(top + 76, abs=8)
    assert Reflowed.of(narrow_page(), reading.rows).pushed_place((450, 438)) == (450, pytest.approx(top + 76, abs=12))


def test_hands_that_wrap_side_by_side_push_by_one_line_and_nothing_is_pressed_off_the_screen():
    lines = (tuple((left + PITCH * place, 200, *CARD) for place in range(3)) for left in (100, 500))
    layout = Reflowed(narrow_page(), tuple(Wrap(line, 120) for line in lines))
    assert layout.pushed((0, 400, 900, 40)) == (0, 520, 900, 40)
    assert (layout.pushed_place((150, 600)), layout.pushed_place((150, 700))) == ((150, 720), None)


def test_learning_takes_a_second_line_for_the_same_hand_and_a_lone_neighbour_for_another():
    def hands_on(page):
        return sorted(" ".join(hand.faces) for hand in find_hands(page.picture, CARD, Recognizer(), has_jokers=False))

    page = Table().cards("2D AC 3C", 300, top=20).cards("5H", 388, top=140)
    assert hands_on(page) == ["2D AC 3C", "5H"]
    assert hands_on(page.cards("KD 9S", 344, top=310)) == ["2D AC 3C 5H", "KD 9S"]


def test_a_capture_is_searched_for_cards_again_only_if_their_zone_has_changed(monkeypatch):
    reader, table, searches = ScreenReader(profile(), "full"), Table().cards("KD 5S", 360), []
    find = reader.recognizer.find
    monkeypatch.setattr(reader.recognizer, "find", lambda *arguments: searches.append(1) or find(*arguments))
    first = reader.read(table.picture)
    searches.clear()
    second = reader.read(table.words("95", 20, 472).picture)
    assert (second.rows, second.texts["meters.credit"].text, searches) == (first.rows, "95", [])
    third = reader.read(table.cards("KD 6S", 360).picture)
    assert [card.card for card in third.rows["hands[1]"].cards] == ["KD", "6S"]


def test_a_fixed_total_is_not_read_while_hands_share_its_box():
    shared = profile({"splits_into": 2, "total": [420, 400, 60, 40]})
    _, texts = Table().cards("8S 3D", 360).words("11", 428, 406).read(shared)
    assert texts["hands[1].total"] == "11"
    _, texts = Table().cards("8S 3D", 250).cards("8H KC", 480).words("11", 428, 406).read(shared)
    assert "hands[1].total" not in texts


def tiny_index_in_the_middle(card, font):
    return card_art.Face(card, font).rank(0.41, 0.7, 0.22).suit(0.62, 0.71, 0.19)


def outlined_on_the_page(card, font):
    face = card_art.Face(card, font, "#c8c8c8").rank(0.3, 0.34, 0.42).suit(0.62, 0.98, 0.52)
    face.pen.rounded_rectangle((0, 0, card_art.WIDTH - 1, card_art.HEIGHT - 1), 14, outline=face.ink, width=10)
    return face


@pytest.mark.parametrize(
    ("design", "ground"),
    [
        (tiny_index_in_the_middle, FELT),
        (card_art.small_rank_far_from_its_suit, FELT),
        (card_art.central_index, FELT),
        (outlined_on_the_page, (200, 200, 200)),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_a_card_whose_index_is_not_in_a_corner_is_read_and_placed(design, ground):
    table = Table(ground).cards("KD 5S 8H", 200, design=design)
    cards = ScreenReader(profile(), "full").read(table.picture).rows["hands[1]"].cards
    assert [card.card for card in cards] == ["KD", "5S", "8H"]
    assert [card.box[0] for card in cards] == pytest.approx([200, 200 + PITCH, 200 + 2 * PITCH], abs=4)


@pytest.mark.parametrize(("line", "newest"), [("last", "You win"), ("first", "Dealer wins")])
def test_only_the_newest_line_of_a_log_counts(line, newest):
    table = Table().words("Dealer wins\nCards dealt\nYou win", 300, 155)
    _, texts = table.read(profile(banner=[290, 152, 300, 96], banner_line=line))
    assert texts["banner"] == newest


def test_the_boldest_words_are_read_without_the_print_that_they_cover():
    table = Table().put(typeset("BLACKJACK PAYS THREE TO TWO", ink="#4f8a55", ground="#0d5a2e", size=24), 230, 160)
    table.words("Dealer wins", 380, 164, "#14141e")
    assert table.read(profile(banner=[220, 160, 460, 44]))[1]["banner"] != "Dealer wins"
    assert table.read(profile(banner=[220, 160, 460, 44], banner_line="boldest"))[1]["banner"] == "Dealer wins"


def test_a_ribbon_is_no_card_and_the_cards_under_its_box_are_no_message():
    with_ribbon = profile(banner=[12, 346, 876, 32])
    table = Table().cards("KD 5S", 360)
    assert table.read(with_ribbon)[1]["banner"] in (None, "")
    table.put(np.full((36, 880, 3), (30, 20, 20), np.uint8), 10, 344).words("Blackjack pays", 350, 345, "#14141e", 20)
    hands, texts = table.read(with_ribbon)
    assert (hands, texts["banner"]) == ({"hands[1]": "KD 5S"}, "Blackjack pays")


@pytest.mark.parametrize(("height", "clear"), [(32, True), (100, False)], ids=["ribbon", "panel"])
def test_the_place_after_a_hand_is_seen_to_be_bare_on_both_sides_of_a_ribbon(height, clear):
    table = Table().cards("KD 5S", 360).put(np.full((height, 300, 3), (30, 20, 20), np.uint8), 530, 326 - height // 2)
    row = ScreenReader(profile(), "full").read(table.picture).rows["hands[1]"]
    assert (len(row.cards) == 2 and row.clear) is clear


def test_a_particle_is_no_message():
    table = Table().put(np.full((4, 4, 3), 250, np.uint8), 400, 190)
    assert table.read(profile(banner=[290, 170, 300, 50]))[1]["banner"] == ""


@pytest.mark.parametrize(
    ("hand", "cause"),
    [
        ({"splits_into": 2, "pitch": None}, "needs `pitch`"),
        ({"total": [0, 0, 9, 9], "moving_total": TOTAL_AFTER_LAST}, "not both"),
        ({"moving_label": {"follows": "last", "box": [950, 300, 60, 30]}}, "measure it from a card's middle"),
    ],
)
def test_a_zone_that_cannot_be_read_is_refused(hand, cause):
    with pytest.raises(ValidationError, match=cause):
        profile(hand)


@pytest.mark.parametrize("cards", ["9H 4H 2H JS 9C 5D 8C", "6S 9D 3H AC TD QS 7H"])
def test_a_small_index_alone_on_paper_of_a_cards_size_is_a_card(cards):
    hands, _ = Table().cards(cards, 60, design=card_art.tiny_index_in_the_middle).read(profile())
    assert hands == {"hands[1]": cards}


def wide_ten_flush_with_its_suit(card, font):
    face = card_art.Face(card, font).suit(0.17, 0.53, 0.19)
    face.pen.text((12, 4), card[0].replace("T", "10"), face.ink, ImageFont.truetype(font, 66))
    return face


def test_a_wide_ten_that_leans_over_its_suit_is_read():
    hands, _ = Table().cards("TD TH TS TC 9D", 60, design=wide_ten_flush_with_its_suit).read(profile())
    assert [card[0] for card in hands["hands[1]"].split()] == list("TTTT9")


def test_a_card_that_the_finder_misses_is_found_by_its_paper(monkeypatch):
    reader = ScreenReader(profile(), "full")
    find = reader.recognizer.find

    def only_the_first(image, scale):
        points, scores, surface = find(image, scale)
        best = points[:, 0, 0] < points[:, 0, 0].min() + 20
        bare_table = np.zeros_like(surface)
        bare_table[contract.TABLE] = 1
        return points[best], scores[best], bare_table

    monkeypatch.setattr(reader.recognizer, "find", only_the_first)
    table = Table().cards("KD 5S 8H", 200, design=card_art.tiny_index_in_the_middle)
    assert [card.card for card in reader.read(table.picture).rows["hands[1]"].cards] == ["KD", "5S", "8H"]


@pytest.mark.parametrize(("left", "named"), [(110, ["3C", "8C"]), (134, ["3C", "joker", "8C"])], ids=["off", "on"])
def test_a_joker_counts_only_where_the_pitch_leaves_room_for_it(left, named):
    def placed(card, x):
        return Placed(np.array([x, 60.0]), np.array(CARD), card, 1.0, whole=True, corners=1)

    cards = [placed("3C", 100), placed("joker", left), placed("8C", 100 + 34 * (len(named) - 1))]
    row = in_order(cards, CardRow((0, 0, 400, 120), pitch=34), np.array(CARD))
    assert [card.card for card in row] == named


@pytest.mark.parametrize("cards", ["6D 9D", "9D 6D 6H"])
def test_a_6_or_a_9_far_above_a_diamond_is_read_upright(cards):
    hands, _ = Table().cards(cards, 60, design=card_art.small_rank_far_from_its_suit).read(profile())
    assert hands == {"hands[1]": cards}


def index(card, rank_at, suit_at, place):
    def certain(classes, name):
        return np.eye(len(classes))[classes.index(name)]

    ranks, suits = certain(contract.RANK_CLASSES, card[0]), certain(contract.SUIT_CLASSES, card[1])
    return Index(np.array([rank_at, suit_at], float), 0.8, ranks, suits, 0, certain(contract.PLACES, place))


@pytest.mark.parametrize(
    ("other", "left", "cards"),
    [("2?", 200, ["2D"]), ("2D", 200, ["2D"]), ("7D", 200, ["??"]), ("2?", 200 + PITCH, ["2D", "2?"])],
)
def test_two_central_indices_on_one_paper_are_one_card(other, left, cards):
    def placed(card, rank_at):
        found = index("2D", rank_at, np.add(rank_at, (0, 20)), "centre")
        return Placed(found.at, np.array(CARD, float), card, 0.9, found, whole=True, corners=1)

    table = Table().cards("2D 2D", 200, design=tiny_index_in_the_middle)
    merged = one_to_a_paper(table.picture, [placed("2D", (260, 340)), placed(other, (left + 18, 284))])
    assert [card.card for card in merged] == cards


def test_a_lower_corner_that_passes_for_a_central_index_is_no_further_card():
    indices = [
        index("5H", (12, 14), (12, 32), "left"),
        index("5H", (68, 98), (68, 82), "centre"),
        index("2D", (84, 14), (84, 32), "left"),
        index("2D", (140, 98), (140, 82), "left"),
    ]
    assert [(card.card, card.corners) for card in place_cards(indices, np.array(CARD))] == [("5H", 2), ("2D", 2)]


def test_a_lower_6_of_diamonds_that_passes_for_a_central_9_is_no_further_card():
    indices = [
        index("6D", (12, 14), (12, 32), "left"),
        replace(index("9D", (68, 98), (68, 82), "centre"), bearing=180),
        index("2D", (84, 14), (84, 32), "left"),
    ]
    assert [card.card for card in place_cards(indices, np.array(CARD))] == ["6D", "2D"]


def test_two_readings_that_their_confirming_looks_bring_together_are_one_index(monkeypatch):
    recognizer = Recognizer()
    in_place, astray = index("KS", (12, 14), (12, 32), "left"), index("KS", (4, 14), (4, 32), "left")
    monkeypatch.setattr(recognizer, "read", lambda *_: [in_place, astray])
    monkeypatch.setattr(recognizer, "_confirmed", lambda *_: index("KS", (12, 14), (12, 32), "left"))
    assert len(recognizer.read_straightened(Table().picture, np.zeros((2, 2, 2)), np.ones(2))) == 1


def test_a_card_that_is_taken_to_lean_does_not_part_its_hand():
    leaning = Placed(np.array([55.0, 60]), np.array([109.0, 126]), "5S", 1.0, whole=True)
    square = Placed(np.array([141.0, 60]), np.array([78.0, 106]), "8H", 1.0, whole=True)
    zone = CardRow((0, 0, 600, 130), pitch=80, parts=4)
    assert [card.card for card in in_order([leaning, square], zone, square.size)] == ["5S", "8H"]


def test_a_cards_paper_is_found_round_an_index_that_is_mostly_ink():
    face = np.full((*CARD[::-1], 3), 240, np.uint8)
    face[CARD[1] // 2 - 26 : CARD[1] // 2 + 26, CARD[0] // 2 - 14 : CARD[0] // 2 + 14] = 20
    middle = np.array(CARD) / 2 + 200
    assert centre_of_paper(Table().put(face, 200, 200).picture, middle, np.array(CARD)) == pytest.approx(middle)


@pytest.mark.parametrize(("left", "cloth"), [(410, True), (210, False)])
def test_a_weave_is_cloth_and_a_plain_back_of_nearly_its_colour_is_not(left, cloth):
    table = Table()
    table.picture[:, ::6] += 5
    table.put(np.full((*CARD[::-1], 3), np.add(FELT, 22), np.uint8), 200, 200)
    assert is_cloth(table.picture, np.array([left, 210]), np.array([50, 60]), np.array(CARD)) is cloth
