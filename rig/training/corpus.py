"""The synthetic sets on disk, in shards. A shard depends only on the recipe and its number."""

import shutil
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np

from rig.pixels import Array
from rig.training import mining
from rig.training.recipe import Recipe, Sources
from rig.training.synth import artwork, fonts, samples, scene
from rig.training.synth.meters.fields import any_field
from rig.training.synth.paint import Rng, fit
from rig.training.synth.pieces import samples as piece_samples
from rig.training.synth.pieces import scene as piece_scene
from rig.vision import contract
from rig.vision.weights import Net

SHARD = 1000
WIDEST_METER, MOST_METER_SYMBOLS = 192, 20
MINING_FINDER, MINING_SPOTTER = "mining/finder.onnx", "mining/spotter.onnx"
Columns = dict[str, Array]


@cache
def _artwork(sources: str) -> artwork.Artwork:
    return artwork.load(Sources.model_validate_json(sources))


@cache
def _meter_fonts(sources_json: str) -> list[list[fonts.Font]]:
    sources = Sources.model_validate_json(sources_json)
    return fonts.families(sources.font_folder, sources.fonts + sources.meter_fonts)


def load_artwork(recipe: Recipe) -> artwork.Artwork:
    return _artwork(recipe.sources.model_dump_json())


def cut_up(rng: Rng, scenes: Iterable[scene.Scene], size: int, finder: Net | None = None) -> Columns:
    tiles: list[Columns] = []
    crops: list[tuple[Array, list[float]]] = []
    for made in scenes:
        tiles.append(samples.tile(made, size))
        crops += samples.crops(rng, made)
        if finder:
            crops += mining.phantoms(rng, made, size, finder)
    return {key: np.stack([tile[key] for tile in tiles]) for key in tiles[0]} | {
        "crops": np.stack([crop for crop, _ in crops]),
        "targets": np.array([target for _, target in crops], np.float32),
    }


def make_scenes(recipe: Recipe, rng: Rng, count: int, finder: Net | None = None) -> Columns:
    """With a finder, the hard ones: cluttered, and mined for what that finder gets wrong."""
    art = load_artwork(recipe)
    scenes = (scene.compose(rng, art, recipe.tile, hard=finder is not None) for _ in range(count))
    return cut_up(rng, scenes, recipe.tile, finder)


def make_meters(recipe: Recipe, rng: Rng, count: int) -> Columns:
    """Each line is padded with black to one width, and its own is kept beside it."""
    families = _meter_fonts(recipe.sources.model_dump_json())
    lines = np.zeros((count, contract.METER_HEIGHT, WIDEST_METER, 3), np.uint8)
    widths = np.zeros(count, np.int64)
    symbols = np.zeros((count, MOST_METER_SYMBOLS), np.int64)
    for row in range(count):
        field = any_field(rng, families)
        height, width = field.picture.shape[:2]
        # CTC needs a column for each symbol, and another between two that are alike.
        narrowest = max(8 * len(field.text), 16)
        width = int(
            np.clip(width * contract.METER_HEIGHT / height, narrowest, WIDEST_METER - 2 * contract.METER_MARGIN)
        )
        line = contract.meter_line(field.picture, width)
        widths[row] = line.shape[1]
        lines[row, :, : widths[row]] = line
        symbols[row, : len(field.text)] = [contract.METER_ALPHABET.index(symbol) for symbol in field.text]
    return {"fields": lines, "widths": widths, "symbols": symbols}


def make_tabletops(recipe: Recipe, rng: Rng, count: int, spotter: Net | None = None) -> Columns:
    """With a spotter, whatever it finds that is no piece becomes a decoy for the sorter."""
    art = load_artwork(recipe)
    stock = piece_scene.card_stock(rng, art, max(4, count // 12))
    tiles, labels, crops = [], [], []
    for _ in range(count):
        image, top = piece_scene.compose(rng, art, stock)
        tiles.append(fit(image, piece_scene.TILE, piece_scene.TILE))
        labels.append(piece_samples.circles(top))
        crops += piece_samples.crops(rng, image, top)
        if spotter:
            crops += mining.false_pieces(image, tiles[-1], labels[-1], spotter)
    return {
        "tops": np.stack(tiles),
        "circles": np.stack(labels),
        "pieces": np.stack([crop for crop, _ in crops]),
        "sorts": np.array([target for _, target in crops], np.float32),
    }


KINDS = ("scenes", "meters", "hard_scenes", "tabletops", "hard_tabletops")


def write_shard(folder: Path, columns: Columns) -> None:
    """Whole or not at all, so that an interrupted build can be resumed."""
    unfinished = folder.with_suffix(".part")
    shutil.rmtree(unfinished, ignore_errors=True)
    unfinished.mkdir(parents=True)
    for name, column in columns.items():
        np.save(unfinished / f"{name}.npy", column)
    unfinished.rename(folder)


def _make(recipe: Recipe, kind: str, work: Path, rng: Rng, count: int) -> Columns:
    if kind == "meters":
        return make_meters(recipe, rng, count)
    if kind == "scenes":
        return make_scenes(recipe, rng, count)
    if kind == "hard_scenes":
        return make_scenes(recipe, rng, count, Net(work / MINING_FINDER))
    if kind == "tabletops":
        return make_tabletops(recipe, rng, count)
    return make_tabletops(recipe, rng, count, Net(work / MINING_SPOTTER))


def _build_shard(recipe: Recipe, kind: str, work: Path, number: int) -> None:
    cv2.setNumThreads(1)
    folder = work / kind / f"{number:05}"
    if not folder.exists():
        rng = np.random.default_rng([recipe.seed, KINDS.index(kind), number])
        count = min(SHARD, getattr(recipe, kind) - number * SHARD)
        write_shard(folder, _make(recipe, kind, work, rng, count))


def build(recipe: Recipe, kind: str, work: Path, workers: int, progress: Callable[[int, int], None]) -> list[Path]:
    """Generate what is missing of one of `KINDS`, and list the shards."""
    numbers = range(-(-getattr(recipe, kind) // SHARD))
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        for done, _ in enumerate(pool.map(partial(_build_shard, recipe, kind, work), numbers), 1):
            progress(done, len(numbers))
    return [work / kind / f"{number:05}" for number in numbers]
