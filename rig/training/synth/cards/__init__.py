"""Made-up decks. A design is drawn at random, and can then print any of its cards."""
