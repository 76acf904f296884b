"""Cards on screens, in designs, suit signs and typefaces kept out of training. screen_cards [HANDS [SEED]]"""

import argparse
import random
import sys
import tomllib
from collections import Counter
from pathlib import Path

import cv2

from hil_tests.benchmarks.harness import header, row
from hil_tests.cabinet import card_art
from rig.schema.cards import DECK
from rig.training.recipe import Recipe
from rig.vision.indices import Recognizer
from rig.vision.picture import read_cards

GROUNDS = ("#0d5a2e", "#0000a0", "#5a1020", "#20242c", "#2c6e8c")


def held_out_typefaces():
    """Returns the files of each family. No card is set in segments."""
    sources = Recipe.model_validate(tomllib.loads(Path("datasets/standard.toml").read_text())).sources
    return [sorted(sources.font_folder.glob(pattern)) for pattern in sources.held_out_fonts if "dseg" not in pattern]


def tally(design, hands, rng, recognizer):
    counts, families = Counter(), held_out_typefaces()
    for _ in range(hands):
        cards, font = rng.sample(DECK, 5), rng.choice(rng.choice(families))
        screen = card_art.hand(design, cards, font, rng.choice(GROUNDS), rng.uniform(45, 130), rng.uniform(0.02, 0.25))
        jpeg = cv2.imencode(".jpg", screen, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(60, 98)])[1]
        named = Counter(seen.card for seen in read_cards(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), recognizer).cards)
        right = (named & Counter(cards)).total()
        counts.update(cards=len(cards), right=right, wrong=named.total() - right)
    return counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hands", type=int, nargs="?", default=60, help="of five cards, for each design")
    parser.add_argument("seed", type=int, nargs="?", default=2026)
    parser.add_argument("--models", type=Path)
    options = parser.parse_args()
    cv2.setNumThreads(1)
    rng, recognizer, total = random.Random(options.seed), Recognizer(options.models), Counter()
    header("Design", "Cards", "Named", "Wrong or extra")
    for design in card_art.DESIGNS:
        counts = tally(design, options.hands, rng, recognizer)
        row(design.__name__.replace("_", " "), counts["cards"], counts["right"], counts["wrong"])
        total += counts
    row("all", total["cards"], total["right"], total["wrong"])
    sys.exit(total["right"] < 0.95 * total["cards"] or total["wrong"] > 0.01 * total["cards"])
