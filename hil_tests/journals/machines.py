"""A random sound machine: its profile, which an observer knows, and its habits, which nobody is told."""

from dataclasses import dataclass
from enum import Enum

from hil_tests.journals.screens import money
from rig.games.blackjack.profile import Profile

Stake = Enum("Stake", "AT_THE_CHIP AT_THE_DEAL AT_THE_END")
Pay = Enum("Pay", "AT_ONCE COUNTS_UP AFTER_CLEARING WITH_NEXT_DEAL")
BetMeter = Enum("BetMeter", "KEEPS_THE_BET ZERO_WITH_RESULT ZERO_AFTER_RESULT")
WinMeter = Enum("WinMeter", "UNTIL_NEXT_DEAL CLEARS KEEPS_LAST_WIN")
Banner = Enum("Banner", "WITH_RESULT LATE VANISHES UNTIL_NEXT_RESULT")
Hole = Enum("Hole", "FIRST SECOND ABSENT")
Table = Enum("Table", "STAYS CLEARED_FROM_IDLE CLEARED_FROM_BUSY")

BETS = (5, 10, 25, 26, 50, 75, 100, 105, 125, 200, 300)
BET_STEPS = {"bet_up_100": 100, "bet_up_25": 25, "bet_up_5": 5, "bet_up_1": 1}
BET_STEPS |= {"bet_down_100": -100, "bet_down_25": -25, "bet_down_5": -5, "bet_down_1": -1}
PHRASES = {
    "win": "PLAYER WINS",
    "lose": "DEALER WINS",
    "push": "PUSH",
    "natural": "BLACKJACK",
    "bust": "BUST",
    "dealer_bust": "DEALER BUSTS",
    "dealer_natural": "DEALER BLACKJACK",
    "surrender": "SURRENDERED",
    "insurance": "INSURANCE PAYS",
    "even_money": "EVEN MONEY",
    "neutral": "PLACE YOUR BET",
}

# The values that a setting may take. One that is listed twice is twice as likely.
SETTINGS_OF_BOTH = {
    "deal_order": ("player-first", "player-first", "dealer-first", "player-pair", "dealer-pair"),
    "natural_pays": ("1:1", "6:5", "3:2", "2:1"),
    "win_pays": ("1:1", "1:1", "1:1", "1:1", "19:20"),
    "dealer_hits_soft_17": (False, True),
    "dealer_always_draws": (False, False, True),
    "double_soft": (False, True),
    "double_after_split": (False, True),
    "split": ("rank", "rank", "value", "value", "value", "none"),
    "split_hands": (2, 2, 3, 4),
    "split_deal": ("in-turn", "at-once"),
    "split_aces": ("play", "one-card"),
    "resplit_aces": (False, True),
    "split_21_is_natural": (False, False, False, True),
    "stand_on_21": (True, True, False),
    "surrender_against_ace": (True, True, False),
    "rounding": ("down", "down", "nearest", "up"),
    "rounding_unit": ("0.01", "0.01", "0.01", "0.05"),
    "win_meter": ("returned", "net"),
}
# South Dakota's text fixes these.
SETTINGS_OF_DELUXE = {
    "decks": (1, 2, 6, 8, 8),
    "shuffle": ("every-round", "every-round", "shoe"),
    "hole_card": ("peek", "peek", "late-peek", "no-peek", "none"),
    "natural_takes": ("all-stakes", "first-bet"),
    "insurance": (True, True, True, False),
    "insurance_pays": ("2:1", "2:1", "2:1", "3:2"),
    "insurance_on_natural": (True, False),
    "even_money": (False, True),
    "double": ("any", "any", "any", "9-11", "10-11", "none"),
    "double_cap": ("none", "none", "2.00"),
    "split_cap": ("none", "none", "1.00"),
    "surrender": (True, True, False),
    "surrender_returns": ("1:2", "1:2", "1:2", "2:5"),
    "max_bet": ("none", "2.00"),
    "options_required": (True, True, True, False),
}


@dataclass(frozen=True)
class Habits:
    stake: Stake
    pay: Pay
    bet_meter: BetMeter
    bet_meter_counts_stakes: bool
    win_meter: WinMeter
    win_counts_up: bool
    no_win_on_push: bool
    banner: Banner
    plain_words: bool
    """It says only win, lose and push."""
    push_for_cancelling_hands: bool
    prompts_for_bet: bool
    both_totals: bool
    hole: Hole
    leaves_hole_down: bool
    sorts_hands: bool
    clears_bust_hands: bool
    table: Table
    busy_deal: bool
    busy_play: bool
    busy_dealer: bool
    never_offers: frozenset[str]
    """Legal options that it does without, where the rules let it."""


@dataclass(frozen=True)
class Machine:
    profile: Profile
    habits: Habits


def chance(rng, probability):
    return rng.random() < probability


