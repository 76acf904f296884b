"""Finds the reasons for which rounds keep going unjudged, so that the user hears of each within a few rounds."""

from collections import defaultdict
from collections.abc import Sequence

from rig.schema.result import Obstacle, RecurringObstacle, RoundResult

TIMES, WITHIN = 3, 6
"""An obstacle recurs once it has spoilt so many rounds among so many in a row."""


def _kind(obstacle: Obstacle) -> str:
    return obstacle.setting or obstacle.reason


def recurring(rounds: Sequence[RoundResult]) -> tuple[RecurringObstacle, ...]:
    """Returns each obstacle that recurs in these rounds, as it was last met."""
    met: defaultdict[str, list[tuple[int, Obstacle]]] = defaultdict(list)
    for place, round in enumerate(rounds):
        if round.verdict == "inconclusive":
            for kind, obstacle in {_kind(obstacle): obstacle for obstacle in round.obstacles}.items():
                met[kind].append((place, obstacle))
    found = []
    for times in met.values():
        places = [place for place, _ in times]
        if any(last - first < WITHIN for first, last in zip(places, places[TIMES - 1 :], strict=False)):
            found.append(RecurringObstacle(**dict(times[-1][1]), rounds=len(times)))
    return tuple(found)


class Herald:
    """Says each recurring obstacle once, as a run goes on."""

    def __init__(self) -> None:
        self._rounds_seen = 0
        self._told: set[str] = set()

    def news(self, rounds: Sequence[RoundResult]) -> list[RecurringObstacle]:
        """Takes all the rounds so far."""
        if len(rounds) == self._rounds_seen:
            return []
        latest = rounds[max(self._rounds_seen - WITHIN, 0) :]
        self._rounds_seen = len(rounds)
        untold = [obstacle for obstacle in recurring(latest) if _kind(obstacle) not in self._told]
        self._told.update(map(_kind, untold))
        return untold
