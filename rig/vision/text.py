"""General OCR, with rapidocr's models: banners, labels and help pages."""

import re
from functools import cache
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from rig.errors import RigError
from rig.hashing import sha256_of
from rig.pixels import Array, Image, brightest
from rig.schema.reading import TextReading
from rig.schema.regions import Line
from rig.vision import lines
from rig.vision.weights import Net, without_denormals

MODEL = "PP-OCRv6_rec_small.onnx"
"""The thresholds here and in `meters` were measured on this one."""
DETECTOR = "PP-OCRv6_det_small.onnx"
SURE = 0.6
"""For the least certain character of a line. A phrase must also match the profile's wording."""
SURE_DIGIT = 0.95
SURE_LINE = 0.85
"""For the mean over a line of a page."""
WIDEST_SPACE = 1.3
"""In line heights, from one character to the next. Words that are further apart belong to different things."""
_LIKE_A_ZERO = "OoØΘθ"
_LINE_HEIGHT = 48
_MOST_SEARCHED = 400_000
"""Pixels. A larger area is shrunk to this before its lines are looked for, since the time goes with the area."""
_DETECTOR_STRIDE = 32
_IN_A_LINE = 0.3
_LOWEST_LINE = 8
_LINE_MARGIN = 0.75
"""The detector marks only the core of a line. This much of the core's height is added on each side."""
_STRONG_EDGE, _FAINT_EDGE = 28, 18
"""In grey levels."""
_MOST_SPECKS, _LARGEST_SPECK = 3, 12
_LEAST_INK = 12
"""A field with fewer pixels of strong edge is blank."""


def _model(name: str = MODEL) -> Path:
    package = find_spec("rapidocr")
    if package and package.origin and (model := Path(package.origin).parent / "models" / name).is_file():
        return model
    raise RigError(f"rapidocr's model {name} is missing; reinstall vlt-rig to get the right rapidocr")


@cache
def fingerprint() -> dict[str, str]:
    """Returns the recognition model's digest, by its file name."""
    model = _model()
    return {model.name: sha256_of(model)}


@cache
def load() -> tuple[Net, list[str]]:
    """Returns rapidocr's recognition network and its alphabet.

    It is run directly because rapidocr pads each line to 320 pixels, and reports only a mean confidence.
    """
    net = Net(_model())
    return net, ["", *net.session.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]


def _edge_strength(field: Image) -> Image:
    return brightest(
        cv2.morphologyEx(cv2.GaussianBlur(field, (3, 3), 0), cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    )


def _only_specks(field: Image) -> bool:
    """Whether its strokes are a few particles. The letters of even the smallest word run together."""
    marks = cv2.connectedComponentsWithStats((_edge_strength(field) > _STRONG_EDGE).astype(np.uint8))[2][1:]
    sides = marks[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]]
    return len(marks) <= _MOST_SPECKS and bool((sides <= _LARGEST_SPECK).all())


