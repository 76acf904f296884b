"""Every legal game that ends with the cards of a finished table."""

from collections import Counter
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from hil_tests.journals.game import VALUES, Game, is_bust
from rig.schema.cards import BACK, RANKS

UNSEEN_HOLE_CARD = "2?"
"""Stands for a hole card that was never turned. It makes no natural."""
RANK_ORDERS = (RANKS, RANKS[1:] + "A", RANKS[::-1], "A" + RANKS[:0:-1])


class FinishedTable(NamedTuple):
    dealer: tuple[str, ...]
    hands: tuple[tuple[str, ...], ...]


class DeadEnd(Exception):
    """The choices made so far cannot lead to the finished table."""


def is_part(cards, whole):
    return all(cards.count(card) <= whole.count(card) for card in cards)


def is_sorted(cards):
    ranks = [card[0] for card in cards]
    return any(ranks == sorted(ranks, key=order.index) for order in RANK_ORDERS)


@lru_cache(maxsize=10_000)
def may_grow_into(cards, shown):
    """Whether cards, in the order of their dealing, begin a hand that is shown in that order or sorted by rank."""
    return shown[: len(cards)] == cards or (is_part(cards, shown) and is_sorted(shown))


def shows_hand(shown, cards):
    return len(shown) == len(cards) and may_grow_into(cards, shown)


class ImaginedGame(Game):
    """A game that takes its cards from a finished table. At each fork it follows `path`, and then the first branch."""

    def __init__(self, profile, bet, credits, table, path):
        super().__init__(profile, bet, credits)
        self.table = table
        self.path = path
        self.forks_passed = 0
        self.other_paths = []
        self.player_cards = [card for hand in table.hands for card in hand]
        self.dealer_cards = [card for card in table.dealer if card != BACK]
        self.hole_is_seen = len(self.dealer_cards) > 1

    def pick(self, branches):
        if not branches:
            raise DeadEnd
        if self.forks_passed == len(self.path):
            self.other_paths += [(*self.path, other) for other in range(1, len(branches))]
            self.path += (0,)
        self.forks_passed += 1
        return branches[self.path[self.forks_passed - 1]]

    def either(self):
        return self.pick((False, True))

    def player_card(self, index):
        card = self.pick([card for card in sorted(set(self.player_cards)) if self.may_take(index, card)])
        self.player_cards.remove(card)
        return card

    def may_take(self, index, card):
        cards = (*self.hands[index].cards, card)
        splits_to_come = len(self.table.hands) - len(self.hands)
        if splits_to_come and len(cards) == 2 and VALUES[cards[0][0]] == VALUES[card[0]]:
            return True
        return any(may_grow_into(cards, shown) for shown in self.table.hands[index : index + splits_to_come + 1])

    def dealer_card(self):
        if not self.dealer and self.hole_is_seen:
            return self.dealer_cards.pop(self.pick((0, 1)))
        if len(self.dealer) == 1 and not self.hole_is_seen:
            return UNSEEN_HOLE_CARD
        if not self.dealer_cards:
            raise DeadEnd
        return self.dealer_cards.pop(0)

    def choose(self, offered):
        return self.pick(sorted(offered))

    def split(self, hand):
        if len(self.hands) == len(self.table.hands):
            raise DeadEnd
        super().split(hand)

    def play_hand(self, hand):
        super().play_hand(hand)
        if not shows_hand(self.table.hands[self.active], hand.cards):
            raise DeadEnd

    def settle(self):
        if self.player_cards or self.dealer_cards or self.hole_is_up != self.hole_is_seen:
            raise DeadEnd
        if len(self.hands) != len(self.table.hands):
            raise DeadEnd
        super().settle()

    def asks_about_insurance(self):
        return self.rules.options_required or self.either()

    def peeks(self, due):
        return due or (self.dealer_has_natural and self.either())

    def stands_by_itself_on_21(self):
        return self.either()

    def deals_split_hands_at_once(self):
        return self.either()

    def shows_needless_hole_card(self):
        return self.hole_is_seen

    def draws_with_no_hand_live(self):
        if self.rules.base == "sd-blackjack" and not self.is_split and self.is_natural(self.hands[0]):
            return False
        return bool(self.dealer_cards)

    def dealer_must_draw(self):
        # With no hand to beat, no text says how far the dealer goes.
        return super().dealer_must_draw() and (self.has_hand_to_beat() or bool(self.dealer_cards))


def legal_games(profile, bet, credits, table):
    """Returns each legal game, at that bet and those credits, that ends with the table's cards."""
    games = []
    paths = [()]
    while paths:
        game = ImaginedGame(profile, bet, credits, table, paths.pop())
        with suppress(DeadEnd):
            games.append(game.play())
        paths += game.other_paths
    return games


def finished_table(screens, decks):
    """Takes a round's screens up to one that may show its end. Returns that table, or None if it cannot be one."""
    dealer, *hands = screens[-1].cards
    for index in range(len(hands)):
        if not hands[index]:
            hands[index] = cleared_hand(screens, index)
    faces = Counter(card for cards in (dealer, *hands) for card in cards if card != BACK)
    if not hands or min(map(len, hands)) < 2 or any(BACK in cards for cards in hands):
        return None
    if set(dealer) <= {BACK} or max(faces.values()) > decks:
        return None
    return FinishedTable(dealer, tuple(hands))


def cleared_hand(screens, index):
    """Returns the cards that an empty place last held, if they were bust."""
    for screen in reversed(screens):
        if index < len(screen.hands) and is_bust(screen.hands[index].cards):
            return screen.hands[index].cards
    return ()
