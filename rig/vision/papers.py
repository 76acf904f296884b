"""Tells by the paper that two indices are one card's, where neither says where on its card it lies."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from rig.pixels import Image
from rig.schema.cards import UNREAD
from rig.vision.outlines import centre_of_paper
from rig.vision.placing import Placed

_SAME_CENTRE = 0.1
"""In cards."""


def _share_a_paper(screen: Image, one: Placed, other: Placed) -> bool:
    if not (one.index and other.index and one.index.central and other.index.central):
        return False
    if (np.abs(one.index.at - other.index.at) > one.size).any():
        return False
    ours, theirs = (centre_of_paper(screen, index.at, one.size) for index in (one.index, other.index))
    return ours is not None and theirs is not None and bool((np.abs(ours - theirs) < _SAME_CENTRE * one.size).all())


def _merged(one: Placed, other: Placed) -> Placed:
    """The better named stands, unless the other is named as plainly, and differently."""
    worse, better = sorted((one, other), key=lambda card: (-card.card.count("?"), card.confidence))
    if "?" not in worse.card and worse.card != better.card:
        return replace(better, card=UNREAD, confidence=0.0)
    return better


def one_to_a_paper(screen: Image, cards: list[Placed]) -> list[Placed]:
    """A face with a rank in two corners and one suit in the middle has two indices, which share that suit."""
    for one, other in combinations(cards, 2):
        if _share_a_paper(screen, one, other):
            rest = [card for card in cards if card is not one and card is not other]
            return one_to_a_paper(screen, [*rest, _merged(one, other)])
    return cards
