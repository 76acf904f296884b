"""A still as draw poker understands it: five places for cards, their HELD signs, and what the machine waits for."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property

from rig.cabinet.buttons import DEAL, STARTERS
from rig.cabinet.still import Phase, Still
from rig.games.draw_poker.combinations import HAND_SIZE
from rig.games.draw_poker.displayed import Displayed, displayed_in
from rig.games.draw_poker.profile import HAND, HELD_SIGNS, Profile
from rig.games.draw_poker.steps import DRAW, HOLD_BUTTONS, PLACES, Held
from rig.schema.cards import BACK, UNREAD


@dataclass(frozen=True)
class View:
    still: Still
    profile: Profile = field(repr=False)
    phase: Phase
    shows_phase: bool
    """Whether a lamp or a button gives the phase. If not, it rests on the screens before."""
    credit_at_rest: Decimal | None = None
    """The most that the credits have been since the last result, until a deal has been seen to take its bet."""
    has_old_signs: bool = False
    """The signs are as the last round left them, and no hold has been pressed since. They may mean nothing."""

    @property
    def places(self) -> tuple[str, ...]:
        return self.still.rows[HAND].cards

    @cached_property
    def cards(self) -> tuple[str, ...]:
        """Empty places on a bare table may pass for cards that were not read."""
        faces = tuple(card for card in self.places if card != BACK)
        return () if set(faces) == {UNREAD} else faces

    @property
    def is_whole(self) -> bool:
        return len(self.cards) == len(self.places) == HAND_SIZE

    @property
    def held(self) -> Held | None:
        """None if the signs do not say."""
        return None if self.has_old_signs else self.signs

    @property
    def signs(self) -> Held | None:
        """Those that are lit, or None if one was not read."""
        signs = [self.still.lamps.get(name) for name in HELD_SIGNS]
        if None in signs:
            return None
        return frozenset(place for place in PLACES if signs[place])

    @cached_property
    def displayed(self) -> Displayed:
        return displayed_in(self.still, self.profile)

    @property
    def in_full_view(self) -> bool:
        return self.is_whole and not any("?" in card for card in self.cards)

    @property
    def readable(self) -> bool:
        signs_are_read = self.signs is not None or self.profile.hand.held is None
        return self.phase is not Phase.DECISION or (self.in_full_view and signs_are_read)

    @property
    def fresh_deal(self) -> bool:
        return self.phase is Phase.DECISION

    @property
    def words(self) -> str:
        return self.still.banner or ""

    @property
    def description(self) -> str:
        return " ".join(self.cards) or "no cards"


def are_other_cards(one: str, other: str) -> bool:
    """Whether what was read of two cards rules out that they are the same."""
    if BACK in (one, other):
        return False
    return any(a != b and "?" not in (a, b) for a, b in zip(one, other, strict=False))


def changed_places(earlier: View, later: View) -> Held:
    if len(earlier.places) != HAND_SIZE or len(later.places) != HAND_SIZE:
        return frozenset()
    return frozenset(place for place in PLACES if are_other_cards(earlier.places[place], later.places[place]))


def _phase_by_signs(still: Still, profile: Profile) -> Phase | None:
    if phase := profile.phase_by_lamps(still.lit):
        return phase
    # A button that is worded alike for the deal and the draw tells nothing.
    shown = {DEAL, DRAW} & still.controls.keys()
    if shown == {DRAW}:
        return Phase.DECISION
    if not shown and still.controls.keys() & STARTERS:
        return Phase.IDLE
    if shown == {DEAL} and DRAW in profile.controls():
        return Phase.IDLE
    return None


def view_of(still: Still, profile: Profile) -> View:
    """Where nothing shows the phase, this gives the likelier one, and `following` settles it."""
    view = View(still, profile, Phase.BUSY, shows_phase=True)
    phase = _phase_by_signs(still, profile)
    is_being_laid = not view.is_whole and (bool(view.cards) or phase is Phase.DECISION)
    if still.attract or is_being_laid:
        return view
    if phase or not view.cards:
        return replace(view, phase=phase or Phase.IDLE)
    would_show_rest = DEAL in profile.options
    return replace(view, phase=Phase.DECISION if would_show_rest else Phase.IDLE, shows_phase=False)


def _credit_moved(earlier: Decimal | None, view: View) -> Decimal:
    if earlier is None or view.still.credit is None:
        return Decimal(0)
    return view.still.credit - earlier


def _was_dealt(earlier: View, view: View) -> bool:
    """After a screen at rest. Until a bet has been seen to go, the first screen may have been a deal in play."""
    if not earlier.cards:
        return True
    bet_was_taken = _credit_moved(earlier.credit_at_rest or earlier.still.credit, view) < 0
    return bool(changed_places(earlier, view)) and (bet_was_taken or earlier.credit_at_rest is None)


def _was_drawn(earlier: View, view: View, pressed: Sequence[str]) -> bool:
    """After a decision. While a person plays, the result may pass unseen, and the next deal come."""
    changed = changed_places(earlier, view)
    if len(changed) == HAND_SIZE and DRAW not in pressed and _credit_moved(earlier.still.credit, view) < 0:
        return False
    # A card that is being turned over is not read.
    if DRAW in pressed and earlier.in_full_view and UNREAD in view.places:
        return True
    holds_all = earlier.held in (None, frozenset(PLACES))
    return bool(changed) or (holds_all and DRAW in pressed) or _credit_moved(earlier.still.credit, view) > 0


def _has_old_signs(earlier: View, view: View, pressed: Sequence[str]) -> bool:
    if view.phase is not Phase.DECISION or not view.signs or view.signs != earlier.signs:
        return False
    if earlier.phase is Phase.IDLE:
        return True
    return earlier.has_old_signs and not any(button in HOLD_BUTTONS for button in pressed)


def following(earlier: View | None, view: View, pressed: Sequence[str]) -> View:
    """Returns the view as it is to be understood after the last one at which the machine waited."""
    view = _with_phase(earlier, view, pressed)
    if earlier and _has_old_signs(earlier, view, pressed):
        return replace(view, has_old_signs=True)
    return view


def _with_phase(earlier: View | None, view: View, pressed: Sequence[str]) -> View:
    if view.shows_phase:
        return view
    if earlier is None:
        return replace(view, credit_at_rest=view.still.credit if view.phase is Phase.IDLE else None)
    if earlier.phase is Phase.DECISION:
        if _was_drawn(earlier, view, pressed):
            return replace(view, phase=Phase.IDLE)
        is_drawing = DRAW in pressed and bool(earlier.signs) and view.signs == frozenset()
        return replace(view, phase=Phase.BUSY if is_drawing else Phase.DECISION)
    if _was_dealt(earlier, view):
        return replace(view, phase=Phase.DECISION)
    highest = earlier.credit_at_rest and max(earlier.credit_at_rest, view.still.credit or 0)
    return replace(view, phase=Phase.IDLE, credit_at_rest=Decimal(highest) if highest else None)
