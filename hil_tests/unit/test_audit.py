"""A sound machine is never accused, whatever its habits and whatever the reader gets wrong."""

import random
from dataclasses import replace
from decimal import Decimal

import pytest

from hil_tests.clear_view import DELUXE, GAMES, SD, Bench, classic_profile, classic_settings, clauses, text, verdicts
from rig.cabinet.still import amount
from rig.devices.responder import Pulse
from rig.emulator.game import WIRING, Game
from rig.games.blackjack.phrases import statements
from rig.games.blackjack.profile import Profile
from rig.schema.journal import Look
from rig.schema.regions import Meter
from rig.stations import CABINET, read_journal

WIN, LOSS, NATURAL = "TS 9D QH KC / stand", "TD KS 8C QD / stand", "AS 9D KH 8C"
DEALER_DRAWS_TO_21 = "TS 6D 8H KC 5D / stand"


def changed(model, **changes):
    return model.model_copy(update=changes)


def with_dealer(reading, **parts):
    return changed(reading, rows=reading.rows | {"dealer": changed(reading.rows["dealer"], **parts)})


def at_end(change):
    return lambda reading, view: change(reading) if "bet" in view.lit and view.hands else reading


def bare_profile(game=SD):
    """No totals, no banner and no win meter: nothing corroborates the cards."""
    settings = classic_settings(game)
    del settings["banner"], settings["meters"]["win"]
    for zone in (settings["dealer"], *settings["hands"]):
        del zone["total"]
    return Profile.model_validate(settings)


class PaysAtNextDeal(Game):
    owed = 0

    def pay(self, cents):
        super().pay(cents)
        self.memory.credit, self.owed = self.memory.credit - cents, cents

    def deal(self):
        self.memory.credit, self.owed = self.memory.credit + self.owed, 0
        super().deal()


def test_a_finding_gives_its_arithmetic_and_two_distinct_frames(tmp_path):
    (finding,) = Bench(tmp_path, DELUXE, fault="short-pay").play(WIN).findings
    assert finding.summary == "bet 0.50, 20 beats 19, expected 1.00, shown 0.95"
    assert (finding.expected, finding.observed, finding.kind) == ("1.00", "0.95", "rule")
    assert len({exhibit.frame for exhibit in finding.exhibits}) >= 2


def test_departing_from_an_assumption_fails_as_profile(tmp_path):
    result = Bench(tmp_path, profile=classic_profile(SD, natural_pays="3:2")).play(NATURAL)
    assert [(f.clause, f.kind, f.expected, f.observed) for f in result.findings] == [
        ("sd.5", "profile", "1.25", "1.00")
    ]


def test_harmless_oddities_are_advisories(tmp_path):
    bench = Bench(tmp_path, profile=classic_profile(SD, deal_order="dealer-first"))
    result = bench.play({"bet": "2.00", "deck": "8S 7D 8H TC TD JS", "actions": "split stand stand"}, WIN)
    assert result.verdict == "pass"
    assert {advisory.clause for advisory in result.advisories} == {"sd.3-frozen", "sd.7-split"}


def test_no_rounds_is_not_a_pass(tmp_path):
    assert Bench(tmp_path).play(rounds=0).exit_code == 3


def test_winnings_that_come_with_the_next_deal_need_no_setting(tmp_path):
    result = Bench(tmp_path, logic=PaysAtNextDeal).play(WIN, NATURAL, NATURAL, LOSS, WIN)
    assert verdicts(result) == ["pass"] * 5


def test_a_late_short_pay_is_laid_to_the_round_that_won_it(tmp_path):
    class Short(PaysAtNextDeal):
        def payout(self, hand):
            return super().payout(hand) - 3 * (hand.result == "blackjack")

    result = Bench(tmp_path, logic=Short).play(WIN, NATURAL, LOSS, WIN)
    assert verdicts(result) == ["pass", "fail", "pass", "pass"]
    assert result.findings[0].observed == "0.97"


def test_a_last_win_meter_is_a_setting(tmp_path):
    class KeepsLast(Game):
        last = 0

        def pay(self, cents):
            super().pay(cents)
            self.memory.win = self.last = cents or self.last

    settings = classic_settings()
    assert verdicts(Bench(tmp_path / "plain", logic=KeepsLast).play(WIN, LOSS)) == ["pass", "fail"]
    settings["meters"]["win"]["keeps_last"] = True
    assert (
        Bench(tmp_path / "set", logic=KeepsLast, profile=Profile.model_validate(settings)).play(WIN, LOSS).verdict
        == "pass"
    )


def test_a_slow_count_up_gets_a_second_look(tmp_path):
    class Slow(Game):
        def finish(self):
            super().finish()
            rest = self.resting_view()
            self.animation.append((0.7, replace(rest, win=rest.win - 10, credit=rest.credit - 10)))

    assert verdicts(Bench(tmp_path, logic=Slow).play(WIN, WIN)) == ["pass", "pass"]


