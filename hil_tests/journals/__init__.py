"""Journals of imaginary blackjack machines, without pixels, to try the auditor on faults that nobody listed.

`players.sound_journal` plays a random machine, `changes.changed_journal` changes one fact of one round, and
`oracle.objection` says whether what is left is legal. `events.result_of` hands a journal to the auditor. Nothing else
here knows the auditor, the rules engine or the emulator. All money is in cents.
"""
