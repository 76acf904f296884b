"""When a screen counts as at rest, and when the observer takes it for news."""

from contextlib import closing

import numpy as np
import pytest

from hil_tests.clear_view import Bench, classic_profile
from hil_tests.readings import text
from rig.cabinet.stillness import ScreenFrame, State, StillnessDetector
from rig.devices.frames import Frame
from rig.vision.geometry import whole
from rig.vision.screen_image import ScreenImage

PROFILE = classic_profile()


def frame_at(t, patch=None, lit=()):
    size = PROFILE.screen.size
    image = np.full((*size[::-1], 3), 60, np.uint8)
    if patch:
        x, y, width, height = patch
        image[y : y + height, x : x + width] = 200
    return ScreenFrame(Frame(image, t), ScreenImage(image, whole(*size), size), frozenset(lit))


@pytest.fixture
def read_screen():
    detector = StillnessDetector(PROFILE)
    assert not any(detector.add(frame_at(t), unsteady=False) for t in (0.0, 0.1, 0.2))
    assert detector.state is State.UNREAD
    detector.mark_read()
    return detector


def test_movement_outside_the_regions_does_not_end_a_rest(read_screen):
    assert not read_screen.add(frame_at(0.3, patch=(0, 0, 12, 12)), unsteady=False)
    assert (read_screen.state, read_screen.rested()) == (State.READ, pytest.approx(0.3, abs=1e-3))


@pytest.mark.parametrize("change", [{"patch": PROFILE.meters.credit.box}, {"lit": ["hit"]}])
def test_a_change_in_a_region_or_a_lamp_begins_a_new_rest(read_screen, change):
    assert read_screen.add(frame_at(0.3, **change), unsteady=False)
    assert (read_screen.state, read_screen.rest.frame.t) == (State.UNREAD, 0.3)


def test_a_gap_in_the_stream_ends_a_rest_but_is_no_movement(read_screen):
    read_screen.mark_gap()
    assert not read_screen.add(frame_at(5.0, lit=["hit"]), unsteady=False)
    assert (read_screen.state, read_screen.rest.frame.t, len(read_screen.recent)) == (State.UNREAD, 5.0, 1)


@pytest.mark.parametrize(("region", "shown"), [("meters.credit", "7.00"), ("meters.win", "1.00"), ("banner", "PUSH")])
def test_an_idle_screen_that_differs_in_one_text_is_news(tmp_path, region, shown):
    bench = Bench(tmp_path)
    bench.observer.settle()

    def redrawn(texts):
        bench.eye.view = None
        bench.eye.distort = lambda reading, _: reading.model_copy(update={"texts": reading.texts | texts})
        return bench.observer.watch(2)

    with closing(bench.session.folder):
        assert redrawn({}) is None
        assert redrawn({region: text(shown)}).texts[region] == shown


def test_a_particle_among_the_cards_does_not_end_a_rest_but_has_the_screen_read_again(read_screen):
    left, top, _, _ = PROFILE.dealer.box
    assert not read_screen.add(frame_at(0.6, patch=(left + 200, top + 40, 8, 8)), unsteady=False)
    assert read_screen.stirred(0.3, unsteady=False)
    assert read_screen.add(frame_at(0.7, patch=(left + 200, top + 12, 8, 130)), unsteady=False)
