"""The emulated table with the optics and the networks taken out, so that the judging can be tried on many matches."""

from collections import Counter
from itertools import count

from rig.devices.clock import VirtualClock
from rig.emulator.table.game import Game
from rig.emulator.table.machine import Table, table_profile
from rig.emulator.table.picture import in_chips
from rig.schema.cards import BACK
from rig.schema.journal import End
from rig.table.audit.auditor import audit
from rig.table.audit.still import next_still
from rig.table.play.conductor import Conductor, Keys
from rig.table.schema.events import TableCard, TableLook, TableStart, ZoneReading
from rig.table.schema.script import MatchScript

PROFILE = table_profile()
STACKED = PROFILE.model_copy(update={"laid_flat": ()})
CORNERS = ((0, 0), (1280, 0), (1280, 800), (0, 800))
BOXES = dict(PROFILE.boxes())


def match(*hands, **settings):
    return MatchScript.model_validate({"hand": hands, **settings})


def readings(felt):
    zones = {name: {} for name in BOXES}
    for zone, cards in felt.cards:
        x, y = BOXES[zone][:2]
        faces = [
            TableCard(card=c, confidence=1, at=(x + 100 * n, y), corners=2) for n, c in enumerate(cards) if c != BACK
        ]
        zones[zone] = {"cards": faces, "backs": cards.count(BACK)}
    for zone, amount in felt.amounts:
        values = {name: int(chip.value) for name, chip in PROFILE.denominations(zone).items()}
        zones[zone] = {"chips": dict(Counter(in_chips(amount, values)))}
    zones[felt.cube[0]] = {"cube": True, "face": felt.cube[1], "face_confidence": 1}
    if felt.button:
        zones[felt.button] = {"button": True}
    return {name: ZoneReading(**reading) for name, reading in zones.items()}


class ClearTable:
    """The conductor's watcher and its actuator."""

    def __init__(self, logic=Game, seed=0):
        self.clock, self.events, self.still = VirtualClock(), [], None
        self.table = Table(logic(seed), self.clock)
        self.press = self.table.pulse
        self._numbers, self._felt, self._keyed = count(1), None, 0

    def poll(self):
        self.clock.sleep(0.5)
        entries = self.table.entries()
        self.events += entries[self._keyed :]
        self._keyed = len(entries)
        felt, arm = self.table.view()
        if not arm and felt != self._felt:
            self._felt, number, zones = felt, next(self._numbers), readings(felt)
            looks = [
                TableLook(
                    t=self.clock.now(),
                    still=number,
                    frame=f"frames/{number}{n}",
                    sha256=f"{number}{n}",
                    corners=CORNERS,
                    zones=zones,
                )
                for n in "ab"
            ]
            self.events += looks
            self.still = next_still(self.still, looks, PROFILE)


def played(script, logic=Game, seed=0):
    """The journal's events."""
    view = ClearTable(logic, seed)
    outcome = Conductor(
        PROFILE, view, view.clock, lambda event: view.events.append(event), print, Keys(view, view.table.stack), 30
    ).run(script, seed)
    return [*view.events, End(t=view.clock.now(), reason=outcome.reason, ending=outcome.ending)]


def judged(events, profile=PROFILE):
    start = TableStart(
        t=0, version="", began="", command="", profile=profile, corners="full", models={}, inconclusive_limit=0.02
    )
    return audit(start, events)


def by_camera(events):
    return [event for event in events if event.event != "entry"]


def troubles(result):
    return [(r.round, r.verdict, *r.reasons) for r in result.round_list if r.verdict != "pass"]
