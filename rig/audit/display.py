"""Totals, labels and the banner, against the cards."""

import re
from collections.abc import Sequence

from rig.audit.course import Course
from rig.audit.notes import Breach, Notes, listed
from rig.audit.phrases import statements
from rig.audit.still import Seat, Still
from rig.games.blackjack import hands
from rig.games.blackjack.hands import Settlement
from rig.games.blackjack.profile import Claim, Profile
from rig.schema.money import show

_TRUE_OF: dict[str, set[Claim]] = {
    "natural": {"natural", "win"},
    "bonus": {"bonus", "win"},
    "even_money": {"even_money", "natural", "win"},
    "win": {"win"},
    "push": {"push"},
    "lose": {"lose"},
    "bust": {"bust", "lose"},
    "surrender": {"surrender", "lose"},
}
_WINNING = ("natural", "bonus", "even_money", "win")


def _check_total(still: Still, seat: Seat, final: bool, notes: Notes) -> None:
    if not seat.legible or not seat.faces or seat.total == "":
        return
    if seat.total is None or not re.fullmatch(r"\d{1,2}(/\d{1,2})?", seat.total):
        return notes.doubt(f"the total of {seat.region} was not read") if final else None
    right = {hands.hard_total(seat.faces), hands.total(seat.faces)}
    shown = set(map(int, seat.total.split("/")))
    notes.checked.add("totals")
    if shown <= right:
        return
    if not final and not seat.clear:
        return notes.doubt(f"the total of {seat.region} is not that of its cards, but one more may be hidden")
    exhibits = still.exhibits(f"{seat.region}.total", seat.region)
    notes.fail(Breach("totals", str(max(right)), seat.total, f"the total of {listed(seat.faces)}", exhibits))


def check_totals(course: Course, notes: Notes) -> None:
    for still in (*(move.before for move in course.moves), course.final):
        for seat in still.seats:
            _check_total(still, seat, still is course.final, notes)


def _truths(course: Course, settlement: Settlement, places: Sequence[int]) -> set[Claim]:
    truths = {claim for n in places for claim in _TRUE_OF[settlement.lines[n].outcome]}
    facts: dict[Claim, bool] = {
        "dealer_bust": hands.total(course.dealer) > 21,
        "dealer_natural": hands.is_natural(course.dealer),
        "natural": len(course.hands) == 1 and hands.is_natural(course.hands[0]),
        "insurance": settlement.insurance is not None and settlement.insurance.outcome == "win",
    }
    if len(places) == len(course.hands) and len(settlement.parts) > 1:
        # One banner over several stakes may speak of their sum, or of any one that won.
        net = settlement.returned - settlement.staked
        truths.add("win" if net > 0 or facts["insurance"] else "push" if net == 0 else "lose")
        truths |= {"push"} if net == 0 else set()
    return truths | {claim for claim, true in facts.items() if true}


def _dealers_side(truths: set[Claim]) -> set[Claim]:
    """A label at the dealer's hand says "bust" of the dealer."""
    turned: dict[Claim, Claim] = {"dealer_bust": "bust", "dealer_natural": "natural", "win": "lose", "lose": "win"}
    return {turned.get(claim, claim) for claim in truths - {"bust", "natural"}} | truths & {
        "dealer_bust",
        "dealer_natural",
    }


def _texts(still: Still) -> dict[str, str | None]:
    return {"banner": still.banner} | {f"{seat.region}.label": seat.label for seat in still.seats}


def check_outcome(course: Course, profile: Profile, settlement: Settlement, notes: Notes) -> None:
    regions = [name for name, _ in profile.boxes() if name == "banner" or name.endswith(".label")]
    everyone = range(len(course.hands))
    about = {f"{seat.region}.label": [n] for n, seat in enumerate(course.final.hands)}
    context = f"bet {show(course.bet)}, {settlement.story}"
    announced = unread = False
    for region in (region for region in regions if region in _texts(course.final)):
        # A banner may blink or time out, so the last words that it showed count.
        readings = [(still, text) for still in course.endings if (text := _texts(still).get(region)) is not None]
        meaningful = [(still, text) for still, text in readings if statements(text, profile) != []]
        if not readings:
            unread = True
            notes.doubt(f"the {region} was not read")
        for still, text in meaningful[-1:]:
            places = about.get(region, everyone)
            truths = _truths(course, settlement, places)
            truths = _dealers_side(truths) if region == "dealer.label" else truths
            totals = {"player": {hands.total(course.hands[n]) for n in places}, "dealer": {hands.total(course.dealer)}}
            said = statements(text, profile)
            if said is None:
                unread = True
                notes.doubt(f"the {region} reads {text!r}, which is not among the profile's phrases")
            for statement in said or ():
                announced = True
                if not statement.meanings & truths or any(n not in totals[who] for who, n in statement.numbers.items()):
                    expected = " or ".join(sorted(truths)).replace("_", " ")
                    notes.fail(Breach("display", expected, repr(text), context, still.exhibits(region)))
    won = any(line.outcome in _WINNING for line in settlement.parts)
    if regions and won and not announced and not unread and not course.interrupted:
        exhibits = course.final.exhibits(*(region for region in regions if region in _texts(course.final)))
        notes.fail(
            Breach(
                "display",
                "the winning combination",
                "nothing",
                context,
                exhibits,
                assumed=profile.rules.base != "sd-blackjack",
            )
        )
    if announced:
        notes.checked.add("display")
