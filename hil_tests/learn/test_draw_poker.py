"""Learning draw poker: how rounds are told apart, what shows a hold, and a whole machine."""

import tomllib
from decimal import Decimal
from types import SimpleNamespace
from unittest import mock

import cv2
import numpy as np
import pytest

from hil_tests import learning
from hil_tests.learn.test_primer import hand
from rig.cabinet.primer import Findings, Hand, Stage
from rig.cabinet.programme import Programme
from rig.emulator.lettering import write
from rig.learn.explorer import Explorer
from rig.learn.limits import Limits
from rig.learn.recording import Recording
from rig.learn.roles import Roles
from rig.learn.signs import find_sign
from rig.learn.snapshots import Readers, Snapshot
from rig.learn.targets import of_channel
from rig.schema.reading import CardReading
from rig.stations import CABINET

RULES = {"base": "draw-poker"}
PRIMER = CABINET.kit_for(RULES).primer(RULES)
DEAL, DRAWN, NEXT_DEAL = "JD 8S 9D 9H 8D", "JS 8S 9D 9H 8D", "2C 3S QH JC AC"
SIZE, CARD, PITCH = (640, 300), (100, 140), 120


def recorded(*tables):
    readers = SimpleNamespace(card=(70, 100))
    screens = [[], *([hand(cards)] for cards in tables)]
    return Recording(PRIMER, readers, [[Snapshot(None, t, readers, groups) for t, groups in enumerate(screens)]])


def test_a_draw_that_brings_the_same_ranks_ends_its_round():
    first, second = recorded(DEAL, DEAL, "back 8S 9D 9H 8D", DRAWN, NEXT_DEAL).rounds()
    assert [scene.stage for scene in first.scenes] == [Stage.DECISION, Stage.DECISION, Stage.BUSY, Stage.OVER]
    assert (len(first.decisions), len(first.results), second.scenes[0].stage) == (2, 1, Stage.DECISION)


def test_a_deal_that_leaves_one_card_where_it_was_is_no_draw():
    assert len(recorded(DEAL, DRAWN, "2C 8S QH JC AC").rounds()) == 2


def test_some_cards_are_always_kept_and_some_let_go():
    for cards in ("5H 6D 7C 8H 9D", "2S 5D 7C 9H 3D"):
        *holds, last = PRIMER.choices({"hand": [hand(cards)]}, (), ())
        assert (0 < len(holds) < 5, last) == (True, "draw")


@pytest.mark.parametrize(
    ("unit", "stake", "denomination"),
    [("1", "5", None), ("0.25", "1.25", None), ("1", "1.25", "0.25"), ("1", "25", "5.00")],
)
def test_a_bet_in_money_is_a_usual_number_of_coins(unit, stake, denomination):
    draft = {"rules": RULES, "meters": {"credit": {}, "bet": {"unit": unit}}}
    assert PRIMER.completed(draft, Findings(Decimal(stake)))["rules"].get("denomination") == denomination


def test_no_coin_is_guessed_for_a_paytable_of_one_column():
    draft = {"rules": RULES, "meters": {"credit": {}}}
    assert PRIMER.completed(draft, Findings(Decimal(10), pay_columns=1))["rules"] == RULES


def word_above(screen, x, y):
    write(screen, "HELD", "grotesque", 16, (x, y - 34, CARD[0], 28), (255, 255, 255))


def word_on_the_card(screen, x, y):
    write(screen, "HELD", "grotesque", 18, (x, y + 55, CARD[0], 30), (0, 0, 200))


def border(screen, x, y):
    cv2.rectangle(screen, (x - 4, y - 4), (x + CARD[0] + 4, y + CARD[1] + 4), (0, 220, 255), 5)


def nothing(screen, x, y):
    pass


def sign_learnt_from(mark, obeys=True):
    readers, rng, snapshots = Readers(PRIMER, SIZE, None, CARD), np.random.default_rng(0), []

    def show(cards, held):
        screen = np.full((*SIZE[::-1], 3), (120, 30, 10), np.uint8)
        places = [(30 + PITCH * place, 90, *CARD) for place in range(5)]
        for place, (x, y, width, height) in enumerate(places):
            screen[y : y + height, x : x + width] = 245
            cv2.circle(screen, (x + int(rng.integers(25, 75)), y + int(rng.choice([42, 100]))), 9, (20, 20, 20), -1)
            if place in held:
                mark(screen, x, y)
        row = Hand(tuple(CardReading(card=card, box=box) for card, box in zip(cards, places, strict=True)))
        snapshots.append(Snapshot(lambda: screen, len(snapshots), readers, [row] if cards[0] != "back" else []))

    show(["back"] * 5, ())
    for suit, held in zip("CDHCD", ({0, 1}, {2, 4}, {3}, {0, 2, 3}, {1, 4}), strict=True):
        dealt = [rank + suit for rank in "23456"]
        show(dealt, held)
        show([card if (place in held) == obeys else card[0] + "S" for place, card in enumerate(dealt)], ())
    return find_sign(
        Recording(PRIMER, readers, [snapshots]).rounds(), {"box": (24, 84, 592, 152), "pitch": PITCH}, 5, SIZE
    )


@pytest.mark.parametrize("mark", [word_above, word_on_the_card])
def test_a_sign_in_words_is_learnt(mark):
    assert sign_learnt_from(mark)["text"] == "HELD"


def test_a_machine_that_replaces_the_cards_that_it_shows_as_held_does_not_teach_that():
    assert sign_learnt_from(word_above, obeys=False)["text"] == "HELD"


def test_a_border_is_learnt_by_its_colour():
    assert sign_learnt_from(border)["lit"] == "#ffdc00"


def test_no_sign_is_made_up():
    assert sign_learnt_from(nothing) is None


def test_five_cards_that_cannot_be_held_are_not_drawn_to_past_the_limit():
    """They are a result, and the button that draws would deal."""
    recording, prober = recorded(DRAWN), mock.Mock()
    prober.press.return_value = None
    explorer = Explorer(recording, prober, channels=(0,), may_deal=lambda scene: False, ask=lambda question: None)
    explorer.roles = Roles({of_channel(0): frozenset({"draw"})})
    explorer._play_out(recording.rounds()[0].final)
    prober.press.assert_not_called()


@pytest.mark.long
@pytest.mark.parametrize("channels", [(), learning.channels_of(learning.POKER)], ids=["touch", "channels"])
def test_a_machine_that_pays_short_is_learnt_and_fails(tmp_path, channels):
    machine = {"seed": 3, "fault": "short-pay"}
    learnt = learning.learn_by_playing(learning.POKER, tmp_path / "learning", channels, Limits(seconds=600), **machine)
    assert (learnt.learning.proved, learnt.unchecked) == (True, [])
    assert tomllib.loads(learnt.profile.read_text())["hand"]["held"]["text"] == "HELD"
    result = learning.play(learning.POKER, learnt.profile, tmp_path / "run", Programme(rounds=10), **machine)
    assert ({finding.clause for finding in result.findings}, result.rounds.inconclusive) == ({"vp.payout"}, 0)
