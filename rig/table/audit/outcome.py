"""Who should win a hand: by a showdown, or because the other player gave up."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from rig.table.audit.cards import BOARD_CARDS, CARD_ZONES, Cards
from rig.table.audit.case import By, Case, given_by
from rig.table.audit.clauses import PLAY
from rig.table.audit.hand import Hand
from rig.table.audit.still import Still, seat_zones
from rig.table.rules import holdem
from rig.table.rules.holdem import HOLE_CARDS, Betting
from rig.table.schema.events import Entry
from rig.table.schema.profile import SEATS, other
from rig.table.schema.record import BestHand

_ALL_CARDS = BOARD_CARDS + len(SEATS) * HOLE_CARDS


@dataclass(frozen=True)
class Outcome:
    winners: tuple[int, ...]
    why: str
    established_by: By
    """The accounts that give it well enough to accuse on."""
    best: dict[int, BestHand] = field(default_factory=dict)


def _gave_up(stills: Sequence[Still]) -> int | None:
    """The seat whose cards went first, and for good."""
    for still in reversed(stills):
        held = [still.held(zone) for zone in seat_zones("cards")]
        if all(held):
            break
        if 0 in held and any(held):
            return SEATS[held.index(0)]
    return None


def _bet_returned(hand: Hand, shown: Still) -> bool:
    """Whether the last bet before this still went back uncalled, although the other player had chips to call with."""
    betting = [still for still in hand.live if still.t < shown.t and any(still.both("bet"))]
    if not betting:
        return False
    bets = betting[-1].chips("bet")
    stacks = betting[-1].chips("stack")
    pot = betting[-1].value("pot")
    if not bets or not stacks or pot is None or bets[1] == bets[2]:
        return False
    behind = min(SEATS, key=bets.__getitem__)
    return stacks[behind] > 0 and shown.value("pot") == pot + 2 * bets[behind]


def _tabled(hand: Hand) -> list[Still]:
    """The stills in which both hands are face up, with the pot still to be won and no bet unanswered."""
    stills = []
    for still in hand.live:
        face_up = all(len(still.named(zone)) == HOLE_CARDS for zone in seat_zones("cards"))
        bets = still.chips("bet")
        level = bets is not None and bets[1] == bets[2]
        if face_up and still.contested and level and not _bet_returned(hand, still):
            stills.append(still)
    return stills


def _complete(stills: Sequence[Still]) -> list[Still]:
    return [still for still in stills if sum(len(still.named(zone)) for zone in CARD_ZONES) == _ALL_CARDS]


def _showdown(case: Case, cards: Cards, called_down: bool) -> Outcome:
    tabled = _complete(_tabled(case.hand))
    complete = tabled or _complete(case.hand.during)
    if complete:
        case.frames["showdown"] = complete[-1].look.frame
    best = {seat: holdem.best_hand(cards.hole[seat], cards.board) for seat in SEATS}
    winners = holdem.showdown(cards.hole, cards.board)
    first, second = winners[0], other(winners[0])
    verb = "beats"
    if len(winners) == len(SEATS):
        verb = "ties"
    why = f"seat {first}'s {best[first].name} {verb} seat {second}'s {best[second].name}"
    # Cards may be shown after a fold, so the camera or the entries must rule one out.
    plain = (tabled or called_down) and any(still.sure(*CARD_ZONES) for still in complete)
    return Outcome(winners, why, given_by(keyed=False, seen=plain), best)


def _keyed_concession(case: Case, entry: Entry) -> Outcome | None:
    if _gave_up(case.hand.live) == other(entry.seat):
        case.dispute(PLAY, "the hand", f"`{entry}`", f"seat {other(entry.seat)}'s cards go first")
        return None
    by = given_by(keyed=True, seen=_gave_up(case.hand.during) == entry.seat)
    case.fact(entry.word, f"seat {entry.seat}", by)
    return Outcome((other(entry.seat),), f"seat {entry.seat} gave up the hand", by)


def read_outcome(case: Case, cards: Cards, betting: Betting | None) -> Outcome | None:
    """Who should win, or None with a doubt noted. `betting` is given if the entries have all of it."""
    hand = case.hand
    hole = cards.hole
    called_down = betting is not None and not betting.folded
    all_shown = len({*hole.get(1, ()), *hole.get(2, ()), *cards.board}) == _ALL_CARDS
    concessions = hand.keyed("fold", "muck")
    # Cards that were tabled speak for themselves, whatever was keyed.
    if concessions and not (all_shown and _tabled(hand)):
        return _keyed_concession(case, concessions[0])
    if all_shown:
        outcome = _showdown(case, cards, called_down)
        if concessions and concessions[0].seat in outcome.winners:
            case.dispute(PLAY, "the showdown", f"`{concessions[0]}`", "both hands tabled")
        return outcome

    gone = _gave_up(hand.during)
    if gone and gone not in hole and (not called_down or other(gone) in hole):
        case.fact("fold", f"seat {gone}", By.CAMERA)
        # Seen, but too weak to accuse on: a player may only have picked the cards up.
        return Outcome((other(gone),), f"seat {gone}'s cards were given up", By.NEITHER)
    if not cards.duplicate and not cards.surplus:
        case.unread(PLAY, "neither a fold nor both hands of a showdown were seen")
    return None
