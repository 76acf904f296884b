"""The layout that is proposed from kept screens, for a machine that is set up by hand."""

import pytest

from hil_tests.clear_view import SD
from hil_tests.console.saloon import ROUNDS, SALOON
from rig.console.proposals import layout
from rig.devices.clock import VirtualClock
from rig.devices.responder import Pulse
from rig.emulator.game import WIRING
from rig.emulator.machine import Emulator
from rig.emulator.skins import SKINS
from rig.games.blackjack.profile import Profile
from rig.vision.indices import Recognizer
from rig.vision.screen import ScreenReader


@pytest.mark.long
def test_a_skin_with_no_profile_is_laid_out_from_a_few_rounds(monkeypatch):
    monkeypatch.setitem(SKINS, "saloon", SALOON)
    emulator = Emulator(SD, clock := VirtualClock(), seed=2, skin="saloon")
    cabinet, study = emulator.cabinet, layout.Study(Recognizer())
    for deck, actions in ROUNDS:
        cabinet.stack(deck.split())
        for name in ("deal", *actions.split()):
            cabinet.pulse([Pulse(WIRING.index(name), 0, 0.1)])
            clock.sleep(10)
            study.add(screen := emulator.screen.draw(cabinet.view()))
    parts, missing = layout.propose(study)
    profile = Profile.model_validate(parts | {"name": "", "rules": {"base": SD, "natural_pays": "1:1"}})
    reading = ScreenReader(profile, "full").read(screen)
    assert missing == []
    assert [card.card for card in reading.rows["hands[1]"].cards] == ["AS", "6H"]
    assert reading.texts["meters.credit"].text == f"${cabinet.game.memory.credit / 100:.2f}"
