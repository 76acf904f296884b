"""A draw poker machine's profile: where its five cards, their HELD signs and its paytable are."""

from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, TypeAdapter, ValidationError, field_validator, model_validator

from rig.cabinet.buttons import DEAL
from rig.cabinet.profile import CabinetProfile
from rig.errors import InputError
from rig.games.draw_poker.combinations import HAND_SIZE
from rig.games.draw_poker.names import combination_named
from rig.games.draw_poker.settings import Rules
from rig.games.draw_poker.steps import DRAW, HOLD_BUTTONS, PLACES
from rig.schema.base import Model
from rig.schema.regions import Box, CardRow, Lamp, LampRegion, Place, Region, Side, Words

HAND = "hand"
HELD_SIGNS = tuple(f"held[{place + 1}]" for place in PLACES)
Option = Literal["bet", "deal", "draw", "new_round", "place_bet"]


class HandZone(Model):
    box: Box
    """Round the five cards, with the same margin at each end."""
    pitch: Side
    held: Lamp | None = None
    """The first card's sign. Each other card's is one pitch further. With none, the rig goes by its own presses."""

    def middle_of(self, place: int) -> Place:
        left, top, width, height = self.box
        return left + width // 2 + (place - HAND_SIZE // 2) * self.pitch, top + height // 2

    def signs(self) -> dict[str, Lamp]:
        if self.held is None:
            return {}
        left, top, width, height = self.held.box
        return {
            name: self.held.model_copy(update={"box": (left + place * self.pitch, top, width, height)})
            for place, name in enumerate(HELD_SIGNS)
        }

    @model_validator(mode="after")
    def _holds_five_cards(self) -> "HandZone":
        if (HAND_SIZE - 1) * self.pitch >= self.box[2]:
            raise InputError("`pitch` is the distance from one card to the next, and five such do not fit in the box")
        return self


def _one_or_several(value: Any) -> Any:
    if isinstance(value, list | tuple) and value and isinstance(value[0], int):
        return [value]
    return value


class Profile(CabinetProfile):
    rules: Rules
    hand: HandZone
    paytable: Annotated[tuple[Box, ...], BeforeValidator(_one_or_several), Field(max_length=4)] = ()
    """A box round each of its panels."""
    options: dict[Option, Lamp] = {}  # type: ignore[assignment]
    names: dict[str, str] = {}
    """The usual name for each hand that the machine words in its own way."""

    @property
    def denomination(self) -> Decimal:
        """Unless the rules say, one coin is what one on the bet meter is worth."""
        return self.rules.denomination or (self.meters.bet or self.meters.credit).unit

    @property
    def panels(self) -> dict[str, Box]:
        """The paytable's, by the names of their regions."""
        return {f"paytable[{number}]": box for number, box in enumerate(self.paytable, 1)}

    def regions(self) -> dict[str, Region]:
        regions = super().regions()
        regions[HAND] = CardRow(self.hand.box, pitch=self.hand.pitch, slots=HAND_SIZE)
        for name, sign in self.hand.signs().items():
            regions[name] = LampRegion(sign)
        for name, box in self.panels.items():
            regions[name] = Words(box, is_grid=True)
        return regions

    @field_validator("names")
    @classmethod
    def _name_hands(cls, names: dict[str, str]) -> dict[str, str]:
        for usual in names.values():
            if combination_named(usual) is None:
                raise InputError(f'{usual!r:.60} names no hand; write it as in "Full house"')
        return names

    @model_validator(mode="before")
    @classmethod
    def _with_usual_buttons(cls, settings: Any) -> Any:
        """Unless the profile says otherwise, the deal button also draws, and a card is held by touching it."""
        if not (
            isinstance(settings, dict) and isinstance(buttons := settings.get("buttons"), dict) and DEAL in buttons
        ):
            return settings
        try:
            hand = TypeAdapter(HandZone).validate_python(settings.get("hand"))
        except ValidationError:
            return settings
        usual = {name: {"click": hand.middle_of(place)} for place, name in enumerate(HOLD_BUTTONS)}
        return settings | {"buttons": usual | {DRAW: buttons[DEAL]} | buttons}

    @model_validator(mode="after")
    def _pays_are_known(self) -> "Profile":
        if not (self.paytable or self.rules.declared):
            raise InputError("the pays are unknown: give the `paytable`'s box, or declare one in [rules]")
        return self
