"""An evaluation's folder: figures, a confusion matrix, a precision-coverage curve and the misses."""

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from rig.files.labels import Labelled, LabelledAmount, load_labels
from rig.files.pictures import read_picture
from rig.record.folder import claim_folder
from rig.report import annotate, plots
from rig.report.pages import TEMPLATES
from rig.schema.cards import RANKS, SUITS
from rig.training.evaluate import THRESHOLDS, Guess, Score, amount_outcome, amount_totals, score, totals
from rig.vision.indices import NAMED, Recognizer
from rig.vision.meters import MeterReader
from rig.vision.picture import read_cards

MOST_MISSES = 200
Counting = Callable[[str, Sequence[Any]], AbstractContextManager[Iterable[Any]]]
"""Shows progress through some items."""


@dataclass(frozen=True)
class Request:
    folder: Path
    out: Path | None
    models: Path | None


def _confusion_plot(scores: Sequence[Score]) -> bytes:
    pairs = [pair for one in scores for pair in one.confusions()]
    drawing = plots.figure(11, 6.5)
    for place, (axes, symbols) in enumerate(
        zip(drawing.subplots(1, 2, width_ratios=[2.2, 1]), (RANKS, SUITS), strict=True)
    ):
        counts = np.zeros((len(symbols) + 1,) * 2, int)
        for label, named in pairs:
            if label[place] != "?":
                counts[symbols.find(label[place]), symbols.find(named[place])] += 1
        axes.imshow(np.log1p(counts), cmap="Blues", vmax=np.log1p(counts.max()) * 1.6)
        for (row, column), count in np.ndenumerate(counts):
            axes.text(column, row, str(count or ""), ha="center", va="center", fontsize=9)
        ticks = [*symbols, "none"]
        axes.set(xticks=range(len(ticks)), yticks=range(len(ticks)), xticklabels=ticks, yticklabels=ticks)
        axes.set(xlabel="read", ylabel="labelled", title=("Ranks", "Suits")[place])
    return plots.png(drawing)


def _curve_plot(curve: Sequence[dict[str, float]]) -> bytes:
    drawing = plots.figure(7, 4.5)
    axes = drawing.subplots()
    axes.plot([point["coverage"] for point in curve], [point["precision"] for point in curve], ".-")
    for point in curve:
        text = f"{point['threshold']:g}" + " (in use)" * (point["threshold"] == NAMED)
        axes.annotate(text, (point["coverage"], point["precision"]), fontsize=8)
    axes.set(
        xlabel="share of the cards named rightly",
        ylabel="share of the names that are right",
        title="By confidence threshold",
    )
    return plots.png(drawing)


def _score_cards(pictures: Iterable[Labelled], recognizer: Recognizer, out: Path) -> dict[str, Any]:
    read: list[tuple[Labelled, list[Guess]]] = []
    misses: list[dict[str, Any]] = []
    for labelled in pictures:
        image = read_picture(labelled.image)
        reading = read_cards(image, recognizer)
        read.append((labelled, [(sighting.card, sighting.confidence) for sighting in reading.sightings]))
        result = score(*read[-1])
        if (result.missed or result.wrong) and len(misses) < MOST_MISSES:
            name = f"miss-{len(misses) + 1:03}.jpg"
            (out / name).write_bytes(cv2.imencode(".jpg", annotate.sightings(image, reading))[1].tobytes())
            misses.append(
                {
                    "picture": name,
                    "image": f"{labelled.group}/{labelled.image.name}",
                    "missed": result.missed,
                    "wrong": result.wrong,
                }
            )
    scores = [score(*pair) for pair in read]
    groups = dict.fromkeys(labelled.group for labelled, _ in read)
    figures: dict[str, Any] = {"format": 1, **totals(scores)}
    figures["groups"] = {group: totals([score(*pair) for pair in read if pair[0].group == group]) for group in groups}
    figures["curve"] = [{"threshold": level, **totals([score(*pair, level) for pair in read])} for level in THRESHOLDS]
    figures["misses"] = misses
    if read:
        (out / "confusion.png").write_bytes(_confusion_plot(scores))
        (out / "curve.png").write_bytes(_curve_plot(figures["curve"]))
    return figures


def _score_amounts(crops: Iterable[LabelledAmount], reader: MeterReader, out: Path) -> dict[str, Any]:
    outcomes: dict[str, list[str]] = {}
    misses: list[dict[str, Any]] = []
    for labelled in crops:
        image = read_picture(labelled.image)
        reading = reader.read(image)
        outcome = amount_outcome(labelled.text, reading.text)
        outcomes.setdefault(labelled.group, []).append(outcome)
        if outcome != "right" and len(misses) < MOST_MISSES:
            name = f"amount-{len(misses) + 1:03}.jpg"
            (out / name).write_bytes(cv2.imencode(".jpg", image)[1].tobytes())
            misses.append(
                {
                    "picture": name,
                    "image": f"{labelled.group}/{labelled.image.name}",
                    "label": labelled.text,
                    "outcome": outcome,
                    "read": reading.text or reading.nearest,
                }
            )
    groups = {group: amount_totals(own) for group, own in outcomes.items()}
    return {**amount_totals([*chain(*outcomes.values())]), "groups": groups, "misses": misses}


def evaluate(request: Request, counting: Counting) -> tuple[dict[str, Any], Path]:
    """Returns the figures, and the folder that it wrote. Raises InputError for unfit labels, pictures or models."""
    labels = load_labels(request.folder)
    recognizer, meter_reader = Recognizer(request.models), MeterReader(request.models)
    out = claim_folder(request.out, "evaluate")
    with counting("pictures", labels.pictures) as pictures:
        figures = _score_cards(pictures, recognizer, out)
    if labels.amounts:
        with counting("amounts", labels.amounts) as crops:
            figures["meters"] = _score_amounts(crops, meter_reader, out)
    (out / "evaluation.json").write_text(json.dumps(figures, indent=1))
    (out / "report.html").write_text(TEMPLATES.get_template("evaluation.html").render(figures), "utf-8")
    return figures, out
