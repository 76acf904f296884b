"""The profile's meters. One that a run could not read on the screens seen so far is left out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from rig.cabinet.buttons import CHIP
from rig.learn import boxes
from rig.learn.money import Money, dealt_screen
from rig.learn.recording import Recording, Round
from rig.learn.snapshots import Snapshot
from rig.learn.tracks import Track, best_box, number, spread, tracks_on
from rig.schema.regions import Box

CREDIT_VALUES = tuple(map(Decimal, ("1", "0.01", "0.05", "0.10", "0.25")))
RATIOS = (*CREDIT_VALUES, *(1 / value for value in CREDIT_VALUES[1:]))
"""Of one on the bet meter to one on the credit meter."""
MOST, NEARLY_ALL = 0.6, 0.85
NEAR_THE_CREDITS = 4
"""In stakes: how far the credits on a betting screen may be from those at the next deal."""
_SCREENS_TRIED = 12


def _share(checks: Sequence[bool]) -> float:
    if not checks:
        return 1.0
    return sum(checks) / len(checks)


@dataclass(frozen=True)
class _Bet:
    track: Track
    ratio: Decimal


class MeterStudy:
    def __init__(self, recording: Recording, rounds: Sequence[Round], money: Money) -> None:
        self._recording, self._rounds, self._money = recording, rounds, money
        self._size = recording.readers.size
        self._bet = self._find_bet()
        self._credit_value = self._value_of_a_credit()
        self._bare = {}
        """The bare screens from which a round was dealt, each with the screen of that deal."""
        for round in spread([round for round in rounds if round.ready in round.betting], _SCREENS_TRIED):
            if round.ready and (dealt := dealt_screen(round.next)):
                self._bare[round.ready.snapshot] = dealt

    def _find_bet(self) -> _Bet | None:
        """It is what a lost round costs. A chip or a limit shows that too, but has no such label and never changes."""
        fits = []
        for track in self._money.others:
            for ratio in RATIOS:
                share = _share([self._costs(track, ratio, round, loss) for round, loss in self._money.losses.items()])
                if share >= MOST and (track.named == "bet" or self._changes(track)):
                    fits.append((track.named == "bet", share, track.box[3], _Bet(track, ratio)))
        if not fits:
            return self._declared_bet()
        # Small print such as "Bet 2-10" fits as well as the meter does.
        return max(fits, key=lambda fit: fit[:3])[-1]

    def _declared_bet(self) -> _Bet | None:
        """A lone figure that is labelled as the bet stays the bet, even if the machine takes something else."""
        credit = self._money.credit
        labelled = [track for track in self._money.others if track.named == "bet" and not self._is_pressed(track)]
        if len(labelled) != 1 or labelled[0].shows_money != credit.shows_money:
            return None
        usual, times = Counter(figure.value for figure in labelled[0].figures.values()).most_common(1)[0]
        if not usual or times < MOST * len(credit.figures):
            return None
        return _Bet(labelled[0], Decimal(1))

    @staticmethod
    def _costs(track: Track, ratio: Decimal, round: Round, loss: Decimal) -> bool:
        """Where the stake leaves at the deal, the fall is the next round's bet."""
        screens = (dealt_screen(round), dealt_screen(round.next))
        return any(
            screen in track.figures and track.figures[screen].value * ratio == loss for screen in screens if screen
        )

    def _changes(self, track: Track) -> bool:
        idle = [scene.snapshot for round in self._rounds for scene in round.betting if scene.snapshot.was_pressed]
        there = [figure for s in idle for figure in s.figures if boxes.same_place(figure.box, track.box)]
        return len({figure.value for figure in (*there, *track.figures.values())}) > 1

    def _value_of_a_credit(self) -> Decimal:
        """For the meters that show no money. Another meter or a message that does may say what a credit is worth."""
        credit, bet = self._money.credit, self._bet
        if bet and bet.track.shows_money != credit.shows_money:
            if credit.shows_money:
                return bet.ratio
            return 1 / bet.ratio
        votes: Counter[Decimal] = Counter()
        for round, change in self._money.changes.items():
            told = {abs(f.value) for scene in round.results[-1:] for f in scene.snapshot.figures if f.shows_money}
            moved = {abs(change), change + self._money.stake} - {Decimal(0)}
            votes.update(value for value in CREDIT_VALUES if told & {value * amount for amount in moved})
        if credit.shows_money or not votes or votes.total() < 2:
            return self._recording.primer.credit_value
        return votes.most_common(1)[0][0]

    def _unit(self, track: Track) -> Decimal:
        if track.shows_money:
            return Decimal(1)
        return self._credit_value

    @property
    def stake(self) -> Decimal:
        return self._money.stake * self._unit(self._money.credit)

    def stake_rose(self, earlier: Sequence[Round], later: Sequence[Round]) -> bool:
        """Whether the smallest stake of the later rounds was above that of the earlier ones."""
        stakes = self._money.losses
        if self._bet:
            values = {round: self._bet.track.value(screen) for round in self._rounds if (screen := dealt_screen(round))}
            stakes = {round: value for round, value in values.items() if value}
        before, after = ([stakes[round] for round in rounds if round in stakes] for rounds in (earlier, later))
        return bool(before and after) and min(after) > min(before)

    def _meter(self, track: Track, unit: Decimal) -> dict[str, Any]:
        meter: dict[str, Any] = {"box": best_box(track, self._size)}
        if unit != 1:
            meter["unit"] = f"{unit.normalize():f}"
        return meter

    def _betting_box(self, track: Track, box: Box, within: Decimal) -> Box | None:
        """Returns where the figure is while the table is bare, if that is elsewhere."""

        def is_near(value: Decimal | None, dealt: Snapshot) -> bool:
            later = track.value(dealt)
            return value is not None and later is not None and abs(value - later) <= within

        if _share([is_near(number(bare.amount(box)), dealt) for bare, dealt in self._bare.items()]) >= MOST:
            return None
        fits = []
        for other in tracks_on(self._bare):
            share = _share([is_near(other.value(bare), dealt) for bare, dealt in self._bare.items()])
            if share >= MOST and not self._is_pressed(other):
                fits.append((other.named == track.named, share, other.box[3], other))
        if not fits:
            return None
        return best_box(max(fits, key=lambda fit: fit[:3])[-1], self._size)

    def _is_pressed(self, track: Track) -> bool:
        """Whether it is a chip or a button. Another screen may have had one in its place, with other words."""
        pressed = (trial.target for opening in self._recording.openings for trial in opening)
        there = [target for target in pressed if target.box and boxes.gaps(target.box, track.box).max() < 0]
        texts = {figure.text for figure in track.figures.values()}
        return any(not target.text or text in target.text for target in there for text in texts)

    def credit(self) -> dict[str, Any]:
        track = self._money.credit
        meter = self._meter(track, self._unit(track))
        if betting_box := self._betting_box(track, meter["box"], NEAR_THE_CREDITS * self._money.stake):
            meter["betting_box"] = betting_box
        return meter

    def bet(self) -> dict[str, Any] | None:
        if self._bet is None:
            return None
        track = self._bet.track
        meter = self._meter(track, self._unit(self._money.credit) * self._bet.ratio)
        if betting_box := self._betting_box(track, meter["box"], Decimal(0)):
            meter["betting_box"] = betting_box
        if self._bet_reads(track, meter["box"], betting_box or meter["box"]):
            return meter
        return None

    def _bet_reads(self, track: Track, box: Box, betting_box: Box) -> bool:
        """A run lays a chip only while this meter is empty, and checks it on every screen."""
        rounds = spread([round for round in self._rounds if dealt_screen(round) and round.results], _SCREENS_TRIED)
        at_deals, at_results = [], []
        for round in rounds:
            dealt, result = dealt_screen(round), round.results[-1].snapshot
            assert dealt
            bet = number(dealt.amount(box))
            at_deals.append(bool(bet))
            renamed = [f for f in result.figures if boxes.same_place(f.box, box) and f.label not in ((), track.label)]
            shown = result.amount(box)
            at_results.append(not renamed and (shown == "" or number(shown) in (0, bet, 2 * (bet or 0))))
        before_deals = [
            number(bare.amount(betting_box)) == number(dealt.amount(box)) for bare, dealt in self._bare.items()
        ]
        before_chips = []
        for trial in (trial for opening in self._recording.openings[1:] for trial in opening):
            if trial.target.named == CHIP:
                has_cards = any(group.faces for group in trial.before.groups)
                shown = trial.before.amount(box if has_cards else betting_box)
                before_chips.append(shown == "" or number(shown) == 0)
        return all(_share(checks) >= NEARLY_ALL for checks in (at_deals, at_results, before_deals, before_chips))

    def win(self) -> dict[str, Any] | None:
        """It has a label that stays, shows an amount after a win, and shows none after a loss."""
        results = {round: round.results[-1].snapshot for round in self._money.changes if round.results}
        for track in tracks_on(results.values()):
            if track.named == "win" and self._label_stays(track) and (meter := self._as_win_meter(track, results)):
                return meter
        return None

    def _label_stays(self, track: Track) -> bool:
        """Through the deals or, on a machine that hides the meter in play, through the losses."""
        losses = [round.results[-1].snapshot for round in self._money.losses if round.results]
        return any(
            _share([any(c.words == track.label for c in screen.captions) for screen in screens]) >= MOST
            for screens in (list(self._money.credit.figures), losses)
            if screens
        )

    def _as_win_meter(self, track: Track, results: dict[Round, Snapshot]) -> dict[str, Any] | None:
        meter = self._meter(track, self._unit(track))
        in_credits = self._unit(track) / self._unit(self._money.credit)
        won = {round: change for round, change in self._money.changes.items() if change > 0 and round in results}
        shown = {round: snapshot.amount(meter["box"]) for round, snapshot in results.items()}
        # A hand may pay just its stake.
        won = won or {
            round: change for round, change in self._money.changes.items() if not change and number(shown.get(round))
        }
        after_losses = [shown[round] for round in self._money.losses if round in shown]
        # One that shows only the profit is left out, since the rules would have to say so.
        above_profit = [(number(shown[round]) or 0) * in_credits > change for round, change in won.items()]
        empty = [text == "" or number(text) == 0 for text in after_losses]
        if not won or min(_share(above_profit), _share(empty)) < NEARLY_ALL:
            return None
        return meter | {"blank_is_zero": True}
