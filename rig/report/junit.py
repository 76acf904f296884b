"""`junit.xml`: a case for the verdict, one for each round and one for each clause."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from rig.schema.fleet import FleetResult
from rig.schema.result import Result

# An inconclusive run is an error, or a run of nothing but skips would show green.
_RUN_TAGS = {"pass": None, "fail": "failure", "inconclusive": "error", "rig-error": "error"}
_ROUND_TAGS = {"pass": None, "fail": "failure", "inconclusive": "skipped"}
_CLAUSE_TAGS = {
    "passed": None,
    "failed": "failure",
    "inconclusive": "skipped",
    "not-exercised": "skipped",
    "not-observable": "skipped",
}
FINDINGS_PER_JOB = 10
_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def _case(suite: Element, group: str, name: str, tag: str | None, message: str, frames: list[str]) -> None:
    """Adds a test case to the suite. One without a tag has passed."""
    case = SubElement(suite, "testcase", classname=f"{suite.get('name')}.{group}", name=_NOT_XML.sub("?", name))
    if tag:
        SubElement(case, tag, message=_NOT_XML.sub("?", message))
    if frames:
        SubElement(case, "system-out").text = "\n".join(f"[[ATTACHMENT|{frame}]]" for frame in frames)


def junit(result: Result) -> bytes:
    suite = Element("testsuite", name=result.game)
    _case(suite, "run", "verdict", _RUN_TAGS[result.verdict], f"{result.verdict}: {result.reason}", [])
    frames: dict[int, list[str]] = {}
    for finding in result.findings:
        frames.setdefault(finding.round, []).append(finding.frame)
    for round in result.round_list:
        name = f"round {round.round}"
        if round.name:
            name += f": {round.name}"
        _case(suite, "rounds", name, _ROUND_TAGS[round.verdict], "; ".join(round.reasons), frames.get(round.round, []))
    for clause in result.clauses:
        message = f"{clause.status}. {clause.note}"
        if clause.failed:
            message = f"failed in {clause.failed} round(s)"
        _case(suite, "clauses", f"{clause.clause}: {clause.title}", _CLAUSE_TAGS[clause.status], message, [])
    return _document(suite)


def fleet_junit(result: FleetResult) -> bytes:
    """A case for each job. Each job's own file has its rounds and clauses."""
    suite = Element("testsuite", name=_NOT_XML.sub("?", result.name))
    for job in result.jobs:
        findings = [finding for finding in result.findings if finding.job == job.name][:FINDINGS_PER_JOB]
        message = f"{job.verdict}: {job.reason}"
        for finding in findings:
            message += f"; round {finding.round}: {finding.summary}"
        _case(suite, "jobs", job.name, _RUN_TAGS[job.verdict], message, [finding.frame for finding in findings])
    return _document(suite)


def _document(suite: Element) -> bytes:
    suite.set("tests", str(len(suite)))
    for attribute, kind in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(attribute, str(len(suite.findall(f"testcase/{kind}"))))
    root = Element("testsuites")
    root.append(suite)
    indent(root)
    return bytes(tostring(root, encoding="utf-8", xml_declaration=True))
