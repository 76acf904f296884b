"""Reads the zones of a table as its profile lays them out. It is told nothing of what to expect."""

from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

import cv2
import numpy as np

from rig.pixels import Array, Image
from rig.schema.bench import Corners
from rig.table.schema.events import ZoneReading
from rig.table.schema.profile import Denomination, TableProfile, part
from rig.table.vision.cards import SQUARE, inside, read_cards
from rig.table.vision.cloth import Cloth
from rig.vision import geometry
from rig.vision import piece_contract as contract
from rig.vision.aim import Aim
from rig.vision.indices import Recognizer
from rig.vision.pieces import Piece, PieceFinder

NETWORKS = ("finder", "reader", "spotter", "sorter")
SURE = 0.9
"""The probability from which a piece's kind, colour or face is acted on."""
FAIRLY_SURE = 0.7
"""Enough for a button or a cube. Only a chip adds to a sum, and a button is large and alone."""
CUBE_IN_ITS_PLACE = 0.25
"""Enough for a cube in a cube's zone, where little else is put."""
SMALLEST_CHIP = 0.75
LARGEST_CHIP = 1.33
"""As multiples of the profile's chip size."""
SAMPLE_REACH = 32.0
"""How far, in CIELAB, a chip may look from its profile's sample."""


def _lab(colour: Array) -> Array:
    """Lightness counts half: it is what changes from one end of a table to the other."""
    return np.asarray(
        cv2.cvtColor((colour / 255).astype(np.float32).reshape(1, 1, 3), cv2.COLOR_BGR2Lab)[0, 0] * [0.5, 1, 1]
    )


def _by_name(piece: Piece, chips: Mapping[str, Denomination]) -> str | None:
    """The chip's plain colour, if the table has one of that name with no sample."""
    if piece.colour not in chips or chips[piece.colour].sample:
        return None
    needed = SURE
    if not any(chip.sample for chip in chips.values()):
        # The only colours that a chip here can be mistaken for are the table's own, and those with no name.
        rivals = sum(odds for name, odds in zip(contract.COLOURS, piece.colours, strict=True) if name in chips)
        needed = max(0.5, 0.95 * rivals)
    if piece.colours.max() < needed:
        return None
    return piece.colour


def _nearest_samples(piece: Piece, chips: Mapping[str, Denomination]) -> list[tuple[float, str]]:
    """The distance to each sampled colour with its name, the nearest first."""
    distances = []
    for name, chip in chips.items():
        if chip.sample:
            sample = np.array(list(bytes.fromhex(chip.sample[1:]))[::-1])
            distances.append((float(np.linalg.norm(_lab(sample) - _lab(piece.body))), name))
    return sorted(distances)


def denomination(piece: Piece, chips: Mapping[str, Denomination]) -> str | None:
    """Returns which of the table's chips this is, or None if that is unclear."""
    named = _by_name(piece, chips)
    samples = _nearest_samples(piece, chips)
    if not samples or samples[0][0] > SAMPLE_REACH:
        return named
    (distance, sampled), *rivals = samples
    if named:
        # A sampled pink and a plain red, say: only a close match to the sample decides.
        if distance < SAMPLE_REACH / 2:
            return sampled
        if distance > SAMPLE_REACH * 0.75:
            return named
        return None
    if rivals and rivals[0][0] <= 1.5 * distance:
        return None
    return sampled


def _is_button(piece: Piece) -> bool:
    return bool(piece.kind == "button" and piece.kinds.max() >= FAIRLY_SURE)


def _is_cube(piece: Piece, zone: str) -> bool:
    needed = FAIRLY_SURE
    if part(zone) == "cube":
        needed = CUBE_IN_ITS_PLACE
    return bool(piece.kinds[contract.CUBE] > needed)


def _is_chip(piece: Piece, radius: float) -> bool:
    sure = piece.kind == "chip" and piece.kinds.max() >= SURE
    return bool(sure and SMALLEST_CHIP < piece.circle[2] / radius < LARGEST_CHIP)


class TableReader:
    def __init__(self, profile: TableProfile, corners: Corners, models: Path | None = None) -> None:
        self.profile = profile
        self._boxes = dict(profile.boxes())
        self.aim = Aim(corners, profile)
        self._cards = Recognizer(models)
        self._pieces = PieceFinder(models)

    def rectify(self, frame: Image) -> Image | None:
        """None until the table has been found."""
        if self.aim.corners is None:
            self.aim.update(frame)
        if self.aim.corners is None:
            return None
        return geometry.rectify(frame, self.aim.corners, self.profile.table.size)

    def follow(self, frame: Image) -> bool:
        """Whether the camera has been nudged, so that frames must be rectified anew."""
        before = self.aim.corners
        self.aim.update(frame)
        return before is None or self.aim.corners is None or bool(np.abs(self.aim.corners - before).max() > 2)

    def read(self, table: Image, zones: Iterable[str]) -> dict[str, ZoneReading]:
        """`table` is a rectified frame."""
        cloth = Cloth(table, self.profile.table)
        readings = {}
        for name in zones:
            x, y, width, height = box = self._boxes[name]
            margin = round(self.profile.table.chip * 0.5)
            origin = np.maximum([x - margin, y - margin], 0)
            crop = table[origin[1] : y + height + margin, origin[0] : x + width + margin]
            if part(name) in ("board", "cards"):
                reading, footprints = read_cards(self._cards, crop, origin, box, cloth)
            else:
                reading, footprints = self._read_pieces(name, crop, origin)
            if cloth.covered(box, footprints):
                reading = ZoneReading(covered=True)
            readings[name] = reading
        return readings

    def _read_pieces(self, name: str, crop: Image, origin: Array) -> tuple[ZoneReading, list[Array]]:
        radius = self.profile.table.chip / 2
        near = self._pieces.at_size(crop, radius)
        chips: Counter[str] = Counter()
        unknown = 0
        button = False
        cubes = []
        for piece in near:
            if not inside(self._boxes[name], piece.circle[:2] + origin):
                continue
            if _is_button(piece):
                button = True
            elif _is_cube(piece, name):
                cubes.append(piece)
            elif _is_chip(piece, radius) and (colour := denomination(piece, self.profile.denominations(name))):
                chips[colour] += 1
            else:
                unknown += 1
        face = None
        if len(cubes) == 1:
            face = cubes[0].face
        face_confidence = 0.0
        if cubes:
            face_confidence = round(float(cubes[0].faces.max()), 4)
        reading = ZoneReading(
            chips=dict(sorted(chips.items())),
            unknown=unknown,
            button=button,
            cube=bool(cubes),
            face=face,
            face_confidence=face_confidence,
        )
        return reading, [piece.circle[:2] + origin + 1.15 * SQUARE * piece.circle[2] for piece in near]
