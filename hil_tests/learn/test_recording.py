"""Rounds, and what each press was, from the cards alone."""

from decimal import Decimal
from types import SimpleNamespace

import pytest

from hil_tests.learn.test_primer import PRIMER, hand
from rig.cabinet.primer import Hand
from rig.learn.money import Money
from rig.learn.recording import Recording, Trial
from rig.learn.roles import find_roles
from rig.learn.snapshots import Snapshot
from rig.learn.targets import of_channel
from rig.learn.zones import find_zones
from rig.schema.reading import CardReading

READERS = SimpleNamespace(card=(70, 100))


def recorded(*tables):
    hands = ([hand(cards, 300 * seat) for seat, cards in enumerate(table.split("|"))] for table in tables)
    return Recording(PRIMER, READERS, [[Snapshot(None, t, READERS, groups) for t, groups in enumerate(hands)]])


def test_a_natural_is_a_new_round_even_if_its_ranks_were_nearly_all_on_the_table():
    assert len(recorded("9C back | AD 8C", "9C JS | AD 8C", "8C JH | JD AC").rounds()) == 2


def test_a_press_after_which_play_went_on_did_not_end_the_round():
    recording = recorded("5S back | 4S TC", "5S back | 4S TC", "5S 5D 9C | 4S TC")
    first, second, last = recording.snapshots
    recording.trials += [Trial(of_channel(8), first, second), Trial(of_channel(2), second, last)]
    assert find_roles(recording, recording.rounds(), None).possible == {of_channel(2): {"stand"}}


@pytest.mark.parametrize(("change", "possible"), [(0, {of_channel(6): {"insure"}}), (-1, {})])
def test_only_the_money_shows_that_a_press_insured_against_a_natural(change, possible):
    recording = recorded("AS back | KD 3H", "AS TH | KD 3H")
    recording.trials.append(Trial(of_channel(6), *recording.snapshots))
    rounds = recording.rounds()
    money = SimpleNamespace(changes={rounds[0]: Decimal(change)}, stake=Decimal(1))
    assert find_roles(recording, rounds, money).possible == possible


def test_the_stake_is_what_neither_a_surrender_nor_a_double_lost():
    changes = dict(enumerate(map(Decimal, ("-0.25", "-1.00", "-0.50", "0.45", "0.45", "0"))))
    losses = {round: -change for round, change in changes.items() if change < 0}
    assert Money(None, [], changes, losses).stake == Decimal("0.50")


def test_a_person_who_mostly_doubles_does_not_teach_a_doubled_stake():
    losses = dict(enumerate(map(Decimal, ("0.50", "1", "1", "0.50", "1", "1", "0.50", "1"))))
    doubled = frozenset(round for round, loss in losses.items() if loss == 1)
    changes = {round: -loss for round, loss in losses.items()}
    assert Money(None, [], changes, losses, doubled).stake == Decimal("0.50")


def test_a_back_that_is_never_turned_is_a_shoe_and_a_hole_card_is_not():
    shoe = CardReading(card="back", box=(-100, 0, 70, 100))
    recording = recorded(*["9C back | AD 8C", "9C JS | AD 8C", "5D back | 7H 7S", "5D KS 2C | 7H 7S"] * 4)
    for snapshot in recording.snapshots:
        snapshot.groups[0] = Hand((shoe, *snapshot.groups[0].cards))
    first = recording.rounds()[0].scenes[0]
    assert [card.card for card in first.table["dealer"][0].cards] == ["9C", "back"]


def test_a_tucked_hole_card_does_not_set_the_dealers_pitch():
    recording = recorded("4D back | TS 9S", "4D 7D 3S KC | TS 9S")
    recording.readers = SimpleNamespace(card=(70, 100), size=(900, 500))
    cards = zip(("4D", "7D", "3S", "KC"), (0, 30, 100, 170), strict=True)
    recording.snapshots[1].groups[0] = Hand(tuple(CardReading(card=card, box=(x, 0, 70, 100)) for card, x in cards))
    assert find_zones(recording, recording.rounds())["dealer"]["pitch"] == 70
