"""A still as blackjack sees it: the dealer's hand, the player's hands, and what the machine is waiting for."""

from dataclasses import dataclass

from rig.cabinet.profile import IDLE_OPTIONS
from rig.cabinet.still import Phase, Still
from rig.games.blackjack.profile import DEALER, Profile
from rig.schema.cards import BACK, has_rank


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

    @property
    def faces(self) -> tuple[str, ...]:
        return tuple(card for card in self.cards if card != BACK)

    @property
    def legible(self) -> bool:
        return all(has_rank(card) for card in self.faces)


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
        named = [card for card in self.dealer.cards if has_rank(card)]
        if len(named) == 1 and len(self.dealer.cards) <= 2:
            return named[0]
        return None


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


def _phase_by_cards(profile: Profile, dealer: Seat, hands: tuple[Seat, ...]) -> Phase:
    """For a screen with no option lit. Where the profile has a lamp that would be lit, the machine is busy."""
    if len(dealer.faces) == 1 and sum(len(hand.cards) for hand in hands) >= 2:
        if profile.options.keys() - IDLE_OPTIONS:
            return Phase.BUSY
        return Phase.DECISION
    round_over = not hands or (len(dealer.cards) >= 2 and BACK not in dealer.cards)
    if round_over and IDLE_OPTIONS.isdisjoint(profile.options):
        return Phase.IDLE
    return Phase.BUSY


def view_of(still: Still, profile: Profile) -> View:
    """Takes a still of a blackjack machine, and returns its hands and its phase."""
    dealer = _seat(still, DEALER)
    hands = tuple(_seat(still, region) for region in still.rows if region != DEALER)
    if still.attract:
        return View(still, dealer, hands, Phase.BUSY)
    return View(still, dealer, hands, profile.phase_by_lamps(still.lit) or _phase_by_cards(profile, dealer, hands))
