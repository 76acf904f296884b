"""One run at a time, as a child process: the console can fail without taking the evidence with it."""

import json
import re
import subprocess
import sys
import threading
from collections import deque
from contextlib import ExitStack, suppress
from pathlib import Path

from rig.console.live import News, Station
from rig.devices.clock import WallClock
from rig.devices.ports import serve_port
from rig.errors import InputError, RigError
from rig.files.settings import Stations
from rig.games.blackjack.profile import Profile
from rig.schema.bench import Bench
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
    def __init__(self, root: Path, arguments: list[str], name: str, bench: Stations) -> None:
        """`arguments` are the command, its options, and last the bench file."""
        self.name, self.paused, self.stopping = name, False, False
        both = bench.cabinet and bench.table
        self.stations = [Station(folder) for folder in (("cabinet/", "table/") if both else ("",))]
        self.result: News | None = None
        self.messages: deque[str] = deque(maxlen=8)
        self.keypad: KeypadDevice | None = None
        self._clock, self._helpers = WallClock(), ExitStack()
        command, *rest = arguments
        if bench.cabinet and command == "run":
            self._start_bridge(root, arguments[-1], *bench.cabinet)
        if bench.table and bench.table[0].keypad and (port := _loopback_port(bench.table[0].keypad.port)):
            # If the port is taken, the keypad is another program's.
            with suppress(RigError):
                self._helpers.enter_context(serve_port((device := KeypadDevice(self._clock)).receive, port))
                self.keypad = device
        self._process = _rig([command, "--remote", "--json", f"--out=runs/{name}", *rest], root)
        self._threads = [threading.Thread(target=target, daemon=True) for target in (self._follow, self._overhear)]
        for thread in self._threads:
            thread.start()

    def _start_bridge(self, root: Path, file: str, bench: Bench, profile: Profile) -> None:
        if bench.camera.source == "screen" and any(button.click for button in profile.buttons.values()):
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
                        self.stations[-1 if "camera" in news or "station" in news else 0].take(news)
            self._process.wait()

    def _overhear(self) -> None:
        for line in self._process.stderr or ():
            if line.strip() and not line.startswith(("rounds ", "Dealer: ", "Record: ")):
                self.messages.append(line.strip())

    @property
    def running(self) -> bool:
        return any(thread.is_alive() for thread in self._threads)

    def order(self, word: str) -> None:
        self.paused, self.stopping = word == "pause", self.stopping or word == "stop"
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
