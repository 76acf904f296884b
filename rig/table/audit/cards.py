"""The cards of a hand: two players, one deck, a board that only grows, and who has the better hand."""

from dataclasses import dataclass
from itertools import combinations
from math import dist

from rig.table.audit.case import CAMERA, Case
from rig.table.audit.still import Still, seat_zones
from rig.table.rules import holdem
from rig.table.schema.events import TableCard
from rig.table.schema.profile import SEATS, other

ACCUSING = 0.98
"""The confidence that each card needs before a failure may rest on it."""
_CARD_ZONES = ("board", *seat_zones("cards"))


@dataclass(frozen=True)
class Outcome:
    winners: tuple[int, ...]
    why: str
    keyed: bool = False
    seen: bool = False
    """The camera establishes it well enough to accuse on."""


def _sure(still: Still, *zones: str) -> bool:
    return all(card.confidence >= ACCUSING for zone in zones for card in still.faces(zone) or ())


def _two_players(case: Case) -> None:
    hand = case.hand
    for zone in (name for name, _ in case.profile.boxes() if name.startswith("vacant")):
        # Cards that lay there before the deal are a spare deck, and later ones may be the muck.
        dealt = [s for s in hand.live if s.held(zone) == 2 and all(s.held(own) for own in seat_zones("cards"))]
        was_clear = any(still.held(zone) == 0 for still in hand.before[-1:])
        if len(dealt) > 1 and was_clear and dealt[0].held("board") == 0:
            case.fail("hupc.2", "the deal", "two hands", "a third, at a vacant seat", CAMERA, dealt[-1], zone)
    if all(any(still.held(zone) for still in hand.during) for zone in seat_zones("cards")):
        case.notes.checked.add("hupc.2")
    else:
        case.doubt("hupc.2", "the camera did not see both players' cards")


def _distinct(a: tuple[str, TableCard], b: tuple[str, TableCard], width: int) -> bool:
    """Two corners of one card must not pass for two cards."""
    apart = dist(a[1].at, b[1].at) / width
    return apart > 2 or (apart > 0.5 and min(a[1].corners, b[1].corners) >= 2)


def _steady(case: Case, zone: str, card: TableCard) -> bool:
    """One index alone may be half covered, as it was if another card was ever read in its place."""
    rivals = (seen for still in case.hand.during for seen in still.faces(zone) or () if seen.confidence)
    near = case.profile.table.card[0] / 4
    return card.corners >= 2 or all(seen.card == card.card for seen in rivals if dist(seen.at, card.at) < near)


def _one_deck(case: Case) -> None:
    for still in case.hand.during:
        # Zones are read at different moments, and a dealer may move a card from one to another between them.
        cards = [(zone, card) for zone in _CARD_ZONES for card in still.faces(zone) or () if card.confidence]
        for a, b in combinations(cards, 2):
            if a[1].card != b[1].card:
                continue
            sure = all(card.confidence >= ACCUSING and _steady(case, zone, card) for zone, card in (a, b))
            if sure and _distinct(a, b, case.profile.table.card[0]):
                case.fail("hupc.4-play", "one deck", "no card twice", f"{a[1].card} twice", CAMERA, still, a[0], b[0])
            else:
                case.doubt("hupc.4-play", f"{a[1].card} was read twice, not surely enough to be two cards")
            return


def _too_many(case: Case) -> None:
    """Only while no other zone is short: players toss their cards to the middle, and dealers push the winning five about."""
    dealt = 0
    for still in case.hand.live:
        for zone, most in zip(_CARD_ZONES, (5, 2, 2), strict=True):
            cards = still.named(zone)
            full = all((still.held(name) or 0) >= least for name, least in zip(_CARD_ZONES, (dealt, 2, 2), strict=True))
            steady = (_steady(case, zone, card) for card in still.faces(zone) or ())
            if len(set(cards)) > most and full and _sure(still, zone) and all(steady):
                case.fail("hupc.4-play", zone, f"at most {most} cards", " ".join(cards), CAMERA, still, zone)
                return
        dealt = max(dealt, min(5, still.held("board") or 0))


def _exchanged(case: Case, then: Still, now: Still, gone: set[str]) -> bool:
    """A card that was only missed leaves a gap, or comes back."""
    old = next(card for card in then.faces("board") or () if card.card in gone)
    newcomers = [card for card in now.faces("board") or () if card.card not in then.named("board")]
    in_its_place = [card for card in newcomers if dist(card.at, old.at) < case.profile.table.card[0] / 2]
    return (
        len(gone) == 1
        and any(now is still for still in case.hand.live)
        and _sure(then, "board")
        and _sure(now, "board")
        and any(min(old.corners, card.corners) >= 2 for card in in_its_place)
        and not any(gone & set(still.named("board")) for still in case.hand.during if still.t > now.t)
    )


