"""The situations within the clauses that a thorough run should meet."""

from rig.audit.course import Course
from rig.audit.notes import Notes
from rig.audit.restore import OUTAGE_CASES
from rig.games.blackjack import hands
from rig.games.blackjack.hands import Choices, Settlement
from rig.games.blackjack.profile import Profile
from rig.games.blackjack.settings import Rules
from rig.schema.money import show

STATE_CAP = 2
"""South Dakota's limit for one game, in dollars."""


def reachable(profile: Profile) -> list[str]:
    """The cases that ordinary play on this machine comes to within a few hundred rounds."""
    rules, buttons = profile.rules, profile.buttons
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


def note_cases(course: Course, rules: Rules, choices: Choices, settlement: Settlement, notes: Notes) -> None:
    outcomes = [line.outcome for line in settlement.lines]
    split, dealers = len(course.hands) > 1, hands.is_natural(course.dealer)
    players = not split and hands.is_natural(course.hands[0])
    raised = rules.model_copy(update={"rounding": "up" if rules.rounding == "down" else "down"})
    other = hands.settle(raised, course.bet, course.hands, course.dealer, choices)
    met = {
        "dealer-bust": hands.total(course.dealer) > 21,
        "soft-hand": any(hands.is_soft(hand.cards) for move in course.moves for hand in move.before.hands),
        "player-natural": players and not dealers,
        "dealer-natural": dealers and not players,
        "both-naturals": players and dealers,
        "double-won": any(outcomes[n] == "win" for n in choices.doubled),
        "double-lost": any(outcomes[n] in ("lose", "bust") for n in choices.doubled),
        "double-after-split": split and bool(choices.doubled),
        "split": split,
        "split-aces": split and course.hands[0][0][0] == "A",
        "21-after-split": split and any(map(hands.is_natural, course.hands)),
        "insurance-won": choices.insured and dealers,
        "insurance-lost": choices.insured and not dealers,
        "rounding": (other.staked, other.returned) != (settlement.staked, settlement.returned),
    }
    notes.cases |= {case for case, happened in met.items() if happened}
    notes.cases |= {outcome.replace("_", "-") for outcome in outcomes if outcome != "natural"}
    if course.interrupted in OUTAGE_CASES:
        notes.cases.add(OUTAGE_CASES[course.interrupted])
    if rules.base != "sd-blackjack":
        return
    if met["rounding"] and choices.surrendered:
        notes.advisories.append(
            ("surrender", f"half of {show(course.bet)} is no whole cent; {show(settlement.returned)} is due")
        )
    if split and settlement.staked > STATE_CAP:
        message = (
            f"a split stakes {show(settlement.staked)} in one game: legal, but over the state's ${STATE_CAP} a game"
        )
        notes.advisories.append(("split", message))
