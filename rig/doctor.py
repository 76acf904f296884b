"""The whole examination of one or more benches."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import ClassVar

from rig.cabinet.observer import Observer
from rig.cabinet.panel import Panel
from rig.cabinet.still import Phase
from rig.devices.actuator import Actuator, SerialActuator
from rig.devices.camera import is_film, open_camera
from rig.devices.clock import WallClock
from rig.devices.drivers import open_actuator
from rig.devices.frames import Camera, EndOfVideo, Frame
from rig.devices.sas import SasLink
from rig.errors import InputError, RigError
from rig.files.settings import models_of
from rig.files.wear import wear_file
from rig.games.blackjack.profile import Profile
from rig.record.folder import RunFolder
from rig.run.bench_checks import Check, check_disk, check_picture, check_table, check_wear
from rig.run.runs import check_channels, hold_bench
from rig.schema.bench import Bench
from rig.schema.journal import Event, Response
from rig.table.keypad import Keypad
from rig.table.schema.profile import TableProfile
from rig.table.vision.zones import TableReader
from rig.vision import text
from rig.vision.screen import ScreenReader

RATE_SECONDS, SLOWEST_RATE, NIGHT_ROUNDS = 2.0, 7, 2000


def _harmless_pair(profile: Profile) -> tuple[str, str] | None:
    """Two presses that stake nothing, and leave the machine as it was."""
    if {"help", "exit"} <= set(profile.buttons):
        return "help", "exit"
    steps = {button.changes_bet: name for name, button in profile.buttons.items() if button.changes_bet}
    return next(((steps[step], steps[-step]) for step in sorted(steps) if step > 0 and -step in steps), None)


@dataclass
class Viewpoint:
    """A station's camera."""

    path: Path
    bench: Bench
    checks: list[Check] = field(default_factory=list, kw_only=True)
    frame: Frame | None = field(default=None, kw_only=True)
    station: ClassVar[str] = ""

    def __post_init__(self) -> None:
        self._clock = WallClock()
        self._camera: Camera | None = None

    def _warn(self, finding: str) -> None:
        self.checks.append(Check("camera", "warning", finding, "try another value, USB socket or cable"))

    def open_camera(self, stack: ExitStack) -> None:
        settings = self.bench.camera.model_copy(update={"reconnect": 0.0})
        try:
            self._camera = stack.enter_context(closing(open_camera(settings, self._clock, self._warn)))
        except RigError as error:
            advice = "check camera.source, the cable, and that no other program has the camera"
            self.checks.append(Check("camera", "problem", str(error), advice))

    def time_camera(self) -> None:
        if not self._camera:
            return
        try:
            first = self.frame = self._camera.frame()
            count = 0
            with suppress(EndOfVideo):
                while self.frame.t - first.t < RATE_SECONDS:
                    self.frame, count = self._camera.frame(), count + 1
        except (RigError, EndOfVideo) as error:
            self._camera = None
            return self.checks.append(Check("camera", "problem", str(error), "check its cable and its power"))
        rate, (height, width) = count / max(self.frame.t - first.t, 1e-3), self.frame.image.shape[:2]
        advice = "give each camera a USB controller of its own, lower camera.size, or shorten the exposure"
        self.checks.append(
            Check.of("camera", rate >= SLOWEST_RATE, f"{width} by {height}, {rate:.0f} frames a second", advice)
        )


@dataclass
class TablePatient(Viewpoint):
    profile: TableProfile
    reader: TableReader | None = None
    station: ClassVar[str] = "table"

    def _keypad(self) -> Check:
        if not self.bench.keypad:
            return Check("keypad", "unchecked", "the bench has none, so bets and looks need a typed log")
        try:
            with closing(Keypad(self.bench.keypad)) as keypad:
                return Check("keypad", "ok", keypad.name)
        except RigError as error:
            return Check("keypad", "problem", str(error), "check [keypad] against the ports listed")

    def examine(self, stack: ExitStack, may_press: bool, out: Path) -> None:
        try:
            self.reader = TableReader(self.profile, self.bench.camera.corners, models_of(self.bench))
            self.checks.append(Check("models", "ok", "they match their checksums, and load"))
        except InputError as error:
            self.checks.append(Check("models", "problem", str(error), "install vlt-rig again, or correct `models`"))
        if self.frame and self.reader:
            self.checks += check_table(self.frame.image, self.reader)
        self.checks += [self._keypad(), check_disk(out, NIGHT_ROUNDS)]


