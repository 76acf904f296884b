"""Collects a machine's words for its outcomes, and guesses what each means."""

import re
from collections.abc import Iterable

from rig.games.blackjack.profile import Claim
from rig.schema.reading import Reading
from rig.schema.regions import BANNER

_GUESSES: list[tuple[str, Claim]] = [
    (r"(dealer|house|bank).*(bust|break|over)", "dealer_bust"),
    (r"(dealer|house|bank).*(black ?jack|natural)", "dealer_natural"),
    (r"(dealer|house|bank).*(win|takes)|lose|lost|no win", "lose"),
    (r"insur|cover", "insurance"),
    (r"even money", "even_money"),
    (r"black ?jack|natural", "natural"),
    (r"push|tie|stand.?off|draw", "push"),
    (r"surrender|half|fold", "surrender"),
    (r"again|game over|place|good luck", "neutral"),
    (r"bust|too many|over", "bust"),
    (r"win|won", "win"),
]


def as_phrase(text: str) -> str:
    """
    >>> as_phrase("WIN (21 vs 17)"), as_phrase("You win $1.50"), as_phrase("Natural 21!")
    ('WIN ({player} vs {dealer})', 'You win ${number}', 'Natural {number}!')
    """
    text = re.sub(r"[{}]", "", text)
    return re.sub(r"\d([\d.,]*\d)?", "{number}", re.sub(r"\d+\s*(vs?\.?|to)\s*\d+", r"{player} \1 {dealer}", text))


def guess(phrase: str) -> Claim | None:
    return next((claim for pattern, claim in _GUESSES if re.search(pattern, phrase.casefold())), None)


def outcomes(reading: Reading) -> list[str]:
    fields = [reading.texts.get(name) for name in (BANNER, *(f"{row}.label" for row in reading.rows))]
    return [field.text for field in fields if field and field.text]


def proposals(texts: Iterable[str]) -> list[dict[str, str | None]]:
    phrases = {re.sub(r"\W", "", phrase).casefold(): phrase for phrase in map(as_phrase, texts)}
    return [{"phrase": phrase, "claim": guess(phrase)} for phrase in phrases.values()]
