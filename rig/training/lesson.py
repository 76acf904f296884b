"""One sitting in which a person names a machine's odd cards, and the deck that is stored from it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import cv2

from rig.cabinet.files import taught_beside
from rig.errors import InputError
from rig.schema.cards import DECK
from rig.stations import CABINET
from rig.training.teach import MOST_SCREENS, Pile, screens, sheet, sort_into_piles
from rig.vision.indices import Recognizer
from rig.vision.taught import Taught, check_teachable, load_taught


@dataclass(frozen=True, kw_only=True)
class LessonRequest:
    profile_file: Path
    sources: Sequence[Path]
    models: Path | None
    name_piles: Callable[[Sequence[Pile], Path], Iterable[tuple[Pile, str]]]
    """Takes the piles of like cards and a picture of them, and gives each pile that was named with its card."""


@dataclass(frozen=True)
class StoredDeck:
    path: Path
    missing: list[str]


def teach_deck(request: LessonRequest) -> StoredDeck | None:
    """Adds the cards that are named to the profile's taught deck. Returns None if no new card was seen.

    Raises InputError if the profile cannot be taught, or if the deck would be empty.
    """
    profile = CABINET.load_profile(request.profile_file)
    check_teachable(profile)
    path = Path(profile.taught or taught_beside(request.profile_file))
    deck = Taught()
    if path.exists():
        deck = load_taught(path, profile)

    views = chain.from_iterable(screens(source, profile) for source in request.sources)
    piles = sort_into_piles(islice(views, MOST_SCREENS), profile, deck, Recognizer(request.models))
    if not piles:
        return None
    picture = path.with_suffix(".png")
    picture.write_bytes(cv2.imencode(".png", sheet(piles))[1].tobytes())
    for pile, card in request.name_piles(piles, picture):
        deck.names.append(card)
        deck.samples.append(pile.strip.core)
    if not deck.names:
        raise InputError("no card was named, so nothing was stored")

    unfinished = path.with_suffix(".part")
    unfinished.write_text(deck.stored(profile).model_dump_json(indent=1))
    unfinished.replace(path)
    return StoredDeck(path, [card for card in DECK if card not in deck.names])
