"""What the rig presses when a machine does not move on as it expects."""

from unittest import mock

import pytest

from hil_tests.cabinet.test_controls import screen
from hil_tests.learn.test_recording import recorded
from hil_tests.learn.test_targets import PRIMER, chips
from rig.cabinet.primer import Stage
from rig.learn.explorer import Explorer
from rig.learn.opening import Opening
from rig.learn.recording import Recording, Scene, Trial
from rig.learn.roles import Roles
from rig.learn.snapshots import Readers, Snapshot
from rig.learn.targets import of_channel

HIT, STAND = of_channel(1), of_channel(2)
READERS = Readers(PRIMER, (700, 350), None)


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


def bare_table(captions):
    picture = screen(captions | chips("5", "25", "100", sign="+"))
    return Scene(Snapshot(lambda: picture, 0, READERS, []), {}, Stage.BARE)


def starters(scene, *openings):
    recording = Recording(PRIMER, READERS, openings=list(openings))
    explorer = Explorer(recording, mock.Mock(), channels=(), may_deal=lambda scene: True, ask=lambda question: None)
    return explorer._starters(scene, Opening())


@pytest.mark.parametrize(("bet", "first"), [("Bet: $0", "+5"), ("Bet: $10", "Deal")])
def test_a_chip_is_laid_before_a_deal_that_could_be_for_nothing(bet, first):
    assert starters(bare_table({(120, 60): bet, (560, 60): "Deal"}))[0].text == first


def test_a_rebet_waits_while_the_first_deals_own_buttons_are_offered():
    scene = bare_table({(120, 60): "Rebet", (560, 60): "Deal"})
    deal = next(target for target in starters(scene) if target.text == "Deal")
    ordered = starters(scene, [Trial(deal, scene.snapshot, scene.snapshot)])
    assert [target.text for target in ordered] == ["Deal", "+5", "+25", "+100", "Rebet"]


def test_a_refused_deal_that_only_lit_up_is_no_step():
    scene, opening = bare_table({(120, 60): "Rebet", (560, 60): "Deal"}), Opening()
    for words in ("Deal", "Rebet"):
        opening.add(next(target for target in starters(scene) if target.text == words), scene, scene)
    assert [trial.target.text for trial in opening.needed()] == ["Rebet"]
