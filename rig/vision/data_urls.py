"""Small pictures as text, so that a profile can hold them."""

import base64

import cv2
import numpy as np

from rig.pixels import Image

_PNG_URL = "data:image/png;base64,"


def as_data_url(image: Image) -> str:
    return _PNG_URL + base64.b64encode(cv2.imencode(".png", image)[1].tobytes()).decode("ascii")


def from_data_url(url: str) -> Image:
    """Takes what `as_data_url` returned."""
    png = np.frombuffer(base64.b64decode(url.removeprefix(_PNG_URL)), np.uint8)
    return np.asarray(cv2.imdecode(png, cv2.IMREAD_COLOR))
