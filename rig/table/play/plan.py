"""Turns scripted hands into steps: what to tell the dealer or press, and what the camera should then show."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal

from rig.errors import InputError
from rig.schema.cards import BACK, DECK
from rig.table.audit.still import Still
from rig.table.rules import holdem, match
from rig.table.rules.holdem import Betting, Illegal
from rig.table.schema.profile import SEATS, Key, TableProfile, other
from rig.table.schema.script import MatchScript, Play, ScriptedHand

USUAL_CHIPS = 1500
_CUBE_PLAYS = ("challenge", "accept", "reject")


def _shows_cards(still: Still, zone: str, cards: tuple[str, ...]) -> bool:
    faces = set(cards) - {BACK}
    if set(still.named(zone)) != faces:
        return False
    if BACK in cards and still.backs(zone):
        return True
    return still.held(zone) == len(cards)


def _shows_chips(still: Still, zone: str, amount: int | Decimal) -> bool:
    value = still.value(zone)
    if value is None:
        return bool(amount and still.pieces(zone))
    return value == amount


def _shows_piece(still: Still, zone: str, face: int | None) -> bool:
    in_place = zone in (still.cube, f"seat{still.button}.button")
    return in_place and face in (None, still.face)


@dataclass(frozen=True)
class Step:
    prompt: str
    key: Key
    number: int | None = None
    """Keyed before the key."""
    cards: dict[str, tuple[str, ...]] = field(default_factory=dict)
    chips: dict[str, int | Decimal] = field(default_factory=dict)
    pieces: dict[str, int | None] = field(default_factory=dict)
    """Zones that hold the button or the cube, and the cube's face."""

    @property
    def visible(self) -> bool:
        return bool(self.cards or self.chips or self.pieces)

    @property
    def digits(self) -> str:
        if self.number is None:
            return ""
        return str(self.number)

    def unmet(self, still: Still, zones: set[str]) -> str | None:
        """The first of the profile's zones that does not yet look as it should. Uncountable chips need only be there."""
        for zone, cards in self.cards.items():
            if not _shows_cards(still, zone, cards):
                return zone
        for zone, amount in self.chips.items():
            if zone in zones and not _shows_chips(still, zone, amount):
                return zone
        for zone, face in self.pieces.items():
            if zone in zones and not _shows_piece(still, zone, face):
                return zone
        return None


def pretty(cards: tuple[str, ...]) -> str:
    return " ".join(card[0].replace("T", "10") + "♣♦♥♠"["CDHS".index(card[1])] for card in cards)


