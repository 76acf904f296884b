"""Whether the cards, totals, lamps, messages and win meter of screens are true of a game.

A function that is named for a fault returns it in words, or None.
"""

from itertools import pairwise

from hil_tests.journals.game import best_total, both_totals, hard_total, is_bust, is_soft
from hil_tests.journals.oracle.games import is_part, shows_hand
from hil_tests.journals.screens import INSURANCE_OFFERS
from rig.schema.cards import BACK

SAYS_NOTHING = frozenset({"", "neutral"})
ANNOUNCES_A_WIN = frozenset({"win", "natural", "dealer_bust", "even_money"})


def shows_cards(screen, moment):
    up, hole, *draws = moment.dealer
    layouts = [moment.dealer, (hole, up, *draws)]
    if hole == BACK:
        layouts.append((up,))
    if screen.dealer.cards not in layouts or len(screen.hands) != len(moment.hands):
        return False
    for shown, cards in zip(screen.hands, moment.hands, strict=True):
        cleared = not shown.cards and len(moment.hands) > 1 and is_bust(cards)
        if not cleared and not shows_hand(shown.cards, cards):
            return False
    return True


def is_part_of_table(part, whole):
    """Takes the cards in each place of two tables."""
    return len(part) <= len(whole) and all(map(is_part, part, whole))


def is_same_deal(one, other):
    """Whether two screens have too many cards in common to be of different rounds."""
    dealer_cards = set(one.dealer.cards) & set(other.dealer.cards) - {BACK}
    player_cards = set().union(*one.cards[1:]) & set().union(*other.cards[1:])
    return len(player_cards) + bool(dealer_cards) >= 2


def total_fault(screen, game):
    for place, hand in enumerate(screen.places):
        if hand.total in ("", str(best_total(hand.cards)), both_totals(hand.cards)):
            continue
        if hand.total not in passing_totals(screen, place, game):
            return f"{' '.join(hand.cards)} is shown as {hand.total}"
    return None


def passing_totals(screen, place, game):
    """Returns the other totals that a place may show, before the round is over or once its cards have gone."""
    cards = screen.places[place].cards
    if screen.is_decision and cards:
        return ways_to_total(cards)
    if screen.is_idle and cards:
        return set()
    totals = ways_to_total(cards)
    for moment in game.moments:
        # A split moves the player's hands to other places.
        for held in moment.hands if place else [moment.dealer]:
            totals |= ways_to_total(held) | ways_to_total(held[:1])
    return totals


def ways_to_total(cards):
    return {str(hard_total(cards)), str(best_total(cards)), both_totals(cards)}


def decision_fault(screen, game, moment, profile):
    if illegal := screen.lit - moment.offered:
        return f"{min(illegal)} is lit"
    required = moment.offered & {"hit", "stand"}
    if game.rules.options_required:
        required = moment.offered
    if best_total(moment.hands[moment.active]) == 21:
        required = required - {"hit", "double"}
    if game.rules.double != "any" and is_soft(moment.hands[moment.active]):
        # A-8 is 9 to one machine, and 19 to another.
        required = required - {"double"}
    if missing := (required & profile.options.keys()) - screen.lit:
        return f"{min(missing)} is not lit"
    if profile.meters.bet and screen.bet not in (game.bet, moment.stakes, moment.stakes + moment.insurance):
        return "the bet meter shows neither the bet nor the stakes"
    return None


def must_be_seen(moment, profile):
    return profile.rules.options_required and bool(moment.offered & INSURANCE_OFFERS & profile.options.keys())


def claims_of_hand(game, hand):
    facts = {
        game.outcome(hand): True,
        "natural": game.is_natural(hand),
        "bust": is_bust(hand.cards),
        "surrender": hand.surrendered,
        "even_money": hand.took_even_money,
        "insurance": game.insurance_pay() > 0,
        "dealer_bust": is_bust(game.dealer),
        "dealer_natural": game.dealer_has_natural,
    }
    return SAYS_NOTHING | {claim for claim, true in facts.items() if true}


def claims_of_net(game):
    """The net may be reckoned with the insurance or without, and insurance that is paid is a win."""
    net = game.returned - game.staked
    claims = set()
    if game.insurance_pay():
        claims.add("win")
    for amount in (net, net + game.insurance - game.insurance_pay()):
        if amount > 0:
            claims.add("win")
        elif amount < 0:
            claims.add("lose")
        else:
            claims.add("push")
    return claims


