"""A clause of a rule text, as the report lists it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Clause:
    id: str
    title: str
    topics: tuple[str, ...]
    """What the checks call the matters that it speaks to."""
    needs: str
    """What it takes to exercise the clause."""
    hidden: bool = False
    """Without that, nothing on the outside of a machine speaks to it."""
    caveat: str = ""
    """What a pass does not show."""
