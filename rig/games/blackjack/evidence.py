"""One round's screens, sorted by what they show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rig.cabinet.round import Round, Scene
from rig.cabinet.still import Phase
from rig.games.blackjack.phrases import statements
from rig.games.blackjack.profile import Profile
from rig.games.blackjack.settings import ACTIONS
from rig.games.blackjack.sightings import carry_cards, is_plain, new_cards, plain_tables
from rig.games.blackjack.view import View

END_UNSEEN = "the end of the round was not seen"


@dataclass(frozen=True)
class Evidence:
    round: Round[View]
    dealing: Sequence[Scene[View]]
    """The screens with only some of the first cards."""
    playing: Sequence[Scene[View]]
    """From the whole deal to the last screen that adds anything to the table."""
    clearing: Sequence[Scene[View]]
    """Those after it, with the same cards or fewer."""

    @classmethod
    def of(cls, round: Round[View]) -> "Evidence":
        tables = plain_tables(round.scenes)
        first = next((place for place in range(len(tables)) if _is_dealt(tables[place:])), len(tables))
        last = first
        for place in range(first + 1, len(tables)):
            if _adds_something(tables[place - 1].view, tables[place]):
                last = place
        return cls(round, tables[:first], tables[first : last + 1], tables[last + 1 :])

    @property
    def views(self) -> list[View]:
        return [scene.view for scene in self.playing]

    @property
    def finished(self) -> bool:
        return self.playing[-1].view.phase is not Phase.DECISION

    @property
    def results(self) -> list[View]:
        """Each sight of the whole finished table."""
        last = self.playing[-1].view
        return [last, *(scene.view for scene in self.clearing if not new_cards(scene.view, last))]

    @property
    def results_at_rest(self) -> list[View]:
        """Those on which nothing more was to come: the idle ones, or else the last."""
        results = self.results
        return [view for view in results if view.phase is Phase.IDLE] or results[-1:]

    @property
    def lingering(self) -> list[Scene[View]]:
        """The later screens that plainly show this round's table. An attract screen's sample round is not one."""
        final = self.results[-1]
        later = carry_cards([Scene(final, ()), *self.round.lingering], sorts=True)[1:]
        plain = [scene for scene in later if scene.view.phase is Phase.IDLE and is_plain(scene.view)]
        return [scene for scene in plain if len(new_cards(final, scene.view)) < 2]

    def shows_result(self, profile: Profile) -> bool:
        """Whether the last cards were seen at rest or under a message, and not in the middle of being dealt."""
        earlier: Mapping[str, str | None] = {}
        if self.round.before:
            earlier = self.round.before.messages
        for view in self.results:
            if view.phase is Phase.IDLE:
                return True
            for region, text in view.messages.items():
                if text and text != earlier.get(region) and statements(text, profile):
                    return True
        return False

    def place_of(self, view: View) -> int:
        """Which of all the round's scenes this is."""
        return next(place for place, scene in enumerate(self.round.scenes) if scene.view.still is view.still)


def _is_dealt(scenes: Sequence[Scene[View]]) -> bool:
    """Whether the first of these screens has the whole deal, or is all that will be seen of it."""
    view = scenes[0].view
    if len(view.player_cards) >= 2 and view.dealer.faces:
        return True
    lamps_came_early = view.phase is Phase.DECISION and len(scenes) > 1 and not scenes[1].presses
    return view.phase is not Phase.BUSY and not lamps_came_early


def _adds_something(earlier: View, scene: Scene[View]) -> bool:
    later = scene.view
    if Phase.DECISION in (earlier.phase, later.phase) or new_cards(earlier, later):
        return True
    if any(press.button in ACTIONS for press in scene.presses):
        return True
    # The machine comes to rest with the cards that it had while it was busy.
    return earlier.phase is Phase.BUSY and later.phase is Phase.IDLE and not new_cards(later, earlier)
