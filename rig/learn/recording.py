"""All that was seen and pressed, cut into rounds by the cards alone."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from statistics import fmean

import numpy as np

from rig.cabinet.primer import Hand, Primer, Stage, Table
from rig.learn import boxes
from rig.learn.snapshots import Readers, Snapshot
from rig.learn.targets import Target
from rig.pixels import Array
from rig.schema.cards import BACK, JOKER, has_rank
from rig.schema.reading import CardReading
from rig.schema.regions import Box, Place, holds

ORNAMENT_SHARE, ORNAMENT_SCREENS = 0.9, 15
"""Cards that lie unchanged on this share of at least so many screens are part of the art."""
SHOE_SHARE = 0.85
SHORTEST_WAIT = 0.4
"""In seconds. A person takes at least so long to press."""
_LATEST_SCREENS = 3
_DEALT = (Stage.DECISION, Stage.OVER)


@dataclass(frozen=True)
class Trial:
    """A press that had an effect, with the screens at which the machine waited before and after it."""

    target: Target
    before: Snapshot
    after: Snapshot


@dataclass(frozen=True, eq=False)
class Scene:
    snapshot: Snapshot
    table: Table
    stage: Stage

    @property
    def seconds(self) -> float:
        return self.snapshot.until - self.snapshot.t

    @cached_property
    def ranks(self) -> Counter[tuple[str, str]]:
        """Each with its seat."""
        faces = ((seat, card) for seat, hands in self.table.items() for hand in hands for card in hand.faces)
        return Counter(
            (seat, card if card == JOKER else card[0]) for seat, card in faces if has_rank(card) or card == JOKER
        )


@dataclass(eq=False)
class Round:
    """From the screen that shows its deal to the last before the next deal."""

    scenes: list[Scene]
    next: "Round | None" = None
    """None where the rig looked away in between."""

    @property
    def final(self) -> Scene:
        """The last screen with all of its cards."""
        return max(reversed(self.scenes), key=lambda scene: scene.ranks.total())

    @property
    def decisions(self) -> list[Scene]:
        results = self.results
        return [scene for scene in self.scenes if scene.stage is Stage.DECISION and scene not in results]

    @property
    def first_decision(self) -> Scene | None:
        """Of the screens that show the deal, the one at which the machine waited."""
        dealt = [scene for scene in self.decisions if scene.ranks == self.scenes[0].ranks]
        pressed = [scene for scene in dealt if scene.snapshot.was_pressed]
        if pressed:
            return pressed[0]
        return max(dealt, key=lambda scene: scene.seconds, default=None)

    @property
    def ready(self) -> Scene | None:
        """The screen from which the next round was dealt."""
        if self.next is None:
            return None
        idle = [scene for scene in (*self.results, *self.betting) if scene.snapshot.was_pressed]
        rested = [scene for scene in (*self.results, *self.betting) if scene.seconds >= SHORTEST_WAIT]
        return next(reversed(idle or rested), None)

    @property
    def results(self) -> list[Scene]:
        """The screens that show the finished table."""
        final = self.final
        whole = [scene for scene in self.scenes if scene.ranks == final.ranks]
        if final.stage is not Stage.DECISION:
            # A draw may bring the ranks that it took away.
            return [scene for scene in whole if scene.stage is not Stage.DECISION]
        # After a surrender or a natural, the cards may look as they did at the decision.
        if self.next is None:
            return []
        return whole[-1:]

    @property
    def has_wrapped(self) -> bool:
        """A hand went on in a second line, so all that stood below it was out of its place."""
        return any(hand.is_wrapped for scene in self.scenes for hands in scene.table.values() for hand in hands)

    @property
    def betting(self) -> list[Scene]:
        """The bare screens that follow it."""
        return [scene for scene in self.scenes if scene.stage is Stage.BARE]


def _is_new_deal(round: Round, scene: Scene, primer: Primer) -> bool:
    is_a_draw = primer.slots is not None and scene.stage is Stage.OVER
    if scene.stage not in _DEALT or is_a_draw:
        return False
    if primer.slots and round.final.stage is Stage.OVER:
        return True
    gone = round.final.ranks - scene.ranks
    come = scene.ranks - round.final.ranks
    was_cleared = round.scenes[-1].stage is Stage.BARE
    begins_again = scene.stage is Stage.DECISION and round.final.stage is Stage.OVER and gone.total() > 0
    return was_cleared or begins_again or (gone.total() >= 2 and come.total() >= 1)


def _place_of(hand: Hand) -> tuple[tuple[str, ...], int, int]:
    x, y = boxes.middle(hand.box)
    return hand.faces, round(x / hand.box[3]), round(y / hand.box[3])


def _without(shoes: Sequence[Box], hand: Hand) -> Hand:
    def is_a_shoe(card: CardReading) -> bool:
        return card.card == BACK and any(holds(shoe, boxes.middle(card.box)) for shoe in shoes)

    return Hand(tuple(card for card in hand.cards if not is_a_shoe(card)))


@dataclass
class Recording:
    primer: Primer
    readers: Readers
    stretches: list[list[Snapshot]] = field(default_factory=list)
    """Each holds the screens of a time in which the rig did not look away."""
    trials: list[Trial] = field(default_factory=list)
    """The presses within rounds."""
    openings: list[list[Trial]] = field(default_factory=list)
    """The presses that each deal needed."""
    seats: dict[str, Box] = field(default_factory=dict)
    """Where each seat is, if a profile has said so."""
    credits_at: Place | None = None
    """Where the credits are, if the operator has said so."""
    has_pressed: bool = False

    @property
    def snapshots(self) -> list[Snapshot]:
        return [snapshot for stretch in self.stretches for snapshot in stretch]

    def _ornaments(self) -> set[tuple[tuple[str, ...], int, int]]:
        snapshots = self.snapshots
        if len(snapshots) >= ORNAMENT_SCREENS:
            seen = Counter(_place_of(group) for snapshot in snapshots for group in snapshot.groups)
            return {place for place, times in seen.items() if times >= ORNAMENT_SHARE * len(snapshots)}
        first = [group for snapshot in snapshots[:1] for group in snapshot.groups if group.faces]
        if len(first) == 1:
            return {_place_of(first[0])}
        return set()

    def _shoes(self) -> list[Box]:
        """Returns the backs that are never turned or taken away. One may lie so near a hand as to pass for its card."""
        backs = [
            [card.box for group in one.groups for card in group.cards if card.card == BACK] for one in self.snapshots
        ]
        if len(backs) < ORNAMENT_SCREENS:
            return []

        def share(box: Box) -> float:
            return fmean(any(holds(box, boxes.middle(other)) for other in some) for some in backs)

        return [box for some in backs[-_LATEST_SCREENS:] for box in some if share(box) >= SHOE_SHARE]

    def _anchors(self, screens: Sequence[list[Hand]]) -> dict[str, Array]:
        """Returns the middle of each seat, once a screen has left no doubt of it."""
        if self.seats:
            return {seat: boxes.centre(box) for seat, box in self.seats.items()}
        sure = [table for table, is_sure in map(self.primer.seated, screens) if is_sure]
        if not sure:
            return {}
        return {
            seat: np.median([boxes.centre(table[seat][0].box) for table in sure], axis=0) for seat in self.primer.seats
        }

    def _table(self, hands: list[Hand], anchors: dict[str, Array]) -> Table:
        if len(anchors) < 2:
            return self.primer.seated(hands)[0]
        # A hand grows sideways, so seats that are one above the other are told apart by height alone.
        apart = np.ptp(list(anchors.values()), axis=0)
        weights = (apart == apart.max()) + 0.01
        if hands and apart[1] > hands[0].box[3]:
            weights = np.array([0.01, 1])
        table: dict[str, list[Hand]] = {}
        for hand in hands:
            seat = min(anchors, key=lambda seat: float(np.abs(anchors[seat] - boxes.centre(hand.box)) @ weights))
            table.setdefault(seat, []).append(hand)
        return table

    def scenes(self) -> dict[Snapshot, Scene]:
        snapshots = self.snapshots
        for snapshot in snapshots:
            # A later screen may correct the size of a card, so all are measured before any is relied on.
            _ = snapshot.groups
        ornaments, shoes = self._ornaments(), self._shoes()
        screens = [[g for g in snapshot.groups if g.faces and _place_of(g) not in ornaments] for snapshot in snapshots]
        screens = [[_without(shoes, hand) for hand in hands] for hands in screens]
        anchors = self._anchors(screens)
        firsts = {stretch[0] for stretch in self.stretches if stretch}
        scenes, earlier = {}, None
        for snapshot, hands in zip(snapshots, screens, strict=True):
            table = self._table(hands, anchors)
            stage = self.primer.stage(table, None if snapshot in firsts else earlier)
            scenes[snapshot] = Scene(snapshot, table, stage)
            if stage in _DEALT:
                earlier = table, stage
        return scenes

    def rounds(self) -> list[Round]:
        scenes = self.scenes()
        found = []
        for stretch in self.stretches:
            rounds = list(_cut((scenes[snapshot] for snapshot in stretch), self.primer))
            for round, following in pairwise(rounds):
                round.next = following
            found += rounds
        return found


def _cut(scenes: Iterator[Scene], primer: Primer) -> Iterator[Round]:
    round = None
    for scene in scenes:
        if round and not _is_new_deal(round, scene, primer):
            round.scenes.append(scene)
        elif scene.stage in _DEALT:
            if round:
                yield round
            round = Round([scene])
    if round:
        yield round
