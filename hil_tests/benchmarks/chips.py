"""Chips by colour in labelled photographs. chips DIR

Each labels.jsonl under DIR has lines like {"image": "a.jpg", "chips": {"red": 2}}. A line without `chips` has none.
"""

import json
import sys
from collections import Counter
from pathlib import Path

from hil_tests.benchmarks.harness import header, row
from rig.files.pictures import read_picture
from rig.vision.pieces import PieceFinder, count_chips

if __name__ == "__main__":
    finder, totals = PieceFinder(), Counter()
    header("Folder", "Photographs", "Chips", "Right by colour", "Extra", "Unknown")
    for labels in sorted(Path(sys.argv[1]).rglob("labels.jsonl")):
        counts = Counter(dict.fromkeys(("photographs", "chips", "right", "extra", "unknown"), 0))
        for line in map(json.loads, labels.read_text().splitlines()):
            chips, unknown = count_chips(finder.anywhere(read_picture(labels.parent / line["image"])))
            found, true = Counter(chips), Counter(line.get("chips"))
            right = (found & true).total()
            counts.update(photographs=1, chips=true.total(), right=right, extra=found.total() - right, unknown=unknown)
        totals.update(counts)
        row(labels.parent.name, *counts.values())
    sys.exit(totals["right"] < 0.85 * totals["chips"] or totals["extra"] > 0.1 * totals["chips"])
