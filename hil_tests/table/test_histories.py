"""`rig rules holdem` follows a hand history in the order in which it is written."""

from pathlib import Path

import pytest

DEAL = "d dh p1 7d2c, d dh p2 AsKd"
LIMP, CHECKS = "p2 cc, p1 cc", "p1 cc, p2 cc"
FLOP = f"{DEAL}, {LIMP}, d db Ad9c7h"
RIVER = f"{FLOP}, {CHECKS}, d db 4s, {CHECKS}, d db 3d, {CHECKS}"


@pytest.fixture
def holdem(rig):
    def run(actions, min_bet=10):
        Path("hand.phh").write_text(
            f'variant = "NT"\nantes = [0, 0]\nblinds_or_straddles = [5, 10]\nmin_bet = {min_bet}\n'
            f"starting_stacks = [500, 500]\nactions = {actions.split(', ')}\n"
        )
        return rig("rules", "holdem", "hand.phh", "--json")

    return run


@pytest.mark.parametrize(
    ("actions", "fault"),
    [
        (f"{DEAL}, {LIMP}, {CHECKS}, {CHECKS}, {CHECKS}", "the flop to be dealt first"),
        (f"{FLOP}, {CHECKS}, p1 cbr 10, p2 f", "the turn to be dealt first"),
        (f"{DEAL}, {LIMP}, d db Ad9c, p1 cbr 10, p2 f", "the flop to be dealt first"),
        (f"{DEAL}, d db Ad9c7h4s3d, {LIMP}, {CHECKS}, {CHECKS}, {CHECKS}", "to act before a board of 5 cards"),
        (f"{DEAL}, p2 cbr 40, d db Ad9c7h, p1 f", "to act before a board of 3 cards"),
        (f"{FLOP}, d db 4s, p1 cbr 10, p2 f", "to act before a board of 4 cards"),
        (f"{RIVER}, d db 8s", "a board of 6 cards"),
        (f"{DEAL}, p2 f, d db Ad9c7h", "no card after a fold"),
        (f"{RIVER}, p1 sm KsKh, p2 sm AsKd", "the two cards that were dealt 7D 2C"),
        (f"{RIVER}, p1 sm 7d7d, p2 sm AsKd", "the two cards that were dealt 7D 2C"),
        (f"{RIVER}, p1 sm KsKh, p2 sm -".replace("7d2c", "7d??"), "the two cards that were dealt 7D"),
        (f"{RIVER}, p1 sm AsQh, p2 sm -".replace("7d2c", "????"), "AS is dealt twice"),
        (f"{FLOP}, p1 sm", "seat 2 to act"),
        (f"{DEAL}, d dh p1 KsKh, p2 f", "two cards for each player"),
        ("d dh p1 7d2c3c, d dh p2 AsKd, p2 f", "two cards for each player"),
        ("d dh p1 7d2c, p2 cc, d dh p2 AsKd, p1 f", "both players to have their cards first"),
    ],
)
def test_a_step_that_the_rules_do_not_allow_there_fails(holdem, actions, fault):
    ran = holdem(actions)
    assert ran.code == 1
    assert fault in ran.json["faults"][0]


def test_a_bet_is_held_to_the_files_least_bet_and_to_the_big_blind(holdem):
    assert holdem(f"{FLOP}, p1 cbr 50, p2 f", min_bet=50).code == 0
    ran = holdem(f"{FLOP}, p1 cbr 10, p2 f", min_bet=50)
    assert (ran.code, ran.json["faults"]) == (1, ["flop: seat 2 raise 10, but expected a bet of at least 50"])
    assert holdem(f"{FLOP}, p1 cbr 5, p2 f", min_bet=5).code == 1
    assert holdem(f"{DEAL}, p2 f", min_bet='"ten"').code == 2


@pytest.mark.parametrize(
    ("actions", "winners"),
    [
        (f"{RIVER}, p1 sm 2c7d, p2 sm -", [1]),
        (f"{RIVER}, p1 sm 7s7c, p2 sm -".replace("7d2c", "????"), [2]),
        (f"{RIVER}, p1 sm 7d2c, p2 sm", [2]),
        (f"{RIVER}, p1 sm 7d2c, p2 sm AsKd, p2 sm", [1]),
        (f"{DEAL}, p2 cbr 500, p1 cc, p1 sm -, p2 sm -, d db Ad9c7h, d db 4s, d db 3d", [1]),
        (f"{DEAL}, {LIMP}, d db ??????, p1 cbr 10, p2 f, p1 sm 7d??", [2]),
    ],
    ids=["shown", "dealt unknown", "winner mucks", "tabled then mucked", "all in", "unknown board"],
)
def test_a_legal_history_is_settled(holdem, actions, winners):
    ran = holdem(actions)
    assert (ran.code, ran.json["winners"]) == (0, winners)
