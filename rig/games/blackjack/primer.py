"""Blackjack, as `rig learn` needs it: whose the hands are, what a press did, and who won."""

from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal
from typing import Any

from rig.cabinet.primer import NO_ACTION, Findings, Hand, Stage, Table
from rig.games.blackjack import hands, vocabulary
from rig.games.blackjack.profile import DEALER
from rig.games.blackjack.settings import Rules
from rig.schema.cards import has_rank
from rig.schema.money import CENT
from rig.schema.regions import BANNER, METERS
from rig.schema.result import RoundResult

PLAYER = "hands[1]"
HALF = Decimal("0.5")
_ANSWERS = frozenset({"decline", "insure"})
_SIGNS = {"win": 1, "push": 0, "lose": -1}
_STANDS_FROM, _STIFF_FROM = 17, 12

Cards = tuple[str, ...]


def _dealers(table: Table) -> Cards:
    return tuple(card for hand in table.get(DEALER, ()) for card in hand.faces)


def _players(table: Table) -> list[Cards]:
    return [hand.faces for hand in table.get(PLAYER, ())]


def _legible(table: Table) -> bool:
    return all(has_rank(card) for cards in (_dealers(table), *_players(table)) for card in cards)


def _ace_shows(table: Table) -> bool:
    return [card[0] for card in _dealers(table)] == ["A"] and [len(cards) for cards in _players(table)] == [2]


def _outcome(player: Cards, dealer: Cards) -> str | None:
    """Returns None if the dealer has yet to play."""
    if hands.total(player) > 21:
        return "lose"
    if hands.is_natural(player) and not hands.is_natural(dealer):
        if len(dealer) == 1 and hands.value(dealer[0]) in (1, 10):
            return None
        return "win"
    if hands.total(dealer) < _STANDS_FROM:
        return None
    if hands.total(dealer) > 21 or hands.total(player) > hands.total(dealer):
        return "win"
    if hands.total(player) < hands.total(dealer) or hands.is_natural(dealer) != hands.is_natural(player):
        return "lose"
    return "push"


def _are_two_hands(cards: Cards) -> bool:
    """Split hands may lie so close that they pass for one, but no hand draws a card once it is bust."""
    return min(hands.total(cards[1:]), hands.total(cards[:-1])) > 21


def _wins_on_points(player: Cards, dealer: Cards) -> bool:
    return _outcome(player, dealer) == "win" and hands.total(dealer) <= 21 and not hands.is_natural(player)


