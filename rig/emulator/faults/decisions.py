"""Decisions that are taken from the player."""

from rig.emulator.faults.catalogue import SPLIT_WIN_AND_LOSS, Feature, deal, planted
from rig.emulator.game import Game, blackjack

_LOW_HAND = deal("5S 9D 3H KC TD", "hit stand")
_TWELVE = "7S 9D 5H KC 8D"


@planted("stands-on-14", deal("7S 9D 5H KC 2D 6C", "hit hit stand"), sd="sd.4", deluxe="deluxe.deal")
class StandsOn14(Game):
    """A hand that comes to 14 with one hit stands by itself."""

    def ends_after_hit(self) -> bool:
        return super().ends_after_hit() or (self.points == 14 and len(self.hand.cards) == 3)


@planted("low-hand-stands", _LOW_HAND, sd="sd.4", deluxe="deluxe.deal")
class LowHandStands(Game):
    """A hand that is dealt under 9 stands by itself."""

    def ends_at_once(self) -> bool:
        return super().ends_at_once() or self.points < 9


@planted("low-hand-hits", _LOW_HAND, sd="sd.4", deluxe="deluxe.deal")
class LowHandHits(Game):
    """A hand that is dealt under 9 is given a card unasked."""

    def begin_play(self) -> None:
        super().begin_play()
        if not self.ends_at_once() and self.points < 9:
            self.hit()


@planted("second-hand-stands", SPLIT_WIN_AND_LOSS, sd="sd.7-split", deluxe="deluxe.split")
class SecondHandStands(Game):
    """The second hand of a split stands by itself on two cards."""

    def ends_after_second_card(self) -> bool:
        return super().ends_after_second_card() or self.memory.active == 1


@planted("stand-withheld", deal(_TWELVE, "hit stand"), sd="sd.4", deluxe="deluxe.deal", needs=[Feature.LAMPS])
class StandWithheld(Game):
    """Stand is not offered on 12."""

    def plays(self) -> set[str]:
        if self.points == 12:
            return super().plays() - {"stand"}
        return super().plays()


@planted("hit-withheld", deal(_TWELVE, "stand"), sd="sd.4", deluxe="deluxe.deal", needs=[Feature.LAMPS])
class HitWithheld(Game):
    """Hit is not offered on 12."""

    def plays(self) -> set[str]:
        if self.points == 12:
            return super().plays() - {"hit"}
        return super().plays()


@planted(
    "insurance-only-to-lose",
    deal("TS AD 9H 7C", "decline stand"),
    deal("TS AD 9H KC", "decline"),
    deluxe="deluxe.insurance",
)
class InsuranceOnlyToLose(Game):
    """Insurance is offered only when it would lose: a dealer's natural ends the round unasked."""

    def offers_insurance(self) -> bool:
        return super().offers_insurance() and not blackjack(self.memory.dealer)


@planted("natural-not-insurable", deal("AS AD KH 7C", "decline"), deluxe="deluxe.insurance", needs=[Feature.LAMPS])
class NaturalNotInsurable(Game):
    """Insurance is not offered to a player who has a natural."""

    def offers_insurance(self) -> bool:
        return super().offers_insurance() and not blackjack(self.hand.cards)
