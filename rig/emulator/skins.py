"""The cabinet's looks. The rig does not see these: it has a profile for each, as for any machine."""

from dataclasses import dataclass, field

from rig.emulator.lettering import Box, Colour


@dataclass(frozen=True)
class Seat:
    first: tuple[int, int]
    step: tuple[int, int]
    room: int
    """How far from the first card the last may lie; longer hands close up."""
    total: Box
    label: Box | None = None
    marker: Box | None = None


@dataclass(frozen=True)
class Skin:
    size: tuple[int, int]
    felt: tuple[Colour, Colour]
    panel: Colour
    accent: Colour
    unlit: Colour
    typeface: str
    digits: str
    in_credits: bool
    card: tuple[int, int]
    inks: dict[str, Colour]
    back: Colour
    card_design: str
    title: tuple[str, Box]
    dealer: Seat
    unsplit: Seat
    split: tuple[Seat, Seat]
    banner: Box
    banners: dict[str, str]
    meters: dict[str, tuple[str, Box]]
    options: dict[str, tuple[str, Box]]
    labels: dict[str, str] = field(default_factory=dict)


_OPTIONS = ("bet", "deal", "hit", "stand", "double", "split", "surrender", "insure", "decline")

CLASSIC = Skin(
    size=(1024, 640),
    felt=((70, 125, 25), (45, 85, 15)),
    panel=(22, 26, 24),
    accent=(40, 200, 250),
    unlit=(58, 66, 52),
    typeface="grotesque",
    digits="grotesque",
    in_credits=False,
    card=(96, 134),
    inks={"C": (25, 25, 25), "D": (35, 30, 205), "H": (35, 30, 205), "S": (25, 25, 25)},
    back=(140, 60, 25),
    card_design="standard",
    title=("VIDEO 21", (30, 30, 200, 50)),
    dealer=Seat((420, 36), (34, 0), 470, (316, 80, 84, 40)),
    unsplit=Seat((420, 278), (34, 0), 470, (316, 324, 84, 40)),
    split=(
        Seat((40, 278), (34, 0), 350, (40, 426, 84, 40), marker=(136, 436, 60, 20)),
        Seat((550, 278), (34, 0), 350, (550, 426, 84, 40), marker=(646, 436, 60, 20)),
    ),
    banner=(302, 198, 420, 52),
    banners={
        "win": "PLAYER WINS", "blackjack": "BLACKJACK", "push": "PUSH", "lose": "DEALER WINS", "bust": "BUST",
        "dealer_bust": "DEALER BUSTS", "dealer_blackjack": "DEALER BLACKJACK", "surrender": "SURRENDERED",
        "insurance": "INSURANCE PAYS",
    },
    meters={
        "bet": ("BET", (120, 496, 170, 48)),
        "win": ("WIN", (410, 496, 170, 48)),
        "credit": ("CREDIT", (760, 496, 220, 48)),
    },
    options={
        name: (text, (17 + 111 * place, 568, 102, 52))
        for place, (name, text) in enumerate(
            zip(_OPTIONS, ["BET", "DEAL", "HIT", "STAND", "DOUBLE", "SPLIT", "SURRENDER", "INSURE", "NO INS"], strict=True)
        )
    },
)  # fmt: skip

_NEON_LEFT = Seat((28, 440), (31, -9), 285, (28, 580, 80, 40), (124, 580, 190, 40), (330, 590, 44, 20))
NEON = Skin(
    size=(1000, 720),
    felt=((120, 45, 40), (95, 30, 75)),
    panel=(30, 14, 14),
    accent=(245, 225, 40),
    unlit=(78, 44, 56),
    typeface="rounded",
    digits="segments",
    in_credits=True,
    card=(90, 126),
    inks={"C": (40, 125, 10), "D": (205, 90, 15), "H": (40, 30, 215), "S": (25, 25, 25)},
    back=(50, 35, 165),
    card_design="jumbo",
    title=("Neon Twenty-One", (250, 650, 340, 46)),
    dealer=Seat((130, 120), (52, 0), 580, (28, 160, 80, 40)),
    unsplit=_NEON_LEFT,
    split=(_NEON_LEFT, Seat((430, 440), (31, -9), 285, (430, 580, 80, 40), (526, 580, 190, 40), (732, 590, 44, 20))),
    banner=(190, 270, 460, 50),
    banners={
        "win": "You win!", "blackjack": "Natural 21!", "push": "Stand-off", "lose": "House wins", "bust": "Too many",
        "dealer_bust": "House breaks!", "dealer_blackjack": "House natural", "surrender": "Half back",
        "insurance": "Cover paid",
    },
    labels={"win": "Winner", "blackjack": "Natural", "push": "Tie", "lose": "No win", "bust": "Over", "surrender": "Folded"},
    meters={
        "credit": ("Credits", (140, 28, 200, 54)),
        "bet": ("Stake", (460, 28, 140, 54)),
        "win": ("Paid", (810, 28, 160, 54)),
    },
    options={
        name: (text, (842, 116 + 65 * place, 138, 54))
        for place, (name, text) in enumerate(
            zip(_OPTIONS, ["Stake", "Play", "Card", "Stay", "Double", "Split", "Give up", "Cover", "No cover"], strict=True)
        )
    },
)  # fmt: skip

SKINS = {"classic": CLASSIC, "neon": NEON}