class BlackjackPrimer:
    seats = (DEALER, PLAYER)
    slots = None
    optional_parts: Mapping[str, tuple[str, ...]] = {
        "the bet meter": (f"{METERS}bet",),
        "the win meter": (f"{METERS}win",),
        "the hands' totals": (".total",),
        "the messages": (BANNER, ".label"),
    }
    longest_hand = 8
    required_actions = ("hit", "stand")
    staking_actions = frozenset({"double", "split", "insure"})
    ending_actions = frozenset({"stand", "double", "surrender"})
    outcomes = frozenset(_SIGNS)
    action_named = staticmethod(vocabulary.action_named)
    claims_named = staticmethod(vocabulary.claims_named)

    def __init__(self, rules: Rules) -> None:
        self._rules = rules.widest()
        offered = {"double": rules.double != "none", "split": rules.split != "none", "surrender": rules.surrender}
        self.extra_actions = tuple(action for action, is_offered in offered.items() if is_offered)
        self.credit_value = Decimal(1)
        if rules.has_text:
            self.credit_value = CENT

    def pay_row_named(self, line: str) -> None:
        """It has no paytable."""

    def pay_rows_read(self, panel: str) -> int:
        return 0

    def seated(self, found: Sequence[Hand]) -> tuple[Table, bool]:
        """While the player decides, the dealer shows one card. Otherwise the dealer is taken to be at the top."""
        if len(found) < 2:
            return {}, False
        lone = [hand for hand in found if len(hand.faces) == 1]
        sure = len(found) == 2 and len(lone) == 1
        dealer = min(found, key=lambda hand: hand.box[1])
        if sure:
            dealer = lone[0]
        return {DEALER: [dealer], PLAYER: [hand for hand in found if hand is not dealer]}, sure

    def stage(self, table: Table, earlier: tuple[Table, Stage] | None = None) -> Stage:
        dealer, players = _dealers(table), _players(table)
        if not dealer and not players:
            return Stage.BARE
        if not dealer or sum(map(len, players)) < 2:
            return Stage.BUSY
        if not _legible(table):
            if len(dealer) == 1:
                return Stage.DECISION
            return Stage.OVER
        if all(hands.total(cards) > 21 for cards in players):
            return Stage.OVER
        if len(dealer) == 1:
            return Stage.DECISION
        if all(_outcome(cards, dealer) for cards in players):
            return Stage.OVER
        return Stage.BUSY

    def _trials(self, table: Table) -> list[str]:
        """The extra actions that any machine which has them would take now."""
        players, dealer = _players(table), _dealers(table)
        if [len(cards) for cards in players] != [2] or not _legible(table):
            return []
        cards = players[0]
        allowed = {
            "split": cards[0][0] == cards[1][0] != "A",
            "double": hands.total(cards) in (9, 10, 11),
            "surrender": _STIFF_FROM <= hands.hard_total(cards) < _STANDS_FROM and hands.value(dealer[0]) > 1,
        }
        return [action for action, is_allowed in allowed.items() if is_allowed]

    def choices(self, table: Table, to_try: Collection[str], taken: Sequence[str]) -> list[str]:
        wanted = [action for action in self._trials(table) if action in to_try and not taken]
        if _ace_shows(table) and self._rules.insurance and not taken:
            wanted = ["decline"]
        players, dealer = _players(table), _dealers(table)
        if len(players) != 1 or not _legible(table):
            return [*wanted, "stand", "hit"]
        stands_from = _STIFF_FROM
        if hands.value(dealer[0]) not in range(2, 7) or "hit" in to_try:
            stands_from = _STANDS_FROM
        if hands.total(players[0]) < stands_from:
            return [*wanted, "hit", "stand"]
        return [*wanted, "stand", "hit"]

    def actions_between(self, before: Table, after: Table) -> frozenset[str]:
        was, now = _players(before), _players(after)
        if len(was) != 1 or not now or not _legible(after):
            return frozenset()
        first_decision = len(was[0]) == 2
        if len(now) > 1:
            return frozenset({"split"})
        if len(now[0]) > len(was[0]):
            return self._drew(now[0], after, first_decision)
        dealer = _dealers(after)
        if len(dealer) > 2 or not first_decision:
            return frozenset({"stand"})
        if _ace_shows(before) and len(dealer) == 1:
            return _ANSWERS
        if _ace_shows(before) and hands.is_natural(dealer):
            return frozenset({"insure", NO_ACTION})
        if hands.is_natural(dealer) or hands.is_natural(now[0]):
            # Any press may have ended the round.
            return frozenset()
        if hands.total(dealer) >= _STANDS_FROM:
            return frozenset({"stand", "surrender"})
        return frozenset({"surrender"})

    def _drew(self, cards: Cards, after: Table, first_decision: bool) -> frozenset[str]:
        if len(cards) > 3 or not first_decision or self.stage(after) is Stage.DECISION:
            return frozenset({"hit"})
        if hands.total(cards) >= 21:
            return frozenset({"hit", "double"})
        return frozenset({"double"})

    def gain(self, table: Table, action: str | None = None) -> Decimal | None:
        if action == "surrender":
            return -HALF
        truths = self.truths(table)
        if not truths:
            return None
        gain = Decimal(next(sign for outcome, sign in _SIGNS.items() if outcome in truths))
        if action == "double":
            return 2 * gain
        if action == "insure" and "dealer_natural" in truths:
            return gain + 1
        if action == "insure":
            return gain - HALF
        return gain

    def totals(self, hand: Hand) -> frozenset[int]:
        if not all(map(has_rank, hand.faces)):
            return frozenset()
        return frozenset({hands.total(hand.faces), hands.hard_total(hand.faces)})

    def truths(self, table: Table) -> frozenset[str]:
        dealer, players = _dealers(table), _players(table)
        if not dealer or len(players) != 1 or len(players[0]) < 2 or not _legible(table):
            return frozenset()
        player = players[0]
        outcome = _outcome(player, dealer)
        if outcome is None or _are_two_hands(player):
            return frozenset()
        facts = {
            # The cards of a surrender look like those of any hand that stood and lost.
            "surrender": outcome == "lose" and len(player) == len(dealer) == 2 and not hands.is_natural(dealer),
            "bust": hands.total(player) > 21,
            "dealer_bust": hands.total(dealer) > 21,
            "natural": hands.is_natural(player),
            "dealer_natural": hands.is_natural(dealer),
        }
        return frozenset({outcome, *(claim for claim, is_true in facts.items() if is_true)})

    def placeholders(self, table: Table) -> dict[str, int]:
        if not self.truths(table):
            return {}
        return {"player": hands.total(_players(table)[0]), "dealer": hands.total(_dealers(table))}

    def unmet(self, rounds: Sequence[RoundResult], buttons: Collection[str]) -> list[str]:
        unsplit = [(round.hands[0], round.dealer) for round in rounds if len(round.hands) == 1 and round.dealer]
        aces_up = [round for round in rounds if round.dealt and round.dealt[-1][0] == "A" and round.actions]
        met = {
            "a win on points": any(_wins_on_points(player, dealer) for player, dealer in unsplit),
            "a dealer's bust": any(hands.total(dealer) > 21 for _, dealer in unsplit),
            "a surrender": any("surrender" in round.actions for round in rounds) or "surrender" not in buttons,
            "a natural": any(hands.is_natural(player) for player, _ in unsplit),
            "a dealer's natural": any(hands.is_natural(dealer) for _, dealer in unsplit),
            "a push": any(_outcome(player, dealer) == "push" for player, dealer in unsplit),
            "a dealer's ace": bool(aces_up) or not self._rules.insurance,
        }
        return [situation for situation, was_met in met.items() if not was_met]

    def with_zones(self, zones: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
        return {"dealer": dict(zones[DEALER]), "hands": [dict(zones[PLAYER])]}

    def zones_of(self, settings: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
        return {DEALER: settings["dealer"], PLAYER: settings["hands"][0]}

    def with_phrases(self, phrases: Mapping[str, Sequence[str]]) -> dict[str, Any]:
        return {"phrases": phrases}

    def completed(self, settings: Mapping[str, Any], found: Findings) -> dict[str, Any]:
        """Some results are too rare to be met in the learning."""
        completed = {**settings, "plain_words": True}
        if found.clears_itself:
            completed["clears_itself"] = True
        return completed
