"""Reads an amount or a total with two unlike readers: the meter network, and general OCR.

The network proposes a text from several views of the field. OCR then raises the odds of the text that it reads too,
so a doubtful one that both give is taken, and one that OCR disputes needs the network to be all but certain.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import numpy as np

from rig.errors import InputError
from rig.pixels import Array, Image
from rig.schema.amounts import CURRENCIES, essence, is_figure
from rig.schema.reading import TextReading
from rig.vision import contract, ctc, lines, text, weights
from rig.vision.second_reader import NOTHING_SEEN, Opinion, figures_of, opinion_of

SURE = 0.97
"""The chance, after both readers, from which a text is given."""
BEYOND_DOUBT = 0.998
"""The chance, by the network alone, from which OCR is not asked."""
LEAST_PROPOSED = 0.5
"""The network alone must give it this much, since OCR reads straight past a covered digit."""
OCR_ERRS = 0.03
"""The weight that is left to a text which OCR did not read."""
_ESSENTIAL = "".join(symbol for symbol in contract.METER_ALPHABET if symbol not in CURRENCIES + ",")
_UNSEPARATED = _ESSENTIAL.replace(".", "")
_LOOSE_BOX, _LOWEST_LINE = 0.6, 12
"""A box is loose if its line takes less than this share of its height. A line has at least so many pixels."""
_NARROWEST, _WIDEST = 16, 1024


@dataclass(frozen=True)
class View:
    """What the network makes of one view of a field."""

    text: str
    columns: Array
    """Over the symbols that bear on the value."""

    def chance(self, essence: str) -> float:
        return ctc.probability(self.columns, _ESSENTIAL, essence)

    def chance_however_separated(self, bare: str) -> float:
        """That of a text which has no separator, with any number of them put in anywhere."""
        return ctc.probability(ctc.merged(self.columns, _ESSENTIAL, _UNSEPARATED, {}), _UNSEPARATED, bare)

    @property
    def essence(self) -> str:
        return ctc.best_text(self.columns, _ESSENTIAL)


def _with_figures(proposed: str, figures: str) -> str:
    """The proposed text with other digits and separators, between the same sign and unit."""
    match = re.fullmatch(r"([^\d./?]*).*?([^\d./?]*)", proposed)
    assert match
    return match[1] + figures + match[2]


def _as_shown(proposed: str, views: Sequence[View]) -> str:
    """With its currency sign and its commas, from the surest view that agrees."""
    agreeing = [view for view in views if essence(view.text) == proposed]
    if not agreeing:
        return proposed
    if len({view.text for view in agreeing}) == 1:
        return agreeing[0].text
    return max(agreeing, key=lambda view: view.chance(proposed)).text


def weigh(views: Sequence[View], opinion: Opinion) -> TextReading:
    """Returns the likeliest text, or abstains."""
    proposals = sorted({view.essence for view in views})
    rivals = {_with_figures(proposal, opinion.figures) for proposal in proposals}
    by_network = {one: fmean(view.chance(one) for view in views) for one in (*proposals, *rivals)}
    by_both = {one: chance * (OCR_ERRS + opinion.support(figures_of(one))) for one, chance in by_network.items()}
    all_others = max(1 - sum(by_network.values()), 0) * OCR_ERRS

    best = max(proposals, key=by_both.__getitem__)
    # OCR often misses a point, so its agreement on the digits says nothing of where the separators are.
    bare = best.replace(".", "")
    weighed = sum(chance for one, chance in by_network.items() if one.replace(".", "") == bare)
    otherwise_separated = max(fmean(view.chance_however_separated(bare) for view in views) - weighed, 0)
    all_others += otherwise_separated * opinion.support(figures_of(bare))
    confidence = round(by_both[best] / (sum(by_both.values()) + all_others), 4)
    shown = _as_shown(best, views)
    sure = confidence >= SURE and by_network[best] >= LEAST_PROPOSED
    whole = opinion.marks <= set(best) and (not best or is_figure(best))
    if not (sure and whole):
        return TextReading(text=None, confidence=confidence, nearest=shown)
    if not best:
        return TextReading(text="", confidence=confidence)
    return TextReading(text=shown, confidence=confidence)


class MeterReader:
    """Takes a folder of models to use in place of the shipped ones. Raises InputError if its meter model is unfit."""

    def __init__(self, models: Path | None = None) -> None:
        self._net = weights.load("meter", models)
        classes = self._columns(np.zeros((contract.METER_HEIGHT, _NARROWEST, 3), np.uint8), 1).shape[1]
        if classes not in (len(contract.METER_ALPHABET), len(contract.FIRST_METER_ALPHABET)):
            raise InputError(f"{weights.locate('meter', models)}: gives {classes} symbols, and is no meter reader")
        self._alphabet = contract.METER_ALPHABET[:classes]

    def _columns(self, field: Image, stretch: float) -> Array:
        width = round(field.shape[1] * contract.METER_HEIGHT / field.shape[0] * stretch)
        line = contract.meter_line(field, min(max(width, _NARROWEST), _WIDEST))
        return np.asarray(np.exp(self._net(line[None])[0][0]))

    def view(self, field: Image, stretch: float) -> View:
        """Takes the crop of a field, and the factor by which to stretch its width."""
        columns = self._columns(field, stretch)
        essential = ctc.merged(columns, self._alphabet, _ESSENTIAL, {",": "."})
        return View(ctc.best_text(columns, self._alphabet), essential)

    def _beyond_doubt(self, views: Sequence[View]) -> TextReading | None:
        """The reading, if the network is so sure that OCR, which is slow, would hardly ever overrule it."""
        proposed = views[0].essence
        chance = fmean(view.chance(proposed) for view in views)
        # With the first alphabet, only OCR sees a sign or a unit.
        if self._alphabet != contract.METER_ALPHABET or chance < BEYOND_DOUBT or not is_figure(proposed):
            return None
        return TextReading(text=_as_shown(proposed, views), confidence=round(chance, 4))

    def read(self, field: Image, second_reader: Callable[[Image], Opinion] = opinion_of) -> TextReading:
        """Takes the crop of a field, and returns its amount or total as it is shown, without any words."""
        reading = self._read(field, second_reader)
        if reading.text is not None:
            return reading
        # The rounded end of a frame that shrinks with its amount looks like a bracket.
        inside = lines.inside_frame(field)
        if reading.nearest and inside.shape != field.shape:
            unframed = self._read_again(inside, second_reader)
            if unframed and unframed.text == reading.nearest.strip("()"):
                return unframed
        # A box is tall where the page moves its meter up and down, and other things may then reach into it.
        line = lines.close_up(lines.clear_of_edges(field))
        if _LOWEST_LINE <= len(line) < _LOOSE_BOX * len(field):
            return self._read_again(line, second_reader) or reading
        return reading

    def _read_again(self, part: Image, second_reader: Callable[[Image], Opinion]) -> TextReading | None:
        """A second try is also a second chance to err, so it must do better than the first had to."""
        reading = self._read(part, second_reader)
        return reading if reading.text and reading.confidence >= BEYOND_DOUBT else None

    def _read(self, field: Image, second_reader: Callable[[Image], Opinion]) -> TextReading:
        if lines.is_featureless(field):
            return TextReading(text="", confidence=1.0)
        close = lines.close_up(field)
        views = [self.view(field, 1.05), self.view(close, 0.85)]
        if plain := self._beyond_doubt(views):
            return plain
        opinion = NOTHING_SEEN
        if any(view.text for view in views) or text.inked(field) is not None:
            opinion = second_reader(close)
        reading = weigh(views, opinion)
        if reading.text is None:
            return weigh([*views, self.view(close, 1.2)], opinion)
        return reading
