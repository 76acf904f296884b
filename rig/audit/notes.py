"""What the checks of one round write down."""

from dataclasses import dataclass, field
from typing import Literal

from rig.audit.clauses import Topic
from rig.games.blackjack.settings import Rules
from rig.schema.result import Exhibit


@dataclass(frozen=True)
class Breach:
    topic: Topic
    expected: str
    observed: str
    context: str
    exhibits: tuple[Exhibit, ...]
    settings: tuple[str, ...] = ()
    """Those that the expectation rests on."""
    assumed: bool = False
    """The rule text is silent, whatever the settings."""

    def kind(self, rules: Rules) -> Literal["rule", "profile"]:
        in_text = all(setting in Rules.model_fields and rules.source(setting) == "text" for setting in self.settings)
        return "rule" if in_text and not self.assumed else "profile"

    @property
    def summary(self) -> str:
        return f"{self.context}, expected {self.expected}, shown {self.observed}"


@dataclass
class Notes:
    breaches: list[Breach] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    advisories: list[tuple[Topic | None, str]] = field(default_factory=list)
    checked: set[Topic] = field(default_factory=set)
    cases: set[str] = field(default_factory=set)

    def fail(self, breach: Breach) -> None:
        """A fault that stays on the screen for several decisions is one finding."""
        if not any(earlier.topic == breach.topic and earlier.expected == breach.expected for earlier in self.breaches):
            self.breaches.append(breach)
        self.checked.add(breach.topic)

    def doubt(self, reason: str) -> None:
        if reason not in self.doubts:
            self.doubts.append(reason)

    def withdraw(self, reason: str) -> None:
        """Turn the breaches into a doubt: there is an innocent explanation."""
        if self.breaches:
            self.doubt(f"{reason} (otherwise: {self.breaches[0].summary})")
            self.breaches.clear()


class Unjudgeable(Exception):
    """The round's course could not be made out."""


def listed(cards: tuple[str, ...] | list[str]) -> str:
    return " ".join(cards) or "no cards"
