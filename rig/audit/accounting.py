"""Holds a machine's accounting meters, as polled over SAS, against the screen and the rules."""

from decimal import Decimal

from rig.audit.course import Course
from rig.audit.notes import Breach, Notes
from rig.cabinet.profile import Accounting
from rig.games.blackjack.hands import Choices, Settlement
from rig.schema.journal import MeterPoll
from rig.schema.money import ZERO, show

DISAGREES = "an accounting meter disagreed, and no second poll confirmed it"


def due(settings: Accounting, course: Course, choices: Choices, settlement: Settlement) -> dict[str, Decimal]:
    pushes = [line for line in settlement.lines if line.outcome == "push"]
    void = sum((line.staked for line in pushes), ZERO) if settings.push != "in-and-out" else ZERO
    games = (
        1 + (settings.split == "game") * (len(course.hands) - 1) + (settings.double == "game") * len(choices.doubled)
    )
    if settings.push == "no-game" and len(pushes) == len(course.hands):
        games = 0
    return {"coin_in": settlement.staked - void, "coin_out": settlement.returned - void, "games": Decimal(games)}


def _moved(settings: Accounting, before: MeterPoll, after: MeterPoll, meter: str) -> Decimal:
    counts: int = (getattr(after, meter) - getattr(before, meter)) % settings.rolls_over_at
    return Decimal(counts) if meter == "games" else counts * settings.unit


def check_accounting(
    course: Course, settings: Accounting, choices: Choices, settlement: Settlement, owed: Decimal | None, notes: Notes
) -> None:
    """`owed` is what the screen's credit meter does not show yet."""
    before, polls = course.round.opening_poll, course.round.polls
    # Meters that follow a wrong payout are that one fault, not a second.
    if notes.breaches or notes.doubts or not polls:
        return
    checks: dict[str, tuple[list[Decimal], list[Decimal]]] = {}
    if before:
        for meter, rise in due(settings, course, choices, settlement).items():
            checks[meter] = [rise], [_moved(settings, before, poll, meter) for poll in polls]
        notes.cases.add("sas-meters")
    if shown := [still.credit for still in course.endings if still.credit is not None]:
        unit = settings.credit_unit or settings.unit
        checks["credits"] = [*shown, shown[-1] + (owed or 0)], [poll.credits * unit for poll in polls]
    for meter, (right, polled) in checks.items():
        if polled[-1] in right:
            continue
        if len(polled) < 2 or polled[-1] != polled[-2]:
            return notes.doubt(DISAGREES)
        expected, observed = (str(value) if meter == "games" else show(value) for value in (right[0], polled[-1]))
        what = "credits against the screen's" if meter == "credits" else f"rise in {meter.replace('_', ' ')}"
        context = f"bet {show(course.bet)}, {settlement.story}; the SAS meters' {what}"
        exhibits = course.final.exhibits("meters.credit", "meters.bet", "meters.win")
        notes.fail(Breach("payout", expected, observed, context, exhibits, assumed=True))
