"""What the emulated cabinet remembers, and what it puts on its screen. Money is in cents."""

from dataclasses import dataclass, field
from enum import StrEnum

DEALER = -1
"""The dealer's seat. The player's hands are 0 and 1."""


class Phase(StrEnum):
    IDLE = "idle"
    INSURANCE = "insurance"
    PLAY = "play"


@dataclass
class Hand:
    cards: list[str]
    stake: int
    doubled: bool = False
    surrendered: bool = False
    result: str = ""


@dataclass(frozen=True)
class View:
    dealer: tuple[str, ...] = ()
    hands: tuple[tuple[str, ...], ...] = ()
    dealer_total: str = ""
    totals: tuple[str, ...] = ()
    results: tuple[str, ...] = ()
    active: int | None = None
    banner: str = ""
    bet: int = 0
    win: int = 0
    credit: int = 0
    lit: frozenset[str] = frozenset()
    flying: tuple[int, float] | None = None
    """The seat whose last card is on its way, and how far it has come."""
    notice: tuple[str, ...] | None = None
    """Lines that take over the screen; none at all is a dark screen."""
    recalled: bool = False
    lines: tuple[str, ...] = ()
    """The message in full, on a machine that words its own."""


@dataclass
class Memory:
    """Everything that survives a power cut."""

    credit: int = 10_000
    bet: int = 50
    phase: Phase = Phase.IDLE
    deck: list[str] = field(default_factory=list)
    hands: list[Hand] = field(default_factory=list)
    dealer: list[str] = field(default_factory=list)
    active: int = 0
    insurance: int = 0
    revealed: bool = False
    banner: str = ""
    win: int = 0
    coin_in: int = 99_999_800
    """Near its end, so that every run sees a meter roll over."""
    coin_out: int = 97_204_115
    games: int = 1_851_849
    past: list[View] = field(default_factory=list)
