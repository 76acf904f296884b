"""Finds the panels of a paytable: names of hands that stand one on another, with figures to their right."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from rig.cabinet.primer import Primer
from rig.learn import boxes
from rig.learn.captions import Caption
from rig.learn.snapshots import Snapshot
from rig.learn.tracks import spread
from rig.schema.regions import Box

MOST_PANELS = 4
LASTING_SHARE = 0.6
"""A name that stands in one place on this share of the screens is no banner's."""
_ROW_GAP = 3.0
"""In line heights. A row whose name was not known may lie between two that were."""
_NEXT_ROW = 0.8
_MARGIN_ACROSS, _MARGIN_DOWN = 0.6, 0.25
"""In line heights."""
_OTHER_EDGES = ((0.9, 0.0), (0.0, 0.9), (0.15, 0.15))
"""How far the top and the bottom are moved outwards, in rows."""
_SCREENS_TRIED = 6


@dataclass(frozen=True)
class _Panel:
    box: Box
    rows: frozenset[str]
    largest: Decimal
    """Of its figures."""
    columns: int


def _lasting_names(screens: Sequence[Snapshot], primer: Primer) -> list[Caption]:
    names = [caption for screen in screens for caption in screen.lines if primer.pay_row_named(caption.text)]
    places = boxes.clusters(names, lambda one, other: boxes.same_place(one.box, other.box))
    return [place[0] for place in places if len(place) >= LASTING_SHARE * len(screens)]


def _are_stacked(one: Caption, other: Caption) -> bool:
    across, down = boxes.gaps(one.box, other.box)
    return bool(across < 0 and down < _ROW_GAP * one.box[3])


def _with_unknown_rows(column: Box, lines: Sequence[Caption]) -> Box:
    """Takes in the words just above and below that have a figure to their right. A row that was left out would pay nothing."""

    def is_a_row(line: Caption) -> bool:
        across, down = boxes.gaps(line.box, column) / line.box[3]
        beside = (
            one for one in lines if one.box[0] > line.box[0] and boxes.gaps(one.box, line.box)[1] < -line.box[3] / 2
        )
        nearest = min(beside, key=lambda one: one.box[0], default=None)
        return line.is_wordy and across < 0 and down < _NEXT_ROW and nearest is not None and not nearest.letters

    wider = boxes.around([column, *(line.box for line in lines if is_a_row(line))])
    return column if wider == column else _with_unknown_rows(wider, lines)


def _panel(names: Sequence[Caption], screens: Sequence[Snapshot], primer: Primer) -> _Panel:
    """It reaches as far as its figures do, short of any other words."""
    column = boxes.around(name.box for name in names)
    column = boxes.around(_with_unknown_rows(column, screen.lines) for screen in screens)
    left, top, right, bottom = boxes.edges(column)
    # Thin figures are lost when the whole screen is shrunk to be searched.
    band = boxes.between(left, top - names[0].box[3] / 2, screens[0].screen.shape[1], bottom + names[0].box[3] / 2)
    in_band = screens[0].captions_in(band)
    found = [*in_band, *(one for screen in screens for one in screen.lines)]
    level = [one for one in found if top < boxes.middle(one.box)[1] < bottom]
    end = min((one.box[0] for one in level if one.is_wordy and one.box[0] > right), default=np.inf)
    figures = [figure for one in level for figure in one.figures if left < figure.box[0] < end]
    start, _, width, _ = boxes.around([column, *(figure.box for figure in figures)])
    height = float(np.median([name.box[3] for name in names]))
    box = boxes.padded((start, top, width, bottom - top), _MARGIN_ACROSS * height, _MARGIN_DOWN * height)
    columns = max(1, round(sum(not one.letters and one.box[0] < end for one in in_band) / len(names)))
    rows = frozenset(filter(None, (primer.pay_row_named(name.text) for name in names)))
    return _Panel(box, rows, max((figure.value for figure in figures), default=Decimal(0)), columns)


def _best_read(panel: _Panel, screen: Snapshot, primer: Primer, size: tuple[int, int]) -> Box:
    """Moves the top, and then the bottom, by a row or by a little, wherever a run would then read more of the pays."""
    best = boxes.clipped(panel.box, size)
    most = primer.pay_rows_read(screen.grid(best))
    row = panel.box[3] / len(panel.rows)
    for up, down in _OTHER_EDGES:
        left, top, right, bottom = boxes.edges(best)
        box = boxes.clipped(boxes.between(left, top - up * row, right, bottom + down * row), size)
        if (read := primer.pay_rows_read(screen.grid(box))) > most:
            best, most = box, read
    return best


def find_paytable(screens: Sequence[Snapshot], primer: Primer, size: tuple[int, int]) -> tuple[list[Box], int]:
    """Takes screens at which the player decided. Returns the panels, and about how many columns of pays they have.

    A second list of the same hands, with smaller figures, is a tally.
    """
    screens = spread(screens, _SCREENS_TRIED)
    stacks = boxes.clusters(_lasting_names(screens, primer), _are_stacked)
    panels = [_panel(names, screens, primer) for names in stacks if len(names) > 1]
    chosen: list[_Panel] = []
    for panel in sorted(panels, key=lambda panel: panel.largest, reverse=True):
        if panel.largest and all(panel.rows.isdisjoint(other.rows) for other in chosen):
            chosen.append(panel)
    columns = max((panel.columns for panel in chosen), default=0)
    return [_best_read(panel, screens[-1], primer, size) for panel in chosen[:MOST_PANELS]], columns
