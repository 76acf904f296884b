"""Films that the page adds to the console's folder."""

import asyncio
import shutil
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path

from rig.console.workspace import FILM_SUFFIXES, Workspace, slug
from rig.errors import InputError
from rig.record.folder import new_name

LARGEST_FILM = 4 * 2**30
LONGEST_STALL = 60.0
"""Seconds. A film that has stopped coming is given up, since no watch can start before it ends."""


class Films:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._arriving: list[str] = []

    def refuse_while_adding(self) -> None:
        """Raises InputError while a film is on its way. An order that is given then can only name another one."""
        names = ", ".join(self._arriving)
        if names:
            raise InputError(f"{names} is still being added; start the watch when it is there")

    async def add(self, name: str, length: str, pieces: AsyncIterator[bytes]) -> str:
        """Stores a film of the stated `length` under films/, whole or not at all, and returns its name there.

        Raises InputError if it is no film by its name, is too large, or stops coming.
        """
        suffix = Path(name).suffix.lower()
        if suffix not in FILM_SUFFIXES:
            raise InputError(f"{name}: a film ends in {', '.join(FILM_SUFFIXES)}")
        room = min(LARGEST_FILM, shutil.disk_usage(self._workspace.root).free // 2)
        if not length.isdecimal() or int(length) > room:
            raise InputError(f"{name}: over the limit of 4 GB, or half of the free disk")
        folder = self._workspace.root / "films"
        folder.mkdir(exist_ok=True)
        self._arriving.append(name)
        try:
            # Two films of one name may come at once, so each is named only when it is whole.
            with tempfile.TemporaryDirectory(prefix=".", dir=folder) as scratch:
                unfinished = Path(scratch, "film.part")
                await _store(pieces, unfinished)
                path = unfinished.rename(new_name(folder, slug(Path(name).stem), suffix))
        except TimeoutError:
            raise InputError(f"{name}: nothing more came for {LONGEST_STALL:g} s; add it again") from None
        finally:
            self._arriving.remove(name)
        return self._workspace.name(path)


async def _store(pieces: AsyncIterator[bytes], path: Path) -> None:
    with path.open("xb") as file:
        while (piece := await asyncio.wait_for(anext(pieces, None), LONGEST_STALL)) is not None:
            file.write(piece)
