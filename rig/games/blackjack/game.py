"""Blackjack, as the cabinet station plays and judges it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from rig.cabinet.course import Course
from rig.cabinet.round import Round, Scene
from rig.cabinet.still import Phase, Still
from rig.games.blackjack import cases, excuses, hands, statistics
from rig.games.blackjack.clauses import CLAUSES
from rig.games.blackjack.dealer import SORTS_HANDS, sorting_habits
from rig.games.blackjack.evidence import Evidence
from rig.games.blackjack.explain import Explainer
from rig.games.blackjack.help import check_help
from rig.games.blackjack.profile import Profile
from rig.games.blackjack.settings import Action
from rig.games.blackjack.sightings import carry_cards, new_cards
from rig.games.blackjack.tactic import Tactic
from rig.games.blackjack.view import View, view_of
from rig.judging import deals
from rig.judging.cards import missing
from rig.judging.notes import Notes
from rig.judging.trials import Trial
from rig.schema.journal import HelpPage
from rig.schema.result import RoundResult


def _with_hands_reversed(round: Round[View]) -> Round[View]:
    def reversed_in(scenes: Sequence[Scene[View]]) -> list[Scene[View]]:
        return [replace(scene, view=replace(scene.view, hands=scene.view.hands[::-1])) for scene in scenes]

    return replace(round, scenes=reversed_in(round.scenes), lingering=reversed_in(round.lingering))


def _fewest_objections(courses: Sequence[Course]) -> tuple[bool, int]:
    """A game that was followed to its pay counts for more than any that broke off."""
    return min((course.payout is None, len(course.notes.breaches) + len(course.notes.doubts)) for course in courses)


class Blackjack:
    harmless_button = "stand"

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self._widest = profile.model_copy(update={"rules": profile.rules.widest()})
        """For judging. The tactic plays by the usual procedure."""
        self.name: str = profile.rules.base
        self.clauses = CLAUSES[self.name]
        self.cases = cases.reachable(profile)
        self.largest_bet = profile.rules.max_bet
        self.sampling: tuple[int, int] | None = None
        if profile.rules.shuffle == "every-round":
            self.sampling = statistics.DEALT, profile.rules.decks

    def view(self, still: Still) -> View:
        return view_of(still, self.profile)

    def following(self, earlier: View | None, view: View, pressed: Sequence[str]) -> View:
        """The cards always tell the phase."""
        return view

    def is_finished(self, view: View) -> bool:
        if not view.hands or not all(seat.legible for seat in view.seats):
            return False
        dealer, players = view.dealer.named, [hand.named for hand in view.hands]
        if all(hands.total(cards) > 21 for cards in players):
            return True
        has_natural = len(players) == 1 and hands.is_natural(players[0])
        return len(dealer) > 1 and (has_natural or not hands.dealer_may_draw(self._widest.rules, dealer))

    def redealt(self, earlier: View, later: View) -> bool:
        # One card that is swapped for another is a fault or a misreading, and cards that only go are being cleared.
        if not new_cards(earlier, later) or len(new_cards(later, earlier)) < 2:
            return False
        if missing(earlier.dealer.named, later.dealer.named):
            return True
        # A bust split hand may be cleared away as the next one is dealt to, or as the dealer plays.
        in_play = earlier.phase is Phase.DECISION or len(earlier.dealer.named) < 2
        return not (in_play and (len(earlier.hands) > 1 or not later.hands))

    def explain(self, round: Round[View], bet: Decimal, habits: frozenset[str]) -> list[Course]:
        """Where split hands share a box, the profile does not say at which end of it the first one lies."""
        courses = self._explain(round, bet, habits)
        shares_a_box = any(zone.splits_into for zone in self.profile.hands)
        was_split = any(len(scene.view.hands) > 1 for scene in round.scenes)
        if shares_a_box and was_split and not any(course.notes.clean for course in courses):
            other_way = self._explain(_with_hands_reversed(round), bet, habits)
            # A fault is told from the order that leaves the less to explain.
            return min(courses, other_way, key=_fewest_objections)
        return courses

    def _explain(self, round: Round[View], bet: Decimal, habits: frozenset[str]) -> list[Course]:
        shown = sorting_habits([scene.view for scene in round.scenes if scene.view.cards])
        habits |= shown
        round = round.with_scenes(carry_cards(round.scenes, sorts=SORTS_HANDS in habits))

        def explain(round: Round[View], wiring: Mapping[str, Action]) -> list[Course]:
            return Explainer(self._widest, bet, habits, Evidence.of(round), wiring).courses()

        courses = explain(round, {})
        for course in courses:
            course.proves |= {excuses.has_worked(action) for action in course.record.actions}
        plainest = min(courses, key=lambda course: len(course.breaches))
        courses += excuses.one_more_card(round, plainest, explain)
        if round.driven:
            courses += excuses.crossed_wires(round, self._widest, habits, explain)
        for course in courses:
            course.habits |= shown
        return courses

    def check_help(self, pages: Sequence[HelpPage], offered: frozenset[str]) -> Notes:
        return check_help(pages, offered, self.profile)

    def trials(self, rounds: Sequence[RoundResult]) -> list[Trial]:
        rules = self.profile.rules
        if rules.base == "sd-blackjack" and rules.shuffle == "every-round":
            return statistics.trials(rounds, rules.decks)
        if rules.has_text:
            return []
        if rules.widest().shuffle == "shoe":
            return statistics.repeated_deals(rounds)
        decks = rules.decks
        if "decks" in rules.open:
            decks = statistics.likely_decks(rounds)
        # One clause speaks to both families, so they make one trial.
        return deals.joined(statistics.trials(rounds, decks))

    def tactic(self, bet: Decimal, strategy: str, wanted: Mapping[str, int]) -> Tactic:
        return Tactic(self.profile, bet, strategy, wanted)

    def most_staked(self, bet: Decimal) -> Decimal:
        """With every split made and doubled, and insurance."""
        rules = self._widest.rules
        bets = Decimal(rules.split_hands)
        if rules.double_after_split:
            bets *= 2
        if rules.insurance:
            return bet * bets + hands.insurance_stake(rules, bet)
        return bet * bets

    def telling_bets(self, step: Decimal | None) -> list[Decimal]:
        cap = self.profile.rules.double_cap
        if cap is None or step is None:
            return []
        at_cap = cap / 2 // step * step
        return [at_cap, at_cap + step]
