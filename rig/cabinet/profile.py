"""What a cabinet's profile says whatever the game: its meters, buttons, timing and habits."""

from decimal import Decimal
from typing import Any, Literal

from pydantic import Field, model_validator

from rig.schema.base import Model
from rig.schema.money import Amount, Bet, Unit
from rig.schema.regions import Meter, Offset, Seconds


class Meters(Model):
    credit: Meter
    bet: Meter | None = None
    win: Meter | None = None


class Button(Model):
    channel: int = Field(ge=0, le=255, strict=True)
    click: tuple[Offset, Offset] | None = None
    changes_bet: Amount | None = None

    @model_validator(mode="before")
    @classmethod
    def _bare_channel(cls, value: Any) -> Any:
        return {"channel": value} if isinstance(value, int) else value


class Timing(Model):
    press: float = Field(default=0.08, ge=0.005, le=2)
    gap: Seconds = 0.1
    respond: Seconds = 3.0
    still: float = Field(default=0.3, ge=0.02, le=60)
    timeout: float = Field(default=30.0, ge=1, le=600)
    second_look: Seconds = 2.0
    outage: Seconds = 2.0
    boot: Seconds = 180.0


class Habits(Model):
    fixed_bet: Bet | None = None
    stakes_taken: Literal["at-once", "at-end"] = "at-once"
    start_up: tuple[str, ...] = ()
    wake: tuple[str, ...] | None = None
    help_pages: int = Field(default=1, ge=1, le=30)
    recall_games: int = Field(default=5, ge=1, le=100)


class Accounting(Model):
    """How the machine's SAS meters count."""

    unit: Unit = Decimal("0.01")
    credit_unit: Unit | None = None
    push: Literal["in-and-out", "neither", "no-game"] = "in-and-out"
    double: Literal["stake", "game"] = "stake"
    split: Literal["stake", "game"] = "stake"
    rolls_over_at: int = Field(default=10**8, ge=1000, le=10**8)
