"""Whether some sound machine could have shown a journal, found by trying every legal game.

The oracle knows the profile, the screens and the presses, and none of the machine's habits. `search` cuts the journal
into rounds, `games` lists the games that end in a finished table, `displays` holds screens against a game, and
`purse` follows the credits.
"""

from hil_tests.journals.oracle.search import objection

__all__ = ["objection"]
