"""A cabinet's recorded frames: how long they are needed, and how they are read again."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from rig.cabinet.profile import CabinetProfile
from rig.judging.agreement import agreed_ranks
from rig.pixels import Image
from rig.record.budget import FrameSpan
from rig.run.session import Session
from rig.schema.journal import Glimpse, HelpPage, Look, SavedFrame, Timed, frames_of
from rig.schema.reading import LampReading, TextReading
from rig.schema.regions import METERS, OPTIONS
from rig.vision import text
from rig.vision.screen import ScreenReader
from rig.vision.screen_image import ScreenImage


@dataclass(frozen=True)
class ScreenRetention:
    """Each reading is of the whole screen, so a frame belongs to its own round alone."""

    look_back: int

    def superseded(self, event: Timed) -> list[FrameSpan]:
        if isinstance(event, HelpPage):
            # A person must sign these off, so they are always kept.
            return []
        return [FrameSpan(name, event.t, event.t) for name in frames_of(event)]


@dataclass(frozen=True)
class ScreenRereader:
    profile: CabinetProfile

    def read_again(
        self, session: Session[Any, ScreenReader, Any], event: Timed, load: Callable[[str], Image]
    ) -> Iterator[Timed]:
        frames = [load(name) for name in frames_of(event)]
        if isinstance(event, Look):
            if reading := session.reader.read(frames[0]):
                yield event.model_copy(update={"reading": reading})
        elif isinstance(event, Glimpse):
            yield self._glimpse(session.reader, event, frames)
        elif isinstance(event, HelpPage):
            yield self._help_page(event, frames)
        else:
            yield event

    def _screen_images(self, event: Glimpse | HelpPage, frames: list[Image]) -> list[ScreenImage]:
        return [ScreenImage(frame, np.array(event.corners), self.profile.screen.size) for frame in frames]

    def _glimpse(self, reader: ScreenReader, event: Glimpse, frames: list[Image]) -> Glimpse:
        lit = [
            {name for name, on in reader.lamps(glance).items() if on} for glance in self._screen_images(event, frames)
        ]
        rows = agreed_ranks(reader.read(frame) for frame in frames)
        return event.model_copy(update={"lit": tuple(sorted(set.intersection(*lit))), "rows": rows})

    def _help_page(self, event: HelpPage, frames: list[Image]) -> HelpPage:
        pages = [text.read_page(glance.screen) for glance in self._screen_images(event, frames)]
        texts = tuple(words for words, _ in pages)
        return event.model_copy(update={"texts": texts, "unread_lines": min(unread for _, unread in pages)})

    def stale(self, look: SavedFrame) -> SavedFrame:
        """The old reading still marks where its round lies. Parts that another profile adds to it go unread."""
        assert isinstance(look, Look)
        texts = {METERS + name: TextReading(text=None, confidence=0) for name in self.profile.meters.present()}
        lamps = {OPTIONS + name: LampReading(lit=None, confidence=0) for name in self.profile.options}
        reading = look.reading.model_copy(
            update={"texts": texts | look.reading.texts, "lamps": lamps | look.reading.lamps}
        )
        return look.model_copy(update={"stale": True, "reading": reading})

    def finish(self, session: Session[Any, Any, Any], t: float) -> None:
        """A cabinet has nothing to add to its frames."""
