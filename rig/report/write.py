"""Writes a run's result, its annotated frames and its reports."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import cv2
from jinja2 import Environment, PackageLoader, StrictUndefined

from rig.audit.clauses import clause_of
from rig.audit.statistics import ACCUSING, Trial
from rig.games.blackjack.settings import Rules
from rig.record.folder import RunFolder, decode, frame_bytes
from rig.record.manifest import MANIFEST, digest_of, manifest_of
from rig.report import annotate, plots
from rig.report.junit import junit
from rig.schema.journal import Stamp, Start
from rig.schema.money import show
from rig.schema.regions import Layout
from rig.schema.result import Result
from rig.table.audit.case import minutes
from rig.table.rules import phh
from rig.table.schema.events import TableStart
from rig.table.timeline import timeline

FINDINGS_SHOWN = 100
ROUNDS_SHOWN = 2000
"""Past this the page lists only the rounds that did not pass; `result.json` has them all."""
HANDS_SHOWN = 300
HISTORIES, TIMELINE = "hands.phhs", "frames/timeline.png"
Part = dict[str, object]
"""What the page shows of a cabinet, or of a table."""
TEMPLATES = Environment(
    loader=PackageLoader("rig.report"), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)
TEMPLATES.filters["money"] = lambda amount: "" if amount is None else show(amount)
TEMPLATES.filters["minutes"] = minutes


def percent(share: float | None) -> str:
    """Never rounded to all or to none."""
    if share is None:
        return ""
    return f"{share:.0%}" if share in (0, 1) else f"{min(max(share, 0.0001), 0.9999):.2%}"


TEMPLATES.filters["percent"] = percent


def _exhibits(folder: RunFolder, layout: Layout, result: Result) -> None:
    for finding in (finding for finding in result.findings if finding.exhibits):
        exhibit = finding.exhibits[0]
        if not folder.size_of(exhibit.frame):  # lost in a power cut, which the journal says
            continue
        image = annotate.outlined(decode(frame_bytes(folder.path, exhibit.frame)), exhibit, layout)
        image = annotate.captioned(image, [f"Round {finding.round}, {finding.clause}: {finding.summary}"])
        folder.write(finding.frame, cv2.imencode(".jpg", image)[1].tobytes())


def cabinet_part(start: Start, result: Result) -> Part:
    rules = start.profile.rules
    values = rules.model_dump(mode="json", exclude={"format", "base"})
    values["bonus"] = ", ".join(f"{bonus.name} pays {bonus.pays}" for bonus in rules.bonus) or None
    everything = len(result.round_list) <= ROUNDS_SHOWN
    return {
        "played": result.rounds.played,
        "rounds": [round for round in result.round_list if everything or round.verdict != "pass"][:ROUNDS_SHOWN],
        "settings": [(name, values[name], rules.source(name)) for name in Rules.model_fields if name in values],
    }


def table_part(folder: RunFolder, start: TableStart, result: Result) -> Part:
    """Also writes the files that it links to."""
    profile, hands = start.profile, list(zip(result.round_list, result.hands, strict=True))
    folder.write(HISTORIES, phh.dumps(result.hands, profile.name).encode())
    if hands:
        folder.write(TIMELINE, timeline(result.hands))
    settings = profile.rules.model_dump(mode="json") | {"laid_flat": ", ".join(profile.laid_flat) or "nothing"}
    return {
        "hands": [hand for hand in hands if len(hands) <= HANDS_SHOWN or hand[0].verdict != "pass"][:HANDS_SHOWN],
        "timeline": hands and TIMELINE,
        "histories": HISTORIES,
        "settings": {name: value for name, value in settings.items() if value is not None},
    }


def _page(start: Stamp, result: Result, cabinet: Part | None, table: Part | None, digest: str | None) -> str:
    advisories: dict[tuple[str | None, str], list[int]] = defaultdict(list)
    for advisory in result.advisories:
        advisories[advisory.clause, advisory.message].append(advisory.round)
    return TEMPLATES.get_template("report.html").render(
        start=start,
        result=result,
        findings=result.findings[:FINDINGS_SHOWN],
        titles={clause.clause: clause.title for clause in result.clauses},
        advisories=advisories,
        cabinet=cabinet,
        table=table,
        digest=digest,
    )


def write_result(
    folder: RunFolder,
    start: Stamp,
    result: Result,
    cabinet: Part | None = None,
    table: Part | None = None,
    pictures: Callable[[], None] = lambda: None,
) -> None:
    """In the order of their worth, in case the disk fills."""
    folder.write("result.json", result.model_dump_json(indent=1).encode())
    folder.write("junit.xml", junit(result))
    try:
        pictures()
        folder.write(MANIFEST, manifest_of(folder.path))
    finally:
        folder.write("report.html", _page(start, result, cabinet, table, digest_of(folder.path)).encode())


def write_reports(folder: RunFolder, start: Start, result: Result, trials: Sequence[Trial]) -> None:
    def pictures() -> None:
        _exhibits(folder, start.profile, result)
        for finding in (finding for finding in result.findings if not finding.exhibits):
            trial = next(trial for trial in trials if clause_of(result.game, trial.topic) == finding.clause)
            folder.write(finding.frame, plots.randomness_plot(trial.games, trial.tests, ACCUSING))

    write_result(folder, start, result, cabinet=cabinet_part(start, result), pictures=pictures)


def write_table_reports(folder: RunFolder, start: TableStart, result: Result) -> None:
    table = table_part(folder, start, result)
    write_result(folder, start, result, table=table, pictures=lambda: _exhibits(folder, start.profile, result))
