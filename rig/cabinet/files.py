"""Loads a cabinet's profile, and finds its taught deck."""

from pathlib import Path
from typing import TypeVar

from rig.cabinet.profile import CabinetProfile
from rig.files import toml
from rig.files.settings import beside

P = TypeVar("P", bound=CabinetProfile)


def taught_beside(profile: Path) -> Path:
    """Where a profile's taught deck is, unless the profile names another."""
    return profile.with_suffix(".taught.json")


def load_cabinet_profile(model: type[P], path: Path) -> P:
    """Returns the profile, with the whole path of its taught deck. Raises InputError if it is not sound."""
    profile = toml.load(model, path)
    taught = profile.taught
    if not taught and taught_beside(path).exists():
        taught = taught_beside(path).name
    return profile.model_copy(update={"taught": beside(path, taught)})
