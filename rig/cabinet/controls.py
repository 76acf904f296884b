"""Works a cabinet's buttons, and waits to see what each press does."""

from collections.abc import Callable
from decimal import Decimal
from typing import Generic

from rig.cabinet.buttons import DEAL
from rig.cabinet.effects import Effect, effect_of, same_screen
from rig.cabinet.follower import Follower
from rig.cabinet.game import Game, V
from rig.cabinet.observer import NeverSettled, Observer, ScreenLost
from rig.cabinet.panel import Panel
from rig.cabinet.script import Step
from rig.cabinet.spending import Spending
from rig.cabinet.still import Phase, Still, gaps
from rig.errors import RigError
from rig.schema.journal import Event, Note, Trouble

MOST_PRESSES = 120
"""In one round, or to set one bet. Past that the rig is going in circles."""
MOST_TRIES = 5
"""Of one press, confirmed or not."""
WAKE_TRIES = 2
LOCK_OUT = 2.0
"""In seconds."""


class Controls(Generic[V]):
    """Each method returns the screen at which the machine next waits, and raises RigError if it never does."""

    def __init__(self, game: Game[V], observer: Observer, panel: Panel, record: Callable[[Event], None]) -> None:
        self._game = game
        self._follower = Follower(game)
        self.observer = observer
        self._panel = panel
        self._record = record
        self._profile = game.profile
        self._timing = game.profile.timing
        self._locks_out = False
        """A deal has had to be pressed twice, as on a machine that ignores its buttons for a moment after a result."""
        self.spending = Spending(game)
        self.last_fall = Decimal(0)
        """By how much the credits fell with the latest screen."""

    def note(self, text: str) -> None:
        self._record(Note(t=self.observer.t, text=text))

    def _view(self, still: Still) -> V:
        self.last_fall = self.spending.see(still)
        return self._follower.view(still)

    def _press_once(self, button: str, together: str | None = None, delay: float = 0.0) -> bool:
        self._follower.pressed(button)
        return self._panel.press(button, together, delay)

    def watch(self, seconds: float) -> V | None:
        """None if the screen stays as it is for this long."""
        still = self.observer.watch(seconds)
        if not still:
            return None
        view = self._view(still)
        # A screen may be known for a busy one only by what came before it.
        while view.phase is Phase.BUSY and (still := self.observer.watch(self._timing.respond)):
            view = self._view(still)
        return view

    def settle(self, seconds: float = 0.0) -> V:
        """The screen, changed or not."""
        return self._view(self.observer.settle(seconds))

    def press(self, button: str, may_not_show: bool = False) -> V:
        """A press is repeated only after a fresh reading shows that nothing came of it.

        One that the actuator did not confirm says nothing of the wiring, and is not one of the two that are allowed.
        """
        self._await_control(button)
        if button == DEAL and self._locks_out:
            self.observer.idle(LOCK_OUT)
        before = self.observer.still
        confirmed = 0
        for _ in range(MOST_TRIES):
            if self._press_once(button):
                confirmed += 1
            if may_not_show:
                return self._await_effect(button, before) or self.settle()
            if view := self._look_twice_for_effect(button, before):
                self._locks_out |= button == DEAL and confirmed == 2
                return view
            if confirmed == 2:
                still = self.settle().still
                advice = self._advice(button, still)
                raise RigError(f"the screen did not change after two presses of {button} ({still.frame}); {advice}")
            if self._could_have_staked_unseen():
                frame = self.settle().still.frame
                raise RigError(
                    f"nothing was seen to come of {button}, and with the credits unread it is not pressed again "
                    f"({frame}); check meters.credit"
                )
        raise RigError(f"the actuator kept failing as {button} was pressed; check its power and its cable")

    def offer(self, button: str) -> V | None:
        """Presses a button that the machine may ignore, once. Returns None if a fresh reading shows that it did."""
        self._await_control(button)
        before = self.observer.still
        self._press_once(button)
        return self._look_twice_for_effect(button, before)

    def _look_twice_for_effect(self, button: str, before: Still | None) -> V | None:
        """The second time, the screen is read even if nothing seems to have moved."""
        if view := self._await_effect(button, before):
            return view
        self.observer.distrust_stillness()
        return self._await_effect(button, before)

    def _could_have_staked_unseen(self) -> bool:
        return self.observer.still is None or self.observer.still.credit is None

    def _await_effect(self, button: str, before: Still | None) -> V | None:
        give_up = self.observer.t + self._timing.timeout
        view = self.watch(self._timing.respond)
        # The observer gives the same screen twice running only if the machine was busy in between.
        if view is None or before is None or same_screen(before, view.still):
            return view
        while (effect := effect_of(button, before, view.still)) is not Effect.PLAIN and self.observer.t < give_up:
            later = self.watch(self._timing.respond)
            if later is None:
                break
            view = later
        if effect is Effect.NONE:
            return None
        return view

    def finds(self, button: str) -> bool:
        """Gives a button that is looked for the time to appear, and returns whether it can be pressed."""
        give_up = self.observer.t + self._timing.timeout
        while self._panel.is_missing(button):
            if self.watch(self._timing.respond) is None or self.observer.t > give_up:
                self.settle()
                break
        return not self._panel.is_missing(button)

    def _await_control(self, button: str) -> None:
        if not self.finds(button):
            still = self.observer.still
            assert still
            raise RigError(f"{button} is not on the screen ({still.frame}); {self._advice(button, still)}")

    def _advice(self, button: str, still: Still) -> str:
        """The rig may have gone for the wrong button because it could not read the screen."""
        advice = self._panel.advice(button)
        if unread := gaps(still, self._profile, with_messages=False):
            return f"the rig could not read {' or '.join(unread)} there, so check that first; then {advice}"
        return advice

    def legible(self, view: V) -> V:
        """Give a passing hand or a flash of glare the time to go, and a screen that is half drawn the time to fill."""
        if view.still.obscured or not view.readable:
            return self.watch(2 * self._timing.second_look) or view
        return view

    def start_up(self) -> None:
        for button in self._profile.habits.start_up:
            self.observer.idle(0)
            if self._panel.must_find(button):
                self.observer.await_control(button)
            self._press_once(button)
            self.observer.await_change(self._timing.respond)

    def awake(self, seconds: float | None = None) -> V:
        """The screen between rounds: after watching it for `seconds`, or else read afresh.

        A machine that does not come to rest may be in its attract screen, which a button ends.
        """
        wake = self._profile.habits.wake
        for _ in range(WAKE_TRIES):
            try:
                return self._look(seconds)
            except (NeverSettled, ScreenLost) as error:
                # Only a profile that asks for it is pressed at with no screen in sight.
                if wake == () or (wake is None and isinstance(error, ScreenLost)):
                    raise
                buttons = wake or (self._game.harmless_button,)
                if any(map(self._panel.is_missing, buttons)):
                    raise
            text = f"the game was not on the screen, so {' and '.join(buttons)} was pressed to wake the machine"
            self._record(Trouble(t=self.observer.t, device="machine", text=text))
            for button in buttons:
                self._press_once(button)
            self.observer.latency.spoil()
            seconds = None
        return self._look(seconds)

    def _look(self, seconds: float | None) -> V:
        if seconds is None or self.observer.still is None:
            return self.settle()
        return self.watch(seconds) or self._follower.view(self.observer.still)

    def cash_out(self) -> V:
        self.spending.look_away()
        return self.press("cash_out")

    def add_credits(self, view: V, wanted: Decimal) -> V:
        """Until there are as many as are wanted, if the bench has a button for it."""
        if "add_credit" not in self._profile.buttons:
            return view
        for _ in range(MOST_PRESSES):
            if view.still.credit is None or view.still.credit >= wanted:
                break
            view = self.press("add_credit")
        return view

    def press_unlit(self, action: str) -> V:
        self._press_once(action)
        return self.watch(self._timing.second_look) or self.settle()

    def press_together(self, action: str, together: str, delay: float) -> V:
        self._press_once(action, together, delay)
        self.observer.idle(delay + self._timing.press)
        return self.watch(self._timing.respond) or self.settle()

    def _meter_that_shows_pay(self) -> str:
        if self._profile.meters.win:
            return "win"
        return "credit"

    def interrupt(self, step: Step, line: str) -> V:
        """Hold the power, link or door line: at once, after the step's action, or as that action's pay begins."""
        if step.action:
            self._press_once(step.action)
            if step.delay is not None:
                self._panel.pause(step.delay)
            else:
                self.observer.await_change(self._timing.timeout, meter=self._meter_that_shows_pay())
        self._panel.hold(line, True)
        try:
            noticed = self.observer.await_change(self._timing.respond)
            self.observer.idle(self._timing.outage)
        finally:
            self._panel.hold(line, False)
        if not noticed:
            raise RigError(f"the screen did not change while the {line} channel was held; check its wiring")
        self.observer.await_change(self._timing.boot)
        return self.settle(self._timing.boot)

    def page_through(self, page: str, most: int) -> V:
        """Read up to so many pages of help or of game recall."""
        for _ in range(most):
            self._press_once(page)
            if not self.observer.await_change(self._timing.respond):
                self.note(f"the {page} button brought up no new page")
                break
            if page == "help":
                self.observer.read_help()
            else:
                self.observer.read_recall()
        self._press_once("exit")
        self.observer.await_change(self._timing.respond)
        return self.settle()

    def last_table(self, view: V) -> V:
        """This screen or, if it is bare, the last one with cards that the machine showed on its way here."""
        if view.cards or view.phase is not Phase.IDLE:
            return view
        return next((earlier for earlier in reversed(self.screens_on_the_way()) if earlier.cards), view)

    def screens_on_the_way(self) -> list[V]:
        """The busy ones that the machine showed before it last came to wait."""
        return [self._game.view(still) for still in self.observer.transient_stills]
