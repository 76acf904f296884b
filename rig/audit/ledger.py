"""Follows the credit meter from round to round, and holds the win meter against it."""

from dataclasses import dataclass, replace
from decimal import Decimal

from rig.audit.clauses import OPTION_TOPICS, Topic
from rig.audit.course import Course
from rig.audit.notes import Breach, Notes
from rig.audit.still import Still
from rig.audit.tracker import Round
from rig.games.blackjack import hands
from rig.games.blackjack.hands import Choices, Settlement
from rig.games.blackjack.profile import Profile
from rig.schema.money import ZERO, show
from rig.schema.regions import Meter
from rig.schema.result import Exhibit

AWAITING = "the winnings had not reached the credit meter when the run ended"
_CREDIT = "meters.credit"


@dataclass(frozen=True)
class Books:
    """What one round hands on to the next."""

    owed: Decimal | None = None
    """Winnings that the idle screen's credit meter does not show yet; None if that is not known."""
    pays_late: bool | None = None
    """Learnt from the machine: whether winnings reach the credit meter only with the next deal."""


@dataclass(frozen=True)
class Account:
    books: Books
    opening: Decimal | None = None


def _payout_topic(course: Course, settlement: Settlement) -> tuple[Topic, tuple[str, ...]]:
    """The clause that a wrong payout breaks, and the settings behind the right one."""
    outcomes = {line.outcome for line in settlement.lines}
    if course.interrupted:
        return "restore", ()
    if settlement.insurance or "even_money" in outcomes:
        return "insurance", ("insurance_pays",) if settlement.insurance else ("even_money",)
    if "surrender" in outcomes:
        return "surrender", ("surrender_returns",)
    if len(course.hands) > 1 and any(hands.is_natural(hand) for hand in course.hands):
        return "split", ("split_21_is_natural",)
    if "natural" in outcomes:
        return "natural", ("natural_pays",)
    if "bonus" in outcomes:
        return "payout", ("bonus",)
    if "win" in outcomes:
        return "payout", ("win_pays",)
    return "push" if "push" in outcomes else "payout", ()


