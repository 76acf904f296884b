"""Options and output that several commands share."""

import json
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table

from rig.devices.signals import ENDING
from rig.errors import InputError
from rig.record.manifest import digest_of
from rig.schema.money import parse_bet
from rig.schema.result import Result

if TYPE_CHECKING:
    from rig.run.remote import Standing

Json = Annotated[bool, typer.Option("--json", help="Print only JSON on standard output.")]
Out = Annotated[
    Path | None, typer.Option(metavar="DIR", help="A new or empty folder for the results. Default: under runs/.")
]
Models = Annotated[Path | None, typer.Option(metavar="DIR", help="A folder of your own ONNX models.")]
RulesName = Annotated[str, typer.Option("--rules", metavar="G", help="sd-blackjack, surrender-deluxe, or a TOML file.")]
FINDINGS_PRINTED = 10
_STYLES = {"pass": "bold green", "fail": "bold red", "inconclusive": "bold yellow", "rig-error": "bold magenta"}


def console(stderr: bool = False) -> Console:
    """Text from users and screens is never taken as markup."""
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, soft_wrap=True)


def warn(text: str) -> None:
    console(stderr=True).print(f"warning: {text}")


def print_json(value: object) -> None:
    print(json.dumps(value), flush=True)


def print_table(headings: list[str], rows: list[list[object]]) -> None:
    table = Table(*headings, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(str, row))
    Console(markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else 200).print(table)


def amount(option: str, text: str | None) -> Decimal | None:
    try:
        return None if text is None else parse_bet(text)
    except InputError as error:
        raise InputError(f"{option}: {error}") from None


@contextmanager
def progress_bar(title: str, total: int | None) -> Iterator[Callable[[int, str], None]]:
    """A bar on a terminal; in a log, a line for each tenth."""
    columns = (
        TextColumn(title, markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}"),
    )
    errors, logged = console(stderr=True), 0
    with Progress(
        *columns, console=errors, transient=True, disable=not errors.is_terminal, redirect_stdout=False
    ) as bar:
        task = bar.add_task("", total=total)

        def advance(done: int, note: str) -> None:
            nonlocal logged
            bar.update(task, completed=done, description=note)
            if not errors.is_terminal and done >= logged + max(1, (total or 100) // 10):
                logged = done
                errors.print(f"{title} {done}{f'/{total}' if total else ''} {note}".rstrip())

        yield advance


@contextmanager
def round_progress(total: int | None) -> Iterator[Callable[["Standing"], None]]:
    with progress_bar("rounds", total) as advance:
        yield lambda auditor: advance(len(auditor.rounds), f"{len(auditor.findings)} finding(s)")


def conclude(result: Result, folder: Path, as_json: bool) -> NoReturn:
    digest = digest_of(folder)
    if as_json:
        told = result.model_dump(mode="json", exclude={"round_list", "hands"})
        print_json(told | {"folder": str(folder), "digest": digest})
        raise typer.Exit(result.exit_code)
    out = console()
    for finding in result.findings[:FINDINGS_PRINTED]:
        out.print(f"round {finding.round}  {finding.clause}  {finding.summary}")
    if len(result.findings) > FINDINGS_PRINTED:
        out.print(f"and {len(result.findings) - FINDINGS_PRINTED} more")
    for round in [round for round in result.round_list if round.verdict == "inconclusive"][:3]:
        out.print(f"round {round.round}  inconclusive  {round.reasons[0]}")
    out.print(f"{result.verdict.upper().replace('-', ' ')}: {result.reason}", style=_STYLES[result.verdict])
    out.print(
        ", ".join(f"{count} {name}" for name, count in result.rounds)
        + ("" if result.verdict == "rig-error" else f"; {result.ended}")
    )
    if digest:
        out.print(f"Evidence digest: {digest}")
    out.print(f"Report: {folder / 'report.html'}")
    raise typer.Exit(result.exit_code)


def stop_on_termination() -> None:
    """A scheduler's SIGTERM ends a run as Ctrl-C does: buttons released, report written."""
    if threading.current_thread() is threading.main_thread():
        for number in ENDING:
            # nohup asks for a hang-up to be ignored.
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, signal.default_int_handler)
