"""Draws a view in a skin."""

from pathlib import Path

import numpy as np

from rig.emulator import deck
from rig.emulator.lettering import paste, plate, plate_mask, write
from rig.emulator.skins import Seat, Skin
from rig.emulator.state import DEALER, View
from rig.pixels import Image
from rig.schema.regions import Place, holds

WHITE, GREY = (245, 245, 245), (125, 125, 125)
DARK_SCREEN = 6


def notice_page(felt: Image, lines: tuple[str, ...], typeface: str) -> Image:
    """Returns a screen with nothing but these lines on it. With none, it is dark."""
    if not lines:
        return np.full_like(felt, DARK_SCREEN)
    canvas = felt.copy()
    height, width = felt.shape[:2]
    for row, line in enumerate(lines):
        box = (0, height // 2 + (2 * row - len(lines)) * 30, width, 60)
        write(canvas, line, typeface, 24, box, WHITE)
    return canvas


class Screen:
    def __init__(self, skin: Skin, card_folder: Path | None = None) -> None:
        self.skin = skin
        self.size = skin.size
        faces = deck.drawn(skin.typeface, skin.inks, skin.back, skin.card_design)
        if card_folder:
            faces |= deck.from_folder(card_folder)
        self._faces = deck.sized(faces, skin.card)
        width, height = skin.size
        self._felt = np.repeat(np.linspace(*skin.felt, height).astype(np.uint8)[:, None], width, axis=1)
        self._table = self._felt.copy()
        write(self._table, skin.title[0], skin.typeface, 26, skin.title[1], skin.accent)
        for caption, box in skin.meters.values():
            plate(self._table, box, skin.panel)
            write(self._table, caption, skin.typeface, 17, (box[0] - 116, box[1], 120, box[3]), WHITE)
        self._all_lit = self._table.copy()
        for canvas, fill, ink in ((self._table, skin.unlit, GREY), (self._all_lit, skin.accent, skin.panel)):
            for text, box in skin.options.values():
                plate(canvas, box, fill)
                write(canvas, text, skin.typeface, 15, box, ink)

    def draw(self, view: View) -> Image:
        skin = self.skin
        if view.notice is not None:
            return notice_page(self._felt, view.notice, skin.typeface)
        canvas = self._table.copy()
        for name in view.lit & set(skin.options):
            x, y, width, height = skin.options[name][1]
            canvas[y : y + height, x : x + width] = self._all_lit[y : y + height, x : x + width]
        for name, (_, box) in skin.meters.items():
            write(canvas, self._amount(getattr(view, name)), skin.digits, box[3] * 3 // 5 - 2, box, skin.accent)
        if view.banner:
            plate(canvas, skin.banner, skin.panel, 20)
            write(canvas, skin.banners[view.banner], skin.typeface, 26, skin.banner, skin.accent)
        if view.recalled:
            plate(canvas, skin.title[1], skin.panel)
            write(canvas, "GAME RECALL", skin.typeface, 20, skin.title[1], WHITE)
        self._hand(canvas, view, DEALER, skin.dealer)
        if len(view.hands) == 1:
            self._hand(canvas, view, 0, skin.unsplit)
        elif view.hands:
            for place, seat in enumerate(skin.split):
                self._hand(canvas, view, place, seat)
        return canvas

    def animated(self, drawn: Image, t: float) -> Image:
        """Nothing moves on these skins but the game."""
        return drawn

    def button_at(self, place: Place, view: View) -> str | None:
        """The bet's lamp is no button."""
        return next((name for name, (_, box) in self.skin.options.items() if holds(box, place) and name != "bet"), None)

    def _amount(self, cents: int) -> str:
        if self.skin.in_credits:
            return str(max(cents, 0))
        return f"${cents // 100:,}.{cents % 100:02}"

    def _hand(self, canvas: Image, view: View, place: int, seat: Seat) -> None:
        skin = self.skin
        if place == DEALER:
            cards = view.dealer
            total = view.dealer_total
        else:
            cards = view.hands[place]
            total = view.totals[place]
        if total:
            plate(canvas, seat.total, skin.panel, 14)
            write(canvas, total, skin.typeface, 21, seat.total, WHITE)
        if seat.label and view.results[place]:
            plate(canvas, seat.label, skin.panel, 14)
            write(canvas, skin.labels[view.results[place]], skin.typeface, 20, seat.label, WHITE)
        if seat.marker and view.active == place:
            plate(canvas, seat.marker, skin.accent)
        step = np.array(seat.step) * min(1.0, seat.room / (seat.step[0] * max(len(cards) - 1, 1)))
        for number, card in enumerate(cards):
            at = seat.first + step * number
            if view.flying and view.flying[0] == place and number == len(cards) - 1:
                shoe = np.array([skin.size[0], -skin.card[1]])
                at = shoe + (at - shoe) * view.flying[1]
            paste(canvas, plate_mask(*skin.card, 6), round(at[0]), round(at[1]), self._faces[card])
