"""What is new, fixed and still failing, from one run to the next."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from statistics import median
from typing import Literal, NamedTuple

from rig.schema.base import Model
from rig.schema.journal import CLOSING_ROUND, ROUND_IN_PLAY
from rig.schema.result import EXIT_CODES, Counts, Finding, Result, Verdict, total, worst

MISSED = 0.05
"""A fix is sure if a fault as frequent as the old one would have shown, but for this chance."""


class Subject(NamedTuple):
    """What can fail: a clause, in one job of a fleet, and in one named round of a script."""

    job: str
    clause: str
    case: str = ""

    def same_clause(self, other: "Subject") -> bool:
        return (self.job, self.clause) == (other.job, other.clause)


class Failure(NamedTuple):
    folder: str
    finding: Finding
    repeat: int
    """Which of the rounds of that name it was in, from 1."""


@dataclass
class RunSummary:
    """As much of a run, of a fleet or of a build's runs as a comparison needs."""

    label: str
    began: str
    build: str
    verdict: Verdict
    counts: list[Counts] = field(default_factory=list)
    games: set[str] = field(default_factory=set)
    failures: dict[Subject, list[Failure]] = field(default_factory=dict)
    coverage: Counter[Subject] = field(default_factory=Counter)
    """How many rounds exercised each clause that can be observed."""
    in_doubt: set[Subject] = field(default_factory=set)
    """The clauses on which a finding under another may bear. Only their scripted rounds can be cleared."""
    cases_passed: dict[tuple[str, str], set[int]] = field(default_factory=dict)
    """By job and name, the repeats of a scripted round that passed."""
    responses: list[float] = field(default_factory=list)
    hashes: dict[tuple[str, str], str] = field(default_factory=dict)

    def add(self, result: Result, folder: str, job: str = "") -> None:
        """Takes in the result of the run, or of one of a fleet's jobs. `folder` is where its frames are."""
        cases: dict[int, tuple[str, int]] = {}
        repeats: Counter[str] = Counter()
        for round in result.round_list:
            if round.name in ("", CLOSING_ROUND, ROUND_IN_PLAY):
                continue
            repeats[round.name] += 1
            cases[round.round] = round.name, repeats[round.name]
            if round.verdict == "pass":
                self.cases_passed.setdefault((job, round.name), set()).add(repeats[round.name])

        for finding in result.findings:
            case, repeat = cases.get(finding.round, ("", 0))
            self.failures.setdefault(Subject(job, finding.clause, case), []).append(Failure(folder, finding, repeat))
        for clause in result.clauses:
            subject = Subject(job, clause.clause)
            if clause.status in ("passed", "failed"):
                self.coverage[subject] += clause.checked
            elif clause.status == "inconclusive" and result.findings:
                self.coverage[subject] += clause.checked
                self.in_doubt.add(subject)
            elif clause.status != "not-observable":
                self.coverage.setdefault(subject, 0)

        self.counts.append(result.rounds)
        self.games.update(result.game.split(" and "))
        if result.response:
            self.responses.append(result.response.median)
        self.hashes |= {(job, name): digest for name, digest in result.hashes.items()}

    def checked(self, subject: Subject) -> int:
        return self.coverage[Subject(subject.job, subject.clause)]

    def repeats_passed(self, subject: Subject) -> set[int]:
        return self.cases_passed.get((subject.job, subject.case), set())


Spell = list[RunSummary]
"""The runs in which a subject has failed since it was last cleared."""


class Change(Model):
    job: str
    clause: str
    case: str
    since: str
    """The first run of its spell of failing."""
    failures: int
    summary: str
    frame: str
    note: str = ""
    sure: bool = True


class Trend(Model):
    run: str
    began: str
    build: str
    verdict: Verdict
    rounds: Counts
    pass_rate: float | None
    inconclusive_rate: float | None
    response: float | None


class Comparison(Model):
    format: Literal[1] = 1
    verdict: Verdict
    reason: str
    new: tuple[Change, ...]
    still_failing: tuple[Change, ...]
    fixed: tuple[Change, ...]
    not_retested: tuple[Change, ...]
    never_reached: tuple[str, ...]
    changed: tuple[str, ...]
    """The models, profiles and scripts that differ between the last two."""
    trend: tuple[Trend, ...]

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[self.verdict]


def by_build(summaries: Iterable[RunSummary]) -> list[RunSummary]:
    """Runs of one build that follow each other are pooled."""
    builds = []
    for build, group in groupby(summaries, lambda summary: summary.build):
        runs = list(group)
        pooled = RunSummary(build, runs[0].began, build, worst(run.verdict for run in runs))
        for run in runs:
            for subject, failures in run.failures.items():
                pooled.failures.setdefault(subject, []).extend(failures)
            for case, repeats in run.cases_passed.items():
                pooled.cases_passed.setdefault(case, set()).update(repeats)
            pooled.coverage.update(run.coverage)
            pooled.counts += run.counts
            pooled.responses += run.responses
            pooled.games |= run.games
            pooled.in_doubt |= run.in_doubt
            pooled.hashes |= run.hashes
        builds.append(pooled)
    return builds


def _trend(run: RunSummary) -> Trend:
    counts = total(run.counts)
    pass_rate = inconclusive_rate = response = None
    if counts.played:
        pass_rate = round(counts.passed / counts.played, 4)
        inconclusive_rate = round(counts.inconclusive / counts.played, 4)
    if run.responses:
        response = round(median(run.responses), 3)
    return Trend(
        run=run.label,
        began=run.began,
        build=run.build,
        verdict=run.verdict,
        rounds=counts,
        pass_rate=pass_rate,
        inconclusive_rate=inconclusive_rate,
        response=response,
    )