def true_claims(game):
    return frozenset(claims_of_net(game).union(*(claims_of_hand(game, hand) for hand in game.hands)))


def label_fault(screen, game):
    of_dealer = {"bust": "dealer_bust", "natural": "dealer_natural"}.get(screen.dealer.label, screen.dealer.label)
    if of_dealer and of_dealer not in true_claims(game):
        return f"the dealer's label says {screen.dealer.label}"
    for shown, hand in zip(screen.hands, game.hands, strict=False):
        if not shown.label or shown.label in claims_of_hand(game, hand):
            continue
        if game.is_split or shown.label not in claims_of_net(game):
            return f"a hand's label says {shown.label}"
    return None


def early_banner_fault(screen, game, old_claims):
    """Before the result a banner may be the last round's. It may not tell this one's at a decision."""
    if screen.banner in old_claims:
        return None
    if screen.banner in true_claims(game) and (screen.is_busy or screen.banner == "bust"):
        return None
    return f"the banner says {screen.banner} during play"


def without_attract_screens(screens):
    """While the rig plays, a machine that gets busy by itself after it has come to rest is showing off."""
    at_rest = next((index for index, screen in enumerate(screens) if screen.is_idle), len(screens))
    return [*screens[:at_rest], *(screen for screen in screens[at_rest:] if not screen.is_busy)]


class Ending:
    """Takes a game, the screen before its finished table, and the screens from that table to the next deal."""

    def __init__(self, game, before, screens, journal):
        self.game = game
        self.before = before
        self.screens = screens
        if journal.played:
            self.screens = without_attract_screens(screens)
        self.profile = journal.profile
        self.played = journal.played

    def fault(self):
        return self.banner_fault() or self.silence_fault() or self.win_meter_fault()

    def banner_fault(self):
        banners = [screen.banner for screen in self.screens]
        # An old banner may stay until it is replaced.
        while len(banners) > 1 and banners[0] == self.before.banner:
            del banners[0]
        if false := set(banners) - true_claims(self.game):
            return f"the banner says {min(false)}"
        return None

    def silence_fault(self):
        has_words = self.profile.banner or any(zone.label for zone in self.profile.hands)
        if not has_words or "win" not in self.game.outcomes:
            return None
        said = set()
        for screen in self.screens:
            said |= {screen.banner, *(hand.label for hand in screen.hands)}
            if screen.dealer.label == "bust":
                said.add("dealer_bust")
        if said & ANNOUNCES_A_WIN & true_claims(self.game):
            return None
        if "push" in said and self.game.is_split and "push" in claims_of_net(self.game):
            return None
        return "a winning hand is not announced"

    def win_meter_fault(self):
        meter = self.profile.meters.win
        if meter is None:
            return None
        right = {self.game.amount_won}
        if self.game.rules.win_meter == "net":
            # What one stake lost need not be set against what another won.
            right.add(self.game.amount_won_before_losses)
        if self.game.returned <= self.game.staked:
            right.add(0)
            if meter.keeps_last:
                right.add(self.before.win)
        if any(self.climbs_to(amount) for amount in right):
            return None
        return "the win meter does not climb to the amount won"

    def result_screens(self):
        """From the first that is idle, or says something new, or is the last to show the whole table."""
        for index, (screen, following) in enumerate(pairwise(self.screens)):
            speaks = screen.banner not in SAYS_NOTHING | {self.before.banner} or any(
                hand.label for hand in screen.places
            )
            if screen.is_idle or speaks or following.cards != screen.cards:
                return self.screens[index:]
        return self.screens[-1:]

    def climbs_to(self, amount):
        screens = self.result_screens()
        readings = [screen.win for screen in screens if screen.hands or screen.win == amount]
        while len(readings) > 1 and readings[0] == self.before.win and set(readings) != {self.before.win}:
            del readings[0]
        if amount in readings:
            top = readings.index(amount)
            climb, afterwards = readings[: top + 1], readings[top:]
            # It may stay, blink or be cleared.
            return climb == sorted(climb) and set(afterwards) <= {amount, 0}
        # A person may deal while it is still rising.
        cut_short = not self.played and screens[-1].hands and readings[-1] < amount
        return bool(cut_short) and readings == sorted(readings) and readings.count(readings[-1]) == 1
