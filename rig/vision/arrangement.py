"""Tells which rows are in use, on a screen whose rows can be arranged in more than one way."""

from collections.abc import Mapping, Sequence

from rig.schema.regions import Arrangement
from rig.vision.placing import Placed

Rows = Mapping[str, Sequence[Placed]]


def _whole_cards(rows: Rows) -> int:
    return sum(card.whole for cards in rows.values() for card in cards)


def _fits_better(other: Rows, usual: Rows) -> bool:
    """Rows of different arrangements overlap, so both may hold cards. The usual one stands unless it fits badly."""
    if not usual:
        return True
    if len(other) < 2 or not all(any(card.whole for card in cards) for cards in other.values()):
        return False
    has_gaps = not all(card.whole for cards in usual.values() for card in cards)
    return has_gaps or _whole_cards(other) > _whole_cards(usual)


def rows_in_use(cards: Rows, arrangements: Sequence[Arrangement]) -> list[str]:
    """Takes the cards within each row's box, and returns the names of the rows in use, in the same order."""
    best: Rows = {}
    for arrangement in arrangements:
        held = {name: cards[name] for name in arrangement if cards[name]}
        if _fits_better(held, best):
            best = held
    movable = {name for arrangement in arrangements for name in arrangement}
    return [name for name in cards if name in best or name not in movable]
