"""What the training loop needs from a network."""

from abc import ABC, abstractmethod
from typing import ClassVar

import torch
from torch import Tensor, nn


class Network(nn.Module, ABC):
    """`forward` takes a batch of uint8 BGR pictures, channels last, and is what gets exported."""

    corpus: ClassVar[str]
    columns: ClassVar[tuple[str, ...]]
    outputs: ClassVar[tuple[str, ...]]
    free_axes: ClassVar[dict[int, str]]
    half_precision: ClassVar[bool] = False
    """Whether its losses may be worked out in bfloat16, which is faster."""

    @abstractmethod
    def losses(self, *batch: Tensor) -> dict[str, Tensor]:
        """Named terms; their sum is minimised."""


def convolution(inputs: int, outputs: int, stride: int | tuple[int, int] = 1, size: int = 3) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


def standardised(pictures: Tensor) -> Tensor:
    """Each picture by its own mean and spread, so that exposure and dimming drop out."""
    values = pictures.float()
    values = values - values.mean(dim=(1, 2), keepdim=True) * 0.5 - values.mean(dim=(1, 2, 3), keepdim=True) * 0.5
    spread = torch.sqrt((values * values).mean(dim=(1, 2, 3), keepdim=True) + 16)
    return (values / spread).permute(0, 3, 1, 2)


def recoloured(pictures: Tensor) -> Tensor:
    """A fresh colour cast and saturation each time that a stored sample is seen."""
    count, device = len(pictures), pictures.device
    saturation = 0.6 + 0.6 * torch.rand(count, 1, 1, device=device)
    mixing = saturation * torch.eye(3, device=device) + (1 - saturation) / 3
    mixing = mixing * torch.exp(0.05 * torch.randn(count, 1, 3, device=device))
    return (pictures.float().flatten(1, 2) @ mixing).clamp_(0, 255).view(pictures.shape)
