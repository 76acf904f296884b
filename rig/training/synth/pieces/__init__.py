"""Scenes of a poker table, for the spotter and the sorter."""
