"""The profile's buttons: how each is pressed, and where its words come and go."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rig.cabinet.buttons import CHIP, DEAL, MOST_WORDINGS, NEW_ROUND, PLACE_BET, STARTERS
from rig.cabinet.primer import Stage
from rig.learn import boxes, targets, vocabulary
from rig.learn.recording import Recording, Round, Scene, Trial
from rig.learn.roles import Roles
from rig.learn.snapshots import Snapshot
from rig.learn.targets import Target
from rig.learn.tracks import spread
from rig.schema.amounts import FIGURE
from rig.schema.regions import Box, Control
from rig.vision.controls import ControlFinder

STAYS_SHARE = 0.3
"""A button stays in view if its words are found on this share of the screens where it does nothing."""
RECENT_OPENINGS = 4
_SEARCH_MARGINS = ((9.0, 2.2), (5.0, 0.8), (1.0, 0.4))
"""Across and down, in line heights. Buttons may shift to make room for one that was not seen."""
_SCREENS_TRIED = 6
_WORDS_ALONE = re.compile(r"[^\W\d][^\d]+")
"""As in "Bet One", with no amount."""


@dataclass(frozen=True)
class Button:
    """All that was seen of one button."""

    channel: int | None
    sightings: dict[Snapshot, Target]
    """On the screens at which it is of use."""
    stays: bool
    was_pressed: bool

    @property
    def box(self) -> Box:
        return boxes.around(target.box for target in self.sightings.values() if target.box)

    @property
    def usual_place(self) -> tuple[int, int]:
        places = [target.place for target in self.sightings.values()]
        return min(places, key=lambda place: float(np.abs(np.subtract(places, place)).sum()))

    @property
    def usual(self) -> "Button":
        """As it was seen with its commonest words. The first deal may have a button of its own, elsewhere."""
        commonest = [target for target, _ in Counter(self.sightings.values()).most_common(1)]
        return replace(self, sightings={screen: one for screen, one in self.sightings.items() if one in commonest})

    @property
    def moves(self) -> bool:
        if not self.sightings:
            return False
        x, y = self.usual_place
        return any(boxes.gaps(target.box, (x, y, 0, 0)).max() > 0 for target in self.sightings.values() if target.box)

    @property
    def wordings(self) -> list[str]:
        """Without an amount, which may change. Each action that was pressed with other words has those too."""
        spellings: dict[str, Counter[str]] = {}
        for target in self.sightings.values():
            words = target.text
            if any(map(str.isalpha, FIGURE.sub("", words))) and len(target.key) > 2:
                words = FIGURE.sub("", words)
            spellings.setdefault(target.key, Counter())[words.strip(" -–:()")] += 1
        return [counts.most_common(1)[0][0] for counts in spellings.values()][:MOST_WORDINGS]


def _names(opening: Sequence[Trial], stages: dict[Snapshot, Stage]) -> Iterator[tuple[str, Trial]]:
    """Yields what each press of an opening is to a run, which makes them in its own order."""
    *before, last = opening
    has_chip = any(step.target.named == CHIP for step in before)
    for place, step in enumerate(before):
        clears = stages[step.before] is not Stage.BARE and stages[step.after] is Stage.BARE
        leads_to_chip = any(later.target.named == CHIP for later in before[place + 1 :])
        if step.target.named == CHIP or (step.target.channel is not None and not clears and not has_chip):
            has_chip = True
            yield CHIP, step
        elif leads_to_chip or (clears and step.target.named != PLACE_BET) or step.target.named == NEW_ROUND:
            yield NEW_ROUND, step
        else:
            yield PLACE_BET, step
    yield DEAL, last


class ButtonStudy:
    def __init__(self, recording: Recording, rounds: Sequence[Round], roles: Roles) -> None:
        self._recording = recording
        self._primer = recording.primer
        self.deciding = [round.first_decision for round in rounds if round.first_decision]
        pressed = [s for round in rounds for s in (*round.results, *round.betting) if s.snapshot.was_pressed]
        watched = [s for round in rounds if round.next for s in (*round.results[-1:], round.ready) if s]
        self.idle: list[Scene] = pressed or list(dict.fromkeys(watched))
        self._busy = [scene for round in rounds for scene in round.scenes if scene.stage is Stage.BUSY]
        self.chip_at_first_only = False
        """The bet stands once it is laid."""
        self.buttons = self._starters() | self._actions(roles)

    @property
    def table_clears_itself(self) -> bool:
        return self._recording.has_pressed and bool(self.idle) and all(one.stage is Stage.BARE for one in self.idle)

    def _found_on(self, scene: Scene) -> list[Target]:
        return targets.on_screen(scene.snapshot.captions, self._primer)

    def _by_name(self, name: str, scenes: Sequence[Scene]) -> dict[Snapshot, Target]:
        """Returns where the commonest words for this button stood."""
        found = [(scene, target) for scene in scenes for target in self._found_on(scene) if target.named == name]
        plated = [target for _, target in found if target.plated]
        # Beside "Take insurance", "Insurance?" is only the question.
        keys = Counter(target.key for target in [one for one in plated if "?" not in one.text] or plated)
        if not keys:
            return {}
        return {scene.snapshot: t for scene, t in reversed(found) if t.key == keys.most_common(1)[0][0]}

    def _button(self, name: str, presses: Sequence[Trial], is_starter: bool) -> Button:
        useful, useless = self.deciding, self.idle
        if is_starter:
            useful, useless = useless, useful
        channel = next((trial.target.channel for trial in reversed(presses)), None)
        sightings = {trial.before: trial.target for trial in presses if trial.target.box}
        if not sightings and name != CHIP:
            sightings = self._by_name(name, useful)
        places = {(target, target.box) for target in sightings.values()}

        def is_there(found: Target) -> bool:
            return any(found == own and found.box and box and boxes.same_place(found.box, box) for own, box in places)

        shown = [any(map(is_there, self._found_on(scene))) for scene in useless]
        return Button(channel, sightings, sum(shown) > STAYS_SHARE * len(shown), bool(presses))

    def _starters(self) -> dict[str, Button]:
        openings = self._recording.openings
        if not openings:
            return self._starters_by_words()
        stages = {snapshot: scene.stage for snapshot, scene in self._recording.scenes().items()}
        named = [dict(_names(opening, stages)) for opening in openings]
        recent = named[1:][-RECENT_OPENINGS:] or named
        usual = Counter(tuple(steps) for steps in recent).most_common(1)[0][0]
        self.chip_at_first_only = CHIP in named[0] and CHIP not in usual
        buttons = {}
        for name in (NEW_ROUND, CHIP, PLACE_BET, DEAL):
            presses = [steps[name] for steps in named if name in steps]
            if name == CHIP:
                presses = [trial for trial in presses if trial.target == presses[-1].target]
            if name in usual or (presses and name == CHIP):
                buttons[name] = self._button(name, presses, is_starter=True)
        return buttons

    def _starters_by_words(self) -> dict[str, Button]:
        buttons = {name: self._button(name, (), is_starter=True) for name in (*STARTERS, vocabulary.NEW_GAME)}
        found = {name: button for name, button in buttons.items() if button.sightings}
        new_game = found.pop(vocabulary.NEW_GAME, None)
        if new_game and not new_game.stays:
            found.setdefault(NEW_ROUND, new_game)
        # Beside a deal, a plain "Bet" more often raises the bet than places it.
        if DEAL in found and PLACE_BET in found and [text.casefold() for text in found[PLACE_BET].wordings] == ["bet"]:
            del found[PLACE_BET]
        for stand_in in (PLACE_BET, NEW_ROUND):
            if DEAL not in found and stand_in in found:
                found[DEAL] = found.pop(stand_in)
        return found

    def _actions(self, roles: Roles) -> dict[str, Button]:
        """An action that was never pressed is taken by its words, unless words must stand for a channel."""
        named = {target.named for scene in self.deciding for target in self._found_on(scene) if target.plated}
        actions = {action for possible in roles.possible.values() for action in possible}
        is_wired = any(target.channel is not None for target in roles.possible)
        if not is_wired:
            actions |= {name for name in named if name and name not in targets.STARTING_ORDER}
        buttons = {}
        for action in sorted(actions, key=lambda action: (action not in self._primer.required_actions, action)):
            target = roles.target_of(action)
            presses = [trial for trial in self._recording.trials if trial.target == target]
            button = self._button(action, presses, is_starter=False)
            is_anothers = not presses and any(seen in roles.possible for seen in button.sightings.values())
            if (presses or (button.sightings and not is_wired)) and not is_anothers:
                buttons[action] = button
        return buttons

    def _search_box(self, name: str, sought: dict[str, Button]) -> Box | None:
        """Returns the widest box in which a run finds the button. Neighbours share one, since each box costs a search."""
        own = sought[name]
        height = min(target.box[3] for target in own.sightings.values() if target.box)
        groups = boxes.clusters(sought.values(), lambda a, b: self._are_neighbours(a.box, b.box, height))
        shared = boxes.around(button.box for group in groups if any(own is one for one in group) for button in group)
        height = min(t.box[3] for b in sought.values() for t in b.sightings.values() if t.box)
        size = self._recording.readers.size
        tried = spread(list(own.sightings), _SCREENS_TRIED)
        candidates = [boxes.padded(shared, across * height, down * height) for across, down in _SEARCH_MARGINS]
        usable = None
        for box in (boxes.clipped(box, size) for box in (*candidates, boxes.padded(own.box, height, height / 2))):
            finder = ControlFinder({name: Control(box, tuple(own.wordings))})
            if not all(finder.find(snapshot.screen) for snapshot in tried):
                continue
            # A deal that is greyed out and pushed aside would make a busy machine look idle.
            busy = spread(self._busy, _SCREENS_TRIED)
            if name not in STARTERS or not any(finder.find(scene.snapshot.screen) for scene in busy):
                return box
            usable = usable or box
        return usable

    @staticmethod
    def _are_neighbours(one: Box, other: Box, height: int) -> bool:
        across, down = boxes.gaps(one, other)
        return bool((down < 1.5 * height and across < 20 * height) or (across < 0 and down < 3 * height))

    def _is_sought(self, name: str, button: Button) -> bool:
        """A chip says nothing of what the machine waits for, and an amount on one is not always read."""
        if name == CHIP:
            return button.moves and all(_WORDS_ALONE.fullmatch(target.text) for target in button.sightings.values())
        # To a run, a screen with Deal and no action on it is the end of a round. So if Deal stays, Hit is sought too.
        deal_misleads = any(one.moves and one.stays for other, one in self.buttons.items() if other in STARTERS)
        return button.moves or not button.stays or (deal_misleads and name in self._primer.required_actions)

    def settings(self) -> dict[str, dict[str, Any]]:
        """Words are looked for where they tell what the machine is waiting for, or where they move."""
        sought = {
            name: button
            for name, button in self.buttons.items()
            if button.sightings and all(button.wordings) and self._is_sought(name, button)
        }
        settings = {}
        for name, button in self.buttons.items():
            setting: dict[str, Any] = {}
            if button.channel is not None:
                setting["channel"] = button.channel
            if name in sought and (box := self._search_box(name, sought)):
                setting |= {"text": button.wordings, "box": box}
                if len(button.wordings) == 1:
                    setting["text"] = button.wordings[0]
            elif button.channel is None:
                setting["click"] = button.usual_place
            settings[name] = setting
        return settings
