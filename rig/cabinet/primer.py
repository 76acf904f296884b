"""What a game can say of a machine that has no profile yet. `rig learn` knows a game only through this."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto
from typing import Any, Protocol

from rig.schema.cards import BACK
from rig.schema.reading import CardReading
from rig.schema.regions import Box
from rig.schema.result import RoundResult
from rig.schema.wrapping import wrap_of

NO_ACTION = "none"
"""Among the actions that a press may have been: the machine moved on by itself."""


class Stage(Enum):
    """How far a round has got, by its cards alone."""

    BARE = auto()
    BUSY = auto()
    """The machine has more cards to lay."""
    DECISION = auto()
    OVER = auto()


@dataclass(frozen=True)
class Hand:
    """Cards that lie together, from left to right and line by line."""

    cards: tuple[CardReading, ...]

    @property
    def faces(self) -> tuple[str, ...]:
        return tuple(card.card for card in self.cards if card.card != BACK)

    @property
    def is_wrapped(self) -> bool:
        return wrap_of([card.box for card in self.cards]) is not None

    @property
    def box(self) -> tuple[int, int, int, int]:
        boxes = [card.box for card in self.cards]
        left, top = min(box[0] for box in boxes), min(box[1] for box in boxes)
        right, bottom = max(box[0] + box[2] for box in boxes), max(box[1] + box[3] for box in boxes)
        return left, top, right - left, bottom - top


Table = Mapping[str, Sequence[Hand]]
"""The hands at each seat that has any. A seat is named as its first row is in a profile."""


@dataclass(frozen=True)
class Slots:
    """A hand that lies in fixed places. The player marks the cards to keep, and the rest are replaced."""

    marks: tuple[str, ...]
    """The action for each place, from the left."""
    words: frozenset[str]
    """What a button for one may say."""
    draw: str
    """The action that replaces the cards. Its button is often the one that deals."""
    has_jokers: bool


@dataclass(frozen=True)
class Findings:
    """What was found on a machine that only some games have a use for."""

    stake: Decimal
    sign: Mapping[str, Any] | None = None
    """The lamp that shows that the first card is marked."""
    paytable: Sequence[Box] = ()
    pay_columns: int = 0
    clears_itself: bool = False
    """Each round was started from a table that had cleared with no press."""


class Primer(Protocol):
    """Its rules serve to choose a play and to tell a win from a loss. No amount is ever learnt from them, or for them."""

    @property
    def seats(self) -> Sequence[str]: ...

    @property
    def slots(self) -> Slots | None:
        """None where a hand grows card by card."""

    @property
    def optional_parts(self) -> Mapping[str, tuple[str, ...]]:
        """What a profile may lack, in words, each with the endings of its regions' names."""

    @property
    def longest_hand(self) -> int:
        """The most cards that a zone should have room for."""

    @property
    def required_actions(self) -> Sequence[str]:
        """Those without which no round can be played."""

    @property
    def extra_actions(self) -> Sequence[str]:
        """Those that are worth trying when the cards allow."""

    @property
    def staking_actions(self) -> frozenset[str]:
        """Those that may stake as much as the bet again."""

    @property
    def ending_actions(self) -> frozenset[str]:
        """Those after which the player has nothing more to decide."""

    @property
    def outcomes(self) -> frozenset[str]:
        """The claims of which exactly one is true of each round."""

    @property
    def credit_value(self) -> Decimal:
        """What one is worth on a meter that shows neither a currency nor a fraction."""

    def action_named(self, words: Sequence[str]) -> str | None:
        """Takes a button's words in lower case, and returns the action that they usually stand for."""

    def claims_named(self, phrase: str) -> frozenset[str]:
        """Returns each claim that the words of a message could make. It is empty if they plainly make none."""

    def pay_row_named(self, line: str) -> str | None:
        """Returns the row of a paytable that a line of the screen begins, if it does."""

    def pay_rows_read(self, panel: str) -> int:
        """Takes a paytable as it was read. Returns the rows that are known and whole, less those that are unknown."""

    def seated(self, found: Sequence[Hand]) -> tuple[Table, bool]:
        """Takes a screen's hands. Returns whose they seem to be, and whether the cards leave no doubt of that."""

    def stage(self, table: Table, earlier: tuple[Table, Stage] | None = None) -> Stage:
        """`earlier` is the last table that was dealt in full."""

    def choices(self, table: Table, to_try: Collection[str], taken: Sequence[str]) -> Sequence[str]:
        """Returns the actions for a decision, the most wanted first. `taken` are this round's so far."""

    def actions_between(self, before: Table, after: Table) -> frozenset[str]:
        """Takes the tables before and after a press that had an effect, and returns the actions that it may have been."""

    def gain(self, table: Table, action: str | None = None) -> Decimal | None:
        """Returns what a finished table wins, in bets, if the cards say. With `action`, that was taken in the round."""

    def totals(self, hand: Hand) -> frozenset[int]:
        """Returns the figures that a machine may show for a hand."""

    def truths(self, table: Table) -> frozenset[str]:
        """Returns the claims that are true of a finished table. It is empty if the cards do not say."""

    def placeholders(self, table: Table) -> Mapping[str, int]:
        """Returns the right figure for each of the game's own placeholders in a phrase."""

    def unmet(self, rounds: Sequence[RoundResult], buttons: Collection[str]) -> Sequence[str]:
        """Returns the situations, in words, that may bring a new question or message and that no round has met."""

    def with_zones(self, zones: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
        """Takes each seat's zone, and returns them under the profile's keys."""

    def zones_of(self, settings: Mapping[str, Any]) -> Mapping[str, dict[str, Any]]:
        """Takes a profile as it is parsed, and returns each seat's own table in it."""

    def with_phrases(self, phrases: Mapping[str, Sequence[str]]) -> dict[str, Any]:
        """Takes the phrases for each claim, and returns them under the profile's keys."""

    def completed(self, settings: Mapping[str, Any], found: Findings) -> dict[str, Any]:
        """Returns a draft with whatever else this game's profile takes."""
