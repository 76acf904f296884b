"""What `rig compare` does: reads the runs, compares them, and writes the page."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from rig.errors import InputError
from rig.judging.compare import Comparison, RunSummary, by_build, compare
from rig.record.folder import claim_folder
from rig.record.history import JOBS, is_fleet, is_run, read_fleet_result, runs_in
from rig.record.visit import read_result
from rig.report.comparison import write_comparison


@dataclass(frozen=True, kw_only=True)
class CompareRequest:
    runs: Sequence[Path]
    """Runs, fleets or folders of them, the oldest first."""
    builds: bool
    out: Path | None
    warn: Callable[[str], None]


def _summary(folder: Path) -> RunSummary:
    label = folder.resolve().name
    if not is_fleet(folder):
        result = read_result(folder)
        summary = RunSummary(label, result.began, result.build, result.verdict)
        summary.add(result, folder.as_posix())
        return summary
    fleet = read_fleet_result(folder)
    summary = RunSummary(label, fleet.began, fleet.build, fleet.verdict)
    for job in fleet.jobs:
        if job.folder:
            run = folder / JOBS / job.name
            summary.add(read_result(run), run.as_posix(), job.name)
    return summary


def _last_written(folder: Path) -> str:
    return datetime.fromtimestamp(folder.stat().st_mtime, UTC).isoformat(timespec="seconds")


def _summaries(folder: Path, warn: Callable[[str], None]) -> list[RunSummary]:
    """Takes a run, or a folder of runs. Returns them in the order in which they began."""
    if is_run(folder):
        return [_summary(folder)]
    summaries = []
    for run in runs_in(folder):
        try:
            summaries.append(_summary(run))
        except InputError as error:
            # If the last night crashed, the one before it must not speak for it.
            warn(str(error))
            summaries.append(RunSummary(run.name, _last_written(run), "", "rig-error"))
    return sorted(summaries, key=lambda summary: summary.began)


def _pooled_by_build(runs: Sequence[RunSummary]) -> list[RunSummary]:
    for run in runs:
        if run.counts and not run.build:
            raise InputError(f"{run.label}: has no build label; runs are given one with --build")
    builds = by_build(runs)
    if len(builds) < 2:
        raise InputError("there is only one build, so nothing to compare it with")
    return builds


def compare_runs(request: CompareRequest) -> tuple[Comparison, Path]:
    """Returns the comparison, and the folder of its page. Raises InputError if the runs cannot be compared."""
    summaries: list[RunSummary] = []
    for folder in request.runs:
        summaries += _summaries(folder, request.warn)
    latest = summaries[-1]
    if request.builds:
        summaries = _pooled_by_build(summaries)
    elif len(summaries) < 2:
        raise InputError("there is only one run, so nothing to compare it with")
    earlier_games = {game for summary in summaries[:-1] for game in summary.games}
    if latest.games and earlier_games and latest.games.isdisjoint(earlier_games):
        raise InputError(f"{latest.label} is of {', '.join(sorted(latest.games))}, and no earlier run is")

    comparison = compare(summaries)
    out = claim_folder(request.out, "compare")
    write_comparison(out, comparison)
    return comparison, out
