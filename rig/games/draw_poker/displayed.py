"""The paytable and the name of a hand, as a machine's screen shows them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from statistics import mode

from rig.cabinet.still import Still
from rig.games.draw_poker.combinations import Combination, Kind
from rig.games.draw_poker.names import combination_named
from rig.games.draw_poker.profile import Profile
from rig.judging.agreement import agreed
from rig.schema.amounts import parse_shown
from rig.schema.regions import UNREAD_CELL

Pays = tuple[int | None, ...]
"""One row's figures, with None for any that was not read."""
Names = tuple[tuple[str, str], ...]
"""The machine's own words, each with its usual name."""
LONGEST_NAME = 8
"""In words."""
_FIGURE = r"\d{1,3}(?:[,. ]?\d{3})*"
_COINS, _MONEY = rf"[xX×]? ?{_FIGURE} ?(?:[xX×]|(?i:coins?|credits?))?", rf"[$€£] ?{_FIGURE}(?:[.,]\d\d)?"
_NAME_AND_PAY = re.compile(
    rf"(?P<name>.*?[^\W\d].*?)(?i: pays)?[\s.:=–(-]+(?P<pay>{_COINS}|{_MONEY})(?P<odds> ?(?::|to) ?\d+)?\)?"
)
"""Odds do not say whether the stake comes back, so they are not read."""
_HEADING = re.compile(r"bet|coin|credit|hand|pay|wager", re.IGNORECASE)
_IN_EVERY_GAME = {
    Kind.ROYAL_FLUSH,
    Kind.STRAIGHT_FLUSH,
    Kind.FOUR_OF_A_KIND,
    Kind.FULL_HOUSE,
    Kind.FLUSH,
    Kind.STRAIGHT,
    Kind.THREE_OF_A_KIND,
}
_WITHOUT_WILD_CARDS = {Kind.TWO_PAIR, Kind.PAIR}
_WITH_WILD_CARDS = {Kind.FIVE_OF_A_KIND, Kind.WILD_ROYAL}


def _letters(words: str) -> str:
    return re.sub(r"\W", "", words).casefold()


def _named(words: str, names: Names, exactly: bool = False) -> Combination | None:
    usual = next((usual for own, usual in names if _letters(own) == _letters(words)), words)
    return combination_named(usual, may_be_misread=not exactly)


@lru_cache(maxsize=1024)
def hand_named_within(message: str, names: Names = ()) -> Combination | None:
    words = message.split()
    for length in range(min(len(words), LONGEST_NAME), 0, -1):
        for start in range(len(words) - length + 1):
            part = " ".join(words[start : start + length])
            # Figures alone, as in "WIN 45", are no "four 5s".
            if any(map(str.isalpha, part)) and (combination := _named(part, names)):
                return combination
    return None


def hand_named_in(message: str, profile: Profile) -> Combination | None:
    """Returns the combination that the longest run of a message's words names."""
    return hand_named_within(message, tuple(profile.names.items()))


def _parted(cell: str, names: Names) -> list[str]:
    """A pay may follow its name closely.

    >>> [_parted(cell, ()) for cell in ("Four of a Kind: 25", "Flush (6x)", "Flush pays 9:1", "4 Aces w/ 2, 3, 4")]
    [['Four of a Kind', '25'], ['Flush', '6x'], ['Flush', '?'], ['4 Aces w/ 2, 3, 4']]
    """
    found = _NAME_AND_PAY.fullmatch(cell)
    if not (found and (hand := _named(found["name"], names))):
        return [cell]
    # Some names end in a figure of their own.
    if not hand.is_plain and _named(cell, names, exactly=True):
        return [cell]
    return [found["name"], UNREAD_CELL if found["odds"] else found["pay"]]


def _coins_in(cell: str, denomination: Decimal) -> int | None:
    """
    >>> [_coins_in(cell, Decimal("0.25")) for cell in ("4,000", "x9", "$1.25", "$1.30", "?")]
    [4000, 9, 5, None, None]
    """
    if re.fullmatch(_COINS, cell):
        return int(re.sub(r"\D", "", cell))
    shown = parse_shown(cell) if re.fullmatch(_MONEY, cell) else None
    if shown is None or shown.number % denomination:
        return None
    return int(shown.number / denomination)


