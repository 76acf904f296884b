"""Reads a dealer's log and a match script."""
