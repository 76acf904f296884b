"""A frame, and what gives frames."""

from dataclasses import dataclass
from typing import Protocol

from rig.pixels import Image


@dataclass(frozen=True)
class Frame:
    image: Image
    t: float
    lossless: bool = False
    """Screen captures are stored as PNG: JPEG would smear one-pixel detail."""
    jpeg: bytes | None = None
    """The frame as it was sent, where the source can give that."""
    after_gap: bool = False
    """The camera was blind for a time before it."""


class EndOfVideo(Exception):
    """A film has no more frames."""


class FilmCutShort(EndOfVideo):
    """A film ended well before its header said that it would. The message says what was not watched."""


class Camera(Protocol):
    def frame(self) -> Frame:
        """A frame that was not returned before and, from a live source, arrived after this call."""

    def close(self) -> None: ...
