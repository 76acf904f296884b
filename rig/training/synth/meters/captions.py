"""What a meter says, and which of that the reader must give."""

from dataclasses import dataclass

from rig.training.synth.paint import Rng, chance, pick, weighted

UNKNOWN = "?"
_LABELS = (
    *("CREDIT", "CREDITS", "BET", "WIN", "PAID", "WON", "WINS", "COINS", "CASH", "BANK", "BALANCE", "TOTAL", "POT"),
    *("STACK", "CHIPS", "MONEY", "SCORE", "WAGER", "PAYOUT", "BONUS", "SOFT", "HARD", "DEALER", "PLAYER", "YOU"),
    *("BANKROLL", "LAST WIN", "MAX BET", "FUNDS", "LOST", "CALL", "RAISE TO", "BAL.", "CR.", "CR", "SALDO", "GOLD"),
    *("WALLET", "COUNT", "HAND", "SUM", "VALUE", "POINTS", "AMOUNT", "STAKE", "PRIZE", "JACKPOT", "WINNINGS", "ANTE"),
    *("YOUR BET", "TOTAL BET", "YOU WIN", "YOU LOSE", "DEALER HAS", "INSURANCE", "GAME", "PLAY", "TOKENS", "PURSE"),
)
_UNITS_IN_WORDS = ("CREDITS", "CREDIT", "CR", "COINS", "CHIPS", "USD", "EUR", "BB", "PTS", "KR", "WON", "BET", "PAID")
_WORDS_ALONE = ("BUST", "BJ", "BLACKJACK", "PUSH", "GAME OVER", "INSERT COIN", "GOOD LUCK", "TILT", *_LABELS)
_CONSONANTS = "BCDFGHJKLLMNNPRRSSTTVWYZ"
_FOREIGN_SUFFIXES = ("%", "%", "x", "X", "½", "B", "°", "p", "st", "*", "-")
_FOREIGN_PREFIXES = ("¥", "x", "×", "#", "<", "~", "₹")
_SYMBOL_OF = {"−": "-", "–": "-", "c": "¢", "k": "K", "m": "M", " ": "", "'": "", "\u2009": ""}


@dataclass(frozen=True)
class Caption:
    text: str = ""
    symbols: tuple[str, ...] = ()
    """For each character, what the reader must give: a symbol of its alphabet, or nothing."""

    def __add__(self, other: "Caption") -> "Caption":
        return Caption(self.text + other.text, self.symbols + other.symbols)


def spelt(text: str) -> Caption:
    return Caption(text, tuple(_SYMBOL_OF.get(character, character) for character in text))


def silent(text: str) -> Caption:
    return Caption(text, ("",) * len(text))


def read_as(text: str, symbol: str) -> Caption:
    """Characters that together stand for one symbol."""
    return Caption(text, (symbol, *[""] * (len(text) - 1)))


def _digits(rng: Rng, count: int) -> str:
    """Real amounts are full of noughts and fives, and a run of one digit is the hardest thing to count."""
    pool = weighted(rng, {"0123456789": 7, "00000123455": 2, str(rng.integers(10)) * 9 + "0123456789": 1})
    return "".join(pick(rng, pool) for _ in range(count))


def number(rng: Rng, groupings: str = ",,,, '") -> str:
    """Digits and separators. `groupings` are the marks that may stand between thousands, with a decimal point."""
    length = weighted(rng, {1: 4, 2: 5, 3: 5, 4: 4, 5: 2, 6: 1.5, 7: 0.7, 8: 0.2})
    whole = _digits(rng, length)
    point, group = ".", pick(rng, groupings)
    if chance(rng, 0.2):
        point, group = ",", group.replace(",", ".")
    if chance(rng, 0.88):
        whole = str(int(whole))
        if chance(rng, 0.6):
            whole = f"{int(whole):,}".replace(",", group)
    elif chance(rng, 0.6):
        whole = whole.zfill(int(rng.integers(3, 8)))
    if chance(rng, 0.55) or length > 6:
        return whole
    if whole == "0" and chance(rng, 0.2):
        whole = ""
    return whole + point + weighted(rng, {_digits(rng, 2): 6, "00": 2, _digits(rng, 1): 2})


