"""Endless shuffled batches from a set that is larger than memory."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import count, pairwise
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

WINDOW = 8
"""How many shards are held in memory, and shuffled together."""


@dataclass(frozen=True)
class Window:
    shards: list[Path]
    picks: Tensor
    """A row for each batch, with the numbers of its samples."""


def _windows(shards: Sequence[Path], column: str, size: int, seed: int, start: int) -> Iterator[Window]:
    """Each pass takes every shard once. The first `start` batches are left out."""
    lengths = [len(np.load(shard / f"{column}.npy", mmap_mode="r")) for shard in shards]
    for epoch in count():
        rng = np.random.default_rng([seed, epoch])
        for chosen in np.array_split(rng.permutation(len(shards)), -(-len(shards) // WINDOW)):
            samples = sum(lengths[number] for number in chosen)
            batch = min(size, samples)
            picks = rng.permutation(samples)[: samples - samples % batch].reshape(-1, batch)
            if start < len(picks):
                yield Window([shards[number] for number in chosen], torch.from_numpy(picks[start:]))
            start = max(start - len(picks), 0)


def batches(
    shards: Sequence[Path], columns: Sequence[str], size: int, seed: int, start: int, device: torch.device
) -> Iterator[list[Tensor]]:
    """Yields the batches from number `start` on. A given one is the same after a resume."""

    def load(window: Window) -> list[Tensor]:
        return [
            torch.cat([torch.from_numpy(np.load(shard / f"{column}.npy")).to(device) for shard in window.shards])
            for column in columns
        ]

    # A GPU would otherwise wait for the disk, so the next window is read while this one is used.
    with ThreadPoolExecutor(1) as reader:
        loads = ((window, reader.submit(load, window)) for window in _windows(shards, columns[0], size, seed, start))
        for (window, loading), _ in pairwise(loads):
            tables = loading.result()
            for picks in window.picks.to(device):
                yield [table[picks] for table in tables]
