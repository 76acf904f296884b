"""Plays rounds on a machine: sets the bet, deals, and answers each decision. It never asks how a round was judged."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Generic

from rig.cabinet.betting import Betting, bet_shown
from rig.cabinet.controls import MOST_PRESSES, Controls
from rig.cabinet.game import Game, Tactic, V
from rig.cabinet.observer import content
from rig.cabinet.results import ResultWaiter
from rig.cabinet.script import PlannedRound, Step
from rig.cabinet.spending import OverLimit, Spending
from rig.cabinet.still import Phase
from rig.devices.sas import SasLink
from rig.devices.stacker import Stacker
from rig.errors import RigError
from rig.run.resume import NO_CREDITS
from rig.schema.journal import CLOSING_ROUND, ROUND_IN_PLAY, Event, OffScript, Plan, Trouble
from rig.schema.money import ZERO

TOP_UP_BETS = 8
"""Credits are added, where the bench can, to keep this many bets in hand."""
MOST_CLOSING_ROUNDS = 3


class OutOfCredits(Exception):
    pass


class Player(Generic[V]):
    def __init__(
        self,
        game: Game[V],
        controls: Controls[V],
        record: Callable[[Event], None],
        stacker: Stacker | None = None,
        sas: SasLink | None = None,
        credit_wait: float = 0.0,
    ) -> None:
        self.game = game
        self.observer = controls.observer
        self._controls = controls
        self._betting = Betting(game, controls)
        self._record = record
        self._stacker = stacker
        self._credit_wait = credit_wait
        self._results = ResultWaiter(game.profile, controls, sas, record)
        self._last_deck: tuple[str, ...] = ()
        self._last_bet: Decimal | None = None
        self._had_decision = False
        """In the last round."""
        self.rounds_played = 0
        """Game recall can have no more pages than this that the rig has seen."""

    @property
    def spending(self) -> Spending:
        return self._controls.spending

    def limit_spending(self, limit: Decimal | None, spent: Decimal = ZERO) -> None:
        """`spent` is what earlier parts of the run have staked."""
        self._controls.spending = Spending(self.game, limit, spent)

    def begin(self, start_up: bool = True) -> None:
        """Get the machine to rest between rounds. A round that is in play is played out and judged."""
        self._record(Plan(t=self.observer.t, name=ROUND_IN_PLAY))
        if start_up:
            self._controls.start_up()
        self.spending.look_away()
        view = self._controls.awake()
        if view.phase is Phase.DECISION:
            self._take_over(view, {})
        else:
            self._results.poll_meters()

    def play(
        self, planned: PlannedRound, wanted: Mapping[str, int], closing: bool = False, step: int | None = None
    ) -> None:
        """Play one round. Raises OverLimit or OutOfCredits, before the deal, if it cannot be staked.

        `wanted` says how many more of each case the run is after, and `step` is the round's place in the programme.
        """
        before, opening = self._ready(planned, wanted)
        bet = before.still.bet
        self.spending.check(bet)
        if planned.deck and self._stacker:
            self._stacker(planned.deck)
        at_stake = self.spending.worst_case(bet)
        steps = tuple(action.text for action in planned.actions)
        self._record(
            Plan(
                t=self.observer.t,
                name=planned.name,
                deck=planned.deck,
                steps=steps,
                closing=closing,
                step=step,
                at_stake=at_stake,
            )
        )
        view = self._controls.press("deal")
        same_deal_again = bool(planned.deck) and planned.deck == self._last_deck
        played_itself = not before.cards and bool(self._controls.last_table(view).cards)
        if content(view.still) == content(before.still) and not same_deal_again and not played_itself:
            # An attract screen came up while a device was away, and the press only ended it.
            view = self._controls.press("deal")
        elif self._only_cleared_the_table(before, view):
            self._betting.lay(view, self._betting.bet_to_play(view, planned.bet, bet), exactly=bool(planned.bet))
            view = self._controls.press("deal")
        self._last_deck = planned.deck
        self.spending.dealt(bet, taken=max(view.still.bet or ZERO, self._controls.last_fall))
        self._play_out(view, planned, wanted, bet, opening)

    def rest_while(self, paused: Callable[[], bool]) -> None:
        """Someone may use the machine meanwhile, so the screen and the meters are read again afterwards."""
        if not paused():
            return
        while paused():
            self.observer.idle(self.game.profile.timing.still)
        self._record(Trouble(t=self.observer.t, device="operator", text="the run was paused", blind=True))
        self.begin(start_up=False)

    def close_books(self) -> None:
        """Deal one more round if the machine shows the last one's pay only then, and the limits allow.

        The credits are exact only at a decision, so a round that ends at its deal is followed by another.
        """
        if not self._results.outstanding:
            return
        for _ in range(MOST_CLOSING_ROUNDS):
            try:
                self.play(PlannedRound(name=CLOSING_ROUND, strategy="stand"), {}, closing=True)
            except (OverLimit, OutOfCredits):
                return
            if self._had_decision:
                return

    # Between rounds

    def _ready(self, planned: PlannedRound, wanted: Mapping[str, int]) -> tuple[V, Decimal | None]:
        """Set the credits and the bet. Returns the screen, and the credits before the bet."""
        may_lay_again = True
        while True:
            view = self._controls.awake(0)
            if view.phase is Phase.DECISION:
                view = self._take_over(view, wanted)
            view = self._clear_table(view)
            bet = self._betting.bet_to_play(view, planned.bet, self._last_bet)
            if bet or bet_shown(view.still) == 0:
                self.spending.check(bet)
            if planned.credits is not None and view.still.credit:
                view = self._controls.cash_out()
            view = self._controls.add_credits(view, planned.credits or TOP_UP_BETS * (bet or ZERO))
            credit = view.still.credit
            # A machine that takes each chip as it is laid will not take one that the credits do not cover.
            chips_refused = bet_shown(view.still) == 0 and self._short_of(bet, view)
            if not chips_refused:
                view = self._betting.lay(view, bet, exactly=bool(planned.bet))
                bet = view.still.bet
                if may_lay_again and bet_shown(view.still) == 0 and not self._controls.finds("deal"):
                    self._controls.note("the bet did not stay on the table, so it was laid again")
                    may_lay_again = False
                    continue
            covered = bet is not None and credit is not None and credit >= bet
            if covered or not self._short_of(bet, view):
                if credit is not None:
                    credit += self._results.outstanding
                return view, credit
            self._await_credits(bet, view)

    def _clear_table(self, view: V) -> V:
        cleared = self._betting.clear_table(view)
        if None not in (view.still.credit, cleared.still.credit) and cleared.still.credit != view.still.credit:
            self._results.outstanding = ZERO
        return cleared

    def _only_cleared_the_table(self, before: V, after: V) -> bool:
        """On some machines, Deal leads from a result to the betting screen, and deals only there."""
        bare = after.phase is Phase.IDLE and not self._controls.last_table(after).cards
        return bool(before.cards) and bare and after.still.credit == before.still.credit

    def _short_of(self, bet: Decimal | None, view: V) -> bool:
        still = view.still
        if still.credit is None or bet is None or still.credit >= bet:
            return False
        # The bet may have left the credits already, or the last pay may be yet to come.
        if "deal" in still.lit:
            return False
        return not (self._results.outstanding and "deal" not in still.unlit)

    def _await_credits(self, bet: Decimal | None, view: V) -> None:
        until = self.observer.t + self._credit_wait
        text = NO_CREDITS
        if self._credit_wait:
            text += f"; the rig waited up to {self._credit_wait:g} s for more"
        self._record(Trouble(t=self.observer.t, device="operator", text=text, blind=True))
        while self._short_of(view.still.bet or bet, view):
            if self.observer.t >= until:
                raise OutOfCredits
            view = self._controls.awake(min(until - self.observer.t, self.game.profile.timing.timeout))
        self.begin(start_up=False)

    # In a round

    def _take_over(self, view: V, wanted: Mapping[str, int]) -> V:
        """Play out a round that the rig did not deal."""
        self.spending.stake(view.still.bet or ZERO)
        return self._play_out(view, PlannedRound(), wanted, None, None)

    def _play_out(
        self, view: V, planned: PlannedRound, wanted: Mapping[str, int], bet: Decimal | None, opening: Decimal | None
    ) -> V:
        if view.phase is Phase.DECISION:
            bet = view.still.bet or bet
        self._last_bet = bet = bet or view.still.bet or planned.bet or self._last_bet or ZERO
        credit = view.still.credit
        # In a round that was taken over, the credits do not say whether the bet has left them.
        if view.phase is Phase.DECISION and credit is not None and opening not in (None, credit, credit + bet):
            opening = credit + bet
        self.rounds_played += 1
        self._had_decision = view.phase is Phase.DECISION

        steps = list(planned.actions)
        tactic = self.game.tactic(bet, planned.strategy or "basic", wanted)
        for _ in range(MOST_PRESSES):
            view = self._controls.legible(view)
            if view.phase is not Phase.DECISION:
                break
            if step := self._next_step(view, steps, tactic):
                view = self._take(step, view, tactic)
            else:
                view = self._follow_strategy(view, tactic)
        else:
            raise RigError(f"the round did not end after {MOST_PRESSES} presses")

        if unplayed := [step.text for step in steps if step.action and not tactic.optional(step.action)]:
            self._report_unplayed(unplayed, planned)
        view = self._results.wait(view, tactic, opening)
        for step in steps:
            if not step.action:
                view = self._take(step, view, tactic)
        return view

    def _report_unplayed(self, unplayed: list[str], planned: PlannedRound) -> None:
        """Only a script that stacks the deck can know how long its round will be."""
        text = f"the round ended before the script's {' '.join(unplayed)}"
        if planned.deck:
            self._record(OffScript(t=self.observer.t, text=text))
        else:
            self._controls.note(text)

    def _next_step(self, view: V, steps: list[Step], tactic: Tactic[V]) -> Step | None:
        """Take the next step off the script, if it fits the screen."""
        if steps and (action := steps[0].action) and tactic.optional(action) and not tactic.available(view, action):
            steps.pop(0)
        if steps and (action := steps[0].action):
            if answer := tactic.prelude(view, action):
                return Step(answer, answer)
            expects_lit = not steps[0].unlit
            if tactic.available(view, action) != expects_lit:
                text = f"the script's {steps[0].text} did not fit what was lit; the strategy played on"
                self._record(OffScript(t=self.observer.t, text=text))
                steps[:] = [step for step in steps if not step.action]
        if steps and not steps[0].page:
            return steps.pop(0)
        return None

    def _follow_strategy(self, view: V, tactic: Tactic[V]) -> V:
        action = tactic.choose(view)
        if not tactic.may_be_refused(action):
            return self._take(Step(action, action), view, tactic)
        if after := self._controls.offer(action):
            self.spending.stake(tactic.take(view, action))
            return after
        tactic.refuse(view, action)
        self._controls.note(
            f"nothing came of {action}, so it was taken not to be on offer; if it was, check its button"
        )
        return self._controls.settle()

    def _take(self, step: Step, view: V, tactic: Tactic[V]) -> V:
        controls = self._controls
        habits = self.game.profile.habits
        if step.page == "help":
            return controls.page_through(step.page, habits.help_pages)
        if step.page:
            return controls.page_through(step.page, min(habits.recall_games, self.rounds_played))
        if step.action and not step.unlit:
            self.spending.stake(tactic.take(view, step.action))
        if step.outage:
            return controls.interrupt(step, step.outage)
        assert step.action
        if step.unlit:
            return controls.press_unlit(step.action)
        if step.together:
            return controls.press_together(step.action, step.together, step.delay or 0.0)
        return controls.press(step.action, tactic.may_not_show(view, step.action))