def _total(rng: Rng) -> Caption:
    low = int(rng.integers(1, 12))
    kind = weighted(rng, {"plain": 5, "both": 3, "or": 0.4, "and a hole card": 0.6, "lettered": 1.5})
    if kind == "both":
        return spelt(f"{low}{pick(rng, ['/', '/', ' / '])}{low + 10}")
    if kind == "or":
        return spelt(f"{low} ") + read_as("or", "/") + spelt(f" {low + 10}")
    if kind == "and a hole card":
        return pick(rng, [spelt(str(low)) + silent(pick(rng, [" + ?", " + ?", "+?"]))] * 3 + [silent("?")])
    if kind == "lettered":
        return spelt(f"{pick(rng, 'SSH')}{low + 10}")
    return spelt(str(rng.integers(0, 31)))


def _amount(rng: Rng) -> Caption:
    text = number(rng)
    unit = weighted(rng, {"none": 50, "before": 30, "after": 5, "cents": 6, "multiple": 6})
    currency = pick(rng, "$$$$€£")
    sign = weighted(rng, {"": 82, "-": 9, "−": 2, "–": 1, "+": 4, "(": 3})
    if unit == "cents":
        text = str(rng.integers(1, 100)) + pick(rng, ["¢", "¢", "¢", " ¢", "c"])
    elif unit == "multiple":
        short = pick(rng, [str(rng.integers(1, 1000)), f"{rng.uniform(1, 99):.1f}", f"{rng.uniform(1, 9):.2f}"])
        text = pick(rng, ["", "", currency]) + short + pick(rng, "KKKkMM")
    elif unit == "after":
        text += pick(rng, ["", " "]) + pick(rng, "$€€")
    elif unit == "before" and sign not in ("", "(") and chance(rng, 0.3):
        return spelt(currency + sign + text)
    elif unit == "before":
        text = currency + pick(rng, ["", "", "", " "]) + text
    if sign == "(":
        return spelt(f"({text})")
    if sign and chance(rng, 0.15):
        sign += " "
    return spelt(sign + text)


def _cased(rng: Rng, word: str) -> str:
    return weighted(rng, {word: 6, word.title(): 4, word.lower(): 1})


def any_label(rng: Rng) -> str:
    """Some are made up, so that the reader learns what letters look like and not a list of words."""
    if chance(rng, 0.75):
        return _cased(rng, pick(rng, _LABELS))
    syllables = [pick(rng, _CONSONANTS) + pick(rng, "AEIOU") for _ in range(int(rng.integers(1, 4)))]
    return _cased(rng, "".join(syllables) + pick(rng, _CONSONANTS))


def _unrepresentable(rng: Rng) -> Caption:
    """Digits with something that changes their meaning, and that the alphabet lacks. The reader must say so."""
    first, second = str(rng.integers(1, 200)), str(rng.integers(1, 60))
    kind = weighted(rng, {"suffix": 4, "prefix": 2, "between": 2, "two numbers": 3})
    if kind == "suffix":
        return spelt(first) + read_as(pick(rng, _FOREIGN_SUFFIXES), UNKNOWN)
    if kind == "prefix":
        return read_as(pick(rng, _FOREIGN_PREFIXES), UNKNOWN) + spelt(first)
    if kind == "between":
        return spelt(first) + read_as(pick(rng, [":", ":", "x", "e", "=", " of ", " to "]), UNKNOWN) + spelt(second)
    between = pick(rng, ["      ", f" {_cased(rng, pick(rng, ['WIN', 'BET']))} ", " | "])
    return spelt(first) + read_as(between, UNKNOWN) + spelt(second)


def any_caption(rng: Rng) -> Caption:
    kind = weighted(rng, {"amount": 77, "total": 13, "unrepresentable": 4.5, "words": 3, "blank": 2.5})
    if kind == "blank":
        return Caption()
    if kind == "words":
        return silent(_cased(rng, pick(rng, _WORDS_ALONE)))
    caption = {"amount": _amount, "total": _total, "unrepresentable": _unrepresentable}[kind](rng)
    if kind != "unrepresentable" and chance(rng, 0.05):
        # The amount ends a heading or a sentence.
        return silent(pick(rng, ["", any_label(rng) + " "])) + caption + silent(pick(rng, "::!"))
    if len(caption.text) > 8 or chance(rng, 0.62):
        return caption
    if chance(rng, 0.7):
        return silent(any_label(rng) + pick(rng, [" ", " ", ": ", ": ", ":", "  "])) + caption
    return caption + silent(" " + _cased(rng, pick(rng, _UNITS_IN_WORDS)))


def segment_caption(rng: Rng) -> Caption:
    """What seven segments and a point can show."""
    if chance(rng, 0.03):
        return Caption()
    text = number(rng, groupings=",").replace(",", pick(rng, ".,"))
    if chance(rng, 0.05):
        return spelt(f"-{text}")
    return spelt(text.lstrip(".,"))
