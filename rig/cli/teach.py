"""rig teach."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import typer

from rig.cli.common import Models, console
from rig.errors import InputError
from rig.schema.cards import BACK, DECK, JOKER, parse_card
from rig.training.lesson import LessonRequest, teach_deck
from rig.training.teach import Pile

_PASS = "-"


def _ask(number: int, pile: Pile) -> str | None:
    """Returns the card that the user names, or None if they pass."""
    guess = _PASS
    if pile.guesses:
        guess, _ = pile.guesses.most_common(1)[0]
    while True:
        typed = input(f"card {number}, seen {pile.seen} time(s) [{guess}]: ").strip()
        answer = (typed or guess).lower()
        if answer == _PASS:
            return None
        if answer in (BACK, JOKER):
            return answer
        try:
            return parse_card(answer)
        except InputError as error:
            console(stderr=True).print(f"{error}; or back, joker, or - to pass")


def _name_piles(piles: Sequence[Pile], picture: Path) -> Iterator[tuple[Pile, str]]:
    console().print(f"{len(piles)} cards to name. Open {picture}. Enter takes the guess in brackets, and - passes.")
    try:
        for number, pile in enumerate(piles, 1):
            if card := _ask(number, pile):
                yield pile, card
    except (EOFError, KeyboardInterrupt):
        console().print("\nStopped early; the names so far are kept.")


def teach(
    profile_file: Annotated[Path, typer.Argument(metavar="PROFILE", help="The machine's profile.")],
    sources: Annotated[
        list[Path], typer.Argument(metavar="FRAMES...", help="Run folders, pictures of the screen, or folders of them.")
    ],
    models: Models = None,
) -> None:
    """Teach a machine's odd card artwork, from frames that show it."""
    deck = teach_deck(LessonRequest(profile_file=profile_file, sources=sources, models=models, name_piles=_name_piles))
    if deck is None:
        console().print("No card was seen that is not taught already.")
        return
    console().print(f"Stored {deck.path}: {len(DECK) - len(deck.missing)} of {len(DECK)} cards.")
    if deck.missing:
        console().print(f"Rounds with {' '.join(deck.missing)} will be inconclusive; teach again from such a run.")
