"""A random machine's colours, typefaces and cards."""

import colorsys
from dataclasses import dataclass
from random import Random

from rig.emulator.deck import CENTRAL_DESIGNS, CORNER_DESIGNS
from rig.emulator.lettering import Colour
from rig.emulator.random_machine.habits import Habits, Messages, chance

_TEXT_FACES = ("grotesque", "rounded", "light", "heavy", "italic")
_BLACK, _RED, _GREEN, _BLUE = (25, 25, 25), (35, 30, 205), (40, 125, 10), (205, 90, 15)
_INKS = (
    {"C": _BLACK, "D": _RED, "H": _RED, "S": _BLACK},
    {"C": _GREEN, "D": _BLUE, "H": _RED, "S": _BLACK},
    dict.fromkeys("CDHS", _BLACK),
)


def _colour(hue: float, saturation: float, value: float) -> Colour:
    red, green, blue = (round(255 * part) for part in colorsys.hsv_to_rgb(hue % 1, saturation, value))
    return blue, green, red


@dataclass(frozen=True)
class Art:
    felt: tuple[Colour, Colour]
    """At the top, and at the foot."""
    panel: Colour
    accent: Colour
    unlit: Colour
    typeface: str
    digits: str
    digit_height: int
    card: tuple[int, int]
    card_design: str
    index_typeface: str
    inks: dict[str, Colour]
    back: Colour
    tilt: float
    """The most that a card lies askew, in degrees."""
    betting_circle: bool
    particles: int
    marquee: bool
    """A row of lights that flashes for ever."""

    @classmethod
    def drawn(cls, rng: Random, habits: Habits) -> "Art":
        hue, saturation = rng.random(), rng.uniform(0.45, 0.9)
        designs = list(CORNER_DESIGNS) * 2
        if habits.messages is not Messages.RIBBON:
            designs += CENTRAL_DESIGNS
        height = rng.randint(104, 132)
        return cls(
            felt=(_colour(hue, saturation, rng.uniform(0.4, 0.55)), _colour(hue + 0.05, saturation, 0.36)),
            panel=_colour(hue, 0.4, rng.uniform(0.06, 0.16)),
            accent=_colour(rng.choice([0.12, 0.16, 0.3, 0.5]), rng.uniform(0.3, 0.9), 0.98),
            unlit=_colour(hue, 0.25, 0.27),
            typeface=rng.choice(_TEXT_FACES),
            digits=rng.choice([*_TEXT_FACES, "pixels"]),
            digit_height=rng.randint(15, 26),
            card=(round(height * rng.uniform(0.68, 0.74)), height),
            card_design=rng.choice(designs),
            index_typeface=rng.choice(_TEXT_FACES[:4]),
            inks=rng.choices(_INKS, weights=(6, 2, 1))[0],
            back=_colour(rng.choice([0.0, 0.6, 0.8]), 0.8, 0.6),
            tilt=rng.choice([0, 0, 5]),
            betting_circle=chance(rng, 0.4),
            particles=rng.choice([0, 0, 10]),
            marquee=chance(rng, 0.3),
        )
