"""A cabinet or a table in a run, as the run page shows it."""

import base64
from typing import Any

from rig.audit.clauses import CLAUSES
from rig.cabinet.still import amount
from rig.console import overlay
from rig.games.blackjack.profile import Profile
from rig.schema.journal import Look, Start
from rig.schema.money import show
from rig.table.audit.auditor import CLAUSES as TABLE_CLAUSES
from rig.table.schema.events import Entry, TableLook, TableStart
from rig.table.schema.profile import TableProfile

News = dict[str, Any]
ROUNDS_SENT, FINDINGS_SENT, ENTRIES_SENT = 100, 20, 6


class Station:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        """Where its frames are, within the run's folder."""
        self.picture: bytes | None = None
        self.rounds: list[News] = []
        self._profile: Profile | TableProfile | None = None
        self._findings: list[News] = []
        self._coverage: dict[str, int] = {}
        self._entries: list[str] = []
        self._table: TableLook | None = None
        self._shown: News = {"marks": [], "now": {}}

    def _see_screen(self, look: Look, profile: Profile) -> None:
        reading = look.reading
        hands = [" ".join(card.card for card in hand.cards) for hand in reading.rows.values()]
        now = {"dealer": hands[0], "player": " | ".join(hands[1:])}
        for name, meter in profile.meters:
            if meter:
                now[name] = (
                    "?" if (shown := amount(reading.texts[f"meters.{name}"].text, meter)) is None else show(shown)
                )
        self._shown |= {"now": now, "marks": overlay.reading_marks(reading, profile)}

    def _see_table(self, look: TableLook, profile: TableProfile) -> None:
        """A look has only the zones that changed."""
        self._table = look.model_copy(update={"zones": (self._table.zones if self._table else {}) | look.zones})
        read = overlay.by_zone(self._table.zones)
        now = {
            name: read.get(zone, ("",))[0]
            for name, zone in (("seat 1", "seat1.cards"), ("board", "board"), ("seat 2", "seat2.cards"))
        }
        self._shown |= {"now": now, "marks": overlay.table_marks(self._table, profile)}

    def _hear(self, event: News) -> None:
        kind, profile = event["event"], self._profile
        if kind in ("start", "table-start"):
            self._profile = (Start if kind == "start" else TableStart).model_validate(event).profile
        elif kind == "reading" and isinstance(profile, Profile):
            self._see_screen(Look.model_validate(event), profile)
        elif kind == "table-reading" and isinstance(profile, TableProfile):
            self._see_table(TableLook.model_validate(event), profile)
        elif kind == "entry":
            self._entries = [*self._entries[1 - ENTRIES_SENT :], str(Entry.model_validate(event))]

    def take(self, news: News) -> None:
        if "picture" in news:
            self.picture, self._shown["size"] = base64.b64decode(news["picture"]), news["size"]
        if "prompt" in news:
            self._shown["prompt"] = news["prompt"]
        if news.get("event"):
            self._hear(news["event"])
            self.rounds += news["rounds"]
            self._findings += [overlay.with_marks(f, self._profile) for f in news["findings"] if self._profile]
            self._coverage = news["coverage"]

    def state(self) -> News | None:
        if (profile := self._profile) is None:
            return None
        titles = (
            {clause.id: clause.title for clause in CLAUSES[profile.rules.base]}
            if isinstance(profile, Profile)
            else {str(clause): title for clause, (title, _) in TABLE_CLAUSES.items()}
        )
        return self._shown | {
            "machine": profile.name,
            "folder": self.folder,
            "table": isinstance(profile, TableProfile),
            "entries": self._entries,
            "rounds": self.rounds[-ROUNDS_SENT:],
            "findings": self._findings[-FINDINGS_SENT:],
            "clauses": [
                {"clause": c, "title": title, "checked": self._coverage.get(c, 0)} for c, title in titles.items()
            ],
        }