def _board(case: Case) -> tuple[str, ...]:
    hand = case.hand
    known: Still | None = None
    misread = False
    for still in hand.during:
        board = still.named("board")
        if len(board) != still.held("board") or len(board) not in holdem.BOARD_SIZES[1:]:
            continue
        earlier: tuple[str, ...] = known.named("board") if known else ()
        if known and len(board) >= len(earlier) and (gone := set(earlier) - set(board)):
            if _exchanged(case, known, still, gone):
                case.fail(
                    "hupc.4-play", "the board", f"{' '.join(earlier)} to stay", " ".join(board), CAMERA, still, "board"
                )
            else:
                case.doubt("hupc.4-play", f"the board was read as {' '.join(earlier)}, then as {' '.join(board)}")
                misread = True
        if len(board) >= len(earlier):
            known = still
            case.frames.setdefault(holdem.STREETS[holdem.BOARD_SIZES.index(len(board))], still.look.frame)
    board = known.named("board") if known and not misread else ()
    if hand.board_size > len(board) and not misread:
        case.doubt("hupc.4-play", "not every board card could be read")
    if board:
        case.fact("board", " ".join(board), seen=True)
    return board


def _hole(case: Case) -> dict[int, tuple[str, ...]]:
    hole = {}
    for seat in SEATS:
        zone = f"seat{seat}.cards"
        shown = {
            frozenset(s.named(zone)): s.named(zone) for s in case.hand.during if len(s.named(zone)) == 2 == s.held(zone)
        }
        if len(shown) > 1:
            case.doubt(
                "hupc.4-play", f"seat {seat}'s cards were read as {', then as '.join(map(' '.join, shown.values()))}"
            )
        elif shown:
            hole[seat] = next(iter(shown.values()))
            case.fact(f"seat {seat}'s cards", " ".join(hole[seat]), seen=True)
    return hole


def check_cards(case: Case) -> None:
    _two_players(case)
    _one_deck(case)
    _too_many(case)
    case.record |= {"board": _board(case), "hole": _hole(case)}


def _gave_up(case: Case) -> int | None:
    """The seat whose cards went first, and for good."""
    for still in reversed(case.hand.during):
        held = [still.held(zone) for zone in seat_zones("cards")]
        if all(held):
            break
        if 0 in held and any(held):
            return SEATS[held.index(0)]
    return None


def _tabled(still: Still) -> bool:
    """Both hands are face up with the pot still to be won, and no bet is unanswered."""
    cards = [len(still.named(zone)) for zone in _CARD_ZONES] == [5, 2, 2]
    bets, counted = still.both("bet"), still.chips("bet")
    level = bets == [0, 0] or (counted is not None and counted[1] == counted[2])
    return cards and still.contested and level


def find_outcome(case: Case, called_down: bool) -> Outcome | None:
    """`called_down`: the entries give the whole betting, and nobody folded."""
    hand, hole, board = case.hand, case.record["hole"], case.record["board"]
    gone, both_shown = _gave_up(case), len(hole) == 2 and len(board) == 5
    if quits := hand.keyed("fold", "muck"):
        seat = quits[0].seat
        case.fact(quits[0].word, f"seat {seat}", keyed=True, seen=gone == seat)
        return Outcome((other(seat),), f"seat {seat} gave up the hand", True, gone == seat)
    if both_shown and len({*hole[1], *hole[2], *board}) == 9:
        best = case.record["best"] = {seat: holdem.best_hand(hole[seat], board) for seat in SEATS}
        winners = holdem.showdown(hole, board)
        tabled = [still for still in hand.live if _tabled(still)]
        whole = tabled or [s for s in hand.during if sum(len(s.named(zone)) for zone in _CARD_ZONES) == 9]
        if whole:
            case.frames["showdown"] = whole[-1].look.frame
        first, second = (winners[0], other(winners[0]))
        why = f"seat {first}'s {best[first].name} {'ties' if len(winners) == 2 else 'beats'} seat {second}'s {best[second].name}"
        firm = bool(tabled or (called_down and whole)) and any(_sure(still, *_CARD_ZONES) for still in whole)
        return Outcome(winners, why, seen=firm)
    if gone and not both_shown and (not called_down or other(gone) in hole) and gone not in hole:
        case.fact("fold", f"seat {gone}", seen=True)
        return Outcome((other(gone),), f"seat {gone}'s cards were given up")
    if not case.notes.breaches:
        case.doubt("hupc.4-play", "neither a fold nor both hands of a showdown were seen")
    return None
