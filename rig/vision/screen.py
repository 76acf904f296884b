"""Reads a whole screen as its profile lays it out. It is told nothing of what to expect."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from rig.games.blackjack.profile import Profile, Zone
from rig.pixels import Array, Image
from rig.schema.bench import Corners, Quad
from rig.schema.reading import HandReading, Reading, TextReading
from rig.schema.regions import Box
from rig.vision.aim import Aim
from rig.vision.glance import Glance
from rig.vision.indices import Recognizer
from rig.vision.lamps import crop, read_lamp
from rig.vision.meters import MeterReader
from rig.vision.motion import Clarity
from rig.vision.taught import load_taught
from rig.vision.text import read_line
from rig.vision.zones import Survey


def as_quad(corners: Array) -> Quad:
    a, b, c, d = ((float(x), float(y)) for x, y in corners)
    return a, b, c, d


class ScreenReader:
    def __init__(self, profile: Profile, corners: Corners, models: Path | None = None) -> None:
        self.profile = profile
        self.aim = Aim(corners, profile)
        self.recognizer, self._meters = Recognizer(models), MeterReader(models)
        self._taught = load_taught(Path(profile.taught), profile) if profile.taught else None
        # Nothing comes between a screen and its capture.
        self._clarity = None if corners == "full" else Clarity(profile)

    def _upright(self, frame: Image, corners: Array | None) -> bool:
        if corners is None:
            return False
        glance = Glance(frame, corners, self.profile.screen.size)
        credit = glance.part(self.profile.meters.credit.box)
        return None not in self.lamps(glance).values() and bool(self._meters.read(credit).text)

    def glance(self, frame: Image) -> Glance | None:
        """None until the screen has been found."""
        self.aim.update(frame)
        if (others := self.aim.other_ways_up()) and not self._upright(frame, self.aim.corners):
            self.aim.corners = next((corners for corners in others if self._upright(frame, corners)), self.aim.corners)
        return None if self.aim.corners is None else Glance(frame, self.aim.corners, self.profile.screen.size)

    def lamps(self, glance: Glance) -> dict[str, bool | None]:
        """The options that are told by colour. Those told by their words cost too much for every frame."""
        return {
            name: read_lamp((glance.rough if lamp.sample == "median" else glance.part)(lamp.box), lamp).lit
            for name, lamp in self.profile.options.items()
            if not lamp.text
        }

    def read(self, frame: Image) -> Reading | None:
        profile = self.profile
        glance = self.glance(frame)
        if glance is None or self.aim.corners is None:
            return None
        screen = glance.screen
        survey = Survey(self.recognizer, screen, profile, self._taught)
        reading = Reading(
            corners=as_quad(self.aim.corners),
            attract=bool(profile.attract and read_lamp(crop(screen, profile.attract.box), profile.attract).lit),
            dealer=self._hand(screen, survey, -1, profile.dealer),
            hands=tuple(self._hand(screen, survey, n, profile.hands[n]) for n in self._occupied(survey)),
            meters={name: self._field(screen, meter.box, self._meters.read) for name, meter in profile.meters if meter},
            banner=self._field(screen, profile.banner, read_line) if profile.banner else None,
            options={name: read_lamp(crop(screen, lamp.box), lamp) for name, lamp in profile.options.items()},
        )
        lamps = [lamp.lit for lamp in reading.options.values()]
        in_game = bool(reading.meters["credit"].text) and not reading.attract
        obscured = not self.aim.sure or bool(self._clarity and self._clarity.obscured(screen, learn=in_game))
        if in_game and None not in lamps:
            self.aim.vouch(frame)
        return reading.model_copy(update={"obscured": obscured})

    def _occupied(self, survey: Survey) -> list[int]:
        """The zones that hold a hand, in the layout that the cards fit: before a split, or after."""
        zones = self.profile.hands
        held = {n: cards for n, zone in enumerate(zones) if (cards := survey.within(zone))}
        unsplit, split = ([n for n in held if zones[n].when in ("always", when)] for when in ("unsplit", "split"))

        def named(numbers: list[int]) -> int:
            return sum(card.whole for n in numbers for card in held[n])

        gapless = all(card.whole for n in unsplit for card in held[n])
        is_split = len(split) > 1 and (named(split) > named(unsplit) or not gapless) and all(named([n]) for n in split)
        return split if is_split or not unsplit else unsplit

    def _field(self, screen: Image, box: Box, read: Callable[[Image], TextReading]) -> TextReading:
        field = crop(screen, box)
        reading = read(field)
        # Through a camera, a patch of pure white may be glare with anything under it.
        if self._clarity and not reading.text and np.mean(field[::2, ::2].min(axis=2) > 225) > 0.2:
            return TextReading(text=None, confidence=0.0)
        return reading

    def _hand(self, screen: Image, survey: Survey, number: int, zone: Zone) -> HandReading:
        cards = survey.within(zone)
        return HandReading(
            zone=number,
            cards=tuple(card.reading() for card in cards),
            clear=survey.clear_after(zone, cards),
            total=self._field(screen, zone.total, self._meters.read) if zone.total else None,
            label=self._field(screen, zone.label, read_line) if zone.label else None,
            marked=read_lamp(crop(screen, zone.marker.box), zone.marker).lit if zone.marker else None,
        )
