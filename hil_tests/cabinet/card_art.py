"""Cards as screens show them, and things that pass for cards and chips, drawn apart from the training set's code."""

from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from hil_tests.cabinet.displays import FONT
from rig.emulator.deck import _pip

WIDTH, HEIGHT = 200, 280
TWO_INKS = {"C": "#111111", "S": "#111111", "D": "#d01820", "H": "#d01820"}
FOUR_INKS = {"C": "#128a2c", "S": "#111111", "D": "#1848d0", "H": "#d01820"}
BRIGHT_INKS = {"C": "#f0f0f0", "S": "#f0f0f0", "D": "#ff5a60", "H": "#ff5a60"}
FOUR_PAPERS = {"C": "#2f9a48", "S": "#4a4d52", "D": "#3468c8", "H": "#cc3a34"}


@dataclass
class Face:
    """One card being drawn. Places and sizes are shares of its width."""

    card: str
    font: str
    paper: str = "white"
    inks: dict | None = None

    def __post_init__(self):
        self.ink = (self.inks or TWO_INKS)[self.card[1]]
        self.picture = Image.new("RGBA", (WIDTH, HEIGHT))
        self.pen = ImageDraw.Draw(self.picture)
        self.pen.rounded_rectangle((0, 0, WIDTH - 1, HEIGHT - 1), 14, self.paper, "#808080", 2)

    def rank(self, x, y, height, weight=0):
        text, font = self.card[0].replace("T", "10"), ImageFont.truetype(self.font, 120)
        mask = Image.new("L", (300, 220))
        ImageDraw.Draw(mask).text((20, 20), text, 255, font, stroke_width=weight)
        mask = mask.crop(mask.getbbox())
        return self._print(mask, x, y, min(mask.width / mask.height, 1.25) * height, height)

    def suit(self, x, y, height):
        mask = Image.fromarray(_pip(self.card[1], 120))
        return self._print(mask, x, y, mask.width / mask.height * height, height)

    def _print(self, mask, x, y, width, height):
        mask = mask.resize((round(width * WIDTH), round(height * WIDTH)), Image.Resampling.LANCZOS)
        self.picture.paste(self.ink, (round((x - width / 2) * WIDTH), round((y - height / 2) * WIDTH)), mask)
        return self

    def turned(self):
        self.picture = self.picture.rotate(180)
        self.pen = ImageDraw.Draw(self.picture)
        return self

    def index(self, x=0.17, size=0.21, weight=0):
        return self.rank(x, 0.08 + size / 2, size, weight).suit(x, 0.12 + size * 1.5, size * 0.95)

    def portrait(self, x, y):
        """A crowned head, on court cards."""
        if self.card[0] in "JQK":
            left, top = x * WIDTH, y * WIDTH
            self.pen.rectangle((left - 40, top + 18, left + 40, top + 50), "#2040b0", "black", 2)
            self.pen.ellipse((left - 22, top - 26, left + 22, top + 26), "#f0c090", "black", 2)
            crown = [(-26, -18), (-30, -48), (-12, -32), (0, -52), (12, -32), (30, -48), (26, -18)]
            self.pen.polygon([(left + across, top + down) for across, down in crown], "#f0c820", "black", 2)
        return self


def suit_above_large_rank(card, font):
    return (
        Face(card, font, FOUR_PAPERS[card[1]], dict.fromkeys("CDHS", "white"))
        .suit(0.25, 0.26, 0.3)
        .rank(0.58, 0.92, 0.56)
    )


def small_and_large_index(card, font):
    return Face(card, font, inks=FOUR_INKS).index().rank(0.65, 0.42, 0.4).suit(0.63, 1.0, 0.46)


def central_index(card, font):
    return Face(card, font).rank(0.5, 0.42, 0.44).suit(0.5, 0.98, 0.46)


def corner_rank_and_central_suit(card, font):
    return Face(card, font).rank(0.2, 0.2, 0.22).turned().rank(0.2, 0.2, 0.22).suit(0.5, 0.7, 0.34)