class Planner:
    """Follows the match as the script would have it. The auditor never sees this."""

    def __init__(self, script: MatchScript, profile: TableProfile, seed: int = 0, strict: bool = False) -> None:
        """If `strict`, an illegal action is an error. If not, the nearest legal one is played: a slow table has higher blinds."""
        self._script = script
        self._rules = profile.rules
        self._strict = strict
        self._rng = random.Random(seed)
        self.smallest = int(min(chip.value for chip in profile.chips.values()))
        self._issue = script.chips or profile.rules.chips or USUAL_CHIPS
        self.stacks = dict.fromkeys(SEATS, self._issue)
        self.button: int = script.button
        self.cube = match.Cube()
        self.hands = 0
        self.playing = False

    def blinds(self, clock: float) -> tuple[int, int]:
        return match.blinds_at(match.level(clock, self._rules), self._rules.blinds)

    @property
    def may_challenge(self) -> bool:
        return not self.cube.objections(other(self.button), first_hand=not self.hands, big_blind=None, again=False)

    def begin(self) -> Iterator[Step]:
        wager = self._script.wager
        self.playing = True
        self.stacks = dict.fromkeys(SEATS, self._issue)
        self.button = self._script.button
        self.cube = match.Cube()
        self.hands = 0
        yield Step(f"take a wager of {wager} from each player", "wager", int(wager * 100), chips=self._wagers())
        yield Step(
            f"give each player {self._issue:,} chips",
            "game",
            self._issue,
            chips={f"seat{s}.stack": self._issue for s in SEATS},
        )

    def _wagers(self) -> dict[str, int | Decimal]:
        return {f"seat{seat}.wager": self._script.wager * (1 + self.cube.increases) for seat in SEATS}

    def fill(self, hand: ScriptedHand) -> ScriptedHand:
        """Any cards will do where the script names none."""
        spare = self._rng.sample([card for card in DECK if card not in hand.seat1 + hand.seat2 + hand.board], 9)
        cards = {
            "seat1": hand.seat1 or spare[:2],
            "seat2": hand.seat2 or spare[2:4],
            "board": [*hand.board, *spare[4:]][:5],
        }
        return hand.model_copy(update={name: tuple(held) for name, held in cards.items()})

    def _refuse(self, play: Play, why: str) -> None:
        if self._strict:
            raise InputError(f"`{play}`: {why}")

    def _challenge(self, plays: list[Play]) -> Iterator[Step]:
        """Leaves a rejection at the head of `plays`."""
        if not plays or plays[0].word != "challenge":
            return
        play = plays.pop(0)
        seat = other(self.button)
        if not plays or plays[0].word not in ("accept", "reject"):
            raise InputError("`challenge` must be followed by `accept` or `reject`")
        if objections := self.cube.objections(seat, first_hand=not self.hands, big_blind=seat, again=False):
            self._refuse(play, f"the rules allow {objections[0].expected}")
            plays.pop(0)
            return
        zone = f"seat{self.button}.cube"
        yield Step(
            f"seat {seat} challenges: put the cube in front of seat {self.button}", "challenge", pieces={zone: None}
        )
        if plays[0].word == "accept":
            plays.pop(0)
            self.cube.accept(seat)
            face = min(self.cube.increases, match.CUBE_FACES)
            prompt = (
                f"seat {self.button} accepts: take {self._script.wager} more from each, and turn the cube to {face}"
            )
            yield Step(prompt, "accept", chips=self._wagers(), pieces={zone: face})

    def _act(self, betting: Betting, seat: int, play: Play) -> Step:
        to = play.to or betting.least_raise or 0
        if to % self.smallest and to != betting.all_in(seat):
            self._refuse(play, f"cannot be made up of this table's chips, the smallest of which is {self.smallest}")
        try:
            betting.act(seat, play.word, to)
        except Illegal as error:
            self._refuse(play, f"seat {seat} is to act, and the rules call for {error.expected}")
            least = betting.least_raise
            if play.word in ("bet", "raise") and least:
                betting.act(seat, "raise", min(max(to, least), betting.all_in(seat)))
            else:
                betting.act(seat, "call")
        move = betting.moves[-1]
        zone = f"seat{seat}.bet"
        if move.action == "fold":
            return Step(f"seat {seat} folds", "fold", cards={f"seat{seat}.cards": ()})
        if move.action == "raise":
            return Step(f"seat {seat} makes it {move.to:,}", "raise", move.to, chips={zone: move.to})
        chips: dict[str, int | Decimal] = {}
        if move.to:
            chips[zone] = move.to
        return Step(f"seat {seat} {move.action}s", "call", chips=chips)

    def _play(self, hand: ScriptedHand, betting: Betting, plays: list[Play]) -> Iterator[Step]:
        hole = {1: hand.seat1, 2: hand.seat2}
        dealt = 0

        def streets(last: int) -> Iterator[Step]:
            nonlocal dealt
            for dealt in range(dealt + 1, last + 1):  # noqa: B020
                before = holdem.BOARD_SIZES[dealt - 1]
                board = hand.board[: holdem.BOARD_SIZES[dealt]]
                yield Step(
                    f"gather the bets, and deal the {holdem.STREETS[dealt]}: {pretty(board[before:])}",
                    "next",
                    cards={"board": board},
                )

        yield Step("both players look at their cards", "look")
        while seat := betting.actor:
            yield from streets(betting.street)
            play = Play("call")
            if plays and plays[0].word not in ("muck", "leave"):
                play = plays.pop(0)
            if play.word in _CUBE_PLAYS:
                raise InputError(f"`{play}`: a challenge and its answer come first in a hand, before anyone looks")
            yield self._act(betting, seat, play)
        winners: tuple[int, ...]
        if betting.folded:
            winners = (other(betting.folded),)
        else:
            winners = holdem.showdown(hole, hand.board)
            shown = {f"seat{seat}.cards": hole[seat] for seat in SEATS}
            if plays and plays[0].word == "muck" and dealt == 3 and len(winners) == 1:
                plays.pop(0)
                loser = other(winners[0])
                yield Step(
                    f"seat {winners[0]} shows, and seat {loser} mucks",
                    "muck",
                    loser,
                    cards=shown | {f"seat{loser}.cards": ()},
                )
            else:
                yield Step("gather the bets, and turn both hands face up", "next", cards=shown)
            yield from streets(3)
        self.stacks = holdem.settled(self.stacks, betting.matched, winners)
        pushed: dict[str, int | Decimal] = dict.fromkeys(
            ["pot", *(f"seat{seat}.bet" for seat in SEATS if seat not in winners)], 0
        )
        if len(winners) == 2:
            yield Step("split the pot", "next", chips=pushed)
        else:
            yield Step(f"push the pot to seat {winners[0]}", "next", chips=pushed)

    def hand(self, hand: ScriptedHand, clock: float) -> Iterator[Step]:
        """`hand` has all its cards. Betting that the script leaves out is checked or called down."""
        plays = list(hand.actions)
        button = self.button
        blinds = self.blinds(clock)
        betting = Betting(self.stacks, button, blinds)
        posted: dict[str, int | Decimal] = {f"seat{seat}.bet": chips for seat, chips in betting.bets.items()}
        prompt = f"give seat {button} the button, and post blinds of {blinds[0]:,} and {blinds[1]:,}"
        yield Step(prompt, "blinds", button, chips=posted, pieces={f"seat{button}.button": None})
        for seat, cards in ((1, hand.seat1), (2, hand.seat2)):
            yield Step(
                f"deal {pretty(cards)} to seat {seat}, face down", "next", cards={f"seat{seat}.cards": (BACK, BACK)}
            )
        challenged = bool(plays) and plays[0].word == "challenge"
        yield from self._challenge(plays)
        rejected = challenged and bool(plays) and plays[0].word == "reject"
        if rejected:
            plays.pop(0)
            yield Step(f"seat {button} rejects the challenge", "reject")
        else:
            yield from self._play(hand, betting, plays)
        if surplus := [play for play in plays if play.word != "leave"]:
            self._refuse(surplus[0], "the hand is over by then")
        cleared: dict[str, tuple[str, ...]] = {"board": (), "seat1.cards": (), "seat2.cards": ()}
        yield Step("clear the cards away", "next", cards=cleared)
        self.button = other(button)
        self.hands += 1
        if rejected:
            yield from self._end_game(other(button), plays)
        elif not all(self.stacks.values()):
            yield from self._end_game(max(SEATS, key=self.stacks.__getitem__), plays)

    def _end_game(self, winner: int, plays: list[Play]) -> Iterator[Step]:
        prize = match.prize(self._script.wager, self.cube.increases)
        self.playing = False
        prompt = f"pay {prize:,} to seat {winner}, and take the chips back"
        yield Step(prompt, "next", chips=dict.fromkeys(self._wagers(), 0))
        if Play("leave") in plays:
            yield Step(f"seat {winner} leaves", "leave")
        else:
            yield Step(f"seat {winner} stays", "stay")


def rehearse(steps: Iterator[Step]) -> None:
    """Take the steps on paper only, which moves their planner on."""
    for _ in steps:
        pass


def check_script(script: MatchScript, source: str, profile: TableProfile, seed: int) -> None:
    """Plays it through on paper."""
    planner = Planner(script, profile, seed, strict=True)
    clock = 0.0
    if script.wager > profile.rules.wager_limit:
        raise InputError(f"{source}: wager: {script.wager} is over the table's limit of {profile.rules.wager_limit}")
    if (script.chips or 0) % planner.smallest:
        raise InputError(
            f"{source}: chips: cannot be made up of this table's chips, the smallest of which is {planner.smallest}"
        )
    for number, hand in enumerate(script.hand, 1):
        if planner.playing:
            clock = max(clock, hand.at)
        else:
            clock = 0
        try:
            if not planner.playing:
                rehearse(planner.begin())
            rehearse(planner.hand(planner.fill(hand), clock))
        except InputError as error:
            raise InputError(f"{source}: hand[{number}]: {error}") from None
