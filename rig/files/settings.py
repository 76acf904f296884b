"""Rules, machine profiles and benches, by name or by path."""

from dataclasses import dataclass
from pathlib import Path

from rig.errors import InputError
from rig.files import toml
from rig.games.blackjack.profile import Profile
from rig.games.blackjack.settings import BUILT_IN, Rules
from rig.schema.bench import Bench
from rig.table.schema.profile import TableProfile


def load_rules(name: str) -> Rules:
    """A built-in game, a rules file, or the `[rules]` table of a machine profile."""
    if name in BUILT_IN:
        return Rules.built_in(name)
    path = Path(name)
    if not path.suffix and not path.exists():
        raise InputError(f"unknown rules {name!r}; give {', '.join(BUILT_IN)} or a TOML file")
    data, text = toml.parse(path)
    if "screen" in data:
        return toml.validate(Profile, data, path, text).rules
    if isinstance(data.get("rules"), dict):
        data |= data.pop("rules")
    return toml.validate(Rules, data, path, text)


def _beside(file: Path, name: str | None) -> str | None:
    return name and str((file.parent / Path(name).expanduser()).absolute())


def taught_beside(profile: Path) -> Path:
    return profile.with_suffix(".taught.json")


def load_profile(path: Path) -> Profile:
    profile, usual = toml.load(Profile, path), taught_beside(path)
    return profile.model_copy(
        update={"taught": _beside(path, profile.taught or (usual.name if usual.exists() else None))}
    )


def models_of(bench: Bench) -> Path | None:
    return Path(bench.models) if bench.models else None


def load_table_profile(path: Path) -> TableProfile:
    return toml.load(TableProfile, path)


@dataclass(frozen=True)
class Stations:
    """What a bench holds: one of these, or both."""

    cabinet: tuple[Bench, Profile] | None = None
    table: tuple[Bench, TableProfile] | None = None


def _station(path: Path, bench: Bench, key: str) -> Stations:
    profile = path.parent / Path(bench.profile).expanduser()
    if not profile.is_file():
        raise InputError(f"{path}: {key}profile: no such file as {profile}")
    is_table, camera = bool({"seats", "board"} & set(toml.parse(profile)[0])), bench.camera
    if camera.source != "screen" and (path.parent / camera.source).is_file():
        camera = camera.model_copy(update={"source": _beside(path, camera.source)})
    if is_table and "corners" not in camera.model_fields_set:
        camera = camera.model_copy(update={"corners": "full"})
    for part in ("sas", "table", "disk_budget", "credit_wait", "people_add_money") if is_table else ("keypad",):
        if getattr(bench, part):
            raise InputError(
                f"{path}: {key}{part}: not for a {'table' if is_table else 'cabinet'}, which {profile.name} describes"
            )
    bench = bench.model_copy(update={"camera": camera, "models": _beside(path, bench.models)})
    return (
        Stations(table=(bench, load_table_profile(profile))) if is_table else Stations((bench, load_profile(profile)))
    )


def load_stations(path: Path) -> Stations:
    """Paths in a bench file count from the file's own folder."""
    bench = toml.load(Bench, path)
    stations = _station(path, bench, "")
    if not bench.table:
        return stations
    if not (table := _station(path, bench.table, "table.").table):
        raise InputError(f"{path}: table.profile: {bench.table.profile} is not a table's profile")
    return Stations(stations.cabinet, table)


def load_bench(path: Path) -> tuple[Bench, Profile]:
    if not (cabinet := load_stations(path).cabinet):
        raise InputError(f"{path}: this needs a cabinet, and the bench has only a table")
    return cabinet
