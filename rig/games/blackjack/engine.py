"""One round of blackjack, dealt from a known deck."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from rig.errors import InputError
from rig.games.blackjack import hands
from rig.games.blackjack.hands import Choices, Settlement, Spot
from rig.games.blackjack.settings import Action, Rules
from rig.schema.money import show

Decide = Callable[[Spot, list[Action]], Action]
DEAL_ORDERS = {"player-first": "PDPD", "dealer-first": "DPDP", "player-pair": "PPDD", "dealer-pair": "DDPP"}


class DeckRanOut(InputError):
    pass


@dataclass(frozen=True)
class Played:
    hands: list[list[str]]
    dealer: list[str]
    offered: list[list[Action]]
    choices: Choices
    settlement: Settlement


def check_deck(rules: Rules, deck: Sequence[str]) -> None:
    for card, copies in Counter(deck).items():
        if copies > rules.decks:
            raise InputError(f"impossible deck: {card} is there {copies} times, and the game has {rules.decks} deck(s)")


def check_bet(rules: Rules, bet: Decimal) -> None:
    if rules.max_bet is not None and bet > rules.max_bet:
        raise InputError(f"the bet of {show(bet)} is over the largest bet, {show(rules.max_bet)}")


def deal_order(rules: Rules) -> str:
    order = DEAL_ORDERS[rules.deal_order]
    if rules.hole_card == "none":
        before, _, after = order.rpartition("D")
        return before + after
    return order


class _Round:
    def __init__(
        self, rules: Rules, bet: Decimal, deck: Sequence[str], decide: Decide, credits: Decimal | None
    ) -> None:
        self.rules = rules
        self.bet = bet
        self.deck = deck
        self.decide = decide
        self.credits = None
        if credits is not None:
            self.credits = credits - bet
        self.drawn = 0
        self.hands: list[list[str]] = [[]]
        self.dealer: list[str] = []
        self.offered: list[list[Action]] = []
        self.choices = Choices()

    def draw(self, hand: list[str]) -> None:
        if self.drawn == len(self.deck):
            whose = "the player"
            if hand is self.dealer:
                whose = "the dealer"
            raise DeckRanOut(f"the deck ran out after {self.drawn} cards, and {whose} needs another")
        hand.append(self.deck[self.drawn])
        self.drawn += 1

    def spot(self, hand: list[str]) -> Spot:
        return Spot(tuple(hand), self.dealer[0], self.bet, len(self.hands), self.credits)

    def ask(self, hand: list[str], options: list[Action]) -> Action:
        self.offered.append(options)
        action = self.decide(self.spot(hand), options)
        if action not in options:
            refusal = f"{action} is not allowed on {' '.join(hand)} against {self.dealer[0]}"
            if why := hands.bar(self.rules, self.spot(hand), action):
                refusal += f" ({why.reason})"
            raise InputError(f"decision {len(self.offered)}: {refusal}; the options are {', '.join(options)}")
        return action

    def stake(self, action: Action) -> None:
        if self.credits is not None:
            self.credits -= hands.stake_of(self.rules, action, self.bet)

    def play(self) -> Played:
        rules = self.rules
        first = self.hands[0]
        for seat in deal_order(rules):
            if seat == "P":
                self.draw(first)
            else:
                self.draw(self.dealer)
        if offers := hands.side_bets(rules, self.spot(first)):
            action = self.ask(first, [*offers, "decline"])
            self.stake(action)
            self.choices = Choices(insured=action == "insure", even_money=action == "even_money")
        peek = hands.peek(rules, self.dealer[0])
        peeked = peek == "peek" or (peek == "late-peek" and self.choices.insured)
        if not hands.is_natural(first) and not (peeked and hands.is_natural(self.dealer)):
            place = 0
            while place < len(self.hands) and self.play_hand(place):
                place += 1
        if len(self.dealer) == 1:
            self.draw(self.dealer)
        always = rules.dealer_always_draws and all(hands.total(hand) > 21 for hand in self.hands)
        while (always or hands.is_live(rules, self.hands, self.choices)) and hands.dealer_draws(rules, self.dealer):
            self.draw(self.dealer)
        settlement = hands.settle(rules, self.bet, self.hands, self.dealer, self.choices)
        return Played(self.hands, self.dealer, self.offered, self.choices, settlement)

    def play_hand(self, place: int) -> bool:
        """False if a late peek ended the round."""
        rules = self.rules
        hand = self.hands[place]
        while True:
            if len(hand) == 1:
                self.draw(hand)
            options = hands.plays(rules, self.spot(hand))
            made = hands.bonus_for(rules, hand, len(self.hands) > 1)
            if options == ["stand"] or made or (rules.stand_on_21 and hands.total(hand) == 21):
                return True
            action = self.ask(hand, options)
            if rules.hole_card == "late-peek" and hands.is_natural(self.dealer):
                return False
            self.stake(action)
            if action == "split":
                self.hands.insert(place + 1, [hand.pop()])
                if rules.split_deal == "at-once":
                    self.draw(hand)
                    self.draw(self.hands[place + 1])
                continue
            if action in ("hit", "double"):
                self.draw(hand)
            if action == "double":
                self.choices = replace(self.choices, doubled=self.choices.doubled | {place})
            if action == "surrender":
                self.choices = replace(self.choices, surrendered=True)
            if action != "hit":
                return True


def play_with(
    rules: Rules, bet: Decimal, deck: Sequence[str], decide: Decide, credits: Decimal | None = None
) -> Played:
    check_deck(rules, deck)
    check_bet(rules, bet)
    return _Round(rules, bet, deck, decide, credits).play()


def play(
    rules: Rules, bet: Decimal, deck: Sequence[str], actions: Sequence[Action], credits: Decimal | None = None
) -> Played:
    """Play exactly these actions: one too few or too many is an error."""
    left = list(actions)

    def decide(spot: Spot, options: list[Action]) -> Action:
        if not left:
            raise InputError(
                f"the actions ran out with {' '.join(spot.hand)} against {spot.up}; the options are {', '.join(options)}"
            )
        return left.pop(0)

    played = play_with(rules, bet, deck, decide, credits)
    if left:
        raise InputError(f"the round was over before {' '.join(left)} ({played.settlement.story})")
    return played