def four_colours(card, font):
    return Face(card, font, inks=FOUR_INKS).index(0.24, 0.32).suit(0.64, 1.06, 0.5)


def dark_deck(card, font):
    return Face(card, font, "#1c1e24", BRIGHT_INKS).index().turned().index().suit(0.5, 0.7, 0.36)


def cabinet_art(card, font):
    return Face(card, font).index(0.21, 0.27).portrait(0.7, 0.38).suit(0.5, 1.04, 0.52)


def pixel_art(card, font):
    face = Face(card, font).index(0.24, 0.3, weight=2).suit(0.62, 1.04, 0.48)
    coarse = face.picture.resize((WIDTH // 5, HEIGHT // 5), Image.Resampling.BOX).convert("RGB").quantize(3)
    face.picture = coarse.convert("RGBA").resize((WIDTH, HEIGHT), Image.Resampling.NEAREST)
    return face


def bold_ranks(card, font):
    return Face(card, font).index(0.2, 0.25, weight=3).turned().index(0.2, 0.25, weight=3)


def four_indices(card, font):
    return (
        Face(card, font)
        .index(0.12, 0.13)
        .index(0.88, 0.13)
        .turned()
        .index(0.12, 0.13)
        .index(0.88, 0.13)
        .portrait(0.5, 0.7)
    )


def under_a_ribbon(card, font):
    face = Face(card, font).index().turned().index().suit(0.5, 0.7, 0.4)
    face.pen.rectangle((0, 122, WIDTH, 172), "#b01030")
    face.pen.text((WIDTH / 2, 147), "HELD", "#ffe040", ImageFont.truetype(font, 40), anchor="mm")
    return face


def small_rank_far_from_its_suit(card, font):
    return Face(card, font).rank(0.17, 0.17, 0.2).suit(0.34, 0.95, 0.42)


def small_index_in_the_middle(card, font):
    return Face(card, font).rank(0.5, 0.5, 0.22).suit(0.5, 0.88, 0.28)


def tiny_index_in_the_middle(card, font):
    return Face(card, font).rank(0.5, 0.52, 0.17).suit(0.5, 0.84, 0.23)


DESIGNS = (
    small_rank_far_from_its_suit, small_index_in_the_middle,
    suit_above_large_rank, small_and_large_index, central_index, corner_rank_and_central_suit, four_colours, dark_deck,
    cabinet_art, pixel_art, bold_ranks, four_indices, under_a_ribbon,
)  # fmt: skip


def _pixels(picture, zoom=1.0):
    return cv2.resize(np.array(picture)[..., 2::-1], None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)


def hand(design, cards, font=FONT, ground="#0d5a2e", card_width=80, gap=0.1):
    """Returns a row of cards."""
    pitch = round(WIDTH * (1 + gap))
    screen = Image.new("RGB", (pitch * len(cards) + 160, HEIGHT + 160), ground)
    for place, card in enumerate(cards):
        face = design(card, font).picture
        screen.paste(face, (80 + place * pitch, 80), face)
    return _pixels(screen, card_width / WIDTH)


def _page(ground, size=(1400, 700)):
    page = Image.new("RGB", size, ground)
    return page, ImageDraw.Draw(page)


def calendar(font=FONT):
    page, pen = _page("white")
    for day in range(1, 32):
        x, y = day % 7 * 200, day // 7 * 140
        pen.rectangle((x, y, x + 200, y + 140), outline="#909090", width=2)
        pen.text((x + 34, y + 32), str(day), "black", ImageFont.truetype(font, 36), anchor="mm")
        if day % 2:
            pen.ellipse((x + 22, y + 62, x + 46, y + 86), ("black", "red")[day % 4 // 2])
    return _pixels(page, 0.5)


def paytable(font=FONT):
    page, pen = _page("#000090")
    hands = {
        "ROYAL FLUSH": 250,
        "4 OF A KIND": 25,
        "FULL HOUSE": 9,
        "FLUSH": 6,
        "STRAIGHT": 4,
        "3 OF A KIND": 3,
        "2 PAIR": 2,
    }
    for line, (name, pays) in enumerate(hands.items()):
        pen.text((30, 60 + line * 80), name, "yellow", ImageFont.truetype(font, 48))
        for coins in range(1, 6):
            pen.text(
                (400 + coins * 190, 60 + line * 80),
                str(pays * coins),
                "yellow",
                ImageFont.truetype(font, 48),
                anchor="ra",
            )
    return _pixels(page, 0.5)


def icons(font=FONT):
    page, pen = _page("#000090", (1400, 300))
    for place, (word, key) in enumerate({"HELP": "H", "OPTIONS": "O", "SPEED": "S", "BET": "B", "DEAL": "X"}.items()):
        x = 40 + place * 270
        pen.rectangle((x, 110, x + 230, 200), "#f8e040", "#605010", 5)
        pen.text((x + 115, 155), word, "black", ImageFont.truetype(font, 34), anchor="mm")
        pen.rounded_rectangle((x + 190, 80, x + 244, 134), 8, "#f0f0f0", "#404040", 3)
        pen.text((x + 217, 107), key, "black", ImageFont.truetype(font, 32), anchor="mm")
    return _pixels(page, 0.7)


def _disc(pen, x, y, radius, *colours, **style):
    pen.ellipse((x - radius, y - radius, x + radius, y + radius), *colours, **style)


def coins(font=FONT):
    page, pen = _page("#38363a")
    for x, radius, metal, relief in (
        (280, 170, "#c8c4b4", "#8a8678"),
        (720, 200, "#d0b060", "#907430"),
        (1150, 150, "#b87850", "#80502c"),
    ):
        _disc(pen, x, 350, radius, metal, relief, width=10)
        _disc(pen, x, 330, radius * 0.42, metal, relief, width=7)
        pen.text((x, 350 + radius * 0.62), "1987", relief, ImageFont.truetype(font, radius // 4), anchor="mm")
    grain = np.random.default_rng(0).normal(0, 9, (350, 700, 1))
    return np.clip(_pixels(page, 0.5) + grain, 0, 255).astype(np.uint8)


def _chip(pen, x, y, body, spot="#f4f4f0", radius=70):
    _disc(pen, x, y, radius, body)
    for start in range(x % 60, 360, 60):
        pen.arc((x - radius, y - radius, x + radius, y + radius), start, start + 20, spot, radius // 4)
        pen.arc(
            (x - radius * 0.62, y - radius * 0.62, x + radius * 0.62, y + radius * 0.62), start, start + 34, spot, 4
        )


def chips(body, spot="#f4f4f0", ground="#f0a810"):
    """Five of one colour."""
    page, pen = _page(ground)
    for place in range(5):
        _chip(pen, 200 + place * 247, 250 + place % 2 * 200, body, spot)
    return _pixels(page, 0.5)


def betting_circles():
    """Three circles, with a red chip on two of them."""
    page, pen = _page("#143c78")
    for x in (250, 700, 1150):
        _disc(pen, x, 350, 190, "#f4c030", "#c0f0f0", width=6)
    for x in (250, 707):
        _chip(pen, x, 350, "#c02028")
    return _pixels(page, 0.5)


def rack():
    """The dealer's tray of chips on edge, and one black chip in play."""
    page, pen = _page("#0d5a2e")
    pen.rectangle((180, 0, 1100, 420), "#181818")
    turns = np.random.default_rng(0)
    for row, body in enumerate(("#c02028", "#c02028", "#18803c", "#2040b0", "#e8e8e0", "#603090")):
        left = 195 + row * 150
        for top in range(10, 400 - row % 3 * 70, 13):
            pen.rectangle((left, top, left + 140, top + 11), body)
            for start in range(int(turns.integers(0, 50)), 120, 62):
                pen.rectangle((left + start, top, left + start + 20, top + 11), "#c8c8c0")
    _chip(pen, 700, 570, "#181818")
    return _pixels(page, 0.5)
