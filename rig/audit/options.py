"""Which options were lit at each decision, and whether play should have been on at all."""

from rig.audit.clauses import OPTION_TOPICS
from rig.audit.course import Course, Move
from rig.audit.notes import Breach, Notes, listed
from rig.games.blackjack import hands
from rig.games.blackjack.hands import Bar, Spot
from rig.games.blackjack.profile import Profile
from rig.games.blackjack.settings import ACTIONS, Action
from rig.schema.money import show
from rig.schema.result import Exhibit

_BAR_CASES = {"double_cap": "double-over-cap", "credits": "too-few-credits"}


def _spots(course: Course, move: Move, profile: Profile) -> list[Spot]:
    still = move.before
    credits = still.credit if profile.habits.stakes_taken == "at-once" else None
    return [Spot(still.hands[n].cards, course.up, course.bet, len(still.hands), credits) for n in move.active]


def _barred(profile: Profile, spots: list[Spot], option: Action) -> Bar | None:
    """Only if it is illegal whichever hand the machine was asking about."""
    bars = [hands.bar(profile.rules, spot, option) for spot in spots]
    return bars[0] if all(bars) else None


def _situation(spots: list[Spot]) -> str:
    spot = spots[0]
    return f"bet {show(spot.bet)}, {listed(list(spot.hand))} ({hands.total(spot.hand)}) against {spot.up}"


def _illegal(option: Action, bar: Bar, spots: list[Spot], observed: str, exhibits: tuple[Exhibit, ...]) -> Breach:
    settings = (bar.setting,) if bar.setting else ()
    topic = "split" if bar.setting == "split_aces" else OPTION_TOPICS[option]
    return Breach(topic, f"no {option}", observed, f"{_situation(spots)}: {bar.reason}", exhibits, settings)


def _check_decision(course: Course, move: Move, profile: Profile, notes: Notes) -> None:
    still, spots, rules = move.before, _spots(course, move, profile), profile.rules
    regions = [still.hands[n].region for n in move.active]
    asking = bool(still.lit & {"hit", "stand"})
    if asking and rules.stand_on_21 and all(hands.total(spot.hand) == 21 and len(spot.hand) > 2 for spot in spots):
        notes.advisories.append((None, "a hand of 21 waits for a press; the rules assume that it stands by itself"))
    for option in ACTIONS:
        if option not in profile.options or option in ("stand", "decline"):
            continue
        bar = _barred(profile, spots, option)
        exhibits = still.exhibits(f"options.{option}", *regions)
        if option not in still.lit | still.unlit:
            notes.doubt(f"the {option} option was not read")
        elif option in still.lit and bar:
            notes.fail(_illegal(option, bar, spots, f"{option} lit", exhibits))
        elif option in still.lit and option not in ("hit", "surrender"):
            notes.checked.add(OPTION_TOPICS[option])
        elif bar and move.action == option:
            notes.fail(
                _illegal(option, bar, spots, f"{option} unlit, and taken when pressed", move.after.exhibits(*regions))
            )
        elif bar and asking and bar.setting in _BAR_CASES:
            notes.cases.add(_BAR_CASES[bar.setting])
        owed = all(not hands.bar(rules, spot, option) and hands.total(spot.hand) < 21 for spot in spots)
        covered = spots[0].credits is not None or option == "surrender"
        if (
            rules.options_required
            and asking
            and owed
            and covered
            and option in still.unlit & {"double", "split", "surrender"}
        ):
            needs = ("options_required", "double_after_split") if len(still.hands) > 1 else ("options_required",)
            notes.fail(
                Breach(
                    OPTION_TOPICS[option], f"{option} on offer", f"{option} unlit", _situation(spots), exhibits, needs
                )
            )
    if move.button in still.unlit and not move.action:
        notes.cases.add("unlit-press")
    if any(press.together for press in move.presses):
        notes.cases.add("two-buttons")


def _check_glimpses(course: Course, profile: Profile, notes: Notes) -> None:
    """Only while the rig plays: otherwise a glimpse may be of a decision that was never read."""
    for glimpse, move in course.glimpses if course.corroborated else ():
        earlier = [other.before.lit for other in course.moves if other.after is move.before]
        # A title screen or a lamp test lights options too, but not over this hand.
        glimpsed = tuple(ranks for region, ranks in glimpse.rows.items() if region != "dealer")
        same_hands = glimpsed == tuple(tuple(card[0] for card in hand.cards) for hand in move.before.hands)
        if not (same_hands and move.before.lit <= set(glimpse.lit)):
            continue
        spots = _spots(course, move, profile)
        for option in set(ACTIONS) & set(glimpse.lit) & move.before.unlit - set().union(*earlier):
            if bar := _barred(profile, spots, option):
                regions = (f"options.{option}",)
                exhibits = tuple(
                    Exhibit(frame=frame, corners=glimpse.corners, regions=regions) for frame in glimpse.frames
                )
                notes.fail(_illegal(option, bar, spots, f"{option} lit for a moment", exhibits))


def _check_insurance_offered(course: Course, profile: Profile, notes: Notes) -> None:
    rules, first = profile.rules, course.first
    if not (rules.options_required and "insure" in profile.options and course.round.driven):
        return
    credits = first.credit
    spot = Spot(first.hands[0].cards, course.up, course.bet, credits=credits)
    # If a natural ended the round unasked, an ace beside another card may have been the hole card.
    if course.moves and credits is not None and "insure" in hands.side_bets(rules, spot) and "insure" in first.unlit:
        settings = ("insurance", "insurance_on_natural") if hands.is_natural(spot.hand) else ("insurance",)
        exhibits = first.exhibits("options.insure", "dealer")
        notes.fail(Breach("insurance", "insurance on offer", "no offer", _situation([spot]), exhibits, settings))


def _check_naturals(course: Course, profile: Profile, notes: Notes) -> None:
    rules, first = profile.rules, course.first.hands[0]
    players, dealers = hands.is_natural(first.cards), hands.is_natural(course.dealer)
    if players or dealers:
        notes.checked.add("natural")
    for move in course.moves:
        playing = sorted(move.before.lit & set(hands.PLAYS))
        # Standing is how some machines let the player decline even money or insurance.
        if playing == ["stand"] and move.before.lit & {"insure", "even_money"}:
            continue
        exhibits = move.before.exhibits(first.region, *(f"options.{option}" for option in playing))
        if players and playing:
            notes.fail(
                Breach(
                    "natural",
                    "play to end",
                    f"{', '.join(playing)} lit",
                    f"{listed(first.cards)} is a natural",
                    exhibits,
                )
            )
        elif dealers and (
            (playing and rules.hole_card == "peek") or (rules.hole_card == "late-peek" and (move.draws or move.splits))
        ):
            context = f"the dealer's {listed(course.dealer)} is a natural"
            exhibits += course.final.exhibits("dealer")
            notes.fail(Breach("natural", "play to end", "play going on", context, exhibits, ("hole_card",)))


def check_options(course: Course, profile: Profile, notes: Notes) -> None:
    _check_naturals(course, profile, notes)
    for move in course.moves:
        _check_decision(course, move, profile, notes)
    _check_glimpses(course, profile, notes)
    _check_insurance_offered(course, profile, notes)
