"""Draw poker, as `rig learn` needs it: which cards are the hand, whether it has been drawn to, and what it makes."""

from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal
from typing import Any

from rig.cabinet.buttons import DEAL
from rig.cabinet.primer import Findings, Hand, Slots, Stage, Table
from rig.games.draw_poker.combinations import HAND_SIZE
from rig.games.draw_poker.displayed import hand_named_within, row_named, rows_in
from rig.games.draw_poker.odds import deck_of, odds_of
from rig.games.draw_poker.paytable import Paytable
from rig.games.draw_poker.profile import HAND
from rig.games.draw_poker.settings import SHIPPED, USUAL_COINS, Rules
from rig.games.draw_poker.steps import DRAW, HOLD_BUTTONS, PLACES
from rig.games.draw_poker.view import are_other_cards
from rig.judging.cards import missing
from rig.schema.money import CENT
from rig.schema.regions import BANNER, METERS
from rig.schema.result import RoundResult

_DRAW_WORDS = frozenset({DRAW, "redraw", "discard", "swap", "exchange", "replace", "cambiar", "tirer", "ziehen"})
_BESIDE_A_DRAW = frozenset({DEAL, "card", "cards", "new", "selected", "and"})
_HOLD_WORDS = frozenset({"hold", "keep", "holdcancel", "retener", "garder", "halten"})
_DENOMINATIONS = tuple(map(Decimal, ("1", "0.25", "0.05", "0.10", "0.01", "5", "10", "25")))
"""The commonest first."""
_FEWEST_IN_A_ROW = 3
_HOLDS_TRIED_AT_ONCE = 2


def _places(table: Table) -> tuple[str, ...]:
    return tuple(card.card for hand in table.get(HAND, ()) for card in hand.cards)


def _faces(table: Table) -> tuple[str, ...]:
    return tuple(card for hand in table.get(HAND, ()) for card in hand.faces)


def _replaced(before: Table, after: Table) -> int:
    return sum(map(are_other_cards, _places(before), _places(after)))


def _is_legible(cards: Sequence[str]) -> bool:
    return len(cards) == HAND_SIZE and not any("?" in card for card in cards)


