"""What `rig train` asks for. Nothing here imports torch until the request has been checked."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from rig.errors import InputError
from rig.files import toml
from rig.record.folder import claim_folder
from rig.training.recipe import Recipe
from rig.vision import weights

NETWORKS = ("finder", "reader", "meter", "spotter", "sorter")
_LIBRARIES = ("fontTools", "resvg_py", "torch", "ultralytics")


@dataclass(frozen=True, kw_only=True)
class TrainingRequest:
    recipe_file: Path
    networks: Sequence[str]
    out: Path
    work: Path
    workers: int
    start_from: Path | None
    progress_bar: Callable[[str, int | None], AbstractContextManager[Callable[[int, str], None]]]


def train_networks(request: TrainingRequest) -> None:
    """Trains, or goes on training. Raises InputError if the recipe is wrong or a library is missing."""
    recipe = _load_recipe(request.recipe_file)
    _require_libraries()
    if request.start_from:
        # A model that is missing or altered is refused now, and not after its set has been made.
        for name in request.networks:
            weights.load(name, request.start_from)
    from rig.training.pipeline import Training

    training = Training(recipe, request.work, request.workers, request.progress_bar, request.start_from)
    training.run(request.networks, request.out)


def export_scenes(recipe_file: Path, count: int, out: Path) -> None:
    """Writes scenes as a YOLO pose set. Raises InputError if the recipe is wrong or a library is missing."""
    recipe = _load_recipe(recipe_file)
    _require_libraries()
    from rig.training.own import export_yolo

    export_yolo(recipe, count, claim_folder(out, "yolo"))


def _load_recipe(path: Path) -> Recipe:
    recipe = toml.load(Recipe, path)
    own_pictures = [(path.parent / folder).resolve() for folder in recipe.own_pictures]
    return recipe.model_copy(update={"own_pictures": own_pictures})


def _require_libraries() -> None:
    missing = [name for name in _LIBRARIES if not find_spec(name)]
    if missing:
        raise InputError(
            f"training needs {', '.join(missing)}; in the checkout, run: pip install -c constraints.txt -e '.[train]'"
        )
