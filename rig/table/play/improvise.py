"""Makes up a legal match that reaches a blind increase, accepted challenges and an end."""

import random

from rig.table.play.plan import Planner, rehearse
from rig.table.rules.holdem import Betting
from rig.table.schema.profile import SEATS, TableProfile
from rig.table.schema.script import MatchScript, Play, ScriptedHand

HANDS_A_LEVEL = 7.5
"""Not whole, so that no hand starts just as the blinds go up."""
ALL_IN_FROM = 10
"""The hand of a game from which the players stake everything."""
RAISE_BELOW = 0.3
FOLD_ABOVE = 0.72
"""A player's luck is drawn from 0 to 1 at each turn. Between these two, the player calls."""
CHALLENGE_CHANCE = 0.25
MOST_INCREASES = 4


def _choose(rng: random.Random, planner: Planner, betting: Betting, seat: int) -> Play:
    least = betting.least_raise
    luck = rng.random()
    to = (least or 0) + planner.smallest * rng.choice([0, 0, 2, 4, 7])
    if planner.hands + 1 >= ALL_IN_FROM:
        if least:
            return Play("all-in")
        return Play("call")
    affordable = betting.staked[seat] + to < min(planner.stacks.values()) / 5
    if least and luck < RAISE_BELOW and affordable:
        if any(betting.bets.values()):
            return Play("raise", to)
        return Play("bet", to)
    if not betting.owed(seat):
        return Play("check")
    if luck > FOLD_ABOVE:
        return Play("fold")
    return Play("call")


def _betting(rng: random.Random, planner: Planner, clock: float) -> list[Play]:
    betting = Betting(planner.stacks, planner.button, planner.blinds(clock))
    plays = []
    while seat := betting.actor:
        play = _choose(rng, planner, betting, seat)
        betting.act(seat, play.word, play.to or 0)
        plays.append(play)
    return plays


def _plays(rng: random.Random, planner: Planner, clock: float) -> list[Play]:
    """A game has a few accepted challenges, and one that goes on too long ends with a rejected one."""
    if not planner.may_challenge:
        return _betting(rng, planner, clock)
    if planner.hands >= ALL_IN_FROM:
        return [Play("challenge"), Play("reject")]
    overdue = planner.cube.increases < min(2, (planner.hands - 1) // 3)
    if planner.cube.increases < MOST_INCREASES and (overdue or rng.random() < CHALLENGE_CHANCE):
        return [Play("challenge"), Play("accept"), *_betting(rng, planner, clock)]
    return _betting(rng, planner, clock)


def improvise(profile: TableProfile, seed: int, hands: int | None = None) -> MatchScript:
    """One whole game or, with `hands`, that many hands of as many games as it takes."""
    rng = random.Random(seed)
    script = MatchScript(hand=(ScriptedHand(),), button=SEATS[seed // 2 % 2])
    script = script.model_copy(update={"wager": min(script.wager, profile.rules.wager_limit)})
    planner = Planner(script, profile, seed)
    made: list[ScriptedHand] = []
    while len(made) != hands:
        if not planner.playing:
            if made and hands is None:
                break
            rehearse(planner.begin())
        clock = planner.hands * 60 * profile.rules.level_minutes / HANDS_A_LEVEL
        plays = _plays(rng, planner, clock)
        made.append(planner.fill(ScriptedHand(at=clock)).model_copy(update={"actions": tuple(plays)}))
        rehearse(planner.hand(made[-1], clock))
    return script.model_copy(update={"hand": tuple(made)})
