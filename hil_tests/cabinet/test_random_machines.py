"""Machines drawn from a seed, played through the optics by their true profiles."""

from dataclasses import asdict
from itertools import count

import pytest

from hil_tests.clear_view import GAMES, SD
from rig.cabinet.stillness import StillnessDetector
from rig.demo import profile_of
from rig.devices.clock import VirtualClock
from rig.emulator.faults import find
from rig.emulator.machine import Emulator
from rig.emulator.random_machine.machine import RandomMachine
from rig.emulator.state import View
from rig.errors import InputError
from rig.record.folder import decode
from rig.schema.reading import CardReading, RowReading
from rig.schema.regions import CREDIT, Meter, overlap
from rig.vision.screen import ScreenReader

MACHINES = (0, 2, 3, 19, 22, 74, 82)
ROUNDS = 5


def traits(seed):
    machine = RandomMachine.drawn(seed)
    looks = {"cards": machine.art.card_design, "growth": machine.layout.growth, "splits": machine.layout.splits}
    return set((asdict(machine.habits) | looks).items())


def demo(rig, machine, *arguments):
    return rig("demo", "--game", GAMES[machine % 2], "--skin", f"random:{machine}", "--seed", 1, "--json", *arguments)


def test_the_machines_that_are_played_here_have_every_habit_between_them():
    assert set().union(*map(traits, MACHINES)) == set().union(*map(traits, range(300)))


@pytest.mark.parametrize("machine", MACHINES)
def test_a_sound_machine_passes(rig, machine):
    ran = demo(rig, machine, "--rounds", ROUNDS)
    assert (ran.code, ran.json["rounds"]["passed"]) == (0, ROUNDS)


@pytest.mark.parametrize("machine", MACHINES)
def test_a_short_pay_is_caught(rig, machine):
    ran = demo(rig, machine, "--fault", "short-pay", "--rounds", 1)
    clauses = {finding["clause"] for finding in ran.json["findings"]}
    assert (ran.code, clauses) == (1, {find("short-pay", GAMES[machine % 2]).clause})


def test_particles_do_not_hide_the_result_on_a_table_that_clears_itself(rig):
    ran = rig("demo", "--game", GAMES[1], "--skin", "random:1051", "--seed", 1051, "--rounds", 2, "--json")
    assert (ran.code, ran.json["rounds"]["passed"]) == (0, 2)


def test_a_phantom_that_comes_and_goes_does_not_hide_a_toast_on_a_screen_that_never_rests(rig, monkeypatch, tmp_path):
    read, reads = ScreenReader.read, count()

    def with_a_phantom(reader, frame):
        reading = read(reader, frame)
        if reading and reading.texts["banner"].text and next(reads) % 3 == 1:
            cards = (*reading.rows["dealer"].cards, CardReading(box=(0, 0, 90, 120)))
            return reading.model_copy(update={"rows": reading.rows | {"dealer": RowReading(cards=cards)}})
        return reading

    monkeypatch.setattr(ScreenReader, "read", with_a_phantom)
    monkeypatch.setattr(StillnessDetector, "rested", lambda detector: 0.0)
    win = tmp_path / "win.toml"
    win.write_text('round = [{ deck = "TS 9D QH KC", actions = "stand" }]')
    ran = demo(rig, 4201, "--script", win, "--rounds", 1)
    assert (ran.code, ran.json["rounds"]["passed"]) == (0, 1)


def test_a_seed_gives_one_machine_and_no_button_lies_on_a_card_or_a_meter():
    for seed in range(300):
        machine = RandomMachine.drawn(seed)
        assert machine == RandomMachine.drawn(seed) != RandomMachine.drawn(seed + 1)
        layout = machine.layout
        read = [
            layout.dealer.box,
            layout.unsplit.box,
            layout.message,
            *(meter.plate for meter in layout.meters.values()),
        ]
        buttons = [*layout.actions.values(), *layout.bet_buttons.values()]
        assert not any(overlap(box, button) for box in read for button in buttons)


def test_the_true_profile_names_the_machine():
    assert profile_of(Emulator(SD, VirtualClock(), skin="random:007")).name == "Random machine 7"


@pytest.mark.parametrize("skin", ["random", "random:", "random:x", "random:-1", "random:" + "9" * 30])
def test_a_skin_with_no_seed_is_refused(skin):
    with pytest.raises(InputError, match="random:SEED"):
        Emulator(SD, VirtualClock(), skin=skin)


def test_a_fault_that_a_machine_cannot_show_is_refused_with_the_reason():
    seed = next(seed for seed in range(50) if not RandomMachine.drawn(seed).habits.win_meter)
    with pytest.raises(InputError, match="needs a machine with a win meter"):
        Emulator(SD, VirtualClock(), skin=f"random:{seed}", fault="wrong-win-meter")


def test_an_empty_meter_on_a_betting_screen_is_no_card(rig):
    ran = rig("demo", "--game", GAMES[1], "--skin", "random:1005", "--seed", 1005, "--rounds", 4, "--json")
    assert (ran.code, ran.json["rounds"]["passed"]) == (0, 4)


def test_an_amount_that_its_box_cuts_is_unread():
    emulator = Emulator(SD, VirtualClock(), seed=1)
    profile, screen = profile_of(emulator), emulator.screen.draw(emulator.cabinet.view())
    left, top, width, height = profile.meters.credit.box

    def credit(box):
        meters = profile.meters.model_copy(update={"credit": Meter(box=box)})
        return ScreenReader(profile.model_copy(update={"meters": meters}), "full").read(screen).texts[CREDIT].text

    assert credit((left, top, width, height)) == "$100.00"
    cut_short = {credit((left + cut, top, width - cut, height)) for cut in range(0, width - 24, 6)}
    assert cut_short <= {"$100.00", "100.00", "", None}
    assert None in cut_short


def test_a_jack_with_a_bar_on_top_is_named_far_from_its_suit():
    """The card reader by itself wavers between that J and a 3."""
    emulator = Emulator(SD, VirtualClock(), skin="random:3100", seed=1)
    reader, hand = ScreenReader(profile_of(emulator), "auto"), ("JC", "JH", "3D", "JD", "JS")
    screen = emulator.screen.draw(View(hand, (hand,), totals=("",), results=("",)))
    rows = reader.read(decode(emulator.optics.jpeg(screen, 0))).rows.values()
    read = [(card.card, truth) for row in rows for card, truth in zip(row.cards, hand, strict=True)]
    assert all(card in (truth, "??") for card, truth in read)
    assert sum(card == truth for card, truth in read) >= 9
