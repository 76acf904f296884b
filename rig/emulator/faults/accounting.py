"""Accounting meters that are wrong while the screen is right."""

from rig.emulator.faults.catalogue import DOUBLED_WIN, LOSS, WIN, planted
from rig.emulator.game import Game


@planted("coin-in-misses-double", WIN, DOUBLED_WIN, sd="sd.4", deluxe="deluxe.payout")
class CoinInMissesDouble(Game):
    """The stake of a double never reaches the coin-in meter."""

    def double(self) -> None:
        super().double()
        self.memory.coin_in -= self.memory.bet


@planted("coin-out-overstated", WIN, sd="sd.4", deluxe="deluxe.payout")
class CoinOutOverstated(Game):
    """The coin-out meter counts a cent more than was paid."""

    def pay(self, cents: int) -> None:
        super().pay(cents)
        if cents:
            self.memory.coin_out += 1


@planted("lost-games-uncounted", WIN, LOSS, sd="sd.4", deluxe="deluxe.payout")
class LostGamesUncounted(Game):
    """The games-played meter leaves out games that pay nothing."""

    def pay(self, cents: int) -> None:
        super().pay(cents)
        if not cents:
            self.memory.games -= 1


@planted("sas-credits-stale", WIN, sd="sd.4", deluxe="deluxe.payout")
class SasCreditsStale(Game):
    """The credits reported over SAS leave out the last win."""

    def meters(self) -> dict[str, int]:
        return super().meters() | {"credits": self.memory.credit - self.memory.win}
