"""A skin that has no profile anywhere, and a few rounds that show most of its screens."""

from rig.emulator.skins import Seat, Skin

_OPTIONS = ("deal", "hit", "stand", "double", "split", "surrender", "insure", "decline", "bet")
_WORDS = ("Deal", "Hit Me", "Stick", "Double", "Split", "Surrender", "Insurance", "No Thanks", "Wager")
SALOON = Skin(
    size=(1080, 660),
    felt=((38, 36, 128), (30, 48, 92)),
    panel=(18, 24, 34),
    accent=(170, 226, 244),
    unlit=(44, 50, 74),
    typeface="rounded",
    digits="grotesque",
    in_credits=False,
    card=(98, 138),
    inks={"C": (25, 25, 25), "D": (35, 30, 205), "H": (35, 30, 205), "S": (25, 25, 25)},
    back=(60, 110, 30),
    card_design="standard",
    title=("Silver Spur", (830, 26, 230, 46)),
    dealer=Seat((380, 30), (40, 0), 340, (276, 76, 84, 40)),
    unsplit=Seat((470, 300), (36, 0), 400, (470, 452, 84, 40)),
    split=(Seat((210, 300), (36, 0), 280, (210, 452, 84, 40)), Seat((650, 300), (36, 0), 280, (650, 452, 84, 40))),
    banner=(360, 204, 520, 54),
    banners={
        "win": "You take it", "blackjack": "Blackjack!", "push": "Nobody wins", "lose": "Bank takes it", "bust": "You bust",
        "dealer_bust": "Bank busts", "dealer_blackjack": "Bank has blackjack", "surrender": "Half returned",
        "insurance": "Insured",
    },
    meters={
        "win": ("WON", (300, 580, 150, 50)),
        "credit": ("BALANCE", (590, 580, 200, 50)),
        "bet": ("BET", (910, 580, 150, 50)),
    },
    options={name: (word, (18, 28 + 68 * n, 150, 54)) for n, (name, word) in enumerate(zip(_OPTIONS, _WORDS, strict=True))},
)  # fmt: skip

ROUNDS = [
    ("TS 9D QH KC", "stand"),
    ("8S 6D 8H TC 3C TS 9D 2C", "split hit stand"),
    ("AS 9D KH 8C", ""),
    ("TS 6D 9H KC 9S", "stand"),
    ("TS 9D 9H KC", "stand"),
    ("TD 7S 6H KC 9S", "hit"),
    ("9S KD 7H AC", ""),
    ("TS KD 6H 9C", "surrender"),
    ("AS 9D 6H KC", "stand"),
]
