"""What `--rig-bench` names: a bench file, or the emulator."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from rig.demo import profile_of, seat_at, table_job
from rig.devices.clock import VirtualClock, WallClock
from rig.emulator.machine import Emulator
from rig.emulator.table.faults import TABLE_FAULTS
from rig.emulator.table.machine import TableEmulator, table_profile
from rig.errors import InputError
from rig.run.devices import hold_bench
from rig.run.options import RunOptions
from rig.run.station import Job
from rig.schema.journal import Source
from rig.stations import CABINET, TABLE, load_stations
from rig.table.play.match import Match
from rig.table.schema.profile import TableProfile
from rig.table.station import wiring_of
from rig.testing.cabinet import CabinetBench, PlayedCabinet, Purse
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

    def _emulated_cabinet(self, sources: Mapping[str, Source]) -> CabinetBench:
        clock = VirtualClock()
        fault = None
        if self.fault not in _TABLE_FAULTS:
            fault = self.fault
        emulator = Emulator(self.game, clock, seed=self.seed, fault=fault)
        options = RunOptions(COMMAND, profile_of(emulator), build=self.build, sources=sources)
        return CabinetBench(options, clock, partial(seat_at, emulator), can_stack=True, may_cash_out=True)

    def _cabinet_bench(self, sources: Mapping[str, Source]) -> tuple[CabinetBench, AbstractContextManager[None]]:
        """Returns it with the lock to hold while it is played."""
        if self.file is None:
            return self._emulated_cabinet(sources), nullcontext()
        at = load_stations(self.file).part(CABINET)
        if not at:
            raise InputError(f"{self.file}: this test needs a cabinet, and the bench has only a table")
        wiring = CABINET.playable_wiring(at)
        bench = CabinetBench(
            options=RunOptions(COMMAND, at.profile, build=self.build, sources=sources).with_bench(at.file, at.bench),
            clock=WallClock(),
            seat=partial(CABINET.seat, settings=at.bench.camera, wiring=wiring),
            can_stack=wiring.abilities.can_stack,
            may_cash_out=wiring.abilities.may_cash_out,
            spend_limit=wiring.actuator.spend_limit,
        )
        return bench, hold_bench(at)

    @contextmanager
    def cabinet(self, evidence: Evidence, sources: Mapping[str, Source]) -> Iterator[PlayedCabinet]:
        bench, lock = self._cabinet_bench(sources)
        with lock:
            cabinet = PlayedCabinet(bench, evidence, self.purse)
            try:
                cabinet.begin()
                yield cabinet
            finally:
                cabinet.close()

    def _emulated_match(self, options: RunOptions[TableProfile], match: Match) -> Job[TableProfile]:
        clock = VirtualClock()
        fault = None
        if self.fault in _TABLE_FAULTS:
            fault = self.fault
        return table_job(TableEmulator(clock, self.seed, fault), clock, options, match)

    def table(self, evidence: Evidence, prompt: Callable[[str], None]) -> PlayedTable:
        if self.file is None:
            options = RunOptions(COMMAND, table_profile(), build=self.build)
            return PlayedTable(options, self._emulated_match, self.seed, evidence)
        at = load_stations(self.file).part(TABLE)
        if not at:
            raise InputError(f"{self.file}: this test needs a table, and the bench has none")
        options = RunOptions(COMMAND, at.profile, build=self.build, prompt=prompt).with_bench(at.file, at.bench)
        job = partial(TABLE.job, at, wiring_of(at.bench, at.profile))
        return PlayedTable(options, job, self.seed, evidence)
