import json
import random
from collections import Counter
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hil_tests.clear_view import DELUXE, GAMES, SD
from rig.emulator.game import Game
from rig.games.blackjack import engine as blackjack
from rig.games.blackjack import hands, strategy
from rig.games.blackjack.edge import edge
from rig.games.blackjack.settings import Rules
from rig.schema.cards import DECK


def play(game, deck, actions="", bet="1.00", credits=None, **settings):
    return blackjack.play(Rules.built_in(game, **settings), Decimal(bet), deck.split(), actions.split(), credits)


def test_the_contracts_example(rig):
    ran = rig(
        "rules",
        "play",
        "--rules",
        SD,
        "--bet",
        "0.50",
        "--deck",
        "8S 6D 8H TC 3C TS 9D 2C",
        "--actions",
        "split hit stand",
        "--json",
    )
    assert ran.json == {
        "staked": "1.00",
        "returned": "1.00",
        "hands": [["8S", "3C", "TS"], ["8H", "9D"]],
        "dealer": ["6D", "TC", "2C"],
        "offered": [["hit", "stand", "split", "surrender"], ["hit", "stand"], ["hit", "stand"]],
    }


SEVENS = {"bonus": [{"name": "777", "ranks": "7 7 7", "pays": "3:1"}]}
CHARLIE = {"bonus": [{"name": "Charlie", "cards": 5, "pays": "1:1"}]}


@pytest.mark.parametrize(
    ("game", "deck", "actions", "bet", "settings", "staked", "returned"),
    [
        (SD, "AS 9D KH 8C", "", "2.00", {}, "2.00", "4.00"),
        (SD, "AS AD KH QC", "", "1.00", {}, "1.00", "1.00"),
        (SD, "TS KD 6H 9C", "surrender", "0.51", {}, "0.51", "0.25"),
        (SD, "TS KD 6H 9C", "surrender", "0.51", {"rounding": "nearest"}, "0.51", "0.26"),
        (SD, "TS KD 6H 9C", "surrender", "0.35", {"rounding_unit": "0.05"}, "0.35", "0.15"),
        (SD, "6S 9D 5H KC TD", "double", "1.00", {}, "2.00", "4.00"),
        (SD, "TS 6D 8H AC 4D", "stand", "1.00", {}, "1.00", "2.00"),
        (SD, "TS 6D 8H AC 4D", "stand", "1.00", {"dealer_hits_soft_17": True}, "1.00", "0.00"),
        (SD, "7S 9D 7H KC 7D", "hit", "1.00", SEVENS, "1.00", "4.00"),
        (SD, "2S TD 3H KC 2D 3C 4S", "hit hit hit", "1.00", CHARLIE, "1.00", "2.00"),
        (DELUXE, "AS 9D KH 8C", "", "0.53", {}, "0.53", "1.16"),
        (DELUXE, "AS 9D KH 8C", "", "1.00", {"natural_pays": "3 to 2"}, "1.00", "2.50"),
        (DELUXE, "TS AD 9H KC", "insure", "0.53", {}, "0.79", "0.78"),
        (DELUXE, "AS AD KH 8C", "insure", "1.00", {}, "1.50", "2.20"),
        (DELUXE, "AS AD KH QC", "even_money", "1.00", {"even_money": True}, "1.00", "2.00"),
        (DELUXE, "AS 9D AH KC TD TC", "split", "1.00", {}, "2.00", "4.00"),
        (DELUXE, "AS 9D AH KC TD TC", "split", "1.00", {"split_21_is_natural": True}, "2.00", "4.40"),
        (DELUXE, "6S KD 5H AC", "double", "1.00", {"hole_card": "late-peek"}, "1.00", "0.00"),
        (DELUXE, "6S KD 5H TD AC", "double", "1.00", {"hole_card": "none"}, "2.00", "0.00"),
        (DELUXE, "6S KD 5H AC TD", "double", "1.00", {"hole_card": "no-peek", "natural_takes": "first-bet"}, "2.00", "1.00"),
        (DELUXE, "KS 7D QH TC KD 9S 9C 9D", "split split stand stand stand", "1.00", {"split": "value", "split_hands": 3}, "3.00", "6.00"),
        (DELUXE, "8S 7D 8H TC 3D TD 9C", "split hit stand stand", "1.00", {"split_deal": "at-once"}, "2.00", "4.00"),
    ],
)  # fmt: skip
def test_payouts(game, deck, actions, bet, settings, staked, returned):
    settlement = play(game, deck, actions, bet, **settings).settlement
    assert (settlement.staked, settlement.returned) == (Decimal(staked), Decimal(returned))


