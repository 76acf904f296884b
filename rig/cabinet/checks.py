"""Checks of a cabinet's bench: its picture, its actuator and its SAS line."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from rig.cabinet.observer import Observer
from rig.cabinet.panel import Panel, check_reach
from rig.cabinet.profile import CabinetProfile, Phase
from rig.devices.actuator import Actuator, SerialActuator
from rig.devices.camera import is_film
from rig.devices.drivers import open_actuator, open_pointer_driver
from rig.devices.frames import Camera
from rig.devices.sas import SasLink
from rig.errors import RigError
from rig.files.wear import wear_file
from rig.pixels import Image
from rig.record.folder import RunFolder
from rig.run.bench_checks import Check, check_wear
from rig.run.station import Examination, StationBench
from rig.schema.bench import POINTER, ActuatorSettings
from rig.schema.journal import Response, Timed
from rig.schema.reading import Reading
from rig.schema.regions import CREDIT, METERS, OPTIONS
from rig.vision import quality
from rig.vision.screen import ScreenReader

SMALLEST_SPAN = 9.0
"""Camera pixels from rank to suit. Abstentions set in below it."""
MOST_BLUR = 0.12
"""As a share of that span."""
LEAST_BRIGHTNESS = 140
MOST_BURNT = 0.03
MOST_BURNT_WITH_CARDS = 0.15
"""Shares of the screen. White cards are burnt out at a good exposure too."""
SLOWEST_RESPONSE = 1.0

ObserverFactory = Callable[[Camera, ScreenReader, RunFolder, Callable[[Timed], None]], Observer]


def _check_optics(seen: quality.Quality) -> Iterator[Check]:
    advice = "clean the lens and focus it; set camera.controls.focus if autofocus hunts"
    yield Check.of("focus", seen.blur <= MOST_BLUR * seen.span, f"a blur of {seen.blur:.1f} pixels", advice)

    too_dark = seen.brightest < LEAST_BRIGHTNESS
    most_burnt = MOST_BURNT
    if seen.span_seen:
        most_burnt = MOST_BURNT_WITH_CARDS
    too_bright = seen.burnt >= most_burnt
    finding = f"the brightest parts are at {seen.brightest:.0f} of 255, and {seen.burnt:.0%} is burnt out"
    if too_dark:
        advice = "raise camera.controls.exposure"
    else:
        advice = "lower camera.controls.exposure"
    yield Check.of("exposure", not too_dark and not too_bright, finding, advice)

    if seen.glare:
        advice = "shade the lamp that is reflected, or move the camera aside"
        yield Check("glare", "warning", f"it washes out {', '.join(seen.glare)}", advice)
    else:
        yield Check("glare", "ok", "none on what is read")


def _check_regions(reading: Reading) -> Check:
    unread = [name for name, meter in reading.texts.items() if name.startswith(METERS) and meter.text is None]
    if reading.texts[CREDIT].text == "":
        unread.append(CREDIT)
    unread += [name for name, lamp in reading.lamps.items() if name.startswith(OPTIONS) and lamp.lit is None]
    if not unread:
        return Check("profile", "ok", "every meter and option was read")
    advice = "if the game is on the screen, correct those boxes and colours"
    return Check("profile", "warning", f"not read: {', '.join(unread)}", advice)


def check_picture(frame: Image, reader: ScreenReader, captured: bool) -> Iterator[Check]:
    """Presses nothing. `captured` is for a screen capture, which has no optics to go wrong."""
    reading = reader.read(frame)
    corners = reader.aim.corners
    if reading is None or corners is None:
        advice = "get the whole screen in view, with some bezel round it, or give camera.corners"
        yield Check("screen", "problem", "none was found in the picture", advice)
        return
    yield Check("screen", "ok", "at " + ", ".join(f"[{x:.0f}, {y:.0f}]" for x, y in corners))

    seen = quality.assess(frame, corners, reader.profile, reader.recognizer)
    finding = f"{seen.span:.0f} pixels from rank to suit"
    if not seen.span_seen:
        finding += ", by estimate: no card is in view"
    advice = f"{SMALLEST_SPAN:.0f} are needed: move closer, zoom in, or raise camera.size"
    yield Check.of("index size", seen.span >= SMALLEST_SPAN, finding, advice)
    if not captured:
        yield from _check_optics(seen)
    yield _check_regions(reading)


def _harmless_pair(profile: CabinetProfile) -> tuple[str, str] | None:
    """Two presses that stake nothing, and leave the machine as it was."""
    if "help" in profile.buttons and "exit" in profile.buttons:
        return "help", "exit"
    by_step = {button.changes_bet: name for name, button in profile.buttons.items() if button.changes_bet}
    for step in sorted(by_step):
        if step > 0 and -step in by_step:
            return by_step[step], by_step[-step]
    return None


@dataclass(frozen=True)
class CabinetChecks:
    """All of `rig doctor`'s checks that are a cabinet's own."""

    at: StationBench[CabinetProfile]
    examination: Examination[ScreenReader]
    observer: ObserverFactory

    def run(self) -> list[Check]:
        checks: list[Check] = []
        frame = self.examination.frame
        reader = self.examination.reader
        if frame and reader:
            checks += check_picture(frame.image, reader, frame.lossless)
        with ExitStack() as stack:
            checks += self._actuator(stack)
        checks += self._sas()
        return checks

    def _actuator(self, stack: ExitStack) -> Iterator[Check]:
        settings = self.at.bench.actuator
        if not settings:
            yield Check("actuator", "unchecked", "the bench has none, so it can only watch")
            return
        if settings.driver not in ("rig", POINTER):
            yield check_wear(wear_file(self.at.file))
        try:
            actuator = stack.enter_context(closing(self._open(settings)))
            check_reach(actuator, self.at.profile.buttons)
            lamps = []
            if isinstance(actuator, SerialActuator):
                lamps = actuator.lamps()
        except RigError as error:
            advice = "check [actuator] against the ports listed; on Linux, you must be in the dialout group"
            if settings.driver == POINTER:
                advice = "check camera.display, and the profile's [buttons]"
            yield Check("actuator", "problem", str(error), advice)
            return
        finding = actuator.name
        if actuator.channels:
            finding += f", {actuator.channels} channels"
        if lamps:
            finding += ", lamp inputs " + " ".join("lit" if lit else "dark" for lit in lamps)
        yield Check("actuator", "ok", finding)
        yield self._latency(actuator)

    def _open(self, settings: ActuatorSettings) -> Actuator:
        if settings.driver == POINTER:
            return open_pointer_driver(self.at.bench.camera, self.at.profile.screen.size)
        return open_actuator(settings.model_copy(update={"reconnect": 0.0}))

    def _latency(self, actuator: Actuator) -> Check:
        if not self.examination.may_press:
            return Check("latency", "unchecked", "nothing was pressed")
        pair = _harmless_pair(self.at.profile)
        if not pair:
            return Check("latency", "unchecked", "the profile has no button that is safe to try; each run measures it")
        camera = self.examination.camera
        reader = self.examination.reader
        if not camera or not reader or reader.aim.corners is None or is_film(self.at.bench.camera.source):
            return Check("latency", "unchecked", "it needs a live view of the screen")

        profile = self.at.profile
        events: list[Timed] = []
        try:
            with TemporaryDirectory() as scratch, closing(RunFolder(Path(scratch))) as folder:
                observer = self.observer(camera, reader, folder, events.append)
                panel = Panel(actuator, profile, self.examination.clock, events.append, observer)
                if observer.phase_of(observer.settle()) is not Phase.IDLE:
                    return Check("latency", "unchecked", "a round is in play")
                for button in (*pair, *pair):
                    observer.idle(profile.timing.still)
                    panel.press(button)
                    if not observer.await_change(profile.timing.respond):
                        return Check("latency", "problem", f"the screen did not answer {button}", panel.advice(button))
        except RigError as error:
            # The frame that it names went with the scratch folder.
            return Check("latency", "problem", str(error).partition(" (frames/")[0], "put the game on the screen")

        delays = [event.delay for event in events if isinstance(event, Response)] or [0.0]
        finding = f"{min(delays):.2f} to {max(delays):.2f} s from press to picture, with {' and '.join(pair)}"
        advice = "a cut during the pay will come late; turn the stream's buffering off"
        return Check.of("latency", max(delays) < SLOWEST_RESPONSE, finding, advice)

    def _sas(self) -> Iterator[Check]:
        settings = self.at.bench.sas
        if not settings:
            return
        try:
            with closing(SasLink(settings.model_copy(update={"reconnect": 0.0}), self.examination.clock)) as link:
                meters = link.read().meters
        except RigError as error:
            yield Check("SAS", "problem", str(error), "check [sas], and the machine's own SAS settings")
            return
        yield Check("SAS", "ok", ", ".join(f"{name.replace('_', ' ')} {count}" for name, count in meters.items()))
