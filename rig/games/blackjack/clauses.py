"""The clauses of each blackjack text, and the topics that each speaks to."""

from collections.abc import Sequence

from rig.cabinet.course import DISPLAY, PAYOUT, RESTORE
from rig.games.blackjack.settings import NO_TEXT, Rules
from rig.judging.clauses import Clause

CARDS, DEAL, PLAY, DEALER, TOTALS, HELP = "cards", "deal", "play", "dealer", "totals", "help"
NATURAL, PUSH, INSURANCE, DOUBLE, SPLIT, SURRENDER = "natural", "push", "insurance", "double", "split", "surrender"
SHUFFLE, INTERFERENCE = "shuffle", "interference"

TOPIC_OF_ACTION = {
    "hit": PLAY,
    "stand": PLAY,
    "double": DOUBLE,
    "split": SPLIT,
    "surrender": SURRENDER,
    "insure": INSURANCE,
    "decline": INSURANCE,
    "even_money": INSURANCE,
}

_NO_COUNT_OF_DECKS = "No round held a card more often than the decks allow. Cards that were never dealt cannot be seen."

SOUTH_DAKOTA = (
    Clause(
        "sd.1",
        "Nothing interferes with the generator",
        (INTERFERENCE,),
        needs="30 unstacked rounds at varied bets; only statistics can speak, since the software cannot be seen",
        hidden=True,
    ),
    Clause("sd.2", "No joker, and no card twice in a round", (CARDS,), "a readable round", caveat=_NO_COUNT_OF_DECKS),
    Clause(
        "sd.3-shuffle",
        "A fresh random shuffle each round",
        (SHUFFLE,),
        needs="260 unstacked rounds, or a deck dump given to `rig randomness`",
    ),
    Clause(
        "sd.3-frozen",
        "Cards come in order from a frozen deck",
        (DEAL,),
        needs="a stacked deck; the order of an unknown deck cannot be seen",
        hidden=True,
    ),
    Clause(
        "sd.3-memory", "The deck survives a power cut", (RESTORE,), "a script with a power cut, and a `power` channel"
    ),
    Clause("sd.4", "Card values, totals, payouts and the credit ledger", (PAYOUT, TOTALS, PLAY), "a readable round"),
    Clause("sd.5", "A natural ends play at once; no insurance", (NATURAL, INSURANCE), "a natural on either side"),
    Clause("sd.6-draw", "The dealer draws to 16", (DEALER,), "a hand that the dealer plays out"),
    Clause("sd.6-push", "A push returns the bet", (PUSH,), "a push"),
    Clause("sd.7-double", "Double down", (DOUBLE,), "a double that is taken, and not only offered"),
    Clause("sd.7-split", "Split", (SPLIT,), "a split that is taken, and not only offered"),
    Clause("sd.7-surrender", "Surrender", (SURRENDER,), "a surrender that is taken, and not only offered"),
    Clause(
        "sd.8",
        "The help screen explains each option",
        (HELP,),
        needs="a script with a `help` step; a person then signs the wording off",
        caveat="Each term was found. A person must sign off that the wording explains it.",
    ),
    Clause(
        "sd.9",
        "The winning combination and the credits won are shown",
        (DISPLAY,),
        needs="a banner, a label or a win meter in the profile",
    ),
)

SURRENDER_DELUXE = (
    Clause(
        "deluxe.shoe",
        "No joker, and no more copies of a card than the shoe holds",
        (CARDS,),
        needs="a readable round",
        caveat=f"{_NO_COUNT_OF_DECKS} A shoe of fewer decks passes too.",
    ),
    Clause(
        "deluxe.deal",
        "The deal and the player's decisions, with cards in order from the shoe",
        (DEAL, PLAY),
        needs="a stacked deck; the order of an unknown shoe cannot be seen",
        hidden=True,
    ),
    Clause("deluxe.dealer", "The dealer draws to 16 and stands on 17", (DEALER,), "a hand that the dealer plays out"),
    Clause("deluxe.natural", "Naturals", (NATURAL,), "a natural on either side"),
    Clause("deluxe.payout", "Payouts and the credit ledger", (PAYOUT, PUSH), "a readable round"),
    Clause(
        "deluxe.display",
        "Banner, totals, win meter and help",
        (DISPLAY, TOTALS, HELP),
        needs="a banner, a label, a total or a win meter in the profile",
    ),
    Clause("deluxe.insurance", "Insurance", (INSURANCE,), "insurance that is taken, and not only offered"),
    Clause("deluxe.double", "Double down", (DOUBLE,), "a double that is taken, and not only offered"),
    Clause("deluxe.split", "Split", (SPLIT,), "a split that is taken, and not only offered"),
    Clause("deluxe.surrender", "Surrender", (SURRENDER,), "a surrender that is taken, and not only offered"),
    Clause(
        "deluxe.restore",
        "An interrupted round comes back, and is paid once",
        (RESTORE,),
        needs="a script with a power cut or a disconnection",
    ),
)

WITHOUT_A_TEXT = (
    Clause(
        "bj.deck",
        "No joker, and no more copies of a card than the declared decks hold",
        (CARDS,),
        needs="a readable round",
        caveat="Cards that were never dealt cannot be seen, and copies are counted only if `decks` is declared.",
    ),
    Clause(
        "bj.shuffle",
        "Deals do not repeat, and are random where each round is freshly shuffled",
        (SHUFFLE, INTERFERENCE),
        needs="30 unstacked rounds, or 260 where each is declared to be freshly shuffled",
        caveat='Unless `shuffle = "every-round"` is declared, only deals that repeat are looked for.',
    ),
    Clause(
        "bj.play",
        "The player's decisions, the dealer's draws, and cards that stay and are shown",
        (PLAY, DEALER, DEAL, NATURAL, RESTORE),
        needs="a hand that the dealer plays out",
    ),
    Clause(
        "bj.options",
        "Double, split, surrender and insurance",
        (DOUBLE, SPLIT, SURRENDER, INSURANCE),
        needs="an option that is taken, and not only offered",
    ),
    Clause("bj.payout", "Payouts and the credit ledger", (PAYOUT, PUSH), "a readable round"),
    Clause(
        "bj.display",
        "Whatever totals, messages and amounts it shows are true",
        (DISPLAY, TOTALS, HELP),
        needs="a banner, a label, a total or a win meter in the profile",
    ),
)

CLAUSES: dict[str, Sequence[Clause]] = {
    "sd-blackjack": SOUTH_DAKOTA,
    "surrender-deluxe": SURRENDER_DELUXE,
    NO_TEXT: WITHOUT_A_TEXT,
}


def in_text(rules: Rules, *settings: str | None) -> bool:
    """Whether the rule text itself gives these settings the values that they have."""
    named = [setting for setting in settings if setting and setting not in rules.open]
    return all(setting in Rules.model_fields and rules.source(setting) == "text" for setting in named)
