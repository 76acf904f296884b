"""Serves an emulated cabinet or table to a rig in another process, and writes the bench file for it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from rig.devices.clock import WallClock
from rig.devices.ports import Receive, serve_port
from rig.emulator.machine import Emulator
from rig.emulator.stream import serve_stream
from rig.emulator.table.machine import TableEmulator, profile_text
from rig.record.folder import claim_folder
from rig.table.schema.profile import GAME as TABLE_GAME

_BENCH = """\
format = 1
profile = "profile.toml"

[camera]
source = "{url}/stream.mjpg"
{camera_settings}
[actuator]
port = {port}
{actuator_settings}
[{second_device}]
port = {second_port}

[stacker]
url = "{url}/deck"
"""


@dataclass(frozen=True, kw_only=True)
class EmulatorRequest:
    game: str
    seed: int
    fault: str | None = None
    skin: str | None = None
    card_folder: Path | None = None
    memory_file: Path | None = None
    attract: float | None = None
    out: Path | None = None
    http_port: int = 0
    tcp_port: int | None = None
    """Where presses are taken. With None, both serial ports are ptys where the system has them."""


@dataclass(frozen=True)
class _Station:
    emulator: Emulator | TableEmulator
    profile: str
    second_device: str
    """The bench file's name for the serial device that is not the actuator."""
    receive: Receive
    """That device's end of its port."""
    camera_settings: str = ""
    actuator_settings: str = ""


def _station(request: EmulatorRequest) -> _Station:
    if request.game == TABLE_GAME:
        table = TableEmulator(WallClock(), request.seed, request.fault)
        return _Station(table, profile_text(), "keypad", table.keypad, camera_settings='corners = "auto"\n')
    cabinet = Emulator(
        request.game,
        WallClock(),
        seed=request.seed,
        skin=request.skin,
        fault=request.fault,
        card_folder=request.card_folder,
        memory_file=request.memory_file,
        attract=request.attract,
    )
    no_limits = 'allow_cash_out = true\nspend_limit = "none"\n'
    return _Station(cabinet, cabinet.profile_text(), "sas", cabinet.sas.receive, actuator_settings=no_limits)


@contextmanager
def serve_emulator(request: EmulatorRequest) -> Iterator[dict[str, str]]:
    """Serves while the block lasts, and yields where its two ports, its stream and its bench file are.

    Raises InputError for an unknown game, skin or fault, and RigError if a port is taken.
    """
    station = _station(request)
    folder = claim_folder(request.out, "emulator")
    second_tcp_port = None
    if request.tcp_port is not None:
        second_tcp_port = 0
    with (
        serve_port(station.emulator.responder.receive, request.tcp_port) as port,
        serve_port(station.receive, second_tcp_port) as second_port,
        serve_stream(station.emulator, request.http_port) as url,
    ):
        bench = _BENCH.format(
            url=url,
            port=json.dumps(port),
            second_device=station.second_device,
            second_port=json.dumps(second_port),
            camera_settings=station.camera_settings,
            actuator_settings=station.actuator_settings,
        )
        (folder / "profile.toml").write_text(station.profile, "utf-8")
        (folder / "bench.toml").write_text(bench, "utf-8")
        yield {
            "port": port,
            station.second_device: second_port,
            "stream": f"{url}/stream.mjpg",
            "bench": str(folder / "bench.toml"),
        }
