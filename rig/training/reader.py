"""The reader: names one upright index, and says where its glyphs really are."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from rig.training.network import Network, convolution, recoloured, standardised
from rig.training.synth.samples import ANY_RANK, IGNORE
from rig.vision import contract

_HEADS = {
    "rank": (len(contract.RANK_CLASSES), 1.0),
    "suit": (len(contract.SUIT_CLASSES), 1.0),
    "bearing": (len(contract.BEARINGS), 0.2),
    "place": (len(contract.PLACES), 0.3),
}


class Reader(Network):
    corpus = "scenes"
    columns = ("crops", "targets")
    outputs = (*_HEADS, "shift")
    free_axes = {0: "batch"}
    half_precision = True

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            convolution(3, 24, 2, size=5),
            convolution(24, 32),
            convolution(32, 64, 2),
            convolution(64, 64),
            convolution(64, 96, 2),
            convolution(96, 96),
            nn.Flatten(),
            nn.Linear(96 * 7 * 5, 160, bias=False),
            nn.BatchNorm1d(160),
            nn.ReLU(),
        )
        self.head = nn.Linear(160, sum(classes for classes, _ in _HEADS.values()) + 4)

    def forward(self, pictures: Tensor) -> tuple[Tensor, ...]:
        """Logits for each head, then the keypoints' errors as fractions of their distance."""
        features = self.body(standardised(pictures))
        with torch.autocast(pictures.device.type, enabled=False):
            values: Tensor = self.head(features.float())
        *logits, shift = values.split_with_sizes([*(classes for classes, _ in _HEADS.values()), 4], 1)
        return (*logits, shift * 0.1)

    def losses(self, *batch: Tensor) -> dict[str, Tensor]:
        crops, targets = batch
        *logits, shift = self(recoloured(crops))
        classes = targets[:, : len(_HEADS)].long()
        foreign = classes[:, 0] == ANY_RANK
        classes[foreign, 0] = IGNORE
        terms = {
            name: functional.cross_entropy(logits[i], classes[:, i], ignore_index=IGNORE).nan_to_num() * weight
            for i, (name, (_, weight)) in enumerate(_HEADS.items())
        }
        # A foreign letter is surely a rank, and no more one than another.
        surprise = -logits[0][foreign].log_softmax(dim=1)[:, : contract.JOKER].mean(dim=1)
        terms["foreign"] = (surprise - math.log(contract.JOKER)).sum() / len(crops)
        real = targets[:, 2] != IGNORE
        return terms | {"shift": functional.smooth_l1_loss(shift[real], targets[real, 4:], beta=0.03).nan_to_num() * 4}

    @torch.no_grad()
    def calibrate(self, crops: Tensor, targets: Tensor) -> None:
        """Temperature scaling of the rank and the suit, on crops that were not trained on."""
        scales, first = torch.linspace(0.5, 1.5, 41), 0
        outputs = [self.eval()(batch) for batch in torch.split(crops, 256)]
        for place, (classes, _) in enumerate(list(_HEADS.values())[:2]):
            logits, labels = torch.cat([output[place] for output in outputs]), targets[:, place].long()
            labels[labels == ANY_RANK] = IGNORE
            best = scales[
                torch.stack(
                    [functional.cross_entropy(logits * s, labels, ignore_index=IGNORE) for s in scales]
                ).argmin()
            ]
            self.head.weight[first : first + classes] *= best
            self.head.bias[first : first + classes] *= best
            first += classes
