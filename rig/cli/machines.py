"""rig emulate, bridge and faults: what stands on the machine's side of the serial line."""

import json
import secrets
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from rig.cli.common import Json, Out, console, print_json, print_table, stop_on_termination
from rig.cli.table import refuse
from rig.devices.clock import WallClock
from rig.devices.pointer import Clicks, open_pointer
from rig.devices.ports import serve_port
from rig.devices.responder import Responder
from rig.emulator.faults import FAULTS
from rig.emulator.faults.catalogue import Fault as CabinetFault
from rig.emulator.machine import Emulator
from rig.emulator.stream import serve_stream
from rig.emulator.table.faults import TABLE_FAULTS, TableFault
from rig.emulator.table.machine import TableEmulator, profile_text
from rig.errors import InputError
from rig.files.settings import load_bench
from rig.record.folder import claim_folder
from rig.table.schema.profile import GAME

Game = Annotated[str, typer.Option(metavar="G", help="sd-blackjack, surrender-deluxe or heads-up.")]
Seed = Annotated[
    int | None, typer.Option(metavar="S", help="For the shuffle and the optics. Default: a new one, which is printed.")
]
Fault = Annotated[str | None, typer.Option(metavar="F", help="Plant one of `rig faults`.")]
Skin = Annotated[str | None, typer.Option(metavar="NAME", help="classic or neon.")]
Cards = Annotated[Path | None, typer.Option(metavar="DIR", help="A folder of 52 card pictures to deal.")]
_LOOPBACK = "socket://127.0.0.1:"


def _serve_until_stopped() -> None:
    with suppress(KeyboardInterrupt):
        while True:
            time.sleep(3600)


def emulate(
    game: Game = "sd-blackjack",
    seed: Seed = None,
    fault: Fault = None,
    skin: Skin = None,
    cards: Cards = None,
    out: Out = None,
    memory: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Non-volatile memory: kept at each press, and resumed from.")
    ] = None,
    attract: Annotated[
        float | None,
        typer.Option(min=5, metavar="SECONDS", help="Show an attract screen at first, and when left so long."),
    ] = None,
    http_port: Annotated[int, typer.Option(min=0, max=65535, help="For the stream. Default: any free port.")] = 0,
    tcp_port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="Take presses on this loopback port, not on a pty.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Run the emulator as its own process, and write a bench file for it."""
    seed = secrets.randbelow(10**6) if seed is None else seed
    if game == GAME:
        refuse("a table", skin=skin, cards=cards, memory=memory, attract=attract)
        emulator: Emulator | TableEmulator = TableEmulator(WallClock(), seed, fault)
    else:
        emulator = Emulator(
            game, WallClock(), seed=seed, skin=skin, fault=fault, card_folder=cards, memory_file=memory, attract=attract
        )
    if isinstance(emulator, TableEmulator):
        second, receive, profile, camera, limits = "keypad", emulator.keypad, profile_text(), 'corners = "auto"\n', ""
    else:
        second, receive, profile, camera = "sas", emulator.sas.receive, emulator.profile_text(), ""
        limits = 'allow_cash_out = true\nspend_limit = "none"\n'
    folder = claim_folder(out, "emulator")
    stop_on_termination()
    with (
        serve_port(emulator.responder.receive, tcp_port) as port,
        serve_port(receive, None if tcp_port is None else 0) as second_port,
        serve_stream(emulator, http_port) as url,
    ):
        (folder / "profile.toml").write_text(profile, "utf-8")
        (folder / "bench.toml").write_text(
            f'format = 1\nprofile = "profile.toml"\n\n[camera]\nsource = "{url}/stream.mjpg"\n{camera}\n'
            f"[actuator]\nport = {json.dumps(port)}\n{limits}\n"
            f'[{second}]\nport = {json.dumps(second_port)}\n\n[stacker]\nurl = "{url}/deck"\n'
        )
        facts = {
            "port": port,
            second: second_port,
            "stream": f"{url}/stream.mjpg",
            "bench": str(folder / "bench.toml"),
            "seed": seed,
        }
        if as_json:
            print_json(facts)
        else:
            console().print(*(f"{name}: {value}" for name, value in facts.items()), sep="\n")
            console().print(f"In another terminal: rig run {facts['bench']}\nCtrl-C stops the emulator.")
        _serve_until_stopped()


def bridge(
    bench_file: Annotated[Path, typer.Argument(metavar="BENCH", help="The bench file.")], as_json: Json = False
) -> None:
    """Turn the rig's serial presses into pointer clicks, for a game on this desktop."""
    bench, profile = load_bench(bench_file)
    port = bench.actuator.port.removeprefix(_LOOPBACK) if bench.actuator else ""
    if not port.isdecimal() or int(port) > 65535:
        raise InputError(f"{bench_file}: actuator.port: the bridge listens there, so it must be like {_LOOPBACK}7021")
    if missing := [name for name, button in profile.buttons.items() if not button.click] or not profile.buttons:
        raise InputError(
            f"{bench.profile}: each of [buttons] needs `click = [x, y]`"
            + (f"; {missing[0]} has none" if isinstance(missing, list) else "")
        )
    left, top, width, height = bench.camera.region or (0, 0, *profile.screen.size)
    across, down = width / profile.screen.size[0], height / profile.screen.size[1]
    places = {
        b.channel: (left + round(b.click[0] * across), top + round(b.click[1] * down))
        for b in profile.buttons.values()
        if b.click
    }
    responder = Responder(Clicks(open_pointer(bench.camera.display), places), "vlt-rig pointer bridge")
    stop_on_termination()
    with serve_port(responder.receive, int(port)) as name:
        if as_json:
            print_json({"port": name})
        else:
            console().print(f"Clicking for {profile.name} on {name}. Ctrl-C stops the bridge.")
        _serve_until_stopped()


def faults(as_json: Json = False) -> None:
    """List the faults that can be planted in the emulator."""
    every: list[CabinetFault | TableFault] = [*FAULTS, *TABLE_FAULTS]
    listed = sorted(every, key=lambda fault: (fault.game, fault.clause, fault.name))
    rows = [{"name": f.name, "game": f.game, "clause": f.clause, "description": f.description} for f in listed]
    if as_json:
        print_json([{key: row[key] for key in ("name", "game", "clause")} for row in rows])
    else:
        print_table(["name", "game", "clause", "what goes wrong"], [list(row.values()) for row in rows])
