"""Keeps a run folder within a size, by deleting the frames of its oldest sound rounds."""

from bisect import bisect_right
from collections import deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from rig.errors import RigError
from rig.record.folder import RESERVE, RunFolder
from rig.schema.journal import Pruned, Timed
from rig.schema.result import Finding, RoundResult

PRUNED_TO = 0.9
"""The share of the budget that pruning passed rounds aims at, so that it is not done at every frame."""
REPORT_PER_ROUND = 6_000
REPORT_PER_FINDING = 400_000
"""Bytes that are set aside for the end of the run."""
FINDINGS_TO_COME = 2


class FrameSpan(NamedTuple):
    """A frame, and the time for which it was the latest evidence of something."""

    name: str
    since: float
    until: float


class Retention(Protocol):
    """How long a station needs its frames."""

    @property
    def look_back(self) -> int:
        """A finding may still come to cite any of this many judged rounds."""

    def superseded(self, event: Timed) -> Iterable[FrameSpan]:
        """Takes each event in turn, and returns the frames that no later round rests on. All others are kept."""


class DiskBudget:
    def __init__(self, folder: RunFolder, limit: int, retention: Retention) -> None:
        self._folder = folder
        self._limit = limit
        self._retention = retention
        self._unsorted: deque[FrameSpan] = deque()
        self._rounds_sorted = 0
        self._passed: deque[list[str]] = deque()
        """The frames of each round that passed, the oldest first."""
        self._inconclusive: deque[list[str]] = deque()

    def see(self, event: Timed) -> None:
        for span in self._retention.superseded(event):
            if (self._folder.path / span.name).is_file():
                self._unsorted.append(span)

    def _sort_frames(self, rounds: Sequence[RoundResult]) -> None:
        """Files each frame under the last round that rests on it, once no finding can come to cite that round."""
        for place in range(self._rounds_sorted, len(rounds) - self._retention.look_back - 1):
            frames = []
            while self._unsorted and self._unsorted[0].until < rounds[place + 1].t:
                span = self._unsorted.popleft()
                first = min(place, bisect_right(rounds, span.since, key=lambda round: round.t) - 1)
                # The rounds on either side show how a failed round opened and closed.
                around = rounds[max(first - 1, 0) : place + 2]
                if all(round.verdict != "fail" for round in around):
                    frames.append(span.name)
            if frames and rounds[place].verdict == "pass":
                self._passed.append(frames)
            elif frames:
                self._inconclusive.append(frames)
            self._rounds_sorted = place + 1

    def _next_to_go(self, size: int) -> list[str] | None:
        if self._passed and size > PRUNED_TO * self._limit:
            return self._passed.popleft()
        if self._inconclusive and size > self._limit:
            return self._inconclusive.popleft()
        return None

    def due(self, t: float, rounds: Sequence[RoundResult], findings: Sequence[Finding]) -> Pruned | None:
        """Returns the frames to delete now. Raises RigError if what must be kept fills the budget."""
        self._sort_frames(rounds)
        reports = REPORT_PER_ROUND * len(rounds) + REPORT_PER_FINDING * (len(findings) + FINDINGS_TO_COME)
        size = self._folder.size + RESERVE + reports
        if size <= self._limit:
            return None
        cited = {exhibit.frame for finding in findings for exhibit in finding.exhibits}
        frames: list[str] = []
        while names := self._next_to_go(size):
            if cited.isdisjoint(names):
                frames += names
                size -= sum(self._folder.size_of(name) for name in names)
        if size > self._limit:
            raise RigError(
                f"the disk budget of {self._limit / 1e6:,.0f} MB is taken up by the journal and by frames that must be kept"
            )
        return Pruned(t=t, frames=tuple(frames))
