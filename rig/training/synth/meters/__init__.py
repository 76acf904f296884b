"""Synthetic meter fields.

`captions` makes up what a meter says, `typefaces` and `segments` draw that as masks, `colours` lights the masks as a
display would, and `fields` puts the result behind glass and in front of a camera.
"""
