"""Lets a round's result finish before the rig turns to the next.

A machine may offer the next deal while a win is still counting up, or before its banner shows. The player knows what
it pressed and what the cards are, so it knows what to wait for. What it all means is left to the auditor.
"""

from collections.abc import Callable
from decimal import Decimal
from typing import Generic

from rig.cabinet.accounting import credits, rose_as_due
from rig.cabinet.controls import Controls
from rig.cabinet.course import Payout, part_sums
from rig.cabinet.game import Tactic, V
from rig.cabinet.profile import CabinetProfile
from rig.cabinet.still import Phase
from rig.devices.sas import SasLink
from rig.schema.journal import Event, MeterPoll
from rig.schema.money import ZERO

FRUITLESS_WAITS = 2
"""After so many waits in a row for a pay that did not begin, the machine is taken to pay with the next deal."""


class ResultWaiter(Generic[V]):
    def __init__(
        self, profile: CabinetProfile, controls: Controls[V], sas: SasLink | None, record: Callable[[Event], None]
    ) -> None:
        self._profile = profile
        self._controls = controls
        self._sas = sas
        self._record = record
        self._poll: MeterPoll | None = None
        self._fruitless_waits = 0
        self.outstanding = ZERO
        """What the last round should still add to the credits, with the next deal."""

    def poll_meters(self) -> None:
        if self._sas:
            counts = self._sas.read()
            self._poll = MeterPoll(t=self._controls.observer.t, reported=counts.events, **counts.meters)
            self._record(self._poll)

    def wait(self, view: V, tactic: Tactic[V], opening: Decimal | None) -> V:
        """Watch until the result is all there, or has stopped changing. `opening` is the credits before the bet."""
        controls = self._controls
        timing = self._profile.timing
        give_up = controls.observer.t + timing.timeout
        table = controls.last_table(view)
        payout = None
        # A toast may have gone by the time the next deal is offered.
        announced = any(seen.words and tactic.announced(seen) for seen in controls.screens_on_the_way())
        win_shown = False
        while True:
            if view.cards:
                table = view
            payout = tactic.payout(table) or payout
            announced = announced or tactic.announced(table)
            win_shown = win_shown or self._shows_win(table, payout) or self._shows_win(view, payout)
            to_come = _to_come(view, payout, opening)
            unpaid = _none_paid(to_come, payout)
            paid = to_come == 0 or (unpaid and self._fruitless_waits >= FRUITLESS_WAITS) or opening is None
            if (announced and win_shown and paid) or controls.observer.t > give_up:
                break
            later = controls.watch(timing.second_look)
            if later is None or later.phase is not Phase.IDLE:
                if unpaid:
                    self._fruitless_waits += 1
                view = later or view
                break
            view = later

        if payout and payout.returned and not unpaid:
            self._fruitless_waits = 0
        # Some machines take the next bet as they pay, so a pay that is short by just that needs the next deal too.
        if to_come and (unpaid or to_come == view.still.bet):
            self.outstanding = to_come
        else:
            self.outstanding = ZERO
        self._poll_until_settled(view, payout)
        return view

    def _shows_win(self, view: V, payout: Payout | None) -> bool:
        meter = self._profile.meters.win
        if meter is None or payout is None:
            return meter is None
        return view.still.win in payout.wins or (meter.keeps_last and ZERO in payout.wins)

    def _poll_until_settled(self, view: V, payout: Payout | None) -> None:
        """Accounting meters may lag behind the screen, so those that surprise are given time and polled again."""
        before = self._poll
        self.poll_meters()
        after = self._poll
        settings = self._profile.sas
        if after is None:
            return
        shown = view.still.credit
        credits_fit = shown is not None and credits(settings, after) in (shown, shown + self.outstanding)
        if payout and credits_fit and (before is None or rose_as_due(settings, before, after, payout)):
            return
        self._controls.observer.idle(self._profile.timing.second_look)
        self.poll_meters()


def _to_come(view: V, payout: Payout | None, opening: Decimal | None) -> Decimal | None:
    """How far the credits are from where the round should leave them, if that is known."""
    if payout is None or opening is None or view.still.credit is None:
        return None
    return opening - payout.staked + payout.returned - view.still.credit


def _none_paid(to_come: Decimal | None, payout: Payout | None) -> bool:
    """Whether the pay has not begun, with the stakes taken or not."""
    if not to_come or payout is None:
        return False
    return to_come in (payout.returned - untaken for untaken in part_sums(payout.stakes))
