"""Loads a cabinet's profile, with its buttons' pictures, and finds its taught deck."""

from pathlib import Path
from typing import TypeVar

from rig.cabinet.buttons import Button
from rig.cabinet.profile import CabinetProfile
from rig.errors import InputError
from rig.files import toml
from rig.files.settings import beside

P = TypeVar("P", bound=CabinetProfile)
PICTURE_SIDES = range(12, 401)
LEAST_DETAIL = 5
"""The standard deviation of a picture's grey levels. A plain one would match anywhere."""


def taught_beside(profile: Path) -> Path:
    """Where a profile's taught deck is, unless the profile names another."""
    return profile.with_suffix(".taught.json")


def _with_picture(name: str, button: Button, profile: Path) -> Button:
    """The picture goes into the profile, so that a run's journal holds all that is needed to read its frames again."""
    file = beside(profile, button.picture)
    if file is None:
        return button
    # Here, so that the commands which only need a profile's rules do not load OpenCV.
    from rig.files.pictures import read_picture
    from rig.vision.data_urls import as_data_url

    try:
        picture = read_picture(Path(file))
    except InputError as error:
        raise InputError(f"{profile}: buttons.{name}.picture: {error}") from None
    if not all(side in PICTURE_SIDES for side in picture.shape[:2]) or picture.std(axis=(0, 1)).max() < LEAST_DETAIL:
        raise InputError(
            f"{profile}: buttons.{name}.picture: it must be cut from the screen, show more than a plain colour, "
            f"and be {PICTURE_SIDES[0]} to {PICTURE_SIDES[-1]} pixels each way"
        )
    return button.model_copy(update={"picture": as_data_url(picture)})


def load_cabinet_profile(model: type[P], path: Path) -> P:
    """Returns the profile, with the whole path of its taught deck. Raises InputError if it is not sound."""
    profile = toml.load(model, path)
    taught = profile.taught
    if not taught and taught_beside(path).exists():
        taught = taught_beside(path).name
    buttons = {name: _with_picture(name, button, path) for name, button in profile.buttons.items()}
    return profile.model_copy(update={"taught": beside(path, taught), "buttons": buttons})
