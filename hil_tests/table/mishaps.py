"""What goes wrong with the evidence at a real table while the game itself stays sound. Each rewrites a journal."""

from rig.schema.cards import DECK
from rig.table.schema.events import Gap, TableCard, ZoneReading


def _stills(events, rng, share):
    return {number for number in {e.still for e in events if e.event == "table-reading"} if rng.random() < share}


def _rewritten(events, chosen, change):
    """`change` takes a still's number, a zone's name and its reading."""
    return [
        e.model_copy(update={"zones": {z: change(e.still, z, r) for z, r in e.zones.items()}})
        if e.event == "table-reading" and e.still in chosen
        else e
        for e in events
    ]


def _some_zones(events, rng, share, each):
    zones = next(e.zones for e in events if e.event == "table-reading")
    return {n: {z for z in zones if rng.random() < each} for n in sorted(_stills(events, rng, share))}


def missed_stills(events, rng):
    lost = _stills(events, rng, rng.choice([0.1, 0.3, 0.6]))
    return [e for e in events if e.event != "table-reading" or e.still not in lost]


def arms(events, rng):
    hidden = _some_zones(events, rng, 0.4, 0.4)
    return _rewritten(events, hidden, lambda n, z, r: ZoneReading(covered=True) if z in hidden[n] else r)


def unnoticed_arms(events, rng):
    """A sleeve of the cloth's colour: the zone reads as empty."""
    hidden = _some_zones(events, rng, 0.15, 0.3)
    return _rewritten(events, hidden, lambda n, z, r: ZoneReading() if z in hidden[n] else r)


def hidden_chips(events, rng):
    hidden = _some_zones(events, rng, 0.4, 0.2)

    def one_less(n, zone, reading):
        if zone not in hidden[n] or sum(reading.chips.values()) < 2:
            return reading
        colour = sorted(reading.chips)[n % len(reading.chips)]
        chips = reading.chips | {colour: reading.chips[colour] - 1}
        return reading.model_copy(update={"chips": {c: count for c, count in chips.items() if count}})

    return _rewritten(events, hidden, one_less)


def unread_cards(events, rng):
    hidden = _some_zones(events, rng, 0.3, 0.5)

    def spoilt(n, zone, reading):
        if zone not in hidden[n] or not reading.cards:
            return reading
        cards, place = list(reading.cards), n % len(reading.cards)
        cards[place : place + 1] = [TableCard(card="??", confidence=0, at=cards[place].at)] * (n % 2)
        return reading.model_copy(update={"cards": tuple(cards)})

    return _rewritten(events, hidden, spoilt)


def clipped_indices(events, rng):
    """A cuff turns the first board card's index into another, which is read beside its other corner or alone."""
    chosen = {n: (rng.choice(DECK), rng.random() < 0.5) for n in sorted(_stills(events, rng, 0.15))}

    def misread(n, zone, reading):
        if zone != "board" or len(reading.cards) < 4:
            return reading
        (name, beside), first = chosen[n], reading.cards[0].model_copy(update={"corners": 1})
        cards = (*[first] * beside, first.model_copy(update={"card": name}), *reading.cards[1:])
        return reading.model_copy(update={"cards": cards})

    return _rewritten(events, chosen, misread)


def forgotten_entries(events, rng):
    share = rng.choice([0.03, 0.1])
    return [e for e in events if e.event != "entry" or rng.random() > share]


def late_entries(events, rng):
    delay = rng.uniform(1, 4.5)
    return sorted(
        (e.model_copy(update={"t": e.t + delay}) if e.event == "entry" else e for e in events), key=lambda e: e.t
    )


def log_out_of_step(events, rng):
    delay = rng.choice([-1, 1]) * rng.uniform(10, 200)
    return sorted(
        (e.model_copy(update={"t": e.t + delay}) if e.event == "entry" else e for e in events), key=lambda e: e.t
    )


def keypad_unplugged(events, rng):
    since = rng.uniform(0, events[-1].t)
    until = since + rng.uniform(5, 300)
    kept = [e for e in events if e.event != "entry" or not since <= e.t <= until]
    return sorted([*kept, Gap(t=until, since=since, cause="the keypad was silent")], key=lambda e: e.t)


def joined_late(events, rng):
    return events[rng.randrange(len(events) // 2) :]


def camera_away(events, rng):
    since = rng.uniform(0, events[-1].t)
    until = since + rng.uniform(5, 300)
    kept = [e for e in events if e.event != "table-reading" or not since <= e.t <= until]
    return sorted([*kept, Gap(t=until, since=since, cause="the camera sent no frame")], key=lambda e: e.t)


MISHAPS = (
    *(missed_stills, arms, unnoticed_arms, hidden_chips, unread_cards, clipped_indices, camera_away),
    *(forgotten_entries, late_entries, log_out_of_step, keypad_unplugged, joined_late),
)
