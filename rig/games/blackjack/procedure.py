"""What one finished round shows of a procedure that no text lays down."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from rig.cabinet.procedure import Observation
from rig.cabinet.round import Round
from rig.cabinet.still import Phase
from rig.games.blackjack import hands
from rig.games.blackjack.clauses import CARDS, DEAL, DEALER, INSURANCE, NATURAL, PLAY, SPLIT, TOPIC_OF_ACTION
from rig.games.blackjack.hands import PLAYS, Spot
from rig.games.blackjack.offers import Offers, was_lit
from rig.games.blackjack.payout import FinishedGame
from rig.games.blackjack.position import Position, Stage
from rig.games.blackjack.settings import Action
from rig.games.blackjack.timeline import Shown
from rig.games.blackjack.view import View
from rig.schema.cards import BACK, DECK

OFFERED, NOT_OFFERED = "offered", "not offered"
_OPTIONAL_PLAYS: tuple[Action, ...] = ("double", "split", "surrender")


def _up_card(up: str) -> str:
    return {1: "an ace", 10: "a ten"}.get(hands.value(up), "2 to 9")


def _point_and_case(option: Action, spot: Spot) -> tuple[str, str]:
    when = "on the first two cards"
    if len(spot.hand) > 2:
        when = "after a hit"
    elif spot.hands > 1:
        when = "after a split"
    if option == "surrender":
        return f"{option} {when}", f"against {_up_card(spot.up)}"
    if option == "split":
        return f"{option} {when}", "-".join(sorted(card[0] for card in spot.hand))
    return f"{option} {when}", hands.spoken_total(spot.hand)


@dataclass(frozen=True)
class RoundProcedure:
    """A person may press between two frames, so only a round that the rig played shows that nothing was asked."""

    round: Round[View]
    shown: Shown
    game: FinishedGame
    offers: Offers
    first_cards: Sequence[str]
    final: View

    def observations(self) -> list[Observation]:
        if any(scene.view.still.obscured or scene.outage for scene in self.round.scenes):
            return []
        return [
            *self._decks(),
            *self._hole_card(),
            *self._insurance(),
            *self._peek(),
            *self._options(),
            *self._split_aces(),
            *self._twenty_one(),
            *self._dealers_draws(),
        ]

    @property
    def _decisions(self) -> list[tuple[View, Position]]:
        waits = [(scene.view, position) for scene, position in self.shown if scene.view.phase is Phase.DECISION]
        return [(view, position) for view, position in waits if position.stage is Stage.DECISION]

    @property
    def _plays(self) -> list[Action]:
        return [action for action in self.shown[-1][1].actions if action in PLAYS]

    def _on_table(
        self, topic: str, point: str, practice: str, case: str = "", *circumstances: Hashable, binding: bool = True
    ) -> Observation:
        exhibits = self.final.still.exhibits(*(seat.region for seat in self.final.seats))
        return Observation(topic, point, practice, case, circumstances, binding, exhibits)

    def _decks(self) -> Iterator[Observation]:
        cards = [card for hand in (self.game.dealer, *self.game.player) for card in hand if card in DECK]
        if len(set(cards)) < len(cards):
            yield self._on_table(CARDS, "the cards", "from more than one deck")

    def _hole_card(self) -> Iterator[Observation]:
        for view, _ in self._decisions[:1]:
            practice = "not shown while the player decides"
            if BACK in view.dealer.cards:
                practice = "face down while the player decides"
            yield self._on_table(DEAL, "the hole card", practice, binding=False)

    def _insurance(self) -> Iterator[Observation]:
        waits = [scene.view for scene in self.round.scenes if scene.view.phase is not Phase.BUSY]
        if not (waits and self.round.dealt_by_rig and self.offers.could_insure(self.round, self.first_cards, waits[0])):
            return
        case = "without a natural"
        if hands.is_natural(self.first_cards):
            case = "with a natural"
        if was_lit(self.round, "insure"):
            practice = OFFERED
        elif "insure" in waits[0].still.unlit:
            practice = NOT_OFFERED
        else:
            return
        exhibits = waits[0].still.exhibits("options.insure", waits[0].dealer.region)
        yield Observation(INSURANCE, "insurance against an ace", practice, case, (self.game.bet,), exhibits=exhibits)

    def _peek(self) -> Iterator[Observation]:
        """Buttons may be lit for a moment before a natural is turned, so only a card that is drawn shows play."""
        if not hands.is_natural(self.game.dealer) or hands.is_natural(self.first_cards):
            return
        if self.shown[-1][1].drawn:
            practice = "found after the player has drawn"
        elif self.round.driven and not self._plays:
            practice = "found before the player's turn"
        else:
            return
        point = f"the dealer's natural under {_up_card(self.game.dealer[0])}"
        yield self._on_table(NATURAL, point, practice, "", self.game.choices.insured)

    def _options(self) -> Iterator[Observation]:
        for view, position in self._decisions:
            spot = self.offers.surely_affordable(position, view)
            for option in _OPTIONAL_PLAYS:
                if option not in view.still.lit | view.still.unlit or hands.bar(self.game.profile.rules, spot, option):
                    continue
                practice = NOT_OFFERED
                if option in view.still.lit:
                    practice = OFFERED
                split_ace = spot.hands > 1 and spot.hand[0][0] == "A"
                circumstances = (
                    spot.bet,
                    spot.hands,
                    len(spot.hand),
                    hands.total(spot.hand),
                    split_ace,
                    position.insured,
                )
                point, case = _point_and_case(option, spot)
                exhibits = view.still.exhibits(f"options.{option}", *(seat.region for seat in view.hands))
                yield Observation(TOPIC_OF_ACTION[option], point, practice, case, circumstances, exhibits=exhibits)

    def _split_aces(self) -> Iterator[Observation]:
        player = self.game.player
        if len(player) == 1 or self.first_cards[0][0] != "A":
            return
        if any(len(hand) > 2 for hand in player):
            yield self._on_table(SPLIT, "split aces", "may be drawn to")
        elif self.round.driven and set(self._plays) == {"split"} and any(hands.total(hand) < 21 for hand in player):
            yield self._on_table(SPLIT, "split aces", "given one card each")

    def _twenty_one(self) -> Iterator[Observation]:
        """Not binding: a machine that stands by itself after a pause looks, to a quick rig, like one that waits."""
        (hand, *others), choices = self.game.player, self.game.choices
        if others or hands.total(hand) != 21 or choices.doubled or hands.is_natural(self.game.dealer):
            return
        point = "a drawn 21"
        if hands.is_natural(hand):
            point = "the player's natural"
        if any(len(position.hand.cards) == len(hand) for _, position in self._decisions):
            practice = "waits for a press"
        elif self.round.driven and self._plays[-1:] != ["stand"] and not choices.even_money:
            practice = "stands by itself"
        else:
            return
        yield self._on_table(PLAY, point, practice, "", hands.is_soft(hand), binding=False)

    def _dealers_draws(self) -> Iterator[Observation]:
        dealer, rules = self.game.dealer, self.game.profile.rules
        if not hands.is_live(rules, self.game.player, self.game.choices):
            if len(dealer) > 2:
                yield self._on_table(DEALER, "the dealer, with no hand to beat", "draws")
            return
        for count in range(2, len(dealer) + 1):
            if hands.is_soft_17(dealer[:count]):
                practice = "stands"
                if count < len(dealer):
                    practice = "draws"
                yield self._on_table(DEALER, "the dealer, on a soft 17", practice)
