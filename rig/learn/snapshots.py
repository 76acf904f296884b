"""Pictures of a screen at rest, and what is found on them without a profile. Each is looked at only when that is needed."""

import tempfile
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import numpy as np

from rig.cabinet.primer import Hand, Primer
from rig.learn import boxes
from rig.learn.captions import Caption, CaptionFinder, Figure, joined
from rig.learn.cards import card_size, find_hands
from rig.pixels import Image
from rig.schema.reading import TextReading
from rig.schema.regions import Box, Line
from rig.vision.cut_off import is_cut_off
from rig.vision.grids import read_grid
from rig.vision.indices import Recognizer
from rig.vision.lamps import crop
from rig.vision.meters import MeterReader
from rig.vision.reuse import Reuse
from rig.vision.text import read_message

MOST_SNAPSHOTS = 500
_MEASUREMENTS = 5
"""A card's size is the median of so many screens'."""
_SAME_SIZE = 0.05


class Readers:
    """The networks, and the size of a card as far as it has been measured."""

    def __init__(
        self, primer: Primer, size: tuple[int, int], models: Path | None, card: tuple[int, int] | None = None
    ) -> None:
        self.has_jokers = bool(primer.slots and primer.slots.has_jokers)
        self.size = size
        self.models = models
        self.card = card
        self.recognizer = Recognizer(models)
        self.meters = MeterReader(models)
        self.captions = CaptionFinder()
        self._measured: list[tuple[int, int]] = []
        self._is_measuring = card is None
        self._message_readers: dict[Line | None, Reuse[TextReading]] = {}

    def measure_cards(self, screen: Image) -> None:
        if not self._is_measuring or not (size := card_size(screen, self.recognizer)):
            return
        self._measured.append(size)
        self._is_measuring = len(self._measured) < _MEASUREMENTS
        # Of two, the larger is taken: a card that is half covered or half drawn measures too small.
        width, height = np.quantile(self._measured, 0.5, axis=0, method="higher").tolist()
        if self.card is None or not np.allclose(self.card, (width, height), rtol=_SAME_SIZE):
            self.card = width, height

    def message(self, field: Image, line: Line | None) -> TextReading:
        if line not in self._message_readers:
            self._message_readers[line] = Reuse(lambda part: read_message(part, line), lambda read: read.text, times=1)
        return self._message_readers[line](field)


class Snapshot:
    def __init__(self, load: Callable[[], Image], t: float, readers: Readers, groups: list[Hand] | None = None) -> None:
        """`groups` are its cards, where a profile has read them already."""
        self._load = load
        self._readers = readers
        self.t = t
        self.until = t
        """The screen rested from `t` until then."""
        self.was_pressed = False
        """A press on it had an effect, so the machine was waiting."""
        self._groups = groups or []
        self._surveyed_at = readers.card if groups is not None else None
        self._is_measured = groups is not None
        self._messages: dict[tuple[Box, Line | None], str | None] = {}
        self._amounts: dict[Box, str | None] = {}

    @property
    def screen(self) -> Image:
        return self._load()

    @property
    def groups(self) -> list[Hand]:
        """Every group of cards, with any stack or picture of cards that is no hand."""
        readers = self._readers
        if not self._is_measured:
            self._is_measured = True
            readers.measure_cards(self.screen)
        if readers.card and readers.card != self._surveyed_at:
            self._groups = find_hands(self.screen, readers.card, readers.recognizer, readers.has_jokers)
            self._surveyed_at = readers.card
        return self._groups

    @cached_property
    def captions(self) -> list[Caption]:
        cards = [card.box for group in self.groups for card in group.cards]
        return self._readers.captions.find(self.screen, cards)

    def captions_in(self, box: Box) -> list[Caption]:
        """Searches one part by itself. The boxes are still the screen's."""
        return joined(self._readers.captions.find(self.screen, (), boxes.clipped(box, self._readers.size)))

    @cached_property
    def lines(self) -> list[Caption]:
        return joined(self.captions)

    @property
    def figures(self) -> list[Figure]:
        return [figure for caption in self.captions for figure in caption.figures]

    def _field(self, box: Box) -> Image:
        return crop(self.screen, boxes.clipped(box, self._readers.size))

    def message(self, box: Box, line: Line | None = None) -> str | None:
        """Returns what a run would read in a banner with this box: None if that is unread."""
        if (box, line) not in self._messages:
            self._messages[box, line] = self._readers.message(self._field(box), line).text
        return self._messages[box, line]

    def grid(self, box: Box) -> str:
        """Returns what a run would read in a paytable with this box."""
        return read_grid(self._field(box), self._readers.meters.read).text or ""

    def amount(self, box: Box) -> str | None:
        """Returns what a run would read in a meter with this box: None if that is unread."""
        if box not in self._amounts:
            read, within = self._readers.meters.read, boxes.clipped(box, self._readers.size)
            reading = read(self._field(box))
            self._amounts[box] = reading.text
            if reading.text and is_cut_off(self.screen, within, reading, read):
                self._amounts[box] = None
        return self._amounts[box]


class Album:
    """Keeps up to MOST_SNAPSHOTS pictures in a temporary file, since they would not all fit in a laptop's memory."""

    def __init__(self, readers: Readers) -> None:
        self._readers = readers
        width, height = readers.size
        with tempfile.TemporaryFile() as file:
            self._pictures = np.memmap(file, np.uint8, "w+", shape=(MOST_SNAPSHOTS, height, width, 3))
        self._count = 0

    @property
    def room(self) -> int:
        return MOST_SNAPSHOTS - self._count

    def add(self, screen: Image, t: float) -> Snapshot:
        picture = np.asarray(self._pictures[self._count])
        picture[:] = screen
        self._count += 1
        return Snapshot(lambda: picture, t, self._readers)
