"""Writes a trained network as ONNX, and refuses if the file disagrees with torch."""

import warnings
from pathlib import Path

import numpy as np
import onnxruntime
import torch

from rig.errors import RigError
from rig.pixels import Array
from rig.training.network import Network
from rig.vision import weights

TOLERANCE = 2e-3


def disagreement(network: Network, path: Path, pictures: Array) -> float:
    """The largest difference between torch's outputs and the file's."""
    with torch.no_grad():
        expected = network(torch.from_numpy(pictures))
    if not isinstance(expected, tuple):
        expected = (expected,)
    session = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])
    got = session.run(None, {"pictures": pictures})
    return max(float(np.abs(a.numpy() - b).max()) for a, b in zip(expected, got, strict=True))


def export(network: Network, path: Path, pictures: Array) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    unchecked = path.with_suffix(".part")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            network.eval(),
            (torch.from_numpy(pictures[:1]),),
            unchecked,
            input_names=["pictures"],
            output_names=list(network.outputs),
            dynamic_axes={"pictures": network.free_axes},
            opset_version=17,
            dynamo=False,
        )
    difference = disagreement(network, unchecked, pictures)
    if not difference <= TOLERANCE:
        raise RigError(f"{unchecked} differs from the trained network by {difference:.2g}")
    unchecked.replace(path)
    weights.register(path)
