"""The player and the auditor against the emulated machine: sound ones pass, and each fault fails under its clause."""

import tomllib
from dataclasses import replace
from decimal import Decimal

import pytest

from hil_tests.clear_view import clauses, reread, verdicts
from hil_tests.draw_poker.clear_view import LOSS, NEW_HAND, PAT_STRAIGHT, THREE_KINGS, Bench
from rig.cabinet.kit import BenchAbilities
from rig.cabinet.programme import Programme
from rig.emulator.draw_poker.design import Buttons, Design
from rig.emulator.draw_poker.faults import POKER_FAULTS, find
from rig.emulator.draw_poker.game import PokerGame
from rig.emulator.draw_poker.hands import VARIANTS
from rig.games.draw_poker.clauses import CLAUSES
from rig.stations import CABINET

ROUNDS = (THREE_KINGS, LOSS, PAT_STRAIGHT, NEW_HAND)
UNDECLARED = {"rules": {"base": "draw-poker"}}


def reasons(result):
    return [(round.round, round.reasons) for round in result.round_list if round.verdict != "pass"]


def suite(bench, name):
    script = CABINET.kit(bench.profile).script(bench.profile, None, name, BenchAbilities(True, True))
    return [round.model_dump(mode="json") for round in script.round]


@pytest.mark.parametrize("fault", POKER_FAULTS, ids=lambda fault: fault.name)
def test_each_fault_fails_under_its_clause_alone_and_its_script_brings_it_back(tmp_path, fault):
    result = Bench(tmp_path / "first", logic=fault.logic).play(*fault.trigger)
    assert clauses(result) == {fault.clause}, reasons(result)
    for script in list((tmp_path / "first").glob("reproduce-*.toml"))[:1]:
        again = Bench(tmp_path / "again", logic=fault.logic, seed=1).play(*tomllib.loads(script.read_text())["round"])
        assert fault.clause in clauses(again)


def test_the_faults_cover_every_clause():
    assert {fault.clause for fault in POKER_FAULTS} == {clause.id for clause in CLAUSES}


@pytest.mark.parametrize(
    "name", ["discard-returns", "held-card-replaced", "lesser-hand-named", "short-paytable", "short-pay"]
)
def test_a_fault_is_caught_while_a_person_plays(tmp_path, name):
    fault = find(name)
    rounds = [f"{round['deck']} / {round['actions']}" for round in fault.trigger]
    assert clauses(Bench(tmp_path, logic=fault.logic).watch_person(*rounds, NEW_HAND)) == {fault.clause}


@pytest.mark.parametrize("buttons", Buttons)
@pytest.mark.parametrize("how", [Bench.play, Bench.watch_person])
def test_a_sound_machine_passes_however_it_shows_what_it_waits_for(tmp_path, buttons, how):
    result = how(Bench(tmp_path, Design(buttons=buttons), changes=UNDECLARED), *ROUNDS)
    assert (reasons(result), result.rounds.passed, result.verdict) == ([], 4, "pass")
    assert [str(round.returned) for round in result.round_list] == ["3.75", "0.00", "5.00", "2.50"]


def test_a_run_that_begins_at_an_unmarked_deal_accuses_nothing(tmp_path):
    bench = Bench(tmp_path, Design(buttons=Buttons.SAME))
    bench.press("deal")
    bench.clock.sleep(2)
    result = bench.play(rounds=4, strategy="stand")
    assert result.findings == () and verdicts(result)[-2:] == ["pass", "pass"]


def test_a_hold_that_a_person_makes_too_quickly_to_be_seen_is_innocent(tmp_path):
    bench = Bench(tmp_path, Design(keeps_held_signs=False))
    bench.cabinet.stack(THREE_KINGS.partition("/")[0].split())
    moves = {1.0: ["deal"], 3.0: ["hold1", "hold2", "draw"]}
    result = bench.watch(lambda: [bench.press(button) for button in moves.pop(round(bench.clock.now(), 1), ())], 9)
    assert [(round.verdict, round.actions) for round in result.round_list] == [("pass", ("hold1", "hold2", "draw"))]


def test_with_nothing_declared_the_machine_is_held_to_its_own_paytable_and_the_report_gives_its_return(tmp_path):
    class ShowsEightFive(PokerGame):
        def pay_shown(self, row, coins):
            return super().pay_shown(row, coins) - coins * (row in ("FULL HOUSE", "FLUSH"))

    result = Bench(tmp_path, logic=ShowsEightFive, changes=UNDECLARED).play(
        LOSS, "9C 9D 9H 7S JS 7D / hold1 hold2 hold3 hold4 draw", NEW_HAND
    )
    assert [(finding.round, finding.clause, finding.loss) for finding in result.findings] == [
        (2, "vp.payout", Decimal("-1.25"))
    ]
    assert "<b>97.30%</b>" in (tmp_path / "report.html").read_text()


