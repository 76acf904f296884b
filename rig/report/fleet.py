"""One result and one report for a fleet's jobs."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from rig.record.history import JOBS
from rig.record.manifest import MANIFEST, digest_of, manifest_of
from rig.record.visit import read_result
from rig.report.junit import fleet_junit
from rig.report.pages import TEMPLATES
from rig.report.write import FINDINGS_SHOWN
from rig.schema.fleet import FleetResult, JobFinding, JobResult
from rig.schema.result import Result, total, worst


def _findings(job: JobResult, result: Result) -> list[JobFinding]:
    return [
        JobFinding(
            **finding.model_dump(exclude={"frame", "exhibits"}),
            job=job.name,
            frame=f"{job.folder}/{finding.frame}",
            exhibits=tuple(e.model_copy(update={"frame": f"{job.folder}/{e.frame}"}) for e in finding.exhibits),
        )
        for finding in result.findings
    ]


def write_fleet_reports(folder: Path, name: str, began: str, build: str, jobs: Sequence[JobResult]) -> FleetResult:
    jobs = [job.model_copy(update={"folder": job.folder and f"{JOBS}/{job.name}"}) for job in jobs]
    findings, coverage, titles = list[JobFinding](), Counter[str](), dict[str, str]()
    for job in jobs:
        if job.folder:
            part = read_result(folder / job.folder)
            findings += _findings(job, part)
            coverage.update(part.coverage)
            titles |= {clause.clause: clause.title for clause in part.clauses}
    verdicts = Counter(job.verdict for job in jobs)
    words = {"fail": "failed", "rig-error": "with a rig error", "inconclusive": "inconclusive", "pass": "passed"}
    result = FleetResult(
        verdict=worst(verdicts),
        reason=f"of {len(jobs)} job(s), "
        + ", ".join(f"{verdicts[v]} {word}" for v, word in words.items() if v in verdicts),  # type: ignore[index]
        name=name,
        began=began,
        build=build,
        rounds=total([job.rounds for job in jobs]),
        findings=tuple(findings),
        coverage=dict(coverage),
        jobs=tuple(jobs),
    )
    (folder / "result.json").write_text(result.model_dump_json(indent=1), "utf-8")
    (folder / "junit.xml").write_bytes(fleet_junit(result))
    (folder / MANIFEST).write_bytes(manifest_of(folder))
    failed = Counter(clause for _, _, clause in {(f.job, f.round, f.clause) for f in findings})
    # One picture for each clause that a job broke, so that no job crowds out the others.
    examples = list({(finding.job, finding.clause): finding for finding in reversed(findings)}.values())[::-1]
    page = TEMPLATES.get_template("fleet.html").render(
        result=result, findings=examples[:FINDINGS_SHOWN], titles=titles, failed=failed, digest=digest_of(folder)
    )
    (folder / "report.html").write_text(page, "utf-8")
    return result
