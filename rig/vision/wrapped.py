"""Surveys a screen whose hands may go on in further lines."""

from collections.abc import Callable, Sequence

from rig.schema.regions import Box, ScreenLayout, card_rows
from rig.schema.wrapping import SHORTEST_LINE, Reflowed, Wrap, is_in_next_line, line_step
from rig.vision.zones import Survey

MOST_FURTHER_LINES = 2


def _depth(first_line: Sequence[Box], cards: Sequence[Box]) -> int:
    """Only a full line can lead to another."""
    line = first_line
    while len(line) == len(first_line):
        below = sorted(card for card in cards if is_in_next_line(card, line))
        if not below:
            break
        line = below
    return line[0][1] - first_line[0][1]


def survey_wrapped(profile: ScreenLayout, survey_of: Callable[[ScreenLayout], Survey]) -> tuple[Survey, Reflowed]:
    """Returns the survey, and the layout that it was made with. Each hand's place depends on those above it."""
    layout = Reflowed(profile)
    survey = survey_of(layout)
    rows = sorted(card_rows(profile).items(), key=lambda named: named[1].box[1])
    for name in (name for name, row in rows if row.wraps):
        line = tuple(card.reading().box for card in survey.within(card_rows(layout)[name]))
        if len(line) < SHORTEST_LINE:
            continue
        with_room = survey_of(layout.with_wrap(Wrap(line, MOST_FURTHER_LINES * line_step(line))))
        if depth := _depth(line, [card.reading().box for card in with_room.cards]):
            layout = layout.with_wrap(Wrap(line, depth))
            survey = survey_of(layout)
    return survey, layout
