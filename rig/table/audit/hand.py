"""The evidence of one hand: the camera's stills and the dealer's entries."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile

from rig.table.audit.still import Still
from rig.table.schema.events import Entry

BETTING = ("fold", "check", "call", "bet", "raise", "all-in")
SHORTEST_HAND = 8.0
"""Seconds in which no hand can be dealt, played and paid."""


def keyed_time(entries: Sequence[Entry]) -> float:
    """When the hand with these entries was played."""
    for entry in entries:
        if entry.word in ("deal", "reject", *BETTING):
            return entry.t
    return entries[0].t


def sudden(then: Still, now: Still) -> bool:
    """Whether two stills are too close together for a hand to have been missed between them."""
    return now.t - then.t < SHORTEST_HAND


@dataclass(frozen=True)
class Hand:
    """One hand's entries, and its stills in the windows that the checks use.

                  deal              push          cleared           next deal
    previous | before |          during             |      after      |
    |---- lead_in ----|----- live -----|--------- aftermath ----------|
    """

    entries: list[Entry]
    before: list[Still] = field(default_factory=list)
    """From the clearing of the last hand's cards to the deal."""
    during: list[Still] = field(default_factory=list)
    """While cards are out. Empty if the camera missed the hand."""
    after: list[Still] = field(default_factory=list)
    """Up to the next hand's first cards."""
    previous: Still | None = None
    """The last still of the hand before or, for a hand that the camera missed, the nearest one."""
    interruption: str | None = None
    """Why the evidence cannot be trusted to be of one whole hand."""
    last: bool = False
    """No hand follows, so this one answers for what comes after it."""

    def by_camera(self) -> "Hand":
        return replace(self, entries=[])

    def keyed(self, *words: str) -> list[Entry]:
        return [entry for entry in self.entries if entry.word in words]

    @property
    def source(self) -> str:
        """Where the entries came from: the keypad, the log, or both."""
        return " and ".join(sorted({entry.source for entry in self.entries}))

    @property
    def dealt(self) -> bool:
        return bool(self.during or self.keyed("deal", *BETTING))

    @property
    def t(self) -> float:
        if self.during:
            return self.during[0].t
        return keyed_time(self.entries)

    @property
    def initial_wagers(self) -> list[Entry]:
        """The wagers that were keyed before any deal or challenge."""
        opening = takewhile(lambda entry: entry.word not in ("deal", "challenge", "accept"), self.entries)
        return [entry for entry in opening if entry.word == "wager"]

    @property
    def lead_in(self) -> list[Still]:
        """From the last still of the hand before to the deal."""
        if self.previous and self.during:
            return [self.previous, *self.before]
        return self.before

    @cached_property
    def live(self) -> list[Still]:
        """From the deal until the pot is pushed."""
        pots = [number for number, still in enumerate(self.during, 1) if still.pieces("pot")]
        bets = [number for number, still in enumerate(self.during, 1) if still.contested]
        return self.during[: max(pots or bets, default=len(self.during))]

    @cached_property
    def aftermath(self) -> list[Still]:
        """From the push until the wagers go, after which the stacks belong to another game."""
        stills = [*self.during[len(self.live) :], *self.after]
        if not any(any(still.both("wager")) for still in self.during):
            return stills
        return list(takewhile(lambda still: not still.no_wagers, stills))

    def span(self, game_over: bool) -> list[Still]:
        """The stills in which this hand answers for the wagers and the cube.

        The next hand answers for what follows the push, since a challenge may come before its deal.
        """
        stills = [*self.lead_in, *self.live]
        if game_over or not self.last or any(still.no_wagers for still in self.after):
            return stills
        places = {still.cube for still in (*self.live[-1:], *self.aftermath) if still.cube}
        if len(places) > 1:
            return stills
        return [*stills, *self.aftermath]

    @property
    def board_size(self) -> int:
        """A fingertip can pass for an unread card, so only one that is there to the end counts."""
        at_end = next((held for still in reversed(self.live) if (held := still.held("board"))), 0)
        return max([at_end, *(len(still.named("board")) for still in self.live)])

    def at(self, t: float) -> Still | None:
        """The still that is nearest to this time."""
        stills = [*self.before, *self.during, *self.after]
        return min(stills, key=lambda still: abs(still.t - t), default=self.previous)
