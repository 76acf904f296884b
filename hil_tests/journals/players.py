"""The rig, or a watched person, playing a sound machine at random."""

import random

from hil_tests.journals.cabinet import Cabinet
from hil_tests.journals.game import Game, best_total
from hil_tests.journals.machines import BET_STEPS, BETS, chance, random_machine
from hil_tests.journals.screens import Journal, cents
from rig.schema.cards import DECK

OPENING_CREDITS = (60, 300, 2000, 20_000)
TOP_UPS = (100, 100, 500, 2000)
FEWEST_CARDS = 40
"""A shoe with fewer is shuffled before the next round."""
APPEAL = {"split": 12, "double": 1.5, "surrender": 0.5, "insure": 4, "even_money": 4, "decline": 4}
"""How much a player likes each option, where hit and stand together weigh 5."""

# The chances, in each round, of what a player does.
CHANGES_BET = 0.15
ADDS_MONEY = 0.03
CASHES_OUT = 0.01
ACTS_UNSEEN = 0.05
DEALS_EARLY = 0.15


class Shoe:
    def __init__(self, rules, rng):
        self.rules = rules
        self.rng = rng
        self.cards = []

    def start_round(self):
        if self.rules.shuffle == "every-round" or len(self.cards) < FEWEST_CARDS:
            self.cards = list(DECK) * self.rules.decks

    def draw(self):
        # Taking any card that is left is the same as shuffling them all, and quicker.
        return self.cards.pop(self.rng.randrange(len(self.cards)))


class DealtGame(Game):
    """A game on a session's machine, with cards from its shoe and random legal choices."""

    def __init__(self, session):
        super().__init__(session.machine.profile, session.cabinet.bet, session.cabinet.balance)
        self.habits = session.machine.habits
        self.shoe = session.shoe
        self.rng = session.rng

    def player_card(self, index):
        return self.shoe.draw()

    def dealer_card(self):
        return self.shoe.draw()

    def choose(self, offered):
        total = best_total(self.hands[self.active].cards)
        appeal = APPEAL | {"hit": 0.3, "stand": 4.7}
        if total <= 11:
            appeal |= {"hit": 4.7, "stand": 0.3}
        elif total <= 16:
            appeal |= {"hit": 2.5, "stand": 2.5}
        else:
            appeal |= {"double": 0.2}
        actions = sorted(offered)
        return self.rng.choices(actions, [appeal[action] for action in actions])[0]

    def play_offers(self):
        return super().play_offers() - self.habits.never_offers

    def shows_needless_hole_card(self):
        if not self.habits.leaves_hole_down or self.insurance or self.draws_with_no_hand_live():
            return True
        return any(hand.is_live for hand in self.hands)


class Session:
    """Takes a random generator and whether the rig plays. Makes a machine, and a journal that grows by rounds."""

    def __init__(self, rng, played):
        self.rng = rng
        self.played = played
        self.machine = random_machine(rng)
        profile = self.machine.profile
        self.shoe = Shoe(profile.rules, rng)
        self.bets = [bet for bet in BETS if profile.rules.max_bet is None or bet <= cents(profile.rules.max_bet)]
        if profile.habits.fixed_bet:
            self.bets = [cents(profile.habits.fixed_bet)]
        self.wanted_bet = rng.choice(self.bets)
        self.cabinet = Cabinet(self.machine, rng, played, rng.choice(OPENING_CREDITS), self.wanted_bet)
        self.cabinet.show_idle()
        self.result_ended = True
        self.journal = Journal(profile, played, self.cabinet.take_steps(), [])

    def play_rounds(self, count):
        for _ in range(count):
            self.place_bet()
            self.show(DealtGame(self).play())

    def place_bet(self):
        """Does all that comes between two rounds."""
        self.shoe.start_round()
        if not self.result_ended:
            return
        if not self.played:
            self.move_money()
        if chance(self.rng, CHANGES_BET):
            self.wanted_bet = self.rng.choice(self.bets)
        while self.cabinet.credit < self.wanted_bet:
            self.cabinet.add_money(self.rng.choice(TOP_UPS))
        for button, step in BET_STEPS.items():
            while (self.wanted_bet - self.cabinet.bet) / step >= 1:
                self.cabinet.change_bet(button, step)
        latest = (self.journal.rounds or [self.journal.opening])[-1]
        latest += self.cabinet.take_steps()

    def move_money(self):
        if chance(self.rng, CASHES_OUT):
            self.cabinet.cash_out()
        if chance(self.rng, ADDS_MONEY):
            self.cabinet.add_money(self.rng.choice(TOP_UPS))

    def show(self, game):
        if self.played:
            haste, hurried = 0, False
        else:
            haste, hurried = ACTS_UNSEEN, chance(self.rng, DEALS_EARLY)
        self.cabinet.show_play(game, haste)
        self.result_ended = self.cabinet.show_result(game, hurried)
        self.journal.rounds.append(self.cabinet.take_steps())

    def finish(self):
        """Returns the journal, once the last pay has been seen. The rig plays a closing round; a person plays on."""
        if self.played and self.cabinet.owed:
            self.play_rounds(1)
            self.journal.closing = True
        while not self.played and (self.cabinet.owed or not self.result_ended):
            self.play_rounds(1)
        return self.journal


def sound_session(seed, rounds):
    """Returns a finished session of at least so many rounds. The rig plays on even seeds, and watches on odd ones."""
    session = Session(random.Random(seed), played=seed % 2 == 0)
    session.play_rounds(rounds)
    session.finish()
    return session


def sound_journal(seed, rounds):
    return sound_session(seed, rounds).journal
