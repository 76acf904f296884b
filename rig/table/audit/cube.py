"""Challenges: who made one and when, what it cost, and what the cube then shows."""

from dataclasses import dataclass
from decimal import Decimal

from rig.table.audit.cards import ACCUSING
from rig.table.audit.case import CAMERA, Case, pair
from rig.table.audit.still import FRAMES_NEEDED, Still, seat_zones
from rig.table.rules.match import CUBE_FACES
from rig.table.schema.events import Entry
from rig.table.schema.profile import SEATS, other
from rig.table.schema.record import Challenge

_CUBE_ZONES = ("cube", *seat_zones("cube"))


@dataclass
class Offer:
    seat: int
    """The challenger."""
    accepted: bool | None
    still: Still | None
    entry: Entry | None = None
    seen: bool = False
    firm: bool = True
    """More speaks for it than a cube that was moved."""


def _stills(case: Case) -> list[Still]:
    """A cube that moves after the pot was pushed is the next hand's challenge."""
    before = case.hand.before
    if case.books.whole and not case.books.hands:
        before = before[-1:]
    return [*before, *case.hand.live]


def _raised(then: Still, now: Still) -> bool:
    values = then.money("wager"), now.money("wager")
    if values[0] and values[1]:
        return all(values[1][seat] > values[0][seat] for seat in SEATS)
    return all(a and b and b > a for a, b in zip(then.both("wager"), now.both("wager"), strict=True))


def _seen_offers(case: Case) -> list[Offer]:
    hand, books, stills, offers = case.hand, case.books, _stills(case), []
    for n, still in enumerate(stills):
        if still.cube and books.place and still.cube not in (books.place, "cube"):
            earlier = [s for s in [*hand.before[:1], *stills[:n]] if None not in s.both("wager")] or [still]
            later = [*stills[n:], *hand.aftermath]
            there = [s.face for s in later if s.cube == still.cube and s.face]
            turned = books.face is not None and bool(there) and there[-1] != books.face
            raised = any(_raised(earlier[-1], s) for s in later)
            # A sleeve can hide the wagers unnoticed. After a forfeit the cube goes back as well.
            cleared = any(s.no_wagers and s.cube != still.cube for s in hand.after) and any(still.both("wager"))
            played_on = bool(case.record.get("board")) or (
                bool(hand.after) and all(s.cube == still.cube for s in hand.after)
            )
            accepted = True if raised or turned or played_on else False if cleared else None
            # Unless the cube lay in its old place as this hand began, it may have moved in an earlier one.
            timely = any(
                s.cube == books.place and s.button in (None, case.record.get("button")) for s in stills[:n][-2:]
            )
            firm = timely and (raised or turned or accepted is False)
            offers.append(Offer(other(int(still.cube[4])), accepted, still, seen=True, firm=firm))
        if still.cube == "cube" != (books.place or "cube") and not hand.entries:
            # Some houses put the cube back after each challenge. It may also mark a game whose start was missed.
            books.counted, books.cube.holder = False, None
        books.place = still.cube or books.place
        if not offers:
            books.face = still.face or books.face
    return offers


def _offers(case: Case) -> list[Offer]:
    hand, seen, offers = case.hand, _seen_offers(case), list[Offer]()
    for entry in hand.keyed("challenge", "accept", "reject"):
        if entry.word == "challenge" or not offers or offers[-1].accepted is not None:
            offers.append(
                Offer(entry.seat if entry.word == "challenge" else other(entry.seat), None, hand.at(entry.t), entry)
            )
        if entry.word != "challenge":
            offers[-1].accepted = entry.word == "accept"
            if entry.seat == offers[-1].seat:
                case.doubt("hupc.5", f"the {hand.source} has seat {entry.seat} answer its own challenge")
                case.astray = True
    for keyed, watched in zip(offers, seen, strict=False):
        if keyed.seat == watched.seat:
            keyed.seen, keyed.still = True, watched.still
            keyed.accepted = watched.accepted if keyed.accepted is None else keyed.accepted
        else:
            case.dispute(
                "hupc.5",
                "the challenge",
                f"it from seat {keyed.seat}",
                f"the cube go to seat {keyed.seat}",
                astray=True,
            )
    if any(not offer.seen for offer in offers):
        case.books.place = None
    for watched in seen[len(offers) :] if hand.entries else ():
        case.doubt("hupc.5", f"the cube went to seat {other(watched.seat)}, and no challenge was keyed")
        watched.firm = False
    return offers + seen[len(offers) :]


