"""Comparing runs, and checking filed evidence."""

import hashlib
import os
import shutil
import subprocess

import pytest
from playwright.sync_api import sync_playwright

from hil_tests.clear_view import DELUXE, Bench
from hil_tests.console.browser import launch
from rig.record.visit import read_result

NAME = "<script>alert(1)</script> $x^ win"
WIN = {"name": NAME, "deck": "TS 9D QH KC", "actions": "stand"}
PUSH = {"name": "push", "deck": "TS 9D 9H KC", "actions": "stand"}
LOSS = "TS 9D 8H KC / stand"


@pytest.fixture(scope="module")
def nights(tmp_path_factory):
    root = tmp_path_factory.mktemp("nights")
    for name, fault, rounds, build in (
        ("sound", None, (WIN, PUSH), "1.0"),
        ("short", "short-pay", (WIN, PUSH), "1.1"),
        ("short-again", "short-pay", (WIN, PUSH), "1.1"),
        ("no-push", "push-not-returned", (WIN, PUSH), "1.2"),
        ("unreached", "push-not-returned", (LOSS,), ""),
        ("unnamed", "push-not-returned", ("TS 9D 9H KC / stand",), ""),
    ):
        Bench(root / name, fault=fault, build=build).play(*rounds)
    Bench(root / "deluxe", DELUXE).play(LOSS)
    return root


def changes(ran):
    kinds = ("new", "still_failing", "fixed", "not_retested")
    return ran.code, {kind: [change["clause"] for change in ran.json[kind]] for kind in kinds if ran.json[kind]}


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        ("sound short", (1, {"new": ["sd.4"]})),
        ("short sound", (0, {"fixed": ["sd.4"]})),
        ("sound short short-again", (0, {"still_failing": ["sd.4"]})),
        ("short no-push", (1, {"new": ["sd.6-push"], "fixed": ["sd.4"]})),
        ("short unreached", (3, {"not_retested": ["sd.4"]})),
        ("no-push unreached", (3, {"not_retested": ["sd.6-push"]})),
        ("no-push unreached no-push", (0, {"still_failing": ["sd.6-push"]})),
        ("short sound short-again", (1, {"new": ["sd.4"]})),
        ("no-push unnamed", (0, {"still_failing": ["sd.6-push"]})),
    ],
)
def test_each_failure_is_told_apart(rig, nights, runs, expected):
    assert changes(rig("compare", *(nights / name for name in runs.split()), "--json")) == expected


def rewritten(run, to, **changes):
    """A copy of a run's result, with some of its fields changed."""
    to.mkdir()
    (to / "result.json").write_text(read_result(run).model_copy(update=changes).model_dump_json())
    return to


def test_a_named_round_that_was_not_judged_clears_nothing(rig, nights, tmp_path):
    win, push = read_result(nights / "sound").round_list
    rounds = (win.model_copy(update={"verdict": "inconclusive"}), push)
    later = rewritten(nights / "sound", tmp_path / "later", round_list=rounds)
    assert changes(rig("compare", nights / "short", later, "--json")) == (3, {"not_retested": ["sd.4"]})


@pytest.mark.parametrize(("status", "checked"), [("not-exercised", 0), ("inconclusive", 1)])
def test_a_clause_that_did_not_pass_clears_nothing(rig, nights, tmp_path, status, checked):
    clauses = [
        c.model_copy(update={"status": status, "checked": checked}) for c in read_result(nights / "sound").clauses
    ]
    later = rewritten(nights / "sound", tmp_path / "later", clauses=tuple(clauses))
    assert changes(rig("compare", nights / "short", later, "--json")) == (3, {"not_retested": ["sd.4"]})


def test_a_repeat_that_was_never_reached_is_not_cleared_by_the_first(rig, nights, tmp_path):
    result = read_result(nights / "short")
    failed = result.round_list[0]
    rounds = (failed.model_copy(update={"round": 0, "verdict": "pass"}), failed)
    before = rewritten(nights / "short", tmp_path / "before", round_list=rounds)
    assert changes(rig("compare", before, nights / "sound", "--json")) == (3, {"not_retested": ["sd.4"]})


