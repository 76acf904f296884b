"""What to draw over a picture: each region of a profile, with what was read in it."""

from collections.abc import Iterable, Mapping
from typing import Any

import cv2
import numpy as np

from rig.cabinet.profile import CabinetProfile
from rig.schema.bench import Quad
from rig.schema.reading import Reading, TextReading
from rig.schema.regions import ATTRACT, OPTIONS, UNREAD_CELL, Box
from rig.table.schema.events import TableLook, ZoneReading
from rig.table.schema.profile import TableProfile
from rig.vision import geometry

Mark = dict[str, Any]


def _words(reading: TextReading) -> tuple[str, bool]:
    if reading.text is None:
        return f"{reading.nearest or ''}?", False
    if (rows := reading.text.count("\n") + 1) > 1:
        return f"{rows} rows", UNREAD_CELL not in reading.text
    return reading.text, True


def _state(lit: bool | None) -> tuple[str, bool]:
    return {True: "lit", False: "unlit", None: "?"}[lit], lit is not None


def by_region(reading: Reading) -> dict[str, tuple[str, bool]]:
    """Each region's reading, and whether it is sure."""
    found = {name: _words(text) for name, text in reading.texts.items()}
    for name, row in reading.rows.items():
        cards = " ".join(card.card for card in row.cards)
        found[name] = cards, "?" not in cards
    for name, lamp in reading.lamps.items():
        if name.startswith(OPTIONS) or (name != ATTRACT and lamp.lit is not None):
            found[name] = _state(lamp.lit)
    return found


def marks(regions: Iterable[tuple[Box, str, str]], corners: Quad, size: tuple[int, int]) -> list[Mark]:
    """Each region is a box, its caption and its tone. The outlines are in the frame's pixels."""
    to_frame = np.linalg.inv(geometry.homography(np.array(corners), size))
    return [
        {
            "outline": cv2.perspectiveTransform((geometry.whole(w, h) + np.array([x, y]))[None], to_frame)[0]
            .round()
            .tolist(),
            "caption": caption,
            "tone": tone,
        }
        for (x, y, w, h), caption, tone in regions
    ]


def by_zone(zones: Mapping[str, ZoneReading]) -> dict[str, tuple[str, bool]]:
    found = {}
    for name, zone in zones.items():
        parts = [card.card for card in zone.cards] + ["back"] * zone.backs
        parts += [f"{count} {colour}" for colour, count in zone.chips.items()] + ["?"] * bool(zone.unknown)
        parts += ["button"] * zone.button + [f"cube {zone.face or '?'}"] * zone.cube + ["covered"] * zone.covered
        found[name] = " ".join(parts), not zone.covered and "?" not in "".join(parts)
    return found


def _captioned(
    read: Mapping[str, tuple[str, bool]], profile: CabinetProfile | TableProfile
) -> list[tuple[Box, str, str]]:
    return [
        (box, "" if read[name][0] == "lit" else read[name][0], "sure" if read[name][1] else "unsure")
        for name, box in profile.boxes()
        if read.get(name, ("",))[0] not in ("", "unlit")
    ]


def reading_marks(reading: Reading, profile: CabinetProfile) -> list[Mark]:
    return marks(_captioned(by_region(reading), profile), reading.corners, profile.screen.size)


def table_marks(look: TableLook, profile: TableProfile) -> list[Mark]:
    return marks(_captioned(by_zone(look.zones), profile), look.corners, profile.table.size)


def with_marks(finding: dict[str, Any], profile: CabinetProfile | TableProfile) -> dict[str, Any]:
    """A finding with its untouched frame, and where to look in it."""
    if not finding["exhibits"]:
        return finding | {"marks": []}
    exhibit, boxes = finding["exhibits"][0], dict(profile.boxes())
    regions = [(boxes[name], "", "wrong") for name in exhibit["regions"] if name in boxes]
    return finding | {"frame": exhibit["frame"], "marks": marks(regions, exhibit["corners"], profile.screen.size)}
