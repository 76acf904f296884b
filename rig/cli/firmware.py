"""rig firmware."""

from typing import Annotated

import typer

from rig.cli.common import console
from rig.files.firmware import copy_firmware


def firmware(
    active_low: Annotated[
        bool, typer.Option("--active-low", help="For relay modules that close on a low input.")
    ] = False,
) -> None:
    """Copy the firmware image for an Arduino Uno or Nano to this folder, and say how to flash it."""
    copy = copy_firmware(active_low)
    console().print(
        f"With the board's port for PORT:\n  avrdude -p atmega328p -c arduino -P PORT -b 115200 -U flash:w:{copy}:i"
    )
