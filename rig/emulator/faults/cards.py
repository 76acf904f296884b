"""The deck, the shuffle and the dealer's play."""

from rig.emulator.faults.catalogue import WIN, deal, planted
from rig.emulator.game import Count, Game, count
from rig.schema.cards import JOKER


@planted("dealer-stands-on-16", deal("TS 6D 8H KC 4D", "stand"), sd="sd.6-draw", deluxe="deluxe.dealer")
class DealerStandsOn16(Game):
    """The dealer stands on 16."""

    def dealer_draws(self) -> bool:
        return count(self.memory.dealer).points < 16


@planted("dealer-hits-soft-17", deal("TS 6D 8H AC 3D", "stand"), sd="sd.6-draw", deluxe="deluxe.dealer")
class DealerHitsSoft17(Game):
    """The dealer draws to a soft 17."""

    def dealer_draws(self) -> bool:
        return super().dealer_draws() or count(self.memory.dealer) == Count(17, soft=True)


@planted("duplicate-card", deal("9S 9D TH KC", "stand"), sd="sd.2")
class DuplicateCard(Game):
    """A second nine in a round comes out as a copy of the first."""

    def draw(self) -> str:
        card = super().draw()
        for shown in self.memory.dealer + self.memory.hands[0].cards:
            if shown[0] == card[0] == "9":
                return shown
        return card


@planted("ninth-copy", deal("2S 2D 2H 2C 2S 2D 2H 2C 2S KD 9C", "hit hit hit hit hit stand"), deluxe="deluxe.shoe")
class NinthCopy(Game):
    """Every two in the shoe is the two of spades."""

    def draw(self) -> str:
        card = super().draw()
        if card[0] == "2":
            return "2S"
        return card


@planted("joker-in-deck", WIN, sd="sd.2", deluxe="deluxe.shoe")
class JokerInDeck(Game):
    """A joker takes the place of the king of clubs."""

    def draw(self) -> str:
        card = super().draw()
        if card == "KC":
            return JOKER
        return card


@planted("burns-a-card", deal("7S 9D 5H KC 2D 8C 3S", "hit stand"), sd="sd.3-frozen", deluxe="deluxe.deal")
class BurnsACard(Game):
    """A hit skips the top card of the deck."""

    def hit(self) -> None:
        self.draw()
        super().hit()


@planted("short-period", deal("", strategy="stand", repeat=24), sd="sd.3-shuffle")
class ShortPeriod(Game):
    """The generator repeats itself after three shuffles."""

    games = 0

    def shuffled(self) -> list[str]:
        if self.games == 0:
            self.first_state = self.random.getstate()
        if self.games % 3 == 0:
            self.random.setstate(self.first_state)
        self.games += 1
        return super().shuffled()


@planted(
    "deal-follows-bet",
    # In 32 rounds, even so plain a dependence only just reaches the odds at which a run fails.
    *(deal("", bet=bet, strategy="stand", repeat=10) for bet in ("0.25", "1.50", "0.25", "1.50")),
    sd="sd.1",
)
class DealFollowsBet(Game):
    """The dealer is given a ten to show when the bet is over $1, and a low card when it is not."""

    def shuffled(self) -> list[str]:
        deck = super().shuffled()
        wanted = "23456"
        if self.memory.bet > 100:
            wanted = "TJQK"
        place = next(place for place, card in enumerate(deck) if place > 3 and card[0] in wanted)
        deck[1], deck[place] = deck[place], deck[1]
        return deck
