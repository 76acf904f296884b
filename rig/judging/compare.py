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


@dataclass
class Outcome:
    """As much of a run, of a fleet or of a build's runs as a comparison needs."""

    label: str
    began: str
    build: str
    verdict: Verdict
    counts: list[Counts] = field(default_factory=list)
    games: set[str] = field(default_factory=set)
    failures: dict[Subject, list[tuple[str, Finding]]] = field(default_factory=dict)
    """Each finding with its run's folder."""
    coverage: Counter[Subject] = field(default_factory=Counter)
    cases_passed: set[tuple[str, str]] = field(default_factory=set)
    responses: list[float] = field(default_factory=list)
    hashes: dict[tuple[str, str], str] = field(default_factory=dict)

    def add(self, result: Result, folder: str, job: str = "") -> None:
        names = {r.round: r.name for r in result.round_list if r.name not in (CLOSING_ROUND, ROUND_IN_PLAY)}
        for finding in result.findings:
            subject = Subject(job, finding.clause, names.get(finding.round, ""))
            self.failures.setdefault(subject, []).append((folder, finding))
        self.coverage.update(
            {Subject(job, c.clause): c.checked for c in result.clauses if c.status != "not-observable"}
        )
        self.cases_passed |= {(job, r.name) for r in result.round_list if r.name and r.verdict == "pass"}
        self.counts.append(result.rounds)
        self.games.update(result.game.split(" and "))
        self.responses += [result.response.median] if result.response else []
        self.hashes |= {(job, name): digest for name, digest in result.hashes.items()}

    def checked(self, subject: Subject) -> int:
        return self.coverage[Subject(subject.job, subject.clause)]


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


def by_build(outcomes: Iterable[Outcome]) -> list[Outcome]:
    """Runs of one build that follow each other are pooled."""
    builds = []
    for build, group in groupby(outcomes, lambda outcome: outcome.build):
        runs = list(group)
        pooled = Outcome(build, runs[0].began, build, worst(run.verdict for run in runs))
        for run in runs:
            for subject, findings in run.failures.items():
                pooled.failures.setdefault(subject, []).extend(findings)
            pooled.coverage.update(run.coverage)
            pooled.counts += run.counts
            pooled.responses += run.responses
            pooled.games |= run.games
            pooled.cases_passed |= run.cases_passed
            pooled.hashes |= run.hashes
        builds.append(pooled)
    return builds


def _trend(outcome: Outcome) -> Trend:
    counts = total(outcome.counts)
    return Trend(
        run=outcome.label,
        began=outcome.began,
        build=outcome.build,
        verdict=outcome.verdict,
        rounds=counts,
        pass_rate=round(counts.passed / counts.played, 4) if counts.played else None,
        inconclusive_rate=round(counts.inconclusive / counts.played, 4) if counts.played else None,
        response=round(median(outcome.responses), 3) if outcome.responses else None,
    )


def _cleared(subject: Subject, outcome: Outcome) -> bool:
    """Put to the test again, and not found. While its clause fails elsewhere, only its own round can clear it."""
    if subject in outcome.failures:
        return False
    if (subject.job, subject.case) in outcome.cases_passed:
        return True
    return outcome.checked(subject) > 0 and not any(other[:2] == subject[:2] for other in outcome.failures)


def _change(subject: Subject, spell: Sequence[Outcome], note: str = "", sure: bool = True) -> Change:
    findings = spell[-1].failures[subject]
    folder, first = findings[0]
    return Change(
        **subject._asdict(),
        since=spell[0].label,
        failures=len(findings),
        summary=first.summary,
        frame=f"{folder}/{first.frame}",
        note=note,
        sure=sure,
    )


def _fix(subject: Subject, spell: Sequence[Outcome], latest: Outcome) -> Change:
    if (subject.job, subject.case) in latest.cases_passed:
        return _change(subject, spell, "the same scripted round passed")
    failed, checked = len(spell[-1].failures[subject]), latest.checked(subject)
    before = max(spell[-1].checked(subject), failed)
    sure = not subject.case and (1 - failed / before) ** checked <= MISSED
    doubt = "its own scripted round did not pass again" if subject.case else "too few to be sure"
    return _change(
        subject, spell, f"passed in {checked} round(s), after {failed} in {before}" + f"; {doubt}" * (not sure), sure
    )


def _known_since(
    subject: Subject, spells: Mapping[Subject, list[Outcome]], earlier: Sequence[Outcome]
) -> list[Outcome]:
    """A broken clause is not new for showing in another round, unless that is a scripted one which used to pass."""
    if subject in spells or any((subject.job, subject.case) in outcome.cases_passed for outcome in earlier):
        return spells.get(subject, [])
    return next((spell for other, spell in spells.items() if other[:2] == subject[:2]), [])


def _titled(job: str, name: str) -> str:
    return f"{job}: {name}" if job else name


def _verdict(latest: Outcome, found: Mapping[str, Sequence[Change]]) -> tuple[Verdict, str]:
    reason = ", ".join(f"{len(changes)} {name.replace('_', ' ')}" for name, changes in found.items())
    if found["new"]:
        return "fail", reason
    if latest.verdict in ("rig-error", "inconclusive"):
        return (
            latest.verdict,
            f"{reason}; the last run {'ended in a rig error' if latest.verdict == 'rig-error' else 'was inconclusive'}",
        )
    return "inconclusive" if found["not_retested"] else "pass", reason


def compare(outcomes: Sequence[Outcome]) -> Comparison:
    """The last against all before it, so that a night which never reached a fault does not make it new."""
    *earlier, latest = outcomes
    spells: dict[Subject, list[Outcome]] = {}
    for outcome in earlier:
        spells = {subject: spell for subject, spell in spells.items() if not _cleared(subject, outcome)}
        for subject in outcome.failures:
            spells.setdefault(subject, []).append(outcome)
    gone = {subject: spell for subject, spell in sorted(spells.items()) if subject not in latest.failures}
    failing = {subject: _known_since(subject, spells, earlier) for subject in sorted(latest.failures)}
    broken = {subject[:2] for subject in failing}
    found = {
        "new": tuple(_change(s, [latest]) for s, spell in failing.items() if not spell),
        "still_failing": tuple(_change(s, [*spell, latest]) for s, spell in failing.items() if spell),
        "fixed": tuple(_fix(s, spell, latest) for s, spell in gone.items() if _cleared(s, latest)),
        "not_retested": tuple(
            _change(s, spell) for s, spell in gone.items() if not _cleared(s, latest) and s[:2] not in broken
        ),
    }
    reached = {subject.clause for outcome in outcomes for subject in +outcome.coverage}
    before = earlier[-1].hashes
    verdict, reason = _verdict(latest, found)
    return Comparison(
        verdict=verdict,
        reason=reason,
        **found,
        never_reached=tuple(sorted({subject.clause for subject in latest.coverage} - reached)),
        changed=tuple(_titled(*key) for key, digest in latest.hashes.items() if before.get(key, digest) != digest),
        trend=tuple(map(_trend, outcomes)),
    )
