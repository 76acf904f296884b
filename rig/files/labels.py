"""Labelled folders of pictures: `labels.jsonl`, or YOLO's format."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import yaml

from rig.errors import InputError
from rig.files.pictures import PICTURE_SUFFIXES
from rig.files.text import MEGABYTE, read_text
from rig.schema.amounts import is_figure
from rig.schema.cards import BACK, JOKER, card_named, parse_card, words

LARGEST = 100 * MEGABYTE
_EXAMPLES = '{"image": "a.jpg", "cards": ["AS"]} or {"image": "b.png", "text": "$1.50"}'


@dataclass(frozen=True)
class Labelled:
    image: Path
    cards: tuple[str, ...]
    group: str
    per_corner: bool = False
    """YOLO sets mostly box each corner, so the number of copies of a card is not known."""
    keypoints: tuple[tuple[float, ...], ...] = ()
    """For each card: its rank's x and y, then its suit's, as fractions of the picture."""


@dataclass(frozen=True)
class LabelledAmount:
    image: Path
    text: str | None
    """None for a crop that has no amount that could be read."""
    group: str


@dataclass(frozen=True)
class Labels:
    pictures: list[Labelled]
    amounts: list[LabelledAmount]


def _card(text: str) -> str:
    if text.lower() == JOKER:
        return JOKER
    if text.endswith("?"):
        # Any suit will do, to have the rank checked.
        rank = parse_card(text[:-1] + "S")[0]
        return f"{rank}?"
    return parse_card(text)


def _amount(text: object) -> str | None:
    if text is None or text == "":
        return None
    if not isinstance(text, str) or not is_figure(text):
        raise ValueError(f'{text!r:.40} is not an amount or a total in quotes, as in "-$25.00" or "7/17"')
    return text


def _from_lines(path: Path, group: str) -> Iterator[Labelled | LabelledAmount]:
    for number, line in enumerate(read_text(path, LARGEST).split("\n"), 1):
        if not line.strip():
            continue
        labelled: Labelled | LabelledAmount
        try:
            entry = json.loads(line)
            image = path.parent / entry["image"].replace("\\", "/")
            if "cards" in entry:
                labelled = Labelled(image, tuple(_card(word) for word in words(entry["cards"])), group)
            else:
                labelled = LabelledAmount(image, _amount(entry["text"]), group)
        except (json.JSONDecodeError, KeyError, TypeError, AttributeError):
            raise InputError(f"{path}, line {number}: expected one entry on each line, like {_EXAMPLES}") from None
        except ValueError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
        if not image.is_file():
            raise InputError(f"{path}, line {number}: no such picture as {image}")
        yield labelled


def _names_in_yaml(path: Path) -> dict[int, str] | None:
    try:
        settings = yaml.safe_load(read_text(path))
    except yaml.YAMLError as error:
        raise InputError(f"{path}: not valid YAML: {error}") from None
    if not isinstance(settings, dict):
        return None
    names = settings.get("names")
    if isinstance(names, list):
        names = dict(enumerate(names))
    if not isinstance(names, dict):
        return None
    return {int(number): str(name) for number, name in names.items()}


def _class_names(folder: Path) -> dict[int, str] | None:
    """Returns a YOLO set's classes by number, from a file in its folder or in the one above."""
    for place in (folder, folder.resolve().parent):
        for path in sorted(place.glob("*.y*ml")):
            names = _names_in_yaml(path)
            if names is not None:
                return names
        for path in (place / "classes.txt", place / "labels" / "classes.txt", *sorted(place.glob("*.names"))):
            if path.is_file():
                return dict(enumerate(line.strip() for line in read_text(path).splitlines() if line.strip()))
    return None


def _label_file(image: Path, folder: Path) -> Path:
    """It is in a `labels` folder that mirrors `images`, or else beside the picture."""
    mirrored = folder
    for part in image.relative_to(folder).with_suffix(".txt").parts:
        if part == "images":
            part = "labels"
        mirrored /= part
    if mirrored.is_file():
        return mirrored
    return image.with_suffix(".txt")


def _keypoints(numbers: list[float]) -> tuple[float, ...]:
    """Takes what follows a label's box. Each of the two points may come with its visibility, which is dropped."""
    if len(numbers) == 6:
        rank_x, rank_y, _, suit_x, suit_y, _ = numbers
        return rank_x, rank_y, suit_x, suit_y
    return tuple(numbers)


def _from_yolo(image: Path, folder: Path, names: dict[int, str]) -> Labelled:
    path = _label_file(image, folder)
    lines = []
    if path.is_file():
        lines = read_text(path).splitlines()
    cards = []
    keypoints = []
    for number, line in enumerate(lines, 1):
        cells = line.split()
        if not cells:
            continue
        try:
            name = names[int(float(cells[0]))]
            after_box = [float(cell) for cell in cells[5:]]
        except (ValueError, KeyError, OverflowError):
            raise InputError(
                f"{path}, line {number}: expected a class from 0 to {max(names)}, and then numbers"
            ) from None
        card = card_named(name)
        if card is None:
            raise InputError(f"{path}, line {number}: the class {name!r} is not a card")
        if card != BACK:
            cards.append(card)
            keypoints.append(_keypoints(after_box))
    return Labelled(image, tuple(cards), folder.resolve().name, per_corner=True, keypoints=tuple(keypoints))


def load_labels(folder: Path) -> Labels:
    """Returns every labelled picture in and under the folder. Raises InputError if none has a card or an amount."""
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    found: list[Labelled | LabelledAmount] = []
    lists = sorted(folder.rglob("labels.jsonl"))
    for path in lists:
        found += _from_lines(path, path.resolve().parent.name)
    if not lists and (names := _class_names(folder)):
        for path in sorted(folder.rglob("*")):
            if path.suffix.lower() in PICTURE_SUFFIXES:
                found.append(_from_yolo(path, folder, names))
    labels = Labels(
        pictures=[entry for entry in found if isinstance(entry, Labelled)],
        amounts=[entry for entry in found if isinstance(entry, LabelledAmount)],
    )
    if not (labels.amounts or any(entry.cards for entry in labels.pictures)):
        raise InputError(
            f"{folder}: no labelled cards or amounts; expected labels.jsonl, or YOLO labels with data.yaml or classes.txt"
        )
    return labels
