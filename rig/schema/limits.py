"""Limits that files and command-line options share."""

MOST_ROUNDS = 1_000_000
