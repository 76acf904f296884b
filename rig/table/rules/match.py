"""Heads Up Poker Challenge on top of hold'em: the blind clock, the challenge cube and the prize."""

from dataclasses import dataclass
from decimal import Decimal

from rig.table.schema.profile import HouseRules, other

CUBE_FACES = 6
_HIGHEST_LEVEL = 40


def level(clock: float, rules: HouseRules) -> int:
    """How often the blinds have doubled for a hand that starts at this time on the game's clock."""
    return min(int(max(clock, 0) // (60 * rules.level_minutes)), _HIGHEST_LEVEL)


def blinds_at(doublings: int, first: tuple[int, int]) -> tuple[int, int]:
    return first[0] << doublings, first[1] << doublings


def levels_allowed(earliest: float, latest: float, rules: HouseRules) -> range:
    """
    >>> [list(levels_allowed(t, t, HouseRules())) for t in (860, 880, 929, 930)]
    [[0], [0, 1], [0, 1], [1]]
    """
    return range(level(earliest - rules.clock_tolerance, rules), level(latest + rules.clock_tolerance, rules) + 1)


def prize(wager: Decimal, increases: int) -> Decimal:
    """The cube adds; it does not double.

    >>> prize(Decimal(50), 2)
    Decimal('300')
    """
    return 2 * wager * (1 + increases)


@dataclass(frozen=True)
class Objection:
    expected: str
    observed: str
    in_text: bool = True


@dataclass
class Cube:
    increases: int = 0
    holder: int | None = None
    """The latest recipient."""

    def objections(self, seat: int, *, first_hand: bool, big_blind: int | None, again: bool) -> list[Objection]:
        """Why this seat may not challenge now, apart from who has looked."""
        found = []
        if first_hand:
            found.append(Objection("no challenge before the first hand has been played", "one in the first hand"))
        if big_blind not in (None, seat):
            found.append(
                Objection(f"a challenge only from the big blind, seat {big_blind}", "one from the small blind")
            )
        elif again:
            found.append(Objection("at most one challenge a hand", "a second one", in_text=False))
        elif self.holder not in (None, seat):
            found.append(
                Objection(
                    f"a challenge only from the cube's last recipient, seat {self.holder}",
                    f"one from seat {seat}",
                    in_text=False,
                )
            )
        return found

    def accept(self, challenger: int) -> None:
        self.increases += 1
        self.holder = other(challenger)
