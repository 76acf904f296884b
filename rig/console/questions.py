"""What the set-up pages ask about each game. The rules that a game's text leaves open are asked first."""

from typing import Any, get_args

from rig.games.blackjack.profile import Claim, Option
from rig.games.blackjack.settings import BUILT_IN, IN_TEXT, Rules
from rig.games.draw_poker import profile as poker_profile
from rig.games.draw_poker.settings import SHIPPED
from rig.games.draw_poker.steps import ACTIONS

QUESTIONS = {
    "natural_pays": "What does a natural pay?",
    "win_pays": "What does any other win pay?",
    "dealer_hits_soft_17": "Does the dealer hit soft 17?",
    "dealer_always_draws": "Does the dealer draw when every hand is bust?",
    "stand_on_21": "Does a hand of 21 stand by itself?",
    "win_meter": "Does the win meter show all that is returned, or the net win?",
    "double": "Which first two cards may be doubled?",
    "double_soft": "May a soft hand be doubled?",
    "double_after_split": "May a hand be doubled after a split?",
    "double_after_hit": "May a hand be doubled after a hit?",
    "double_cap": "What is the most that a doubled stake may be?",
    "split": "May cards of the same rank be split, or of the same value?",
    "split_hands": "How many hands may splitting make?",
    "split_cap": "What is the most that a split hand may stake?",
    "split_deal": "Do split hands get their second cards in turn, or at once?",
    "split_aces": "Do split aces play on, or get one card?",
    "resplit_aces": "May aces be split again?",
    "split_21_is_natural": "Is an ace and a ten after a split a natural?",
    "surrender": "Is surrender offered?",
    "surrender_against_ace": "Is surrender offered against an ace?",
    "surrender_returns": "How much of the bet does a surrender return?",
    "insurance": "Is insurance offered?",
    "insurance_on_natural": "Is insurance offered to a player with a natural?",
    "insurance_pays": "What does insurance pay?",
    "even_money": "Is even money offered?",
    "options_required": "Must every legal option be offered?",
    "decks": "How many decks?",
    "shuffle": "Are the cards shuffled every round, or dealt from a shoe?",
    "deal_order": "In which order are the first cards dealt?",
    "hole_card": "When does the dealer look for a natural?",
    "natural_takes": "What does a dealer's natural take that was not looked for?",
    "max_bet": "What is the largest bet?",
    "rounding": "Which way are fractions rounded?",
    "rounding_unit": "To what amount are fractions rounded?",
}


def questionnaire() -> dict[str, list[dict[str, Any]]]:
    games = {}
    for game in BUILT_IN:
        rules = Rules.built_in(game)
        defaults = {"double_after_hit": rules.double_after_hit} | rules.model_dump(mode="json")
        games[game] = [
            {
                "key": key,
                "question": question,
                "default": "none" if defaults[key] is None else defaults[key],
                "choices": [c for c in get_args(Rules.model_fields[key].annotation) if isinstance(c, str)],
                "open": key not in IN_TEXT[game],
                "may_be_undeclared": key in rules.open,
            }
            for key, question in QUESTIONS.items()
        ]
    return games


def vocabulary() -> dict[str, Any]:
    """Returns blackjack's names, and under `poker` those that draw poker has instead."""
    options = get_args(Option)
    return {
        "claims": get_args(Claim),
        "options": options,
        "buttons": [option for option in options if option != "bet"],
        "poker": {"options": get_args(poker_profile.Option), "buttons": ["deal", *ACTIONS], "paytables": SHIPPED},
    }
