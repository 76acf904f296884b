"""Playing and watching a bench."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from rig.cabinet.observer import NeverSettled, Observer
from rig.cabinet.panel import Panel
from rig.cabinet.player import Player
from rig.cabinet.programme import Programme
from rig.devices.actuator import Actuator
from rig.devices.camera import VideoFile, is_film, open_camera, open_film, public_name, through_lens
from rig.devices.clock import Clock, WallClock
from rig.devices.drivers import open_actuator
from rig.devices.frames import Camera
from rig.devices.lock import locked
from rig.devices.relays import RelayActuator
from rig.devices.sas import SasLink
from rig.devices.stacker import Stacker, open_stacker
from rig.errors import InputError, RigError
from rig.files.wear import add_wear, wear_file
from rig.games.blackjack.profile import Profile
from rig.games.blackjack.script_checks import check_playable
from rig.record.folder import claim_folder
from rig.record.visit import read_result
from rig.run.bench_checks import Check, check_disk, check_picture, check_wear
from rig.run.remote import Shown
from rig.run.resume import Earlier, read_earlier
from rig.run.session import STOPPED, Recorder, Session, Setup
from rig.schema.bench import ActuatorSettings, Bench, CameraSettings, SasSettings
from rig.schema.journal import Ending, Outcome
from rig.schema.result import Result
from rig.vision.screen import ScreenReader

WATCH_STEP = 60.0


def open_session(setup: Setup, out: Path | None, clock: Clock, earlier: Earlier | None = None) -> Session:
    reader = ScreenReader(setup.profile, setup.corners, setup.models)
    return Session(setup, reader, out if out and earlier else claim_folder(out, setup.command), clock, earlier)


def hold_bench(path: Path, bench: Bench, station: str = "") -> AbstractContextManager[None]:
    source = bench.camera.source
    devices = [device.port for device in (bench.actuator, bench.sas, bench.keypad) if device]
    devices += [public_name(source)] * source.startswith(("usb:", "/dev/"))
    return locked([f"{path.resolve()} {station}".strip(), *devices])


def check_channels(actuator: Actuator, buttons: Profile | Mapping[str, int]) -> None:
    channels = (
        {name: button.channel for name, button in buttons.buttons.items()} if isinstance(buttons, Profile) else buttons
    )
    for name, channel in channels.items():
        if channel >= actuator.channels:
            raise RigError(
                f"the actuator has {actuator.channels} channels, and the profile puts {name} on channel {channel}"
            )


def shown(session: Recorder[Any], camera: Camera) -> Camera:
    return Shown(camera, session.remote) if session.remote else camera


def session_camera(session: Recorder[Any], settings: CameraSettings) -> AbstractContextManager[Camera]:
    report = partial(session.trouble, "camera")
    return closing(shown(session, open_camera(settings, session.clock, report, partial(report, blind=True))))


@contextmanager
def session_actuator(
    session: Recorder[Any], settings: ActuatorSettings, wear: Path | None = None
) -> Iterator[Actuator]:
    """Every line is released however the run ends."""
    with closing(open_actuator(settings, partial(session.trouble, "actuator"))) as actuator:
        try:
            yield actuator
        finally:
            if wear and isinstance(actuator, RelayActuator):
                with suppress(OSError):  # a bench file may lie in a folder that is read-only
                    add_wear(wear, actuator.operations)


@contextmanager
def wired(
    session: Session,
    camera: Camera,
    settings: ActuatorSettings,
    stacker: Stacker | None,
    *,
    sas: SasSettings | None = None,
    latency: float = 0.0,
    wear: Path | None = None,
) -> Iterator[Player]:
    profile, clock = session.auditor.profile, session.clock
    with (
        session_actuator(session, settings, wear) as actuator,
        closing(SasLink(sas, clock, partial(session.trouble, "sas"))) if sas else nullcontext() as link,
    ):
        check_channels(actuator, profile)
        observer = Observer(camera, session.reader, session.folder, session.record, latency)
        panel = Panel(actuator, profile, clock, session.record, observer.latency, settings.allow_cash_out)
        yield Player(observer, panel, session.auditor, session.record, stacker, link, session.setup.credit_wait)


def planned_rounds(programme: Programme) -> int | None:
    """How many rounds it will play, where that is known beforehand."""
    if programme.script and not programme.then_free:
        if programme.rounds is None:
            return programme.script.length
        return min(programme.script.length, programme.rounds)
    return None if programme.cover else programme.rounds


def watched(session: Recorder[Any], work: Callable[[Any], str], film: VideoFile | None) -> Outcome:
    """A live watch may be stopped at any time. A film has an end, which it should reach."""
    try:
        return Outcome(Ending.FINISHED, work(session))
    except KeyboardInterrupt:
        session.stop.set()
        if film:
            return Outcome(Ending.FILM_CUT, f"{STOPPED} part way through the film, so {film.unwatched()}")
        return Outcome(Ending.FINISHED, STOPPED)


def drive(session: Session, seat: AbstractContextManager[Player], programme: Programme) -> tuple[Result, Path]:
    def work(session: Session) -> Outcome | str:
        with seat as player:
            return programme.run(player, paused=lambda: bool(session.remote and session.remote.paused))

    return session.run(work, planned_rounds(programme)), session.folder.path


def _heed(session: Session, check: Check) -> None:
    if check.status != "ok":
        session.trouble("bench", str(check))


def _check_up(session: Session, camera: Camera, rounds: int | None) -> None:
    """Only a full disk stops a run here: a poor picture may be an attract screen, which soon passes."""
    if (disk := check_disk(session.folder.path, 0 if session.setup.disk_budget else rounds or 0)).status == "problem":
        raise RigError(str(disk))
    frame = camera.frame()
    for check in (disk, *check_picture(frame.image, session.reader, frame.lossless)):
        _heed(session, check)


class PlayableBench:
    """A cabinet's bench, checked as far as it can be before a run folder is made."""

    def __init__(self, path: Path, bench: Bench, profile: Profile) -> None:
        if bench.actuator is None:
            raise InputError("the bench has no [actuator], so the rig cannot play; `rig watch` needs none")
        if is_film(bench.camera.source):
            raise InputError(
                f'camera.source {bench.camera.source!r} is not "screen", "usb:NAME", a device or a URL; for a film, use `rig watch`'
            )
        check_playable(profile, bench.actuator.allow_cash_out)
        self._bench, self.actuator, self._wear = bench, bench.actuator, wear_file(path)
        self._stacker = open_stacker(bench.stacker) if bench.stacker else None
        self._worn = check_wear(self._wear)

    @contextmanager
    def seat(self, session: Session, rounds: int | None) -> Iterator[Player]:
        bench = self._bench
        _heed(session, self._worn)
        with session_camera(session, bench.camera) as camera:
            _check_up(session, camera, rounds)
            with wired(
                session,
                camera,
                self.actuator,
                self._stacker,
                sas=bench.sas,
                latency=bench.camera.latency,
                wear=self._wear,
            ) as player:
                yield player


