from contextlib import closing, contextmanager
from decimal import Decimal

import pytest

from hil_tests.table.clear_table import ClearTable
from rig.devices.clock import VirtualClock
from rig.devices.ports import serve_port
from rig.devices.responder import Responder
from rig.errors import RigError
from rig.schema.bench import KeypadSettings
from rig.table.keypad import RETRY_EVERY, Keypad, KeypadDevice
from rig.table.schema.events import Entry


class Bench:
    def __init__(self):
        self.clock = VirtualClock()
        self.device, self.lose, self.reports = KeypadDevice(self.clock), 0, []

    def receive(self, data):
        reply = self.device.receive(data)
        if reply and self.lose:
            self.lose -= 1
            return b""
        return reply

    @contextmanager
    def keypad(self):
        with (
            serve_port(self.receive) as port,
            closing(Keypad(KeypadSettings(port=port), self.reports.append)) as keypad,
        ):
            yield keypad


def test_entries_arrive_once_each_with_their_own_time_though_replies_are_lost():
    bench = Bench()
    bench.device.enter(Entry(t=0, word="game"))
    keyed = [Entry(t=n, word="raise", seat=1 + n % 2, amount=126 * n) for n in range(1, 10)]
    keyed += [Entry(t=10, word="prize", seat=2, amount=Decimal("1000.05")), Entry(t=11, word="unseen")]
    with bench.keypad() as keypad:
        bench.clock.sleep(12)
        bench.device.entries += keyed
        bench.lose = 2
        assert list(keypad.poll(12)) == keyed
        assert list(keypad.poll(13)) == []


def test_a_reset_leaves_a_gap():
    bench = Bench()
    with bench.keypad() as keypad:
        bench.device = KeypadDevice(bench.clock)
        assert [event.event for event in keypad.poll(5)] == ["gap"]
        bench.device.enter(Entry(t=0, word="fold", seat=1))
        assert [event.word for event in keypad.poll(6)] == ["fold"]


def test_a_silent_keypad_is_dropped_and_taken_up_again():
    bench = Bench()
    with bench.keypad() as keypad:
        bench.lose = 1000
        assert [event.event for event in keypad.poll(1)] == ["gap"] and "the camera goes on alone" in bench.reports[0]
        bench.lose = 0
        assert list(keypad.poll(2)) == []
        assert [event.event for event in keypad.poll(1 + RETRY_EVERY)] == ["gap"]
        bench.device.enter(Entry(t=0, word="fold", seat=1))
        assert [event.word for event in keypad.poll(20)] == ["fold"]


def test_an_actuator_is_not_taken_for_a_keypad():
    with (
        serve_port(Responder(ClearTable().table, "relays").receive) as port,
        pytest.raises(RigError, match="unknown command"),
    ):
        Keypad(KeypadSettings(port=port))
