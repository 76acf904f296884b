"""rig demo, run, watch and replay."""

import secrets
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from rig.cabinet.programme import Programme
from rig.cli import table
from rig.cli import visit as typed
from rig.cli.common import Json, Models, Out, amount, conclude, console, round_progress, stop_on_termination, warn
from rig.cli.machines import Cards, Fault, Game, Seed, Skin
from rig.cli.table import AtTable
from rig.demo import profile_of, run_demo
from rig.devices.clock import VirtualClock
from rig.emulator import faults
from rig.emulator.machine import Emulator
from rig.errors import InputError
from rig.files import sources
from rig.files.scripts import load_script, load_suite
from rig.files.settings import load_profile, load_rules, load_stations, load_table_profile
from rig.games.blackjack.profile import Profile
from rig.games.blackjack.script import MOST_ROUNDS, Script, ScriptedRound
from rig.games.blackjack.script_checks import check_round, check_script
from rig.record.folder import read_start
from rig.report.record import write_record
from rig.run import replay as replaying
from rig.run.joint import run_both
from rig.run.remote import Remote, tether
from rig.run.runs import planned_rounds, run_bench, watch_bench
from rig.run.session import Setup
from rig.schema.bench import parse_size
from rig.schema.journal import Source, Stations
from rig.schema.result import Result
from rig.schema.visit import Visit
from rig.table.play.runs import TableSetup, check_conductable, replay_table, run_table, watch_table
from rig.table.schema.events import Entry, TableStart
from rig.table.schema.profile import GAME

DEMO_ROUNDS, RUN_ROUNDS, COVER_ROUNDS = 20, 100, 2000
BenchFile = Annotated[Path, typer.Argument(metavar="BENCH", help="The bench file.")]
Rounds = Annotated[
    int | None, typer.Option(min=0, max=MOST_ROUNDS, metavar="N", help="How many rounds; with a script, at most.")
]
ScriptFile = Annotated[
    Path | None,
    typer.Option("--script", metavar="FILE", help="Rounds to play: TOML, CSV for a cabinet, or PHH for a table."),
]
Suite = Annotated[str | None, typer.Option(metavar="NAME", help="A built-in script: conformance, scenarios or full.")]
Cover = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Seek the rare cases, until each was seen N times.")
]
Build = Annotated[str, typer.Option(metavar="LABEL", help="The machine's software build, for `rig compare`.")]
Budget = Annotated[
    str | None, typer.Option(metavar="SIZE", help="Prune the frames of sound rounds to stay within this, as in 2GB.")
]
Steered = Annotated[bool, typer.Option("--remote", hidden=True, help="For the console, which steers the run.")]
Tethered = Annotated[bool, typer.Option("--tethered", hidden=True, help="For a fleet: stop when standard input ends.")]


def _script(
    file: Path | None, suite: str | None, profile: Profile, can_stack: bool, may_cash_out: bool
) -> Script | None:
    if file and suite:
        raise InputError("give --script or --suite, not both")
    script = load_script(file) if file else load_suite(suite, profile.rules.base) if suite else None
    if script:
        check_script(script, str(file or f"suite {suite}"), profile, can_stack, may_cash_out)
    return script


def _script_source(file: Path | None, script: Script | None = None) -> dict[str, Source]:
    if file:
        return {"script": sources.of_file(file)}
    return {"script": sources.built_in(f"the {script.name} suite", script)} if script else {}


def _size(text: str | None) -> int | None:
    try:
        return None if text is None else parse_size(text)
    except InputError as error:
        raise InputError(f"--disk-budget: {error}") from None


@dataclass
class _Runs:
    """A command's work at a cabinet, at a table, or at both."""

    command: str
    total: int | None = None
    models: Path | None = None
    log: Sequence[Entry] = ()
    build: str = ""
    disk_budget: int | None = None
    sources: Mapping[str, Source] = field(default_factory=dict)
    table_sources: Mapping[str, Source] = field(default_factory=dict)
    cabinet: tuple[Profile, Callable[[Setup, Path | None], tuple[Result, Path]]] | None = None
    table: AtTable | None = None

    def go(self, out: Path | None, steered: bool = False, tethered: bool = False) -> tuple[Result, Path]:
        if not self.table:
            table.refuse("a cabinet", log=self.log)
        stop_on_termination()
        if tethered:
            tether()
        remote, stop, runs = Remote() if steered else None, threading.Event(), []
        with round_progress(self.total) as progress:
            if self.cabinet:
                setup = Setup(
                    self.command,
                    self.cabinet[0],
                    self.disk_budget,
                    models=self.models,
                    progress=progress,
                    warn=warn,
                    remote=remote,
                    stop=stop,
                    sources=self.sources,
                    build=self.build,
                )
                runs.append(partial(self.cabinet[1], setup))
            if self.table:
                at_table = TableSetup(
                    self.command,
                    self.table[0],
                    self.log,
                    table.prompt,
                    stop=stop,
                    models=self.models,
                    warn=warn,
                    sources=self.table_sources,
                    build=self.build,
                )
                at_table = (
                    replace(at_table, remote=remote and Remote(remote))
                    if runs
                    else replace(at_table, progress=progress, remote=remote)
                )
                runs.append(partial(self.table[1], at_table))
            return runs[0](out) if len(runs) == 1 else run_both(runs[0], runs[1], stop, out, self.command)


