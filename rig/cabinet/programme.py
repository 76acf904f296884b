"""Which rounds a run plays, and when it stops."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice, repeat
from typing import Any, Protocol

from rig.cabinet.betting import CYCLE
from rig.cabinet.game import Game
from rig.cabinet.player import OutOfCredits, Player
from rig.cabinet.script import PlannedRound, RoundList, Strategy
from rig.cabinet.spending import OverLimit
from rig.run.resume import NO_CREDITS
from rig.schema.journal import Ending, Outcome, Plan
from rig.schema.money import ZERO, show

ROUNDS_PER_BET = 6


class Progress(Protocol):
    """How far the run has got. The programme reads this to know when to stop, and what is still to be sought."""

    @property
    def next_step(self) -> int: ...

    @property
    def cases(self) -> Mapping[str, int]: ...

    def begun(self) -> int: ...


@dataclass(frozen=True)
class Programme:
    script: RoundList | None = None
    rounds: int | None = None
    """With a script: at most this many. Without: exactly this many, unless `cover` is met first."""
    then_free: bool = False
    """Carry on by strategy after the script, up to `rounds`."""
    strategy: Strategy = "basic"
    cover: int | None = None
    """Seek the rare cases, and stop when each has been seen this often."""
    minutes: float | None = None
    most_staked: Decimal | None = None
    bet: Decimal | None = None
    vary_bet: bool = False
    seed: int = 0
    after: Plan | None = None
    """In a run that is resumed, the last round that was begun."""

    @property
    def planned_rounds(self) -> int | None:
        """How many rounds it will play, where that is known beforehand."""
        if self.script and not self.then_free:
            if self.rounds is None:
                return self.script.length
            return min(self.script.length, self.rounds)
        if self.cover:
            return None
        return self.rounds

    def run(self, player: Player[Any], progress: Progress, paused: Callable[[], bool] = lambda: False) -> Outcome:
        """Play until the programme or a limit says to stop."""
        player.limit_spending(self.most_staked, (self.after and self.after.at_stake) or ZERO)
        player.rounds_played = progress.begun()
        player.begin(start_up=not self.after)
        outcome = self._play(player, progress, paused)
        if outcome.ending is not Ending.NO_CREDITS:
            player.close_books()
        return outcome

    def _play(self, player: Player[Any], progress: Progress, paused: Callable[[], bool]) -> Outcome:
        for step, planned in islice(enumerate(self._rounds(player)), progress.next_step, None):
            played = progress.begun()
            if self._in_script(step):
                # A round that was in play when the run began is none of the script's.
                played = min(played, step)
            if self.rounds is not None and played >= self.rounds:
                return Outcome(Ending.FINISHED, f"{self.rounds} rounds were played")
            wanted = {case: (self.cover or 1) - progress.cases[case] for case in player.game.cases}
            if self.cover and max(wanted.values()) <= 0 and not self._in_script(step):
                return Outcome(Ending.FINISHED, f"every reachable case was seen {self.cover} time(s)")
            if self.minutes is not None and player.observer.t >= self.minutes * 60:
                return self._at_limit(f"the limit of {self.minutes:g} minutes was reached", step)
            player.rest_while(paused)
            try:
                player.play(planned, wanted, step=step)
            except OverLimit:
                return self._at_limit(
                    f"another round could pass the spend limit of {show(self.most_staked or ZERO)}", step
                )
            except OutOfCredits:
                return self._out_of_credits(progress.begun())
        return Outcome(Ending.FINISHED, "the script was played")

    def _out_of_credits(self, begun: int) -> Outcome:
        played = str(begun)
        if self.planned_rounds:
            played += f" of {self.planned_rounds}"
        return Outcome(Ending.NO_CREDITS, f"{NO_CREDITS} after {played} rounds")

    def _in_script(self, step: int) -> bool:
        return self.script is not None and step < self.script.length

    def _at_limit(self, reason: str, step: int) -> Outcome:
        """A limit on time or money is a proper end of unscripted play only."""
        if self.script and self._in_script(step):
            return Outcome(Ending.LIMIT, f"{reason}, after {step} of the script's {self.script.length} rounds")
        return Outcome(Ending.FINISHED, reason)

    def _rounds(self, player: Player[Any]) -> Iterator[PlannedRound]:
        usual = None
        if player.observer.still:
            usual = player.observer.still.bet
        if self.script:
            for planned in self.script.round:
                yield from repeat(planned, planned.repeat)
        if not self.script or self.then_free:
            yield from self._free_rounds(self._bets(player.game, usual))

    def _free_rounds(self, bets: Sequence[Decimal | None]) -> Iterator[PlannedRound]:
        rng = random.Random(self.seed)
        strategy = self.strategy
        if self.cover:
            strategy = "coverage"
        while True:
            for bet in [bets[0], *rng.sample(bets[1:], len(bets) - 1)]:
                yield from repeat(PlannedRound(bet=bet, strategy=strategy), ROUNDS_PER_BET)

    def _bets(self, game: Game[Any], usual: Decimal | None) -> list[Decimal | None]:
        """Both sides of each limit in the rules, and an odd amount, as far as the buttons allow."""
        steps = [abs(button.changes_bet) for button in game.profile.buttons.values() if button.changes_bet]
        if self.cover and CYCLE in game.profile.buttons and not (steps or self.bet):
            return [*game.telling_bets(None)] or [None]
        if self.bet or not steps or not usual or not (self.vary_bet or self.cover):
            return [self.bet]
        fine, coarse = min(steps), max(steps)
        bets = [usual, usual + coarse, usual + coarse + fine, *game.telling_bets(fine)]
        return [bet for bet in bets if 0 < bet <= (game.largest_bet or bet)] or [None]
