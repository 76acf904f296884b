"""Adds to a profile what a run met for the first time: new words, and hands that were longer than their zones."""

import copy
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache, partial
from itertools import groupby
from pathlib import Path

import numpy as np

from rig.cabinet.primer import Hand, Primer
from rig.learn import zones
from rig.learn.anchors import Anchor
from rig.learn.draft import Settings
from rig.learn.messages import MessageBox
from rig.learn.phrases import learn_phrases
from rig.learn.recording import Recording, Round
from rig.learn.snapshots import Readers, Snapshot
from rig.pixels import Image
from rig.record.folder import decode, frame_bytes
from rig.schema.bench import Quad
from rig.schema.journal import Look, Press
from rig.schema.result import Result
from rig.stations import CABINET, read_journal
from rig.vision import geometry

TROUBLE_ROUNDS, TROUBLE_SHARE = 2, 0.04
"""A part that a profile can do without is left out once it has cost so many rounds, and this share of them."""
_OPTIONAL = ("banner", ".label", ".total", "meters.win", "meters.bet", "options.", ".held")


@lru_cache(maxsize=4)
def _screen(run: Path, frame: str, corners: Quad, size: tuple[int, int]) -> Image:
    return geometry.rectify(decode(frame_bytes(run, frame)), np.array(corners), size)


def _from_the_left(hand: Hand) -> Hand:
    if hand.is_wrapped:
        return hand
    return Hand(tuple(sorted(hand.cards, key=lambda card: card.box[0])))


def _hands(look: Look) -> list[Hand]:
    return [_from_the_left(Hand(row.cards)) for row in look.reading.rows.values() if row.cards]


def _snapshots(run: Path, readers: Readers, is_troubled: Callable[[float], bool]) -> Iterator[Snapshot]:
    """The cards of a round that did not pass are looked for afresh, since some may lie outside the zones."""
    events = (event for event in read_journal(run, CABINET)[1] if isinstance(event, Look | Press))
    last = None
    for still, group in groupby(events, lambda event: getattr(event, "still", None)):
        *_, event = group
        if last:
            last.until = event.t
            last.was_pressed |= still is None
        if not isinstance(event, Look) or event.page or not (run / event.frame).is_file():
            continue
        hands = None
        if not is_troubled(event.t):
            hands = _hands(event)
        last = Snapshot(
            partial(_screen, run, event.frame, event.reading.corners, readers.size), event.t, readers, hands
        )
        yield last


def rounds_of(run: Path, result: Result, settings: Settings, primer: Primer, readers: Readers) -> list[Round]:
    starts = [round.t for round in result.round_list]

    def is_troubled(t: float) -> bool:
        place = bisect_right(starts, t) - 1
        return place >= 0 and result.round_list[place].verdict != "pass"

    seats = {seat: tuple(zone["box"]) for seat, zone in primer.zones_of(settings).items()}
    return Recording(primer, readers, [list(_snapshots(run, readers, is_troubled))], seats=seats).rounds()


def _message_boxes(settings: Settings, primer: Primer) -> Iterator[MessageBox]:
    """The banner, and the label of the player's hand."""
    if "banner" in settings:
        yield MessageBox(tuple(settings["banner"]), line=settings.get("banner_line"))
    seat = primer.seats[-1]
    zone = primer.zones_of(settings)[seat]
    if "label" in zone:
        yield MessageBox(tuple(zone["label"]))
    if moving := zone.get("moving_label"):
        yield MessageBox(tuple(moving["box"]), Anchor(seat, moving["follows"], zone.get("direction") == "left"))


def amended(settings: Settings, rounds: Sequence[Round], primer: Primer, stake: Decimal | None) -> Settings:
    """Takes a profile as it is parsed. Nothing that it has is changed, but for a zone that is made larger."""
    settings = copy.deepcopy(settings)
    seats = primer.zones_of(settings)
    rounds = [round for round in rounds if not round.has_wrapped]
    for seat, box in zones.widened(seats, rounds, tuple(settings["screen"]["size"])).items():
        seats[seat]["box"] = box
    told = [one for place in _message_boxes(settings, primer) for one in place.all_told(rounds, primer)]
    if phrases := learn_phrases(told, primer, settings.get("phrases", {}), stake):
        settings |= primer.with_phrases(phrases)
    return settings


def troublesome(results: Iterable[Result]) -> set[str]:
    """Returns the keys of the optional parts that too often went unread. One that was contradicted always stays."""
    rounds = [round for result in results for round in result.round_list]
    unjudged = [round for round in rounds if round.verdict == "inconclusive"]
    costs = Counter(key for round in unjudged for key in {obstacle.setting for obstacle in round.obstacles} if key)
    costly = {key for key, times in costs.items() if times >= max(TROUBLE_ROUNDS, TROUBLE_SHARE * len(rounds))}
    return {key for key in costly if key.startswith(_OPTIONAL) or key.endswith(_OPTIONAL)}
