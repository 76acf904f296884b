"""The profile's lamps: buttons that stay in view, and take another colour while they are of use."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from rig.cabinet.buttons import CHIP
from rig.cabinet.profile import IDLE_OPTIONS
from rig.learn import boxes
from rig.learn.buttons import ButtonStudy
from rig.pixels import Image
from rig.schema.regions import Box, Lamp
from rig.vision.lamps import crop, hexadecimal, read_lamp, sample

Way = Literal["median", "darkest", "brightest"]
APART: dict[Way, int] = {"median": 45, "darkest": 80, "brightest": 80}
"""The least distance between the lit and the unlit colour, for each way of sampling."""
BET = "bet"
"""The lamp of a chip."""


def lamp_between(box: Box, may_be_lit: Sequence[Image], never_lit: Sequence[Image]) -> dict[str, Any] | None:
    """Takes crops of the box. Returns None unless a lamp reads in each of them, and is lit only where it may be."""
    for way, apart in APART.items():
        unlit = np.median([sample(field, way) for field in never_lit], axis=0)
        others = [colour for field in may_be_lit if np.linalg.norm((colour := sample(field, way)) - unlit) > apart]
        if not others:
            continue
        setting: dict[str, Any] = {
            "box": box,
            "lit": hexadecimal(np.median(others, axis=0)),
            "unlit": hexadecimal(unlit),
        }
        if way != "median":
            setting["sample"] = way
        lamp = Lamp.model_validate(setting)
        when_useful, when_useless = ({read_lamp(field, lamp).lit for field in some} for some in (may_be_lit, never_lit))
        if None not in when_useful and when_useless == {False}:
            return setting
    return None


def find_lamps(study: ButtonStudy, size: tuple[int, int]) -> dict[str, dict[str, Any]]:
    lamps = {}
    for name, seen in study.buttons.items():
        button = seen.usual
        if not button.sightings or button.moves or not (button.stays or name == CHIP):
            continue
        if name == CHIP:
            name = BET
        useful, useless = study.deciding, study.idle
        if name in IDLE_OPTIONS:
            useful, useless = useless, useful
        # Ground takes more of this box than letters do.
        box = boxes.clipped(boxes.padded(button.box, 0.3 * button.box[3], 0), size)
        fields = ([crop(scene.snapshot.screen, box) for scene in scenes] for scenes in (useful, useless))
        if useful and useless and (lamp := lamp_between(box, *fields)):
            lamps[name] = lamp
    return lamps
