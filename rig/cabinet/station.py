"""The cabinet station: the rig reads a screen, and presses buttons. Its auditor, observer and player are made here."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from rig.cabinet.auditor import Auditor
from rig.cabinet.checks import CabinetChecks, check_picture
from rig.cabinet.controls import Controls
from rig.cabinet.files import load_cabinet_profile
from rig.cabinet.frames import ScreenRereader, ScreenRetention
from rig.cabinet.game import Game
from rig.cabinet.kit import GameKit
from rig.cabinet.meter_watch import MeterWatch
from rig.cabinet.observer import NeverSettled, Observer
from rig.cabinet.panel import Panel, check_reach
from rig.cabinet.player import Player
from rig.cabinet.profile import CabinetProfile
from rig.cabinet.programme import Programme
from rig.cabinet.wiring import Wiring, wiring_of
from rig.devices.actuator import Actuator
from rig.devices.drivers import open_pointer_driver
from rig.devices.frames import Camera
from rig.devices.sas import SasLink
from rig.devices.sas_feed import SasFeed
from rig.errors import InputError
from rig.files import sources, toml
from rig.judging.trials import ACCUSING
from rig.record.folder import RunFolder
from rig.report.plots import randomness_plot
from rig.report.section import Drawings, Section
from rig.run.bench_checks import Check, check_wear
from rig.run.devices import hold_bench, report_check, require_disk, session_actuator, session_camera
from rig.run.options import RunOptions
from rig.run.requests import ReplayRequest, RunRequest, WatchRequest
from rig.run.session import Session
from rig.run.start import network_hashes
from rig.run.station import Examination, Job, StationBench, Watcher
from rig.schema.bench import Bench, CameraSettings, Corners
from rig.schema.journal import Event, Outcome, Start, Timed
from rig.schema.result import Result
from rig.vision import text
from rig.vision.screen import ScreenReader

NETWORKS = ("finder", "reader", "meter")
RUN_ROUNDS = 100
COVER_ROUNDS = 2000
"""The rounds that a run plays if it is given no other end, and the most that it plays to cover the rare cases."""
WATCH_STEP = 60.0

CabinetSession = Session[CabinetProfile, ScreenReader, Auditor[Any]]
Seat = Callable[[CabinetSession], AbstractContextManager[Player[Any]]]
"""Opens a cabinet's devices for a session, and gives the player that uses them."""


def _check_bench(session: CabinetSession, camera: Camera, rounds: int | None) -> None:
    """Only a full disk stops a run here: a poor picture may be an attract screen, which soon passes."""
    require_disk(session, rounds)
    frame = camera.frame()
    for check in check_picture(frame.image, session.reader, frame.lossless):
        report_check(session, check)


@contextmanager
def _watching(session: CabinetSession, observer: Observer, bench: Bench, live: bool) -> Iterator[Callable[[], object]]:
    """Yields the step that a watch repeats. It reads the SAS meters too, if the bench asks for that."""
    if not (live and bench.sas and bench.sas.watch):
        yield partial(observer.watch, WATCH_STEP)
        return
    with closing(SasFeed(bench.sas, session.clock, partial(session.trouble, "sas"))) as feed:
        lag = session.profile.timing.second_look
        yield MeterWatch(observer, feed.take, session.record, meter_lag=lag, camera_latency=bench.camera.latency).watch


