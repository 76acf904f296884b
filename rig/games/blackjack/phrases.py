"""What a banner or a label claims, in the wording of the machine's profile."""

import re
from dataclasses import dataclass
from functools import cache

from rig.games.blackjack.profile import Claim, Profile

_LOOKALIKES = {"o": "[o0]", "0": "[o0]", "i": "[i1l]", "l": "[i1l]", "1": "[i1l]"}


@dataclass(frozen=True)
class Statement:
    meanings: frozenset[Claim]
    """One phrase may be listed under several claims; one of them must be true."""
    numbers: dict[str, int]


@cache
def _pattern(phrase: str) -> str:
    parts = re.findall(r"\{\w+\}|[^\W_]", phrase.casefold())
    named = {"{player}": r"(?P<player>\d{1,2})", "{dealer}": r"(?P<dealer>\d{1,2})", "{number}": r"\d+"}
    return "".join(named.pop(part, r"\d+") if len(part) > 1 else _LOOKALIKES.get(part, part) for part in parts)


def statements(text: str, profile: Profile) -> list[Statement] | None:
    """None if any of the text is in no phrase: a guess at its meaning could accuse a sound machine."""
    meanings: dict[str, set[Claim]] = {}
    for claim, phrases in profile.phrases.items():
        for phrase in phrases:
            meanings.setdefault(_pattern(phrase), set()).add(claim)
    rest, found = re.sub(r"[\W_]", "", text.casefold()), []
    while rest:
        matches = [(match, claims) for pattern, claims in meanings.items() if (match := re.match(pattern, rest))]
        if not matches:
            return None
        match, claims = max(matches, key=lambda pair: pair[0].end())
        if "neutral" not in claims:
            found.append(Statement(frozenset(claims), {name: int(n) for name, n in match.groupdict().items()}))
        rest = rest[match.end() :]
    return found
