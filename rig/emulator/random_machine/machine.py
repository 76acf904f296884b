"""One random machine, whole."""

from dataclasses import dataclass
from random import Random

from rig.emulator.game import Game
from rig.emulator.random_machine.art import Art
from rig.emulator.random_machine.habits import Habits
from rig.emulator.random_machine.layout import Layout
from rig.emulator.random_machine.logic import Habitual
from rig.emulator.random_machine.words import Words


@dataclass(frozen=True)
class RandomMachine:
    seed: int
    habits: Habits
    words: Words
    art: Art
    layout: Layout

    @classmethod
    def drawn(cls, seed: int) -> "RandomMachine":
        """Each part has a generator of its own, so that a change to one leaves the others as they were."""
        habits = Habits.drawn(Random(f"habits {seed}"))
        art = Art.drawn(Random(f"art {seed}"), habits)
        layout = Layout.drawn(Random(f"layout {seed}"), habits, art)
        return cls(seed, habits, Words.drawn(Random(f"words {seed}")), art, layout)

    def with_its_habits(self, logic: type[Game]) -> type[Game]:
        """Takes the sound game or a fault, and returns it as this machine plays it."""
        return type(logic.__name__, (Habitual, logic), {"habits": self.habits, "words": self.words})
