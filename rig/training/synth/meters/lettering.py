"""One line of a display as masks, before it has any colour."""

from dataclasses import dataclass
from enum import Enum, auto

from rig.pixels import Image


class Technology(Enum):
    SCREEN = auto()
    LAMPS = auto()
    """Segments or dots that give light."""
    LCD = auto()
    """Segments or dots that darken a reflective panel."""


@dataclass(frozen=True)
class Lettering:
    """The masks are `fonts.LINE_HEIGHT` tall, with digits of `DIGIT_HEIGHT` that stand on `BASELINE`."""

    lit: Image
    spans: list[tuple[int, int]]
    """The columns that each character covers."""
    technology: Technology = Technology.SCREEN
    unlit: Image | None = None
    """Segments or dots that are off, and may show."""
