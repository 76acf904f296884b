"""Finds the place where a machine announces each result."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import cv2
import numpy as np

from rig.cabinet.primer import Primer, Stage
from rig.judging.agreement import agreed_words
from rig.learn import boxes, targets
from rig.learn.anchors import SCREEN, Anchor
from rig.learn.captions import Caption
from rig.learn.phrases import Told, learn_phrases, told_truly
from rig.learn.recording import Round, Scene
from rig.learn.snapshots import Snapshot
from rig.learn.tracks import spread
from rig.pixels import brightest
from rig.schema.regions import Box, Line, holds, overlap
from rig.vision.screen import is_card_art

PERMANENT_SHARE = 0.7
"""Words that stand on this share of the decisions are a label."""
LEAST_TOLD, LEAST_TOLD_SHARE = 3, 0.3
MOST_UNREAD_SHARE = 0.08
MOST_PLACES = 2
GOOD_ENOUGH = 0.75
"""The score for each round at which the search ends, since each box costs seconds to try."""
_WIDENINGS = (9.0, 4.0, 1.5, 0.3)
"""To each side, in line heights. The widest that reads is taken, since a longer message may come."""
_LINE_GAP = 0.6
"""Between the lines of a log, at most, in line heights."""
_READS_ALIKE = 0.7
_UNCHANGED_SHARE = 0.85
_ROUNDS_TRIED = 16
_ART_EDGE, _ART_SHARE = 30, 0.15
"""In grey levels, and as a share of the rows."""


@dataclass(frozen=True)
class MessageBox:
    box: Box
    anchor: Anchor = SCREEN
    line: Line | None = None

    def read(self, scene: Scene) -> str | None:
        box = self.anchor.placed(self.box, scene)
        if box is None:
            return ""
        text = scene.snapshot.message(box, self.line)
        cards = (card.box for hands in scene.table.values() for hand in hands for card in hand.cards)
        if text and is_card_art(text, box, cards):
            return None
        return text

    def told(self, round: Round, before: str | None, primer: Primer) -> Told:
        """`before` is what it showed as the round was dealt. That may stay for a time, and says nothing of this one."""
        # A dealer may draw on after the result is told.
        over = [scene for scene in round.scenes if scene.stage is Stage.OVER or scene in round.results]
        results = [self.read(scene) for scene in over]
        in_play = [self.read(scene) for scene in round.decisions]
        stale = {before, *in_play[-1:]}
        fresh = [text for text in results[:-1] if text not in stale] + results[-1:]
        between = [self.read(scene) for scene in round.betting if scene.snapshot.was_pressed or scene is round.ready]
        others = [text for text in (*in_play, *between) if text and text != before and text not in results]
        table = round.final.table
        return Told([text for text in fresh if text], others, primer.truths(table), primer.placeholders(table))

    def all_told(self, rounds: Sequence[Round], primer: Primer) -> list[Told]:
        last_screens = {round.next: round.ready or round.scenes[-1] for round in rounds}
        befores = [last_screens.get(round, round.scenes[0]) for round in rounds]
        return [self.told(round, self.read(scene), primer) for round, scene in zip(rounds, befores, strict=True)]


@dataclass(frozen=True)
class _Seen:
    caption: Caption
    scene: Scene
    round: Round


def _share_showing(caption: Caption, screens: Sequence[Snapshot]) -> float:
    """Of the screens that have these words in this place."""

    def shows(screen: Snapshot) -> bool:
        return any(one.letters == caption.letters and boxes.same_place(one.box, caption.box) for one in screen.lines)

    return sum(map(shows, screens)) / max(len(screens), 1)


def _result_words(rounds: Sequence[Round], primer: Primer) -> tuple[list[_Seen], list[Box]]:
    """Returns the words that come with results, and the boxes of the labels and buttons among them."""
    decisions = [round.first_decision.snapshot for round in rounds if round.first_decision]

    def words_on(screen: Snapshot) -> list[Caption]:
        """Each word of a hand's name is in the paytable too, so only a whole line can be told from a label."""
        return screen.lines if primer.slots else screen.captions

    times = Counter(letters for screen in decisions for letters in {caption.letters for caption in words_on(screen)})
    seen, obstacles = [], set()
    for round in rounds:
        for scene in _told_on(round):
            for caption in words_on(scene.snapshot):
                is_label = bool(caption.letters) and times[caption.letters] >= PERMANENT_SHARE * len(decisions)
                if is_label and primer.pay_row_named(caption.text):
                    # A banner names the same hands as the paytable does.
                    is_label = _share_showing(caption, decisions) >= PERMANENT_SHARE
                is_button = targets.button_named(caption, primer) and not primer.claims_named(caption.text)
                if is_label or (is_button and caption.plated):
                    obstacles.add(caption.box)
                else:
                    seen.append(_Seen(caption, scene, round))
    return seen, list(obstacles)


