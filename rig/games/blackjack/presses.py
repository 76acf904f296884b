"""The rig's presses in a round, and which of them the machine may rightly have left unanswered."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rig.cabinet.round import Scene
from rig.cabinet.still import Phase
from rig.games.blackjack.hands import EXTRA_PLAYS
from rig.games.blackjack.settings import ACTIONS, Action
from rig.games.blackjack.view import View
from rig.schema.journal import Trouble


@dataclass(frozen=True)
class Attempt:
    action: Action
    may_be_lost: bool


@dataclass(frozen=True)
class _Pressed:
    scene: int
    """The scene that it leads up to."""
    action: Action
    on: View | None
    """The decision at which it was made."""
    excused: bool


def _was_refused(action: Action, before: View, after: View) -> bool:
    """Where no lamp shows whether an option is on offer, a machine says no by doing nothing."""
    has_lamp = f"options.{action}" in before.still.lamps
    unchanged = (before.cards, before.still.credit) == (after.cards, after.still.credit)
    return action in EXTRA_PLAYS and not has_lamp and unchanged and after.phase is Phase.DECISION


def _pressed(scenes: Sequence[Scene[View]], wiring: Mapping[str, Action]) -> list[_Pressed]:
    pressed = []
    decision: View | None = None
    for number, scene in enumerate(scenes):
        unconfirmed = any(isinstance(event, Trouble) and event.device == "actuator" for event in scene.lead)
        for press in scene.presses:
            for button in (press.button, press.together):
                if button not in ACTIONS:
                    continue
                action = wiring.get(button, button)
                unlit = decision is not None and action in decision.still.unlit
                refused = decision is not None and _was_refused(action, decision, scene.view)
                excused = unlit or refused or unconfirmed or bool(press.together or scene.outage)
                pressed.append(_Pressed(number, action, decision, excused))
        if scene.view.phase is Phase.DECISION:
            decision = scene.view
    return pressed


def _is_repeat(a: _Pressed, b: _Pressed) -> bool:
    """The rig presses again when nothing seems to have come of a press."""
    if a.action != b.action or a.on is None or b.on is None:
        return False
    return a.on.cards == b.on.cards


def attempts(scenes: Sequence[Scene[View]], wiring: Mapping[str, Action]) -> list[tuple[Attempt, ...]]:
    """For each scene, the presses that led up to it. `wiring` names any button that is to be taken for another."""
    pressed = _pressed(scenes, wiring)
    by_scene: list[list[Attempt]] = [[] for _ in scenes]
    for number, press in enumerate(pressed):
        repeated = any(_is_repeat(press, later) for later in pressed[number + 1 : number + 2])
        # If the first press was only slow, the repeat falls on a machine that is busy.
        needless = any(_is_repeat(first, press) and first.scene == press.scene for first in pressed[:number])
        by_scene[press.scene].append(Attempt(press.action, press.excused or repeated or needless))
    return [tuple(scene_attempts) for scene_attempts in by_scene]
