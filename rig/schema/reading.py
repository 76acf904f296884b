"""What one frame of a machine's screen shows, by the names of its regions. Every part may abstain."""

import re

from pydantic import Field, model_validator

from rig.schema.base import Model
from rig.schema.bench import Quad
from rig.schema.cards import UNREAD
from rig.schema.format1_readings import migrate_reading
from rig.schema.regions import ATTRACT, Place

FRAMES_NEEDED = 2
"""How many frames must agree before a value counts."""


class CardReading(Model):
    card: str = UNREAD
    """`TD`, `T?` with the suit unread, `??`, `joker` or `back`."""
    confidence: float = 0.0
    box: tuple[int, int, int, int]
    nearest: dict[str, float] = {}
    """The best candidates and their scores, where the card was not named."""
    picture: str = Field(default="", pattern=r"^[0-9a-f]*$")
    """The text of a `Fingerprint` of the card's index. Empty where no index was plainly seen."""


class RowReading(Model):
    cards: tuple[CardReading, ...] = ()
    clear: bool = True
    """Whether bare table was seen where one more card would lie."""


class TextReading(Model):
    text: str | None
    """Empty for a blank field, and None where the reader abstained."""
    confidence: float
    nearest: str | None = None


class LampReading(Model):
    lit: bool | None
    confidence: float


class Reading(Model):
    """A row that is not in use is left out, and so are the texts and lamps that belong to it."""

    corners: Quad
    """Where the screen was in the frame."""
    obscured: bool = False
    """Parts of the screen that never change had changed: something is in the way."""
    rows: dict[str, RowReading]
    texts: dict[str, TextReading]
    lamps: dict[str, LampReading]
    controls: dict[str, Place] = {}
    """The middle of each button that was looked for and found."""

    _from_format_1 = model_validator(mode="before")(migrate_reading)

    @property
    def attract(self) -> bool:
        """Whether the sign of an attract screen was on, so that any play shown is make-believe."""
        return ATTRACT in self.lamps and bool(self.lamps[ATTRACT].lit)


def has_word(text: str | None) -> bool:
    """Three letters in a row. Pips, indices and specks pass for no more than two."""
    return bool(re.search(r"[^\W\d_]{3}", text or ""))
