"""rig record, and the options that it shares with rig watch."""

from pathlib import Path
from typing import Annotated

import typer
from pydantic import ValidationError

from rig.cli.common import console
from rig.errors import InputError
from rig.files.toml import cause
from rig.record.visit import read_visit
from rig.report.record import write_record
from rig.schema.visit import Visit, ticket_fields

Serial = Annotated[str | None, typer.Option(metavar="TEXT", help="The machine's serial number.")]
Site = Annotated[str | None, typer.Option(metavar="TEXT", help="Where it stands.")]
Software = Annotated[str | None, typer.Option(metavar="TEXT", help="Its software version.")]
Technician = Annotated[str | None, typer.Option(metavar="TEXT", help="Who checked it.")]
Before = Annotated[
    str | None, typer.Option(metavar="METERS", help='From the audit ticket, as in "in=1204.50 out=980.25 games=2311".')
]
After = Annotated[str | None, typer.Option(metavar="METERS", help="From the audit ticket after play.")]


def amended(visit: Visit, **typed: str | None) -> Visit:
    """Returns `visit` with each option that was given. Raises InputError, naming the option."""
    fields = visit.model_dump()
    for name, text in typed.items():
        if text is None:
            continue
        try:
            if name in ("before", "after"):
                fields[name] = ticket_fields(text)
            else:
                fields[name] = text.strip()
            visit = Visit.model_validate(fields)
        except ValidationError as invalid:
            raise InputError(f"--{name}: {cause(Visit, invalid.errors()[0])}") from None
        except InputError as error:
            raise InputError(f"--{name}: {error}") from None
    return visit


def record(
    run_folder: Annotated[Path, typer.Argument(metavar="RUN", help="A run folder.")],
    serial: Serial = None,
    site: Site = None,
    software: Software = None,
    technician: Technician = None,
    before: Before = None,
    after: After = None,
) -> None:
    """Add to or correct what was typed about a visit, and make its one-page record again."""
    visit = amended(
        read_visit(run_folder),
        serial=serial,
        site=site,
        software=software,
        technician=technician,
        before=before,
        after=after,
    )
    console().print(f"Record: {write_record(run_folder, visit)}")
