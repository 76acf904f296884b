"""Reads a table of words and numbers, such as a paytable, cell by cell."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import median

from rig.pixels import Image
from rig.schema.reading import TextReading
from rig.schema.regions import UNREAD_CELL, Box
from rig.vision import text
from rig.vision.lamps import crop

ReadFigure = Callable[[Image], TextReading]
_LEADERS = ".·…_|:•。[] "
"""What joins a name to its figures, or rules the cells off."""
_LETTERS_OF_A_NAME = 4


@dataclass(frozen=True)
class _Cell:
    text: str
    left: float
    right: float
    y: float

    @property
    def is_figure(self) -> bool:
        return not any(map(str.isalpha, self.text))


def _without_overlaps(lines: Sequence[Box]) -> list[Box]:
    """A letter that two pieces of one line share would be read twice."""
    whole: list[Box] = []
    for line in sorted(lines):
        left, top, width, height = line
        for place, (x, y, w, h) in enumerate(whole):
            if left < x + w and abs(top + height / 2 - y - h / 2) < min(height, h) / 3:
                start = min(top, y)
                whole[place] = x, start, max(w, left + width - x), max(top + height, y + h) - start
                break
        else:
            whole.append(line)
    return whole


def _cells_in(field: Image, line: Box) -> Iterator[_Cell]:
    left, top, _, height = line
    for run in text.runs_of_words(crop(field, line)):
        marks = [symbol for symbol in run if symbol.text.strip(_LEADERS)]
        if not marks:
            continue
        words = "".join(symbol.text for symbol in run).strip(_LEADERS)
        # Whoever reads the table knows which names to expect, but not which figures.
        is_name = sum(map(str.isalpha, words)) >= _LETTERS_OF_A_NAME
        if not is_name and any(
            symbol.chance < text.needed(symbol.text[-1]) for symbol in marks if symbol.text[-1].isalnum()
        ):
            words = UNREAD_CELL
        yield _Cell(words, left + marks[0].x - height / 3, left + marks[-1].x + height / 3, top + height / 2)


def _in_rows(cells: Sequence[_Cell], height: float) -> list[list[_Cell]]:
    rows: list[list[_Cell]] = []
    for cell in sorted(cells, key=lambda cell: cell.y):
        if not rows or cell.y - rows[-1][0].y > height / 2:
            rows.append([])
        rows[-1].append(cell)
    return rows


def _columns_of_figures(rows: Sequence[Sequence[_Cell]]) -> list[tuple[float, float]]:
    """Returns the left and right of each place where most rows have a figure."""
    columns: list[list[_Cell]] = []
    for cell in sorted((cell for row in rows for cell in row if cell.is_figure), key=lambda cell: cell.left):
        if not columns or cell.left > max(other.right for other in columns[-1]):
            columns.append([])
        columns[-1].append(cell)
    return [(cells[0].left, max(cell.right for cell in cells)) for cells in columns if 2 * len(cells) > len(rows)]


def _completed(
    field: Image, row: Sequence[_Cell], columns: Sequence[tuple[float, float]], height: float, read_figure: ReadFigure
) -> list[_Cell]:
    """The search for lines often passes over a lone digit, and general OCR is seldom sure of one."""
    cells = list(row)
    y = median(cell.y for cell in row)
    for left, right in columns:
        there = [cell for cell in row if cell.left < right and left < cell.right]
        if any(cell.text != UNREAD_CELL for cell in there):
            continue
        box = (max(round(left), 0), max(round(y - height / 2), 0), round(right - left), round(height))
        figure = read_figure(crop(field, box)).text
        if figure != "":
            cells = [*(cell for cell in cells if cell not in there), _Cell(figure or UNREAD_CELL, left, right, y)]
    return sorted(cells, key=lambda cell: cell.left)


def read_grid(field: Image, read_figure: ReadFigure) -> TextReading:
    """Takes the crop of a table, and returns its rows as lines, with a tab between cells."""
    lines = text.detect_lines(field)
    if not lines:
        return TextReading(text="", confidence=1.0)
    height = median(line[3] for line in lines)
    rows = _in_rows([cell for line in _without_overlaps(lines) for cell in _cells_in(field, line)], height)
    columns = _columns_of_figures(rows)
    whole = [_completed(field, row, columns, height, read_figure) for row in rows]
    cells = [cell.text for row in whole for cell in row]
    share_read = 1 - cells.count(UNREAD_CELL) / max(len(cells), 1)
    return TextReading(
        text="\n".join("\t".join(cell.text for cell in row) for row in whole), confidence=round(share_read, 3)
    )
