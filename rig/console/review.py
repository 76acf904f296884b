"""Past runs: their rounds, frame by frame, and reviewers' notes."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice, takewhile
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Body, Response
from fastapi.responses import FileResponse

from rig.console import overlay
from rig.console.readings import display
from rig.console.workspace import Workspace
from rig.errors import InputError
from rig.record.journal import station_folders
from rig.record.notes import ReviewNote, add_note, read_notes
from rig.record.visit import read_result
from rig.report.record import RECORD
from rig.schema.journal import Hold, Press, SavedFrame
from rig.schema.result import Result, RoundResult
from rig.stations import read_journal
from rig.table.schema.events import Entry

RUNS_LISTED, MOST_FRAMES = 200, 200
_SERVED = (".html", ".jpg", ".png", ".json", ".jsonl", ".xml", ".phhs")


@lru_cache(maxsize=RUNS_LISTED)
def _headline(folder: Path, changed: float) -> dict[str, Any]:
    result = read_result(folder)
    return result.model_dump(mode="json", include={"verdict", "reason", "machine", "rounds"})


def listing(workspace: Workspace) -> list[dict[str, Any]]:
    rows = []
    for folder in workspace.runs()[:RUNS_LISTED]:
        headline = {"verdict": "unfinished", "reason": "it is running, or was cut short", "machine": ""}
        with suppress(InputError, OSError):
            headline = _headline(folder, (folder / "result.json").stat().st_mtime)
        rows.append({"name": folder.name} | headline)
    return rows


def _pictures(folder: Path, since: float) -> Iterator[tuple[SavedFrame, str, list[overlay.Mark]]]:
    """Each frame that was read, with the last thing that was pressed or keyed before it."""
    start, events = read_journal(folder)
    after = ""
    for event in events:
        if isinstance(event, Press | Hold):
            after = event.button
        elif isinstance(event, Entry):
            after = str(event)
        elif isinstance(event, SavedFrame) and event.t >= since:
            yield event, after, display(event, start.profile).marks


def _station(round: RoundResult) -> str:
    """The folder of a round's own journal, where a run has several stations."""
    return (round.frame or "").rpartition("frames/")[0]


def _frames(folder: Path, result: Result, number: int) -> list[dict[str, Any]]:
    if not (chosen := next((round for round in result.round_list if round.round == number), None)):
        raise InputError(f"there is no round {number}")
    station = _station(chosen)
    if not chosen.frame or folder / station not in station_folders(folder):
        return []
    later = (round.t for round in result.round_list if round.t > chosen.t and _station(round) == station)
    until, pictures = min(later, default=float("inf")), _pictures(folder / station, chosen.t)
    return [
        {"frame": station + look.frame, "t": look.t, "after": after, "marks": marks}
        for look, after, marks in islice(takewhile(lambda picture: picture[0].t < until, pictures), MOST_FRAMES)
    ]


def _cell(value: object) -> str:
    """A spreadsheet would run text that begins like a formula."""
    text = "" if value is None else str(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r")) else text


def _spreadsheet(result: Result, notes: list[ReviewNote]) -> bytes:
    out = io.StringIO()
    rows = csv.writer(out)
    rows.writerow(["round", "name", "verdict", "bet", "player", "dealer", "staked", "returned", "reasons", "notes"])
    for r in result.round_list:
        said = "; ".join(f"{note.reviewer}: {note.text}" for note in notes if note.round == r.round)
        cards = " | ".join(map(" ".join, r.hands)), " ".join(r.dealer)
        rows.writerow(
            map(_cell, (r.round, r.name, r.verdict, r.bet, *cards, r.staked, r.returned, "; ".join(r.reasons), said))
        )
    return out.getvalue().encode("utf-8-sig")


def review_routes(workspace: Workspace) -> APIRouter:
    router = APIRouter()

    @router.get("/api/runs/{name}")
    def run(name: str) -> dict[str, Any]:
        folder = workspace.run(name)
        notes = [note.model_dump() for note in read_notes(folder)]
        return read_result(folder).model_dump(mode="json") | {"notes": notes, "record": (folder / RECORD).is_file()}

    @router.get("/api/runs/{name}/rounds.csv")
    def export(name: str) -> Response:
        folder = workspace.run(name)
        return Response(_spreadsheet(read_result(folder), read_notes(folder)), media_type="text/csv")

    @router.get("/api/runs/{name}/rounds/{number}")
    def frames(name: str, number: int) -> list[dict[str, Any]]:
        folder = workspace.run(name)
        return _frames(folder, read_result(folder), number)

    @router.post("/api/runs/{name}/rounds/{number}/notes")
    def annotate(name: str, number: int, reviewer: Annotated[str, Body()], text: Annotated[str, Body()]) -> None:
        folder = workspace.run(name)
        if number not in [round.round for round in read_result(folder).round_list]:
            raise InputError(f"there is no round {number}")
        add_note(folder, number, reviewer, text)

    @router.get("/runs/{name}/{file:path}")
    def evidence(name: str, file: str) -> Response:
        folder = workspace.run(name)
        path = workspace.path(str(folder / file))
        if not (path.is_relative_to(folder) and path.suffix in _SERVED and path.is_file()):
            return Response(status_code=404)
        return FileResponse(path)

    return router
