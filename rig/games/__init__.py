"""The games that a cabinet plays, one folder each."""
