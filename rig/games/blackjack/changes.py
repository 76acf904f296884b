"""A card that was on the table, and is gone or is another card on the next screen."""

from rig.cabinet.course import RESTORE
from rig.cabinet.round import Scene
from rig.games.blackjack import hands
from rig.games.blackjack.clauses import DEAL
from rig.games.blackjack.sightings import new_cards, really_differ
from rig.games.blackjack.view import Seat, View
from rig.judging.cards import listed, missing
from rig.judging.notes import Breach, Cause, Doubt

OUTAGES = {"power": "power cut", "link": "disconnect", "door": "door"}
Place = tuple[Seat, int]


def not_restored(before: View, after: View, outage: str) -> Breach | Doubt:
    """What to say of a table that is not the same after an outage."""
    context = f"after the {OUTAGES.get(outage, outage)}"
    if not (before.in_full_view and after.in_full_view):
        return Doubt(Cause.UNREAD, f"{context}, the table was not seen in full")
    regions = [seat.region for seat in before.seats]
    exhibits = after.still.exhibits(*regions) + before.still.exhibits(*regions)
    return Breach(RESTORE, context, before.description, after.description, exhibits)


def _places(seats: list[Seat], others: list[Seat]) -> list[Place]:
    """Where the cards lie that the other seats lack."""
    lacking = missing([card for seat in seats for card in seat.named], [card for seat in others for card in seat.named])
    places = []
    for seat in seats:
        for place, card in enumerate(seat.cards):
            if card in lacking:
                lacking.remove(card)
                places.append((seat, place))
    return places


def _counterparts(before: View, after: View) -> list[tuple[list[Seat], list[Seat]]]:
    """The hands of two screens that should hold the same cards."""
    pairs = [([before.dealer], [after.dealer])]
    if len(before.hands) == len(after.hands):
        return pairs + [([old], [new]) for old, new in zip(before.hands, after.hands, strict=True)]
    staying = [seat for seat in before.hands if len(before.hands) == 1 or hands.hard_total(seat.named) <= 21]
    return [*pairs, (staying, list(after.hands))]


def changed_card(before: View, scene: Scene[View]) -> Breach | Doubt | None:
    """What to say of the first card of the earlier screen that the later one lacks, if there is one."""
    after = scene.view
    for old, new in _counterparts(before, after):
        gone, come = _places(old, new), _places(new, old)
        if not gone:
            continue
        if scene.outage:
            return not_restored(before, after, scene.outage)
        if come:
            return _replaced(before, after, gone[0], min(come, key=lambda place: abs(place[1] - gone[0][1])))
        return _vanished(before, after, gone[0], new)
    return None


def late_card(final: View, later: View) -> Doubt:
    """What to say of a card that is first seen once the next bet is being placed."""
    return Doubt(Cause.CONTRADICTED, f"the {listed(new_cards(final, later))} was not seen until after the round")


def _replaced(before: View, after: View, old: Place, new: Place) -> Breach | Doubt:
    (old_seat, old_place), (new_seat, new_place) = old, new
    was, now = old_seat.cards[old_place], new_seat.cards[new_place]
    if not really_differ(old_seat, old_place, new_seat, new_place):
        return Doubt(Cause.UNREAD, f"one card in {old_seat.region} was read as {was}, and then as {now}")
    if hands.total([was, *new_seat.named]) in new_seat.totals and hands.total(new_seat.named) not in new_seat.totals:
        reason = f"the {was} in {old_seat.region} was not found on the next screen, whose total still counts it"
        return Doubt(Cause.CONTRADICTED, reason)
    exhibits = after.still.exhibits(new_seat.region) + before.still.exhibits(old_seat.region)
    context = f"a card of {listed(old_seat.named)} in {old_seat.region} changes between two screens"
    return Breach(DEAL, context, was, now, exhibits)


def _vanished(before: View, after: View, old: Place, seats: list[Seat]) -> Breach | Doubt:
    old_seat, place = old
    card = old_seat.cards[place]
    reason = f"the {card} in {old_seat.region} was not found on the next screen"
    if not all(seat.clear for seat in seats):
        return Doubt(Cause.UNREAD, f"{reason}, where something may have covered it")
    # A total that has dropped the card too shows that the reader did not merely miss it.
    if not seats or not all(hands.total(seat.named) in seat.totals for seat in seats):
        return Doubt(Cause.CONTRADICTED, f"{reason}; the reader may have missed it")
    exhibits = after.still.exhibits(*(seat.region for seat in seats)) + before.still.exhibits(old_seat.region)
    now = " and ".join(listed(seat.named) for seat in seats)
    return Breach(DEAL, f"the {card} leaves {old_seat.region}", listed(old_seat.named), now, exhibits)
