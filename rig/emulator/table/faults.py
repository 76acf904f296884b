"""The faults that can be planted at the table, each with the clause that it breaks and a match that brings it out.

The matches are legal: a sound table passes every one.
"""

from collections.abc import Callable
from dataclasses import dataclass

from rig.emulator.table.game import FIRST_BLINDS, SMALLEST_CHIP, Game
from rig.emulator.table.ranking import strength
from rig.errors import InputError
from rig.schema.cards import BACK
from rig.table.schema.profile import GAME
from rig.table.schema.script import MatchScript


@dataclass(frozen=True)
class TableFault:
    name: str
    clause: str
    logic: type[Game]
    trigger: MatchScript
    by_camera: bool
    """It is caught with the keypad disconnected."""
    game: str = GAME

    @property
    def description(self) -> str:
        return self.logic.__doc__ or ""


TABLE_FAULTS: list[TableFault] = []
Hand = dict[str, str]
FOLD: Hand = {"actions": "fold"}
TAKEN: Hand = {"actions": "challenge accept fold"}
REFUSED: Hand = {"actions": "challenge reject"}
KICKER: Hand = {"seat1": "AS KD", "seat2": "AH QC", "board": "AD 9C 7H 4S 2D", "actions": "raise:60 call"}
TIE: Hand = {"seat1": "KS 3D", "seat2": "KH 4C", "board": "AD KC QH 9S 9D", "actions": "raise:60 call"}


def planted(name: str, clause: str, *hands: Hand, by_camera: bool = False) -> Callable[[type[Game]], type[Game]]:
    def register(logic: type[Game]) -> type[Game]:
        TABLE_FAULTS.append(TableFault(name, clause, logic, MatchScript.model_validate({"hand": hands}), by_camera))
        return logic

    return register


def find(name: str) -> TableFault:
    for fault in TABLE_FAULTS:
        if fault.name == name:
            return fault
    raise InputError(f"unknown fault {name!r} for --game {GAME}; `rig faults` lists them")


@planted("third-hand", "hupc.2", KICKER, by_camera=True)
class ThirdHand(Game):
    """A third player is dealt in"""

    def deal_hole(self) -> None:
        super().deal_hole()
        self.vacant = [BACK, BACK]


@planted("unequal-chips", "hupc.3", FOLD, FOLD, by_camera=True)
class UnequalChips(Game):
    """Seat 2 starts with 100 chips more than the dealer keys"""

    def begin(self, chips: int) -> None:
        super().begin(chips)
        self.stacks[2] += 100


@planted("unequal-wagers", "hupc.3", FOLD)
class UnequalWagers(Game):
    """Seat 2 puts up $25 more"""

    def take_wager(self, seat: int, dollars: int) -> None:
        if seat == 2 and not self.playing:
            dollars += 25
        super().take_wager(seat, dollars)


@planted("wager-over-limit", "hupc.3", FOLD, by_camera=True)
class WagerOverLimit(Game):
    """The initial wagers are $1,100 each"""

    def take_wagers(self, dollars: int) -> None:
        super().take_wagers(1100)


@planted("wager-taken", "hupc.3", FOLD, FOLD, KICKER, by_camera=True)
class WagerTaken(Game):
    """Seat 2's wager leaves the table after the second hand"""

    def sweep(self) -> None:
        super().sweep()
        if self.hands == 2:
            self.wagers[2] = 0


@planted("three-cards", "hupc.4-play", {"actions": "call check bet:40 fold"}, by_camera=True)
class ThreeCards(Game):
    """Seat 1 is dealt three cards, and never shows them"""

    def deal_hole(self) -> None:
        super().deal_hole()
        if not self.hole[2]:
            self.hole[1].append(self.deck.pop())


