"""Names and hashes of what a run was given."""

import hashlib
from pathlib import Path
from typing import Protocol

from rig.hashing import sha256_of
from rig.schema.journal import Source


class Settings(Protocol):
    """A profile or a script."""

    @property
    def name(self) -> str: ...

    def model_dump_json(self) -> str: ...


def of_file(path: Path) -> Source:
    return Source(name=path.name, sha256=sha256_of(path))


def built_in(name: str, settings: Settings) -> Source:
    """What has no one file is hashed as its JSON."""
    return Source(name=name, sha256=hashlib.sha256(settings.model_dump_json().encode()).hexdigest())


def of_script(file: Path | None, suite: Settings | None = None) -> dict[str, Source]:
    """Returns the `script` entry of a run's sources: for the file, or else for the built-in suite, or else none."""
    if file:
        return {"script": of_file(file)}
    if suite:
        return {"script": built_in(f"the {suite.name} suite", suite)}
    return {}