def demo(
    game: Game = "sd-blackjack",
    rounds: Rounds = None,
    seed: Seed = None,
    fault: Fault = None,
    out: Out = None,
    skin: Skin = None,
    cards: Cards = None,
    script_file: ScriptFile = None,
    suite: Suite = None,
    cover: Cover = None,
    rules: Annotated[str | None, typer.Option(metavar="G", help="Judge by other rules than the game's own.")] = None,
    keypad: Annotated[bool, typer.Option(help="Whether the table's dealer has a keypad.")] = True,
    models: Models = None,
    build: Build = "",
    disk_budget: Budget = None,
    tethered: Tethered = False,
    as_json: Json = False,
) -> None:
    """Play and audit the built-in emulator."""
    seed = secrets.randbelow(10**6) if seed is None else seed
    runs = _Runs("demo", models=models, build=build, disk_budget=_size(disk_budget))
    if game == GAME:
        table.refuse("a table", skin=skin, cards=cards, suite=suite, cover=cover, rules=rules, disk_budget=disk_budget)
        runs.table, runs.total = table.demo(rounds, seed, fault, script_file, keypad)
        runs.table_sources = _script_source(script_file)
        conclude(*runs.go(out, tethered=tethered), as_json)
    table.refuse("a cabinet", no_keypad=not keypad)
    clock = VirtualClock()
    emulator = Emulator(game, clock, seed=seed, skin=skin, fault=fault, card_folder=cards)
    profile = profile_of(emulator)
    script = _script(script_file, suite, profile, can_stack=True, may_cash_out=True)
    if rules:
        profile = profile.model_copy(update={"rules": load_rules(rules)})
    programme = Programme(script, rounds, cover=cover, vary_bet=True, seed=seed, then_free=bool(cover))
    if fault and not script:
        trigger = Script(round=faults.find(fault, game).trigger)
        programme = replace(
            programme, script=trigger, rounds=max(trigger.length, rounds or trigger.length + 2), then_free=True
        )
    elif rounds is None and not (script and not cover):
        programme = replace(programme, rounds=COVER_ROUNDS if cover else DEMO_ROUNDS)
    console(stderr=True).print(f"{game}, {emulator.skin} skin, seed {seed}" + (f", fault {fault}" if fault else ""))
    runs.total, runs.sources = planned_rounds(programme), _script_source(script_file, script)
    runs.cabinet = profile, lambda setup, to: run_demo(emulator, clock, setup, programme, to)
    conclude(*runs.go(out, tethered=tethered), as_json)


