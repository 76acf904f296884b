"""What a random machine calls its buttons, meters and results, and how it writes an amount."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from random import Random

from rig.emulator.random_machine.habits import chance

_BUTTONS = {
    "deal": ("Deal", "Play", "Start"),
    "hit": ("Hit", "Card", "Twist", "Draw"),
    "stand": ("Stand", "Stay", "Stick", "Hold"),
    "double": ("Double", "Raise"),
    "split": ("Split", "Divide"),
    "surrender": ("Surrender", "Give up", "Fold"),
    "insure": ("Insure", "Yes", "Cover"),
    "decline": ("No", "No thanks", "Skip"),
    "new_round": ("New hand", "Again", "Next"),
    "place_bet": ("Place bet", "Confirm"),
}
_METERS = {
    "credit": ("Credit", "Balance", "Bank", "Cash", "Chips"),
    "bet": ("Bet", "Stake", "Wager"),
    "win": ("Win", "Paid", "Won"),
}
_RESULTS = {
    "win": ("You win", "Winner", "{name} wins", "Well played"),
    "blackjack": ("Blackjack", "{name} has blackjack", "A natural"),
    "push": ("Push", "Tie game", "Stand-off"),
    "lose": ("You lose", "Dealer wins", "The house wins", "{name} loses"),
    "bust": ("Bust", "{name} busts", "Too many"),
    "dealer_bust": ("Dealer busts", "The house breaks"),
    "dealer_blackjack": ("Dealer has blackjack", "House natural"),
    "surrender": ("Surrendered", "Half returned"),
    "insurance": ("Insurance pays", "Cover paid"),
}
_CASES: tuple[Callable[[str], str], ...] = (str.upper, str)
_NAMES = ("Guest", "Visitor", "Member", "Player One")
_PROMPTS = {
    "betting": ("Place your bet", "Good luck", "Bets please"),
    "insurance": ("Take insurance?", "Insure your hand?"),
}
NEW_HAND = "Hand {number} dealt"
"""A log's line for each deal."""


class Amounts(Enum):
    """Which amount a result names."""

    NONE = auto()
    RETURNED = auto()
    NET = auto()
    SIGNED_NET = auto()


def dollars(cents: int) -> str:
    whole, part = divmod(abs(cents), 100)
    if cents < 0:
        return f"-${whole:,}.{part:02}"
    return f"${whole:,}.{part:02}"


@dataclass(frozen=True)
class Words:
    buttons: Mapping[str, str]
    meters: Mapping[str, str]
    results: Mapping[str, str]
    prompts: Mapping[str, str]
    """Empty on a machine that says nothing but its results."""
    amounts: Amounts
    two_lines: bool
    """The amount stands under the result."""
    soft_total: str
    """A format, with the hand's `low` and `high` totals."""
    in_credits: frozenset[str]
    """The meters that count cents as credits. The others show dollars."""
    blank_at_zero: bool

    @classmethod
    def drawn(cls, rng: Random) -> "Words":
        case = rng.choice(_CASES)
        name = rng.choice(_NAMES)
        ending = rng.choice(["", "!"])
        prompts = {}
        if chance(rng, 0.5):
            prompts = {moment: case(rng.choice(ways)) for moment, ways in _PROMPTS.items()}
        return cls(
            buttons={button: case(rng.choice(ways)) for button, ways in _BUTTONS.items()},
            meters={meter: case(rng.choice(ways)) for meter, ways in _METERS.items()},
            results={result: case(rng.choice(ways).format(name=name)) + ending for result, ways in _RESULTS.items()},
            prompts=prompts,
            amounts=rng.choice([Amounts.NONE, *Amounts]),
            two_lines=chance(rng, 0.5),
            soft_total=rng.choice(["{low}/{high}", "S{high}", "{high}"]),
            in_credits=frozenset(rng.choice([(), (), ("bet", "win"), tuple(_METERS)])),
            blank_at_zero=chance(rng, 0.4),
        )

    def meter(self, name: str, cents: int) -> str:
        if cents == 0 and self.blank_at_zero and name != "credit":
            return ""
        if name in self.in_credits:
            return str(cents)
        return dollars(cents)

    def total(self, shown: str) -> str:
        """Takes a total as the game gives it, such as 17 or 7/17."""
        low, is_soft, high = shown.partition("/")
        if is_soft:
            return self.soft_total.format(low=low, high=high)
        return shown

    def amount(self, staked: int, returned: int) -> str:
        """Returns the amount that goes with a result. It is empty where there is none to tell of."""
        net = returned - staked
        if self.amounts is Amounts.RETURNED and returned:
            return dollars(returned)
        if self.amounts is Amounts.SIGNED_NET and net > 0:
            return f"+{dollars(net)}"
        if self.amounts is Amounts.SIGNED_NET and net < 0:
            return dollars(net)
        if self.amounts is Amounts.NET and net:
            return dollars(abs(net))
        return ""
