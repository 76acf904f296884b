"""A still: what two or more frames of one unchanged screen agree on, whatever the game."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from rig.cabinet.profile import CabinetProfile
from rig.cabinet.profile import Phase as Phase
from rig.judging.agreement import Row, agreed, agreed_row, agreed_words, commonest
from rig.schema.amounts import essence, parse_shown
from rig.schema.journal import Look
from rig.schema.money import CENT, ZERO, tidy
from rig.schema.reading import FRAMES_NEEDED, Reading, has_word
from rig.schema.regions import BANNER, METERS, OPTIONS, CardRow, Meter, Place, Words
from rig.schema.result import Exhibit

CONTROL_SLACK = 0.15
"""How far apart two frames may put a button that is at rest, in card widths."""


@dataclass(frozen=True)
class Still:
    """A text, a lamp or an amount is None where the frames did not agree on it."""

    t: float
    looks: tuple[Look, ...]
    rows: Mapping[str, Row]
    """The rows that are in use, in the profile's order."""
    texts: Mapping[str, str | None]
    lamps: Mapping[str, bool | None]
    credit: Decimal | None
    bet: Decimal | None
    win: Decimal | None
    banner: str | None
    """Empty where it is blank or not in the profile."""
    lit: frozenset[str]
    unlit: frozenset[str]
    """An option that is in neither set was not read, or is not in the profile."""
    controls: Mapping[str, Place]
    """The middle of each button that was looked for, and found at rest."""
    obscured: bool
    attract: bool

    @property
    def frame(self) -> str:
        return self.looks[-1].frame

    def exhibits(self, *regions: str) -> tuple[Exhibit, ...]:
        """Returns the frames that show this still, pointing at the named regions."""
        read = {name: " ".join(row.cards) for name, row in self.rows.items() if name in regions}
        read |= {name: text for name in regions if (text := self.texts.get(name))}
        return tuple(
            Exhibit(
                frame=look.frame, corners=look.reading.corners, regions=regions, t=look.t, still=look.still, read=read
            )
            for look in self.looks[-FRAMES_NEEDED:]
        )


def amount(text: str | None, meter: Meter) -> Decimal | None:
    """Returns the money that a meter's text stands for, or None if it is no amount, or a rounded one such as 12K."""
    if text == "" and meter.blank_is_zero:
        return ZERO
    shown = parse_shown(text or "")
    if shown is None or shown.rounded:
        return None
    if shown.in_cents:
        return tidy(shown.number * CENT)
    return tidy(shown.number * meter.unit)


def _movable_regions(profile: CabinetProfile) -> set[str]:
    """The names of the rows that come and go, and of all that belongs to them."""
    rows = {name for arrangement in profile.arrangements() for name in arrangement}
    regions = profile.regions().items()
    return rows | {name for name, region in regions if not isinstance(region, CardRow) and region.row in rows}


def _agreed_text(name: str, readings: Sequence[Reading], profile: CabinetProfile) -> str | None:
    texts = [reading.texts[name].text for reading in readings if name in reading.texts]
    is_message = isinstance(profile.regions().get(name), Words)
    if (text := agreed(texts)) is not None:
        # A toast that only one frame caught was there, although it cannot be relied on.
        if text == "" and is_message and any(has_word(one) for one in texts):
            return None
        return text
    if is_message:
        return agreed_words(texts)
    return agreed(essence(text) for text in texts if text is not None)


def _resting_controls(readings: Sequence[Reading], profile: CabinetProfile) -> dict[str, Place]:
    """A button that is still sliding into place would be missed by a press."""
    slack = CONTROL_SLACK * profile.screen.card[0]
    return {
        name: place
        for name, place in readings[-1].controls.items()
        if all(name in reading.controls and math.dist(reading.controls[name], place) <= slack for reading in readings)
    }


def fuse(looks: Sequence[Look], profile: CabinetProfile) -> Still:
    """Takes one or more looks at an unchanged screen, and returns what they agree on."""
    readings = [look.reading for look in looks]
    in_use = commonest([tuple(reading.rows) for reading in readings])
    alike = [reading for reading in readings if tuple(reading.rows) == in_use]
    # A frame that saw other rows in use has no say in the rows that come and go.
    voters = {}
    if len(alike) < len(readings):
        voters = dict.fromkeys(_movable_regions(profile), alike)

    rows = {}
    for name in in_use:
        rows[name] = agreed_row([reading.rows[name] for reading in voters.get(name, readings) if name in reading.rows])
    texts = {name: _agreed_text(name, voters.get(name, readings), profile) for name in alike[0].texts}
    lamps = {}
    for name in {name: None for reading in alike for name in reading.lamps}:
        lamps[name] = agreed([seen.lamps[name].lit for seen in voters.get(name, readings) if name in seen.lamps])

    amounts = {name: amount(texts.get(METERS + name), meter) for name, meter in profile.meters.present().items()}
    options = {name: lamps.get(OPTIONS + name) for name in profile.options}
    return Still(
        t=looks[0].t,
        looks=tuple(looks),
        rows=rows,
        texts=texts,
        lamps=lamps,
        credit=amounts["credit"],
        bet=amounts.get("bet", profile.habits.fixed_bet),
        win=amounts.get("win"),
        banner=texts.get(BANNER, ""),
        lit=frozenset(name for name, lit in options.items() if lit),
        unlit=frozenset(name for name, lit in options.items() if lit is False),
        controls=_resting_controls(readings[-FRAMES_NEEDED:], profile),
        obscured=any(reading.obscured for reading in readings),
        attract=any(reading.attract for reading in readings),
    )


def gaps(still: Still, profile: CabinetProfile, with_messages: bool = True) -> list[str]:
    """Returns, in words, each unread part that another frame might clear up."""
    missing = [f"a card in {name}" for name, row in still.rows.items() if any("?" in card for card in row.cards)]
    for name, text in still.texts.items():
        row, _, part = name.partition(".")
        if text is None and row in still.rows and (with_messages or part != "label"):
            missing.append(f"the {part} of {row}")
    for name in profile.meters.present():
        blank = name != "credit" and still.texts.get(METERS + name) == ""
        if getattr(still, name) is None and not blank:
            missing.append(f"the {name} meter")
    missing += [f"the {name} option" for name in profile.options if name not in still.lit | still.unlit]
    if still.banner is None and with_messages:
        missing.append("the banner")
    return missing
