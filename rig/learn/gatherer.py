"""Plays or watches a machine that has no profile, until the recording has enough to draft one from."""

from collections.abc import Sequence

from rig.cabinet.primer import Primer
from rig.devices.frames import EndOfVideo
from rig.learn.cards import WholeScreen
from rig.learn.explorer import Explorer
from rig.learn.limits import Limits, Schedule
from rig.learn.lookout import Lookout
from rig.learn.machine import Machine
from rig.learn.money import find_money, which_is_the_credits
from rig.learn.prober import QUIET, Prober
from rig.learn.purse import Purse
from rig.learn.questions import Operator, Question, Unanswered
from rig.learn.recording import Recording, Round, Scene
from rig.learn.sketch import sketch
from rig.learn.snapshots import Album, Readers
from rig.pixels import Image
from rig.schema.regions import Box, Place, Screen
from rig.vision.aim import Aim

ENOUGH_ROUNDS, MOST_ROUNDS = 10, 20
"""To draft from. Past the first number, the rig goes on only while something is still to be found."""
ENOUGH_RESULTS = 7
"""That a machine would announce. In draw poker, only a win is."""
STAKES_FOR_A_PROOF = 6
ROUNDS_AFTER_A_STALL = 3
ROOM_FOR_A_ROUND = 60
"""In snapshots."""
LONGEST_IDLE = 5.0


class Gatherer:
    def __init__(self, machine: Machine, primer: Primer, limits: Limits, operator: Operator) -> None:
        """Raises EndOfVideo if a film ends before its screen is seen."""
        self._machine, self._operator = machine, operator
        readers = Readers(primer, machine.size, machine.models)
        self._album = Album(readers)
        self.recording = Recording(primer, readers)
        self.purse = Purse(self.recording, limits.most_staked)
        self._aim = Aim(machine.corners, WholeScreen(Screen(size=machine.size, card=machine.size)))
        self.lookout = Lookout(machine.camera, self._aim, machine.size, self._keep, self._rests_until)
        self.schedule = Schedule(self.lookout.t, limits.seconds)
        self._explorer = None
        if machine.actuator:
            prober = Prober(self.recording, self.lookout, machine.actuator, machine.latency)
            self._explorer = Explorer(self.recording, prober, machine.channels, self._may_deal, self._ask)
        self.has_ended = False
        """The film has ended, or the operator has said to stop."""

    def _keep(self, screen: Image, t: float) -> None:
        if self._album.room:
            self.recording.stretches[-1].append(self._album.add(screen, t))

    def _rests_until(self, t: float) -> None:
        for snapshot in self.recording.stretches[-1][-1:]:
            snapshot.until = t

    def _may_deal(self, scene: Scene) -> bool:
        return self.lookout.t < self.schedule.play_ends and self.purse.allows_a_round(scene)

    def _ask(self, question: Question) -> Place | None:
        """The time that a person takes to answer is not counted."""
        asked_at = self._machine.clock.now()
        answer = self._operator.ask(question)
        if self._explorer:
            self.schedule.postpone(self._machine.clock.now() - asked_at)
        return answer

    def mark(self, found: dict[str, Box]) -> None:
        if self._aim.corners is not None:
            self._operator.mark(found, self._aim.corners, self._machine.size)

    def _report(self, rounds: Sequence[Round], doing: str) -> None:
        self._operator.tell(len(rounds), doing)
        self.mark(sketch(self.recording, rounds))

    def _is_complete(self, rounds: Sequence[Round]) -> bool:
        """Whether a first draft would have all that is worth waiting for."""
        if len(rounds) >= MOST_ROUNDS or self.lookout.t > self.schedule.gathering_ends:
            return True
        money = find_money(self.recording, rounds)
        if money is None:
            return False
        untried: list[str] = []
        if self._explorer:
            untried = self._explorer.untried()
        if self.lookout.t > self.schedule.search_ends or (self._explorer and money.stakes_left < STAKES_FOR_A_PROOF):
            return set(untried).isdisjoint(self.recording.primer.required_actions)
        results_to_tell = sum(bool(self.recording.primer.truths(round.final.table)) for round in rounds)
        return len(rounds) >= ENOUGH_ROUNDS and results_to_tell >= ENOUGH_RESULTS and not untried

    def _has_enough(self, rounds: Sequence[Round], wanted: int | None) -> bool:
        if self._album.room < ROOM_FOR_A_ROUND:
            return True
        if wanted is None:
            return self._is_complete(rounds)
        return len(rounds) >= wanted

    def _explore(self, explorer: Explorer, wanted: int | None) -> None:
        for rounds in explorer.rounds():
            self._report(rounds, "trying the controls")
            if self._has_enough(rounds, wanted):
                return

    def _watch(self) -> None:
        counted = -1
        self.lookout.look_again()
        while True:
            self.lookout.await_rest(QUIET)
            # The last round is still being played.
            finished = self.recording.rounds()[:-1]
            is_pressed = self.lookout.t > self.schedule.gathering_ends or self._album.room < ROOM_FOR_A_ROUND
            if len(finished) != counted or is_pressed:
                self._report(finished, "watching")
                if self._has_enough(finished, None):
                    return
            counted = len(finished)
            self.lookout.await_change(LONGEST_IDLE)

    def _gather(self, wanted: int | None) -> None:
        self.recording.stretches.append([])
        try:
            if self._explorer:
                self._explore(self._explorer, wanted)
            else:
                self._watch()
        except (EndOfVideo, KeyboardInterrupt):
            self.has_ended = True

    def gather(self) -> None:
        """Raises Unanswered if the rig finds no way to play on, or no round."""
        self._gather(None)
        rounds = self.recording.rounds()
        if not rounds:
            text = "No dealt round was found. Does this picture show the game, with cards that have a rank and a suit?"
            raise Unanswered(Question(text, self.lookout.screen))
        if not self.has_ended and not find_money(self.recording, rounds):
            self.recording.credits_at = self._ask(which_is_the_credits(rounds))

    def gather_after_a_stall(self) -> None:
        """Plays on from the screen at which a draft stalled, so that the next draft knows it."""
        self._gather(len(self.recording.rounds()) + ROUNDS_AFTER_A_STALL)
