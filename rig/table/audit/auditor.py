"""The table's auditor, for live play, watching and replay alike: it takes journal events, and gives a result."""

from collections import Counter
from collections.abc import Iterable

from rig.judging.scoreboard import Scoreboard
from rig.schema.journal import Note, Plan, Pruned, Resume, Timed
from rig.schema.result import Advisory, Result, RoundResult
from rig.table.audit import betting, cards, cube, game, pot, stacks
from rig.table.audit.case import Books, Case
from rig.table.audit.clauses import DESIGNATED, TABLE_CLAUSES
from rig.table.audit.still import seat_zones
from rig.table.audit.tracker import Hand, Tracker
from rig.table.schema.events import TableStart
from rig.table.schema.profile import GAME, TableProfile, other
from rig.table.schema.record import HandRecord

CLAUSES = {clause.id: (clause.title, clause.needs) for clause in TABLE_CLAUSES}


def _play(case: Case) -> tuple[int | None, int | None]:
    """Returns the button, and the seat that forfeited."""
    hand, books = case.hand, case.books
    if hand.during:
        dealt = (still for still in hand.during if all(map(still.held, seat_zones("cards"))))
        case.frames["deal"] = next(dealt, hand.during[0]).look.frame
    else:
        case.doubt("hupc.4-play", "the camera did not see this hand")
        case.astray = True
    cards.check_cards(case)
    button = betting.check_button(case)
    blinds, observed = betting.check_blinds(case, button)
    case.record |= {"button": button, "blinds": blinds, "opening": books.stacks}
    forfeited = cube.check_challenges(case, button and other(button))
    if not forfeited:
        played = betting.check_betting(case, button, blinds, observed)
        closing = pot.check_pot(case, cards.find_outcome(case, bool(played and not played.folded)), played)
        books.stacks = case.record["closing"] = stacks.check_closing(case, closing)
    return button, forfeited


def judge(hand: Hand, books: Books, profile: TableProfile) -> Case:
    """Brings the books up to date as it goes."""
    case = Case(hand, game.books_for(hand, books), profile)
    books = case.books
    if hand.muddled:
        case.notes.doubt(hand.muddled)
    if books.keyed and not hand.entries:
        case.doubt("hupc.4-play", "nothing was keyed for this hand, though the one before had entries")
        books.lose_track()
    game.check_still_on(case)
    if books.whole and not books.hands:
        game.check_wagers(case)
        stacks.check_issue(case)
    else:
        stacks.check_opening(case)
    if hand.dealt:
        button, forfeited = _play(case)
    else:
        button, forfeited = None, cube.check_challenges(case, books.button)
    game.check_ending(case, forfeited)
    case.withdraw_unsafe()
    case.record["wager"] = books.wager
    # After a hand that was not seen through, a misdeal may rightly leave the button where it is.
    books.button, books.hands = button if "winners" in case.record else None, books.hands + 1
    books.keyed = bool(hand.entries)
    if hand.muddled or case.astray:
        books.lose_track()
        books.stacks = None if hand.muddled else books.stacks
    return case


def _story(record: HandRecord, failed: bool) -> str:
    if len(record.winners) != 1:
        return "split pot" if record.winners else ""
    best = record.best.get(record.winners[0])
    return (
        f"seat {record.winners[0]} {'should win' if failed else 'wins'}"
        + (f" {record.pot:,}" if record.pot else "")
        + (f" with {best.name}" if best else "")
    )


