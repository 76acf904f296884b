"""Measures a lens's distortion from views of a chessboard, and takes it out of each frame."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from rig.devices.frames import Camera, Frame
from rig.errors import InputError, RigError
from rig.pixels import Array, Image
from rig.schema.bench import Lens

BOARD = (9, 6)
"""Inner corners, across and down."""
FEWEST_VIEWS = 6
LEAST_COVER = 0.45
WORST_ERROR = 1.5
"""Pixels, in a picture of up to `FULL_HD_WIDTH`. A wider picture is allowed more, in proportion."""
FULL_HD_WIDTH = 1920
SHAPE_TOLERANCE = 0.01
"""How far a picture's aspect ratio may be from that at which the lens was measured."""
DRAW_BACK = 0.25
"""Straightening a barrel pushes the screen's corners outward, so the view is widened by this share of the barrel."""


def chessboard(square: int = 200) -> Image:
    cells = np.indices((BOARD[1] + 1, BOARD[0] + 1)).sum(axis=0) % 2 * 255
    return np.pad(np.kron(cells, np.ones((square, square))), square // 2, constant_values=255).astype(np.uint8)


def find_board(picture: Image) -> Array | None:
    found, corners = cv2.findChessboardCornersSB(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), BOARD)
    if not found:
        return None
    return np.asarray(corners).reshape(-1, 2)


def cover(views: Sequence[Array], size: tuple[int, int]) -> float:
    """Returns the share of the frame that the views span. Outside it, the distortion is a guess."""
    if not views:
        return 0.0
    return cv2.contourArea(cv2.convexHull(np.concatenate(views))) / (size[0] * size[1])


def calibrate(views: Sequence[Array], size: tuple[int, int]) -> Lens:
    """Returns the lens that explains `views`. Raises InputError if they are too few, too central or at odds."""
    if len(views) < FEWEST_VIEWS:
        raise InputError(f"the whole chessboard was found in {len(views)} view(s), and {FEWEST_VIEWS} are needed")
    if (spanned := cover(views, size)) < LEAST_COVER:
        raise InputError(f"the chessboard covered only {spanned:.0%} of the picture; show it near each corner too")
    grid = np.zeros((BOARD[0] * BOARD[1], 3), np.float32)
    grid[:, :2] = np.indices(BOARD[::-1])[::-1].reshape(2, -1).T
    # Two radial terms describe a webcam, and more of them run wild beyond the views.
    plain = cv2.CALIB_FIX_K3 | cv2.CALIB_ZERO_TANGENT_DIST | cv2.CALIB_FIX_ASPECT_RATIO
    error, matrix, terms, *_ = cv2.calibrateCamera(
        [grid] * len(views), views, size, np.eye(3), np.zeros(5), flags=plain
    )
    if not error <= WORST_ERROR * max(1, size[0] / FULL_HD_WIDTH):
        raise InputError(f"the views disagree by {error:.1f} pixels; keep the board flat and still, and the zoom fixed")
    (focal, _, x), (_, _, y), _ = matrix.round(2).tolist()
    k1, k2 = terms.ravel()[:2].round(5).tolist()
    return Lens(size=size, focal=focal, centre=(x, y), radial=(k1, k2), error=round(error, 2))


class Straightened:
    """Frames are stored as straightened, so that a replay needs no lens."""

    def __init__(self, camera: Camera, lens: Lens) -> None:
        self._camera = camera
        self._lens = lens
        self._maps: tuple[Array, Array] | None = None

    def _prepare(self, size: tuple[int, int]) -> tuple[Array, Array]:
        lens = self._lens
        scale = size[0] / lens.size[0]
        if abs(size[1] / lens.size[1] / scale - 1) > SHAPE_TOLERANCE:
            raise RigError(f"the lens was measured at {lens.size}, and the picture, {size}, has another shape")
        focal = lens.focal * scale
        x, y = (np.array(lens.centre) + 0.5) * scale - 0.5
        matrix = np.array([[focal, 0, x], [0, focal, y], [0, 0, 1]])
        terms = np.array([*lens.radial, 0, 0])
        shrink = 1 + min(lens.radial[0], 0) * DRAW_BACK
        wider = np.array([[focal * shrink, 0, x], [0, focal * shrink, y], [0, 0, 1]])
        across, down = cv2.initUndistortRectifyMap(matrix, terms, np.eye(3), wider, size, cv2.CV_16SC2)
        return across, down

    def frame(self) -> Frame:
        frame = self._camera.frame()
        if self._maps is None:
            height, width = frame.image.shape[:2]
            self._maps = self._prepare((width, height))
        image = cv2.remap(frame.image, *self._maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return replace(frame, image=image, jpeg=None)

    def close(self) -> None:
        self._camera.close()
