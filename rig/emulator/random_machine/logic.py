"""A machine's habits, laid over the emulator's game or over any of its faults."""

from dataclasses import replace
from typing import ClassVar

from rig.emulator.game import BET_BUTTONS, Game
from rig.emulator.random_machine.habits import Bet, Habits, HoleCard, Messages, Pay, Stakes, Start
from rig.emulator.random_machine.words import NEW_HAND, Words
from rig.emulator.state import Memory, Phase, View
from rig.schema.cards import BACK

TOAST_SECONDS, RESULT_SECONDS = 2.0, 3.0
LOG_LINES = 3


class Habitual(Game):
    """The game's own money is left as it is, so that faults and SAS work alike. Only what is shown moves in time."""

    habits: ClassVar[Habits]
    words: ClassVar[Words]

    def __init__(self, name: str, seed: int, memory: Memory | None = None) -> None:
        super().__init__(name, seed, memory)
        self._bet_placed = False
        self._returned = 0
        self._log: list[str] = []
        self._deals = 0
        if memory is None and self.habits.bet is Bet.CHIPS:
            self.memory.bet = 0
        if memory is None and self.habits.deals_on_loading:
            self.deal()
            self.animation.clear()

    # Starting a round

    @property
    def _awaits_clearing(self) -> bool:
        return self.memory.phase is Phase.IDLE and bool(self.memory.hands) and self.habits.start is not Start.DEAL

    def lit(self) -> set[str]:
        memory, habits = self.memory, self.habits
        if memory.phase is not Phase.IDLE:
            return super().lit()
        if self._awaits_clearing and habits.start is Start.NEW_ROUND:
            return {"new_round"}
        if self._awaits_clearing or self._bet_placed:
            return {"deal"}
        lit = set(habits.bet_buttons)
        if not (memory.bet and self.affordable(memory.bet)):
            return lit
        if habits.places_bet:
            return lit | {"place_bet"}
        return lit | {"deal"}

    def accepts(self, button: str) -> bool:
        return super().accepts(button) and not self._awaits_clearing

    def press(self, button: str) -> None:
        if self._awaits_clearing and button in self.lit():
            self._clear_table()
        elif button in self.lit() or button not in BET_BUTTONS:
            super().press(button)

    def place_bet(self) -> None:
        self._bet_placed = True

    def _clear_table(self) -> None:
        memory = self.memory
        self._log_result()
        memory.hands = []
        memory.dealer = []
        memory.banner = ""
        if self.habits.bet is Bet.CHIPS:
            memory.bet = 0

    def new_table(self) -> None:
        self._log_result()
        super().new_table()
        self._bet_placed = False
        self._returned = 0
        self._deals += 1
        self._log = [*self._log, NEW_HAND.format(number=self._deals)][-LOG_LINES:]

    # Ending one

    def play_dealer(self) -> None:
        all_bust = all(self.result(hand) == "bust" for hand in self.memory.hands)
        if not (all_bust and self.habits.stays_down_after_bust):
            super().play_dealer()

    def pay(self, cents: int) -> None:
        super().pay(cents)
        self._returned = cents

    def count_up(self, credit_before: int) -> None:
        if self.habits.pay is Pay.COUNTS_UP:
            super().count_up(credit_before)

    def finish(self) -> None:
        super().finish()
        clears_itself = self.habits.start is Start.CLEARS_ITSELF
        if clears_itself:
            self.show(RESULT_SECONDS)
            self._clear_table()
        elif self.habits.messages is Messages.TOAST:
            self.show(TOAST_SECONDS, lit=frozenset(self.lit()))
            self.memory.banner = ""

    # The screen

    @property
    def _staked(self) -> int:
        return sum(hand.stake for hand in self.memory.hands) + self.memory.insurance

    def _credit_shown(self, credit: int) -> int:
        memory, habits = self.memory, self.habits
        if memory.phase is not Phase.IDLE and habits.stakes is Stakes.AT_END:
            return credit + self._staked
        if self._awaits_clearing and habits.pay is Pay.AFTER_CLEARING:
            return credit - self._returned
        if not memory.hands and habits.stakes is Stakes.AT_CHIP:
            return credit - memory.bet
        return credit

    def _dealer_shown(self, cards: tuple[str, ...]) -> tuple[str, ...]:
        if self.habits.hole_card is HoleCard.ABSENT:
            return tuple(card for card in cards if card != BACK)
        if self.habits.hole_card is HoleCard.FIRST:
            return (*reversed(cards[:2]), *cards[2:])
        return cards

    def _result_lines(self, banner: str) -> tuple[str, ...]:
        if not banner:
            return ()
        result, amount = self.words.results[banner], self.words.amount(self._staked, self._returned)
        if not amount:
            return (result,)
        if self.words.two_lines and self.habits.messages in (Messages.BANNER, Messages.TOAST):
            return result, amount
        return (f"{result} {amount}",)

    def _log_result(self) -> None:
        self._log += self._result_lines(self.view().banner)

    def _lines(self, banner: str) -> tuple[str, ...]:
        if self.habits.messages is Messages.LOG:
            return (*self._log, *self._result_lines(banner))[-LOG_LINES:]
        if banner or self.habits.messages is not Messages.BANNER or not self.words.prompts:
            return self._result_lines(banner)
        if self.memory.phase is Phase.INSURANCE:
            return (self.words.prompts["insurance"],)
        if not self.memory.hands:
            return (self.words.prompts["betting"],)
        return ()

    def view(self) -> View:
        view = super().view()
        if not view.hands:
            view = replace(view, win=0)
        return replace(
            view,
            dealer=self._dealer_shown(view.dealer),
            credit=self._credit_shown(view.credit),
            lines=self._lines(view.banner),
        )
