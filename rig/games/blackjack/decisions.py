"""Chooses a button from what the screen shows."""

from collections.abc import Mapping
from decimal import Decimal

from rig.audit.still import Still
from rig.games.blackjack import hands, strategy
from rig.games.blackjack.hands import SIDE_BETS, Spot
from rig.games.blackjack.profile import Profile
from rig.games.blackjack.script import Strategy
from rig.games.blackjack.settings import Action

_SOUGHT: dict[Action, tuple[str, ...]] = {
    "insure": ("insurance-won", "insurance-lost"),
    "split": ("split",),
    "double": ("double-won", "double-lost"),
    "surrender": ("surrender",),
    "hit": ("bust",),
}


class Decisions:
    """For one round. It remembers which split hands are finished, for screens that do not say."""

    def __init__(self, profile: Profile, bet: Decimal, manner: Strategy, wanting: Mapping[str, int]) -> None:
        self._profile, self._bet, self._manner = profile, bet, manner
        self._wanting = wanting
        """How many more of each case the run is after."""
        self._finished: set[int] = set()
        self._insurance_settled = False

    def _active(self, still: Still) -> int:
        marked = [n for n, seat in enumerate(still.hands) if seat.marked]
        limit = 21 - self._profile.rules.stand_on_21
        open_hands = [
            n
            for n, seat in enumerate(still.hands)
            if n not in self._finished and not (seat.legible and hands.total(seat.faces) > limit)
        ]
        return next(iter(marked or open_hands), 0)

    def _spot(self, still: Still) -> Spot | None:
        seat = still.hands[self._active(still)] if still.hands else None
        if not seat or not seat.legible or len(seat.faces) < 2 or not still.up:
            return None
        return Spot(seat.faces, still.up, self._bet, len(still.hands), still.credit)

    def available(self, still: Still, action: Action) -> bool:
        """Lit; or, for an option that the screen does not show, legal."""
        if action in self._profile.options:
            return action in still.lit and action in self._profile.buttons
        spot = self._spot(still)
        if action not in self._profile.buttons or (action in (*SIDE_BETS, "decline") and self._insurance_settled):
            return False
        if action == "decline":
            return any(side_bet in still.lit or self.available(still, side_bet) for side_bet in SIDE_BETS)
        return action in ("hit", "stand") if spot is None else not hands.bar(self._profile.rules, spot, action)

    def must_answer(self, still: Still) -> bool:
        """Insurance is being asked as a question of its own, and not declined by playing on."""
        return self.available(still, "decline")

    def choose(self, still: Still) -> Action:
        spot, rules = self._spot(still), self._profile.rules
        legal = [*hands.side_bets(rules, spot), *hands.plays(rules, spot)] if spot else []
        options = [action for action in legal if self.available(still, action)]
        if self._manner == "coverage" and spot:
            for action, cases in _SOUGHT.items():
                sensible = action not in ("double", "hit") or 8 <= hands.hard_total(spot.hand) <= (
                    12 if action == "double" else 16
                )
                if action in options and sensible and any(self._wanting.get(case, 0) > 0 for case in cases):
                    return action
        if self.must_answer(still):
            return "decline"
        # Standing needs no reading, and costs nothing more.
        if spot is None or self._manner == "stand":
            return "stand"
        return strategy.best(rules, spot, options)

    def took(self, still: Still, action: Action) -> None:
        self._insurance_settled = True
        if action in ("stand", "double"):
            self._finished.add(self._active(still))
