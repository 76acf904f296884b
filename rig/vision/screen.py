"""Reads a whole screen as its profile lays it out. It is told nothing of what to expect."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path

import numpy as np

from rig.pixels import Array, Image
from rig.schema.bench import Corners, Quad
from rig.schema.reading import FRAMES_NEEDED, CardReading, Reading, RowReading, TextReading, has_word
from rig.schema.regions import (
    CREDIT,
    OPTIONS,
    Box,
    CardRow,
    Digits,
    Lamp,
    LampRegion,
    MovingBox,
    Region,
    ScreenLayout,
    Words,
    card_rows,
    overlap,
)
from rig.schema.wrapping import Reflowed, wrap_of
from rig.vision.aim import Aim
from rig.vision.arrangement import rows_in_use
from rig.vision.controls import ControlFinder
from rig.vision.cut_off import is_cut_off
from rig.vision.fingerprint import fingerprint
from rig.vision.grids import read_grid
from rig.vision.indices import Recognizer
from rig.vision.lamps import crop, read_lamp
from rig.vision.meters import MeterReader
from rig.vision.motion import Clarity
from rig.vision.placing import Placed
from rig.vision.reuse import LastAnswer, Reuse
from rig.vision.screen_image import ScreenImage
from rig.vision.second_reader import opinion_of
from rig.vision.taught import Taught, load_taught
from rig.vision.text import read_message, search_words
from rig.vision.wrapped import survey_wrapped
from rig.vision.zones import Survey

GLARE_LEVEL, GLARE_SHARE = 225, 0.2
"""A field may be under glare if more than this share of it is lighter than this in every colour."""
BLANK, UNREAD = TextReading(text="", confidence=1.0), TextReading(text=None, confidence=0.0)


def as_quad(corners: Array) -> Quad:
    a, b, c, d = ((float(x), float(y)) for x, y in corners)
    return a, b, c, d


def _card_reading(screen: Image, card: Placed) -> CardReading:
    if card.index is None:
        return card.reading()
    return card.reading(fingerprint(screen, card.index))


def _options_among(regions: Mapping[str, Region]) -> dict[str, Lamp]:
    return {
        name: region.lamp
        for name, region in regions.items()
        if isinstance(region, LampRegion) and name.startswith(OPTIONS)
    }


def _lamp_field(image: ScreenImage, lamp: Lamp) -> Image:
    if lamp.sample == "median":
        return image.rough(lamp.box)
    return image.part(lamp.box)


def _beside(moving: MovingBox, row: RowReading, layout: Reflowed) -> Box | None:
    cards = [card.box for card in row.cards]
    wrap = wrap_of(cards)
    if wrap is None or wrap not in layout.wraps:
        return moving.beside(cards, layout.screen.size)
    box = moving.beside(wrap.first_line, layout.screen.size)
    return box and wrap.pushed(box, layout.screen.size[1])


def _box_in_use(region: Digits | Words, rows: Mapping[str, RowReading], layout: Reflowed) -> Box | None:
    """Returns None for a region that moves with a hand, while the hand gives it no place."""
    if region.row and region.moving:
        return _beside(region.moving, rows[region.row], layout)
    if isinstance(region, Digits) and region.betting_box and not any(row.cards for row in rows.values()):
        return region.betting_box
    return region.box


def is_card_art(text: str, box: Box, cards: Iterable[Box]) -> bool:
    """While a ribbon is away, the pips and indices in its box pass for a letter or two."""
    return not has_word(text) and any(overlap(box, card) for card in cards)


def _may_be_glare(field: Image) -> bool:
    return bool(np.mean(field[::2, ::2].min(axis=2) > GLARE_LEVEL) > GLARE_SHARE)


class ScreenReader:
    """Takes a profile, the bench's `corners`, and a folder of models to use in place of the shipped ones.

    Without `reuse`, it reads every region of every frame, changed or not. Raises InputError for a model or a
    taught deck that cannot be loaded.
    """

    def __init__(self, profile: ScreenLayout, corners: Corners, models: Path | None = None, reuse: bool = True) -> None:
        self.profile = profile
        self.reuse = reuse
        self._regions, self._rows = profile.regions(), card_rows(profile)
        self._options = _options_among(self._regions)
        """As they stood in the latest reading."""
        self.aim = Aim(corners, profile)
        self.recognizer, self._meters = Recognizer(models), MeterReader(models)
        self._text_readers = {name: self._text_reader(region) for name, region in self._regions.items()}
        self._read_again = Reuse(self._meters.read, lambda reading: reading.confidence, times=1)
        self._last_rows: LastAnswer[dict[str, RowReading]] = LastAnswer()
        self._controls = ControlFinder(profile.controls())
        self._taught: Taught | None = None
        if profile.taught:
            self._taught = load_taught(Path(profile.taught), profile)
        # Nothing comes between a screen and its capture, so only a camera's view is watched for obstructions.
        self._clarity: Clarity | None = None
        if corners != "full":
            self._clarity = Clarity(profile, [control.box for control in profile.controls().values()])

    def _text_reader(self, region: Region) -> Callable[[Image], TextReading]:
        if isinstance(region, Digits):
            # The meter network reads every frame afresh, so two frames that agree are still two readings.
            second_reader = Reuse(opinion_of, lambda opinion: opinion.figures, times=1)
            return partial(self._meters.read, second_reader=second_reader)
        read: Callable[[Image], TextReading] = read_message
        if isinstance(region, Words) and region.is_grid:
            read = partial(read_grid, read_figure=self._meters.read)
        elif isinstance(region, Words):
            read = partial(read_message, only=region.line)
        elif isinstance(region, LampRegion) and region.lamp.among_art:
            read = search_words
        return Reuse(read, lambda reading: reading.text, times=FRAMES_NEEDED)

    def _upright(self, frame: Image, corners: Array | None) -> bool:
        """Whether the options and the credit meter can be read with these corners."""
        if corners is None:
            return False
        image = ScreenImage(frame, corners, self.profile.screen.size)
        if None in self.lamps(image).values():
            return False
        return bool(self._meters.read(image.part(self._regions[CREDIT].box)).text)

    def _turn_upright(self, frame: Image) -> None:
        """Turns the aim to a way up in which the screen reads, unless it reads as it is."""
        others = self.aim.other_ways_up()
        if not others or self._upright(frame, self.aim.corners):
            return
        for corners in others:
            if self._upright(frame, corners):
                self.aim.corners = corners
                return

    def glance(self, frame: Image) -> ScreenImage | None:
        """Follows the screen into this frame and returns its image, or None until the screen has been found."""
        self.aim.update(frame)
        self._turn_upright(frame)
        if self.aim.corners is None:
            return None
        return ScreenImage(frame, self.aim.corners, self.profile.screen.size)

    def lamps(self, image: ScreenImage) -> dict[str, bool | None]:
        """Returns whether each option that is told by colour is lit. Reading words costs too much for every frame."""
        return {
            name.removeprefix(OPTIONS): read_lamp(_lamp_field(image, lamp), lamp).lit
            for name, lamp in self._options.items()
            if not lamp.text
        }

    def read(self, frame: Image) -> Reading | None:
        """Returns what each region in use shows, or None until the screen has been found."""
        image = self.glance(frame)
        if image is None or self.aim.corners is None:
            return None
        screen = image.screen
        rows = self._read_rows(screen)
        layout = Reflowed.of(self.profile, rows)
        regions = layout.regions()
        self._options = _options_among(regions)
        texts, lamps = {}, {}
        for name, region in regions.items():
            if isinstance(region, CardRow) or not self._is_in_use(region, rows):
                continue
            read = self._text_readers[name]
            if not self.reuse:
                read = self._text_reader(region)
            if isinstance(region, LampRegion):
                lamps[name] = read_lamp(crop(screen, region.box), region.lamp, read)
            else:
                texts[name] = self._text(screen, region, _box_in_use(region, rows, layout), rows, read)
        controls = self._controls.find(screen, layout.pushed)
        reading = Reading(corners=as_quad(self.aim.corners), rows=rows, texts=texts, lamps=lamps, controls=controls)
        in_game = bool(texts[CREDIT].text) and not reading.attract
        obscured = self._obscured(screen, in_game)
        if in_game and all(lamps[name].lit is not None for name in self._options):
            self.aim.vouch(frame)
        return reading.model_copy(update={"obscured": obscured})

    def _obscured(self, screen: Image, in_game: bool) -> bool:
        if not self.aim.sure:
            return True
        if self._clarity is None:
            return False
        return self._clarity.obscured(screen, learn=in_game)

    def _read_rows(self, screen: Image) -> dict[str, RowReading]:
        if not self.reuse:
            return self._survey_rows(screen)
        zones = [crop(screen, row.box) for row in self._rows.values()]
        if any(row.wraps for row in self._rows.values()):
            zones = [screen]
        return self._last_rows.unless_changed(zones, lambda: self._survey_rows(screen))

    def _survey_rows(self, screen: Image) -> dict[str, RowReading]:
        survey, layout = survey_wrapped(self.profile, partial(Survey, self.recognizer, screen, taught=self._taught))
        rows = card_rows(layout)
        cards = {name: survey.within(row) for name, row in rows.items()}
        return {
            name: RowReading(
                cards=tuple(_card_reading(screen, card) for card in cards[name]),
                clear=survey.clear_after(rows[name], cards[name]),
            )
            for name in rows_in_use(cards, self.profile.arrangements())
        }

    def _is_in_use(self, region: Digits | Words | LampRegion, rows: Mapping[str, RowReading]) -> bool:
        if region.row is None:
            return True
        if region.row not in rows:
            return False
        if not isinstance(region, LampRegion) and region.moving:
            return True
        # Once hands share a box, what stands at a fixed place beside it may be any one's.
        box = self._rows[region.row].box
        return not any(self._rows[other].part and self._rows[other].box == box for other in rows)

    def _text(
        self,
        screen: Image,
        region: Digits | Words,
        box: Box | None,
        rows: Mapping[str, RowReading],
        read: Callable[[Image], TextReading],
    ) -> TextReading:
        if box is None:
            return BLANK
        field = crop(screen, box)
        reading = read(field)
        # Through a camera, a patch of pure white may be glare with anything under it.
        if self._clarity and not reading.text and _may_be_glare(field):
            return UNREAD
        if isinstance(region, Digits) and reading.text and is_cut_off(screen, box, reading, self._read_again):
            return TextReading(text=None, confidence=0.0, nearest=reading.text)
        cards = (card.box for row in rows.values() for card in row.cards)
        if isinstance(region, Words) and reading.text and is_card_art(reading.text, box, cards):
            return UNREAD
        return reading
