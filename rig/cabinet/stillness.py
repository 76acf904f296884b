"""Tells, frame by frame, how long a screen has been at rest and whether it has been read since it last moved."""

from collections import deque
from dataclasses import dataclass
from enum import Enum, auto

from rig.devices.frames import Frame
from rig.schema.reading import FRAMES_NEEDED
from rig.schema.regions import Digits, ScreenLayout
from rig.vision.motion import Motion, changes, strokes_changed
from rig.vision.screen_image import ScreenImage

LARGEST_SPECK = 0.25
"""In card heights. A card that moves or turns makes a longer change than this."""
LARGEST_PARTICLE = 12
"""In pixels. A longer change in a figure is a digit's."""
SHORTEST_CALM, CALMS_KEPT = 0.2, 3
"""In seconds, and how many. A result may be calm with its toast and without, and then as its cards begin to go."""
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
        self.watch_regions_of(layout)
        self._largest_speck = LARGEST_SPECK * layout.screen.card[1]
        self._last_read: ScreenFrame | None = None
        self._past_calms: deque[tuple[float, list[ScreenFrame]]] = deque(maxlen=CALMS_KEPT)
        self.state = State.NO_FRAME
        self.rest: ScreenFrame | None = None
        """The frame with which the screen last came to rest."""
        self.calm: ScreenFrame | None = None
        """The frame since which nothing has moved but particles. Over a figure, those do end a rest."""
        self.recent: list[ScreenFrame] = []
        """The last frames, as many as must agree."""
        self.lit_for = 0
        """For how many frames running the same options have been lit."""

    def watch_regions_of(self, layout: ScreenLayout) -> None:
        boxes = [box for _, box in layout.boxes()]
        digits = [region for region in layout.regions().values() if isinstance(region, Digits) and not region.moving]
        self._figure_boxes = [box for region in digits for box in (region.box, region.betting_box) if box]
        self._figures = Motion(layout, self._figure_boxes)
        self._regions = Motion(layout, boxes)
        self._regions_and_controls = Motion(layout, [*boxes, *(control.box for control in layout.controls().values())])

    def add(self, latest: ScreenFrame, unsteady: bool) -> bool:
        """Takes the next frame, and whether the camera is moving. Returns True if the screen moved."""
        if self.recent and self.recent[-1].lit == latest.lit:
            self.lit_for += 1
        else:
            self.lit_for = 1
        earlier, calm_for = self.recent, self.calm_for()
        self.recent = [*self.recent, latest][-FRAMES_NEEDED:]
        if self.rest is None:
            self.calm = latest
            self._begin_rest(latest)
            return False
        if self.rest.lit != latest.lit or self.differ(self.rest, latest, unsteady):
            if not self._only_particles_moved(latest, unsteady):
                if self.calm and calm_for >= SHORTEST_CALM:
                    self._past_calms.append((self.calm.frame.t, earlier))
                self.calm = latest
            self._begin_rest(latest)
            return True
        return False

    def _only_particles_moved(self, latest: ScreenFrame, unsteady: bool) -> bool:
        if self.calm is None or self.calm.lit != latest.lit:
            return False
        changed = changes(self.calm.image.thumbnail, latest.image.thumbnail, unsteady)
        in_figures = self._figures.swept_by(changed, LARGEST_PARTICLE)
        if in_figures and len(self.recent) > 1:
            # A particle and the place that it has left may touch, and look like one long change. A digit changes at once.
            lately = changes(self.recent[-2].image.thumbnail, latest.image.thumbnail, unsteady)
            in_figures = self._figures.swept_by(lately, LARGEST_PARTICLE)
        return not (in_figures or self._regions.swept_by(changed, self._largest_speck))

    def _begin_rest(self, first: ScreenFrame) -> None:
        self.state = State.UNREAD
        self.rest = first

    def mark_read(self) -> None:
        if self.state is State.UNREAD:
            self.state = State.READ
            self._last_read = self.recent[0]

    def stirred(self, least_seconds: float, unsteady: bool) -> bool:
        """Whether a button or a small detail may have changed since the screen was read, at least so long ago.

        Buttons stand among art that may never rest, and particles drift over everything. So neither keeps a screen from
        being still, but either is a reason to read it again.
        """
        if not (self.state is State.READ and self._last_read and self.recent):
            return False
        then, now = self._last_read, self.recent[-1]
        if now.frame.t - then.frame.t < least_seconds:
            return False
        return self._regions_and_controls.changed(then.image.thumbnail, now.image.thumbnail, unsteady)

    def mark_unread(self) -> None:
        """The screen is to be read again, although it has not moved."""
        if self.state is State.READ:
            self.state = State.UNREAD

    def mark_gap(self) -> None:
        """Frames were missed, so nothing is known of what the screen did."""
        self.state = State.NO_FRAME
        self.rest = self.calm = None
        self.recent = []

    def differ(self, before: ScreenFrame, after: ScreenFrame, unsteady: bool) -> bool:
        """Whether any region that is read looks different in the two frames. A speck counts only in a figure."""
        changed = changes(before.image.thumbnail, after.image.thumbnail, unsteady)
        if self._figures.touched_by(changed) or self._regions.swept_by(changed, self._largest_speck):
            return True
        if not after.frame.lossless:
            return False
        return any(strokes_changed(before.image.part(box), after.image.part(box)) for box in self._figure_boxes)

    def take_calms_since(self, t: float) -> list[list[ScreenFrame]]:
        """Returns the last frames of each recent calm that began after this time and has ended. None is given twice."""
        calms = [frames for began, frames in self._past_calms if began > t]
        self._past_calms.clear()
        return calms

    def calm_for(self) -> float:
        if self.calm is None:
            return 0.0
        return self.recent[-1].frame.t - self.calm.frame.t + _ROUNDING

    def rested(self) -> float:
        """Returns the seconds from the start of the rest to the latest frame."""
        if self.rest is None:
            return 0.0
        return self.recent[-1].frame.t - self.rest.frame.t + _ROUNDING
