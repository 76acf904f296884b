"""Reads the zones of a table from a frame."""
