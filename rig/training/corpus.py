"""The synthetic sets on disk, in shards. A shard depends only on the recipe and its number."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np

from rig.pixels import Array
from rig.training import mining
from rig.training.recipe import Recipe, Sources
from rig.training.synth import artwork, fonts, meters, samples, scene, tabletop
from rig.training.synth.paint import Rng
from rig.vision import contract
from rig.vision.pieces import spot
from rig.vision.weights import Net

SHARD = 1000
MINING_FINDER, MINING_SPOTTER = "mining/finder.onnx", "mining/spotter.onnx"
Columns = dict[str, Array]


@cache
def _artwork(sources: str) -> artwork.Artwork:
    return artwork.load(Sources.model_validate_json(sources))


@cache
def _meter_fonts(sources_json: str) -> list[list[fonts.Font]]:
    sources = Sources.model_validate_json(sources_json)
    return fonts.families(sources.font_folder, sources.fonts + sources.meter_fonts * 3)


def load_artwork(recipe: Recipe) -> artwork.Artwork:
    return _artwork(recipe.sources.model_dump_json())


def cut_up(rng: Rng, scenes: Iterable[scene.Scene], size: int, finder: Net | None = None) -> Columns:
    tiles: list[Columns] = []
    crops: list[tuple[Array, list[float]]] = []
    for made in scenes:
        tiles.append(samples.tile(made, size))
        crops += samples.crops(rng, made)
        crops += mining.phantoms(rng, made, size, finder) if finder else []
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
    families = _meter_fonts(recipe.sources.model_dump_json())
    made = [meters.sample(rng, families) for _ in range(count)]
    symbols = np.zeros((count, meters.MOST_SYMBOLS), np.int64)
    for row, (_, text) in zip(symbols, made, strict=True):
        row[: len(text)] = [contract.METER_ALPHABET.index(symbol) for symbol in text]
    return {"fields": np.stack([field for field, _ in made]), "symbols": symbols}


def make_tabletops(recipe: Recipe, rng: Rng, count: int, spotter: Net | None = None) -> Columns:
    """With a spotter, whatever it finds that is no piece becomes a decoy for the sorter."""
    art = load_artwork(recipe)
    stock = tabletop.card_stock(rng, art, max(4, count // 12))
    tiles, labels, crops = [], [], []
    for _ in range(count):
        tile, circles, cut, whole = tabletop.sample(rng, art, stock)
        for found in spot(spotter, tile, 1.0, 0.06)[:12] if spotter else ():
            if not (np.hypot(*(circles[:, :2] - 0.5 - found[:2]).T) < 0.42 * circles[:, 2]).any():
                cut.append(tabletop.decoy(whole, found[:3] * len(whole) / len(tile)))
        tiles.append(tile)
        labels.append(circles)
        crops += cut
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


def _build_shard(recipe: Recipe, kind: str, root: Path, number: int) -> None:
    cv2.setNumThreads(1)
    folder = root / f"{number:05}"
    if not folder.exists():
        rng = np.random.default_rng([recipe.seed, KINDS.index(kind), number])
        count = min(SHARD, getattr(recipe, kind) - number * SHARD)
        miner = {"hard_scenes": MINING_FINDER, "hard_tabletops": MINING_SPOTTER}.get(kind)
        make = make_tabletops if "tabletops" in kind else make_scenes
        net = Net(root.parent / miner) if miner else None
        write_shard(folder, make_meters(recipe, rng, count) if kind == "meters" else make(recipe, rng, count, net))


def build(recipe: Recipe, kind: str, work: Path, workers: int, progress: Callable[[int, int], None]) -> list[Path]:
    """Generate what is missing of one of `KINDS`, and list the shards."""
    numbers = range(-(-getattr(recipe, kind) // SHARD))
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        for done, _ in enumerate(pool.map(partial(_build_shard, recipe, kind, work / kind), numbers), 1):
            progress(done, len(numbers))
    return [work / kind / f"{number:05}" for number in numbers]


def batches(shards: list[Path], names: tuple[str, ...], size: int, seed: int, start: int) -> Iterator[list[Array]]:
    """Endless shuffled batches. The batch at a given step is the same after a resume."""
    tables = [[np.load(shard / f"{name}.npy", mmap_mode="r") for name in names] for shard in shards]
    ends = np.cumsum([len(table[0]) for table in tables])
    total = int(ends[-1])
    size = min(size, total)
    epoch, first = divmod(start, total // size)
    while True:
        order = np.random.default_rng([seed, epoch]).permutation(total)
        for step in range(first, total // size):
            rows = order[step * size : (step + 1) * size]
            owners = np.searchsorted(ends, rows, side="right")
            picks = [
                [column[row - ends[owner]] for column in tables[owner]] for row, owner in zip(rows, owners, strict=True)
            ]
            yield [np.stack(column) for column in zip(*picks, strict=True)]
        epoch, first = epoch + 1, 0
