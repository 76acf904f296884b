"""rig rules holdem."""

from pathlib import Path
from typing import Annotated

import typer

from rig.cli.common import Json, print_json, print_table


def holdem(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A .phh or .phhs file.")], as_json: Json = False
) -> None:
    """Play heads-up PHH hand histories through the rules. Exits 1 if one breaks them, and 3 if one is unfinished."""
    from rig.schema.result import EXIT_CODES
    from rig.table.files.matches import load_histories
    from rig.table.rules import phh

    played = [phh.play(history) for history in load_histories(file)]
    rows: list[list[object]] = []
    for hand, faults in played:
        if as_json:
            print_json(hand.model_dump(mode="json", exclude={"facts", "unchecked", "frames"}) | {"faults": faults})
        if faults:
            remark = "; ".join(faults)
        elif hand.best and hand.winners:
            remark = hand.best[hand.winners[0]].name
        else:
            remark = phh.ending(hand)
        winners = " and ".join(str(seat) for seat in hand.winners)
        rows.append([hand.round, " ".join(hand.board), winners, hand.pot or "", remark])
    if not as_json:
        print_table(["hand", "board", "winning seat", "pot", ""], rows)
    if any(faults for _, faults in played):
        raise typer.Exit(EXIT_CODES["fail"])
    if any(phh.ending(hand) == "unfinished" for hand, _ in played):
        raise typer.Exit(EXIT_CODES["inconclusive"])
