"""Faults that can be planted in the emulator. The auditor knows nothing of them."""

# Importing a module registers its faults.
from rig.emulator.faults import (  # noqa: F401
    accounting,
    cards,
    credits,
    dealt_cards,
    decisions,
    display,
    money,
    options,
    presses,
    recovery,
)
from rig.emulator.faults.catalogue import FAULTS, Fault, find

__all__ = ["FAULTS", "Fault", "find"]
