"""The `rig` command. Exit 1 always means that a machine failed, so no other error may give it."""

import io
import os
import sys
import traceback
from typing import Annotated

import typer

from rig import __version__
from rig.cli.catalogue import COMMANDS, lazy_group
from rig.errors import InputError, RigError

# OpenCV reads these as it is imported, which no command has done yet.
os.environ.setdefault("OPENCV_LOG_LEVEL", "OFF")
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")

BAD_INPUT = 2
RIG_ERROR = 4
app = typer.Typer(
    cls=lazy_group(COMMANDS),
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _version(asked: bool) -> None:
    if asked:
        print(f"vlt-rig {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """A camera-and-serial test rig for gaming machines.

    Exit codes: 0 pass, 1 fail, 2 bad usage or input, 3 inconclusive, 4 rig error.
    """


def _complain(text: str) -> None:
    # Imported here, since the help has no use for it.
    from rig.cli.common import console

    console(stderr=True).print(text)


def main(arguments: list[str] | None = None) -> int:
    """Run one command, given as its words, and return its exit code."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(arguments, prog_name="rig")
    except SystemExit as done:
        # typer and rich exit 1 when their output is closed, which would say that the machine failed.
        if isinstance(done.__context__, BrokenPipeError):
            return RIG_ERROR
        return int(done.code or 0)
    except InputError as error:
        _complain(f"error: {error}")
        return BAD_INPUT
    except (RigError, OSError) as error:
        _complain(f"rig error: {error}")
        return RIG_ERROR
    except Exception:
        traceback.print_exc(file=sys.stderr)
        return RIG_ERROR
    return 0
