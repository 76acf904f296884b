"""The emulated table's dealer and players. It takes keys, and gives what then lies on the felt and what is keyed.

Its methods are small so that a planted fault can replace one.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from rig.emulator.table.ranking import strength
from rig.schema.cards import BACK, DECK
from rig.table.schema.events import Entry, Word

SEATS = (1, 2)
SMALLEST_CHIP = 10
FIRST_BLINDS = (10, 20)
LEVEL_SECONDS = 900


@dataclass(frozen=True)
class Felt:
    """Everything on the table, by the profile's names for its zones."""

    cards: tuple[tuple[str, tuple[str, ...]], ...] = ()
    amounts: tuple[tuple[str, int], ...] = ()
    cube: tuple[str, int] = ("cube", 6)
    button: str | None = None


@dataclass(frozen=True)
class Moment:
    felt: Felt
    entries: tuple[Entry, ...]
    pause: float = 0.0


class Game:
    def __init__(self, seed: int) -> None:
        self._rng = random.Random(seed)
        self.moments: list[Moment] = []
        self._keyed: list[Entry] = []
        self.stacked: list[str] = []
        self.now = 0.0
        self.wagers = dict.fromkeys(SEATS, 0)
        self.stacks = dict.fromkeys(SEATS, 0)
        self.wager = self.button = self.winner = 0
        self.playing = False
        self._new_game()
        self._new_hand()

    def _new_game(self) -> None:
        self.began: float | None = None
        self.hands = self.increases = self.holder = self.offered = self.forfeited = 0
        self.face = 6

    def _new_hand(self) -> None:
        self.hole: dict[int, list[str]] = {seat: [] for seat in SEATS}
        self.board: list[str] = []
        self.deck: list[str] = []
        self.vacant: list[str] = []
        self.bets = dict.fromkeys(SEATS, 0)
        self.won = dict.fromkeys(SEATS, 0)
        self.pot = self.big_blind = self.last_raise = self.folded = 0
        self.to_act: list[int] = []
        self.shown = self.pushed = self.looked = self.challenged = False

    def _hole_as_it_lies(self, seat: int) -> list[str]:
        if self.shown:
            return self.hole[seat]
        return [BACK] * len(self.hole[seat])

    def _cube_zone(self) -> str:
        if seat := self.offered or self.holder:
            return f"seat{seat}.cube"
        return "cube"

    def _button_zone(self) -> str | None:
        if self.button:
            return f"seat{self.button}.button"
        return None

    def felt(self) -> Felt:
        cards = {f"seat{seat}.cards": self._hole_as_it_lies(seat) for seat in SEATS}
        cards |= {"board": self.board, "vacant1.cards": self.vacant}
        amounts = {"pot": self.pot}
        for seat in SEATS:
            zones = {"bet": self.bets[seat] + self.won[seat], "stack": self.stacks[seat], "wager": self.wagers[seat]}
            amounts |= {f"seat{seat}.{zone}": amount for zone, amount in zones.items()}
        return Felt(
            tuple((zone, tuple(held)) for zone, held in cards.items()),
            tuple(amounts.items()),
            (self._cube_zone(), self.face),
            self._button_zone(),
        )

    def key(self, word: Word, seat: int = 0, amount: int | None = None) -> None:
        number = None
        if amount is not None:
            number = Decimal(amount)
        self._keyed.append(Entry.model_validate({"t": 0, "word": word, "seat": seat, "amount": number}))

    def show(self, pause: float = 0.0) -> None:
        self.moments.append(Moment(self.felt(), tuple(self._keyed), pause))
        self._keyed = []

    def press(self, key: str, number: int, now: float) -> None:
        """A key that makes no sense at this point does nothing."""
        self.now = now
        live = self.playing and all(self.hole.values()) and not self.pushed
        if key == "wager" and not self.playing and not any(self.wagers.values()):
            self.take_wagers(number // 100)
        elif key == "game" and not self.playing and any(self.wagers.values()) and number >= SMALLEST_CHIP:
            self.begin(number - number % SMALLEST_CHIP)
        elif key in ("stay", "leave") and self.winner:
            self.move_on(key == "stay")
        elif key == "blinds" and self.playing and not self.big_blind and not self.over():
            if number in SEATS and not self.hands:
                self.post_blinds(number)
            else:
                self.post_blinds(self.next_button())
        elif key == "next" and self.playing:
            self.carry_on()
        elif key == "accept" and self.offered:
            self.accept()
        elif key == "reject" and self.offered:
            self.reject()
        elif not live or self.offered:
            return
        elif key == "challenge" and self.may_challenge():
            self.challenge(3 - self.button)
        elif key == "look" and not self.looked:
            self.look()
        elif key in ("fold", "call", "raise") and self.to_act:
            self.act(self.to_act[0], key, number - number % SMALLEST_CHIP)
        elif key == "muck" and number in SEATS and len(self.board) == 5 and not self.to_act and not self.shown:
            self.key("muck", number)
            self.folded = number
            self.hole[number] = []
            self.turn_up()
        self.show()

    # The game.

    def take_wagers(self, dollars: int) -> None:
        self._new_game()
        self.wager = dollars
        self.winner = 0
        self.key("game")
        for seat in SEATS:
            self.take_wager(seat, dollars)

    def take_wager(self, seat: int, dollars: int) -> None:
        self.wagers[seat] += dollars
        self.key("wager", seat, dollars)

    def begin(self, chips: int) -> None:
        self.playing = True
        self.stacks = dict.fromkeys(SEATS, chips)
        for seat in SEATS:
            self.key("chips", seat, chips)

    def over(self) -> bool:
        return bool(self.forfeited) or not all(self.stacks.values())

    def prize(self) -> int:
        return sum(self.wagers.values())

    def pay(self) -> None:
        if self.forfeited:
            self.winner = 3 - self.forfeited
        else:
            self.winner = max(SEATS, key=self.stacks.__getitem__)
        self.key("prize", self.winner, self.prize())
        self.wagers = dict.fromkeys(SEATS, 0)
        self.stacks = dict.fromkeys(SEATS, 0)
        self.playing = False
        self.holder = 0
        self.offered = 0
        self.button = 0

    def move_on(self, stays: bool) -> None:
        if stays:
            self.key("stay", self.winner)
        else:
            self.key("leave", self.winner)
        self.winner = 0

    # The cube.

    def may_challenge(self) -> bool:
        return self.hands > 1 and not self.looked and not self.challenged and self.holder != self.button

    def challenge(self, seat: int) -> None:
        self.offered = 3 - seat
        self.challenged = True
        if not self.looked:
            self.key("unseen")
        self.key("challenge", seat)

    def increase(self) -> int:
        return self.wager

    def turn_cube(self) -> None:
        self.face = min(self.increases, 6)

    def accept(self) -> None:
        self.key("accept", self.offered)
        dollars = self.increase()
        for seat in SEATS:
            self.take_wager(seat, dollars)
        self.holder = self.offered
        self.offered = 0
        self.increases += 1
        self.turn_cube()

    def reject(self) -> None:
        self.key("reject", self.offered)
        self.forfeited = self.offered
        self.holder = self.offered
        self.offered = 0
        self.pushed = True
        self.to_act = []

    def look(self) -> None:
        self.looked = True
        for seat in SEATS:
            self.key("look", seat)

    # The hand.

    def next_button(self) -> int:
        if not self.button:
            return 1
        return 3 - self.button

    def doublings(self, clock: float) -> int:
        return int(clock // LEVEL_SECONDS)

    def blinds(self, doublings: int) -> tuple[int, int]:
        small, big = FIRST_BLINDS
        return small << doublings, big << doublings

    def post_blinds(self, button: int) -> None:
        if self.began is None:
            self.began = self.now
        small, self.big_blind = self.blinds(min(self.doublings(self.now - self.began), 20))
        self.button = button
        self.hands += 1
        self.last_raise = self.big_blind
        for seat, blind in ((button, small), (3 - button, self.big_blind)):
            self.put_in(seat, blind)
            self.key("blind", seat, self.bets[seat])

    def put_in(self, seat: int, to: int) -> None:
        chips = min(to - self.bets[seat], self.stacks[seat])
        self.stacks[seat] -= chips
        self.bets[seat] += chips

    def shuffled(self, top: Sequence[str]) -> list[str]:
        rest = [card for card in DECK if card not in top]
        self._rng.shuffle(rest)
        return [*top, *rest]

    def draw(self, count: int) -> list[str]:
        drawn = self.deck[:count]
        self.deck = self.deck[count:]
        return drawn

    def open_betting(self, first: int) -> None:
        may_bet = all(self.stacks.values())
        self.to_act = [s for s in (first, 3 - first) if self.stacks[s] and (may_bet or self.bets[s] < self.bets[3 - s])]

    def deal_hole(self) -> None:
        if not self.hole[1]:
            self.deck = self.shuffled(self.stacked)
            self.stacked = []
            self.key("deal", self.button)
            self.hole[1] = self.draw(2)
        else:
            self.hole[2] = self.draw(2)
            self.open_betting(self.button)

    def least_raise(self) -> int:
        return max(self.bets.values()) + self.last_raise

    def act(self, seat: int, key: str, to: int) -> None:
        rival = 3 - seat
        facing = self.bets[rival]
        self.looked = True
        self.to_act.remove(seat)
        if key == "fold":
            self.key("fold", seat)
            self.folded = seat
            self.hole[seat] = []
            self.to_act = []
        elif key == "call" or not self.stacks[rival] or self.stacks[seat] + self.bets[seat] <= facing:
            self._check_or_call(seat, facing)
        else:
            self._bet_or_raise(seat, facing, to)

    def _check_or_call(self, seat: int, facing: int) -> None:
        if facing > self.bets[seat]:
            self.key("call", seat)
        else:
            self.key("check", seat)
        self.put_in(seat, max(facing, self.bets[seat]))
        if not self.stacks[seat] and self.bets[seat] <= facing:
            self.to_act = []

    def _bet_or_raise(self, seat: int, facing: int, to: int) -> None:
        self.put_in(seat, max(to, self.least_raise()))
        self.last_raise = max(self.last_raise, self.bets[seat] - facing)
        if not self.stacks[seat]:
            self.key("all-in", seat, self.bets[seat])
        elif facing:
            self.key("raise", seat, self.bets[seat])
        else:
            self.key("bet", seat, self.bets[seat])
        self.to_act = [3 - seat]

    def gather(self) -> None:
        called = min(self.bets.values())
        for seat in SEATS:
            self.stacks[seat] += self.bets[seat] - called
            self.bets[seat] = 0
        self.pot += 2 * called

    def deal_street(self) -> None:
        self.gather()
        if self.board:
            self.board += self.draw(1)
        else:
            self.board += self.draw(3)
        self.last_raise = self.big_blind
        self.open_betting(3 - self.button)

    def turn_up(self) -> None:
        self.gather()
        self.shown = True

    def winners(self) -> list[int]:
        hands = {seat: strength(self.hole[seat] + self.board) for seat in SEATS}
        return [seat for seat in SEATS if hands[seat] == max(hands.values())]

    def shares(self, winners: list[int]) -> dict[int, int]:
        return {seat: self.pot // len(winners) for seat in winners}

    def push(self) -> None:
        self.gather()
        if self.folded:
            winners = [3 - self.folded]
        else:
            winners = self.winners()
        for seat, chips in self.shares(winners).items():
            self.won[seat] = chips
            self.key("award", seat, chips)
        self.pot = 0
        self.pushed = True

    def sweep(self) -> None:
        for seat in SEATS:
            self.stacks[seat] += self.won[seat] + self.bets[seat]
        self._new_hand()

    def carry_on(self) -> None:
        """The dealer's next job."""
        if self.pushed:
            self.sweep()
        elif not self.big_blind:
            if self.over():
                self.pay()
        elif self.folded:
            self.push()
        elif not all(self.hole.values()):
            self.deal_hole()
        elif self.to_act or self.offered:
            return
        elif not self.shown and (len(self.board) == 5 or not all(self._behind(seat) for seat in SEATS)):
            self.turn_up()
        elif len(self.board) < 5:
            self.deal_street()
        else:
            self.push()

    def _behind(self, seat: int) -> int:
        return self.stacks[seat] + self.bets[seat] - min(self.bets.values())
