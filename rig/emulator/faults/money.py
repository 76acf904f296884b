"""Wrong payouts and stakes."""

from rig.emulator.faults.catalogue import DOUBLED_WIN, NATURAL, WIN, deal, planted
from rig.emulator.game import Game, blackjack, count
from rig.emulator.state import Hand


@planted("short-pay", WIN, sd="sd.4", deluxe="deluxe.payout")
class ShortPay(Game):
    """An ordinary win is paid five cents short."""

    def payout(self, hand: Hand) -> int:
        if hand.result == "win" and self.unsplit and not self.memory.insurance:
            return max(0, super().payout(hand) - 5)
        return super().payout(hand)


@planted("double-cent-short", WIN, DOUBLED_WIN, sd="sd.4", deluxe="deluxe.payout")
class DoubleCentShort(Game):
    """A doubled win, and nothing else, is paid one cent short."""

    def payout(self, hand: Hand) -> int:
        if hand.doubled and hand.result == "win":
            return super().payout(hand) - 1
        return super().payout(hand)


@planted("push-not-returned", deal("TS 9D 9H KC", "stand"), sd="sd.6-push", deluxe="deluxe.payout")
class PushNotReturned(Game):
    """The machine keeps the bet on a push."""

    def payout(self, hand: Hand) -> int:
        if hand.result == "push" and not blackjack(self.memory.dealer):
            return 0
        return super().payout(hand)


@planted("wrong-balance", WIN, sd="sd.4", deluxe="deluxe.payout")
class WrongBalance(Game):
    """The win meter is right, but the credits rise by two cents less."""

    def pay(self, cents: int) -> None:
        super().pay(cents)
        if self.hand.result == "win" and self.unsplit and not self.memory.insurance:
            self.memory.credit -= 2


@planted("bet-overcharged", WIN, sd="sd.4", deluxe="deluxe.payout")
class BetOvercharged(Game):
    """The deal takes a cent more than the bet."""

    def deal(self) -> None:
        self.take(1)
        super().deal()


@planted("natural-short", NATURAL, sd="sd.5", deluxe="deluxe.natural")
class NaturalShort(Game):
    """A natural is paid a fifth of the bet short, which in the Deluxe game is even money."""

    def payout(self, hand: Hand) -> int:
        if hand.result == "blackjack":
            return super().payout(hand) - hand.stake // 5
        return super().payout(hand)


@planted("split-21-as-natural", deal("AS 9D AH KC TD 7C", "split"), deluxe="deluxe.split")
class Split21AsNatural(Game):
    """An ace and a ten after a split are paid 6:5."""

    def payout(self, hand: Hand) -> int:
        if hand.result == "win" and blackjack(hand.cards):
            return super().payout(hand) + hand.stake // 5
        return super().payout(hand)


@planted("split-overcharged", deal("8S 9D 8H KC TD TC", "split stand stand"), sd="sd.7-split", deluxe="deluxe.split")
class SplitOvercharged(Game):
    """A split takes the bet for the second hand twice."""

    def split(self) -> None:
        self.take(self.memory.bet)
        super().split()


@planted("surrender-short", deal("TS KD 6H 9C", "surrender"), sd="sd.7-surrender", deluxe="deluxe.surrender")
class SurrenderShort(Game):
    """A surrender returns two fifths of the bet."""

    def payout(self, hand: Hand) -> int:
        if hand.surrendered:
            return hand.stake * 2 // 5
        return super().payout(hand)


@planted("insurance-pays-even", deal("TS AD 9H KC", "insure"), deluxe="deluxe.insurance")
class InsurancePaysEven(Game):
    """Insurance pays 1:1."""

    def insurance_payout(self) -> int:
        return super().insurance_payout() * 2 // 3


@planted("both-bust-pushes", deal("8S 6D 8H KC TD 9C 7S TH", "split stand hit"), sd="sd.4", deluxe="deluxe.payout")
class BothBustPushes(Game):
    """A bust hand gets its bet back when the dealer busts too."""

    def payout(self, hand: Hand) -> int:
        if hand.result == "bust" and count(self.memory.dealer).points > 21:
            return hand.stake
        return super().payout(hand)
