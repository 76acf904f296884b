"""Writes a run's result, its pictures and its reports, at any station."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import cv2

from rig.record.folder import RunFolder, decode, frame_bytes
from rig.record.manifest import MANIFEST, digest_of, manifest_of
from rig.report import annotate
from rig.report.junit import junit
from rig.report.pages import TEMPLATES
from rig.schema.journal import Stamp
from rig.schema.regions import Layout
from rig.schema.result import Finding, Result

FINDINGS_SHOWN = 100
Drawings = Mapping[str, Callable[[], bytes]]
"""Files by their names in the run folder. Each is made only when it is written."""


@dataclass(frozen=True)
class Section:
    """A station's part of `report.html`."""

    html: str
    """From `render_part`, which escapes what users and screens wrote."""
    files: Drawings = field(default_factory=dict)
    """What it links to, other than frames."""


def _annotated(folder: RunFolder, layout: Layout, finding: Finding) -> bytes:
    exhibit = finding.exhibits[0]
    image = annotate.outlined(decode(frame_bytes(folder.path, exhibit.frame)), exhibit, layout)
    image = annotate.captioned(image, [f"Round {finding.round}, {finding.clause}: {finding.summary}"])
    return cv2.imencode(".jpg", image)[1].tobytes()


def annotated_frames(folder: RunFolder, layout: Layout, result: Result) -> Drawings:
    """Returns each finding's picture. A frame that was lost in a power cut gives none, and the journal says so."""
    return {
        finding.frame: partial(_annotated, folder, layout, finding)
        for finding in result.findings
        if finding.exhibits and folder.size_of(finding.exhibits[0].frame)
    }


def _page(start: Stamp, result: Result, sections: Sequence[Section], digest: str | None) -> str:
    advisories: dict[tuple[str | None, str], list[int]] = defaultdict(list)
    for advisory in result.advisories:
        advisories[advisory.clause, advisory.message].append(advisory.round)
    return TEMPLATES.get_template("report.html").render(
        start=start,
        result=result,
        findings=result.findings[:FINDINGS_SHOWN],
        titles={clause.clause: clause.title for clause in result.clauses},
        advisories=advisories,
        sections=sections,
        digest=digest,
    )


def write_reports(
    folder: RunFolder, start: Stamp, result: Result, sections: Sequence[Section], drawings: Drawings
) -> None:
    """Writes the files in the order of their worth, in case the disk fills. Raises RigError if it does."""
    folder.write("result.json", result.model_dump_json(indent=1).encode())
    folder.write("junit.xml", junit(result))
    try:
        for files in (drawings, *(section.files for section in sections)):
            for name, draw in files.items():
                folder.write(name, draw())
        folder.write(MANIFEST, manifest_of(folder.path))
    finally:
        folder.write("report.html", _page(start, result, sections, digest_of(folder.path)).encode())
