"""A short sound journal with one fact of one round changed at random. Only the oracle says whether that is illegal.

A change is either a game from `faults`, or a method of `Editor`, which alters the steps of a round that was sound.
"""

import random
from dataclasses import dataclass

from hil_tests.journals import faults
from hil_tests.journals.cabinet import by_rank
from hil_tests.journals.game import hard_total
from hil_tests.journals.machines import PHRASES, Machine, chance
from hil_tests.journals.players import Session
from hil_tests.journals.screens import ACTIONS, Journal, Press, Screen
from rig.schema.cards import BACK, DECK, JOKER

ROUNDS_BEFORE, ROUNDS_AFTER = 3, 2
CHANGED_ROUND = ROUNDS_BEFORE + 1
"""Counted from 1, as a result counts."""
DEALS_TO_TRY = 200
"""Before a machine is given up as one on which a fault cannot strike."""


class NoPlace(Exception):
    """This journal has no place for the change."""


@dataclass(frozen=True)
class Changed:
    journal: Journal
    machine: Machine
    name: str


class Editor:
    """Takes a finished session. Each public method makes one change to its journal, or raises `NoPlace`."""

    def __init__(self, session):
        self.rng = session.rng
        self.habits = session.machine.habits
        self.journal = session.journal
        self.profile = session.journal.profile
        self.steps = session.journal.rounds[CHANGED_ROUND - 1]

    def _any(self, choices):
        choices = list(choices)
        if not choices:
            raise NoPlace
        return self.rng.choice(choices)

    def _screens(self, wanted=lambda screen: True):
        """Returns the indices of the round's screens of that sort."""
        return [index for index, step in enumerate(self.steps) if isinstance(step, Screen) and wanted(step)]

    def _results(self):
        """Returns the indices of the screens that show the finished table."""
        finished = self.steps[self._screens(lambda screen: screen.hands)[-1]]
        return self._screens(lambda screen: not screen.is_decision and screen.cards == finished.cards)

    def _extent(self, indices, index):
        """Returns that one index, or those from it on, or all."""
        return self.rng.choice(([index], indices[indices.index(index) :], indices))

    def _other_amount(self, amount):
        bet = max(self.steps[index].bet for index in self._screens()) or 50
        errors = (1, 5, 10, 100, bet, 2 * bet, self.rng.randint(2, 300))
        return self._any(amount + sign * error for error in errors for sign in (1, -1) if amount + sign * error >= 0)

    def _set(self, index, **fields):
        self.steps[index] = self.steps[index]._replace(**fields)

    def _set_hand(self, index, place, **fields):
        screen = self.steps[index]
        self.steps[index] = screen.with_hand(place, screen.places[place]._replace(**fields))

    # A card.

    def card_on_one_screen(self):
        index, is_dealers, old = self._any_card()
        self._replace_card([index], is_dealers, old)

    def card_from_a_screen_on(self):
        index, is_dealers, old = self._any_card()
        self._replace_card([later for later in self._screens() if later >= index], is_dealers, old)

    def card_throughout(self):
        _, is_dealers, old = self._any_card()
        self._replace_card(self._screens(), is_dealers, old)

    def _any_card(self):
        index = self._any(self._screens(lambda screen: screen.hands))
        cards = self.steps[index].cards
        place, card = self._any((place, card) for place, held in enumerate(cards) for card in held if card != BACK)
        return index, place == 0, card

    def _replace_card(self, indices, is_dealers, old):
        on_table = [card for held in self.steps[indices[-1]].cards for card in held if card != BACK]
        same_rank = [card for card in DECK if card[0] == old[0]]
        source = self.rng.choices((DECK, same_rank, on_table, [JOKER]), (12, 4, 3, 1))[0]
        new = self._any(card for card in source if card != old)
        for index in indices:
            for place, cards in enumerate(self.steps[index].cards):
                if old in cards and is_dealers == (place == 0):
                    at = cards.index(old)
                    cards = (*cards[:at], new, *cards[at + 1 :])
                    if self.habits.sorts_hands and not is_dealers and new != JOKER:
                        cards = by_rank(cards)
                    self._set_hand(index, place, cards=cards)
                    break

    # A total.

    def total(self):
        index = self._any(self._screens(lambda screen: screen.hands))
        place, hand = self._any((place, hand) for place, hand in enumerate(self.steps[index].places) if hand.total)
        hard = hard_total(hand.cards)
        near = [str(hard + error) for error in (-10, -2, -1, 0, 1, 2, 10) if hard + error > 0]
        total = self._any(text for text in [*near, f"{hard}/{hard + 10}"] if text != hand.total)
        showing = self._screens(lambda screen: screen.cards[place : place + 1] == (hand.cards,))
        for changed in self._extent(showing, index):
            self._set_hand(changed, place, total=total)

    # A message.

    def banner(self):
        if self.profile.banner is None:
            raise NoPlace
        results = self._results()
        index = self._any(results)
        claim = self._any(claim for claim in ("", *PHRASES) if claim != self.steps[index].banner)
        for changed in self._extent(results, index):
            self._set(changed, banner=claim)

    def label(self):
        labelled = self._screens(lambda screen: any(hand.label for hand in screen.hands))
        index = self._any(labelled)
        place, hand = self._any((place, hand) for place, hand in enumerate(self.steps[index].places) if hand.cards)
        claims = ("", "win", "lose", "push", "natural", "bust", "surrender", "even_money")
        if place == 0:
            claims = ("", "natural", "bust")
        claim = self._any(claim for claim in claims if claim != hand.label)
        for changed in self._extent(labelled, index):
            self._set_hand(changed, place, label=claim)

    # A meter.

    def credit_on_one_screen(self):
        index = self._any(self._screens())
        self._set(index, credit=self._other_amount(self.steps[index].credit))

    def credit_from_a_screen_on(self):
        first = self._any(self._screens())
        error = self._other_amount(self.steps[first].credit) - self.steps[first].credit
        for steps in self.journal.rounds[CHANGED_ROUND - 1 :]:
            for index in range(first, len(steps)):
                if isinstance(steps[index], Press):
                    continue
                if steps[index].credit + error < 0:
                    raise NoPlace
                steps[index] = steps[index]._replace(credit=steps[index].credit + error)
            first = 0

    def bet_meter(self):
        if self.profile.meters.bet is None:
            raise NoPlace
        index = self._any(self._screens())
        self._set(index, bet=self._other_amount(self.steps[index].bet))

    def win_meter(self):
        if self.profile.meters.win is None:
            raise NoPlace
        results = self._results()
        index = self._any(results)
        amount = self._other_amount(self.steps[index].win)
        for changed in self._extent(results, index):
            self._set(changed, win=amount)

    # An offer.

    def offer_added(self):
        index = self._any(self._screens(lambda screen: screen.is_decision))
        lit = self.steps[index].lit
        self._set(index, lit=lit | {self._any(sorted(self.profile.options.keys() - lit))})

    def offer_withheld(self):
        index = self._any(self._screens(lambda screen: screen.is_decision))
        lit = self.steps[index].lit
        self._set(index, lit=lit - {self._any(sorted(lit))})

    def offer_outside_a_decision(self):
        index = self._any(self._screens(lambda screen: not screen.is_decision))
        lit = self.steps[index].lit
        self._set(index, lit=lit | {self._any(sorted(self.profile.options.keys() - lit))})

    # A missing or extra step.

    def screen_missing(self):
        del self.steps[self._any(self._screens())]

    def result_missing(self):
        for index in reversed(self._results()):
            del self.steps[index]

    def screen_comes_back(self):
        screens = self._screens()
        earlier = self._any(screens[:-1])
        self.steps.insert(self._any(index for index in screens if index > earlier) + 1, self.steps[earlier])

    def press_missing(self):
        presses = [Press(action) for action in ACTIONS]
        del self.steps[self._any(index for index, step in enumerate(self.steps) if step in presses)]

    def press_extra(self):
        if not self.journal.played:
            raise NoPlace
        index = self._any(self._screens(lambda screen: screen.is_decision))
        self.steps.insert(index + 1, Press(self._any(sorted(self.steps[index].lit))))


