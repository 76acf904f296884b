"""The chips that were issued, and that none come or go afterwards."""

from rig.table.audit.case import CAMERA, Case, pair
from rig.table.audit.still import Still, seat_zones
from rig.table.schema.events import Entry
from rig.table.schema.profile import SEATS

_ZONES = (*seat_zones("stack"), *seat_zones("bet"))


def _opening_count(case: Case) -> Still | None:
    stills = [*case.hand.before[-1:], *case.hand.live[:2]]
    return next((still for still in reversed(stills) if still.holdings and all(still.holdings.values())), None)


def _recounted(case: Case, total: int) -> bool:
    """One miscount is not evidence. The same total after the chips have moved is."""
    return any((held := still.holdings) and sum(held.values()) == total for still in case.hand.aftermath)


def _by_seat(entries: list[Entry]) -> dict[int, int] | None:
    counts = {entry.seat: entry.chips for entry in entries}
    return counts if len(counts) == len(SEATS) else None


def check_issue(case: Case) -> None:
    """The first hand of a game."""
    hand, books, setting = case.hand, case.books, case.profile.rules.chips
    keyed, still = _by_seat(hand.keyed("chips")), _opening_count(case)
    seen = still.holdings if still else None
    stated = keyed or (dict.fromkeys(SEATS, setting) if setting else None)
    books.stacks, books.issued = keyed or seen, bool(keyed or (seen and seen[1] == seen[2]))
    if not books.stacks:
        case.unchecked.append("equal chips: they were neither keyed nor countable")
        return
    if (
        seen
        and stated
        and seen[1] != seen[2]
        and sum(seen.values()) > sum(stated.values())
        and _recounted(case, sum(seen.values()))
    ):
        case.fail("hupc.3", "the chips issued", "equal stacks", pair(seen), CAMERA, still, *_ZONES)
        books.stacks, books.issued = seen, True
    elif keyed and seen and keyed != seen:
        case.dispute(
            "hupc.3", "the chips issued", pair(keyed), pair(seen), astray=sum(keyed.values()) == sum(seen.values())
        )
    elif not keyed and (books.stacks[1] != books.stacks[2] or books.stacks[1] < (setting or 0)):
        case.doubt(
            "hupc.3", f"the camera counts {pair(books.stacks)} chips, but a chip may be hidden, or a hand missed"
        )
        case.astray, books.issued = True, False
    elif books.stacks[1] != books.stacks[2] or setting not in (None, books.stacks[1]):
        equal = books.stacks[1] == books.stacks[2]
        expected = f"{setting:,} each" if equal else "equal stacks"
        case.fail(
            "hupc.3",
            "the chips issued",
            expected,
            pair(books.stacks),
            case.source(keyed, seen),
            still or hand.at(hand.t),
            *_ZONES,
            in_text=not equal,
        )
    else:
        case.fact("chips issued", pair(books.stacks), keyed=bool(keyed), seen=bool(seen))
        case.notes.checked.add("hupc.3")


def check_opening(case: Case) -> None:
    """Any later hand."""
    hand, books, still = case.hand, case.books, _opening_count(case)
    seen = still.holdings if still else None
    if not books.stacks:
        keyed = _by_seat([entry for entry in hand.keyed("count") if entry.t <= hand.t])
        books.stacks, books.issued = keyed or seen, bool(keyed)
        if seen and not (books.keyed and hand.entries):
            books.lose_track()
    if not seen or not books.stacks or seen == books.stacks:
        return
    total, due = sum(seen.values()), sum(books.stacks.values())
    if total > due and books.issued and _recounted(case, total):
        case.fail("hupc.4-play", "the chips in play", f"{due:,}", f"{total:,}: {pair(seen)}", CAMERA, still, *_ZONES)
    else:
        case.doubt("hupc.4-play", f"the stacks should be {pair(books.stacks)}, and the camera counts {pair(seen)}")
        case.disputed, case.astray = True, case.astray or total == due
    if total == due or (total > due and (not books.issued or _recounted(case, total))):
        books.stacks = seen


def check_closing(case: Case, closing: dict[int, int] | None) -> dict[int, int] | None:
    """Holds the dealer's count, and a camera's count that does not add up, against the books."""
    hand, books = case.hand, case.books
    due = sum(books.stacks.values()) if books.stacks else None
    counts = [still.holdings for still in hand.aftermath if still.holdings]
    adds_up = any(sum(count.values()) == due for count in counts)
    if counts and due and not adds_up:
        case.doubt("hupc.4-play", f"after the hand the camera counts {pair(counts[-1])}, of {due:,} chips in play")
    entries = [entry for entry in hand.keyed("count") if entry.t > hand.t]
    keyed = _by_seat(entries)
    if closing and not keyed:
        case.fact(
            "stacks after",
            pair(closing),
            keyed=closing not in counts
            or ("moves" in case.record and not case.notes.breaches and not case.notes.doubts),
            seen=closing in counts,
        )
    if not keyed:
        return closing
    case.fact("stacks after", pair(keyed), keyed=True, seen=keyed in counts)
    if adds_up and keyed not in counts:
        case.dispute("hupc.4-play", "the stacks after the hand", pair(keyed), pair(counts[-1]))
        return closing
    if due and books.issued and sum(keyed.values()) != due:
        observed = f"{sum(keyed.values()):,}: {pair(keyed)}"
        case.fail(
            "hupc.4-play",
            "the chips in play",
            f"{due:,}",
            observed,
            case.source(True, keyed in counts),
            hand.at(entries[-1].t),
            *_ZONES,
        )
    elif closing and keyed != closing:
        case.doubt("hupc.4-play", f"the stacks should be {pair(closing)}, and the dealer counts {pair(keyed)}")
    books.issued = True
    return keyed
