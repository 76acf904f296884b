"""Finds chips, dealer buttons and cubes. The only module that knows the spotter and the sorter."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from scipy.special import softmax

from rig.pixels import Array, Image
from rig.vision import piece_contract as contract
from rig.vision import weights
from rig.vision.contract import resize

MOST_CANDIDATES = 600
CANDIDATE = 0.1
"""The spotter's score from which the sorter is asked."""
LARGEST_LEVEL, SMALLEST_LEVEL = 1800, 64
"""The longer side, in pixels, at which a picture with no set-up is searched."""
SURE_FACE, SURE_COLOUR = 0.7, 0.5
"""The probabilities from which a cube's face and a chip's colour are named."""
_SORTER_VETO, _SPOTTER_INSISTS = 0.9, 0.4
"""A candidate is dropped if the sorter is so sure that it is nothing, unless the spotter's score is above this."""
_ALIKE_SIZES, _POSSIBLE_SIZES = (0.75, 1.4), (0.5, 2)
"""A radius over the usual chip's: for a piece that is only likely, and for a chip that is beyond doubt."""
_LONE_MARKER = 0.75
"""The spotter's score for a button or a cube that no chip vouches for. A key or an icon scores less."""
_FEW = 4
"""Fewer candidates than this are each seen from four sides, and more from two."""


@dataclass(frozen=True)
class Piece:
    """A chip, stack, button or cube. `kinds`, `colours` and `faces` are probabilities over their classes."""

    circle: Array
    """Its x, y and radius."""
    score: float
    """The spotter's."""
    kinds: Array
    colours: Array
    faces: Array
    body: Array
    """Blue, green and red of a chip's body, as the camera shows it."""

    @property
    def kind(self) -> str:
        return contract.KINDS[int(self.kinds[: contract.NONE].argmax())]

    @property
    def presence(self) -> float:
        return float(1 - self.kinds[contract.NONE])

    @property
    def colour(self) -> str:
        return contract.COLOURS[int(self.colours.argmax())]

    @property
    def sample(self) -> str:
        return "#" + bytes(self.body[::-1].round().astype(np.uint8)).hex()

    @property
    def face(self) -> int | None:
        if self.faces.max() < SURE_FACE:
            return None
        return int(self.faces.argmax()) + 1


def spot(spotter: weights.Net, image: Image, scale: float, least: float) -> Array:
    """Returns rows of x, y, radius and score, in the image's own pixels, the best first."""
    height, width = image.shape[:2]
    size = max(8, round(width * scale)), max(8, round(height * scale))
    below, beside = (-side % contract.SPOTTER_MULTIPLE for side in size[::-1])
    cells = spotter(cv2.copyMakeBorder(resize(image, size), 0, below, 0, beside, cv2.BORDER_REPLICATE)[None])[0][0]
    cross = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
    peaks = cells[0] >= cv2.dilate(cells[0], cross)
    least_logit = np.log(least / (1 - least))
    rows, columns = np.nonzero(peaks & (cells[0] > least_logit))
    logits, dx, dy, sizes = cells[:, rows, columns]
    x = (columns + 0.5 + dx) * contract.SPOTTER_STRIDE * width / size[0] - 0.5
    y = (rows + 0.5 + dy) * contract.SPOTTER_STRIDE * height / size[1] - 0.5
    found = np.column_stack([x, y, np.exp(sizes) * contract.USUAL_RADIUS / scale, 1 / (1 + np.exp(-logits))])
    found = found[(x < width) & (y < height)]
    return np.asarray(found[np.argsort(-found[:, 3])][:MOST_CANDIDATES])


def _same_place(a: Piece, b: Piece) -> bool:
    """Whether two circles are one piece. Those of a size may overlap, but a much smaller one is an inlay or a pip."""
    small, large = sorted((a.circle[2], b.circle[2]))
    apart = np.hypot(*(a.circle - b.circle)[:2])
    if small > 0.7 * large:
        return bool(apart < 0.45 * large)
    return bool(apart < 0.9 * large)


def _distinct(pieces: list[Piece]) -> list[Piece]:
    """Returns the surest piece in each place."""
    kept: list[Piece] = []
    for piece in sorted(pieces, key=lambda piece: -piece.presence * (1 + piece.score)):
        if not any(_same_place(piece, rival) for rival in kept):
            kept.append(piece)
    return kept


