"""The profile's zones: where each seat's cards lie, and where more could."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from rig.cabinet.primer import Hand, Stage
from rig.learn import boxes
from rig.learn.cards import goes_on_in
from rig.learn.recording import Recording, Round, Scene
from rig.schema.cards import BACK
from rig.schema.regions import Box
from rig.vision.rows import GAP_PITCHES

MARGIN = 0.15
"""Round the cards that were seen, in card widths."""
EVEN_PITCH = 0.18
"""A row has a pitch if nearly all its steps are within this share of the usual one."""
NEARLY_ALL = 0.85
MOST_SPLIT_HANDS = 4
_MOVED = 0.12
"""In card widths. A card is placed to within about a tenth of its width."""
_SIDE_BY_SIDE = 0.97
"""The least pitch of cards that do not overlap, in card widths."""


def resting(rounds: Sequence[Round]) -> list[Scene]:
    """Returns the screens at which every card was in its place."""
    return [scene for round in rounds for scene in (*round.decisions, *round.results[-1:])]


def _lie_level(scene: Scene) -> bool:
    """Whether each seat's hands are side by side. A zone can hold only those."""
    middles = [[boxes.middle(hand.box)[1] for hand in hands] for hands in scene.table.values()]
    heights = [hands[0].box[3] for hands in scene.table.values()]
    return all(np.ptp(some) < height / 2 for some, height in zip(middles, heights, strict=True))


def _hands(scenes: Sequence[Scene], seat: str) -> list[Hand]:
    return [hand for scene in scenes for hand in scene.table.get(seat, ())]


def _steps(hands: Sequence[Hand]) -> list[np.ndarray]:
    pairs = (pair for hand in hands for pair in pairwise(hand.cards))
    return [np.subtract(b.box[:2], a.box[:2]) for a, b in pairs if BACK not in (a.card, b.card)]


def _direction(rounds: Sequence[Round], seat: str) -> str | None:
    """Returns the way in which new cards were laid, if any was seen to be."""
    ends: Counter[str] = Counter()
    for round in rounds:
        rows = [scene.table[seat][0].faces for scene in round.scenes if len(scene.table.get(seat, ())) == 1]
        for before, after in pairwise(rows):
            if 2 <= len(before) < len(after):
                ends["right"] += after[: len(before)] == before
                ends["left"] += after[-len(before) :] == before
    if ends["left"] == ends["right"]:
        return None
    return ends.most_common(1)[0][0]


def _pitch(steps: Sequence[np.ndarray]) -> int | None:
    if not steps:
        return None
    usual = float(np.median([step[0] for step in steps]))
    if np.mean([abs(step[0] - usual) <= EVEN_PITCH * usual for step in steps]) < NEARLY_ALL or usual < 4:
        return None
    return round(usual)


def _longest_usual_step(steps: Sequence[np.ndarray]) -> int | None:
    """Returns None unless it is much longer than the shortest, as where only the hole card is tucked under."""
    across = [float(step[0]) for step in steps]
    longest = float(np.quantile(across, NEARLY_ALL))
    if longest < max(GAP_PITCHES * min(across), 4):
        return None
    return round(longest)


def _grown(box: Box, wanted: Box, obstacles: Sequence[Box]) -> Box:
    """Returns the box drawn out toward a larger one, side by side, as far as no obstacle is in the way."""
    sides = list(boxes.edges(box))
    blocking = [other for other in obstacles if boxes.gaps(box, other).max() >= 0]
    for side, goal in enumerate(boxes.edges(wanted)):
        for place in np.linspace(sides[side], goal, 24)[1:]:
            wider = [*sides[:side], round(place), *sides[side + 1 :]]
            if any(boxes.gaps(boxes.between(*wider), other).max() < 0 for other in blocking):
                break
            sides = wider
    return boxes.between(*sides)


def _room(hands: Sequence[Hand], step: np.ndarray, card: tuple[int, int], longest: int) -> Box:
    """Returns all that the longest hand would cover. An end that was seen to move, or never could be, may go on."""
    seen = boxes.around(hand.box for hand in hands)
    more = step * max(longest - max(len(hand.cards) for hand in hands), 2)
    whole = [hand for hand in hands if len(hand.faces) == len(hand.cards)] or hands
    lefts, rights = zip(*((hand.box[0], hand.box[0] + hand.box[2]) for hand in whole), strict=True)
    left_moves, right_moves = (np.ptp(ends) > 2 * _MOVED * card[0] for ends in (lefts, rights))
    reach = [seen]
    if left_moves and right_moves:
        more = more * 0.6
    if left_moves or not right_moves:
        reach.append(boxes.moved(seen, -more))
    if right_moves or not left_moves:
        reach.append(boxes.moved(seen, more))
    return boxes.around(reach)


