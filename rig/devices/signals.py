"""Holds off Ctrl-C and SIGTERM while buttons are being released or evidence is being filed."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

ENDING = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]


@contextmanager
def uninterrupted(then_obey: bool = True) -> Iterator[None]:
    """Holds the ending signals off for the block. With `then_obey`, the first that came is raised after it."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    came: list[int] = []
    before = {number: signal.signal(number, lambda number, _: came.append(number)) for number in ENDING}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    if came and then_obey:
        signal.raise_signal(came[0])
