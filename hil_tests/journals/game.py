"""One round of blackjack, as docs/rules.md gives it. A subclass says where the cards and the choices come from."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from hil_tests.journals.screens import cents
from rig.schema.cards import BACK

VALUES = dict(zip("A23456789TJQK", (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10), strict=True))
DOUBLING_TOTALS = {"any": range(22), "9-11": (9, 10, 11), "10-11": (10, 11), "none": ()}


@lru_cache(maxsize=10_000)
def hard_total(cards):
    return sum(VALUES[card[0]] for card in cards if card != BACK)


@lru_cache(maxsize=10_000)
def best_total(cards):
    total = hard_total(cards)
    if total <= 11 and any(card[0] == "A" for card in cards):
        return total + 10
    return total


def both_totals(cards):
    """Returns "7/17" for a soft hand, and "17" for a hard one."""
    if is_soft(cards):
        return f"{hard_total(cards)}/{best_total(cards)}"
    return str(hard_total(cards))


def is_soft(cards):
    return best_total(cards) != hard_total(cards)


def is_bust(cards):
    return hard_total(cards) > 21


def is_two_card_21(cards):
    return len(cards) == 2 and best_total(cards) == 21


class Moment(NamedTuple):
    """The table at one point of a round. It is a decision if anything is offered."""

    dealer: tuple[str, ...]
    """The up card, then the hole card or its back, then the draws."""
    hands: tuple[tuple[str, ...], ...]
    active: int
    stakes: int
    """On the hands, without insurance."""
    insurance: int
    offered: frozenset[str] = frozenset()
    action: str = ""


@dataclass
class PlayerHand:
    cards: tuple[str, ...]
    stake: int
    surrendered: bool = False
    took_even_money: bool = False

    @property
    def is_live(self):
        return not (is_bust(self.cards) or self.surrendered or self.took_even_money)


class Game(ABC):
    """Takes a profile, the bet and the credits before it. `play` fills in `moments`, `outcomes` and `returned`."""

    def __init__(self, profile, bet, credits):
        self.rules = profile.rules
        self.declines_by_playing_on = "decline" not in profile.buttons
        self.bet = bet
        self.credits = credits
        self.hands = [PlayerHand((), bet)]
        self.active = 0
        self.dealer = ()
        self.hole_is_up = False
        self.has_peeked = False
        self.insurance = 0
        self.waiting_action = ""
        """Pressed before the dealer looked for a natural, and still to be carried out."""
        self.moments = []
        self.outcomes = []
        self.returned = 0

    @abstractmethod
    def player_card(self, index):
        """Returns the next card for that hand."""

    @abstractmethod
    def dealer_card(self):
        """Returns the up card, then the hole card, then each draw."""

    @abstractmethod
    def choose(self, offered):
        """Returns one of the offered actions."""

    # Points on which a legal machine may depart from its settings.

    def asks_about_insurance(self):
        return True

    def peeks(self, due):
        return due

    def stands_by_itself_on_21(self):
        return self.rules.stand_on_21

    def deals_split_hands_at_once(self):
        return self.rules.split_deal == "at-once"

    def shows_needless_hole_card(self):
        return True

    def draws_with_no_hand_live(self):
        return self.rules.dealer_always_draws and all(is_bust(hand.cards) for hand in self.hands)

    # The course of the round.

    def play(self):
        self.deal()
        if self.play_until_the_peek():
            self.play_hands()
        self.play_dealer()
        self.settle()
        return self

    def deal(self):
        for _ in range(2):
            self.hands[0].cards += (self.player_card(0),)
            self.dealer += (self.dealer_card(),)
        self.record()

    def play_until_the_peek(self):
        """Returns whether the player's hand is still to be played."""
        self.offer_insurance()
        late_peek = self.rules.hole_card == "late-peek"
        if self.finds_natural(due=self.rules.hole_card == "peek" or (late_peek and self.insurance > 0)):
            return False
        if self.is_natural(self.hands[0]):
            return False
        if not self.waiting_action:
            self.waiting_action = self.decide(self.play_offers())
        return not self.finds_natural(due=late_peek)

    def finds_natural(self, due):
        if self.has_peeked or not self.peeks(due):
            return False
        self.has_peeked = True
        return self.dealer_has_natural

    def offer_insurance(self):
        offers = self.insurance_offers()
        if not offers or not self.asks_about_insurance():
            return
        if not self.declines_by_playing_on:
            offers.add("decline")
        elif self.is_natural(self.hands[0]):
            offers.add("stand")
        else:
            offers |= self.play_offers()
        self.answer_insurance(self.decide(offers))
        self.record()

    def answer_insurance(self, action):
        if action == "insure":
            self.insurance = self.share(self.bet, "1:2")
        elif action == "even_money":
            self.hands[0].took_even_money = True
        elif action != "decline":
            self.waiting_action = action

    def play_hands(self):
        for index, _ in enumerate(self.hands):  # A split lengthens the list.
            self.active = index
            self.play_hand(self.hands[index])

    def play_hand(self, hand):
        goes_on = True
        while goes_on:
            if len(hand.cards) == 1:
                self.give_card(self.active)
            if self.waiting_action:
                action = self.waiting_action
                self.waiting_action = ""
            elif self.needs_decision(hand):
                action = self.decide(self.play_offers())
            else:
                return
            goes_on = self.act(action, hand)

    def needs_decision(self, hand):
        if is_bust(hand.cards) or self.play_offers() == {"stand"}:
            return False
        return best_total(hand.cards) < 21 or not self.stands_by_itself_on_21()

    def act(self, action, hand):
        """Carries out an action. Returns whether the hand goes on."""
        if action == "hit":
            self.give_card(self.active)
        elif action == "double":
            hand.stake += self.bet
            self.give_card(self.active)
        elif action == "split":
            self.split(hand)
        elif action == "surrender":
            hand.surrendered = True
        return action in ("hit", "split")

    def split(self, hand):
        self.hands.insert(self.active + 1, PlayerHand(hand.cards[1:], self.bet))
        hand.cards = hand.cards[:1]
        self.record()
        if self.deals_split_hands_at_once():
            self.give_card(self.active)
            self.give_card(self.active + 1)

    def play_dealer(self):
        if not self.hole_card_matters() and not self.shows_needless_hole_card():
            return
        self.hole_is_up = True
        self.record()
        if self.has_hand_to_beat() or self.draws_with_no_hand_live():
            while self.dealer_must_draw():
                self.dealer += (self.dealer_card(),)
                self.record()

    def has_hand_to_beat(self):
        return any(hand.is_live and not self.is_natural(hand) for hand in self.hands)

    def hole_card_matters(self):
        if self.has_hand_to_beat() or (self.insurance and not self.has_peeked):
            return True
        could_be_natural = VALUES[self.dealer[0][0]] in (1, 10)
        return could_be_natural and any(hand.is_live for hand in self.hands)

    def dealer_must_draw(self):
        total = best_total(self.dealer)
        return total < 17 or (total == 17 and is_soft(self.dealer) and self.rules.dealer_hits_soft_17)

    def give_card(self, index):
        self.hands[index].cards += (self.player_card(index),)
        self.record()

    def decide(self, offered):
        action = self.choose(offered)
        self.record(frozenset(offered), action)
        self.record()
        return action

    def record(self, offered=frozenset(), action=""):
        dealer = self.dealer
        if not self.hole_is_up:
            dealer = (dealer[0], BACK)
        hands = tuple(hand.cards for hand in self.hands)
        stakes = self.staked - self.insurance
        self.moments.append(Moment(dealer, hands, self.active, stakes, self.insurance, offered, action))

    # What may be offered.

    def insurance_offers(self):
        offers = set()
        if self.dealer[0][0] != "A":
            return offers
        natural = self.is_natural(self.hands[0])
        allowed = self.rules.insurance and (self.rules.insurance_on_natural or not natural)
        if allowed and self.covers(self.share(self.bet, "1:2")):
            offers.add("insure")
        if self.rules.even_money and natural:
            offers.add("even_money")
        return offers

    def play_offers(self):
        cards = self.hands[self.active].cards
        offers = {"stand"}
        if self.may_split(cards):
            offers.add("split")
        if self.is_split and cards[0][0] == "A" and self.rules.split_aces == "one-card":
            return offers
        offers.add("hit")
        if self.may_double(cards):
            offers.add("double")
        if self.may_surrender(cards):
            offers.add("surrender")
        return offers

    def may_double(self, cards):
        rules = self.rules
        if len(cards) != 2 or hard_total(cards) not in DOUBLING_TOTALS[rules.double]:
            return False
        if (is_soft(cards) and not rules.double_soft) or (self.is_split and not rules.double_after_split):
            return False
        return self.covers(self.bet) and (rules.double_cap is None or 2 * self.bet <= cents(rules.double_cap))

    def may_split(self, cards):
        rules = self.rules
        if len(cards) != 2 or rules.split == "none" or len(self.hands) >= rules.split_hands:
            return False
        first, second = cards[0][0], cards[1][0]
        if VALUES[first] != VALUES[second] or (rules.split == "rank" and first != second):
            return False
        if first == "A" and self.is_split and not rules.resplit_aces:
            return False
        return self.covers(self.bet) and (rules.split_cap is None or self.bet <= cents(rules.split_cap))

    def may_surrender(self, cards):
        if not self.rules.surrender or len(cards) != 2 or self.is_split:
            return False
        return self.rules.surrender_against_ace or self.dealer[0][0] != "A"

    def covers(self, amount):
        return self.staked + amount <= self.credits

    # Who wins, and how much.

    @property
    def staked(self):
        return sum(hand.stake for hand in self.hands) + self.insurance

    @property
    def is_split(self):
        return len(self.hands) > 1

    @property
    def dealer_has_natural(self):
        return is_two_card_21(self.dealer)

    def is_natural(self, hand):
        return is_two_card_21(hand.cards) and (not self.is_split or self.rules.split_21_is_natural)

    def settle(self):
        self.outcomes = [self.outcome(hand) for hand in self.hands]
        self.returned = sum(self.pay(hand) for hand in self.hands) + self.insurance_pay() + self.refund()

    def outcome(self, hand):
        """Returns "win", "push" or "lose"."""
        if hand.took_even_money:
            return "win"
        if not hand.is_live:
            return "lose"
        if is_bust(self.dealer):
            return "win"
        player = (best_total(hand.cards), self.is_natural(hand))
        dealer = (best_total(self.dealer), self.dealer_has_natural)
        if player == dealer:
            return "push"
        if player > dealer:
            return "win"
        return "lose"

    def pay(self, hand):
        outcome = self.outcome(hand)
        if hand.surrendered:
            return self.share(hand.stake, self.rules.surrender_returns)
        if outcome == "lose":
            return 0
        if outcome == "push":
            return hand.stake
        if hand.took_even_money:
            return hand.stake + self.share(hand.stake, "1:1")
        if self.is_natural(hand):
            return hand.stake + self.share(hand.stake, self.rules.natural_pays)
        return hand.stake + self.share(hand.stake, self.rules.win_pays)

    def insurance_pay(self):
        if not self.dealer_has_natural:
            return 0
        return self.insurance + self.share(self.insurance, self.rules.insurance_pays)

    def refund(self):
        """Returns what a dealer's natural gives back, where it takes only one bet from the hands that it beats."""
        if not self.dealer_has_natural or self.rules.natural_takes == "all-stakes":
            return 0
        beaten = sum(hand.stake for hand in self.hands if hand.is_live and self.outcome(hand) == "lose")
        return max(beaten - self.bet, 0)

    def share(self, amount, odds):
        """Returns the amount at those odds, rounded as the rules say."""
        unit = cents(self.rules.rounding_unit)
        numerator, denominator = map(int, odds.split(":"))
        units = Fraction(amount * numerator, denominator * unit)
        if self.rules.rounding == "up":
            return unit * math.ceil(units)
        if self.rules.rounding == "nearest":
            return unit * math.floor(units + Fraction(1, 2))
        return unit * math.floor(units)

    @property
    def amount_won(self):
        """What the win meter should show."""
        if self.rules.win_meter == "net":
            return max(self.returned - self.staked, 0)
        return self.returned

    @property
    def amount_won_before_losses(self):
        """The profit of each stake that won."""
        profits = [self.pay(hand) - hand.stake for hand in self.hands] + [self.insurance_pay() - self.insurance]
        return sum(profit for profit in profits if profit > 0)
