"""Sorts the cards in captured frames into piles of the same card, for a user to name. Needs no torch."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

import cv2
import numpy as np

from rig.cabinet.profile import CabinetProfile
from rig.errors import InputError
from rig.files.pictures import pictures_among, read_picture
from rig.pixels import Image
from rig.record.folder import JOURNAL, decode, frame_bytes
from rig.schema.journal import Look
from rig.stations import CABINET, read_journal
from rig.vision import geometry, taught
from rig.vision.indices import Recognizer
from rig.vision.taught import Strip, Taught
from rig.vision.zones import Survey

MOST_SCREENS, MOST_PILES = 300, 200


@dataclass
class Pile:
    strip: Strip
    card: Image
    """The whole card, as little covered as it was ever seen."""
    whole: bool
    guesses: Counter[str] = field(default_factory=Counter)
    seen: int = 0


def screens(source: Path, profile: CabinetProfile) -> Iterator[Image]:
    """From a run folder, a folder of pictures, or a picture."""
    size = profile.screen.size
    if (source / JOURNAL).is_file():
        looks = (e for e in read_journal(source, CABINET)[1] if isinstance(e, Look) and (source / e.frame).is_file())
        for *_, look in (still for _, still in groupby(looks, lambda look: look.still)):
            yield geometry.rectify(decode(frame_bytes(source, look.frame)), np.array(look.reading.corners), size)
        return
    paths = pictures_among(source.iterdir()) if source.is_dir() else [source]
    for path in paths:
        frame = read_picture(path)
        corners = geometry.whole(*size) if frame.shape[1::-1] == size else geometry.find_screen(frame, size)
        if corners is None:
            raise InputError(f"{path}: no screen was found in it")
        yield geometry.rectify(frame, corners, size)


def sort_into_piles(
    views: Iterable[Image], profile: CabinetProfile, known: Taught, recognizer: Recognizer
) -> list[Pile]:
    """Cards that are already taught are left out."""
    piles: list[Pile] = []
    size = np.array(profile.screen.card)
    for screen in views:
        survey = Survey(recognizer, screen, profile)
        centres = survey.outlined()
        for centre in centres:
            strip = taught.cut_strip(screen, centre - size / 2, profile)
            if "?" not in known.name(strip)[0]:
                continue
            differences = taught.differences(strip, [pile.strip.core for pile in piles])
            likest = min(differences, key=differences.__getitem__, default=None)
            whole = not any(
                0 < other[0] - centre[0] < size[0] and abs(other[1] - centre[1]) < size[1] for other in centres
            )
            picture = cv2.getRectSubPix(screen, profile.screen.card, tuple(centre))
            if likest is None or differences[likest] > taught.SAME:
                if len(piles) == MOST_PILES:
                    raise InputError(
                        f"over {MOST_PILES} different cards were seen; check `screen.card`, `pitch` and the camera's focus"
                    )
                piles.append(Pile(strip, picture, whole))
                likest = -1
            pile = piles[likest]
            pile.seen += 1
            if whole and not pile.whole:
                pile.card, pile.whole = picture, True
            pile.guesses.update(
                card.card
                for card in survey.cards
                if "?" not in card.card and np.abs(card.centre - centre).max() < size[0] / 7
            )
    return sorted(piles, key=lambda pile: -pile.seen)


def sheet(piles: list[Pile], across: int = 10) -> Image:
    cells = []
    for number, pile in enumerate(piles, 1):
        cell = cv2.copyMakeBorder(cv2.resize(pile.card, (120, 168)), 30, 8, 8, 8, cv2.BORDER_CONSTANT)
        cells.append(cv2.putText(cell, str(number), (8, 23), cv2.FONT_HERSHEY_SIMPLEX, 0.75, (255, 255, 255), 2))
    cells += [np.zeros_like(cells[0])] * (-len(cells) % across)
    return np.vstack([np.hstack(cells[n : n + across]) for n in range(0, len(cells), across)])