@planted("pot-to-loser", "hupc.4-play", KICKER, by_camera=True)
class PotToLoser(Game):
    """Between like hands, the lower kicker gets the pot"""

    def winners(self) -> list[int]:
        alike = len({strength(cards + self.board)[:2] for cards in self.hole.values()}) == 1
        if alike:
            return [3 - seat for seat in super().winners()]
        return super().winners()


@planted("winner-mucked", "hupc.4-play", KICKER, by_camera=True)
class WinnerMucked(Game):
    """Both hands are tabled, and the dealer keys `muck` for the winner and pays the loser"""

    def winners(self) -> list[int]:
        winner = super().winners()[0]
        self.key("muck", winner)
        return [3 - winner]


@planted("tie-not-split", "hupc.4-play", TIE, by_camera=True)
class TieNotSplit(Game):
    """A tie goes to the button"""

    def shares(self, winners: list[int]) -> dict[int, int]:
        if len(winners) == 2:
            winners = [self.button]
        return super().shares(winners)


@planted("short-pot", "hupc.4-play", KICKER, by_camera=True)
class ShortPot(Game):
    """The winner's pot is a big blind short, which the loser keeps"""

    def shares(self, winners: list[int]) -> dict[int, int]:
        if self.shown and len(winners) == 1:
            self.stacks[3 - winners[0]] += self.big_blind
            self.pot -= self.big_blind
        return super().shares(winners)


@planted("duplicate-card", "hupc.4-play", KICKER, by_camera=True)
class DuplicateCard(Game):
    """The river is a second copy of one of seat 1's cards"""

    def draw(self, count: int) -> list[str]:
        if len(self.board) == 4:
            return self.hole[1][1:]
        return super().draw(count)


@planted("board-card-changed", "hupc.4-play", KICKER, by_camera=True)
class BoardCardChanged(Game):
    """A flop card is exchanged as the turn is dealt"""

    def deal_street(self) -> None:
        super().deal_street()
        if len(self.board) == 4:
            self.board[1] = self.deck.pop()


@planted("early-flop", "hupc.4-play", KICKER)
class EarlyFlop(Game):
    """The flop is dealt while a raise is still unanswered"""

    def act(self, seat: int, key: str, to: int) -> None:
        super().act(seat, key, to)
        if key == "raise" and not self.board:
            self.show()
            self.board = self.deck[:3]
            self.show(pause=8)

    def deal_street(self) -> None:
        if self.board == self.deck[:3]:
            self.board = []
        super().deal_street()


@planted("under-raise", "hupc.4-play", {"actions": "raise:60 raise:100 fold"})
class UnderRaise(Game):
    """A re-raise smaller than the last raise is let stand"""

    def least_raise(self) -> int:
        return 0

    def act(self, seat: int, key: str, to: int) -> None:
        if self.last_raise > self.big_blind:
            to -= 2 * SMALLEST_CHIP
        super().act(seat, key, to)


@planted("out-of-turn", "hupc.4-play", KICKER)
class OutOfTurn(Game):
    """The button acts first after the flop"""

    def open_betting(self, first: int) -> None:
        super().open_betting(self.button)


@planted("button-stuck", "hupc.4-play", FOLD, FOLD)
class ButtonStuck(Game):
    """The button does not move"""

    def next_button(self) -> int:
        return self.button or 1


@planted("chips-added", "hupc.4-play", FOLD, FOLD, FOLD, by_camera=True)
class ChipsAdded(Game):
    """A 100 chip joins seat 1's stack after the second hand"""

    def sweep(self) -> None:
        super().sweep()
        if self.hands == 2:
            self.stacks[1] += 100