@pytest.mark.parametrize(
    ("cards", "bet", "offered"),
    [("5S 4H", "1.00", True), ("6S 5H", "1.00", True), ("6S 5H", "1.01", False), ("5S 3H", "1.00", False), ("7S 5H", "1.00", False), ("AS 9H", "1.00", False)],
)  # fmt: skip
def test_south_dakotas_double(cards, bet, offered):
    first, second = cards.split()
    assert ("double" in play(SD, f"{first} 9D {second} KC", "stand", bet).offered[0]) == offered


def test_options_need_credits():
    assert play(DELUXE, "5S AD 5H 7C", "stand", credits=Decimal("1.49")).offered == [["hit", "stand", "surrender"]]


def test_the_dealer_reveals_but_does_not_draw_to_a_dead_hand():
    assert play(SD, "TS 2D 6H 3C KD", "hit").dealer == ["2D", "3C"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"--deck": "8S 8S 8H TC"}, "impossible deck: 8S"),
        ({"--deck": "8S 1X"}, "'1X' is not a card"),
        ({"--deck": "TS 6D 8H KC"}, "the deck ran out"),
        ({"--actions": "double"}, "double is not allowed on TS QH"),
        ({"--actions": "stand hit"}, "over before hit"),
        ({"--actions": ""}, "the actions ran out"),
        ({"--actions": "fold"}, "'fold' is not an action"),
        ({"--bet": "2.01"}, "over the largest bet"),
        ({"--bet": "0.505"}, "whole number of cents"),
        ({"--bet": "NaN"}, "not an amount"),
        ({"--rules": "poker"}, "unknown rules"),
    ],
)
def test_bad_rounds_name_the_cause(rig, changes, message):
    options = {"--bet": "1", "--deck": "10s 9d Q♥ kc", "--actions": "stand"} | changes
    ran = rig("rules", "play", *(word for pair in options.items() for word in pair), "--json")
    assert (ran.code, ran.out) == (2, "")
    assert message in ran.err


def test_a_batch_answers_line_by_line_even_past_a_bad_one(rig, tmp_path):
    good = json.dumps({"bet": "0.50", "deck": "AS 9D KH 8C", "actions": ""})
    (tmp_path / "b.jsonl").write_text(f"{good}\n{{oops\n\n{good}\n", "utf-8-sig")
    ran = rig("rules", "play", "--rules", DELUXE, "--batch", "b.jsonl")
    assert (ran.code, [line.get("returned") for line in ran.lines]) == (2, ["1.10", None, "1.10"])
    assert "line 2" in ran.err


SETTINGS = st.fixed_dictionaries(
    {"base": st.sampled_from(GAMES)},
    optional={
        "hole_card": st.sampled_from(["peek", "late-peek", "no-peek", "none"]),
        "deal_order": st.sampled_from(list(blackjack.DEAL_ORDERS)),
        "split": st.sampled_from(["rank", "value", "none"]),
        "split_hands": st.integers(2, 4),
        "split_deal": st.sampled_from(["in-turn", "at-once"]),
        "rounding": st.sampled_from(["down", "nearest", "up"]),
        **dict.fromkeys(["dealer_hits_soft_17", "even_money", "resplit_aces", "stand_on_21"], st.booleans()),
    },
)


