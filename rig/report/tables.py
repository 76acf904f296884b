"""A run's tables, as CSV that a spreadsheet opens safely."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal

from rig.record.notes import ReviewNote
from rig.report.frames import in_order
from rig.report.ledger import ledger_lines
from rig.schema.money import show
from rig.schema.result import Result


def _cell(value: object) -> str:
    """A spreadsheet would run text that begins like a formula."""
    if value is None:
        return ""
    if isinstance(value, Decimal):
        return show(value)
    text = str(value)
    if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r")):
        return f"'{text}"
    return text


def _csv(headings: str, rows: Iterable[Sequence[object]]) -> bytes:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(headings.split())
    writer.writerows(map(_cell, row) for row in rows)
    return out.getvalue().encode("utf-8-sig")


def rounds_table(result: Result, notes: Sequence[ReviewNote]) -> bytes:
    said = defaultdict(list)
    for note in notes:
        said[note.round].append(f"{note.reviewer}: {note.text}")
    rows = []
    for round in result.round_list:
        cards = " | ".join(map(" ".join, round.hands)), " ".join(round.dealer)
        remarks = "; ".join(round.reasons), "; ".join(said[round.round])
        money = round.staked, round.returned
        rows.append(
            (round.round, round.name, round.verdict, round.bet, *cards, *money, *remarks, " ".join(round.dealt))
        )
    return _csv("round name verdict bet player dealer staked returned reasons notes dealt", rows)


def ledger_table(result: Result) -> bytes:
    rows = []
    for line in ledger_lines(result.round_list):
        round = line.round
        amounts = line.moved, line.before, round.staked, round.returned, line.paid, line.after, line.expected
        rows.append((round.round, round.verdict, *amounts))
    return _csv("round verdict moved before staked due paid after expected", rows)


def findings_table(result: Result) -> bytes:
    rows = []
    for finding in result.findings:
        frames = " ".join(exhibit.frame for exhibit in in_order(finding.exhibits)) or finding.frame
        told = finding.cause, finding.sentence or finding.summary, finding.expected, finding.observed
        rows.append((finding.round, finding.clause, finding.kind, *told, finding.loss, frames))
    return _csv("round clause kind cause finding expected observed loss frames", rows)


def clauses_table(result: Result) -> bytes:
    rows = ((one.clause, one.title, one.status, one.checked, one.failed, one.note) for one in result.clauses)
    return _csv("clause title status rounds failed note", rows)
