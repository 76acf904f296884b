"""The money is right and the screen is wrong."""

from dataclasses import replace

from rig.emulator.faults.catalogue import LOSS, SPLIT_WIN_AND_LOSS, WIN, Feature, deal, planted
from rig.emulator.game import Count, Game, count
from rig.emulator.state import Hand, View


@planted("wrong-banner", WIN, sd="sd.9", deluxe="deluxe.display")
class WrongBanner(Game):
    """A win is announced as a push."""

    def headline(self) -> str:
        right = super().headline()
        if right == "win":
            return "push"
        return right


@planted("stale-banner", LOSS, WIN, sd="sd.9", deluxe="deluxe.display")
class StaleBanner(Game):
    """The banner is that of the round before."""

    previous = ""

    def headline(self) -> str:
        right = super().headline()
        shown = self.previous or right
        self.previous = right
        return shown


@planted("no-banner", WIN, sd="sd.9", deluxe="deluxe.display")
class NoBanner(Game):
    """Nothing names the winning combination."""

    def view(self) -> View:
        return replace(super().view(), banner="", results=("",) * len(self.memory.hands))


@planted("split-win-unannounced", SPLIT_WIN_AND_LOSS, sd="sd.9", deluxe="deluxe.display")
class SplitWinUnannounced(Game):
    """A split in which one hand wins and one loses is announced only as the dealer's win."""

    def view(self) -> View:
        view = super().view()
        if set(view.results) == {"win", "lose"}:
            return replace(view, banner="lose", results=("", ""))
        return view


@planted("soft-13-called-bust", deal("AS 9D 2H KC", "stand"), sd="sd.9", deluxe="deluxe.display")
class Soft13CalledBust(Game):
    """A soft 13 that loses is declared bust."""

    def result(self, hand: Hand) -> str:
        right = super().result(hand)
        if right == "lose" and not self.dealer_draws() and count(hand.cards) == Count(13, soft=True):
            return "bust"
        return right


@planted("wrong-win-meter", WIN, sd="sd.9", deluxe="deluxe.display", needs=[Feature.WIN_METER])
class WrongWinMeter(Game):
    """The banner and the credits are right, but the win meter shows ten cents more."""

    def pay(self, cents: int) -> None:
        super().pay(cents)
        if cents:
            self.memory.win += 10


@planted("wrong-total", deal("5S 9D 4H KC 8D", "hit stand"), sd="sd.4", deluxe="deluxe.display", needs=[Feature.TOTALS])
class WrongTotal(Game):
    """The total of a player's hand of three cards is shown one too low."""

    def total(self, cards: list[str]) -> str:
        right = super().total(cards)
        if len(cards) == 3 and cards is not self.memory.dealer and right.isdigit():
            return str(int(right) - 1)
        return right


@planted("soft-total-low", deal("AS 9D 8H 9C", "stand"), sd="sd.4", deluxe="deluxe.display", needs=[Feature.TOTALS])
class SoftTotalLow(Game):
    """The player's final total counts a soft ace as one, so that an ace and an eight show 9."""

    def total(self, cards: list[str]) -> str:
        points, soft = count(cards)
        if soft and points < 21 and self.memory.revealed and cards is not self.memory.dealer:
            return str(points - 10)
        return super().total(cards)


@planted("help-omits-surrender", deal("TS 9D QH KC", "stand help"), sd="sd.8", deluxe="deluxe.display")
class HelpOmitsSurrender(Game):
    """Surrender is offered, and the help screen does not mention it."""

    def help_text(self) -> list[str]:
        return [line for line in super().help_text() if "SURRENDER" not in line]


@planted("help-overstates-natural", deal("TS 9D QH KC", "stand help"), sd="sd.8", deluxe="deluxe.display")
class HelpOverstatesNatural(Game):
    """The help screen advertises 3 to 2 for a natural."""

    def advertised_odds(self) -> str:
        return "3 to 2"


@planted(
    "recall-wrong-win",
    deal("TS 9D QH KC", "stand recall"),
    sd="sd.9",
    deluxe="deluxe.display",
    needs=[Feature.WIN_METER],
)
class RecallWrongWin(Game):
    """Game recall shows half of what was won."""

    def finish(self) -> None:
        super().finish()
        self.memory.past[0] = replace(self.memory.past[0], win=self.memory.win // 2)
