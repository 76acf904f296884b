"""The clauses of Heads Up Poker Challenge, ARSD 20:18:16:15.13. Each is its own topic."""

from rig.judging.clauses import Clause

DESIGNATED = "hupc.1"
PLAYERS = "hupc.2"
START = "hupc.3"
PLAY = "hupc.4-play"
BLINDS = "hupc.4-blinds"
CHALLENGE = "hupc.5"
CUBE = "hupc.6"
END = "hupc.7"
SEAT = "hupc.8"

TABLE_CLAUSES = (
    Clause(
        DESIGNATED,
        "A designated table",
        (DESIGNATED,),
        "the operator's word: `designated = true` in the profile",
        hidden=True,
        caveat="The operator attests to this.",
    ),
    Clause(
        PLAYERS,
        "A dealer and two players",
        (PLAYERS,),
        "a hand in which both players' cards are seen",
        caveat="The operator attests to the dealer. A third hand is looked for in the profile's vacant seats.",
    ),
    Clause(
        START,
        "Equal wagers within the limit, and equal chips",
        (START,),
        "the start of a game, with both the wagers and the chips keyed or laid flat",
    ),
    Clause(PLAY, "No-limit hold'em: cards, betting, the winner and the pot", (PLAY,), "a hand that is seen to its end"),
    Clause(
        BLINDS,
        "The blinds double every 15 minutes",
        (BLINDS,),
        "a game from its first deal to an increase, with the blinds keyed or laid flat",
    ),
    Clause(
        CHALLENGE,
        "Who may challenge, when, and at what cost",
        (CHALLENGE,),
        "a challenge, a record of who had looked, and its cost keyed or laid flat",
    ),
    Clause(CUBE, "The cube shows the number of increases", (CUBE,), "an accepted challenge"),
    Clause(
        END,
        "The end of the game, and the prize",
        (END,),
        "a game that is followed from its start to its end, with the prize keyed",
    ),
    Clause(SEAT, "The winner stays or leaves", (SEAT,), "`stay` or `leave` keyed after a game"),
)
