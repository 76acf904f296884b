"""The delay from a press to the first frame that shows it: the machine's, the camera's and the network's together."""

import math
from collections import deque

UNMEASURED = 4.0
"""The seconds allowed for until a press has been seen."""


class Latency:
    def __init__(self, least: float = 0.0) -> None:
        self._least = least
        self._recent: deque[float] = deque(maxlen=20)
        self._pressed_at: float | None = None
        self._spoilt = False
        self.last_press = -math.inf
        """No frame from before this time can show an answer."""

    def pressed(self, t: float) -> None:
        self._pressed_at = t
        self._spoilt = False
        self.last_press = t

    @property
    def ever_pressed(self) -> bool:
        return math.isfinite(self.last_press)

    def seen(self, t: float) -> float | None:
        """The screen changed. Returns the delay, if that answers a press."""
        if self._pressed_at is None or t < self._pressed_at:
            return None
        delay = t - self._pressed_at
        self._pressed_at = None
        if self._spoilt:
            return None
        self._recent.append(delay)
        return delay

    def spoil(self) -> None:
        """The answer is still awaited, but will measure nothing: the camera was blind, or a line was held."""
        self._spoilt = True

    def forget(self) -> None:
        """No press is waiting for an answer."""
        self._pressed_at = None

    @property
    def allowance(self) -> float:
        """How much longer to wait before a press that has not shown is taken for lost."""
        if self._pressed_at is None:
            return 0.0
        if not self._recent:
            return max(self._least, UNMEASURED)
        return max(self._least, 2 * max(self._recent))
