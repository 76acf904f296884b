"""Watches the screen: waits for change, waits for stillness, reads, and journals what it read."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

import numpy as np

from rig.cabinet.latency import Latency
from rig.cabinet.profile import IDLE_OPTIONS, CabinetProfile
from rig.cabinet.still import Phase, Still, fuse, gaps
from rig.devices.frames import Camera, Frame
from rig.errors import RigError
from rig.games.blackjack.profile import Profile
from rig.games.blackjack.view import view_of
from rig.judging.agreement import FRAMES_NEEDED, agreed_ranks
from rig.record.folder import RunFolder
from rig.schema.journal import Event, Glimpse, HelpPage, Look, Response
from rig.schema.reading import Reading
from rig.schema.regions import ATTRACT, METERS, OPTIONS
from rig.vision import text
from rig.vision.glance import Glance
from rig.vision.motion import Motion, thumbnail
from rig.vision.screen import ScreenReader, as_quad

MOST_FRAMES = 4
"""A still with unread parts is given this many."""
MOST_BUSY_STILLS = 12
LONG_PAUSE = 1.0
"""While nothing is lit, only a screen that rests this long is read: it may show a result."""


class NeverSettled(RigError):
    pass


class ScreenLost(RigError):
    pass


@dataclass(frozen=True)
class Sight:
    frame: Frame
    glance: Glance
    lit: frozenset[str]


def content(still: Still) -> object:
    """Returns a value that is equal for two stills that show the same thing."""
    rows = {name: (row.cards, row.clear) for name, row in still.rows.items()}
    texts = {name: text for name, text in still.texts.items() if not name.startswith(METERS)}
    markers = {name: lit for name, lit in still.lamps.items() if not name.startswith((OPTIONS, ATTRACT))}
    return rows, texts, markers, still.lit, still.credit, still.bet, still.win, still.obscured, still.attract


class Observer:
    def __init__(
        self,
        camera: Camera,
        reader: ScreenReader,
        folder: RunFolder,
        record: Callable[[Event], None],
        least_latency: float = 0.0,
        phase_of: Callable[[Still], Phase] | None = None,
    ) -> None:
        assert isinstance(reader.profile, CabinetProfile)
        self.phase_of = phase_of or self._blackjack_phase
        self._camera, self._reader, self._folder, self._record = camera, reader, folder, record
        self._profile: CabinetProfile = reader.profile
        self._timing = reader.profile.timing
        self._motion = Motion(self._profile)
        self._by_colour = not any(lamp.text for lamp in self._profile.options.values())
        self._stills = count(1)
        self._recent: list[Sight] = []
        self._rest: Sight | None = None
        """The frame with which the screen last came to rest."""
        self._read = False
        self._busy = False
        self._lit_for = self._busy_stills = 0
        self._blind = 0.0
        self._lost_at: float | None = None
        self.latency = Latency(least_latency)
        self.t = 0.0
        self.still: Still | None = None

    def _blackjack_phase(self, still: Still) -> Phase:
        assert isinstance(self._profile, Profile)
        return view_of(still, self._profile).phase

    @property
    def _watched(self) -> float:
        """The clock for every wait. A screen that was not seen has not failed to change."""
        return self.t - self._blind

    def _frame(self) -> Frame:
        frame = self._camera.frame()
        if frame.after_gap:
            self._blind += frame.t - self.t
            self._recent, self._rest, self._lit_for = [], None, 0
            self.latency.spoil()
        self.t = frame.t
        return frame

    def _poll(self) -> Sight:
        began = None
        while True:
            frame = self._frame()
            began = self._watched if began is None else began
            if (glance := self._reader.glance(frame.image)) is not None:
                break
            if self._watched - began > self._timing.timeout:
                name, _ = self._folder.save_frame(frame)
                raise ScreenLost(
                    f"no screen was found in the camera's picture ({name}); aim the camera, or give camera.corners"
                )
        if self._reader.aim.sure:
            self._read, self._lost_at = self._read and self._lost_at is None, None
        elif self._lost_at is None:
            self._lost_at = self._watched
        lit = frozenset(name for name, on in self._reader.lamps(glance).items() if on)
        sight = Sight(frame, glance, lit)
        if self._recent and self._recent[-1].lit != lit:
            self._note_glimpse(lit)
            self._lit_for = 0
        self._lit_for += 1
        self._recent = [*self._recent[-FRAMES_NEEDED + 1 :], sight]
        if self._rest is None or self._rest.lit != lit or self._changed(self._rest, sight):
            if self._rest and (delay := self.latency.seen(frame.t)) is not None:
                self._record(Response(t=frame.t, delay=round(delay, 3)))
            self._rest, self._read = sight, False
        self._busy = self._by_colour and self._profile.phase_by_lamps(lit) is Phase.BUSY
        return sight

    def _changed(self, before: Sight, after: Sight) -> bool:
        return self._motion.changed(before.glance.thumbnail, after.glance.thumbnail, self._reader.aim.unsteady)

    def _note_glimpse(self, now_lit: frozenset[str]) -> None:
        """An option that goes out by itself may never be part of a still."""
        lit = self._recent[-1].lit
        journalled = self.still is not None and self.still.lit >= lit and self._read
        if (
            lit - now_lit - IDLE_OPTIONS
            and self._lit_for >= FRAMES_NEEDED
            and not journalled
            and self._reader.aim.corners is not None
        ):
            frames = tuple(self._folder.save_frame(sight.frame)[0] for sight in self._recent)
            corners = as_quad(self._reader.aim.corners)
            rows = agreed_ranks(self._reader.read(sight.frame.image) for sight in self._recent)
            self._record(Glimpse(t=self.t, frames=frames, corners=corners, lit=tuple(sorted(lit)), rows=rows))

    def _rested(self) -> float:
        return self.t - self._rest.frame.t + 1e-6 if self._rest else 0.0

    def _fused(self, readings: list[tuple[Frame, Reading]]) -> Still:
        return fuse(
            [Look(t=frame.t, still=0, frame="", sha256="", reading=reading) for frame, reading in readings],
            self._profile,
        )

    def _look(self, frames: list[Frame], restless: bool = False) -> list[tuple[Frame, Reading]]:
        """Each frame is read afresh. Empty if the screen moved before enough of them agreed."""
        rest = self._rest
        readings = [(frame, reading) for frame in frames if (reading := self._reader.read(frame.image))]
        while (
            readings and len(readings) < MOST_FRAMES and not self._busy and gaps(self._fused(readings), self._profile)
        ):
            frame = self._poll().frame
            if self._rest is not rest and not restless:
                return []
            readings += [(frame, reading)] if (reading := self._reader.read(frame.image)) else []
        return readings

    def _journal(self, readings: list[tuple[Frame, Reading]], recall: bool = False) -> Still:
        number, looks = next(self._stills), []
        for frame, reading in readings:
            name, digest = self._folder.save_frame(frame)
            looks.append(
                Look(
                    t=frame.t,
                    still=number,
                    frame=name,
                    sha256=digest,
                    reading=reading,
                    page="recall" if recall else None,
                )
            )
            self._record(looks[-1])
        return fuse(looks, self._profile)

    def _restless_look(self) -> list[tuple[Frame, Reading]]:
        """For a screen that never stops moving: frames some time apart must read the same."""
        frames = [self._recent[-1].frame]
        while self.t < frames[0].t + max(self._timing.still, 0.5):
            self._poll()
        readings = self._look([*frames, self._recent[-1].frame], restless=True)
        shapes = {tuple(len(row.cards) for row in reading.rows.values()) for _, reading in readings}
        return readings if len(shapes) == 1 and self._fused(readings).credit is not None else []

    def watch(self, seconds: float, anew: bool = False) -> Still | None:
        """The next screen at which the machine waits, or None if it shows nothing new in this time.

        The time does not run while the machine is busy; `timing.timeout` bounds that. With `anew`,
        the screen is read and journalled even if it is the same as before.
        """
        self._read &= not anew
        lost_limit = self._timing.timeout + seconds * anew
        seconds += self.latency.allowance
        self._poll()
        began = tried = self._watched
        patience = max(self._timing.timeout, seconds) if anew else self._timing.timeout + seconds
        while self._watched - began < patience and not self._lost_for(lost_limit):
            anew |= self._busy
            readings = []
            if not self._read and self._rested() >= (
                max(LONG_PAUSE, self._timing.still) if self._busy else self._timing.still
            ):
                readings = self._look([sight.frame for sight in self._recent])
                self._read = bool(readings)
            elif self._busy or self._read:
                tried = self._watched
            elif self._watched - tried > max(2.0, 4 * self._timing.still):
                readings, tried = self._restless_look(), self._watched
            if readings and not self._in_view(seen := self._fused(readings)):
                anew = True
            elif readings:
                busy = self.phase_of(seen) is Phase.BUSY
                repeated = self.still is not None and content(seen) == content(self.still)
                # An attract screen may loop all night, and its first pictures say all that there is to say.
                self._busy_stills = self._busy_stills + 1 if busy else 0
                if (not repeated and self._busy_stills <= MOST_BUSY_STILLS) or (anew and not busy):
                    self.still = self._journal(readings)
                    if not busy:
                        self.latency.forget()
                        return self.still
                anew |= busy
            if not anew and (self._read or readings) and self._watched - began >= seconds:
                return None
            # People take seconds to act, so while one is awaited every other frame will do.
            if self._read and not self._busy and not self.latency.ever_pressed:
                self._frame()
            self._poll()
        name, _ = self._folder.save_frame(self._recent[-1].frame)
        if self._lost_for(lost_limit - 1):
            self._lost_at = self._watched
            raise ScreenLost(
                f"the screen was lost: it was dark, covered or out of view for {lost_limit:.0f} s ({name})"
            )
        seen_last = "with no option lit" if self._rested() > LONG_PAUSE else "still moving"
        raise NeverSettled(
            f"waited {patience:.0f} s for the machine to offer an option or the next deal; the screen is {seen_last} ({name})"
        )

    def _lost_for(self, seconds: float) -> bool:
        return self._lost_at is not None and self._watched - self._lost_at > seconds

    def _in_view(self, seen: Still) -> bool:
        """A screen whose edge is hidden is still there if all of it reads. Otherwise nothing is pressed."""
        if not gaps(seen, self._profile):
            self._lost_at = self._lost_at and self._watched
            return True
        return self._lost_at is None

    def settle(self, seconds: float = 0.0) -> Still:
        """Read the screen as soon as the machine waits, changed or not."""
        still = self.watch(seconds, anew=True)
        assert still is not None
        return still

    def idle(self, seconds: float) -> None:
        """Keep the camera's frames flowing, and read none."""
        self._poll()
        began = self._watched
        while self._watched - began < seconds:
            self._poll()

    def await_change(self, seconds: float, meter: str | None = None) -> bool:
        """Until the screen changes or, with `meter`, until that meter does, or play may go on."""
        first = self._recent[-1] if self._recent else self._poll()
        box = dict(self._profile.boxes()).get(f"meters.{meter}")
        seconds += self.latency.allowance
        self._poll()
        began = self._watched
        while self._watched - began < seconds:
            sight = self._recent[-1]
            if box:
                before, after = (thumbnail(s.glance.part(box)).astype(int) for s in (first, sight))
                if np.count_nonzero(np.abs(before - after).max(axis=2) > 50) > 2 or sight.lit & {"deal", "bet"}:
                    return True
            elif self._changed(first, sight):
                return True
            self._poll()
        return False

    def _page_frames(self) -> list[Sight]:
        began = self._watched
        self._poll()
        while self._rested() < self._timing.still and self._watched - began < self._timing.timeout:
            self._poll()
        self._read = True
        return list(self._recent)

    def read_recall(self) -> None:
        sights = self._page_frames()
        if readings := self._look([sight.frame for sight in sights]):
            self._journal(readings, recall=True)

    def read_help(self) -> None:
        sights = self._page_frames()
        pages = [text.read_page(sight.glance.screen) for sight in sights]
        assert self._reader.aim.corners is not None
        self._record(
            HelpPage(
                t=self.t,
                frames=tuple(self._folder.save_frame(sight.frame)[0] for sight in sights),
                corners=as_quad(self._reader.aim.corners),
                texts=tuple(words for words, _ in pages),
                unread_lines=min(unread for _, unread in pages),
            )
        )
