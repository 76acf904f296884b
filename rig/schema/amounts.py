"""Amounts and totals as machines display them: sign, digits, separators and unit."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

CURRENCIES = "$€£"
FIGURE = re.compile(r"(?:[-−+]?[$€£] ?[-−]?|(?<![\w.])[-−+])?\d(?:[\d.,]*\d)?¢?")
"""A number among words, with its sign and its unit."""
_MONEY = re.compile(r"[$€£¢+−-]|[.,]\d\d$")
_MULTIPLES = {"K": 1000, "M": 1_000_000}
_ESSENCE = str.maketrans({",": ".", "−": "-", "–": "-", " ": None} | dict.fromkeys(CURRENCIES))
_AMOUNT = re.compile(
    r"""
    (?P<sign>[-+]?)
    (?=\.?\d)
    (?P<whole>\d*|[1-9]\d{0,2}(?:\.\d{3})+)
    (?:\.(?P<fraction>\d{1,2}))?
    (?P<unit>[¢KM]?)
    """,
    re.VERBOSE | re.ASCII,
)
_TOTAL = re.compile(r"[SH]\d{1,2}|\d{1,2}/\d{1,2}", re.ASCII)


@dataclass(frozen=True)
class ShownAmount:
    number: Decimal
    in_cents: bool = False
    rounded: bool = False
    """As in 12K, which stands for a range of amounts."""


def essence(text: str) -> str:
    """Returns the text without what does not bear on its value: spaces, currency signs, and commas against points.

    >>> essence("-$1,250.00") == essence("-1.250,00 €")
    True
    """
    return text.translate(_ESSENCE)


@lru_cache(maxsize=1024)
def parse_shown(text: str) -> ShownAmount | None:
    """Returns the amount that a display's text stands for, or None if it is no amount.

    A separator before the last one or two digits is the decimal mark, and any other groups thousands.

    >>> [str(parse_shown(text).number) for text in ("-$25.00", "1.234,50", "(5.00)", "1,250", "1.5K", "50¢")]
    ['-25.00', '1234.50', '-5.00', '1250', '1500.0', '50']
    """
    text = essence(text)
    if text.startswith("(") and text.endswith(")"):
        text = f"-{text[1:-1]}"
    match = _AMOUNT.fullmatch(text)
    if not match:
        return None
    number = Decimal(f"{match['sign']}0{match['whole'].replace('.', '')}.{match['fraction'] or ''}")
    unit = match["unit"]
    return ShownAmount(number * _MULTIPLES.get(unit, 1), in_cents=unit == "¢", rounded=unit in _MULTIPLES)


def is_figure(text: str) -> bool:
    """Whether the text is an amount, or a hand's total such as S19 or 7/17."""
    return parse_shown(text) is not None or bool(_TOTAL.fullmatch(essence(text)))


def is_money(figure: str) -> bool:
    """Whether it has a currency, a sign or cents, and so is no total or count."""
    return bool(_MONEY.search(figure))
