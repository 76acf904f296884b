"""The search for one legal game after another that together account for every step of a journal."""

from collections import defaultdict
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

from hil_tests.journals.oracle import displays
from hil_tests.journals.oracle.games import finished_table, legal_games
from hil_tests.journals.oracle.purse import Purse
from hil_tests.journals.screens import ACTIONS, Press, Screen, cents
from rig.schema.cards import BACK, DECK

DEAL = Press("deal")
POSSIBLE_CARDS = frozenset({*DECK, BACK})
AMPLE_BETS = 10
"""Credits of so many bets cover four doubled hands and insurance, so more make no difference to a game."""


class Objection(NamedTuple):
    """Where the explanation that got furthest broke. Others may have broken there for other reasons."""

    step: int
    reason: str


class Memory(NamedTuple):
    """What one round hands on to the next."""

    purse: Purse
    claims: frozenset[str]
    """What its banner could truly say, and may go on saying."""


def objection(journal):
    """Returns None if some sound machine could have shown the journal, and otherwise an `Objection`."""
    return Search(journal).run()


def without_early_deal_lamps(steps):
    """A machine may offer the next deal while its dealer is still turning cards. Such a screen counts as busy."""
    steps = list(steps)
    for index, (step, following) in enumerate(pairwise(steps)):
        if not (isinstance(step, Screen) and isinstance(following, Screen) and step.is_idle):
            continue
        shown, next_shown = ([card for card in screen.dealer.cards if card != BACK] for screen in (step, following))
        same_hands = step.hands and step.cards[1:] == following.cards[1:]
        if same_hands and not following.is_decision and len(shown) < len(next_shown):
            steps[index] = step._replace(lit=frozenset())
    return steps