def random_machine(rng):
    rules = random_rules(rng)
    habits = random_habits(rng, rules)
    return Machine(random_profile(rng, rules, habits), habits)


def random_rules(rng):
    base = rng.choice(("sd-blackjack", "surrender-deluxe"))
    settings = SETTINGS_OF_BOTH
    if base == "surrender-deluxe":
        settings = SETTINGS_OF_BOTH | SETTINGS_OF_DELUXE
    return {"base": base} | {name: rng.choice(values) for name, values in settings.items()}


def random_habits(rng, rules):
    stake = rng.choice(list(Stake))
    bet_meter = rng.choice((BetMeter.KEEPS_THE_BET, BetMeter.KEEPS_THE_BET, *BetMeter))
    if stake is Stake.AT_THE_CHIP:
        bet_meter = rng.choice((BetMeter.ZERO_WITH_RESULT, BetMeter.ZERO_AFTER_RESULT))
    pay = rng.choice(list(Pay))
    table = rng.choice((Table.STAYS, *Table))
    if pay is Pay.AFTER_CLEARING:
        table = rng.choice((Table.CLEARED_FROM_IDLE, Table.CLEARED_FROM_BUSY))
    hole = rng.choice(list(Hole))
    if rules.get("hole_card") == "none":
        hole = Hole.ABSENT
    never_offers = frozenset()
    if not rules.get("options_required") and chance(rng, 0.2):
        never_offers = frozenset({rng.choice(("double", "split", "surrender"))})
    return Habits(
        stake=stake,
        pay=pay,
        bet_meter=bet_meter,
        bet_meter_counts_stakes=chance(rng, 0.5),
        win_meter=rng.choice(list(WinMeter)),
        win_counts_up=chance(rng, 0.3),
        no_win_on_push=chance(rng, 0.3),
        banner=rng.choice(list(Banner)),
        plain_words=chance(rng, 0.3),
        push_for_cancelling_hands=chance(rng, 0.5),
        prompts_for_bet=chance(rng, 0.3),
        both_totals=chance(rng, 0.5),
        hole=hole,
        leaves_hole_down=chance(rng, 0.4),
        sorts_hands=chance(rng, 0.15),
        clears_bust_hands=chance(rng, 0.25),
        table=table,
        busy_deal=chance(rng, 0.4),
        busy_play=chance(rng, 0.3),
        busy_dealer=chance(rng, 0.4),
        never_offers=never_offers,
    )


def boxes():
    """Yields boxes that do not overlap. No pixel is drawn, so any will do."""
    for top in range(0, 1400, 140):
        for left in range(0, 2000, 400):
            yield [left, top, 390, 135]


def random_profile(rng, rules, habits):
    box = boxes()

    def lamp():
        return {"box": next(box), "lit": "#fac828", "unlit": "#34423a"}

    def zone(parts, when="always"):
        settings = {"box": next(box), "pitch": 34, "when": when}
        settings |= {part: next(box) for part in ("total", "label") if part in parts}
        if "marker" in parts and when != "unsplit":
            settings["marker"] = lamp()
        return settings

    parts = {part for part, share in (("total", 0.7), ("label", 0.3), ("marker", 0.6)) if chance(rng, share)}
    if chance(rng, 0.5):
        hands = [zone(parts) for _ in range(rules["split_hands"])]
    else:
        hands = [zone(parts, "unsplit")] + [zone(parts, "split") for _ in range(rules["split_hands"])]

    actions = ["hit", "stand", "double", "split", "surrender", "insure", "even_money"]
    if chance(rng, 0.6):
        actions.append("decline")
    lamps = [*actions, "deal"]
    if habits.bet_meter is not BetMeter.KEEPS_THE_BET or chance(rng, 0.7):
        lamps.append("bet")
    buttons = {name: {"channel": channel} for channel, name in enumerate([*actions, "deal", "add_credit"])}

    settings = {
        "name": "Imaginary machine",
        "rules": rules,
        "screen": {"size": [2000, 1400], "card": [96, 134]},
        "dealer": zone(parts - {"marker"}),
        "hands": hands,
        "meters": {"credit": {"box": next(box)}},
        "options": {name: lamp() for name in lamps},
        "phrases": {claim: [words] for claim, words in PHRASES.items()},
        "buttons": buttons,
    }
    if habits.bet_meter is BetMeter.KEEPS_THE_BET and chance(rng, 0.1):
        settings["habits"] = {"fixed_bet": money(rng.choice((25, 50, 100)))}
    else:
        settings["meters"]["bet"] = {"box": next(box)}
        for name, step in BET_STEPS.items():
            buttons[name] = {"channel": len(buttons), "changes_bet": money(step)}
    if chance(rng, 0.7):
        settings["meters"]["win"] = {"box": next(box), "keeps_last": habits.win_meter is WinMeter.KEEPS_LAST_WIN}
    if chance(rng, 0.75):
        settings["banner"] = next(box)
    return Profile.model_validate(settings)
