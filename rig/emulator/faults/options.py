"""Options that are offered when they may not be, or withheld when they must not be."""

from rig.emulator.faults.catalogue import DOUBLED_WIN, WIN, Feature, deal, planted
from rig.emulator.game import Count, Game, blackjack, count
from rig.emulator.state import Phase

_THREE_CARDS = deal("7S 9D 5H KC 6D", "hit stand")


@planted("illegal-double", _THREE_CARDS, sd="sd.7-double", deluxe="deluxe.double", needs=[Feature.LAMPS])
class IllegalDouble(Game):
    """Double is offered on 12 in South Dakota, and on three cards in the Deluxe game."""

    def doubling_hand(self) -> bool:
        if self.deluxe:
            return len(self.hand.cards) in (2, 3)
        return super().doubling_hand() or count(self.hand.cards) == Count(12, soft=False)


@planted(
    "double-over-cap",
    deal("6S 9D 5H KC 8D", "hit stand", "1.05"),
    sd="sd.7-double",
    needs=[Feature.LAMPS, Feature.BET_BUTTONS],
)
class DoubleOverCap(Game):
    """Double is offered on a bet of $1.05."""

    def within_cap(self) -> bool:
        return self.memory.bet <= 105


@planted("double-deals-two", deal("5S 9D 4H KC 2D 8C", "double"), sd="sd.7-double", deluxe="deluxe.double")
class DoubleDealsTwo(Game):
    """A doubled hand that is still below 12 gets another card."""

    def stand(self) -> None:
        if self.hand.doubled and self.points < 12:
            self.give(self.memory.active)
        super().stand()


@planted("double-withheld", DOUBLED_WIN, deluxe="deluxe.double", needs=[Feature.LAMPS])
class DoubleWithheld(Game):
    """Double is not offered on 11."""

    def doubling_hand(self) -> bool:
        return super().doubling_hand() and self.points != 11


@planted("split-flashes", WIN, sd="sd.7-split", deluxe="deluxe.split", needs=[Feature.LAMPS])
class SplitFlashes(Game):
    """Split is lit for the first 300 ms of the first decision, pair or no pair."""

    def begin_play(self) -> None:
        super().begin_play()
        if self.memory.phase is Phase.PLAY:
            self.show(0.3, lit=frozenset(self.lit() | {"split"}))


@planted(
    "split-unlike-cards", deal("9S 7D TH KC", "stand"), sd="sd.7-split", deluxe="deluxe.split", needs=[Feature.LAMPS]
)
class SplitUnlikeCards(Game):
    """Split is offered on a nine and a ten."""

    def pair(self) -> bool:
        return super().pair() or (self.unsplit and sorted(card[0] for card in self.hand.cards) == ["9", "T"])


@planted("surrender-after-hit", _THREE_CARDS, sd="sd.7-surrender", deluxe="deluxe.surrender", needs=[Feature.LAMPS])
class SurrenderAfterHit(Game):
    """Surrender stays lit after a hit."""

    def may_surrender(self) -> bool:
        return self.unsplit


@planted(
    "unlit-double-works",
    deal("7S 9D 5H KC 2D 6C", "hit !double stand"),
    sd="sd.7-double",
    deluxe="deluxe.double",
    needs=[Feature.LAMPS],
)
class UnlitDoubleWorks(Game):
    """The double button works while it is not lit."""

    def accepts(self, button: str) -> bool:
        return super().accepts(button) or (button == "double" and self.memory.phase is Phase.PLAY)


@planted("insurance-offered", deal("TS AD 9H 7C", "stand"), sd="sd.5", needs=[Feature.LAMPS])
class InsuranceOffered(Game):
    """Insurance is offered against an ace."""

    def offers_insurance(self) -> bool:
        return self.memory.dealer[0][0] == "A"


@planted("insurance-against-ten", deal("TS KD 9H 7C", "stand"), deluxe="deluxe.insurance", needs=[Feature.LAMPS])
class InsuranceAgainstTen(Game):
    """Insurance is offered against a king too."""

    def offers_insurance(self) -> bool:
        return self.memory.dealer[0][0] in "AK"


@planted("insurance-withheld", deal("TS AD 9H 7C", "decline stand"), deluxe="deluxe.insurance", needs=[Feature.LAMPS])
class InsuranceWithheld(Game):
    """Insurance is never offered."""

    def offers_insurance(self) -> bool:
        return False


@planted("no-peek", deal("TS KD 9H AC"), sd="sd.5", deluxe="deluxe.natural")
class NoPeek(Game):
    """Play goes on although the dealer has a natural."""

    def ends_at_once(self) -> bool:
        return blackjack(self.hand.cards)


@planted(
    "chord-acts-twice",
    deal("TS 9D 6H KC 2D", "surrender+stand"),
    sd="sd.7-surrender",
    deluxe="deluxe.surrender",
    needs=[Feature.WIRES],
)
class ChordActsTwice(Game):
    """A second button during a surrender gets the refund paid again."""

    def press_while_busy(self, button: str) -> None:
        if self.memory.hands and self.hand.surrendered:
            self.memory.credit += self.memory.win
