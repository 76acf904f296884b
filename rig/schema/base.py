"""The base of every stored or typed structure."""

from typing import Any

from pydantic import BaseModel, ConfigDict


class Model(BaseModel):
    """Immutable, and strict about keys: a misspelt setting must not silently take its default."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def without_unused(settings: dict[str, Any], *keys: str) -> dict[str, Any]:
    """Takes the keys that format 1 lacked. Runs are compared by a hash of their profile, which these must not change."""
    return {key: value for key, value in settings.items() if value or key not in keys}
