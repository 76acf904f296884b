"""Which action each button is, from what followed its presses. Its words only settle a tie."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from rig.cabinet.primer import NO_ACTION, Primer, Table
from rig.learn.money import Money
from rig.learn.recording import Recording, Round, Scene, Trial
from rig.learn.slots import hand_in, marked_place
from rig.learn.snapshots import Snapshot
from rig.learn.targets import STARTING_ORDER, Target

NEAR_ENOUGH = Decimal("0.2")
"""In bets. What a round cost tells two actions apart, even on a machine that pays a little short."""


@dataclass(frozen=True)
class Roles:
    possible: dict[Target, frozenset[str]]
    """The actions that best explain the presses of each target."""

    def target_of(self, action: str) -> Target | None:
        return next((target for target, actions in self.possible.items() if actions == {action}), None)

    def may_be(self, action: str) -> list[Target]:
        """Returns the targets that could be this action, the surest first."""
        targets = [target for target, actions in self.possible.items() if action in actions]
        return sorted(targets, key=lambda target: len(self.possible[target]))


def _was_played_on(trial: Trial, tables: Mapping[Snapshot, Table], recording: Recording) -> bool:
    """Whether a later press in the same round had an effect."""
    return any(later.before in tables and later.before.t > trial.before.t for later in recording.trials)


def _those_that_gain(gained: Decimal, actions: frozenset[str], table: Table, primer: Primer) -> frozenset[str]:
    gains = {action: primer.gain(table, action) for action in actions}
    return frozenset(name for name, gain in gains.items() if gain is not None and abs(gain - gained) <= NEAR_ENOUGH)


def _explanations(trial: Trial, round: Round, recording: Recording, money: Money | None) -> frozenset[str]:
    tables = {scene.snapshot: scene.table for scene in round.scenes}
    # A table that clears itself is bare by the time that the machine waits again.
    after = round.final.table
    if trial.after in tables and tables[trial.after] and trial.after.t <= round.final.snapshot.t:
        after = tables[trial.after]
    actions = recording.primer.actions_between(tables[trial.before], after)
    if _was_played_on(trial, tables, recording):
        actions -= recording.primer.ending_actions
    if len(actions) > 1 and money and round in money.changes:
        gained = money.changes[round] / money.stake
        actions = _those_that_gain(gained, actions, round.final.table, recording.primer) or actions
    if NO_ACTION in actions:
        return frozenset()
    return actions


def _explanations_in_slots(trial: Trial, scenes: Mapping[Snapshot, Scene], recording: Recording) -> frozenset[str]:
    """A press that leaves the cards as they were has marked one."""
    primer, before = recording.primer, scenes[trial.before]
    assert primer.slots
    actions = primer.actions_between(before.table, scenes[trial.after].table)
    hand = hand_in(before)
    if len(actions) == 1 or hand is None:
        return actions
    if trial.target.box:
        return actions & {trial.target.named}
    return frozenset({primer.slots.marks[marked_place(trial, hand, recording.readers.size)]})


def find_roles(recording: Recording, rounds: Sequence[Round], money: Money | None) -> Roles:
    round_of = {scene.snapshot: round for round in rounds for scene in round.scenes}
    scenes = recording.scenes() if recording.primer.slots else {}
    votes: defaultdict[Target, Counter[str]] = defaultdict(Counter)
    for trial in recording.trials:
        if recording.primer.slots:
            votes[trial.target].update(_explanations_in_slots(trial, scenes, recording))
        elif trial.before in round_of:
            votes[trial.target].update(_explanations(trial, round_of[trial.before], recording, money))
    possible = {}
    for target, counts in sorted(votes.items(), key=lambda vote: -vote[1].total()):
        best = frozenset(action for action, count in counts.items() if count == max(counts.values()))
        # One press may be misjudged, as when the machine was about to move by itself.
        if (
            target.named
            and target.named not in STARTING_ORDER
            and counts[target.named] >= max(counts.values(), default=0) - 1
        ):
            best = frozenset({target.named})
        if best:
            possible[target] = best
    sure = {action for actions in possible.values() if len(actions) == 1 for action in actions}
    for target, actions in possible.items():
        if len(actions) > 1:
            possible[target] = (actions - sure) or actions
    return Roles(possible)
