"""The button, the blinds and their clock, and the betting."""

from collections.abc import Sequence

from rig.table.audit.case import Case, minutes, pair
from rig.table.audit.still import Still, seat_zones
from rig.table.audit.tracker import BETTING
from rig.table.rules import holdem, match
from rig.table.rules.holdem import Betting, Illegal
from rig.table.schema.events import Entry
from rig.table.schema.profile import SEATS, HouseRules, other

_LEVELS = range(25)


def check_button(case: Case) -> int | None:
    hand, books = case.hand, case.books
    keyed = next((entry.seat for entry in hand.keyed("deal")), None)
    seen = next((still.button for still in hand.live if still.button), None)
    if keyed and seen and keyed != seen:
        case.dispute("hupc.4-play", "the button", f"seat {keyed}", f"seat {seen}", astray=True)
        return None
    button = keyed or seen
    if button:
        case.fact("button", f"seat {button}", keyed=bool(keyed), seen=bool(seen))
    if button and button == books.button:
        if keyed and seen:
            expected, zone = f"it to move to seat {other(button)}", f"seat{button}.button"
            case.fail(
                "hupc.4-play",
                "the button",
                expected,
                f"it stay with seat {button}",
                case.source(True, True),
                hand.during[0],
                zone,
                in_text=False,
            )
        else:
            case.notes.remark("the button did not move, or a hand was missed", "hupc.4-play")
            books.lose_track()
    return button


def _blinds_still(case: Case) -> Still | None:
    """Once the cards are out, a bet may be more than a blind."""
    stills = [*case.hand.before, *case.hand.during[:1]][-2:]
    return next(
        (
            s
            for s in stills
            if (bets := s.chips("bet")) and all(bets.values()) and s.pieces("pot") == 0 and bets[1] != bets[2]
        ),
        None,
    )


def _clock(case: Case, posted: Still | None) -> tuple[float, float] | None:
    """The earliest and the latest that this hand can have started, on the game's clock."""
    hand, books = case.hand, case.books
    times = [hand.t, *(entry.t for entry in hand.keyed("blind", "deal")), *([posted.t] if posted else [])]
    for still in reversed(hand.before):
        if None not in map(still.held, seat_zones("cards")):
            break
        times.append(still.t)
    if books.whole and not books.hands:
        books.began = min(times), max(times)
    if not books.began:
        return None
    case.record["clock"] = round(max(0.0, max(times) - books.began[1]), 1)
    return min(times) - books.began[1], max(times) - books.began[0]


