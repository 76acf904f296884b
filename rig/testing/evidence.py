"""What a test's runs leave, and what their verdicts mean for the test."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from rig.errors import RigError
from rig.schema import result as stored
from rig.testing.api import Finding, Inconclusive, MachineFault


def fault(findings: list[stored.Finding], folder: Path) -> MachineFault:
    return MachineFault(
        [Finding(f.round, f.clause, f.expected, f.observed, f.summary, folder / f.frame) for f in findings]
    )


def raise_unless_passed(result: stored.Result, folder: Path) -> None:
    if result.findings:
        raise fault(list(result.findings), folder)
    if result.rig_error:
        raise RigError(result.rig_error)
    for round in result.round_list:
        if round.verdict != "pass":
            raise Inconclusive(f"round {round.round}: {'; '.join(round.reasons)}")
    if result.verdict != "pass":
        raise Inconclusive(result.reason)


@dataclass
class Evidence:
    root: Path
    test: str
    files: list[Path] = field(default_factory=list)
    """Each run's report, and its findings' pictures."""

    def new_folder(self) -> Path:
        stem = re.sub(r"[^\w.-]+", "-", self.test, flags=re.ASCII).strip("-.")[-80:] or "test"
        self.root.mkdir(parents=True, exist_ok=True)
        folder = self.root / stem
        number = 1
        while True:
            try:
                folder.mkdir()
                return folder
            except FileExistsError:
                number += 1
                folder = self.root / f"{stem}-{number}"

    def add(self, result: stored.Result, folder: Path) -> None:
        self.files += [folder / "report.html", *(folder / finding.frame for finding in result.findings[:10])]