def test_with_nothing_declared_a_paytable_that_changes_fails(tmp_path):
    result = Bench(tmp_path, logic=find("paytable-shrinks").logic, changes=UNDECLARED).play(THREE_KINGS, LOSS)
    assert [(finding.round, finding.cause) for finding in result.findings] == [(2, "The paytable on display changes")]


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("3 OF A KIND\t3\t6\t9\t12\t15\n", "", "no row for three of a kind"),
        ("12\t15", "12\t?", "three of a kind at 5 coin(s) was not read"),
        ("FULL HOUSE", "VOLLES HAUS", "'VOLLES HAUS' names no hand"),
    ],
)
def test_a_paytable_that_is_not_all_read_accuses_nothing(tmp_path, old, new, reason):
    def distort(reading, view):
        panel = reading.texts["paytable[1]"]
        return reading.model_copy(
            update={
                "texts": reading.texts
                | {"paytable[1]": panel.model_copy(update={"text": panel.text.replace(old, new)})}
            }
        )

    result = Bench(tmp_path / "unread", distort=distort, changes=UNDECLARED).play(THREE_KINGS)
    assert verdicts(result) == ["inconclusive"] and reason in result.round_list[0].reasons[0]
    if new == "VOLLES HAUS":
        named = UNDECLARED | {"names": {"Volles Haus": "full house"}}
        assert verdicts(Bench(tmp_path / "named", distort=distort, changes=named).play(THREE_KINGS)) == ["pass"]


def test_a_card_that_is_misread_as_another_on_the_table_is_no_finding(tmp_path):
    result = Bench(tmp_path, distort=reread("KH", card="KD")).play(THREE_KINGS)
    assert (verdicts(result), result.findings) == (["inconclusive"], ()), reasons(result)


def test_crossed_hold_buttons_are_the_benchs_fault_or_the_machines(tmp_path):
    class Crossed(PokerGame):
        def hold(self, place):
            super().hold({0: 3}.get(place, place))

    result = Bench(tmp_path, logic=Crossed).play(THREE_KINGS)
    assert result.findings == () and "hold1 did what hold4 should" in result.round_list[0].reasons[0]


@pytest.mark.parametrize("required", [False, True])
def test_a_missing_win_amount_is_one_advisory_unless_the_rules_require_it(tmp_path, required):
    rules = {"rules": {"base": "draw-poker", "shows_win_amount": required}}
    result = Bench(tmp_path, Design(has_win_meter=False), changes=rules).play(THREE_KINGS, PAT_STRAIGHT)
    assert (len(result.advisories), [finding.kind for finding in result.findings]) == (
        (0, ["profile"] * 2) if required else (1, [])
    )


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.name)
def test_the_conformance_suite_reaches_every_row_and_column_and_the_emulator_agrees_on_each_hand(tmp_path, variant):
    bench = Bench(tmp_path, Design(variant=variant))
    rules, met = bench.profile.rules, set()
    for round in suite(bench, "conformance"):
        game = PokerGame(bench.cabinet.game.design, 0)
        game.stacked, game.memory.coins = round["deck"], int(Decimal(round["bet"] or "1.25") * 4)
        for button in ("deal", *round["actions"]):
            game.press(button)
        row = rules.declared[game.memory.coins - 1].row_for(game.memory.cards)
        assert game.memory.win == 25 * (row.pay if row else 0), round
        met.add((game.memory.banner, game.memory.coins))
    assert met >= {(row, coins) for row in variant.pays for coins in range(1, 6)} | {("", 5)}


def test_a_sound_machine_passes_its_scenarios_and_the_ends_of_its_conformance_suite(tmp_path):
    bench = Bench(tmp_path)
    conformance = suite(bench, "conformance")
    result = bench.play(*conformance[:2], *conformance[-3:], *suite(bench, "scenarios"))
    assert (reasons(result), result.verdict) == ([], "pass")
    assert [clause.clause for clause in result.clauses if clause.status != "passed"] == []


def test_best_play_undoes_an_automatic_hold_that_is_worth_less(tmp_path):
    result = Bench(tmp_path, replace(Design(), holds_a_win=True)).play({"deck": "JS JD QS KS TS AS"})
    assert [(round.verdict, round.actions, str(round.returned)) for round in result.round_list] == [
        ("pass", ("hold1", "hold3", "hold4", "hold5", "draw"), "1000.00")
    ]


def test_play_that_seeks_a_flush_breaks_a_pair_for_it(tmp_path):
    bench = Bench(tmp_path)
    bench.cabinet.stack(["QS", "QD", "4S", "7S", "2H"])
    bench.press("deal")
    bench.clock.sleep(2)
    game = CABINET.game(bench.profile)
    view = game.view(bench.observer.settle())
    assert game.tactic(Decimal("1.25"), "coverage", {"flush": 1})._best_hold(view) == {0, 2, 3}


def test_coverage_plans_every_column_where_one_button_steps_through_the_bets(tmp_path):
    bets = Programme(cover=True)._bets(CABINET.game(Bench(tmp_path).profile), Decimal("1.25"))
    assert [str(bet) for bet in bets] == ["0.25", "0.50", "0.75", "1.00", "1.25"]
