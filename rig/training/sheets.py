"""Pictures of a training run: what it learns from, and how its losses fall."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from rig.pixels import Array, Image
from rig.report import plots
from rig.vision import contract
from rig.vision.piece_contract import COLOURS, KINDS


def _grid(pictures: Sequence[Image], width: int) -> Image:
    across = max(1, width // pictures[0].shape[1])
    rows = [np.hstack(pictures[n : n + across]) for n in range(0, len(pictures), across)]
    return np.vstack([np.pad(row, ((0, 0), (0, width - row.shape[1]), (0, 0))) for row in rows])


def _titled(picture: Image, text: str) -> Image:
    padded = np.pad(picture, ((0, 14), (0, 0), (0, 0)))
    return cv2.putText(padded, text, (4, len(padded) - 3), cv2.FONT_HERSHEY_SIMPLEX, 0.42, (255, 255, 255))


def _marked(tile: Image, points: Array) -> Image:
    marked = tile.copy()
    for pair in points[~np.isnan(points[:, 0])].astype(int).tolist():
        cv2.line(marked, pair[:2], pair[2:], (0, 255, 0))
    return marked


def _initial(classes: Sequence[str], target: float) -> str:
    if target < 0:
        return "?"
    return classes[int(target)][0]


def contact_sheet(shard: Path, width: int = 1280) -> bytes:
    columns = {path.stem: np.load(path, mmap_mode="r") for path in shard.glob("*.npy")}
    if "fields" in columns:
        texts = ["".join(contract.METER_ALPHABET[n] for n in row if n) for row in columns["symbols"][:128]]
        sheet = _grid(list(map(_titled, columns["fields"], texts)), width)
    elif "tops" in columns:
        sorts = [
            KINDS[int(kind)][:2] + (" " + COLOURS[int(colour)][:3]) * bool(colour >= 0)
            for kind, colour in columns["sorts"][:130, :2]
        ]
        sheet = np.vstack(
            [_grid(list(columns["tops"][:40]), width), _grid(list(map(_titled, columns["pieces"], sorts)), width)]
        )
    else:
        names = [
            _initial(contract.RANK_CLASSES, r) + _initial(contract.SUIT_CLASSES, s)
            for r, s in columns["targets"][:160, :2]
        ]
        tiles = list(map(_marked, columns["tiles"][:32], columns["points"]))
        crops = [_titled(crop, name.replace("n", "-")) for crop, name in zip(columns["crops"], names, strict=False)]
        sheet = np.vstack([_grid(tiles, width), _grid(crops, width)])
    return cv2.imencode(".png", sheet)[1].tobytes()


def curves(name: str, history: Sequence[dict[str, float]]) -> bytes:
    drawing = plots.figure(7, 4.5)
    axes = drawing.subplots()
    for term in [term for term in history[0] if term != "step"] if history else ():
        axes.semilogy([row["step"] for row in history], [row[term] for row in history], label=term)
        axes.legend()
    axes.set(title=name, xlabel="step", ylabel="loss")
    return plots.png(drawing)
