"""Finds the rows of a field that hold lettering, by its upright strokes."""

from itertools import groupby, pairwise

import cv2
import numpy as np

from rig.pixels import Array, Image, brightest

_INKED_ROW = 0.12
"""A row holds lettering if it has this share of the strongest row's strokes."""
_FAINTEST_STROKE = 60
_FAINTEST_EDGE = 8
"""In grey levels. The digits of the darkest real LCD that was measured come to 19."""
_THREE_BY_THREE = np.ones((3, 3), np.uint8)
_LEAST_FILLED = 0.2
"""Lettering fills at least this share of a field's height."""
_MARGIN = 0.27
"""Above and below the lettering, as a share of its height."""
_LOWEST_LINE, _SMALLEST_LINE = 7, 0.35
"""A line is this many pixels tall, and this share of the tallest one. Less is an accent, a rule or a row of dots."""
_THICKEST_FRAME = 0.17
"""As a share of the field's height. Anything thicker might hide a digit."""
_BETWEEN_LINES = 0.06
"""Rows with less than this share of the strongest row's strokes part two lines."""
_BOLD = 0.55
"""As a share of the strongest stroke."""


def _upright_strokes(field: Image) -> Image:
    return brightest(np.abs(cv2.Sobel(cv2.blur(field, (3, 3)), cv2.CV_16S, 1, 0)))


def _stroke_shares(field: Image) -> Array:
    """Returns each row's strokes as a share of the strongest row's. All are 0 where nothing stands out."""
    strokes = _upright_strokes(field).astype(np.float32)
    energy = (strokes**2).mean(axis=1)
    if strokes.max() < _FAINTEST_STROKE or not np.ptp(energy):
        return np.zeros(len(field))
    return np.asarray((energy - energy.min()) / np.ptp(energy))


def is_featureless(field: Image) -> bool:
    """Whether it holds nothing but a camera's noise, which a reader that stretches the contrast would puzzle over."""
    smooth = cv2.GaussianBlur(cv2.cvtColor(field, cv2.COLOR_BGR2GRAY), (5, 5), 0)
    in_grey = cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, _THREE_BY_THREE).max()
    if in_grey >= _FAINTEST_EDGE:
        return False
    in_colour = cv2.morphologyEx(cv2.GaussianBlur(field, (5, 5), 0), cv2.MORPH_GRADIENT, _THREE_BY_THREE).max()
    return bool(in_colour < 2 * _FAINTEST_EDGE)


def close_up(field: Image) -> Image:
    """Returns the rows that hold lettering, which in a loosely drawn box would get too few of a network's rows."""
    rows = np.nonzero(_stroke_shares(field) > _INKED_ROW)[0]
    if len(rows) < _LEAST_FILLED * len(field):
        return field
    margin = round(_MARGIN * (rows[-1] + 1 - rows[0]))
    return field[max(rows[0] - margin, 0) : rows[-1] + 1 + margin]


def clear_of_edges(field: Image) -> Image:
    """Returns the rows that lie between whatever reaches in from above and from below, such as the end of a card."""
    off_ground = brightest(cv2.absdiff(field, np.full_like(field, np.median(field, axis=(0, 1)))))
    bare = np.flatnonzero(off_ground.max(axis=1) < _FAINTEST_STROKE / 2)
    if len(bare) < 2:
        return field
    return field[bare[0] : bare[-1] + 1]


def inside_frame(field: Image) -> Image:
    """Returns the field less any side of a frame: a thin line in its outer third that runs from top to bottom."""
    off_ground = brightest(np.abs(field - np.median(field, axis=(0, 1))).astype(np.uint8))
    marks = cv2.connectedComponentsWithStats((off_ground > off_ground.max() // 4).astype(np.uint8))[2][1:]
    height, width = field.shape[:2]
    start, end = 0, width
    for left, _, across, down, area in marks:
        if down < height or area / down > _THICKEST_FRAME * height:
            continue
        if left + across < width / 3:
            start = max(start, left + across + 1)
        elif left > 2 * width / 3:
            end = min(end, left - 1)
    return field[:, start:end]


def boldest(field: Image) -> Image:
    """Returns the columns that hold its strongest strokes, without fainter print to either side."""
    strokes = _upright_strokes(field).max(axis=0)
    columns = np.flatnonzero(strokes >= _BOLD * strokes.max())
    margin = len(field) // 8
    return field[:, max(columns[0] - margin, 0) : columns[-1] + 1 + margin]


def split(field: Image) -> list[Image]:
    """Returns the field cut between its lines, from the top. One with a single line, or none, stays whole."""
    runs, top = [], 0
    for inked, rows in groupby((_stroke_shares(field) > _BETWEEN_LINES).tolist()):
        height = len(list(rows))
        if inked:
            runs.append(range(top, top + height))
        top += height
    least = max(_LOWEST_LINE, _SMALLEST_LINE * max(map(len, runs), default=0))
    lines = [run for run in runs if len(run) >= least]
    cuts = [(above.stop + below.start) // 2 for above, below in pairwise(lines)]
    return [field[start:end] for start, end in pairwise([0, *cuts, len(field)])]
