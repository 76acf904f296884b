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
from rig.doctor import Patient, TablePatient, examine
from rig.errors import InputError
from rig.files.pictures import PICTURE_SUFFIXES, read_picture
from rig.files.settings import load_stations
from rig.pixels import Array
from rig.record.folder import claim_folder
from rig.report import annotate
from rig.run.runs import hold_bench
from rig.schema.result import EXIT_CODES, Exhibit
from rig.shipped import shipped
from rig.vision.screen import as_quad

LIVE_VIEWS, LIVE_SECONDS = 15, 120


def _draw(patient: Patient | TablePatient, path: Path) -> None:
    if patient.frame is None:
        return
    image, corners = patient.frame.image, patient.reader.aim.corners if patient.reader else None
    if corners is not None:
        regions = tuple(name for name, _ in patient.profile.boxes())
        image = annotate.outlined(image, Exhibit(frame="", corners=as_quad(corners), regions=regions), patient.profile)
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
    patients: list[Patient | TablePatient] = []
    for path in bench_files or ():
        stations = load_stations(path)
        patients += [Patient(path, *stations.cabinet)] if stations.cabinet else []
        patients += [TablePatient(path, *stations.table)] if stations.table else []
    plugged, folder = attached(), claim_folder(out, "doctor") if out else None
    stop_on_termination()
    if patients:
        examine(patients, press, folder or Path("runs"))
    rows = [
        {"bench": str(patient.path), "station": patient.station or "cabinet"} | asdict(check)
        for patient in patients
        for check in patient.checks
    ]
    if as_json:
        print_json(plugged | {"checks": rows})
    else:
        for kind, devices in plugged.items():
            listed = "".join(f"\n  {'  '.join(device.values())}" for device in devices)
            console().print(f"{kind.capitalize()}:{listed or ' none found'}")
        for patient in patients:
            console().print(f"\n{patient.path} {patient.station}".rstrip())
            print_table(
                ["check", "", "finding"],
                [[c.name, c.status, c.finding + (f"\nTo do: {c.advice}" if c.advice else "")] for c in patient.checks],
            )
    for number, patient in enumerate(patients, 1) if folder else ():
        _draw(patient, Path(folder or "", f"view-{number}.jpg"))
    raise typer.Exit(EXIT_CODES["rig-error"] if any(row["status"] == "problem" for row in rows) else 0)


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
    stations = load_stations(path)
    bench = next(station[0] for station in (stations.cabinet, stations.table) if station)
    views: list[Array] = []
    settings, size = bench.camera.model_copy(update={"lens": None}), (0, 0)
    with (
        hold_bench(path, bench),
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
