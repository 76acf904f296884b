"""Games that go wrong once. The screens, the money and the later rounds all follow from what went wrong."""

from hil_tests.journals.game import best_total, is_bust
from hil_tests.journals.players import DealtGame


class FaultyGame(DealtGame):
    has_struck = False

    def strikes(self):
        """Returns True the first time that it is asked."""
        first = not self.has_struck
        self.has_struck = True
        return first


# A press has the wrong effect.


class HitGivesTwoCards(FaultyGame):
    def act(self, action, hand):
        if action == "hit" and self.strikes():
            self.give_card(self.active)
        return super().act(action, hand)


class StandGivesACard(FaultyGame):
    def act(self, action, hand):
        if action == "stand" and self.strikes():
            self.give_card(self.active)
        return super().act(action, hand)


class PressActsAsAnother(FaultyGame):
    def act(self, action, hand):
        others = sorted(self.play_offers() - {action})
        if others and self.strikes():
            action = self.rng.choice(others)
        return super().act(action, hand)


class DoubleGivesNoCard(FaultyGame):
    def act(self, action, hand):
        if action == "double" and self.strikes():
            hand.stake += self.bet
            return False
        return super().act(action, hand)


class DoubledHandPlaysOn(FaultyGame):
    def act(self, action, hand):
        goes_on = super().act(action, hand)
        return goes_on or (action == "double" and best_total(hand.cards) < 21 and self.strikes())


class SplitStakesTwice(FaultyGame):
    def split(self, hand):
        if self.covers(2 * self.bet) and self.strikes():
            hand.stake += self.bet
        super().split(hand)


class SurrenderReturnsNothing(FaultyGame):
    def pay(self, hand):
        if hand.surrendered and self.strikes():
            return 0
        return super().pay(hand)


class InsuranceGoesTheOtherWay(FaultyGame):
    def answer_insurance(self, action):
        if action in ("insure", "decline") and "insure" in self.insurance_offers() and self.strikes():
            action = {"insure": "decline", "decline": "insure"}[action]
        super().answer_insurance(action)


class DealStakesAnotherBet(FaultyGame):
    def deal(self):
        bet = self.rng.choice((self.bet * 2, self.bet + 5, self.bet - 1))
        if bet <= self.credits and self.strikes():
            self.bet = self.hands[0].stake = bet
        super().deal()


# A step is missing, or extra.


class DealerStopsShort(FaultyGame):
    def dealer_must_draw(self):
        if best_total(self.dealer) >= 13 and super().dealer_must_draw():
            self.strikes()
            return False
        return super().dealer_must_draw()


class DealerDrawsAgain(FaultyGame):
    def dealer_must_draw(self):
        return super().dealer_must_draw() or (not is_bust(self.dealer) and self.strikes())


class DecisionIsSkipped(FaultyGame):
    def needs_decision(self, hand):
        return super().needs_decision(hand) and not self.strikes()


class BustHandPlaysOn(FaultyGame):
    def needs_decision(self, hand):
        return super().needs_decision(hand) or (is_bust(hand.cards) and self.strikes())


class InsuranceIsNotOffered(FaultyGame):
    def asks_about_insurance(self):
        return not self.strikes()


class DealerDoesNotPeek(FaultyGame):
    def peeks(self, due):
        return due and not (self.dealer_has_natural and self.strikes())


# The hole card shows when it should not, or never does.


class HoleCardIsUpFromTheDeal(FaultyGame):
    def deal(self):
        self.hole_is_up = self.strikes()
        super().deal()


class HoleCardIsNeverTurned(FaultyGame):
    def play_dealer(self):
        if self.dealer_must_draw() or not self.has_hand_to_beat() or not self.strikes():
            super().play_dealer()


# The credits and the win meter agree on the wrong pay.


class PayIsWrong(FaultyGame):
    def settle(self):
        super().settle()
        wrong = self.returned + self.rng.choice((-1, 1, -self.bet, self.bet, -self.returned, self.returned))
        if wrong >= 0 and wrong != self.returned and self.strikes():
            self.returned = wrong