def _check_unseen(case: Case, offer: Offer) -> None:
    hand = case.hand
    t = offer.entry.t if offer.entry else offer.still.t if offer.still else hand.t
    place = next((n for n, entry in enumerate(hand.entries) if entry is offer.entry), None)
    lag = case.profile.timing.lag
    earlier = [
        e
        for e in (hand.entries[:place] if place is not None else (e for e in hand.entries if e.t < t - lag))
        if e.word == "look"
    ]
    later = {entry.seat for entry in hand.keyed("look") if entry.t >= t + (0 if offer.entry else lag)}
    undealt = offer.seen and any(offer.still is still for still in hand.before)
    if earlier and offer.firm:
        observed = f"seat {offer.seat} challenge after seat {earlier[0].seat} looked"
        case.fail(
            "hupc.5", "the challenge", "neither player to have looked", observed, hand.source, offer.still, *_CUBE_ZONES
        )
    elif undealt or not hand.dealt or any(entry.t > t + lag for entry in hand.keyed("deal")):
        case.fact("nobody had looked", "no cards were out", keyed=not undealt, seen=undealt)
    elif not earlier and (hand.keyed("unseen") or len(later) == len(SEATS)):
        case.fact("nobody had looked", "yes", keyed=True)
    else:
        case.doubt("hupc.5", "nobody recorded whether a player had looked before the challenge")


def _check_cost(case: Case, offer: Offer, last: bool) -> None:
    hand, books = case.hand, case.books
    since = offer.entry.t if offer.entry else offer.still.t if offer.still else 0
    keyed: dict[int, Decimal] = {}
    for entry in hand.keyed("wager"):
        if entry.t >= since and entry.amount is not None:
            keyed.setdefault(entry.seat, entry.amount)
    if books.wager is None or not books.counted or not offer.firm:
        case.unchecked.append("the added wagers: the initial wager or a challenge was not seen")
        return
    lying = books.wager * books.cube.increases + books.excess / 2
    counts = [s for s in [*hand.live[-1:], *hand.aftermath] if s.money("wager")] if last else []
    added = [{seat: value - lying for seat, value in (s.money("wager") or {}).items()} for s in counts]
    due = dict.fromkeys(SEATS, books.wager)
    seen, still = (due, counts[added.index(due)]) if due in added else (added[0], counts[0]) if added else (None, None)
    paid = keyed if len(keyed) == len(SEATS) else None
    if paid and seen and paid != seen and (paid == due or seen == due):
        case.dispute("hupc.5", "the added wagers", pair(paid), pair(seen))
    elif (paid or seen) == due:
        case.fact("added wagers", pair(due), keyed=bool(paid), seen=bool(seen))
    elif paid or (seen and seen[1] == seen[2] > books.wager):
        wrong = paid or seen or {}
        context, source = (
            f"increase {books.cube.increases}, at an initial wager of {books.wager}",
            case.source(paid, seen == wrong),
        )
        case.fail(
            "hupc.5",
            context,
            f"{books.wager} more from each",
            pair(wrong),
            source,
            still or offer.still,
            *seat_zones("wager"),
        )
        books.excess += sum(wrong.values()) - 2 * books.wager
    elif seen:
        case.doubt(
            "hupc.5",
            f"the camera counts {pair(seen)} added to the wagers, not {books.wager} each, but one chip may hide another",
        )
    else:
        case.unchecked.append("the added wagers: they were neither keyed nor countable")


