"""A hand that goes on in a further line, as on a narrow web page, and pushes down all that stands below it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from rig.schema.reading import RowReading
from rig.schema.regions import (
    LEAST_SIDE,
    Arrangement,
    Box,
    Control,
    LampRegion,
    Place,
    Region,
    Screen,
    ScreenLayout,
    card_rows,
)

SHORTEST_LINE = 3
"""In cards."""
_SLACK = 0.12
"""In card heights."""


def line_step(line: Sequence[Box]) -> int:
    """Takes two or more cards from left to right. A page leaves the same gap between its lines as between those."""
    left, _, width, height = line[0]
    pitch = (line[-1][0] - left) / (len(line) - 1)
    return round(height + pitch - width)


def is_in_next_line(card: Box, line: Sequence[Box]) -> bool:
    left, top, width, height = line[0]
    slack = _SLACK * height
    is_below = height - slack < card[1] - top < line_step(line) + slack
    is_card_sized = abs(card[2] - width) < 2 * slack and abs(card[3] - height) < 2 * slack
    return is_below and is_card_sized and left - slack < card[0] < line[-1][0] + slack


@dataclass(frozen=True)
class Wrap:
    first_line: tuple[Box, ...]
    depth: int
    """From the first line to the last, in pixels."""

    def is_level_with(self, other: "Wrap") -> bool:
        _, top, _, height = self.first_line[0]
        return abs(other.first_line[0][1] - top) < height / 2

    def _pushed_edge(self, y: int) -> int:
        _, top, _, height = self.first_line[0]
        if y > top + (1 - _SLACK) * height:
            return y + self.depth
        return y

    def pushed(self, box: Box, screen_height: int) -> Box:
        """A box that reaches from the hand to below it grows. One in another column, such as a sidebar's, stays."""
        left, top, width, height = box
        first, last = self.first_line[0], self.first_line[-1]
        if left > last[0] + last[2] or left + width < first[0]:
            return box
        bottom = min(self._pushed_edge(top + height), screen_height)
        top = min(self._pushed_edge(top), screen_height - LEAST_SIDE)
        return left, top, width, bottom - top


def wrap_of(cards: Sequence[Box]) -> Wrap | None:
    """Takes a hand's cards in the order in which they were laid. Returns None if they lie in one line."""
    first_line = tuple(takewhile(lambda card: card[1] - cards[0][1] < (1 - _SLACK) * cards[0][3], cards))
    if not SHORTEST_LINE <= len(first_line) < len(cards):
        return None
    return Wrap(first_line, cards[-1][1] - cards[0][1])


@dataclass(frozen=True)
class Reflowed:
    """A layout as it stands while these hands are wrapped. They are listed from the top."""

    layout: ScreenLayout
    wraps: tuple[Wrap, ...] = ()

    @classmethod
    def of(cls, layout: ScreenLayout, rows: Mapping[str, RowReading]) -> "Reflowed":
        wrapping = [name for name, row in card_rows(layout).items() if row.wraps and name in rows]
        wraps = filter(None, (wrap_of([card.box for card in rows[name].cards]) for name in wrapping))
        return cls(layout, tuple(sorted(wraps, key=lambda wrap: wrap.first_line[0][1])))

    def with_wrap(self, wrap: Wrap) -> "Reflowed":
        return Reflowed(self.layout, (*self.wraps, wrap))

    def pushed(self, box: Box) -> Box:
        pushers: list[Wrap] = []
        for wrap in self.wraps:
            moved = wrap.pushed(box, self.screen.size[1])
            # Hands that lie side by side take up the same new line.
            if moved != box and not any(map(wrap.is_level_with, pushers)):
                box = moved
                pushers.append(wrap)
        return box

    def pushed_place(self, place: Place) -> Place | None:
        """Returns None for a place that has been pushed off the screen."""
        x, y, _, _ = self.pushed((*place, 0, 0))
        if y != place[1] and y >= self.screen.size[1] - LEAST_SIDE:
            return None
        return x, y

    def _pushed_region(self, region: Region) -> Region:
        if isinstance(region, LampRegion):
            return replace(region, lamp=region.lamp.model_copy(update={"box": self.pushed(region.box)}))
        return replace(region, box=self.pushed(region.box))

    @property
    def screen(self) -> Screen:
        return self.layout.screen

    @property
    def taught(self) -> str | None:
        return self.layout.taught

    def regions(self) -> Mapping[str, Region]:
        if not self.wraps:
            return self.layout.regions()
        return {name: self._pushed_region(region) for name, region in self.layout.regions().items()}

    def boxes(self) -> Iterator[tuple[str, Box]]:
        return ((name, self.pushed(box)) for name, box in self.layout.boxes())

    def controls(self) -> Mapping[str, Control]:
        return {name: replace(one, box=self.pushed(one.box)) for name, one in self.layout.controls().items()}

    def arrangements(self) -> tuple[Arrangement, ...]:
        return self.layout.arrangements()
