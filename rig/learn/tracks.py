"""Follows each figure from screen to screen, and finds the box in which a run would read it best."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import TypeVar

import numpy as np

from rig.learn import boxes, vocabulary
from rig.learn.captions import Figure
from rig.learn.snapshots import Snapshot
from rig.schema.amounts import parse_shown
from rig.schema.regions import Box

T = TypeVar("T")
PAGE_SHIFT = 2.0
"""In line heights: how far a figure with the same label may have moved."""
_MARGINS = ((1.6, 1.6), (0.9, 1.6), (0.3, 1.6), (0.9, 0.9), (0.3, 0.9), (0.9, 0.3), (0.3, 0.3), (0.05, 0.15))
"""To the left and the right, in line heights. The widest that reads is taken, since an amount may grow."""
_CLEAR_OF_A_LABEL = 0.3
"""In line heights."""
_ROOM_TO_MOVE = 1.3
_SCREENS_TRIED = 14


def spread(items: Sequence[T], most: int) -> list[T]:
    """Returns up to so many of the items, evenly from first to last."""
    if len(items) <= most:
        return list(items)
    return [items[place] for place in np.linspace(0, len(items) - 1, most).round().astype(int)]


def number(text: str | None) -> Decimal | None:
    if shown := parse_shown(text or ""):
        return shown.number
    return None


@dataclass(eq=False)
class Track:
    figures: dict[Snapshot, Figure] = field(default_factory=dict)

    def value(self, snapshot: Snapshot) -> Decimal | None:
        if figure := self.figures.get(snapshot):
            return figure.value
        return None

    @property
    def label(self) -> tuple[str, ...]:
        return Counter(figure.label for figure in self.figures.values()).most_common(1)[0][0]

    @property
    def named(self) -> str | None:
        """The meter that its label suggests."""
        return vocabulary.meter_named(self.label)

    @property
    def shows_money(self) -> bool:
        return 4 * sum(figure.shows_money for figure in self.figures.values()) >= len(self.figures)

    @property
    def box(self) -> Box:
        return boxes.around(figure.box for figure in self.figures.values())

    def fits(self, figure: Figure) -> bool:
        last = next(reversed(self.figures.values()))
        if figure.label and figure.label == last.label:
            return bool(boxes.gaps(figure.box, last.box).max() < PAGE_SHIFT * last.box[3])
        meters = {vocabulary.meter_named(one.label) for one in (figure, last)} - {None}
        return len(meters) < 2 and boxes.same_place(figure.box, last.box)


def tracks_on(snapshots: Iterable[Snapshot]) -> list[Track]:
    found: list[Track] = []
    for snapshot in snapshots:
        pairs = [(figure, track) for figure in snapshot.figures for track in found if track.fits(figure)]
        pairs.sort(key=lambda pair: _apart(*pair))
        placed = []
        for figure, track in pairs:
            if snapshot not in track.figures and figure not in placed:
                track.figures[snapshot] = figure
                placed.append(figure)
        found += [Track({snapshot: figure}) for figure in snapshot.figures if figure not in placed]
    return found


def _apart(figure: Figure, track: Track) -> float:
    last = next(reversed(track.figures.values()))
    return float(np.hypot(*(boxes.centre(figure.box) - boxes.centre(last.box))))


def usual_box(places: Sequence[Box]) -> Box:
    """It holds every place of a figure, but is no taller for a line that was once boxed loosely."""
    left, _, right, _ = boxes.edges(boxes.around(places))
    middles = [boxes.centre(box)[1] for box in places]
    half = np.median([box[3] for box in places]) / 2
    if np.ptp(middles) > half:
        # A figure that the page moves is cut out of its box to be read, and needs ground on both sides for that.
        half *= _ROOM_TO_MOVE
    return boxes.between(left, min(middles) - half, right, max(middles) + half)


def best_box(track: Track, size: tuple[int, int]) -> Box:
    """Returns the widest box in which the meter reader agrees most often with what was found."""
    core = usual_box([figure.box for figure in track.figures.values()])
    height = float(np.median([figure.box[3] for figure in track.figures.values()]))
    # The screens with the fewest and the most digits must both read.
    tried = spread(sorted(track.figures, key=lambda snapshot: track.figures[snapshot].value), _SCREENS_TRIED)
    others = [figure.box for snapshot in tried for figure in snapshot.figures if figure is not track.figures[snapshot]]
    # A letter that the box cuts in half passes for a digit or a sign.
    labels = [
        caption for snapshot in tried for caption in snapshot.captions if caption.is_wordy and not caption.figures
    ]
    others += [boxes.padded(label.box, _CLEAR_OF_A_LABEL * height, 0) for label in labels]
    best, most = core, -1
    for left, right in _MARGINS:
        box = boxes.clipped(boxes.widened(core, left * height, right * height, others), size)
        agreed = sum(number(snapshot.amount(box)) == track.value(snapshot) for snapshot in tried)
        if agreed > most:
            best, most = box, agreed
        if agreed == len(tried):
            break
    return best
