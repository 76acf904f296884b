"""Synthetic meter fields.

`captions` makes up what a meter says, `typefaces`, `blocks` and `segments` draw that as masks, `colours` lights the masks
as a display would, `surroundings` adds frames, plates and glass, and `fields` puts the result in front of a camera.
"""
