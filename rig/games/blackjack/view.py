"""A still as blackjack sees it: the dealer's hand, the player's hands, and what the machine is waiting for."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from rig.cabinet.buttons import STARTERS
from rig.cabinet.profile import IDLE_OPTIONS
from rig.cabinet.still import Phase, Still
from rig.games.blackjack.hands import total
from rig.games.blackjack.profile import DEALER, Profile
from rig.games.blackjack.settings import ACTIONS
from rig.judging.cards import listed
from rig.schema.amounts import essence
from rig.schema.cards import BACK, UNREAD, has_rank
from rig.schema.regions import BANNER

_TOTAL = re.compile(r"(?P<kind>[SH]?)(?P<figures>\d{1,2}(/\d{1,2})?)")


@dataclass(frozen=True)
class Seat:
    """One hand. Text is None where it was not read, and empty where it is blank or not in the profile."""

    region: str
    cards: tuple[str, ...]
    confidences: tuple[float, ...]
    pictures: tuple[str, ...]
    clear: bool
    total: str | None
    label: str | None
    marked: bool | None

    @cached_property
    def faces(self) -> tuple[str, ...]:
        return tuple(card for card in self.cards if card != BACK)

    @cached_property
    def named(self) -> tuple[str, ...]:
        """The cards whose rank was read."""
        return tuple(card for card in self.cards if has_rank(card))

    @property
    def legible(self) -> bool:
        return len(self.named) == len(self.faces)

    @cached_property
    def totals(self) -> set[int]:
        """The one total that is shown, or the two of "7/17" or "S17". Empty if there is none, or it was not read."""
        match = _TOTAL.fullmatch(essence(self.total or "").strip("()"))
        if not match:
            return set()
        totals = set(map(int, match["figures"].split("/")))
        if match["kind"] == "S":
            totals.add(max(totals) - 10)
        return totals


@dataclass(frozen=True)
class View:
    still: Still
    dealer: Seat
    hands: tuple[Seat, ...]
    phase: Phase

    @property
    def seats(self) -> tuple[Seat, ...]:
        return (self.dealer, *self.hands)

    @property
    def up(self) -> str | None:
        """The dealer's card, while only one shows."""
        if len(self.dealer.named) == 1 and len(self.dealer.cards) <= 2:
            return self.dealer.named[0]
        return None

    @cached_property
    def player_cards(self) -> tuple[str, ...]:
        return tuple(card for hand in self.hands for card in hand.named)

    @cached_property
    def cards(self) -> tuple[str, ...]:
        return tuple(card for seat in self.seats for card in seat.faces)

    @property
    def card_may_come(self) -> bool:
        """With no lamp to say that the machine waits, a split hand may be about to get its second card."""
        return self.phase is Phase.DECISION and not self.still.lit and any(len(hand.cards) == 1 for hand in self.hands)

    @property
    def readable(self) -> bool:
        half_drawn = (self.phase is Phase.DECISION and not self.hands) or self.card_may_come
        return not half_drawn and all(seat.legible for seat in self.seats)

    @property
    def in_full_view(self) -> bool:
        return all(seat.legible and seat.clear for seat in self.seats)

    @property
    def fresh_deal(self) -> bool:
        return [len(hand.cards) for hand in self.hands] == [2]

    @cached_property
    def messages(self) -> dict[str, str | None]:
        """What the banner and each label read, by region."""
        return {name: text for name, text in self.still.texts.items() if name == BANNER or name.endswith(".label")}

    @property
    def words(self) -> str:
        return " ".join(text for text in self.messages.values() if text)

    @property
    def description(self) -> str:
        if not self.hands:
            return "an empty table"
        return f"{' and '.join(listed(hand.cards) for hand in self.hands)} against {listed(self.dealer.faces)}"


def _seat(still: Still, region: str) -> Seat:
    row = still.rows[region]
    return Seat(
        region,
        row.cards,
        row.confidences,
        row.pictures,
        row.clear,
        total=still.texts.get(f"{region}.total", ""),
        label=still.texts.get(f"{region}.label", ""),
        marked=still.lamps.get(f"{region}.marker"),
    )


def _may_be_deciding(dealer: Seat, hands: tuple[Seat, ...]) -> bool:
    return len(dealer.faces) == 1 and sum(len(hand.cards) for hand in hands) >= 2


def _all_bust(hands: tuple[Seat, ...]) -> bool:
    return all(hand.legible and total(hand.faces) > 21 for hand in hands)


def _phase_by_cards(profile: Profile, dealer: Seat, hands: tuple[Seat, ...]) -> Phase:
    """For a screen with no option lit. Where the profile has a lamp that would be lit, the machine is busy."""
    if _may_be_deciding(dealer, hands) and not _all_bust(hands):
        if profile.options.keys() - IDLE_OPTIONS:
            return Phase.BUSY
        return Phase.DECISION
    if profile.clears_itself and (hands or dealer.cards):
        return Phase.BUSY
    # The hole card may stay down after a bust.
    round_over = _all_bust(hands) or (len(dealer.cards) >= 2 and BACK not in dealer.cards)
    if round_over and IDLE_OPTIONS.isdisjoint(profile.options):
        return Phase.IDLE
    return Phase.BUSY


def _phase_by_controls(profile: Profile, shown: Collection[str], dealer: Seat, hands: tuple[Seat, ...]) -> Phase | None:
    """A button may be in view and greyed out, so it only says which of the phases that the cards allow this is."""
    sought = profile.controls()
    if _may_be_deciding(dealer, hands) and not _all_bust(hands):
        if any(name in shown for name in ACTIONS):
            return Phase.DECISION
        if any(name in shown for name in STARTERS):
            return Phase.IDLE
        if "hit" in sought or "stand" in sought:
            return Phase.BUSY
        return None
    if any(name in shown for name in STARTERS):
        return Phase.IDLE
    bare_table = not hands and not dealer.cards
    starters = [name for name in STARTERS if name in profile.buttons]
    # On a bare table, the deal may be offered only once a chip is down.
    if starters and starters[0] in sought and not bare_table:
        return Phase.BUSY
    return None


def view_of(still: Still, profile: Profile) -> View:
    """Takes a still of a blackjack machine, and returns its hands and its phase."""
    dealer = _seat(still, DEALER)
    hands = tuple(_seat(still, region) for region in still.rows if region != DEALER)
    if not dealer.cards and [hand.cards for hand in hands] == [(UNREAD,)]:
        # Glare on a bare table may pass for a card's face, and would keep the rig waiting for the rest of a deal.
        hands = ()
    if still.attract:
        return View(still, dealer, hands, Phase.BUSY)
    if not hands and not dealer.cards and any(name in still.controls for name in STARTERS):
        # On a separate betting screen, something else may lie where an option's lamp is.
        return View(still, dealer, hands, Phase.IDLE)
    phase = profile.phase_by_lamps(still.lit) or _phase_by_controls(profile, still.controls, dealer, hands)
    return View(still, dealer, hands, phase or _phase_by_cards(profile, dealer, hands))
