"""What the commands do where a bench has a poker table."""

import secrets
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from rig.cli.common import Json, console, print_json, print_table
from rig.demo import run_table_demo
from rig.devices.clock import VirtualClock
from rig.emulator.table import faults
from rig.emulator.table.machine import TableEmulator, table_profile
from rig.errors import InputError
from rig.schema.result import Result
from rig.table.files.logs import load_log
from rig.table.files.matches import load_histories, load_match
from rig.table.play.improvise import improvise
from rig.table.play.plan import check_script
from rig.table.play.runs import Match, TableSetup
from rig.table.rules import phh
from rig.table.schema.events import Entry
from rig.table.schema.profile import GAME, TableProfile
from rig.table.schema.script import MOST_HANDS, ScriptedHand, parse_time

AtTable = tuple[TableProfile, Callable[[TableSetup, Path | None], tuple[Result, Path]]]
Log = Annotated[Path | None, typer.Option(metavar="FILE", help="A table's typed log, merged by time.")]
LogStart = Annotated[str | None, typer.Option(metavar="TIME", help="The log's time at the first frame. Default: 0.")]


def refuse(what: str, **options: object) -> None:
    for name in (name for name, value in options.items() if value):
        raise InputError(f"--{name.replace('_', '-')} does not apply to {what}")


def typed_log(path: Path | None, start: str | None) -> list[Entry]:
    if start and not path:
        raise InputError("--log-start needs --log")
    try:
        seconds = parse_time(start or 0)
    except InputError as error:
        raise InputError(f"--log-start: {error}") from None
    return load_log(path, seconds) if path else []


def prompt(text: str) -> None:
    console(stderr=True).print(f"Dealer: {text}", style="bold")


def match_for(profile: TableProfile, file: Path | None, hands: int | None, seed: int | None = None) -> Match:
    if (hands or 0) > MOST_HANDS:
        raise InputError(f"--rounds {hands}: the limit at a table is {MOST_HANDS:,} hands")
    seed = secrets.randbelow(10**6) if seed is None else seed
    if not file:
        return Match(improvise(profile, seed, hands), seed, hands)
    script = load_match(file)
    check_script(script, str(file), profile, seed)
    return Match(script, seed, hands)


def demo(hands: int | None, seed: int, fault: str | None, file: Path | None, keypad: bool) -> tuple[AtTable, int]:
    """The run, and how many hands it has."""
    clock, profile = VirtualClock(), table_profile()
    emulator, match = TableEmulator(clock, seed, fault), match_for(profile, file, hands, seed)
    if fault and not file:
        # A fault may leave other stacks than the script's, and a fold is legal with any.
        trigger = faults.find(fault).trigger
        folds = (ScriptedHand.model_validate(faults.FOLD),) * ((hands or 0) - len(trigger.hand))
        match = Match(trigger.model_copy(update={"hand": trigger.hand + folds}), seed)
    console(stderr=True).print(
        f"{GAME}, seed {seed}" + (f", fault {fault}" if fault else "") + ", no keypad" * (not keypad)
    )
    run: AtTable = profile, lambda setup, out: run_table_demo(emulator, clock, setup, match, keypad, out)
    return run, len(match.script.hand[: match.hands])


def holdem(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A .phh or .phhs file.")], as_json: Json = False
) -> None:
    """Play heads-up PHH hand histories through the rules. Exits 1 if one breaks them, and 3 if one is unfinished."""
    played = [phh.play(history) for history in load_histories(file)]
    rows: list[list[object]] = []
    for hand, troubles in played:
        if as_json:
            print_json(hand.model_dump(mode="json", exclude={"facts", "unchecked", "frames"}) | {"faults": troubles})
        best = next((hand.best[seat].name for seat in hand.winners if hand.best), "")
        rows.append(
            [
                hand.round,
                " ".join(hand.board),
                " and ".join(map(str, hand.winners)),
                hand.pot or "",
                "; ".join(troubles) or best or phh.ending(hand),
            ]
        )
    if not as_json:
        print_table(["hand", "board", "winning seat", "pot", ""], rows)
    unfinished = any(phh.ending(hand) == "unfinished" for hand, _ in played)
    raise typer.Exit(1 if any(troubles for _, troubles in played) else 3 if unfinished else 0)
