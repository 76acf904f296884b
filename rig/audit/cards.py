"""The cards themselves: the deck that they come from, their order, and the dealer's play."""

from collections import Counter

from rig.audit.clauses import Topic
from rig.audit.course import Course
from rig.audit.notes import Breach, Notes, listed
from rig.audit.still import Still
from rig.audit.tracker import Round
from rig.games.blackjack import engine as blackjack
from rig.games.blackjack import hands
from rig.games.blackjack.hands import Choices
from rig.games.blackjack.settings import Rules
from rig.schema.cards import BACK, JOKER

FIRM = 0.99
"""Where one card alone makes the accusation, it must be read at least this surely."""
IN_MEMORY = 18


def check_jokers(round: Round, notes: Notes) -> None:
    for still in round.stills:
        for seat in still.seats:
            if any(card == JOKER and sure >= FIRM for card, sure in zip(seat.cards, seat.confidences, strict=True)):
                notes.fail(
                    Breach("cards", "standard cards only", "a joker", listed(seat.cards), still.exhibits(seat.region))
                )


def check_copies(course: Course, rules: Rules, notes: Notes) -> None:
    seats = course.final.seats
    table = [pair for seat in seats for pair in zip(seat.cards, seat.confidences, strict=True) if pair[0] != BACK]
    notes.checked.add("cards")
    for card, copies in Counter(card for card, _ in table).items():
        unsuited = sum(other == card[0] + "?" for other, _ in table)
        if "?" not in card and sum(other == card and sure >= FIRM for other, sure in table) > rules.decks:
            exhibits = course.final.exhibits(*(seat.region for seat in seats if card in seat.cards))
            context = f"{rules.decks} deck(s)"
            notes.fail(
                Breach(
                    "cards", f"at most {rules.decks} of {card}", f"{copies} of {card}", context, exhibits, ("decks",)
                )
            )
        elif (copies if "?" in card else copies + unsuited) > rules.decks:
            notes.doubt(f"the suits of the {card[0]}s were not read surely enough to rule out a duplicate")
    if rules.base == "sd-blackjack" and len(table) > IN_MEMORY:
        notes.cases.add("over-18-cards")
        notes.advisories.append(
            ("restore", f"the round took {len(table)} cards, more than the {IN_MEMORY} that must be stored")
        )


def _dealt_by(still: Still, course: Course, rules: Rules) -> list[str]:
    """Every card that has left the deck by this screen, the hole card included."""
    dealer = course.dealer if still is course.final else course.dealer[: 1 if rules.hole_card == "none" else 2]
    return [card for hand in still.hands for card in hand.cards] + list(dealer)


def check_stacked_order(course: Course, rules: Rules, notes: Notes) -> None:
    if rules.base == "surrender-deluxe":
        notes.checked.add("deal")
    deck = course.round.plan.deck if course.round.plan else ()
    order = blackjack.deal_order(rules)
    if len(deck) < len(order) or BACK in course.final.dealer.cards or any(b.topic == "cards" for b in notes.breaches):
        return
    opening = [*course.first.hands[0].cards, *course.dealer[: order.count("D")]]
    if sorted(card[0] for card in opening) != sorted(card[0] for card in deck[: len(order)]):
        return notes.doubt(f"the deal, {listed(opening)}, is not from the stacked deck, {listed(deck[: len(order)])}")
    mine = [card[0] for card, seat in zip(deck, order, strict=False) if seat == "P"]
    if sorted(mine) != sorted(card[0] for card in opening[:2]):
        notes.advisories.append(("deal", f"the first cards are not dealt in the order assumed, {rules.deal_order}"))
    interrupted = False
    for move in course.moves:
        interrupted |= move.outage is not None
        dealt = _dealt_by(move.after, course, rules)
        draws = [card[0] for card in course.dealer[2:]] if move.after is course.final else []
        in_turn = all(a[0] == b for a, b in zip(deck[len(dealt) - len(draws) :], draws, strict=False))
        if Counter(card[0] for card in deck[: len(dealt)]) - Counter(card[0] for card in dealt) or not in_turn:
            came = Counter(dealt) - Counter(opening)
            expected, context = (
                listed(deck[len(order) : len(dealt)]),
                f"stacked deck, after {listed(deck[: len(order)])}",
            )
            exhibits = move.after.exhibits(*(seat.region for seat in move.after.seats))
            topic: Topic = "restore" if interrupted else "deal"
            return notes.fail(
                Breach(
                    topic, expected, listed(list(came.elements())), context + " and an outage" * interrupted, exhibits
                )
            )
    shown = Counter(_dealt_by(course.final, course, rules))
    if not any("?" in card for card in shown) and Counter(deck[: shown.total()]) - shown:
        return notes.doubt("the ranks are those of the stacked deck, and a suit is not")
    notes.checked.add("deal")


def check_dealer(course: Course, rules: Rules, choices: Choices, notes: Notes) -> None:
    dealer, exhibits = course.dealer, course.final.exhibits("dealer")
    live = hands.is_live(rules, course.hands, choices)
    if (live and len(dealer) < 2) or (live and BACK in course.final.dealer.cards):
        return notes.doubt("the dealer's hole card was not seen")
    for count in range(2, len(dealer) + 1):
        held, drew = dealer[:count], count < len(dealer)
        points = f"{'soft ' * hands.is_soft(held)}{hands.total(held)}"
        settings = ("dealer_hits_soft_17",) if points == "soft 17" else ()
        context = f"the dealer has {listed(held)} ({points})"
        if drew and not hands.dealer_draws(rules, held):
            silent = rules.base == "sd-blackjack"
            return notes.fail(
                Breach("dealer", "no more cards", f"{dealer[count]} drawn", context, exhibits, settings, silent)
            )
        if live and not drew and hands.dealer_draws(rules, held):
            return notes.fail(Breach("dealer", "another card", f"a stand on {points}", context, exhibits, settings))
        if live and settings:
            notes.cases.add("dealer-soft-17")
    if live and not hands.is_natural(dealer):
        notes.checked.add("dealer")
    elif (
        len(dealer) > 2
        and rules.base == "sd-blackjack"
        and len(course.hands) == 1
        and hands.is_natural(course.hands[0])
    ):
        notes.fail(
            Breach("natural", "play to end", "the dealer drawing", f"{listed(course.hands[0])} is a natural", exhibits)
        )
    elif len(dealer) > 2 and not rules.dealer_always_draws:
        notes.advisories.append(("dealer", "the dealer draws although no hand is live"))


def check_doubles(course: Course, choices: Choices, notes: Notes) -> None:
    for place in choices.doubled:
        hand = course.final.hands[place]
        context = f"{listed(hand.cards[:2])} is doubled"
        if len(hand.cards) > 3:
            notes.fail(
                Breach("double", "one more card", listed(hand.cards[2:]), context, course.final.exhibits(hand.region))
            )
        for move in course.moves:
            if len(course.hands) == 1 and len(move.before.hands[0].cards) == 3 and "hit" in move.before.lit:
                notes.fail(
                    Breach("double", "one more card", "hit lit after it", context, move.before.exhibits("options.hit"))
                )
