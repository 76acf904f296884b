"""Opens the actuator that a bench file names: the rig's own firmware, a built-in driver, or a plug-in."""

from collections.abc import Callable
from contextlib import closing
from importlib.metadata import EntryPoint, entry_points

from pydantic import ValidationError

from rig.devices.actuator import Actuator, SerialActuator
from rig.devices.camera import ScreenCapture
from rig.devices.clock import WallClock
from rig.devices.line import Report
from rig.devices.pointer import PointerActuator, open_pointer
from rig.devices.relays import Board, RelayActuator
from rig.errors import InputError
from rig.schema.bench import POINTER, ActuatorSettings, CameraSettings

GROUP = "rig.actuators"
_BUILT_IN = {
    "modbus": "modbus:Modbus",
    "waveshare": "modbus:Waveshare",
    "lcus": "lcus:Lcus",
    "numato": "numato:Numato",
    "firmata": "firmata:Firmata",
}


def installed() -> dict[str, EntryPoint]:
    """Returns the relay drivers by name. A plug-in cannot replace one that is built in."""
    drivers = {point.name: point for point in entry_points(group=GROUP)}
    for name, place in _BUILT_IN.items():
        drivers[name] = EntryPoint(name, f"rig.devices.boards.{place}", GROUP)
    return drivers


def _driver(name: str) -> Callable[..., Board]:
    drivers = installed()
    if name not in drivers:
        raise InputError(
            f"actuator.driver: {name!r} is not installed; the drivers are rig, {POINTER}, {', '.join(drivers)}"
        )
    try:
        driver: Callable[..., Board] = drivers[name].load()
    except Exception as error:  # a third party's code
        raise InputError(f"actuator.driver: {name!r} cannot be loaded: {error!r}") from error
    return driver


def open_pointer_driver(camera: CameraSettings, screen: tuple[int, int]) -> Actuator:
    """Takes the size of the profile's screen, which fills what the camera captures. Raises RigError with no display."""
    with closing(ScreenCapture(camera.region, camera.display, WallClock())) as capture:
        return PointerActuator(open_pointer(camera.display), screen, capture.area)


def open_actuator(settings: ActuatorSettings, report: Report = lambda text: None) -> Actuator:
    """Raises InputError if the driver or its options are wrong, and RigError if the device does not answer."""
    if settings.driver == "rig":
        return SerialActuator(settings.port, settings.baud or 115200, reconnect=settings.reconnect, report=report)
    if settings.driver == POINTER:
        raise InputError("actuator.driver: the pointer has no channels, and plays only a cabinet's screen")
    driver = _driver(settings.driver)
    options = dict(settings.options)
    if settings.baud:
        options["baud"] = settings.baud

    def open_board() -> Board:
        try:
            return driver(settings.port, **options)
        except ValidationError as invalid:
            error = invalid.errors()[0]
            cause = error["msg"]
            if error["type"].startswith("unexpected"):
                cause = "not an option"
            raise InputError(f"actuator.options.{error['loc'][0]}, for {settings.driver}: {cause}") from None
        except TypeError as error:
            raise InputError(f"actuator.options, for {settings.driver}: {error}") from error

    return RelayActuator(
        f"the {settings.driver} board on {settings.port}",
        open_board,
        active_low=settings.active_low,
        reconnect=settings.reconnect,
        report=report,
    )