def _sure_face(still: Still) -> bool:
    zone = still.cube or "cube"
    return sum(look.zones[zone].face_confidence >= ACCUSING for look in still.zones[zone].looks) >= FRAMES_NEEDED


def _check_face(case: Case, offers: list[Offer]) -> None:
    hand, books = case.hand, case.books
    since = max((offer.still.t for offer in offers if offer.still), default=0)
    stills = [still for still in [*hand.live[-1:], *hand.aftermath] if still.face and still.t >= since]
    if any(not offer.accepted for offer in offers) or not (books.cube.increases or books.cube.holder):
        return
    if not stills:
        if offers:
            case.doubt("hupc.6", "the cube's face could not be read")
        return
    due, faces = books.cube.increases, [still.face for still in stills]
    arrived = all(offer.seen for offer in offers)
    if not books.counted:
        case.unchecked.append("the cube's face: an earlier challenge may have been missed")
    elif due > CUBE_FACES:
        if offers:
            case.notes.remark(f"increase {due} is more than the cube can show", "hupc.6")
    elif due in faces:
        if offers or books.face != due:
            case.fact("cube's face", due, seen=True)
            case.notes.checked.add("hupc.6")
    elif not offers and faces[0] == books.face:
        pass
    elif not _sure_face(stills[0]):
        case.doubt("hupc.6", f"the cube should show {due}, and was read as {faces[0]}, but not surely")
    elif not (offers and arrived and all(offer.firm for offer in offers)):
        case.doubt(
            "hupc.6", f"the cube shows {faces[0]} after {due} known increase(s), but a challenge may have been missed"
        )
        books.counted = False
    else:
        context = f"{due} accepted challenge{'s' * (due > 1)}"
        case.fail(
            "hupc.6", context, f"the cube to show {due}", str(faces[0]), CAMERA, stills[0], stills[0].cube or "cube"
        )
    books.face = due if due in faces else faces[0]


def check_challenges(case: Case, big_blind: int | None) -> int | None:
    """Returns the seat that forfeited, if one did."""
    books, offers = case.books, _offers(case)
    for number, offer in enumerate(offers):
        answer = {True: "accepted", False: "rejected", None: "unanswered"}[offer.accepted]
        case.fact("challenge", f"seat {offer.seat}, {answer}", keyed=bool(offer.entry), seen=offer.seen)
        case.frames["challenge"] = offer.still.look.frame if offer.still else ""
        first_hand = books.whole and not books.hands
        objections = books.cube.objections(offer.seat, first_hand=first_hand, big_blind=big_blind, again=number > 0)
        for objection in objections:
            if offer.firm and offer.accepted is not None and (objection.in_text or books.counted):
                source = case.source(offer.entry, offer.seen)
                zones = (*_CUBE_ZONES, *seat_zones("button"))
                case.fail(
                    "hupc.5",
                    f"seat {offer.seat}'s challenge",
                    objection.expected,
                    objection.observed,
                    source,
                    offer.still,
                    *zones,
                    in_text=objection.in_text,
                )
            else:
                case.doubt("hupc.5", f"if the cube's move was a challenge, it was {objection.observed}")
        if not objections:
            _check_unseen(case, offer)
        if big_blind is None or offer.accepted is None:
            case.doubt(
                "hupc.5",
                "who had the big blind is not known"
                if offer.accepted is not None
                else "the challenge's answer was neither seen nor keyed",
            )
        if offer.accepted:
            books.cube.accept(offer.seat)
            _check_cost(case, offer, offer is offers[-1])
        books.counted &= offer.accepted is not None
        case.notes.checked.add("hupc.5")
    _check_face(case, offers)
    case.record |= {
        "challenges": tuple(Challenge(seat=offer.seat, accepted=offer.accepted) for offer in offers),
        "increases": books.cube.increases if books.counted else None,
    }
    return next((other(offer.seat) for offer in offers if offer.accepted is False), None)
