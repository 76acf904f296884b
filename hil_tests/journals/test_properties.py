"""A short run of each property. `benchmarks.sound_machines` and `benchmarks.illegal_changes` are the long ones."""

import pytest

from hil_tests.journals.changes import KINDS
from hil_tests.journals.trials import try_sound_machine, try_until_illegal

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


def test_a_watched_round_of_four_hands_with_one_cleared_away_is_explained():
    """On this machine the ways to play such a round are too many to try without pruning."""
    trial = try_sound_machine(30357, 200)
    assert (trial.verdict, trial.complaints) == ("pass", ())
