"""Cuts the camera's stills and the dealer's entries into hands, each by itself, and pairs them by time."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from rig.table.audit.still import Still, next_still, seat_zones
from rig.table.schema.events import Entry, Gap, TableLook
from rig.table.schema.profile import TableProfile

BETTING = ("fold", "check", "call", "bet", "raise", "all-in")
_OPENING = ("game", "wager", "chips", "blind", "deal", "unseen", "challenge")
_CLOSING = ("fold", "muck", "reject", "award", "prize")
_AFTERMATH = ("award", "count", "prize", "stay", "leave")
SETTLING = 30.0
"""Seconds into the next hand at which the last one is judged, so that late entries are in."""
LONGEST_BLINK = 15.0
"""Seconds for which the camera may see nothing before a whole hand could have gone by."""


@dataclass
class Deal:
    """One hand as the camera saw it."""

    before: list[Still]
    during: list[Still]
    board: tuple[str, ...] = ()
    button: int | None = None


@dataclass(frozen=True)
class Hand:
    before: list[Still]
    during: list[Still]
    after: list[Still]
    """Up to the next hand's first cards."""
    entries: list[Entry]
    nearest: Still | None
    """Something to show for a hand that the camera missed."""
    muddled: str | None = None
    """Why the two accounts cannot be trusted to be of one whole hand."""

    def keyed(self, *words: str) -> list[Entry]:
        return [entry for entry in self.entries if entry.word in words]

    @property
    def source(self) -> str:
        return " and ".join(sorted({entry.source for entry in self.entries}))

    @property
    def dealt(self) -> bool:
        return bool(self.during or self.keyed("deal", *BETTING))

    @property
    def t(self) -> float:
        return self.during[0].t if self.during else _anchor(self.entries)

    @cached_property
    def live(self) -> list[Still]:
        """Until the pot is pushed."""
        pots = [n for n, still in enumerate(self.during, 1) if still.pieces("pot")]
        bets = [n for n, still in enumerate(self.during, 1) if still.contested]
        return self.during[: max(pots or bets, default=len(self.during))]

    @cached_property
    def aftermath(self) -> list[Still]:
        """From the push until the wagers go, after which the stacks belong to another game."""
        stills = [*self.during[len(self.live) :], *self.after]
        if not any(any(still.both("wager")) for still in self.during):
            return stills
        return stills[: next((n for n, still in enumerate(stills) if still.no_wagers), len(stills))]

    @property
    def board_size(self) -> int:
        """A fingertip can pass for an unread card, so only one that is there to the end counts."""
        last = next((held for still in reversed(self.live) if (held := still.held("board"))), 0)
        return max([last, *(len(still.named("board")) for still in self.live)])

    def at(self, t: float) -> Still | None:
        stills = [*self.before, *self.during, *self.after]
        return min(stills, key=lambda still: abs(still.t - t), default=self.nearest)


def _anchor(entries: list[Entry]) -> float:
    return next((e.t for e in entries if e.word in ("deal", "reject", *BETTING)), entries[0].t)


def _has(entries: list[Entry], *words: str) -> bool:
    return any(entry.word in words for entry in entries)


def _ended(deal: Deal, still: Still) -> bool:
    board, seats = still.named("board"), [still.held(zone) for zone in seat_zones("cards")]
    if deal.board:
        return (still.held("board") == 0 and not still.pieces("pot")) or (
            len(set(board) - set(deal.board)) > 1 and len(set(deal.board) - set(board)) > 1
        )
    if None not in (deal.button, still.button) and still.button != deal.button:
        return True
    # Players pick their cards up, so empty seats end nothing while there is something to play for.
    return seats == [0, 0] and not still.held("board") and not still.pieces("pot") and not all(still.both("bet"))


