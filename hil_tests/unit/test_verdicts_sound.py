"""A sound cabinet passes, whatever its habits. Where a suit that matters was not read, it is inconclusive."""

from itertools import cycle

import pytest

from hil_tests.cabinet import sound_machines as machines
from hil_tests.clear_view import DELUXE, GAMES, SD, Bench, classic_profile, classic_settings, clauses, reread, verdicts
from rig.emulator.game import Game
from rig.games.blackjack.profile import Profile
from rig.schema.reading import TextReading

WIN, LOSS, PUSH = "TS 9D QH KC / stand", "TD KS 8C QD / stand", "JS 9C 9H KC / stand"
FIRST_SPLIT_HAND_BUSTS = "8S 7D 8H KC 6D TC QH / split hit stand"
ROUNDS = (
    WIN,
    PUSH,
    "AS 9D KH 8C /",
    LOSS,
    "6S 9D 5H KC 4D / double",
    "9S 9D 5H KC 2D 4C / hit hit stand",
    "TS KD 6H 9C / surrender",
    "8C 7H 8D KC TD 5C / split stand stand",
    FIRST_SPLIT_HAND_BUSTS,
    "9S 7C 9H KC QH 6D TC / split stand hit",
    "7C 6D 4H 4C TD 2C 5D / double",
    "JH 8S 8H KD / stand",
    "KS 7S JD QC / stand",
)
"""No two begin alike, since a watch would hold that against the shuffle."""
HABITS = [
    machines.CountsUpSlowly,
    machines.CountsUpInJumps,
    machines.ShowsNoWinOnAPush,
    machines.SortsHands,
    machines.ClearsBustSplitHand,
]


def assert_all_pass(result, rounds):
    assert [(round.round, round.reasons) for round in result.round_list if round.verdict != "pass"] == []
    assert (result.verdict, result.rounds.passed, result.advisories) == ("pass", rounds, ())


def at_bet(round, bet):
    deck, actions = round.split("/")
    return {"deck": deck, "actions": actions, "bet": bet}


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("logic", HABITS)
def test_a_legal_habit_passes_when_played(tmp_path, logic, game):
    assert_all_pass(Bench(tmp_path, game, logic=logic).play(*ROUNDS), len(ROUNDS))


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("logic", HABITS)
def test_a_legal_habit_passes_when_watched(tmp_path, logic, game):
    assert_all_pass(Bench(tmp_path, game, logic=logic).watch_person(*ROUNDS, think=4), len(ROUNDS))


@pytest.mark.parametrize(("total", "verdict"), [("7", "pass"), ("15", "pass"), ("20", "fail")])
def test_after_a_bust_the_dealers_total_may_count_a_hole_card_that_stays_down(tmp_path, total, verdict):
    def distort(reading, view):
        reading = reread("8C", card="back")(reading, view)
        if view.banner != "bust":
            return reading
        shown = TextReading(text=total, confidence=1)
        return reading.model_copy(update={"texts": reading.texts | {"dealer.total": shown}})

    assert verdicts(Bench(tmp_path, distort=distort).play("TS 7D 4H 8C KD / hit")) == [verdict]


def test_a_person_may_deal_again_while_the_win_counts_up(tmp_path):
    assert_all_pass(Bench(tmp_path, logic=machines.CountsUpInJumps).watch_person(*ROUNDS, think=1.5), len(ROUNDS))


def test_a_result_that_never_rests_before_the_next_deal_is_no_failure(tmp_path):
    assert Bench(tmp_path, logic=machines.CountsUpSlowly).watch_person(*ROUNDS, think=1.5).findings == ()


@pytest.mark.parametrize("logic", [machines.CountsUpSlowly, machines.CountsUpInJumps])
def test_a_slow_count_up_to_a_short_pay_still_fails(tmp_path, logic):
    class Short(logic):
        def payout(self, hand):
            return super().payout(hand) * 9 // 10

    result = Bench(tmp_path, logic=Short).play(WIN, LOSS)
    assert [(finding.round, finding.expected, finding.observed) for finding in result.findings] == [(1, "1.00", "0.90")]


@pytest.mark.parametrize("game", GAMES)
def test_a_stake_taken_at_the_chip_passes_when_played(tmp_path, game):
    bets = cycle(["0.50", "0.80"])
    result = Bench(tmp_path, game, logic=machines.TakesStakeAtChip).play(*map(at_bet, ROUNDS, bets))
    assert_all_pass(result, len(ROUNDS))


@pytest.mark.parametrize("game", GAMES)
def test_a_stake_taken_at_the_chip_passes_when_watched(tmp_path, game):
    chips = "bet_up_25 bet_up_25 bet_up_25 bet_down_25"
    moves = [move for round in ROUNDS for move in (chips, round)]
    assert_all_pass(Bench(tmp_path, game, logic=machines.TakesStakeAtChip).watch_person(*moves), len(ROUNDS))


