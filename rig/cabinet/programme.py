"""Which rounds a run plays, and when it stops."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

from rig.audit import cases
from rig.audit.auditor import Auditor
from rig.cabinet.player import OutOfCredits, Player
from rig.games.blackjack.profile import Profile
from rig.games.blackjack.script import Script, ScriptedRound, Strategy
from rig.run.resume import NO_CREDITS
from rig.schema.journal import Plan
from rig.schema.money import ZERO, show

ROUNDS_PER_BET = 6


@dataclass(frozen=True)
class Programme:
    script: Script | None = None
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

    def _bets(self, profile: Profile, usual: Decimal | None) -> list[Decimal | None]:
        """Both sides of the doubling cap, and an odd amount, as far as the buttons allow."""
        steps = [abs(button.changes_bet) for button in profile.buttons.values() if button.changes_bet]
        if self.bet or not steps or not usual or not (self.vary_bet or self.cover):
            return [self.bet]
        rules, fine, coarse = profile.rules, min(steps), max(steps)
        bets = [usual, usual + coarse, usual + coarse + fine]
        if rules.double_cap:
            bets += [at_cap := rules.double_cap / 2 // fine * fine, at_cap + fine]
        return [bet for bet in bets if 0 < bet <= (rules.max_bet or bet)] or [None]

    def _free_rounds(self, profile: Profile, usual: Decimal | None) -> Iterator[ScriptedRound]:
        rng, bets = random.Random(self.seed), self._bets(profile, usual)
        while True:
            for bet in [bets[0], *rng.sample(bets[1:], len(bets) - 1)]:
                yield from [
                    ScriptedRound(bet=bet, strategy="coverage" if self.cover else self.strategy)
                ] * ROUNDS_PER_BET

    def _rounds(self, player: Player) -> Iterator[ScriptedRound]:
        usual = player.observer.still.bet if player.observer.still else None
        for scripted in self.script.round if self.script else ():
            yield from (scripted for _ in range(scripted.repeat))
        if not self.script or self.then_free:
            yield from self._free_rounds(player.profile, usual)

    def _wanting(self, auditor: Auditor) -> dict[str, int]:
        return {case: (self.cover or 1) - auditor.cases[case] for case in cases.reachable(auditor.profile)}

    def _limit(self, player: Player, scripted: ScriptedRound) -> str | None:
        auditor = player.auditor
        if self.rounds is not None and auditor.begun >= self.rounds:
            return f"{self.rounds} rounds were played"
        if self.minutes is not None and player.observer.t >= self.minutes * 60:
            return f"the limit of {self.minutes:g} minutes was reached"
        if self.cover and max(self._wanting(auditor).values()) <= 0:
            return f"every reachable case was seen {self.cover} time(s)"
        if self.most_staked is not None and not player.can_afford(scripted, self.most_staked):
            return f"another round could pass the spend limit of {show(self.most_staked)}"
        return None

    def _first_step(self, player: Player) -> int:
        """A round that was cut short is played again."""
        if not self.after:
            return 0
        judged = any(round.t >= self.after.t for round in player.auditor.rounds[-1:])
        return (self.after.step or 0) + judged

    def run(self, player: Player, paused: Callable[[], bool] = bool) -> str:
        """Returns why it stopped."""
        first, reason = self._first_step(player), "the script was played"
        player.staked = (self.after and self.after.at_stake) or ZERO
        player.begin(start_up=not self.after)
        try:
            for step, scripted in islice(enumerate(self._rounds(player)), first, None):
                if limit := self._limit(player, scripted):
                    reason = limit
                    break
                player.rest_while(paused)
                player.play(scripted, self._wanting(player.auditor), step=step)
            player.close_books(self.most_staked)
        except OutOfCredits:
            return NO_CREDITS
        return reason
