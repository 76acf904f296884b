"""The colours of a made-up deck."""

from dataclasses import dataclass

import numpy as np

from rig.pixels import Array
from rig.training.synth.decks import SUITS
from rig.training.synth.paint import Rng, chance, colour, pick, weighted

_ON_PAPER = {"white": 0.97, "coloured": 0.015, "dark": 0.015}
_ON_SCREEN = {"white": 0.62, "coloured": 0.16, "dark": 0.09, "tinted": 0.03, "line art": 0.1}


@dataclass(frozen=True)
class Palette:
    """Blue, green and red for each suit."""

    papers: dict[str, Array]
    pips: dict[str, Array]
    ranks: dict[str, Array]
    line_art: bool = False
    """The cards are only outlined on the page, as the playing cards of a font are."""


def _two_colours(rng: Rng) -> dict[str, Array]:
    black = colour(rng, 0, 20) + rng.uniform(0, 40)
    red = np.array([rng.uniform(0, 70), rng.uniform(0, 60), rng.uniform(150, 255)])
    return {"C": black, "D": red, "H": red, "S": black}


def _four_colours(rng: Rng) -> dict[str, Array]:
    inks = _two_colours(rng)
    blue = np.array([200, 70, 10]) + colour(rng, 0, 45)
    amber = np.array([0, 130, 205]) + colour(rng, 0, 45)
    green = np.array([10, 110, 0]) + colour(rng, 0, 50)
    if chance(rng, 0.8):
        return inks | {"C": green, "D": blue}
    return inks | {"C": pick(rng, [green, blue]), "D": amber, "S": pick(rng, [inks["S"], blue])}


def _white(rng: Rng) -> Array:
    yellowing = rng.uniform(0, 1) ** 3 * np.array([50, 14, 4])
    return np.asarray(np.clip(rng.uniform(222, 262) - yellowing, 0, 255))


def _all_suits(ink: Array) -> dict[str, Array]:
    return dict.fromkeys(SUITS, ink)


def _coloured(rng: Rng, inks: dict[str, Array]) -> Palette:
    """Poker clients give the card the suit's colour, deep or pastel, and print on it in white."""
    wash = rng.uniform(0, 0.5)
    papers = {suit: ink * 0.85 * (1 - wash) + 15 + wash * rng.uniform(150, 210) for suit, ink in inks.items()}
    white = _all_suits(_white(rng))
    return Palette(papers, white, white)


def _dark(rng: Rng, inks: dict[str, Array]) -> Palette:
    gold = np.array([70, 185, 225]) + colour(rng, -20, 20)
    light = pick(rng, [_white(rng), _white(rng), gold, colour(rng, 150, 255)])
    glowing = {}
    for suit, ink in inks.items():
        if ink.max() < 70:
            glowing[suit] = light
        else:
            glowing[suit] = ink * 190 / ink.max() + 55
    ranks = pick(rng, [glowing, glowing, _all_suits(light)])
    return Palette(_all_suits(colour(rng, 0, 25) + rng.uniform(5, 45)), glowing, ranks)


def any_palette(rng: Rng, on_screen: bool) -> Palette:
    styles, four_colour_share = _ON_PAPER, 0.03
    if on_screen:
        styles, four_colour_share = _ON_SCREEN, 0.2
    style = weighted(rng, styles)
    inks = _two_colours(rng)
    if chance(rng, four_colour_share) or (style == "coloured" and chance(rng, 0.7)):
        inks = _four_colours(rng)
    if style == "coloured":
        return _coloured(rng, inks)
    if style == "dark":
        return _dark(rng, inks)
    if style == "tinted":
        return Palette({suit: ink * 0.25 + 185 for suit, ink in inks.items()}, inks, inks)
    if style == "line art":
        page = np.clip(rng.uniform(165, 265) + colour(rng, -20, 20) * pick(rng, [0, 1]), 0, 255)
        return Palette(_all_suits(page), inks, inks, line_art=True)
    if on_screen and chance(rng, 0.07):
        inks = _all_suits(inks["S"])
    ranks = inks
    if chance(rng, 0.03):
        ranks = _all_suits(inks["S"])
    return Palette(_all_suits(_white(rng)), inks, ranks)
