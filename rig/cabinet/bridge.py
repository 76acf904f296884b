"""Stands where a game on this desktop would have an actuator, and turns each press into a click."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from rig.cabinet.buttons import Button
from rig.devices.pointer import Clicks, on_desktop, open_pointer
from rig.devices.ports import serve_port
from rig.devices.responder import Responder
from rig.errors import InputError
from rig.files import toml
from rig.files.settings import profile_path
from rig.schema.bench import Bench
from rig.schema.regions import Place, Screen

_LOOPBACK = "socket://127.0.0.1:"
_HIGHEST_PORT = 65535


class _ButtonLayout(BaseModel):
    """The part of any game's profile that the bridge reads. The run checks the rest."""

    name: str
    screen: Screen
    buttons: dict[str, Button] = {}


@dataclass(frozen=True)
class Bridge:
    machine: str
    port: str


@contextmanager
def serve_bridge(bench_file: Path) -> Iterator[Bridge]:
    """Listens on the bench's actuator port while the block lasts.

    Raises InputError if that is no loopback port or a button has no `click`, and RigError if the port is taken or
    the display cannot be opened.
    """
    bench = toml.load(Bench, bench_file)
    tcp_port = _tcp_port(bench_file, bench)
    profile = toml.load(_ButtonLayout, profile_path(bench_file, bench))
    places = _places(bench, profile.buttons, profile.screen.size)
    responder = Responder(Clicks(open_pointer(bench.camera.display), places), "vlt-rig pointer bridge")
    with serve_port(responder.receive, tcp_port) as port:
        yield Bridge(profile.name, port)


def _tcp_port(bench_file: Path, bench: Bench) -> int:
    if bench.actuator and bench.actuator.port.startswith(_LOOPBACK):
        digits = bench.actuator.port.removeprefix(_LOOPBACK)
        if digits.isdecimal() and int(digits) <= _HIGHEST_PORT:
            return int(digits)
    raise InputError(f"{bench_file}: actuator.port: the bridge listens there, so it must be like {_LOOPBACK}7021")


def _places(bench: Bench, buttons: Mapping[str, Button], screen: tuple[int, int]) -> dict[int, Place]:
    """Returns where on the desktop to click for each channel."""
    need = f"{bench.profile}: each of [buttons] needs `click = [x, y]`"
    if not buttons:
        raise InputError(need)
    area = bench.camera.region or (0, 0, *screen)
    places = {}
    for name, button in buttons.items():
        if button.click is None or button.channel is None:
            raise InputError(f"{need} and a `channel`; {name} lacks one")
        places[button.channel] = on_desktop(button.click, screen, area)
    return places