def check_blinds(case: Case, button: int | None) -> tuple[tuple[int, int] | None, bool]:
    """The blinds in play, and whether they were observed."""
    hand, books, rules = case.hand, case.books, case.profile.rules
    still = _blinds_still(case)
    seen, clock = still.chips("bet") if still else None, _clock(case, still)
    keyed = {entry.seat: entry.chips for entry in hand.keyed("blind")}
    first = books.first_blinds or rules.blinds
    allowed = match.levels_allowed(*clock, rules) if clock else _LEVELS
    posted = keyed if len(keyed) == 2 else seen
    if not posted or not button:
        case.unchecked.append(
            "the blinds: they were neither keyed nor countable" if button else "the blinds: the button was not seen"
        )
        return match.blinds_at(allowed[0], first) if len(allowed) == 1 else None, False

    def levels(amounts: dict[int, int]) -> list[int]:
        """A player who is short posts what they have."""
        stacks = books.stacks or dict.fromkeys(SEATS, max(amounts.values()) + 1)
        order = (button, other(button))
        exact = [n for n in _LEVELS if match.blinds_at(n, first) == tuple(amounts[seat] for seat in order)]
        return (
            exact
            if not books.stacks
            else [
                n
                for n in _LEVELS
                if all(
                    min(blind, stacks[seat]) == amounts[seat]
                    for seat, blind in zip(order, match.blinds_at(n, first), strict=True)
                )
            ]
        )

    fitting, blinds = levels(posted), (posted[button], posted[other(button)])
    if seen and seen != posted and levels(seen):
        case.dispute("hupc.4-blinds", "the blinds", pair(posted), pair(seen), astray=True)
        return None, False
    if blinds[0] > blinds[1] and not fitting and not (posted is keyed and seen == posted):
        case.doubt("hupc.4-blinds", f"the button seems to have posted the big blind, of {pair(posted)}")
        return None, False
    if not fitting and (posted is not keyed or not books.stacks or not clock):
        case.unchecked.append(f"the blinds: {pair(posted)} is no level of {first[0]}/{first[1]}")
        return None, False
    case.fact("blinds", f"{blinds[0]:,}/{blinds[1]:,}", keyed=posted is keyed, seen=seen == posted)
    due = [n for n in fitting if n in allowed]
    if not clock:
        case.unchecked.append("the blind clock: the game's first deal was not seen")
    elif due:
        case.notes.checked.add("hupc.4-blinds")
    else:
        expected = " or ".join("{:,}/{:,}".format(*match.blinds_at(n, first)) for n in allowed)
        in_text = (
            bool(books.hands and books.first_blinds)
            and rules.level_minutes == HouseRules().level_minutes
            and blinds[0] < blinds[1]
        )
        source, frame = case.source(posted is keyed, seen == posted), still or hand.at(hand.t)
        case.fail(
            "hupc.4-blinds",
            f"the blinds at {minutes(case.record['clock'])}",
            expected,
            f"{blinds[0]:,}/{blinds[1]:,}",
            source,
            frame,
            *seat_zones("bet"),
            in_text=in_text,
        )
    if clock and not books.hands:
        books.first_blinds = blinds if not due and blinds[0] < blinds[1] else first
    if fitting:
        return match.blinds_at((due or fitting)[0], first), True
    return blinds if 0 < blinds[0] < blinds[1] else None, True


def _plays_out(betting: Betting, entries: Sequence[Entry], mend: str) -> bool:
    """Whether the entries make a whole legal hand if those out of turn are `swapped` with the next, or `filled` in before."""
    waiting = list(entries)
    try:
        while waiting:
            if betting.actor not in (None, waiting[0].seat):
                if mend == "filled":
                    betting.act(other(waiting[0].seat), "call")
                    continue
                waiting[:2] = waiting[1::-1]
            entry = waiting.pop(0)
            betting.act(entry.seat, entry.word, entry.chips)
    except Illegal:
        return False
    return betting.actor is None


def _illegal(case: Case, entry: Entry, error: Illegal, betting: Betting, out_of_turn: bool, observed: bool) -> None:
    hand, zone = case.hand, f"seat{entry.seat}.bet"
    context = f"{holdem.STREETS[betting.street]}, bets {pair(betting.bets)}"
    street = [s for s in hand.live if s.held("board") == holdem.BOARD_SIZES[betting.street]]
    shown = [still for still in street if still.value(zone) == entry.chips]
    larger = [
        value for still in street if (value := still.value(zone) or 0) >= (betting.least_raise or 0) > entry.chips
    ]
    # A bet on a street that already has one, or on another street than the board's, follows a call that was not keyed.
    then = hand.at(entry.t)
    observed &= (entry.word != "bet" or not any(betting.bets.values())) and (
        not then or then.held("board") in (None, holdem.BOARD_SIZES[betting.street])
    )
    if error.kind == "size" and larger and not shown:
        case.dispute("hupc.4-play", context, str(entry), f"a bet of {int(larger[0])}")
    elif out_of_turn or (error.kind in ("size", "closed") and observed):
        still = shown[0] if shown and entry.chips else hand.at(entry.t)
        case.fail(
            "hupc.4-play",
            context,
            error.expected,
            str(entry),
            case.source(True, shown and entry.chips),
            still,
            zone,
            in_text=False,
        )
    else:
        case.doubt(
            "hupc.4-play",
            f"{context}: expected {error.expected}, and the {hand.source} has `{entry}`; an entry may be missing or wrong",
        )


