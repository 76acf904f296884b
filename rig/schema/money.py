"""Exact amounts and odds, as users type them."""

import re
from decimal import Decimal
from fractions import Fraction
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, PlainSerializer

from rig.errors import InputError

CENT, ZERO = Decimal("0.01"), Decimal("0.00")
LARGEST = Decimal(10**9)
_AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED_BY_COMMAS = re.compile(r"[+-]?\d{1,3}(,\d{3})+\.\d+")
_GROUPED_BY_POINTS = re.compile(r"[+-]?\d{1,3}(\.\d{3})+,\d+")
_NUMBER = re.compile(r"[+-]?(\d{1,12}([.,]\d{0,12})?|[.,]\d{1,12})([eE][+-]?0?\d)?", re.ASCII)


def parse_amount(value: object) -> Decimal:
    """Returns the amount in a number or a text. Raises InputError if there is none, or it could be read two ways.

    >>> [str(parse_amount(text)) for text in ("$0.50", "0,5", "1,250.00", "2 $")]
    ['0.50', '0.50', '1250.00', '2.00']
    """
    if isinstance(value, bool) or not isinstance(value, str | int | Decimal):
        raise InputError(f'{value!r:.40} is not an amount; write it as in "0.50"')
    text = re.sub(r"[\s$€£]|USD", "", str(value)).replace("−", "-")
    if _AMBIGUOUS.fullmatch(text) and isinstance(value, str):
        raise InputError(f"{value!r} could be thousands or a fraction; write it with two decimals")
    if _GROUPED_BY_COMMAS.fullmatch(text):
        text = text.replace(",", "")
    elif _GROUPED_BY_POINTS.fullmatch(text):
        text = text.replace(".", "")
    if not _NUMBER.fullmatch(text):
        raise InputError(f'{value!r:.40} is not an amount; write it as in "0.50"')
    amount = Decimal(text.replace(",", "."))
    if abs(amount) > LARGEST:
        raise InputError(f"{value} is over the limit of {LARGEST:,}")
    return tidy(amount)


def tidy(amount: Decimal) -> Decimal:
    """Two decimals, or more where there are fractions of a cent."""
    in_cents = amount.quantize(CENT)
    if in_cents == amount:
        return in_cents
    return amount.normalize()


def show(amount: Decimal) -> str:
    return f"{tidy(amount):f}"


def parse_bet(value: object) -> Decimal:
    bet = parse_amount(value)
    if bet <= 0 or bet % CENT:
        raise InputError(f"{value} must be a whole number of cents above zero")
    return bet


def _parse_odds(value: object) -> str:
    match = re.fullmatch(r"\s*(\d{1,4})\s*(?::|to|/)\s*([1-9]\d{0,3})\s*", str(value), re.IGNORECASE)
    if not match:
        raise InputError(f'{value!r:.40} is not odds; write them as in "3:2"')
    return f"{int(match[1])}:{match[2]}"


def ratio(odds: str) -> Fraction:
    return Fraction(odds.replace(":", "/"))


def _parse_cap(value: object) -> Decimal | None:
    if value is None or str(value).strip().lower() == "none":
        return None
    return parse_bet(value)


def _positive(amount: Decimal) -> Decimal:
    if amount <= 0:
        raise InputError("must be above zero")
    return amount


Amount = Annotated[Decimal, BeforeValidator(parse_amount), PlainSerializer(show, when_used="json")]
StoredAmount = Annotated[Decimal, AfterValidator(tidy), PlainSerializer(show, when_used="json")]
"""One that the rig wrote itself, so that 1.125 has no thousands in it."""
Unit = Annotated[Amount, AfterValidator(_positive)]
Bet = Annotated[Decimal, BeforeValidator(parse_bet), PlainSerializer(show, when_used="json")]
Cap = Annotated[Decimal | None, BeforeValidator(_parse_cap)]
Odds = Annotated[str, BeforeValidator(_parse_odds)]
