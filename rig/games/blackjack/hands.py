"""What a blackjack hand is worth, what may be done with it, and what it is paid."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Literal

from rig.games.blackjack.settings import Action, Bonus, HoleCard, Rules
from rig.schema.money import ZERO, ratio, show, tidy

Hand = Sequence[str]
Outcome = Literal["natural", "bonus", "even_money", "win", "push", "lose", "bust", "surrender"]
PLAYS: tuple[Action, ...] = ("hit", "stand", "double", "split", "surrender")
EXTRA_PLAYS: tuple[Action, ...] = ("double", "split", "surrender")
"""The plays that a machine need not offer."""
SIDE_BETS: tuple[Action, ...] = ("insure", "even_money")
SETTING_OF_SIDE_BET: dict[Action, str] = {"insure": "insurance", "even_money": "even_money"}
_VALUES = {rank: points for points, rank in enumerate("A23456789", 1)}


def value(card: str) -> int:
    """An ace counts one here."""
    return _VALUES.get(card[0], 10)


def hard_total(hand: Hand) -> int:
    return sum(map(value, hand))


def is_soft(hand: Hand) -> bool:
    return hard_total(hand) <= 11 and any(card[0] == "A" for card in hand)


def total(hand: Hand) -> int:
    """
    >>> total(["AS", "6D"]), total(["AS", "6D", "KC"])
    (17, 17)
    """
    if is_soft(hand):
        return hard_total(hand) + 10
    return hard_total(hand)


def spoken_total(hand: Hand) -> str:
    """
    >>> spoken_total(["AS", "6D"]), spoken_total(["AS", "6D", "KC"])
    ('soft 17', '17')
    """
    if is_soft(hand):
        return f"soft {total(hand)}"
    return str(total(hand))


def is_natural(hand: Hand) -> bool:
    return len(hand) == 2 and total(hand) == 21


def is_soft_17(hand: Hand) -> bool:
    return total(hand) == 17 and is_soft(hand)


def dealer_draws(rules: Rules, hand: Hand) -> bool:
    return total(hand) < 17 or (rules.dealer_hits_soft_17 and is_soft_17(hand))


def dealer_may_draw(rules: Rules, hand: Hand) -> bool:
    return dealer_draws(rules, hand) or ("dealer_hits_soft_17" in rules.open and is_soft_17(hand))


def peek(rules: Rules, up: str) -> HoleCard:
    return rules.peek_under(ace=up[0] == "A")


def share(rules: Rules, amount: Decimal, odds: str) -> Decimal:
    """`amount` at these odds, rounded as the rules say."""
    units = Fraction(amount) * ratio(odds) / Fraction(rules.rounding_unit)
    whole = {"down": math.floor(units), "up": math.ceil(units), "nearest": math.floor(units + Fraction(1, 2))}
    return tidy(whole[rules.rounding] * rules.rounding_unit)


def insurance_stake(rules: Rules, bet: Decimal) -> Decimal:
    return share(rules, bet, "1:2")


def _makes(bonus: Bonus, hand: Hand, split: bool) -> bool:
    """Whether the hand makes this bonus, leaving its suits aside."""
    if total(hand) > 21 or (split and not bonus.after_split):
        return False
    if bonus.cards:
        return len(hand) >= bonus.cards
    return sorted(card[0] for card in hand) == sorted(bonus.ranks)


def bonus_for(rules: Rules, hand: Hand, split: bool) -> Bonus | None:
    """The best-paying declared bonus that this hand makes. A suit that was not read matches no other."""
    made = [bonus for bonus in rules.bonus if _makes(bonus, hand, split)]
    suits = {card[1] for card in hand}
    if len(suits) > 1 or "?" in suits:
        made = [bonus for bonus in made if not bonus.suited]
    return max(made, key=lambda bonus: ratio(bonus.pays), default=None)


def bonus_turns_on_suits(rules: Rules, hand: Hand, split: bool) -> bool:
    """Whether the hand would make a suited bonus, if the suits that were not read are those that were."""
    suits = {card[1] for card in hand}
    may_be_suited = "?" in suits and len(suits) <= 2
    return may_be_suited and any(bonus.suited and _makes(bonus, hand, split) for bonus in rules.bonus)


@dataclass(frozen=True)
class Spot:
    """A decision: one hand, and all else that bears on its options."""

    hand: Hand
    up: str
    bet: Decimal
    hands: int = 1
    credits: Decimal | None = None
    """What is left to stake, if that is known."""


@dataclass(frozen=True)
class Bar:
    """Why an option may not be offered, and the setting that says so, if one does."""

    reason: str
    setting: str | None = None


def _bar_double(rules: Rules, spot: Spot) -> Bar | None:
    hand = spot.hand
    if len(hand) < 2 or (len(hand) > 2 and not rules.double_after_hit):
        return Bar(f"the hand has {len(hand)} cards")
    low, high = {"any": (2, 21), "9-11": (9, 11), "10-11": (10, 11), "none": (0, 0)}[rules.double]
    if not low <= hard_total(hand) <= high:
        return Bar(f"the hand is {total(hand)} and doubling is on {rules.double}", "double")
    if rules.double_cap is not None and 2 * spot.bet > rules.double_cap:
        return Bar(f"twice {show(spot.bet)} is over the cap of {show(rules.double_cap)}", "double_cap")
    if is_soft(hand) and not rules.double_soft:
        return Bar("the hand is soft", "double_soft")
    if spot.hands > 1 and not rules.double_after_split:
        return Bar("the hand was split", "double_after_split")
    return None


def _bar_split(rules: Rules, spot: Spot) -> Bar | None:
    hand = spot.hand
    if len(hand) != 2 or value(hand[0]) != value(hand[1]):
        return Bar("the hand is not a pair")
    if rules.split == "none":
        return Bar("the game has no split", "split")
    if rules.split == "rank" and hand[0][0] != hand[1][0]:
        return Bar("the ranks differ", "split")
    if rules.split_cap is not None and spot.bet > rules.split_cap:
        return Bar(f"{show(spot.bet)} is over the cap of {show(rules.split_cap)} a hand", "split_cap")
    if spot.hands >= rules.split_hands:
        return Bar(f"there are {spot.hands} hands already", "split_hands")
    if spot.hands > 1 and hand[0][0] == "A" and not rules.resplit_aces:
        return Bar("aces are split only once", "resplit_aces")
    return None


def _bar_surrender(rules: Rules, spot: Spot) -> Bar | None:
    if spot.hands > 1 or (len(spot.hand) != 2 and "surrender" not in rules.open):
        return Bar("it is not the first decision")
    if not rules.surrender:
        return Bar("the game has no surrender", "surrender")
    if spot.up[0] == "A" and not rules.surrender_against_ace:
        return Bar("the dealer shows an ace", "surrender_against_ace")
    return None


def _bar_side_bet(rules: Rules, spot: Spot, action: Action) -> Bar | None:
    setting = SETTING_OF_SIDE_BET[action]
    if not getattr(rules, setting):
        return Bar(f"the game has no {setting.replace('_', ' ')}", setting)
    if spot.up[0] != "A":
        return Bar("the dealer shows no ace")
    if len(spot.hand) != 2 or spot.hands > 1:
        return Bar("it is not the first decision")
    if action == "even_money" and not is_natural(spot.hand):
        return Bar("the hand is not a natural")
    if action == "insure" and is_natural(spot.hand) and not rules.insurance_on_natural:
        return Bar("the hand is a natural", "insurance_on_natural")
    return None


def stake_of(rules: Rules, action: Action, bet: Decimal) -> Decimal:
    if action in ("double", "split"):
        return bet
    if action == "insure":
        return insurance_stake(rules, bet)
    return ZERO


def bar(rules: Rules, spot: Spot, action: Action) -> Bar | None:
    """What forbids this option here; None if it is legal."""
    if action in ("stand", "decline"):
        return None
    if action in ("insure", "even_money"):
        found = _bar_side_bet(rules, spot, action)
    elif total(spot.hand) > 21:
        found = Bar("the hand is bust")
    else:
        checks = {"double": _bar_double, "split": _bar_split, "surrender": _bar_surrender}
        found = None
        if action in checks:
            found = checks[action](rules, spot)
        one_card = spot.hands > 1 and spot.hand[0][0] == "A" and rules.split_aces == "one-card"
        if not found and one_card and action != "split":
            found = Bar("a split ace takes one card", "split_aces")
    if not found and spot.credits is not None and stake_of(rules, action, spot.bet) > max(spot.credits, ZERO):
        return Bar(f"credits of {show(spot.credits)} do not cover it", "credits")
    return found


def turns_on_open_procedure(rules: Rules, spot: Spot, action: Action) -> bool:
    """Whether a game with these rules, and some value for each open setting, could bar this option here."""
    narrowest = {
        "double": "none",
        "split": "none",
        "split_hands": 2,
        "split_aces": "one-card",
        **dict.fromkeys(("double_soft", "double_after_split", "double_after_hit", "resplit_aces"), False),
        **dict.fromkeys(("surrender", "surrender_against_ace"), False),
    }
    narrowed = rules.model_copy(update={name: value for name, value in narrowest.items() if name in rules.open})
    return bool(rules.open and bar(narrowed, spot, action))


def plays(rules: Rules, spot: Spot) -> list[Action]:
    return [action for action in PLAYS if not bar(rules, spot, action)]


def side_bets(rules: Rules, spot: Spot) -> list[Action]:
    return [action for action in SIDE_BETS if not bar(rules, spot, action)]


@dataclass(frozen=True)
class Choices:
    """What the player did that the cards alone do not show."""

    doubled: frozenset[int] = frozenset()
    surrendered: bool = False
    insured: bool = False
    even_money: bool = False


def stakes(rules: Rules, bet: Decimal, hands: int, choices: Choices) -> tuple[Decimal, ...]:
    """The bet, and then the stakes of insurance, of each split and of each double."""
    insurance = []
    if choices.insured:
        insurance.append(insurance_stake(rules, bet))
    further = [bet] * (hands - 1 + len(choices.doubled))
    return (bet, *insurance, *further)


@dataclass(frozen=True)
class Line:
    outcome: Outcome
    staked: Decimal
    returned: Decimal
    story: str


@dataclass(frozen=True)
class Settlement:
    lines: tuple[Line, ...]
    insurance: Line | None

    @property
    def parts(self) -> tuple[Line, ...]:
        if self.insurance:
            return (*self.lines, self.insurance)
        return self.lines

    @property
    def staked(self) -> Decimal:
        return sum((line.staked for line in self.parts), ZERO)

    @property
    def returned(self) -> Decimal:
        return sum((line.returned for line in self.parts), ZERO)

    @property
    def story(self) -> str:
        return "; ".join(line.story for line in self.parts)


def _line(rules: Rules, stake: Decimal, hand: Hand, dealer: Hand, split: bool, choices: Choices) -> Line:
    def won(outcome: Outcome, odds: str, story: str) -> Line:
        return Line(outcome, stake, stake + share(rules, stake, odds), story)

    mine, theirs = total(hand), total(dealer)
    natural = is_natural(hand) and (not split or rules.split_21_is_natural)
    if choices.even_money:
        return won("even_money", "1:1", "even money")
    if choices.surrendered and not (is_natural(dealer) and peek(rules, dealer[0]) in ("peek", "late-peek")):
        return Line("surrender", stake, share(rules, stake, rules.surrender_returns), f"{mine} surrenders")
    if mine > 21:
        return Line("bust", stake, ZERO, f"{mine} busts")
    if bonus := bonus_for(rules, hand, split):
        return won("bonus", bonus.pays, f"{bonus.name} pays {bonus.pays}")
    if is_natural(dealer):
        if natural:
            return Line("push", stake, stake, "two naturals push")
        return Line("lose", stake, ZERO, f"{mine} loses to a natural")
    if natural:
        return won("natural", rules.natural_pays, f"a natural pays {rules.natural_pays}")
    if theirs > 21:
        return won("win", rules.win_pays, f"{mine} beats a bust {theirs}")
    if mine > theirs:
        return won("win", rules.win_pays, f"{mine} beats {theirs}")
    if mine == theirs:
        return Line("push", stake, stake, f"{mine} pushes {theirs}")
    return Line("lose", stake, ZERO, f"{mine} loses to {theirs}")


def settle(rules: Rules, bet: Decimal, hands: Sequence[Hand], dealer: Hand, choices: Choices) -> Settlement:
    lines = []
    owed = bet
    for place, hand in enumerate(hands):
        doubled = place in choices.doubled
        stake = bet
        if doubled:
            stake = 2 * bet
        line = _line(rules, stake, hand, dealer, len(hands) > 1, choices)
        returned = line.returned
        if line.outcome == "lose" and is_natural(dealer) and rules.natural_takes == "first-bet":
            returned = line.staked - owed
            owed = ZERO
        story = line.story
        if doubled:
            story = f"doubled {story}"
        lines.append(Line(line.outcome, line.staked, returned, story))
    insurance = None
    if choices.insured:
        stake = insurance_stake(rules, bet)
        insurance = Line("lose", stake, ZERO, f"insurance of {show(stake)} loses")
        if is_natural(dealer):
            paid = stake + share(rules, stake, rules.insurance_pays)
            insurance = Line("win", stake, paid, f"insurance of {show(stake)} pays {rules.insurance_pays}")
    return Settlement(tuple(lines), insurance)


def is_live(rules: Rules, hands: Sequence[Hand], choices: Choices) -> bool:
    """Whether any hand still depends on the dealer's draw."""
    split = len(hands) > 1
    return not (choices.surrendered or choices.even_money) and any(
        total(hand) <= 21
        and not (is_natural(hand) and (not split or rules.split_21_is_natural))
        and not bonus_for(rules, hand, split)
        for hand in hands
    )
