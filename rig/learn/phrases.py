"""What a machine's messages mean: what the rounds in which each appears have in common.

Words that plainly say one thing are held to it, so a machine that shows the wrong banner does not teach that as right.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from rig.cabinet.primer import Primer
from rig.cabinet.wording import find_phrases, sentences
from rig.learn.tracks import number
from rig.schema.amounts import FIGURE, is_money

NEUTRAL = "neutral"
SUPPORT, NEARLY_ALL = 0.5, 0.8
LARGEST_PAY = 5
"""In stakes."""
LEAST_TO_TELL = 3
"""A plain figure is taken for a total only once it has been that so often, and not always the same."""
_BEFORE_A_PAY = re.compile(r"(?i)\b(win|won|lose|lost|paid)\W*$")
_NOT_A_PAY = re.compile(r"(?i)(balance|credits?|bank|bankroll|total|chips|bet|stake|wager|money|left)\W*$")


@dataclass(frozen=True)
class Told:
    """What the message box showed in one round."""

    results: Sequence[str]
    """Over the finished table."""
    others: Sequence[str]
    """What came up at any other time."""
    truths: frozenset[str]
    figures: Mapping[str, int]
    """The right one for each of the game's placeholders."""


@dataclass
class _Sentence:
    spellings: Counter[str] = field(default_factory=Counter)
    rounds: list[Told] = field(default_factory=list)
    """Those in which it was said of the result, and whose result is known."""
    figures: list[tuple[list[str], Told]] = field(default_factory=list)
    elsewhere: int = 0
    alone: int = 0
    """How often it was said of a result with no plain words beside it."""


def _key(sentence: str) -> str:
    return re.sub(r"[^\w#]|_", "", FIGURE.sub("#", sentence)).casefold()


def _gather(rounds: Sequence[Told], primer: Primer) -> list[_Sentence]:
    found: defaultdict[str, _Sentence] = defaultdict(_Sentence)
    for told in rounds:
        said = {_key(sentence): sentence for text in told.results for sentence in sentences(text)}
        has_plain_words = any(map(primer.claims_named, said.values()))
        for key, sentence in said.items():
            found[key].spellings[sentence] += 1
            found[key].alone += not has_plain_words
            if told.truths:
                found[key].rounds.append(told)
                found[key].figures.append((FIGURE.findall(sentence), told))
        for sentence in {sentence for text in told.others for sentence in sentences(text)}:
            found[_key(sentence)].spellings[sentence] += 1
            found[_key(sentence)].elsewhere += _key(sentence) not in said
    return list(found.values())


def _claims(sentence: _Sentence, rounds: Sequence[Told], primer: Primer) -> frozenset[str]:
    """Returns no claim for a sentence that says nothing of the result."""
    text = sentence.spellings.most_common(1)[0][0]
    readings = primer.claims_named(text)
    has_counts = any(not is_money(figure) for figure in FIGURE.findall(text))
    # Plain words that came once at the wrong time are the machine's slip, and no prompt.
    is_prompt = sentence.elsewhere > max(len(sentence.rounds), len(readings) == 1)
    if is_prompt or (not sentence.rounds and has_counts):
        return frozenset()
    if len(readings) == 1:
        return readings
    # An amount alone may follow any result.
    if not any(map(str.isalpha, text)):
        return primer.outcomes
    if not readings and 2 * sentence.alone > sentence.spellings.total():
        readings = primer.outcomes

    def is_supported(claim: str) -> bool:
        """A claim that no round has borne out either way stays possible."""
        chances = sum(claim in told.truths for told in rounds)
        shown = sum(claim in told.truths for told in sentence.rounds)
        return not sentence.rounds or shown >= SUPPORT * min(chances, len(sentence.rounds))

    return frozenset(filter(is_supported, readings)) or readings


def _placeholder(place: int, figure: re.Match[str], sentence: _Sentence, stake: Decimal | None) -> str:
    """An amount is checked if it is of a pay's size. Whether it is the right pay is for a run to say."""
    seen = [(number(figures[place]), told) for figures, told in sentence.figures if place < len(figures)]
    if not is_money(figure[0]):
        for name in {name: None for _, told in seen for name in told.figures}:
            right = [value for value, told in seen if value == told.figures.get(name)]
            if len(set(right)) >= LEAST_TO_TELL and len(right) >= NEARLY_ALL * len(seen):
                return name
        no_totals = [value for value, told in seen if value not in told.figures.values()]
        if len(no_totals) < LEAST_TO_TELL or not _BEFORE_A_PAY.search(figure.string[: figure.start()]):
            return "number"
    values = [value for value, _ in seen] or [number(figure[0])]
    of_a_pays_size = [stake is None or (value is not None and abs(value) <= LARGEST_PAY * stake) for value in values]
    if _NOT_A_PAY.search(figure.string[: figure.start()]) or sum(of_a_pays_size) < NEARLY_ALL * len(values):
        return "number"
    return "amount"


def _phrase(sentence: _Sentence, makes_claim: bool, stake: Decimal | None) -> str:
    text = sentence.spellings.most_common(1)[0][0]
    if not makes_claim:
        return FIGURE.sub("{number}", text)
    names = (_placeholder(place, figure, sentence, stake) for place, figure in enumerate(FIGURE.finditer(text)))
    return FIGURE.sub(lambda _: f"{{{next(names)}}}", text)


def learn_phrases(
    rounds: Sequence[Told], primer: Primer, known: Mapping[str, Sequence[str]] = {}, stake: Decimal | None = None
) -> dict[str, list[str]]:
    """Returns the phrases under each claim. Those that are `known` stay as they are."""
    phrases = {claim: list(listed) for claim, listed in known.items()}
    # The commonest come first, so that a rare misreading of one is taken for a slip.
    for sentence in sorted(_gather(rounds, primer), key=lambda sentence: -sentence.spellings.total()):
        listed = [phrase for some in phrases.values() for phrase in some]
        if all(find_phrases(spelling, listed) is not None for spelling in sentence.spellings):
            continue
        claims = _claims(sentence, rounds, primer)
        phrase = _phrase(sentence, bool(claims), stake)
        for claim in sorted(claims) or [NEUTRAL]:
            if phrase not in phrases.setdefault(claim, []):
                phrases[claim].append(phrase)
    return phrases


def told_truly(told: Told, phrases: Mapping[str, Sequence[str]], primer: Primer) -> bool | None:
    """Returns whether the round's last message was true, or None if it made no claim."""
    listed = [phrase for some in phrases.values() for phrase in some]
    verdicts = []
    for found in find_phrases(" ".join(told.results[-1:]), listed) or ():
        claims = {claim for claim, some in phrases.items() if found.phrases.intersection(some)}
        if NEUTRAL not in claims and not claims >= primer.outcomes:
            verdicts.append(bool(claims & told.truths))
    if not verdicts:
        return None
    return all(verdicts)
