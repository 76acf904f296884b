"""Getting to a deal, when the screen between rounds is misread."""

from types import SimpleNamespace
from unittest import mock

from hil_tests.clear_view import Bench, classic_settings, verdicts
from hil_tests.readings import reading_of
from rig.cabinet.betting import Betting
from rig.cabinet.buttons import Button
from rig.games.blackjack.profile import Profile


def with_bet_meter(text):
    return SimpleNamespace(still=SimpleNamespace(texts={"meters.bet": text}, bet=None, controls={}))


def test_an_empty_bet_meter_that_goes_unread_for_a_moment_still_gets_its_chip():
    profile = SimpleNamespace(buttons={"chip": Button(channel=1)}, meters=SimpleNamespace(bet=True))
    controls = mock.Mock()
    controls.settle.side_effect = [with_bet_meter(None), with_bet_meter("")]
    Betting(SimpleNamespace(profile=profile), controls).lay(with_bet_meter(None), None, exactly=False)
    controls.press.assert_called_once_with("chip")


def test_glare_that_passes_for_a_card_on_a_bare_table_does_not_stall_the_deal(tmp_path):
    def with_glare(reading, view):
        if view.dealer or view.hands:
            return reading
        return reading.model_copy(update={"rows": reading_of({"dealer": (), "hands[1]": ("??",)}, {}).rows})

    settings = classic_settings()
    settings["options"] = {name: lamp for name, lamp in settings["options"].items() if name not in ("deal", "bet")}
    settings["timing"]["still"] = 1.0
    bench = Bench(tmp_path, profile=Profile.model_validate(settings), distort=with_glare)
    assert verdicts(bench.play("TS 9D QH KC / stand")) == ["pass"]
