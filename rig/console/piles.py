"""The cards of the kept screens, sorted for a user to name, and the deck that those names make."""

import base64
from collections.abc import Sequence
from pathlib import Path

import cv2

from rig.cabinet.profile import CabinetProfile
from rig.console import fields
from rig.console.drafts import Draft
from rig.errors import InputError
from rig.pixels import Image
from rig.schema.cards import BACK, JOKER, parse_card
from rig.schema.taught import Sample, TaughtDeck
from rig.training.teach import Pile
from rig.vision.taught import Taught, load_taught, samples_of


def _encoded(image: Image, suffix: str) -> str:
    return base64.b64encode(cv2.imencode(suffix, image)[1].tobytes()).decode()


def shown(pile: Pile) -> Draft:
    """`png` is what would be taught. The guess is only the reader's."""
    return {
        "picture": f"data:image/jpeg;base64,{_encoded(pile.card, '.jpg')}",
        "guess": next((card for card, _ in pile.guesses.most_common(1)), ""),
        "png": _encoded(pile.strip.core, ".png"),
    }


def _card(name: str) -> str:
    name = name.strip().lower()
    if name in (BACK, JOKER):
        return name
    return parse_card(name)


def named_samples(taught: Sequence[Draft], names: Sequence[str], piles: Sequence[Pile]) -> list[Sample]:
    """Takes a draft's own named cards, and any names for the piles that were last sorted."""
    pairs = [(str(entry.get("card", "")), entry.get("png")) for entry in taught]
    pairs += [(name, shown(pile)["png"]) for name, pile in zip(names, piles, strict=False)]
    return [fields.checked(Sample, {"card": _card(name), "png": png}) for name, png in pairs if name.strip()]


def deck_with(samples: Sequence[Sample], path: Path, profile: CabinetProfile) -> TaughtDeck:
    """Returns the deck at `path`, if there is one, with these samples too."""
    pictures = samples_of(samples, profile)
    if pictures is None:
        raise InputError("Cards: they were named with another card size or pitch. Teach none, and sort them again.")
    deck = Taught()
    if path.exists():
        deck = load_taught(path, profile)
    return Taught([*deck.names, *(sample.card for sample in samples)], [*deck.samples, *pictures]).stored(profile)
