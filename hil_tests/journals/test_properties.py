"""A short run of each property. `benchmarks.sound_machines` and `benchmarks.illegal_changes` are the long ones."""

import pytest

from hil_tests.journals.changes import KINDS
from hil_tests.journals.trials import try_change, try_sound_machine, try_until_illegal

MACHINES, ROUNDS, CHANGES_OF_A_KIND = 40, 25, 30


@pytest.mark.parametrize("seed", range(MACHINES))
def test_a_sound_machine_passes_every_round(seed):
    trial = try_sound_machine(seed, ROUNDS)
    assert (trial.verdict, trial.complaints) == ("pass", ())


@pytest.mark.parametrize("seed", range(MACHINES // 2))
def test_a_sound_machine_passes_with_its_procedure_undeclared(seed):
    trial = try_sound_machine(seed, ROUNDS, declared=False)
    assert (trial.verdict, trial.complaints) == ("pass", ())


@pytest.mark.parametrize("kind", KINDS)
def test_no_illegal_change_passes_and_most_fail(kind):
    numbers = range(KINDS.index(kind), CHANGES_OF_A_KIND * len(KINDS), len(KINDS))
    trials = [try_until_illegal(number)[-1] for number in numbers]
    assert [trial for trial in trials if trial.outcome == "missed"] == []
    assert sum(trial.outcome == "fail" for trial in trials) >= 0.75 * len(trials)


@pytest.mark.parametrize(
    ("kind", "seed", "outcome"),
    [
        pytest.param("press", 200072000, "fail", id="a watched double gives no card"),
        pytest.param("step", 208186000, "fail", id="chips come back to the credits for one screen"),
        pytest.param("step", 205519000, "inconclusive", id="a cleared table comes back"),
        pytest.param("step", 209530000, "inconclusive", id="an old screen comes back unasked"),
        pytest.param("meter", 201309000, "inconclusive", id="the credits fall as the rig adds some"),
        pytest.param("offer", 208415000, "fail", id="a double is offered that the untaken bet leaves no credits for"),
        pytest.param("card", 208439000, "fail", id="the hole card is up in a round whose decision was missed"),
    ],
)
def test_a_rare_illegal_change_does_not_pass(kind, seed, outcome):
    trial = try_change(kind, seed)
    assert (trial.legal, trial.outcome) == (False, outcome)


def test_a_watched_round_of_four_hands_with_one_cleared_away_is_explained():
    """On this machine the ways to play such a round are too many to try without pruning."""
    trial = try_sound_machine(30357, 200)
    assert (trial.verdict, trial.complaints) == ("pass", ())
