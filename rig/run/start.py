"""The first event of a journal: all that a run's verdict rests on, apart from what it sees."""

from datetime import UTC, datetime
from functools import cache
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from rig import __version__
from rig.files import sources
from rig.record.folder import attachment_name
from rig.run.options import RunOptions
from rig.run.station import P, Station
from rig.schema.journal import Start
from rig.vision import weights

LIBRARIES = ("onnxruntime", "opencv-python-headless", "rapidocr", "pokerkit")
"""Those that bear on a verdict."""


@cache
def _library_versions() -> dict[str, str]:
    versions: dict[str, str] = {}
    for name in LIBRARIES:
        for found in distributions(name=name):
            versions.setdefault(name, found.version)
    return versions


def network_hashes(networks: tuple[str, ...], models: Path | None) -> dict[str, str]:
    """The SHA-256 of each of these networks, by file name."""
    paths = [weights.locate(name, models) for name in networks]
    return {path.name: weights.checksums(path.parent)[path.name] for path in paths}


def make_start(station: Station[P, Any, Any], options: RunOptions[P]) -> Start[Any]:
    """Its profile names each attachment by its copy in the run folder."""
    profile = options.profile
    given = dict(options.sources)
    given.setdefault("profile", sources.built_in(profile.name, profile))
    copies = {}
    for role, path in station.attachments(profile).items():
        given[role] = sources.of_file(path)
        copies[role] = Path(attachment_name(role))
    return Start(
        t=0,
        version=__version__,
        began=datetime.now(UTC).isoformat(timespec="seconds"),
        command=options.command,
        corners=options.corners,
        models=station.model_hashes(options.models),
        inconclusive_limit=options.inconclusive_limit,
        sources=given,
        libraries=_library_versions(),
        build=options.build,
        people_add_money=options.people_add_money,
        profile=station.with_attachments(profile, copies),
    )
