"""Plays rounds on a machine: sets the bet, deals, and answers each decision."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal

from rig.audit.auditor import Auditor
from rig.audit.ledger import AWAITING
from rig.audit.still import Still, with_hands
from rig.cabinet.observer import NeverSettled, Observer, ScreenLost, content
from rig.cabinet.panel import Panel
from rig.devices.sas import SasLink
from rig.devices.stacker import Stacker
from rig.errors import RigError
from rig.games.blackjack.decisions import Decisions
from rig.games.blackjack.hands import stake_of
from rig.games.blackjack.script import ScriptedRound, Step
from rig.run.resume import NO_CREDITS
from rig.schema.journal import CLOSING_ROUND, ROUND_IN_PLAY, Event, MeterPoll, Note, Plan, Trouble
from rig.schema.money import ZERO, show

MOST_PRESSES = 120
"""In one round, or to set one bet. Past that the rig is going in circles."""
WAKE_TRIES = 2
TOP_UP_BETS = 8
"""Credits are added, where the bench can, to keep this many bets in hand."""


class OutOfCredits(Exception):
    pass


@dataclass
class Player:
    observer: Observer
    panel: Panel
    auditor: Auditor
    record: Callable[[Event], None]
    stacker: Stacker | None
    sas: SasLink | None = None
    credit_wait: float = 0.0

    def __post_init__(self) -> None:
        self.profile, self.timing = self.auditor.profile, self.auditor.profile.timing
        self._awaiting = False
        self.last_bet: Decimal | None = None
        self.staked = ZERO
        """By the rig's own presses, so that rounds which could not be judged count too."""

    def _watch(self, seconds: float) -> Still | None:
        still = self.observer.watch(seconds)
        return with_hands(still, self.profile) if still else None

    def _settle(self, seconds: float = 0.0) -> Still:
        return with_hands(self.observer.settle(seconds), self.profile)

    def _note(self, text: str) -> None:
        self.record(Note(t=self.observer.t, text=text))

    def _poll_meters(self) -> None:
        if self.sas:
            counts = self.sas.read()
            self.record(MeterPoll(t=self.observer.t, reported=counts.events, **counts.meters))

    def _press(self, button: str, may_not_show: bool = False) -> Still:
        """A press is repeated only after a fresh reading shows that nothing came of it."""
        for _ in range(2):
            self.panel.press(button)
            if still := self._watch(self.timing.respond):
                return still
            if may_not_show:
                return self._settle()
            if still := self._watch(self.timing.respond):
                return still
        frame = self._settle().looks[-1].frame
        raise RigError(
            f"the screen did not change after two presses of {button} ({frame}); check its channel and wiring"
        )

    def _legible(self, still: Still) -> Still:
        """Give a passing hand or a flash of glare the time to go, and a screen that is half drawn the time to fill."""
        if (
            still.obscured
            or (still.phase == "decision" and not still.hands)
            or not all(seat.legible for seat in still.seats)
        ):
            return self._watch(2 * self.timing.second_look) or still
        return still

    def _awake(self, look: Callable[[], Still | None]) -> Still:
        """Between rounds, a machine that does not come to rest may be in its attract screen, which a button ends."""
        wake = self.profile.habits.wake
        for tries_left in range(WAKE_TRIES, -1, -1):
            try:
                still = look() or self.observer.still
                break
            except (NeverSettled, ScreenLost) as error:
                # Only a profile that asks for it is pressed at with no screen in sight.
                if not tries_left or wake == () or (wake is None and isinstance(error, ScreenLost)):
                    raise
                buttons = wake or ("stand",)
                text = f"the game was not on the screen, so {' and '.join(buttons)} was pressed to wake the machine"
                self.record(Trouble(t=self.observer.t, device="machine", text=text))
                for button in buttons:
                    self.panel.press(button)
                self.observer.latency.spoil()
                look = self._settle
        assert still is not None
        return with_hands(still, self.profile)

    def begin(self, start_up: bool = True) -> None:
        """Get the machine to rest between rounds. A round that is in play is played out and judged."""
        self.record(Plan(t=self.observer.t, name=ROUND_IN_PLAY))
        for button in self.profile.habits.start_up * start_up:
            self.observer.idle(0)
            self.panel.press(button)
            self.observer.await_change(self.timing.respond)
        still = self._awake(self._settle)
        if still.phase == "decision":
            self._play_out(still, ScriptedRound(), {})
        else:
            self._poll_meters()

    def _set_bet(self, still: Still, wanted: Decimal) -> Still:
        buttons = self.profile.buttons
        steps = {name: button.changes_bet for name, button in buttons.items() if button.changes_bet}
        visited: set[Decimal] = set()
        while still.bet is not None and still.bet != wanted:
            if still.bet in visited or len(visited) > MOST_PRESSES or not (steps or "bet" in buttons):
                raise RigError(f"cannot set a bet of {show(wanted)}: the bet meter stays at {show(still.bet)}")
            visited.add(still.bet)
            gap, cap = wanted - still.bet, self.profile.rules.max_bet
            # A step past the machine's limits would be clamped, or wrap round.
            safe = {
                name: step
                for name, step in steps.items()
                if -still.bet < step and (cap is None or still.bet + step <= cap)
            }
            closer = sorted((abs(gap - step), name) for name, step in safe.items() if abs(gap - step) < abs(gap))
            if not closer and "bet" not in buttons:
                raise RigError(f"cannot set a bet of {show(wanted)}: no button brings {show(still.bet)} closer")
            still = self._legible(self._press(closer[0][1] if closer else "bet"))
        if still.bet is None:
            self._note(f"the bet meter was not read, so the bet may not be {show(wanted)}")
        return still

    def _set_credits(self, still: Still, scripted: ScriptedRound) -> Still:
        bet = scripted.bet or still.bet or ZERO
        if scripted.credits is not None and still.credit:
            still = self._press("cash_out")
        for _ in range(MOST_PRESSES if "add_credit" in self.profile.buttons else 0):
            if still.credit is None or still.credit >= (scripted.credits or TOP_UP_BETS * bet):
                break
            still = self._press("add_credit")
        return still

    def _most_staked(self, scripted: ScriptedRound) -> Decimal | None:
        """By the end of this round, with every split made and doubled, and insurance."""
        rules, still = self.profile.rules, self.observer.still
        stakes = Decimal(rules.split_hands * (1 + rules.double_after_split)) + Decimal("0.5") * rules.insurance
        bet = scripted.bet or (still and still.bet) or self.last_bet or rules.max_bet
        return self.staked + bet * stakes if bet else None

    def can_afford(self, scripted: ScriptedRound, spend_limit: Decimal) -> bool:
        return (most := self._most_staked(scripted)) is not None and most <= spend_limit

    def _short(self, still: Still) -> bool:
        short = still.credit is not None and still.bet is not None and still.credit < still.bet
        return short and not (self._awaiting and "deal" not in still.unlit)

    def _await_credits(self, still: Still) -> None:
        until = self.observer.t + self.credit_wait
        text = NO_CREDITS + f"; the rig waited up to {self.credit_wait:g} s for more" * bool(self.credit_wait)
        self.record(Trouble(t=self.observer.t, device="operator", text=text, blind=True))
        while self._short(still):
            if self.observer.t >= until:
                raise OutOfCredits
            still = self._awake(lambda: self._watch(min(until - self.observer.t, self.timing.timeout)))
        self.begin(start_up=False)

    def _ready(self, scripted: ScriptedRound, wanting: Mapping[str, int]) -> Still:
        while True:
            still = self._awake(lambda: self._watch(0))
            if still.phase == "decision":
                still = self._play_out(still, ScriptedRound(), wanting)
            still = self._set_credits(still, scripted)
            still = self._set_bet(still, scripted.bet) if scripted.bet else still
            if not self._short(still):
                return still
            self._await_credits(still)

    def play(
        self, scripted: ScriptedRound, wanting: Mapping[str, int], closing: bool = False, step: int | None = None
    ) -> None:
        before = self._ready(scripted, wanting)
        if scripted.deck and self.stacker:
            self.stacker(scripted.deck)
        most = self._most_staked(scripted)
        self.record(
            Plan(t=self.observer.t, name=scripted.name, deck=scripted.deck, closing=closing, step=step, at_stake=most)
        )
        opened = self.auditor.opened()
        still = self._press("deal")
        if self.auditor.opened() == opened and content(still) == content(before):
            # An attract screen came up while a device was away, and the press only ended it.
            still = self._press("deal")
        self._play_out(still, scripted, wanting)

    def rest_while(self, paused: Callable[[], bool]) -> None:
        """Someone may use the machine meanwhile, so the screen and the meters are read again afterwards."""
        if not paused():
            return
        while paused():
            self.observer.idle(self.timing.still)
        self.record(Trouble(t=self.observer.t, device="operator", text="the run was paused", blind=True))
        self.begin(start_up=False)

    def close_books(self, spend_limit: Decimal | None) -> None:
        """Some machines show a round's winnings only with the next deal."""
        closing = ScriptedRound(name=CLOSING_ROUND, strategy="stand")
        if self._awaiting and (spend_limit is None or self.can_afford(closing, spend_limit)):
            self.play(closing, {}, closing=True)

    def _play_out(self, still: Still, scripted: ScriptedRound, wanting: Mapping[str, int]) -> Still:
        steps = list(scripted.actions)
        self.last_bet = still.bet or scripted.bet or self.last_bet
        bet = self.last_bet or ZERO
        self.staked += bet
        decisions = Decisions(self.profile, bet, scripted.strategy or "basic", wanting)
        for _ in range(MOST_PRESSES):
            if (still := self._legible(still)).phase != "decision":
                break
            step = self._next_step(still, steps, decisions)
            if step.action and not step.unlit:
                decisions.took(still, step.action)
                self.staked += stake_of(self.profile.rules, step.action, bet)
            still = self._take(step, still)
        else:
            raise RigError(f"the round did not end after {MOST_PRESSES} presses")
        if unplayed := [step.text for step in steps if step.action and step.action != "decline"]:
            self._note(f"the round ended before the script's {' '.join(unplayed)}")
        # Before a failure stands, a slow count-up or a late banner gets time to finish.
        self._poll_meters()
        notes = self.auditor.preview()
        if notes.breaches or set(notes.doubts) - {AWAITING}:
            still = self._watch(self.timing.second_look) or still
            self._poll_meters()
            notes = self.auditor.preview()
        self._awaiting = AWAITING in notes.doubts
        for step in steps:
            still = still if step.action else self._take(step, still)
        return still

    def _next_step(self, still: Still, steps: list[Step], decisions: Decisions) -> Step:
        if steps and steps[0].action == "decline" and not decisions.must_answer(still):
            steps.pop(0)
        if steps and steps[0].action:
            action = steps[0].action
            if decisions.must_answer(still) and not decisions.available(still, action):
                return Step("decline", "decline")
            if steps[0].unlit == decisions.available(still, action):
                self._note(f"the script's {steps[0].text} did not fit what was lit; the strategy played on")
                steps[:] = [step for step in steps if not step.action]
        if steps and not steps[0].page:
            return steps.pop(0)
        action = decisions.choose(still)
        return Step(action, action)

    def _take(self, step: Step, still: Still) -> Still:
        if step.page:
            return self._page_through(step.page)
        if step.outage:
            return self._interrupt(step, step.outage)
        assert step.action
        if step.unlit:
            self.panel.press(step.action)
            return self._watch(self.timing.second_look) or self._settle()
        if step.together:
            self.panel.press(step.action, step.together, step.delay or 0.0)
            self.observer.idle((step.delay or 0.0) + self.timing.press)
            return self._watch(self.timing.respond) or self._settle()
        unmarked = len(still.hands) > 1 and not any(seat.marked for seat in still.hands)
        unseen = step.action == "decline" and not {"decline", "insure"} & set(self.profile.options)
        return self._press(step.action, may_not_show=unseen or (step.action == "stand" and unmarked))

    def _interrupt(self, step: Step, line: str) -> Still:
        if step.action:
            self.panel.press(step.action)
            if step.delay is None:
                self.observer.await_change(self.timing.timeout, meter="win" if self.profile.meters.win else "credit")
            else:
                self.panel.pause(step.delay)
        self.panel.hold(line, True)
        try:
            noticed = self.observer.await_change(self.timing.respond)
            self.observer.idle(self.timing.outage)
        finally:
            self.panel.hold(line, False)
        if not noticed:
            raise RigError(f"the screen did not change while the {line} channel was held; check its wiring")
        self.observer.await_change(self.timing.boot)
        return self._settle(self.timing.boot)

    def _page_through(self, page: str) -> Still:
        habits = self.profile.habits
        for _ in range(habits.help_pages if page == "help" else min(habits.recall_games, self.auditor.begun)):
            self.panel.press(page)
            if not self.observer.await_change(self.timing.respond):
                self._note(f"the {page} button brought up no new page")
                break
            (self.observer.read_help if page == "help" else self.observer.read_recall)()
        self.panel.press("exit")
        self.observer.await_change(self.timing.respond)
        return self._settle()