@planted("blinds-late", "hupc.4-blinds", FOLD, FOLD | {"at": "16:00"}, by_camera=True)
class BlindsLate(Game):
    """The blinds double every 20 minutes"""

    def doublings(self, clock: float) -> int:
        return int(clock // 1200)


@planted("blinds-early", "hupc.4-blinds", FOLD, FOLD | {"at": "12:30"}, by_camera=True)
class BlindsEarly(Game):
    """The blinds double every 12 minutes"""

    def doublings(self, clock: float) -> int:
        return int(clock // 720)


@planted(
    "blinds-added",
    "hupc.4-blinds",
    *(FOLD, FOLD | {"at": "16:00"}, FOLD | {"at": "31:00"}, FOLD),
    by_camera=True,
)
class BlindsAdded(Game):
    """The blinds go from 10/20 to 20/40, and then to 30/60"""

    def blinds(self, doublings: int) -> tuple[int, int]:
        small, big = FIRST_BLINDS
        return small * (1 + doublings), big * (1 + doublings)


@planted("challenge-first-hand", "hupc.5", FOLD, by_camera=True)
class ChallengeFirstHand(Game):
    """The big blind challenges in the first hand"""

    def look(self) -> None:
        if self.hands == 1:
            self.challenge(3 - self.button)
            self.show()
            self.accept()
        super().look()


@planted("challenge-small-blind", "hupc.5", FOLD, TAKEN, by_camera=True)
class ChallengeSmallBlind(Game):
    """The challenge comes from the small blind"""

    def challenge(self, seat: int) -> None:
        super().challenge(self.button)


@planted("challenge-after-look", "hupc.5", FOLD, TAKEN)
class ChallengeAfterLook(Game):
    """The challenger has looked at the cards"""

    def challenge(self, seat: int) -> None:
        self.key("look", seat)
        self.looked = True
        self.show(pause=2)
        super().challenge(seat)


@planted("wager-doubled", "hupc.5", FOLD, TAKEN, TAKEN, by_camera=True)
class WagerDoubled(Game):
    """An accepted challenge doubles the wagers, where it should add to them"""

    def increase(self) -> int:
        return self.wagers[2]


@planted("wagers-raised", "hupc.5", FOLD, FOLD, FOLD, by_camera=True)
class WagersRaised(Game):
    """Both wagers double after the second hand, with no challenge"""

    def sweep(self) -> None:
        super().sweep()
        if self.hands == 2:
            self.wagers = {seat: 2 * dollars for seat, dollars in self.wagers.items()}


@planted("wrong-cube-face", "hupc.6", FOLD, TAKEN, by_camera=True)
class WrongCubeFace(Game):
    """The cube shows one more than the number of increases"""

    def turn_cube(self) -> None:
        self.face = min(self.increases + 1, 6)


@planted("cube-turned", "hupc.6", FOLD, TAKEN, FOLD, FOLD, by_camera=True)
class CubeTurned(Game):
    """The cube goes from 1 to 3 after the third hand, with no challenge"""

    def sweep(self) -> None:
        super().sweep()
        if self.hands == 3:
            self.face = 3


@planted("play-after-rejection", "hupc.7", FOLD, REFUSED)
class PlayAfterRejection(Game):
    """Another hand is played after a challenge was rejected"""

    def pay(self) -> None:
        if self.forfeited:
            self.post_blinds(self.next_button())
            for job in (
                self.deal_hole,
                self.deal_hole,
                lambda: self.act(self.button, "fold", 0),
                self.push,
                self.sweep,
            ):
                self.show()
                job()
            self.show()
        super().pay()


@planted("early-end", "hupc.7", FOLD, FOLD)
class EarlyEnd(Game):
    """The prize is paid after two hands, while both players have chips"""

    def sweep(self) -> None:
        super().sweep()
        if self.hands == 2:
            self.show()
            self.pay()


@planted("wrong-prize", "hupc.7", FOLD, TAKEN, REFUSED)
class WrongPrize(Game):
    """The prize leaves out the accepted increases"""

    def prize(self) -> int:
        return 2 * self.wager


@planted("loser-stays", "hupc.8", FOLD, REFUSED)
class LoserStays(Game):
    """The loser keeps the seat for the next challenger"""

    def move_on(self, stays: bool) -> None:
        self.winner = 3 - self.winner
        super().move_on(stays)
