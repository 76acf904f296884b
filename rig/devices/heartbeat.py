"""Keeps a link alive while the rig is busy with something else."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from rig.errors import RigError


class Heartbeat:
    """Calls `beat` when the link has been idle. It dies with the process, which is how a device can tell."""

    def __init__(self, beat: Callable[[], object], every: float) -> None:
        self._beat = beat
        self._every = every
        self._lock = threading.RLock()
        self._stopping = threading.Event()
        self._last = time.monotonic()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Keeps the beat off the link while the block uses it."""
        with self._lock:
            try:
                yield
            finally:
                self._last = time.monotonic()

    def _run(self) -> None:
        while not self._stopping.wait(self._every / 4):
            if time.monotonic() - self._last >= self._every:
                # The next command meets the same trouble, and has a caller to tell.
                with self.turn(), suppress(RigError):
                    self._beat()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()