def _would_have_shown(subject: Subject, failed_in: RunSummary, run: RunSummary) -> bool:
    """Whether the run exercised the clause often enough to meet a fault as frequent as the old one."""
    failed = len(failed_in.failures[subject])
    rate = failed / max(failed_in.checked(subject), failed)
    return (1 - rate) ** run.checked(subject) <= MISSED


def _cleared(subject: Subject, spell: Spell, run: RunSummary) -> bool:
    """Whether the run put the subject to the test again, and found nothing."""
    if subject in run.failures or not run.checked(subject):
        return False
    if subject.case:
        # Other rounds may never meet what this one was written for.
        failed_repeats = {failure.repeat for failure in spell[-1].failures[subject]}
        return not failed_repeats.isdisjoint(run.repeats_passed(subject))
    if any(subject.same_clause(other) for other in (*run.failures, *run.in_doubt)):
        return False
    if run.verdict in ("inconclusive", "rig-error"):
        # The fault may lie in the rounds that were not judged, or never reached.
        return _would_have_shown(subject, spell[-1], run)
    return True


def _change(subject: Subject, spell: Spell, note: str = "", sure: bool = True) -> Change:
    failures = spell[-1].failures[subject]
    first = failures[0]
    return Change(
        **subject._asdict(),
        since=spell[0].label,
        failures=len(failures),
        summary=first.finding.summary,
        frame=f"{first.folder}/{first.finding.frame}",
        note=note,
        sure=sure,
    )


def _fix(subject: Subject, spell: Spell, latest: RunSummary) -> Change:
    if subject.case:
        return _change(subject, spell, "the same scripted round passed")
    failed = len(spell[-1].failures[subject])
    before = max(spell[-1].checked(subject), failed)
    note = f"passed in {latest.checked(subject)} round(s), after {failed} in {before}"
    if _would_have_shown(subject, spell[-1], latest):
        return _change(subject, spell, note)
    return _change(subject, spell, f"{note}; too few to be sure", sure=False)


def _open_spells(runs: Sequence[RunSummary]) -> dict[Subject, Spell]:
    """What had failed by the end of these runs, and was not cleared since."""
    spells: dict[Subject, Spell] = {}
    for run in runs:
        spells = {subject: spell for subject, spell in spells.items() if not _cleared(subject, spell, run)}
        for subject in run.failures:
            spells.setdefault(subject, []).append(run)
    return spells


def _known_since(subject: Subject, spells: Mapping[Subject, Spell], earlier: Sequence[RunSummary]) -> Spell:
    """Returns the spell that this failure continues, which is empty if it is new.

    A broken clause is not new for showing in another round, unless that is a scripted one which used to pass.
    """
    if subject in spells:
        return spells[subject]
    if any(run.repeats_passed(subject) for run in earlier):
        return []
    for other, spell in spells.items():
        if subject.same_clause(other):
            return spell
    return []


def _changed_inputs(before: RunSummary, latest: RunSummary) -> tuple[str, ...]:
    changed = []
    for (job, name), digest in latest.hashes.items():
        if before.hashes.get((job, name), digest) == digest:
            continue
        if job:
            changed.append(f"{job}: {name}")
        else:
            changed.append(name)
    return tuple(changed)


def _verdict(latest: RunSummary, found: Mapping[str, Sequence[Change]]) -> tuple[Verdict, str]:
    reason = ", ".join(f"{len(changes)} {name.replace('_', ' ')}" for name, changes in found.items())
    if found["new"]:
        return "fail", reason
    if latest.verdict == "rig-error":
        return "rig-error", f"{reason}; the last run ended in a rig error"
    if latest.verdict == "inconclusive":
        return "inconclusive", f"{reason}; the last run was inconclusive"
    if found["not_retested"]:
        return "inconclusive", reason
    return "pass", reason


def compare(runs: Sequence[RunSummary]) -> Comparison:
    """Takes two runs or more, the oldest first, and returns what changed in the last.

    It is held against all before it, so that a night which never reached a fault does not make that fault new.
    """
    *earlier, latest = runs
    spells = _open_spells(earlier)
    found: dict[str, list[Change]] = {"new": [], "still_failing": [], "fixed": [], "not_retested": []}

    for subject in sorted(latest.failures):
        if spell := _known_since(subject, spells, earlier):
            found["still_failing"].append(_change(subject, [*spell, latest]))
        else:
            found["new"].append(_change(subject, [latest]))
    for subject, spell in sorted(spells.items()):
        if _cleared(subject, spell, latest):
            found["fixed"].append(_fix(subject, spell, latest))
        elif not any(subject.same_clause(other) for other in latest.failures):
            found["not_retested"].append(_change(subject, spell))

    reached = {subject.clause for run in runs for subject, rounds in run.coverage.items() if rounds}
    verdict, reason = _verdict(latest, found)
    return Comparison(
        verdict=verdict,
        reason=reason,
        new=tuple(found["new"]),
        still_failing=tuple(found["still_failing"]),
        fixed=tuple(found["fixed"]),
        not_retested=tuple(found["not_retested"]),
        never_reached=tuple(sorted({subject.clause for subject in latest.coverage} - reached)),
        changed=_changed_inputs(earlier[-1], latest),
        trend=tuple(_trend(run) for run in runs),
    )
