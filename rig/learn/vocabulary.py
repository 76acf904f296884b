"""The words that machines of any game use for their meters, for starting a round, and for what must not be pressed."""

from collections.abc import Sequence

from rig.cabinet.buttons import CHIP, DEAL, NEW_ROUND, PLACE_BET

_FORBIDDEN = """
    cash cashout collect withdraw redeem ticket payout deposit buyin rebuy purchase shop store loan borrow funds money
    buy gamble real casino win winnings log out over playing side
    exit quit leave back home lobby menu close cancel logout login sign account register return end
    settings setting options option config preferences language theme sound music mute volume speed fullscreen
    reset restart clear delete erase save load undo max maximum all allin auto autoplay
    help info rules about how tutorial strategy hint coach stats statistics history share github service attendant
    salir sair quitter beenden cobrar retirar encaisser auszahlen ajustes opciones einstellungen reiniciar
"""
FORBIDDEN = frozenset(_FORBIDDEN.split())
_RUN_TOGETHER = frozenset(word for word in FORBIDDEN if len(word) > 3) | {"max", "takewin"}
"""These are known even where OCR has run them into another word."""
_SETTINGS = "deck decks players seats spots denomination denom level difficulty volume speed"
SETTINGS = frozenset(_SETTINGS.split())
"""The figures beside these words are choices, and no chips."""
TOP_UPS = frozenset({"deposit", "funds", "buy", "loan", "borrow", "reload"})
DISMISSALS = frozenset({"close", "restart", "cleartable"})
REBETS = frozenset({"rebet", "repeat", "same"})
"""A button with one of these words lays the last bet again, so it does nothing on a fresh machine."""
NEW_GAME = "new_game"
"""It may begin the next round, or begin again with new credits, so it is tried last."""
_STARTERS = (
    (NEW_GAME, {"new", "game"}),
    (NEW_GAME, {"nuevo", "juego"}),
    (DEAL, {"deal"}),
    *((CHIP, {"bet", word}) for word in ("one", "up")),
    *((NEW_ROUND, {word}) for word in ("again", "next", "new", "continue", "ok", "okay", "replay", "nueva", "nova")),
    *((DEAL, {word}) for word in ("play", "start", "go", "begin", "rebet", "redeal", "repeat")),
    *((DEAL, {word}) for word in ("repartir", "jugar", "jogar", "distribuer", "jouer", "geben", "spielen", "gioca")),
    *((PLACE_BET, {word}) for word in ("bet", "confirm", "submit", "wager", "done", "ready")),
    *((PLACE_BET, {word}) for word in ("apostar", "miser", "setzen")),
)
_ALSO = """
    a the new next another same my your me us it lets now first place make to and last previous amount
    game hand hands round deal card cards bet bets wager blackjack try click tap here mano partida de
"""
_BESIDE_A_STARTER = frozenset(_ALSO.split()).union(*(words for _, words in _STARTERS))
"""With any other word, such as "table" or "x2", a button may do more than start a round."""
_MOST_WORDS = 4
_METERS = {
    "credit": "credit credits balance bank bankroll cash chips money funds stack wallet coins purse saldo guthaben solde",
    "bet": "bet stake wager apuesta aposta mise einsatz",
    "win": "win won paid prize winnings payout",
}
_LIMITS = frozenset({"min", "max", "minimum", "maximum", "high", "highest", "best", "biggest", "side"})


def is_forbidden(words: Sequence[str]) -> bool:
    """Whether a button with these words may cash out, leave the game, stake everything or change a setting.

    >>> [is_forbidden(text.split()) for text in ("cash out", "maxbet", "play again")]
    [True, True, False]
    """
    joined = "".join(words)
    run_together = len(words) == 1 and any(joined.startswith(word) or joined.endswith(word) for word in _RUN_TOGETHER)
    return run_together or not (FORBIDDEN | SETTINGS).isdisjoint(words)


def starter_named(words: Sequence[str]) -> str | None:
    """Returns the step toward a deal that a button with these words usually is.

    >>> [starter_named(text.split()) for text in ("play again", "deal cards", "placebet", "dealer")]
    ['new_round', 'deal', 'place_bet', None]
    """
    parted = {part for word in words for part in _parted(word)}
    if len(words) > _MOST_WORDS or not parted <= _BESIDE_A_STARTER:
        return None
    return next((name for name, needed in _STARTERS if needed <= parted), None)


def _parted(word: str) -> tuple[str, ...]:
    """OCR may lose the space between two words."""
    for first in ("new", "next", "play", "place", "go", "deal", "start", "bet"):
        rest = word.removeprefix(first)
        if rest != word and rest in ("game", "hand", "round", "again", "bet", "cards", "one", "up"):
            return first, rest
    return (word,)


def meter_named(label: Sequence[str]) -> str | None:
    """
    >>> [meter_named(text.split()) for text in ("your balance", "total bet", "min bet")]
    ['credit', 'bet', None]
    """
    if not _LIMITS.isdisjoint(label):
        return None
    for word in reversed(label):
        for name, known in _METERS.items():
            if word in known.split():
                return name
    return None