def _check_streets(case: Case, betting: Betting, entries: Sequence[Entry]) -> None:
    """Holds the board that the camera saw against the betting."""
    hand = case.hand
    reached = betting.street if betting.folded else len(holdem.STREETS) - 1
    dealt = hand.board_size
    if hand.during and dealt < holdem.BOARD_SIZES[reached]:
        case.dispute(
            "hupc.4-play", "the board", f"betting to the {holdem.STREETS[reached]}", f"{dealt} cards", astray=not dealt
        )
        return
    for street, size in enumerate(holdem.BOARD_SIZES[1:], 1):
        first = next((still for still in hand.live if len(still.named("board")) >= size), None)
        late = [
            e
            for e, move in zip(entries, betting.moves, strict=False)
            if first and move.street < street and e.t > first.t + case.profile.timing.lag
        ]
        bets = first.chips("bet") if first else None
        # An entry may simply be late. Then the bets were level when the card came, and the camera can tell.
        if (
            first
            and late
            and bets
            and bets[1] != bets[2]
            and all((first.chips("stack") or {0: 0}).values())
            and _answered(hand.live, first, bets)
        ):
            context, source = f"the {holdem.STREETS[street]}", case.source(True, True)
            case.fail(
                "hupc.4-play",
                context,
                "the betting to be over",
                f"it dealt with bets of {pair(bets)} out, before `{late[0]}`",
                source,
                first,
                "board",
                *seat_zones("bet"),
            )
            return
    if dealt > holdem.BOARD_SIZES[reached]:
        case.dispute("hupc.4-play", "the board", f"a fold on the {holdem.STREETS[reached]}", f"{dealt} cards")


def _answered(stills: Sequence[Still], dealt: Still, bets: dict[int, int]) -> bool:
    """The same bets lay there before the card came, so they are not the next street's."""
    return any(
        still.t < dealt.t and still.chips("bet") == bets and (still.held("board") or 0) < (dealt.held("board") or 0)
        for still in stills
    )


def check_betting(case: Case, button: int | None, blinds: tuple[int, int] | None, observed: bool) -> Betting | None:
    """The betting, if the entries give all of it and it was legal."""
    hand, stacks = case.hand, case.books.stacks
    entries = hand.keyed(*BETTING)
    if not hand.entries:
        case.unchecked.append("turn order and bet sizes: nothing was keyed")
        return None
    if not (stacks and all(stacks.values()) and button and blinds):
        missing = "the button is" if not button else "the blinds are" if not blinds else "the stacks are"
        if not case.notes.breaches:
            case.doubt("hupc.4-play", f"the betting cannot be followed: {missing} not known")
        return None
    betting = Betting(stacks, button, blinds)
    for entry in entries:
        # A dealer may well key the call or the check of a player who has nothing left to decide.
        if (
            betting.actor is None
            and not betting.folded
            and entry.word in ("call", "check", "all-in")
            and betting.matched == min(stacks.values())
        ):
            continue
        try:
            betting.act(entry.seat, entry.word, entry.chips)
        except Illegal as error:
            mended = {
                mend: _plays_out(Betting(stacks, button, blinds), entries, mend) for mend in ("swapped", "filled")
            }
            _illegal(
                case,
                entry,
                error,
                betting,
                error.kind == "turn" and mended["swapped"] and not mended["filled"],
                observed,
            )
            return None
    if betting.actor:
        case.doubt(
            "hupc.4-play",
            f"the {hand.source} stops on the {holdem.STREETS[betting.street]}, with seat {betting.actor} to act",
        )
        return None
    case.fact("betting", ", ".join(map(str, entries)), keyed=True)
    case.record["moves"] = tuple(betting.moves)
    _check_streets(case, betting, entries)
    return betting
