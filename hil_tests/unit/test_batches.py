from itertools import islice

import numpy as np
import pytest
import torch

from rig.training import corpus
from rig.training.batches import WINDOW, batches

SHARDS, SAMPLES = 2 * WINDOW, 6


@pytest.fixture
def shards(tmp_path):
    for number in range(SHARDS):
        samples = np.arange(SAMPLES) + number * SAMPLES
        corpus.write_shard(tmp_path / str(number), {"sample": samples, "label": -samples})
    return [tmp_path / str(number) for number in range(SHARDS)]


def taken(shards, count, size=4, start=0):
    stream = batches(shards, ("sample", "label"), size, 1, start, torch.device("cpu"))
    return [[column.tolist() for column in batch] for batch in islice(stream, count)]


def test_each_pass_has_every_sample_once_with_its_own_label_in_another_order(shards):
    per_pass = SHARDS * SAMPLES // 4
    pairs = [pair for samples, labels in taken(shards, 2 * per_pass) for pair in zip(samples, labels, strict=True)]
    first, second = pairs[: len(pairs) // 2], pairs[len(pairs) // 2 :]
    assert sorted(first) == sorted(second) == [(sample, -sample) for sample in range(SHARDS * SAMPLES)]
    assert first != second


@pytest.mark.parametrize("start", [1, 12, 30])
def test_a_resumed_stream_goes_on_with_the_same_batches(shards, start):
    assert taken(shards, 20, start=start) == taken(shards, start + 20)[start:]


def test_a_set_smaller_than_a_batch_is_given_whole(shards):
    ((samples, _),) = taken(shards[:1], 1, size=100)
    assert sorted(samples) == list(range(SAMPLES))