CHANGES = {
    "card": (
        Editor.card_on_one_screen,
        Editor.card_from_a_screen_on,
        Editor.card_throughout,
        faults.HoleCardIsUpFromTheDeal,
    ),
    "total": (Editor.total,),
    "message": (Editor.banner, Editor.label),
    "meter": (
        Editor.credit_on_one_screen,
        Editor.credit_from_a_screen_on,
        Editor.bet_meter,
        Editor.win_meter,
        faults.PayIsWrong,
    ),
    "offer": (Editor.offer_added, Editor.offer_withheld, Editor.offer_outside_a_decision),
    "press": (
        faults.HitGivesTwoCards,
        faults.StandGivesACard,
        faults.PressActsAsAnother,
        faults.DoubleGivesNoCard,
        faults.DoubledHandPlaysOn,
        faults.SplitStakesTwice,
        faults.SurrenderReturnsNothing,
        faults.InsuranceGoesTheOtherWay,
        faults.DealStakesAnotherBet,
    ),
    "step": (
        Editor.screen_missing,
        Editor.result_missing,
        Editor.screen_comes_back,
        Editor.press_missing,
        Editor.press_extra,
        faults.DealerStopsShort,
        faults.DealerDrawsAgain,
        faults.DecisionIsSkipped,
        faults.BustHandPlaysOn,
        faults.InsuranceIsNotOffered,
        faults.DealerDoesNotPeek,
        faults.HoleCardIsNeverTurned,
    ),
}
KINDS = tuple(CHANGES)


def changed_journal(kind, seed):
    """Takes one of `KINDS` and a seed. Returns a `Changed`, from the first random machine with a place for it."""
    rng = random.Random(f"{kind} {seed}")
    change = rng.choice(CHANGES[kind])
    while True:
        session = Session(rng, played=chance(rng, 0.5))
        try:
            make_change(session, change)
        except NoPlace:
            continue
        return Changed(session.journal, session.machine, change.__name__)


def make_change(session, change):
    session.play_rounds(ROUNDS_BEFORE)
    if isinstance(change, type):
        play_faulty_round(session, change)
        session.play_rounds(ROUNDS_AFTER)
        session.finish()
    else:
        session.play_rounds(1 + ROUNDS_AFTER)
        session.finish()
        change(Editor(session))


def play_faulty_round(session, fault):
    session.place_bet()
    cards = session.shoe.cards
    for _ in range(DEALS_TO_TRY):
        session.shoe.cards = list(cards)
        game = fault(session).play()
        if game.has_struck:
            session.show(game)
            return
    raise NoPlace
