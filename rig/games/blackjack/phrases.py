"""What a banner or a label claims, in the wording of the machine's profile."""

import re
from dataclasses import dataclass

from rig.cabinet.wording import Found, find_phrases, sentences
from rig.games.blackjack.profile import Claim, Profile
from rig.games.blackjack.vocabulary import claims_named
from rig.schema.amounts import ShownAmount, parse_shown

_CLAUSE_END = re.compile(r"\s[-–—]\s|:(?!\d)")


@dataclass(frozen=True)
class Statement:
    meanings: frozenset[Claim]
    """One phrase may be listed under several claims; one of them must be true."""
    numbers: dict[str, int]
    """The totals that it gives for the player and the dealer."""
    amount: ShownAmount | None = None


def _statement(found: Found, profile: Profile) -> Statement | None:
    """None if the phrase has an amount, and the text has none in its place."""
    meanings = frozenset(claim for claim, phrases in profile.phrases.items() if found.phrases.intersection(phrases))
    totals = {whose: found.figures[whose] for whose in ("player", "dealer") if whose in found.figures}
    numbers = {whose: int(re.sub(r"\D", "", figure)) for whose, figure in totals.items()}
    if "amount" not in found.figures:
        return Statement(meanings, numbers)
    if amount := parse_shown(found.figures["amount"]):
        return Statement(meanings, numbers, amount)
    return None


def statements(text: str, profile: Profile) -> list[Statement] | None:
    """None if any of the text is in no phrase: a guess at its meaning could accuse a sound machine."""
    found = find_phrases(text, [phrase for phrases in profile.phrases.values() for phrase in phrases])
    if found is None:
        return None
    said = []
    for one in found:
        statement = _statement(one, profile)
        if statement is None:
            return None
        if "neutral" not in statement.meanings:
            said.append(statement)
    return said


def _claims_with_no_amount(clause: str, profile: Profile) -> frozenset[Claim]:
    """A machine that says "Winner $5" may say just "Winner" of split hands."""
    return frozenset(
        claim
        for claim, phrases in profile.phrases.items()
        if claim != "neutral" and find_phrases(clause, [phrase.replace("{amount}", "") for phrase in phrases])
    )


def plain_statements(text: str, profile: Profile) -> list[Statement]:
    """Reads a text that is not all in the phrases. It is empty unless some of it plainly tells of a result.

    Words that are not listed do not say what their figures stand for, so those are left out.
    """
    said = []
    for clause in (clause for sentence in sentences(text) for clause in _CLAUSE_END.split(sentence)):
        if (listed := statements(clause, profile)) is not None:
            said += listed
        elif meanings := _claims_with_no_amount(clause, profile) or claims_named(clause):
            said.append(Statement(meanings, {}))
    # "Guest wins" does not say whose side the guest is on.
    if any(statement.meanings >= {"win", "lose"} for statement in said):
        return []
    return said
