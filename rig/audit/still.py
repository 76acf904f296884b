"""A still: what two or more frames of one unchanged screen agree on."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, TypeVar

from rig.games.blackjack.profile import Profile
from rig.games.blackjack.settings import ACTIONS
from rig.schema.cards import BACK, JOKER, UNREAD, has_rank
from rig.schema.journal import Look
from rig.schema.money import ZERO, tidy
from rig.schema.reading import HandReading, Reading, TextReading
from rig.schema.regions import Meter
from rig.schema.result import Exhibit

T = TypeVar("T")
Phase = Literal["decision", "idle", "busy"]
FRAMES_NEEDED = 2


@dataclass(frozen=True)
class Seat:
    """One hand. Text is None where it was not read, and empty where it is blank or not in the profile."""

    zone: int
    cards: tuple[str, ...]
    confidences: tuple[float, ...]
    clear: bool
    total: str | None
    label: str | None
    marked: bool | None

    @property
    def region(self) -> str:
        return "dealer" if self.zone < 0 else f"hands[{self.zone + 1}]"

    @property
    def faces(self) -> tuple[str, ...]:
        return tuple(card for card in self.cards if card != BACK)

    @property
    def legible(self) -> bool:
        return all(has_rank(card) for card in self.faces)


@dataclass(frozen=True)
class Still:
    t: float
    looks: tuple[Look, ...]
    phase: Phase
    dealer: Seat
    hands: tuple[Seat, ...]
    credit: Decimal | None
    bet: Decimal | None
    win: Decimal | None
    banner: str | None
    lit: frozenset[str]
    unlit: frozenset[str]
    """An option that is in neither set was not read, or is not in the profile."""
    obscured: bool

    @property
    def seats(self) -> tuple[Seat, ...]:
        return (self.dealer, *self.hands)

    @property
    def attract(self) -> bool:
        return any(look.reading.attract for look in self.looks)

    @property
    def up(self) -> str | None:
        """The dealer's card, while only one shows."""
        named = [card for card in self.dealer.cards if has_rank(card)]
        return named[0] if len(named) == 1 and len(self.dealer.cards) <= 2 else None

    def exhibits(self, *regions: str) -> tuple[Exhibit, ...]:
        return tuple(
            Exhibit(frame=look.frame, corners=look.reading.corners, regions=regions)
            for look in self.looks[-FRAMES_NEEDED:]
        )


def agreed(values: Iterable[T | None]) -> T | None:
    """What at least two frames read, provided that none read anything else."""
    sure = [value for value in values if value is not None]
    return sure[0] if len(sure) >= FRAMES_NEEDED and len(set(sure)) == 1 else None


def _text(readings: Sequence[TextReading | None]) -> str | None:
    return agreed(reading.text if reading else "" for reading in readings)


def _words(readings: Sequence[TextReading | None]) -> str | None:
    """OCR wavers over spaces, case and punctuation, which carry no meaning in a phrase."""
    texts = [reading.text if reading else "" for reading in readings]
    key = agreed(None if text is None else re.sub(r"\W", "", text).casefold() for text in texts)
    return None if key is None else next(text for text in texts if text is not None)


def amount(text: str | None, meter: Meter) -> Decimal | None:
    """A separator before the last one or two digits is the decimal mark; any other groups thousands."""
    if not text:
        return ZERO if text == "" and meter.blank_is_zero else None
    match = re.fullmatch(r"(\d*|[1-9]\d{0,2}(?:\.\d{3})+)(?:\.(\d{1,2}))?", text)
    return tidy(Decimal(f"0{match[1].replace('.', '')}.{match[2] or 0}") * meter.unit) if match else None


def _card(names: list[str]) -> str:
    whole = agreed(name for name in names if "?" not in name)
    rank = agreed(name if name in (BACK, JOKER) else name[0] for name in names if name != UNREAD)
    return UNREAD if rank is None else whole or rank + "?"


