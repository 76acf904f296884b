"""Decodes a line reader's columns. Each holds the probability of every symbol, and symbol 0 is the blank."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from rig.pixels import Array

_CERTAIN_BLANK = 1 - 1e-5


def best_text(columns: Array, alphabet: Sequence[str]) -> str:
    """Returns the text of the likeliest symbol in each column."""
    return "".join(alphabet[symbol] for symbol, _ in groupby(columns.argmax(axis=1).tolist()) if symbol)


def probability(columns: Array, alphabet: Sequence[str], text: str) -> float:
    """Returns the chance of this text over every way of aligning it: the CTC forward sum."""
    path = np.zeros(2 * len(text) + 1, int)
    path[1::2] = [alphabet.index(symbol) for symbol in text]
    may_skip = (path[2:] != 0) & (path[2:] != path[:-2])
    chances = np.zeros(len(path))
    chances[0] = 1
    # A run of columns that are blank beyond doubt does no more than one of them.
    blank = columns[:, 0] > _CERTAIN_BLANK
    for column in columns[np.append(True, ~(blank[1:] & blank[:-1]))][:, path]:
        before = chances.copy()
        chances[1:] += before[:-1]
        chances[2:] += before[:-2] * may_skip
        chances *= column
    return float(chances[-2:].sum())


def merged(columns: Array, alphabet: Sequence[str], kept: str, aliases: dict[str, str]) -> Array:
    """Returns the columns over a smaller alphabet, `kept`. A symbol that is not in it, and has no alias, is a blank."""
    smaller = np.zeros((len(columns), len(kept)))
    for place, symbol in enumerate(alphabet):
        symbol = aliases.get(symbol, symbol)
        if place and symbol in kept:
            smaller[:, kept.index(symbol)] += columns[:, place]
    smaller[:, 0] = np.maximum(1 - smaller.sum(axis=1), 0)
    return smaller
