"""The checks that press nothing and take under a second. `rig run` makes them first."""

import math
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from rig.files.wear import LIFE, load_wear
from rig.pixels import Image
from rig.schema.regions import CREDIT, METERS, OPTIONS
from rig.table.vision.zones import TableReader
from rig.vision import quality
from rig.vision.screen import ScreenReader

Status = Literal["ok", "warning", "problem", "unchecked"]
MEGABYTE = 10**6
LEAST_FREE, ROUND_BYTES = 50 * MEGABYTE, MEGABYTE
SMALLEST_SPAN, MOST_BLUR = 9.0, 0.12
"""In camera pixels, and as a share of that span. Abstentions set in beyond them."""
SMALLEST_CARD = 75
"""Pixels across a card on a table, at which a standard index is still large enough."""


@dataclass(frozen=True)
class Check:
    name: str
    status: Status
    finding: str
    advice: str = ""

    @classmethod
    def of(cls, name: str, sound: bool, finding: str, advice: str, otherwise: Status = "warning") -> "Check":
        return cls(name, "ok", finding) if sound else cls(name, otherwise, finding, advice)

    def __str__(self) -> str:
        return f"{self.name}: {self.finding}" + (f"; {self.advice}" if self.advice else "")


def check_disk(folder: Path, rounds: int) -> Check:
    free = shutil.disk_usage(next(path for path in (folder, *folder.absolute().parents) if path.exists())).free
    return Check.of(
        "disk",
        free >= LEAST_FREE + rounds * ROUND_BYTES,
        f"{free // MEGABYTE:,} MB free, for about {max(0, free - LEAST_FREE) // ROUND_BYTES:,} rounds",
        "make room, or give an --out folder on another disk",
        "problem" if free < LEAST_FREE else "warning",
    )


def check_wear(path: Path) -> Check:
    channel, count = max(load_wear(path).items(), key=lambda item: item[1], default=(0, 0))
    finding = f"channel {channel} has closed {count:,} times, and a relay lasts about {LIFE:,}"
    return Check.of("relays", count < 0.8 * LIFE, finding, f"replace it, and take its line out of {path.name}")


def check_picture(frame: Image, reader: ScreenReader, captured: bool) -> Iterator[Check]:
    """`captured` is for a screen capture, which has no optics to go wrong."""
    reading, corners = reader.read(frame), reader.aim.corners
    if reading is None or corners is None:
        advice = "get the whole screen in view, with some bezel round it, or give camera.corners"
        yield Check("screen", "problem", "none was found in the picture", advice)
        return
    yield Check("screen", "ok", "at " + ", ".join(f"[{x:.0f}, {y:.0f}]" for x, y in corners))
    seen = quality.assess(frame, corners, reader.profile, reader.recognizer)
    finding = f"{seen.span:.0f} pixels from rank to suit" + (
        "" if seen.span_seen else ", by estimate: no card is in view"
    )
    advice = f"{SMALLEST_SPAN:.0f} are needed: move closer, zoom in, or raise camera.size"
    yield Check.of("index size", seen.span >= SMALLEST_SPAN, finding, advice)
    if not captured:
        advice = "clean the lens and focus it; set camera.controls.focus if autofocus hunts"
        yield Check.of("focus", seen.blur <= MOST_BLUR * seen.span, f"a blur of {seen.blur:.1f} pixels", advice)
        finding = f"the brightest parts are at {seen.brightest:.0f} of 255, and {seen.burnt:.0%} is burnt out"
        advice = f"{'raise' if seen.brightest < 140 else 'lower'} camera.controls.exposure"
        yield Check.of("exposure", seen.brightest >= 140 and seen.burnt < 0.03 + 0.12 * seen.span_seen, finding, advice)
        finding = f"it washes out {', '.join(seen.glare)}" if seen.glare else "none on what is read"
        yield Check.of("glare", not seen.glare, finding, "shade the lamp that is reflected, or move the camera aside")
    unread = [name for name, meter in reading.texts.items() if name.startswith(METERS) and meter.text is None]
    if reading.texts[CREDIT].text == "":
        unread.append(CREDIT)
    unread += [name for name, lamp in reading.lamps.items() if name.startswith(OPTIONS) and lamp.lit is None]
    yield Check.of(
        "profile",
        not unread,
        f"not read: {', '.join(unread)}" if unread else "every meter and option was read",
        "if the game is on the screen, correct those boxes and colours",
    )


def check_table(frame: Image, reader: TableReader) -> Iterator[Check]:
    table, corners, surface = reader.rectify(frame), reader.aim.corners, reader.profile.table
    if table is None or corners is None:
        yield Check("table", "problem", "none was found in the picture", "give camera.corners")
        return
    width = (
        surface.card[0] * min(math.dist(corners[0], corners[1]), math.dist(corners[3], corners[2])) / surface.size[0]
    )
    advice = f"{SMALLEST_CARD} are needed: move closer, zoom in, or raise camera.size"
    yield Check.of("card size", width >= SMALLEST_CARD, f"{width:.0f} pixels wide", advice)
    zones = reader.read(table, dict(reader.profile.boxes()))
    unread = [
        name
        for name, zone in zones.items()
        if zone.covered or zone.unknown or any("?" in card.card for card in zone.cards)
    ]
    chips, cards = (
        sum(sum(zone.chips.values()) for zone in zones.values()),
        sum(len(zone.cards) + zone.backs for zone in zones.values()),
    )
    finding = f"{cards} card(s) and {chips} chip(s) were read" + (
        f"; covered or not counted: {', '.join(unread)}" if unread else ""
    )
    yield Check.of("zones", not unread, finding, "keep the rail out of the boxes, spread the chips, and check [chips]")
