"""Video blackjack: its rules, strategy and mathematics, and how a round of it is explained."""
