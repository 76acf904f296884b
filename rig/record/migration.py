"""Brings the lines of a format-1 journal up to format 2.

Format 1 said only in words how a run ended, and that a script was not followed. This is the one place that reads
those sentences. They are quoted here as format 1 wrote them, and must never follow a change of wording elsewhere.
"""

import re
from typing import Any

from rig.schema.journal import JOURNAL_FORMAT, Ending

Line = dict[str, Any]

_STOPPED = "stopped by the operator"
_NO_CREDITS = "the credits ran out"
_LIMIT = re.compile(r"the limit of \S+ minutes was reached|another round could pass the spend limit of \S+")
_UNCONFIRMED = re.compile(r"`.*` was not confirmed in \d+ s")
_DID_NOT_FIT = re.compile(r"the script's \S+ did not fit what was lit; the strategy played on")
_ENDED_EARLY = re.compile(r"the round ended before the script's .+")
_PLAYING_COMMANDS = ("demo", "run", "pytest")


class Migration:
    """Takes one journal's lines in order. A resumed run may change format at a `resume` line."""

    def __init__(self) -> None:
        self._format = JOURNAL_FORMAT
        self._played = False
        self._scripted = False
        self._stacked = False

    def upgrade(self, line: Line) -> Line:
        """Returns the line as format 2 would have it."""
        event = line.get("event")
        if event in ("start", "table-start", "stations", "resume"):
            self._format = line.get("format", 1)
        if self._format != 1:
            return line

        if event in ("start", "table-start"):
            self._played = line.get("command") in _PLAYING_COMMANDS
            sources = line.get("sources")
            self._scripted = isinstance(sources, dict) and "script" in sources
            return line | {"format": JOURNAL_FORMAT, "event": "start"}
        if event == "stations":
            return line | {"format": JOURNAL_FORMAT, "folders": ["cabinet", "table"]}
        if event == "resume":
            return line | {"format": JOURNAL_FORMAT}
        if event == "plan":
            self._played = True
            self._stacked = bool(line.get("deck"))
        if event == "note" and self._left_the_script(str(line.get("text"))):
            return line | {"event": "off-script"}
        if event == "end":
            kept = {key: value for key, value in line.items() if key != "rig_error"}
            return kept | {"ending": self._ending(line)}
        return line

    def _left_the_script(self, note: str) -> bool:
        if _DID_NOT_FIT.fullmatch(note):
            return True
        # With cards that nobody chose, a round may well end before its steps do.
        return self._stacked and _ENDED_EARLY.fullmatch(note) is not None

    def _ending(self, end: Line) -> Ending:
        reason = str(end.get("reason"))
        if end.get("rig_error"):
            return Ending.RIG_ERROR
        if reason == _NO_CREDITS:
            return Ending.NO_CREDITS
        if reason == _STOPPED and self._played:
            return Ending.STOPPED
        if _UNCONFIRMED.fullmatch(reason):
            return Ending.STOPPED
        if self._scripted and _LIMIT.fullmatch(reason):
            return Ending.LIMIT
        # Format 1 did not say whether a watch was of a film, so a watch that was stopped is taken as a live one.
        return Ending.FINISHED
