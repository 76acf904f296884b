"""Explains one round: finds each legal game that fits its screens and presses, or where they all break."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from rig.cabinet.course import Course, Moment, Record
from rig.cabinet.round import Round, Scene, without
from rig.cabinet.still import Phase
from rig.games.blackjack import dealer, deck, hands
from rig.games.blackjack.changes import changed_card
from rig.games.blackjack.dead_ends import Diagnosis
from rig.games.blackjack.engine import deal_order
from rig.games.blackjack.evidence import END_UNSEEN, Evidence
from rig.games.blackjack.hands import SIDE_BETS
from rig.games.blackjack.judge import Judge
from rig.games.blackjack.offers import was_lit
from rig.games.blackjack.position import ANSWERS, Table
from rig.games.blackjack.presses import attempts
from rig.games.blackjack.profile import Profile
from rig.games.blackjack.search import DeadEnd, Leg, Route, Search
from rig.games.blackjack.settings import Action
from rig.games.blackjack.sightings import unread_seat
from rig.games.blackjack.timeline import Shown, timeline
from rig.games.blackjack.view import View
from rig.judging.cards import missing
from rig.judging.notes import Breach, Cause, Doubt


def _record_of_screens(round: Round[View], bet: Decimal) -> Record:
    """For a round that was not explained: the last cards that were seen."""
    last = next(scene.view for scene in reversed(round.scenes) if scene.view.cards)
    return Record(bet, hands=tuple(hand.cards for hand in last.hands), dealer=last.dealer.cards)


@dataclass(frozen=True)
class Explainer:
    profile: Profile
    bet: Decimal
    habits: frozenset[str]
    evidence: Evidence
    wiring: Mapping[str, Action]
    """Any button that is to be taken for another."""

    @property
    def _round(self) -> Round[View]:
        return self.evidence.round

    def courses(self) -> list[Course]:
        """Each legal game that fits; or, if none does, one course that says where the explanation breaks."""
        views = [scene.view for scene in (*self._round.scenes, *self._round.lingering)]
        if obstacle := deck.joker(views) or self._unreadable():
            return [self._broken(obstacle)]
        if change := self._change_outside_play():
            return [self._broken(change)]
        courses = []
        broken = []
        legs = self._legs()
        for dealers_hand in self._dealers_hands():
            table = self._table(dealers_hand)
            search = Search(table, asks_unseen=not set(ANSWERS) & set(self.profile.options))
            found = search.run(legs)
            if isinstance(found, DeadEnd):
                broken.append(self._dead_end(table, legs, found))
                continue
            for route in found:
                courses.append(
                    Judge(self.profile, self.habits, self.evidence, table, dealers_hand, _shown(legs, route)).course()
                )
        return courses or broken[:1]

    def _broken(self, cause: Breach | Doubt) -> Course:
        course = Course(_record_of_screens(self._round, self.bet))
        course.notes.add(cause)
        # The credits at the first decision still say what became of the last round's pay.
        first = next((scene.view for scene in self._round.scenes if scene.view.phase is not Phase.BUSY), None)
        if first and first.phase is Phase.DECISION and first.fresh_deal and self._round.driven:
            course.moments.append(Moment(first, (self.bet,)))
        return course

    def _unreadable(self) -> Doubt | None:
        views = self.evidence.views
        if not views:
            return Doubt(Cause.UNREAD, END_UNSEEN, setting="timing.still")
        for view in views:
            if seat := unread_seat(view):
                reason = f"a card in {seat.region} was not read"
                return Doubt(Cause.UNREAD, reason, setting=f"{seat.region}.box", frame=view.still.frame)
        first = views[0]
        if len(first.player_cards) < 2 or not first.dealer.named:
            reason = f"the first screen of the round lacks cards: {first.description}"
            return Doubt(Cause.UNREAD, reason, setting="screen.card", frame=first.still.frame)
        if not (first.fresh_deal or self._round.before or self._round.dealt_by_rig):
            return Doubt(Cause.UNREAD, "the round was joined after its first decision")
        return None

    def _change_outside_play(self) -> Breach | Doubt | None:
        """A card of the deal, or of the dealer's, that does not stay. The search follows the player's cards in play."""
        evidence = self.evidence
        for earlier, later in pairwise([*evidence.dealing, *evidence.playing]):
            being_dealt = any(earlier is scene for scene in evidence.dealing)
            lost = missing(earlier.view.dealer.named, later.view.dealer.named)
            if lost or (being_dealt and missing(earlier.view.player_cards, later.view.player_cards)):
                if len(earlier.view.dealer.named) > 1 and later.view.phase is Phase.DECISION and not later.outage:
                    return dealer.exposed_hole_card([earlier.view, later.view], self.profile.rules)
                return changed_card(earlier.view, later, self._round.stacked)
        return None

    def _legs(self) -> list[Leg]:
        """The screens that the search must come to.

        A busy one that the next screen bears out adds nothing, and nor does one on which a press awaits its answer.
        """
        playing = self.evidence.playing
        needless = [scene for scene, later in pairwise(playing) if _is_on_the_way(scene.view, later)]
        scenes = without(playing, needless)
        while waits := _waits_for_answers(scenes):
            scenes = without(scenes, waits)
        legs: list[Leg] = []
        for scene, pressed in zip(scenes, attempts(scenes, self.wiring), strict=True):
            joined = not legs and not self._round.dealt_by_rig
            last = scene is scenes[-1] and self.evidence.finished
            legs.append(Leg(scene, pressed, unseen_choices=joined or not self._round.driven, last=last))
        return legs

    def _dealers_hands(self) -> list[tuple[str, ...]]:
        views = [scene.view for scene in (*self.evidence.dealing, *self.evidence.playing)]
        possible = dealer.possible_hands(views, self.profile.rules, self.habits)
        dealt = zip(self._round.stacked, deal_order(self.profile.rules), strict=False)
        ups = [card for card, seat in dealt if seat == "D"]
        return [hand for hand in possible if not missing(hand[:1], ups[:1])] or possible

    def _table(self, dealers_hand: Sequence[str]) -> Table:
        return Table(
            self.profile.rules,
            self.bet,
            up=dealers_hand[0],
            dealer_natural=hands.is_natural(dealers_hand[:2]),
            insurance_lit=any(was_lit(self._round, option) for option in SIDE_BETS),
            marks_hands=any(zone.marker for zone in self.profile.hands),
        )

    def _dead_end(self, table: Table, legs: Sequence[Leg], dead_end: DeadEnd) -> Course:
        leg = legs[dead_end.leg_index]
        before = None
        if dead_end.leg_index:
            before = legs[dead_end.leg_index - 1].scene.view
        if (
            leg.last
            and not self.evidence.shows_result(self.profile)
            and not (before and changed_card(before, leg.scene))
        ):
            course = self._broken(Doubt(Cause.UNREAD, END_UNSEEN, setting="timing.still"))
        else:
            course = self._broken(Diagnosis(table, before, leg.scene, dead_end.nearest, self._round.stacked).cause())
        if dead_end.leg_index:
            entries = timeline(self.evidence, table, _shown(legs, dead_end.nearest), finished=False)
            course.moments = [entry.moment for entry in entries]
        return course


def _shown(legs: Sequence[Leg], route: Route) -> Shown:
    return list(zip((leg.scene for leg in legs), route.shown, strict=False))


def _waits_for_answers(scenes: Sequence[Scene[View]]) -> list[Scene[View]]:
    triples = zip(scenes, scenes[1:], scenes[2:], strict=False)
    return [scene for earlier, scene, later in triples if _awaits_an_answer(earlier.view, scene, later)]


def _awaits_an_answer(earlier: View, scene: Scene[View], later: Scene[View]) -> bool:
    """Whether a press has changed nothing in the game so far, and its answer may be yet to come."""
    view = scene.view
    same_table = [seat.faces for seat in view.seats] == [seat.faces for seat in earlier.seats]
    same_game = same_table and (view.still.lamps, view.still.credit) == (earlier.still.lamps, earlier.still.credit)
    if not (same_game and scene.presses):
        return False
    repeated = len(view.hands) == 1 and later.pressed(scene.presses[-1].button)
    return repeated or not later.presses


def _is_on_the_way(view: View, next_scene: Scene[View]) -> bool:
    """Whether a busy screen shows nothing of the player's hands that the next screen does not."""
    later = next_scene.view
    was_dealing = view.card_may_come and not next_scene.presses
    if view.phase is not Phase.BUSY and not was_dealing:
        return False
    if len(later.hands) > len(view.hands):
        return not missing(view.player_cards, later.player_cards)
    pairs = zip(view.hands, later.hands, strict=False)
    return len(later.hands) == len(view.hands) and not any(missing(seat.faces, grown.faces) for seat, grown in pairs)
