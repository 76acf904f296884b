"""A table's journal events: what the camera saw in each zone, and what the dealer keyed."""

from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator

from rig.errors import InputError
from rig.schema.base import Model
from rig.schema.bench import Quad
from rig.schema.journal import End, Note, OffScript, Plan, Press, Pruned, Resume, SavedFrame, Start, Timed, Trouble
from rig.schema.money import Amount
from rig.table.schema.profile import TableProfile

Word = Literal[
    "game", "wager", "chips", "deal", "blind", "look", "unseen", "challenge", "accept", "reject", "fold", "check",
    "call", "bet", "raise", "all-in", "muck", "award", "count", "prize", "stay", "leave", "undo",
]  # fmt: skip
WORDS: tuple[Word, ...] = get_args(Word)
"""A word's place here, from 1, is its code on the wire."""
MONEY_WORDS = ("wager", "prize")
SEATLESS = ("game", "unseen", "undo")
_NEED_AMOUNT = ("wager", "chips", "blind", "bet", "raise", "count", "prize")


def amount_scale(word: Word | None) -> int:
    """What makes this word's amount a whole number: money is counted in cents, and chips one by one."""
    if word in MONEY_WORDS:
        return 100
    return 1


class TableCard(Model):
    card: str
    confidence: float
    at: tuple[int, int]
    corners: int = 0


class ZoneReading(Model):
    covered: bool = False
    """An arm, or something else from beyond the table's edge, lies over the zone."""
    cards: tuple[TableCard, ...] = ()
    backs: int = 0
    chips: dict[str, int] = {}
    unknown: int = 0
    """Stacks, and chips that could not be named."""
    button: bool = False
    cube: bool = False
    face: int | None = None
    face_confidence: float = 0.0


TableStart = Start[TableProfile]


class TableLook(SavedFrame):
    """Some zones of one frame, read afresh. The other zones have not changed, except those that are `moving`."""

    event: Literal["table-reading"] = "table-reading"
    corners: Quad
    zones: dict[str, ZoneReading]
    moving: tuple[str, ...] = ()

    def with_unchanged(self, before: Self | None) -> Self:
        if before is None:
            return self
        return self.model_copy(update={"zones": before.zones | self.zones})


class Entry(Timed):
    """One thing that the dealer keyed, or one line of a typed log."""

    event: Literal["entry"] = "entry"
    source: Literal["keypad", "log"] = "keypad"
    word: Word
    seat: int = Field(default=0, ge=0, le=2)
    amount: Amount | None = None

    @property
    def chips(self) -> int:
        return int(self.amount or 0)

    def __str__(self) -> str:
        text: str = self.word
        if self.seat:
            text = f"seat {self.seat} {text}"
        if self.amount is None:
            return text
        if self.word in MONEY_WORDS:
            return f"{text} {self.amount}"
        return f"{text} {self.chips}"

    @model_validator(mode="after")
    def _complete(self) -> "Entry":
        if not self.seat and self.word not in SEATLESS:
            raise InputError(f"`{self.word}` needs a seat, 1 or 2")
        if self.amount is None and self.word in _NEED_AMOUNT:
            raise InputError(f"`{self.word}` needs an amount")
        if self.amount is not None and (self.amount < 0 or self.amount * amount_scale(self.word) % 1):
            unit = "cents" if self.word in MONEY_WORDS else "chips"
            raise InputError(f"{self.amount} is not a whole number of {unit}, zero or more")
        return self


class Gap(Timed):
    """The camera or the keypad was silent, or lost what it had, from `since` until now."""

    event: Literal["gap"] = "gap"
    since: float
    cause: str


TableEvent = Annotated[
    TableLook | Entry | Gap | Press | Plan | Note | OffScript | Trouble | Pruned | Resume | End,
    Field(discriminator="event"),
]
