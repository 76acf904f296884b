"""The stock that cards are printed from: alphabets, pips, court pictures and backs."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from rig.files.pictures import read_picture
from rig.pixels import Image
from rig.training.recipe import Sources
from rig.training.synth import decks, fonts
from rig.training.synth.decks import RANKS, SUITS
from rig.training.synth.paint import fit, trim

Glyphs = dict[str, Image]


@dataclass
class Artwork:
    families: list[list[fonts.Font]]
    display_families: list[list[fonts.Font]]
    alphabets: list[Glyphs] = field(default_factory=list)
    pips: list[Glyphs] = field(default_factory=list)
    courts: list[dict[str, Image]] = field(default_factory=list)
    large_courts: list[Image] = field(default_factory=list)
    photos: list[Image] = field(default_factory=list)
    jokers: list[Image] = field(default_factory=list)
    backs: list[Image] = field(default_factory=list)


def _blobs(card: Image) -> tuple[Image, Image, list[tuple[int, ...]]]:
    """A card's ink, its connected components, and (label, x, y, width, height) for each."""
    darkest = card.min(axis=2).astype(np.float32)
    paper = np.percentile(darkest, 80)
    ink = np.clip((paper - darkest) / max(paper - np.percentile(darkest, 1), 60) * 255, 0, 255)
    count, labels, stats, _ = cv2.connectedComponentsWithStats((ink > 110).astype(np.uint8))
    return ink.astype(np.uint8), labels, [(i, *map(int, stats[i, :4])) for i in range(1, count)]


def _lift(ink: Image, labels: Image, chosen: list[int]) -> Image:
    near = cv2.dilate(np.isin(labels, chosen).astype(np.uint8), np.ones((3, 3), np.uint8))
    return trim(ink * near)


def _rank_glyph(card: Image) -> Image | None:
    height, width = card.shape[:2]
    ink, labels, blobs = _blobs(card)
    corner = [
        (i, x, y, w, h)
        for i, x, y, w, h in blobs
        if x < 0.15 * width and x + w < 0.24 * width and y < 0.08 * height and 0.05 < h / height < 0.16
    ]
    return _lift(ink, labels, [blob[0] for blob in corner]) if corner else None


def _centre_pip(three: Image) -> Image:
    ink, labels, _ = _blobs(three)
    return _lift(ink, labels, [labels[three.shape[0] // 2, three.shape[1] // 2]])


def _inner(card: Image, margin_x: float, margin_y: float) -> Image:
    x, y = int(card.shape[1] * margin_x), int(card.shape[0] * margin_y)
    return fit(card[y:-y, x:-x], 130, 220)


def load(sources: Sources) -> Artwork:
    art = Artwork(
        fonts.families(sources.font_folder, sources.fonts), fonts.families(sources.font_folder, sources.display_fonts)
    )
    for family in fonts.families(sources.font_folder, sources.pip_fonts):
        signs = dict(zip(SUITS, "♣♦♥♠", strict=True))
        art.pips.append({suit: trim(family[0].glyph(sign)[0]) for suit, sign in signs.items()})
    for name in sources.decks:
        sheet = decks.sheet_deck(sources.deck_folder / f"{name}.svgz", 260)
        deck = {card: decks.on_white(picture) for card, picture in sheet.items()}
        art.courts.append({r + s: _inner(deck[r + s], 0.2, 0.1) for r in "JQK" for s in SUITS})
        art.large_courts += [deck[r + s][40:-40, 52:-52].copy() for r in "JQK" for s in SUITS]
        art.jokers.append(_inner(deck["joker"], 0.2, 0.18))
        art.backs.append(_inner(deck["back"], 0.05, 0.04))
        art.pips.append({suit: _centre_pip(deck["3" + suit]) for suit in SUITS})
        if name in sources.lettered_decks:
            glyphs = {rank: _rank_glyph(deck[rank + "S"]) for rank in RANKS}
            art.alphabets.append({rank: g for rank, g in glyphs.items() if g is not None})
    for path in (path for pattern in sources.photos for path in sorted(sources.photo_folder.glob(pattern))):
        photo = read_picture(path)
        art.photos.append(fit(photo, 900, 900 * photo.shape[0] / photo.shape[1]))
    return art
