"""The former name of `ScreenImage`."""

from rig.vision.screen_image import ScreenImage

Glance = ScreenImage
