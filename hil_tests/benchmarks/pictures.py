"""How well the pictures of two indices tell one card from another, through the optics. pictures [SCREENS [SEED]]"""

import random
import sys
import tempfile
from collections import defaultdict
from itertools import combinations
from pathlib import Path

import numpy as np

from hil_tests.benchmarks.harness import header, row
from hil_tests.clear_view import SD
from hil_tests.held_out import DESIGNS, deck_folder
from rig.demo import profile_of
from rig.devices.clock import VirtualClock
from rig.emulator.machine import Emulator
from rig.emulator.optics import Optics
from rig.emulator.state import View
from rig.judging.agreement import pictures_differ
from rig.judging.pictures import distance
from rig.record.folder import decode
from rig.schema.cards import DECK
from rig.vision.screen import ScreenReader

SCREENS_PER_CAMERA = 12
MOST_PAIRS = 3000
SAME, RANK, SUIT, COLOUR = "The same card", "Another rank", "The other suit of its colour", "The other colour"


def pictures(emulator, screens, seed):
    """Each card dealt, with its picture. Hands of 2 to 8 cards move and overlap; every fourth screen has glare on it."""
    rng, profile, seen = random.Random(seed), profile_of(emulator), []
    for number in range(screens):
        if number % SCREENS_PER_CAMERA == 0:
            optics, reader = Optics(profile.screen.size, rng.randrange(10**6)), ScreenReader(profile, "auto")
        optics.clear()
        if number % 4 == 3:
            optics.glare((rng.uniform(200, 800), rng.uniform(80, 400)), 50)
        dealt = [tuple(rng.choices(DECK, k=rng.randint(2, 8))) for _ in range(3)]
        screen = emulator.screen.draw(View(dealt[0], tuple(dealt[1:]), totals=("", ""), results=("", "")))
        rows = reader.read(decode(optics.jpeg(screen, rng.uniform(0, 60)))).rows
        for truth, read in zip(dealt, rows.values(), strict=False):
            if len(rows) == len(dealt) and len(truth) == len(read.cards):
                seen += [(card, reading.picture) for card, reading in zip(truth, read.cards, strict=True)]
    return seen


def kind(a, b):
    if a == b:
        return SAME
    if a[0] != b[0]:
        return RANK
    return SUIT if (a[1] in "DH") == (b[1] in "DH") else COLOUR


def pairs(seen):
    """Pairs of pictures by how their cards differ: all those of the same card, and a sample of the others."""
    found = defaultdict(list)
    for (a, ours), (b, theirs) in combinations(seen, 2):
        found[kind(a, b)].append((ours, theirs))
    for name in (RANK, SUIT, COLOUR):
        found[name] = random.Random(0).sample(found[name], min(MOST_PAIRS, len(found[name])))
    return found


def share_different(some_pairs):
    return np.mean([pictures_differ(*pair) for pair in some_pairs])


if __name__ == "__main__":
    screens = int(sys.argv[1]) if sys.argv[1:] else 24
    first_seed = int(sys.argv[2]) if sys.argv[2:] else 0
    header("Design", "Skin", "Pairs of one card", "Furthest apart", SAME, RANK, SUIT, COLOUR)
    with tempfile.TemporaryDirectory() as temporary:
        folders = {"built-in": None} | {name: deck_folder(DESIGNS[name], Path(temporary, name)) for name in DESIGNS}
        for seed, (name, folder) in enumerate(folders.items(), first_seed):
            for skin in ("classic", "neon"):
                found = pairs(pictures(Emulator(SD, VirtualClock(), skin=skin, card_folder=folder), screens, seed))
                furthest = np.max([distance(*pair) for pair in found[SAME] if all(pair)], axis=0).round(1)
                shares = [f"{share_different(found[how]):.2%}" for how in (SAME, RANK, SUIT, COLOUR)]
                row(name, skin, len(found[SAME]), furthest, *shares)
