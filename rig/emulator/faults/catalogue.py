"""The list of faults, each with the clause that it breaks and play that brings it out."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum

from rig.emulator.game import Game
from rig.errors import InputError
from rig.games.blackjack.script import ScriptedRound


class Feature(StrEnum):
    """Something that not every machine has, and without which a fault cannot be brought out or seen."""

    LAMPS = "lamps on its options"
    WIRES = "wired buttons"
    BET_BUTTONS = "a bet that can be changed"
    WIN_METER = "a win meter"
    TOTALS = "totals beside its hands"
    LASTING_RESULT = "a result that stays until the next press"


@dataclass(frozen=True)
class Fault:
    name: str
    game: str
    clause: str
    logic: type[Game]
    trigger: tuple[ScriptedRound, ...]
    needs: frozenset[Feature]

    @property
    def description(self) -> str:
        return self.logic.__doc__ or ""


FAULTS: list[Fault] = []


def deal(deck: str, actions: str = "", bet: str = "0.50", **more: object) -> ScriptedRound:
    return ScriptedRound.model_validate({"deck": deck, "actions": actions, "bet": bet, **more})


WIN = deal("TS 9D QH KC", "stand")
LOSS = deal("TD KS 8C QD", "stand")
DOUBLED_WIN = deal("6S 9D 5H KC TD", "double")
NATURAL = deal("AS 9D KH 8C")
SPLIT_WIN_AND_LOSS = deal("8S 7D 8H KC TD 5C", "split stand stand")


def planted(
    name: str, *trigger: ScriptedRound, sd: str | None = None, deluxe: str | None = None, needs: Iterable[Feature] = ()
) -> Callable[[type[Game]], type[Game]]:
    """Registers a subclass of `Game` as a fault, for each game whose clause is given.

    `trigger` is the play that brings it out, and the class's docstring is its description in `rig faults`.
    """

    def register(logic: type[Game]) -> type[Game]:
        for game, clause in (("sd-blackjack", sd), ("surrender-deluxe", deluxe)):
            if clause:
                FAULTS.append(Fault(name, game, clause, logic, trigger, frozenset(needs)))
        return logic

    return register


def find(name: str, game: str) -> Fault:
    """Raises InputError if the game has no fault of this name."""
    named = [fault for fault in FAULTS if fault.name == name]
    for fault in named:
        if fault.game == game:
            return fault
    if named:
        raise InputError(f"the fault {name!r} is for --game {named[0].game}, not {game}")
    raise InputError(f"unknown fault {name!r}; `rig faults` lists them")
