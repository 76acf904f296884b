"""Which zones of a table have changed since they were read, and how long each has been at rest."""

from collections.abc import Iterable

import cv2
import numpy as np

from rig.pixels import Image
from rig.table.schema.profile import TableProfile

CELLS_A_CHIP = 14
"""The picture is compared at this many cells to a chip's width, which still shows a cube's pips."""
LEVEL_NOISE = 30
"""A cell has changed if one of its colours has moved by more than this, out of 255."""
FEWEST_CHANGED_CELLS = 3


class ZoneMotion:
    def __init__(self, profile: TableProfile) -> None:
        self._shrink = max(1, round(profile.table.chip / CELLS_A_CHIP))
        self._windows = {
            name: np.s_[y // self._shrink : (y + h) // self._shrink, x // self._shrink : (x + w) // self._shrink]
            for name, (x, y, w, h) in profile.boxes()
        }
        self._rest: dict[str, tuple[Image, float]] = {}
        self._read: dict[str, Image] = {}
        self._light: Image | None = None
        self._t = 0.0

    def _levelled(self, table: Image) -> Image:
        """Small, and at the exposure of the first frame."""
        height, width = (side // self._shrink for side in table.shape[:2])
        small = cv2.resize(
            table[: height * self._shrink, : width * self._shrink], (width, height), interpolation=cv2.INTER_AREA
        )
        light = small[::6, ::6].sum(axis=2) + 24.0
        if self._light is None:
            self._light = light
        return cv2.convertScaleAbs(small, alpha=float(np.clip(np.median(self._light / light), 0.5, 2)))

    @staticmethod
    def _differ(before: Image, after: Image) -> bool:
        changed = (cv2.absdiff(before, after) > LEVEL_NOISE).any(axis=2)
        return bool(np.count_nonzero(changed) >= FEWEST_CHANGED_CELLS)

    def see(self, table: Image, t: float) -> None:
        small = self._levelled(table)
        self._t = t
        for zone, window in self._windows.items():
            if zone not in self._rest or self._differ(self._rest[zone][0], small[window]):
                self._rest[zone] = small[window], t

    def unread(self) -> dict[str, float]:
        """Each zone that looks otherwise than when it was read, and the seconds for which it has rested."""
        return {
            zone: self._t - since + 1e-6
            for zone, (view, since) in self._rest.items()
            if zone not in self._read or (self._read[zone] is not view and self._differ(self._read[zone], view))
        }

    def mark_read(self, zones: Iterable[str]) -> None:
        self._read |= {zone: self._rest[zone][0] for zone in zones}
