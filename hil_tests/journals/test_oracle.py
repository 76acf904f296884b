"""The oracle accepts every sound journal, and tells legal from illegal in journals that are written by hand."""

import pytest

from hil_tests.clear_view import DELUXE, SD, classic_profile
from hil_tests.journals.oracle import objection
from hil_tests.journals.players import sound_journal
from hil_tests.journals.screens import Hand, Journal, Press, Screen

PLAY = "hit stand double surrender"
IDLE = "deal bet"


def hand(text):
    cards, _, total = text.partition("=")
    return Hand(tuple(cards.split()), total.strip())


def screen(table, credit, lit="", banner="", win=0, bet=100):
    """The table is as in "9S back v 8S 8H =16", with a bar between split hands."""
    dealer, _, player = table.partition(" v ")
    hands = tuple(hand(text) for text in player.split("|") if player)
    return Screen(hand(dealer), hands, credit, bet, win, banner, frozenset(lit.split()))


def is_legal(steps, played=True, game=DELUXE, **rules):
    """Takes screens and the names of buttons, after an empty table with 10.00. A watch sees the screens alone."""
    steps = [Press(step) if isinstance(step, str) else step for step in ["deal", *steps]]
    seen = [step for step in steps if played or isinstance(step, Screen)]
    return objection(Journal(classic_profile(game, **rules), played, [screen("", 1000, IDLE)], [seen])) is None


def won(**changes):
    """Returns a won round, with any of its steps replaced by a list of others."""
    steps = {
        "first": [screen("9S back =9 v AH 2D =13", 900, PLAY)],
        "hit": ["hit"],
        "second": [screen("9S back =9 v AH 2D 6C =19", 900, "hit stand")],
        "stand": ["stand"],
        "result": [result()],
        "after": [],
    }
    return [step for part in (steps | changes).values() for step in part]


def result(table="9S 8C =17 v AH 2D 6C =19", credit=1100, lit=IDLE, banner="win", win=200):
    return screen(table, credit, lit, banner, win)


def next_round(credit, banner=""):
    first = screen("TS back v TH 8D", credit, PLAY, banner)
    return ["deal", first, "stand", screen("TS KC v TH 8D", credit, IDLE, "lose")]


@pytest.mark.parametrize("seed", range(60))
def test_every_sound_journal_is_legal(seed):
    assert objection(sound_journal(seed, 25)) is None


LEGAL = {
    "the finished table blinks": {"after": [screen("", 1100, IDLE), result()]},
    "as it is": {},
    "a hard total at a decision": {"second": [screen("9S back v AH 2D 6C =9", 900, "hit stand")]},
    "both totals at the end": {"result": [result("9S 8C v AH 2D 6C =9/19")]},
    "a total that lags": {"hit": ["hit", screen("9S back v AH 2D 6C =13", 900)]},
    "a decision unread": {"second": []},
    "a press repeated": {"hit": ["hit", "hit"]},
    "a sorted hand": {"result": [result("9S 8C v 2D 6C AH")]},
    "a count-up": {"result": [result(credit=950, win=50), result(credit=1000, win=120), result()]},
    "a late banner": {"result": [result(banner=""), result()]},
    "a win meter that clears": {"after": [result(win=0)]},
    "a cleared table": {"after": [screen("", 1100, IDLE)]},
    "pay with the next deal": {"result": [result(credit=900)], "after": next_round(1000)},
    "a banner that stays": {"after": next_round(1000, "win")},
}
ILLEGAL = {
    "a card changes": {"result": [result("9S 8C v AH 2S 6C")]},
    "a joker": {"result": [result("9S joker v AH 2D 6C")]},
    "the hole card is up": {"second": [screen("9S 8C v AH 2D 6C", 900, "hit stand")]},
    "the hole card is never turned": {"result": [result("9S back v AH 2D 6C")]},
    "the dealer stops on 16": {"result": [result("9S 7C v AH 2D 6C")]},
    "the dealer draws to 17": {"result": [result("9S 8C AC v AH 2D 6C")]},
    "a hard total at the end": {"result": [result("9S 8C v AH 2D 6C =9")]},
    "a false banner": {"result": [result(banner="dealer_bust")]},
    "no banner": {"result": [result(banner="")]},
    "double after a hit": {"second": [screen("9S back v AH 2D 6C", 900, "hit stand double")]},
    "stand is withheld": {"second": [screen("9S back v AH 2D 6C", 900, "hit")]},
    "surrender is withheld": {"first": [screen("9S back v AH 2D", 900, "hit stand double")]},
    "a false bet": {"second": [screen("9S back v AH 2D 6C", 900, "hit stand", bet=200)]},
    "too much won": {"result": [result(win=201)]},
    "a win meter that falls back": {"result": [result(win=120), result(win=50), result()]},
    "a cent too much": {"result": [result(credit=1101)]},
    "the bet is taken twice": {"first": [screen("9S back v AH 2D", 800, PLAY)]},
    "the next bet is not taken": {"after": next_round(1100)},
    "the finished table is not seen": {"result": [screen("", 1100, IDLE, "win", 200)]},
}
LEGAL_ONLY_IN_A_WATCH = {
    "it stands by itself": {"stand": []},
    "a double is played as a hit": {"hit": ["double"]},
    "the credits rise": {"after": [result(credit=1600)]},
    "the credits fall": {"after": [result(credit=0)]},
    "a count-up is not finished": {"result": [result(credit=950, win=50)], "after": next_round(1000)},
}


