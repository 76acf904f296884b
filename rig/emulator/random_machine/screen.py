"""Draws a view on a random machine."""

from pathlib import Path

import cv2
import numpy as np

from rig.emulator.game import BET_BUTTONS
from rig.emulator.lettering import Box, plate, write
from rig.emulator.random_machine.habits import Controls, Messages
from rig.emulator.random_machine.hands import HandPainter
from rig.emulator.random_machine.layout import inset, middle, slots
from rig.emulator.random_machine.logic import LOG_LINES
from rig.emulator.random_machine.machine import RandomMachine
from rig.emulator.screen import DARK_SCREEN, GREY, WHITE, notice_page
from rig.emulator.state import View
from rig.pixels import Image
from rig.schema.regions import Place, holds

_MOST_BUTTONS_SHOWN = 7
_PARTICLE_RADIUS, _PARTICLE_SPEED = 2, 25
"""In pixels, and pixels a second."""
_BULBS, _FLASHES_A_SECOND = 24, 2


class RandomScreen:
    def __init__(self, machine: RandomMachine, card_folder: Path | None = None) -> None:
        self._machine = machine
        self._habits, self._words, self._art, self._layout = machine.habits, machine.words, machine.art, machine.layout
        self._hands = HandPainter(machine, card_folder)
        self.size = self._layout.size
        width, height = self.size
        self._felt = np.repeat(np.linspace(*self._art.felt, height).astype(np.uint8)[:, None], width, axis=1)
        self._table = self._felt.copy()
        if self._art.betting_circle:
            radius = self._art.card[0] // 3
            cv2.circle(self._table, middle(self._layout.unsplit.box), radius, self._art.accent, 2, cv2.LINE_AA)
        self._particles = np.random.default_rng(machine.seed).random((self._art.particles, 2)) * self.size

    def draw(self, view: View) -> Image:
        if view.notice is not None:
            return notice_page(self._felt, view.notice, self._art.typeface)
        canvas = self._table.copy()
        if not self._art.marquee:
            write(canvas, f"Table {self._machine.seed % 1000}", self._art.typeface, 20, self._layout.title, WHITE)
        self._draw_meters(canvas, view)
        self._draw_buttons(canvas, view)
        self._hands.draw(canvas, view)
        self._draw_message(canvas, view.lines)
        return canvas

    def animated(self, drawn: Image, t: float) -> Image:
        """Returns the screen with the art that moves whatever the game does."""
        art = self._art
        if not (art.particles or art.marquee) or drawn[0, 0].max() <= DARK_SCREEN:
            return drawn
        canvas = drawn.copy()
        for x, y in (self._particles + np.array([0.3, -1]) * _PARTICLE_SPEED * t) % self.size:
            cv2.circle(canvas, (round(x), round(y)), _PARTICLE_RADIUS, art.accent, -1, cv2.LINE_AA)
        if art.marquee:
            for bulb in slots(self._layout.title, _BULBS)[int(t * _FLASHES_A_SECOND) % 2 :: 2]:
                cv2.circle(canvas, middle(bulb), 9, art.accent, -1, cv2.LINE_AA)
        return canvas

    def button_at(self, place: Place, view: View) -> str | None:
        buttons = {**self._actions_shown(view), **self._layout.bet_buttons}
        return next((name for name, box in buttons.items() if holds(box, place)), None)

    def _actions_shown(self, view: View) -> dict[str, Box]:
        layout = self._layout
        if not self._habits.buttons_vanish:
            return dict(layout.actions)
        offered = {name: box for name, box in layout.actions.items() if name in view.lit}
        if self._habits.controls is Controls.MOVING_WORDS:
            places = slots(layout.action_bar, len(offered), of=_MOST_BUTTONS_SHOWN)
            return {name: inset(place, 6) for name, place in zip(offered, places, strict=True)}
        return offered

    def _draw_button(self, canvas: Image, box: Box, caption: str, lit: bool, radius: int) -> None:
        fill, ink = self._art.accent, self._art.panel
        if not lit and self._habits.controls is not Controls.PLAIN:
            fill, ink = self._art.unlit, GREY
        plate(canvas, box, fill, radius)
        write(canvas, caption, self._art.typeface, 15, box, ink)

    def _draw_buttons(self, canvas: Image, view: View) -> None:
        for name, box in self._actions_shown(view).items():
            self._draw_button(canvas, box, self._words.buttons[name], name in view.lit, 8)
        for name, box in self._layout.bet_buttons.items():
            self._draw_button(canvas, box, f"{BET_BUTTONS[name]:+}", name in view.lit, box[2] // 2)

    def _draw_meters(self, canvas: Image, view: View) -> None:
        art, places = self._art, self._layout.meters
        if not view.hands and not view.dealer:
            places = self._layout.betting_meters or places
        for name, place in places.items():
            write(canvas, self._words.meters[name], art.typeface, 16, place.caption, WHITE)
            plate(canvas, place.plate, art.panel)
            amount = self._words.meter(name, getattr(view, name))
            write(canvas, amount, art.digits, art.digit_height, place.plate, art.accent)

    def _draw_message(self, canvas: Image, lines: tuple[str, ...]) -> None:
        art, box = self._art, self._layout.message
        is_log = self._habits.messages is Messages.LOG
        if lines or is_log:
            plate(canvas, box, art.panel, 4)
        rows, height = len(lines), 20
        if is_log:
            rows, height = LOG_LINES, 14
        for row, line in enumerate(lines):
            place = (box[0], box[1] + row * box[3] // rows, box[2], box[3] // rows)
            write(canvas, line, art.typeface, height, place, art.accent)
