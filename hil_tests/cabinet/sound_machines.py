"""Emulated machines with habits that are unusual, and legal."""

from dataclasses import replace

from rig.emulator.game import PAUSE, Game, count


class CountsUpSlowly(Game):
    """Counts a win up over three seconds, with Deal already lit."""

    steps = 30

    def count_up(self, credit_before):
        win = self.memory.win
        for step in range(self.steps):
            paid = win * step // self.steps
            self.show(3 / self.steps, win=paid, credit=credit_before + paid, lit=frozenset({"bet", "deal"}))


class CountsUpInJumps(CountsUpSlowly):
    """Each amount on the way stays long enough to be read."""

    steps = 5


class ShowsNoWinOnAPush(Game):
    """The win meter shows the total returned on a win, and 0 on a push."""

    def pay(self, cents):
        super().pay(cents)
        if all(hand.result == "push" for hand in self.memory.hands):
            self.memory.win = 0


class TakesStakeAtChip(Game):
    """Each chip leaves the credits as it is placed, and each round begins with no bet."""

    def __init__(self, name, seed):
        super().__init__(name, seed)
        self.memory.bet = 0

    def lit(self):
        if self.memory.bet == 0:
            return {"bet"}
        return super().lit()

    def change_bet(self, cents):
        before = self.memory.bet
        super().change_bet(cents)
        self.memory.credit -= self.memory.bet - before

    def take_bet(self):
        self.memory.coin_in += self.memory.bet

    def finish(self):
        super().finish()
        self.memory.bet = 0


class SortsHands(Game):
    """Shows each of the player's hands in order of rank."""

    def view(self):
        view = super().view()
        hands = tuple(tuple(sorted(hand, key=lambda card: "A23456789TJQK".index(card[0]))) for hand in view.hands)
        return replace(view, hands=hands)


class ClearsBustSplitHand(Game):
    """Shows a split hand that has bust for a moment, and then takes it off the table."""

    cleared = frozenset()

    def new_table(self):
        super().new_table()
        self.cleared = frozenset()

    def stand(self):
        if not self.unsplit and count(self.hand.cards).points > 21:
            self.show(2 * PAUSE)
            self.cleared |= {self.memory.active}
        super().stand()

    def view(self):
        view = super().view()
        hands, totals, results = list(view.hands), list(view.totals), list(view.results)
        for place in self.cleared:
            hands[place], totals[place], results[place] = (), "", ""
        return replace(view, hands=tuple(hands), totals=tuple(totals), results=tuple(results))


def with_help(*lines):
    """Returns a machine whose help page has these lines in place of its line on a natural."""

    class Reworded(Game):
        def help_text(self):
            heading, _, *rest = super().help_text()
            return [heading, *lines, *rest]

    return Reworded


ODDS_THEN_DECKS = ("Blackjack pays 6 to 5. 8 decks are used.",)
ODDS_AFTER_A_SPLIT = ("Blackjack pays 6 to 5", "A blackjack after a split pays 1 to 1")