def test_a_few_rounds_give_an_unsure_fix_and_in_an_unfinished_run_none(rig, nights, tmp_path):
    clauses = tuple(c.model_copy(update={"checked": 50}) for c in read_result(nights / "unnamed").clauses)
    rare = rewritten(nights / "unnamed", tmp_path / "rare", clauses=clauses)
    stopped = rewritten(nights / "sound", tmp_path / "stopped", verdict="inconclusive")
    assert [fix["sure"] for fix in rig("compare", rare, nights / "sound", "--json").json["fixed"]] == [False]
    assert changes(rig("compare", rare, stopped, "--json")) == (3, {"not_retested": ["sd.6-push"]})


def test_builds_are_pooled_with_their_trend(rig, nights):
    ran = rig("compare", *(nights / name for name in ("sound", "short", "short-again")), "--builds", "--json")
    assert changes(ran) == (1, {"new": ["sd.4"]})
    assert [(t["run"], t["rounds"]["played"], t["pass_rate"]) for t in ran.json["trend"]] == [
        ("1.0", 2, 1),
        ("1.1", 4, 0.5),
    ]
    assert ran.json["trend"][0]["response"] > 0
    assert "sd.7-split" in ran.json["never_reached"]


def test_a_night_that_crashed_is_not_passed_over(rig, nights, tmp_path):
    for name in ("1", "2", "3"):
        shutil.copytree(nights / "sound", tmp_path / "all" / name)
    (tmp_path / "all/3/result.json").unlink()
    ran = rig("compare", "all", "--json")
    assert (ran.code, [run["verdict"] for run in ran.json["trend"]]) == (4, ["pass", "pass", "rig-error"])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("sound", "only one run"),
        ("sound deluxe", "no earlier run"),
        ("sound unreached --builds", "no build label"),
        ("sound none", "no such folder"),
    ],
)
def test_what_cannot_be_compared_is_refused(rig, nights, arguments, cause):
    ran = rig("compare", *(word if word[0] == "-" else nights / word for word in arguments.split()))
    assert ran.code == 2 and cause in ran.err


def test_the_page_shows_text_as_text_and_links_to_the_evidence(rig, nights, tmp_path):
    rig("compare", *(nights / name for name in ("sound", "no-push", "short")), "--out", "page")
    with sync_playwright() as playwright:
        page = launch(playwright).new_page()
        page.goto((tmp_path / "page/report.html").as_uri())
        assert page.locator("h1, h2").all_text_contents() == ["New failures", "New", "Fixed", "Never reached", "Trend"]
        assert NAME in page.text_content("tr.fail")
        assert page.locator("img").evaluate("image => image.naturalWidth") > 500
        if shots := os.environ.get("RIG_SCREENSHOTS"):
            page.screenshot(path=f"{shots}/compare.png", full_page=True)
        page.click("tr.fail a")
        assert page.url == (nights / "short/frames/finding-0001.jpg").as_uri()


def test_a_run_records_what_it_was_given_and_prints_its_digest(rig, tmp_path):
    (tmp_path / "s.csv").write_text("deck,actions\nTS 9D QH KC,stand\n")
    ran = rig("demo", "--script", "s.csv", "--out", "run", "--json")
    assert ran.json["hashes"]["script"] == hashlib.sha256((tmp_path / "s.csv").read_bytes()).hexdigest()
    assert {"profile", "finder.onnx", "reader.onnx", "meter.onnx"} < set(ran.json["hashes"])
    assert ran.json["digest"] == hashlib.sha256((tmp_path / "run/manifest.sha256").read_bytes()).hexdigest()
    assert ran.json["digest"] in (tmp_path / "run/report.html").read_text()
    subprocess.run(["sha256sum", "--check", "--quiet", "manifest.sha256"], cwd=tmp_path / "run", check=True)


def test_any_change_to_filed_evidence_is_named(rig, nights, tmp_path):
    run = shutil.copytree(nights / "short", tmp_path / "run")
    (run / "notes.jsonl").write_text("")
    filed = rig("verify", run, "--json")
    assert (filed.code, rig("verify", run, "--digest", filed.json["digest"][:16].upper()).code) == (0, 0)
    (run / "result.json").write_text((run / "result.json").read_text().replace('"fail"', '"pass"'))
    (run / "frames/finding-0001.jpg").rename(run / "frames/other.jpg")
    ran = rig("verify", run, "--json")
    assert (ran.code, ran.json["changed"], ran.json["missing"], ran.json["added"]) == (
        4,
        ["result.json"],
        ["frames/finding-0001.jpg"],
        ["frames/other.jpg"],
    )
    assert rig("verify", nights / "sound", "--digest", filed.json["digest"]).code == 4
