"""Writes a trained network as ONNX, and refuses if the file disagrees with torch."""

import warnings
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch
from onnx import numpy_helper

from rig.errors import InputError, RigError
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


def blend(path: Path, earlier: Path, share: float) -> None:
    """Moves a model's weights this share of the way back to those of the model that it was trained on from.

    It then keeps more of what that one knew. Raises InputError if the two are not of one design.
    """
    model = onnx.load(path)
    ours, theirs = model.graph.initializer, onnx.load(earlier).graph.initializer
    if [list(tensor.dims) for tensor in ours] != [list(tensor.dims) for tensor in theirs]:
        raise InputError(f"{earlier}: is of another design than this release trains, so `start_share` must be 0")
    for tensor, other in zip(ours, theirs, strict=True):
        if tensor.data_type == onnx.TensorProto.FLOAT:
            blended = numpy_helper.to_array(tensor) * (1 - share) + numpy_helper.to_array(other) * share
            tensor.CopyFrom(numpy_helper.from_array(np.asarray(blended, np.float32), tensor.name))
    onnx.save(model, path)


def export(network: Network, path: Path, pictures: Array, start: Path | None = None, start_share: float = 0.0) -> None:
    """With `start`, the model that the training went on from, the file keeps this share of its weights."""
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
    if start and start_share:
        blend(unchecked, start, start_share)
    unchecked.replace(path)
    weights.register(path)
