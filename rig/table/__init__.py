"""The table station: an overhead camera judges Heads Up Poker Challenge."""
