"""Builds readings by hand, for tests that have no pixels."""

import random
from functools import cache

from rig.schema.cards import BACK, UNREAD
from rig.schema.fingerprint import LENGTH
from rig.schema.reading import CardReading, LampReading, Reading, RowReading, TextReading

CORNERS = ((0, 0), (64, 0), (64, 40), (0, 40))


@cache
def picture_of(card):
    """A made-up fingerprint. Those of any two cards differ; a back or an unread card has none."""
    if card in (BACK, UNREAD):
        return ""
    return "".join(random.Random(card).choices("0f", k=LENGTH))


@cache
def card_reading(card):
    return CardReading(card=card, confidence=1, box=(0, 0, 1, 1), picture=picture_of(card))


def text(words):
    return TextReading(text=words, confidence=1.0)


def reading_of(rows=None, texts=None, lamps=None, obscured=False):
    """Takes plain values by region name: `reading_of({"dealer": ["TS", "back"]}, {"banner": ""}, {"options.hit": True})`."""
    return Reading(
        corners=CORNERS,
        obscured=obscured,
        rows={name: RowReading(cards=tuple(map(card_reading, cards))) for name, cards in (rows or {}).items()},
        texts={name: text(words) for name, words in (texts or {}).items()},
        lamps={name: LampReading(lit=lit, confidence=1) for name, lit in (lamps or {}).items()},
    )
