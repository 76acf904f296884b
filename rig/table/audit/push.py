"""Which way the camera saw a pot go."""

from dataclasses import dataclass
from itertools import pairwise

from rig.table.audit.hand import Hand, sudden
from rig.table.audit.still import Still, seat_zones
from rig.table.rules.holdem import settled
from rig.table.schema.profile import SEATS, other


@dataclass(frozen=True)
class Push:
    to: tuple[int, ...]
    still: Still
    plain: bool
    """It was seen well enough to accuse on."""
    closing: dict[int, int] | None = None
    """The stacks that it left, where they were counted."""


def counted_stake(hand: Hand, opening: dict[int, int]) -> int | None:
    """The most that both players were seen to have in, where every chip on the table was accounted for."""
    most = 0
    for still in hand.live:
        stacks = still.chips("stack")
        if stacks and still.total == sum(opening.values()):
            most = max(most, min(opening[seat] - stacks[seat] for seat in SEATS))
    return most or None


def _starts_from(hand: Hand, opening: dict[int, int]) -> bool:
    """Whether the hand was seen to start from these stacks. If not, they are no yardstick."""
    # Two hands may have run into one, so the largest pot must have come from them in equal parts.
    counted = [still for still in hand.live if still.total == sum(opening.values()) and still.value("pot")]
    if largest := max(counted, key=lambda still: still.value("pot") or 0, default=None):
        stacks = largest.chips("stack")
        bets = largest.chips("bet")
        if stacks and bets and opening[1] - stacks[1] - bets[1] != opening[2] - stacks[2] - bets[2]:
            return False
    for still in hand.live:
        stacks = still.chips("stack")
        if still.holdings == opening or (stacks and opening[1] - stacks[1] == opening[2] - stacks[2] >= 0):
            return True
    return False


def _may_follow_another_hand(hand: Hand, still: Still) -> bool:
    """Whether a later hand was set up by this still, with time for a whole one to have gone unseen."""
    button = next((live.button for live in reversed(hand.live) if live.button), None)
    stills = [*hand.live[-1:], *(later for later in hand.aftermath if later.t <= still.t)]
    for then, now in pairwise(stills):
        blinds_out = now.contested and now.held("board") == 0
        if blinds_out or now.button not in (None, button):
            return not sudden(then, now)
    return False


def counted_push(hand: Hand, opening: dict[int, int], winners: tuple[int, ...], matched: int | None) -> Push | None:
    """The push by the counts that add up. A dealer may push in parts, or put a slip right, so the best one stands."""
    pushes = []
    anchored = _starts_from(hand, opening)
    for still in hand.aftermath:
        closing = still.holdings
        if closing and still.total == sum(opening.values()):
            to = tuple(seat for seat in SEATS if closing[seat] >= opening[seat])
            # Level stacks on a cleared table may be those of the next game.
            of_this_hand = bool(still.held("board")) or (closing[1] != closing[2] and closing != opening)
            plain = anchored and of_this_hand and not _may_follow_another_hand(hand, still)
            pushes.append(Push(to, still, plain, closing))

    def merit(push: Push) -> tuple[bool, ...]:
        exact = matched is not None and push.closing == settled(opening, matched, winners)
        return exact, push.to == winners, push.plain, push.closing == pushes[-1].closing

    return max(pushes, key=merit, default=None)


def _grown(then: Still, now: Still, name: str) -> tuple[int, ...]:
    """The seats whose zone of this name holds more pieces than it did."""
    counts = zip(SEATS, then.both(name), now.both(name), strict=True)
    return tuple(seat for seat, old, new in counts if old is not None and new is not None and new > old)


def _pushed_to_bet_zone(hand: Hand, still: Still, seats: tuple[int, ...]) -> Push:
    last = hand.live[-1]
    rival = f"seat{other(seats[0])}"
    if any(later.held("board") and later.pieces(f"{rival}.bet") for later in hand.aftermath if later.t > still.t):
        return Push(SEATS, still, plain=False)
    rival_zones = (f"{rival}.bet", f"{rival}.stack")
    untouched = all(last.pieces(zone) is not None and still.pieces(zone) == last.pieces(zone) for zone in rival_zones)
    # Anything less than the whole pot may be change, or the first half of a split.
    whole_pot = bool(last.pieces("pot")) and still.pieces(f"seat{seats[0]}.bet") == last.pieces("pot")
    return Push(seats, still, plain=untouched and whole_pot)


def watched_push(hand: Hand) -> Push | None:
    """The push where nothing can be counted: in front of whom the chips turned up."""
    if not hand.live or not hand.live[-1].contested:
        return None
    last = hand.live[-1]
    for still in hand.aftermath:
        if still.pieces("pot") != 0:
            continue
        cards_out = any(still.held(zone) for zone in seat_zones("cards"))
        bets = still.both("bet")
        if cards_out and still.held("board") == last.held("board") and (seats := _grown(last, still, "bet")):
            return _pushed_to_bet_zone(hand, still, seats)
        if cards_out and 0 in bets and any(bets):
            return Push((other(SEATS[bets.index(0)]),), still, plain=False)
        if seats := _grown(last, still, "stack"):
            return Push(seats, still, plain=False)
    return None
