"""What a machine gets wrong when it comes back from a power cut or a lost connection."""

from rig.emulator.faults.catalogue import Feature, deal, planted
from rig.emulator.game import Game
from rig.emulator.state import Phase

_MID_HAND = deal("7S 9D 5H KC 2D 3C 4S", "power-cut hit hit stand")


@planted("reshuffle-after-power-loss", _MID_HAND, sd="sd.3-memory", deluxe="deluxe.restore")
class ReshuffleAfterPowerLoss(Game):
    """The cards on the table come back, but the deck behind them is new."""

    def recover(self) -> None:
        deck = self.memory.deck
        if not deck:
            return
        lost = deck[0][0]
        # One shuffle in thirteen would put the same rank on top and hide the fault.
        while deck[0][0] == lost:
            self.random.shuffle(deck)


@planted("round-lost-after-power-loss", _MID_HAND, sd="sd.3-memory", deluxe="deluxe.restore")
class RoundLost(Game):
    """An interrupted round is gone, and its bet with it."""

    def recover(self) -> None:
        if self.memory.phase is not Phase.IDLE:
            self.memory.phase = Phase.IDLE
            self.memory.hands = []
            self.memory.dealer = []


@planted(
    "double-pay-after-power-loss",
    deal("TS 9D QH KC", "stand>power-cut"),
    sd="sd.3-memory",
    needs=[Feature.LASTING_RESULT],
)
@planted(
    "double-pay-after-disconnect",
    deal("TS 9D QH KC", "stand>disconnect@50"),
    deluxe="deluxe.restore",
    needs=[Feature.LASTING_RESULT],
)
class DoublePay(Game):
    """A round that was settled when the outage came is paid again."""

    def recover(self) -> None:
        if self.memory.phase is Phase.IDLE:
            self.memory.credit += self.memory.win
