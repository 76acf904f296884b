"""Which way the pot went, and whether all of it did."""

from dataclasses import dataclass

from rig.table.audit.cards import Outcome
from rig.table.audit.case import Case, pair
from rig.table.audit.still import Still, seat_zones
from rig.table.rules.holdem import Betting, settled
from rig.table.schema.profile import SEATS, other

_ZONES = ("board", *seat_zones("cards"), *seat_zones("bet"), *seat_zones("stack"))


@dataclass(frozen=True)
class Push:
    """The pot's going, as the camera saw it."""

    to: tuple[int, ...]
    still: Still
    firm: bool
    closing: dict[int, int] | None = None


def _to(seats: tuple[int, ...]) -> str:
    return "a split pot" if len(seats) == 2 else f"the pot go to seat {seats[0]}"


def _staked(case: Case, opening: dict[int, int]) -> int | None:
    """The most that both were seen to have in, where every chip on the table was accounted for."""
    matched = [
        min(opening[seat] - stacks[seat] for seat in SEATS)
        for still in case.hand.live
        if (stacks := still.chips("stack")) and (bets := still.chips("bet")) and (pot := still.value("pot")) is not None
        if sum(stacks.values()) + sum(bets.values()) + pot == sum(opening.values())
    ]
    return max(matched, default=None) or None


def _counted_push(case: Case, opening: dict[int, int], winners: tuple[int, ...], matched: int | None) -> Push | None:
    """Only counts that add up are used. A dealer may push in parts, or put a slip right, so the best one stands."""
    pushes = []
    # The books' stacks are no yardstick unless this hand was seen to start from them.
    anchored = any(
        still.holdings == opening
        or ((stacks := still.chips("stack")) and opening[1] - stacks[1] == opening[2] - stacks[2] >= 0)
        for still in case.hand.live
    )
    for still in case.hand.aftermath:
        if (closing := still.holdings) and sum(closing.values()) == sum(opening.values()):
            to = tuple(seat for seat in SEATS if closing[seat] >= opening[seat])
            # Level stacks on a cleared table may be those of the next game.
            firm = anchored and (bool(still.held("board")) or (closing[1] != closing[2] and closing != opening))
            pushes.append(Push(to, still, firm, closing))

    def merit(push: Push) -> tuple[bool, ...]:
        exact = matched is not None and push.closing == settled(opening, matched, winners)
        return exact, push.to == winners, push.firm, push.closing == pushes[-1].closing

    return max(pushes, key=merit, default=None)


def _watched_push(case: Case) -> Push | None:
    """Where nothing can be counted: in front of whom the chips turned up."""
    hand = case.hand
    if not hand.live or not hand.live[-1].contested:
        return None
    last = hand.live[-1]
    for still in hand.aftermath:
        if still.pieces("pot") != 0:
            continue
        grown = {
            name: tuple(
                s
                for s, now, then in zip(SEATS, still.both(name), last.both(name), strict=True)
                if now is not None and then is not None and now > then
            )
            for name in ("bet", "stack")
        }
        if grown["bet"] and still.held("board") == last.held("board") and any(map(still.held, seat_zones("cards"))):
            rival = f"seat{other(grown['bet'][0])}"
            untouched = all(
                still.pieces(f"{rival}.{name}") == last.pieces(f"{rival}.{name}") is not None
                for name in ("bet", "stack")
            )
            whole_pot = bool(last.pieces("pot")) and still.pieces(f"seat{grown['bet'][0]}.bet") == last.pieces("pot")
            # Anything less may be change, or the first half of a split.
            later = [s for s in hand.aftermath if s.t > still.t and s.held("board") and s.pieces(f"{rival}.bet")]
            return Push(SEATS if later else grown["bet"], still, untouched and whole_pot and not later)
        if 0 in (bets := still.both("bet")) and any(bets) and any(map(still.held, seat_zones("cards"))):
            return Push((other(SEATS[bets.index(0)]),), still, False)
        if grown["stack"]:
            return Push(grown["stack"], still, False)
    return None


