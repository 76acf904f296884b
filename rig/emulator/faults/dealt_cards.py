"""Cards that change once they are dealt, or that show when they should not, or never."""

from dataclasses import replace

from rig.emulator.faults.catalogue import DOUBLED_WIN, SPLIT_WIN_AND_LOSS, WIN, deal, planted
from rig.emulator.game import Game, count
from rig.emulator.state import View

_ONE_HIT = deal("7S 9D 5H KC 8D", "hit stand")


@planted("rank-changes", _ONE_HIT, sd="sd.3-frozen", deluxe="deluxe.deal")
class RankChanges(Game):
    """At a hit, a first card that is a seven becomes a four."""

    def hit(self) -> None:
        cards = self.hand.cards
        if cards[0][0] == "7":
            cards[0] = "4" + cards[0][1]
        super().hit()


@planted("suit-changes", _ONE_HIT, sd="sd.3-frozen", deluxe="deluxe.deal")
class SuitChanges(Game):
    """At a hit, a first card that is a spade becomes a heart."""

    def hit(self) -> None:
        cards = self.hand.cards
        if cards[0][1] == "S":
            cards[0] = cards[0][0] + "H"
        super().hit()


@planted("split-hands-trade", SPLIT_WIN_AND_LOSS, sd="sd.3-frozen", deluxe="deluxe.deal")
class SplitHandsTrade(Game):
    """Split hands trade their second cards before the dealer plays."""

    def finish(self) -> None:
        if not self.unsplit:
            first, second = (hand.cards for hand in self.memory.hands)
            first[1], second[1] = second[1], first[1]
        super().finish()


@planted("hole-card-swapped", deal("TS 9D 9H 8C KD", "stand"), sd="sd.3-frozen", deluxe="deluxe.deal")
class HoleCardSwapped(Game):
    """A hole card that is an eight is exchanged for the next card of the deck as it is turned."""

    def play_dealer(self) -> None:
        dealer = self.memory.dealer
        if dealer[1][0] == "8":
            dealer[1] = self.draw()
        super().play_dealer()


@planted("dealer-gets-better-pair", WIN, sd="sd.3-frozen", deluxe="deluxe.deal")
class DealerGetsBetterPair(Game):
    """Of the two pairs in the first four cards, the dealer is dealt the better."""

    def new_deck(self) -> list[str]:
        deck = super().new_deck()
        players, dealers = [deck[0], deck[2]], [deck[1], deck[3]]
        if count(players).points > count(dealers).points:
            deck[:4] = [dealers[0], players[0], dealers[1], players[1]]
        return deck


@planted("hole-card-face-up", WIN, sd="sd.4", deluxe="deluxe.deal")
class HoleCardFaceUp(Game):
    """The hole card is face up from the deal."""

    def hides_hole_card(self) -> bool:
        return False


@planted("hole-card-never-turned", WIN, sd="sd.6-draw", deluxe="deluxe.dealer")
class HoleCardNeverTurned(Game):
    """A dealer who stands on two cards never turns the hole card."""

    def hides_hole_card(self) -> bool:
        return len(self.memory.dealer) == 2


@planted("doubled-card-unshown", DOUBLED_WIN, sd="sd.7-double", deluxe="deluxe.double")
class DoubledCardUnshown(Game):
    """The card of a double is never shown, though the total and the pay count it."""

    def view(self) -> View:
        shown = []
        for hand in self.memory.hands:
            if hand.doubled:
                shown.append(tuple(hand.cards[:2]))
            else:
                shown.append(tuple(hand.cards))
        return replace(super().view(), hands=tuple(shown))
