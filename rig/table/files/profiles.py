"""Loads a table's profile."""

from pathlib import Path

from rig.files import toml
from rig.table.schema.profile import TableProfile


def load_table_profile(path: Path) -> TableProfile:
    return toml.load(TableProfile, path)
