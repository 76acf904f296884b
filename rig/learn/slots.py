"""A hand that lies in fixed places: its zone, what may hold each card, and which card a press has marked."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from rig.cabinet.primer import Hand, Slots, Stage
from rig.learn import boxes
from rig.learn.recording import Scene, Trial
from rig.learn.targets import Target
from rig.schema.regions import Box
from rig.vision.lamps import crop
from rig.vision.motion import changes, thumbnail

MARGIN = 0.06
"""Round the cards that were seen, in card widths."""
REACH = 0.6
"""How far above or below its card a sign may stand, in card heights. A button may stand twice as far."""


def hand_in(scene: Scene) -> Hand | None:
    """Returns None unless every place has a card that is face up."""
    if scene.stage in (Stage.BARE, Stage.BUSY):
        return None
    return next(hands[0] for hands in scene.table.values())


def _middles(hand: Hand) -> list[float]:
    return [float(boxes.centre(card.box)[0]) for card in hand.cards]


def find_zone(scenes: Sequence[Scene], card: tuple[int, int], size: tuple[int, int]) -> dict[str, Any]:
    """A run finds the places from the middle of the box, so that must be the hand's, even at the screen's edge."""
    hands = [hand for hand in map(hand_in, scenes) if hand]
    first, *_, last = middles = np.median([_middles(hand) for hand in hands], axis=0)
    margin = MARGIN * card[0]
    reach = min(card[0] / 2 + margin, first, size[0] - last)
    _, top, _, bottom = boxes.edges(boxes.around(hand.box for hand in hands))
    box = boxes.between(first - reach, top - margin, last + reach, bottom + margin)
    return {"box": boxes.clipped(box, size), "pitch": round((last - first) / (len(middles) - 1))}


def _by_card(action: str, card: Box) -> Target:
    return Target(f"{action} by its card", box=card, named=action)


def markers(action: str, scene: Scene, slots: Slots, known: Collection[Target]) -> list[Target]:
    """Returns what may hold one card: a button in line with it, and then the card itself. `known` have worked."""
    hand = hand_in(scene)
    if hand is None:
        return []
    card = hand.cards[slots.marks.index(action)].box
    if any(_by_card(mark, card) in known for mark in slots.marks):
        return [_by_card(action, card)]
    buttons = [
        caption.box
        for caption in scene.snapshot.captions
        if "".join(caption.words) in slots.words
        and abs(boxes.centre(caption.box)[0] - boxes.centre(card)[0]) < card[2] / 2
        and boxes.gaps(caption.box, card)[1] < 2 * REACH * card[3]
    ]
    # A sign above a card may have the same word as the button below it.
    lowest = sorted(buttons, key=lambda box: box[1])[-1:]
    found = [Target(f"{action} by its button", box=box, named=action) for box in lowest]
    return [*found, _by_card(action, card)]


def marked_place(trial: Trial, hand: Hand, size: tuple[int, int]) -> int:
    """Returns the place of the card on or near which a press changed the most."""

    def change(card: Box) -> int:
        near = boxes.clipped(boxes.padded(card, 0, REACH * card[3]), size)
        before, after = (thumbnail(crop(snapshot.screen, near)) for snapshot in (trial.before, trial.after))
        return int(changes(before, after, unsteady=False).sum())

    return int(np.argmax([change(card.box) for card in hand.cards]))
