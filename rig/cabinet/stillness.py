"""Tells, frame by frame, how long a screen has been at rest and whether it has been read since it last moved."""

from dataclasses import dataclass
from enum import Enum, auto

from rig.devices.frames import Frame
from rig.judging.agreement import FRAMES_NEEDED
from rig.schema.regions import Digits, ScreenLayout
from rig.vision.motion import Motion, strokes_changed
from rig.vision.screen_image import ScreenImage

_ROUNDING = 1e-6
"""In seconds. Three frames at ten a second must count as a rest of 0.3 s."""


@dataclass(frozen=True)
class ScreenFrame:
    """A camera's frame in which the screen was found, with the options that are lit by colour."""

    frame: Frame
    image: ScreenImage
    lit: frozenset[str]


class State(Enum):
    NO_FRAME = auto()
    """No frame has come since the start, or since a gap in the camera's stream."""
    UNREAD = auto()
    """The screen has not been read since it last moved."""
    READ = auto()


class StillnessDetector:
    def __init__(self, layout: ScreenLayout) -> None:
        self._motion = Motion(layout)
        digits = [region for region in layout.regions().values() if isinstance(region, Digits)]
        self._figures = [box for region in digits for box in (region.box, region.betting_box) if box]
        self._control_motion = None
        if controls := layout.controls():
            self._control_motion = Motion(layout, [control.box for control in controls.values()])
        self._last_read: ScreenFrame | None = None
        self.state = State.NO_FRAME
        self.rest: ScreenFrame | None = None
        """The frame with which the screen last came to rest."""
        self.recent: list[ScreenFrame] = []
        """The last frames, as many as must agree."""
        self.lit_for = 0
        """For how many frames running the same options have been lit."""

    def add(self, latest: ScreenFrame, unsteady: bool) -> bool:
        """Takes the next frame, and whether the camera is moving. Returns True if the screen moved."""
        if self.recent and self.recent[-1].lit == latest.lit:
            self.lit_for += 1
        else:
            self.lit_for = 1
        self.recent = [*self.recent, latest][-FRAMES_NEEDED:]
        if self.rest is None:
            self._begin_rest(latest)
            return False
        if self.rest.lit != latest.lit or self.differ(self.rest, latest, unsteady):
            self._begin_rest(latest)
            return True
        return False

    def _begin_rest(self, first: ScreenFrame) -> None:
        self.state = State.UNREAD
        self.rest = first

    def mark_read(self) -> None:
        if self.state is State.UNREAD:
            self.state = State.READ
            self._last_read = self.recent[0]

    def controls_moved(self, least_seconds: float, unsteady: bool) -> bool:
        """Whether a button may have come or gone since the screen was read, at least so long ago.

        Buttons are looked for among art that may never rest, so their boxes have no say in whether the screen is still.
        """
        if not (self._control_motion and self._last_read and self.recent):
            return False
        then, now = self._last_read, self.recent[-1]
        if now.frame.t - then.frame.t < least_seconds:
            return False
        return self._control_motion.changed(then.image.thumbnail, now.image.thumbnail, unsteady)

    def mark_unread(self) -> None:
        """The screen is to be read again, although it has not moved."""
        if self.state is State.READ:
            self.state = State.UNREAD

    def mark_gap(self) -> None:
        """Frames were missed, so nothing is known of what the screen did."""
        self.state = State.NO_FRAME
        self.rest = None
        self.recent = []

    def differ(self, before: ScreenFrame, after: ScreenFrame, unsteady: bool) -> bool:
        """Whether any region that is read looks different in the two frames."""
        if self._motion.changed(before.image.thumbnail, after.image.thumbnail, unsteady):
            return True
        if not after.frame.lossless:
            return False
        return any(strokes_changed(before.image.part(box), after.image.part(box)) for box in self._figures)

    def rested(self) -> float:
        """Returns the seconds from the start of the rest to the latest frame."""
        if self.rest is None:
            return 0.0
        return self.recent[-1].frame.t - self.rest.frame.t + _ROUNDING
