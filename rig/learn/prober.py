"""Presses one thing on a machine that has no profile, and waits for all that follows."""

from contextlib import suppress

from rig.cabinet.primer import Stage
from rig.devices.actuator import Actuator, Unconfirmed
from rig.devices.responder import Pulse
from rig.learn.lookout import Lookout
from rig.learn.pace import LONGEST, Pace
from rig.learn.recording import Recording, Scene
from rig.learn.targets import Target

PRESS = 0.08
RESPOND = 1.6
"""In seconds, beside the camera's latency. A press that has changed nothing by then had no effect."""
QUIET = 0.5
LONGEST_ANSWER = 30.0


class Prober:
    def __init__(self, recording: Recording, lookout: Lookout, actuator: Actuator, latency: float) -> None:
        self._recording = recording
        self.lookout = lookout
        self._actuator = actuator
        self._latency = latency
        self.pace = Pace()

    def _look(self) -> Scene:
        self.lookout.await_rest(QUIET)
        return self._recording.scenes()[self._recording.stretches[-1][-1]]

    def settle(self, pressed_on: Scene | None = None) -> Scene:
        """Returns the screen once the machine has stopped doing things by itself."""
        lookout = self.lookout
        give_up = lookout.t + LONGEST_ANSWER
        scene = self._look()
        since = scene.snapshot.t
        while lookout.t < give_up:
            patience = self.pace.patience(scene.stage)
            if pressed_on and scene.stage is Stage.DECISION and scene.ranks == pressed_on.ranks:
                # The dealer may pause before turning a card.
                patience = LONGEST[Stage.DECISION]
            # Reading took time, in which the screen may have moved on.
            if not lookout.poll() and not lookout.await_change(since + patience - lookout.t):
                break
            waited = lookout.t - since
            earlier, scene = scene, self._look()
            cards_moved = _card_count(scene) != _card_count(earlier) or scene.ranks != earlier.ranks
            if cards_moved or earlier.stage is not Stage.DECISION:
                self.pace.note(earlier.stage, waited)
            if cards_moved:
                since = scene.snapshot.t
            elif waited > patience:
                break
        return scene

    def press(self, target: Target, scene: Scene) -> Scene | None:
        """Returns the screen at which the machine next waits, or None if nothing came of the press."""
        slots = self._recording.primer.slots
        is_mark = slots is not None and target.named in slots.marks
        figures = [] if is_mark else [figure.box for figure in scene.snapshot.figures]
        self.lookout.poll()
        self._recording.has_pressed = True
        # The screen says whether a press that the device could not confirm was made.
        with suppress(Unconfirmed):
            if target.channel is None:
                self._actuator.touch(target.place, PRESS)
            else:
                self._actuator.press([Pulse(target.channel, 0.0, PRESS)])
        if not self.lookout.await_change(RESPOND + self._latency, figures):
            return None
        return self.settle(None if is_mark else scene)


def _card_count(scene: Scene) -> int:
    return sum(len(hand.cards) for hands in scene.table.values() for hand in hands)
