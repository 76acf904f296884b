"""What `--rig-bench` names: a bench file, or the emulator."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from rig.demo import profile_of, run_table_demo, seat_at
from rig.devices.clock import VirtualClock, WallClock
from rig.emulator.machine import Emulator
from rig.emulator.table.faults import TABLE_FAULTS
from rig.emulator.table.machine import TableEmulator, table_profile
from rig.errors import InputError
from rig.files.settings import load_stations
from rig.run.runs import PlayableBench, hold_bench
from rig.run.session import Setup
from rig.schema.journal import Source
from rig.schema.result import Result
from rig.table.play.runs import Match, TableSetup, check_conductable, run_table
from rig.testing.cabinet import PlayedCabinet, Purse, Wiring
from rig.testing.evidence import Evidence
from rig.testing.table import PlayedTable

COMMAND = "pytest"
_TABLE_FAULTS = {fault.name for fault in TABLE_FAULTS}


@dataclass
class Bench:
    file: Path | None
    """None for the emulator, which the next three set up."""
    game: str
    fault: str | None
    seed: int
    build: str
    purse: Purse = field(default_factory=Purse)

    def _wiring(self, sources: Mapping[str, Source]) -> tuple[Wiring, AbstractContextManager[None]]:
        if self.file is None:
            clock, fault = VirtualClock(), None if self.fault in _TABLE_FAULTS else self.fault
            emulator = Emulator(self.game, clock, seed=self.seed, fault=fault)
            setup = Setup(COMMAND, profile_of(emulator), build=self.build, sources=sources)
            return Wiring(setup, clock, partial(seat_at, emulator), True, True), nullcontext()
        if not (station := load_stations(self.file).cabinet):
            raise InputError(f"{self.file}: this test needs a cabinet, and the bench has only a table")
        bench, profile = station
        playable = PlayableBench(self.file, bench, profile)
        setup = Setup(COMMAND, profile, build=self.build, sources=sources).at(self.file, bench)
        seat, actuator = partial(playable.seat, rounds=None), playable.actuator
        wiring = Wiring(setup, WallClock(), seat, bool(bench.stacker), actuator.allow_cash_out, actuator.spend_limit)
        return wiring, hold_bench(self.file, bench)

    @contextmanager
    def cabinet(self, evidence: Evidence, sources: Mapping[str, Source]) -> Iterator[PlayedCabinet]:
        wiring, lock = self._wiring(sources)
        with lock:
            cabinet = PlayedCabinet(wiring, evidence, self.purse)
            try:
                cabinet.begin()
                yield cabinet
            finally:
                cabinet.close()

    def table(self, evidence: Evidence, prompt: Callable[[str], None]) -> PlayedTable:
        file = self.file
        if file is None:
            profile = table_profile()

            def emulated(match: Match, sources: Mapping[str, Source], out: Path, stop: threading.Event) -> Result:
                clock, setup = (
                    VirtualClock(),
                    TableSetup(COMMAND, profile, stop=stop, build=self.build, sources=sources),
                )
                emulator = TableEmulator(clock, self.seed, self.fault if self.fault in _TABLE_FAULTS else None)
                return run_table_demo(emulator, clock, setup, match, True, out)[0]

            return PlayedTable(profile, emulated, self.seed, evidence)
        if not (station := load_stations(file).table):
            raise InputError(f"{file}: this test needs a table, and the bench has none")
        bench, profile = station
        check_conductable(bench, profile)

        def real(match: Match, sources: Mapping[str, Source], out: Path, stop: threading.Event) -> Result:
            setup = TableSetup(COMMAND, profile, stop=stop, prompt=prompt, build=self.build, sources=sources)
            return run_table(file, bench, setup, match, out)[0]

        return PlayedTable(profile, real, self.seed, evidence)
