"""One hand under judgement, and the books of the game that it belongs to."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Literal

from rig.judging.notes import Breach, Cause, Notes
from rig.table.audit.still import Still
from rig.table.audit.tracker import Hand
from rig.table.rules.match import Cube
from rig.table.schema.profile import TableProfile
from rig.table.schema.record import Fact

CAMERA = "camera"
Clause = Literal["hupc.1", "hupc.2", "hupc.3", "hupc.4-play", "hupc.4-blinds", "hupc.5", "hupc.6", "hupc.7", "hupc.8"]


@dataclass
class Books:
    """What is known of the game so far. None is what is not."""

    game: int = 0
    whole: bool = False
    """Its start was seen."""
    hands: int = 0
    began: tuple[float, float] | None = None
    """The earliest and the latest that the first deal can have been."""
    first_blinds: tuple[int, int] | None = None
    stacks: dict[int, int] | None = None
    issued: bool = False
    """The stacks add up to what was issued or keyed, and do not rest on the camera's count alone."""
    button: int | None = None
    wager: Decimal | None = None
    excess: Decimal = Decimal(0)
    """What was wagered beyond the rule, and is the winner's all the same."""
    cube: Cube = field(default_factory=Cube)
    counted: bool = False
    """No increase can have been missed."""
    place: str | None = None
    face: int | None = None
    winner: int | None = None
    ending: str = ""
    paid: bool = False
    keyed: bool = False
    """The last hand had entries."""

    def lose_track(self) -> None:
        """A hand may have been missed, and with it a challenge or the start of another game."""
        self.whole = self.counted = self.paid = False
        self.began = self.wager = self.button = self.place = self.face = self.cube.holder = self.winner = None


@dataclass
class Case:
    hand: Hand
    books: Books
    profile: TableProfile
    notes: Notes = field(default_factory=Notes)
    unchecked: list[str] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)
    record: dict[str, Any] = field(default_factory=dict)
    """Fields of the `HandRecord`."""
    frames: dict[str, str] = field(default_factory=dict)
    disputed: bool = False
    astray: bool = False
    """The hand does not follow on from the books, or its entries may be another hand's."""

    def fail(
        self,
        clause: Clause,
        context: str,
        expected: str,
        observed: str,
        source: str,
        still: Still | None,
        *zones: str,
        in_text: bool = True,
    ) -> None:
        exhibits = still.exhibits(*zones) if still else ()
        self.notes.fail(Breach(clause, context, expected, observed, exhibits, in_text, source=source))

    def doubt(self, clause: Clause, reason: str, cause: Cause = Cause.UNREAD) -> None:
        self.notes.doubt(reason, cause, clause)

    def dispute(self, clause: Clause, what: str, keyed: str, seen: str, astray: bool = False) -> None:
        """Either account may be the wrong one, so nothing in this hand can fail on the entries alone."""
        self.doubt(
            clause, f"{what}: the {self.hand.source} has {keyed}, and the camera shows {seen}", Cause.CONTRADICTED
        )
        self.disputed, self.astray = True, self.astray or astray

    def fact(self, what: str, value: object, *, keyed: bool = False, seen: bool = False) -> None:
        self.facts.append(Fact(what=what, value=str(value), source=self.source(keyed, seen)))

    def source(self, keyed: object, seen: object) -> str:
        return " and ".join([CAMERA] * bool(seen) + [self.hand.source] * bool(keyed)) or "assumed"

    def withdraw_unsafe(self) -> None:
        """A breach without a frame, or with an innocent explanation, is only a doubt."""
        for breach in list(self.notes.breaches):
            by_cards = breach.source == CAMERA and "board" in breach.exhibits[0].regions if breach.exhibits else False
            if (
                not breach.exhibits
                or self.hand.muddled
                or (self.disputed and CAMERA not in (breach.source or ""))
                or (self.astray and not by_cards)
            ):
                self.notes.breaches.remove(breach)
                self.notes.doubt(f"not certain: {breach.summary}", topic=breach.topic)


def pair(values: Mapping[int, object]) -> str:
    return " and ".join(f"{values[seat]:,}" for seat in sorted(values))


def minutes(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"
