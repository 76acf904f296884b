"""Amounts in font families kept out of training, read by both readers. meters [SAMPLES [SEED]]"""

import argparse
import sys
import tomllib
from collections import Counter
from pathlib import Path

import cv2
import numpy as np

from hil_tests.benchmarks import amount_fields
from hil_tests.benchmarks.harness import header, row
from rig.schema.amounts import is_figure
from rig.training.evaluate import amount_outcome
from rig.training.recipe import Recipe
from rig.training.synth import fonts
from rig.training.synth.meters.fields import any_field
from rig.vision.meters import MeterReader


def bench_camera(rng, families):
    """The emulator's optics, on digits 16 to 30 pixels tall: blur, moiré, glare, exposure, noise and JPEG."""
    picture, truth, size = amount_fields.field(rng, families)
    zoom = rng.uniform(16, 30) / size
    picture = cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)
    y, x = np.indices(picture.shape[:2], np.float32)
    bands = 0.965 + 0.035 * np.sin(rng.uniform(0.12, 0.26) * (x * rng.uniform(0.4, 1) + y))
    picture = cv2.GaussianBlur(picture, (5, 5), rng.uniform(0.6, 1.0)) * bands[..., None] * rng.uniform(0.75, 1.05)
    picture = np.clip(picture + rng.uniform(5, 45) + rng.standard_normal(picture.shape, np.float32) * 3, 0, 255)
    return cv2.imdecode(
        cv2.imencode(".jpg", picture.astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, 80])[1], cv2.IMREAD_COLOR
    ), truth


def poor_camera(rng, families):
    """Down to what a person can barely read."""
    return amount_fields.sample(rng, families)


def any_display(rng, families):
    """The training set's own kinds: signs and units, segments, dots and pixels, glass, slant and loose boxes."""
    while not is_figure((field := any_field(rng, families, damaged=0)).text):
        pass
    return field.picture, field.text


def tally(camera, families, samples, seed):
    rng, reader, counts = np.random.default_rng(seed), MeterReader(), Counter(samples=samples)
    for _ in range(samples):
        field, truth = camera(rng, families)
        counts[amount_outcome(truth, reader.read(field).text or None)] += 1
    row(camera.__name__.replace("_", " "), *(counts[key] for key in ("samples", "right", "abstained", "wrong")))
    return counts


def held_out_fonts():
    sources = Recipe.model_validate(tomllib.loads(Path("datasets/standard.toml").read_text())).sources
    return fonts.families(sources.font_folder, sources.held_out_fonts)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=int, nargs="?", default=100_000)
    parser.add_argument("seed", type=int, nargs="?", default=2026)
    options = parser.parse_args()
    cv2.setNumThreads(1)
    families = held_out_fonts()
    header("Pictures", "Samples", "Exact", "Abstained", "Confidently wrong")
    counts = tally(bench_camera, families, options.samples, options.seed)
    for camera in (poor_camera, any_display):
        tally(camera, families, options.samples // 10, options.seed)
    sys.exit(counts["wrong"] > options.samples / 10_000 or counts["right"] < 0.995 * options.samples)
