"""Draws the felt from above, with its cards, chips, button and cube, and the dealer's arm."""

import random
from functools import lru_cache

import cv2
import numpy as np

from rig.emulator import deck
from rig.emulator.lettering import Colour, centre, paste, plate_mask, text_mask
from rig.emulator.table.game import Felt
from rig.pixels import Image
from rig.schema.regions import Box
from rig.table.schema.profile import TableProfile, part

Sprite = tuple[Image, Image]
_CLOTHS = ((62, 112, 28), (118, 78, 30), (84, 108, 22))
CLAY: dict[str, Colour] = {
    "white": (228, 234, 236), "red": (42, 36, 196), "green": (84, 150, 26), "blue": (188, 84, 28),
    "black": (36, 32, 32), "purple": (150, 52, 112), "yellow": (52, 204, 236), "orange": (26, 122, 240),
}  # fmt: skip
_INKS = {"C": (25, 25, 25), "D": (35, 30, 205), "H": (35, 30, 205), "S": (25, 25, 25)}
_PIPS = ("4", "08", "048", "0268", "02468", "023568")
_SKINS = ((132, 166, 222), (72, 102, 150))
_IVORY = (226, 238, 242)
_INK = (30, 26, 26)
_CLOTH_PRINT = (90, 175, 190)
_FINE = 4


