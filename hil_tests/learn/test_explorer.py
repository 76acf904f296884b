"""What the rig presses when a machine does not move on as it expects."""

from unittest import mock

from hil_tests.learn.test_recording import recorded
from rig.learn.explorer import Explorer
from rig.learn.roles import Roles
from rig.learn.targets import of_channel

HIT, STAND = of_channel(1), of_channel(2)


def explorer_of(recording, prober):
    explorer = Explorer(recording, prober, channels=(0, 1, 2), may_deal=lambda scene: True, ask=lambda question: None)
    explorer.roles = Roles({HIT: frozenset({"hit"}), STAND: frozenset({"stand"})})
    return explorer


def test_a_table_that_was_misread_as_finished_is_stood_on_until_that_does_nothing():
    recording, prober = recorded("9C back | 8D 5C TS", "9C JS | 8D 5C TS"), mock.Mock()
    misread, finished = recording.scenes().values()
    prober.press.side_effect = [finished, None]
    assert explorer_of(recording, prober)._stand_if_offered(misread) is finished
    assert prober.press.call_args_list == [mock.call(STAND, misread), mock.call(STAND, finished)]
