"""Holds the meters typed from two audit tickets against the rounds that were seen between them."""

from dataclasses import dataclass
from decimal import Decimal

from rig.schema.money import show
from rig.schema.result import Result
from rig.schema.visit import Ticket

_TITLES = {"coin_in": "Coin in", "coin_out": "Coin out", "games": "Games played"}


@dataclass(frozen=True)
class TicketLine:
    meter: str
    before: str
    after: str
    rise: str
    seen: str
    agrees: bool | None
    """None where some play was not judged, so that the two cannot be compared."""


def compare_tickets(before: Ticket | None, after: Ticket | None, result: Result) -> list[TicketLine]:
    lines, metered = [], [round.metered for round in result.round_list]
    whole = all(metered) and not result.rounds.inconclusive and not result.partial_rounds
    for meter, title in _TITLES.items():
        first, last = (getattr(ticket, meter, None) for ticket in (before, after))
        if first is None and last is None:
            continue
        rise = None if first is None or last is None else last - first
        seen = sum((due[meter] for due in metered if due), Decimal(0))
        cells = ["" if n is None else f"{n:.0f}" if meter == "games" else show(n) for n in (first, last, rise, seen)]
        lines.append(
            TicketLine(title, cells[0], cells[1], cells[2], cells[3], rise == seen if whole and cells[2] else None)
        )
    return lines
