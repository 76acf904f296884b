"""What the cabinet station needs from a game. A new game implements `Game` in a folder of its own."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Protocol, TypeVar

from rig.cabinet.course import Course, Payout
from rig.cabinet.profile import CabinetProfile
from rig.cabinet.round import Round, View
from rig.cabinet.still import Still
from rig.judging.clauses import Clause
from rig.judging.notes import Notes
from rig.judging.trials import Trial
from rig.schema.journal import HelpPage
from rig.schema.result import RoundResult

V = TypeVar("V", bound=View)
V_contra = TypeVar("V_contra", bound=View, contravariant=True)


class Tactic(Protocol[V_contra]):
    """Chooses the buttons for one round, and remembers what it chose."""

    def choose(self, view: V_contra) -> str:
        """The action that the strategy takes."""

    def available(self, view: V_contra, action: str) -> bool:
        """Whether the action is lit or, if it has no lamp, legal."""

    def prelude(self, view: V_contra, action: str) -> str | None:
        """The answer to a question that the machine asks before it will take this action."""

    def optional(self, action: str) -> bool:
        """Whether a script's action may be left out on a machine that does not ask for it."""

    def may_not_show(self, view: V_contra, action: str) -> bool:
        """Whether a sound machine may take the action and leave its screen as it is."""

    def may_be_refused(self, action: str) -> bool:
        """Whether a sound machine may ignore the action, with no lamp to say so beforehand."""

    def refuse(self, view: V_contra, action: str) -> None:
        """Remember that the machine did not take the action on this screen, so that another is chosen."""

    def take(self, view: V_contra, action: str) -> Decimal:
        """Remember that the action is being pressed. Returns what it stakes."""

    def payout(self, view: V_contra) -> Payout | None:
        """What the table should pay, or None if it is unfinished or unread. The player waits to see it."""

    def announced(self, view: V_contra) -> bool:
        """Whether the screen says all that it should about the result."""


class Game(Protocol[V]):
    """One game, under one machine's profile. Nothing in it touches a device, a file or a clock."""

    @property
    def name(self) -> str: ...

    @property
    def profile(self) -> CabinetProfile: ...

    @property
    def clauses(self) -> Sequence[Clause]:
        """Between them they must cover the game's own topics, and the cabinet's, which `course.py` names."""

    @property
    def cases(self) -> Sequence[str]:
        """The situations that ordinary play comes to within a few hundred rounds."""

    @property
    def largest_bet(self) -> Decimal | None: ...

    @property
    def harmless_button(self) -> str:
        """One that stakes nothing, whenever it is pressed. It wakes a machine whose profile names no other."""

    @property
    def sampling(self) -> tuple[int, int] | None:
        """How many cards of a deal are sampled, and from how many decks. None unless each round has a fresh shuffle."""

    def view(self, still: Still) -> V:
        """What a screen's regions mean in this game."""

    def following(self, earlier: V | None, view: V, pressed: Sequence[str]) -> V:
        """Returns the view with its phase settled, where a screen alone does not show what the machine waits for.

        `earlier` is the last view at which it waited, and `pressed` the buttons that the rig has pressed since.
        """

    def is_finished(self, view: V) -> bool:
        """Whether the screen leaves no doubt that the machine has no more cards to lay."""

    def redealt(self, earlier: V, later: V) -> bool:
        """Whether the later screen's cards are another deal's."""

    def explain(self, round: Round[V], bet: Decimal, habits: frozenset[str]) -> Sequence[Course]:
        """Every game at this bet that fits the round, the plainest first; or one that says where they all break.

        `habits` are those that earlier courses of the run showed. The credit meter is left to the ledger.
        """

    def check_help(self, pages: Sequence[HelpPage], offered: frozenset[str]) -> Notes:
        """Hold the help pages against the rules, and against the options that were seen lit."""

    def trials(self, rounds: Sequence[RoundResult]) -> Sequence[Trial]:
        """The statistical tests of all the run's deals."""

    def tactic(self, bet: Decimal, strategy: str, wanted: Mapping[str, int]) -> Tactic[V]:
        """`wanted` says how many more of each case the run is after."""

    def most_staked(self, bet: Decimal) -> Decimal:
        """The most that one round at this bet can stake."""

    def telling_bets(self, step: Decimal | None) -> Sequence[Decimal]:
        """Bets, in multiples of `step`, on both sides of each limit in the rules. With no step, those that must be there."""