def _told_on(round: Round) -> list[Scene]:
    """Returns the last screen of a result, and the one that lasted longest before it, which a toast is on."""
    *earlier, last = round.results
    return [*sorted(earlier, key=lambda scene: scene.seconds)[-1:], last]


def _drawn_columns(core: Box, scenes: Sequence[Scene]) -> set[int]:
    """Returns those in which something is usually drawn, level with the box."""
    if not scenes:
        return set()
    _, top, _, bottom = boxes.edges(core)
    bands = [scene.snapshot.screen[max(top, 0) : bottom] for scene in spread(scenes, 5)]
    band = np.median(bands, axis=0).astype(np.uint8)
    steps = brightest(cv2.absdiff(band[:, 2:], band[:, :-2]))
    return set(np.flatnonzero((steps > _ART_EDGE).mean(axis=0) > _ART_SHARE).tolist())


def _art_beside(core: Box, rounds: Sequence[Round]) -> list[Box]:
    """Returns what is drawn level with a box at the decisions and the results alike. A long prompt is no art."""
    left, top, right, _ = boxes.edges(core)
    at_decisions = _drawn_columns(core, [round.first_decision for round in rounds if round.first_decision])
    at_results = _drawn_columns(core, [round.results[-1] for round in rounds])
    return [(x - 2, top, 6, core[3]) for x in sorted(at_decisions & at_results) if not left <= x <= right]


def _has_print_under(core: Box, rounds: Sequence[Round]) -> bool:
    """A message may come up over such words as "Blackjack pays 3 to 2", whose ends then show beside it."""
    screens = [round.first_decision.snapshot for round in rounds if round.first_decision]
    printed = [any(one.is_wordy and overlap(one.box, core) for one in screen.captions) for screen in screens]
    return sum(printed) > PERMANENT_SHARE * len(printed)


def _merit(group: Sequence[_Seen], primer: Primer) -> float:
    """A round counts in full if these words tell of its result, and a little if they are only not always the same."""
    varied = len({seen.caption.letters for seen in group}) > 1
    merits: dict[Round, float] = {}
    for seen in group:
        is_true = bool(primer.claims_named(seen.caption.text) & primer.truths(seen.round.final.table))
        merits[seen.round] = max(merits.get(seen.round, 0), is_true, 0.4 * varied)
    return sum(merits.values())


def _wander(places: Sequence[Box]) -> float:
    """Words that wander more as seen from a hand than on the screen do not move with it."""
    return float(np.std([boxes.centre(box)[0] for box in places]))


def _places(seen: Sequence[_Seen], anchor: Anchor, primer: Primer) -> Iterator[tuple[float, Box, float]]:
    """Yields the merit of each place where words keep coming, its box, and the height of its lines."""
    measured = [(one, box) for one in seen if (box := anchor.measured(one.caption.box, one.scene))]
    seeds: list[Box] = []
    for one, box in measured:
        if one.caption.is_wordy and not any(boxes.same_place(box, seed) for seed in seeds):
            seeds.append(box)
    for seed in seeds:
        across, down = np.transpose([boxes.gaps(box, seed) for _, box in measured])
        near = [pair for pair, x, y in zip(measured, across, down, strict=True) if x < 0 and y < 1.1 * seed[3]]
        words = [(one, box) for one, box in near if one.caption.is_wordy]
        # An amount may have a line of its own, or stand apart on the same one.
        amounts = [box for one, box in near if any(figure.shows_money for figure in one.caption.figures)]
        level = [pair for pair in words if boxes.same_place(pair[1], seed)]
        groups = [(words, amounts), (level, [])]
        if primer.slots:
            # A hand's name takes one line, and the next may be the HELD signs.
            groups = groups[1:]
        for group, more in groups:
            if anchor.seat and _wander([one.caption.box for one, _ in group]) < _wander([box for _, box in group]):
                continue
            box = boxes.around([*(box for _, box in group), *more])
            yield _merit([one for one, _ in group], primer), box, float(np.median([box[3] for _, box in group]))


def _candidates(rounds: Sequence[Round], tried: Sequence[Anchor], primer: Primer) -> Iterator[list[MessageBox]]:
    """Yields the boxes to try at each likely place, the widest first."""
    seen, obstacles = _result_words(rounds, primer)
    size = rounds[0].scenes[0].snapshot.screen.shape[1::-1]
    for anchor in tried:
        places = sorted(set(_places(seen, anchor, primer)), reverse=True)
        for merit, core, height in places[: 2 * MOST_PLACES if anchor.seat is None else 1]:
            if merit < 0.3 * LEAST_TOLD:
                continue
            if anchor.seat:
                wide = [boxes.widened(core, left, by * height) for by in _WIDENINGS[1:] for left in (by * height, 0)]
                yield [MessageBox(box, anchor) for box in wide]
                continue
            lasting = [*obstacles, *_art_beside(core, rounds)]
            wide = [boxes.clipped(boxes.widened(core, by * height, by * height, lasting), size) for by in _WIDENINGS]
            lines: list[Line | None] = [None]
            if core[3] > 1.6 * height:
                lines += ["last", "first"]
            for line in lines:
                yield [MessageBox(box, anchor, line) for box in dict.fromkeys(wide)]
            if _has_print_under(core, rounds):
                wide = [boxes.clipped(boxes.padded(core, by * height, 0), size) for by in _WIDENINGS[1:]]
                yield [MessageBox(box, line="boldest") for box in wide]