@dataclass
class Patient(Viewpoint):
    profile: Profile
    reader: ScreenReader | None = None

    def _models(self) -> Check:
        try:
            self.reader = ScreenReader(self.profile, self.bench.camera.corners, models_of(self.bench))
            text.load()
        except (InputError, RigError) as error:
            return Check("models", "problem", str(error), "install vlt-rig again, or correct `models` or `taught`")
        return Check("models", "ok", "they match their checksums, and load")

    def _actuator(self, stack: ExitStack, may_press: bool) -> Iterator[Check]:
        if not (settings := self.bench.actuator):
            yield Check("actuator", "unchecked", "the bench has none, so it can only watch")
            return
        if settings.driver != "rig":
            yield check_wear(wear_file(self.path))
        try:
            actuator = stack.enter_context(closing(open_actuator(settings.model_copy(update={"reconnect": 0.0}))))
            check_channels(actuator, self.profile)
            lamps = actuator.lamps() if isinstance(actuator, SerialActuator) else []
        except RigError as error:
            advice = "check [actuator] against the ports listed; on Linux, you must be in the dialout group"
            yield Check("actuator", "problem", str(error), advice)
            return
        inputs = ", lamp inputs " + " ".join("lit" if lit else "dark" for lit in lamps) if lamps else ""
        yield Check("actuator", "ok", f"{actuator.name}, {actuator.channels} channels{inputs}")
        yield self._latency(actuator) if may_press else Check("latency", "unchecked", "nothing was pressed")

    def _latency(self, actuator: Actuator) -> Check:
        pair, respond = _harmless_pair(self.profile), self.profile.timing.respond
        if not pair:
            return Check("latency", "unchecked", "the profile has no button that is safe to try; each run measures it")
        if not (self._camera and self.reader and self.reader.aim.corners is not None) or is_film(
            self.bench.camera.source
        ):
            return Check("latency", "unchecked", "it needs a live view of the screen")
        events: list[Event] = []
        try:
            with TemporaryDirectory() as scratch, closing(RunFolder(Path(scratch))) as folder:
                observer = Observer(self._camera, self.reader, folder, events.append, self.bench.camera.latency)
                panel = Panel(actuator, self.profile, self._clock, events.append, observer.latency)
                if observer.phase_of(observer.settle()) is not Phase.IDLE:
                    return Check("latency", "unchecked", "a round is in play")
                for button in pair * 2:
                    observer.idle(self.profile.timing.still)
                    panel.press(button)
                    if not observer.await_change(respond):
                        advice = f"check that channel {self.profile.buttons[button].channel} is wired across its switch"
                        return Check("latency", "problem", f"the screen did not answer {button}", advice)
        except RigError as error:
            return Check("latency", "problem", str(error).partition(" (frames/")[0], "put the game on the screen")
        delays = sorted(event.delay for event in events if isinstance(event, Response)) or [0.0]
        finding = f"{delays[0]:.2f} to {delays[-1]:.2f} s from press to picture, with {' and '.join(pair)}"
        return Check.of(
            "latency", delays[-1] < 1, finding, "a cut during the pay will come late; turn the stream's buffering off"
        )

    def _sas(self) -> Iterator[Check]:
        if not self.bench.sas:
            return
        try:
            with closing(SasLink(self.bench.sas.model_copy(update={"reconnect": 0.0}), self._clock)) as link:
                meters = link.read().meters
        except RigError as error:
            yield Check("SAS", "problem", str(error), "check [sas], and the machine's own SAS settings")
            return
        yield Check("SAS", "ok", ", ".join(f"{name.replace('_', ' ')} {count}" for name, count in meters.items()))

    def examine(self, stack: ExitStack, may_press: bool, out: Path) -> None:
        self.checks.append(self._models())
        if self.frame and self.reader:
            self.checks += check_picture(self.frame.image, self.reader, self.frame.lossless)
        self.checks += [*self._actuator(stack, may_press), *self._sas(), check_disk(out, NIGHT_ROUNDS)]


def examine(patients: Sequence[Patient | TablePatient], may_press: bool, out: Path) -> None:
    with ExitStack() as stack:
        for patient in patients:
            stack.enter_context(hold_bench(patient.path, patient.bench, patient.station))
            patient.open_camera(stack)
        # All at once: cameras that each work alone can exhaust a USB bus together.
        with ThreadPoolExecutor(len(patients)) as pool:
            others = [pool.submit(patient.time_camera) for patient in patients[1:]]
            patients[0].time_camera()
        for other in others:
            other.result()
        for patient in patients:
            patient.examine(stack, may_press, out)
