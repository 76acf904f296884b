"""Buttons that do something other than what they say.

A button that always does another's work looks like crossed wires. So where that would explain a fault, its trigger
first shows the button working.
"""

from rig.emulator.faults.catalogue import DOUBLED_WIN, deal, planted
from rig.emulator.game import Game, blackjack
from rig.emulator.state import Hand

_INSURANCE_LOSES, _INSURANCE_WINS = "TS AD 9H 7C", "TS AD 9H KC"


@planted("double-as-hit", DOUBLED_WIN, deal("6S 9D 4H KC TD", "double"), sd="sd.7-double", deluxe="deluxe.double")
class DoubleAsHit(Game):
    """A double on 10 is played as a hit."""

    def double(self) -> None:
        if self.points == 10:
            self.hit()
        else:
            super().double()


@planted("surrender-unrefunded", deal("TS KD 6H 9C", "surrender"), sd="sd.7-surrender", deluxe="deluxe.surrender")
class SurrenderUnrefunded(Game):
    """A surrender returns nothing."""

    def payout(self, hand: Hand) -> int:
        if hand.surrendered:
            return 0
        return super().payout(hand)


@planted("declined-insurance-charged", deal(_INSURANCE_WINS, "decline"), deluxe="deluxe.insurance")
class DeclinedInsuranceCharged(Game):
    """Insurance that is declined is charged all the same, and never paid."""

    def decline(self) -> None:
        self.take(self.memory.bet // 2)
        super().decline()


@planted(
    "winning-insurance-ignored",
    deal(_INSURANCE_LOSES, "insure stand"),
    deal(_INSURANCE_WINS, "insure"),
    deluxe="deluxe.insurance",
)
class WinningInsuranceIgnored(Game):
    """Insurance that would win is played as if it had been declined."""

    def insure(self) -> None:
        if blackjack(self.memory.dealer):
            self.decline()
        else:
            super().insure()


@planted("winning-insurance-unpaid", deal(_INSURANCE_WINS, "insure"), deluxe="deluxe.insurance")
class WinningInsuranceUnpaid(Game):
    """Insurance is charged, and pays nothing when it wins."""

    def insurance_payout(self) -> int:
        return 0