def _is_a_label(place: MessageBox, rounds: Sequence[Round]) -> bool:
    """Words such as "Win streak" seem true of every win, but they stood there before it."""
    pairs = [(place.read(r.first_decision), place.read(r.results[-1])) for r in rounds if r.first_decision]
    told = [(before, after) for before, after in pairs if after]
    return bool(told) and sum(before == after for before, after in told) > _UNCHANGED_SHARE * len(told)


def _score(place: MessageBox, rounds: Sequence[Round], primer: Primer) -> float | None:
    """Returns the rounds told truly less those told falsely, or None if a run could not rely on the box."""
    unread = 0
    for round in rounds:
        # A box that is never read in a round costs that round.
        unread += all(place.read(scene) is None for scene in _told_on(round))
        if unread > MOST_UNREAD_SHARE * len(rounds):
            return None
    if _is_a_label(place, rounds):
        return None
    return score_of([one for one in place.all_told(rounds, primer) if one.truths], primer)


def score_of(told: Sequence[Told], primer: Primer) -> float | None:
    """Takes what one place told of rounds in a row. Returns None if that is not where each round's result is told."""
    phrases = learn_phrases(told, primer)
    verdicts = Counter(told_truly(one, phrases, primer) for one in told)
    if verdicts[True] < max(LEAST_TOLD, LEAST_TOLD_SHARE * len(told), verdicts[False] + 1):
        return None
    # An older line of a log is often true by chance, but more often true of the round before.
    late = [replace(one, truths=before.truths) for before, one in pairwise(told)]
    if sum(bool(told_truly(one, phrases, primer)) for one in late) > verdicts[True]:
        return None
    # Each further phrase is one more that a later run may not have met. Stray marks make many.
    return verdicts[True] - verdicts[False] - 0.25 * len({phrase for some in phrases.values() for phrase in some})


def _best_box(finished: Sequence[Round], tried: Sequence[Anchor], primer: Primer) -> MessageBox | None:
    best, best_score = None, -np.inf
    for widths in _candidates(finished, tried, primer):
        if best and best.anchor.seat is None and widths[0].anchor.seat and best_score > len(finished) / 2:
            break
        for place in widths:
            score = _score(place, finished, primer)
            # A narrower box must do clearly better.
            if score is not None and score > best_score + 0.4:
                best, best_score = place, score
            if best_score >= GOOD_ENOUGH * len(finished):
                return best
    return best


def _stack_on(box: Box, scene: Scene) -> list[Caption]:
    """Returns the lines of words in the box, and those that stand one on another from there."""
    lines = [one for one in scene.snapshot.captions if one.is_wordy and boxes.gaps(one.box, box)[0] < 0]
    stacks = boxes.clusters(lines, lambda a, b: bool(boxes.gaps(a.box, b.box)[1] < _LINE_GAP * a.box[3]))
    return next((stack for stack in stacks if any(holds(box, boxes.middle(one.box)) for one in stack)), [])


def _as_a_log(place: MessageBox, rounds: Sequence[Round]) -> MessageBox:
    """A log fills from one end, so on a fresh machine its newest line is elsewhere. Its box must hold every line."""
    if place.anchor.seat or place.line:
        return place
    stacks = [_stack_on(place.box, round.results[-1]) for round in rounds]
    others = [one for stack in stacks for one in stack if not holds(place.box, boxes.middle(one.box))]
    if len(others) < len(rounds) or len({one.letters for one in others}) < LEAST_TOLD:
        return place
    whole = boxes.around([place.box, *(one.box for one in others)])
    line: Line = "last"
    if boxes.middle(place.box)[1] < boxes.middle(whole)[1]:
        line = "first"
    log = MessageBox(whole, line=line)
    readings = [(place.read(round.results[-1]), log.read(round.results[-1])) for round in rounds]
    alike = [agreed_words(pair) is not None for pair in readings if pair[0]]
    if sum(alike) >= _READS_ALIKE * len(alike):
        return log
    return place


def find_message_box(rounds: Sequence[Round], tried: Sequence[Anchor], primer: Primer) -> MessageBox | None:
    """The box is measured from one of the anchors in `tried`: the screen, or a card of a hand."""
    finished = [round for round in rounds if round.results and primer.truths(round.final.table)]
    finished = spread(finished, _ROUNDS_TRIED)
    if len(finished) < LEAST_TOLD or not tried:
        return None
    best = _best_box(finished, tried, primer)
    return best and _as_a_log(best, finished)
