"""The search for one deal: what has been pressed toward it, and what is left to try."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from rig.cabinet.buttons import CHIP, DEAL
from rig.cabinet.primer import Stage
from rig.learn.recording import Scene, Trial
from rig.learn.targets import Target

MOST_CHIPS = 4


@dataclass
class Opening:
    usual: Sequence[Target] = ()
    """The presses that the last deal needed."""
    steps: list[tuple[Trial, Stage]] = field(default_factory=list)
    """Each press that had an effect, and the stage at which it was made."""
    ignored: list[Target] = field(default_factory=list)
    earlier: list[tuple[Trial, Stage]] = field(default_factory=list)
    """The steps from before everything was tried again."""

    def resumed(self) -> "Opening":
        """Returns a search in which everything may be tried again."""
        return Opening(earlier=[*self.earlier, *self.steps])

    def add(self, target: Target, before: Scene, after: Scene) -> None:
        """Notes a press that had an effect."""
        self.steps.append((Trial(target, before.snapshot, after.snapshot), before.stage))
        if target.may_not_show:
            self.ignored = [one for one in self.ignored if one != target]

    def _pressed_at(self, stage: Stage) -> list[Target]:
        return [trial.target for trial, pressed_at in self.steps if pressed_at is stage]

    def _is_spent(self, target: Target, stage: Stage) -> bool:
        """What was refused for want of a bet may work after a chip. Among channels, any may have been a chip."""
        pressed = self._pressed_at(stage)
        chips = [place for place, one in enumerate(pressed) if one.named == CHIP]
        if target.named == CHIP:
            return target in pressed or len(chips) >= MOST_CHIPS
        if target.channel is not None:
            return target in pressed
        return target in pressed[max(chips, default=0) :]

    def to_try(self, offered: Sequence[Target], stage: Stage) -> list[Target]:
        """Takes what may start a round on this screen, the likeliest first. What worked the last time goes before."""
        still_to_come = list(self.usual)
        for trial, _ in self.steps:
            if trial.target in still_to_come:
                still_to_come.remove(trial.target)
        usual = [target for wanted in still_to_come for target in offered if target == wanted]
        others = [target for target in offered if target not in usual]
        return [target for target in (*usual, *others) if not self._is_spent(target, stage)]

    def _only_lit_up(self, trial: Trial, later: Sequence[Target]) -> bool:
        """A deal that is refused may still take the focus. It changed no word, and something else then dealt."""
        dealt_instead = any(target.named == DEAL and target not in self.ignored for target in later)
        if trial.target.named != DEAL or not dealt_instead:
            return False
        before, after = (sorted(one.text for one in screen.captions) for screen in (trial.before, trial.after))
        return before == after

    def needed(self) -> list[Trial]:
        """Returns the presses that led to the deal.

        One that had to be made again is left out, and so is any chip but the last. So is one that had no effect
        another time, since the machine may then have moved by itself.
        """
        needed, steps = [], [*self.earlier, *self.steps]
        for place, (trial, stage) in enumerate(steps):
            later = [one.target for one, pressed_at in steps[place + 1 :] if pressed_at is stage]
            another_chip = trial.target.named == CHIP and any(target.named == CHIP for target in later)
            is_doubtful = trial.target in self.ignored and trial.target.named != CHIP and trial.target.channel is None
            is_doubtful |= self._only_lit_up(trial, later)
            is_last = place == len(steps) - 1
            clears = stage is not Stage.BARE and not later
            if is_last or clears or not (trial.target in later or another_chip or is_doubtful):
                needed.append(trial)
        return needed
