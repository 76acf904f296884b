"""Checks of a table's bench: its picture and its keypad."""

import math
from collections.abc import Iterator
from contextlib import closing

from rig.errors import RigError
from rig.pixels import Image
from rig.run.bench_checks import Check
from rig.schema.bench import KeypadSettings
from rig.table.keypad import Keypad
from rig.table.schema.events import ZoneReading
from rig.table.vision.zones import TableReader

SMALLEST_CARD = 75
"""Pixels across a card, at which a standard index is still large enough."""


def _unread(zone: ZoneReading) -> bool:
    return zone.covered or zone.unknown > 0 or any("?" in card.card for card in zone.cards)


def check_table(frame: Image, reader: TableReader) -> Iterator[Check]:
    table = reader.rectify(frame)
    corners = reader.aim.corners
    if table is None or corners is None:
        yield Check("table", "problem", "none was found in the picture", "give camera.corners")
        return

    surface = reader.profile.table
    far_edge = min(math.dist(corners[0], corners[1]), math.dist(corners[3], corners[2]))
    width = surface.card[0] * far_edge / surface.size[0]
    advice = f"{SMALLEST_CARD} are needed: move closer, zoom in, or raise camera.size"
    yield Check.of("card size", width >= SMALLEST_CARD, f"{width:.0f} pixels wide", advice)

    zones = reader.read(table, dict(reader.profile.boxes()))
    cards = sum(len(zone.cards) + zone.backs for zone in zones.values())
    chips = sum(sum(zone.chips.values()) for zone in zones.values())
    unread = [name for name, zone in zones.items() if _unread(zone)]
    finding = f"{cards} card(s) and {chips} chip(s) were read"
    if unread:
        finding += f"; covered or not counted: {', '.join(unread)}"
    yield Check.of("zones", not unread, finding, "keep the rail out of the boxes, spread the chips, and check [chips]")


def check_keypad(settings: KeypadSettings | None) -> Check:
    if not settings:
        return Check("keypad", "unchecked", "the bench has none, so bets and looks need a typed log")
    try:
        with closing(Keypad(settings)) as keypad:
            return Check("keypad", "ok", keypad.name)
    except RigError as error:
        return Check("keypad", "problem", str(error), "check [keypad] against the ports listed")
