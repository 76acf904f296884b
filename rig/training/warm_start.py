"""Sets a network's weights from an exported model, so that training can go on from it.

Export folds each batch normalisation into the convolution before it. Here they are parted again.
"""

from itertools import pairwise
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from rig.errors import InputError
from rig.training.network import Network

_ROW_NORM = 1.5
"""About what a filter's weights settle at under `fit`. It sets how far a step turns the filter."""


def _stored(path: Path) -> tuple[dict[str, Tensor], list[list[Tensor]]]:
    """Returns every stored tensor by name, and then each layer's weight and bias in the order in which they run."""
    graph = onnx.load(path).graph
    tensors = {stored.name: torch.from_numpy(numpy_helper.to_array(stored).copy()) for stored in graph.initializer}
    layers = []
    for node in graph.node:
        if node.op_type == "Conv":
            layers.append([tensors[name] for name in node.input[1:]])
        elif node.op_type == "MatMul" and node.input[1] in tensors:
            layers.append([tensors[node.input[1]].T])
    return tensors, layers


def _unfold(convolution: nn.Conv2d, norm: nn.BatchNorm2d, weight: Tensor, bias: Tensor) -> None:
    """On the next batch, the normalisation takes that batch's statistics and the values that undo them."""
    gain = _ROW_NORM / weight.flatten(1).norm(dim=1).clamp(min=1e-4)
    convolution.weight.copy_(weight * gain[:, None, None, None])

    def settle(_: nn.Module, inputs: tuple[Tensor]) -> None:
        variance, mean = torch.var_mean(inputs[0], dim=(0, 2, 3), correction=0)
        state = {"running_mean": mean, "running_var": variance}
        state |= {"weight": torch.sqrt(variance + norm.eps) / gain, "bias": mean / gain + bias}
        norm.load_state_dict(state, strict=False)
        hook.remove()

    hook = norm.register_forward_pre_hook(settle)


@torch.no_grad()
def start_from(network: Network, path: Path, pictures: Tensor) -> None:
    """Makes the network compute what the model does. `pictures` are a few dozen of its training samples.

    An output layer of another size is left untrained. Raises InputError if any other layer differs.
    """
    tensors, layers = _stored(path)
    own = network.state_dict()
    kept = {name: tensor for name, tensor in tensors.items() if name in own and tensor.shape == own[name].shape}
    network.load_state_dict(kept, strict=False)
    leaves = [module for module in network.modules() if not list(module.children())]
    for layer, norm in pairwise(leaves):
        if not isinstance(layer, nn.Conv2d | nn.Linear) or not isinstance(norm, nn.BatchNorm1d | nn.BatchNorm2d):
            continue
        place = next((n for n, stored in enumerate(layers) if stored[0].shape == layer.weight.shape), None)
        if place is None:
            raise InputError(f"{path}: is of another design than this release trains, so training cannot start from it")
        if isinstance(layer, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d):
            _unfold(layer, norm, *layers.pop(place))
        else:
            layer.weight.copy_(layers.pop(place)[0])
    network.eval()(pictures)
