"""What blackjack tells the learner from the cards alone."""

import pytest

from rig.cabinet.primer import Hand, Stage
from rig.games.blackjack.primer import BlackjackPrimer
from rig.games.blackjack.settings import Rules
from rig.schema.reading import CardReading

PRIMER = BlackjackPrimer(Rules.built_in("blackjack"))


def hand(cards, top=0):
    return Hand(tuple(CardReading(card=card, box=(40 * n, top, 70, 100)) for n, card in enumerate(cards.split())))


def table(text):
    dealer, *players = text.split("|")
    return {"dealer": [hand(dealer)], "hands[1]": [hand(player, 300) for player in players]}


@pytest.mark.parametrize(
    ("text", "stage"),
    [
        ("9D back | 5S", Stage.BUSY),
        ("9D back | 5S 7H", Stage.DECISION),
        ("9D | 5S 7H", Stage.DECISION),
        ("9D back | 5S 7H KC", Stage.OVER),
        ("9D 4C | TS 9H", Stage.BUSY),
        ("9D 4C 5H | TS 9H", Stage.OVER),
        ("9D 4C | AS KH", Stage.OVER),
    ],
)
def test_the_stage_of_a_round(text, stage):
    assert PRIMER.stage(table(text)) is stage


@pytest.mark.parametrize(
    ("before", "after", "actions"),
    [
        ("9D | 5S 4H", "9D | 5S 4H 2C", "hit"),
        ("9D | 5S 4H", "9D KC | 5S 4H 2C", "double"),
        ("9D | TS 4H", "9D KC | TS 4H KS", "double hit"),
        ("9D | 8S 8H", "9D | 8S 2C | 8H", "split"),
        ("9D | TS 4H", "9D 4C 5H | TS 4H", "stand"),
        ("9D | TS 4H", "9D KC | TS 4H", "stand surrender"),
        ("9D | TS 4H", "9D 4C | TS 4H", "surrender"),
        ("AD | TS 4H", "AD | TS 4H", "decline insure"),
        ("AD | TS 4H", "AD KC | TS 4H", "insure none"),
        ("KD | TS 4H", "KD AC | TS 4H", ""),
    ],
)
def test_what_a_press_may_have_been(before, after, actions):
    assert PRIMER.actions_between(table(before), table(after)) == set(actions.split())


def test_the_dealer_is_the_hand_that_shows_one_card_wherever_it_lies():
    dealer, player = hand("9D back", top=400), hand("5S 7H", top=20)
    assert PRIMER.seated([player, dealer]) == ({"dealer": [dealer], "hands[1]": [player]}, True)


def test_split_hands_that_pass_for_one_are_no_bust():
    assert (PRIMER.truths(table("9D 8C | 8S TH 8H KC")), "bust" in PRIMER.truths(table("9D 8C | 8S 7H KC"))) == (
        set(),
        True,
    )
