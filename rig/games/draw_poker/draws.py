"""Checks the cards of a round: that they stay as dealt, that the holds are the player's, and that the draw obeys them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from rig.cabinet.course import DISPLAY, RESTORE
from rig.cabinet.round import Scene
from rig.games.draw_poker import clauses
from rig.games.draw_poker.clauses import DECK, HOLD, ORDER
from rig.games.draw_poker.combinations import HAND_SIZE
from rig.games.draw_poker.evidence import Evidence
from rig.games.draw_poker.paytable import Paytable
from rig.games.draw_poker.profile import HAND, HELD_SIGNS
from rig.games.draw_poker.steps import HOLD_BUTTONS, PLACES, Held, drawn_from, toggled
from rig.games.draw_poker.view import View, changed_places
from rig.judging.agreement import pictures_differ
from rig.judging.notes import Breach, Cause, Defect, Notes
from rig.schema.cards import JOKER
from rig.schema.result import Exhibit

MAY_BE_MISREAD = "one card was read in two ways, and its pictures do not plainly differ"
READ_ALIKE = "two cards that look different were read alike"


def _listed(cards: Sequence[str], places: Iterable[int]) -> str:
    return " ".join(cards[place] for place in sorted(places)) or "nothing"


def _exhibits(*views: View) -> tuple[Exhibit, ...]:
    return tuple(exhibit for view in views for exhibit in view.still.exhibits(HAND, *HELD_SIGNS))


def _plainly_differ(
    earlier: View, later: View, places: Iterable[int], later_places: Iterable[int] | None = None
) -> bool:
    before, after = earlier.still.rows[HAND].pictures, later.still.rows[HAND].pictures
    if len(before) != HAND_SIZE or len(after) != HAND_SIZE:
        return False
    places = list(places)
    return any(pictures_differ(before[a], after[b]) for a, b in zip(places, later_places or places, strict=True))


class DrawCheck:
    """Writes to `notes`. Only the first thing that is wrong with the draw is a finding, since the rest follows from it."""

    def __init__(self, evidence: Evidence, paytable: Paytable, notes: Notes) -> None:
        self._evidence, self._paytable, self._notes = evidence, paytable, notes
        self._last_decision = evidence.deciding[-1].view
        self._unanswered: Held = frozenset()
        """The holds that were pressed, and whose signs have yet to change. A slow machine may show something else first."""
        self.kept: Held = frozenset(place for place in PLACES if evidence.dealt[place] == evidence.final[place])

    def run(self) -> None:
        evidence, notes = self._evidence, self._notes
        for earlier, later in pairwise(evidence.deciding):
            self._check_decision(earlier.view, later)
        if notes.clean:
            self._check_holds()
        if notes.clean:
            self._check_deck()
        if notes.clean:
            self._check_order()
        for earlier_result, later_result in pairwise(evidence.results):
            self._check_unchanged(earlier_result, later_result, DISPLAY, "after the draw")
        if notes.clean:
            notes.checked |= {DECK, HOLD}

    def _fail(self, topic: str, defect: Defect, context: str, expected: str, observed: str, *views: View) -> Breach:
        breach = Breach(topic, context, expected, observed, _exhibits(*views), defect=defect)
        self._notes.fail(breach)
        return breach

    def _check_unchanged(self, earlier: View, later: View, topic: str, context: str) -> None:
        if changed := changed_places(earlier, later):
            breach = self._fail(
                topic, clauses.CARDS_CHANGE, context, earlier.description, later.description, earlier, later
            )
            if not _plainly_differ(earlier, later, changed) and breach in self._notes.breaches:
                self._notes.withdraw(breach, MAY_BE_MISREAD, Cause.CONTRADICTED)

    def _scenes_between(self, earlier: View, later: Scene[View]) -> list[Scene[View]]:
        scenes = self._evidence.round.scenes
        start = next(place for place, scene in enumerate(scenes) if scene.view is earlier)
        end = next(place for place, scene in enumerate(scenes) if scene is later)
        return scenes[start + 1 : end + 1]

    def _check_decision(self, earlier: View, later: Scene[View]) -> None:
        between = self._scenes_between(earlier, later)
        outage = next((scene.outage for scene in between if scene.outage), None)
        topic, context = HOLD, "before the draw"
        if outage:
            topic, context = RESTORE, f"after the {outage} line was broken"
        self._check_unchanged(earlier, later.view, topic, context)
        before, after = earlier.held, later.view.held
        if before is None or after is None or not self._evidence.has_every_press:
            return
        pressed = [press.button for scene in between for press in scene.presses if press.button in HOLD_BUTTONS]
        # A press may be lost, or be made again because it seemed to be.
        asked = frozenset(map(HOLD_BUTTONS.index, pressed))
        awaited, self._unanswered = self._unanswered, (self._unanswered | asked) - (before ^ after)
        if (before ^ after) <= asked | awaited:
            return
        if len(before ^ after) == len(asked) == 1 and not outage:
            other = HOLD_BUTTONS[min(before ^ after)]
            self._notes.doubt(
                f"{pressed[0]} did what {other} should: the machine's buttons are crossed, or the bench's wires are",
                Cause.CONTRADICTED,
                setting=f"buttons.{pressed[0]}",
            )
            return
        cards = self._evidence.dealt
        expected, observed = _listed(cards, toggled(before, pressed)), _listed(cards, after)
        self._fail(topic, clauses.HOLDS_CHANGE, context, expected, observed, earlier, later.view)

    def _holds_at_the_draw(self) -> tuple[Held | None, bool]:
        """Returns what was last shown as held, and whether nobody can have changed that since."""
        evidence, shown = self._evidence, self._last_decision.held
        held_since = any(press.button in HOLD_BUTTONS for scene in evidence.drawing for press in scene.presses)
        if evidence.has_every_press and not held_since:
            return shown, True
        if evidence.result.held and evidence.result.held == shown:
            return shown, True
        return shown, False

    def _check_holds_by_presses(self) -> None:
        """With no signs to go by, a draw can pass but cannot fail: a press may be lost, or the machine hold by itself."""
        evidence, last = self._evidence, self._last_decision
        pressed = toggled(frozenset(), (press.button for scene in evidence.round.scenes for press in scene.presses))
        if evidence.has_every_press and self.kept == pressed:
            return
        if last.has_old_signs and self.kept in (last.signs, frozenset()):
            return
        self._notes.doubt("no HELD signs were read that would say why these cards stayed", setting=f"{HAND}.held")

    def _check_holds(self) -> None:
        evidence = self._evidence
        held, is_certain = self._holds_at_the_draw()
        if held is None:
            self._check_holds_by_presses()
            return
        views = self._last_decision, evidence.result
        topic = RESTORE if any(scene.outage for scene in evidence.drawing) else HOLD
        context = f"{' '.join(evidence.dealt)} with {_listed(evidence.dealt, held)} held"
        if replaced := held - self.kept:
            if not is_certain and evidence.result.held == self.kept and self.kept:
                return
            expected, observed = _listed(evidence.dealt, replaced), _listed(evidence.final, replaced)
            breach = self._fail(topic, clauses.HELD_CARD_REPLACED, context, expected, observed, *views)
            if not is_certain:
                self._notes.withdraw(breach, "the player may have let the card go unseen", Cause.CONTRADICTED)
            elif not _plainly_differ(*views, replaced):
                self._notes.withdraw(breach, MAY_BE_MISREAD, Cause.CONTRADICTED)
        elif is_certain and (stayed := self.kept - held):
            breach = self._fail(
                topic, clauses.DISCARD_STAYS, context, "a new card", _listed(evidence.final, stayed), *views
            )
            if _plainly_differ(*views, stayed):
                self._notes.withdraw(breach, READ_ALIKE, Cause.CONTRADICTED)

    def _check_deck(self) -> None:
        evidence = self._evidence
        views = self._last_decision, evidence.result
        sightings = [(card, views[0], place) for place, card in enumerate(evidence.dealt)]
        sightings += [(evidence.final[place], views[1], place) for place in PLACES if place not in self.kept]
        counts = Counter(card for card, _, _ in sightings)
        context = f"{' '.join(evidence.dealt)}, drawn to {' '.join(evidence.final)}"
        jokers = counts.pop(JOKER, 0)
        if jokers > self._paytable.jokers:
            expected = f"{self._paytable.jokers or 'no'} joker"
            self._fail(DECK, clauses.UNDECLARED_JOKER, context, expected, f"{jokers} joker(s)", *views)
        for card in (card for card, count in counts.items() if count > 1):
            (_, one, here), (_, other, there), *_ = (sighting for sighting in sightings if sighting[0] == card)
            came_back = one is not other and here not in self.kept
            defect = clauses.DISCARD_RETURNS if came_back else clauses.CARD_TWICE
            breach = self._fail(DECK, defect, context, f"one {card}", f"{card} again", *views)
            if _plainly_differ(one, other, [here], [there]):
                self._notes.withdraw(breach, READ_ALIKE, Cause.CONTRADICTED)

    def _check_order(self) -> None:
        evidence, deck = self._evidence, self._evidence.round.stacked
        if not deck:
            return
        if any(wanted != card for wanted, card in zip(deck, evidence.dealt, strict=False)):
            self._notes.doubt("not tested: the machine did not deal the stacked deck", Cause.UNTESTED)
            return
        if len(deck) <= HAND_SIZE:
            return
        due = [card for place, card in enumerate(drawn_from(deck, self.kept)) if place not in self.kept and card]
        drawn = [evidence.final[place] for place in PLACES if place not in self.kept]
        # The new cards may be laid in any order.
        if not Counter(due) - Counter(drawn):
            self._notes.checked |= {ORDER} if due else set()
            return
        topic = RESTORE if evidence.round.outage else ORDER
        context = f"the draw to {_listed(evidence.dealt, self.kept)}, from a stacked deck"
        self._fail(
            topic, clauses.OUT_OF_ORDER, context, " ".join(due), " ".join(drawn), self._last_decision, evidence.result
        )
