"""rig calibrate."""

from pathlib import Path
from typing import Annotated

import typer

from rig.calibrate import CalibrationRequest, measure_lens, write_chessboard
from rig.cli.common import Json, console, print_json, progress_bar
from rig.errors import InputError


def calibrate(
    source: Annotated[
        Path | None, typer.Argument(metavar="BENCH|DIR", help="A bench, for its camera, or a folder of pictures.")
    ] = None,
    board: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the chessboard to print, as a PNG.")] = None,
    as_json: Json = False,
) -> None:
    """Measure a lens's distortion from views of a chessboard, and print it for the bench file."""
    say = console(stderr=True).print
    if board:
        write_chessboard(board)
        say(f"Print {board} and keep it flat, or show it on a tablet.")
        return
    if source is None:
        raise InputError("give a bench file or a folder of pictures; --board FILE draws the chessboard")
    lens = measure_lens(CalibrationRequest(source=source, say=say, progress_bar=progress_bar))
    settings = lens.model_dump(mode="json")
    if as_json:
        print_json(settings)
        return
    print("[camera.lens]")
    for key, value in settings.items():
        print(f"{key} = {value}")
