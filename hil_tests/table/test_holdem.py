import random
from decimal import Decimal

import pytest
import treys

from rig.emulator.table.ranking import strength
from rig.schema.cards import DECK
from rig.table.rules import holdem, match
from rig.table.rules.holdem import Betting, Illegal
from rig.table.schema.profile import HouseRules


def test_showdowns_agree_with_treys_and_with_the_emulated_dealer():
    rng, evaluator, kinds = random.Random(1), treys.Evaluator(), set()
    # Short decks make the straights, flushes and ties that a full one seldom deals.
    decks = [
        DECK,
        [c for c in DECK if c[0] in "A23456"],
        [c for c in DECK if c[1] in "SH"],
        [c for c in DECK if c[0] in "9TJQKA"],
    ]
    for deal in range(1200):
        cards = rng.sample(decks[deal % 4], 9)
        hole, board = {1: cards[:2], 2: cards[2:4]}, cards[4:]
        theirs = {seat: [treys.Card.new(holdem.spelt([card])) for card in held + board] for seat, held in hole.items()}
        ranks = {seat: evaluator.evaluate(held[:2], held[2:]) for seat, held in theirs.items()}
        winners = tuple(seat for seat in hole if ranks[seat] == min(ranks.values()))
        dealers = {seat: strength(held + board) for seat, held in hole.items()}
        assert (
            holdem.showdown(hole, board) == winners == tuple(s for s in hole if dealers[s] == max(dealers.values()))
        ), cards
        kinds |= {dealers[1][0], winners}
    assert kinds == {*range(9), (1,), (2,), (1, 2)}


@pytest.mark.parametrize(
    ("cards", "name", "five"),
    [
        ("AS 2D 3C 4H 5S KD KC", "straight, five high", "5S 4H 3C 2D AS"),
        ("9S 9D 9C 4H 4S KD KC", "full house, nines full of kings", "9S 9D 9C KD KC"),
        ("2H 7H 9H JH QH AS AD", "flush, queen high", "QH JH 9H 7H 2H"),
        ("AS KD 9C 7H 4S 3D 2C", "high card, ace, king kicker", "AS KD 9C 7H 4S"),
    ],
)
def test_the_best_five_cards_are_named(cards, name, five):
    best = holdem.best_hand(cards.split()[:2], cards.split()[2:])
    assert (best.name, " ".join(best.cards)) == (name, five)


def bet(text, stacks=(1500, 1500)):
    betting = Betting(dict(enumerate(stacks, 1)), 1, (10, 20))
    for move in filter(None, text.split(", ")):
        seat, action, *to = move.split()
        betting.act(int(seat), action, *map(int, to))
    return betting


def test_the_button_acts_first_before_the_flop_and_last_after_it():
    assert (bet("").actor, bet("").bets) == (1, {1: 10, 2: 20})
    assert (bet("1 call").actor, bet("1 call").street) == (2, 0)
    assert (bet("1 call, 2 check").actor, bet("1 call, 2 check").street) == (2, 1)


@pytest.mark.parametrize(
    ("moves", "stacks", "kind"),
    [
        ("2 check", (1500, 1500), "turn"),
        ("1 check", (1500, 1500), "check"),
        ("1 raise 39", (1500, 1500), "size"),
        ("1 raise 60, 2 raise 99", (1500, 1500), "size"),
        ("1 call, 2 check, 2 bet 10", (1500, 1500), "size"),
        ("1 raise 1510", (1500, 1500), "stack"),
        ("1 raise 100, 2 all-in, 1 raise 400", (1500, 130), "closed"),
        ("1 fold, 2 check", (1500, 1500), "over"),
    ],
)
def test_illegal_betting(moves, stacks, kind):
    with pytest.raises(Illegal) as refused:
        bet(moves, stacks)
    assert refused.value.kind == kind


@pytest.mark.parametrize(
    ("moves", "stacks", "matched"),
    [
        ("1 raise 300, 2 fold", (1500, 1500), 20),
        ("1 all-in, 2 all-in", (2600, 400), 400),
        ("1 raise 100, 2 raise 130, 1 call", (1500, 130), 130),
        ("1 raise 30, 2 call", (1500, 30), 30),
        ("", (5, 2995), 5),
        ("1 call, 2 check, 2 fold", (1500, 1500), 20),
    ],
)
def test_an_uncalled_excess_goes_back(moves, stacks, matched):
    betting = bet(moves, stacks)
    assert (betting.actor, betting.matched) == (None, matched)


def test_the_blinds_double_each_quarter_of_an_hour():
    levels = [match.level(clock, HouseRules()) for clock in (0, 899, 900, 1799, 1800, 2700)]
    assert [match.blinds_at(level, (10, 20))[1] for level in levels] == [20, 20, 40, 40, 80, 160]


def test_the_cube_adds_and_changes_hands():
    cube = match.Cube()
    assert not cube.objections(2, first_hand=False, big_blind=2, again=False)
    cube.accept(2)
    assert [o.in_text for o in cube.objections(2, first_hand=False, big_blind=2, again=False)] == [False]
    assert not cube.objections(1, first_hand=False, big_blind=1, again=False)
    cube.accept(1)
    assert match.prize(Decimal("12.50"), cube.increases) == Decimal("75.00")