def random_round(rules, seed, cents):
    rng, actions = random.Random(seed), []
    deck = rng.sample(DECK * rules.decks, 52)
    # Pairs are made common, or splits would hardly be tried.
    if seed % 2:
        deck.sort(key=lambda card: card[0] not in "A8")

    def decide(spot, options):
        actions.append(rng.choice(options))
        return actions[-1]

    return deck, blackjack.play_with(rules, Decimal(cents) / 100, deck, decide), actions


@given(SETTINGS, st.integers(0, 10**6), st.integers(1, 200))
def test_any_round_keeps_its_cards_and_its_money(settings, seed, cents):
    rules = Rules.model_validate(settings)
    deck, played, actions = random_round(rules, seed, cents)
    table = Counter(card for hand in (*played.hands, played.dealer) for card in hand)
    settlement = played.settlement
    assert table == Counter(deck[: table.total()])
    assert settlement.staked % Decimal("0.01") == settlement.returned % Decimal("0.01") == 0
    assert 0 <= settlement.returned <= 3 * settlement.staked
    assert len(played.hands) <= rules.split_hands
    assert all(hands.dealer_draws(rules, played.dealer[:n]) for n in range(2, len(played.dealer)))
    assert blackjack.play(rules, Decimal(cents) / 100, deck, actions) == played


@given(st.sampled_from(GAMES), st.integers(0, 10**6), st.integers(1, 200))
def test_the_engine_and_the_emulator_agree(game, seed, cents):
    deck, played, actions = random_round(Rules.built_in(game), seed, cents)
    machine = Game(game, seed)
    machine.stacked, machine.memory.bet, credit = deck, cents, machine.memory.credit
    machine.press("deal")
    for action, offered in zip(actions, played.offered, strict=True):
        assert machine.lit() == set(offered)
        machine.press(action)
    assert [hand.cards for hand in machine.memory.hands] == played.hands
    assert (machine.memory.phase, machine.memory.dealer) == ("idle", played.dealer)
    assert machine.memory.credit - credit == (played.settlement.returned - played.settlement.staked) * 100


@pytest.mark.parametrize(
    ("game", "settings", "percent"),
    [
        (DELUXE, {}, (1.7679, 42.41, 8.48, 49.11)),
        (DELUXE, {"double_after_split": False}, (1.8894, 42.34, 8.56, 49.10)),
        (DELUXE, {"natural_pays": "3:2"}, (0.4100, 42.41, 8.48, 49.11)),
        (SD, {"split_aces": "one-card"}, (2.4142, 42.79, 8.34, 48.88)),
    ],
)
def test_the_edge_matches_eric_farmers_calculator(game, settings, percent):
    figures = edge(Rules.built_in(game, **settings))
    assert figures.house_edge * 100 == pytest.approx(percent[0], abs=0.002)
    assert [100 * rate for rate in (figures.win, figures.push, figures.loss)] == pytest.approx(percent[1:], abs=0.02)


def test_the_chart_has_the_well_known_plays(rig, tmp_path):
    chart = rig("rules", "strategy", "--rules", DELUXE, "--draw", "chart.png", "--json").json
    plays = [
        ("hard 16", "T"),
        ("hard 12", "4"),
        ("hard 12", "3"),
        ("soft 18", "6"),
        ("soft 18", "9"),
        ("pair 8", "T"),
        ("pair 9", "7"),
    ]
    assert [chart[hand][up] for hand, up in plays] == ["surrender", "stand", "hit", "double", "hit", "split", "stand"]
    assert (tmp_path / "chart.png").read_bytes().startswith(b"\x89PNG")


def test_a_bet_over_the_cap_takes_doubling_out_of_the_chart():
    chart = strategy.chart(Rules.built_in(SD), Decimal("1.05"))
    assert {play for row in chart.values() for play in row.values()} == {"hit", "stand", "split", "surrender"}
