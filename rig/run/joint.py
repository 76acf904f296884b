"""A cabinet and a table on one bench: each runs into a folder of its own, and one report covers both."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

from rig.devices.signals import uninterrupted
from rig.record.folder import RunFolder, claim_folder
from rig.report.stations import write_joint_reports
from rig.schema.journal import Stations
from rig.schema.result import Result

Run = Callable[[Path], tuple[Result, Path]]


def run_both(cabinet: Run, table: Run, stop_table: threading.Event, out: Path | None, name: str) -> tuple[Result, Path]:
    """The cabinet keeps the main thread, where a signal can release its buttons."""
    path = claim_folder(out, name)
    with ThreadPoolExecutor(1) as pool:
        at_table = pool.submit(table, path / "table")
        try:
            at_cabinet = cabinet(path / "cabinet")[0]
            with suppress(KeyboardInterrupt):
                while not stop_table.is_set() and not at_table.done():
                    wait([at_table], 0.5)
        finally:
            stop_table.set()
        with uninterrupted(then_obey=False):
            results = {"cabinet": at_cabinet, "table": at_table.result()[0]}
            folder = RunFolder(path)
            folder.append(Stations(t=0))
            folder.close()
            return write_joint_reports(folder, results), path
