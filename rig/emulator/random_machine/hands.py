"""Lays out and draws the hands on a random machine's screen."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from rig.emulator import deck
from rig.emulator.lettering import Box, paste, plate, plate_mask, write
from rig.emulator.random_machine.habits import Totals
from rig.emulator.random_machine.layout import MARGIN, TOTAL, Growth, Seat, Splits, middle
from rig.emulator.random_machine.machine import RandomMachine
from rig.emulator.screen import WHITE
from rig.emulator.state import DEALER, View
from rig.pixels import Array, Image

_BETWEEN_HANDS = 0.55
"""The bare table between hands that share a row, in card widths."""
_MOST_RISES = 4
_TILTS = (-0.6, 1.0, -1.0, 0.3, 0.8)
"""Of each card in a hand, as shares of the most."""


class HandPainter:
    def __init__(self, machine: RandomMachine, card_folder: Path | None) -> None:
        self._machine = machine
        self._layout = machine.layout
        art = machine.art
        faces = deck.drawn(art.index_typeface, art.inks, art.back, art.card_design)
        if card_folder:
            faces |= deck.from_folder(card_folder)
        self._faces = deck.sized(faces, art.card)
        self._card = np.array(art.card)

    def draw(self, canvas: Image, view: View) -> None:
        layout = self._layout
        self._draw_row(canvas, view, layout.dealer, [DEALER])
        places = range(len(view.hands))
        if len(places) == 1 or layout.splits is Splits.SIDE_BY_SIDE:
            self._draw_row(canvas, view, layout.unsplit, places)
            return
        for place, seat in zip(places, layout.split, strict=False):
            self._draw_row(canvas, view, seat, [place])
            if seat.marker and view.active == place:
                plate(canvas, seat.marker, self._machine.art.accent)

    def _centres(self, box: Box, counts: Sequence[int]) -> list[Array]:
        """Takes the lengths of the hands in one row, and returns each card's centre. A long row closes up."""
        layout, width = self._layout, self._card[0]
        room = box[2] - 2 * MARGIN
        if self._machine.habits.totals is Totals.FOLLOWING:
            room -= TOTAL[0] + MARGIN
        fixed = len(counts) * width + (len(counts) - 1) * _BETWEEN_HANDS * width
        steps = sum(counts) - len(counts)
        pitch = min(layout.pitch, (room - fixed) / max(steps, 1))
        x = box[0] + MARGIN + width / 2
        if layout.growth is Growth.FROM_THE_MIDDLE:
            x += (room - fixed - steps * pitch) / 2
        centres = []
        for count in counts:
            rise = layout.rise * min(1, _MOST_RISES / max(count - 1, 1))
            y = middle(box)[1] + layout.rise * _MOST_RISES / 2
            centres += [np.array([x + n * pitch, y - n * rise]) for n in range(count)]
            x += (count - 1) * pitch + (1 + _BETWEEN_HANDS) * width
        if layout.growth is Growth.LEFTWARDS:
            return [np.array([2 * middle(box)[0] - x, y]) for x, y in centres]
        return centres

    def _draw_row(self, canvas: Image, view: View, seat: Seat, places: Sequence[int]) -> None:
        hands = {DEALER: view.dealer, **dict(enumerate(view.hands))}
        totals = {DEALER: view.dealer_total, **dict(enumerate(view.totals))}
        places = [place for place in places if hands[place]]
        centres = iter(self._centres(seat.box, [len(hands[place]) for place in places]))
        for place in places:
            own = [next(centres) for _ in hands[place]]
            if totals[place] and (box := self._total_box(seat, own, shared=len(places) > 1)):
                self._draw_total(canvas, box, totals[place])
            if view.flying and view.flying[0] == place:
                shoe = np.array([self._layout.size[0], -self._card[1]])
                own[-1] = shoe + (own[-1] - shoe) * view.flying[1]
            for number, (card, centre) in enumerate(zip(hands[place], own, strict=True)):
                self._draw_card(canvas, card, centre, self._machine.art.tilt * _TILTS[number % len(_TILTS)])

    def _total_box(self, seat: Seat, centres: Sequence[Array], shared: bool) -> Box | None:
        if self._machine.habits.totals is Totals.FOLLOWING:
            left = round(centres[-1][0] + self._card[0] / 2) + MARGIN
            return (left, round(centres[-1][1]) - TOTAL[1] // 2, *TOTAL)
        if shared and seat.total:
            return (round((centres[0][0] + centres[-1][0] - TOTAL[0]) / 2), seat.total[1], *TOTAL)
        return seat.total

    def _draw_total(self, canvas: Image, box: Box, total: str) -> None:
        art = self._machine.art
        if self._machine.habits.totals is Totals.FIXED:
            plate(canvas, box, art.panel, 14)
        write(canvas, self._machine.words.total(total), art.typeface, 19, box, WHITE)

    def _draw_card(self, canvas: Image, card: str, centre: Array, tilt: float) -> None:
        face, mask = self._faces[card], plate_mask(*self._machine.art.card, 6)
        size = self._card
        if tilt:
            size = self._card + 2 * MARGIN
            turn = cv2.getRotationMatrix2D((self._card / 2).tolist(), tilt, 1)
            turn[:, 2] += MARGIN
            face = cv2.warpAffine(face, turn, size.tolist(), borderMode=cv2.BORDER_REPLICATE)
            mask = cv2.warpAffine(mask, turn, size.tolist())
        left, top = (centre - size / 2).round().astype(int).tolist()
        paste(canvas, mask, left, top, face)