def _disc(side: int) -> Image:
    return cv2.circle(np.zeros((side, side), np.uint8), (side // 2, side // 2), side // 2 - 1, 255, -1, cv2.LINE_AA)


def chip(colour: str, value: int, side: int) -> Sprite:
    body = CLAY[colour]
    spots = CLAY["white"]
    if colour == "white":
        spots = CLAY["blue"]
    face = np.full((side, side, 3), body, np.uint8)
    middle = (side // 2, side // 2)
    for turn in range(0, 360, 60):
        along = np.array([np.cos(np.radians(turn)), np.sin(np.radians(turn))])
        block = cv2.boxPoints((tuple(middle + along * side * 0.45), (side * 0.13, side * 0.19), turn))
        cv2.fillConvexPoly(face, block.astype(np.int32), spots, cv2.LINE_AA)
        cv2.ellipse(face, middle, (round(side * 0.32),) * 2, turn, 12, 48, spots, side // 40, cv2.LINE_AA)
    cv2.circle(face, middle, round(side * 0.27), _IVORY, -1, cv2.LINE_AA)
    cv2.circle(face, middle, side // 2 - 2, [level * 0.7 for level in body], side // 60, cv2.LINE_AA)
    centre(face, text_mask(str(value), "rounded", side // 5, round(side * 0.42)), *middle, _INK)
    return face, _disc(side)


def _button(side: int) -> Sprite:
    face = np.full((side, side, 3), CLAY["white"], np.uint8)
    cv2.circle(face, (side // 2, side // 2), round(side * 0.46), _INK, side // 50, cv2.LINE_AA)
    centre(face, text_mask("DEALER", "grotesque", side // 5, round(side * 0.78)), side / 2, side / 2, _INK)
    return face, _disc(side)


def _cube(number: int, numerals: bool, side: int) -> Sprite:
    face = np.full((side, side, 3), _IVORY, np.uint8)
    if numerals:
        centre(face, text_mask(str(number), "rounded", round(side * 0.6)), side / 2, side / 2, _INK)
    else:
        for place in _PIPS[number - 1]:
            at = [round(side * (0.24 + 0.26 * step)) for step in divmod(int(place), 3)]
            cv2.circle(face, at, side // 12, _INK, -1, cv2.LINE_AA)
    return face, plate_mask(side, side, side // 7)


def turned(sprite: Sprite, degrees: float, shrink: int) -> Sprite:
    height, width = sprite[1].shape
    side = int(np.hypot(width, height) / shrink + 2) * shrink
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
    matrix[:, 2] += (side - width) / 2, (side - height) / 2
    face = cv2.warpAffine(sprite[0], matrix, (side, side), borderMode=cv2.BORDER_REPLICATE)
    mask = cv2.warpAffine(sprite[1], matrix, (side, side))
    size = (side // shrink,) * 2
    return cv2.resize(face, size, interpolation=cv2.INTER_AREA), cv2.resize(mask, size, interpolation=cv2.INTER_AREA)


def lay(canvas: Image, sprite: Sprite, x: float, y: float, height: int) -> None:
    face, mask = sprite
    left, top = round(x - mask.shape[1] / 2), round(y - mask.shape[0] / 2)
    paste(canvas, cv2.blur(mask, (2 * height + 1,) * 2) // 2, left + height // 2, top + height // 2, (0, 0, 0))
    paste(canvas, mask, left, top, face)


def in_chips(amount: int, values: dict[str, int]) -> list[str]:
    chips = []
    for colour in sorted(values, key=values.__getitem__, reverse=True):
        count, amount = divmod(amount, values[colour])
        chips += [colour] * count
    return chips


class Picture:
    """The same contents of a zone always lie the same way, so a zone that is not touched does not change."""

    def __init__(self, layout: TableProfile, seed: int) -> None:
        self._layout = layout
        self._boxes = dict(layout.boxes())
        self._seed = seed
        self._faces = deck.drawn("grotesque", _INKS, ((50, 35, 165), (140, 60, 25))[seed // 2 % 2], design="standard")
        self._chip_sprite = lru_cache(maxsize=None)(self._make_chip)
        self._card_sprite = lru_cache(maxsize=64)(self._make_card)
        width, height = layout.table.size
        nap = np.random.default_rng(seed % 2**32).normal(0, 5, (height, width, 1))
        self._cloth: Image = np.clip(np.array(_CLOTHS[seed % 3]) + nap, 0, 255).astype(np.uint8)
        for name, (x, y, w, h) in self._boxes.items():
            if part(name) in ("board", "wager", "cube", "pot"):
                cv2.rectangle(self._cloth, (x + 2, y + 2), (x + w - 2, y + h - 2), _CLOTH_PRINT, 2, cv2.LINE_AA)
        for x, y in ((width - 150, 245), (190, 555)):
            centre(self._cloth, text_mask("HEADS UP", "rounded", 26), x, y, _CLOTH_PRINT)

    def _make_chip(self, colour: str, value: int, turn: int) -> Sprite:
        return turned(chip(colour, value, self._layout.table.chip * _FINE), turn * 37, _FINE)

    def _make_card(self, card: str, degrees: int) -> Sprite:
        width, height = (2 * side for side in self._layout.table.card)
        face = cv2.resize(self._faces[card], (width, height), interpolation=cv2.INTER_AREA)
        return turned((face, plate_mask(width, height, 12)), degrees, 2)

    def _cards(self, canvas: Image, zone: str, cards: tuple[str, ...]) -> None:
        x, y, width, height = self._boxes[zone]
        if zone == "board":
            places = max(5, len(cards))
        else:
            places = max(2, len(cards))
        pitch = min((width - 20 - self._layout.table.card[0]) / (places - 1), self._layout.table.card[0] * 1.14)
        for place, card in enumerate(cards):
            rng = random.Random(f"{self._seed} {zone} {place} {card}")
            at = (
                x + width / 2 + (place - (places - 1) / 2) * pitch + rng.uniform(-2, 2),
                y + height / 2 + rng.uniform(-4, 4),
            )
            lay(canvas, self._card_sprite(card, rng.randint(-4, 4)), *at, 2)

    def _chips(self, canvas: Image, zone: str, amount: int) -> None:
        """Spread in rows, each chip touching or lying on the one before."""
        values = {name: int(chip.value) for name, chip in self._layout.denominations(zone).items()}
        x, y, width, height = self._boxes[zone]
        side = self._layout.table.chip
        rng = random.Random(f"{self._seed} {zone} {amount}")
        across = int((width - side * 1.3) / (side * 0.85)) + 1
        rows = max(1, int(height / (side * 1.05)))
        chips = in_chips(amount, values)
        for place, colour in enumerate(chips):
            # What the zone has no room for goes on top, as it would at a real table.
            row, column = divmod(place % (across * rows), across)
            left = x + width / 2 + (column - (min(across, len(chips)) - 1) / 2) * side * 0.85
            top = y + height / 2 + (row - (min(rows, -(-len(chips) // across)) - 1) / 2) * side * 1.02
            sprite = self._chip_sprite(colour, values[colour], rng.randrange(8))
            lay(canvas, sprite, left + rng.uniform(-4, 4), top + rng.uniform(-3, 3), 3)

    def _piece(self, canvas: Image, box: Box, sprite: Sprite, height: int, key: str) -> None:
        rng = random.Random(f"{self._seed} {key}")
        x, y = (box[n] + box[n + 2] / 2 + rng.uniform(-8, 8) for n in (0, 1))
        lay(canvas, turned(sprite, rng.uniform(0, 360), 2), x, y, height)

    def draw(self, felt: Felt) -> Image:
        canvas = self._cloth.copy()
        side = self._layout.table.chip
        for zone, cards in felt.cards:
            self._cards(canvas, zone, cards)
        for zone, amount in felt.amounts:
            self._chips(canvas, zone, amount)
        if felt.button:
            self._piece(canvas, self._boxes[felt.button], _button(round(side * 2.5)), 4, felt.button)
        cube = _cube(felt.cube[1], bool(self._seed % 2), round(side * 2.3))
        self._piece(canvas, self._boxes[felt.cube[0]], cube, 7, str(felt.cube))
        return canvas

    def with_arm(self, table: Image, zone: str) -> Image:
        """The dealer sits at the left, and reaches for a zone."""
        x, y, width, height = self._boxes[zone]
        hand = np.array([x + width / 2, y + height / 2])
        shoulder = np.array([-60, len(table) / 2])
        way = (hand - shoulder) / np.hypot(*(hand - shoulder))
        canvas = table.copy()
        skin = _SKINS[self._seed // 3 % 2]

        def limb(start: Image, end: Image, colour: Colour, weight: int) -> None:
            cv2.line(canvas, start.astype(int).tolist(), end.astype(int).tolist(), colour, weight, cv2.LINE_AA)

        limb(shoulder, hand - way * 20, skin, 84)
        for spread in (-30, -10, 10, 30):
            aside = way[::-1] * [spread, -spread]
            limb(hand + aside, hand + aside * 1.4 + way * 80, skin, 20)
        limb(shoulder, shoulder + (hand - shoulder) * 0.6, (236, 232, 230), 112)
        return canvas
