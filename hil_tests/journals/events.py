"""Turns a plain journal into the events of a real one, as a faultless reader would record them, and has it judged."""

import hashlib
from functools import cache

from hil_tests.journals import screens
from hil_tests.journals.machines import PHRASES
from hil_tests.readings import CORNERS, card_reading
from rig.schema.journal import CLOSING_ROUND, ROUND_IN_PLAY, End, Look, Plan, Press, Start
from rig.schema.reading import LampReading, Reading, RowReading, TextReading
from rig.stations import CABINET

SCREEN_RESTS = 1.5
BETWEEN_FRAMES = 0.1
INCONCLUSIVE_LIMIT = 0.02
LAMPS = {lit: LampReading(lit=lit, confidence=1) for lit in (False, True)}


def result_of(journal):
    return CABINET.audit(*events_of(journal))


def events_of(journal):
    """Returns the `Start` of a plain journal, and a list of the events that follow it."""
    start = Start(
        t=0,
        version="0",
        began="2026-01-01T00:00:00+00:00",
        command="run" if journal.played else "watch",
        corners="auto",
        models={},
        inconclusive_limit=INCONCLUSIVE_LIMIT,
        profile=journal.profile,
    )
    writer = Writer(journal.profile)
    if journal.played:
        writer.add(Plan, name=ROUND_IN_PLAY)
    writer.add_steps(journal.opening)
    for index, steps in enumerate(journal.rounds):
        if index == journal.counted_rounds:
            writer.add(Plan, name=CLOSING_ROUND, closing=True)
        elif journal.played:
            writer.add(Plan, step=index)
        writer.add_steps(steps)
    writer.add(End, reason="the rounds were played" if journal.played else "the watch was stopped")
    return start, writer.events


@cache
def text(words):
    return TextReading(text=words, confidence=1)


class Writer:
    def __init__(self, profile):
        self.profile = profile
        self.regions = profile.regions()
        self.unsplit_rows, self.split_rows = profile.arrangements()
        self.events = []
        self.t = 0.0
        self.stills = 0

    def add(self, event, **fields):
        self.t += BETWEEN_FRAMES
        self.events.append(event(t=round(self.t, 1), **fields))

    def add_steps(self, steps):
        for step in steps:
            if isinstance(step, screens.Press):
                self.add(Press, button=step.button)
            else:
                self.add_still(step)

    def add_still(self, screen):
        self.stills += 1
        reading = self.reading(screen)
        for _ in range(2):
            frame = f"frames/{len(self.events):06}.jpg"
            sha256 = hashlib.sha256(frame.encode()).hexdigest()
            self.add(Look, still=self.stills, frame=frame, sha256=sha256, reading=reading)
        self.t += SCREEN_RESTS

    def reading(self, screen):
        names = self.unsplit_rows
        if len(screen.hands) > 1:
            names = self.split_rows
        hands = {"dealer": screen.dealer}
        hands |= {name: hand for name, hand in zip(names, screen.hands, strict=False) if hand.cards}

        texts = {f"meters.{name}": screens.money(getattr(screen, name)) for name in ("credit", "bet", "win")}
        texts["banner"] = PHRASES.get(screen.banner, "")
        lamps = {f"options.{name}": name in screen.lit for name in self.profile.options}
        for name, hand in hands.items():
            texts[f"{name}.total"] = hand.total
            texts[f"{name}.label"] = PHRASES.get(hand.label, "")
            lamps[f"{name}.marker"] = hand.marked
        return Reading(
            corners=CORNERS,
            rows={name: RowReading(cards=tuple(map(card_reading, hand.cards))) for name, hand in hands.items()},
            texts={name: text(words) for name, words in texts.items() if name in self.regions},
            lamps={name: LAMPS[lit] for name, lit in lamps.items() if name in self.regions},
        )
