"""The emulator and the auditor against each other, without pixels."""

import pytest

from hil_tests.clear_view import DELUXE, GAMES, SD, Bench, classic_profile, clauses, verdicts
from rig.emulator.faults import FAULTS
from rig.games.blackjack.cases import reachable
from rig.games.blackjack.clauses import CLAUSES
from rig.games.blackjack.script import Script, ScriptedRound
from rig.games.blackjack.script_checks import check_script
from rig.games.blackjack.scripts import load_suite

STRIKE_IN_A_PLAIN_LOSS = {
    *("stale-banner", "bet-overcharged", "split-flashes", "lost-games-uncounted"),
    *("bet-raised-at-deal", "hole-card-face-up", "hole-card-never-turned"),
}
ONE_FOR_EACH_TRIGGER = list({(fault.game, fault.trigger): fault for fault in FAULTS}.values())


def name_of(fault):
    return f"{fault.game}-{fault.name}"


@pytest.mark.parametrize("fault", FAULTS, ids=name_of)
def test_each_fault_fails_under_its_own_clause_and_the_ledger_recovers(fault, tmp_path):
    after = ScriptedRound.model_validate({"deck": "TD 9S 8C QD", "actions": "stand", "bet": "0.50"})
    result = Bench(tmp_path, fault.game, fault=fault.name, seed=5).play(script=Script(round=(*fault.trigger, after)))
    assert result.exit_code == 1
    assert clauses(result) == {fault.clause}
    assert all((tmp_path / finding.frame).stat().st_size for finding in result.findings)
    if fault.name not in STRIKE_IN_A_PLAIN_LOSS:
        assert verdicts(result)[-1] == "pass"


@pytest.mark.parametrize("fault", ONE_FOR_EACH_TRIGGER, ids=name_of)
def test_the_sound_machine_passes_each_faults_trigger(fault, tmp_path):
    assert Bench(tmp_path, fault.game, seed=5).play(script=Script(round=fault.trigger)).verdict == "pass"


@pytest.mark.parametrize("game", GAMES)
def test_every_clause_has_a_fault(game):
    assert {fault.clause for fault in FAULTS if fault.game == game} == {clause.id for clause in CLAUSES[game]}


@pytest.mark.parametrize("game", GAMES)
def test_the_sound_machine_passes_the_full_suite_which_reaches_every_clause(game, tmp_path):
    suite = load_suite("full", game)
    check_script(suite, "suite", classic_profile(game), can_stack=True, may_cash_out=True)
    result = Bench(tmp_path, game).play(script=suite)
    assert [(r.name, r.reasons) for r in result.round_list if r.verdict != "pass"] == []
    assert result.rounds.passed == suite.length
    assert not [advisory for advisory in result.advisories if advisory.clause is None]
    assert {c.clause for c in result.clauses if c.status != "passed"} == (
        {"sd.1", "sd.3-shuffle"} if game == SD else set()
    )
    assert all(result.cases.values())
    assert {"power-cut", "door", "unlit-press", "two-buttons", "recall", "too-few-credits", "rounding"} <= set(
        result.cases
    )
    assert ("over-18-cards" if game == SD else "disconnect") in result.cases


@pytest.mark.parametrize("game", GAMES)
def test_sound_random_play_never_fails(game, tmp_path):
    result = Bench(tmp_path, game, seed=11).play(rounds=270, vary_bet=True)
    assert (result.verdict, result.rounds.passed) == ("pass", 270)
    if game == SD:
        assert result.coverage["sd.3-shuffle"] == result.coverage["sd.1"] == 270


def test_the_coverage_player_stops_once_every_case_is_seen(tmp_path):
    result = Bench(tmp_path, DELUXE, seed=2).play(cover=2, rounds=1000)
    assert result.verdict == "pass"
    assert min(result.cases[case] for case in reachable(classic_profile(DELUXE))) >= 2
    assert result.rounds.played < 1000


def test_deluxe_judged_as_south_dakota_fails_for_insurance_doubling_and_the_deck(tmp_path):
    bench = Bench(tmp_path, DELUXE, profile=classic_profile(SD))
    result = bench.play("TS AD 9H 7C / stand", "TS 9D QH KC / stand", "7S 7S 4H KC 9D / hit stand")
    assert {(f.round, f.clause, f.kind) for f in result.findings} >= {
        (1, "sd.5", "rule"),
        (2, "sd.7-double", "rule"),
        (3, "sd.2", "rule"),
    }
