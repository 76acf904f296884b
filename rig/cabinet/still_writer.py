"""Puts what was read of a screen into the journal, and the frames that show it into the run folder."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import Literal, NamedTuple

from rig.cabinet.profile import CabinetProfile
from rig.cabinet.still import Still, fuse
from rig.cabinet.stillness import ScreenFrame
from rig.devices.frames import Frame
from rig.judging.agreement import agreed_ranks
from rig.record.folder import RunFolder
from rig.schema.bench import Quad
from rig.schema.journal import Event, Glimpse, HelpPage, Look
from rig.schema.reading import Reading
from rig.vision import text
from rig.vision.screen import ScreenReader, as_quad


class FrameReading(NamedTuple):
    frame: Frame
    reading: Reading


class StillWriter:
    def __init__(self, reader: ScreenReader, folder: RunFolder, record: Callable[[Event], None]) -> None:
        assert isinstance(reader.profile, CabinetProfile)
        self._profile: CabinetProfile = reader.profile
        self._reader, self._folder, self._record = reader, folder, record
        self._still_numbers = count(1)

    def unwritten(self, readings: Sequence[FrameReading]) -> Still:
        """Returns the still that these readings make, and saves nothing."""
        looks = [Look(t=frame.t, still=0, frame="", sha256="", reading=reading) for frame, reading in readings]
        return fuse(looks, self._profile)

    def still(self, readings: Sequence[FrameReading], page: Literal["recall"] | None = None) -> Still:
        number = next(self._still_numbers)
        looks = []
        for frame, reading in readings:
            name, digest = self._folder.save_frame(frame)
            look = Look(t=frame.t, still=number, frame=name, sha256=digest, reading=reading, page=page)
            self._record(look)
            looks.append(look)
        return fuse(looks, self._profile)

    def glimpse(self, frames: Sequence[ScreenFrame], t: float) -> None:
        """Takes the last frames in which some options were lit."""
        glimpse = Glimpse(
            t=t,
            frames=self._save(frames),
            corners=self._corners(),
            lit=tuple(sorted(frames[-1].lit)),
            rows=agreed_ranks([self._reader.read(seen.frame.image) for seen in frames]),
        )
        self._record(glimpse)

    def help_page(self, frames: Sequence[ScreenFrame], t: float) -> None:
        pages = [text.read_page(seen.image.screen) for seen in frames]
        page = HelpPage(
            t=t,
            frames=self._save(frames),
            corners=self._corners(),
            texts=tuple(words for words, _ in pages),
            unread_lines=min(unread for _, unread in pages),
        )
        self._record(page)

    def _save(self, frames: Sequence[ScreenFrame]) -> tuple[str, ...]:
        return tuple(self._folder.save_frame(seen.frame)[0] for seen in frames)

    def _corners(self) -> Quad:
        assert self._reader.aim.corners is not None
        return as_quad(self._reader.aim.corners)
