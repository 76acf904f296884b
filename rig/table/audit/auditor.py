"""The table's auditor, for live play, watching and replay alike: it takes journal events, and gives a result."""

from collections import Counter
from collections.abc import Iterable

from rig.schema.journal import NO_END, End, Note, Plan, Timed, Trouble
from rig.schema.result import Advisory, ClauseResult, Finding, Result, RoundResult, tally, verdict_of
from rig.table.audit import betting, cards, cube, game, pot, stacks
from rig.table.audit.case import Books, Case, Clause
from rig.table.audit.still import seat_zones
from rig.table.audit.tracker import Hand, Tracker
from rig.table.schema.events import TableStart
from rig.table.schema.profile import GAME, TableProfile, other
from rig.table.schema.record import HandRecord

CLAUSES: dict[Clause, tuple[str, str]] = {
    "hupc.1": ("A designated table", "the operator's word: `designated = true` in the profile"),
    "hupc.2": ("A dealer and two players", "a hand in which both players' cards are seen"),
    "hupc.3": ("Equal wagers within the limit, and equal chips", "the start of a game, keyed or with its chips laid flat"),
    "hupc.4-play": ("No-limit hold'em: cards, betting, the winner and the pot", "a hand that is seen to its end"),
    "hupc.4-blinds": ("The blinds double every 15 minutes", "a game from its first deal, with the blinds keyed or laid flat"),
    "hupc.5": ("Who may challenge, when, and at what cost", "a challenge, and a record of who had looked"),
    "hupc.6": ("The cube shows the number of increases", "an accepted challenge"),
    "hupc.7": ("The end of the game, and the prize", "a game that is played to its end"),
    "hupc.8": ("The winner stays or leaves", "`stay` or `leave` keyed after a game"),
}  # fmt: skip
"""Each one's subject, and what it takes to exercise it."""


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
        case.doubt("hupc.4-play", hand.muddled)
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
        self._plans: list[Plan] = []
        self._end: End | None = None
        self._troubles: list[Trouble] = []
        self._partial = 0
        self._doubted: set[Clause] = set()
        self.rounds: list[RoundResult] = []
        self.hands: list[HandRecord] = []
        self.findings: list[Finding] = []
        self.advisories: list[Advisory] = []
        self.coverage: Counter[str] = Counter()

    def feed(self, event: Timed) -> None:
        self.tracker.feed(event)
        if isinstance(event, End):
            self._end = event
        elif isinstance(event, Plan):
            self._plans.append(event)
        elif isinstance(event, Trouble):
            self._troubles.append(event)
        elif isinstance(event, Note):
            self.advisories.append(Advisory(round=self.tracker.finished + 1, clause=None, message=event.text))
        for hand in self.tracker.ready(event.t):
            self._close(hand)

    def _close(self, hand: Hand) -> None:
        case, number = judge(hand, self._books, self.profile), len(self.rounds) + 1
        self._books = case.books
        joined_late = not (hand.before or self.rounds or self._partial)
        if hand.during and (joined_late or not hand.after) and case.doubts and not (case.breaches or self._plans):
            message = f"one hand is not counted: the watch {'began' if joined_late else 'ended'} in the middle of it"
            self.advisories.append(Advisory(round=number, clause=None, message=message))
            self._partial += 1
            return
        for breach in case.breaches:
            self.findings.append(
                Finding(
                    round=number,
                    clause=breach.clause,
                    kind="rule" if breach.in_text else "profile",
                    expected=breach.expected,
                    observed=breach.observed,
                    summary=breach.summary,
                    frame=f"frames/finding-{len(self.findings) + 1:04}.jpg",
                    exhibits=breach.exhibits,
                )
            )
        self.advisories += [Advisory(round=number, clause=clause, message=text) for clause, text in case.advisories]
        doubted = {clause for clause, _ in case.doubts}
        self._doubted |= doubted
        self.coverage.update((set() if hand.muddled else case.checked - doubted) | {b.clause for b in case.breaches})
        frames = {name: frame for name, frame in case.frames.items() if frame}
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
        self.rounds.append(
            RoundResult(
                round=number,
                name=plans[-1].name if plans else "",
                t=hand.t,
                verdict="fail" if case.breaches else "inconclusive" if case.doubts else "pass",
                reasons=(*(breach.summary for breach in case.breaches), *(reason for _, reason in case.doubts)),
                stacked=bool(plans),
                hands=tuple(record.hole.get(seat, ()) for seat in (1, 2)),
                story=_story(record, "hupc.4-play" not in case.checked - {b.clause for b in case.breaches}),
                frame=next(reversed(frames.values()), None),
            )
        )

    def _clause(self, clause: Clause) -> ClauseResult:
        (title, needs), checked = CLAUSES[clause], self.coverage[clause]
        failed = len({finding.round for finding in self.findings if finding.clause == clause})
        unmet = (
            "not-observable" if clause == "hupc.1" else "inconclusive" if clause in self._doubted else "not-exercised"
        )
        note = f"Needs {needs}." if not checked else "The operator attests to this." if clause == "hupc.1" else ""
        if checked and clause == "hupc.2":
            note = "The operator attests to the dealer. A third hand is looked for in the profile's vacant seats."
        if checked and clause == "hupc.4-blinds" and not self._cases()["blind-increase"]:
            note = "No increase was reached."
        status = "failed" if failed else "passed" if checked else unmet
        return ClauseResult(clause=clause, title=title, status=status, checked=checked, failed=failed, note=note)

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
        if self.profile.designated:
            self.coverage["hupc.1"] = len(self.rounds)
        counts = tally([round.verdict for round in self.rounds])
        end = self._end or NO_END
        rig_error = end.reason if end.rig_error else None
        verdict, reason = verdict_of(self.findings, counts, rig_error, self.start.inconclusive_limit)
        return Result(
            verdict=verdict,
            reason=reason,
            ended=end.reason,
            rig_error=rig_error,
            partial_rounds=self._partial,
            began=self.start.began,
            build=self.start.build,
            hashes=self.start.hashes,
            troubles=tuple(self._troubles),
            hands=tuple(self.hands),
            game=GAME,
            machine=self.profile.name,
            rounds=counts,
            findings=tuple(self.findings),
            advisories=tuple(self.advisories),
            coverage={clause: self.coverage[clause] for clause in CLAUSES},
            cases=self._cases(),
            clauses=tuple(map(self._clause, CLAUSES)),
            round_list=tuple(self.rounds),
        )


def audit(start: TableStart, events: Iterable[Timed]) -> Result:
    auditor = TableAuditor(start)
    for event in events:
        auditor.feed(event)
    return auditor.finish()
