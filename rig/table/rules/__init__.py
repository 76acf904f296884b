"""Hold'em, the challenge match and hand histories. Pure."""
