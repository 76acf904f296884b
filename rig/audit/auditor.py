"""One auditor for live play, watching and replay: it takes journal events, and gives a result."""

from collections import Counter, deque
from collections.abc import Iterable
from statistics import median
from typing import Any

from rig.audit import accounting, cases, restore, statistics
from rig.audit.clauses import CLAUSES, Clause, clause_of
from rig.audit.help import check_help
from rig.audit.judge import PRUNED, Judgement, judge
from rig.audit.ledger import Books
from rig.audit.notes import Notes
from rig.audit.still import Still
from rig.audit.tracker import Round, Tracker
from rig.cabinet.profile import Accounting
from rig.judging.randomness import CONFIDENCE
from rig.schema.journal import NO_END, End, Event, HelpPage, Note, Pruned, Response, Resume, Start, Trouble
from rig.schema.result import (
    Advisory,
    ClauseResult,
    Finding,
    ResponseTime,
    Result,
    RoundResult,
    tally,
    verdict_of,
)


def _actions(judged: Judgement) -> tuple[str, ...]:
    course, choices = judged.course, judged.choices
    if course is None:
        return ()
    if course.corroborated:
        return tuple(move.action for move in course.moves if move.action)
    actions = ["insure"] * choices.insured + ["even_money"] * choices.even_money + ["split"] * (len(course.hands) - 1)
    for place, hand in enumerate(course.hands):
        actions += ["double"] if place in choices.doubled else ["hit"] * (len(hand) - 2)
    return (*actions, *["surrender"] * choices.surrendered)


def _summary(round: Round, judged: Judgement, meters: Accounting) -> RoundResult:
    notes, course, settlement = judged.notes, judged.course, judged.settlement
    last = course.final if course else round.stills[-1]
    return RoundResult(
        round=round.number,
        name=round.plan.name if round.plan else "",
        t=round.stills[0].t,
        verdict="fail" if notes.breaches else "inconclusive" if notes.doubts else "pass",
        reasons=(*(breach.summary for breach in notes.breaches), *notes.doubts),
        stacked=bool(round.plan and round.plan.deck),
        bet=course.bet if course else None,
        opening=judged.account.opening,
        dealt=(*course.first.hands[0].cards, course.up) if course else (),
        hands=tuple(hand.cards for hand in last.hands),
        dealer=last.dealer.cards,
        actions=_actions(judged),
        story=settlement.story if settlement else "",
        staked=settlement.staked if settlement else None,
        returned=settlement.returned if settlement else None,
        metered=accounting.due(meters, course, judged.choices, settlement) if course and settlement else None,
        frame=None if last.looks[-1].stale else last.looks[-1].frame,
    )


def response_time(delays: list[float]) -> ResponseTime | None:
    return ResponseTime(presses=len(delays), median=round(median(delays), 3), slowest=max(delays)) if delays else None


