"""Draw poker, as the cabinet station is handed it."""

from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

from rig.cabinet import scripts
from rig.cabinet.kit import BenchAbilities
from rig.cabinet.script import PlannedRound
from rig.errors import InputError
from rig.files import toml
from rig.games.draw_poker import report
from rig.games.draw_poker.files import load_rules
from rig.games.draw_poker.game import DrawPoker
from rig.games.draw_poker.primer import DrawPokerPrimer
from rig.games.draw_poker.profile import Profile
from rig.games.draw_poker.script import Script, ScriptedRound, check_round
from rig.games.draw_poker.settings import BUILT_IN, GAME, Rules
from rig.games.draw_poker.suites import load_suite
from rig.report.section import Section
from rig.schema.result import Result


class DrawPokerKit:
    profile_type = Profile
    script_type = Script
    bases = (GAME,)

    def game(self, profile: Profile) -> DrawPoker:
        return DrawPoker(profile)

    def script(self, profile: Profile, file: Path | None, suite: str | None, bench: BenchAbilities) -> Script | None:
        chosen = scripts.chosen_script(Script, file, suite, lambda name: load_suite(name, profile))
        if chosen is None:
            return None
        script, source = chosen
        scripts.check_each(script.round, source, lambda scripted: check_round(scripted, profile, bench))
        return script

    def check_round(self, profile: Profile, scripted: PlannedRound, bench: BenchAbilities) -> None:
        check_round(scripted, profile, bench)

    def check_bet(self, profile: Profile, bet: Decimal | None) -> None:
        check_round(ScriptedRound(bet=bet), profile, BenchAbilities(can_stack=False, may_cash_out=False))

    def check_playable(self, profile: Profile, may_cash_out: bool) -> None:
        scripts.check_playable(profile, may_cash_out, needed=("deal",))

    def with_rules(self, profile: Profile, name: str) -> Profile:
        rules = load_rules(name)
        if rules is None:
            raise InputError(
                f'{name}: not rules of draw poker; give one of {", ".join(BUILT_IN)}, or a file with base = "{GAME}"'
            )
        return profile.model_copy(update={"rules": rules})

    def declared_rules(self, rules: Mapping[str, Any], path: Path, text: str) -> dict[str, Any]:
        toml.validate(Rules, dict(rules), path, text)
        return {key: value for key, value in rules.items() if key != "format"}

    def primer(self, rules: Mapping[str, Any]) -> DrawPokerPrimer:
        return DrawPokerPrimer(Rules.model_validate(rules))

    def section(self, profile: Profile, result: Result) -> Section:
        return report.section(profile, result)