def _check_awards(case: Case, outcome: Outcome, betting: Betting | None, push: Push | None, right: bool) -> None:
    """`right`: the camera counted the stacks that the rules call for."""
    awards = {entry.seat: entry for entry in case.hand.keyed("award")}
    to, winners = tuple(sorted(awards)), outcome.winners
    still = push.still if push else case.hand.at(min(entry.t for entry in awards.values()))
    share = 2 * betting.matched // len(winners) if betting else None
    if to != winners:
        half = len(winners) == 2 and (awards[to[0]].amount is None or share is None or awards[to[0]].chips <= share)
        if push and push.to != to:
            case.dispute("hupc.4-play", "the pot", _to(to), _to(push.to), astray=True)
        elif (outcome.seen or outcome.keyed) and (not half or (push and push.firm)):
            case.fail(
                "hupc.4-play", outcome.why, f"to see {_to(winners)}", _to(to), case.source(True, push), still, *_ZONES
            )
        else:
            case.doubt("hupc.4-play", f"{outcome.why}, as far as was seen, but the {case.hand.source} has {_to(to)}")
        return
    for seat, entry in awards.items():
        # An uncalled bet may be pushed back with the pot.
        if (
            not betting
            or share is None
            or entry.amount is None
            or entry.chips in (share, share + betting.staked[seat] - betting.matched)
        ):
            continue
        if right:
            case.dispute("hupc.4-play", "the pot", f"an award of {entry.chips:,}", f"one of {share:,}")
        elif entry.chips < share:
            context = f"each put in {betting.matched:,}"
            case.fail(
                "hupc.4-play",
                context,
                f"{share:,} to seat {seat}",
                f"{entry.chips:,}",
                case.source(True, push and push.closing),
                still,
                *_ZONES,
            )
        else:
            case.doubt(
                "hupc.4-play",
                f"an award of {entry.chips:,} from a pot of {2 * betting.matched:,}; a bet may not have been keyed",
            )
        return


def _check_push(case: Case, outcome: Outcome, push: Push, opening: dict[int, int] | None, staked: int | None) -> None:
    winners, source = outcome.winners, case.source(outcome.keyed, True)
    if push.to != winners:
        if push.firm and outcome.seen:
            case.fail("hupc.4-play", outcome.why, f"to see {_to(winners)}", _to(push.to), source, push.still, *_ZONES)
        elif push.firm or not case.hand.keyed("award"):
            case.doubt("hupc.4-play", f"{outcome.why}, as far as was seen, but the camera shows {_to(push.to)}")
    elif (
        push.firm
        and opening
        and push.closing
        and staked
        and push.closing[winners[0]] < (due := settled(opening, staked, winners))[winners[0]]
    ):
        case.fail(
            "hupc.4-play",
            f"each put in {staked:,}, and {outcome.why}",
            f"stacks of {pair(due)}",
            pair(push.closing),
            source,
            push.still,
            *_ZONES,
        )


def check_pot(case: Case, outcome: Outcome | None, betting: Betting | None) -> dict[int, int] | None:
    """Returns the stacks after the hand, if they are known."""
    hand, opening = case.hand, case.books.stacks
    staked = _staked(case, opening) if opening else None
    matched = betting.matched if betting else staked
    counted = _counted_push(case, opening, outcome.winners if outcome else (), matched) if opening else None
    push = counted or _watched_push(case)
    closing = counted.closing if counted else None
    if push:
        case.frames["pot pushed"] = push.still.look.frame
    if not outcome:
        return closing
    due = settled(opening, betting.matched, outcome.winners) if opening and betting else None
    if betting and staked and staked > betting.matched:
        case.dispute("hupc.4-play", "the pot", f"{2 * betting.matched:,}", f"{2 * staked:,}")
        betting = due = None
    troubles = len(case.notes.breaches) + len(case.notes.doubts)
    awards = hand.keyed("award")
    if awards:
        _check_awards(
            case, outcome, betting, push if push and (push.firm or push.closing) else None, bool(due and closing == due)
        )
    if push and troubles == len(case.notes.breaches) + len(case.notes.doubts):
        _check_push(case, outcome, push, opening, staked)
    if not push and not awards:
        case.doubt("hupc.4-play", "which way the pot went was neither seen nor keyed")
    gain = abs(closing[1] - opening[1]) if closing and opening else 0
    case.record |= {
        "winners": outcome.winners,
        "pot": 2 * (betting.matched if betting else max(gain, staked or 0)) or None,
    }
    if troubles < len(case.notes.breaches) + len(case.notes.doubts):
        return closing
    if due and closing and closing != due:
        case.dispute("hupc.4-play", "the stacks after the hand", pair(due), pair(closing))
    if not due and not closing:
        case.unchecked.append("the pot's size: it was neither keyed nor countable")
    case.fact(
        "pot",
        "split" if len(outcome.winners) == 2 else f"to seat {outcome.winners[0]}",
        keyed=bool(awards),
        seen=bool(push and push.to == outcome.winners),
    )
    case.notes.checked.add("hupc.4-play")
    return closing or due
