"""The totals beside the hands, against their cards."""

from collections.abc import Sequence

from rig.cabinet.course import Course
from rig.cabinet.still import Phase
from rig.games.blackjack import defects, hands
from rig.games.blackjack.clauses import TOTALS
from rig.games.blackjack.view import Seat, View
from rig.judging.cards import listed
from rig.judging.notes import Breach
from rig.schema.cards import BACK, RANKS


def _both_totals(cards: Sequence[str]) -> set[int]:
    return {hands.hard_total(cards), hands.total(cards)}


def _wrong(view: View, seat: Seat) -> Breach:
    exhibits = view.still.exhibits(f"{seat.region}.total", seat.region)
    return Breach(
        TOTALS,
        f"the total of {listed(seat.faces)}",
        str(hands.total(seat.faces)),
        seat.total or "",
        exhibits,
        defect=defects.WRONG_TOTAL,
    )


def _totals_on_the_way(hands_held: Sequence[Sequence[str]]) -> list[set[int]]:
    return [_both_totals(cards[:count]) for cards in hands_held for count in range(len(cards) + 1)]


def _counts_the_hole_card(view: View, seat: Seat) -> bool:
    """When play is over, as after a bust, the dealer's total may count a hole card that stays face down."""
    if seat is not view.dealer or BACK not in seat.cards:
        return False
    return any(seat.totals <= _both_totals([*seat.faces, f"{rank}?"]) for rank in RANKS)


def check_totals_in_play(
    course: Course, views: Sequence[View], dealer: Sequence[str], player: Sequence[Sequence[str]]
) -> None:
    """Takes the dealer's hand and each that the player held, with their cards in the order in which they came."""
    for view in views:
        for seat in view.seats:
            if not seat.legible or not seat.faces or not seat.totals:
                continue
            right = [_both_totals(seat.faces)]
            # While cards are being dealt, a total may lag behind them or run ahead.
            if view.phase is not Phase.DECISION:
                right += _totals_on_the_way([dealer] if seat is view.dealer else player)
            if any(seat.totals <= totals for totals in right):
                course.notes.checked.add(TOTALS)
            elif view.phase is not Phase.DECISION and _counts_the_hole_card(view, seat):
                continue
            elif seat.clear:
                course.notes.fail(_wrong(view, seat))
            else:
                course.notes.doubt(f"the total of {seat.region} is not that of its cards, but one more may be hidden")


def check_totals(course: Course, view: View) -> None:
    """On a finished table, a hand counts for the most that it can."""
    for seat in view.seats:
        if not seat.faces or not seat.totals:
            continue
        if _counts_the_hole_card(view, seat) and not seat.totals <= _both_totals(seat.faces):
            continue
        best_is_shown = hands.total(seat.faces) in seat.totals or len(seat.faces) == 1
        if not (seat.totals <= _both_totals(seat.faces) and best_is_shown):
            course.wrong_table.append(_wrong(view, seat))
            return
        course.notes.checked.add(TOTALS)


def check_final_totals(course: Course, views: Sequence[View]) -> None:
    """Takes each sight of the finished table. A total that is surely a number must have been read on one."""
    for view in views:
        if not course.wrong_table:
            check_totals(course, view)
    read = {seat.region for view in views for seat in view.seats if seat.total == "" or seat.totals}
    for seat in views[-1].seats:
        # A word such as "BJ" or "Bust" may stand in place of these totals.
        may_be_a_word = hands.is_natural(seat.faces) or hands.total(seat.faces) > 21
        if seat.faces and seat.region not in read and not may_be_a_word:
            course.notes.doubt(f"the total of {seat.region} was not read", setting=f"{seat.region}.total")
