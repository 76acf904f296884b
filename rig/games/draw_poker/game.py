"""Draw poker under one machine's profile, as the cabinet station plays and judges it."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

from rig.cabinet.course import Course
from rig.cabinet.round import Round
from rig.cabinet.still import Phase, Still
from rig.games.draw_poker import view as views
from rig.games.draw_poker.clauses import CLAUSES, ORDER
from rig.games.draw_poker.combinations import HAND_SIZE, Kind
from rig.games.draw_poker.explain import LOSS, explain
from rig.games.draw_poker.profile import Profile
from rig.games.draw_poker.settings import GAME, USUAL_COINS
from rig.games.draw_poker.steps import HOLD_BUTTONS
from rig.games.draw_poker.tactic import Tactic
from rig.games.draw_poker.view import View, changed_places
from rig.judging import deals
from rig.judging.notes import Notes
from rig.judging.trials import Trial
from rig.schema.journal import HelpPage
from rig.schema.result import RoundResult

COMMON_HANDS = (Kind.THREE_OF_A_KIND, Kind.STRAIGHT, Kind.FLUSH, Kind.FULL_HOUSE)
"""Those that every paytable has, and that come within a few hundred rounds."""
FEWEST_REDEALT = 3
"""Fewer cards that change are a fault or a misreading, and no new deal."""


class DrawPoker:
    name = GAME
    clauses = CLAUSES
    cases = (LOSS, *map(str, COMMON_HANDS))
    harmless_button = HOLD_BUTTONS[0]
    sampling = (HAND_SIZE, 1)

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.largest_bet: Decimal | None = None
        if profile.rules.declared:
            self.largest_bet = len(profile.rules.declared) * profile.denomination

    def view(self, still: Still) -> View:
        return views.view_of(still, self.profile)

    def following(self, earlier: View | None, view: View, pressed: Sequence[str]) -> View:
        return views.following(earlier, view, pressed)

    def is_finished(self, view: View) -> bool:
        return view.phase is Phase.IDLE

    def redealt(self, earlier: View, later: View) -> bool:
        is_draw = earlier.phase is not Phase.IDLE and later.phase is not Phase.DECISION
        return not is_draw and len(changed_places(earlier, later)) >= FEWEST_REDEALT

    def explain(self, round: Round[View], bet: Decimal, habits: frozenset[str]) -> list[Course]:
        return [explain(round, bet, self.profile, habits)]

    def check_help(self, pages: Sequence[HelpPage], offered: frozenset[str]) -> Notes:
        """No clause speaks of help. The pages are kept in the report."""
        return Notes()

    def trials(self, rounds: Sequence[RoundResult]) -> list[Trial]:
        return deals.joined(deals.trials(rounds, *self.sampling, (ORDER, ORDER)))

    def tactic(self, bet: Decimal, strategy: str, wanted: Mapping[str, int]) -> Tactic:
        return Tactic(self.profile, bet, strategy, wanted)

    def most_staked(self, bet: Decimal) -> Decimal:
        return bet

    def telling_bets(self, step: Decimal | None) -> list[Decimal]:
        """One in each column. Unless the paytable is declared, only a button with a known step is sure to reach them."""
        columns = len(self.profile.rules.declared) or (USUAL_COINS if step else 0)
        return [coins * self.profile.denomination for coins in range(1, columns + 1)]
