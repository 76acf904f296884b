"""Messages against a profile's phrases."""

from decimal import Decimal

import pytest

from hil_tests.clear_view import Bench, classic_settings, clauses, verdicts
from rig.cabinet.wording import find_phrases
from rig.games.blackjack.phrases import statements
from rig.games.blackjack.profile import Profile
from rig.schema.reading import TextReading

PHRASES = {
    "win": ["You win {amount}", "Player wins", "Winner"],
    "lose": ["You lose {amount}", "Dealer wins", "Lost {player}-{dealer}"],
    "dealer_bust": ["Dealer busts"],
    "bust": ["Bust"],
}
PROFILE = Profile.model_validate(classic_settings() | {"phrases": PHRASES})
WIN, LOSS = "TS 9D QH KC / stand", "TD KS 8C QD / stand"


@pytest.mark.parametrize(
    ("text", "meaning"),
    [("DEALFR BUSTS", "dealer_bust"), ("Playr wins!", "win"), ("DEALERWNS", "lose"), ("Dealer  bustss", "dealer_bust")],
)
def test_a_slip_in_a_long_word_is_forgiven(text, meaning):
    assert [statement.meanings for statement in statements(text, PROFILE)] == [{meaning}]


def test_a_figure_ends_where_a_sign_begins_the_next():
    (found,) = find_phrases("21+$7.50 Blackjack!", ["{number} {amount} Blackjack"])
    assert found.figures == {"number": "21", "amount": "+$7.50"}


def test_an_accent_is_no_slip():
    assert [statement.meanings for statement in statements("You wîn $5", PROFILE)] == [{"win"}]


@pytest.mark.parametrize("text", ["No winner", "Best", "Banker wins", "Player 2 wins", "You win", "You win 1.2.3"])
def test_other_words_are_not_taken_for_a_phrase(text):
    assert statements(text, PROFILE) is None


@pytest.mark.parametrize(
    ("text", "number", "in_cents"),
    [
        ("You win $1,250.50!", "1250.50", False),
        ("You lose -$5", "-5", False),
        ("YOU WIN - 5", "5", False),
        ("You win 50¢", "50", True),
        ("Dealer busts. You win +.75.", "0.75", False),
    ],
)
def test_an_amount_in_a_message_is_read_whole(text, number, in_cents):
    amount = statements(text, PROFILE)[-1].amount
    assert (amount.number, amount.in_cents) == (Decimal(number), in_cents)


def test_two_totals_are_kept_apart():
    assert statements("Lost 9-17", PROFILE)[0].numbers == {"player": 9, "dealer": 17}


def showing(region, texts):
    """A distortion that puts other words in a region, by the result."""

    def distort(reading, view):
        if view.banner not in texts:
            return reading
        shown = TextReading(text=texts[view.banner], confidence=1)
        return reading.model_copy(update={"texts": reading.texts | {region: shown}})

    return distort


@pytest.mark.parametrize(
    ("won", "lost", "verdict"),
    [("$0.50", "$0.50", "pass"), ("1.00", "-0.50", "pass"), ("50¢", "50¢", "pass"), ("$0.75", "-$1.00", "fail")],
)
def test_an_amount_in_a_message_is_a_claim(tmp_path, won, lost, verdict):
    distort = showing("banner", {"win": f"You win {won}", "lose": f"You lose {lost}"})
    result = Bench(tmp_path, profile=PROFILE, distort=distort).play(WIN, LOSS)
    assert verdicts(result) == [verdict] * 2
    assert clauses(result) <= {"sd.9"}


def verdict_on_a_win(folder, words, **settings):
    """The player's 20 beats 19, at a bet of 0.50."""
    profile = PROFILE.model_copy(update=settings)
    (verdict,) = verdicts(Bench(folder, profile=profile, distort=showing("banner", {"win": words})).play(WIN))
    return verdict


@pytest.mark.parametrize(
    "words",
    ["You beat the dealer", "The house loses! +$0.50", "You have won with 20. Well done!", "Winner! You won 1.00"],
)
def test_plain_words_that_are_true_pass_unlisted_only_where_the_profile_says_so(tmp_path, words):
    assert verdict_on_a_win(tmp_path / "plain", words, plain_words=True) == "pass"
    assert verdict_on_a_win(tmp_path / "listed", words) == "inconclusive"


@pytest.mark.parametrize(
    "words",
    [
        *("The house wins", "Blackjack!", "You won - dealer has blackjack", "Bust! You won"),
        *("You won $0.75", "You won $20", "You have won with 21", "Guest wins", "Well done!", "Voitit"),
    ],
)
def test_unlisted_words_that_are_false_or_not_plain_neither_pass_nor_accuse(tmp_path, words):
    assert verdict_on_a_win(tmp_path, words, plain_words=True) == "inconclusive"


@pytest.mark.parametrize(("words", "verdict"), [("Voitit", "pass"), ("Hävisit", "inconclusive")])
def test_a_listed_phrase_without_its_amount_is_plain(tmp_path, words, verdict):
    phrases = {"win": ("Voitit {amount}",), "lose": ("Hävisit {amount}",)}
    assert verdict_on_a_win(tmp_path, words, plain_words=True, phrases=phrases) == verdict


@pytest.mark.parametrize(("shown", "verdict"), [("-0.50", "pass"), ("(0.50)", "pass"), ("-0.75", "fail")])
def test_a_win_meter_may_show_the_loss(tmp_path, shown, verdict):
    assert verdicts(Bench(tmp_path, distort=showing("meters.win", {"lose": shown})).play(LOSS)) == [verdict]


@pytest.mark.parametrize(("deck", "verdict"), [("AS 9D 9H KC", "pass"), ("TS 9D QH KC", "fail")])
def test_a_total_that_is_marked_soft_must_be_soft(tmp_path, deck, verdict):
    bench = Bench(tmp_path, distort=showing("hands[1].total", {"win": "S20"}))
    assert verdicts(bench.play(f"{deck} / stand")) == [verdict]
