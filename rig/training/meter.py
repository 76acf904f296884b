"""The meter reader: a convolutional CTC model for one line of digits."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from rig.training.network import Network, convolution, standardised
from rig.vision import contract

COLUMN_WIDTH = 4
"""Pixels of a line for each column of symbols."""
WIDTH_GROUPS = 3
WIDTH_STEP = 16
"""A group's width is rounded up to this, since torch tunes its convolutions anew for each shape."""


def _along(inputs: int, outputs: int, size: int, dilation: int = 1) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, (1, size), padding=(0, size // 2 * dilation), dilation=(1, dilation), bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


def _widened(lines: Tensor, widths: Tensor, width: int) -> Tensor:
    """The lines at one width, each with its own last column repeated."""
    columns = torch.minimum(torch.arange(width, device=lines.device), widths[:, None] - 1)
    return lines.gather(2, columns[:, None, :, None].expand(-1, lines.shape[1], -1, 3))


class Meter(Network):
    corpus = "meters"
    columns = ("fields", "widths", "symbols")
    outputs = ("symbols",)
    free_axes = {0: "batch", 2: "width"}
    half_precision = True

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            convolution(3, 32, 2, size=5),
            convolution(32, 32),
            convolution(32, 64, 2),
            convolution(64, 64),
            convolution(64, 96, (2, 1)),
            convolution(96, 96),
        )
        self.column = nn.Sequential(
            nn.Conv2d(96, 160, (contract.METER_HEIGHT // 8, 1), bias=False), nn.BatchNorm2d(160), nn.ReLU(inplace=True)
        )
        self.context = nn.ModuleList(_along(160, 160, 3, dilation) for dilation in (1, 2, 4, 1))
        self.head = nn.Conv2d(160, len(contract.METER_ALPHABET), 1)

    def forward(self, pictures: Tensor) -> Tensor:
        """Log-probabilities of each symbol, for every fourth column."""
        line = self.column(self.body(standardised(pictures)))
        for layer in self.context:
            line = line + layer(line)
        return functional.log_softmax(self.head(line).float().flatten(2).transpose(1, 2), dim=2)

    def losses(self, *batch: Tensor) -> dict[str, Tensor]:
        """Lines of like width go through together, so that little work is spent on padding."""
        lines, widths, symbols = batch
        total = torch.zeros((), device=lines.device)
        for group in widths.argsort(stable=True).chunk(WIDTH_GROUPS):
            width = -(-int(widths[group].max()) // WIDTH_STEP) * WIDTH_STEP
            pictures = _widened(lines[group], widths[group], width)[..., torch.randperm(3)]
            lengths = (widths[group] + COLUMN_WIDTH - 1) // COLUMN_WIDTH
            wanted = symbols[group]
            total = total + functional.ctc_loss(
                self(pictures).transpose(0, 1),
                wanted,
                lengths,
                (wanted > 0).sum(dim=1),
                reduction="sum",
                zero_infinity=True,
            )
        return {"ctc": total / len(lines)}
