"""Cameras that misbehave."""

import re
import subprocess
from contextlib import closing
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from rig.devices import usb
from rig.devices.camera import VideoFile, public_name
from rig.devices.clock import VirtualClock
from rig.devices.frames import EndOfVideo, FilmCutShort, Frame
from rig.devices.watchdog import Watchdog
from rig.errors import RigError
from rig.schema.bench import CameraSettings


class Flaky:
    """Each opening plays the next list of frames: a number is a picture, and None a loss."""

    def __init__(self, *openings):
        self.clock, self._openings, self.troubles = VirtualClock(), list(openings), []

    def connect(self):
        if not self._openings or (frames := self._openings.pop(0)) is None:
            raise RigError("cannot open")
        self._frames = iter(frames)
        return self

    def frame(self):
        self.clock.sleep(0.1)
        if (value := next(self._frames, None)) is None:
            raise RigError("stopped")
        return Frame(np.full((4, 4 + (value > 99), 3), value, np.uint8), self.clock.now())

    def close(self):
        pass

    def watched(self, freeze=5):
        return Watchdog(self.connect, self.clock, freeze, 20, self.troubles.append)


def values(camera, count):
    return [(int(frame.image[0, 0, 0]), frame.after_gap) for frame in (camera.frame() for _ in range(count))]


def test_a_repeated_frame_is_never_a_second_opinion():
    assert values(Flaky([1, 1, 1, 2, 2, 3]).watched(), 3) == [(1, False), (2, False), (3, False)]
    assert values(Flaky([1, 1]).watched(freeze=0), 2) == [(1, False), (1, False)]


def test_a_lost_or_frozen_camera_is_opened_again_and_the_gap_is_marked():
    flaky = Flaky([1], None, None, [2] * 99, [3, 4])
    assert values(flaky.watched(), 4) == [(1, False), (2, True), (3, True), (4, False)]
    assert ["stopped" in flaky.troubles[0], "frozen" in flaky.troubles[1]] == [True, True]


@pytest.mark.parametrize(
    ("openings", "message"),
    [
        ([[1] * 999] * 9, "frozen.*did not come back"),
        ([[1]], "stopped; it did not come back"),
        ([[1], [100]], "changed size"),
    ],
)
def test_a_camera_that_does_not_come_back_is_a_rig_error(openings, message):
    with pytest.raises(RigError, match=message):
        values(Flaky(*openings).watched(), 2)


def test_a_streams_password_stays_out_of_messages():
    assert public_name("rtsp://admin:s3cret@cam.test/live?token=x") == "rtsp://cam.test/live"
    assert public_name("rtsp://admin:s3/cr?et@cam.test/live") == "rtsp://cam.test/live"


@pytest.fixture
def webcams(monkeypatch):
    """Two cameras whose drivers ignore an exposure while it is automatic, and have no focus motor."""
    attached = [
        SimpleNamespace(index=n, name=name, path=f"/dev/video{n}") for n, name in ((0, "Lid"), (2, "HD Pro C920"))
    ]

    class Capture:
        def __init__(self, device, backend):
            self.device, self._set = device, {cv2.CAP_PROP_AUTO_EXPOSURE: 3, cv2.CAP_PROP_EXPOSURE: 250}

        def isOpened(self):
            return True

        grab = isOpened

        def set(self, key, value):
            automatic = key == cv2.CAP_PROP_EXPOSURE and self._set[cv2.CAP_PROP_AUTO_EXPOSURE] == 3
            if not automatic and key != cv2.CAP_PROP_FOCUS:
                self._set[key] = min(value, 1280) if key == cv2.CAP_PROP_FRAME_WIDTH else value

        def get(self, key):
            return self._set.get(key, -1)

    monkeypatch.setattr(usb, "enumerate_cameras", lambda backend: attached)
    monkeypatch.setattr(usb.cv2, "VideoCapture", Capture)
    return attached


def test_a_camera_is_found_by_name_after_a_replug_and_its_settings_are_read_back(webcams):
    settings = CameraSettings(source="usb:c920", size=(1920, 720), controls={"exposure": 80, "focus": 30})
    for index in (2, 5):
        webcams[1].index, troubles = index, []
        capture = usb.open_usb(settings, troubles.append)
        assert (capture.device, capture.get(cv2.CAP_PROP_EXPOSURE)) == (index, 80)
        assert capture.get(cv2.CAP_PROP_FOURCC) == cv2.VideoWriter.fourcc(*"MJPG")
        assert troubles == [
            "the camera was asked for 1920 by 720, and gives 1280 by 720",
            "the camera ignored focus = 30: it is -1",
        ]


@pytest.mark.parametrize(("name", "count"), [("brio", "no"), ("d", "2")])
def test_a_name_that_fits_no_one_camera_lists_those_attached(webcams, name, count):
    with pytest.raises(RigError, match=f"{count} cameras have.*Lid.*HD Pro C920"):
        usb.open_usb(CameraSettings(source=f"usb:{name}"), print)


def write_film(path, *options):
    """Twenty seconds of moving pattern, at 25 frames a second."""
    picture = ["-f", "lavfi", "-i", "testsrc2=duration=20:size=160x120:rate=25"]
    subprocess.run(["ffmpeg", "-v", "error", *picture, *options, path], check=True)
    return path


def ending_of(path):
    with closing(VideoFile(path)) as film:
        try:
            while True:
                film.frame()
        except EndOfVideo as end:
            return end


@pytest.mark.parametrize(
    ("name", "options"), [("a.mp4", ("-movflags", "+faststart")), ("a.avi", ("-c:v", "mjpeg")), ("a.mkv", ())]
)
def test_a_film_that_is_cut_short_says_what_was_not_watched(tmp_path, name, options):
    film = write_film(tmp_path / name, *options)
    assert not isinstance(ending_of(film), FilmCutShort)
    film.write_bytes(film.read_bytes()[: int(0.45 * film.stat().st_size)])
    end = ending_of(film)
    assert isinstance(end, FilmCutShort)
    assert re.search(r"0:0[5-9] to 0:20 was not watched", str(end))


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("longer-sound.mkv", ("-f", "lavfi", "-i", "sine=duration=21")),
        ("varying-rate.mkv", ("-vf", "select='lt(t,5)+not(mod(n,5))'", "-vsync", "vfr")),
        ("varying-rate.mp4", ("-vf", "select='lt(t,5)+not(mod(n,5))'", "-vsync", "vfr")),
        ("no-length.mkv", ("-live", "1")),
        ("stream.ts", ()),
    ],
)
def test_a_whole_film_with_an_inexact_header_is_not_cut_short(tmp_path, name, options):
    assert type(ending_of(write_film(tmp_path / name, *options))) is EndOfVideo
