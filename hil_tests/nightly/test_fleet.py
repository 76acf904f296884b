"""Plans, on local processes and on a real Dask scheduler with two workers."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from xml.etree import ElementTree

import pytest
from playwright.sync_api import sync_playwright

from hil_tests.console.browser import launch
from hil_tests.programs import running, serving

RUN = Path(__file__).parents[1] / "format1/run"
WIN = "deck,actions\nTS 9D QH KC,stand\n"


def plan(*jobs, **benches):
    tables = ["[benches]", *(f"{name} = {json.dumps(str(path))}" for name, path in benches.items())]
    for job in jobs:
        tables += ["[[job]]", *(f"{key} = {json.dumps(value)}" for key, value in job.items())]
    return "\n".join(tables)


def verdicts(result):
    return {job["name"]: job["verdict"] for job in result["jobs"]}


def until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (met := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return met


def test_local_jobs_merge_into_one_report(rig, tmp_path):
    (tmp_path / "win.csv").write_text(WIN)
    shutil.copytree(RUN, tmp_path / "archive/monday")
    with serving("emulate", "--seed", 1, "--out", tmp_path / "bench"):
        jobs = (
            {"name": "first", "bench": "one", "script": "win.csv"},
            {"name": "second", "bench": "one", "script": "win.csv"},
            {"name": "planted", "emulator": "sd-blackjack", "fault": "short-pay", "script": "win.csv"},
            {"name": "typo", "emulator": "craps"},
            {"name": "old", "replay": "archive"},
        )
        (tmp_path / "plan.toml").write_text(plan(*jobs, one="bench/bench.toml"))
        ran = rig("fleet", "plan.toml", "--out", "night", "--build", "7", "--json")
    expected = {"first": "pass", "second": "pass", "planted": "fail", "typo": "rig-error", "old.monday": "fail"}
    assert (ran.code, verdicts(ran.json)) == (1, expected)
    assert "unknown game" in ran.json["jobs"][3]["reason"]
    assert ran.json["rounds"]["played"] == sum(job["rounds"]["played"] for job in ran.json["jobs"]) > 3
    suite = ElementTree.parse(tmp_path / "night/junit.xml").find("testsuite")
    assert [suite.get(name) for name in ("tests", "failures", "errors")] == ["5", "2", "1"]
    assert rig("verify", "night", "--digest", ran.json["digest"]).code == 0
    still = rig("compare", "night", "night", "--json").json["still_failing"]
    assert [change["job"] for change in still] == ["old.monday", "planted"]
    with sync_playwright() as playwright:
        page = launch(playwright).new_page()
        page.goto((tmp_path / "night/report.html").as_uri())
        widths = "all => Promise.all(all.map(i => i.decode().then(() => i.naturalWidth)))"
        assert page.locator("img").evaluate_all(widths) == [1280, 1280]
        if shots := os.environ.get("RIG_SCREENSHOTS"):
            page.screenshot(path=f"{shots}/fleet.png", full_page=True)
        page.click("text=second")
        assert page.text_content("h1") == "pass"


@pytest.mark.parametrize(
    ("jobs", "cause"),
    [
        ([{"name": "a"}], "give one of"),
        ([{"name": "a", "bench": "none"}], "not in [benches]"),
        ([{"name": "a", "emulator": "heads-up"}, {"name": "A", "replay": "."}], "two jobs"),
        ([{"name": "../a", "emulator": "heads-up"}], "name"),
        ([{"name": "a", "replay": ".", "rounds": 5}], "`rounds` does not go with `replay`"),
        ([{"name": "a", "replay": "."}], "holds no run"),
        ([{"name": "a", "emulator": "sd-blackjack", "script": "none.csv"}], "none.csv"),
        ([{"name": "a", "emulator": "sd-blackjack", "round": 5}], "did you mean `rounds`"),
    ],
)
def test_a_wrong_plan_starts_nothing(rig, tmp_path, jobs, cause):
    (tmp_path / "plan.toml").write_text(plan(*jobs))
    ran = rig("fleet", "plan.toml")
    assert ran.code == 2 and cause in ran.err
    assert not (tmp_path / "runs").exists()


def test_a_fleet_that_is_stopped_reports_and_is_not_green(tmp_path):
    jobs = ({"name": name, "emulator": "sd-blackjack", "rounds": 1000} for name in ("running", "queued"))
    (tmp_path / "plan.toml").write_text(plan(*jobs))
    with running(
        sys.executable, "-m", "rig", "fleet", "plan.toml", "--workers=1", "--out=night", "--json", cwd=tmp_path
    ) as fleet:
        until((tmp_path / "night/jobs/running/frames/000012.jpg").exists)
        fleet.terminate()
        result = json.loads(fleet.stdout.read())
        assert (fleet.wait(), verdicts(result)) == (3, {"running": "inconclusive", "queued": "inconclusive"})
    job = result["jobs"][0]
    assert job["rounds"]["passed"] > 0
    assert f"after {job['rounds']['played']} of 1000 rounds" in job["reason"]


@contextmanager
def cluster(folder):
    """Over TLS, on loopback. Yields the scheduler's options for `rig fleet`, and a way to start a worker."""
    authority, key = folder / "fleet.crt", folder / "fleet.key"
    make = "openssl req -x509 -newkey rsa:3072 -nodes -days 825 -subj /CN=rig-fleet"
    subprocess.run([*make.split(), "-keyout", key, "-out", authority], check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address = f"tls://127.0.0.1:{port}"
    common = ("--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0")
    common += ("--tls-ca-file", authority, "--tls-cert", authority, "--tls-key", key)
    with ExitStack() as stack:

        def dask(*arguments, cwd=folder):
            command = (sys.executable, "-m", "dask", *arguments, *common)
            return stack.enter_context(running(*command, cwd=cwd, stderr=subprocess.DEVNULL))

        def worker(host, *resources):
            (folder / host).mkdir(exist_ok=True)
            return dask("worker", address, "--no-nanny", "--nthreads=1", *resources, cwd=folder / host)

        dask("scheduler", "--port", port)
        yield ("--scheduler", address, "--tls-ca", authority, "--tls-cert", authority, "--tls-key", key), worker


@pytest.mark.long
def test_a_lost_worker_is_a_rig_error_and_its_bench_job_is_not_run_again(tmp_path):
    (tmp_path / "win.csv").write_text(WIN)
    with (
        serving("emulate", "--seed", 1, "--out", tmp_path / "bench") as (_, emulator),
        cluster(tmp_path) as (options, worker),
    ):
        jobs = (
            {"name": "long", "bench": "one", "rounds": 500},
            {"name": "next", "bench": "one", "script": "win.csv"},
            {"name": "planted", "emulator": "sd-blackjack", "fault": "short-pay", "script": "win.csv"},
        )
        (tmp_path / "plan.toml").write_text(plan(*jobs, one=emulator["bench"]))
        at_bench = worker("a", "--resources=bench-one=1")
        worker("b")
        with running(
            sys.executable, "-m", "rig", "fleet", "plan.toml", "--out=night", "--json", *options, cwd=tmp_path
        ) as fleet:
            [frame] = until(lambda: list(tmp_path.glob("a/runs/*/long/frames/000006.jpg")))
            at_bench.kill()
            # The orphaned run must let go of the machine, and leave its report.
            until((frame.parents[1] / "report.html").exists)
            worker("restarted", "--resources=bench-one=1")
            result = json.loads(fleet.stdout.read())
            assert fleet.wait() == 1
    assert verdicts(result) == {"long": "rig-error", "next": "pass", "planted": "fail"}
    assert "worker was lost" in result["jobs"][0]["reason"]
    assert [path.parts[-4] for path in tmp_path.glob("*/runs/*/long")] == ["a"]
    assert (tmp_path / "night" / result["findings"][0]["frame"]).is_file()


def test_no_job_runs_twice_or_unattended_or_waits_for_ever(rig, tmp_path):
    from rig.fleet import cluster as dispatching
    from rig.fleet.tasks import Task

    with cluster(tmp_path) as (options, worker):
        worker("a")
        with dispatching.connect(options[1], dispatching.Tls(*options[3::2])) as client:
            client.set_metadata(["night", "claims", "long"], "tls://127.0.0.1:1")
            result, archive = client.submit(dispatching.on_worker, Task("long", ("demo",), "one"), "night").result(120)
        assert (result.verdict, archive, list((tmp_path / "a").glob("runs"))) == ("rig-error", None, [])
        (tmp_path / "plan.toml").write_text(plan({"name": "a", "bench": "one"}, one="bench.toml"))
        ran = rig("fleet", "plan.toml", "--wait=1", "--json", *options)
        assert ran.code == 4 and "no worker with the resource bench-one" in ran.json["jobs"][0]["reason"]
        assert rig("fleet", "plan.toml", *options[:2]).code == 2

        (tmp_path / "plan.toml").write_text(plan({"name": "orphan", "emulator": "sd-blackjack", "rounds": 5000}))
        with running(sys.executable, "-m", "rig", "fleet", "plan.toml", *options, cwd=tmp_path) as fleet:
            [frame] = until(lambda: list(tmp_path.glob("a/runs/*/orphan/frames/000002.jpg")))
            fleet.kill()
            until((frame.parents[1] / "report.html").exists)
