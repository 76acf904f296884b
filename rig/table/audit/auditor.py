"""The table's auditor, for live play, watching and replay alike: it takes journal events, and gives a result."""

from collections import Counter
from collections.abc import Iterable, Sequence

from rig.judging.notes import Cause, Notes
from rig.judging.scoreboard import Scoreboard
from rig.schema.journal import Note, Plan, Pruned, Resume, Timed
from rig.schema.result import Advisory, ClauseResult, Result, RoundResult
from rig.table.audit.clauses import DESIGNATED, PLAY, TABLE_CLAUSES
from rig.table.audit.hand import Hand
from rig.table.audit.judge import Judge
from rig.table.audit.tracker import Tracker
from rig.table.schema.events import TableStart
from rig.table.schema.profile import GAME, SEATS
from rig.table.schema.record import HandRecord

CLAUSES = {clause.id: (clause.title, clause.needs) for clause in TABLE_CLAUSES}


def _story(record: HandRecord, notes: Notes) -> str:
    if not record.winners:
        return ""
    if len(record.winners) == len(SEATS):
        return "split pot"
    winner = record.winners[0]
    story = f"seat {winner} wins"
    if any(note.topic == PLAY for note in notes.breaches) or any(note.topic == PLAY for note in notes.doubts):
        story = f"seat {winner} should win"
    if record.pot:
        story += f" {record.pot:,}"
    if winner in record.best:
        story += f" with {record.best[winner].name}"
    return story


def _cases(hands: Sequence[HandRecord]) -> dict[str, int]:
    answers = Counter(challenge.accepted for hand in hands for challenge in hand.challenges)
    levels = {(hand.game, hand.blinds) for hand in hands if hand.blinds}
    return {
        "showdown": sum(bool(hand.best) for hand in hands),
        "fold": sum(bool(hand.winners and not hand.best) for hand in hands),
        "split-pot": sum(len(hand.winners) == len(SEATS) for hand in hands),
        "blind-increase": len(levels) - len({game for game, _ in levels}),
        "challenge-accepted": answers[True],
        "challenge-rejected": answers[False],
        "prize": sum(hand.prize is not None for hand in hands),
    }


class TableAuditor:
    def __init__(self, start: TableStart) -> None:
        self.start = start
        self.profile = start.profile
        self.tracker = Tracker(start.profile)
        self._judge = Judge(start.profile)
        self._scoreboard = Scoreboard(start, GAME, start.profile.name, TABLE_CLAUSES, ())
        self.rounds = self._scoreboard.rounds
        self.findings = self._scoreboard.findings
        self.coverage = self._scoreboard.coverage
        self.hands: list[HandRecord] = []
        self._plans: list[Plan] = []
        self._pruned: set[str] = set()
        self._contradicted: dict[str, int] = {}
        """For each clause, the first hand in which it was contradicted."""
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

    def finish(self) -> Result:
        for hand in self.tracker.rest():
            self._close(hand)
        result = self._scoreboard.result()
        return result.model_copy(
            update={
                "hands": tuple(map(self._without_pruned, self.hands)),
                "cases": _cases(self.hands),
                "clauses": tuple(map(self._qualified, result.clauses)),
            }
        )

    def _resume(self) -> None:
        """Anything may have happened while the rig was away."""
        for hand in self.tracker.rest():
            self._close(hand, cut_short=not hand.after)
        self.tracker.restart()
        self._judge.take_break()
        self._plans.clear()
        self._just_joined = True

    def _why_not_counted(self, hand: Hand, notes: Notes, cut_short: bool) -> str | None:
        """Why a hand, of which only a part was seen, is left out. One that has failed never is."""
        if notes.breaches:
            return None
        if cut_short:
            return "the run was cut short in the middle of it"
        if not hand.during or not notes.doubts or self._plans:
            return None
        if self._just_joined and not hand.before:
            return "the watch began in the middle of it"
        if not hand.after:
            return "the watch ended in the middle of it"
        return None

    def _close(self, hand: Hand, cut_short: bool = False) -> None:
        judgement = self._judge.judge(hand)
        number = len(self.rounds) + 1
        notes = judgement.notes
        why_not = self._why_not_counted(hand, notes, cut_short)
        self._just_joined = False
        if why_not:
            self._scoreboard.leave_out(number, f"one hand is not counted: {why_not}")
            return
        if self.profile.designated:
            notes.checked.add(DESIGNATED)
        for doubt in notes.doubts:
            if doubt.topic and doubt.cause is Cause.CONTRADICTED:
                self._contradicted.setdefault(doubt.topic, number)

        record = self._without_pruned(judgement.record(number))
        self.hands.append(record)
        names = [plan.name for plan in self._plans if plan.t <= hand.t]
        self._plans = [plan for plan in self._plans if plan.t > hand.t]
        round = RoundResult(
            round=number,
            name=next(reversed(names), ""),
            t=hand.t,
            verdict="pass",
            stacked=bool(names),
            hands=tuple(record.hole.get(seat, ()) for seat in SEATS),
            story=_story(record, notes),
            frame=next(reversed(record.frames.values()), None),
        )
        self._scoreboard.add(round, notes)

    def _without_pruned(self, record: HandRecord) -> HandRecord:
        kept = {name: frame for name, frame in record.frames.items() if frame not in self._pruned}
        return record.model_copy(update={"frames": kept})

    def _qualified(self, clause: ClauseResult) -> ClauseResult:
        """The clause, passed for no more than was shown."""
        if clause.status != "passed":
            return clause
        if clause.clause in self._contradicted:
            note = f"No legal game fits what was observed in hand {self._contradicted[clause.clause]}."
            return clause.model_copy(update={"status": "inconclusive", "note": note})
        if clause.clause == PLAY and all(hand.moves is None for hand in self.hands):
            return clause.model_copy(update={"note": "Turn order and bet sizes were not checked: they need entries."})
        return clause


def audit(start: TableStart, events: Iterable[Timed]) -> Result:
    auditor = TableAuditor(start)
    for event in events:
        auditor.feed(event)
    return auditor.finish()
