"""Journals of format 2 must open in every later version. Never make `hil_tests/format2` anew."""

from pathlib import Path

from hil_tests.nightly.test_format1 import judgement, result_in
from rig.record.journal import read_events, read_station_start
from rig.stations import TABLE
from rig.table.audit.auditor import audit

STORED = Path(__file__).parents[1] / "format2"
RUN = STORED / "cabinet-run"
"""A win, and then a scripted double that the machine withholds."""


def test_the_run_verifies_against_its_digest(rig):
    assert rig("verify", RUN, "--digest", "8b34086d87098ea5b71f3182e45edd16").code == 0


def test_the_run_replays_to_the_same_judgement(rig, tmp_path):
    assert rig("replay", RUN, "--out", "again").code == 1
    assert judgement(result_in(tmp_path / "again")) == ({1: "pass", 2: "fail"}, [(2, "deluxe.double")])
    compared = rig("compare", RUN, "again", "--json").json
    assert [change["clause"] for change in compared["still_failing"]] == ["deluxe.double"]


def test_a_tables_journal_is_judged_as_it_was():
    folder = STORED / "table-journal"
    start = read_station_start(folder, TABLE.kind, TABLE.profile_type)
    result = audit(start, read_events(folder, TABLE.events))
    assert [(finding.round, finding.clause) for finding in result.findings] == [(1, "hupc.2")]
