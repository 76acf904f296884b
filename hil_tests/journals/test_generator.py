"""The imaginary machines play by the rules, deal fairly, and have all the habits that they are meant to."""

import json
import random
from collections import Counter
from dataclasses import fields
from enum import Enum

import pytest
from pydantic import TypeAdapter
from scipy.stats import chisquare

from hil_tests.journals.changes import CHANGES, KINDS, changed_journal
from hil_tests.journals.events import events_of
from hil_tests.journals.machines import Habits, Hole, random_machine
from hil_tests.journals.players import DealtGame, Session, sound_journal, sound_session
from hil_tests.journals.screens import Press, Screen, describe, money
from rig.schema import journal as stored
from rig.schema.cards import DECK


class RecordedGame(DealtGame):
    """Keeps its cards in the order in which they leave the shoe, and shows them all."""

    def __init__(self, session):
        super().__init__(session)
        self.credits = 100 * self.bet
        self.declines_by_playing_on = False
        self.deck = []

    def player_card(self, index):
        self.deck.append(super().player_card(index))
        return self.deck[-1]

    def dealer_card(self):
        self.deck.append(super().dealer_card())
        return self.deck[-1]

    def play_offers(self):
        return super(DealtGame, self).play_offers()

    def shows_needless_hole_card(self):
        return True

    def stacked(self):
        deck = list(self.deck)
        if self.rules.hole_card == "none":
            deck.insert(len(deck) - len(self.dealer) + 1, deck.pop(3))
        return deck


@pytest.mark.parametrize("seed", range(40))
def test_the_games_agree_with_the_rules_command(rig, tmp_path, seed):
    session = Session(random.Random(seed), played=True)
    session.place_bet()
    games = []
    for _ in range(150):
        # Few ranks make for many naturals and splits.
        ranks = {"A", "K", *session.rng.sample("23456789T", session.rng.choice((2, 9)))}
        session.shoe.cards = [card for card in DECK if card[0] in ranks] * session.machine.profile.rules.decks
        if len(session.shoe.cards) < 40:
            session.shoe.cards = list(DECK)
        games.append(RecordedGame(session).play())
    rules = session.machine.profile.rules.model_dump(mode="json") | {"deal_order": "player-first"}
    lines = [f"{name} = {json.dumps('none' if value is None else value)}" for name, value in rules.items()]
    (tmp_path / "rules.toml").write_text("\n".join(lines))
    with open(tmp_path / "rounds.jsonl", "w") as batch:
        for game in games:
            actions = [moment.action for moment in game.moments if moment.offered]
            print(json.dumps({"bet": money(game.bet), "deck": game.stacked(), "actions": actions}), file=batch)

    answers = rig("rules", "play", "--rules", "rules.toml", "--batch", "rounds.jsonl").lines
    for game, answer in zip(games, answers, strict=True):
        assert "error" not in answer, (answer, game.deck)
        assert answer["hands"] == [list(hand.cards) for hand in game.hands]
        assert answer["dealer"] == list(game.dealer)
        assert list(map(set, answer["offered"])) == [moment.offered for moment in game.moments if moment.offered]
        assert (answer["staked"], answer["returned"]) == (money(game.staked), money(game.returned)), answer


def test_a_seed_gives_one_journal():
    assert sound_journal(5, 20) == sound_journal(5, 20) != sound_journal(7, 20)
    assert changed_journal("card", 5) == changed_journal("card", 5) != changed_journal("card", 6)


def test_every_habit_varies():
    machines = [random_machine(random.Random(seed)) for seed in range(200)]
    for field in fields(Habits):
        seen = {getattr(machine.habits, field.name) for machine in machines}
        assert len(seen) > 1, field.name
        if isinstance(field.type, type(Enum)):
            assert seen == set(field.type)


def test_up_cards_are_evenly_spread():
    up_cards = Counter()
    for seed in range(0, 40, 2):
        session = sound_session(seed, 200)
        place = 1 if session.machine.habits.hole is Hole.FIRST else 0
        for steps in session.journal.rounds:
            tables = [step.dealer.cards for step in steps if isinstance(step, Screen) and step.hands]
            up_cards[tables[-1][place]] += 1
    assert set(up_cards) == set(DECK)
    assert chisquare(list(up_cards.values())).pvalue > 0.001


def test_the_rig_presses_every_option_and_a_watch_sees_no_press():
    def buttons(seeds):
        return {step.button for seed in seeds for step in sound_journal(seed, 100).steps if isinstance(step, Press)}

    actions = {"hit", "stand", "double", "split", "surrender", "insure", "decline", "even_money"}
    assert buttons(range(0, 120, 2)) >= actions | {"deal", "add_credit", "bet_up_5", "bet_down_5"}
    assert buttons(range(1, 20, 2)) == set()


@pytest.mark.parametrize("kind", KINDS)
def test_every_change_finds_a_place(kind):
    names = {changed_journal(kind, seed).name for seed in range(6 * len(CHANGES[kind]))}
    assert names == {change.__name__ for change in CHANGES[kind]}


@pytest.mark.parametrize("seed", range(8))
def test_the_events_can_be_stored_and_hold_every_step(seed):
    journal = sound_journal(seed, 10)
    _, events = events_of(journal)
    adapter = TypeAdapter(stored.Event)
    assert [adapter.validate_json(event.model_dump_json()) for event in events] == events
    assert [event.t for event in events] == sorted({event.t for event in events})

    looks = [event for event in events if isinstance(event, stored.Look)]
    screens = [step for step in journal.steps if isinstance(step, Screen)]
    assert len({look.frame for look in looks}) == 2 * len(screens)
    for first, second, screen in zip(looks[::2], looks[1::2], screens, strict=True):
        assert (first.still, first.reading) == (second.still, second.reading)
        rows = [tuple(card.card for card in row.cards) for row in first.reading.rows.values() if row.cards]
        assert rows == [cards for cards in screen.cards if cards]
        assert first.reading.texts["meters.credit"].text == money(screen.credit)

    presses = [event.button for event in events if isinstance(event, stored.Press)]
    assert presses == [step.button for step in journal.steps if isinstance(step, Press)]
    plans = [event.step for event in events if isinstance(event, stored.Plan) and not event.name]
    assert plans == (list(range(10)) if journal.played else [])


def test_a_round_is_described_step_by_step():
    journal = sound_journal(0, 3)
    title, first, *rest = describe(journal, 2, 2).splitlines()
    assert title == "Round 2"
    assert first.split() == [str(len(journal.opening) + len(journal.rounds[0])), "press", "deal"]
    assert len(rest) == len(journal.rounds[1]) - 1
