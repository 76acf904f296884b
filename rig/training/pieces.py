"""The spotter finds round and square things on a table; the sorter says what each one is."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from rig.training.network import Network, convolution, recoloured
from rig.training.synth.pieces.tabletop import UNLABELLED
from rig.vision import piece_contract as contract


def _scaled(pictures: Tensor) -> Tensor:
    """Not standardised: white and black chips differ in little but brightness."""
    return (pictures.float() / 64 - 2).permute(0, 3, 1, 2)


class Spotter(Network):
    corpus = "tabletops"
    columns = ("tops", "circles")
    outputs = ("cells",)
    free_axes = {0: "batch", 1: "height", 2: "width"}

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(convolution(3, 16, 2), convolution(16, 24, 2), convolution(24, 24))
        self.middle = nn.Sequential(convolution(24, 48, 2), convolution(48, 48))
        self.coarse = nn.Sequential(convolution(48, 64, 2), convolution(64, 64), convolution(64, 48))
        self.joined = nn.Sequential(convolution(48, 48), nn.Conv2d(48, 96, 1), nn.PixelShuffle(2))
        self.last = convolution(24, 24)
        self.head = nn.Conv2d(24, 4, 1)
        self.head.bias = nn.Parameter(torch.tensor([-4.0, 0, 0, 0]))

    def forward(self, pictures: Tensor) -> Tensor:
        """For each cell: the logit of a centre, the way to it in cells, and the log of the radius."""
        fine = self.fine(_scaled(pictures))
        middle = self.middle(fine)
        middle = middle + functional.interpolate(self.coarse(middle), scale_factor=2.0)
        cells: Tensor = self.head(self.last(fine + self.joined(middle)))
        return cells

    def losses(self, *batch: Tensor) -> dict[str, Tensor]:
        tiles, circles = batch
        circles = circles.nan_to_num(-1000.0)
        if torch.rand(()) < 0.5:
            tiles, circles = tiles.transpose(1, 2).contiguous(), circles[..., [1, 0, 2, 3]]
        if torch.rand(()) < 0.5:
            tiles, circles[..., 0] = tiles.flip(2), tiles.shape[2] - circles[..., 0]
        cells = self(recoloured(tiles[..., torch.randperm(3)] if torch.rand(()) < 0.2 else tiles))
        steps = torch.arange(cells.shape[2], device=cells.device) + 0.5
        x, y, radius = (circles[..., :3] / contract.SPOTTER_STRIDE).permute(2, 0, 1)[..., None, None]
        dx, dy = (x - steps).expand(-1, -1, len(steps), -1), (y - steps[:, None]).expand(-1, -1, -1, len(steps))
        distance, nearest = (dx * dx + dy * dy).min(dim=1, keepdim=True)
        dx, dy, radius, needed = (
            value.expand_as(dx).gather(1, nearest)[:, 0] for value in (dx, dy, radius, circles[..., 3, None, None])
        )
        heat = torch.exp(-distance[:, 0] / (2 * (0.45 + 0.1 * radius.clamp(min=1)) ** 2))
        centre = (dx.abs() <= 0.5) & (dy.abs() <= 0.5) & (needed > 0)
        score = cells[:, 0].sigmoid()
        missed = -functional.logsigmoid(cells[:, 0]) * (1 - score) ** 2 * centre
        spared = ~centre & ((needed > 0) | (heat < 0.05))
        false = -functional.logsigmoid(-cells[:, 0]) * score**2 * (1 - heat) ** 4 * spared
        wanted = torch.stack(
            [dx, dy, torch.log(radius.clamp(min=1) * contract.SPOTTER_STRIDE / contract.USUAL_RADIUS)], 1
        )
        weight = heat * (heat > 0.3) * (needed > 0)
        error = (cells[:, 1:] - wanted).abs() * torch.tensor([1, 1, 3.0], device=cells.device)[:, None, None]
        return {
            "centre": (missed + false).sum() / centre.sum().clamp(min=1),
            "circle": 0.6 * (error.sum(dim=1) * weight).sum() / weight.sum().clamp(min=1),
        }


class Sorter(Network):
    corpus = "tabletops"
    columns = ("pieces", "sorts")
    outputs = ("kind", "colour", "face", "shift", "body")
    free_axes = {0: "batch"}
    _widths = [len(contract.KINDS), len(contract.COLOURS), contract.FACES, 3, 3]

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            convolution(3, 20, 2),
            convolution(20, 32),
            convolution(32, 48, 2),
            convolution(48, 48),
            convolution(48, 64, 2),
            convolution(64, 64),
            convolution(64, 96, 2),
            nn.Flatten(),
            nn.Linear(96 * 9, 128, bias=False),
            nn.BatchNorm1d(128),
            nn.ReLU(),
        )
        self.head = nn.Linear(128, sum(self._widths))

    def forward(self, pictures: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.head(self.body(_scaled(pictures))).split(self._widths, dim=1))

    def losses(self, *batch: Tensor) -> dict[str, Tensor]:
        crops, targets = batch
        shift = targets[:, 3:6]
        for _ in range(int(torch.randint(4, ()))):
            crops, shift = crops.rot90(1, (1, 2)), torch.stack([shift[:, 1], -shift[:, 0], shift[:, 2]], dim=1)
        gain = torch.exp(0.1 * torch.randn_like(targets[:, :1]) + 0.03 * torch.randn_like(targets[:, :3]))
        *logits, moved, body = self((crops.contiguous() * gain[:, None, None]).clamp(0, 255))
        terms = {
            name: functional.cross_entropy(
                logits[n],
                targets[:, n].long(),
                ignore_index=UNLABELLED,
                reduction="sum",
                label_smoothing=0.004,
            )
            / len(crops)
            * weight
            for n, (name, weight) in enumerate({"kind": 1.5, "colour": 1.2, "face": 2.0}.items())
        }
        real, coloured = targets[:, :1] != contract.NONE, targets[:, 6:7] >= 0
        return terms | {
            "shift": 4 * ((moved / 4 - shift).abs() * real).mean(),
            "body": 4 * ((body / 4 + 0.5 - (targets[:, 6:] * gain).clamp(0, 1)).abs() * coloured).mean(),
        }
