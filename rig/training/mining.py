"""Hard negatives: what a half-trained finder or spotter finds wrongly, for the reader or the sorter to refuse."""

from collections.abc import Iterator

import numpy as np

from rig.pixels import Array, Image
from rig.training.synth.paint import Rng, pick
from rig.training.synth.pieces.samples import SAME_PLACE, Crop, decoy
from rig.training.synth.samples import NO_INDEX, owners
from rig.training.synth.scene import Scene
from rig.vision import contract
from rig.vision.indices import find
from rig.vision.pieces import spot
from rig.vision.weights import Net

MOST_PER_SCENE, MOST_PER_TABLETOP = 4, 12
_LEAST_SPOTTED = 0.06


def _is_phantom(scene: Scene, pair: Array) -> bool:
    """Whether a candidate has no true rank, or has one with a suit from another card.

    A rank with some other pip of its own card is left alone: some decks print just that.
    """
    gaps = [np.hypot(*(label.centres - pair).T) / scene.span for label in scene.labels]
    suit_gaps = [suit_gap for rank_gap, suit_gap in gaps if rank_gap < 0.5]
    if not suit_gaps:
        return True
    rank_owner, suit_owner = owners(scene, pair)
    return min(suit_gaps) > 0.6 and suit_owner not in (rank_owner, 0)


def phantoms(rng: Rng, scene: Scene, tile: int, finder: Net) -> Iterator[tuple[Image, list[float]]]:
    points, scores, _ = find(finder, scene.image, tile / len(scene.image) * pick(rng, [1, 1, 0.6, 1.6]))
    false = [pair for pair in points[np.argsort(-scores)] if _is_phantom(scene, pair)]
    for pair in false[:MOST_PER_SCENE]:
        yield contract.cut_index(scene.image, *pair), NO_INDEX


def false_pieces(image: Image, tile: Image, circles: Array, spotter: Net) -> Iterator[Crop]:
    """Takes a table top, its tile and the tile's true circles."""
    for found in spot(spotter, tile, 1.0, _LEAST_SPOTTED)[:MOST_PER_TABLETOP]:
        gaps = np.hypot(*(circles[:, :2] - 0.5 - found[:2]).T)
        if not (gaps < SAME_PLACE * circles[:, 2]).any():
            yield decoy(image, found[:3] * len(image) / len(tile))
