"""The house edge, and how often a round is won, pushed and lost, under best play."""

from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from itertools import combinations_with_replacement

import numpy as np

from rig.games.blackjack import hands, strategy
from rig.games.blackjack.expectation import Floats, Table, all_hands, counts, shoe, signs
from rig.games.blackjack.hands import Spot
from rig.games.blackjack.settings import Action, Rules
from rig.games.blackjack.strategy import card_of
from rig.schema.money import CENT, ratio


@dataclass(frozen=True)
class Edge:
    house_edge: float
    win: float
    push: float
    loss: float
    left_out: tuple[str, ...]
    """Settings that the figures do not allow for."""


def _endings(figures: Table, start: int, action: Action) -> Floats:
    """The joint chance of each net result, -2 to 2 bets, and each of the dealer's results."""
    every = all_hands()
    stakes = 1
    if action == "double":
        stakes = 2
    stood: dict[int, float] = defaultdict(float)
    drawing: dict[int, float] = {}
    if action == "stand":
        stood[start] = 1.0
    else:
        drawing[start] = 1.0
    joint = np.zeros((5, 7))
    while drawing:
        place = min(drawing)
        chance = drawing.pop(place)
        joint[2 - stakes] += chance * figures.bust[place] * figures.dealer[place] / figures.reach[place]
        for after, drawn in zip(every.after[place], figures.draw[place], strict=True):
            if after >= 0 and drawn > 0:
                goes_on = action == "hit" and figures.hit[after] > figures.stand[after]
                if goes_on:
                    drawing[after] = drawing.get(after, 0.0) + chance * drawn
                else:
                    stood[after] += chance * drawn
    places = list(stood)
    chances = np.array(list(stood.values()))[:, None] * figures.dealer[places]
    for sign in (-1, 0, 1):
        joint[2 + sign * stakes] += (chances * (signs(every.best[places]) == sign)).sum(axis=0)
    return joint


def _win_and_push(rules: Rules, spot: Spot, action: Action) -> tuple[float, float]:
    up = hands.value(spot.up)
    held = [hands.value(card) for card in spot.hand]
    place = all_hands().place
    if action == "surrender":
        return 0.0, 0.0
    if action != "split":
        net = _endings(strategy.table(rules, up), place[counts(*held)], action).sum(axis=1)
        return net[3:].sum(), net[2]
    one = np.zeros((5, 7))
    for chance, grown in strategy.second_cards(rules, up, held[0], spot.bet):
        play = strategy.best(rules, grown, hands.plays(rules, grown))
        one += chance * _endings(strategy.table(rules, up, held[0]), place[counts(*map(hands.value, grown.hand))], play)
    # The two hands are taken as independent once the dealer's result is given.
    net = np.sum([np.convolve(column, column) / column.sum() for column in one.T if column.sum() > 0], axis=0)
    return net[5:].sum(), net[4]


def edge(rules: Rules, bet: Decimal = CENT) -> Edge:
    """`bet` matters only for the caps on doubling and splitting; rounding is left out."""
    gain = win = push = 0.0
    for up in range(1, 11):
        figures = strategy.table(rules, up)
        for a, b in combinations_with_replacement(range(1, 11), 2):
            chance = 1.0
            if a != b:
                # Two different cards can come in either order.
                chance = 2.0
            for value, gone in ((up, ()), (a, (up,)), (b, (up, a))):
                chance *= shoe(rules, *gone)[value - 1] / shoe(rules, *gone).sum()
            natural = figures.natural[all_hands().place[counts(a, b)]]
            if (a, b) == (1, 10):
                gain += chance * (1 - natural) * float(ratio(rules.natural_pays))
                win += chance * (1 - natural)
                push += chance * natural
                continue
            spot = Spot((card_of(a), card_of(b)), card_of(up), bet)
            worth = strategy.values(rules, spot, hands.plays(rules, spot))
            action = max(worth, key=worth.__getitem__)
            if figures.plays_into_natural:
                gain += chance * worth[action]
            else:
                gain += chance * (worth[action] - natural)
            won, pushed = _win_and_push(rules, spot, action)
            win += chance * won
            push += chance * pushed
    limits = {
        "resplits": rules.split_hands > 2,
        "bonus hands": rules.bonus,
        "shoe depletion": rules.shuffle == "shoe",
        "doubling after a hit": rules.double_after_hit,
        "the procedure that is open, for which the usual one is assumed": rules.open,
    }
    left_out = tuple(name for name, applies in limits.items() if applies)
    return Edge(float(-gain), float(win), float(push), float(1 - win - push), left_out)
