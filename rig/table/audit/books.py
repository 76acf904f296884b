"""What is carried from one hand of a game to the next. None stands for what is not known."""

from dataclasses import dataclass, replace
from decimal import Decimal

from rig.table.audit.hand import Hand
from rig.table.audit.still import CUBE_HOME


@dataclass(frozen=True)
class BlindClock:
    began: tuple[float, float] | None = None
    """The earliest and the latest that the first deal can have been."""
    first: tuple[int, int] | None = None
    """The blinds of the first level, once they have been observed."""
    odd: tuple[int, int] | None = None
    """The last blinds observed, if they were those of no level."""


@dataclass(frozen=True)
class Stakes:
    initial: Decimal | None = None
    on_table: dict[int, Decimal] | None = None
    """What each player has wagered in all."""
    placed: frozenset[int] = frozenset()
    """The seats whose wager has been in view, whether or not it could be counted."""


@dataclass(frozen=True)
class CubeState:
    increases: int | None = None
    """None once a challenge may have been missed."""
    holder: int | None = None
    place: str | None = None
    face: int | None = None

    @property
    def at_a_seat(self) -> bool:
        return self.place not in (None, CUBE_HOME)


@dataclass(frozen=True)
class GameEnd:
    winner: int
    reason: str


@dataclass(frozen=True)
class Books:
    game: int = 0
    hands: int = 0
    from_start: bool = False
    """The game has been followed since it began."""
    keyed: bool = False
    """The last hand had entries."""
    button: int | None = None
    stacks: dict[int, int] | None = None
    total: int | None = None
    """The chips in play, once that rests on more than one count by the camera."""
    clock: BlindClock = BlindClock()
    stakes: Stakes = Stakes()
    cube: CubeState = CubeState()
    end: GameEnd | None = None
    paid: bool = False

    @property
    def first_hand(self) -> bool:
        return self.from_start and not self.hands

    def after_missed_hand(self) -> "Books":
        """What is left if a hand may have been missed, and with it a challenge or the start of another game."""
        return Books(
            game=self.game,
            hands=self.hands,
            keyed=self.keyed,
            stacks=self.stacks,
            total=self.total,
            clock=replace(self.clock, began=None),
        )

    def after_break(self) -> "Books":
        """What is left if anything may have happened."""
        return replace(self.after_missed_hand(), stacks=None, total=None)


def _stacks_level(hand: Hand) -> bool | None:
    """Whether the players held equal chips at the deal. None if they were not counted."""
    if not hand.during or not (holdings := hand.during[0].holdings):
        return None
    return holdings[1] == holdings[2]


def _wagers_renewed(hand: Hand, books: Books) -> bool:
    """Whether the camera saw the wagers taken away, and others put down."""
    if not any(still.no_wagers for still in hand.before):
        return False
    if not any(all(still.both("wager")) for still in hand.during):
        return False
    # A sleeve can hide the wagers unnoticed, so a game in progress ends only if the stacks may be level again.
    in_progress = books.game and not books.end
    return not in_progress or _stacks_level(hand) is not False


def _first_hand_seen(hand: Hand, books: Books) -> bool:
    """Whether the camera saw a game begin, with no hand between the wagers and this one."""
    if not _wagers_renewed(hand, books) or hand.during[0].cube not in (None, CUBE_HOME):
        return False
    cleared_at = max(number for number, still in enumerate(hand.before) if still.no_wagers)
    buttons = {still.button for still in (*hand.before[cleared_at + 1 :], *hand.live) if still.button}
    if len(buttons) > 1:
        return False
    if books.game:
        return books.end is not None
    return any(still.no_wagers and still.both("stack") == [0, 0] for still in hand.before)


def may_be_another_game(hand: Hand, books: Books) -> bool:
    """Whether the table looks as if it had been set up anew, although no wagers were seen to go."""
    if not hand.during or hand.during[0].cube not in (None, CUBE_HOME):
        return False
    if any(still.both("stack") == [0, 0] for still in hand.before):
        return True
    cube_came_home = books.cube.at_a_seat and hand.during[0].cube == CUBE_HOME
    return cube_came_home and _stacks_level(hand) is not False


def books_for(hand: Hand, books: Books) -> Books:
    """The books as this hand finds them: fresh ones if it belongs to another game."""
    if hand.keyed("game", "chips") or hand.initial_wagers or books.paid or _first_hand_seen(hand, books):
        return Books(books.game + 1, from_start=True, cube=CubeState(increases=0))
    keyed_throughout = books.keyed and hand.entries
    if not books.game or (_wagers_renewed(hand, books) and not keyed_throughout):
        return Books(books.game + 1)
    if books.end and (_stacks_level(hand) or not hand.entries):
        return Books(books.game + 1)
    return books
