"""The list of a run's files and their hashes, in the form that `sha256sum --check` reads."""

import re
from dataclasses import dataclass
from pathlib import Path

from rig.errors import InputError
from rig.hashing import sha256_of

MANIFEST = "manifest.sha256"
UNSEALED = {MANIFEST, "report.html", "record.html", "visit.json", "notes.jsonl", "Thumbs.db", ".DS_Store"}
"""The page that prints the digest, what people may add afterwards, and what file browsers leave."""


def _sealed(folder: Path) -> list[str]:
    """Returns the names of the files that the manifest covers, in order."""
    names = []
    for path in folder.rglob("*"):
        is_inner_manifest = path.name == MANIFEST and path.parent != folder
        if path.is_file() and (path.name not in UNSEALED or is_inner_manifest):
            names.append(path.relative_to(folder).as_posix())
    return sorted(names)


def manifest_of(folder: Path) -> bytes:
    return "".join(f"{sha256_of(folder / name)}  {name}\n" for name in _sealed(folder)).encode()


def digest_of(folder: Path) -> str | None:
    """Returns the evidence digest, which is the hash of the manifest, or None if there is no manifest."""
    if not (folder / MANIFEST).is_file():
        return None
    return sha256_of(folder / MANIFEST)


@dataclass(frozen=True)
class Verification:
    digest: str
    files: int
    changed: list[str]
    missing: list[str]
    added: list[str]

    @property
    def intact(self) -> bool:
        return not (self.changed or self.missing or self.added)


def _listed_hashes(manifest: Path) -> dict[str, str]:
    listed = {}
    for number, line in enumerate(manifest.read_text("utf-8", "replace").splitlines(), 1):
        entry = re.fullmatch(r"(?P<hash>[0-9a-f]{64})  (?P<name>.+)", line)
        if not entry:
            raise InputError(f"{manifest}, line {number}: not a hash and a file's name")
        listed[entry["name"]] = entry["hash"]
    if not listed:
        raise InputError(f"{manifest}: lists no file")
    return listed


def verify(folder: Path) -> Verification:
    """Returns how the files differ from their manifest. Raises InputError if that is missing or damaged."""
    digest = digest_of(folder)
    if not digest:
        raise InputError(f"{folder}: has no {MANIFEST}; it is not a run folder, or its run was cut short")
    listed = _listed_hashes(folder / MANIFEST)
    present = set(_sealed(folder))
    return Verification(
        digest=digest,
        files=len(listed),
        changed=[name for name in listed if name in present and sha256_of(folder / name) != listed[name]],
        missing=sorted(set(listed) - present),
        added=sorted(present - set(listed)),
    )