def _seat(zone: int, readings: Sequence[HandReading]) -> Seat:
    length = Counter(len(reading.cards) for reading in reversed(readings)).most_common(1)[0][0]
    places = list(zip(*(reading.cards for reading in readings if len(reading.cards) == length), strict=True))
    cards = [_card([card.card for card in place]) for place in places]
    confidences = [sorted(card.confidence for card in place)[-FRAMES_NEEDED:][0] for place in places]
    if any(sum(card.card != UNREAD for card in reading.cards) > length for reading in readings):
        cards, confidences = [*cards, UNREAD], [*confidences, 0.0]
    return Seat(
        zone,
        tuple(cards),
        tuple(confidences),
        clear=all(reading.clear for reading in readings),
        total=_text([reading.total for reading in readings]),
        label=_words([reading.label for reading in readings]),
        marked=agreed(reading.marked for reading in readings),
    )


def phase_by_lamps(profile: Profile, lit: Iterable[str]) -> Phase | None:
    """None where the profile has too few options to tell."""
    on, known = set(lit), set(profile.options)
    if on & set(ACTIONS):
        return "decision"
    if on & {"deal", "bet"}:
        return "idle"
    return "busy" if known & set(ACTIONS) and known & {"deal", "bet"} else None


def _phase(profile: Profile, lit: frozenset[str], dealer: Seat, hands: Sequence[Seat]) -> Phase:
    if phase := phase_by_lamps(profile, lit):
        return phase
    known = set(profile.options)
    if hands and len(dealer.faces) == 1 and sum(len(hand.cards) for hand in hands) >= 2:
        return "busy" if known & set(ACTIONS) else "decision"
    over = not hands or (len(dealer.cards) >= 2 and BACK not in dealer.cards)
    return "idle" if over and not known & {"deal", "bet"} else "busy"


def fuse(looks: Sequence[Look], profile: Profile) -> Still:
    readings = [look.reading for look in looks]
    layout = Counter(tuple(hand.zone for hand in reading.hands) for reading in reversed(readings)).most_common(1)[0][0]
    alike = [reading for reading in readings if tuple(hand.zone for hand in reading.hands) == layout]
    dealer = _seat(-1, [reading.dealer for reading in readings])
    hands = tuple(_seat(zone, [reading.hands[n] for reading in alike]) for n, zone in enumerate(layout))
    lamps = {name: agreed(reading.options[name].lit for reading in readings) for name in profile.options}
    lit = frozenset(name for name, state in lamps.items() if state)
    meters = {name: amount(_text([r.meters[name] for r in readings]), meter) for name, meter in profile.meters if meter}
    return Still(
        t=looks[0].t,
        looks=tuple(looks),
        phase="busy" if any(r.attract for r in readings) else _phase(profile, lit, dealer, hands),
        dealer=dealer,
        hands=hands,
        credit=meters["credit"],
        bet=meters.get("bet", profile.habits.fixed_bet),
        win=meters.get("win"),
        banner=_words([reading.banner for reading in readings]),
        lit=lit,
        unlit=frozenset(name for name, state in lamps.items() if state is False),
        obscured=any(reading.obscured for reading in readings),
    )


def ranks_in(readings: Iterable[Reading | None]) -> dict[str, tuple[str, ...]]:
    """The player's hands, if every frame shows the same ones."""
    tables = {tuple(tuple(c.card[0] for c in hand.cards) for hand in r.hands) if r else () for r in readings}
    return {f"hands[{n}]": ranks for n, ranks in enumerate(tables.pop(), 1)} if len(tables) == 1 else {}


def gaps(still: Still, profile: Profile) -> list[str]:
    """What another frame might clear up."""
    missing = [f"a card in {seat.region}" for seat in still.seats if any("?" in card for card in seat.cards)]
    missing += [f"the total of {seat.region}" for seat in still.seats if seat.total is None]
    missing += [f"the label of {seat.region}" for seat in still.seats if seat.label is None]
    missing += [f"the {name} meter" for name, meter in profile.meters if meter and getattr(still, name) is None]
    missing += [f"the {name} option" for name in profile.options if name not in still.lit | still.unlit]
    return missing + ["the banner"] * (still.banner is None)