@pytest.mark.parametrize("lines", [machines.ODDS_THEN_DECKS, machines.ODDS_AFTER_A_SPLIT], ids=lambda lines: lines[-1])
def test_a_help_page_is_held_to_the_odds_that_it_gives_for_a_natural(tmp_path, lines):
    true, false = machines.with_help(*lines), machines.with_help(*(line.replace("6 to 5", "3 to 2") for line in lines))
    assert_all_pass(Bench(tmp_path / "true", DELUXE, logic=true).play(f"{WIN} help"), 1)
    (finding,) = Bench(tmp_path / "false", DELUXE, logic=false).play(f"{WIN} help").findings
    assert (finding.expected, finding.observed) == ("6:5", "3:2")


def suits_unread(*cards):
    def distort(reading, view):
        for card in cards:
            reading = reread(card, card=card[0] + "?")(reading, view)
        return reading

    return distort


@pytest.mark.parametrize("how", [Bench.play, Bench.watch_person])
@pytest.mark.parametrize(
    ("sevens", "unread", "verdict"),
    [
        ("7S 7H 7D", "7S 7H 7D", "inconclusive"),
        ("7S 7S 7D", "7D", "inconclusive"),
        ("7S 7H 7D", "7D", "pass"),
        ("7S 7H 7D", "", "pass"),
        ("7S 7S 7S", "", "fail"),
    ],
)
def test_a_suited_bonus_is_owed_only_on_suits_that_were_read(tmp_path, sevens, unread, verdict, how):
    profile = classic_profile(DELUXE, bonus=[{"name": "Sevens", "pays": "5:1", "ranks": "7 7 7", "suited": True}])
    first, second, third = sevens.split()
    bench = Bench(tmp_path, DELUXE, profile=profile, distort=suits_unread(*unread.split()))
    assert verdicts(how(bench, LOSS, f"{first} 9D {second} KC {third} / hit", LOSS)) == ["pass", verdict, "pass"]


@pytest.mark.parametrize("how", [Bench.play, Bench.watch_person])
def test_both_split_hands_may_bust_and_be_cleared_away(tmp_path, how):
    bench = Bench(tmp_path, logic=machines.ClearsBustSplitHand)
    assert_all_pass(how(bench, WIN, "7S 8D 7H KC 6D TC 5H QH / split hit hit", LOSS), 3)


def test_a_bust_split_hand_that_is_cleared_away_must_still_lose(tmp_path):
    class Refunds(machines.ClearsBustSplitHand):
        def payout(self, hand):
            if hand.result == "bust":
                return hand.stake
            return super().payout(hand)

    result = Bench(tmp_path, SD, logic=Refunds).play(FIRST_SPLIT_HAND_BUSTS, LOSS)
    assert (verdicts(result), len(clauses(result))) == (["fail", "pass"], 1)


def in_one_box_from_the_far_end(folder, **options):
    """A bench whose split hands share a box, with the first at the end that a profile names last."""
    settings = classic_settings()
    settings["hands"] = [{"box": [28, 266, 970, 158], "pitch": 34, "splits_into": 2}]
    names = {"hands[2]": "hands[1b]", "hands[3]": "hands[1]"}

    def distort(reading, view):
        rows = {names.get(name, name): row for name, row in reading.rows.items()}
        return reading.model_copy(update={"rows": dict(sorted(rows.items(), key=lambda row: len(row[0])))})

    return Bench(folder, profile=Profile.model_validate(settings), distort=distort, **options)


@pytest.mark.parametrize("how", [Bench.play, Bench.watch_person])
def test_split_hands_in_one_box_may_be_played_from_either_end(tmp_path, how):
    splits = ("8C 7H 8D KC TD 5C / split stand stand", FIRST_SPLIT_HAND_BUSTS, "9S 7C 9H KC QH 6D TC / split stand hit")
    assert_all_pass(how(in_one_box_from_the_far_end(tmp_path / "sound"), *splits), 3)

    class PaysShort(Game):
        def payout(self, hand):
            return max(0, super().payout(hand) - 5)

    short = how(in_one_box_from_the_far_end(tmp_path / "short", logic=PaysShort), splits[2], LOSS)
    assert [(finding.round, str(finding.loss)) for finding in short.findings] == [(1, "0.05")]


def test_a_speck_that_reads_as_a_minus_sign_fails_no_round(tmp_path):
    def speck(reading, view):
        credit = reading.texts["meters.credit"]
        if credit.text != "100.00" or view.dealer != ("9D", "KC"):
            return reading
        return reading.model_copy(
            update={"texts": reading.texts | {"meters.credit": credit.model_copy(update={"text": f"-{credit.text}"})}}
        )

    settings = classic_settings()
    del settings["buttons"]["add_credit"]
    bench = Bench(tmp_path, distort=speck, profile=Profile.model_validate(settings))
    result = bench.play("TS 9D QH KC / stand", "TS 9D 7H KC / stand")
    assert (result.round_list[0].verdict, result.findings) == ("pass", ())


def test_insurance_is_taken_where_the_profile_knows_no_other_answer(tmp_path):
    settings = classic_settings(DELUXE)
    del settings["buttons"]["decline"], settings["options"]["decline"]
    bench = Bench(tmp_path, DELUXE, profile=Profile.model_validate(settings))
    result = bench.play({"deck": "TS AD QH 8C"})
    assert (result.verdict, result.round_list[0].actions) == ("pass", ("insure", "stand"))
