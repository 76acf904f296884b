"""How good a camera's view of a screen is: focus, exposure, glare, and the size of an index."""

from dataclasses import dataclass

import cv2
import numpy as np

from rig.pixels import Array, Image
from rig.schema.regions import ScreenLayout
from rig.vision import geometry
from rig.vision.indices import Recognizer
from rig.vision.placing import Placed
from rig.vision.zones import Survey

USUAL_SPAN = 0.12
"""From rank to suit, as a share of a card's height."""
_REBLUR = 2.0
"""The further blur by which the picture's own is measured, in pixels."""
_BURNT = 250
"""The grey level from which a pixel is pure white."""
_WASHED_LEVEL, _WASHED_ABOVE_USUAL = 130, 70
"""Under glare, the darkest thing in a patch is lighter than this, and this much lighter than in most patches."""


@dataclass(frozen=True)
class Quality:
    blur: float
    """The standard deviation of the blur at the sharpest edges, in the camera's pixels."""
    brightest: float
    burnt: float
    """The share of the screen that is pure white."""
    glare: tuple[str, ...]
    """Regions that are washed out."""
    span: float
    """From an index's rank to its suit, in the camera's pixels."""
    span_seen: bool
    """If not, no card was in view, and `span` is that of a usual deck."""


def _slope(grey: Image) -> Array:
    return np.asarray(cv2.magnitude(cv2.Scharr(grey, cv2.CV_32F, 1, 0), cv2.Scharr(grey, cv2.CV_32F, 0, 1)))


def blur_of(picture: Image) -> float:
    """Returns the blur in pixels, from how much a further blur flattens the sharpest edges."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY).astype(np.float32)
    ours, again = _slope(cv2.GaussianBlur(grey, (0, 0), 0.7)), _slope(cv2.GaussianBlur(grey, (0, 0), _REBLUR))
    edges = again >= np.quantile(again, 0.997)
    ratio = max(float(np.median(ours[edges] / np.maximum(again[edges], 1e-3))), 1.01) ** 2
    # What the first smoothing and the gradient's own kernel add is taken off.
    return float(np.sqrt(max((_REBLUR**2 - 0.49 * ratio) / (ratio - 1) - 0.4, 0.0)))


def _washed_out(screen: Image, profile: ScreenLayout, named: list[Placed]) -> tuple[str, ...]:
    """Returns the regions with a patch that has nothing dark in it, apart from the white of a named card."""
    side = round(profile.screen.card[1] * 0.45) | 1
    darkest = cv2.erode(cv2.blur(screen, (3, 3)).min(axis=2), np.ones((side, side), np.uint8))
    washed = darkest > max(_WASHED_LEVEL, float(np.median(darkest)) + _WASHED_ABOVE_USUAL)
    for card in named:
        x, y, width, height = card.reading().box
        washed[max(y, 0) : y + height, max(x, 0) : x + width] = False
    return tuple(name for name, (x, y, w, h) in profile.boxes() if washed[y : y + h, x : x + w].sum() > side**2 / 20)


def assess(frame: Image, corners: Array, profile: ScreenLayout, recognizer: Recognizer) -> Quality:
    """Takes a frame and the screen's corners in it, and returns the measurements of the view."""
    screen = geometry.rectify(frame, corners, profile.screen.size)
    scale = float(min(np.hypot(*(corners[3] - corners[0])), np.hypot(*(corners[2] - corners[1])))) / len(screen)
    named = [card for card in Survey(recognizer, screen, profile).cards if "?" not in card.card]
    spans = [card.index.span for card in named if card.index]
    x, y, width, height = cv2.boundingRect(np.clip(corners, 0, np.array(frame.shape[1::-1]) - 1).astype(np.int32))
    return Quality(
        blur=blur_of(frame[y : y + height, x : x + width]),
        brightest=float(np.quantile(screen[::2, ::2].max(axis=2), 0.995)),
        burnt=float((screen[::2, ::2].min(axis=2) >= _BURNT).mean()),
        glare=_washed_out(screen, profile, named),
        span=scale * float(np.median(spans or [USUAL_SPAN * profile.screen.card[1]])),
        span_seen=bool(spans),
    )
