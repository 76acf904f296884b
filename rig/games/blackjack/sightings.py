"""Follows each card from screen to screen, before any rule is applied to it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from rig.cabinet.round import Scene, without
from rig.cabinet.still import Phase
from rig.games.blackjack.view import Seat, View
from rig.judging.cards import FIRM, missing, same_card
from rig.schema.cards import BACK, UNREAD, has_rank


def new_cards(earlier: View, later: View) -> list[str]:
    """The cards that the later screen has and the earlier lacks, each side of the table by itself."""
    return missing(later.dealer.named, earlier.dealer.named) + missing(later.player_cards, earlier.player_cards)


def is_sorted(cards: Sequence[str]) -> bool:
    """Whether the cards are in order of rank, either way, with aces high or low."""
    for order in ("A23456789TJQK", "23456789TJQKA"):
        places = [order.find(card[0]) for card in cards]
        if places in (sorted(places), sorted(places, reverse=True)):
            return True
    return False


def shows_sorting(views: Sequence[View]) -> bool:
    """Whether a new card was ever put in among the older ones, in its order of rank."""
    for earlier, later in pairwise(views):
        if len(earlier.hands) != len(later.hands):
            continue
        for before, after in zip(earlier.seats, later.seats, strict=True):
            old, new = before.named, after.named
            moved = not all(map(same_card, old, new))
            if len(new) > len(old) > 1 and moved and not missing(old, new) and is_sorted(new):
                return True
    return False


def _filled(seat: Seat, other: Seat, sorts: bool) -> Seat:
    """The seat with what a neighbouring screen read in the same places."""
    pairs = list(zip(seat.cards, other.cards, strict=False))
    if sorts and len(seat.cards) != len(other.cards):
        return seat
    if any(has_rank(ours) and has_rank(theirs) and ours[0] != theirs[0] for ours, theirs in pairs):
        return seat
    in_their_places = [ours for ours, theirs in pairs if ours == theirs]
    elsewhere = missing(seat.named, in_their_places)
    if any(ours == UNREAD and theirs in elsewhere for ours, theirs in pairs):
        # That card is here already, further along. Something that is no card has put the places out of step.
        return seat
    cards = list(seat.cards)
    confidences = list(seat.confidences)
    for place, (ours, theirs) in enumerate(pairs):
        if ours == theirs or not has_rank(theirs):
            continue
        if ours == UNREAD or (has_rank(ours) and "?" in ours):
            cards[place] = theirs
            confidences[place] = other.confidences[place]
        elif has_rank(ours) and "?" not in theirs and min(seat.confidences[place], other.confidences[place]) < FIRM:
            # One index was read with two suits, not both firmly, so neither can be relied on.
            cards[place] = theirs
            confidences[place] = 0.0
    return replace(seat, cards=tuple(cards), confidences=tuple(confidences))


def _turned(seat: Seat, later: Seat) -> Seat:
    """A doubled card may lie face down until the dealer has played."""
    if BACK not in seat.cards or len(seat.cards) != len(later.cards) or missing(seat.faces, later.faces):
        return seat
    return replace(later, region=seat.region, total="", label=seat.label, marked=seat.marked)


def _carried(view: View, neighbour: View, sorts: bool, backwards: bool) -> View:
    if len(view.hands) != len(neighbour.hands) or view.cards == neighbour.cards:
        return view
    dealer = _filled(view.dealer, neighbour.dealer, sorts)
    # The hole card is not carried back to when it was face down.
    if view.phase is not Phase.IDLE and len(dealer.named) > max(len(view.dealer.named), 1):
        dealer = view.dealer
    hands = [_filled(seat, other, sorts) for seat, other in zip(view.hands, neighbour.hands, strict=True)]
    if backwards:
        hands = [_turned(seat, other) for seat, other in zip(hands, neighbour.hands, strict=True)]
    return replace(view, dealer=dealer, hands=tuple(hands))


def carry_cards(scenes: Sequence[Scene[View]], sorts: bool) -> list[Scene[View]]:
    """The scenes with each card that is faded or under glare taken from a screen on which it was plain."""
    views = [scene.view for scene in scenes]
    neighbours = list(pairwise(place for place, view in enumerate(views) if view.cards))
    for earlier, later in neighbours:
        views[later] = _carried(views[later], views[earlier], sorts, backwards=False)
    for earlier, later in reversed(neighbours):
        views[earlier] = _carried(views[earlier], views[later], sorts, backwards=True)
    return [Scene(view, scene.lead) for view, scene in zip(views, scenes, strict=True)]


def unread_seat(view: View) -> Seat | None:
    """The first hand with a card whose rank is not known. While the player decides, the hole card need not be."""
    for seat in view.seats:
        hole_card_unread = seat is view.dealer and view.phase is Phase.DECISION and view.up
        if not seat.legible and not hole_card_unread:
            return seat
    return None


def is_plain(view: View) -> bool:
    return bool(view.cards) and not view.still.obscured and not unread_seat(view)


def plain_tables(scenes: Sequence[Scene[View]]) -> list[Scene[View]]:
    """The scenes with cards on the table, less those that are hard to read and that another makes up for."""
    plain_result = any(scene.view.phase is Phase.IDLE and is_plain(scene.view) for scene in scenes)
    needless = []
    for place, scene in enumerate(scenes):
        view = scene.view
        if is_plain(view):
            if view.phase is Phase.BUSY and any(BACK in hand.cards for hand in view.hands) and plain_result:
                needless.append(scene)
        elif (
            not view.cards
            or view.phase is Phase.BUSY
            or (view.phase is Phase.IDLE and plain_result)
            or (view.phase is Phase.DECISION and _is_read_again(scenes[place + 1 :]))
        ):
            needless.append(scene)
    return without(scenes, needless)


def _is_read_again(later: Sequence[Scene[View]]) -> bool:
    return bool(later) and later[0].view.phase is Phase.DECISION and not later[0].presses
