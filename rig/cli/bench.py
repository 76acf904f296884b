"""rig doctor, calibrate and firmware: getting a bench to work."""

import shutil
from contextlib import closing, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import cv2
import numpy as np
import typer

from rig.cli.common import Json, console, print_json, print_table, progress_bar, stop_on_termination
from rig.devices import lens
from rig.devices.attached import attached
from rig.devices.camera import open_camera
from rig.devices.clock import WallClock
from rig.devices.frames import EndOfVideo
from rig.doctor import BenchCheck, check_benches
from rig.errors import InputError
from rig.files.pictures import PICTURE_SUFFIXES, read_picture
from rig.pixels import Array
from rig.record.folder import claim_folder
from rig.run.devices import hold_bench
from rig.schema.result import EXIT_CODES
from rig.shipped import shipped
from rig.stations import load_stations

LIVE_VIEWS, LIVE_SECONDS = 15, 120


def _print_checks(bench: BenchCheck) -> None:
    console().print(f"\n{bench.at.file} {bench.at.station.kind}")
    rows: list[list[object]] = []
    for check in bench.checks:
        finding = check.finding
        if check.advice:
            finding += f"\nTo do: {check.advice}"
        rows.append([check.name, check.status, finding])
    print_table(["check", "", "finding"], rows)


def _write_views(benches: list[BenchCheck], folder: Path) -> None:
    for number, bench in enumerate(benches, 1):
        if (image := bench.view()) is not None:
            path = folder / f"view-{number}.jpg"
            path.write_bytes(cv2.imencode(".jpg", image)[1].tobytes())
            console(stderr=True).print(f"The camera's view: {path}")


def doctor(
    bench_files: Annotated[
        list[Path] | None, typer.Argument(metavar="[BENCH]...", help="Several are checked with their cameras all on.")
    ] = None,
    press: Annotated[bool, typer.Option(help="Measure the latency, with buttons that stake nothing.")] = True,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A new folder for each camera's view, with the profile drawn on.")
    ] = None,
    as_json: Json = False,
) -> None:
    """List cameras and ports, check a bench, and say what to do about each problem."""
    parts = [at for path in bench_files or () for at in load_stations(path).parts]
    plugged = attached()
    if out:
        claim_folder(out, "doctor")
    stop_on_termination()
    benches = check_benches(parts, press, out or Path("runs"))
    rows = [
        {"bench": str(bench.at.file), "station": bench.at.station.kind} | asdict(check)
        for bench in benches
        for check in bench.checks
    ]
    if as_json:
        print_json(plugged | {"checks": rows})
    else:
        for kind, devices in plugged.items():
            listed = "".join(f"\n  {'  '.join(device.values())}" for device in devices)
            console().print(f"{kind.capitalize()}:{listed or ' none found'}")
        for bench in benches:
            _print_checks(bench)
    if out:
        _write_views(benches, out)
    if any(row["status"] == "problem" for row in rows):
        raise typer.Exit(EXIT_CODES["rig-error"])


def _from_pictures(folder: Path) -> tuple[list[Array], tuple[int, int]]:
    views, sizes = [], set()
    for path in sorted(path for path in folder.iterdir() if path.suffix.lower() in PICTURE_SUFFIXES):
        picture = read_picture(path)
        sizes.add(picture.shape[1::-1])
        if len(sizes) > 1:
            raise InputError(f"{path}: not the size of the other pictures; take them all with one camera")
        if (view := lens.find_board(picture)) is not None:
            views.append(view)
    return views, sizes.pop() if sizes else (0, 0)


def _from_camera(path: Path) -> tuple[list[Array], tuple[int, int]]:
    at = load_stations(path).parts[0]
    views: list[Array] = []
    settings, size = at.bench.camera.model_copy(update={"lens": None}), (0, 0)
    with (
        hold_bench(at),
        closing(open_camera(settings, WallClock())) as camera,
        progress_bar("views", LIVE_VIEWS) as advance,
        suppress(EndOfVideo, KeyboardInterrupt),
    ):
        console(stderr=True).print("Move the board slowly: to each corner of the picture, tilting it a little.")
        while len(views) < LIVE_VIEWS or lens.cover(views, size) < lens.LEAST_COVER:
            if (frame := camera.frame()).t > LIVE_SECONDS:
                break
            view, size = lens.find_board(frame.image), frame.image.shape[1::-1]
            if view is not None and all(np.abs(view - other).mean() > size[0] / 40 for other in views):
                views.append(view)
                advance(len(views), f"{lens.cover(views, size):.0%} of the picture")
    return views, size


def calibrate(
    source: Annotated[
        Path | None, typer.Argument(metavar="BENCH|DIR", help="A bench, for its camera, or a folder of pictures.")
    ] = None,
    board: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the chessboard to print, as a PNG.")] = None,
    as_json: Json = False,
) -> None:
    """Measure a lens's distortion from views of a chessboard, and print it for the bench file."""
    if board:
        if board.exists() or not board.parent.is_dir():
            raise InputError(f"{board}: give a new file, in a folder that exists")
        board.write_bytes(cv2.imencode(".png", lens.chessboard())[1].tobytes())
        return console(stderr=True).print(f"Print {board} and keep it flat, or show it on a tablet.")
    if source is None:
        raise InputError("give a bench file or a folder of pictures; --board FILE draws the chessboard")
    measured = lens.calibrate(*(_from_pictures if source.is_dir() else _from_camera)(source)).model_dump(mode="json")
    if as_json:
        return print_json(measured)
    print("[camera.lens]", *(f"{key} = {value}" for key, value in measured.items()), sep="\n")


def firmware(
    active_low: Annotated[
        bool, typer.Option("--active-low", help="For relay modules that close on a low input.")
    ] = False,
) -> None:
    """Copy the firmware image for an Arduino Uno or Nano to this folder, and say how to flash it."""
    image = shipped("firmware_stubs/images") / ("uno-active-low.hex" if active_low else "uno.hex")
    copy = Path(image.name)
    if not copy.exists():
        shutil.copyfile(image, copy)
    elif copy.read_bytes() != image.read_bytes():
        raise InputError(f"{copy}: another file of that name is here; move it away")
    console().print(
        f"With the board's port for PORT:\n  avrdude -p atmega328p -c arduino -P PORT -b 115200 -U flash:w:{copy}:i"
    )
