"""The ways in which sound machines differ. None of them changes who wins, or by how much."""

from dataclasses import dataclass
from enum import StrEnum
from random import Random

from rig.emulator.faults.catalogue import Feature


class Controls(StrEnum):
    WIRED_LAMPS = "wired buttons with lamps"
    TOUCH_LAMPS = "touch buttons that light up"
    PLAIN = "touch buttons that never change"
    WORDS = "words that come and go in shared places"
    MOVING_WORDS = "words that come, go and move"


class Start(StrEnum):
    DEAL = "deals over the last result"
    NEW_ROUND = "new hand, then deal"
    DEAL_CLEARS = "deal clears the table, then deals"
    CLEARS_ITSELF = "clears its own table"


class Bet(StrEnum):
    STANDS = "the bet stands"
    CHIPS = "chips from zero each round"
    FIXED = "a fixed bet with no meter"


class Stakes(StrEnum):
    AT_CHIP = "stakes taken at the chip"
    AT_DEAL = "stakes taken at the deal"
    AT_END = "stakes taken at the end"


class Pay(StrEnum):
    AT_ONCE = "pays at once"
    COUNTS_UP = "counts up"
    AFTER_CLEARING = "pays as the table clears"


class HoleCard(StrEnum):
    SECOND = "hole card second"
    FIRST = "hole card first"
    ABSENT = "hole card not shown"


class Messages(StrEnum):
    BANNER = "banner"
    TOAST = "toast"
    RIBBON = "ribbon"
    LOG = "log"


class Totals(StrEnum):
    NONE = "no totals"
    FIXED = "totals"
    FOLLOWING = "totals that follow the hand"


def chance(rng: Random, share: float) -> bool:
    return rng.random() < share


@dataclass(frozen=True)
class Habits:
    controls: Controls
    start: Start
    bet: Bet
    places_bet: bool
    """Place Bet must be pressed before Deal."""
    betting_screen: bool
    """While the table is bare, the meters stand elsewhere."""
    deals_on_loading: bool
    stakes: Stakes
    pay: Pay
    win_meter: bool
    hole_card: HoleCard
    stays_down_after_bust: bool
    messages: Messages
    totals: Totals

    @classmethod
    def drawn(cls, rng: Random) -> "Habits":
        controls = rng.choice(list(Controls))
        start = rng.choice([Start.NEW_ROUND, *Start])
        wired = controls is Controls.WIRED_LAMPS
        if wired and start is Start.NEW_ROUND:
            # The cabinet has no wire for it.
            start = Start.DEAL_CLEARS
        clears = start is not Start.DEAL

        bets = [Bet.STANDS, Bet.STANDS, Bet.FIXED]
        if clears:
            bets += [Bet.CHIPS] * 5
        bet = rng.choice(bets)
        takings = [Stakes.AT_DEAL, Stakes.AT_DEAL, Stakes.AT_END]
        if bet is Bet.CHIPS:
            takings += [Stakes.AT_CHIP] * 5
        stakes = rng.choice(takings)
        pays = [Pay.AT_ONCE]
        if stakes is not Stakes.AT_END:
            pays.append(Pay.COUNTS_UP)
        if clears:
            pays.append(Pay.AFTER_CLEARING)

        messages = rng.choice([Messages.BANNER, *Messages])
        totals = rng.choice(list(Totals))
        if messages is Messages.RIBBON and totals is Totals.FOLLOWING:
            totals = Totals.FIXED
        return cls(
            controls=controls,
            start=start,
            bet=bet,
            places_bet=clears and not wired and chance(rng, 0.3),
            betting_screen=clears and chance(rng, 0.25),
            deals_on_loading=bet is not Bet.CHIPS and chance(rng, 0.25),
            stakes=stakes,
            pay=rng.choice(pays),
            win_meter=chance(rng, 0.5),
            hole_card=rng.choice([HoleCard.SECOND, *HoleCard]),
            stays_down_after_bust=chance(rng, 0.4),
            messages=messages,
            totals=totals,
        )

    @property
    def lamps(self) -> bool:
        return self.controls in (Controls.WIRED_LAMPS, Controls.TOUCH_LAMPS)

    @property
    def buttons_vanish(self) -> bool:
        return self.controls in (Controls.WORDS, Controls.MOVING_WORDS)

    @property
    def bet_buttons(self) -> tuple[str, ...]:
        if self.bet is Bet.FIXED:
            return ()
        if self.bet is Bet.CHIPS:
            return ("bet_up_5", "bet_up_25")
        return ("bet_up_5", "bet_up_25", "bet_down_5", "bet_down_25")

    @property
    def actions(self) -> tuple[str, ...]:
        """Every button on the screen but the bet's."""
        actions = ["deal", "hit", "stand", "double", "split", "surrender", "insure", "decline"]
        if self.start is Start.NEW_ROUND:
            actions.append("new_round")
        if self.places_bet:
            actions.append("place_bet")
        return tuple(actions)

    @property
    def features(self) -> frozenset[Feature]:
        has = {
            Feature.LAMPS: self.lamps,
            Feature.WIRES: self.controls is Controls.WIRED_LAMPS,
            Feature.BET_BUTTONS: self.bet is not Bet.FIXED,
            Feature.WIN_METER: self.win_meter,
            Feature.TOTALS: self.totals is not Totals.NONE,
            Feature.LASTING_RESULT: self.start is not Start.CLEARS_ITSELF and self.messages is not Messages.TOAST,
        }
        return frozenset(feature for feature, present in has.items() if present)

    def __str__(self) -> str:
        return ", ".join((self.controls, self.start, self.bet, self.stakes, self.pay, self.messages, self.totals))