def _stacks(recording: Recording, scenes: Sequence[Scene]) -> list[Box]:
    """Returns the cards that are no hand's, such as a shoe."""
    found = []
    for scene in scenes:
        held = [card for seat in scene.table.values() for hand in seat for card in hand.cards]
        found += [card.box for group in scene.snapshot.groups for card in group.cards if card not in held]
    return found


def find_zones(recording: Recording, rounds: Sequence[Round], clutter: Sequence[Box] = ()) -> dict[str, dict[str, Any]]:
    """Returns each seat's zone, short of any `clutter`. It needs a round in which every seat had cards."""
    primer, card, size = recording.primer, recording.readers.card, recording.readers.size
    assert card
    scenes = [scene for scene in resting(rounds) if scene.stage is not Stage.BARE and _lie_level(scene)]
    hands = {seat: _hands(scenes, seat) for seat in primer.seats}
    margin = MARGIN * card[0]
    seen = {seat: boxes.padded(boxes.around(hand.box for hand in hands[seat]), margin, margin) for seat in hands}
    all_steps = [step for seat in hands for step in _steps(hands[seat])] or [np.array([card[0] / 2, 0])]
    usual_direction = next(filter(None, (_direction(rounds, seat) for seat in reversed(primer.seats))), "right")
    zones: dict[str, dict[str, Any]] = {}
    for seat in reversed(primer.seats):
        steps = _steps(hands[seat]) or all_steps
        step = np.median(steps, axis=0)
        if abs(step[1]) < card[1] / 40:
            step[1] = 0
        may_split = any(len(scene.table.get(seat, ())) > 1 for scene in scenes)
        # A person may split in a later watch. The rig itself does so only where it has seen how the hands lie.
        may_split |= seat == primer.seats[-1] and "split" in primer.extra_actions and not recording.has_pressed
        longest = primer.longest_hand
        if may_split:
            longest *= 2
        wanted = boxes.padded(_room(hands[seat], step, card, longest), margin, margin)
        others = [zones.get(other, {}).get("box", seen[other]) for other in seen if other != seat]
        box = _grown(seen[seat], wanted, [*others, *_stacks(recording, scenes), *clutter])
        zone: dict[str, Any] = {"box": boxes.clipped(box, size)}
        if (direction := _direction(rounds, seat) or usual_direction) != "right":
            zone["direction"] = direction
        pitch = _pitch(steps)
        # With no pitch, a run takes the shortest step for it, and would see a missed card in each longer one.
        if longest_usual := pitch or _longest_usual_step(steps):
            zone["pitch"] = longest_usual
        if may_split and pitch:
            zone["splits_into"] = MOST_SPLIT_HANDS
        zones[seat] = zone
    return zones


def could_wrap(zone: Mapping[str, Any], rounds: Sequence[Round], seat: str, card: tuple[int, int]) -> bool:
    """Whether its cards lie side by side as a page lays them, with no other cards where a second line would go."""
    if zone.get("pitch", 0) < _SIDE_BY_SIDE * card[0] or "direction" in zone:
        return False
    return not any(
        goes_on_in(hand, other)
        for scene in resting(rounds)
        for hand in scene.table.get(seat, ())
        for other in scene.snapshot.groups
    )


def widened(zones: Mapping[str, dict[str, Any]], rounds: Sequence[Round], size: tuple[int, int]) -> dict[str, Box]:
    """Returns a larger box for each zone beyond which a hand of these rounds has reached."""
    larger = {}
    for seat, zone in zones.items():
        box = tuple(zone["box"])
        hands = [scene.table[seat][0] for scene in resting(rounds) if len(scene.table.get(seat, ())) == 1]
        beyond = [hand for hand in hands if boxes.around([box, boxes.clipped(hand.box, size)]) != box]
        touching = [hand for hand in beyond if boxes.gaps(box, hand.box).max() < 0]
        if touching:
            margin = MARGIN * touching[0].cards[0].box[2]
            wanted = boxes.around([box, *(boxes.padded(hand.box, margin, margin) for hand in touching)])
            others = [tuple(other["box"]) for other in zones.values() if other is not zone]
            larger[seat] = boxes.clipped(_grown(box, wanted, others), size)
    return {seat: box for seat, box in larger.items() if box != tuple(zones[seat]["box"])}
