"""Watches the screen: waits for change, waits for stillness, reads, and journals what it read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NoReturn

from rig.cabinet.game import Game
from rig.cabinet.latency import Latency
from rig.cabinet.profile import IDLE_OPTIONS, CabinetProfile
from rig.cabinet.still import Phase, Still, gaps
from rig.cabinet.still_writer import FrameReading, StillWriter
from rig.cabinet.stillness import ScreenFrame, State, StillnessDetector
from rig.devices.frames import Camera, Frame
from rig.errors import RigError
from rig.record.folder import RunFolder
from rig.schema.cards import BACK
from rig.schema.journal import Event, Response
from rig.schema.reading import FRAMES_NEEDED, Reading
from rig.schema.regions import ATTRACT, METERS, OPTIONS, Place
from rig.schema.wrapping import Reflowed
from rig.vision.motion import digits_changed
from rig.vision.screen import ScreenReader

MOST_FRAMES = 4
"""A still with unread parts is given this many."""
MOST_BUSY_STILLS = 12
"""In a row. An attract screen may loop all night, and its first pictures say all that there is to say."""
LONG_PAUSE = 1.0
"""While nothing is lit, only a screen that rests for this many seconds is read: it may show a result."""
RESTLESS_AFTER, RESTLESS_RESTS = 2.0, 4
"""A screen is read in motion once it has moved for this many seconds, and for this many times `timing.still`."""
PARTICLE_WAIT = 0.2
"""In seconds, beyond `timing.still`: how long particles alone may hold a reading up."""
RESTLESS_APART = 0.5
"""The least time, in seconds, between the frames in which a moving screen must read the same."""


class NeverSettled(RigError):
    pass


class ScreenLost(RigError):
    pass


@dataclass
class _Wait:
    """One call of `Observer.watch`. Its times are on the clock that stops while the camera is blind."""

    began: float
    seconds: float
    patience: float
    """How long the machine may stay busy."""
    lost_limit: float
    """How long the screen may be out of view."""
    needs_still: bool
    """The wait ends only with a still, even one that is the same as the last."""
    moving_since: float


def content(still: Still) -> object:
    """Returns a value that is equal for two stills that show the same game, whichever buttons were found on them."""
    rows = {name: (row.cards, row.clear) for name, row in still.rows.items()}
    texts = {name: text for name, text in still.texts.items() if not name.startswith(METERS)}
    markers = {name: lit for name, lit in still.lamps.items() if not name.startswith((OPTIONS, ATTRACT))}
    return rows, texts, markers, still.lit, still.credit, still.bet, still.win, still.obscured, still.attract


def _faces(still: Still) -> int:
    return sum(card != BACK for row in still.rows.values() for card in row.cards)


def _capture_has_settled(readings: list[FrameReading]) -> bool:
    """Whether the last frames of a screen capture read alike.

    A capture has no noise. So a further frame would read no better, and an earlier one that differs was another screen.
    """
    last = readings[-FRAMES_NEEDED:]
    if len(last) < FRAMES_NEEDED or not last[-1].frame.lossless:
        return False
    shown = [(reading.rows, reading.texts, reading.lamps) for _, reading in last]
    return shown.count(shown[0]) == len(shown)


class Observer:
    """Every method that takes frames raises ScreenLost if no screen has been found within `timing.timeout`."""

    def __init__(
        self,
        camera: Camera,
        reader: ScreenReader,
        folder: RunFolder,
        record: Callable[[Event], None],
        game: Game[Any],
        least_latency: float = 0.0,
        is_watch: bool = False,
    ) -> None:
        assert isinstance(reader.profile, CabinetProfile)
        self._game = game
        self.latency = Latency(least_latency)
        self.t = 0.0
        """The time of the latest frame."""
        self.still: Still | None = None
        """The last still that was journalled."""
        self.controls: Mapping[str, Place] = {}
        """Where the buttons were in the latest reading, journalled or not."""
        self.layout = Reflowed(reader.profile)
        """Where the profile's boxes were in that reading."""
        self.transient_stills: list[Still] = []
        """The busy stills that were journalled on the way to the last one at which the machine waited."""
        self._camera = camera
        self._reader = reader
        self._folder = folder
        self._record = record
        self._profile: CabinetProfile = reader.profile
        self._timing = reader.profile.timing
        if is_watch:
            self._timing = self._timing.for_a_watch()
        self._stillness = StillnessDetector(self._profile)
        self._lamps_by_colour = not any(lamp.text for lamp in self._profile.options.values())
        self._writer = StillWriter(reader, folder, record)
        self._busy_stills = 0
        self._stills_on_the_way: list[Still] = []
        self._blind_seconds = 0.0
        self._lost_at: float | None = None
        self._calm_read: ScreenFrame | None = None

    def phase_of(self, still: Still) -> Phase:
        phase: Phase = self._game.view(still).phase
        return phase

    def watch(self, seconds: float, anew: bool = False) -> Still | None:
        """Returns the next screen at which the machine waits, or None if it shows nothing new in this time.

        With `anew`, the screen is read and journalled even if it is the same as before. The time does not run while
        the machine is busy. Raises NeverSettled if it stays busy for `timing.timeout`, and ScreenLost if the screen
        is out of view for as long.
        """
        wait = self._begin_wait(seconds, anew)
        while self._watched - wait.began < wait.patience and not self._lost_for(wait.lost_limit):
            if self._lamps_say_busy():
                wait.needs_still = True
            readings = self._read_if_due(wait)
            if readings and (still := self._consider(readings, wait)):
                self.latency.forget()
                return still
            is_read = self._stillness.state is State.READ
            if (is_read or readings) and not wait.needs_still and self._watched - wait.began >= wait.seconds:
                return None
            # People take seconds to act, so while one is awaited every other frame will do.
            if is_read and not self.latency.ever_pressed and not self._lamps_say_busy():
                self._next_frame()
            self._poll()
        self._give_up(wait)

    def settle(self, seconds: float = 0.0) -> Still:
        """Returns the screen as soon as the machine waits, changed or not. Raises as `watch` does."""
        still = self.watch(seconds, anew=True)
        assert still is not None
        return still

    def distrust_stillness(self) -> None:
        """Has the next wait read the screen even if it does not seem to move: a change may be too small to notice."""
        self._stillness.mark_unread()

    def idle(self, seconds: float) -> None:
        """Keeps the camera's frames flowing, and reads none."""
        self._poll()
        began = self._watched
        while self._watched - began < seconds:
            self._poll()

    def await_change(self, seconds: float, meter: str | None = None) -> bool:
        """Returns whether the screen changed in this time; with `meter`, whether that did or the round ended."""
        if not self._stillness.recent:
            self._poll()
        first = self._latest
        box = dict(self.layout.boxes()).get(f"{METERS}{meter}")
        seconds += self.latency.allowance
        self._poll()
        began = self._watched
        while self._watched - began < seconds:
            latest = self._latest
            if box:
                if digits_changed(first.image.part(box), latest.image.part(box)) or latest.lit & IDLE_OPTIONS:
                    return True
            elif self._stillness.differ(first, latest, self._reader.aim.unsteady):
                return True
            self._poll()
        return False

    def await_control(self, name: str) -> None:
        """Waits for a button on a screen that is not the game's, such as a lobby. Raises RigError if it never shows."""
        began = self._watched
        while self._watched - began < self._timing.timeout:
            self.idle(self._timing.still)
            if readings := self._read_each([seen.frame for seen in self._stillness.recent]):
                self.controls = self._writer.unwritten(readings).controls
            if name in self.controls:
                return
        frame, _ = self._folder.save_frame(self._latest.frame)
        raise RigError(f"{name} is not on the screen ({frame}); check buttons.{name}")

    def read_recall(self) -> None:
        """Journals the page of past games that is on the screen."""
        if readings := self._read_frames([seen.frame for seen in self._await_page()]):
            self._writer.still(readings, "recall")

    def read_help(self) -> None:
        """Journals the words of the help page that is on the screen."""
        frames = self._await_page()
        self._writer.help_page(frames, self.t)

    # Taking frames

    @property
    def _watched(self) -> float:
        """The clock for every wait. A screen that was not seen has not failed to change."""
        return self.t - self._blind_seconds

    @property
    def _latest(self) -> ScreenFrame:
        return self._stillness.recent[-1]

    def _next_frame(self) -> Frame:
        frame = self._camera.frame()
        if frame.after_gap:
            self._blind_seconds += frame.t - self.t
            self._stillness.mark_gap()
            self.latency.spoil()
        self.t = frame.t
        return frame

    def _next_screen(self) -> ScreenFrame:
        frame = self._next_frame()
        began = self._watched
        while (image := self._reader.glance(frame.image)) is None:
            if self._watched - began > self._timing.timeout:
                name, _ = self._folder.save_frame(frame)
                raise ScreenLost(
                    f"no screen was found in the camera's picture ({name}); aim the camera, or give camera.corners"
                )
            frame = self._next_frame()
        return ScreenFrame(frame, image, frozenset(name for name, lit in self._reader.lamps(image).items() if lit))

    def _poll(self) -> None:
        """Takes one more frame of the screen, and journals a glimpse or a response if it shows one."""
        latest = self._next_screen()
        self._follow_aim()
        self._note_glimpse(latest.lit)
        moved = self._stillness.add(latest, self._reader.aim.unsteady)
        if moved and (delay := self.latency.seen(self.t)) is not None:
            self._record(Response(t=self.t, delay=round(delay, 3)))

    def _follow_aim(self) -> None:
        """Notes when the screen went out of view. One that comes back is read again."""
        if self._reader.aim.sure and self._lost_at is not None:
            self._lost_at = None
            self._stillness.mark_unread()
        elif not self._reader.aim.sure and self._lost_at is None:
            self._lost_at = self._watched

    def _lost_for(self, seconds: float) -> bool:
        return self._lost_at is not None and self._watched - self._lost_at > seconds

    def _lamps_say_busy(self) -> bool:
        """Lamps that are told by their words are not read in every frame, so with any of those this is False."""
        return self._lamps_by_colour and self._profile.phase_by_lamps(self._latest.lit) is Phase.BUSY

    # Waiting

    def _begin_wait(self, seconds: float, anew: bool) -> _Wait:
        timeout = self._timing.timeout
        with_latency = seconds + self.latency.allowance
        if anew:
            self._stillness.mark_unread()
            patience, lost_limit = max(timeout, with_latency), timeout + seconds
        else:
            patience, lost_limit = timeout + with_latency, timeout
        self._poll()
        return _Wait(self._watched, with_latency, patience, lost_limit, needs_still=anew, moving_since=self._watched)

    def _read_if_due(self, wait: _Wait) -> list[FrameReading]:
        """Reads a screen that has rested for long enough, or one that seems never to rest. Otherwise it is empty."""
        if self._stillness.stirred(self._timing.still, self._reader.aim.unsteady):
            self._stillness.mark_unread()
        if self._stillness.state is State.READ:
            wait.moving_since = self._watched
            return []
        busy = self._lamps_say_busy()
        rest_needed = self._timing.still
        if busy:
            rest_needed = max(LONG_PAUSE, rest_needed)
        readings = []
        if self._stillness.rested() >= rest_needed and self._stillness.recent[0].frame.t >= self.latency.last_press:
            readings = self._read_frames([seen.frame for seen in self._stillness.recent])
            if readings:
                self._stillness.mark_read()
                self._calm_read = self._stillness.calm
        elif busy and not self._is_newly_calm(rest_needed):
            wait.moving_since = self._watched
        elif self._is_restless(wait):
            calm = self._stillness.calm
            if readings := self._read_restless():
                self._calm_read = calm
            wait.moving_since = self._watched
        return readings

    def _is_newly_calm(self, seconds: float) -> bool:
        """Particles that cross a meter must not keep a screen unread for so long that a toast or a result is missed."""
        calm = self._stillness.calm
        is_new = calm is not None and calm is not self._calm_read and calm.frame.t >= self.latency.last_press
        return is_new and self._stillness.calm_for() >= seconds + PARTICLE_WAIT

    def _is_restless(self, wait: _Wait) -> bool:
        still = self._timing.still
        has_moved_for = self._watched - wait.moving_since
        return self._is_newly_calm(still) or has_moved_for > max(RESTLESS_AFTER, RESTLESS_RESTS * still)

    def _consider(self, readings: list[FrameReading], wait: _Wait) -> Still | None:
        """Journals the readings if they are news. Returns their still if it ends the wait."""
        seen = self._writer.unwritten(readings)
        if self._lost_at is not None:
            if gaps(seen, self._profile):
                wait.needs_still = True
                return None
            # A screen whose edge is hidden is still there if all of it reads.
            self._lost_at = self._watched
        self.controls = seen.controls
        self._follow_layout(readings[-1].reading)
        if not _faces(seen):
            self._look_back()
        is_new = self.still is None or content(seen) != content(self.still)
        if self.still and seen.controls.keys() != self.still.controls.keys():
            is_new = True
        if self.phase_of(seen) is Phase.BUSY:
            wait.needs_still = True
            self._busy_stills += 1
            if is_new and self._busy_stills <= MOST_BUSY_STILLS:
                self.still = self._writer.still(readings)
                self._stills_on_the_way.append(self.still)
            return None
        self._busy_stills = 0
        if is_new:
            self.transient_stills, self._stills_on_the_way = self._stills_on_the_way, []
        if is_new or wait.needs_still:
            self.still = self._writer.still(readings)
            return self.still
        return None

    def _follow_layout(self, reading: Reading) -> None:
        layout = Reflowed.of(self._profile, reading.rows)
        if layout.wraps != self.layout.wraps:
            self.layout = layout
            self._stillness.watch_regions_of(layout)

    def _give_up(self, wait: _Wait) -> NoReturn:
        name, _ = self._folder.save_frame(self._latest.frame)
        # The screen may have been lost just after the wait began, so that patience ran out first.
        if self._lost_for(wait.lost_limit - 1):
            self._lost_at = self._watched
            raise ScreenLost(
                f"the screen was lost: it was dark, covered or out of view for {wait.lost_limit:.0f} s ({name})"
            )
        seen_last = "still moving"
        if self._stillness.rested() > LONG_PAUSE:
            seen_last = "with no option lit"
            if self._profile.controls():
                seen_last = f"at rest, and of [buttons] it shows {', '.join(self.controls) or 'none'}"
        raise NeverSettled(
            f"waited {wait.patience:.0f} s for the machine to offer an option or the next deal; "
            f"the screen is {seen_last} ({name})"
        )

    def _await_page(self) -> list[ScreenFrame]:
        began = self._watched
        self._poll()
        while self._stillness.rested() < self._timing.still and self._watched - began < self._timing.timeout:
            self._poll()
        self._stillness.mark_read()
        return self._stillness.recent

    # Reading

    def _read_each(self, frames: list[Frame]) -> list[FrameReading]:
        return [FrameReading(frame, reading) for frame in frames if (reading := self._reader.read(frame.image))]

    def _read_frames(self, frames: list[Frame], may_move: bool = False) -> list[FrameReading]:
        """Reads these frames, and more while parts are unread. Returns none if the screen moves meanwhile."""
        rest = self._stillness.rest
        readings = self._read_each(frames)
        while readings:
            if not may_move and _capture_has_settled(readings):
                return readings[-FRAMES_NEEDED:]
            if not self._needs_another_frame(readings):
                break
            self._poll()
            if self._stillness.rest is not rest and not may_move:
                return []
            readings += self._read_each([self._latest.frame])
        return readings

    def _needs_another_frame(self, readings: list[FrameReading]) -> bool:
        if len(readings) >= MOST_FRAMES or self._lamps_say_busy():
            return False
        still = self._writer.unwritten(readings)
        # At a decision, the cards and the money are all that the player needs.
        return bool(gaps(still, self._profile, with_messages=self.phase_of(still) is not Phase.DECISION))

    def _read_restless(self) -> list[FrameReading]:
        """Reads a screen that never stops moving. Returns none unless frames some time apart read the same."""
        first, calm = self._latest.frame, self._stillness.calm
        while self.t < first.t + max(self._timing.still, RESTLESS_APART):
            self._poll()
        readings = self._read_frames([first, self._latest.frame], may_move=True)
        row_lengths = {tuple(len(row.cards) for row in reading.rows.values()) for _, reading in readings}
        # Where only particles moved, a frame with another count of cards was misread, and the others outvote it.
        cards_stayed = len(row_lengths) == 1 or (self._stillness.calm is calm and len(readings) > FRAMES_NEEDED)
        if cards_stayed and self._writer.unwritten(readings).credit is not None:
            return readings
        return []

    # What came and went

    def _note_glimpse(self, now_lit: frozenset[str]) -> None:
        """Journals a decision's option that has just gone out, if it was never part of a still."""
        if self._stillness.state is State.NO_FRAME or self._stillness.lit_for < FRAMES_NEEDED:
            return
        lit = self._latest.lit
        if not lit - now_lit - IDLE_OPTIONS:
            return
        if self._stillness.state is State.READ and self.still is not None and self.still.lit >= lit:
            return
        self._writer.glimpse(self._stillness.recent, self.t)

    def _look_back(self) -> None:
        """Journals the result on a table that has cleared itself, if it never rested for long enough to be read."""
        if self.still is None:
            return
        fewest_faces = _faces(self.still) + 1
        for frames in self._stillness.take_calms_since(self.still.t):
            if not (readings := self._read_each([seen.frame for seen in frames])):
                continue
            passed = self._writer.unwritten(readings)
            # A pause in the dealer's draw would look like a stand, and so would a table that is half cleared.
            if _faces(passed) >= fewest_faces and self._game.is_finished(self._game.view(passed)):
                fewest_faces = _faces(passed)
                self.still = self._writer.still(readings)
                self._stills_on_the_way.append(self.still)