def inked(field: Image) -> Image | None:
    """Returns the part of the field that has strokes in it, or None for a blank field."""
    strength = _edge_strength(field)
    strong = strength > max(_STRONG_EDGE, strength.max() // 3)
    if strong.sum() < _LEAST_INK:
        return None
    # Thin lettering only just counts as strong, and must not lose its ends.
    x, y, width, height = cv2.boundingRect((strength > max(_FAINT_EDGE, strength.max() // 3)).astype(np.uint8))
    pad = max(2, height // 4)
    return field[max(y - pad, 0) : y + height + pad, max(x - pad, 0) : x + width + pad]


def needed(symbol: str) -> float:
    """Returns how sure the network must be of a character."""
    if symbol.isdigit():
        return SURE_DIGIT
    return SURE


def columns_of(line: Image, stretch: float = 1.0) -> Array:
    """Takes one line, and the factor by which to stretch its width. Returns the probabilities of each column."""
    net, _ = load()
    width = int(np.clip(line.shape[1] * _LINE_HEIGHT / line.shape[0] * stretch, 32, 1280))
    scaled = cv2.resize(line, (width, _LINE_HEIGHT)).astype(np.float32) / 127.5 - 1
    return np.asarray(net(scaled.transpose(2, 0, 1)[None])[0][0])


def symbols_of(columns: Array) -> list[tuple[str, float]]:
    """Returns each character of the likeliest text, with its probability."""
    _, alphabet = load()
    best = columns.argmax(axis=1)
    runs = groupby(zip(best, columns[np.arange(len(best)), best], strict=True), key=lambda column: column[0])
    return [(alphabet[symbol], float(max(chance for _, chance in run))) for symbol, run in runs if symbol]


class Symbol(NamedTuple):
    text: str
    """One character, after the space before it if there is one."""
    x: float
    """How far it is from the left of its line."""
    chance: float


def runs_of_words(line: Image) -> list[list[Symbol]]:
    """Takes the crop of one line, and returns its characters, parted at each gap that is wider than a space."""
    _, alphabet = load()
    columns = columns_of(line)
    best = columns.argmax(axis=1)
    runs: list[list[Symbol]] = []
    space = ""
    for column in np.flatnonzero(np.diff(best, prepend=0)):
        character = alphabet[best[column]]
        if not character.strip():
            space = space or character
            continue
        x = float((column + 0.5) * line.shape[1] / len(best))
        if not runs or x - runs[-1][-1].x > WIDEST_SPACE * len(line):
            runs.append([])
            space = ""
        runs[-1].append(Symbol(space + character, x, float(columns[column].max())))
        space = ""
    return runs


def _pooled(columns: Array, symbol: str, lookalikes: str) -> Array:
    """Wherever the symbol is the likeliest, it is given the probability of its lookalikes too."""
    _, alphabet = load()
    own = alphabet.index(symbol)
    others = [alphabet.index(other) for other in lookalikes if other in alphabet]
    is_likeliest = columns.argmax(axis=1) == own
    pooled = columns.copy()
    pooled[is_likeliest, own] += columns[is_likeliest][:, others].sum(axis=1)
    return pooled


def spelt_with_os(text: str) -> str:
    """
    >>> spelt_with_os("STAND-0FF"), spelt_with_os("Y0U W0N $0.50"), spelt_with_os("WIN 20BUST 0 WINS $0EACH")
    ('STAND-OFF', 'YOU WON $0.50', 'WIN 20BUST 0 WINS $0EACH')
    """
    return re.sub(r"(?<=[A-Z])0(?=[A-Z])|(?<![\d$€£.,])0(?=[A-Z]{2})", "O", text)


def read_line(field: Image) -> TextReading:
    """Takes the crop of a field, and returns its one line of words."""
    ink = inked(field)
    if ink is None or _only_specks(ink):
        return TextReading(text="", confidence=1.0)
    # A zero that is like an O casts no doubt on which digit it is, nor an O that is like a zero on which letter.
    columns = _pooled(columns_of(ink), "0", _LIKE_A_ZERO)
    symbols = symbols_of(_pooled(columns, "O", "0"))
    text = spelt_with_os("".join(symbol for symbol, _ in symbols).strip())
    chances = [(chance, needed(symbol)) for symbol, chance in symbols if symbol.isalnum()]
    confidence = round(min((chance for chance, _ in chances), default=0.0), 4)
    # Strokes that are no word are not a blank: there may be a banner in a style that cannot be read.
    if not chances or any(chance < least for chance, least in chances):
        return TextReading(text=None, confidence=confidence, nearest=text)
    return TextReading(text=text, confidence=confidence)


def read_message(field: Image, only: Line | None = None) -> TextReading:
    """Takes the crop of a field, and returns its lines as one text. It abstains if any of them is unread."""
    if only == "boldest":
        field = lines.boldest(field)
    wanted = lines.split(field)
    if only == "first":
        wanted = wanted[:1]
    elif only == "last":
        wanted = wanted[-1:]
    readings = [read_line(line) for line in wanted]
    text = " ".join(filter(None, (reading.text or reading.nearest for reading in readings)))
    confidence = min(reading.confidence for reading in readings)
    if any(reading.text is None for reading in readings):
        return TextReading(text=None, confidence=confidence, nearest=text)
    return TextReading(text=text, confidence=confidence)


@cache
def _detector() -> Net:
    return Net(without_denormals(_model(DETECTOR)))


def detect_lines(area: Image) -> list[tuple[int, int, int, int]]:
    """Returns the box of each level line of text. Unlike rapidocr's own search, it never enlarges a small area."""
    size = np.array(area.shape[1::-1])
    shrink = min(1.0, float(np.sqrt(_MOST_SEARCHED / size.prod())))
    searched = np.ceil(size * shrink / _DETECTOR_STRIDE).astype(int) * _DETECTOR_STRIDE
    scaled = cv2.resize(area, searched.tolist(), interpolation=cv2.INTER_AREA).astype(np.float32) / 127.5 - 1
    cores = _detector()(scaled.transpose(2, 0, 1)[None])[0][0, 0] > _IN_A_LINE
    boxes = []
    for core in cv2.connectedComponentsWithStats(cores.astype(np.uint8))[2][1:]:
        corner, extent = core[:2] * size / searched, core[2:4] * size / searched
        margin = _LINE_MARGIN * extent.min()
        start, end = np.clip([corner - margin, corner + extent + margin], 0, size).round().astype(int)
        if min(end - start) >= _LOWEST_LINE:
            boxes.append((int(start[0]), int(start[1]), int(end[0] - start[0]), int(end[1] - start[1])))
    return boxes


def search_words(area: Image) -> TextReading:
    """Returns whatever words are found among other things. It never abstains, so words that are hidden go unnoticed."""
    runs = [run for x, y, w, h in detect_lines(area) for run in runs_of_words(area[y : y + h, x : x + w])]
    return TextReading(text=" ".join("".join(symbol.text for symbol in run) for run in runs), confidence=1.0)


@cache
def _page_engine() -> Any:
    from rapidocr import RapidOCR

    threads = {"EngineConfig.onnxruntime.intra_op_num_threads": 1, "Det.limit_side_len": 600}
    return RapidOCR(params={"Global.log_level": "error", "Global.use_cls": False, "Global.text_score": 0.0} | threads)


def read_page(screen: Image) -> tuple[str, int]:
    """Returns the lines that were read, and the number that were found and not read."""
    found = _page_engine()(screen, use_rec=True)
    read = list(zip(found.txts or (), found.scores or (), strict=True))
    sure = [text for text, score in read if score >= SURE_LINE]
    return "\n".join(sure), len(read) - len(sure)


def find_lines(screen: Image) -> list[tuple[int, int, int, int]]:
    """Returns the box of each line of text, unread."""
    outlines = _page_engine()(screen, use_rec=False).boxes
    if outlines is None:
        return []
    boxes = [cv2.boundingRect(np.asarray(outline, np.int32)) for outline in outlines]
    return [(x, y, width, height) for x, y, width, height in boxes]
