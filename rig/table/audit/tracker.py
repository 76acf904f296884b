"""Cuts the camera's stills and the dealer's entries into hands, each by itself, and pairs them by time."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from rig.table.audit.hand import BETTING, Hand, keyed_time
from rig.table.audit.still import Still, next_still, seat_zones
from rig.table.schema.events import Entry, Gap, TableLook
from rig.table.schema.profile import TableProfile

_OPENING = ("game", "wager", "chips", "blind", "deal", "unseen", "challenge")
_CLOSING = ("fold", "muck", "reject", "award", "prize")
_AFTERMATH = ("award", "count", "prize", "stay", "leave")
SETTLING = 30.0
"""Seconds into the next hand at which the last one is judged, so that late entries are in."""
LONGEST_BLINK = 15.0
"""Seconds for which the camera may see nothing before a whole hand could have gone by."""
MOST_UNDONE = 100


@dataclass
class Deal:
    """One hand as the camera saw it."""

    previous: Still | None
    before: list[Still]
    during: list[Still] = field(default_factory=list)
    board: tuple[str, ...] = ()
    button: int | None = None

    def add(self, still: Still) -> None:
        self.during.append(still)
        self.board = max(still.named("board"), self.board, key=len)
        self.button = self.button or still.button

    def ended_by(self, still: Still) -> bool:
        if self.board:
            board = set(still.named("board"))
            cleared = still.held("board") == 0 and not still.pieces("pot")
            replaced = len(board - set(self.board)) > 1 and len(set(self.board) - board) > 1
            return cleared or replaced
        if self.button and still.button and still.button != self.button:
            return True
        # Players pick their cards up, so empty seats end nothing while there is something to play for.
        seats_empty = all(still.held(zone) == 0 for zone in seat_zones("cards"))
        return seats_empty and not still.held("board") and not still.contested

    @property
    def played(self) -> bool:
        """Cards that were moved about with nothing at stake were no hand."""
        return bool(self.board) or any(still.pieces("pot") or any(still.both("bet")) for still in self.during)


def _has(entries: list[Entry], *words: str) -> bool:
    return any(entry.word in words for entry in entries)


def _begins_a_hand(entry: Entry, current: list[Entry]) -> bool:
    if entry.word in _OPENING and _has(current, *_CLOSING):
        return True
    if entry.word in ("deal", "game"):
        return _has(current, "deal")
    return entry.word == "blind" and _has(current, *BETTING)


def _closed_before(entries: list[Entry], t: float) -> bool:
    times = [entry.t for entry in entries if entry.word in _CLOSING]
    return bool(times) and max(times) < t


class Tracker:
    def __init__(self, profile: TableProfile) -> None:
        self.profile = profile
        self.finished = 0
        """Hands that the camera has seen to their end."""
        self.restart()

    def restart(self) -> None:
        """Forget the table, as after a break in the run. Take the `rest` first."""
        self.still: Still | None = None
        self._looks: list[TableLook] = []
        self._deals: list[Deal] = []
        self._between: list[Still] | None = []
        """The stills since the last hand ended. None while a hand is in play."""
        self._backs: dict[str, int] = {}
        self._keyed: list[list[Entry]] = []
        self._entered: list[Entry] = []
        """The latest entries, in the order in which they came."""
        self._last_undo: Entry | None = None
        """Until another entry is taken."""
        self._gaps: list[Gap] = []
        self._blocked_since: float | None = None

    def feed(self, event: object) -> None:
        if isinstance(event, TableLook):
            if self._looks and self._looks[-1].still != event.still:
                self.flush()
            self._looks.append(event)
            if event.stale:
                self._gaps.append(Gap(t=event.t, since=event.t, cause="its frames were pruned"))
        elif isinstance(event, Entry):
            self._enter(event)
        elif isinstance(event, Gap):
            self._gaps.append(event)

    def flush(self) -> None:
        """Take the frames so far as a whole still."""
        if not self._looks:
            return
        self.still = next_still(self.still, self._looks, self.profile)
        self._looks = []
        self._note_blocked_view(self.still)
        self._follow(self.still)

    def ready(self, now: float) -> Iterator[Hand]:
        """The hands whose evidence is all in."""
        while len(self._deals) > 2 or (len(self._deals) == 2 and now > self._deals[1].during[0].t + SETTLING):
            yield from self._pair(self._deals.pop(0))

    def rest(self) -> Iterator[Hand]:
        """Every hand that is left, as far as it has got."""
        self.flush()
        while self._deals:
            yield from self._pair(self._deals.pop(0))
        while self._keyed:
            yield from self._missed(self._keyed.pop(0), self.still)

    # The camera.

    def _note_blocked_view(self, still: Still) -> None:
        since = self._blocked_since
        if since is not None and still.t - since > LONGEST_BLINK:
            self._gaps.append(Gap(t=still.t, since=since, cause="the camera's view of the cards was blocked"))
        if any(still.held(zone) is not None for zone in ("board", *seat_zones("cards"))):
            self._blocked_since = None
        elif since is None:
            self._blocked_since = still.t

    def _follow(self, still: Still) -> None:
        backs = {zone: count for zone in seat_zones("cards") if (count := still.backs(zone)) is not None}
        newly_dealt = any(count and not self._backs.get(zone) for zone, count in backs.items())
        self._backs |= backs
        previous = None
        old_board = set[str]()
        if self._deals:
            previous = self._deals[-1].during[-1]
            old_board = set(self._deals[-1].board)

        if self._between is None and self._deals[-1].ended_by(still):
            self._between = []
            self.finished += 1
            if not old_board and all(still.backs(zone) for zone in seat_zones("cards")):
                newly_dealt = True
        if self._between is not None:
            new_board = len(set(still.named("board")) - old_board) >= 2
            if not newly_dealt and not new_board:
                self._between.append(still)
                return
            self._deals.append(Deal(previous, self._between))
            self._between = None
        self._deals[-1].add(still)

    # The entries.

    def _enter(self, entry: Entry) -> None:
        if self._repeats_other_source(entry):
            return
        if entry.word == "undo":
            self._undo()
            self._last_undo = entry
            return
        if not self._keyed or _begins_a_hand(entry, self._keyed[-1]):
            self._keyed.append([entry])
        elif self._is_late(entry):
            self._keyed[-2].append(entry)
        else:
            self._keyed[-1].append(entry)
        self._entered = [*self._entered[-MOST_UNDONE:], entry]
        self._last_undo = None

    def _undo(self) -> None:
        if not self._entered:
            return
        undone = self._entered.pop()
        hands = ([entry for entry in entries if entry is not undone] for entries in self._keyed)
        self._keyed = [entries for entries in hands if entries]

    def _repeats_other_source(self, entry: Entry) -> bool:
        recent = [earlier for entries in self._keyed[-2:] for earlier in entries]
        if self._last_undo:
            recent.append(self._last_undo)
        return any(
            (twin.word, twin.seat, twin.amount) == (entry.word, entry.seat, entry.amount)
            and twin.source != entry.source
            and abs(twin.t - entry.t) <= self.profile.timing.lag
            for twin in recent
        )

    def _is_late(self, entry: Entry) -> bool:
        """Whether it closes the hand before, although the next one's blinds have been keyed."""
        under_way = _has(self._keyed[-1], "game", "chips", "deal", "reject", *BETTING)
        return entry.word in _AFTERMATH and len(self._keyed) > 1 and not under_way

    # Both.

    def _gap(self, since: float, until: float) -> str | None:
        lag = self.profile.timing.lag
        return next((gap.cause for gap in self._gaps if gap.since < until + lag and gap.t > since - lag), None)

    def _missed(self, entries: list[Entry], nearest: Still | None) -> Iterator[Hand]:
        """The hand that these entries give, if they give one, with no stills."""
        if _has(entries, "deal", "reject", *BETTING):
            yield Hand(entries, previous=nearest, interruption=self._gap(entries[0].t, entries[-1].t))

    def _boundary(self, deal: Deal) -> float:
        """The time from which a keyed hand belongs to a later deal than this."""
        lag = self.profile.timing.lag
        dealt = deal.during[0].t
        cleared = deal.during[-1].t
        if not self._deals:
            return max(cleared, dealt + lag)
        next_dealt = self._deals[0].during[0].t
        # This hand's entries may come up to `lag` late, and the next one's as much early.
        own_entries_begun = dealt + min(lag, (next_dealt - dealt) / 2)
        next_entries_possible = min(cleared, next_dealt - lag)
        return max(own_entries_begun, next_entries_possible)

    def _pair(self, deal: Deal) -> Iterator[Hand]:
        """The hand of a deal that has just left the queue, after any that were keyed and not seen."""
        first = deal.during[0]
        boundary = self._boundary(deal)
        candidates = []
        while self._keyed and keyed_time(self._keyed[0]) < boundary:
            entries = self._keyed.pop(0)
            if _closed_before(entries, first.t - self.profile.timing.lag):
                yield from self._missed(entries, first)
            else:
                candidates.append(entries)
        if not candidates and not deal.played:
            if self._deals:
                self._deals[0].before[:0] = [*deal.before, *deal.during]
                self._deals[0].previous = deal.previous
            return

        after = self._between or []
        if self._deals:
            after = [*self._deals[0].before, self._deals[0].during[0]]
        interruption = self._gap((deal.before or deal.during)[0].t, (after or deal.during)[-1].t)
        for entries in candidates[:-1]:
            yield from self._missed(entries, first)
            interruption = "the camera did not see where this hand began"
        yield Hand(
            entries=next(reversed(candidates), []),
            before=deal.before,
            during=deal.during,
            after=after,
            previous=deal.previous,
            interruption=interruption,
            last=not self._deals,
        )
