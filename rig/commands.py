"""What `rig run`, `rig watch` and `rig replay` do, at any station.

Each raises InputError for a bad request, before anything is pressed or written.
"""

from collections.abc import Sequence
from dataclasses import replace

from rig.errors import InputError
from rig.record.journal import station_folders
from rig.report.record import write_record
from rig.run.launch import FinishedRun, Terminal, launch
from rig.run.options import RunOptions
from rig.run.replay import replay_job
from rig.run.requests import ReplayRequest, RunRequest, WatchRequest, refuse, refuse_fields
from rig.run.watch import watch_job
from rig.schema.visit import Visit
from rig.stations import STATIONS, AnyStation, load_stations, station_of_run


def _refuse_other_options(request: object, stations: Sequence[AnyStation]) -> None:
    """Refuses the options that only a station which is not here would take."""
    known = {option for station in STATIONS for option in station.options}
    taken = {option for station in stations for option in station.options}
    refuse_fields(f"a {stations[0].kind}", request, known - taken)


def run(request: RunRequest, terminal: Terminal) -> FinishedRun:
    """Plays and judges every station of a bench."""
    parts = load_stations(request.bench_file).parts
    if request.resume and not request.out:
        raise InputError("--resume needs --out, to say which run")
    _refuse_other_options(request, [at.station for at in parts])
    jobs = []
    for at in parts:
        options = RunOptions("run", at.profile, request.disk_budget, build=request.build)
        jobs.append(at.station.play(at, request, options.with_bench(at.file, at.bench)))
        # `--script` is the first station's.
        request = replace(request, script=None)
    return launch(jobs, request.out, terminal, request.resume)


def watch(request: WatchRequest, visit: Visit, terminal: Terminal) -> FinishedRun:
    """Judges a person's play, and writes the one-page record of the visit."""
    parts = load_stations(request.bench_file).parts
    _refuse_other_options(request, [at.station for at in parts])
    if len(parts) > 1:
        refuse("a bench with two cameras; name each film as its camera.source", video=request.video)
    jobs = []
    for at in parts:
        options = RunOptions("watch", at.profile, build=request.build)
        jobs.append(watch_job(at, request, options.with_bench(at.file, at.bench)))
    finished = launch(jobs, request.out, terminal)
    try:
        terminal.say(f"Record: {write_record(finished.folder, visit)}")
    except (OSError, InputError) as error:
        terminal.warn(f"the one-page record was not written: {error}")
    return finished


def replay(request: ReplayRequest, terminal: Terminal) -> FinishedRun:
    """Reads a recorded run's frames again, and judges them afresh."""
    folders = station_folders(request.run)
    if len(folders) > 1:
        names = " or ".join(f"its `{folder.name}`" for folder in folders)
        refuse(f"a run of two stations; replay {names} folder", profile=request.profile)
    stations = [station_of_run(folder) for folder in folders]
    _refuse_other_options(request, stations)
    jobs = [replay_job(station, folder, request) for station, folder in zip(stations, folders, strict=True)]
    return launch(jobs, request.out, terminal)
