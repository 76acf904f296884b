"""Has the rig learn an emulated machine in one process: real pixels and serial bytes, on a virtual clock."""

import io
import math
import random
import subprocess
from contextlib import closing, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import replace
from functools import partial

from hil_tests.films import play_of
from rig.cabinet.wiring import Wiring
from rig.cli.main import main as rig
from rig.devices.actuator import SerialActuator
from rig.devices.clock import VirtualClock
from rig.devices.film import VideoFile
from rig.devices.ports import serve_port
from rig.emulator.draw_poker.game import PokerGame
from rig.emulator.game import WIRING
from rig.emulator.machine import FRAME_RATE, NATURAL_PAYS, Emulator
from rig.emulator.random_machine.habits import Controls, Start
from rig.emulator.random_machine.machine import RandomMachine
from rig.emulator.state import Phase
from rig.learn.learner import Learner
from rig.learn.limits import Limits
from rig.learn.machine import Machine, measure_screen
from rig.learn.outcome import stored
from rig.learn.questions import Operator
from rig.record.visit import read_result
from rig.run.launch import run_job
from rig.run.options import RunOptions
from rig.schema.bench import ActuatorSettings
from rig.stations import CABINET

POKER = "draw-poker"
TEN_MINUTES = Limits(seconds=600)
THINKING, LONGEST_ROUND = (0.9, 2.0), 60
"""In seconds."""


def channels_of(game):
    """Those of the game's own buttons."""
    wiring = PokerGame.wiring if game == POKER else WIRING
    return tuple(range(wiring.index("add_credit")))


def is_wired(seed):
    return RandomMachine.drawn(seed).habits.controls is Controls.WIRED_LAMPS


def start_of(game):
    rules = {"base": game}
    if game != POKER:
        rules["natural_pays"] = NATURAL_PAYS[game]
    return {"format": 1, "name": "learnt", "rules": rules}


@contextmanager
def facing(emulator, clock, channels=()):
    with serve_port(emulator.responder.receive) as port, closing(SerialActuator(port)) as actuator:
        size = actuator.touch_size()
        if channels:
            size = measure_screen(emulator, "auto")
        yield Machine(camera=emulator, clock=clock, corners="auto", size=size, actuator=actuator, channels=channels)


def learn(machine, game, folder, limits=TEN_MINUTES, operator=None):
    folder.mkdir(parents=True, exist_ok=True)
    learning = Learner(machine, start_of(game), limits, folder, operator or Operator()).learn()
    return stored(learning, folder / "machine.toml", folder)


def learn_by_playing(game, folder, channels=(), limits=TEN_MINUTES, **machine):
    clock = VirtualClock()
    with facing(Emulator(game, clock, **machine), clock, channels) as bench:
        return learn(bench, game, folder, limits)


def _next_hold(memory):
    """Keeps the cards that match another, or else the high ones."""
    ranks = [card[0] for card in memory.cards]
    wanted = {place for place, rank in enumerate(ranks) if ranks.count(rank) > 1}
    wanted = wanted or {place for place, rank in enumerate(ranks) if rank in "JQKAj"}
    return next((f"hold{place + 1}" for place in sorted(wanted ^ set(memory.held))), "draw")


def _next_press(game, rng):
    lit = game.lit()
    if "draw" in lit:
        return _next_hold(game.memory)
    if "hit" in lit or "stand" in lit:
        return play_of(game, rng)
    return next(name for name in ("decline", "new_round", "deal", "place_bet", "bet_up_25") if name in lit)


def _deals_over_a_result(game):
    return not hasattr(game, "habits") or game.habits.start is Start.DEAL


def _played(emulator, clock, rounds, rng):
    """Yields once for each frame, while a person plays. They take a moment before each press."""
    cabinet = emulator.cabinet
    last_game, due = cabinet.game.memory.games + rounds, None
    while True:
        assert clock.now() < rounds * LONGEST_ROUND, "the person never finished"
        clock.sleep(1 / FRAME_RATE)
        yield
        if not cabinet.view().lit:
            due = None
        elif due is None:
            due = clock.now() + rng.uniform(*THINKING)
        elif clock.now() >= due:
            press = _next_press(cabinet.game, rng)
            memory = cabinet.game.memory
            clears = not _deals_over_a_result(cabinet.game) and memory.hands and cabinet.game.lit() == {press}
            if memory.games >= last_game and memory.phase is Phase.IDLE and not clears:
                return
            cabinet.touch(press)
            due = None


def film(game, path, rounds, **machine):
    """The camera's own JPEGs go into the file as they are."""
    clock = VirtualClock()
    emulator = Emulator(game, clock, **machine)
    command = f"ffmpeg -loglevel error -f image2pipe -framerate {FRAME_RATE} -c:v mjpeg -i - -c copy"
    with subprocess.Popen([*command.split(), path], stdin=subprocess.PIPE) as muxer:
        for _ in _played(emulator, clock, rounds, random.Random(machine.get("seed"))):
            muxer.stdin.write(emulator.jpeg())
    assert muxer.returncode == 0
    return path


def learn_from_film(game, folder, path):
    with closing(VideoFile(path)) as camera:
        size = measure_screen(camera, "auto")
        machine = Machine(camera=camera, clock=VirtualClock(), corners="auto", size=size)
        return learn(machine, game, folder, Limits(seconds=math.inf))


def play(game, profile, out, programme, **machine):
    """Plays a fresh machine by a profile, and returns the result."""
    clock = VirtualClock()
    emulator = Emulator(game, clock, **machine)
    with serve_port(emulator.responder.receive) as port:
        wiring = Wiring(ActuatorSettings(port=port), emulator.cabinet.stack)
        seat = partial(CABINET.player, camera=emulator, wiring=wiring)
        job = CABINET.job(RunOptions("run", CABINET.load_profile(profile)), seat, programme)
        return run_job(replace(job, clock=clock), out).result


def watch(profile, path, out):
    bench = profile.with_name("bench.toml")
    bench.write_text(f"profile = '{profile.name}'\ncamera = {{ source = '{path}' }}\n")
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        rig(["watch", str(bench), "--out", str(out)])
    return read_result(out)
