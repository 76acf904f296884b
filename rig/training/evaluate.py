"""Scores what was read against its labels. Needs no torch."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from rig.files.labels import Labelled
from rig.schema.amounts import essence
from rig.vision.indices import NAMED

THRESHOLDS = (0.3, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, NAMED, 0.98, 0.99, 0.995, 0.999)
Guess = tuple[str, float]


@dataclass(frozen=True)
class Score:
    right: list[str]
    missed: list[str]
    wrong: list[str]
    """Named, and not in the picture that often: a misread, a phantom, or one card counted twice."""

    def confusions(self) -> list[tuple[str, str]]:
        """Labels have no places, so a wrong card is paired with the missed card most like it."""
        missed, pairs = list(self.missed), [(card, card) for card in self.right]
        for card in self.wrong:
            like = max(missed, key=lambda label: 2 * (label[0] == card[0]) + (label[1] == card[1]), default="none")
            missed = list((Counter(missed) - Counter([like])).elements())
            pairs.append((like, card))
        return pairs + [(label, "none") for label in missed]


def score(labelled: Labelled, guesses: Sequence[Guess], threshold: float = NAMED) -> Score:
    named = [card for card, confidence in guesses if confidence >= threshold]
    labels = list(labelled.cards)
    if labelled.per_corner:
        named, labels = list(dict.fromkeys(named)), list(dict.fromkeys(labels))
    right: list[str] = []
    missed: list[str] = []
    for label in sorted(labels, key=lambda label: "?" in label):
        match = next((card for card in named if label in (card, card[0] + "?")), None)
        if match:
            right.append(label)
            named.remove(match)
        else:
            missed.append(label)
    return Score(right, missed, named)


def totals(scores: Sequence[Score]) -> dict[str, float]:
    """`abstained` are the labelled cards that were neither named nor taken for another."""
    right, wrong = sum(len(s.right) for s in scores), sum(len(s.wrong) for s in scores)
    cards = right + sum(len(s.missed) for s in scores)
    return {
        "pictures": len(scores),
        "cards": cards,
        "right": right,
        "wrong": wrong,
        "abstained": sum(max(len(s.missed) - len(s.wrong), 0) for s in scores),
        "coverage": round(right / max(cards, 1), 4),
        "precision": round(right / max(right + wrong, 1), 4),
    }


def amount_outcome(label: str | None, read: str | None) -> str:
    """Returns "right", "wrong" or "abstained". Currency signs do not count, and a comma is as good as a point.

    >>> amount_outcome("1,250", "$1.250"), amount_outcome("50¢", "50"), amount_outcome("5", None)
    ('right', 'wrong', 'abstained')
    """
    if essence(label or "") == essence(read or ""):
        return "right"
    if read is None:
        return "abstained"
    return "wrong"


def amount_totals(outcomes: Sequence[str]) -> dict[str, float]:
    counts = {outcome: outcomes.count(outcome) for outcome in ("right", "wrong", "abstained")}
    return {"amounts": len(outcomes), **counts, "coverage": round(counts["right"] / len(outcomes), 4)}
