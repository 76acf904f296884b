"""rig rules: ask the rules engine directly."""

import json
import sys
from collections.abc import Callable
from dataclasses import asdict
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any

import typer

from rig.cli.common import Json, RulesName, amount, console, print_json, print_table
from rig.errors import InputError
from rig.files.settings import load_rules
from rig.files.text import MEGABYTE, read_text
from rig.games.blackjack import edge as edges
from rig.games.blackjack import engine as blackjack
from rig.games.blackjack import strategy as strategies
from rig.games.blackjack.script import parse_action
from rig.games.blackjack.settings import Rules
from rig.report import plots
from rig.schema.cards import parse_cards, words
from rig.schema.money import CENT, parse_bet, show

LARGEST_BATCH = 200 * MEGABYTE
CLAIMED_WIN_RATE = "42.22%"
"""What the Surrender Deluxe text says."""
CapBet = Annotated[
    str | None, typer.Option("--bet", metavar="AMOUNT", help="Matters where a cap bars doubling or splitting.")
]
app = typer.Typer(help="Ask the rules engine directly.", no_args_is_help=True)


def _round(rules: Rules, entry: dict[str, Any]) -> dict[str, Any]:
    readers: dict[str, Callable[[Any], Any]] = {
        "bet": parse_bet,
        "deck": parse_cards,
        "actions": lambda text: [parse_action(word) for word in words(text or "")],
    }
    values: dict[str, Any] = {}
    for key in entry.keys() - readers.keys():
        raise InputError(f"unknown key {key!r}; the keys are {', '.join(readers)}")
    for key, read in readers.items():
        if entry.get(key) is None and key != "actions":
            raise InputError(f"{key} is missing")
        try:
            values[key] = read(entry.get(key))
        except InputError as error:
            raise InputError(f"{key}: {error}") from None
    played = blackjack.play(rules, **values)
    return {
        "staked": show(played.settlement.staked),
        "returned": show(played.settlement.returned),
        "hands": played.hands,
        "dealer": played.dealer,
        "offered": played.offered,
    }


def _batch(rules: Rules, path: Path) -> None:
    """A bad line is answered with an error, so that answers and lines stay in step."""
    lines = sys.stdin if str(path) == "-" else read_text(path, LARGEST_BATCH).split("\n")
    failed = False
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            entry = json.loads(line, parse_float=Decimal)
            if not isinstance(entry, dict):
                raise InputError("expected a JSON object with bet, deck and actions")
            print_json(_round(rules, entry))
        except (ValueError, RecursionError) as error:
            cause = f"not JSON ({error.msg})" if isinstance(error, json.JSONDecodeError) else str(error)
            print_json({"error": cause, "line": number})
            console(stderr=True).print(f"error: {path}, line {number}: {cause}")
            failed = True
    raise typer.Exit(2 if failed else 0)


@app.command()
def play(
    rules: RulesName = "sd-blackjack",
    bet: Annotated[str | None, typer.Option(metavar="AMOUNT")] = None,
    deck: Annotated[str | None, typer.Option(metavar="CARDS", help='From the top, as in "8S 6D 8H TC".')] = None,
    actions: Annotated[
        str, typer.Option(metavar="LIST", help="hit stand double split surrender insure decline even_money")
    ] = "",
    batch: Annotated[
        Path | None, typer.Option(metavar="FILE", help="JSON lines with bet, deck and actions; - is standard input.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Play one round from a known deck."""
    if batch and (bet or deck or actions):
        raise InputError("--batch takes the bet, the deck and the actions from its lines")
    if batch:
        return _batch(load_rules(rules), batch)
    answer = _round(load_rules(rules), {"bet": bet, "deck": deck, "actions": actions})
    if as_json:
        return print_json(answer)
    lines = [f"player    {' '.join(hand)}" for hand in answer["hands"]] + [f"dealer    {' '.join(answer['dealer'])}"]
    lines += [f"offered   {' '.join(options)}" for options in answer["offered"]]
    console().print(*lines, f"staked    {answer['staked']}", f"returned  {answer['returned']}", sep="\n")


@app.command()
def edge(rules: RulesName = "sd-blackjack", bet: CapBet = None, as_json: Json = False) -> None:
    """The house edge, and the win, push and loss rates, under best play."""
    figures = edges.edge(load_rules(rules), amount("--bet", bet) or CENT)
    if as_json:
        return print_json(asdict(figures))
    claim = f"  (the game's text claims {CLAIMED_WIN_RATE})" if rules == "surrender-deluxe" else ""
    lines = [f"house edge  {figures.house_edge:.4%}", f"win         {figures.win:.2%}{claim}"]
    lines += [f"push        {figures.push:.2%}", f"loss        {figures.loss:.2%}"]
    console().print(*lines, *(f"not allowed for: {setting}" for setting in figures.left_out), sep="\n")


@app.command()
def strategy(
    rules: RulesName = "sd-blackjack",
    bet: CapBet = None,
    draw: Annotated[Path | None, typer.Option(metavar="FILE", help="Also draw the chart, as PNG.")] = None,
    as_json: Json = False,
) -> None:
    """The best-play chart."""
    chart = strategies.chart(load_rules(rules), amount("--bet", bet) or CENT)
    if draw:
        try:
            draw.write_bytes(plots.strategy_plot(chart, f"Best play: {Path(rules).stem}"))
        except OSError as error:
            raise InputError(f"{draw}: {error.strerror}") from error
    ups = [strategies.card_of(up)[0] for up in strategies.UP_CARDS]
    if as_json:
        return print_json({hand: dict(zip(ups, plays.values(), strict=True)) for hand, plays in chart.items()})
    print_table(
        ["", *ups], [[hand, *(plots.LETTERS[play] for play in plays.values())] for hand, plays in chart.items()]
    )
    console().print("  ".join(f"{letter} {name}" for name, letter in plots.LETTERS.items()))
