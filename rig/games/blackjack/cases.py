"""The situations within the clauses that a thorough run should meet."""

from collections.abc import Sequence

from rig.cabinet.round import Round
from rig.cabinet.still import Phase
from rig.games.blackjack import hands
from rig.games.blackjack.clauses import SPLIT, SURRENDER
from rig.games.blackjack.payout import FinishedGame
from rig.games.blackjack.profile import Profile
from rig.games.blackjack.view import View
from rig.judging.notes import Notes
from rig.schema.money import show

STATE_CAP = 2
"""South Dakota's limit for one game, in dollars."""
_CASE_OF_OUTAGE = {"power": "power-cut", "link": "disconnect", "door": "door"}


def reachable(profile: Profile) -> list[str]:
    """The cases that ordinary play on this machine comes to within a few hundred rounds."""
    rules = profile.rules
    buttons = profile.buttons
    varies = any(button.changes_bet for button in buttons.values())
    cases = {
        "double-won": rules.double != "none" and "double" in buttons,
        "double-lost": rules.double != "none" and "double" in buttons,
        "double-over-cap": rules.double_cap is not None and varies and "double" in profile.options,
        "split": rules.split != "none" and "split" in buttons,
        "surrender": rules.surrender and "surrender" in buttons,
        "insurance-won": rules.insurance and "insure" in buttons,
        "insurance-lost": rules.insurance and "insure" in buttons,
    }
    always = ["win", "lose", "push", "bust", "dealer-bust", "soft-hand", "player-natural", "dealer-natural"]
    return always + [case for case, possible in cases.items() if possible]


def note_game(notes: Notes, game: FinishedGame, decisions: Sequence[View]) -> None:
    """Add the cases that the cards and the choices met, and South Dakota's advisories on them."""
    settlement = game.settlement
    choices = game.choices
    outcomes = [line.outcome for line in settlement.lines]
    split = len(game.player) > 1
    dealers = hands.is_natural(game.dealer)
    players = not split and hands.is_natural(game.player[0])
    rounded = game.rounded_the_other_way
    met = {
        "dealer-bust": hands.total(game.dealer) > 21,
        "soft-hand": any(hands.is_soft(hand.faces) for view in decisions for hand in view.hands),
        "player-natural": players and not dealers,
        "dealer-natural": dealers and not players,
        "both-naturals": players and dealers,
        "double-won": any(outcomes[place] == "win" for place in choices.doubled),
        "double-lost": any(outcomes[place] in ("lose", "bust") for place in choices.doubled),
        "double-after-split": split and bool(choices.doubled),
        "split": split,
        "split-aces": split and game.player[0][0][0] == "A",
        "21-after-split": split and any(map(hands.is_natural, game.player)),
        "insurance-won": choices.insured and dealers,
        "insurance-lost": choices.insured and not dealers,
        "rounding": (rounded.staked, rounded.returned) != (settlement.staked, settlement.returned),
    }
    notes.cases |= {case for case, happened in met.items() if happened}
    notes.cases |= {outcome.replace("_", "-") for outcome in outcomes if outcome != "natural"}
    if game.profile.rules.base != "sd-blackjack":
        return
    if met["rounding"] and choices.surrendered:
        notes.remark(f"half of {show(game.bet)} is no whole cent; {show(settlement.returned)} is due", SURRENDER)
    if split and settlement.staked > STATE_CAP:
        staked = show(settlement.staked)
        notes.remark(f"a split stakes {staked} in one game: legal, but over the state's ${STATE_CAP} a game", SPLIT)


def note_presses(notes: Notes, round: Round[View]) -> None:
    """Add the cases that the rig's own doings made."""
    if round.outage in _CASE_OF_OUTAGE:
        notes.cases.add(_CASE_OF_OUTAGE[round.outage])
    unlit: frozenset[str] = frozenset()
    for scene in round.scenes:
        for press in scene.presses:
            if press.together:
                notes.cases.add("two-buttons")
            elif press.button in unlit:
                notes.cases.add("unlit-press")
        if scene.view.phase is Phase.DECISION:
            unlit = scene.view.still.unlit
