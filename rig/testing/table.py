"""The `table` fixture. Each call is a game of its own, and so a run of its own."""

import threading
from collections.abc import Callable, Mapping
from pathlib import Path

from rig.files import sources, toml
from rig.schema.journal import Source
from rig.schema.result import Result
from rig.table.files.matches import load_match
from rig.table.play.plan import check_script
from rig.table.play.runs import Match
from rig.table.schema.profile import TableProfile
from rig.table.schema.script import MatchScript
from rig.testing.api import Hand, Inconclusive, Words
from rig.testing.evidence import Evidence, raise_unless_passed

PlayMatch = Callable[[Match, Mapping[str, Source], Path, threading.Event], Result]


class PlayedTable:
    def __init__(self, profile: TableProfile, run: PlayMatch, seed: int, evidence: Evidence) -> None:
        self._profile, self._run, self._seed, self._evidence = profile, run, seed, evidence
        self._played = False

    def _match(self, script: MatchScript, name: str, source: Source) -> tuple[Hand, ...]:
        check_script(script, name, self._profile, self._seed)
        self._played, folder = True, self._evidence.new_folder()
        stop = threading.Event()
        result = self._run(Match(script, self._seed), {"script": source}, folder, stop)
        self._evidence.add(result, folder)
        if stop.is_set():
            raise KeyboardInterrupt
        raise_unless_passed(result, folder)
        return tuple(Hand(hand.round, dict(hand.hole), hand.board, hand.winners, hand.pot) for hand in result.hands)

    def play(self, *, actions: Words = (), seat1: Words = (), seat2: Words = (), board: Words = ()) -> Hand:
        hand = {"actions": actions, "seat1": seat1, "seat2": seat2, "board": board}
        script = toml.validate(MatchScript, {"hand": [hand]}, Path("table.play"), "")
        return self._match(script, "table.play", sources.built_in("table.play", script))[0]

    def play_script(self, script: str | Path) -> tuple[Hand, ...]:
        return self._match(load_match(Path(script)), str(script), sources.of_file(Path(script)))

    def close(self) -> None:
        played, self._played = self._played, True
        if not played:
            raise Inconclusive("no hand was judged in this test")
