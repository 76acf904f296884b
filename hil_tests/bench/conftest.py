"""These tests play whatever `--rig-bench` names, and the emulator by default."""

from pathlib import Path

import pytest

from rig.stations import load_stations


def pytest_collection_modifyitems(config, items):
    """Most benches have a cabinet or a table, and not both."""
    name = config.getoption("rig_bench")
    if name and Path(name).is_file():
        stations = load_stations(Path(name))
        absent = {kind for kind in ("cabinet", "table") if not getattr(stations, kind)}
        config.hook.pytest_deselected(items=[item for item in items if absent & set(item.fixturenames)])
        items[:] = [item for item in items if not absent & set(item.fixturenames)]


@pytest.fixture
def stacked(cabinet):
    if not cabinet.can_stack:
        pytest.skip("this machine cannot be told what to deal")
    return cabinet
