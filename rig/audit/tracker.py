"""Cuts the journal into rounds, by what the screen shows."""

from collections import Counter
from dataclasses import dataclass, field

from rig.audit.still import Still, fuse
from rig.games.blackjack.profile import Profile
from rig.judging.agreement import FRAMES_NEEDED
from rig.schema.cards import has_rank
from rig.schema.journal import Event, Glimpse, Hold, Look, MeterPoll, Note, Plan, Press, Pruned, Trouble

Item = Still | Press | Hold | Glimpse | Note | Trouble


@dataclass
class Round:
    number: int
    plan: Plan | None
    before: Still | None
    """The last idle screen before the deal."""
    items: list[Item] = field(default_factory=list)
    recalls: list[Still] = field(default_factory=list)
    driven: bool = False
    """The rig is pressing the buttons, so every press is in the journal."""
    opening_poll: MeterPoll | None = None
    polls: list[MeterPoll] = field(default_factory=list)
    """Those made once the round was over, and before the rig turned to anything else."""

    @property
    def unwatched(self) -> bool:
        """The camera was blind while a person played, so whole rounds may be missing."""
        return not self.driven and any(isinstance(item, Trouble) and item.blind for item in self.items)

    @property
    def stills(self) -> list[Still]:
        return [item for item in self.items if isinstance(item, Still)]

    @property
    def over(self) -> bool:
        return any(still.phase == "idle" for still in self.stills)


def ranks(still: Still) -> Counter[tuple[bool, str]]:
    """The ranks on the table, each with whether it is the dealer's."""
    return Counter((seat.region == "dealer", card[0]) for seat in still.seats for card in seat.cards if has_rank(card))


def _other_cards(before: Still, after: Still) -> bool:
    """Each screen has a card that the other lacks; a covered card does not do that."""
    return bool(ranks(before) - ranks(after)) and bool(ranks(after) - ranks(before))


class Tracker:
    def __init__(self, profile: Profile, counted: int = 0) -> None:
        self._profile = profile
        self.rounds: list[Round] = []
        """Not yet taken by the auditor. The last one is the round in play."""
        self._looks: list[Look] = []
        self._since: list[Item] = []
        self._plan: Plan | None = None
        self._idle: Still | None = None
        self._table: Still | None = None
        self._poll: MeterPoll | None = None
        self.count = counted
        self._driven = False

    def feed(self, event: Event) -> None:
        if isinstance(event, Pruned):  # housekeeping, which may fall between the frames of a still
            return
        if self._looks and not (isinstance(event, Look) and event.still == self._looks[0].still):
            self.flush()
        if isinstance(event, Look):
            self._looks.append(event)
        elif isinstance(event, Plan):
            self._plan, self._driven = event, True
        elif isinstance(event, MeterPoll):
            self._poll = event
            if self.rounds and self.rounds[-1].over and not self._plan:
                self.rounds[-1].polls.append(event)
        elif isinstance(event, Press | Hold | Glimpse | Note | Trouble):
            self._since.append(event)

    def flush(self) -> None:
        """Take the frames so far as a whole still."""
        looks, self._looks = self._looks, []
        if len(looks) < FRAMES_NEEDED:
            return
        still = fuse(looks, self._profile)
        if looks[0].page:
            if self.rounds:
                self.rounds[-1].recalls.append(still)
            return
        if still.attract or self._uncalled_for(still):
            return
        if self._opens_round(still):
            self.count += 1
            self.rounds.append(Round(self.count, self._plan, self._idle, driven=self._driven, opening_poll=self._poll))
            self._plan = self._idle = self._poll = None
        if self.rounds:
            self.rounds[-1].items += [*self._since, still]
        self._since = []
        if still.hands:
            self._table = still
        if still.phase == "idle":
            self._idle = still

    def _uncalled_for(self, still: Still) -> bool:
        """Between rounds, a machine that is busy with no word from the rig is showing off to passers-by."""
        caused = any(
            isinstance(item, Hold) or (isinstance(item, Press) and item.button == "deal") for item in self._since
        )
        return self._driven and still.phase == "busy" and not caused and all(round.over for round in self.rounds[-1:])

    def _opens_round(self, still: Still) -> bool:
        if not still.hands:
            return False
        table = self._table
        dealt = any(isinstance(item, Press) and item.button == "deal" for item in self._since)
        interrupted = any(isinstance(item, Hold) for item in self._since)
        if self.rounds and not self.rounds[-1].over:
            # The end of the round in play was missed.
            opening = len(still.hands) == 1 and len(still.hands[0].cards) == 2 and still.phase == "decision"
            return opening and not interrupted and not self._driven and table is not None and _other_cards(table, still)
        if still.phase == "decision":
            return True
        if table is None:
            # An idle table that nobody dealt to holds the cards of a game before the run.
            return dealt or self._idle is not None
        if self._driven:
            # A deal that the machine ignored must not count the last round twice.
            moved = self._idle is None or not self._idle.hands or still.credit != self._idle.credit
            stacked = bool(self._plan and self._plan.deck) and not any(isinstance(i, Trouble) for i in self._since)
            return dealt and (still.phase == "busy" or moved or ranks(table) != ranks(still) or stacked)
        return _other_cards(table, still)
