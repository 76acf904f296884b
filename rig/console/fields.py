"""Checks what the set-up pages send, and says what is wrong by the step and the words on the page."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, Field, ValidationError

from rig.console.questions import QUESTIONS
from rig.errors import InputError
from rig.files import toml
from rig.filing import BadDetail
from rig.games.blackjack.settings import Rules
from rig.games.draw_poker import settings as poker
from rig.schema.bench import POINTER
from rig.schema.visit import LONGEST_TEXT, TITLES

M = TypeVar("M", bound=BaseModel)
_TITLES = {
    "camera.source": ("Camera", "Camera, stream or film"),
    "camera.region": ("Camera", "Region"),
    "camera": ("Camera", ""),
    "actuator.spend_limit": ("Save", "The most that one run may stake"),
    "actuator.options": ("Controls", "Relays"),
    "actuator": ("Controls", ""),
    "sas": ("Save", "SAS port"),
    "stacker": ("Save", "Address that stacks the deck"),
    "keypad.port": ("House", "Dealer's keypad"),
    "keypad": ("Keypad", ""),
    "name": ("Save", "Name"),
    "habits.fixed_bet": ("Layout", "With no bet meter, the bet is"),
    "rules.denomination": ("Rules", "What is one coin worth?"),
    "rules.blinds": ("House", "What are the first blinds?"),
    "rules.wager_limit": ("House", "What is the largest wager?"),
    "rules.chips": ("House", "How many chips does each player start with?"),
    "rules.clock_tolerance": ("House", "By how many seconds may the blind clock be off?"),
    **{f"rules.{key}": ("Rules", question) for key, question in QUESTIONS.items()},
}
"""The step and the label of each setting that is typed."""
_STEPS = {"buttons": "Buttons", "phrases": "Phrases", "chips": "Chips", "wager_chips": "Chips", "rules": "Rules"}
_EXPECTED = {
    "int_type": "a whole number",
    "int_parsing": "a whole number",
    "int_from_float": "a whole number",
    "tuple_type": "whole numbers, with commas between them",
    "float_type": "a number",
    "string_too_short": "an answer",
    "missing": "an answer",
}


def _label(place: toml.Place) -> str:
    keys = [part for part in place if isinstance(part, str)]
    if not keys:
        return ""
    step, title = _TITLES.get(".".join(keys[:2])) or _TITLES.get(keys[0]) or (None, None)
    if step is None:
        step, title = _STEPS.get(keys[0], "Layout"), " ".join(keys[:2]).replace("_", " ")
    if not title:
        return f"{step}: "
    return f"{step}, “{title}”: "


def _in_words(model: type[BaseModel], error: Mapping[str, Any], under: toml.Place) -> str:
    place = (*under, *error["loc"])
    cause = toml.cause(model, error)
    if place[:2] == ("camera", "region"):
        cause = "it needs four whole numbers, as in 0, 0, 1280, 720"
    elif place[:2] == ("stacker", "url"):
        cause = "it must begin with http:// or https://"
    elif place[:1] == ("buttons",) and error["input"] == {}:
        cause = "it needs its words or its place"
    elif error["type"] in _EXPECTED:
        cause = f"it needs {_EXPECTED[error['type']]}"
    return f"{_label(place)}{cause}."


def _check_actuator(actuator: object) -> None:
    if not isinstance(actuator, dict) or actuator.get("driver") == POINTER:
        return
    if not actuator.get("port"):
        raise InputError("Controls, “Port”: it needs an answer.")
    if actuator.get("options") and actuator.get("driver", "rig") == "rig":
        raise InputError("Controls, “Relays”: leave it empty, since the rig's own firmware says how many it has.")


def _check_pointer(bench: Mapping[str, Any]) -> None:
    actuator, camera = bench.get("actuator"), bench.get("camera")
    if not (isinstance(actuator, dict) and isinstance(camera, dict) and actuator.get("driver") == POINTER):
        return
    if camera.get("source") != "screen" or camera.get("corners", "full") != "full":
        raise InputError("Camera: the pointer needs this desktop, and its whole picture. Choose the game by “Region”.")


def checked(model: type[M], settings: Any, *under: str) -> M:
    """Takes settings from a page, which belong `under` these keys of their file. Raises InputError if they are unsound."""
    if under == ("actuator",):
        _check_actuator(settings)
    elif isinstance(settings, dict):
        _check_actuator(settings.get("actuator"))
        _check_pointer(settings)
    try:
        return model.model_validate(json.loads(json.dumps(settings), parse_float=Decimal))
    except ValidationError as invalid:
        lines = dict.fromkeys(_in_words(model, error, under) for error in invalid.errors())
    raise InputError("\n".join(list(lines)[: toml.ERRORS_SHOWN]))


def check_rules(rules: Mapping[str, Any]) -> None:
    if rules.get("base") == poker.GAME:
        checked(poker.Rules, rules, "rules")
        return
    # Only Surrender Deluxe's text says what a natural pays.
    if rules.get("base") != "surrender-deluxe" and "natural_pays" not in rules:
        raise InputError(
            f"{_label(('rules', 'natural_pays'))}it needs an answer. The machine's help screen should say."
        )
    checked(Rules, rules, "rules")


def check_complete(profile: Mapping[str, Any]) -> None:
    """Raises InputError for the first step that was left undone."""
    if "screen" not in profile and "table" not in profile:
        raise InputError("Nothing has been found on the picture yet. Learn the machine, or lay it out by hand.")
    if "screen" not in profile:
        return
    if isinstance(profile.get("rules"), dict):
        check_rules(profile["rules"])
    if "bet" not in profile.get("meters", {}) and "fixed_bet" not in profile.get("habits", {}):
        raise InputError(f"{_label(('habits', 'fixed_bet'))}it needs an answer, unless a bet meter is added.")


TypedText = Annotated[str, Field(max_length=LONGEST_TEXT, pattern=r"^[^\x00]*$")]
Details = dict[Literal["serial", "site", "software", "technician", "before", "after"], TypedText]
"""What is typed about a visit."""


@contextmanager
def worded() -> Iterator[None]:
    """Names a detail that was typed wrongly by its label on the page, and not by its option."""
    try:
        yield
    except BadDetail as bad:
        raise InputError(f"{TITLES.get(bad.field, bad.field)}: {bad.why}") from None
