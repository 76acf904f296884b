"""Finds what shows that a card is held. Each draw says which cards were, so a person's play teaches it too."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np

from rig.cabinet.primer import Stage
from rig.learn import boxes
from rig.learn.lamps import lamp_between
from rig.learn.recording import Round
from rig.learn.slots import REACH, hand_in
from rig.learn.snapshots import Snapshot
from rig.learn.tracks import spread
from rig.pixels import Array, Image
from rig.schema.regions import Box, Lamp, holds
from rig.vision.lamps import crop, read_lamp
from rig.vision.text import read_message, search_words

FOUND_SHARE, STRAY_SHARE = 0.5, 0.1
"""The words of a sign are found by at least the first share of the held cards, and at most the second of the rest."""
MOST_UNREAD_SHARE = 0.02
LEAST_HELD = 8
"""Fewer cards than this may have a colour in common by chance."""
_MARGINS = ((0.6, 0.2, False), (0.3, 0.0, False), (1.0, 1.0, True), (0.6, 0.4, True))
"""Across and down, in line heights, and whether the words are then searched for."""
_PATCHES = ((16, 16), (24, 6), (6, 24), (12, 4), (4, 12))
"""In pixels: a plate or a tint, and a border of either direction."""
_PLAIN_WORDS = ("held", "kept")
_ROUNDS_TRIED = 12


class _Sample(NamedTuple):
    """One card, just before a draw."""

    screen: Snapshot
    shift: int
    """From the first card."""
    is_held: bool

    def placed(self, box: Box) -> Box:
        return boxes.moved(box, np.array([self.shift, 0]))

    def field(self, box: Box) -> Image:
        return crop(self.screen.screen, self.placed(box))


def _samples(rounds: Sequence[Round], pitch: int) -> Iterator[_Sample]:
    drawn = [round for round in rounds if round.decisions and round.final.stage is Stage.OVER]
    for round in spread(drawn, _ROUNDS_TRIED):
        last = round.decisions[-1]
        dealt, final = hand_in(last), hand_in(round.final)
        assert dealt and final
        for place, (before, after) in enumerate(zip(dealt.faces, final.faces, strict=False)):
            if "?" not in before + after:
                yield _Sample(last.snapshot, place * pitch, before == after)


def _words_by_held_cards(samples: Sequence[_Sample], cell: Box) -> Iterator[tuple[str, list[Box]]]:
    """Yields words that stand by held cards and by no others, with their places as they would be by the first card."""
    sightings: defaultdict[tuple[str, bool], list[tuple[_Sample, Box]]] = defaultdict(list)
    for sample in samples:
        for caption in sample.screen.captions:
            box = boxes.moved(caption.box, np.array([-sample.shift, 0]))
            if caption.is_wordy and boxes.around([cell, box]) == cell:
                is_above = boxes.middle(box)[1] < boxes.middle(cell)[1]
                sightings[caption.letters, is_above].append((sample, box))
    held = sum(sample.is_held for sample in samples)
    for (letters, _), seen in sightings.items():
        places = [box for sample, box in seen if sample.is_held]
        if (
            places
            and len(places) >= FOUND_SHARE * held
            and len(seen) - len(places) <= STRAY_SHARE * (len(samples) - held)
        ):
            yield letters.upper(), places


def _reads_rightly(setting: dict[str, Any], samples: Sequence[_Sample]) -> bool:
    """A sign that is unread now and then costs a round. One that is misread would accuse the machine."""
    lamp, unread = Lamp.model_validate(setting), 0
    for sample in samples:
        lit = read_lamp(sample.field(lamp.box), lamp, search_words if lamp.among_art else read_message).lit
        unread += lit is None
        if lit is (not sample.is_held) or unread > MOST_UNREAD_SHARE * len(samples):
            return False
    return True


def _as_shown(samples: Sequence[_Sample], cell: Box) -> list[_Sample]:
    """Words such as HELD keep their meaning, even on a machine whose draw does not obey them."""

    def says_so(sample: _Sample) -> bool:
        near = (one for one in sample.screen.captions if holds(sample.placed(cell), boxes.middle(one.box)))
        return any(caption.letters in _PLAIN_WORDS for caption in near)

    return [sample._replace(is_held=says_so(sample)) for sample in samples]


def _by_words(samples: Sequence[_Sample], cell: Box) -> Iterator[dict[str, Any]]:
    """A box that holds the words alone is tried first, since it can also say that it was not read."""
    for words, places in _words_by_held_cards(samples, cell):
        height = float(np.median([box[3] for box in places]))
        for across, down, among_art in _MARGINS:
            box = boxes.within(boxes.padded(boxes.around(places), across * height, down * height), cell)
            yield {"box": box, "text": words} | ({"among_art": True} if among_art else {})


def _contrast(samples: Sequence[_Sample], cell: Box) -> Array:
    """Returns, for each pixel, how far held cards are from the others, less how much either kind varies."""
    usual, variation = [], []
    for is_held in (True, False):
        fields = np.array([sample.field(cell) for sample in samples if sample.is_held == is_held], np.int16)
        usual.append(np.median(fields, axis=0))
        variation.append(np.abs(fields - usual[-1]).max(axis=(0, 3)))
    return np.asarray(np.abs(usual[0] - usual[1]).max(axis=2) - sum(variation), np.float32)


def _by_colour(samples: Sequence[_Sample], cell: Box) -> Iterator[dict[str, Any]]:
    """A border, a tint, or the strip that a raised card covers."""
    if sum(sample.is_held for sample in samples) < LEAST_HELD:
        return
    contrast = _contrast(samples, cell)
    for width, height in _PATCHES:
        merits = cv2.blur(contrast, (width, height), anchor=(0, 0))[:-height, :-width]
        top, left = np.unravel_index(merits.argmax(), merits.shape)
        box = (cell[0] + int(left), cell[1] + int(top), width, height)
        held, others = ([sample.field(box) for sample in samples if sample.is_held == one] for one in (True, False))
        if setting := lamp_between(box, held, others):
            yield setting


def find_sign(
    rounds: Sequence[Round], zone: dict[str, Any], places: int, size: tuple[int, int]
) -> dict[str, Any] | None:
    """Returns the lamp of the first card, or None if nothing that a run could read tells a held card from another."""
    pitch, (left, top, width, height) = zone["pitch"], zone["box"]
    samples = list(_samples(rounds, pitch))
    if len({sample.is_held for sample in samples}) < 2:
        return None
    span = (places - 1) * pitch
    start = left + (width - span - pitch) / 2
    cell = boxes.between(start, top - REACH * height, start + pitch, top + (1 + REACH) * height)
    cell = boxes.clipped(cell, (size[0] - span, size[1]))
    for find, known in ((_by_words, samples), (_by_words, _as_shown(samples, cell)), (_by_colour, samples)):
        for setting in find(known, cell):
            if _reads_rightly(setting, known):
                return setting
    return None