class Ledger:
    def __init__(self, course: Course, profile: Profile, settlement: Settlement, notes: Notes) -> None:
        self.course, self.profile, self.settlement, self.notes = course, profile, settlement, notes
        self.at_once = profile.habits.stakes_taken == "at-once"
        self.paid: Decimal | None = None
        self.breach: Breach | None = None

    def _before_bet(self, still: Still, bet: Decimal) -> Decimal | None:
        return None if still.credit is None else still.credit + bet * self.at_once

    def _opening(self, books: Books) -> Decimal | None:
        """The credits before the bet, after checking that the deal took the bet and no more."""
        course, before = self.course, self.course.round.before
        owed = ZERO if books.pays_late is False or (before and not before.hands and not books.pays_late) else books.owed
        carried = None if before is None or before.credit is None else before.credit + (owed or 0)
        own = self._before_bet(course.first, course.bet) if course.moves else None
        if not course.moves and course.final.credit is not None and (owed is None or carried is None):
            if books.pays_late:
                return course.final.credit + self.settlement.staked
            net = self.settlement.returned - self.settlement.staked
            fits = carried is not None and course.final.credit - carried in (net, -self.settlement.staked)
            return carried if fits else None
        if own is None or carried is None or owed is None or before is None:
            return own if own is not None or owed is None else carried
        closing = carried - self.settlement.staked + self.settlement.returned
        if own != carried and (not course.round.driven or course.final.credit == closing):
            self.notes.doubt(f"the credits went from {show(carried)} to {show(own)} unseen, or one of them was misread")
        elif own != carried:
            exhibits = course.first.exhibits(_CREDIT, "meters.bet") + before.exhibits(_CREDIT)
            context = f"the deal takes a bet of {show(course.bet)} from {show(carried)}"
            expected, shown = (show(credits - course.bet * self.at_once) for credits in (carried, own))
            self.notes.fail(Breach("payout", expected, shown, context, exhibits))
        return own

    def _overcharged(self) -> Decimal:
        """Stakes that were taken wrongly along the way. They are not held against the payout again."""
        excess = ZERO
        for move in self.course.moves if self.course.corroborated else ():
            before, after = move.before.credit, move.after.credit
            if move.after.phase != "decision" or before is None or after is None or before == after:
                continue
            staking = [action for action in ("double", "split", "insure") if action == move.action]
            stake = hands.stake_of(self.profile.rules, staking[0], self.course.bet) if staking else ZERO
            if before - after != stake and (staking or move.outage):
                excess += before - after - stake
                topic = "restore" if move.outage else OPTION_TOPICS[staking[0]]
                context = f"credits of {show(before)}, then {staking[0] if staking else 'an outage'} at a cost of {show(stake)}"
                exhibits = move.after.exhibits(_CREDIT) + move.before.exhibits(_CREDIT)
                self.notes.fail(Breach(topic, show(before - stake), show(after), context, exhibits))
        return excess

    def _next_opening(self, following: Round | None, books: Books) -> tuple[Decimal, Still] | None:
        """The credits that the next round says it began with."""
        still = next((s for s in following.stills if s.phase != "busy"), None) if following else None
        if not following or not still or not still.bet or still.credit is None:
            return None
        # Money put in or taken out in between would be mistaken for a payout.
        if following.before and following.before.credit not in (None, *(s.credit for s in self.course.endings)):
            return None
        if still.phase == "decision" and [len(hand.cards) for hand in still.hands] == [2]:
            return still.credit + still.bet * self.at_once, still
        if (
            still.phase != "idle"
            or [len(hand.cards) for hand in still.hands] != [2]
            or not all(seat.legible for seat in still.seats)
        ):
            return None
        # A natural has ended the next round already, and its own pay may or may not be on the meter.
        returned = hands.settle(
            self.profile.rules, still.bet, [still.hands[0].cards], still.dealer.faces, Choices()
        ).returned
        return still.credit + still.bet - (returned if books.pays_late is False else 0), still

    def _wrong_payout(self, paid: Decimal, exhibits: tuple[Exhibit, ...]) -> None:
        topic, settings = _payout_topic(self.course, self.settlement)
        rules, right = self.profile.rules, self.settlement.returned
        # A difference that rounding the other way would explain departs from an assumption only.
        other = rules.model_copy(update={"rounding": "up" if rules.rounding == "down" else "down"})
        odds = [getattr(rules, setting) for setting in settings if setting.endswith(("_pays", "_returns"))]
        if odds and abs(paid - right) == abs(
            hands.share(other, self.course.bet, odds[0]) - hands.share(rules, self.course.bet, odds[0])
        ):
            settings += ("rounding",)
        # No setting excuses credits that fall short of the machine's own win meter.
        settings = () if self.course.final.win == right else settings
        context = f"bet {show(self.course.bet)}, {self.settlement.story}"
        self.breach = Breach(topic, show(right), show(paid), context, exhibits, settings)

    def _closing(self, staked_down: Decimal, books: Books, following: Round | None) -> Books:
        course, returned = self.course, self.settlement.returned
        readings = [(still, still.credit - staked_down) for still in course.endings if still.credit is not None]
        readings = readings[-1:] if course.interrupted else readings
        later = self._next_opening(following, books)
        if any(paid == returned for _, paid in readings):
            self.paid = returned
            if readings[-1][1] != returned:
                self.notes.advisories.append(
                    (None, f"the credits changed by {show(readings[-1][1] - returned)} between rounds")
                )
            return Books(ZERO, False if returned and books.pays_late is None else books.pays_late)
        if not readings:
            self.notes.doubt("the credit meter was not read at the end of the round")
            return replace(books, owed=None)
        # The nearest, since someone may have put money in after the pay.
        still, shown = min(readings, key=lambda reading: abs(reading[1] - returned))
        opened = course.round.before or course.first
        exhibits = still.exhibits(_CREDIT, "meters.win") + (opened.exhibits(_CREDIT) if opened is not still else ())
        if later and later[0] - staked_down == returned:
            self.paid = returned
            if not ZERO <= shown < returned:
                self.notes.doubt(
                    "the credit meter disagreed at the end of the round, and agreed again at the next deal"
                )
            return Books(returned - shown, True if shown == 0 and books.pays_late is None else books.pays_late)
        if (
            not course.round.driven
            and next((s for s in course.round.stills if s.phase == "idle"), still).credit is None
        ):
            self.notes.doubt(
                "the credit meter was not read as the round ended, and money may have gone in or out since"
            )
            return replace(books, owed=None)
        if shown or books.pays_late is False or (self.profile.meters.win and still.win == 0):
            self.paid = shown
        elif later and (later[1].phase == "decision" or books.pays_late):
            self.paid, exhibits = (
                later[0] - staked_down,
                still.exhibits(*(seat.region for seat in still.hands), _CREDIT) + later[1].exhibits(_CREDIT),
            )
        else:
            self.notes.doubt("the winnings were not seen to reach the credit meter" if following else AWAITING)
            return replace(books, owed=None)
        self._wrong_payout(self.paid, exhibits)
        return replace(books, owed=self.paid - shown)

    def _win_meter(self, meter: Meter) -> None:
        course, settlement = self.course, self.settlement
        readings = [(still, still.win) for still in course.endings if still.win is not None]
        if meter.keeps_last and settlement.returned <= (
            settlement.staked if self.profile.rules.win_meter == "net" else 0
        ):
            return
        if not readings:
            blank = any(look.reading.texts["meters.win"].text == "" for look in course.final.looks)
            return self.notes.doubt(
                "the win meter is blank; if that means zero, set `blank_is_zero`"
                if blank
                else "the win meter was not read"
            )
        right = [settlement.returned]
        if self.profile.rules.win_meter == "net":
            gains = sum((max(line.returned - line.staked, ZERO) for line in settlement.parts), ZERO)
            right = [gains, max(settlement.returned - settlement.staked, ZERO)]
        # A meter that owns up to a wrong payout is that one fault, not a second.
        error = ZERO if self.paid is None else self.paid - settlement.returned
        self.notes.checked.add("display")
        still, shown = readings[-1]
        if any(win in right or win - error in right for _, win in readings) or (course.interrupted and shown == 0):
            return
        net = max(settlement.returned - settlement.staked, ZERO)
        settings = ("win_meter",) if shown in (net, settlement.returned) else ()
        context = f"bet {show(course.bet)}, {settlement.story}; on the win meter"
        self.notes.fail(Breach("display", show(right[0]), show(shown), context, still.exhibits("meters.win"), settings))

    def check(self, books: Books, following: Round | None) -> Account:
        opening = self._opening(books)
        if opening is None:
            self.notes.doubt("the credits before the round are not known")
            books = replace(books, owed=None)
        else:
            books = self._closing(opening - self.settlement.staked - self._overcharged(), books, following)
        if self.breach:
            self.notes.fail(self.breach)
        if self.paid is not None:
            self.notes.checked |= {"payout", _payout_topic(self.course, self.settlement)[0]}
        if self.profile.meters.win:
            self._win_meter(self.profile.meters.win)
        return Account(books, opening)
