"""Follows a screen by what is on and around it, for benches where its edges cannot be seen."""

from collections.abc import Iterable

import cv2
import numpy as np

from rig.pixels import Array, Image

_WIDTH = 640
"""Frames are shrunk to this many pixels across."""
_FEWEST, _LEAST_SHARE = 14, 0.35
"""How many landmarks must agree on a pose, and what share of them all."""
_MOST_FLOW_ERROR = 25
_FLOW_SLACK, _MATCH_SLACK = 0.7, 3
"""In pixels: how far from a pose a landmark may lie and still agree with it."""


def _small(frame: Image) -> tuple[Image, float]:
    """Returns the frame's edges and their scale. All are of one strength, so a button looks alike lit and unlit."""
    scale = min(1.0, _WIDTH / frame.shape[1])
    grey = cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)
    grey = cv2.GaussianBlur(cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), (3, 3), 0)
    edges = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    strongest = cv2.add(cv2.blur(cv2.dilate(edges, np.ones((9, 9), np.uint8)), (9, 9)), np.full_like(edges, 12))
    return cv2.divide(edges, strongest, scale=220), scale


def _fit(before: Array, after: Array, slack: float, needed: float) -> Array | None:
    """Returns the homography between two sets of points, or None if fewer than `needed` agree on one."""
    if len(before) < needed:
        return None
    matrix, agreeing = cv2.findHomography(before, after, cv2.RANSAC, slack)
    if matrix is None or agreeing.sum() < needed:
        return None
    return matrix


class Landmarks:
    """Each frame is held against one reference frame, so that errors do not add up."""

    def __init__(self, frame: Image, corners: Array, changing: Iterable[Array]) -> None:
        """`changing` are the outlines in the frame of the parts that play redraws."""
        self._reference, self._scale = _small(frame)
        self._corners = (corners * self._scale - 0.5).reshape(1, 4, 2)
        self._mask = np.full_like(self._reference, 255)
        for outline in changing:
            cv2.fillConvexPoly(self._mask, (outline * self._scale).astype(np.int32), 0)
        self._mask = cv2.erode(self._mask, np.ones((7, 7), np.uint8))
        points = cv2.goodFeaturesToTrack(self._reference, 120, 0.03, 10, mask=self._mask)
        self._points: Array = np.zeros((0, 1, 2), np.float32)
        if points is not None:
            self._points = points
        self._pose: Array = np.eye(3)

    @property
    def enough(self) -> bool:
        return len(self._points) >= 2 * _FEWEST

    def _near(self, grey: Image, pose: Array) -> Array | None:
        """Takes a pose that is about right, and returns it to a fraction of a pixel by optical flow, or None."""
        guess = cv2.perspectiveTransform(self._points, pose).astype(np.float32)
        moved, found, error = cv2.calcOpticalFlowPyrLK(
            self._reference, grey, self._points, guess, winSize=(15, 15), maxLevel=1, flags=cv2.OPTFLOW_USE_INITIAL_FLOW
        )
        sound = (found.ravel() > 0) & (error.ravel() < _MOST_FLOW_ERROR)
        return _fit(self._points[sound], moved[sound], _FLOW_SLACK, max(_FEWEST, _LEAST_SHARE * len(sound)))

    def _anywhere(self, grey: Image) -> Array | None:
        """Returns a rough pose by matching features over the whole frame, or None."""
        orb = cv2.ORB.create(800, edgeThreshold=15, fastThreshold=10)
        ours, our_descriptors = orb.detectAndCompute(self._reference, self._mask)
        theirs, their_descriptors = orb.detectAndCompute(grey, None)
        if not ours or not theirs:
            return None
        pairs = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(our_descriptors, their_descriptors)
        before = np.array([ours[pair.queryIdx].pt for pair in pairs], np.float32)
        after = np.array([theirs[pair.trainIdx].pt for pair in pairs], np.float32)
        return _fit(before, after, _MATCH_SLACK, _FEWEST)

    def locate(self, frame: Image) -> Array | None:
        """Returns the screen's corners in this frame, or None if the landmarks are not in it."""
        grey, _ = _small(frame)
        pose = self._near(grey, self._pose)
        if pose is None and (rough := self._anywhere(grey)) is not None:
            pose = self._near(grey, rough)
        if pose is None:
            return None
        self._pose = pose
        return np.asarray((cv2.perspectiveTransform(self._corners, pose)[0] + 0.5) / self._scale)