class Search:
    def __init__(self, journal):
        self.journal = journal
        self.profile = journal.profile
        self.played = journal.played
        self.steps = without_early_deal_lamps(journal.steps)
        self.games = cache(partial(legal_games, self.profile))
        self.furthest = Objection(0, "no round can be made out")
        self.starts = defaultdict(set)
        """For each step at which a round may start, the memories that it may start with."""

    def run(self):
        for index, step in enumerate(self.steps):
            if isinstance(step, Screen) and not all(POSSIBLE_CARDS.issuperset(cards) for cards in step.cards):
                return Objection(index, "a card is not of a standard deck")
        for end, purses in self.follow_idle(0, {Purse(self.steps[0].credit)}, game=None):
            self.starts[end] |= {Memory(purse, displays.SAYS_NOTHING) for purse in purses}
        while self.starts:
            start = min(self.starts)
            memories = self.starts.pop(start)
            if start < len(self.steps):
                self.explain_round(start, memories)
            elif any(self.is_settled(memory.purse) for memory in memories):
                return None
            else:
                self.object(start - 1, "the last pay never comes")
        return self.furthest

    def object(self, step, reason):
        if step > self.furthest.step:
            self.furthest = Objection(step, reason)

    def is_settled(self, purse):
        return purse.credit == purse.balance or self.journal.closing or not self.played

    def screens(self, start, end):
        return [step for step in self.steps[start:end] if isinstance(step, Screen)]

    def screen_before(self, index):
        while isinstance(self.steps[index - 1], Press):
            index -= 1
        return self.steps[index - 1]

    def may_do_nothing(self, index):
        """Whether the press at that step is of an option that is not lit, or is repeated."""
        press = self.steps[index]
        if press.button not in self.screen_before(index).lit:
            return True
        return press == next((step for step in self.steps[index + 1 :] if isinstance(step, Press)), None)

    # One round.

    def explain_round(self, start, memories):
        for finish in self.possible_finishes(start):
            table = finished_table(self.screens(start, finish + 1), self.profile.rules.decks)
            if table is None:
                continue
            for memory in memories:
                for bet in self.possible_bets(start, finish, memory.purse):
                    for game in self.games(bet, min(memory.purse.balance, AMPLE_BETS * bet), table):
                        self.follow_round(start, finish, game, memory)
        self.object(start, "no legal game ends with this round's cards, or they are not seen")

    def possible_finishes(self, start):
        """Yields each step that may be the first to show the finished table. An idle screen is the latest."""
        for index in range(start, len(self.steps)):
            step, previous = self.steps[index], self.steps[index - 1]
            if isinstance(step, Press) or step.is_decision:
                continue
            shown_already = index > start and isinstance(previous, Screen) and previous.is_busy
            if not (shown_already and previous.cards == step.cards) and not self.play_goes_on_after(index):
                yield index
            if step.is_idle and not self.deal_is_unanswered(start, index):
                return

    def deal_is_unanswered(self, start, index):
        """Whether the lamps of the betting are still lit on a bare table, just after the rig's press of Deal."""
        return self.played and index == start + 1 and not any(self.steps[index].cards)

    def play_goes_on_after(self, index):
        """Whether that screen is busy, and the next is a decision or has more cards, in the same deal."""
        screen = self.steps[index]
        following = next(iter(self.screens(index + 1, index + 3)), screen)
        if screen.is_idle or not displays.is_same_deal(screen, following):
            return False
        return following.is_decision or not displays.is_part_of_table(following.cards, screen.cards)

    def possible_bets(self, start, finish, purse):
        largest = purse.balance
        if self.profile.rules.max_bet:
            largest = min(largest, cents(self.profile.rules.max_bet))
        bets = self.bets_that_show(start, finish, purse)
        return {bet for bet in bets if 0 < bet <= largest and purse.chips in (0, bet)}

    def bets_that_show(self, start, finish, purse):
        if self.profile.meters.bet is None:
            return {cents(self.profile.habits.fixed_bet)}
        last_shown = self.screen_before(start).bet
        # With no bet set, Deal may repeat the last one.
        if self.played and (was_set := last_shown + self.unread_change_of_bet(start)):
            return {was_set}
        screens = self.screens(start, finish + 1)
        for screen in screens:
            if screen.is_decision and len(screen.hands) == 1:
                return {last_shown, screen.bet}
        # The bet is on no decision, so any figure may be the bet, or all the stakes after doubles and splits.
        figures = {last_shown, screens[-1].bet, purse.balance - screens[-1].credit}
        most_stakes = 2 * len(screens[-1].hands)
        return {figure // stakes for figure in figures for stakes in range(1, most_stakes + 1)}

    def unread_change_of_bet(self, start):
        change = 0
        for step in reversed(self.steps[:start]):
            if isinstance(step, Screen):
                break
            change += cents(self.profile.buttons[step.button].changes_bet or 0)
        return change

    def follow_round(self, start, finish, game, memory):
        purses = self.follow_play(start, finish, game, memory)
        before = self.screen_before(finish)
        for end, purses_at_end in self.follow_idle(finish, purses, game):
            fault = displays.Ending(game, before, self.screens(finish, end), self.journal).fault()
            if fault:
                self.object(end, f"before this step, {fault}")
            else:
                self.starts[end] |= {Memory(purse, displays.true_claims(game)) for purse in purses_at_end}

    # From the deal to the finished table. A state is the index of the game's latest moment, and a purse.

    def follow_play(self, start, finish, game, memory):
        """Returns the purses with which the steps before `finish` can lead to the end of the game."""
        states = {(0, memory.purse.deal(game))}
        for index in range(start, finish):
            step = self.steps[index]
            if isinstance(step, Screen):
                fault = displays.total_fault(step, game) or displays.label_fault(step, game)
                fault = fault or displays.early_banner_fault(step, game, memory.claims)
                if fault:
                    self.object(index, fault)
                    return set()
                states = {new for state in states for new in self.after_screen(index, start, game, state)}
            elif index > start:
                states = {new for state in states for new in self.after_press(index, game, state)}
            if not states:
                self.object(index, "no legal game leads to this step")
                return set()
        last = len(game.moments) - 1
        purses = {purse for at, purse in states if last in self.within_reach(game, at)}
        if not purses:
            self.object(finish, "a decision is passed over")
        return purses

    def within_reach(self, game, at):
        """Returns the indices of the moments that may come next with no press, and no screen before them."""
        for index in range(at, len(game.moments)):
            moment = game.moments[index]
            needs_press = self.played and moment.offered
            if needs_press or (index > at and displays.must_be_seen(moment, self.profile)):
                return range(at, index + 1)
        return range(at, len(game.moments))

    def after_press(self, index, game, state):
        at, purse = state
        if self.may_do_nothing(index):
            yield state
        decision = self.within_reach(game, at)[-1]
        moment = game.moments[decision]
        unseen_offer = decision > at and displays.must_be_seen(moment, self.profile)
        if moment.action == self.steps[index].button and not unseen_offer:
            yield decision + 1, purse

    def after_screen(self, index, start, game, state):
        at, purse = state
        screen = self.steps[index]
        # The first decision's lamps may come a moment before its cards.
        first_offers = next((moment.offered for moment in game.moments if moment.offered), frozenset())
        lamps_are_early = screen.lit <= first_offers and not displays.shows_cards(screen, game.moments[0])
        dealing = screen.is_busy or lamps_are_early or self.deal_is_unanswered(start, index)
        if dealing and at == 0 and self.shows_part_of_deal(index, start, game):
            yield from ((0, moved) for moved in purse.move_to(screen.credit))
        elif screen.is_busy and displays.is_part_of_table(
            screen.cards, (game.moments[at].dealer, *game.moments[at].hands)
        ):
            # An animation may cover cards for a moment.
            yield from ((at, moved) for moved in purse.move_to(screen.credit))
        for position in self.within_reach(game, at):
            moment = game.moments[position]
            if not displays.shows_cards(screen, moment):
                continue
            if screen.is_decision and moment.offered:
                if fault := displays.decision_fault(screen, game, moment, self.profile):
                    self.object(index, fault)
                    continue
                purses = purse.at_decision(screen.credit, game, moment)
            elif screen.is_busy and (position == at or not moment.offered):
                purses = purse.move_to(screen.credit)
            else:
                continue
            if not purses:
                self.object(index, "the credits are not on the way")
            yield from ((position, moved) for moved in purses)

    def shows_part_of_deal(self, index, start, game):
        cards = self.steps[index].cards
        dealt = game.moments[0]
        both_show = len([card for card in cards[0] if card != BACK]) == 2
        if both_show and not any(moment.offered for moment in game.moments):
            # With nothing to decide, there is nothing for the hole card to give away.
            dealt = dealt._replace(dealer=game.dealer[:2])
        if not displays.is_part_of_table(cards, (dealt.dealer, *dealt.hands)):
            return False
        return all(displays.is_part_of_table(earlier.cards, cards) for earlier in self.screens(start, index))

    # From the finished table to the next deal.

    def follow_idle(self, first, purses, game):
        """Yields each step at which the next round may start, with the purses that it may start with."""
        previous = None
        was_idle = False
        topped_up = False
        for index in range(first, len(self.steps)):
            if not purses:
                return
            step = self.steps[index]
            if isinstance(step, Press):
                if step == DEAL:
                    yield index, purses
                if step.button in ACTIONS | {"deal"} and not self.may_do_nothing(index):
                    return
                topped_up = topped_up or step.button == "add_credit"
                continue
            if self.played and was_idle and step.is_busy:
                # Nothing was dealt, so this is an attract screen, which may show any cards.
                continue
            if previous:
                # The finished table may blink.
                is_old_table = not step.is_decision and displays.is_part_of_table(step.cards, self.steps[first].cards)
                is_new_deal = was_idle or not displays.is_same_deal(self.steps[first], step)
                if not self.played and is_new_deal and (not is_old_table or (step.is_busy and was_idle)):
                    yield index, purses
                if not is_old_table:
                    self.object(index, "play goes on after the finished table")
                    return
            if game and (fault := displays.total_fault(step, game) or displays.label_fault(step, game)):
                self.object(index, fault)
                return
            purses = self.credits_between_rounds(purses, previous, step, topped_up)
            if not purses:
                self.object(index, "the credits are not on the way")
            previous = step
            was_idle = was_idle or step.is_idle
            topped_up = False
        if purses:
            yield len(self.steps), purses

    def credits_between_rounds(self, purses, previous, screen, topped_up):
        if self.profile.meters.bet is None:
            screen = screen._replace(bet=cents(self.profile.habits.fixed_bet))
        by_hand = False
        if previous and self.played:
            by_hand = topped_up and screen.credit > previous.credit
        elif previous:
            by_hand = previous.is_idle and screen.is_idle
        moved = set()
        for purse in purses:
            moved |= purse.between_rounds(screen)
            if by_hand:
                moved |= purse.moved_by_hand(screen)
        return moved
