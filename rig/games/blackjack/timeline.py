"""Where a game stood on each screen of its round."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rig.cabinet.course import PAYOUT, RESTORE, Moment
from rig.cabinet.round import Scene
from rig.cabinet.still import Phase
from rig.games.blackjack.clauses import TOPIC_OF_ACTION
from rig.games.blackjack.evidence import Evidence
from rig.games.blackjack.position import ANSWERS, Position, Table
from rig.games.blackjack.settings import Action
from rig.games.blackjack.view import View

Shown = Sequence[tuple[Scene[View], Position]]
"""The screens that the search came to, each with the position that it found there."""


class Entry(NamedTuple):
    view: View
    position: Position
    moment: Moment


def timeline(evidence: Evidence, table: Table, shown: Shown, finished: bool) -> Iterator[Entry]:
    """Yields an entry for each screen of the round, as far as the explanation goes.

    A screen that the search did not need has the position of the next one that it did.
    """
    scenes = evidence.round.scenes
    positions = {evidence.place_of(scene.view): position for scene, position in shown}
    last_shown = max(positions)
    result_begins = len(scenes)
    if finished:
        result_begins = _first_of_result(evidence, positions)
    else:
        scenes = scenes[: last_shown + 1]

    actions_seen = 0
    interrupted = False
    for place, scene in enumerate(scenes):
        view = scene.view
        if view.phase is Phase.DECISION and place not in positions:
            continue
        position = positions[min((later for later in positions if later >= place), default=last_shown)]
        interrupted |= bool(scene.outage)
        if not table.rules.has_text:
            topic = PAYOUT
        elif interrupted:
            topic = RESTORE
        else:
            topic = _topic_of_stakes(position.actions[actions_seen:])
        if view.phase is not Phase.BUSY:
            actions_seen = len(position.actions)
            interrupted = False
        yield Entry(view, position, Moment(view, table.stakes(position), place >= result_begins, topic))


def _first_of_result(evidence: Evidence, positions: dict[int, Position]) -> int:
    """The place of the first screen after the player's last decision."""
    undecided = [evidence.place_of(scene.view) for scene in evidence.dealing]
    undecided += [place for place, position in positions.items() if position.waiting]
    last_press = max((place for place, scene in enumerate(evidence.round.scenes) if scene.presses), default=0)
    return max(max(undecided, default=-1) + 1, min(last_press, max(positions)))


def _topic_of_stakes(actions: Sequence[Action]) -> str:
    """The topic under which the credits are wrong, if they are wrong after these actions."""
    for action in reversed(actions):
        if action in ("double", "split", *ANSWERS):
            return TOPIC_OF_ACTION[action]
    return PAYOUT
