"""A table's recorded frames: how long they are needed, and how they are read again."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from rig.pixels import Image
from rig.record.budget import FrameSpan
from rig.run.session import Session
from rig.schema.journal import Resume, SavedFrame, Timed
from rig.table.play.log import TypedLog
from rig.table.schema.events import Entry, TableLook
from rig.table.schema.profile import TableProfile
from rig.table.vision.zones import TableReader
from rig.vision import geometry


class ZoneRetention:
    """A still reads only the zones that changed, so its frames are needed until each of those is read again."""

    look_back = 1

    def __init__(self) -> None:
        self._current: list[tuple[TableLook, set[str]]] = []
        """Each look that is still the evidence for some zones, with those zones."""

    def superseded(self, event: Timed) -> list[FrameSpan]:
        if isinstance(event, TableLook):
            for look, zones in self._current:
                if look.still != event.still:
                    zones.difference_update(event.zones)
            self._current.append((event, set(event.zones)))
        elif isinstance(event, Resume):
            # A resumed run reads every zone afresh.
            for _, zones in self._current:
                zones.clear()
        else:
            return []
        spans = [FrameSpan(look.frame, look.t, event.t) for look, zones in self._current if not zones]
        self._current = [(look, zones) for look, zones in self._current if zones]
        return spans


@dataclass(frozen=True)
class ZoneRereader:
    """Reads each frame again in the zones that it was read in. A log that is given replaces the recorded one."""

    profile: TableProfile
    log: TypedLog

    def _known_zones(self, look: TableLook) -> list[str]:
        boxes = dict(self.profile.boxes())
        return [zone for zone in look.zones if zone in boxes]

    def read_again(
        self, session: Session[TableProfile, TableReader, Any], event: Timed, load: Callable[[str], Image]
    ) -> Iterator[Timed]:
        yield from self.log.due(event.t)
        if isinstance(event, TableLook):
            table = geometry.rectify(load(event.frame), np.array(event.corners), self.profile.table.size)
            yield event.model_copy(update={"zones": session.reader.read(table, self._known_zones(event))})
        elif not (self.log.given and isinstance(event, Entry) and event.source == "log"):
            yield event

    def stale(self, look: SavedFrame) -> SavedFrame:
        assert isinstance(look, TableLook)
        zones = {zone: look.zones[zone] for zone in self._known_zones(look)}
        return look.model_copy(update={"stale": True, "zones": zones})

    def finish(self, session: Session[TableProfile, Any, Any], t: float) -> None:
        self.log.close(session, t)
