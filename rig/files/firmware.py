"""The Arduino images that come with the rig."""

import shutil
from pathlib import Path

from rig.errors import InputError
from rig.shipped import shipped


def copy_firmware(active_low: bool) -> Path:
    """Copies an image to the working folder, and returns the copy. Raises InputError if another file has its name."""
    copy = Path("uno.hex")
    if active_low:
        copy = Path("uno-active-low.hex")
    image = shipped("firmware_stubs/images") / copy
    if not copy.exists():
        shutil.copyfile(image, copy)
    elif copy.read_bytes() != image.read_bytes():
        raise InputError(f"{copy}: another file of that name is here; move it away")
    return copy
