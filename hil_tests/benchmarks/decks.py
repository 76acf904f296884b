"""Cards named on the emulated cabinet, through the optics, in designs kept out of training. decks [CARDS]"""

import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

from hil_tests.benchmarks.harness import header, row
from hil_tests.clear_view import SD
from hil_tests.held_out import DESIGNS, deck_folder
from rig.cabinet.observer import MOST_FRAMES
from rig.cabinet.still import fuse
from rig.demo import profile_of
from rig.devices.clock import VirtualClock
from rig.emulator.machine import Emulator
from rig.emulator.optics import Optics
from rig.emulator.state import View
from rig.record.folder import decode
from rig.schema.cards import DECK
from rig.schema.journal import Look
from rig.vision.screen import ScreenReader

SCREENS_PER_CAMERA = 8


def tally(emulator, profile, cards, seed=0):
    """As in play, a card counts once two frames agree, and a screen gets up to four."""
    rng, counts = random.Random(seed), Counter()
    while counts["cards"] < cards:
        optics, reader = Optics(profile.screen.size, rng.randrange(10**6)), ScreenReader(profile, "auto")
        for _ in range(SCREENS_PER_CAMERA):
            dealt = [tuple(rng.choices(DECK, k=rng.randint(3, 8))) for _ in range(3)]
            screen = emulator.screen.draw(View(dealt[0], tuple(dealt[1:]), totals=("", ""), results=("", "")))
            looks, seats = [], []
            while len(looks) < 2 or (len(looks) < MOST_FRAMES and "?" in str(seats)):
                reading = reader.read(decode(optics.jpeg(screen, rng.uniform(0, 60))))
                looks.append(Look(t=0, still=0, frame="", sha256="", reading=reading))
                seats = [row.cards for row in fuse(looks, profile).rows.values()] if len(looks) > 1 else []
            for truth, read in zip(dealt, seats if len(seats) == 3 else [()] * 3, strict=True):
                named = [card for card in read if "?" not in card]
                right = (
                    sum(np.equal(truth, read)) if len(read) == len(truth) else (Counter(named) & Counter(truth)).total()
                )
                counts.update(
                    cards=len(truth), right=int(right), wrong=len(named) - int(right), short=len(read) < len(truth)
                )
    return counts


if __name__ == "__main__":
    wanted, total = int(sys.argv[1]) if sys.argv[1:] else 10_000, Counter()
    header("Design", "Cards", "Named", "Wrong", "Hands read short")
    with tempfile.TemporaryDirectory() as temporary:
        for seed, (name, design) in enumerate(DESIGNS.items()):
            folder, counts = deck_folder(design, Path(temporary, name)), Counter()
            for skin in ("classic", "neon"):
                emulator = Emulator(SD, VirtualClock(), skin=skin, card_folder=folder)
                counts += tally(emulator, profile_of(emulator), wanted / len(DESIGNS) / 2, f"{seed}{skin}")
            row(name, *(counts[key] for key in ("cards", "right", "wrong", "short")))
            total += counts
    row("all", *(total[key] for key in ("cards", "right", "wrong", "short")))
    sys.exit(total["wrong"] > 0 or total["right"] < 0.999 * total["cards"])
