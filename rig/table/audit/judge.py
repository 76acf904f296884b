"""Judges one hand: reconciles its evidence into facts, checks them, and lets only safe breaches stand."""

from dataclasses import dataclass

from rig.judging.notes import Breach, Cause, Notes
from rig.table.audit.betting import check_play
from rig.table.audit.blinds import check_blinds, check_button
from rig.table.audit.books import Books, Stakes, books_for
from rig.table.audit.cards import check_cards
from rig.table.audit.case import By, Case, Continuity
from rig.table.audit.challenges import check_challenges
from rig.table.audit.clauses import CHALLENGE, START
from rig.table.audit.cube import check_face
from rig.table.audit.ending import check_ending
from rig.table.audit.facts import Facts, carry_forward, reconcile
from rig.table.audit.hand import Hand
from rig.table.audit.pot import check_pot, check_push
from rig.table.audit.stacks import check_stacks
from rig.table.audit.wagers import check_wagers
from rig.table.schema.profile import HouseRules, TableProfile
from rig.table.schema.record import Challenge, HandRecord


@dataclass(frozen=True)
class Judgement:
    case: Case
    facts: Facts
    notes: Notes

    def record(self, number: int) -> HandRecord:
        """The hand as `result.json` has it."""
        facts = self.facts
        record = HandRecord(
            round=number,
            game=facts.books.game,
            clock=facts.blinds.elapsed,
            button=facts.button.seat,
            blinds=facts.blinds.in_play,
            opening=facts.opening.stacks,
            hole=facts.cards.hole,
            board=facts.cards.board,
            pot=facts.pot.size,
            wager=facts.wagers.stakes.initial,
            challenges=tuple(Challenge(seat=offer.seat, accepted=offer.accepted) for offer in facts.challenges.offers),
            increases=facts.face.cube.increases,
            facts=tuple(self.case.facts),
            unchecked=tuple(self.case.unchecked),
            frames=self.case.frames,
        )
        if betting := facts.play.betting:
            record = record.model_copy(update={"moves": tuple(betting.moves)})
        if outcome := facts.pot.outcome:
            record = record.model_copy(update={"winners": outcome.winners, "best": outcome.best})
        if not facts.challenges.forfeited:
            record = record.model_copy(update={"closing": facts.closing.stacks})
        if prize := facts.ending.prize:
            record = record.model_copy(update={"prize": prize.value.amount})
        return record


def check_hand(facts: Facts) -> Notes:
    """The checks that need nothing but this hand's stills."""
    notes = check_cards(facts.cards)
    notes.extend(check_push(facts.pot))
    return notes


def check_game(facts: Facts, rules: HouseRules, *, in_doubt: bool) -> Notes:
    """The checks that rest on the books or on the entries. `in_doubt` says that some fact could not be established."""
    notes = check_wagers(facts.wagers, rules)
    notes.extend(check_stacks(facts.opening, facts.closing, rules))
    notes.extend(check_button(facts.button))
    notes.extend(check_blinds(facts.blinds, facts.books.clock, rules))
    notes.extend(check_challenges(facts.challenges, facts.books))
    notes.extend(check_face(facts.face))
    notes.extend(check_play(facts.play))
    notes.extend(check_pot(facts.pot))
    stakes = facts.wagers.stakes
    if facts.face.cube.increases is None:
        stakes = Stakes()
    notes.extend(check_ending(facts.ending, stakes, in_doubt=in_doubt or bool(notes.doubts)))

    # These two clauses have two parts each, and are exercised only by both.
    if facts.wagers.initial and facts.opening.issued:
        notes.checked.add(START)
    if facts.challenges.offers and (facts.wagers.increase_checked or not facts.challenges.accepted):
        notes.checked.add(CHALLENGE)
    return notes


def _stands(breach: Breach, case: Case, notes: Notes, needs_only_stills: bool) -> bool:
    """Whether a breach has a frame to show, and no innocent explanation."""
    if not breach.exhibits or case.continuity is Continuity.INTERRUPTED:
        return False
    if case.continuity is Continuity.OUT_OF_STEP:
        return needs_only_stills and case.rests_only_on(By.CAMERA, breach)
    # Where something is contradicted, any entry may be the wrong one.
    contradicted = any(doubt.cause is Cause.CONTRADICTED for doubt in notes.doubts)
    return not (contradicted and case.rests_only_on(By.ENTRIES, breach))


def _judge(hand: Hand, books: Books, profile: TableProfile) -> Judgement:
    case = Case(hand, books_for(hand, books), profile)
    facts = reconcile(case)
    of_the_hand = check_hand(facts)
    notes = Notes()
    notes.extend(case.notes)
    notes.extend(of_the_hand)
    notes.extend(check_game(facts, profile.rules, in_doubt=bool(notes.doubts)))
    unsafe = [breach for breach in notes.breaches if not _stands(breach, case, notes, breach in of_the_hand.breaches)]
    for breach in unsafe:
        notes.breaches.remove(breach)
        cause = Cause.CONTRADICTED
        if case.continuity is Continuity.INTERRUPTED:
            cause = Cause.UNREAD
        notes.doubt(f"not certain: {breach.summary}", cause, breach.topic)
    return Judgement(case, facts, notes)


class Judge:
    """Judges a table's hands in order.

    Each is judged twice: on all its evidence, and on the camera's alone, with books of its own. What the camera alone
    proves stands, so no entry can overrule it, in this hand or by way of the books.
    """

    def __init__(self, profile: TableProfile) -> None:
        self._profile = profile
        self._books = Books()
        self._camera_books = Books()

    def judge(self, hand: Hand) -> Judgement:
        judgement = _judge(hand, self._books, self._profile)
        self._books = carry_forward(judgement.case, judgement.facts)
        found = {breach.topic for breach in judgement.notes.breaches}
        for breach in self._camera_breaches(hand):
            if breach.topic not in found:
                judgement.notes.fail(breach)
        return judgement

    def _camera_breaches(self, hand: Hand) -> list[Breach]:
        # A hand that was only keyed is no part of the camera's account.
        if not hand.during:
            return []
        judgement = _judge(hand.by_camera(), self._camera_books, self._profile)
        self._camera_books = carry_forward(judgement.case, judgement.facts)
        return judgement.notes.breaches

    def take_break(self) -> None:
        """Assume nothing of the time before the next hand."""
        self._books = Books(self._books.game, self._books.hands)
        self._camera_books = Books(self._camera_books.game, self._camera_books.hands)
