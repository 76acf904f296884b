"""Where the screen is in the frame. It follows a camera that is bumped."""

import cv2
import numpy as np

from rig.pixels import Array, Image
from rig.schema.bench import Corners
from rig.schema.regions import OPTIONS, Layout
from rig.vision import geometry
from rig.vision.landmarks import Landmarks

_JITTER, _UNSTEADY_FRAMES = 1.5, 50
"""On a fixed camera smaller moves are noise. One that moved within so many frames is followed exactly."""


class Aim:
    """Takes the bench's `corners`: "full" for a capture, "auto" to find the edges, or four points to start from."""

    def __init__(self, setting: Corners, profile: Layout) -> None:
        self._setting, self._profile = setting, profile
        self._landmarks: Landmarks | None = None
        self.corners: Array | None = None
        if not isinstance(setting, str):
            self.corners = np.array(setting, float)
        self._steady_for = _UNSTEADY_FRAMES
        self._vouched = False
        self.sure = False
        """Whether the last frame showed the screen to be there. If not, the last known corners stand."""

    @property
    def unsteady(self) -> bool:
        return self._steady_for < _UNSTEADY_FRAMES

    def _locate(self, frame: Image) -> Array | None:
        if self._setting == "full":
            return geometry.whole(*frame.shape[1::-1])
        if self._setting == "auto":
            return self._find_edges(frame)
        if self._landmarks:
            return self._landmarks.locate(frame)
        return self.corners

    def _find_edges(self, frame: Image) -> Array | None:
        if self.corners is not None and (found := geometry.refine(frame, self.corners)) is not None:
            return found
        width, height = self._profile.screen.size
        found = geometry.find_screen(frame, (width, height))
        if found is None:
            on_its_side = geometry.find_screen(frame, (height, width))
            if on_its_side is not None:
                found = np.roll(on_its_side, 1, axis=0)
        if found is None or self.corners is None:
            return found
        # The same way up as before.
        before = self.corners - self.corners.mean(axis=0)
        return max(self._turns(found), key=lambda turned: float((turned * before).sum()))

    @staticmethod
    def _turns(corners: Array) -> list[Array]:
        return [np.roll(corners, turn, axis=0) for turn in range(4)]

    def other_ways_up(self) -> list[Array]:
        """Returns the corners for a camera on its side or upside down, or none once the screen has read well."""
        if self._setting != "auto" or self._vouched or not self.sure or self.corners is None:
            return []
        return self._turns(self.corners)[1:]

    def update(self, frame: Image) -> bool:
        """Follows the screen into this frame, and returns whether it was there."""
        found = self._locate(frame)
        self.sure = found is not None
        if found is not None:
            self._steady_for += 1
            if self.corners is not None and np.abs(found - self.corners).max() > _JITTER:
                self._steady_for = 0
            if self.corners is None or self.unsteady:
                self.corners = found.round(2)
        return self.sure

    def vouch(self, frame: Image) -> None:
        """Takes a frame that read well, as proof that the screen is where the corners say."""
        self._vouched = True
        # Only corners that the user gave are followed by landmarks, which are kept for as long as they are found.
        if isinstance(self._setting, str) or self.corners is None:
            return
        if self._landmarks and self.sure:
            return
        to_frame = np.linalg.inv(geometry.homography(self.corners, self._profile.screen.size))
        boxes = [box for name, box in self._profile.boxes() if not name.startswith(OPTIONS)]
        outlines = [
            cv2.perspectiveTransform((geometry.whole(width, height) + np.array([x, y]))[None], to_frame)[0]
            for x, y, width, height in (*boxes, *self._profile.screen.animated)
        ]
        landmarks = Landmarks(frame, self.corners, outlines)
        self._landmarks = None
        if landmarks.enough:
            self._landmarks = landmarks
