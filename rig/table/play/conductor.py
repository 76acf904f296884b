"""Takes a table through a script: by presses if it is emulated, and by prompts if a person deals."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Protocol

from rig.devices.actuator import Actuator
from rig.devices.clock import Clock
from rig.devices.responder import Pulse
from rig.devices.stacker import Stacker
from rig.schema.journal import Ending, Note, Outcome, Plan, Press, Timed
from rig.table.audit.still import Still
from rig.table.play.plan import Planner, Step
from rig.table.rules import match
from rig.table.schema.profile import TableProfile
from rig.table.schema.script import MatchScript

PRESS, GAP = 0.05, 0.05
UNSEEN_STEP = 2.0
"""Seconds that a person gets for a step that no camera can confirm."""


class Watcher(Protocol):
    still: Still | None

    def poll(self) -> object:
        """Take one frame, and whatever has been keyed."""


@dataclass
class Keys:
    """The door to a table that deals by itself."""

    actuator: Actuator
    stacker: Stacker


class Unconfirmed(Exception):
    pass


@dataclass
class Conductor:
    profile: TableProfile
    watcher: Watcher
    clock: Clock
    record: Callable[[Timed], None]
    prompt: Callable[[str], None]
    keys: Keys | None = None
    doze: float = 0.0
    """How long to sleep between frames while waiting for the blind clock. Only virtual time may be skipped."""
    paused: Callable[[], bool] = bool

    def _press(self, keys: Keys, step: Step) -> None:
        channels = {str(name): channel for name, channel in self.profile.buttons.items()}
        for key in (*("" if step.number is None else str(step.number)), step.key):
            keys.actuator.press([Pulse(channels[key], 0, PRESS)])
            self.record(Press(t=self.clock.now(), button=key))
            self.clock.sleep(PRESS + GAP)

    def wait(self, until: float, doze: float = 0.0) -> None:
        while self.clock.now() < until:
            self.watcher.poll()
            self.clock.sleep(min(doze, until - self.clock.now()))

    def _take(self, steps: Iterable[Step]) -> None:
        zones = {name for name, _ in self.profile.boxes()}
        for step in steps:
            self._press(self.keys, step) if self.keys else self.prompt(step.prompt)
            began, earlier = self.clock.now(), self.watcher.still
            if not step.visible and not self.keys:
                self.wait(began + UNSEEN_STEP)
            unmet = "the table" if step.visible else None
            while unmet and self.clock.now() < began + self.profile.timing.step:
                self.watcher.poll()
                if (still := self.watcher.still) and (still is not earlier or not self.keys):
                    unmet = step.unmet(still, zones)
            if unmet:
                self.record(Note(t=self.clock.now(), text=f"the camera did not confirm `{step.prompt}` in {unmet}"))
                # A table that deals by itself has moved on. A person has not understood, or has gone.
                if not self.keys:
                    raise Unconfirmed(step.prompt)

    def _clear_of_the_change(self, clock: float) -> float:
        """Just as the blinds go up either level is legal, and the script could not know which is posted."""
        rules = self.profile.rules
        levels = match.levels_allowed(clock, clock, rules)
        return clock if len(levels) == 1 else levels[-1] * 60 * rules.level_minutes + rules.clock_tolerance

    def run(self, script: MatchScript, seed: int, most: int | None = None) -> Outcome:
        planner, began, hands = Planner(script, self.profile, seed), 0.0, script.hand[:most]
        while not self.watcher.still:
            self.watcher.poll()
        played = 0
        try:
            for hand in map(planner.fill, hands):
                while self.paused():
                    self.watcher.poll()
                if planner.playing:
                    due = began + self._clear_of_the_change(max(hand.at, self.clock.now() - began))
                    if not self.keys and due > self.clock.now() + UNSEEN_STEP:
                        self.prompt(f"wait {due - self.clock.now():.0f} s for the game's clock")
                    self.wait(due, self.doze)
                else:
                    self._take(planner.begin())
                    began = self.clock.now()
                deck = hand.seat1 + hand.seat2 + hand.board
                self.record(Plan(t=self.clock.now(), name=hand.name, deck=deck))
                if self.keys:
                    self.keys.stacker(deck)
                self._take(planner.hand(hand, self.clock.now() - began))
                played += 1
        except Unconfirmed as step:
            reason = f"`{step}` was not confirmed in {self.profile.timing.step:.0f} s"
            return Outcome(Ending.STOPPED, f"{reason}, after {played} of {len(hands)} hands")
        self.wait(self.clock.now() + self.profile.timing.lag)
        return Outcome(Ending.FINISHED, f"the script's {len(hands)} hands were played")
