"""Puts a profile together from a recording."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from typing import Any

import cv2
import numpy as np
from pydantic import ValidationError

from rig.cabinet.buttons import CHIP
from rig.cabinet.primer import Findings, Stage
from rig.cabinet.profile import IDLE_OPTIONS, CabinetProfile, Phase
from rig.cabinet.still import fuse
from rig.files import toml
from rig.learn import boxes, slots
from rig.learn.anchors import Anchor, anchors
from rig.learn.buttons import ButtonStudy
from rig.learn.lamps import find_lamps
from rig.learn.messages import find_message_box
from rig.learn.meters import MeterStudy
from rig.learn.money import Money, find_money, which_is_the_credits
from rig.learn.paytables import find_paytable
from rig.learn.questions import Question, Unanswered
from rig.learn.recording import Recording, Round, Scene
from rig.learn.roles import find_roles
from rig.learn.signs import find_sign
from rig.learn.totals import find_total
from rig.learn.tracks import spread
from rig.learn.zones import could_wrap, find_zones, resting
from rig.pixels import Image
from rig.schema.journal import Look
from rig.schema.money import show
from rig.schema.reading import FRAMES_NEEDED
from rig.schema.regions import Box
from rig.stations import CABINET
from rig.vision.motion import OBSTRUCTION_CHANGE, difference, thumbnail
from rig.vision.screen import ScreenReader

Settings = dict[str, Any]
BRISK = 0.2
"""`timing.still`, where a lamp or a button says when the machine is waiting."""
LONGEST_STILL, PAUSE_MARGIN = 2.5, 0.3
_SCREENS_TRIED = 8
_SMALLEST_ART, _ART_MARGIN = 12, 12
"""In pixels: of a thumbnail, and of the screen."""


@dataclass(frozen=True)
class Draft:
    settings: Settings
    """All but the phrases, which every later round adds to."""
    stake: Decimal


def profile_of(settings: Mapping[str, Any]) -> CabinetProfile:
    return CABINET.kit_for(settings["rules"]).profile_type.model_validate(settings)  # type: ignore[no-any-return]


def _money(recording: Recording, rounds: Sequence[Round]) -> Money:
    if money := find_money(recording, rounds):
        return money
    raise Unanswered(which_is_the_credits(rounds))


def _animated(scenes: Sequence[Scene], restless: Image, zones: Sequence[Box], size: tuple[int, int]) -> list[Box]:
    """Returns where the screen changes outside the zones. Through a camera, a run would take that for a hand."""
    small = [thumbnail(scene.snapshot.screen) for scene in scenes]
    usual = np.median(small, axis=0).astype(np.uint8)
    varies = np.max([difference(usual, one) for one in small], axis=0) > 0.8 * OBSTRUCTION_CHANGE
    # A particle is too small to be taken for anything.
    varies = cv2.morphologyEx(varies.astype(np.uint8), cv2.MORPH_OPEN, np.ones((2, 2), np.uint8)) | restless
    scale = size[0] / varies.shape[1]
    for x, y, width, height in (np.array(zones) / scale).round().astype(int):
        varies[y : y + height, x : x + width] = 0
    joined = cv2.morphologyEx(varies, cv2.MORPH_CLOSE, np.ones((7, 7), np.uint8))
    patches = cv2.connectedComponentsWithStats(joined)[2][1:]
    found = [
        boxes.between(*np.array([x, y, x + w, y + h]) * scale) for x, y, w, h, area in patches if area > _SMALLEST_ART
    ]
    return [boxes.clipped(boxes.padded(box, _ART_MARGIN, _ART_MARGIN), size) for box in found]


def _longest_pause(rounds: Sequence[Round]) -> float:
    """Returns the longest that the machine rested while it had more cards to lay."""
    pauses = [0.0]
    for round in rounds:
        laid: Counter[tuple[str, str]] = Counter()
        for scene, following in pairwise(round.scenes):
            # Cards that come back from under a blinking ribbon are not new.
            laid |= scene.ranks
            if scene.stage is Stage.BUSY and following.ranks - laid:
                pauses.append(following.snapshot.t - scene.snapshot.t)
    return max(pauses)


def _still(settings: Settings, rounds: Sequence[Round], staying: Collection[str]) -> float:
    """Where nothing else says that the machine is waiting, only a rest that outlasts its pauses does.

    The buttons that are `staying` in view say nothing.
    """
    buttons = {name: button for name, button in settings["buttons"].items() if name not in (CHIP, *staying)}
    worded = {name: button["text"] for name, button in buttons.items() if "text" in button}
    starters = [text for name, text in worded.items() if name in IDLE_OPTIONS]
    # A draw that is worded as the deal is tells nothing.
    telling = (name for name, text in worded.items() if name in IDLE_OPTIONS or text not in starters)
    signs = {*settings.get("options", {}), *telling}
    if signs & IDLE_OPTIONS and signs - IDLE_OPTIONS:
        return BRISK
    return round(min(max(_longest_pause(rounds), BRISK) + PAUSE_MARGIN, LONGEST_STILL), 1)


class Drafter:
    """`start` has the profile's name and rules. `left_out` are keys that a run has found to be unreadable."""

    def __init__(self, recording: Recording, start: Settings, left_out: Collection[str] = ()) -> None:
        """The recording must have a round. Raises Unanswered if it has too little to go by."""
        self._recording, self._start, self._left_out = recording, start, left_out
        self._primer = recording.primer
        self._rounds = recording.rounds()
        self._in_place = [round for round in self._rounds if not round.has_wrapped] or self._rounds
        """The rounds that say where things stand."""
        self._money = _money(recording, self._rounds)
        self._meters = MeterStudy(recording, self._rounds, self._money)
        self._roles = find_roles(recording, self._rounds, self._money)
        self._study = ButtonStudy(recording, self._in_place, self._roles)

    def _meter_settings(self) -> Settings:
        meters = {"credit": self._meters.credit(), "bet": self._meters.bet(), "win": self._meters.win()}
        return {name: meter for name, meter in meters.items() if meter and f"meters.{name}" not in self._left_out}

    def _zone_settings(self, clutter: Sequence[Box], is_captured: bool) -> dict[str, Settings]:
        readers = self._recording.readers
        assert readers.card
        if self._primer.slots:
            return {self._primer.seats[0]: slots.find_zone(resting(self._rounds), readers.card, readers.size)}
        zones = find_zones(self._recording, self._in_place, clutter)
        # A captured game may be a web page, whose first hand that wraps comes long after the learning.
        may_be_a_page = is_captured or any(round.has_wrapped for round in self._rounds)
        for seat, zone in zones.items():
            if may_be_a_page and could_wrap(zone, self._in_place, seat, readers.card):
                zone["wraps"] = True
            if f"{seat}.total" not in self._left_out:
                zone |= find_total(self._in_place, seat, zones, self._primer)
        return zones

    def _keeps_raised_bet(self, action: str) -> bool:
        """Whether a stake that this action raised stood for later rounds. A run could not lower it again."""
        pressed_on = {t.before for t in self._recording.trials if t.target == self._roles.target_of(action)}
        for place, round in enumerate(self._rounds):
            if not pressed_on.isdisjoint(scene.snapshot for scene in round.scenes):
                return self._meters.stake_rose(self._rounds[: place + 1], self._rounds[place + 1 :])
        return False

    def _button_settings(self, zones: dict[str, Settings], has_bet_meter: bool) -> Settings:
        buttons = self._study.settings()
        if self._study.chip_at_first_only and not has_bet_meter:
            del buttons[CHIP]
        is_driven = bool(self._recording.openings)
        for action in self._primer.extra_actions:
            if action not in buttons or not is_driven:
                continue
            keeps_bet = action in self._primer.staking_actions and self._keeps_raised_bet(action)
            if keeps_bet or not self._study.buttons[action].was_pressed:
                del buttons[action]
        if not any("splits_into" in zone for zone in zones.values()) and is_driven:
            buttons.pop("split", None)
        return buttons

    def _tells_phases(self, settings: Settings) -> bool:
        """Whether a run would know what the machine was waiting for, on screens at which it did wait."""
        profile = profile_of(settings)
        reader, game = ScreenReader(profile, "full", self._recording.readers.models), CABINET.game(profile)
        wanted = dict.fromkeys(spread(self._study.deciding, _SCREENS_TRIED), Phase.DECISION)
        wanted |= dict.fromkeys(spread(self._study.idle, 2 * _SCREENS_TRIED), Phase.IDLE)
        for scene, phase in wanted.items():
            reading = reader.read(scene.snapshot.screen)
            assert reading
            looks = [Look(t=0, still=0, frame="", sha256="", reading=reading)] * FRAMES_NEEDED
            if game.view(fuse(looks, profile)).phase is not phase:
                return False
        return True

    def _with_lamps(self, settings: Settings) -> Settings:
        """A lamp that is missing from a set can make a waiting machine look busy, so fewer may do better."""
        found = find_lamps(self._study, self._recording.readers.size)
        usable = {name: lamp for name, lamp in found.items() if f"options.{name}" not in self._left_out}
        usable = {name: lamp for name, lamp in usable.items() if name in settings["buttons"] or name in IDLE_OPTIONS}
        of_decisions = {name: lamp for name, lamp in usable.items() if name not in IDLE_OPTIONS}
        of_starters = {name: lamp for name, lamp in usable.items() if name in IDLE_OPTIONS}
        choices = [usable, of_decisions, of_starters]
        if of_decisions.keys().isdisjoint(self._primer.required_actions):
            choices = [of_starters]
        for lamps in choices:
            if lamps and self._tells_phases(settings | {"options": lamps}):
                return settings | {"options": lamps}
        return settings

    def _check(self, settings: Settings) -> None:
        try:
            profile_of(settings)
        except ValidationError as invalid:
            reason = toml.cause(CabinetProfile, invalid.errors()[0])
            text = f"What was found does not make a profile: {reason}. Is the whole game in view, and large enough?"
            raise Unanswered(Question(text, self._rounds[-1].final.snapshot.screen)) from None

    def _clutter(self, settings: Settings) -> list[Box]:
        """Returns what a run would take for a card on a bare table, such as a pale chip that a zone has reached."""
        profile = profile_of(settings)
        reader = ScreenReader(profile, "full", self._recording.readers.models)
        bare = [scene for scene in self._study.idle if scene.stage is Stage.BARE]
        readings = [reader.read(scene.snapshot.screen) for scene in spread(bare, _SCREENS_TRIED // 2)]
        cards = [card for reading in readings if reading for row in reading.rows.values() for card in row.cards]
        # Only a part of the thing lay in the zone.
        margin = profile.screen.card[0] / 3
        return [boxes.padded(card.box, margin, margin) for card in cards]

    def _message_anchors(self, zones: dict[str, Settings]) -> list[Anchor]:
        """A banner that too often went unread may be a label that moves with the hand, if the hand can move."""
        seat = self._primer.seats[-1]
        if f"{seat}.label" in self._left_out:
            return []
        found = anchors(() if self._primer.slots else [seat], zones)
        return [anchor for anchor in found if anchor.seat or "banner" not in self._left_out]

    def _layout(self, restless: Image | None, clutter: Sequence[Box] = ()) -> Settings:
        readers = self._recording.readers
        zones, meters = self._zone_settings(clutter, is_captured=restless is None), self._meter_settings()
        settings = dict(self._start)
        message_box = find_message_box(self._in_place, self._message_anchors(zones), self._primer)
        if message_box and message_box.anchor.seat:
            zones[message_box.anchor.seat]["moving_label"] = message_box.anchor.as_moving(message_box.box)
        elif message_box:
            settings["banner"] = message_box.box
            if message_box.line:
                settings["banner_line"] = message_box.line
        settings["screen"] = {"size": readers.size, "card": readers.card}
        if restless is not None:
            scenes = [*resting(self._rounds), *self._study.idle]
            zone_boxes = [zone["box"] for zone in zones.values()]
            settings["screen"]["animated"] = _animated(scenes, restless, zone_boxes, readers.size)
        settings |= self._primer.with_zones(zones)
        settings["meters"] = meters
        if "bet" not in meters:
            settings["habits"] = {"fixed_bet": show(self._meters.stake)}
        settings["buttons"] = self._button_settings(zones, "bet" in meters)
        if self._recording.openings and "split" not in settings["buttons"]:
            # The rig will never split here, so a card that lies apart, as a double's may, is no second hand.
            for zone in self._primer.zones_of(settings).values():
                zone.pop("splits_into", None)
        settings = self._primer.completed(settings, self._findings(zones))
        self._check(settings)
        return settings

    def _findings(self, zones: dict[str, Settings]) -> Findings:
        size, seat = self._recording.readers.size, self._primer.seats[-1]
        if self._primer.slots is None:
            return Findings(self._meters.stake, clears_itself=self._study.table_clears_itself)
        sign = None
        if f"{seat}.held" not in self._left_out:
            sign = find_sign(self._rounds, zones[seat], len(self._primer.slots.marks), size)
        paytable, columns = find_paytable([scene.snapshot for scene in self._study.deciding], self._primer, size)
        return Findings(self._meters.stake, sign, paytable, columns)

    def draft(self, restless: Image | None) -> Draft:
        """`restless` is the lookout's mask, for a screen that is seen through a camera."""
        settings = self._layout(restless)
        if not self._primer.slots and (clutter := self._clutter(settings)):
            settings = self._layout(restless, clutter)
        settings = self._with_lamps(settings)
        staying = [name for name, button in self._study.buttons.items() if button.stays]
        # A hand in fixed places is plainly unfinished while a card is missing, however long the machine pauses.
        still = _still(settings, () if self._primer.slots else self._rounds, staying)
        settings["timing"] = {"still": still}
        if still > BRISK:
            settings["timing"]["still_watched"] = BRISK
        return Draft(settings, self._meters.stake)
