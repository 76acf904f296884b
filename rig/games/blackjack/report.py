"""Blackjack's part of the report: the rounds, and the rules that they were judged by."""

from rig.games.blackjack.settings import Rules
from rig.report.pages import render_part
from rig.report.write import Section
from rig.schema.result import Result

ROUNDS_SHOWN = 2000
"""Past this the page lists only the rounds that did not pass; `result.json` has them all."""


def section(rules: Rules, result: Result) -> Section:
    rounds = list(result.round_list)
    if len(rounds) > ROUNDS_SHOWN:
        rounds = [round for round in rounds if round.verdict != "pass"][:ROUNDS_SHOWN]
    values = rules.model_dump(mode="json", exclude={"format", "base", "open"})
    values["bonus"] = ", ".join(f"{bonus.name} pays {bonus.pays}" for bonus in rules.bonus) or None
    settings = [(name, values[name], rules.source(name)) for name in Rules.model_fields if name in values]
    html = render_part(
        "rig.games.blackjack",
        "rounds.html",
        played=result.rounds.played,
        rounds=rounds,
        settings=settings,
        has_text=rules.has_text,
        procedure=result.procedure,
    )
    return Section(html)
