"""The `table` fixture. Each call is a game of its own, and so a run of its own."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from rig.files import sources, toml
from rig.run.launch import run_job
from rig.run.options import RunOptions
from rig.run.station import Job
from rig.schema.journal import Source
from rig.table.files.matches import load_match
from rig.table.play.match import Match
from rig.table.play.plan import check_script
from rig.table.schema.profile import TableProfile
from rig.table.schema.record import hands_of
from rig.table.schema.script import MatchScript
from rig.testing.api import Hand, Inconclusive, Words
from rig.testing.evidence import Evidence, raise_unless_passed

MatchJob = Callable[[RunOptions[TableProfile], Match], Job[TableProfile]]
"""Makes the job of playing a match on the bench, or on the emulator."""


class PlayedTable:
    def __init__(self, options: RunOptions[TableProfile], job: MatchJob, seed: int, evidence: Evidence) -> None:
        self._options = options
        self._job = job
        self._seed = seed
        self._evidence = evidence
        self._played = False

    def _match(self, script: MatchScript, name: str, source: Source) -> tuple[Hand, ...]:
        check_script(script, name, self._options.profile, self._seed)
        self._played = True
        options = replace(self._options, sources={**self._options.sources, "script": source})
        result, folder = run_job(self._job(options, Match(script, self._seed)), self._evidence.new_folder())
        self._evidence.add(result, folder)
        if options.stop.is_set():
            raise KeyboardInterrupt
        raise_unless_passed(result, folder)
        return tuple(Hand(hand.round, dict(hand.hole), hand.board, hand.winners, hand.pot) for hand in hands_of(result))

    def play(self, *, actions: Words = (), seat1: Words = (), seat2: Words = (), board: Words = ()) -> Hand:
        hand = {"actions": actions, "seat1": seat1, "seat2": seat2, "board": board}
        script = toml.validate(MatchScript, {"hand": [hand]}, Path("table.play"), "")
        return self._match(script, "table.play", sources.built_in("table.play", script))[0]

    def play_script(self, script: str | Path) -> tuple[Hand, ...]:
        return self._match(load_match(Path(script)), str(script), sources.of_file(Path(script)))

    def close(self) -> None:
        played = self._played
        self._played = True
        if not played:
            raise Inconclusive("no hand was judged in this test")
