"""A game's start and end: the wagers, the prize, and who stays."""

from rig.table.audit.case import Books, Case, pair
from rig.table.audit.still import seat_zones
from rig.table.audit.tracker import Hand
from rig.table.rules import match
from rig.table.schema.events import Entry
from rig.table.schema.profile import SEATS, HouseRules, other

_WAGERS = seat_zones("wager")


def _initial_wagers(hand: Hand) -> list[Entry]:
    first = next((n for n, entry in enumerate(hand.entries) if entry.word in ("deal", "challenge", "accept")), None)
    return [entry for entry in hand.entries[:first] if entry.word == "wager"]


def books_for(hand: Hand, books: Books) -> Books:
    """Fresh ones if a new game begins with this hand."""
    staked = any(all(still.both("wager")) for still in hand.during)
    opening = next((still.holdings for still in hand.during[:1]), None)
    level = opening is not None and opening[1] == opening[2]
    keyed = bool(hand.keyed("game", "chips") or _initial_wagers(hand))
    # A sleeve can hide the wagers unnoticed, so by camera alone a game in progress ends only if the stacks are level again.
    cleared = staked and any(still.no_wagers for still in hand.before)
    cleared &= level or opening is None or not books.game or bool(books.winner)
    bare = any(still.no_wagers and still.both("stack") == [0, 0] for still in hand.before)
    # A button that has been to both seats since tells of a hand that was missed.
    since = hand.before[max((n for n, still in enumerate(hand.before) if still.no_wagers), default=0) :]
    first = len({still.button for still in (*since[1:], *hand.live)} - {None}) < 2
    first &= all(still.cube in (None, "cube") for still in hand.during[:1])
    if keyed or books.paid or (cleared and first and (books.winner or (bare and not books.game))):
        return Books(books.game + 1, whole=True, counted=True)
    if (
        not books.game
        or (cleared and not (books.keyed and hand.entries))
        or (books.winner and (level or not hand.entries))
    ):
        return Books(books.game + 1)
    return books


def check_wagers(case: Case) -> None:
    hand, books, limit = case.hand, case.books, case.profile.rules.wager_limit
    keyed = {entry.seat: entry.amount for entry in _initial_wagers(hand) if entry.amount is not None}
    counts = [
        s
        for s in [*hand.before[-2:], *hand.live]
        if s.money("wager") and all(s.both("wager")) and s.cube in (None, "cube")
    ]
    # One chip may hide another for a moment, so the highest count is the truest.
    still = max(counts[:4], key=lambda s: sum((s.money("wager") or {}).values()), default=None)
    seen = still.money("wager") if still else None
    wagers = keyed if len(keyed) == len(SEATS) else seen
    if not wagers:
        case.unchecked.append("the initial wagers: they were neither keyed nor countable")
        return
    source, still = case.source(wagers is keyed, seen == wagers), still or hand.at(hand.t)
    if seen and seen != wagers:
        case.dispute("hupc.3", "the initial wagers", pair(wagers), pair(seen), astray=seen[1] == seen[2])
        return
    if wagers[1] != wagers[2] and wagers is not keyed:
        case.doubt("hupc.3", f"the camera counts wagers of {pair(wagers)}, but one chip may hide another")
        return
    books.wager, books.excess = min(wagers.values()), abs(wagers[1] - wagers[2])
    if books.excess:
        case.fail("hupc.3", "the initial wagers", "equal amounts", pair(wagers), source, still, *_WAGERS)
    elif books.wager > limit:
        in_text = books.wager > HouseRules().wager_limit
        case.fail(
            "hupc.3",
            "the initial wagers",
            f"at most {limit:,} each",
            pair(wagers),
            source,
            still,
            *_WAGERS,
            in_text=in_text,
        )
    else:
        case.fact("initial wagers", pair(wagers), keyed=wagers is keyed, seen=bool(seen))
        case.notes.checked.add("hupc.3")


def check_still_on(case: Case) -> None:
    books, hand = case.books, case.hand
    if books.winner and hand.dealt:
        case.fail(
            "hupc.7",
            books.ending,
            "the game to end",
            "another hand dealt",
            case.source(True, hand.during),
            hand.at(hand.t + 1),
            *seat_zones("cards"),
            *_WAGERS,
        )


def _check_prize(case: Case, entry: Entry) -> None:
    books, hand = case.books, case.hand
    # The frame from before the wagers were taken away shows what there was to win.
    still = hand.aftermath[-1] if hand.aftermath else hand.at(entry.t)
    case.fact("prize", f"{entry.amount:,} to seat {entry.seat}", keyed=True)
    case.record["prize"], books.paid = entry.amount, True
    if not books.winner:
        if books.stacks and not case.notes.doubts:
            context = f"stacks of {pair(books.stacks)}, and no challenge rejected"
            case.fail(
                "hupc.7", context, "the game to go on", "the prize paid", hand.source, still, *seat_zones("stack")
            )
        else:
            case.doubt("hupc.7", "the prize was paid, and it is not known that the game was over")
    elif entry.seat != books.winner:
        case.fail(
            "hupc.7",
            books.ending,
            f"the prize to go to seat {books.winner}",
            f"it go to seat {entry.seat}",
            hand.source,
            still,
            *_WAGERS,
        )
    elif books.wager is None or not books.counted:
        case.doubt("hupc.7", "the prize cannot be checked: the initial wager or a challenge was not seen")
    elif entry.amount != (due := match.prize(books.wager, books.cube.increases) + books.excess):
        context = f"2 x {books.wager:,} x (1 + {books.cube.increases})"
        case.fail("hupc.7", context, f"a prize of {due:,}", f"{entry.amount:,}", hand.source, still, *_WAGERS)


def _check_seat(case: Case, winner: int) -> None:
    hand = case.hand
    choices = {entry.seat: entry for entry in hand.keyed("stay", "leave")}
    if winner in choices:
        case.fact("the winner", f"{choices[winner].word}s", keyed=True)
        case.notes.checked.add("hupc.8")
    elif (loser := choices.get(other(winner))) and loser.word == "stay":
        expected = f"seat {winner} to stay or give up the seat"
        case.fail(
            "hupc.8",
            f"seat {winner} won",
            expected,
            f"seat {loser.seat} stay instead",
            hand.source,
            hand.at(loser.t),
            *seat_zones("stack"),
        )
    else:
        case.unchecked.append("the winner's choice to stay or leave: it was not keyed")


def check_ending(case: Case, forfeited: int | None) -> None:
    books, hand = case.books, case.hand
    broke = [seat for seat, chips in (books.stacks or {}).items() if not chips]
    ends_here = not books.winner and bool(forfeited or broke)
    if ends_here:
        books.winner = other(forfeited or broke[0])
        books.ending = (
            f"seat {forfeited} rejected a challenge" if forfeited else f"seat {books.winner} won all the chips"
        )
        case.fact("game over", books.ending, keyed=bool(hand.entries), seen=bool(hand.during))
        case.notes.checked.add("hupc.7")
    if prizes := hand.keyed("prize"):
        _check_prize(case, prizes[-1])
    elif ends_here and hand.entries:
        case.doubt("hupc.7", f"{books.ending}, and no prize was keyed")
    elif ends_here:
        case.unchecked.append("the prize: it was not keyed")
    elif (
        not books.winner
        and books.stacks
        and hand.after
        and hand.after[-1].no_wagers
        and any(all(s.both("wager")) for s in hand.during)
    ):
        case.doubt("hupc.7", "the wagers were taken away, and the game was not seen to end")
    if books.winner and (ends_here or prizes):
        _check_seat(case, books.winner)
