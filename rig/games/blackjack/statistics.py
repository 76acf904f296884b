"""The first cards of many rounds, as a sample of the shuffle."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rig.games.blackjack.clauses import INTERFERENCE, SHUFFLE
from rig.judging import randomness
from rig.judging.randomness import Games
from rig.judging.trials import Trial
from rig.schema.cards import DECK
from rig.schema.result import RoundResult

MOST_UNREAD = 0.01
FEWEST_DEALS = 30
SEVERAL_DECKS = 4


def sample(rounds: Sequence[RoundResult]) -> tuple[Games, list[RoundResult], bool]:
    """The first three cards of each unstacked round, those rounds, and whether so few are missing that it is unbiased."""
    free = [round for round in rounds if not round.stacked]
    read = [round for round in free if len(round.dealt) == 3 and all(card in DECK for card in round.dealt)]
    games = np.array([[DECK.index(card) for card in round.dealt] for round in read], np.int64).reshape(-1, 3)
    return games, read, len(read) >= len(free) * (1 - MOST_UNREAD)


def trials(rounds: Sequence[RoundResult], decks: int) -> list[Trial]:
    games, read, fair = sample(rounds)
    if len(games) < 2:
        return []
    if fair:
        shuffle = randomness.shuffle_tests(games, decks)
    else:
        # A card that is often unreadable would look rare, but it cannot make deals repeat.
        shuffle = [randomness.repeats(games, decks)]
    by_bet = list(randomness.dependence(games, "bet", [float(round.bet or 0) for round in read]))
    known = [n for n, round in enumerate(read) if round.opening is not None]
    by_credits = randomness.dependence(games[known], "credits", [float(read[n].opening or 0) for n in known])
    return [
        Trial(SHUFFLE, games, shuffle, enough=fair and len(games) >= randomness.FEWEST_GAMES, begun=True),
        Trial(INTERFERENCE, games, [*by_bet, *by_credits], enough=bool(by_bet)),
    ]


def repeated_deals(rounds: Sequence[RoundResult]) -> list[Trial]:
    """The one test that holds for any shoe. It assumes one deck, with which deals repeat most often."""
    games = sample(rounds)[0]
    if len(games) < 2:
        return []
    return [Trial(SHUFFLE, games, [randomness.repeats(games, 1)], enough=len(games) >= FEWEST_DEALS, begun=True)]


def likely_decks(rounds: Sequence[RoundResult]) -> int:
    """The tests can hardly tell two decks from eight, but they can tell one from several."""
    for round in rounds:
        cards = [card for hand in (round.dealer, *round.hands) for card in hand if card in DECK]
        if len(set(cards)) < len(cards):
            return SEVERAL_DECKS
    return 1


def joined(trials: Sequence[Trial]) -> list[Trial]:
    """Returns the first trial, if there is one, with the tests of them all."""
    return [replace(first, tests=[test for trial in trials for test in trial.tests]) for first in trials[:1]]
