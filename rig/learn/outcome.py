"""Stores what was learnt: the profile, the pictures of any questions, and a summary."""

import json
from dataclasses import dataclass
from pathlib import Path

from rig.files import writer
from rig.learn.draft import profile_of
from rig.learn.learner import Learning
from rig.schema.money import show
from rig.schema.result import total
from rig.stations import CABINET

SUMMARY = "learning.json"
_BOXES = "Boxes are [left, top, width, height], in the pixels of the straightened screen."
_PROVED = f"Learnt by `rig learn`, and proved on fresh rounds. It may be edited.\n{_BOXES}"
_UNPROVED = f"Learnt by `rig learn`, but NOT proved: see its questions.\n{_BOXES}"


@dataclass(frozen=True)
class Learnt:
    learning: Learning
    folder: Path
    pictures: list[Path]
    """One for each question."""
    profile: Path | None = None
    """None if too little was learnt to write one."""
    earlier: Path | None = None
    """Where the profile that was there before has been kept."""

    @property
    def unchecked(self) -> list[str]:
        """What a machine may show, and the profile lacks. A display that is nearly always wrong is not recognised."""
        if self.learning.settings is None:
            return []
        rules = self.learning.settings["rules"]
        parts = CABINET.kit_for(rules).primer(rules).optional_parts
        regions = profile_of(self.learning.settings).regions()
        return [part for part, ends in parts.items() if not any(name.endswith(ends) for name in regions)]

    def summary(self) -> dict[str, object]:
        learning = self.learning
        results = [proof.result for proof in learning.proofs]
        return {
            "proved": learning.proved,
            "profile": self.profile and str(self.profile),
            "earlier_profile": self.earlier and str(self.earlier),
            "folder": str(self.folder),
            "rounds": total([result.rounds for result in results]).model_dump(),
            "staked": show(learning.staked),
            "findings": [finding.model_dump(mode="json") for result in results for finding in result.findings],
            "unmet": learning.unmet,
            "unchecked": self.unchecked,
            "questions": [
                {"text": question.text, "setting": question.setting, "picture": str(picture)}
                for question, picture in zip(learning.questions, self.pictures, strict=True)
            ],
        }


def _store_profile(learning: Learning, profile: Path, folder: Path) -> tuple[Path | None, Path | None]:
    """Returns where it went, and where any earlier one is kept. One that is not proved never replaces another."""
    if learning.settings is None:
        return None, None
    heading, earlier = _UNPROVED, None
    if learning.proved:
        heading, earlier = _PROVED, writer.set_aside(profile)
    elif profile.exists():
        profile = folder / profile.name
    writer.write(profile, writer.render(None, heading, learning.settings))
    return profile, earlier


def stored(learning: Learning, profile: Path, folder: Path) -> Learnt:
    pictures = [folder / f"question-{number}.png" for number in range(1, len(learning.questions) + 1)]
    for picture, question in zip(pictures, learning.questions, strict=True):
        question.save_picture(picture)
    learnt = Learnt(learning, folder, pictures, *_store_profile(learning, profile, folder))
    writer.write(folder / SUMMARY, json.dumps(learnt.summary(), indent=1))
    return learnt
