"""Chooses the holds of one round, presses them one at a time, and draws once the screen shows them all."""

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal

from rig.cabinet.course import Payout
from rig.games.draw_poker.displayed import hand_named_in
from rig.games.draw_poker.odds import deck_of, odds_of
from rig.games.draw_poker.pays import Pays, pays_for
from rig.games.draw_poker.paytable import Paytable, Row
from rig.games.draw_poker.profile import Profile
from rig.games.draw_poker.settlement import payout_for
from rig.games.draw_poker.steps import DRAW, HOLD_BUTTONS, PLACES, Held
from rig.games.draw_poker.view import View
from rig.judging.cards import missing
from rig.schema.money import ZERO


def _seeking(paytable: Paytable, wanted: Mapping[str, int]) -> Paytable:
    """Returns a table under which best play goes after the wanted hands alone, the rarer the more keenly."""
    rows = [Row(hand, pay * bool(wanted.get(str(hand.kind)))) for hand, pay in paytable.rows]
    if not any(row.pay for row in rows):
        return paytable
    return replace(paytable, rows=tuple(rows))


class Tactic:
    def __init__(self, profile: Profile, bet: Decimal, strategy: str, wanted: Mapping[str, int]) -> None:
        self._profile, self._bet, self._strategy, self._wanted = profile, bet, strategy, wanted
        self._paytable: Paytable | None = None
        self._goal: Held | None = None
        self._presses = dict.fromkeys(HOLD_BUTTONS, 0)
        self._is_letting_go = False

    def _pays(self, view: View) -> Paytable | None:
        """As they were at the decision: a table of one column changes with the next bet."""
        if self._paytable is None and isinstance(pays := pays_for(self._bet, [view], self._profile), Pays):
            self._paytable = pays.paytable
        return self._paytable

    def _best_hold(self, view: View) -> Held:
        """With no pays or no cards to go by, the holds stay as they are."""
        paytable = self._pays(view)
        if self._strategy == "stand" or not (paytable and view.in_full_view) or missing(view.cards, deck_of(paytable)):
            return view.held or frozenset()
        if self._strategy == "coverage":
            paytable = _seeking(paytable, self._wanted)
        return odds_of(paytable).holds_by_worth(view.cards)[0][0]

    def _held(self, view: View) -> Held:
        if view.held is None:
            return frozenset(place for place in PLACES if self._presses[HOLD_BUTTONS[place]] % 2)
        return view.held

    def choose(self, view: View) -> str:
        """Each button is pressed at most once, so that crossed wires or a stuck sign cannot keep the rig going round."""
        if self._goal is None:
            self._goal = self._best_hold(view)
        held = self._held(view)
        for place in sorted(held ^ self._goal):
            if not self._presses[HOLD_BUTTONS[place]]:
                self._is_letting_go = place in held
                return HOLD_BUTTONS[place]
        return DRAW

    def available(self, view: View, action: str) -> bool:
        return action in self._profile.buttons

    def prelude(self, view: View, action: str) -> None:
        """The machine asks nothing."""

    def optional(self, action: str) -> bool:
        return False

    def may_not_show(self, view: View, action: str) -> bool:
        if action == DRAW:
            return self._held(view) == frozenset(PLACES) and not view.shows_phase
        return view.signs is None or (view.has_old_signs and view.signs == {HOLD_BUTTONS.index(action)})

    def may_be_refused(self, action: str) -> bool:
        """Some machines let no hold be undone."""
        return action in HOLD_BUTTONS and self._is_letting_go

    def refuse(self, view: View, action: str) -> None:
        self._presses[action] += 1

    def take(self, view: View, action: str) -> Decimal:
        self._pays(view)
        if action in self._presses:
            self._presses[action] += 1
        return ZERO

    def payout(self, view: View) -> Payout | None:
        if not (view.in_full_view and self._paytable):
            return None
        return payout_for(view.cards, self._paytable, self._bet)

    def announced(self, view: View) -> bool:
        if not (view.in_full_view and self._paytable and self._profile.banner and self._paytable.row_for(view.cards)):
            return view.in_full_view
        return hand_named_in(view.words, self._profile) is not None