def _possible(piece: Piece) -> bool:
    return piece.presence > 0.3 and piece.presence + piece.score > 1


def _likely(piece: Piece) -> bool:
    return piece.presence > 0.7 and piece.score > 0.25


def _beyond_doubt(piece: Piece) -> bool:
    return bool(piece.kinds[: contract.NONE].max() > 0.93 and piece.score > 0.6)


def _credible(piece: Piece, chip_radius: float) -> bool:
    """Whether to report a piece. Chips are all of one size, so those that are beyond doubt vouch for their like."""
    size = piece.circle[2] / chip_radius
    if _likely(piece) and _ALIKE_SIZES[0] < size < _ALIKE_SIZES[1]:
        return True
    if not _beyond_doubt(piece):
        return False
    if piece.kind in ("button", "cube"):
        return piece.score > _LONE_MARKER
    return bool(_POSSIBLE_SIZES[0] < size < _POSSIBLE_SIZES[1])


class PieceFinder:
    def __init__(self, models: Path | None = None) -> None:
        self._spotter, self._sorter = weights.load("spotter", models), weights.load("sorter", models)

    def _sort(self, image: Image, found: Array, turns: int) -> list[Piece]:
        """Returns the candidates that the sorter accepts. It corrects each circle, then looks from `turns` sides."""
        if not len(found):
            return []
        kinds, _, _, shifts, _ = self._sorter(np.stack([contract.cut_piece(image, row[:3]) for row in found]))
        real = (softmax(kinds, axis=1)[:, contract.NONE] < _SORTER_VETO) | (found[:, 3] > _SPOTTER_INSISTS)
        found, shifts = found[real], shifts[real] / 4
        if not len(found):
            return []
        circles = np.column_stack([found[:, :2] + shifts[:, :2] * found[:, 2:3], found[:, 2] * np.exp(shifts[:, 2])])
        crops = np.stack([contract.cut_piece(image, circle) for circle in circles])
        views = np.concatenate([np.rot90(crops, turn, (1, 2)) for turn in range(1, turns + 1)])
        kinds, colours, faces, _, bodies = (
            output.reshape(turns, len(crops), -1).mean(axis=0) for output in self._sorter(views)
        )
        odds = [softmax(logits, axis=1) for logits in (kinds, colours, faces)]
        bodies = np.clip(bodies / 4 + 0.5, 0, 1) * 255
        return [
            Piece(circles[n], float(found[n, 3]), odds[0][n], odds[1][n], odds[2][n], bodies[n])
            for n in range(len(crops))
        ]

    def at_size(self, image: Image, radius: float) -> list[Piece]:
        """Returns whatever may be a piece, where a chip's size is known."""
        found = spot(self._spotter, image, 0.92 * contract.USUAL_RADIUS / radius, CANDIDATE)
        turns = 2
        if len(found) < _FEW:
            turns = 4
        return _distinct([piece for piece in self._sort(image, found, turns) if _possible(piece)])

    def anywhere(self, image: Image) -> list[Piece]:
        """Returns the pieces of any picture, with no set-up."""
        side = max(image.shape[:2])
        least, most = contract.SPOTTER_RADIUS
        scale = min(1.5, LARGEST_LEVEL / side)
        pieces = []
        while side * scale >= SMALLEST_LEVEL:
            found = spot(self._spotter, image, scale, 2 * CANDIDATE)
            seen_radii = found[:, 2] * scale
            pieces += self._sort(image, found[(seen_radii > least) & (seen_radii < most)], turns=4)
            scale /= 1.7
        pieces = _distinct([piece for piece in pieces if piece.presence > 0.5])
        radii = [piece.circle[2] for piece in pieces if _beyond_doubt(piece) and piece.kind in ("chip", "stack")]
        chip_radius = float(np.median(radii or [np.inf]))
        return [piece for piece in pieces if _credible(piece, chip_radius)]


def count_chips(pieces: list[Piece]) -> tuple[dict[str, int], int]:
    """Returns the single chips by colour, and how many stacks or chips could not be counted."""
    chips = [piece for piece in pieces if piece.kind in ("chip", "stack")]
    named = Counter(piece.colour for piece in chips if piece.kind == "chip" and piece.colours.max() > SURE_COLOUR)
    return {colour: named[colour] for colour in contract.COLOURS if named[colour]}, len(chips) - named.total()
