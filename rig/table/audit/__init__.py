"""Judges a table's journal, one hand at a time.

1. `still` fuses frames into stills, and `tracker` cuts the stills and the dealer's entries into each `hand`.
2. `facts` reconciles the two accounts. Each subject, such as `cards`, `blinds` or `wagers`, has a `read_` function that
   returns what is established, and notes what is in doubt in the hand's `case`.
3. Each subject's `check_` function holds those facts against the rules, and changes nothing.
4. `judge` does steps 2 and 3 with the entries and again without, and carries the `books` on to the next hand.
5. `auditor` adds the hands up into a result.

A reading is "sure" if the reader was confident of it. A fact is "plain", "firm" or "steady" if it has been seen well
enough, or for long enough, to accuse on; each such test says what it needs.
"""