def row_named(line: str) -> Combination | None:
    return _named(_parted(line, ())[0], ())


def _is_figure(cell: str) -> bool:
    return cell == UNREAD_CELL or bool(re.fullmatch(f"{_COINS}|{_MONEY}", cell))


def _figures_at_the_end(cells: Sequence[str]) -> int:
    return next((count for count, cell in enumerate(reversed(cells)) if not _is_figure(cell)), len(cells))


@lru_cache(maxsize=64)
def rows_in(panel: str, names: Names, denomination: Decimal) -> tuple[tuple[Combination | str, Pays], ...]:
    """Returns each row's combination, or its words if they name none, with its figures. Headings are left out."""
    parted = ([part for cell in line.split("\t") for part in _parted(cell, names)] for line in panel.splitlines())
    lines = [cells for cells in parted if _figures_at_the_end(cells)]
    if not lines:
        return ()
    columns = mode(map(_figures_at_the_end, lines))
    rows = []
    for cells in lines:
        words = " ".join(cells[:-columns])
        pays = tuple(_coins_in(cell, denomination) for cell in cells[-columns:])
        counts_coins = all(pay in (None, coins) for coins, pay in enumerate(pays, 1))
        if combination := _named(words, names):
            rows.append((combination, pays))
        elif not (_HEADING.search(words) or (counts_coins and not words)):
            rows.append((words or " ".join(cells), pays))  # type: ignore[arg-type]
    return tuple(rows)


@dataclass(frozen=True)
class Displayed:
    """What the frames of one still agree that the paytable says."""

    rows: Mapping[Combination, Pays]
    unknown: tuple[str, ...]
    """The words of each row that names no hand."""

    @property
    def columns(self) -> int:
        return max(map(len, self.rows.values()), default=0)

    def column(self, coins: int) -> dict[Combination, int | None]:
        """A table of one column is for the bet that is set, unless it can only be for one coin."""
        if self.columns != 1:
            return {hand: pays[coins - 1] if coins <= len(pays) else None for hand, pays in self.rows.items()}
        times = coins if any(pay and pay % coins for (pay,) in self.rows.values()) else 1
        return {hand: pay and pay * times for hand, (pay,) in self.rows.items()}

    def gaps(self, coins: int) -> Iterator[str]:
        """Yields, in words, each reason why the column cannot be relied on. A row that was missed would pay nothing."""
        for words in self.unknown:
            yield f"the paytable's row {words!r} names no hand that the rig knows"
        kinds = {hand.kind for hand in self.rows}
        expected = _IN_EVERY_GAME if kinds & _WITH_WILD_CARDS else _IN_EVERY_GAME | _WITHOUT_WILD_CARDS
        for kind in Kind:
            if kind in expected - kinds:
                yield f"no row for {kind} was read in the paytable"
        for hand, pay in self.column(coins).items():
            if pay is None:
                yield f"the paytable's figure for {hand} at {coins} coin(s) was not read"


def displayed_in(still: Still, profile: Profile) -> Displayed:
    names = tuple(profile.names.items())
    readings: dict[Combination | str, list[Pays]] = {}
    for look in still.looks:
        for panel in profile.panels:
            shown = look.reading.texts.get(panel)
            for hand, pays in rows_in((shown and shown.text) or "", names, profile.denomination):
                readings.setdefault(hand, []).append(pays)
    rows = {
        hand: tuple(agreed(figures) for figures in zip(*pays, strict=False))
        for hand, pays in readings.items()
        if isinstance(hand, Combination)
    }
    # Words that only some frames read may be a misreading of a row that the others knew.
    unknown = [words for words, pays in readings.items() if isinstance(words, str) and len(pays) == len(still.looks)]
    return Displayed(rows, tuple(unknown))
