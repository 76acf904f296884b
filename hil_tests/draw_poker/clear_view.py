"""The whole loop at the emulated draw poker machine, with the optics and the networks taken out."""

import tomllib
from dataclasses import replace

from hil_tests import clear_view
from hil_tests.readings import reading_of
from rig.devices.clock import VirtualClock
from rig.emulator.cabinet import Cabinet
from rig.emulator.draw_poker.design import Buttons, Design
from rig.emulator.draw_poker.game import PokerGame
from rig.emulator.draw_poker.profile import true_profile
from rig.games.draw_poker.profile import HELD_SIGNS, Profile

THREE_KINGS = "KS KD 4C 7H 9S KH 3D 5S / hold1 hold2 draw"
LOSS = "4S 8D JC 7H 9S 3H 5D QS TC 6D / hold3 draw"
PAT_STRAIGHT = "5H 6D 7C 8H 9D / hold1 hold2 hold3 hold4 hold5 draw"
NEW_HAND = "3S 8C JD 6H QS AD AC 4H 4D 9C / draw"


class ClearView(clear_view.ClearView):
    def read(self, image):
        view, design = self.views[id(image)], self.cabinet.game.design
        if view.notice is not None:
            return reading_of({"hand": ()}, dict.fromkeys(("meters.credit", "banner"), ""), obscured=True)
        texts = {
            "banner": view.banner,
            "paytable[1]": "\n".join("\t".join([name, *map(str, pays)]) for name, pays in view.paytable),
        }
        for name, meter in self.profile.meters.present().items():
            texts[f"meters.{name}"] = f"{getattr(view, name) / meter.unit / 100:f}"
        lamps = {f"options.{name}": name in view.lit for name in self.profile.options}
        lamps |= {sign: place in view.held for place, sign in enumerate(HELD_SIGNS) if sign in self.regions}
        reading = reading_of(
            {"hand": view.cards}, {name: text for name, text in texts.items() if name in self.regions}, lamps
        )
        shown = {}
        if design.buttons is Buttons.CHANGING and view.lit:
            shown["draw" if "draw" in view.lit else "deal"] = (1, 1)
        return self.distort(reading.model_copy(update={"controls": shown}), view)

    def lamps(self, glance):
        return {name: name in self.views[id(glance.screen)].lit for name in self.profile.options}


class Bench(clear_view.Bench):
    """`changes` are to the machine's true profile, and None leaves a key out."""

    def __init__(
        self,
        folder,
        design=None,
        *,
        seed=0,
        logic=PokerGame,
        changes=(),
        distort=lambda reading, view: reading,
        **setup,
    ):
        design = replace(design or Design(), is_wired=True)
        settings = tomllib.loads(true_profile(design)) | dict(changes)
        self.profile = Profile.model_validate({key: value for key, value in settings.items() if value is not None})
        self.clock = VirtualClock()
        self.cabinet = Cabinet(logic(design, seed), self.clock)
        self.set_up(folder, ClearView(self.cabinet, self.clock, self.profile, distort), **setup)

    def press(self, button):
        super().press(button.replace("draw", "deal"))
