"""One station in a run, as the run page shows it."""

import base64
from collections import deque
from typing import Any

from rig.console import overlay
from rig.console.readings import display
from rig.run.station import StationBench
from rig.schema.journal import SavedFrame
from rig.stations import TABLE
from rig.table.schema.events import Entry

News = dict[str, Any]
ROUNDS_SENT = 100
FINDINGS_SENT = 20
ENTRIES_SENT = 6


class LiveStation:
    def __init__(self, at: StationBench[Any], folder: str) -> None:
        """`folder` is where its frames are, within the run's folder."""
        self.kind = at.station.kind
        self.folder = folder
        self.picture: bytes | None = None
        self.rounds: list[News] = []
        self._station = at.station
        self._profile = at.profile
        self._started = False
        self._findings: list[News] = []
        self._coverage: dict[str, int] = {}
        self._entries: deque[str] = deque(maxlen=ENTRIES_SENT)
        self._look: SavedFrame | None = None
        self._shown: News = {"marks": [], "now": {}}

    def _hear(self, line: News) -> None:
        if line["event"] == "start":
            self._started = True
            return
        event = self._station.events.validate_python(line)
        if isinstance(event, SavedFrame):
            self._look = event.with_unchanged(self._look)
            shown = display(self._look, self._profile)
            self._shown |= {"now": shown.now, "marks": shown.marks}
        elif isinstance(event, Entry):
            self._entries.append(str(event))

    def take(self, news: News) -> None:
        """Takes one line of what the run tells; see `rig.run.remote`."""
        if "picture" in news:
            self.picture = base64.b64decode(news["picture"])
            self._shown["size"] = news["size"]
        if "prompt" in news:
            self._shown["prompt"] = news["prompt"]
        if news.get("event"):
            self._hear(news["event"])
            self.rounds += news["rounds"]
            self._findings += [overlay.with_marks(finding, self._profile) for finding in news["findings"]]
            self._coverage = news["coverage"]

    def state(self) -> News | None:
        """Returns None until the run has started."""
        if not self._started:
            return None
        clauses = [
            {"clause": clause, "title": title, "checked": self._coverage.get(clause, 0)}
            for clause, title in self._station.clause_titles(self._profile).items()
        ]
        return self._shown | {
            "machine": self._profile.name,
            "folder": self.folder,
            "table": self._station is TABLE,
            "entries": list(self._entries),
            "rounds": self.rounds[-ROUNDS_SENT:],
            "findings": self._findings[-FINDINGS_SENT:],
            "clauses": clauses,
        }
