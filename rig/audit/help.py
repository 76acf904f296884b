"""The help pages, against the options that were seen and the payouts that were checked."""

import re
from collections.abc import Collection, Sequence

from rig.audit.notes import Breach, Notes
from rig.games.blackjack.profile import Profile
from rig.schema.journal import HelpPage
from rig.schema.money import ratio
from rig.schema.result import Exhibit

TERMS = {
    "double": ("double",),
    "split": ("split",),
    "surrender": ("surrender",),
    "insure": ("insurance", "insure"),
    "even_money": ("even money",),
}
_ADVERTISED = {"natural_pays": r"(?:blackjack|natural)", "insurance_pays": r"insurance"}


def _squeezed(text: str) -> str:
    return re.sub(r"[^\w:\n]", "", text.casefold())


def check_help(pages: Sequence[HelpPage], offered: Collection[str], profile: Profile) -> Notes:
    notes = Notes()
    exhibits = tuple(Exhibit(frame=frame, corners=page.corners) for page in pages for frame in page.frames)
    everything = _squeezed("".join(text for page in pages for text in page.texts)).replace("\n", "")
    wanted = {name: TERMS[name] for name in TERMS if name in offered} | {
        bonus.name: (bonus.name,) for bonus in profile.rules.bonus
    }
    missing = [
        name
        for name, terms in wanted.items()
        if not any(_squeezed(term) in everything for term in profile.help_terms.get(name, terms))
    ]
    if len(everything) < 80 or (
        missing and (len(missing) == len(wanted) > 1 or any(page.unread_lines for page in pages))
    ):
        notes.doubt("the help pages could not be read in full")
        return notes
    for name in missing:
        notes.fail(
            Breach(
                "help",
                f"{name} to be explained",
                "no mention of it",
                "the help pages",
                exhibits,
                assumed=profile.rules.base != "sd-blackjack",
            )
        )
    for page in pages:
        for setting, subject in _ADVERTISED.items():
            pattern = rf"{subject}(?:(?!blackjack|insurance|win)\D){{0,30}}?pays(\d+)(?:to|:)([1-9]\d*)"
            readings = {tuple(re.findall(pattern, _squeezed(text))) for text in page.texts}
            odds = getattr(profile.rules, setting)
            for wins, stake in readings.pop() if len(readings) == 1 else ():
                if ratio(f"{wins}:{stake}") != ratio(odds):
                    context = f"the help page's odds for {setting.removesuffix('_pays')}"
                    notes.fail(Breach("help", odds, f"{wins}:{stake}", context, exhibits, (setting,)))
    notes.checked.add("help")
    return notes
