"""Keeps a run within its spend limit, also on a machine that is misread or that takes more than it should."""

from decimal import Decimal
from typing import Any

from rig.cabinet.game import Game
from rig.cabinet.still import Still
from rig.schema.money import ZERO


class OverLimit(Exception):
    """Another round could pass the spend limit."""


class Spending:
    def __init__(self, game: Game[Any], limit: Decimal | None = None, spent: Decimal = ZERO) -> None:
        """`spent` is what earlier parts of the run have staked."""
        self._game = game
        self.limit = limit
        self._pressed = spent
        """What the rig's own presses should have staked, so that rounds which could not be judged count too."""
        self._seen_to_go = spent
        self._credit: Decimal | None = None
        self._raised_to = ZERO
        """The largest bet that a deal has taken where a smaller one was set."""

    @property
    def spent(self) -> Decimal:
        return max(self._pressed, self._seen_to_go)

    def stake(self, amount: Decimal) -> None:
        self._pressed += amount

    def see(self, still: Still) -> Decimal:
        """Count any fall in the credits since they were last read, and return it."""
        if still.credit is None or still.obscured:
            return ZERO
        fall = ZERO
        if self._credit is not None:
            fall = max(self._credit - still.credit, ZERO)
        self._credit = still.credit
        self._seen_to_go += fall
        return fall

    def look_away(self) -> None:
        """The next change in the credits is not the rig's spending: it cashes out, or lets someone else play."""
        self._credit = None

    def dealt(self, expected: Decimal | None, taken: Decimal) -> None:
        """Count a deal. `expected` is the bet that was set, and `taken` the most that was shown or seen to go."""
        if expected is None or taken > expected:
            self._raised_to = max(self._raised_to, taken)
        self._pressed += max(taken, expected or ZERO) or self._game.largest_bet or ZERO

    def worst_case(self, bet: Decimal | None) -> Decimal | None:
        """The most that will have been spent after a round at this bet, or None if nothing bounds it.

        The bet is None if the bet meter was not read. It may then be the largest that the machine takes.
        """
        if bet:
            return self.spent + self._game.most_staked(max(bet, self._raised_to))
        bounds = []
        if self._game.largest_bet:
            bounds.append(self._game.most_staked(max(self._game.largest_bet, self._raised_to)))
        if self._credit is not None:
            bounds.append(self._credit)
        if not bounds:
            return None
        return self.spent + min(bounds)

    def check(self, bet: Decimal | None) -> None:
        """Raise OverLimit unless a round at this bet is sure to stay within the limit."""
        worst = self.worst_case(bet)
        if self.limit is not None and (worst is None or worst > self.limit):
            raise OverLimit