@dataclass
class Tracker:
    profile: TableProfile
    still: Still | None = None
    finished: int = 0
    """Hands that the camera has seen to their end."""
    _looks: list[TableLook] = field(default_factory=list)
    _deals: list[Deal] = field(default_factory=list)
    _between: list[Still] | None = field(default_factory=list)
    """None while a hand is in play."""
    _backs: dict[str, int] = field(default_factory=dict)
    _keyed: list[list[Entry]] = field(default_factory=list)
    _gaps: list[Gap] = field(default_factory=list)
    _blind_since: float | None = None

    def feed(self, event: object) -> None:
        if isinstance(event, TableLook):
            if self._looks and self._looks[-1].still != event.still:
                self.flush()
            self._looks.append(event)
        elif isinstance(event, Entry):
            self._enter(event)
        elif isinstance(event, Gap):
            self._gaps.append(event)

    def restart(self) -> None:
        """Forget the table, as after a break in the run. Take the `rest` first."""
        self.still = self._blind_since = None
        self._between, self._backs, self._gaps = [], {}, []

    def flush(self) -> None:
        if self._looks:
            self.still, self._looks = next_still(self.still, self._looks, self.profile), []
            self._follow(self.still)

    def _follow(self, still: Still) -> None:
        last = self._deals[-1] if self._deals else None
        if self._blind_since is not None and still.t - self._blind_since > LONGEST_BLINK:
            self._gaps.append(
                Gap(t=still.t, since=self._blind_since, cause="the camera's view of the cards was blocked")
            )
        blind = all(still.held(zone) is None for zone in ("board", *seat_zones("cards")))
        self._blind_since = (self._blind_since or still.t) if blind else None
        backs = {zone: count for zone in seat_zones("cards") if (count := still.backs(zone)) is not None}
        fresh = any(count and not self._backs.get(zone) for zone, count in backs.items())
        self._backs |= backs
        if last and self._between is None and _ended(last, still):
            self._between, self.finished = [], self.finished + 1
            fresh |= not last.board and all(still.backs(zone) for zone in seat_zones("cards"))
        board = still.named("board")
        if self._between is not None:
            if not fresh and len(set(board) - set(last.board if last else ())) < 2:
                self._between.append(still)
                return
            self._deals.append(Deal(self._between, []))
            self._between = None
        deal = self._deals[-1]
        deal.during.append(still)
        deal.board, deal.button = max(board, deal.board, key=len), deal.button or still.button

    def _enter(self, entry: Entry) -> None:
        current = self._keyed[-1] if self._keyed else []
        if entry.word == "undo":
            if current:
                current.pop()
                self._keyed = [entries for entries in self._keyed if entries]
        elif any(
            (twin.word, twin.seat, twin.amount) == (entry.word, entry.seat, entry.amount)
            and twin.source != entry.source
            and abs(twin.t - entry.t) <= self.profile.timing.lag
            for entries in self._keyed[-2:]
            for twin in entries
        ):
            return
        elif (
            not current
            or (entry.word in _OPENING and _has(current, *_CLOSING))
            or (entry.word in ("deal", "game") and _has(current, "deal"))
            or (entry.word == "blind" and _has(current, *BETTING))
        ):
            self._keyed.append([entry])
        elif (
            entry.word in _AFTERMATH
            and len(self._keyed) > 1
            and not _has(current, "game", "chips", "deal", "reject", *BETTING)
        ):
            self._keyed[-2].append(entry)
        else:
            current.append(entry)

    def _gap(self, since: float, until: float) -> str | None:
        lag = self.profile.timing.lag
        return next((gap.cause for gap in self._gaps if gap.since < until + lag and gap.t > since - lag), None)

    def _unseen(self, entries: list[Entry], still: Still | None) -> Iterator[Hand]:
        if _has(entries, "deal", "reject", *BETTING):
            yield Hand([], [], [], entries, still, self._gap(entries[0].t, entries[-1].t))

    def _pair(self, deal: Deal, following: Deal | None) -> Iterator[Hand]:
        lag, dealt, boundary = self.profile.timing.lag, deal.during[0].t, deal.during[-1].t
        after = [*following.before, following.during[0]] if following else self._between or []
        if following:
            boundary = max(min(boundary, after[-1].t - lag), dealt + min(lag, (after[-1].t - dealt) / 2))
        else:
            boundary = max(boundary, dealt + lag)
        ours = []
        while self._keyed and _anchor(self._keyed[0]) < boundary:
            entries = self._keyed.pop(0)
            if _has(entries, *_CLOSING) and max(e.t for e in entries if e.word in _CLOSING) < dealt - lag:
                yield from self._unseen(entries, deal.during[0])
            else:
                ours.append(entries)
        for entries in ours[:-1]:
            yield from self._unseen(entries, deal.during[0])
        muddled = self._gap((deal.before or deal.during)[0].t, (after or deal.during)[-1].t)
        muddled = "the camera did not see where this hand began" if len(ours) > 1 else muddled
        # Cards that were moved about with nothing at stake were no hand.
        if ours or deal.board or any(still.pieces("pot") or any(still.both("bet")) for still in deal.during):
            yield Hand(deal.before, deal.during, after, ours[-1] if ours else [], deal.during[0], muddled)
        elif following:
            following.before[:0] = [*deal.before, *deal.during]

    def ready(self, now: float) -> Iterator[Hand]:
        while len(self._deals) > 2 or (len(self._deals) == 2 and now > self._deals[1].during[0].t + SETTLING):
            yield from self._pair(self._deals.pop(0), self._deals[0])

    def rest(self) -> Iterator[Hand]:
        self.flush()
        while self._deals:
            yield from self._pair(self._deals.pop(0), self._deals[0] if self._deals else None)
        while self._keyed:
            yield from self._unseen(self._keyed.pop(0), self.still)
