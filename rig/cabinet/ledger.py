"""Follows the credit meter from the first reading to the last.

A watch does not see presses, and nobody says when a machine takes and pays. So the ledger keeps every account that
fits: a choice of course for each open round, and a habit of taking the bet. A round is closed on the account that
has the least to explain, once later readings can no longer change that.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from rig.cabinet.books import Arrears, Books, CreditReading, Due, Paying, Taking
from rig.cabinet.course import PAYOUT, RESTORE, Blame, Course, Moment, Payout
from rig.cabinet.discrepancies import (
    CREDIT,
    PAY_UNSEEN,
    WIN,
    Correction,
    Discrepancy,
    Mismatch,
    doubts_on,
    open_books,
    wrong_pay,
)
from rig.cabinet.round import Round, Scene
from rig.cabinet.still import Phase
from rig.judging.notes import Breach, Cause, Doubt, Remark
from rig.schema.money import ZERO

AWAITING = "the winnings had not reached the credit meter when the run ended"

# How much each thing counts against an account. Any one fault is preferred to any two. Among single faults, an
# innocent explanation is preferred to a breach, and a breach to an explanation that rests on something unseen.
UNDISPLAYED_WEIGHT, REMARK_WEIGHT, DOUBT_WEIGHT, BREACH_WEIGHT, FAR_FETCHED_WEIGHT = 1, 2, 20, 22, 23
MOST_WEIGHT_BEHIND = 25
"""An account that is further behind the best one than this is dropped."""
MOST_RUNNERS_UP = 48
"""Besides the accounts that tie for the best, which are all kept."""
MOST_OPEN_ROUNDS = 6
"""A pay that so many later rounds have not shown is given up on."""


@dataclass(frozen=True)
class Posting:
    """One round in one account."""

    round: Round[Any]
    course: Course
    opening: Decimal | None = None
    """The credits before the bet."""
    still_paying: bool = False
    """Some of the pay was yet to come on the last screen of the result."""


@dataclass(frozen=True)
class Statement:
    """A closed round: the course that fits it best, and what the credit meter has to say."""

    posting: Posting
    discrepancies: tuple[Discrepancy, ...]


def _course_weight(course: Course) -> int:
    weight = BREACH_WEIGHT * len(course.breaches) + DOUBT_WEIGHT * len(course.notes.doubts)
    if course.far_fetched:
        weight = max(weight, FAR_FETCHED_WEIGHT)
    return weight + UNDISPLAYED_WEIGHT * len(course.not_displayed)


def _discrepancy_weight(discrepancy: Discrepancy) -> int:
    if discrepancy.passing:
        return FAR_FETCHED_WEIGHT
    if isinstance(discrepancy.note, Breach):
        return BREACH_WEIGHT
    if isinstance(discrepancy.note, Doubt):
        return DOUBT_WEIGHT
    return REMARK_WEIGHT


@dataclass(frozen=True)
class Account:
    books: Books
    postings: tuple[Posting, ...] = ()
    discrepancies: tuple[Discrepancy, ...] = ()
    weight: int = 0
    previous: CreditReading | None = None
    """The last reading that the books took."""
    ignored: Decimal | None = None
    """A reading that was set aside as a passing error, for as long as the meter repeats it."""
    unread: bool = False
    """Since that reading, a person has been at an idle screen whose credits were not read."""
    last_paid: Decimal = ZERO

    @property
    def rank(self) -> tuple[int, list[int], int]:
        """The lower the better.

        A tie goes to the account that explains more rounds before each fault, and then to that with fewer choices.
        """
        faulty = [posting.round.number for posting in self.postings if posting.course.breaches]
        faulty += [discrepancy.round for discrepancy in self.discrepancies if isinstance(discrepancy.note, Breach)]
        choices = sum(len(posting.course.record.actions) for posting in self.postings)
        return self.weight, [-number for number in sorted(faulty)], choices

    @property
    def outlook(self) -> object:
        """Equal for two accounts that will fare alike from here on."""
        if self.books.playing and self.postings:
            return self.books, self.ignored, id(self.postings[-1].course)
        return self.books, self.ignored

    def corrected(self, correction: Correction) -> "Account":
        return replace(
            self,
            books=correction.books,
            discrepancies=self.discrepancies + correction.discrepancies,
            weight=self.weight + sum(map(_discrepancy_weight, correction.discrepancies)),
        )

    def lost(self, reason: str = PAY_UNSEEN) -> "Account":
        """The account once money may have moved unseen."""
        books = self.books.settled()
        unknown = replace(books.restarted(None), arrears=Arrears.POSSIBLE)
        return self.corrected(Correction(unknown, doubts_on(books.unproved, reason)))

    def with_last_posting(self, **changes: Any) -> "Account":
        return replace(self, postings=(*self.postings[:-1], replace(self.postings[-1], **changes)))

    def has_proved(self, number: int) -> bool:
        return all(due.round != number for due in self.books.settled().unproved)


def _best_first(accounts: Iterable[Account]) -> list[Account]:
    """The accounts that are worth keeping. Of those that will fare alike from here on, only the best is."""
    ranked = sorted(accounts, key=lambda account: account.rank)
    unlike: dict[object, Account] = {}
    for account in ranked:
        if account.weight <= ranked[0].weight + MOST_WEIGHT_BEHIND:
            unlike.setdefault(account.outlook, account)
    leaders = sum(account.weight == ranked[0].weight for account in unlike.values())
    return list(unlike.values())[: leaders + MOST_RUNNERS_UP]


def _unfinished(moments: Sequence[Moment]) -> Payout:
    """The stakes of a game whose end is not known."""
    return Payout(moments[-1].stakes, ZERO, "", lambda paid: Blame(), frozenset(), (), {})


class Ledger:
    def __init__(self, people_add_money: bool = False) -> None:
        self._people_add_money = people_add_money
        self._accounts = [Account(Books(taking)) for taking in Taking]
        self._begun = False

    @property
    def takings(self) -> set[Taking]:
        """The habits of taking the bet that fit best so far."""
        least = self._accounts[0].weight
        return {account.books.taking for account in self._accounts if account.weight == least}

    def post(self, round: Round[Any], courses: Sequence[Course]) -> None:
        """Enter a round, under each of the courses that fit its screens."""
        self.post_betting(round.betting, round.number, round.driven)
        self._begun = True
        self._accounts = _best_first(account for course in courses for account in self._played(round, course))

    def post_betting(self, scenes: Sequence[Scene[Any]], number: int, driven: bool) -> None:
        """Enter the screens that lead up to the round with this number."""
        if scenes and not self._begun and not scenes[0].view.cards:
            self._accounts = [
                replace(account, books=replace(account.books, arrears=Arrears.UNLIKELY)) for account in self._accounts
            ]
        readings = []
        deal_pressed = False
        for scene in scenes:
            deal_pressed |= scene.pressed("deal")
            reading = CreditReading(
                scene.view,
                number,
                topic=RESTORE if scene.outage else PAYOUT,
                driven=driven,
                deal_pressed=deal_pressed,
                credit_added=scene.pressed("add_credit"),
                cashed_out=scene.pressed("cash_out"),
            )
            readings.append((scene, reading))
        self._accounts = self._follow(self._accounts, readings)

    def _played(self, round: Round[Any], course: Course) -> list[Account]:
        """The accounts if the round took this course."""
        moments = course.moments
        posting, weight = Posting(round, course), _course_weight(course)
        accounts = [
            replace(account, postings=(*account.postings, posting), weight=account.weight + weight)
            for account in self._accounts
        ]
        opening_scenes = [*round.dealing, round.scenes[0]]
        if any(_was_unwatched(scene, round.driven) for scene in opening_scenes):
            accounts = [account.lost() for account in accounts]
        if not moments:
            return [account.lost() for account in accounts]

        due = Due(round.number, course.payout or _unfinished(moments))
        accounts = [replace(account, books=account.books.dealt(due)) for account in accounts]
        scenes = {id(scene.view.still): scene for scene in round.scenes}
        readings: list[tuple[Scene[Any] | None, CreditReading]] = []
        for scene in round.dealing:
            topic = RESTORE if scene.outage else PAYOUT
            readings.append(
                (None, CreditReading(scene.view, round.number, moments[0].stakes, True, topic, round.driven))
            )
        for moment in moments:
            scene = scenes[id(moment.view.still)]
            in_play = not (moment.finished and course.payout)
            reading = CreditReading(moment.view, round.number, moment.stakes, in_play, moment.topic, round.driven)
            readings.append((None if scene is round.scenes[0] else scene, reading))
        accounts = self._follow(accounts, readings, due)

        if not course.payout:
            return [replace(account, books=replace(account.books, playing=None)).lost() for account in accounts]
        return [account.with_last_posting(still_paying=not account.has_proved(round.number)) for account in accounts]

    def _follow(
        self,
        accounts: list[Account],
        readings: Sequence[tuple[Scene[Any] | None, CreditReading]],
        due: Due | None = None,
    ) -> list[Account]:
        for scene, reading in readings:
            if scene and _was_unwatched(scene, reading.driven):
                accounts = [account.lost() for account in accounts]
            # A machine that is starting up may show anything.
            starting_up = reading.topic == RESTORE and reading.view.phase is Phase.BUSY
            if reading.view.still.credit is None or starting_up:
                accounts = [_unread(account, reading) for account in accounts]
                continue
            accounts = _best_first(later for account in accounts for later in self._read(account, reading))
            if due and reading.at_decision:
                accounts = [_with_opening(account) for account in accounts]
        if due:
            return [replace(account, last_paid=due.payout.returned) for account in accounts]
        return accounts

    def _read(self, account: Account, reading: CreditReading) -> Iterator[Account]:
        """The accounts after one reading."""
        books = account.books
        taken_up = replace(account, previous=reading, ignored=None, unread=False)
        still = reading.view.still
        unsure = still.obscured or any(look.stale for look in still.looks)
        if books.balance is None or account.previous is None:
            if unsure:
                yield account
            else:
                yield from (taken_up.corrected(correction) for correction in open_books(books, reading))
            return
        if reading.credit == account.ignored:
            yield account
            return

        fitting = [replace(taken_up, books=later) for later in books.after(reading)]
        yield from fitting
        if unsure:
            if not fitting:
                yield account
            return
        last_paid = account.last_paid
        if books.playing and not reading.in_play:
            last_paid = books.playing.payout.returned
        mismatch = Mismatch(books, reading, account.previous, self._people_add_money, last_paid, account.unread)
        if books.playing or books.unproved:
            yield from (taken_up.corrected(correction) for correction in mismatch.transfers())
        if fitting:
            return
        for correction in mismatch.corrections():
            if any(discrepancy.passing for discrepancy in correction.discrepancies):
                yield replace(account.corrected(correction), ignored=reading.credit)
            else:
                yield taken_up.corrected(correction)

    def close_ready(self) -> Iterator[Statement]:
        """Close the rounds on which later readings can have no bearing."""
        while self._accounts[0].postings and self._oldest_is_ready():
            yield self._close_oldest()

    def _oldest_is_ready(self) -> bool:
        best = self._accounts[0]
        if len(best.postings) > MOST_OPEN_ROUNDS:
            return True
        if len(best.postings) == 1 and best.weight:
            return False
        leaders = [account for account in self._accounts if account.weight == best.weight]
        oldest = best.postings[0].round.number
        if all(account.has_proved(oldest) for account in leaders):
            return True
        agreed = len({account.books.settled().balance for account in leaders}) == 1
        return agreed and any(account.has_proved(oldest) for account in leaders)

    def _close_oldest(self) -> Statement:
        number = self._accounts[0].postings[0].round.number
        best = min(self._accounts, key=lambda account: (account.rank, not account.has_proved(number)))
        posting = best.postings[0]
        own = _against(best, number)
        weight = _course_weight(posting.course) + sum(map(_discrepancy_weight, own))
        # An account that comes to the same verdict on this round may yet prove right about the next.
        self._accounts = [
            _without_oldest(account, weight) for account in self._accounts if _agree_on_oldest(account, best)
        ]
        if not best.has_proved(number):
            own += (Discrepancy(number, Doubt(Cause.UNREAD, PAY_UNSEEN)),)
        return Statement(posting, own)

    def close_all(self, rested: bool, for_good: bool = True) -> list[Statement]:
        """Close every round, since no more readings will come.

        `rested` says that the last screen was given time to finish. Without `for_good`, this is only a preview.
        """
        takes_chips = self.takings == {Taking.AT_CHIP}
        self._accounts = _best_first(_concluded(account, rested, for_good, takes_chips) for account in self._accounts)
        statements = []
        while self._accounts[0].postings:
            statements.append(self._close_oldest())
        return statements

    @property
    def left_over(self) -> tuple[Discrepancy, ...]:
        """After `close_all`: those in the betting for a round that was never dealt."""
        return self._accounts[0].discrepancies


def _was_unwatched(scene: Scene[Any], driven: bool) -> bool:
    """Whether someone may have used the machine unseen, just before this screen."""
    return scene.after_pause or (scene.after_blindness and not driven)


def _unread(account: Account, reading: CreditReading) -> Account:
    if reading.credit_added or reading.cashed_out:
        return account.lost()
    if not reading.driven and reading.view.phase is Phase.IDLE:
        return replace(account, unread=True)
    return account


def _with_opening(account: Account) -> Account:
    if account.postings[-1].opening is not None:
        return account
    return account.with_last_posting(opening=account.books.balance)


def _against(account: Account, number: int) -> tuple[Discrepancy, ...]:
    return tuple(discrepancy for discrepancy in account.discrepancies if discrepancy.round <= number)


def _agree_on_oldest(account: Account, other: Account) -> bool:
    def faults(of: Account) -> list[Discrepancy]:
        against = _against(of, of.postings[0].round.number)
        return [discrepancy for discrepancy in against if not isinstance(discrepancy.note, Remark)]

    course, other_course = account.postings[0].course, other.postings[0].course
    both_sound = _course_weight(course) == _course_weight(other_course) == 0
    return (course is other_course or both_sound) and faults(account) == faults(other)


def _without_oldest(account: Account, weight: int) -> Account:
    number = account.postings[0].round.number
    later = tuple(discrepancy for discrepancy in account.discrepancies if discrepancy.round > number)
    return replace(account, postings=account.postings[1:], discrepancies=later, weight=account.weight - weight)


def _concluded(account: Account, rested: bool, for_good: bool, takes_chips: bool) -> Account:
    """The account with a word on each pay that has not been seen in full."""
    books, last = account.books.settled(), account.previous
    open_rounds = {posting.round.number for posting in account.postings}
    unproved = tuple(due for due in books.unproved if due.round in open_rounds)
    if not unproved:
        return account
    due = unproved[-1]
    if books.balance is None or last is None or last.in_play or last.round < due.round:
        return account.lost("the credit meter was not read at the end of the round")

    payout, still = due.payout, last.view.still
    paid = payout.returned - (books.balance - last.credit)
    # A machine may show no win for a push, and pay it with the next deal.
    shown_as_won = {moment.view.still.win for moment in account.postings[-1].course.moments if moment.finished}
    owns_up = (
        still.win == paid
        and not any(win and win > paid for win in shown_as_won)
        and (payout.returned > payout.staked or (for_good and books.paying is not Paying.LATE))
    )
    if takes_chips and payout.returned - paid == still.bet:
        wrong = False
    elif last.driven:
        wrong = 0 < paid < payout.returned or owns_up or books.paying is Paying.AT_ONCE
    else:
        wrong = books.paying is Paying.AT_ONCE or (books.paying is Paying.UNKNOWN and (paid > 0 or owns_up))
    if rested and wrong and last.view.phase is Phase.IDLE and paid != payout.returned:
        discrepancy = wrong_pay(due, paid, still.exhibits(CREDIT, WIN), still.win)
    else:
        discrepancy = Discrepancy(due.round, Doubt(Cause.UNREAD, AWAITING))
    earlier = doubts_on(unproved[:-1], PAY_UNSEEN)
    return account.corrected(Correction(books.restarted(None), (*earlier, discrepancy)))
