"""Judges one round. Before a breach stands, every innocent explanation is tried."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from rig.audit import accounting, cards, cases, display, options, restore
from rig.audit.course import Course, trace
from rig.audit.ledger import Account, Books, Ledger
from rig.audit.notes import Breach, Notes, Unjudgeable
from rig.audit.tracker import Round
from rig.games.blackjack import hands
from rig.games.blackjack.hands import Choices, Settlement
from rig.games.blackjack.profile import Profile
from rig.schema.money import show

PRUNED = "its frames were pruned, so it cannot be read again"


@dataclass(frozen=True)
class Judgement:
    notes: Notes
    account: Account
    course: Course | None = None
    choices: Choices = field(default_factory=Choices)
    settlement: Settlement | None = None


@dataclass(frozen=True)
class _Case:
    profile: Profile
    books: Books
    following: Round | None

    def under(self, course: Course, choices: Choices) -> Judgement:
        """The checks that depend on what the player chose."""
        rules, notes = self.profile.rules, Notes()
        settlement = hands.settle(rules, course.bet, course.hands, course.dealer, choices)
        cards.check_dealer(course, rules, choices, notes)
        if notes.doubts:
            return Judgement(notes, Account(replace(self.books, owed=None)), course, choices)
        cards.check_doubles(course, choices, notes)
        display.check_totals(course, notes)
        display.check_outcome(course, self.profile, settlement, notes)
        account = Ledger(course, self.profile, settlement, notes).check(self.books, self.following)
        cases.note_cases(course, rules, choices, settlement, notes)
        return Judgement(notes, account, course, choices, settlement)

    def likeliest(self, course: Course) -> Judgement:
        others = (self.under(course, choices) for choices in course.possible())
        if not course.corroborated:
            return min(others, key=lambda judged: (len(judged.notes.breaches), len(judged.notes.doubts)))
        judged = self.under(course, course.pressed())
        if judged.notes.breaches and any(not other.notes.breaches and not other.notes.doubts for other in others):
            judged.notes.withdraw("the screen fits other presses than the rig made; check the wiring")
        return judged


def _with_one_more_card(course: Course, breaches: list[Breach]) -> Iterator[Course]:
    """The table as it would be if the reader had missed a card, where anything hints at that."""
    final, topics = course.final, {breach.topic for breach in breaches}
    hinted = "totals" in topics or ("dealer" in topics and len(topics) > 1) or final.phase != "idle"
    # While the rig plays, its presses vouch for the length of the player's hands.
    for seat in (final.dealer,) if course.corroborated else final.seats:
        for place in range(1, len(seat.cards) + 1) if hinted else [len(seat.cards)] * (not seat.clear):
            for rank in "A23456789T":
                longer = replace(seat, cards=(*seat.cards[:place], rank + "?", *seat.cards[place:]))
                seats = [longer if other is seat else other for other in final.seats]
                table = replace(final, dealer=seats[0], hands=tuple(seats[1:]))
                yield replace(course, final=table)


def _judge(round: Round, case: _Case) -> Judgement:
    rules, early = case.profile.rules, Notes()
    cards.check_jokers(round, early)
    restore.check_restored(round, early)
    try:
        if early.breaches:
            return Judgement(early, Account(replace(case.books, owed=None)))
        course = trace(round)
    except Unjudgeable as reason:
        return Judgement(Notes(doubts=[str(reason)]), Account(replace(case.books, owed=None)))
    judged = case.likeliest(course)
    notes = judged.notes
    for longer in _with_one_more_card(course, notes.breaches) if notes.breaches else ():
        if not (other := case.under(longer, judged.choices).notes).breaches and len(other.doubts) <= len(notes.doubts):
            notes.withdraw("one card that the reader missed would explain the screen")
            return replace(judged, account=Account(replace(case.books, owed=None)))
    cards.check_copies(course, rules, notes)
    cards.check_stacked_order(course, rules, notes)
    options.check_options(course, case.profile, notes)
    if rules.max_bet is not None and course.bet > rules.max_bet:
        exhibits = course.first.exhibits("meters.bet")
        notes.fail(
            Breach("payout", f"at most {show(rules.max_bet)}", show(course.bet), "the bet", exhibits, ("max_bet",))
        )
    if judged.settlement:
        owed = judged.account.books.owed
        accounting.check_accounting(course, case.profile.sas, judged.choices, judged.settlement, owed, notes)
    return judged


def judge(round: Round, following: Round | None, books: Books, profile: Profile) -> Judgement:
    if any(look.stale for still in round.stills for look in still.looks):
        return Judgement(Notes(doubts=[PRUNED]), Account(replace(books, owed=None)))
    judged = _judge(round, _Case(profile, books, following))
    nearby = [*round.stills, *round.recalls, round.before, *(following.stills if following else ())]
    hidden = {look.frame for still in nearby if still and still.obscured for look in still.looks}
    cited = {exhibit.frame for breach in judged.notes.breaches for exhibit in breach.exhibits}
    if cited & {look.frame for still in nearby if still for look in still.looks if look.stale}:
        judged.notes.withdraw("frames just before or after it were pruned")
        return replace(judged, account=Account(replace(books, owed=None)))
    if cited & hidden:
        judged.notes.withdraw("something was in front of the screen, or moving art is missing from `screen.animated`")
        return replace(judged, account=Account(replace(books, owed=None)))
    if judged.notes.breaches and (round.unwatched or (following and following.unwatched)):
        judged.notes.withdraw("the camera was blind for a time, and play may have gone on")
        return replace(judged, account=Account(replace(books, owed=None)))
    return judged
