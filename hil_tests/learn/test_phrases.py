"""What a machine's messages are taken to mean."""

from decimal import Decimal
from itertools import pairwise

import pytest

from rig.cabinet.wording import find_phrases
from rig.games.blackjack.primer import BlackjackPrimer
from rig.games.blackjack.settings import Rules
from rig.learn.messages import score_of
from rig.learn.phrases import Told, learn_phrases

PRIMER = BlackjackPrimer(Rules.built_in("blackjack"))


def told(text, truths, before=(), **figures):
    return Told([text], before, frozenset(truths.split()), figures)


def meanings(*rounds, known=None):
    """Returns the claims of each phrase."""
    learnt = learn_phrases(rounds, PRIMER, known or {}, Decimal(20))
    phrases = {phrase for some in learnt.values() for phrase in some}
    return {phrase: " ".join(sorted(claim for claim in learnt if phrase in learnt[claim])) for phrase in phrases}


def test_words_in_any_language_mean_what_their_rounds_have_in_common():
    rounds = [told("Voitit", "win"), told("Voitit", "win dealer_bust"), told("Hävisit", "lose"), told("Tasan", "push")]
    assert meanings(*rounds) == {"Voitit": "win", "Hävisit": "lose", "Tasan": "push"}


def test_an_outcome_that_was_never_seen_stays_possible_for_unknown_words():
    assert meanings(told("Voitit", "win"), told("Yritä uudelleen", "lose"))["Yritä uudelleen"] == "lose push"


def test_a_name_is_known_for_the_players_or_the_dealers_by_who_won():
    rounds = [told("Robo wins", "lose"), told("Guest wins", "win"), told("Robo wins", "lose")]
    assert meanings(*rounds) == {"Robo wins": "lose", "Guest wins": "win"}


@pytest.mark.parametrize("wrong", [1, 6])
def test_plain_words_are_held_to_their_meaning_however_often_they_are_false(wrong):
    rounds = [*[told("PUSH", "win")] * wrong, told("PUSH", "push"), told("Dealer wins", "lose")]
    assert meanings(*rounds)["PUSH"] == "push"


def test_unknown_words_that_are_false_now_and_then_keep_one_meaning():
    rounds = [
        *[told("Voitit", "win")] * 5,
        *[told("Hävisit", "lose")] * 5,
        told("Hävisit", "win"),
        told("Tasan", "push"),
    ]
    assert meanings(*rounds)["Hävisit"] == "lose"


def test_blackjack_may_be_said_of_either_hand_until_the_other_has_words_of_its_own():
    assert meanings(told("Blackjack!", "win natural"))["Blackjack!"] == "dealer_natural natural"
    both = meanings(told("Blackjack!", "win natural"), told("Dealer has blackjack", "lose dealer_natural"))
    assert both == {"Blackjack!": "natural", "Dealer has blackjack": "dealer_natural"}


def test_each_sentence_is_a_phrase_and_prompts_and_flourishes_claim_nothing():
    rounds = [told("Nice! You win $20.", "win", ["Hit or stand?"]), told("Dealer wins. Play again?", "lose")]
    assert meanings(*rounds) == {
        "You win {amount}.": "win",
        "Dealer wins.": "lose",
        "Nice!": "neutral",
        "Hit or stand?": "neutral",
        "Play again?": "neutral",
    }


def test_a_figure_is_a_total_only_once_it_has_followed_the_hand():
    rounds = [told(f"You win with {total}", "win", player=total, dealer=17) for total in (18, 19, 20)]
    assert meanings(*rounds) == {"You win with {player}": "win"}
    assert meanings(rounds[0]) == {"You win with {number}": "win"}


def test_a_balance_in_a_message_is_no_pay():
    assert meanings(told("You lose - balance $90", "lose")) == {"You lose - balance {number}": "lose"}


def test_an_amount_far_above_any_pay_is_not_checked():
    assert meanings(told("You win $1,020", "win")) == {"You win {number}": "win"}


def test_a_count_of_split_hands_claims_nothing():
    assert meanings(told("1 wins 0 pushes", "")) == {"{number} wins {number} pushes": "neutral"}


def test_phrases_that_a_profile_has_stay_as_they_are():
    rounds = [told("Fine", "lose"), told("Push", "push")]
    assert meanings(*rounds, known={"win": ["Fine"]}) == {"Fine": "win", "Push": "push"}


@pytest.mark.parametrize(
    ("text", "truths", "claim"),
    [("No winner", "push", "push"), ("Nobody wins", "push", "push"), ("Dealer beats you with 21", "lose", "lose")],
)
def test_plain_words_are_read_as_a_whole(text, truths, claim):
    assert list(meanings(told(text, truths)).values()) == [claim]


def test_plain_words_that_came_once_too_early_keep_their_meaning():
    assert meanings(told("Dealer wins", "lose", ["PUSH"]))["PUSH"] == "push"


def test_a_plain_figure_after_a_win_is_its_pay_once_it_is_no_total():
    rounds = [told("You win 40", "win", player=total, dealer=17) for total in (18, 19, 20)]
    assert meanings(*rounds) == {"You win {amount}": "win"}


def test_an_exclamation_mark_that_was_read_as_a_letter_takes_no_digit_from_the_amount():
    (phrase,) = meanings(told("BLACKJACKI $2.50", "win natural"))
    for text in ("BLACKJACK! $1.00", "BLACKJACKI $1.00"):
        assert find_phrases(text, [phrase])[0].figures == {"amount": "$1.00"}
    assert find_phrases("BUSTI", ["Bust!"])
    assert find_phrases("BLACKJACK! $i.60", [phrase]) is None


def test_an_amount_alone_is_checked_and_says_nothing_of_who_won():
    assert meanings(told("$40.00", "win"), told("Dealer wins", "lose"))["{amount}"] == "lose push win"


def test_an_older_line_of_a_log_is_not_where_results_are_told():
    results = ["lose", "lose", "win", "win", "lose", "lose", "lose", "win", "win", "push", "lose"]
    newest = [told(f"You {result}", result) for result in results]
    older = [told(f"You {before}", result) for before, result in pairwise(results)]
    assert score_of(newest, PRIMER) > 0
    assert score_of(older, PRIMER) is None


def test_words_that_are_false_more_often_than_true_are_not_where_results_are_told():
    results = ["win", "lose", "push", "lose", "win", "lose", "win", "lose", "win"]
    assert score_of([told("Win streak", result) for result in results], PRIMER) is None
