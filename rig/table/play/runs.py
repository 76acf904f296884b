"""Playing, watching and replaying a poker table."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, nullcontext
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np

from rig.devices.camera import is_film, open_film, through_lens
from rig.devices.clock import Clock, VirtualClock, WallClock
from rig.devices.frames import Camera
from rig.devices.stacker import Stacker, open_stacker
from rig.errors import InputError, RigError
from rig.files import sources
from rig.record.folder import RunFolder, claim_folder, decode, frame_bytes, read_table_journal
from rig.report.write import write_table_reports
from rig.run.bench_checks import check_disk
from rig.run.runs import check_channels, hold_bench, session_actuator, session_camera, shown, watched
from rig.run.session import Recorder, Surroundings
from rig.schema.bench import ActuatorSettings, Bench, KeypadSettings
from rig.schema.journal import NO_END, End, Outcome, Timed
from rig.schema.result import Result
from rig.table.audit.auditor import TableAuditor
from rig.table.keypad import Keypad
from rig.table.play.conductor import Conductor, Keys
from rig.table.play.observer import Entries, TableObserver
from rig.table.schema.events import Entry, TableLook, TableStart
from rig.table.schema.profile import KEYS, TableProfile
from rig.table.schema.script import MatchScript
from rig.table.vision.zones import NETWORKS, TableReader
from rig.vision import geometry


@dataclass(frozen=True)
class TableSetup(Surroundings):
    profile: TableProfile
    log: Sequence[Entry] = ()
    prompt: Callable[[str], None] = field(default=lambda text: None)


@dataclass(frozen=True)
class Match:
    script: MatchScript
    seed: int = 0
    hands: int | None = None

    @property
    def length(self) -> int:
        return len(self.script.hand[: self.hands])


class TableSession(Recorder[TableAuditor]):
    def __init__(self, setup: TableSetup, out: Path | None, clock: Clock) -> None:
        self.setup, self.reader = setup, TableReader(setup.profile, setup.corners, setup.models)
        self._log = deque(setup.log)
        stamp = setup.stamp(NETWORKS)
        stamp["sources"].setdefault("profile", sources.built_in(setup.profile.name, setup.profile))
        start = TableStart(profile=setup.profile, **stamp)
        super().__init__(setup, start, TableAuditor(start), RunFolder(claim_folder(out, setup.command)), clock)

    def _write(self, result: Result) -> None:
        write_table_reports(self.folder, self.auditor.start, result)

    def logged(self, now: float) -> Iterator[Timed]:
        if self.setup.stop.is_set():
            raise KeyboardInterrupt
        while self._log and self._log[0].t <= now:
            yield self._log.popleft()

    def close_log(self, now: float) -> None:
        """A last line may be written just after the last frame."""
        for entry in self.logged(now + self.setup.profile.timing.lag):
            self.record(entry)
        if self._log:
            self.trouble(
                "log", f"{len(self._log)} entries come after the last frame, and were left out; check --log-start"
            )

    def observer(self, stack: ExitStack, camera: Camera, keypad: KeypadSettings | None) -> TableObserver:
        if (disk := check_disk(self.folder.path, 0)).status == "problem":
            raise RigError(str(disk))
        entries: list[Entries] = [self.logged]
        if keypad:
            entries.append(stack.enter_context(closing(Keypad(keypad, partial(self.trouble, "keypad")))).poll)
        return TableObserver(camera, self.reader, self.folder, self.record, entries)


def conduct(
    session: TableSession,
    camera: Camera,
    keypad: KeypadSettings | None,
    keys: tuple[ActuatorSettings, Stacker] | None,
    match: Match,
    doze: float = 0.0,
) -> Outcome:
    setup, remote = session.setup, session.remote

    def prompt(text: str) -> None:
        setup.prompt(text)
        if remote:
            remote.tell(prompt=text)

    with ExitStack() as stack:
        observer, door = session.observer(stack, camera, keypad), None
        if keys:
            door = Keys(stack.enter_context(session_actuator(session, keys[0])), keys[1])
            check_channels(door.actuator, {str(key): channel for key, channel in setup.profile.buttons.items()})
        conductor = Conductor(
            setup.profile,
            observer,
            session.clock,
            session.record,
            prompt,
            door,
            doze,
            lambda: bool(remote and remote.paused),
        )
        return conductor.run(match.script, match.seed, match.hands)


def check_conductable(bench: Bench, profile: TableProfile) -> None:
    if is_film(bench.camera.source):
        raise InputError(f"camera.source {bench.camera.source!r} is not a live camera; for a film, use `rig watch`")
    if bench.actuator and not bench.stacker:
        raise InputError(
            "a table that is played by presses needs a [stacker]; without an [actuator], the dealer is prompted"
        )
    if bench.actuator and (missing := [key for key in KEYS if key not in profile.buttons]):
        raise InputError(f"{bench.profile}: [buttons] has no channel for {', '.join(missing)}")


def run_table(path: Path, bench: Bench, setup: TableSetup, match: Match, out: Path | None) -> tuple[Result, Path]:
    check_conductable(bench, setup.profile)
    keys = (bench.actuator, open_stacker(bench.stacker)) if bench.actuator and bench.stacker else None

    def work(session: TableSession) -> Outcome:
        with session_camera(session, bench.camera) as camera:
            return conduct(session, camera, bench.keypad, keys, match)

    with hold_bench(path, bench, "table"):
        session = TableSession(setup.at(path, bench), out, WallClock())
        return session.run(work, match.length), session.folder.path


def watch_table(
    path: Path, bench: Bench, setup: TableSetup, video: Path | None, hands: int | None, out: Path | None
) -> tuple[Result, Path]:
    """A film has its own time, so it goes with a typed log and not with the keypad."""
    if video and not video.is_file():
        raise InputError(f"{video}: no such file")
    settings = bench.camera.model_copy(update={"source": str(video.absolute())}) if video else bench.camera
    with ExitStack() as stack:
        film = stack.enter_context(closing(open_film(settings.source))) if is_film(settings.source) else None
        stack.enter_context(nullcontext() if film else hold_bench(path, bench, "table"))
        session = TableSession(setup.at(path, bench), out, WallClock())

        def work(session: TableSession) -> str:
            camera = (
                shown(session, through_lens(film, settings))
                if film
                else stack.enter_context(session_camera(session, settings))
            )
            observer, tracker = session.observer(stack, camera, None if film else bench.keypad), session.auditor.tracker
            try:
                while hands is None or tracker.finished < hands:
                    if observer.poll():
                        tracker.flush()
                over = observer.t
                while observer.t < over + setup.profile.timing.lag:
                    observer.poll()
            finally:
                session.close_log(observer.t)
            return f"{hands} hands were watched"

        return session.run(lambda session: watched(session, work, film)), session.folder.path


def replay_table(run: Path, setup: TableSetup, out: Path | None) -> tuple[Result, Path]:
    """Each frame is read again in the zones that it was read in. A log that is given replaces the recorded one."""
    start, events = read_table_journal(run)
    for event in read_table_journal(run)[1]:
        if isinstance(event, TableLook):
            frame_bytes(run, event.frame, event.sha256)
    setup = setup.as_recorded(start)
    session, zones = TableSession(setup, out, VirtualClock()), dict(setup.profile.boxes())

    def work(session: TableSession) -> Outcome:
        for event in events:
            for entry in session.logged(event.t):
                session.record(entry)
            if isinstance(event, End):
                session.close_log(event.t)
                return Outcome(event.ending, event.reason)
            if isinstance(event, TableLook):
                session.folder.write(event.frame, data := frame_bytes(run, event.frame))
                table = geometry.rectify(decode(data), np.array(event.corners), setup.profile.table.size)
                event = event.model_copy(
                    update={"zones": session.reader.read(table, [z for z in event.zones if z in zones])}
                )
            if not (setup.log and isinstance(event, Entry) and event.source == "log"):
                session.record(event)
        raise RigError(NO_END.reason)

    return session.run(work), session.folder.path
