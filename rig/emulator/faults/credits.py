"""Credits that come or go between rounds, and bets that are not the ones that were set."""

from rig.emulator.faults.catalogue import LOSS, WIN, Feature, deal, planted
from rig.emulator.game import Game

_TWO_CHANGES_OF_BET = (WIN, deal("TD KS 8C QD", "stand", "0.75"), LOSS)


@planted("bet-change-charged", *_TWO_CHANGES_OF_BET, sd="sd.4", deluxe="deluxe.payout", needs=[Feature.BET_BUTTONS])
class BetChangeCharged(Game):
    """Each change of bet takes $1 from the credits."""

    def change_bet(self, cents: int) -> None:
        super().change_bet(cents)
        if self.affordable(100):
            self.memory.credit -= 100


@planted("bet-change-pays-again", *_TWO_CHANGES_OF_BET, sd="sd.4", deluxe="deluxe.payout", needs=[Feature.BET_BUTTONS])
class BetChangePaysAgain(Game):
    """A change of bet pays the last win again."""

    def change_bet(self, cents: int) -> None:
        super().change_bet(cents)
        self.memory.credit += self.memory.win


@planted("bet-change-adds-cents", *_TWO_CHANGES_OF_BET, sd="sd.4", deluxe="deluxe.payout", needs=[Feature.BET_BUTTONS])
class BetChangeAddsCents(Game):
    """Each change of bet adds three cents to the credits."""

    def change_bet(self, cents: int) -> None:
        super().change_bet(cents)
        self.memory.credit += 3


@planted("bet-raised-at-deal", WIN, sd="sd.4", deluxe="deluxe.payout")
class BetRaisedAtDeal(Game):
    """A bet of $0.50 becomes $2.00 at the deal, and is shown, taken and paid as that."""

    def deal(self) -> None:
        if self.memory.bet == 50 and self.affordable(200):
            self.memory.bet = 200
        super().deal()


@planted("bet-taken-twice", WIN, LOSS, sd="sd.4", deluxe="deluxe.payout")
class BetTakenTwice(Game):
    """The bet is taken twice in one round of every 50, beginning with the second."""

    deals = 0

    def take_bet(self) -> None:
        super().take_bet()
        self.deals += 1
        if self.deals % 50 == 2:
            super().take_bet()
