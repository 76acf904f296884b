"""rig compare and verify."""

import re
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from rig.cli.common import Json, Out, console, print_json, print_table, warn
from rig.errors import InputError
from rig.judging import compare as comparing
from rig.judging.compare import RunSummary
from rig.record import manifest
from rig.record.folder import claim_folder
from rig.record.history import JOBS, is_fleet, read_fleet_result, runs_in
from rig.record.visit import read_result
from rig.report.comparison import write_comparison
from rig.report.pages import percent
from rig.schema.result import EXIT_CODES

NAMES_PRINTED = 20


def _summary(folder: Path) -> RunSummary:
    label = folder.resolve().name
    if not is_fleet(folder):
        result = read_result(folder)
        summary = RunSummary(label, result.began, result.build, result.verdict)
        summary.add(result, folder.as_posix())
        return summary
    fleet = read_fleet_result(folder)
    summary = RunSummary(label, fleet.began, fleet.build, fleet.verdict)
    for job in (job for job in fleet.jobs if job.folder):
        summary.add(read_result(at := folder / JOBS / job.name), at.as_posix(), job.name)
    return summary


def _summaries(folder: Path) -> list[RunSummary]:
    if (runs := runs_in(folder)) == [folder]:
        return [_summary(folder)]
    summaries = []
    for run in runs:
        try:
            summaries.append(_summary(run))
        except InputError as error:
            # If the last night crashed, the one before it must not speak for it.
            warn(str(error))
            summaries.append(RunSummary(run.name, _last_written(run), "", "rig-error"))
    return sorted(summaries, key=lambda summary: summary.began)


def _last_written(folder: Path) -> str:
    return datetime.fromtimestamp(folder.stat().st_mtime, UTC).isoformat(timespec="seconds")


def compare(
    runs: Annotated[
        list[Path],
        typer.Argument(metavar="RUN...", help="Run or fleet folders, the oldest first; or a folder of them."),
    ],
    builds: Annotated[bool, typer.Option("--builds", help="Pool the runs of each build, and compare builds.")] = False,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Show what is new, fixed and still failing in the last run, and the trends. Exits 1 if a failure is new."""
    summaries = [summary for folder in runs for summary in _summaries(folder)]
    latest = summaries[-1]
    if builds:
        for summary in (summary for summary in summaries if summary.counts and not summary.build):
            raise InputError(f"{summary.label}: has no build label; runs are given one with --build")
        summaries = comparing.by_build(summaries)
    if len(summaries) < 2:
        raise InputError(f"there is only one {'build' if builds else 'run'}, so nothing to compare it with")
    if latest.games and (before := {game for o in summaries[:-1] for game in o.games}) and not before & latest.games:
        raise InputError(f"{latest.label} is of {', '.join(sorted(latest.games))}, and no earlier run is")
    comparison, folder = comparing.compare(summaries), claim_folder(out, "compare")
    write_comparison(folder, comparison)
    if as_json:
        print_json(comparison.model_dump(mode="json") | {"folder": str(folder)})
        raise typer.Exit(comparison.exit_code)
    print_table(
        ["run", "build", "verdict", "rounds", "passed", "inconclusive", "response"],
        [
            [
                r.run,
                r.build,
                r.verdict,
                r.rounds.played,
                percent(r.pass_rate),
                percent(r.inconclusive_rate),
                "" if r.response is None else f"{r.response:.2f} s",
            ]
            for r in comparison.trend
        ],
    )
    for kind in ("new", "still_failing", "not_retested", "fixed"):
        for change in getattr(comparison, kind):
            words = (kind.replace("_", " "), change.job, change.clause, change.case, change.note or change.summary)
            console().print("  ".join(filter(None, words)))
    for title, names in (
        ("Never reached", comparison.never_reached),
        ("Changed on the rig's side", comparison.changed),
    ):
        if names:
            console().print(f"{title}: {', '.join(names)}")
    console().print(f"{comparison.reason}\nReport: {folder / 'report.html'}")
    raise typer.Exit(comparison.exit_code)


def verify(
    run: Annotated[Path, typer.Argument(metavar="RUN", help="A run or fleet folder.")],
    digest: Annotated[
        str | None, typer.Option(metavar="HEX", help="The digest that was filed, or its first 16 digits or more.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Check a run's files against its manifest. Exits 4 if they are not as they were."""
    wanted = re.sub(r"\s", "", digest or "").lower()
    if digest is not None and not re.fullmatch(r"[0-9a-f]{16,64}", wanted):
        raise InputError("--digest: give 16 to 64 hexadecimal digits")
    found = manifest.verify(run)
    intact = found.intact and found.digest.startswith(wanted)
    if as_json:
        print_json({"intact": intact} | asdict(found))
    else:
        for kind, names in (("changed", found.changed), ("missing", found.missing), ("added", found.added)):
            for name in names[:NAMES_PRINTED] + [f"and {len(names) - NAMES_PRINTED} more"] * (
                len(names) > NAMES_PRINTED
            ):
                console().print(f"{kind}: {name}")
        if not found.digest.startswith(wanted):
            console().print("the manifest is not the one whose digest was filed")
        console().print(f"{'INTACT' if intact else 'ALTERED'}: {found.files} files\nEvidence digest: {found.digest}")
    raise typer.Exit(0 if intact else EXIT_CODES["rig-error"])