class Auditor:
    def __init__(self, start: Start[Any]) -> None:
        self.start, self.profile = start, start.profile
        self._game = self.profile.rules.base
        self._tracker = Tracker(self.profile)
        self._books = Books()
        self._finals: deque[Still | None] = deque(maxlen=self.profile.habits.recall_games)
        self._help: list[tuple[int, HelpPage]] = []
        self._offered: set[str] = set()
        self._end: End | None = None
        self.rounds: list[RoundResult] = []
        self.findings: list[Finding] = []
        self.advisories: list[Advisory] = []
        self.coverage: Counter[str] = Counter()
        self.cases: Counter[str] = Counter(dict.fromkeys(cases.reachable(self.profile), 0))
        self.trials: list[statistics.Trial] = []
        self._troubles: list[Trouble] = []
        self._partial = self._pruned = 0
        self._resumed_at: int | None = None
        self._delays: list[float] = []

    def feed(self, event: Event) -> None:
        self._tracker.feed(event)
        if isinstance(event, End):
            self._end = event
        elif isinstance(event, Resume):
            self._resume(event)
        elif isinstance(event, Pruned):
            self._prune(set(event.frames))
        elif isinstance(event, Trouble):
            self._troubles.append(event)
        elif isinstance(event, Response):
            self._delays.append(event.delay)
        elif isinstance(event, HelpPage):
            self._help.append((self._tracker.rounds[-1].number if self._tracker.rounds else 0, event))
        self._advance()

    def _resume(self, event: Resume) -> None:
        """Anything may have happened meanwhile, so nothing that was seen before is held against what follows."""
        self._drain(cut_short=True)
        why = self._end.reason if self._end else "the rig stopped short"
        self._troubles.append(Trouble(t=event.t, device="rig", text=f"{why}; resumed at {event.began}"))
        self._tracker, self._books, self._end = Tracker(self.profile, self._tracker.count), Books(), None
        self._resumed_at = self._tracker.count
        self._finals.clear()

    def _prune(self, frames: set[str]) -> None:
        self._pruned += len(frames)
        for place, round in enumerate(self.rounds):
            if round.frame in frames:
                self.rounds[place] = round.model_copy(update={"frame": None})

    def _drain(self, cut_short: bool = False) -> None:
        self._tracker.flush()
        waiting = self._tracker.rounds
        while waiting:
            self._close(waiting.pop(0), waiting[0] if waiting else None, cut_short and not waiting)

    def _advance(self) -> None:
        """A round is judged once the next one shows what became of its credits."""
        waiting = self._tracker.rounds
        while len(waiting) > 2 or (len(waiting) == 2 and any(still.phase != "busy" for still in waiting[1].stills)):
            self._close(waiting.pop(0), waiting[0])

    def _judged_so_far(self) -> Judgement | None:
        self._tracker.flush()
        self._advance()
        waiting = self._tracker.rounds
        return judge(waiting[-1], None, self._books, self.profile) if waiting else None

    def preview(self) -> Notes:
        """The round in play, as it stands."""
        return judged.notes if (judged := self._judged_so_far()) else Notes()

    def in_play(self) -> tuple[RoundResult | None, list[Finding]]:
        """The same, as it would be reported if the run ended now."""
        if not (judged := self._judged_so_far()):
            return None, []
        round = self._tracker.rounds[-1]
        return _summary(round, judged, self.profile.sas), self._findings(round.number, judged.notes)

    def opened(self) -> int:
        """The number of the last round that the screen has shown."""
        self._tracker.flush()
        return self._tracker.count

    @property
    def begun(self) -> int:
        return len(self.rounds) + len(self._tracker.rounds)

    def _findings(self, number: int, notes: Notes) -> list[Finding]:
        return [
            Finding(
                round=number,
                clause=clause_of(self._game, breach.topic),
                kind=breach.kind(self.profile.rules),
                expected=breach.expected,
                observed=breach.observed,
                summary=breach.summary,
                frame=f"frames/finding-{place:04}.jpg",
                exhibits=breach.exhibits,
            )
            for place, breach in enumerate(notes.breaches, len(self.findings) + 1)
        ]

    def _record(self, number: int, notes: Notes) -> None:
        self.findings += self._findings(number, notes)
        for topic, message in dict.fromkeys(notes.advisories):
            self.advisories.append(
                Advisory(round=number, clause=topic and clause_of(self._game, topic), message=message)
            )
        # An inconclusive round vouches for nothing, and a failed one only for what it broke.
        topics = {breach.topic for breach in notes.breaches} if notes.doubts else notes.checked
        self.coverage.update({clause_of(self._game, topic) for topic in topics})
        self.cases.update(() if notes.doubts else notes.cases)

    def _close(self, round: Round, following: Round | None, cut_short: bool = False) -> None:
        judged = judge(round, following, self._books, self.profile)
        self._books = judged.account.books
        self._finals.appendleft(judged.course.final if judged.course else None)
        self._offered.update(*(still.lit for still in round.stills))
        if judged.notes.doubts != [PRUNED] and not any(page.obscured for page in round.recalls):
            restore.check_recall(round, self._finals, judged.notes)
        judged.notes.advisories += [(None, item.text) for item in round.items if isinstance(item, Note)]
        if round.plan and round.plan.closing and not judged.notes.breaches:
            return
        joined_late = round.number == 1 and not round.before and not round.driven
        left_early = not (following or round.over) and self._end is not None and not self._end.rig_error
        taken_up = self._resumed_at == round.number - 1 and not round.before
        if (joined_late or left_early or cut_short or taken_up) and judged.notes.doubts and not judged.notes.breaches:
            edge = "began" if joined_late else "ended" if left_early else "was cut short"
            message = f"not counted: the run {edge} in the middle of it"
            self.advisories.append(Advisory(round=round.number, clause=None, message=message))
            self._partial += 1
            return
        self._record(round.number, judged.notes)
        self.rounds.append(_summary(round, judged, self.profile.sas))

    def _close_help(self) -> None:
        notes = check_help([page for _, page in self._help], self._offered, self.profile)
        number = self._help[0][0]
        notes.advisories += [("help", doubt) for doubt in notes.doubts]
        self._record(number, notes)
        for place, round in enumerate(self.rounds):
            if round.round == number and (notes.breaches or notes.doubts):
                reasons = (*round.reasons, *(breach.summary for breach in notes.breaches), *notes.doubts)
                verdict = "fail" if notes.breaches or round.verdict == "fail" else "inconclusive"
                self.rounds[place] = round.model_copy(update={"verdict": verdict, "reasons": reasons})

    def _close_statistics(self) -> None:
        self.trials = statistics.trials(self.rounds, self.profile.rules.decks)
        for trial in self.trials:
            clause, number = clause_of(self._game, trial.topic), self.rounds[-1].round
            if trial.enough or trial.p < statistics.ACCUSING:
                self.coverage[clause] += len(trial.games)
            if trial.p >= 1 - CONFIDENCE:
                continue
            observed = f"{trial.worst}: p = {trial.p:.2g} over {len(trial.games)} rounds, corrected for {len(trial.tests)} test(s)"
            if trial.p < statistics.ACCUSING:
                self.findings.append(
                    Finding(
                        round=number,
                        clause=clause,
                        kind="rule",
                        expected="cards at random",
                        observed=observed,
                        summary=observed,
                        frame=f"frames/{clause}.png",
                    )
                )
            else:
                self.advisories.append(
                    Advisory(round=number, clause=clause, message=f"{observed}; test a fresh sample")
                )

    def _clause(self, clause: Clause) -> ClauseResult:
        checked, failed = self.coverage[clause.id], len({f.round for f in self.findings if f.clause == clause.id})
        begun = any(trial.topic == "shuffle" and trial.topic in clause.topics for trial in self.trials)
        unmet = "inconclusive" if begun else "not-observable" if clause.hidden else "not-exercised"
        note = "" if checked else f"Needs {clause.needs}."
        if checked and clause.id == "sd.8":
            note = "Each term was found. A person must sign off that the wording explains it."
        status = "failed" if failed else "passed" if checked else unmet
        return ClauseResult(
            clause=clause.id, title=clause.title, status=status, checked=checked, failed=failed, note=note
        )

    def finish(self) -> Result:
        self._drain()
        if self._help:
            self._close_help()
        if self._game == "sd-blackjack" and self.profile.rules.shuffle == "every-round":
            self._close_statistics()
        counts = tally([round.verdict for round in self.rounds])
        end = self._end or NO_END
        rig_error = end.reason if end.rig_error else None
        verdict, reason = verdict_of(self.findings, counts, rig_error, self.start.inconclusive_limit)
        return Result(
            verdict=verdict,
            reason=reason,
            ended=end.reason,
            game=self._game,
            machine=self.profile.name,
            rounds=counts,
            findings=tuple(self.findings),
            advisories=tuple(self.advisories),
            coverage={clause.id: self.coverage[clause.id] for clause in CLAUSES[self._game]},
            cases=dict(self.cases),
            clauses=tuple(map(self._clause, CLAUSES[self._game])),
            help_pages=tuple(page.frames[-1] for _, page in self._help),
            rig_error=rig_error,
            partial_rounds=self._partial,
            began=self.start.began,
            build=self.start.build,
            hashes=self.start.hashes,
            pruned_frames=self._pruned,
            troubles=tuple(self._troubles),
            response=response_time(self._delays),
            round_list=tuple(self.rounds),
        )


def audit(start: Start[Any], events: Iterable[Event]) -> Result:
    auditor = Auditor(start)
    for event in events:
        auditor.feed(event)
    return auditor.finish()
