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


@dataclass(frozen=True)
class Piece:
    circle: Array
    score: float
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
        return int(self.faces.argmax()) + 1 if self.faces.max() >= 0.7 else None


def spot(spotter: weights.Net, image: Image, scale: float, least: float) -> Array:
    """Rows of x, y, radius and score, in the image's own pixels, the best first."""
    height, width = image.shape[:2]
    size = max(8, round(width * scale)), max(8, round(height * scale))
    below, beside = (-side % contract.SPOTTER_MULTIPLE for side in size[::-1])
    cells = spotter(cv2.copyMakeBorder(resize(image, size), 0, below, 0, beside, cv2.BORDER_REPLICATE)[None])[0][0]
    cross = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
    rows, columns = np.nonzero((cells[0] >= cv2.dilate(cells[0], cross)) & (cells[0] > np.log(least / (1 - least))))
    logits, dx, dy, sizes = cells[:, rows, columns]
    x = (columns + 0.5 + dx) * contract.SPOTTER_STRIDE * width / size[0] - 0.5
    y = (rows + 0.5 + dy) * contract.SPOTTER_STRIDE * height / size[1] - 0.5
    found = np.column_stack([x, y, np.exp(sizes) * contract.USUAL_RADIUS / scale, 1 / (1 + np.exp(-logits))])
    found = found[(x < width) & (y < height)]
    return np.asarray(found[np.argsort(-found[:, 3])][:MOST_CANDIDATES])


def _distinct(pieces: list[Piece]) -> list[Piece]:
    """One for each place. A much smaller circle inside a piece is its inlay, or one of its pips."""
    kept: list[Piece] = []
    for piece in sorted(pieces, key=lambda piece: -piece.presence * (1 + piece.score)):
        for rival in kept:
            small, large = sorted((piece.circle[2], rival.circle[2]))
            if np.hypot(*(piece.circle - rival.circle)[:2]) < large * (0.45 if small > 0.7 * large else 0.9):
                break
        else:
            kept.append(piece)
    return kept


class PieceFinder:
    def __init__(self, models: Path | None = None) -> None:
        self._spotter, self._sorter = weights.load("spotter", models), weights.load("sorter", models)

    def _sort(self, image: Image, found: Array, turns: int) -> list[Piece]:
        """Let the sorter correct each circle, then look again from several sides."""
        if not len(found):
            return []
        kinds, _, _, shifts, _ = self._sorter(np.stack([contract.cut_piece(image, row[:3]) for row in found]))
        real = (softmax(kinds, axis=1)[:, contract.NONE] < 0.9) | (found[:, 3] > 0.4)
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
        """Whatever may be a piece, where a chip's size is known."""
        found = spot(self._spotter, image, 0.92 * contract.USUAL_RADIUS / radius, CANDIDATE)
        return _distinct(
            [
                piece
                for piece in self._sort(image, found, 4 if len(found) < 4 else 2)
                if piece.presence > 0.3 and piece.presence + piece.score > 1
            ]
        )

    def anywhere(self, image: Image) -> list[Piece]:
        """The pieces of any picture, with no set-up."""
        side, (low, high) = max(image.shape[:2]), contract.SPOTTER_RADIUS
        scale, pieces = min(1.5, LARGEST_LEVEL / side), []
        while side * scale >= SMALLEST_LEVEL:
            found = spot(self._spotter, image, scale, 2 * CANDIDATE)
            pieces += self._sort(image, found[(found[:, 2] * scale > low) & (found[:, 2] * scale < high)], 4)
            scale /= 1.7
        pieces = _distinct([piece for piece in pieces if piece.presence > 0.5])
        # Chips are all of one size, so those that are beyond doubt vouch for their like.
        sure = [piece for piece in pieces if piece.kinds[: contract.NONE].max() > 0.93 and piece.score > 0.6]
        radii = [piece.circle[2] for piece in sure if piece.kind in ("chip", "stack")]
        usual = float(np.median(radii)) if radii else np.inf
        return [
            piece
            for piece in pieces
            if (0.7 < piece.circle[2] / usual < 1.4 and piece.presence > 0.7 and piece.score > 0.25)
            or (
                any(piece is other for other in sure)
                and (piece.kind in ("button", "cube") or 0.5 < piece.circle[2] / usual < 2)
            )
        ]


def count_chips(pieces: list[Piece]) -> tuple[dict[str, int], int]:
    """Single chips by colour, and how many stacks or chips could not be counted."""
    chips = [piece for piece in pieces if piece.kind in ("chip", "stack")]
    named = Counter(piece.colour for piece in chips if piece.kind == "chip" and piece.colours.max() > 0.5)
    return {colour: named[colour] for colour in contract.COLOURS if named[colour]}, len(chips) - named.total()
