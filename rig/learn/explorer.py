"""Plays a machine that has no profile, by trying its controls. It presses only what `targets` finds safe."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from rig.cabinet.buttons import CHIP, DEAL, NEW_ROUND
from rig.cabinet.primer import Stage
from rig.learn import slots, targets
from rig.learn.buttons import RECENT_OPENINGS
from rig.learn.captions import Caption, words_of
from rig.learn.discs import discs
from rig.learn.money import Money, find_money
from rig.learn.opening import Opening
from rig.learn.prober import Prober
from rig.learn.questions import Choice, Question, Unanswered
from rig.learn.recording import Recording, Round, Scene, Trial
from rig.learn.roles import Roles, find_roles
from rig.learn.targets import STARTING_ORDER, Target
from rig.learn.vocabulary import REBETS, meter_named
from rig.schema.regions import Box, Place

MOST_DECISIONS = 16
MOST_STEPS = 8
"""The presses with an effect that one deal may need, with those that led nowhere."""
MOST_TRIES = 3
"""Of an action that the machine need not offer."""
MOST_TRIES_UNAIDED = 8
AMPLE_STAKES = 40
"""A raised bet may stand for good, so it is risked only with credits for so many rounds."""
SECOND_TRIES = 2
"""How often everything is tried again, in case the machine was only slow."""
WIRED_STEPS = 24
"""Among channels, each that changes the bet is a step."""


def _shows_no_bet(scene: Scene) -> bool:
    bets = [figure.value for figure in scene.snapshot.figures if meter_named(figure.label) == "bet"]
    return 0 in bets


class Explorer:
    """`channels` are those that it may try. With none, it touches the screen.

    `may_deal` is asked with the screen before each press that could stake money. `ask` puts a question to the operator.
    """

    def __init__(
        self,
        recording: Recording,
        prober: Prober,
        channels: Sequence[int],
        may_deal: Callable[[Scene], bool],
        ask: Callable[[Question], Place | None],
    ) -> None:
        self._recording = recording
        self._primer = recording.primer
        self._draw = self._primer.slots and self._primer.slots.draw
        """The action whose button may also deal."""
        self._prober = prober
        self._channels = [targets.of_channel(channel) for channel in channels]
        self._may_deal, self._ask = may_deal, ask
        self._pointed_actions: dict[str, Target] = {}
        self._pointed_starters: list[tuple[Target, Stage]] = []
        """What the operator has said to press, and at which stage. It is tried at the others last."""
        self._asked_for: set[str] = set()
        self._tries: Counter[str] = Counter()
        self._ignored: Counter[Target] = Counter()
        self._other_screen: Scene | None = None
        """The last one from the other side of a deal, which shows what buttons have come since."""
        self._money: Money | None = None
        self.roles = Roles({})

    def _may_raise_the_stake(self) -> bool:
        lays_each_bet = any(target.named == CHIP for target in self._usual_opening())
        return self._money is None or lays_each_bet or self._money.stakes_left >= AMPLE_STAKES

    def untried(self) -> list[str]:
        """Returns the actions that are not known yet, and that may still be found."""
        extras = [action for action in self._primer.extra_actions if self._tries[action] < MOST_TRIES]
        if not self._may_raise_the_stake():
            extras = [action for action in extras if action not in self._primer.staking_actions]
        return [action for action in (*self._primer.required_actions, *extras) if not self.roles.target_of(action)]

    def rounds(self) -> Iterator[list[Round]]:
        """Yields all the rounds so far after each, until no more may be dealt. Raises Unanswered if it finds no way on."""
        self._prober.lookout.look_again()
        scene: Scene | None = self._prober.settle()
        while scene:
            scene = self._play_out(scene)
            rounds = self._recording.rounds()
            self._money = find_money(self._recording, rounds)
            self.roles = find_roles(self._recording, rounds, self._money)
            yield rounds
            scene = self._deal(scene)

    def _press(self, target: Target, scene: Scene) -> Scene | None:
        after = self._prober.press(target, scene)
        if after is None:
            self._ignored[target] += 1
        return after

    def _new_captions(self, scene: Scene) -> list[Caption]:
        """Returns those that have come since the other side of the deal. Before any deal, none has."""
        if self._other_screen is None:
            return []
        stayed = {caption.letters for caption in self._other_screen.snapshot.captions}
        return [caption for caption in scene.snapshot.captions if caption.letters not in stayed]

    def _unknown_words(self, scene: Scene, found: Sequence[Target]) -> list[Target]:
        """Words that mean nothing to the rig are tried only if they came with this part of the round.

        What cashes out or opens a menu stays in view.
        """
        unknown = [target for target in found if target.named is None]
        if self._other_screen is None:
            plated = [caption for caption in scene.snapshot.captions if caption.plated and caption.is_wordy]
            return [target for target in unknown if [target.box] == [caption.box for caption in plated]]
        new = {caption.box for caption in self._new_captions(scene)}
        return [target for target in unknown if target.box in new]

    # In a round

    def _candidates(self, action: str, scene: Scene) -> list[Target]:
        known = self.roles.may_be(action)
        if self._channels:
            starters = {step.target for opening in self._recording.openings[-1:] for step in opening}
            free = [target for target in self._channels if target not in self.roles.possible and target not in starters]
            if self.roles.target_of(action):
                return known
            free.sort(key=self._ignored.__getitem__)
            if action == self._draw:
                free = [*(opening[-1].target for opening in self._recording.openings[-1:]), *free]
            if action in self._primer.required_actions:
                return [*known, *free]
            # A channel that may be either answer to a question is told best by finding the other.
            return [*free, *known]
        if action in self._pointed_actions:
            return [self._pointed_actions[action]]
        if self._primer.slots and action in self._primer.slots.marks:
            return slots.markers(action, scene, self._primer.slots, self.roles.possible)
        found = targets.on_screen(scene.snapshot.captions, self._primer)
        free = [target for target in found if target not in self.roles.possible]
        likely = [target for target in found if target in known] + [target for target in free if target.named == action]
        if action == self._draw:
            likely += [target for target in free if target.named == DEAL]
        if likely or action not in self._primer.required_actions or self.roles.target_of(action):
            return likely
        return self._unknown_words(scene, free)

    def _is_lost(self, action: str, scene: Scene) -> bool:
        """Whether the rig cannot do without an action, and is not likely to find it on the screen by itself."""
        if self._channels or action not in self._primer.required_actions or self.roles.may_be(action):
            return False
        if (self._pointed_actions or self._pointed_starters) and not self._candidates(action, scene):
            return True
        return self._tries[action] > MOST_TRIES_UNAIDED

    def _decide(self, scene: Scene, taken: list[str], answered: Target | None) -> Scene | None:
        """Makes one press that has an effect. `answered` has been pressed on these cards already."""
        tried: list[tuple[Target, Box | None]] = []
        to_try = self.untried()
        if self._money is None:
            # The usual stake must be seen first.
            to_try = [action for action in to_try if action not in self._primer.staking_actions]
        for action in self._primer.choices(scene.table, to_try, taken):
            # Where no card could be held, these may be a result, and the draw's button would then deal.
            if action == self._draw and not taken and not self._may_deal(scene):
                return None
            self._tries[action] += 1
            if self._is_lost(action, scene) and action not in self._asked_for:
                self._ask_for_action(action, scene)
            for target in self._candidates(action, scene):
                if target == answered or (target, target.box) in tried:
                    continue
                tried.append((target, target.box))
                if after := self._press(target, scene):
                    self._recording.trials.append(Trial(target, scene.snapshot, after.snapshot))
                    scene.snapshot.was_pressed = True
                    taken.append(action)
                    return after
        return None

    def _play_out(self, scene: Scene) -> Scene:
        """Returns the screen at which no decision is left, or at which none could be made."""
        taken: list[str] = []
        answered = decided_on = None
        for _ in range(MOST_DECISIONS):
            if scene.stage is not Stage.DECISION or self._offers_a_new_round(scene):
                break
            after = self._decide(scene, taken, answered)
            if after is None:
                break
            if taken[-1] == self._draw and after.stage is Stage.DECISION:
                # Five new cards: the last were a result, or these are.
                taken = []
            # After a split, one button may be needed twice on the same cards.
            is_split = any(len(hands) > 1 for hands in scene.table.values())
            answered = None
            if after.ranks == scene.ranks and not is_split:
                answered = self._recording.trials[-1].target
            decided_on, scene = scene, after
        self._other_screen = decided_on or self._other_screen
        return scene

    def _offers_a_new_round(self, scene: Scene) -> bool:
        """A round may end with its cards as they were at a decision. The first button of a deal has then come back."""
        if self._channels or not self._recording.openings or self._other_screen is None:
            return False
        first = self._recording.openings[-1][0].target
        in_play = [trial.before for trial in self._recording.trials[-3:]]
        shown = [first in targets.on_screen(screen.captions, self._primer) for screen in (scene.snapshot, *in_play)]
        return shown[0] and len(shown) > 1 and not any(shown[1:])

    def _stand_if_offered(self, scene: Scene) -> Scene:
        """A table may be misread as finished, as when split hands lie close. A known button then still ends the round."""
        if self._primer.slots:
            return scene
        endings = [
            self.roles.target_of(action)
            for action in self._primer.required_actions
            if action in self._primer.ending_actions
        ]
        for _ in range(MOST_DECISIONS):
            if scene.stage in (Stage.BARE, Stage.DECISION):
                break
            offered = self._channels or targets.on_screen(scene.snapshot.captions, self._primer)
            target = next((target for target in offered if target in endings), None)
            if target is None or not (after := self._press(target, scene)):
                break
            scene = after
        return scene

    # Between rounds

    def _starters(self, scene: Scene, opening: Opening) -> list[Target]:
        if self._channels:
            starters = [step.target for opening in self._recording.openings[-1:] for step in opening[-1:]]
            free = [target for target in self._channels if target not in self.roles.possible]
            return list(dict.fromkeys([*starters, *free, *self.roles.possible]))
        found = targets.on_screen(scene.snapshot.captions, self._primer)
        draws = [target for target in found if target.named and target.named == self._draw]
        found = [target for target in found if target not in self.roles.possible or target.named in STARTING_ORDER]
        # A chip stays where it was, and its amount is not always read.
        found += [target for target in opening.usual if target.named == CHIP and target not in found]
        if not opening.usual and scene.stage is not Stage.DECISION:
            found += discs(scene.snapshot.screen, scene.snapshot.captions)
        ordered = [target for name in STARTING_ORDER for target in found if target.named == name]
        # Words with no plate are more often a prompt than a button.
        ordered.sort(key=lambda target: not target.plated and target.named not in (CHIP, DEAL))
        ordered = self._with_rebets_last(ordered)
        if _shows_no_bet(scene):
            # Some games deal for nothing, and then no figure would ever be seen to be the credits.
            ordered.sort(key=lambda target: target.named not in (NEW_ROUND, CHIP))
        if not any(target.named == DEAL for target in ordered):
            ordered = [*(replace(target, named=DEAL) for target in draws), *ordered]
        pointed = [target for target, stage in self._pointed_starters if stage is scene.stage]
        elsewhere = [target for target, _ in self._pointed_starters if target not in pointed]
        return [*pointed, *ordered, *self._unknown_words(scene, found), *elsewhere, *self._last_resorts(scene)]

    def _with_rebets_last(self, starters: list[Target]) -> list[Target]:
        """A rebet does nothing on a fresh machine, so the first deal's own buttons go before it if they are offered."""
        first = [trial.target for opening in self._recording.openings[:1] for trial in opening]
        if not first or first[-1] not in starters:
            return starters
        return sorted(starters, key=lambda target: not REBETS.isdisjoint(words_of(target.text)))

    def _last_resorts(self, scene: Scene) -> list[Target]:
        """Such words as "Close" are safe on what came up with a result, and nowhere else."""
        if scene.stage is Stage.BARE:
            return []
        return targets.dismissals(self._new_captions(scene))

    def _step(self, scene: Scene, opening: Opening) -> Scene | None:
        """Makes one press toward a deal that has an effect."""
        most_steps = MOST_STEPS
        if self._channels:
            most_steps = WIRED_STEPS
        if len(opening.steps) >= most_steps:
            return None
        offered = opening.to_try(self._starters(scene, opening), scene.stage)
        deal = next((target for target in offered if target.named == DEAL), None)
        unseen: list[Target] = []
        for target in offered:
            if after := self._press(target, scene):
                opening.add(target, scene, after)
                return after
            opening.ignored.append(target)
            if deal is None or not target.may_not_show:
                continue
            # Only the deal can tell whether such a press was taken.
            unseen = [*(earlier for earlier in unseen if earlier in opening.usual), target]
            if after := self._press(deal, scene):
                for taken in unseen:
                    opening.add(taken, scene, scene)
                opening.add(deal, scene, after)
                return after
        return None

    def _usual_opening(self) -> list[Target]:
        """The commonest of late, and then the shortest. The first deal began from a fresh machine, so it is no guide."""
        recent = self._recording.openings[1:][-RECENT_OPENINGS:]
        times = Counter(tuple(trial.target for trial in opening) for opening in recent)
        return list(max(times, key=lambda presses: (times[presses], -len(presses)), default=()))

    def _deal(self, scene: Scene) -> Scene | None:
        """Returns the screen after the next deal, or None if it may not be staked."""
        dealt_before = len(self._recording.rounds())
        opening = Opening(self._usual_opening())
        second_tries = 0
        while len(self._recording.rounds()) == dealt_before:
            if not self._may_deal(scene):
                return None
            if after := self._step(scene, opening):
                scene = after
                continue
            second_tries += 1
            if second_tries > SECOND_TRIES:
                self._ask_the_way(scene)
            else:
                self._prober.lookout.await_change(self._prober.pace.patience(Stage.BUSY))
            self._prober.lookout.look_again()
            scene = self._play_out(self._stand_if_offered(self._prober.settle()))
            opening = opening.resumed()
        if needed := opening.needed():
            for trial in needed:
                trial.before.was_pressed = True
            self._recording.openings.append(needed)
            self._other_screen = self._recording.scenes()[needed[-1].before]
        self._prober.pace.rounds += 1
        return scene

    # With the operator's help

    def _where(self, text: str, scene: Scene, setting: str) -> Question:
        choices = [Choice(caption.box, caption.text) for caption in scene.snapshot.captions if caption.plated]
        return Question(text, scene.snapshot.screen, setting, choices)

    def _ask_for_action(self, action: str, scene: Scene) -> Question | None:
        """Returns the question if it was not answered."""
        self._asked_for.add(action)
        question = self._where(f"No button was found to {action}. Where is it?", scene, f"buttons.{action}")
        place = self._ask(question)
        if place is None:
            return question
        self._pointed_actions[action] = targets.pointed(place, action)
        return None

    def _ask_for_starter(self, scene: Scene) -> Question | None:
        """Returns the question if it was not answered."""
        question = self._where(
            "Nothing that is safe to try dealt a round. What is pressed next?", scene, "buttons.deal"
        )
        place = self._ask(question)
        if place is None:
            return question
        self._pointed_starters.append((targets.pointed(place), scene.stage))
        return None

    def _ask_the_way(self, scene: Scene) -> None:
        """Raises Unanswered unless the operator says what to press on a screen that nothing moves on from."""
        question: Question | None
        if self._channels:
            text = "None of the channels moved the game on from this screen. Which one does?"
            question = Question(text, scene.snapshot.screen, "buttons")
        elif scene.stage is Stage.DECISION:
            wanted = self._primer.choices(scene.table, (), ())
            question = self._ask_for_action(next(one for one in wanted if one in self._primer.required_actions), scene)
        else:
            question = self._ask_for_starter(scene)
        if question:
            raise Unanswered(question)
