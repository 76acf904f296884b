"""Keeps learning within its spend limit, before the rig knows which figure is the bet."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from rig.learn.money import dealt_screen, find_money
from rig.learn.recording import Recording, Round, Scene
from rig.learn.roles import find_roles
from rig.learn.snapshots import Snapshot
from rig.learn.tracks import number, tracks_on
from rig.learn.vocabulary import meter_named
from rig.schema.amounts import FIGURE
from rig.schema.money import ZERO

MOST_STAKES = 3
"""In one round of the explorer's, which takes at most one extra action and may be insured by mistake."""


class Purse:
    def __init__(self, recording: Recording, limit: Decimal | None) -> None:
        self._recording = recording
        self._limit = limit
        self._proved = ZERO

    def add_proof(self, staked: Decimal) -> None:
        self._proved += staked

    def _worth(self, amount: Decimal, shows_money: bool) -> Decimal:
        if shows_money:
            return amount
        return amount * self._recording.primer.credit_value

    def _labelled(self, meter: str, screen: Snapshot | None) -> list[Decimal]:
        if screen is None:
            return []
        return [self._worth(f.value, f.shows_money) for f in screen.figures if meter_named(f.label) == meter]

    def _stake(self, rounds: Sequence[Round]) -> Decimal:
        """What lost rounds have cost; or until that is known, the most that anything suggests."""
        if money := find_money(self._recording, rounds):
            return self._worth(money.stake, money.credit.shows_money)
        screens = [screen for screen in map(dealt_screen, rounds) if screen]
        if labelled := [bet for screen in screens for bet in self._labelled("bet", screen)]:
            return max(labelled)
        guesses = [ZERO]
        for step in (step for opening in self._recording.openings for step in opening):
            guesses += [self._worth(number(text) or ZERO, "$" in text) for text in FIGURE.findall(step.target.text)]
        for track in tracks_on(screens):
            changes = [abs(now.value - was.value) for was, now in pairwise(track.figures.values())]
            guesses += [self._worth(change, track.shows_money) for change in changes]
        return max(guesses)

    def _fall_of_the_credits(self) -> Decimal:
        """Where the cards cannot be read, rounds are staked that the recording does not show."""
        snapshots = self._recording.snapshots
        first, last = self._labelled("credit", snapshots[0]), self._labelled("credit", snapshots[-1])
        if not first or not last:
            return ZERO
        return max(max(first) - max(last), ZERO)

    def _explored(self) -> Decimal:
        recording = self._recording
        if not recording.has_pressed:
            return ZERO
        rounds = recording.rounds()
        if not rounds:
            return self._fall_of_the_credits()
        stake = self._stake(rounds)
        roles = find_roles(recording, rounds, find_money(recording, rounds))
        staking = recording.primer.staking_actions
        raises = sum(bool(roles.possible.get(trial.target, staking) & staking) for trial in recording.trials)
        return stake * (len(rounds) + raises)

    def spent(self) -> Decimal:
        return self._explored() + self._proved

    def left(self) -> Decimal | None:
        if self._limit is None:
            return None
        return max(self._limit - self.spent(), ZERO)

    def allows_a_round(self, scene: Scene) -> bool:
        """Whether one more round from this screen would stay within the limit."""
        if self._limit is None:
            return True
        bet = max([self._stake(self._recording.rounds()), *self._labelled("bet", scene.snapshot)])
        return self.spent() + MOST_STAKES * bet <= self._limit