def test_a_table_that_is_cleared_before_the_next_deal_is_judged_from_its_pause(tmp_path):
    class Clears(Game):
        def finish(self):
            super().finish()
            self.show(2.0)
            self.memory.hands, self.memory.dealer, self.memory.banner = [], [], ""

    assert verdicts(Bench(tmp_path, logic=Clears).play(WIN, LOSS, NATURAL, WIN)) == ["pass"] * 4


class ClearsAtOnce(Game):
    def linger(self):
        self.show(0.6)

    def finish(self):
        super().finish()
        self.linger()
        self.memory.hands, self.memory.dealer, self.memory.banner = [], [], ""


@pytest.mark.parametrize("changes", [{}, {"options": {}, "timing": {"still": 1.5}}], ids=["lamps", "no lamps"])
def test_a_result_that_is_cleared_before_it_is_due_to_be_read_is_looked_back_at(tmp_path, changes):
    profile = Profile.model_validate(classic_settings() | changes)
    assert verdicts(Bench(tmp_path, logic=ClearsAtOnce, profile=profile).play(WIN, LOSS, NATURAL)) == ["pass"] * 3


@pytest.mark.parametrize("changes", [{}, {"options": {}, "timing": {"still": 1.5}}], ids=["lamps", "no lamps"])
def test_a_dealers_pause_is_not_taken_for_a_result_that_never_rested(tmp_path, changes):
    class NeverRests(ClearsAtOnce):
        def linger(self):
            self.animation.pop()

    profile = Profile.model_validate(classic_settings() | changes)
    bench = Bench(tmp_path, logic=NeverRests, profile=profile)
    assert verdicts(bench.play("TS 9D QH 4C 2H 4D / stand")) == ["inconclusive"]


def test_a_machine_that_shows_no_options_is_played_by_its_cards(tmp_path):
    settings = classic_settings() | {"options": {}, "timing": {"still": 0.6}}
    result = Bench(tmp_path, profile=Profile.model_validate(settings), seed=3).play(rounds=25)
    assert verdicts(result) == ["pass"] * 25


def test_split_hands_need_no_marker(tmp_path):
    settings = classic_settings(DELUXE)
    for zone in settings["hands"]:
        zone.pop("marker", None)
    result = Bench(tmp_path, DELUXE, profile=Profile.model_validate(settings)).play("8S 6D 8H TC 3C 9S TD 2C")
    assert (result.verdict, result.round_list[0].actions) == ("pass", ("split", "double", "stand"))


@pytest.mark.parametrize("lost", [0, 1, 2])
def test_a_dealers_card_that_the_reader_missed_is_inconclusive(lost, tmp_path):
    def miss(reading):
        cards = reading.rows["dealer"].cards
        return with_dealer(reading, cards=cards[:lost] + cards[lost + 1 :])

    assert verdicts(Bench(tmp_path, distort=at_end(miss)).play(DEALER_DRAWS_TO_21)) == ["inconclusive"]


def test_without_totals_a_short_dealer_fails_only_if_the_table_beyond_was_seen(tmp_path):
    def cover(reading):
        return with_dealer(reading, clear=False)

    for name, distort, verdict in (("seen", lambda r, v: r, "fail"), ("covered", at_end(cover), "inconclusive")):
        bench = Bench(tmp_path / name, fault="dealer-stands-on-16", profile=bare_profile(), distort=distort)
        assert verdicts(bench.play(DEALER_DRAWS_TO_21)) == [verdict]


def test_one_frame_alone_never_accuses(tmp_path):
    bench = Bench(tmp_path, fault="short-pay")
    assert bench.play(WIN).verdict == "fail"
    start, events = read_journal(tmp_path)
    seen = set()
    thinned = [e for e in events if not isinstance(e, Look) or (e.still not in seen and not seen.add(e.still))]
    assert CABINET.audit(start, thinned).verdict == "inconclusive"


def test_frames_that_disagree_are_inconclusive(tmp_path):
    wins = iter(["1.00", "7.00"] * 50)
    flicker = at_end(lambda r: changed(r, texts=r.texts | {"meters.win": text(next(wins))}))
    assert Bench(tmp_path, distort=flicker).play(WIN).round_list[0].reasons == ("the win meter was not read",)


def test_a_credit_misread_that_the_next_deal_contradicts_is_no_failure(tmp_path):
    def misread(reading, view):
        wrong = view.credit == 10_050 and "deal" in view.lit
        return changed(reading, texts=reading.texts | {"meters.credit": text("108.50")}) if wrong else reading

    assert "fail" not in verdicts(Bench(tmp_path, distort=misread).play(WIN, LOSS, LOSS))


def test_nothing_fails_while_something_is_in_front_of_the_screen(tmp_path):
    bench = Bench(tmp_path, fault="short-pay", distort=at_end(lambda reading: changed(reading, obscured=True)))
    assert verdicts(bench.play(WIN)) == ["inconclusive"]


def test_an_unknown_phrase_is_inconclusive_and_quoted(tmp_path):
    result = Bench(tmp_path, distort=at_end(lambda r: changed(r, texts=r.texts | {"banner": text("NICE HAND")}))).play(
        WIN
    )
    assert verdicts(result) == ["inconclusive"]
    assert "'NICE HAND'" in result.round_list[0].reasons[0]


