"""What the two networks for chips, buttons and cubes take and give. Training imports it too."""

import cv2
import numpy as np

from rig.pixels import Array, Image

# Spotter: a centre and a radius for anything that may be a piece.
SPOTTER_MULTIPLE, SPOTTER_STRIDE = 16, 4
SPOTTER_RADIUS = (9.0, 22.0)
"""Radii, in pixels, that the spotter is trained on."""
USUAL_RADIUS = 14.0

# Sorter: one piece in the middle of a square crop.
CROP_SIDE, CROP_RADIUS = 48, 16.0
KINDS = ("chip", "stack", "button", "cube", "none")
CHIP, STACK, BUTTON, CUBE, NONE = range(5)
COLOURS = ("white", "red", "green", "blue", "black", "purple", "yellow", "orange")
FACES = 6


def cut_piece(image: Image, circle: Array) -> Image:
    """Returns the sorter's crop for the piece at (x, y, radius)."""
    fine = int(np.clip(np.ceil(circle[2] / CROP_RADIUS - 0.3), 1, 6))
    step, side = circle[2] / CROP_RADIUS / fine, CROP_SIDE * fine
    matrix = np.column_stack([np.eye(2) * step, circle[:2] - step * (side - 1) / 2])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    crop = cv2.warpAffine(image, matrix, (side, side), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    if fine == 1:
        return crop
    return cv2.resize(crop, (CROP_SIDE, CROP_SIDE), interpolation=cv2.INTER_AREA)