def run_bench(
    path: Path, bench: Bench, setup: Setup, programme: Programme, out: Path | None, resume: bool = False
) -> tuple[Result, Path]:
    playable, setup = PlayableBench(path, bench, setup.profile), setup.at(path, bench)
    limits = [limit for limit in (programme.most_staked, playable.actuator.spend_limit) if limit]
    with hold_bench(path, bench):
        earlier = read_earlier(out) if out and resume else None
        if out and earlier:
            earlier.check(setup.start(), out)
            if earlier.complete:
                return read_result(out), out
        programme = replace(programme, most_staked=min(limits, default=None), after=earlier.plan if earlier else None)
        session = open_session(setup, out, WallClock(), earlier)
        return drive(session, playable.seat(session, programme.rounds), programme)


def watch_bench(
    path: Path, bench: Bench, setup: Setup, video: Path | None, rounds: int | None, out: Path | None
) -> tuple[Result, Path]:
    if video and not video.is_file():
        raise InputError(f"{video}: no such file")
    settings = bench.camera.model_copy(update={"source": str(video.absolute())}) if video else bench.camera
    with ExitStack() as stack:
        film = stack.enter_context(closing(open_film(settings.source))) if is_film(settings.source) else None
        stack.enter_context(nullcontext() if film else hold_bench(path, bench))
        session = open_session(setup.at(path, bench), out, WallClock())

        def work(session: Session) -> str:
            camera = (
                shown(session, through_lens(film, settings))
                if film
                else stack.enter_context(session_camera(session, settings))
            )
            if not film:
                _check_up(session, camera, rounds)
            observer = Observer(camera, session.reader, session.folder, session.record)
            while rounds is None or len(session.auditor.rounds) < rounds:
                # A person may leave the machine at any screen, for any time.
                with suppress(NeverSettled):
                    observer.watch(WATCH_STEP)
            return f"{rounds} rounds were watched"

        return session.run(lambda session: watched(session, work, film)), session.folder.path