class CabinetStation:
    kind = "cabinet"
    options = frozenset({"suite", "cover", "bet", "minutes", "max_staked"})
    bench_settings = frozenset({"sas", "table", "credit_wait", "people_add_money"})
    default_corners = None
    events: TypeAdapter[Event] = TypeAdapter(Event)

    def __init__(self, games: Sequence[GameKit[Any]]) -> None:
        """A profile whose `rules.base` is no game's is held to the first, which says what is wrong with it."""
        self._games = games

    def kit(self, profile: CabinetProfile) -> GameKit[Any]:
        return next(kit for kit in self._games if isinstance(profile, kit.profile_type))

    # The auditor, the observer and the player

    def game(self, profile: CabinetProfile) -> Game[Any]:
        return self.kit(profile).game(profile)

    def auditor(self, start: Start[CabinetProfile]) -> Auditor[Any]:
        return Auditor(start, self.game(start.profile))

    def audit(self, start: Start[CabinetProfile], events: Iterable[Timed]) -> Result:
        """Judges a whole journal."""
        auditor = self.auditor(start)
        for event in events:
            auditor.feed(event)
        return auditor.finish()

    def observer(
        self,
        camera: Camera,
        reader: ScreenReader,
        folder: RunFolder,
        record: Callable[[Timed], None],
        *,
        profile: CabinetProfile,
        latency: float = 0.0,
        is_watch: bool = False,
    ) -> Observer:
        return Observer(camera, reader, folder, record, self.game(profile), latency, is_watch)

    @contextmanager
    def player(self, session: CabinetSession, camera: Camera, wiring: Wiring) -> Iterator[Player[Any]]:
        """Opens the actuator and the SAS line. Every button is released at the end."""
        profile = session.profile
        with ExitStack() as stack:
            if wiring.display:
                actuator = stack.enter_context(closing(open_pointer_driver(wiring.display, profile.screen.size)))
            else:
                actuator = stack.enter_context(session_actuator(session, wiring.actuator, wiring.wear))
            sas = None
            if wiring.sas:
                sas = stack.enter_context(closing(SasLink(wiring.sas, session.clock, partial(session.trouble, "sas"))))
            controls = self.controls(session, camera, actuator, wiring.latency, wiring.actuator.allow_cash_out)
            yield Player(self.game(profile), controls, session.record, wiring.stacker, sas, session.options.credit_wait)

    def controls(
        self, session: CabinetSession, camera: Camera, actuator: Actuator, latency: float, may_cash_out: bool = False
    ) -> Controls[Any]:
        """Takes devices that are open. Raises RigError unless the actuator can press every button."""
        profile = session.profile
        check_reach(actuator, profile.buttons)
        observer = self.observer(
            camera, session.reader, session.folder, session.record, profile=profile, latency=latency
        )
        panel = Panel(actuator, profile, session.clock, session.record, observer, may_cash_out)
        return Controls(self.game(profile), observer, panel, session.record)

    # Profiles

    def profile_type(self, settings: Mapping[str, Any]) -> type[CabinetProfile] | None:
        if "seats" in settings or "board" in settings:
            return None
        return self.kit_for(settings.get("rules")).profile_type

    def kit_for(self, rules: object) -> GameKit[Any]:
        """Takes a profile's `[rules]` table as it is parsed."""
        base = None
        if isinstance(rules, dict):
            base = rules.get("base")
        return next((kit for kit in self._games if base in kit.bases), self._games[0])

    def rules_table(self, name: str) -> dict[str, Any]:
        """Takes a built-in game, a rules file or a profile. Returns the `[rules]` that it declares, checked."""
        bases = [base for kit in self._games for base in kit.bases]
        if name in bases:
            return self.kit_for({"base": name}).declared_rules({"base": name}, Path(name), "")
        path = Path(name)
        if not path.suffix and not path.exists():
            raise InputError(f"unknown rules {name!r}; give {', '.join(bases)} or a TOML file")
        settings, source = toml.parse(path)
        if isinstance(settings.get("rules"), dict):
            settings = settings["rules"]
        return self.kit_for(settings).declared_rules(settings, path, source)

    def load_profile(self, path: Path) -> CabinetProfile:
        model = self.profile_type(toml.parse(path)[0])
        if model is None:
            raise InputError(f"{path}: not a cabinet's profile")
        return load_cabinet_profile(model, path)

    def attachments(self, profile: CabinetProfile) -> dict[str, Path]:
        if profile.taught:
            return {"taught": Path(profile.taught)}
        return {}

    def with_attachments(self, profile: CabinetProfile, files: Mapping[str, Path]) -> CabinetProfile:
        return profile.model_copy(update={role: str(path) for role, path in files.items()})

    def clause_titles(self, profile: CabinetProfile) -> Mapping[str, str]:
        return {clause.id: clause.title for clause in self.game(profile).clauses}

    # Reading

    def model_hashes(self, models: Path | None) -> dict[str, str]:
        return network_hashes(NETWORKS, models) | text.fingerprint()

    def reader(self, profile: CabinetProfile, corners: Corners, models: Path | None) -> ScreenReader:
        text.load()
        return ScreenReader(profile, corners, models)

    def retention(self, profile: CabinetProfile) -> ScreenRetention:
        return ScreenRetention(look_back=profile.habits.recall_games)

    # Commands

    def playable_wiring(self, at: StationBench[CabinetProfile]) -> Wiring:
        """Raises InputError if the rig cannot play this bench with this profile."""
        wiring = wiring_of(at.file, at.bench)
        self.kit(at.profile).check_playable(at.profile, wiring.actuator.allow_cash_out)
        return wiring

    @contextmanager
    def seat(
        self, session: CabinetSession, settings: CameraSettings, wiring: Wiring, rounds: int | None = None
    ) -> Iterator[Player[Any]]:
        """Opens a real bench's devices, and checks that it is fit for this many rounds."""
        if wiring.wear:
            report_check(session, check_wear(wiring.wear))
        with session_camera(session, settings) as camera:
            _check_bench(session, camera, rounds)
            with self.player(session, camera, wiring) as player:
                yield player

    def job(self, options: RunOptions[CabinetProfile], seat: Seat, programme: Programme) -> Job[CabinetProfile]:
        """Returns the job of playing the programme. A resumed run goes on from its last plan."""

        def work(session: CabinetSession) -> Outcome:
            after = None
            if session.earlier:
                after = session.earlier.plan
            with seat(session) as player:
                return replace(programme, after=after).run(player, session.auditor, session.paused)

        return Job(self, options, work, programme.planned_rounds)

    def _programme(self, profile: CabinetProfile, request: RunRequest, wiring: Wiring) -> Programme:
        kit = self.kit(profile)
        script = kit.script(profile, request.script, request.suite, wiring.abilities)
        kit.check_bet(profile, request.bet)
        rounds = request.rounds
        if rounds is None and request.minutes is None and request.max_staked is None:
            if request.cover:
                rounds = COVER_ROUNDS
            elif not script:
                rounds = RUN_ROUNDS
        limits = [limit for limit in (request.max_staked, wiring.actuator.spend_limit) if limit]
        return Programme(
            script=script,
            rounds=rounds,
            then_free=bool(request.cover),
            strategy=request.strategy,
            cover=request.cover,
            minutes=request.minutes,
            most_staked=min(limits, default=None),
            bet=request.bet,
        )

    def play(
        self, at: StationBench[CabinetProfile], request: RunRequest, options: RunOptions[CabinetProfile]
    ) -> Job[CabinetProfile]:
        wiring = self.playable_wiring(at)
        programme = self._programme(at.profile, request, wiring)
        options = replace(options, sources={**options.sources, **sources.of_script(request.script, programme.script)})
        seat = partial(self.seat, settings=at.bench.camera, wiring=wiring, rounds=programme.rounds)
        return replace(self.job(options, seat, programme), hold=partial(hold_bench, at))

    def watcher(self, at: StationBench[CabinetProfile], request: WatchRequest) -> Watcher:
        def watch(session: CabinetSession, camera: Camera, live: bool) -> str:
            if live:
                _check_bench(session, camera, request.rounds)
            observer = self.observer(
                camera, session.reader, session.folder, session.record, profile=at.profile, is_watch=True
            )
            with _watching(session, observer, at.bench, live) as watch_a_while:
                # Only the next deal shows that a round has been paid all that it will be.
                while request.rounds is None or session.auditor.begun() <= request.rounds:
                    # A person may leave the machine at any screen, for any time.
                    with suppress(NeverSettled):
                        watch_a_while()
            return f"{request.rounds} rounds were watched"

        return watch

    def rereader(
        self, recorded: Start[CabinetProfile], profile: CabinetProfile, request: ReplayRequest
    ) -> ScreenRereader:
        size = recorded.profile.screen.size
        if recorded.corners == "full" and profile.screen.size != size:
            raise InputError(f"the run's screen is {size}, and the profile's is {profile.screen.size}")
        return ScreenRereader(profile)

    def check(self, at: StationBench[CabinetProfile], examination: Examination[ScreenReader]) -> list[Check]:
        observer = partial(self.observer, profile=at.profile, latency=at.bench.camera.latency)
        return CabinetChecks(at, examination, observer).run()

    # Reports

    def section(self, profile: CabinetProfile, result: Result) -> Section:
        return self.kit(profile).section(profile, result)

    def plots(self, auditor: Auditor[Any], result: Result) -> Drawings:
        plots = {}
        for finding in result.findings:
            trial = auditor.trials.get(finding.clause)
            if trial and not finding.exhibits:
                plots[finding.frame] = partial(randomness_plot, trial.games, trial.tests, ACCUSING)
        return plots
