"""The whole emulated bench: a cabinet, its serial responder and the camera that watches it."""

from importlib import resources
from pathlib import Path

import cv2
import numpy as np

from rig.devices.clock import Clock
from rig.devices.frames import Frame
from rig.devices.responder import Responder
from rig.emulator import faults
from rig.emulator.cabinet import WIRING, Cabinet, read_memory
from rig.emulator.game import Game
from rig.emulator.optics import Optics
from rig.emulator.sas import SasPort
from rig.emulator.screen import Screen
from rig.emulator.skins import SKINS
from rig.emulator.state import View
from rig.errors import InputError
from rig.pixels import Image
from rig.schema.regions import Place, holds

FRAME_RATE = 10
DEFAULT_SKINS = {"sd-blackjack": "classic", "surrender-deluxe": "neon"}
NATURAL_PAYS = {"sd-blackjack": "1:1", "surrender-deluxe": "6:5"}


def _start_game(name: str, seed: int, fault: str | None, memory_file: Path | None) -> Game:
    memory = None
    if memory_file:
        memory = read_memory(memory_file)
    logic = Game
    if fault:
        logic = faults.find(fault, name).logic
    game = logic(name, seed, memory)
    if memory:
        game.recover()
    return game


class Emulator:
    """Also a `Camera`, for a rig in the same process."""

    def __init__(
        self,
        game: str,
        clock: Clock,
        *,
        seed: int = 0,
        skin: str | None = None,
        fault: str | None = None,
        card_folder: Path | None = None,
        memory_file: Path | None = None,
        attract: float | None = None,
    ) -> None:
        """Raises InputError for an unknown game, skin or fault, and for a bad card folder or memory file."""
        if game not in DEFAULT_SKINS:
            raise InputError(f"unknown game {game!r}; the games are {', '.join(DEFAULT_SKINS)} and heads-up")
        self.game = game
        self.skin = skin or DEFAULT_SKINS[game]
        self._clock = clock
        if self.skin not in SKINS:
            raise InputError(f"unknown skin {skin!r}; the skins are {', '.join(SKINS)}")
        self.cabinet = Cabinet(_start_game(game, seed, fault, memory_file), clock, memory_file, attract)
        self.responder = Responder(self.cabinet, "vlt-rig emulator", touch=self.touch)
        self.sas = SasPort(self.cabinet)
        self.screen = Screen(SKINS[self.skin], card_folder)
        self.optics = Optics(self.screen.skin.size, seed)
        self._drawn: tuple[View, Image] | None = None

    def profile_text(self) -> str:
        layout = resources.files("rig.emulator").joinpath(f"profiles/{self.skin}.toml").read_text("utf-8")
        return f'{layout}\n[rules]\nbase = "{self.game}"\nnatural_pays = "{NATURAL_PAYS[self.game]}"\n'

    def touch(self, place: Place) -> None:
        """Presses the button that is drawn there, if there is one."""
        for name, (_, box) in self.screen.skin.options.items():
            if name in WIRING and holds(box, place):
                self.cabinet.touch(name)

    def jpeg(self) -> bytes:
        view = self.cabinet.view()
        if self._drawn is None or self._drawn[0] != view:
            self._drawn = view, self.screen.draw(view)
        return self.optics.jpeg(self._drawn[1], self._clock.now())

    def frame(self) -> Frame:
        self._clock.sleep(1 / FRAME_RATE)
        jpeg = self.jpeg()
        image = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
        return Frame(np.asarray(image), self._clock.now(), jpeg=jpeg)

    def close(self) -> None:
        self.responder.release_all()
