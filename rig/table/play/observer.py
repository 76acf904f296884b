"""Watches a table zone by zone: waits out arms and hands, reads what has changed, and journals it."""

from collections import deque
from collections.abc import Callable, Iterable
from itertools import count

from rig.devices.frames import Camera, Frame
from rig.errors import RigError
from rig.pixels import Image
from rig.record.folder import RunFolder
from rig.schema.journal import Timed
from rig.schema.reading import FRAMES_NEEDED
from rig.table.audit.still import Still, fuse, has_gaps, next_still
from rig.table.audit.tracker import LONGEST_BLINK
from rig.table.schema.events import Gap, TableLook
from rig.table.schema.profile import part
from rig.table.vision.motion import ZoneMotion
from rig.table.vision.zones import TableReader
from rig.vision.screen import as_quad

MOST_FRAMES = 4
"""A zone with unread parts is given this many."""
PATIENCE = 3
"""A zone that has rested this many times `timing.still` is read although others still move."""
SEARCH = 30.0
Entries = Callable[[float], Iterable[Timed]]
"""Given the time of the latest frame, whatever has been keyed or logged since it was last asked."""


class TableObserver:
    def __init__(
        self,
        camera: Camera,
        reader: TableReader,
        folder: RunFolder,
        record: Callable[[Timed], None],
        entries: Iterable[Entries] = (),
    ) -> None:
        self._camera = camera
        self._reader = reader
        self._folder = folder
        self._record = record
        self._profile = reader.profile
        self._entries = list(entries)
        self._motion = ZoneMotion(self._profile)
        self._recent: deque[tuple[Frame, Image]] = deque(maxlen=FRAMES_NEEDED)
        self._stills = count(1)
        self._first: float | None = None
        self.t = 0.0
        self.still: Still | None = None

    def _grab(self) -> bool:
        frame = self._camera.frame()
        if self._first is not None and frame.t - self.t > LONGEST_BLINK:
            self._record(Gap(t=frame.t, since=self.t, cause=f"the camera sent no frame for {frame.t - self.t:.0f} s"))
        self.t = frame.t
        if self._first is None:
            self._first = frame.t
        for source in self._entries:
            for event in source(frame.t):
                self._record(event)
        table = self._reader.rectify(frame.image)
        if table is None and self.t - self._first > SEARCH:
            name, _ = self._folder.save_frame(frame)
            raise RigError(f"no table was found in the camera's picture ({name}); give the table's camera.corners")
        if table is not None:
            self._recent.append((frame, table))
            self._motion.see(table, frame.t)
        return table is not None

    def _look(self, number: int, frame: Frame, table: Image, zones: list[str]) -> TableLook:
        assert self._reader.aim.corners is not None
        name, digest = self._folder.save_frame(frame)
        return TableLook(
            t=frame.t,
            still=number,
            frame=name,
            sha256=digest,
            corners=as_quad(self._reader.aim.corners),
            zones=self._reader.read(table, zones),
        )

    def _due(self) -> list[str]:
        rests = self._motion.unread()
        still = self._profile.timing.still
        rested = [zone for zone, rest in rests.items() if rest >= still]
        if not rested or (len(rested) < len(rests) and max(rests.values()) < PATIENCE * still):
            return []
        # A card that is swapped for its like changes few pixels, so the board is read again with every hand that is shown.
        if (
            any(part(zone) == "cards" for zone in rested)
            and "board" not in rests
            and self.still
            and self.still.named("board")
        ):
            rested.append("board")
        return rested

    def poll(self) -> bool:
        """Takes a frame. True if that gave a new still."""
        if not self._grab() or len(self._recent) < FRAMES_NEEDED or not (zones := self._due()):
            return False
        if self._reader.follow(self._recent[-1][0].image):
            self._recent.clear()
            return False
        number = next(self._stills)
        self._motion.mark_read(zones)
        looks = [self._look(number, frame, table, zones) for frame, table in self._recent]
        moving = tuple(self._motion.unread())
        while len(looks) < MOST_FRAMES:
            gaps = [z for z in zones if (seen := fuse(z, looks, self._profile)) and has_gaps(z, seen, self._profile)]
            if not gaps or not self._grab() or not (zones := [z for z in gaps if z not in self._motion.unread()]):
                break
            looks.append(self._look(number, *self._recent[-1], zones))
        looks = [look.model_copy(update={"moving": moving}) for look in looks]
        for look in looks:
            self._record(look)
        self.still = next_still(self.still, looks, self._profile)
        if not any(has_gaps(zone, seen, self._profile) for zone, seen in self.still.zones.items()):
            self._reader.aim.vouch(self._recent[-1][0].image)
        return True
