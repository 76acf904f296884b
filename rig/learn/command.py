"""What `rig learn` does with a bench file or a run. Each raises InputError for a bad request, before anything is pressed."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

from rig.devices.actuator import Actuator
from rig.devices.camera import is_film, open_camera
from rig.devices.clock import WallClock
from rig.devices.drivers import open_actuator, open_pointer_driver
from rig.devices.frames import EndOfVideo
from rig.errors import InputError
from rig.files import toml, writer
from rig.files.settings import models_of, profile_path, with_whole_paths
from rig.learn import amend
from rig.learn.draft import Settings
from rig.learn.learner import Learner, Learning
from rig.learn.limits import Limits
from rig.learn.machine import FollowedCamera, Machine, check_controls, measure_screen
from rig.learn.outcome import Learnt, stored
from rig.learn.questions import Operator, Unanswered
from rig.learn.snapshots import Readers
from rig.record.folder import claim_folder
from rig.record.visit import read_result
from rig.run.devices import hold_devices
from rig.run.requests import refuse
from rig.schema.bench import POINTER, Bench
from rig.stations import CABINET, read_journal

USUAL_MINUTES = 10.0


@dataclass(frozen=True, kw_only=True)
class LearnRequest:
    """Each field is the option of the same name."""

    bench_file: Path
    rules: str
    out: Path | None = None
    minutes: float | None = None
    max_staked: Decimal | None = None
    video: Path | None = None
    watch: bool = False
    channels: tuple[int, ...] = ()
    screen: tuple[int, int] | None = None


def _bench(request: LearnRequest) -> Bench:
    """Returns the bench with the camera that is to be used, and with no actuator if a person plays."""
    bench = with_whole_paths(request.bench_file, toml.load(Bench, request.bench_file))
    if request.video:
        if not request.video.is_file():
            raise InputError(f"{request.video}: no such file")
        camera = bench.camera.model_copy(update={"source": str(request.video.absolute())})
        bench = bench.model_copy(update={"camera": camera})
    if request.watch or is_film(bench.camera.source):
        refuse("learning by watching", channels=request.channels, max_staked=request.max_staked)
        return bench.model_copy(update={"actuator": None})
    if bench.actuator is None:
        raise InputError("the bench has no [actuator], so the rig cannot play; give --watch or --video")
    return bench


def _limits(request: LearnRequest, bench: Bench) -> Limits:
    minutes = request.minutes or USUAL_MINUTES
    if is_film(bench.camera.source):
        minutes = request.minutes or math.inf
    amounts = [request.max_staked]
    if bench.actuator:
        amounts.append(bench.actuator.spend_limit)
    return Limits(seconds=60 * minutes, most_staked=min(filter(None, amounts), default=None))


def _touch_size(request: LearnRequest, actuator: Actuator) -> tuple[int, int]:
    if size := request.screen or actuator.touch_size():
        return size
    raise InputError(f"{actuator.name} does not say how many pixels its screen has; give --screen, as in 1920x1080")


@contextmanager
def _opened(request: LearnRequest, bench: Bench, operator: Operator, warn: Callable[[str], None]) -> Iterator[Machine]:
    """Every button is released at the end."""
    clock, settings = WallClock(), bench.actuator
    with ExitStack() as stack:
        if not is_film(bench.camera.source):
            stack.enter_context(hold_devices(request.bench_file, bench, CABINET.kind))
        camera = stack.enter_context(closing(open_camera(bench.camera, clock, warn)))
        size = request.screen or measure_screen(camera, bench.camera.corners)
        actuator = None
        if settings and settings.driver == POINTER:
            actuator = stack.enter_context(closing(open_pointer_driver(bench.camera, size)))
        elif settings:
            actuator = stack.enter_context(closing(open_actuator(settings, warn)))
        if actuator:
            check_controls(actuator, request.channels)
        if actuator and not request.channels:
            size = _touch_size(request, actuator)
        yield Machine(
            camera=FollowedCamera(camera, operator),
            clock=clock,
            corners=bench.camera.corners,
            size=size,
            actuator=actuator,
            channels=request.channels,
            latency=bench.camera.latency,
            models=models_of(bench),
        )


def learn(request: LearnRequest, operator: Operator, warn: Callable[[str], None]) -> Learnt:
    """Raises RigError if a device fails."""
    bench = _bench(request)
    profile = profile_path(request.bench_file, bench)
    if not profile.parent.is_dir():
        raise InputError(f"{request.bench_file}: profile: no such folder as {profile.parent}")
    start = {"format": 1, "name": profile.stem, "rules": CABINET.rules_table(request.rules)}
    try:
        with _opened(request, bench, operator, warn) as machine:
            folder = claim_folder(request.out, "learn")
            learning = Learner(machine, start, _limits(request, bench), folder, operator).learn()
    except EndOfVideo:
        raise InputError(f"{bench.camera.source}: the film ends before it shows a screen") from None
    except Unanswered as unanswered:
        folder = claim_folder(request.out, "learn")
        learning = Learning(questions=[unanswered.question])
    return stored(learning, profile, folder)


def _additions(before: Mapping[str, Any], after: Settings) -> list[str]:
    primer = CABINET.kit_for(after["rules"]).primer(after["rules"])
    added = []
    for seat, zone in primer.zones_of(after).items():
        if list(zone["box"]) != list(primer.zones_of(before)[seat]["box"]):
            added.append(f"{seat}.box is now {list(zone['box'])}")
    for claim, phrases in after.get("phrases", {}).items():
        known = before.get("phrases", {}).get(claim, ())
        added += [f"phrases.{claim} has {phrase!r}" for phrase in phrases if phrase not in known]
    return added


def learn_from_run(run: Path, profile: Path | None, models: Path | None) -> tuple[Path, list[str]]:
    """Adds to the run's profile, or to this one. Returns its path, and each addition in words."""
    start, _ = read_journal(run, CABINET)
    if profile is None:
        source = start.sources.get("profile")
        if source is None or source.path is None or not Path(source.path).is_file():
            raise InputError(f"{run}: its profile is not where the run found it; give --profile")
        profile = Path(source.path)
    loaded = CABINET.load_profile(profile)
    if loaded.screen.size != start.profile.screen.size:
        raise InputError(f"the run's screen is {start.profile.screen.size}, and the profile's is {loaded.screen.size}")
    before = toml.parse(profile)[0]
    primer = CABINET.kit(loaded).primer(before["rules"])
    readers = Readers(primer, loaded.screen.size, models, loaded.screen.card)
    result = read_result(run)
    stake = max((round.bet for round in result.round_list if round.bet), default=None)
    after = amend.amended(before, amend.rounds_of(run, result, before, primer, readers), primer, stake)
    if additions := _additions(before, after):
        writer.write(profile, writer.render(profile, "", after))
    return profile, additions
