import numpy as np
import pytest

from hil_tests import shuffles
from hil_tests.clear_view import Bench
from rig.judging.randomness import family_p, shuffle_tests
from rig.schema.cards import DECK


def p(games):
    return family_p(shuffle_tests(games, decks=1))


def test_eighteen_positions_make_207_tests_and_one_for_repeats():
    assert len(shuffle_tests(shuffles.fair(np.random.default_rng(0), 300), 1)) == 208


def test_a_fair_shuffle_fails_about_once_in_a_hundred():
    rng = np.random.default_rng(1)
    assert sum(p(shuffles.fair(rng, 1000)) < 0.01 for _ in range(400)) <= 8


def test_a_long_fair_dump_is_not_failed_for_dealing_without_replacement():
    assert p(shuffles.fair(np.random.default_rng(2), 200_000)) > 0.01


@pytest.mark.parametrize(
    ("shuffle", "games"), [(shuffles.naive_swap, 5000), (shuffles.modulo_bias, 20_000), (shuffles.short_period, 1001)]
)
def test_flawed_shuffles_are_caught(shuffle, games):
    assert p(shuffle(np.random.default_rng(3), games)) < 0.01


@pytest.mark.parametrize(
    "line",
    [
        lambda n, game: " ".join(DECK[card] for card in game),
        lambda n, game: ";".join([str(n), *(DECK[card].lower().replace("t", "10") for card in game)]),
        lambda n, game: ",".join(map(str, game)),
        lambda n, game: "\t".join(map(str, [n + 1, *(game + 1)])),
    ],
)
def test_a_dump_reads_the_same_however_it_is_written(rig, tmp_path, line):
    games = shuffles.fair(np.random.default_rng(4), 300)
    (tmp_path / "dump.txt").write_text("Deck dump\n\n" + "\r\n".join(line(n, game) for n, game in enumerate(games)))
    ran = rig("randomness", "dump.txt", "--json", "--out", "out")
    assert (ran.code, ran.json["games"], ran.json["p"]) == (0, 300, p(games))
    assert (tmp_path / "out/randomness.png").exists()


@pytest.mark.parametrize(
    ("dump", "code", "message"),
    [("AS KD\n2C 3C\n", 3, "too few"), ("AS KD\n2C\n", 2, "line 2"), ("AS AS\n", 2, "game 1"), ("", 2, "no games")],
)
def test_short_and_broken_dumps(rig, tmp_path, dump, code, message):
    (tmp_path / "dump.txt").write_text(dump)
    ran = rig("randomness", "dump.txt")
    assert ran.code == code
    assert message in ran.out + ran.err


def test_recorded_play_is_tested_without_its_stacked_rounds(rig, tmp_path):
    Bench(tmp_path / "run", fault="short-period").play("TS 9D QH KC / stand", {"strategy": "stand", "repeat": 12})
    ran = rig("randomness", "run", "--json")
    assert (ran.code, ran.json["games"]) == (1, 12)