class DrawPokerPrimer:
    seats = (HAND,)
    longest_hand = HAND_SIZE
    required_actions = (*HOLD_BUTTONS, DRAW)
    extra_actions = ()
    staking_actions: frozenset[str] = frozenset()
    ending_actions = frozenset({DRAW})
    outcomes = frozenset({"win", "lose"})
    """Neither is ever claimed, so only a place that names hands is taken for the banner."""
    optional_parts: Mapping[str, tuple[str, ...]] = {
        "the bet meter": (f"{METERS}bet",),
        "the win meter": (f"{METERS}win",),
        "the HELD signs": ("held[1]",),
        "the hands' names": (BANNER,),
        "the paytable": ("paytable[1]",),
    }

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self.credit_value = rules.denomination or Decimal(1)
        self._paytables = rules.declared[:1] or tuple(Rules.built_in(name).declared[0] for name in SHIPPED)
        """Those that the machine may have, the likeliest first."""
        has_jokers = rules.jokers != 0 and any(paytable.jokers for paytable in self._paytables)
        self.slots = Slots(HOLD_BUTTONS, _HOLD_WORDS, DRAW, has_jokers)

    def action_named(self, words: Sequence[str]) -> str | None:
        if _DRAW_WORDS.intersection(words) and (_DRAW_WORDS | _BESIDE_A_DRAW).issuperset(words):
            return DRAW
        # OCR may lose the stroke in "DEAL/DRAW".
        if "".join(words) in (DEAL + DRAW, DRAW + DEAL):
            return DRAW
        return None

    def claims_named(self, phrase: str) -> frozenset[str]:
        hand = hand_named_within(phrase)
        return frozenset({str(hand.kind)} if hand else ())

    def pay_row_named(self, line: str) -> str | None:
        row = row_named(line)
        return str(row) if row else None

    def pay_rows_read(self, panel: str) -> int:
        rows = rows_in(panel, (), self._rules.denomination or CENT)
        return sum(-1 if isinstance(hand, str) else None not in pays for hand, pays in rows)

    def seated(self, found: Sequence[Hand]) -> tuple[Table, bool]:
        """The hand is the fullest row of cards, however far apart they lie."""
        cards = [card for hand in found for card in hand.cards]
        rows = ([other for other in cards if abs(other.box[1] - card.box[1]) < card.box[3] / 2] for card in cards)
        row = max(rows, key=len, default=[])
        if len(row) < _FEWEST_IN_A_ROW:
            return {}, False
        return {HAND: [Hand(tuple(sorted(row, key=lambda card: card.box[0])))]}, False

    def stage(self, table: Table, earlier: tuple[Table, Stage] | None = None) -> Stage:
        """Five new cards are taken for a deal. If they were a draw, no hold works, and the next press puts that right."""
        if not _faces(table):
            return Stage.BARE
        if len(_faces(table)) != HAND_SIZE:
            return Stage.BUSY
        if earlier is None:
            return Stage.DECISION
        before, stage = earlier
        replaced = _replaced(before, table)
        if not replaced:
            return stage
        if replaced == HAND_SIZE or (stage is Stage.OVER and replaced > HAND_SIZE // 2):
            return Stage.DECISION
        return Stage.OVER

    def _likeliest(self, cards: Sequence[str]) -> Paytable | None:
        """Returns None unless the cards were all read, and could come from one deck."""
        if not _is_legible(cards):
            return None
        return next((paytable for paytable in self._paytables if not missing(cards, deck_of(paytable))), None)

    def _good_hold(self, cards: Sequence[str]) -> list[int]:
        """Some cards stay and some go, since only then is a draw known from a deal."""
        paytable = self._likeliest(cards)
        if paytable is None:
            return [0]
        return next(sorted(held) for held, _ in odds_of(paytable).holds_by_worth(cards) if 0 < len(held) < HAND_SIZE)

    def choices(self, table: Table, to_try: Collection[str], taken: Sequence[str]) -> list[str]:
        """While some holds are unknown, those are tried, and the cards that are worth holding go first."""
        good = self._good_hold(_faces(table))
        untried = [place for place in PLACES if HOLD_BUTTONS[place] in to_try]
        places = sorted(untried, key=lambda place: place not in good)[:_HOLDS_TRIED_AT_ONCE] or good
        return [*(HOLD_BUTTONS[place] for place in places if HOLD_BUTTONS[place] not in taken), DRAW]

    def actions_between(self, before: Table, after: Table) -> frozenset[str]:
        if _replaced(before, after) or not _faces(after):
            return frozenset({DRAW})
        return frozenset(HOLD_BUTTONS)

    def gain(self, table: Table, action: str | None = None) -> Decimal | None:
        """By the likeliest paytable. Any other agrees with it on most hands."""
        cards, paytable = _faces(table), self._likeliest(_faces(table))
        if paytable is None:
            return None
        row = paytable.row_for(cards)
        return Decimal(row.pay if row else 0) - 1

    def totals(self, hand: Hand) -> frozenset[int]:
        return frozenset()

    def truths(self, table: Table) -> frozenset[str]:
        """A hand that loses need not be named, so nothing is said of it."""
        cards = _faces(table)
        if not _is_legible(cards):
            return frozenset()
        return frozenset(str(row.combination.kind) for paytable in self._paytables if (row := paytable.row_for(cards)))

    def placeholders(self, table: Table) -> dict[str, int]:
        return {}

    def unmet(self, rounds: Sequence[RoundResult], buttons: Collection[str]) -> list[str]:
        hands = [round.hands[0] for round in rounds if round.hands]
        rows = {paytable.row_for(cards) for cards in hands if (paytable := self._likeliest(cards))}
        met = {"a loss": None in rows, "two kinds of win": len(rows - {None}) > 1}
        return [situation for situation, was_met in met.items() if not was_met]

    def with_zones(self, zones: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
        return {HAND: dict(zones[HAND])}

    def zones_of(self, settings: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
        return {HAND: settings[HAND]}

    def with_phrases(self, phrases: Mapping[str, Sequence[str]]) -> dict[str, Any]:
        """Hands are known by their names, whatever else a message says."""
        return {}

    def completed(self, settings: Mapping[str, Any], found: Findings) -> dict[str, Any]:
        completed = dict(settings)
        if found.sign:
            completed[HAND] = settings[HAND] | {"held": found.sign}
        if found.paytable:
            completed["paytable"] = list(found.paytable)
        if denomination := self._denomination(settings["meters"], found):
            completed["rules"] = settings["rules"] | {"denomination": f"{denomination:.2f}"}
        return completed

    def _denomination(self, meters: Mapping[str, Any], found: Findings) -> Decimal | None:
        """Returns what a coin must be worth, if the bet is shown in money and is no usual number of coins."""
        unit = Decimal(meters.get("bet", meters["credit"]).get("unit", 1))
        stake = found.stake
        # A lone column may be for one coin or for the whole bet, which can be told only with the meter's own unit.
        if found.pay_columns == 1 and not stake % unit:
            return None
        columns = len(self._rules.declared) or USUAL_COINS
        fitting = [coin for coin in (unit, *_DENOMINATIONS) if not stake % coin and stake / coin <= columns]
        if self._rules.denomination or not fitting or fitting[0] == unit:
            return None
        return fitting[0]
