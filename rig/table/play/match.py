"""Which hands a run plays at a table."""

import secrets
from dataclasses import dataclass, replace
from pathlib import Path

from rig.errors import InputError
from rig.schema.journal import Plan
from rig.table.files.matches import load_match
from rig.table.play.improvise import improvise
from rig.table.play.plan import check_script
from rig.table.schema.profile import TableProfile
from rig.table.schema.script import MOST_HANDS, MatchScript


@dataclass(frozen=True)
class Match:
    script: MatchScript
    seed: int = 0
    hands: int | None = None
    """At most this many of the script's hands."""
    improvised: bool = False
    first: int = 0
    """The place in the script of the hand to begin with. It is the first of a game."""

    @property
    def length(self) -> int:
        return len(self.script.hand[: self.hands])

    def resumed(self, plan: Plan | None, hands_judged: int) -> "Match":
        """Returns what is left to play. `plan` is that of the first hand of the last game that was begun.

        A hand rests on the stacks, the cube and the clock of its game, so play always goes on with a new game.
        """
        if not self.improvised:
            first = 0
            if plan and plan.step:
                first = plan.step
            return replace(self, first=first)
        if self.hands is None:
            return self
        return replace(self, hands=max(0, self.hands - hands_judged))


def match_for(profile: TableProfile, file: Path | None, hands: int | None, seed: int | None = None) -> Match:
    """Loads and checks the script in the file, or makes one up. Raises InputError."""
    if hands is not None and hands > MOST_HANDS:
        raise InputError(f"--rounds {hands}: the limit at a table is {MOST_HANDS:,} hands")
    if seed is None:
        seed = secrets.randbelow(10**6)
    if not file:
        return Match(improvise(profile, seed, hands), seed, hands, improvised=True)
    script = load_match(file)
    check_script(script, str(file), profile, seed)
    return Match(script, seed, hands)
