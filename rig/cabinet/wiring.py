"""The devices through which the rig plays a cabinet."""

from dataclasses import dataclass
from pathlib import Path

from rig.cabinet.kit import BenchAbilities
from rig.devices.camera import is_film
from rig.devices.stacker import Stacker, open_stacker
from rig.errors import InputError
from rig.files.wear import load_wear, wear_file
from rig.schema.bench import POINTER, ActuatorSettings, Bench, CameraSettings, SasSettings


@dataclass(frozen=True)
class Wiring:
    actuator: ActuatorSettings
    stacker: Stacker | None = None
    sas: SasSettings | None = None
    latency: float = 0.0
    """The least time from a press to the camera's picture of it."""
    wear: Path | None = None
    """The file that counts a relay board's operations."""
    display: CameraSettings | None = None
    """The captured display, for the pointer to click on."""

    @property
    def abilities(self) -> BenchAbilities:
        return BenchAbilities(can_stack=self.stacker is not None, may_cash_out=self.actuator.allow_cash_out)


def wiring_of(file: Path, bench: Bench) -> Wiring:
    """Opens no port. Raises InputError if the rig cannot play this bench."""
    if bench.actuator is None:
        raise InputError("the bench has no [actuator], so the rig cannot play; `rig watch` needs none")
    if is_film(bench.camera.source):
        raise InputError(
            f'camera.source {bench.camera.source!r} is not "screen", "usb:NAME", a device or a URL; for a film, use `rig watch`'
        )
    stacker = None
    if bench.stacker:
        stacker = open_stacker(bench.stacker)
    if bench.actuator.driver == POINTER:
        return Wiring(bench.actuator, stacker, bench.sas, bench.camera.latency, display=bench.camera)
    wear = wear_file(file)
    load_wear(wear)  # A damaged count is refused now, and not when the run adds to it.
    return Wiring(bench.actuator, stacker, bench.sas, bench.camera.latency, wear)