@pytest.mark.parametrize("played", [True, False])
@pytest.mark.parametrize("case", LEGAL)
def test_legal_rounds(case, played):
    assert is_legal(won(**LEGAL[case]), played)


@pytest.mark.parametrize("played", [True, False])
@pytest.mark.parametrize("case", ILLEGAL)
def test_illegal_rounds(case, played):
    assert not is_legal(won(**ILLEGAL[case]), played)


@pytest.mark.parametrize("case", LEGAL_ONLY_IN_A_WATCH)
def test_what_only_a_person_can_explain(case):
    steps = won(**LEGAL_ONLY_IN_A_WATCH[case])
    assert is_legal(steps, played=False)
    assert not is_legal(steps, played=True)


def test_the_rig_may_add_credit():
    assert is_legal(won(after=["add_credit", result(credit=1600)]))


def test_no_card_is_there_more_often_than_the_decks_allow():
    steps = [screen("9S back v TH TD", 900, f"{PLAY} split"), "stand", result("9S TH v TH TD")]
    assert is_legal(steps, decks=2)
    assert not is_legal(steps, decks=1)


def test_an_offer_of_insurance_must_be_seen_where_options_are_required():
    steps = [screen("AS KC v TH 8D", 900, IDLE, "lose")]
    assert is_legal([screen("AS back v TH 8D", 900, "insure decline"), *steps], played=False)
    steps = [screen("AS back v TH 8D", 900), *steps]
    assert not is_legal(steps, played=False)
    assert is_legal(steps, played=False, options_required=False)


def test_the_dealer_may_draw_against_a_natural_except_in_south_dakota():
    steps = [result("9S 2C 8D v AH KD", 1100, banner="natural")]
    assert is_legal(steps, natural_pays="1:1")
    assert not is_legal(steps, game=SD)


def test_a_dealers_natural_may_end_play_early_but_not_late():
    ended = screen("KS AC v TH 8D", 900, IDLE, "lose")
    assert is_legal([ended], hole_card="no-peek")
    assert not is_legal([screen("KS back v TH 8D", 900, PLAY), "stand", ended], hole_card="peek")


@pytest.mark.parametrize(("banner", "legal"), [("win", True), ("push", True), ("lose", False)])
def test_split_hands_that_cancel(banner, legal):
    steps = [
        screen("9S back v 8H 8D", 900, f"{PLAY} split"),
        "split",
        screen("9S back v 8H AC | 8D", 800, "hit stand double"),
        "stand",
        screen("9S back v 8H AC | 8D 7C", 800, "hit stand double"),
        "stand",
        result("9S 8C v 8H AC | 8D 7C", 1000, banner=banner),
    ]
    assert is_legal(steps) == legal


def test_an_objection_names_its_step():
    steps = [screen("", 1000, IDLE), Press("deal"), screen("9S back v AH 2D =14", 900, PLAY), Press("double"), result()]
    found = objection(Journal(classic_profile(DELUXE), True, steps[:1], [steps[1:]]))
    assert found == (2, "AH 2D is shown as 14")
