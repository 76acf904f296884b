"""The credit meter, as a point on the way that a round's stakes and pay mark out."""

from typing import NamedTuple


class Purse(NamedTuple):
    """One account of the credits so far. Each method that takes a reading returns all the accounts that fit it."""

    credit: int
    due: tuple[int, ...] = ()
    """The rises and falls that are still to come, in order."""
    chips: int = 0
    """Staked on the coming round, and gone from the meter. `credit` still counts them."""
    stakes_early: bool | None = None
    """Whether the bet has gone by the first decision, once that is known."""

    @property
    def balance(self):
        return self.credit + sum(self.due)

    def deal(self, game):
        due = (*self.due, self.chips - game.staked, game.returned)
        return Purse(self.credit - self.chips, due, 0, self.stakes_early)

    def move_to(self, reading):
        """The meter may be anywhere further on the way. The nearest such point leaves the most open."""
        credit = self.credit
        for index, movement in enumerate(self.due):
            end = credit + movement
            if min(credit, end) <= reading <= max(credit, end):
                return {self._replace(credit=reading, due=(end - reading, *self.due[index + 1 :]))}
            credit = end
        if reading == credit:
            return {self}
        return set()

    def at_decision(self, reading, game, moment):
        """Earlier pays are in, this round's has not begun, and no more has gone than is staked."""
        opening = self.balance + game.staked - game.returned
        gone = opening - reading
        due = (gone - game.staked, game.returned)
        goes_back = sum(map(abs, due)) > sum(map(abs, self.due))
        if goes_back or not 0 <= gone <= moment.stakes + moment.insurance:
            return set()
        is_first = moment is next(moment for moment in game.moments if moment.offered)
        if is_first:
            habits = {0: {False}, game.bet: {True}}.get(gone, set())
        elif gone < game.bet:
            habits = {False}
        else:
            habits = {False, True}
        return {Purse(reading, due, 0, early) for early in habits if self.stakes_early in (None, early)}

    def between_rounds(self, screen):
        """The bet that is shown may have left the meter already, as chips."""
        purses = set()
        if not self.chips:
            purses |= self.move_to(screen.credit)
        if self.stakes_early is not False:
            purses |= self._replace(chips=screen.bet, stakes_early=True).move_to(screen.credit + screen.bet)
        return purses

    def moved_by_hand(self, screen):
        """Somebody added money or took it, either before the pay came or after. They may have placed a chip too."""
        moved = {self._replace(credit=screen.credit + self.chips)}
        if self.stakes_early is not False:
            moved.add(self._replace(credit=screen.credit + screen.bet, chips=screen.bet, stakes_early=True))
        if any(movement < 0 for movement in self.due):
            return moved
        return moved | {purse._replace(due=()) for purse in moved}
