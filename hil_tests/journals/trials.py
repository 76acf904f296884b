"""One trial of each property: a sound machine passes, and an illegal change does not."""

import itertools
import re
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace

from hil_tests.journals.changes import CHANGED_ROUND, KINDS, changed_journal
from hil_tests.journals.events import result_of
from hil_tests.journals.oracle import objection
from hil_tests.journals.players import sound_journal
from rig.games.blackjack.settings import Rules

AROUND_THE_CHANGE = (CHANGED_ROUND - 1, CHANGED_ROUND, CHANGED_ROUND + 1)
MONEY_SETTINGS = {
    *("natural_pays", "win_pays", "insurance_pays", "surrender_returns", "natural_takes", "split_21_is_natural"),
    *("rounding", "rounding_unit"),
}
SEEDS_PER_TRIAL = 1000
"""A trial of an illegal change takes seeds from a block of its own, until a change is illegal."""


@dataclass(frozen=True)
class SoundTrial:
    seed: int
    verdict: str
    rounds: int
    passed: int
    complaints: tuple[tuple[int, str], ...]
    """A round and a reason, for all that did not pass. Round 0 stands for the run as a whole."""


@dataclass(frozen=True)
class ChangeTrial:
    kind: str
    seed: int
    name: str
    legal: bool
    outcome: str
    """One of "fail", "elsewhere" (another round failed), "inconclusive" and "missed". A legal change ought to be missed."""
    reason: str


def complaints(result):
    found = [(finding.round, f"FAIL {finding.clause}: {finding.summary}") for finding in result.findings]
    for judged in result.round_list:
        if judged.verdict == "inconclusive":
            found += [(judged.round, reason) for reason in judged.reasons]
    return found


def undeclared(journal):
    """Returns the journal under a profile that claims no text, and declares only what the machine pays."""
    rules = journal.profile.rules
    money = rules.model_dump(mode="json", include=MONEY_SETTINGS)
    return replace(journal, profile=journal.profile.model_copy(update={"rules": Rules.built_in("blackjack", **money)}))


def try_sound_machine(seed, rounds, declared=True):
    journal = sound_journal(seed, rounds)
    if not declared:
        journal = undeclared(journal)
    result = result_of(journal)
    found = complaints(result)
    if result.rounds.played != journal.counted_rounds:
        found.append((0, f"{result.rounds.played} rounds were counted, of {journal.counted_rounds}"))
    if result.verdict != "pass" and not found:
        found.append((0, f"{result.verdict}: {result.reason}"))
    passed = min(result.rounds.passed, journal.counted_rounds)
    return SoundTrial(seed, result.verdict, journal.counted_rounds, passed, tuple(found))


def try_change(kind, seed):
    changed = changed_journal(kind, seed)
    result = result_of(changed.journal)
    passed = {judged.round for judged in result.round_list if judged.verdict == "pass"}
    found = complaints(result)
    nearby = [reason for number, reason in found if number in AROUND_THE_CHANGE]
    reason = next(iter(nearby), result.reason)
    outcome = "missed"
    if result.verdict in ("fail", "inconclusive") and reason and not passed.issuperset(AROUND_THE_CHANGE):
        outcome = result.verdict
    elif result.verdict == "fail":
        outcome = "elsewhere"
    legal = objection(changed.journal) is None
    if legal and result.verdict == "fail":
        outcome = "fail"
    return ChangeTrial(kind, seed, changed.name, legal, outcome, reason)


def try_until_illegal(number):
    """Takes a trial's number, which picks its kind. Returns trials of legal changes, and last of an illegal one."""
    trials = []
    for seed in itertools.count(number * SEEDS_PER_TRIAL):
        trials.append(try_change(KINDS[number % len(KINDS)], seed))
        if not trials[-1].legal:
            break
    return trials


def run_all(trial, seeds, processes):
    """Returns a trial's result for each seed, in order. An error is raised with the seed in a note."""
    if processes == 1:
        return [run_one(trial, seed) for seed in seeds]
    with ProcessPoolExecutor(processes) as pool:
        return list(pool.map(run_one, itertools.repeat(trial), seeds, chunksize=5))


def run_one(trial, seed):
    try:
        return trial(seed)
    except Exception as error:
        error.add_note(f"In trial {seed}.")
        raise


def print_grouped(title, cases, examples=3):
    """Takes pairs of a reason and where it arose. Reasons that differ only in cards and figures make one group."""
    groups = defaultdict(list)
    for reason, where in cases:
        pattern = re.sub(r"\b[A2-9TJQK][CDHS]\b|\d+([./]\d+)?", "#", reason)
        groups[re.sub(r"#( #)+", "#", pattern)].append(where)
    if groups:
        print(f"\n{title}")
    for pattern, places in sorted(groups.items(), key=lambda group: -len(group[1])):
        print(f"{len(places):6}  {pattern}\n        {'; '.join(places[:examples])}")