def test_crossed_wires_are_not_the_machines_fault(tmp_path):
    settings = classic_settings()
    buttons = settings["buttons"]
    buttons["hit"], buttons["double"] = buttons["double"], buttons["hit"]
    result = Bench(tmp_path, profile=Profile.model_validate(settings)).play("6S 9D 5H KC TD / double")
    assert verdicts(result) == ["inconclusive"]
    assert "wiring" in result.round_list[0].reasons[0]


def test_a_dead_button_is_a_rig_error_with_a_report(tmp_path):
    class DeadHit(Game):
        def hit(self):
            pass

    result = Bench(tmp_path, logic=DeadHit).play(WIN, "7S 9D 5H KC 8D / hit stand")
    assert (result.exit_code, verdicts(result)) == (4, ["pass", "inconclusive"])
    assert "two presses of hit" in (tmp_path / "report.html").read_text()


def test_a_missed_press_is_repeated_once_and_the_round_still_counts_once(tmp_path):
    class MissesEveryOther(Game):
        heard = 0

        def press(self, button):
            self.heard += 1
            if self.heard % 2 == 0:
                super().press(button)

    assert verdicts(Bench(tmp_path, logic=MissesEveryOther).play(WIN, "7S 9D 5H KC 8D / hit stand")) == ["pass"] * 2


def test_the_stake_limit_is_never_passed(tmp_path):
    result = Bench(tmp_path, DELUXE).play(most_staked=Decimal(5))
    assert 2 < sum(round.staked for round in result.round_list) <= 5


def test_running_out_of_credits_ends_the_run(tmp_path):
    settings = classic_settings()
    del settings["buttons"]["add_credit"]
    bench = Bench(tmp_path, profile=Profile.model_validate(settings))
    bench.cabinet.game.memory.credit = 100
    result = bench.play(LOSS, LOSS, LOSS)
    assert (result.ended, verdicts(result)) == ("the credits ran out after 2 of 3 rounds", ["pass", "pass"])
    assert result.verdict == "inconclusive"


def person(bench, seed):
    rng, due = random.Random(seed), [1.0]

    def act():
        lit = sorted(bench.cabinet.view().lit - {"bet"})
        if not lit:
            due[0] = bench.clock.now() + 0.8
        elif bench.clock.now() > due[0]:
            button = rng.choice([*lit, *lit, *lit, "add_credit", "bet_up_1"] if lit == ["deal"] else lit)
            bench.cabinet.pulse([Pulse(WIRING.index(button), 0, 0.1)])
            due[0] = bench.clock.now() + 0.8

    return act


@pytest.mark.parametrize("game", GAMES)
def test_a_persons_play_is_judged_from_the_screen_alone(game, tmp_path):
    bench = Bench(tmp_path, game, seed=4)
    result = bench.watch(person(bench, 1), 300)
    assert set(verdicts(result)[:-1]) == {"pass"}
    assert result.rounds.passed > 50
    assert {"double", "surrender", "hit"} <= {action for round in result.round_list for action in round.actions}


def test_a_watched_short_pay_is_found(tmp_path):
    bench = Bench(tmp_path, fault="short-pay", seed=4)
    assert clauses(bench.watch(person(bench, 1), 80)) == {"sd.4"}


@pytest.mark.parametrize(
    ("shown", "unit", "worth"),
    [
        ("190", 1, "190"),
        ("207.5", 1, "207.50"),
        ("1.234.50", 1, "1234.50"),
        ("1.234", 1, "1234"),
        ("00045", "0.05", "2.25"),
        ("-$25.00", 1, "-25"),
        ("$-25", 1, "-25"),
        ("(5.00)", 1, "-5"),
        ("+1.234,50€", 1, "1234.50"),
        ("50¢", 1, "0.50"),
        # A profile that was written when the cent sign went unread.
        ("50¢", "0.01", "0.50"),
    ],
)
def test_meter_digits_become_amounts(shown, unit, worth):
    assert amount(shown, Meter(box=(0, 0, 9, 9), unit=unit)) == Decimal(worth)


@pytest.mark.parametrize("shown", ["", None, "1.23.4", "12.", "1/2", "12.3456", "0.500", "12K", "(5", "5-", "S19", "$"])
def test_malformed_digits_are_not_guessed_at(shown):
    assert amount(shown, Meter(box=(0, 0, 9, 9))) is None


def test_the_longest_phrase_wins_and_numbers_are_kept():
    phrases = {
        "win": ["WIN ({player} vs {dealer})"],
        "bust": ["BUST"],
        "dealer_bust": ["Dealer busts"],
        "neutral": ["play again"],
    }
    profile = Profile.model_validate(classic_settings() | {"phrases": phrases})
    assert [s.meanings for s in statements("DEALER BUSTS - PLAY AGAIN", profile)] == [{"dealer_bust"}]
    assert statements("W1N(21vs 17)", profile)[0].numbers == {"player": 21, "dealer": 17}
    assert statements("NO WIN (1 vs 2)", profile) is None
