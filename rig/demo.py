"""The rig against the emulator in one process: real serial bytes, real pixels, virtual time."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rig.cabinet.player import Player
from rig.cabinet.programme import Programme
from rig.devices.clock import Clock
from rig.devices.ports import serve_port
from rig.emulator.machine import Emulator
from rig.emulator.table.machine import TableEmulator
from rig.games.blackjack.profile import Profile
from rig.run.runs import drive, open_session, wired
from rig.run.session import Session, Setup
from rig.schema.bench import ActuatorSettings, KeypadSettings, SasSettings
from rig.schema.journal import Outcome
from rig.schema.result import Result
from rig.table.audit.tracker import LONGEST_BLINK
from rig.table.play.runs import Match, TableSession, TableSetup, conduct


def profile_of(emulator: Emulator) -> Profile:
    return Profile.model_validate(tomllib.loads(emulator.profile_text()))


@contextmanager
def seat_at(emulator: Emulator, session: Session) -> Iterator[Player]:
    with serve_port(emulator.responder.receive) as port, serve_port(emulator.sas.receive) as sas:
        buttons = ActuatorSettings(port=port, allow_cash_out=True)
        with wired(session, emulator, buttons, emulator.cabinet.stack, sas=SasSettings(port=sas)) as player:
            yield player


def run_demo(
    emulator: Emulator, clock: Clock, setup: Setup, programme: Programme, out: Path | None
) -> tuple[Result, Path]:
    session = open_session(setup, out, clock)
    return drive(session, seat_at(emulator, session), programme)


def run_table_demo(
    emulator: TableEmulator, clock: Clock, setup: TableSetup, match: Match, keypad: bool, out: Path | None
) -> tuple[Result, Path]:
    session = TableSession(setup, out, clock)

    def work(session: TableSession) -> Outcome:
        with serve_port(emulator.responder.receive) as port, serve_port(emulator.keypad) as entries:
            keys = ActuatorSettings(port=port), emulator.stack
            return conduct(
                session, emulator, KeypadSettings(port=entries) if keypad else None, keys, match, 0.8 * LONGEST_BLINK
            )

    return session.run(work, match.length), session.folder.path
