"""Reads the name of a combination, as a paytable, a banner or a user words it."""

import re

from rapidfuzz import fuzz, process

from rig.games.draw_poker.combinations import RANKS, Combination, Kind

_RANK_WORDS = {
    "two": "2",
    "deuce": "2",
    "three": "3",
    "trey": "3",
    "four": "4",
    "five": "5",
    "six": "6",
    "sixe": "6",
    "seven": "7",
    "eight": "8",
    "nine": "9",
    "ten": "T",
    "10": "T",
    "jack": "J",
    "queen": "Q",
    "king": "K",
    "ace": "A",
    **{rank.lower(): rank for rank in RANKS},
}
_RANK = "|".join(sorted(_RANK_WORDS, key=len, reverse=True))
_THROUGH = "through|thru|to|-"
_RANK_LIST = rf"(?:(?:{_RANK})s?(?:{_THROUGH}|or|and)?)+"
_COUNTS = {"5": Kind.FIVE_OF_A_KIND, "4": Kind.FOUR_OF_A_KIND, "3": Kind.THREE_OF_A_KIND, "pair": Kind.PAIR}
_COUNTS |= {"five": _COUNTS["5"], "four": _COUNTS["4"], "three": _COUNTS["3"]}
_OF_SOME_RANKS = re.compile(
    rf"(?P<count>{'|'.join(_COUNTS)})(?:ofakind|of)?(?P<ranks>{_RANK_LIST})"
    rf"(?:(?:with|wi|w|\+)(?:any)?(?P<kickers>{_RANK_LIST})(?:kicker)?)?"
)
_OR_BETTER = re.compile(rf"(?:a?pair(?:of)?)?(?P<rank>{_RANK})s?(?:orbetter|orhigher|\+)")
_WILD = ("wild", "wilds", "deuce", "deuces", "joker", "jokers")
_PLAIN_NAMES = {
    Kind.ROYAL_FLUSH: [
        *("royalflush", "royal", "naturalroyal", "naturalroyalflush", "royalflushnatural", "royalstraightflush"),
        *(f"royal{flush}no{wild}" for flush in ("", "flush") for wild in _WILD),
    ],
    Kind.WILD_ROYAL: [
        *(f"{wild}royal{flush}" for flush in ("", "flush") for wild in _WILD),
        *(f"royal{flush}{by}{wild}" for flush in ("", "flush") for by in ("with", "w") for wild in _WILD),
    ],
    Kind.FIVE_OF_A_KIND: ["fiveofakind", "5ofakind"],
    Kind.STRAIGHT_FLUSH: ["straightflush", "strflush", "stflush", "strtflush"],
    Kind.FOUR_OF_A_KIND: ["fourofakind", "4ofakind", "fourkind", "4kind", "quads"],
    Kind.FULL_HOUSE: ["fullhouse"],
    Kind.FLUSH: ["flush"],
    Kind.STRAIGHT: ["straight"],
    Kind.THREE_OF_A_KIND: ["threeofakind", "3ofakind", "threekind", "3kind", "trips"],
    Kind.TWO_PAIR: ["twopair", "twopairs", "2pair", "2pairs"],
    Kind.PAIR: ["pair", "onepair", "1pair", "anypair"],
}
_BY_NAME = {name: Combination(kind) for kind, names in _PLAIN_NAMES.items() for name in names}
_MAY_BE_MISREAD = [name for name in _BY_NAME if name.isalpha()] + ["jacksorbetter", "kingsorbetter"]
_NEAR_ENOUGH = 90
"""On rapidfuzz's scale, a letter in ten. No two of those names with different meanings are so near."""


def _ranks(text: str) -> frozenset[str] | None:
    """Takes a list such as `2s3s4s` or `5thruk`. Returns None for a range that runs backwards."""
    ranks: set[str] = set()
    last = None
    for through, word in re.findall(rf"({_THROUGH})?(?:or|and)?({_RANK})s?", text):
        rank = _RANK_WORDS[word]
        ranks.add(rank)
        if through and last:
            # An ace may begin a range, as in "A-4".
            order = f"A{RANKS}"
            low, high = order.index(last), order.rindex(rank)
            if low > high:
                return None
            ranks.update(order[low:high])
        last = rank
    return frozenset(ranks)


def _exactly_named(squeezed: str) -> Combination | None:
    if plain := _BY_NAME.get(squeezed.replace("-", "")):
        return plain
    if found := _OR_BETTER.fullmatch(squeezed.replace("-", "")):
        return Combination(Kind.PAIR, frozenset(RANKS[RANKS.index(_RANK_WORDS[found["rank"]]) :]))
    if found := _OF_SOME_RANKS.fullmatch(squeezed):
        kind, ranks, kickers = _COUNTS[found["count"]], _ranks(found["ranks"]), _ranks(found["kickers"] or "2-a")
        if ranks and kickers and (kind is Kind.FOUR_OF_A_KIND or not found["kickers"]):
            if found["kickers"] and len(ranks) == 1:
                # "4 ACES WITH A 2, 3, 4"
                kickers -= ranks
            return Combination(kind, ranks, kickers)
    return None


def combination_named(text: str, may_be_misread: bool = False) -> Combination | None:
    """Spaces and punctuation do not count, since a screen's are often lost.

    >>> [str(combination_named(text)) for text in ("4 OF A KIND", "Jacks or Better", "4 5s THRU Ks", "Hello")]
    ['four of a kind', 'jacks or better', 'four 5s to Ks', 'None']
    >>> str(combination_named("FOUR ACES w/ 2,3,4")), str(combination_named("Straight Flvsh", may_be_misread=True))
    ('four aces with 2, 3, 4', 'straight flush')
    """
    # In lower case, "a" is no ace.
    text = re.sub(r"(?<=with )an? ", "", text)
    squeezed = re.sub(r"[^a-z0-9+-]", "", text.lower().replace("–", "-")).strip("-")[:80]
    if combination := _exactly_named(squeezed):
        return combination
    if may_be_misread and (
        near := process.extractOne(squeezed, _MAY_BE_MISREAD, scorer=fuzz.ratio, score_cutoff=_NEAR_ENOUGH)
    ):
        return _exactly_named(near[0])
    return None
