import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import onnx
import pytest
import torch
from onnx import numpy_helper

from rig.errors import InputError
from rig.training import corpus, export, fit, warm_start
from rig.training.meter import Meter
from rig.training.pipeline import NETWORKS
from rig.training.recipe import Recipe, Schedule
from rig.vision import weights

TINY = Path(__file__).parents[2] / "datasets/tiny.toml"


@pytest.mark.long
def test_a_tiny_training_learns_offline_and_its_exports_agree_with_torch(rig, tmp_path, no_network):
    assert rig("train", TINY, "--export-yolo", "mine", "--count", 10).code == 0
    (tmp_path / "recipe.toml").write_text('own_pictures = ["mine"]\n' + TINY.read_text())
    train = ["train", "recipe.toml", "--out", "out", "--work", "work", "--workers", "1"]
    subprocess.run([sys.executable, "-m", "rig", *train], env=no_network.environment, check=True)
    assert no_network.contacts() == set()
    for name, kind in NETWORKS.items():
        saved, network = torch.load(tmp_path / f"work/{name}-exported.pt", weights_only=True), kind()
        shard = tmp_path / "work" / network.corpus / "00000"
        batch = [torch.from_numpy(np.load(shard / f"{column}.npy")[:48]) for column in network.columns]
        untrained = sum(network.losses(*batch).values())
        network.load_state_dict(saved)
        assert sum(network.losses(*batch).values()) < 0.8 * untrained, name
        network.load_state_dict(saved)
        assert (
            export.disagreement(network.eval(), tmp_path / f"out/{name}.onnx", batch[0][8:13].numpy())
            < export.TOLERANCE
        )
        warm_start.start_from(restored := kind(), tmp_path / f"out/{name}.onnx", batch[0][:8])
        assert export.disagreement(restored, tmp_path / f"out/{name}.onnx", batch[0][8:13].numpy()) < 0.01, name
        assert (tmp_path / f"work/{name}-curves.png").exists()
    assert len(np.load(tmp_path / "work/own/00000/tiles.npy")) > 10
    assert rig("read", "work/scenes.png", "--models", "out").code == 0
    assert "another recipe" in rig("train", TINY, "--work", "work").err


def test_a_resumed_training_ends_exactly_as_an_unbroken_one(tmp_path):
    recipe = Recipe.model_validate(tomllib.loads(TINY.read_text()))
    corpus.write_shard(tmp_path / "shard", corpus.make_meters(recipe, np.random.default_rng(0), 20))

    def trained(checkpoint, until=None):
        torch.manual_seed(0)
        network = Meter()
        fit.fit(
            network, [tmp_path / "shard"], Schedule(steps=8, batch=4), 0, tmp_path / checkpoint, lambda *_: None, until
        )
        return network.head.weight

    assert not torch.equal(trained("broken.pt", until=3), unbroken := trained("whole.pt"))
    assert torch.equal(trained("broken.pt"), unbroken)


def test_training_does_not_start_from_a_model_of_another_design():
    old = Path(__file__).parents[1] / "format1/models/meter.onnx"
    with pytest.raises(InputError, match="another design"):
        warm_start.start_from(Meter(), old, torch.zeros((2, 32, 64, 3), dtype=torch.uint8))


def test_a_blend_lies_between_a_model_and_the_one_it_went_on_from(tmp_path):
    def last_weights(name):
        return numpy_helper.to_array(onnx.load(tmp_path / name).graph.initializer[-1])

    pictures = np.zeros((1, 32, 64, 3), np.uint8)
    earlier, later = Meter(), Meter()
    export.export(earlier, tmp_path / "earlier.onnx", pictures)
    export.export(later, tmp_path / "later.onnx", pictures)
    export.export(later, tmp_path / "blend.onnx", pictures, tmp_path / "earlier.onnx", 0.25)
    expected = 0.25 * last_weights("earlier.onnx") + 0.75 * last_weights("later.onnx")
    assert np.allclose(last_weights("blend.onnx"), expected) and not np.allclose(last_weights("later.onnx"), expected)
    with pytest.raises(InputError, match="another design"):
        export.blend(tmp_path / "later.onnx", weights.SHIPPED / "reader.onnx", 0.5)


def test_scenes_depend_only_on_the_seed():
    recipe = Recipe.model_validate(tomllib.loads(TINY.read_text()))
    first, again, other = (corpus.make_scenes(recipe, np.random.default_rng(seed), 3)["tiles"] for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_altered_weights_and_pickles_are_refused(tmp_path):
    (tmp_path / "reader.pt").write_bytes(b"pickle")
    with pytest.raises(InputError, match="never pickles"):
        weights.load("reader", tmp_path)
    path = tmp_path / "reader.onnx"
    path.write_bytes((weights.SHIPPED / "reader.onnx").read_bytes())
    weights.register(path)
    path.write_bytes(path.read_bytes() + b"\0")
    with pytest.raises(InputError, match="does not match its checksum"):
        weights.load("reader", tmp_path)
