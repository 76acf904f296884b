"""Best play for any rules, by the hand's composition, off the top of a fresh shoe."""

from collections.abc import Collection
from decimal import Decimal
from functools import lru_cache

from rig.games.blackjack import hands
from rig.games.blackjack.expectation import Table, all_hands, counts, shoe
from rig.games.blackjack.hands import Spot
from rig.games.blackjack.settings import Action, Rules
from rig.schema.money import CENT, ratio

UP_CARDS = (2, 3, 4, 5, 6, 7, 8, 9, 10, 1)


def card_of(value: int) -> str:
    return "A23456789T"[value - 1] + "?"


@lru_cache(maxsize=32)
def table(rules: Rules, up: int, pair: int | None = None) -> Table:
    return Table(rules, up, pair)


def second_cards(rules: Rules, up: int, pair: int, bet: Decimal) -> list[tuple[float, Spot]]:
    """The chance of each hand that one split card grows into. Resplits are left out."""
    chances = table(rules, up, pair).draw[all_hands().place[counts(pair)]]
    return [
        (float(chance), Spot((card_of(pair), card_of(value)), card_of(up), bet, hands=rules.split_hands))
        for value, chance in enumerate(chances, 1)
        if chance > 0
    ]


def values(rules: Rules, spot: Spot, options: Collection[Action]) -> dict[Action, float]:
    """What each option is worth, in bets; comparable with each other."""
    up = hands.value(spot.up)
    held = [hands.value(card) for card in spot.hand]
    pair = None
    if spot.hands > 1:
        pair = held[0]
    figures = table(rules, up, pair)
    place = all_hands().place[counts(*held)]
    worth: dict[Action, float] = {
        "stand": figures.stand[place],
        "hit": figures.hit[place],
        "double": figures.double[place],
        "surrender": (float(ratio(rules.surrender_returns)) - 1) * figures.reach[place],
    }
    if figures.unpeeked and not figures.plays_into_natural:
        worth["surrender"] += float(ratio(rules.surrender_returns)) * figures.natural[place]
    if "split" in options and len(held) == 2 and held[0] == held[1]:
        worth["split"] = 2 * sum(
            chance * max(values(rules, grown, hands.plays(rules, grown)).values())
            for chance, grown in second_cards(rules, up, held[0], spot.bet)
        )
    return {action: float(value) for action, value in worth.items() if action in options}


def best(rules: Rules, spot: Spot, options: Collection[Action]) -> Action:
    """Insurance and even money are declined: off the top of a shoe they lose at the usual odds."""
    if "decline" in options:
        return "decline"
    if hands.total(spot.hand) > 21:
        return "stand"
    worth = values(rules, spot, options)
    return max(worth, key=lambda action: worth[action], default="stand")


def chart(rules: Rules, bet: Decimal = CENT) -> dict[str, dict[int, Action]]:
    """The usual chart. Each total takes the play that is best over its two-card hands, by weight."""
    rows = {f"hard {total}": [(a, total - a) for a in range(2, 11) if a < total - a <= 10] for total in range(5, 20)}
    rows |= {f"soft {11 + other}": [(1, other)] for other in range(2, 10)}
    rows |= {f"pair {card_of(value)[0]}": [(value, value)] for value in UP_CARDS}
    plays: dict[str, dict[int, Action]] = {name: {} for name in rows}
    for name, pairs in rows.items():
        for up in UP_CARDS:
            sums: dict[Action, float] = {}
            for a, b in pairs:
                spot = Spot((card_of(a), card_of(b)), card_of(up), bet)
                weight = float(shoe(rules, up)[a - 1] * shoe(rules, up, a)[b - 1])
                for action, value in values(rules, spot, hands.plays(rules, spot)).items():
                    sums[action] = sums.get(action, 0) + weight * value
            plays[name][up] = max(sums, key=sums.__getitem__)
    return plays
