"""Gets a machine from the end of one round to the point of dealing the next, by whatever it needs."""

from decimal import Decimal
from typing import Generic

from rig.cabinet.buttons import CHIP, DEAL, NEW_ROUND, PLACE_BET
from rig.cabinet.controls import MOST_PRESSES, Controls
from rig.cabinet.game import Game, V
from rig.cabinet.still import Still
from rig.errors import RigError
from rig.schema.money import ZERO, show
from rig.schema.regions import METERS

CYCLE = "bet"
"""The button that steps through the bets in the machine's own order."""
SECOND_LOOKS, LOOKS_APART = 3, 0.5
"""At a bet meter that was not read, and in seconds."""


def bet_shown(still: Still) -> Decimal | None:
    """Between rounds, a bet meter that is blank is waiting for a chip."""
    if still.texts.get(f"{METERS}bet") == "":
        return ZERO
    return still.bet


class Betting(Generic[V]):
    """Each step looks at the screen, and presses only what that screen still needs."""

    def __init__(self, game: Game[V], controls: Controls[V]) -> None:
        self._game = game
        self._controls = controls
        self._buttons = game.profile.buttons

    def clear_table(self, view: V) -> V:
        """Presses New Hand, on a machine that has it and is showing a result."""
        button = self._buttons.get(NEW_ROUND)
        if button is None:
            return view
        offered = NEW_ROUND in view.still.controls or not button.always_seen
        known_by_itself = button.always_seen and not button.is_same_control(self._buttons[DEAL])
        if offered and (view.cards or known_by_itself):
            return self._controls.press(NEW_ROUND)
        return view

    def bet_to_play(self, view: V, planned: Decimal | None, last: Decimal | None) -> Decimal | None:
        """Returns the planned bet, or the one that stands, or the last, or the least that a button lays."""
        if bet := planned or bet_shown(view.still) or last:
            return bet
        amounts = [button.changes_bet or button.sets_bet or ZERO for button in self._buttons.values()]
        return min((amount for amount in amounts if amount > 0), default=None)

    def lay(self, view: V, bet: Decimal | None, exactly: bool) -> V:
        """Returns the screen at which only the deal remains. Without `exactly`, any bet that is set will do."""
        view = self._with_bet_read(view)
        no_bet = bet_shown(view.still) == 0
        if bet and (exactly or (no_bet and self._has_amounts())):
            view = self._set_bet(view, bet)
        elif CHIP in self._buttons and no_bet:
            view = self._controls.press(CHIP)
        if CHIP in self._buttons and not self._game.profile.meters.bet:
            view = self._controls.press(CHIP, may_not_show=True)
        if self._needs_placing(view):
            view = self._controls.press(PLACE_BET, may_not_show=not self._buttons[PLACE_BET].always_seen)
        return view

    def _with_bet_read(self, view: V) -> V:
        """A particle that crosses an empty meter must not hide that it is waiting for a chip."""
        can_lay = CHIP in self._buttons or self._has_amounts()
        for _ in range(SECOND_LOOKS):
            if not (can_lay and self._game.profile.meters.bet) or bet_shown(view.still) is not None:
                break
            self._controls.observer.idle(LOOKS_APART)
            view = self._controls.settle()
        return view

    def _has_amounts(self) -> bool:
        return any(button.has_amount for button in self._buttons.values())

    def _needs_placing(self, view: V) -> bool:
        button = self._buttons.get(PLACE_BET)
        return button is not None and (PLACE_BET in view.still.controls or not button.always_seen)

    def _set_bet(self, view: V, wanted: Decimal) -> V:
        visited: set[Decimal] = set()
        while (bet := bet_shown(view.still)) is not None and bet != wanted:
            if bet in visited or len(visited) > MOST_PRESSES:
                raise RigError(f"cannot set a bet of {show(wanted)}: the bet meter stays at {show(bet)}")
            visited.add(bet)
            view = self._controls.legible(self._controls.press(self._bet_button(bet, wanted)))
        if bet_shown(view.still) is None:
            self._controls.note(f"the bet meter was not read, so the bet may not be {show(wanted)}")
        return view

    def _bet_button(self, bet: Decimal, wanted: Decimal) -> str:
        """The button that brings the bet closest to the one that is wanted."""
        largest = self._game.largest_bet
        closer = []
        for name, button in self._buttons.items():
            after = button.sets_bet or bet + (button.changes_bet or ZERO)
            # A step past the machine's limits would be clamped, or wrap round.
            within_limits = after > 0 and (largest is None or after <= largest)
            if within_limits and abs(wanted - after) < abs(wanted - bet):
                closer.append((after > wanted and not self._can_lower(), abs(wanted - after), name))
        if closer:
            return min(closer)[-1]
        if CYCLE in self._buttons:
            return CYCLE
        if self._has_amounts():
            raise RigError(f"cannot set a bet of {show(wanted)}: no button brings {show(bet)} closer")
        if CHIP in self._buttons and bet < wanted:
            return CHIP
        raise RigError(f"cannot set a bet of {show(wanted)}: the bet meter stays at {show(bet)}")

    def _can_lower(self) -> bool:
        """Where chips can only be added, one that overshoots cannot be taken back."""
        return any(button.sets_bet or (button.changes_bet or ZERO) < 0 for button in self._buttons.values())
