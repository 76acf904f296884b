"""A stop may come at any moment. It loses no event, and blames no sound machine."""

import signal

import pytest

from hil_tests.clear_view import Bench
from hil_tests.table import clear_table
from rig.emulator.table.faults import FOLD, KICKER, TAKEN
from rig.schema.journal import End, Ending
from rig.stations import read_journal

ROUNDS = ("8S 6D 8H TC 3C TS 9D 2C / split hit stand", "TS 9D QH KC / stand", "TS 9D 9H KC / stand")


@pytest.fixture
def _ctrl_c_is_heeded():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.usefixtures("_ctrl_c_is_heeded")
@pytest.mark.parametrize("events", range(2, 36, 3))
def test_a_signal_in_the_middle_of_an_event_waits_until_it_is_judged(tmp_path, events):
    bench = Bench(tmp_path)
    feed = bench.session.auditor.feed
    judged = []

    def signalled_feed(event):
        if len(judged) == events and not isinstance(event, End):
            signal.raise_signal(signal.SIGINT)
        feed(event)
        judged.append(event)

    bench.session.auditor.feed = signalled_feed
    result = bench.play(*ROUNDS)
    *journalled, end = read_journal(tmp_path)[1]
    assert (end.ending, result.findings) == (Ending.STOPPED, ())
    assert [event.event for event in journalled] == [event.event for event in judged[:-1]]


@pytest.mark.parametrize("keypad", [True, False])
def test_a_sound_table_is_inconclusive_wherever_it_is_stopped(keypad):
    events = clear_table.played(clear_table.match(KICKER, FOLD, TAKEN))[:-1]
    if not keypad:
        events = clear_table.by_camera(events)
    for count in range(1, len(events) + 1):
        end = End(t=events[count - 1].t, reason="stopped by the operator", ending=Ending.STOPPED)
        result = clear_table.judged([*events[:count], end])
        assert (result.verdict, result.findings) == ("inconclusive", ()), count
