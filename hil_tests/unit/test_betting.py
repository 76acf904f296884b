"""Laying a bet, on screens that are given."""

from types import SimpleNamespace
from unittest import mock

from rig.cabinet.betting import Betting
from rig.cabinet.buttons import Button


def with_bet_meter(text):
    return SimpleNamespace(still=SimpleNamespace(texts={"meters.bet": text}, bet=None, controls={}))


def test_an_empty_bet_meter_that_goes_unread_for_a_moment_still_gets_its_chip():
    profile = SimpleNamespace(buttons={"chip": Button(channel=1)}, meters=SimpleNamespace(bet=True))
    controls = mock.Mock()
    controls.settle.side_effect = [with_bet_meter(None), with_bet_meter("")]
    Betting(SimpleNamespace(profile=profile), controls).lay(with_bet_meter(None), None, exactly=False)
    controls.press.assert_called_once_with("chip")
