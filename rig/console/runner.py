"""One run at a time, as a child process: the console can fail without taking the evidence with it."""

import json
import re
import subprocess
import sys
import threading
from collections import deque
from contextlib import ExitStack, suppress
from pathlib import Path

from rig.cabinet.profile import CabinetProfile
from rig.console.live import LiveStation, News
from rig.devices.clock import WallClock
from rig.devices.ports import serve_port
from rig.errors import InputError, RigError
from rig.schema.bench import POINTER, Bench, KeypadSettings
from rig.stations import BenchFile
from rig.table.keypad import KeypadDevice
from rig.table.schema.events import Entry

ENDING_WAIT = 30


def _rig(arguments: list[str], folder: Path) -> "subprocess.Popen[str]":
    # -P: a file in the folder named like a module must not be taken for it.
    command, pipe = [sys.executable, "-P", "-m", "rig", *arguments], subprocess.PIPE
    return subprocess.Popen(
        command,
        cwd=folder,
        stdin=pipe,
        stdout=pipe,
        stderr=pipe,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    )


def _loopback_port(name: str) -> int | None:
    match = re.fullmatch(r"socket://127\.0\.0\.1:(\d{1,5})", name)
    return int(match[1]) if match and int(match[1]) < 2**16 else None


class Run:
    def __init__(self, root: Path, arguments: list[str], name: str, bench: BenchFile) -> None:
        """`arguments` are the command, its options, and last the bench file."""
        self.name = name
        self.paused = False
        self.stopping = False
        self.result: News | None = None
        self.messages: deque[str] = deque(maxlen=8)
        self.keypad: KeypadDevice | None = None
        self._clock = WallClock()
        self._helpers = ExitStack()
        several = len(bench.parts) > 1
        self.stations = [LiveStation(at, f"{at.station.kind}/" if several else "") for at in bench.parts]

        command, *rest = arguments
        if bench.cabinet and command == "run":
            self._start_bridge(root, arguments[-1], *bench.cabinet)
        for at in bench.parts:
            if at.bench.keypad:
                self._serve_keypad(at.bench.keypad)
        self._process = _rig([command, "--remote", "--json", f"--out=runs/{name}", *rest], root)
        self._threads = [threading.Thread(target=target, daemon=True) for target in (self._follow, self._overhear)]
        for thread in self._threads:
            thread.start()

    def _serve_keypad(self, settings: KeypadSettings) -> None:
        if port := _loopback_port(settings.port):
            device = KeypadDevice(self._clock)
            # If the port is taken, the keypad is another program's.
            with suppress(RigError):
                self._helpers.enter_context(serve_port(device.receive, port))
                self.keypad = device

    def _station_of(self, news: News) -> LiveStation:
        """The first station's news is not marked."""
        for station in self.stations:
            if station.kind == news.get("station"):
                return station
        return self.stations[0]

    def _start_bridge(self, root: Path, file: str, bench: Bench, profile: CabinetProfile) -> None:
        bridged = bench.camera.source == "screen" and bench.actuator and bench.actuator.driver != POINTER
        if bridged and any(button.click for button in profile.buttons.values()):
            bridge = self._helpers.enter_context(_rig(["bridge", "--json", file], root))
            self._helpers.callback(bridge.terminate)
            # It says when it listens. If it cannot, another bridge may have the port already.
            next(iter(bridge.stdout or ()), None)

    def key(self, entry: Entry) -> None:
        if not (self.keypad and self.running):
            raise InputError("this page is not the keypad of a run in progress")
        self.keypad.enter(entry.model_copy(update={"t": self._clock.now()}))

    def _follow(self) -> None:
        with self._helpers:
            for line in self._process.stdout or ():
                with suppress(json.JSONDecodeError):
                    if "verdict" in (news := json.loads(line)):
                        self.result = news
                    else:
                        self._station_of(news).take(news)
            self._process.wait()

    def _overhear(self) -> None:
        for line in self._process.stderr or ():
            if line.strip() and not line.startswith(("rounds ", "Dealer: ", "Record: ")):
                self.messages.append(line.strip())

    @property
    def running(self) -> bool:
        return any(thread.is_alive() for thread in self._threads)

    def order(self, word: str) -> None:
        self.paused = word == "pause"
        if word == "stop":
            self.stopping = True
        if self._process.stdin:
            with suppress(OSError, ValueError):
                self._process.stdin.write(f"{word}\n")
                self._process.stdin.flush()

    def finish(self) -> None:
        self.order("stop")
        self._threads[0].join(ENDING_WAIT)


class Runner:
    def __init__(self) -> None:
        self.run: Run | None = None
        self.starting = threading.Lock()

    def refuse_if_running(self) -> None:
        if self.run and self.run.running:
            raise InputError("a run is in progress; stop it first")
