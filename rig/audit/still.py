"""A still together with its blackjack view, as the checks in this package take it."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

from rig.cabinet import still as cabinet
from rig.games.blackjack.profile import Profile
from rig.games.blackjack.view import Seat as Seat
from rig.games.blackjack.view import view_of
from rig.schema.cards import has_rank
from rig.schema.journal import Look


@dataclass(frozen=True)
class Still(cabinet.Still):
    phase: str
    dealer: Seat
    hands: tuple[Seat, ...]

    @property
    def seats(self) -> tuple[Seat, ...]:
        return (self.dealer, *self.hands)

    @property
    def up(self) -> str | None:
        """The dealer's card, while only one shows."""
        named = [card for card in self.dealer.cards if has_rank(card)]
        return named[0] if len(named) == 1 and len(self.dealer.cards) <= 2 else None


def with_hands(still: cabinet.Still, profile: Profile) -> Still:
    view = view_of(still, profile)
    parts = {field.name: getattr(still, field.name) for field in fields(cabinet.Still)}
    return Still(**parts, phase=view.phase, dealer=view.dealer, hands=view.hands)


def fuse(looks: Sequence[Look], profile: Profile) -> Still:
    return with_hands(cabinet.fuse(looks, profile), profile)