def run(
    bench_file: BenchFile,
    script_file: ScriptFile = None,
    rounds: Rounds = None,
    out: Out = None,
    suite: Suite = None,
    cover: Cover = None,
    strategy: Annotated[Literal["basic", "stand"], typer.Option(help="How unscripted rounds are played.")] = "basic",
    bet: Annotated[
        str | None, typer.Option(metavar="AMOUNT", help="The bet of unscripted rounds. Default: as the machine is set.")
    ] = None,
    minutes: Annotated[float | None, typer.Option(min=0, help="Start no round after this long.")] = None,
    max_staked: Annotated[
        str | None,
        typer.Option(metavar="AMOUNT", help="Stake at most this in all, where it is under the bench's spend limit."),
    ] = None,
    table_script: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The table's script, on a bench that has a cabinet too.")
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="If --out holds a run that was cut short, go on with it.")
    ] = False,
    build: Build = "",
    disk_budget: Budget = None,
    remote: Steered = False,
    tethered: Tethered = False,
    as_json: Json = False,
) -> None:
    """Play and audit the machine or the table that a bench file describes."""
    stations, runs = load_stations(bench_file), _Runs("run", build=build, disk_budget=_size(disk_budget))
    if resume and not out:
        raise InputError("--resume needs --out, to say which run")
    if stations.cabinet:
        bench, profile = stations.cabinet
        may_cash_out = bool(bench.actuator and bench.actuator.allow_cash_out)
        script = _script(script_file, suite, profile, bench.stacker is not None, may_cash_out)
        stake, most = amount("--bet", bet), rounds
        check_round(ScriptedRound(bet=stake), profile, can_stack=False, may_cash_out=False)
        if rounds is None and minutes is None and max_staked is None and (cover or not script):
            most = COVER_ROUNDS if cover else RUN_ROUNDS
        programme = Programme(
            script, most, bool(cover), strategy, cover, minutes, amount("--max-staked", max_staked), stake
        )
        runs.total, runs.cabinet = (
            planned_rounds(programme),
            (profile, lambda setup, to: run_bench(bench_file, bench, setup, programme, to, resume)),
        )
        runs.sources = _script_source(script_file, script)
    else:
        table.refuse(
            "a table",
            suite=suite,
            cover=cover,
            bet=bet,
            minutes=minutes,
            max_staked=max_staked,
            disk_budget=disk_budget,
        )
    if stations.table:
        at, layout = stations.table
        table.refuse("a bench with a table, where a match cannot be taken up again", resume=resume)
        table_script = table_script or (None if stations.cabinet else script_file)
        match, runs.table_sources = table.match_for(layout, table_script, rounds), _script_source(table_script)
        check_conductable(at, layout)
        runs.table = layout, lambda setup, to: run_table(bench_file, at, setup, match, to)
    else:
        table.refuse("a cabinet", table_script=table_script)
    conclude(*runs.go(out, remote, tethered), as_json)


def watch(
    bench_file: BenchFile,
    video: Annotated[Path | None, typer.Option(metavar="FILE", help="A film, in place of the bench's camera.")] = None,
    rounds: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Stop after this many. Default: at Ctrl-C or the film's end.")
    ] = None,
    out: Out = None,
    log: table.Log = None,
    log_start: table.LogStart = None,
    serial: typed.Serial = None,
    site: typed.Site = None,
    software: typed.Software = None,
    technician: typed.Technician = None,
    before: typed.Before = None,
    after: typed.After = None,
    remote: Steered = False,
    as_json: Json = False,
) -> None:
    """Audit without pressing: a person plays, live or on film."""
    visit = typed.amended(
        Visit(), serial=serial, site=site, software=software, technician=technician, before=before, after=after
    )
    stations, runs = (
        load_stations(bench_file),
        _Runs("watch", rounds, log=table.typed_log(log, log_start), build=software or ""),
    )
    if stations.cabinet and stations.table:
        table.refuse("a bench with two cameras; name each film as its camera.source", video=video)
    if stations.cabinet:
        bench, profile = stations.cabinet
        runs.cabinet = profile, lambda setup, to: watch_bench(bench_file, bench, setup, video, rounds, to)
    if stations.table:
        at, layout = stations.table
        runs.table = layout, lambda setup, to: watch_table(bench_file, at, setup, video, rounds, to)
    result, folder = runs.go(out, remote)
    try:
        console(stderr=True).print(f"Record: {write_record(folder, visit)}")
    except (OSError, InputError) as error:
        warn(f"the one-page record was not written: {error}")
    conclude(result, folder, as_json)


def replay(
    run_folder: Annotated[Path, typer.Argument(metavar="RUN", help="A run folder.")],
    out: Out = None,
    profile: Annotated[Path | None, typer.Option(metavar="FILE", help="Another profile than the recorded one.")] = None,
    models: Models = None,
    log: table.Log = None,
    log_start: table.LogStart = None,
    tethered: Tethered = False,
    as_json: Json = False,
) -> None:
    """Read a recorded run's frames again and judge them afresh."""
    runs, folders = _Runs("replay", models=models, log=table.typed_log(log, log_start)), [run_folder]
    if isinstance(read_start(run_folder), Stations):
        table.refuse("a run of two stations; replay its `cabinet` or its `table` folder", profile=profile)
        folders = [run_folder / "cabinet", run_folder / "table"]
    for folder in folders:
        if isinstance(start := read_start(folder), TableStart):
            runs.table = load_table_profile(profile) if profile else start.profile, partial(replay_table, folder)
        else:
            runs.cabinet = (
                load_profile(profile) if profile else replaying.recorded_profile(folder),
                partial(replaying.replay, folder),
            )
    if profile:
        runs.sources = runs.table_sources = {"profile": sources.of_file(profile)}
    conclude(*runs.go(out, tethered=tethered), as_json)
