"""Checks one or more benches, at any station."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2

from rig.devices.attached import attached
from rig.devices.camera import open_camera
from rig.devices.clock import WallClock
from rig.devices.frames import Camera, EndOfVideo, Frame
from rig.errors import InputError, RigError
from rig.files.settings import models_of
from rig.pixels import Image
from rig.record.folder import claim_folder
from rig.report import annotate
from rig.run.bench_checks import Check, check_disk
from rig.run.devices import hold_bench
from rig.run.station import Examination, FrameReader, StationBench
from rig.schema.result import Exhibit
from rig.stations import load_stations
from rig.vision.screen import as_quad

RATE_SECONDS = 2.0
SLOWEST_RATE = 7
"""Frames a second."""
NIGHT_ROUNDS = 2000


class BenchCheck:
    """The checks of one station's part of a bench."""

    def __init__(self, at: StationBench[Any]) -> None:
        self.at = at
        self.checks: list[Check] = []
        self._clock = WallClock()
        self._camera: Camera | None = None
        self._frame: Frame | None = None
        self._reader: FrameReader | None = None

    def _warn_of_camera(self, finding: str) -> None:
        self.checks.append(Check("camera", "warning", finding, "try another value, USB socket or cable"))

    def open_camera(self, stack: ExitStack) -> None:
        settings = self.at.bench.camera.model_copy(update={"reconnect": 0.0})
        try:
            self._camera = stack.enter_context(closing(open_camera(settings, self._clock, self._warn_of_camera)))
        except RigError as error:
            advice = "check camera.source, the cable, and that no other program has the camera"
            self.checks.append(Check("camera", "problem", str(error), advice))

    def time_camera(self) -> None:
        if not self._camera:
            return
        count = 0
        try:
            first = self._frame = self._camera.frame()
            with suppress(EndOfVideo):
                while self._frame.t - first.t < RATE_SECONDS:
                    self._frame = self._camera.frame()
                    count += 1
        except (RigError, EndOfVideo) as error:
            self._camera = None
            self.checks.append(Check("camera", "problem", str(error), "check its cable and its power"))
            return
        rate = count / max(self._frame.t - first.t, 1e-3)
        height, width = self._frame.image.shape[:2]
        finding = f"{width} by {height}, {rate:.0f} frames a second"
        advice = "give each camera a USB controller of its own, lower camera.size, or shorten the exposure"
        self.checks.append(Check.of("camera", rate >= SLOWEST_RATE, finding, advice))

    def _load_models(self) -> Check:
        station, bench = self.at.station, self.at.bench
        try:
            self._reader = station.reader(self.at.profile, bench.camera.corners, models_of(bench))
        except (InputError, RigError) as error:
            return Check("models", "problem", str(error), "install vlt-rig again, or correct `models` or `taught`")
        return Check("models", "ok", "they match their checksums, and load")

    def check_station(self, may_press: bool, out: Path) -> None:
        self.checks.append(self._load_models())
        examination = Examination(self._reader, self._camera, self._frame, self._clock, may_press)
        self.checks += self.at.station.check(self.at, examination)
        self.checks.append(check_disk(out, NIGHT_ROUNDS))

    def view(self) -> Image | None:
        """Returns the camera's picture, with the profile's regions drawn on where they were found."""
        if self._frame is None:
            return None
        if self._reader is None or self._reader.aim.corners is None:
            return self._frame.image
        regions = tuple(name for name, _ in self.at.profile.boxes())
        exhibit = Exhibit(frame="", corners=as_quad(self._reader.aim.corners), regions=regions)
        return annotate.outlined(self._frame.image, exhibit, self.at.profile)


def check_benches(parts: Sequence[StationBench[Any]], may_press: bool, out: Path) -> list[BenchCheck]:
    """`out` is where runs would be written. Raises RigError if a bench is in use."""
    benches = [BenchCheck(at) for at in parts]
    if not benches:
        return []
    with ExitStack() as stack:
        for bench in benches:
            stack.enter_context(hold_bench(bench.at))
            bench.open_camera(stack)
        # All at once: cameras that each work alone can exhaust a USB bus together.
        with ThreadPoolExecutor(len(benches)) as pool:
            others = [pool.submit(bench.time_camera) for bench in benches[1:]]
            benches[0].time_camera()
        for other in others:
            other.result()
        for bench in benches:
            bench.check_station(may_press, out)
    return benches


@dataclass(frozen=True, kw_only=True)
class DoctorRequest:
    bench_files: Sequence[Path]
    may_press: bool
    out: Path | None
    """A new folder for each camera's view."""


@dataclass(frozen=True)
class Diagnosis:
    attached: dict[str, list[dict[str, str]]]
    benches: list[BenchCheck]
    views: list[Path]

    @property
    def has_problem(self) -> bool:
        return any(check.status == "problem" for bench in self.benches for check in bench.checks)


def _write_views(benches: Sequence[BenchCheck], folder: Path) -> list[Path]:
    paths = []
    for number, bench in enumerate(benches, 1):
        image = bench.view()
        if image is not None:
            path = folder / f"view-{number}.jpg"
            path.write_bytes(cv2.imencode(".jpg", image)[1].tobytes())
            paths.append(path)
    return paths


def diagnose(request: DoctorRequest) -> Diagnosis:
    """Lists what is plugged in, and checks the benches. Raises InputError for a bad file, and RigError if one is in use."""
    parts = [at for path in request.bench_files for at in load_stations(path).parts]
    devices = attached()
    if request.out:
        claim_folder(request.out, "doctor")
    benches = check_benches(parts, request.may_press, request.out or Path("runs"))
    views = []
    if request.out:
        views = _write_views(benches, request.out)
    return Diagnosis(devices, benches, views)
