"""What may be pressed on a machine that has no profile, and in which order to try it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from rig.cabinet.buttons import CHIP, DEAL, NEW_ROUND, PLACE_BET
from rig.cabinet.primer import Primer
from rig.learn import boxes, vocabulary
from rig.learn.captions import Caption
from rig.schema.regions import Box, Place

STARTING_ORDER = (DEAL, NEW_ROUND, PLACE_BET, CHIP, vocabulary.NEW_GAME)
MOST_WORDS = 3
"""More words than this are a message, and no button."""
_BESIDE_A_SETTING, _CHIP_GAP = 10, 3
"""In line heights."""


@dataclass(frozen=True)
class Target:
    """A relay channel, or something on the screen. One with words is the same target wherever it stands."""

    key: str
    channel: int | None = field(default=None, compare=False)
    box: Box | None = field(default=None, compare=False)
    text: str = field(default="", compare=False)
    named: str | None = field(default=None, compare=False)
    """The button that its words suggest."""
    plated: bool = field(default=False, compare=False)

    @property
    def place(self) -> Place:
        assert self.box
        return boxes.middle(self.box)

    @property
    def may_not_show(self) -> bool:
        """Whether it may be taken with no change that the rig can see."""
        return self.named == CHIP or (self.named == PLACE_BET and self.plated)


def of_channel(channel: int) -> Target:
    return Target(f"channel {channel}", channel=channel)


def pointed(place: Place, named: str | None = None) -> Target:
    """Returns the target for a place that the operator has given."""
    return Target(f"at {place[0]},{place[1]}", box=boxes.padded((*place, 0, 0), 2, 2), named=named)


def _belongs_to_a_setting(caption: Caption, near: Sequence[Caption]) -> bool:
    """Whether such a word as "Decks" or "Add funds" stands beside it or just above it."""
    for other in near:
        across, down = boxes.gaps(other.box, caption.box) / caption.box[3]
        is_label = down < 0 or (down < 1.5 and other.box[1] < caption.box[1])
        if is_label and not vocabulary.SETTINGS.isdisjoint(other.words):
            return True
        if down < 0 and across < 2 and not vocabulary.TOP_UPS.isdisjoint(other.words):
            return True
    return False


def _is_plain_amount(caption: Caption) -> bool:
    """A meter has a plate too, but also a label. Only "Bet" may stand beside a chip."""
    if len(caption.figures) != 1 or caption.words not in ((), ("bet",)):
        return False
    if "%" in caption.text:
        # It would stake that share of all the credits.
        return False
    figure = caption.figures[0]
    return figure.value > 0 and vocabulary.meter_named(figure.label) in (None, "bet")


def _is_chip(caption: Caption, captions: Sequence[Caption]) -> bool:
    """A chip is a plain amount on a plate, among others like it. "Bet 10" and "+" serve too."""
    height = caption.box[3]
    is_plus = caption.text.strip() == "+"
    if not is_plus and not _is_plain_amount(caption):
        return False
    near = [other for other in captions if boxes.gaps(other.box, caption.box).max() < _BESIDE_A_SETTING * height]
    if _belongs_to_a_setting(caption, near):
        return False
    if is_plus:
        return True
    fellows = [
        other
        for other in near
        if _is_plain_amount(other)
        and other.words == caption.words
        and other.figures[0].shows_money == caption.figures[0].shows_money
        and other.figures[0].value != caption.figures[0].value
        and boxes.gaps(other.box, caption.box).min() < -height / 2
    ]
    # Two figures far apart may be the hands' totals.
    is_in_a_set = len(fellows) > 1 or any(
        boxes.gaps(one.box, caption.box).max() < _CHIP_GAP * height for one in fellows
    )
    return caption.text.startswith("+") or (caption.plated and is_in_a_set)


def _chips(captions: Sequence[Caption]) -> list[Target]:
    """The smallest first."""
    chips = [caption for caption in captions if _is_chip(caption, captions)]
    chips.sort(key=lambda chip: (not chip.figures, [figure.value for figure in chip.figures]))
    return [Target(f"chip {chip.text.replace(' ', '')}", box=chip.box, text=chip.text, named=CHIP) for chip in chips]


def dismissals(captions: Sequence[Caption]) -> list[Target]:
    return [
        Target(caption.letters, box=caption.box, text=caption.text, named=NEW_ROUND, plated=True)
        for caption in captions
        if caption.plated and caption.letters in vocabulary.DISMISSALS
    ]


def button_named(caption: Caption, primer: Primer) -> str | None:
    return primer.action_named(caption.words) or vocabulary.starter_named(caption.words)


def on_screen(captions: Sequence[Caption], primer: Primer) -> list[Target]:
    """Returns all that could be a button and is safe to try, those on a plate first."""
    chips = _chips(captions)
    targets = []
    for caption in captions:
        named = button_named(caption, primer)
        forbidden = vocabulary.is_forbidden(caption.words) and not primer.action_named(caption.words)
        is_meter = named == PLACE_BET and bool(caption.figures) and not caption.plated
        if forbidden or is_meter or not caption.letters or any(chip.box == caption.box for chip in chips):
            continue
        if named or (caption.plated and len(caption.letters) > 1 and len(caption.text.split()) <= MOST_WORDS):
            key = "".join(caption.words) or caption.letters
            targets.append(Target(key, box=caption.box, text=caption.text, named=named, plated=caption.plated))
    return [*sorted(targets, key=lambda target: (not target.plated, len(target.text))), *chips]