class TableAuditor:
    def __init__(self, start: TableStart) -> None:
        self.start, self.profile = start, start.profile
        self.tracker, self._books = Tracker(start.profile), Books()
        self._scoreboard = Scoreboard(start, GAME, start.profile.name, TABLE_CLAUSES, ())
        self.rounds = self._scoreboard.rounds
        self.findings = self._scoreboard.findings
        self.coverage = self._scoreboard.coverage
        self.hands: list[HandRecord] = []
        self._plans: list[Plan] = []
        self._pruned: set[str] = set()
        self._just_joined = True

    def feed(self, event: Timed) -> None:
        self._scoreboard.feed(event)
        self.tracker.feed(event)
        if isinstance(event, Plan):
            self._plans.append(event)
        elif isinstance(event, Pruned):
            self._pruned.update(event.frames)
        elif isinstance(event, Resume):
            self._resume()
        elif isinstance(event, Note):
            advisory = Advisory(round=self.tracker.finished + 1, clause=None, message=event.text)
            self._scoreboard.advisories.append(advisory)
        for hand in self.tracker.ready(event.t):
            self._close(hand)

    def _resume(self) -> None:
        """Anything may have happened while the rig was away."""
        for hand in self.tracker.rest():
            self._close(hand, interrupted=True)
        self.tracker.restart()
        self._plans.clear()
        self._books.lose_track()
        self._books.stacks, self._books.keyed = None, False
        self._just_joined = True

    def _close(self, hand: Hand, interrupted: bool = False) -> None:
        case, number = judge(hand, self._books, self.profile), len(self.rounds) + 1
        self._books, notes = case.books, case.notes
        joined_late, self._just_joined = self._just_joined and not hand.before, False
        if interrupted and not hand.after and not notes.breaches:
            self._scoreboard.leave_out(number, "one hand is not counted: the run was cut short in the middle of it")
            return
        if hand.during and (joined_late or not hand.after) and notes.doubts and not (notes.breaches or self._plans):
            message = f"one hand is not counted: the watch {'began' if joined_late else 'ended'} in the middle of it"
            self._scoreboard.leave_out(number, message)
            return
        if self.profile.designated:
            notes.checked.add(DESIGNATED)
        frames = {name: frame for name, frame in case.frames.items() if frame and frame not in self._pruned}
        record = HandRecord(
            round=number,
            game=case.books.game,
            facts=tuple(case.facts),
            unchecked=tuple(case.unchecked),
            frames=frames,
            **case.record,
        )
        plans, self._plans = [p for p in self._plans if p.t <= hand.t], [p for p in self._plans if p.t > hand.t]
        self.hands.append(record)
        round = RoundResult(
            round=number,
            name=plans[-1].name if plans else "",
            t=hand.t,
            verdict="pass",
            stacked=bool(plans),
            hands=tuple(record.hole.get(seat, ()) for seat in (1, 2)),
            story=_story(record, "hupc.4-play" not in notes.checked - {b.topic for b in notes.breaches}),
            frame=next(reversed(frames.values()), None),
        )
        self._scoreboard.add(round, notes)

    def _cases(self) -> dict[str, int]:
        hands, answers = self.hands, Counter(c.accepted for hand in self.hands for c in hand.challenges)
        levels = {(hand.game, hand.blinds) for hand in hands if hand.blinds}
        return {
            "showdown": sum(bool(hand.best) for hand in hands),
            "fold": sum(bool(hand.winners and not hand.best) for hand in hands),
            "split-pot": sum(len(hand.winners) == 2 for hand in hands),
            "blind-increase": len(levels) - len({number for number, _ in levels}),
            "challenge-accepted": answers[True],
            "challenge-rejected": answers[False],
            "prize": sum(hand.prize is not None for hand in hands),
        }

    def finish(self) -> Result:
        for hand in self.tracker.rest():
            self._close(hand)
        hands = []
        for record in self.hands:
            kept = {name: frame for name, frame in record.frames.items() if frame not in self._pruned}
            hands.append(record.model_copy(update={"frames": kept}))
        return self._scoreboard.result().model_copy(update={"hands": tuple(hands), "cases": self._cases()})


def audit(start: TableStart, events: Iterable[Timed]) -> Result:
    auditor = TableAuditor(start)
    for event in events:
        auditor.feed(event)
    return auditor.finish()
