"""Compares readings of cards, of which some may lack a suit."""

from collections.abc import Sequence

FIRM = 0.99
"""Where one card alone makes an accusation, it must be read at least this surely."""


def same_card(a: str, b: str) -> bool:
    """Whether two readings can be of one card.

    >>> same_card("8S", "8?"), same_card("8S", "8H")
    (True, False)
    """
    return a == b or (a[0] == b[0] and "?" in (a[1], b[1]))


def missing(cards: Sequence[str], among: Sequence[str]) -> list[str]:
    """Those of `cards`, in order, that are not `among` the others. Each of the others answers for one card.

    >>> missing(["8?", "8S", "8H", "TD"], ["8S", "8C"])
    ['8H', 'TD']
    >>> missing(["8?", "8S"], ["8?", "8H"])
    []
    """
    others = list(among)
    inexact = []
    for card in cards:
        if card in others and "?" not in card:
            others.remove(card)
        else:
            inexact.append(card)
    if not inexact or not others:
        return inexact
    # A card with a suit has fewer matches than one without, so it chooses first.
    absent = list(inexact)
    for card in sorted(inexact, key=lambda card: "?" in card):
        match = next((other for other in others if same_card(card, other)), None)
        if match:
            others.remove(match)
            absent.remove(card)
    return absent


def listed(cards: Sequence[str]) -> str:
    return " ".join(cards) or "no cards"
