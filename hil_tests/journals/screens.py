"""What an observer knows: a profile, and screens and presses in order."""

from dataclasses import dataclass
from typing import NamedTuple

from rig.games.blackjack.profile import Profile

INSURANCE_OFFERS = frozenset({"insure", "even_money"})
ACTIONS = INSURANCE_OFFERS | {"hit", "stand", "double", "split", "surrender", "decline"}
BETWEEN_ROUNDS = frozenset({"deal", "bet"})


class Hand(NamedTuple):
    cards: tuple[str, ...] = ()
    total: str = ""
    label: str = ""
    """A key of the profile's phrases, or blank."""
    marked: bool = False


class Screen(NamedTuple):
    dealer: Hand = Hand()
    hands: tuple[Hand, ...] = ()
    credit: int = 0
    bet: int = 0
    win: int = 0
    banner: str = ""
    """A key of the profile's phrases, or blank."""
    lit: frozenset[str] = frozenset()

    @property
    def is_decision(self):
        return bool(self.lit & ACTIONS)

    @property
    def is_busy(self):
        return not self.lit

    @property
    def is_idle(self):
        return not self.is_busy and not self.is_decision

    @property
    def places(self):
        """The dealer's hand, then the player's."""
        return (self.dealer, *self.hands)

    @property
    def cards(self):
        """The cards in each of the places."""
        return tuple(hand.cards for hand in self.places)

    def with_hand(self, place, hand):
        """Returns this screen with another hand at that index of `places`."""
        places = list(self.places)
        places[place] = hand
        return self._replace(dealer=places[0], hands=tuple(places[1:]))


class Press(NamedTuple):
    button: str


@dataclass
class Journal:
    profile: Profile
    played: bool
    """Whether the rig pressed the buttons. A watch has no presses."""
    opening: list[Screen | Press]
    rounds: list[list[Screen | Press]]
    """Each runs from its deal to just before the next deal, so it ends with the betting for the next round."""
    closing: bool = False
    """Whether the rig played the last round only to see the pay of the one before."""

    @property
    def steps(self):
        steps = list(self.opening)
        for round_steps in self.rounds:
            steps += round_steps
        return steps

    @property
    def counted_rounds(self):
        if self.closing:
            return len(self.rounds) - 1
        return len(self.rounds)


def cents(amount):
    return int(amount * 100)


def money(amount):
    """Returns an amount in cents as a meter shows it."""
    return f"{amount / 100:.2f}"


def describe_hand(hand):
    words = list(hand.cards) or ["-"]
    if hand.total:
        words.append(f"({hand.total})")
    if hand.label:
        words.append(f"<{hand.label}>")
    if hand.marked:
        words.append("*")
    return " ".join(words)


def describe_step(step):
    if isinstance(step, Press):
        return f"press {step.button}"
    hands = " | ".join(describe_hand(hand) for hand in step.hands)
    meters = f"credit {money(step.credit):>6}  bet {money(step.bet)}  win {money(step.win)}"
    lit = " ".join(sorted(step.lit))
    return f"{describe_hand(step.dealer):24} v {hands:34} {meters}  {step.banner.upper():14} [{lit}]"


def describe(journal, first=1, last=None):
    """Returns the rounds from `first` to `last`, counted from 1, as text with a numbered line for each step."""
    lines = []
    index = 0
    for number, steps in enumerate([journal.opening, *journal.rounds]):
        wanted = first <= max(number, 1) <= (last or len(journal.rounds))
        if wanted:
            lines.append(f"Round {number}" if number else "Opening")
            lines += [f"{index + offset:5}  {describe_step(step)}" for offset, step in enumerate(steps)]
        index += len(steps)
    return "\n".join(lines)
